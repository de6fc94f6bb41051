#include "nodes/stamps/stamps.h"

/* clang-format off */
static const TarnParam params[] = {
    {"objects", N_("Parts"), N_("The objects that it holds, which may be other assets."),
     TARN_PARAM_TABLE, .columns = tarn_part_columns, .own_editor = true},
    {"mesh", N_("Mesh"),
     N_("A glTF, GLB, OBJ or FBX file, with Y up. Objects that name this file are this asset too."),
     TARN_PARAM_FILE},
    {"behaviours", N_("Behaviours"), N_("What it draws, into which stamp layers."),
     TARN_PARAM_TABLE, .columns = tarn_behaviour_columns,
     .initial_json = JSON([{"id": "height", "name": "height"},
                           {"id": "footprint", "name": "footprint", "writes": "value"}])},
    {"kinds", N_("Stands for"),
     N_("The kinds of point from scatter, settlements and paths that have its behaviours, besides "
        "those with its name. Commas part them, and * matches anything."),
     TARN_PARAM_TEXT},
    {"center", N_("Shown at"), N_("Where it stands while its parts are edited."),
     TARN_PARAM_POSITION, .unit = "m"},
    {"level_m", N_("Shown up"), N_("The height at which it stands there."), .unit = "m",
     .range = {-1e10, 1e10}, .slider = {0, 2000}},
    {0}};
/* clang-format on */

static void expand(TarnExpansion *expansion)
{
    TarnKey id = tarn_key_add_text((TarnKey){0}, expansion->node->id);
    tarn_expand_output(
        expansion, "points",
        tarn_expand_stage(expansion, &(TarnStageSpec){"stamps/asset", stamp_place_asset,
                                                      .args = TARN_ARGS(id), .products = true}));
}

const TarnNodeType tarn_asset_type = {
    "asset",
    .label = N_("Asset"),
    .family = N_("Objects"),
    .keywords = "prefab behaviour object stamp mesh nest capture",
    .help = N_("Something to place: a mesh, parts, and named behaviours that stamp layers draw. It "
               "needs no wires, since every stamp layer of the project knows it."),
    .role = TARN_ROLE_PLAIN,
    .outputs =
        PORTS({"points", N_("Points"), N_("One of it, where it is shown."), TARN_DATA_POINTS}),
    .params = params,
    .expand = expand,
    .load = tarn_assets_load,
};
