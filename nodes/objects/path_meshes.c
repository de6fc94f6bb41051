#include "core/mesh/mesh_set.h"
#include "core/node/cells.h"
#include "nodes/objects/furnish.h"
#include "nodes/objects/structures.h"
#include "nodes/products.h"

/* Each list of choices is in the order of its enum in furnish.h, but for "usual". */
static const TarnParam columns[] = {
    {"mesh", N_("Mesh"), N_("A built-in mesh, one from a file, or a gap."), TARN_PARAM_CHOICE,
     .choices = tarn_kit_pieces, .initial = KIT_FENCE},
    {"file", N_("File"), N_("A glTF, GLB, OBJ or FBX file, with Y up."), TARN_PARAM_FILE,
     .shown_if = "mesh=file"},
    {"ratio", N_("Ratio"),
     N_("How often it appears among the rows that compete for the same places: those that agree "
        "in everything from Type to Group."),
     .initial = 1, .range = {0, 1e6}, .slider = {0, 20}},
    {"type", N_("Type"),
     N_("The segment types or tags that get it, with commas between. Empty is all."),
     TARN_PARAM_TEXT},
    {"where", N_("Where"), N_("On which parts of a path."),
     CHOICES({"ground", N_("On the ground")}, {"bridge", N_("On bridges")},
             {"tunnel", N_("In tunnels")}, {"open", N_("Outside tunnels")},
             {"any", N_("Everywhere")})},
    {"placement", N_("Placement"),
     N_("End to end and bent along the curve, end to end and straight, upright at a spacing, or "
        "upright at both ends."),
     CHOICES({"usual", N_("As suits it")}, {"bent", N_("Bent")}, {"rigid", N_("Rigid")},
             {"upright", N_("Upright")}, {"ends", N_("At the ends")})},
    {"side", N_("Side"), N_("As seen in the direction of travel."),
     CHOICES({"middle", N_("Middle")}, {"left", N_("Left")}, {"right", N_("Right")},
             {"both", N_("Both")})},
    {"offset_m", N_("Offset"), N_("How far outside the edge, or to the left of the middle."),
     .unit = "m", .range = {-1e3, 1e3}, .slider = {-5, 20}},
    {"spacing_m", N_("Spacing"),
     N_("From one to the next. At 0 it is the mesh's own length, or 30 m if it is upright."),
     .unit = "m", .range = {0, 1e5}, .slider = {0, 100}},
    {"stand", N_("Stands"),
     N_("At the path's height or the terrain's; or, if upright, stretched from one to the other."),
     CHOICES({"path", N_("On the path")}, {"terrain", N_("On the terrain")},
             {"reach", N_("Down to the terrain")})},
    {"drop_m", N_("Least drop"), N_("Only where the terrain beside it lies this much lower."),
     .unit = "m", .range = {0, 1e3}, .slider = {0, 10}},
    {"group", N_("Group"), N_("Rows with different words here do not compete, and all appear."),
     TARN_PARAM_TEXT},
    {"scale", N_("Scale"), N_("Of the mesh."), .initial = 1, .range = {1e-3, 1e3},
     .slider = {0.1, 10}, .logarithmic = true},
    {"turn_deg", N_("Turn"), N_("Turns the mesh clockwise before it is placed."), .unit = "°",
     .range = {-360, 360}},
    {"raise_m", N_("Raise"), N_("Lifts it, or sinks it."), .unit = "m", .range = {-1e3, 1e3},
     .slider = {-5, 5}},
    {"fit_width", N_("Fit width"), N_("Stretches it to the path's width."), TARN_PARAM_TOGGLE,
     .shown_if = "mesh=file"},
    {0}};

#define FENCES                                                                                     \
    JSON([{"id": "fence", "mesh": "fence", "ratio": 9, "side": "both", "offset_m": 0.8}, \
          {"id": "broken", "mesh": "broken_fence", "ratio": 1, "side": "both", "offset_m": 0.8}])

static const TarnParam params[] = {
    {"rules", N_("Rules"), N_("Which meshes go along which paths, and how."), TARN_PARAM_TABLE,
     .columns = columns, .initial_json = FENCES},
    SEED_PARAM,
    STRUCTURES_PARAM_AT(TARN_BUILD_NONE),
    GRID_PARAM(1025, N_("The size at which the terrain is read, whatever size is built.")),
    {0}};

/* clang-format off */
static const TarnPreset presets[] = {
    {"fences", N_("Fences"), "{\"rules\": " FENCES "}"},
    {"field_fence", N_("Fence on the line"), JSON({"rules": [
        {"id": "fence", "mesh": "fence", "ratio": 9, "stand": "terrain"},
        {"id": "broken", "mesh": "broken_fence", "ratio": 1, "stand": "terrain"}]})},
    {"guard_rails", N_("Guard rails"), JSON({"rules": [
        {"id": "rail", "mesh": "guard_rail", "side": "both", "offset_m": 0.5}]})},
    {"poles", N_("Poles"), JSON({"rules": [
        {"id": "pole", "mesh": "pole", "side": "right", "offset_m": 1,
         "spacing_m": 40}]})},
    {"lamps", N_("Street lamps"), JSON({"rules": [
        {"id": "lamp", "mesh": "lamp", "where": "open", "side": "both",
         "offset_m": 0.4, "spacing_m": 28}]})},
    {"tunnels", N_("Tunnel interiors"), JSON({"rules": [
        {"id": "lining", "mesh": "lining", "where": "tunnel"},
        {"id": "road", "mesh": "asphalt", "type": "road, highway", "where": "tunnel"},
        {"id": "rails", "mesh": "rails", "type": "rail", "where": "tunnel"},
        {"id": "sleepers", "mesh": "sleepers", "type": "rail", "where": "tunnel"}]})},
    {"built_in", N_("Surfaces and bridges"), JSON({"rules": [], "meshes": "all"})},
    {0}};
/* clang-format on */

/* Its data maps each row's file to its mesh. */
static TarnResource *load(TarnLoading *loading, GError **error)
{
    GVariant *rows = tarn_node_value(loading->node, "rules");
    g_autoptr(TarnResource) all = tarn_mesh_set_new();
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        TarnCells row = tarn_cells_at(columns, rows, i);
        if (tarn_cells_choice(row, "mesh") != KIT_FILE)
            continue;
        if (!*tarn_cells_text(row, "file")) {
            tarn_resource_note(all, true, _("Rule %zu has no file yet, so it leaves gaps."), i + 1);
            continue;
        }
        if (!tarn_mesh_set_load(all, loading, tarn_cells_text(row, "file"), error))
            return NULL;
    }
    return g_steal_pointer(&all);
}

static Placement placement_of(TarnCells row)
{
    int chosen = tarn_cells_choice(row, "placement");
    if (chosen)
        return (Placement)(chosen - 1);
    switch (tarn_cells_choice(row, "mesh")) {
    case KIT_ASPHALT:
    case KIT_GRAVEL:
    case KIT_RAILS:
    case KIT_GUARD_RAIL:
    case KIT_DECK:
    case KIT_VIADUCT:
    case KIT_LINING:
        return PLACE_BENT;
    case KIT_POLE:
    case KIT_LAMP:
    case KIT_PIER:
    case KIT_VIADUCT_PIER:
        return PLACE_UPRIGHT;
    case KIT_PORTAL:
        return PLACE_AT_ENDS;
    default:
        return PLACE_RIGID;
    }
}

static Rule read_rule(TarnCells row, const TarnResource *meshes)
{
    Slot slot = {
        .types = tarn_cells_text(row, "type"),
        .group = tarn_cells_text(row, "group"),
        .where = (Where)tarn_cells_choice(row, "where"),
        .placement = placement_of(row),
        .side = (Side)tarn_cells_choice(row, "side"),
        .stand = (Stand)tarn_cells_choice(row, "stand"),
        .offset_m = tarn_cells_number(row, "offset_m"),
        .spacing_m = tarn_cells_number(row, "spacing_m"),
        .drop_m = tarn_cells_number(row, "drop_m"),
    };
    Rule rule = {
        .slot = slot,
        .piece = (KitPiece)tarn_cells_choice(row, "mesh"),
        .name = tarn_cells_text(row, "mesh"),
        .ratio = tarn_cells_number(row, "ratio"),
        .scale = tarn_cells_number(row, "scale"),
        .turn_deg = tarn_cells_number(row, "turn_deg"),
        .raise_m = tarn_cells_number(row, "raise_m"),
    };
    if (rule.piece == KIT_PIER || rule.piece == KIT_VIADUCT_PIER)
        rule.slot.stand = STAND_REACHING;
    const TarnResource *mesh = tarn_mesh_set_find(meshes, tarn_cells_text(row, "file"));
    if (rule.piece == KIT_FILE && mesh) {
        g_autofree char *stem = tarn_path_stem(tarn_cells_text(row, "file"));
        rule.file = mesh->data;
        rule.name = g_intern_string(stem);
        rule.fit_width = tarn_cells_number(row, "fit_width") != 0;
    }
    return rule;
}

static void note_trouble(TarnRun *run, TarnResource *points, const Slot *slot, size_t row)
{
    const TarnShapes *paths = tarn_run_shapes(run, 0);
    bool used = false;
    bool draped = false;
    for (guint i = 0; i < paths->features->len && !(used && run->inputs[1].product); i++)
        if (tarn_slot_suits(slot, tarn_shapes_feature(paths, i))) {
            used = true;
            draped |= tarn_shapes_feature(paths, i)->draped;
        }
    if (!used && paths->features->len)
        tarn_resource_note(points, false, _("Rule %zu suits no path. Check its Type and Where."),
                           row + 1);
    if (used && !run->inputs[1].product &&
        (draped || slot->stand != STAND_ON_PATH || slot->drop_m > 0))
        tarn_resource_note(points, true, _("Rule %zu needs the ground's height. Wire Terrain."),
                           row + 1);
}

static void place(TarnRun *run)
{
    GVariant *rows = tarn_node_value(run->node, "rules");
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        Rule rule = read_rule(tarn_cells_at(columns, rows, i), run->resource);
        g_array_append_val(rules, rule);
    }
    tarn_structure_rules(rules, tarn_node_choice(run->node, "meshes"));
    TarnResource *points = tarn_furnish(run, rules, (uint32_t)tarn_node_number(run->node, "seed"));
    for (size_t i = 0; points && i < tarn_value_length(rows); i++)
        note_trouble(run, points, &g_array_index(rules, Rule, i).slot, i);
}

static void expand(TarnExpansion *expansion)
{
    TarnStageSpec spec = {"objects/path_meshes", place, .products = true};
    spec.inputs[0].plane = tarn_expand_input(expansion, "paths", expansion->grid);
    if (tarn_expand_is_wired(expansion, "terrain"))
        spec.inputs[1].plane = tarn_expand_held_ground(
            expansion, tarn_expand_input(expansion, "terrain", tarn_own_grid(expansion)));
    tarn_expand_output(expansion, "points", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_path_meshes_type = {
    "path_meshes",
    .label = N_("Meshes along paths"),
    .family = N_("Paths"),
    .keywords =
        "spline mesh fence guard rail pole lamp bridge viaduct tunnel portal props instances",
    .help = N_("Sets meshes along paths by their type: bent along the curve like a road's surface, "
               "or rigidly like fences and poles."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS(
        {"paths", N_("Paths"), N_("The paths to follow."), TARN_DATA_PATHS},
        {"terrain", N_("Terrain"), N_("The ground, for what stands on it."), .optional = true}),
    .outputs =
        PORTS({"points", N_("Points"), N_("The meshes and their places."), TARN_DATA_POINTS}),
    .params = params,
    .presets = presets,
    .expand = expand,
    .load = load,
};
