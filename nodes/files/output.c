#include "nodes/node.h"

#include "core/finish/finish.h"
#include "core/mesh/props.h"

#define FINISH .shown_if = "role=material", .group = N_("Close up")

static const TarnParam params[] = {
    {"role", N_("Role"), N_("What the raster is for, which decides how it is shown and written."),
     TARN_PARAM_CHOICE, .choices = tarn_raster_roles},
    {"colour", N_("Colour"), N_("How the material looks in the viewport."), TARN_PARAM_COLOUR,
     .initial_json = "\"#8a8178\"", .shown_if = "role=material", .own_editor = true},
    {"base", N_("Base"), N_("Takes whatever the other materials leave, and ignores its own mask."),
     TARN_PARAM_TOGGLE, .shown_if = "role=material"},
    {"order", N_("Order"),
     N_("A material covers those with lower numbers, and those with the same that were added "
        "before it."),
     TARN_PARAM_INTEGER, .range = {-1000, 1000}, .shown_if = "role=material", .own_editor = true},
    {"size", N_("Own size"),
     N_("Samples along the longer side of its files. 0 takes the build's. Materials share the "
        "largest that any of them asks for."),
     TARN_PARAM_INTEGER, .range = {0, TARN_MAX_SAMPLES}, .slider = {0, 8193},
     .shown_if = "role=height|colour|material|mask|holes"},
    {"baking", N_("Points as"), N_("How the glTF files of points hold their meshes."),
     TARN_PARAM_CHOICE, .choices = tarn_bakings, .shown_if = "role=shapes"},
    {"block_m", N_("Loading blocks"),
     N_("Splits points into files for squares of this size. 0 writes one."), .along_ground = true,
     .unit = "m", .range = {0, 1e6}, .slider = {0, 4096}, .shown_if = "role=shapes"},
    {"surface", N_("Surface type"),
     N_("Its number in the surface map, for physics. Materials may share one. At -1 it is the "
        "material's place in the list, from 0 for the base."),
     TARN_PARAM_INTEGER, .initial = -1, .range = {-1, 255}, .slider = {-1, 62},
     .shown_if = "role=material"},
    {"texture", N_("Texture"),
     N_("Its detail in the viewport. Automatic goes by its name, or else its colour."),
     CHOICES({"auto", N_("Automatic")}, TARN_DETAIL_CHOICES, {"none", N_("None")}), FINISH},
    {"texture_file", N_("Picture"),
     N_("A picture that tiles. Only its pattern counts: the colour map gives the tone."),
     TARN_PARAM_FILE, .shown_if = "texture=file", .group = N_("Close up")},
    {"height_file", N_("Height map"),
     N_("The picture's heights. Without it, what is lighter is higher."), TARN_PARAM_FILE,
     .shown_if = "texture=file", .group = N_("Close up")},
    {"tile_m", N_("Tile size"), N_("How much ground the texture spans. 0 suits the texture."),
     .unit = "m", .range = {0, 1e4}, .slider = {0, 30}, FINISH},
    {"relief_m", N_("Relief"),
     N_("From the texture's lowest point to its highest. 0 suits the texture."), .unit = "m",
     .range = {0, 1e3}, .slider = {0, 2}, FINISH},
    {"roughness", N_("Roughness"), N_("1 is matt, and 0.2 gleams like ice. 0 suits the texture."),
     .range = {0, 1}, FINISH},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", expansion->grid));
}

const TarnNodeType tarn_output_type = {
    "output",
    .label = N_("Output"),
    .family = N_("Files"),
    .keywords = "export raster height material mask colour holes shapes splat",
    .help = N_("A raster or shapes that a build writes, to files with this node's name. It heads a "
               "stack in the layer view."),
    .role = TARN_ROLE_RASTER,
    .inputs = PORTS({"in", N_("In"), N_("What is exported."), TARN_DATA_ANY}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
    .load = tarn_finish_load,
};
