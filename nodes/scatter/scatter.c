#include "nodes/node.h"
#include "nodes/scatter/clearance.h"
#include "nodes/scatter/sowing.h"
#include "nodes/scatter/species.h"

enum { LARGER_THINGS = SOWING_FIELDS, FIRST_AVOIDED, FINEST_OWN_GRID = 2049 };

static const char *const field_ports[SOWING_FIELDS] = {"terrain", "density", "water", "biome"};

/* clang-format off */
static const TarnParam params[] = {
    SEED_PARAM,
    {"spacing_m", N_("Spacing"), N_("The least distance between two points."), .unit = "m",
     .initial = 12, .range = {0.05, 1e5}, .slider = {0.5, 100}, .logarithmic = true},
    {"amount", N_("Amount"), N_("Multiplies the density."), .initial = 1, .range = {0, 1}},
    {"species", N_("Species"), N_("What grows, and how it varies."), TARN_PARAM_TABLE,
     .initial_json = JSON([{"id": "conifer"}]), .named_rows = true, .columns = species_columns},
    {"clumping", N_("Clumping"), N_("Opens clearings, until at 1 only clumps are left."),
     .range = {0, 1}},
    {"stands", N_("Pure stands"),
     N_("How far each species keeps to patches of its own. Ratios hold exactly only at 0."),
     .range = {0, 1}},
    {"clump_m", N_("Clump size"), N_("How large clumps, clearings and stands are."), LENGTH(120)},
    {"least_slope_deg", N_("Least slope"), N_("Nothing grows on flatter ground."), .unit = "°",
     .range = {0, 90}, .group = N_("Ground")},
    {"most_slope_deg", N_("Most slope"), N_("Nothing grows on steeper ground."), .unit = "°",
     .initial = 90, .range = {0, 90}, .group = N_("Ground")},
    {"softness_deg", N_("Softness"), N_("How far within those limits it begins to thin out."),
     .unit = "°", .initial = 6, .range = {0, 45}, .group = N_("Ground")},
    {"clearance_m", N_("Clearance"), N_("How far it keeps from what it avoids."), .unit = "m",
     .initial = 2, .range = {0, 1e4}, .slider = {0, 30}, .group = N_("Ground")},
    {"deepest_m", N_("Deepest water"), N_("The deepest of the input Water that it stands in."),
     .unit = "m", .initial = 0.02, .range = {0, 1e4}, .slider = {0, 2}, .group = N_("Ground")},
    {"under_sea", N_("Under the sea"), N_("Also grows below the sea level."), TARN_PARAM_TOGGLE,
     .group = N_("Ground")},
    {"grid", N_("Grid"),
     N_("The size at which it reads its inputs. 0 takes the world's, up to 2049."),
     TARN_PARAM_INTEGER, .range = {0, 8193}, .slider = {0, 4097}, .group = N_("Quality")},
    {0},
};
/* clang-format on */

/* args has a bit for each field that is wired. */
static void run_scatter(TarnRun *run)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_ground_free);
    g_autoptr(GPtrArray) obstacles = g_ptr_array_new_with_free_func((GDestroyNotify)obstacles_free);
    g_autoptr(TarnShapes) points = tarn_shapes_new(TARN_DATA_POINTS);
    g_autoptr(GArray) species = species_read(run->node, run->resource, points);
    Sowing sowing = {run->node, run->world, .species = species, .obstacles = obstacles};
    for (int i = 0; i < SOWING_FIELDS; i++) {
        if (!(*(const int32_t *)run->args >> i & 1))
            continue;
        if (!(sowing.fields[i] = tarn_run_ground(run, i)))
            return;
        g_ptr_array_add(fields, (void *)sowing.fields[i]);
    }
    for (int i = LARGER_THINGS; i < TARN_MAX_STAGE_INPUTS && run->inputs[i].product; i++)
        if (tarn_run_shapes(run, i)->features->len || tarn_run_shapes(run, i)->instances->len)
            g_ptr_array_add(
                obstacles,
                obstacles_new(tarn_run_shapes(run, i),
                              i == LARGER_THINGS ? 0 : tarn_node_number(run->node, "clearance_m")));
    if (!scatter_sow(&sowing, run, points))
        return;
    guint count = points->instances->len;
    tarn_shapes_append(points, tarn_run_shapes(run, LARGER_THINGS));
    tarn_resource_note(
        tarn_run_yield_shapes(run, 0, g_steal_pointer(&points)), false,
        g_dngettext(GETTEXT_PACKAGE, "It places %u point.", "It places %u points.", count), count);
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    int avoided = 0;
    for (guint i = 0; i < loading->node->links->len; i++)
        avoided += g_str_has_prefix(tarn_node_link_at(loading->node, i)->port, "avoid");
    if (avoided <= TARN_MAX_STAGE_INPUTS - FIRST_AVOIDED)
        return species_load_meshes(loading, error);
    tarn_fail(error, _("It can avoid up to %d wires. Merge some of them first."),
              TARN_MAX_STAGE_INPUTS - FIRST_AVOIDED);
    return NULL;
}

static void expand(TarnExpansion *expansion)
{
    int size = (int)tarn_expand_param(expansion, "grid");
    TarnGrid grid = tarn_world_sized(
        expansion->world, size ? MAX(size, TARN_MIN_SAMPLES)
                               : MIN(tarn_grid_longer(expansion->world->samples), FINEST_OWN_GRID));
    int32_t wired = 0;
    TarnStageSpec spec = {"scatter", run_scatter, .args = TARN_ARGS(wired), .products = true};
    for (int i = 0; i < SOWING_FIELDS; i++) {
        wired |= tarn_expand_is_wired(expansion, field_ports[i]) << i;
        spec.inputs[i].plane = tarn_expand_input(expansion, field_ports[i], grid);
    }
    spec.inputs[LARGER_THINGS].plane = tarn_expand_input(expansion, "in", grid);
    int count = FIRST_AVOIDED;
    for (guint i = 0; i < expansion->node->links->len; i++) {
        const char *port = tarn_node_link_at(expansion->node, i)->port;
        if (g_str_has_prefix(port, "avoid"))
            spec.inputs[count++].plane = tarn_expand_input(expansion, port, grid);
    }
    tarn_expand_output(expansion, "points", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_scatter_type = {
    "scatter",
    .label = N_("Scatter"),
    .family = N_("Vegetation"),
    .keywords = "trees forest grass rocks foliage plants instances poisson blue noise",
    .help = N_("Spreads plants, rocks or any meshes over the land, evenly but with no pattern. An "
               "edit in one place moves nothing anywhere else."),
    .role = TARN_ROLE_PLAIN,
    .inputs =
        PORTS({"in", N_("In"),
               N_("Larger things that are already placed. It fills the room between them, and "
                  "passes them on."),
               TARN_DATA_POINTS, .optional = true},
              {"terrain", N_("Terrain"), N_("The ground that they stand on.")},
              {"density", N_("Density"), N_("From 0, where nothing grows, to 1."), .optional = true,
               .unwired = 1},
              {"biome", N_("Biome"),
               N_("The number of the scatter set at each place, which chooses among the species."),
               .optional = true},
              {"water", N_("Water"), N_("A depth of water to keep out of."), .optional = true},
              {"avoid", N_("Avoid"), N_("Areas, paths or objects to keep clear."), TARN_DATA_SHAPES,
               .optional = true, .repeats = true}),
    .outputs =
        PORTS({"points", N_("Points"), N_("Its own, and then those of In."), TARN_DATA_POINTS}),
    .params = params,
    .presets = species_presets,
    .expand = expand,
    .load = load,
};
