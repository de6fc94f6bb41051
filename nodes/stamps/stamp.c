#include "nodes/products.h"
#include "nodes/stamps/stamps.h"

static const TarnParam params[] = {
    {"objects", N_("Objects"),
     N_("What is placed, and where. They are drawn in the order of their ids."), TARN_PARAM_TABLE,
     .columns = tarn_object_columns, .own_editor = true},
    {"behaviour", N_("Behaviour"),
     N_("The name of the behaviours that it draws. A plain mesh, shape or heightmap has “height” "
        "and “footprint”."),
     TARN_PARAM_TEXT, .initial_json = "\"height\""},
    {"combine", N_("Combine"),
     N_("How an object meets the ground and the objects before it, unless it says otherwise."),
     TARN_PARAM_CHOICE, .choices = tarn_combinations + 1},
    {"softness", N_("Rounding"),
     N_("Over what difference of values smooth max and smooth min round their crease."),
     .initial = 20, .range = {0, 1e4}, .slider = {0, 200}},
    {"falloff_m", N_("Falloff"), N_("How much further beyond its outline every object fades."),
     .unit = "m", .along_ground = true, .range = {0, 1e5}, .slider = {0, 200}},
    {"meshes", N_("Show meshes"),
     N_("Its points carry their meshes, into the viewport and into builds."), TARN_PARAM_TOGGLE,
     .initial = 1},
    {0}};

/* clang-format off */
static const TarnPreset presets[] = {
    {"blockout", N_("Soft blockout"), JSON({"combine": "smooth_max", "falloff_m": 30})},
    {"mask", N_("Footprints"), JSON({"behaviour": "footprint"})},
    {0},
};
/* clang-format on */

/* The points from other nodes come first, so that what is placed by hand has the last word. */
static TarnPlane expand_brushes(TarnExpansion *expansion, TarnPlane own)
{
    TarnStageSpec spec = {"stamps/brushes", stamp_gather_brushes, .products = true,
                          .params = "behaviour combine softness falloff_m"};
    const TarnPort *port = tarn_type_input(expansion->node->type, "points");
    g_autoptr(GPtrArray) keys = tarn_node_input_keys(expansion->node);
    int count = 0;
    for (guint i = 0; i < keys->len; i++) {
        if (!tarn_port_instance_number(port, keys->pdata[i]) ||
            !tarn_expand_is_wired(expansion, keys->pdata[i]))
            continue;
        TarnPlane points = tarn_expand_input(expansion, keys->pdata[i], expansion->grid);
        if (count == TARN_MAX_STAGE_INPUTS - 1) /* the rest share the last input that is left */
            points = tarn_expand_appended(expansion, spec.inputs[--count].plane, points);
        spec.inputs[count++].plane = points;
    }
    spec.inputs[count].plane = own;
    return tarn_expand_stage(expansion, &spec);
}

static TarnPlane expand_raster(TarnExpansion *expansion, TarnPlane brushes, StampResult result)
{
    TarnGrid grid = expansion->grid;
    StampArgs args = {(int32_t)result, tarn_expand_is_wired(expansion, "terrain")};
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){
                       "stamps/raster",
                       stamp_rasterise,
                       grid,
                       {{brushes, .reach_m = STAMP_SNAP_M},
                        {tarn_expand_input(expansion, "in", grid)},
                        {tarn_expand_input(expansion, args.has_terrain ? "terrain" : "in", grid)}},
                       result == STAMP_APART ? 2 : 1,
                       TARN_ARGS(args),
                       .cost = 4,
                       .generic = true});
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane points = tarn_expand_stage(
        expansion, &(TarnStageSpec){"stamps/objects", stamp_place_objects, .products = true,
                                    .params = "objects meshes"});
    TarnPlane brushes = expand_brushes(expansion, points);
    bool apart =
        tarn_node_choice(expansion->node, "blend") && tarn_expand_is_wired(expansion, "in");
    TarnPlane drawn = expand_raster(expansion, brushes, apart ? STAMP_APART : STAMP_OVER_BENEATH);
    tarn_expand_output(expansion, "out", drawn);
    if (apart)
        tarn_expand_coverage(expansion, tarn_plane_sibling(drawn, 1));
    tarn_expand_output(expansion, "coverage", expand_raster(expansion, brushes, STAMP_COVERAGE));
    tarn_expand_output(expansion, "points", points);
}

const TarnNodeType tarn_stamp_type = {
    "stamp",
    .label = N_("Stamps"),
    .family = N_("Objects"),
    .keywords = "objects place mesh shape blockout greybox heightmap brush prefab capture rock",
    .help = N_("Places meshes, shapes and heightmaps that shape the ground or write a mask. It "
               "draws one named behaviour of its own objects and of the points that it is given."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(
        {"in", N_("In"), N_("What lies beneath."), .optional = true},
        {"points", N_("Points"),
         N_("More objects: those of another stamp layer, a scatter, a settlement or "
            "paths."),
         TARN_DATA_POINTS, .optional = true, .repeats = true},
        {"terrain", N_("Terrain"), N_("The heights that can bury a behaviour."), .optional = true}),
    .outputs = PORTS(FIELD_OUTPUT,
                     {"coverage", N_("Coverage"), N_("Where its behaviours count, from 0 to 1."),
                      .meaning = TARN_MEANS_MASK},
                     {"points", N_("Points"), N_("Its own objects."), TARN_DATA_POINTS}),
    .params = params,
    .presets = presets,
    .expand = expand,
    .load = tarn_assets_load,
};
