/* The command that takes a gradient from a photograph. */
#include "app/cli/cli.h"

#include "nodes/colour/photo_palette.h"

static int stops = TARN_USUAL_PALETTE_STOPS;

static bool run_palette(char **operands, GError **error)
{
    if (stops < 2 || stops > TARN_MAX_STOPS) {
        g_set_error(error, CLI_USAGE, _("--stops is %d, but must be from 2 to %d."), stops,
                    TARN_MAX_STOPS);
        return false;
    }
    g_autoptr(GVariant) gradient = tarn_palette_from_photo(operands[0], stops, error);
    g_autofree char *json = gradient ? tarn_json_print(gradient) : NULL;
    if (json)
        cli_print("%s\n", json);
    return json != NULL;
}

const CliCommand cli_palette = {
    "palette", "PICTURE", N_("Print a photograph's colours as a gradient, for --set"),
    (const GOptionEntry[]){
        {"stops", 0, 0, G_OPTION_ARG_INT, &stops, N_("The most colours to take (12)"), "N"}, {0}},
    .run = run_palette};
