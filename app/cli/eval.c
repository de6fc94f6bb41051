/* The command eval. */
#include "app/cli/cli.h"

#include "core/build/export.h"

static char *output_path;
static char *size;
static int tile = G_MININT;

static bool take_tile(CliSession *session, GError **error)
{
    if (tile != G_MININT && tile < 1) {
        g_set_error(error, CLI_USAGE, _("--tile is %d, but must be at least 1."), tile);
        return false;
    }
    session->options.tile = MAX(tile, 0);
    return true;
}

static bool run_eval(char **operands, GError **error)
{
    if (!cli_require(output_path, "-o FILE", error))
        return false;
    g_autoptr(CliSession) session = cli_session_new(operands[0], size, error);
    return session && take_tile(session, error) &&
           tarn_export_port(session->engine, session->snapshot, cli_parse_port(operands[1]),
                            session->grid, &session->options, output_path, error);
}

const CliCommand cli_eval = {
    "eval",
    "PROJECT NODE[.PORT]",
    N_("Write one port of one node"),
    (const GOptionEntry[]){
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
         N_("A .tif, .exr or .f32 file; .png for a mask or a colour; .geojson for shapes"), "FILE"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
         N_("Samples along the longer side, or both sides"), "N|WxH"},
        {"tile", 0, 0, G_OPTION_ARG_INT, &tile, N_("Evaluate in tiles of this many samples a side"),
         "N"},
        {0}},
    true,
    run_eval};
