/* Running programs. A command is split as a shell would, and the word tarn-cli in it stands for the
 * program under test. */
#pragma once

#include "tests/support.h"

#include <gio/gio.h>

GSubprocess *test_start(const char *command, GSubprocessFlags flags);

/* It must exit with the expected status, unless that is negative. Returns what it printed, to
 * either stream, until the next call. */
const char *test_run(int expected, const char *format, ...) G_GNUC_PRINTF(2, 3);
