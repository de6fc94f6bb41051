#include "app/cli/cli.h"
const CliCommand cli_render = {"render", "", ""}, cli_bench = {"bench", "", ""};
