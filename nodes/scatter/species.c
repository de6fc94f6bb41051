#include "nodes/scatter/species.h"

#include "core/mesh/mesh_set.h"
#include "core/mesh/plants.h"
#include "core/node/cells.h"
#include "nodes/node.h"

enum { NAMED_MODEL = TARN_PLANT_COUNT, MOST_SETS = 64 };

const TarnParam species_columns[] = {
    {"model", N_("Model"), N_("What stands at its points."),
     CHOICES(TARN_PLANT_CHOICES, {"file", N_("A mesh file")}, {"none", N_("Nothing")})},
    {"file", N_("File"), N_("A glTF, OBJ or FBX file, Y up."), TARN_PARAM_FILE,
     .shown_if = "model=file"},
    {"ratio", N_("Ratio"), N_("How often it is chosen, against the others."), .initial = 1,
     .range = {0, 1e6}, .slider = {0, 10}},
    {"sets", N_("Sets"),
     N_("The numbers, at the input Biome, of where it grows, such as “1 6”. Empty means anywhere."),
     TARN_PARAM_TEXT},
    {"least_scale", N_("Least scale"), N_("Its smallest size."), .initial = 0.7,
     .range = {0.001, 1000}, .slider = {0.1, 3}},
    {"most_scale", N_("Most scale"), N_("Its largest size."), .initial = 1.2,
     .range = {0.001, 1000}, .slider = {0.1, 3}},
    {"turn_deg", N_("Turn"), N_("The range of its turns about the vertical."), .unit = "°",
     .initial = 360, .range = {0, 360}},
    {"tilt_deg", N_("Tilt"), N_("How far it may tilt at random."), .unit = "°", .initial = 3,
     .range = {0, 180}, .slider = {0, 45}},
    {"lean", N_("Lean"), N_("At 0 it stands upright, and at 1 square to the ground."),
     .range = {0, 1}},
    {"sink_m", N_("Sink"), N_("How far it is set into the ground."), .unit = "m",
     .range = {-1000, 1000}, .slider = {0, 2}},
    {"room_m", N_("Room"),
     N_("The radius that a later scatter keeps clear round it, at a scale of 1."), .unit = "m",
     .initial = 1, .range = {0, 1000}, .slider = {0, 10}},
    {"tint", N_("Tint"), N_("How much its colour varies."), .initial = 0.2, .range = {0, 1}},
    {0},
};

/* clang-format off */
const TarnPreset species_presets[] = {
    {"conifers", N_("Conifer forest"), JSON({"spacing_m": 7, "most_slope_deg": 40, "clumping": 0.35, "species": [
        {"id": "conifer", "ratio": 6}, {"id": "birch", "model": "birch"}]})},
    {"woodland", N_("Mixed woodland"), JSON({"spacing_m": 9, "most_slope_deg": 35, "clumping": 0.5, "species": [
        {"id": "broadleaf", "model": "broadleaf", "ratio": 5}, {"id": "birch", "model": "birch", "ratio": 2},
        {"id": "conifer"}, {"id": "shrub", "model": "shrub", "ratio": 2}]})},
    {"biomes", N_("By biome"), JSON({"spacing_m": 8, "most_slope_deg": 40, "clumping": 0.3, "species": [
        {"id": "conifer", "sets": "1", "ratio": 6}, {"id": "birch", "model": "birch", "sets": "1 2 7"},
        {"id": "broadleaf", "model": "broadleaf", "sets": "2 3 4 8", "ratio": 4},
        {"id": "palm", "model": "palm", "sets": "3", "ratio": 3},
        {"id": "shrub", "model": "shrub", "sets": "4 5 6 7 8", "ratio": 5},
        {"id": "cactus", "model": "cactus", "sets": "5", "ratio": 3},
        {"id": "boulder", "model": "boulder", "sets": "6", "ratio": 3, "tilt_deg": 25, "lean": 1},
        {"id": "alien", "model": "alien", "sets": "9"}]})},
    {"desert", N_("Desert scrub"), JSON({"spacing_m": 14, "most_slope_deg": 25, "clumping": 0.7, "species": [
        {"id": "shrub", "model": "shrub", "ratio": 4}, {"id": "cactus", "model": "cactus", "ratio": 2},
        {"id": "rock", "model": "rock", "ratio": 2, "tilt_deg": 25, "lean": 1}]})},
    {"rocks", N_("Rocks"), JSON({"spacing_m": 12, "most_slope_deg": 42, "clumping": 0.8, "species": [
        {"id": "rock", "model": "rock", "ratio": 4, "least_scale": 0.4, "most_scale": 1.8, "tilt_deg": 25, "lean": 1},
        {"id": "boulder", "model": "boulder", "least_scale": 0.4, "tilt_deg": 25, "lean": 1, "room_m": 2}]})},
    {"meadow", N_("Ground cover"), JSON({"spacing_m": 0.7, "most_slope_deg": 35, "clumping": 0.4, "clump_m": 8, "species": [
        {"id": "grass", "model": "grass", "ratio": 12, "lean": 0.6, "room_m": 0},
        {"id": "flowers", "model": "flowers", "lean": 0.3, "room_m": 0},
        {"id": "fern", "model": "fern", "ratio": 0.5, "lean": 0.5, "room_m": 0}]})},
    {0},
};
/* clang-format on */

static bool read_sets(TarnCells row, uint64_t *sets, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(tarn_cells_text(row, "sets"), " ,;", -1);
    *sets = 0;
    for (char **word = words; *word; word++) {
        guint64 set = 0;
        if (**word && !g_ascii_string_to_unsigned(*word, 10, 0, MOST_SETS - 1, &set, NULL))
            return tarn_fail(error,
                             _("The sets of %s must be whole numbers from 0 to %d, not “%s”."),
                             tarn_cells_id(row), MOST_SETS - 1, *word);
        *sets |= (uint64_t)(**word != 0) << set;
    }
    *sets = *sets ? *sets : G_MAXUINT64;
    return true;
}

TarnResource *species_load_meshes(TarnLoading *loading, GError **error)
{
    GVariant *rows = tarn_node_value(loading->node, "species");
    g_autoptr(TarnResource) meshes = tarn_mesh_set_new();
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        TarnCells row = tarn_cells_at(species_columns, rows, i);
        uint64_t sets = 0;
        g_autoptr(GError) lost = NULL;
        if (!read_sets(row, &sets, error))
            return NULL;
        if (tarn_cells_choice(row, "model") == NAMED_MODEL && *tarn_cells_text(row, "file") &&
            !tarn_mesh_set_load(meshes, loading, tarn_cells_text(row, "file"), &lost))
            tarn_resource_note(meshes, true, _("%s keeps its points, but has no mesh. %s"),
                               tarn_cells_id(row), lost->message);
    }
    return g_steal_pointer(&meshes);
}

GArray *species_read(const TarnNode *node, const TarnResource *meshes, TarnShapes *points)
{
    GVariant *rows = tarn_node_value(node, "species");
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Species));
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        TarnCells row = tarn_cells_at(species_columns, rows, i);
        const char *name = tarn_cells_id(row);
        Species species = {
            (uint32_t)tarn_key_add_text((TarnKey){0}, name).low,
            tarn_cells_number(row, "ratio"),
            .scale = {tarn_cells_number(row, "least_scale"), tarn_cells_number(row, "most_scale")},
            tarn_cells_number(row, "turn_deg") * G_PI / 180,
            tarn_cells_number(row, "tilt_deg") * G_PI / 180,
            tarn_cells_number(row, "lean"),
            tarn_cells_number(row, "sink_m"),
            tarn_cells_number(row, "tint")};
        read_sets(row, &species.sets, NULL);
        g_array_append_val(all, species);
        int model = tarn_cells_choice(row, "model");
        tarn_shapes_add_kind(points, name,
                             model < NAMED_MODEL ? tarn_plant_mesh((TarnPlant)model)
                             : model == NAMED_MODEL
                                 ? tarn_mesh_set_find(meshes, tarn_cells_text(row, "file"))
                                 : NULL,
                             tarn_object_with(NULL, "room_m", tarn_cells_value(row, "room_m")));
    }
    return all;
}
