/* The settlement node's stages: growing, revising, packing and hand edits. Each reads only its own
 * parameters, so a change repeats only the steps after it. */
#include "nodes/settlements/settlement.h"

#include "nodes/settlements/fields.h"
#include "nodes/settlements/hand.h"
#include "nodes/settlements/results.h"

const TarnParam town_params[] = {
    {"preset", N_("Preset"),
     N_("How dense and how large it is, and which kinds of building it has."), TARN_PARAM_CHOICE,
     .choices = town_presets, .initial = TOWN_TOWN},
    SEED_PARAM,
    {"center", N_("Centre"), N_("Where its square lies."), TARN_PARAM_POSITION, .unit = "m",
     .initial_json = "[4096, 4096]", .shown_if = "site=0|false"},
    {"site", N_("Site"),
     N_("Which of the wired sites it stands on, from 1. At 0 it stands on its centre."),
     TARN_PARAM_INTEGER, .range = {0, 200}, .slider = {0, 10}},
    {"radius_m", N_("Radius"),
     N_("Its streets and buildings stay within this. Fields reach further."), .along_ground = true,
     .unit = "m", .initial = 600, .range = {40, 6000}, .slider = {100, 2500}, .logarithmic = true},
    {"fields", N_("Fields"), N_("Lays out farmland round it."), TARN_PARAM_TOGGLE, .initial = 1},
    {"pattern", N_("Pattern"),
     N_("Of the streets, outside drawn districts. As usual is the preset's."), TARN_PARAM_CHOICE,
     .choices = tarn_town_patterns, .group = N_("Streets")},
    {"grid_deg", N_("Grid direction"), N_("The bearing of the blocks' long sides."), .unit = "°",
     .initial = 20, .range = {-360, 360}, .slider = {0, 180}, .group = N_("Streets"),
     .shown_if = "pattern=grid"},
    {"block_size", N_("Block size"), N_("Multiplies the preset's distance between streets."),
     .initial = 1, .range = {0.6, 4}, .slider = {0.6, 2}, .group = N_("Streets")},
    {"max_grade", N_("Steepest grade"), N_("Of any street, as rise over run."), .initial = 0.15,
     .range = {0.02, 0.6}, .slider = {0.05, 0.3}, .group = N_("Streets")},
    {"max_bridge_m", N_("Longest bridge"), N_("Streets cross no wider water than this."),
     .unit = "m", .initial = 120, .range = {0, 2000}, .slider = {0, 400}, .group = N_("Streets")},
    {"min_depth_m", N_("Shallowest water"),
     N_("Where the wired water is shallower, the ground counts as dry."), .unit = "m",
     .initial = 0.05, .range = {0.001, 100}, .slider = {0.01, 2}, .logarithmic = true,
     .group = N_("Streets")},
    {"blend_m", N_("Blend"), N_("How far pads and streets blend into the ground beside them."),
     .unit = "m", .initial = 5, .range = {0.5, 40}, .slider = {1, 15}, .group = N_("Streets")},
    {"catalogue", N_("Catalogue"), N_("The kinds of building."), TARN_PARAM_TABLE,
     .initial_json = town_usual_kinds, .columns = town_kind_columns, .named_rows = true,
     .group = N_("Buildings")},
    {"rules", N_("Rules"), N_("Where each kind may stand, and where it likes to."),
     TARN_PARAM_TABLE, .initial_json = town_usual_rules, .columns = town_rule_columns,
     .named_rows = true, .group = N_("Buildings")},
    {"catalogue_file", N_("Shared file"),
     N_("A file whose catalogue and rules are used instead of these, as by other settlements."),
     TARN_PARAM_FILE, .group = N_("Buildings")},
    {"districts", N_("Districts"), N_("Areas with a name, a pattern or a density of their own."),
     TARN_PARAM_TABLE, .columns = town_district_columns, .group = N_("By hand")},
    {"keep_out", N_("Keep-out areas"), N_("Nothing is built or ploughed in them."),
     TARN_PARAM_TABLE, .columns = town_keep_out_columns, .group = N_("By hand")},
    {"street_edits", N_("Street edits"),
     N_("Streets that were drawn, moved or erased, in that order of rows."), TARN_PARAM_TABLE,
     .columns = town_street_edit_columns, .group = N_("By hand")},
    {"edits", N_("Building edits"), N_("Buildings that were pinned, moved, swapped or deleted."),
     TARN_PARAM_TABLE, .columns = tarn_town_edit_columns, .own_editor = true,
     .group = N_("By hand")},
    GRID_PARAM(1025, N_("The samples on which the land is read, whatever size is asked for.")),
    {0},
};

static void pass_on_warnings(TarnResource *product, GPtrArray *warnings)
{
    for (guint i = 0; product && i < warnings->len; i++)
        tarn_resource_note(product, true, "%s", (char *)warnings->pdata[i]);
}

static TarnResource *yield_plan(TarnRun *run, TownPlan *plan)
{
    return tarn_run_yield(run, 0, plan, town_plan_bytes(plan), (GDestroyNotify)town_plan_free);
}

static void run_grow(TarnRun *run)
{
    enum { GROUND, SITES, ROADS, RIVERS, RAILWAYS, WATER };
    TownBrief brief = *(const TownBrief *)run->args;
    const TarnShapes *sites = tarn_run_shapes(run, SITES);
    if (brief.site > sites->instances->len) {
        tarn_run_fail(run, _("It is to stand on site %u, but %u are wired to its input “sites”."),
                      brief.site, sites->instances->len);
        return;
    }
    if (brief.site) {
        const double *at = tarn_shapes_instance(sites, brief.site - 1)->at;
        brief.centre = xy_of(at);
    }
    g_autoptr(TarnGround) depth = run->inputs[WATER].image ? tarn_run_ground(run, WATER) : NULL;
    TarnGround *ground = tarn_run_ground(run, GROUND);
    if (!ground)
        return;
    TownSurroundings surroundings = {depth, tarn_run_shapes(run, RIVERS),
                                     tarn_run_shapes(run, RAILWAYS), brief.min_depth_m};
    g_autoptr(GError) error = NULL;
    TownPlan *plan = town_plan_grow(&brief, run->world, ground, &surroundings,
                                    tarn_run_shapes(run, ROADS), &error);
    if (plan)
        yield_plan(run, plan);
    else
        tarn_run_fail(run, "%s", error->message);
}

/* Its outputs: the plan, and its streets. */
static void run_revise(TarnRun *run)
{
    TownRevision revision = {tarn_node_value(run->node, "districts"),
                             tarn_node_value(run->node, "keep_out"),
                             tarn_node_value(run->node, "street_edits"), tarn_run_shapes(run, 1),
                             tarn_run_shapes(run, 2)};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    TownPlan *plan = town_plan_revise(run->inputs[0].product->data, &revision, warnings);
    tarn_run_yield_shapes(run, 1, town_plan_streets(plan));
    pass_on_warnings(yield_plan(run, plan), warnings);
}

/* Its outputs: the buildings, and their plots. Its argument has a bit for each wired rule mask. */
static void run_pack(TarnRun *run)
{
    TownOrder order = {run->inputs[0].product->data, run->resource, .run = run};
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_ground_free);
    for (int i = 0; i < TOWN_MOST_MASKS; i++)
        if (*(const uint32_t *)run->args >> i & 1) {
            order.masks[i] = tarn_run_ground(run, 1 + (int)masks->len);
            if (!order.masks[i])
                return;
            g_ptr_array_add(masks, (void *)order.masks[i]);
        }
    TownPacked packed = town_pack(&order);
    g_autoptr(GPtrArray) warnings = packed.warnings;
    g_autoptr(TarnShapes) buildings = packed.buildings;
    g_autoptr(TarnShapes) plots = packed.plots;
    if (!tarn_run_goes_on(run))
        return;
    guint count = buildings->features->len;
    TarnResource *product = tarn_run_yield_shapes(run, 0, g_steal_pointer(&buildings));
    tarn_run_yield_shapes(run, 1, g_steal_pointer(&plots));
    tarn_resource_note(product, false,
                       _("%u buildings in %u blocks, of which %u were packed anew."), count,
                       packed.blocks, packed.blocks - packed.blocks_kept);
    if (!count)
        tarn_resource_note(product, true,
                           _("No building found a place. Pick an empty lot to see why."));
    pass_on_warnings(product, warnings);
}

static void run_fields(TarnRun *run)
{
    TarnShapes *plots = tarn_shapes_new(TARN_DATA_AREAS);
    tarn_shapes_append(plots, tarn_run_shapes(run, 1));
    const TarnShapes *cuts[] = {tarn_run_shapes(run, 1), tarn_run_shapes(run, 2),
                                tarn_run_shapes(run, 3), tarn_run_shapes(run, 4), NULL};
    town_add_fields(run, run->inputs[0].product->data, cuts, plots);
    tarn_run_yield_shapes(run, 0, plots);
}

static void run_edits(TarnRun *run)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    TarnShapes *buildings =
        town_apply_edits(run, run->inputs[0].product->data, run->resource->data,
                         tarn_run_shapes(run, 1), tarn_node_value(run->node, "edits"), warnings);
    pass_on_warnings(tarn_run_yield_shapes(run, 0, buildings), warnings);
}

static TarnPlane input(TarnExpansion *expansion, const char *port)
{
    return tarn_expand_input(
        expansion, port,
        tarn_world_sized(expansion->world, (int)tarn_expand_param(expansion, "grid")));
}

typedef struct {
    TarnPlane roads, rivers, railways;
} Lines;

/* A network that arrives as roads may hold railways and rivers too. The stage's inputs and outputs
 * are in the order of Lines. */
static void run_sort(TarnRun *run)
{
    static const char *const types[] = {NULL, "river", "rail"};
    const TarnShapes *network = tarn_run_shapes(run, 0);
    TarnShapes *sorted[3];
    for (int k = 0; k < 3; k++) {
        sorted[k] = tarn_shapes_new(TARN_DATA_PATHS);
        if (k)
            tarn_shapes_append(sorted[k], tarn_run_shapes(run, k));
    }
    for (guint i = 0; i < network->features->len; i++) {
        const char *type = tarn_object_text(tarn_shapes_feature(network, i)->attributes, "type");
        int k = 2;
        while (k > 0 && g_strcmp0(type, types[k]) != 0)
            k--;
        tarn_shapes_copy_feature(sorted[k], network, i);
    }
    for (int k = 0; k < 3; k++)
        tarn_run_yield_shapes(run, k, sorted[k]);
}

static Lines expand_lines(TarnExpansion *expansion)
{
    TarnStageSpec sort = {"settlements/sort",
                          run_sort,
                          .inputs = {{input(expansion, "roads")},
                                     {input(expansion, "rivers")},
                                     {input(expansion, "railways")}},
                          .outputs = 3,
                          .generic = true,
                          .products = true};
    TarnPlane roads = tarn_expand_stage(expansion, &sort);
    return (Lines){roads, tarn_plane_sibling(roads, 1), tarn_plane_sibling(roads, 2)};
}

static TarnPlane expand_plan(TarnExpansion *expansion, const Lines *lines)
{
    const TarnNode *node = expansion->node;
    double centre[2] = {0};
    tarn_value_as_numbers(tarn_node_value(node, "center"), centre, 2);
    TownBrief brief = {{centre[0], centre[1]},
                       tarn_node_number(node, "radius_m"),
                       tarn_node_number(node, "grid_deg"),
                       tarn_node_number(node, "block_size"),
                       tarn_node_number(node, "max_grade"),
                       tarn_node_number(node, "max_bridge_m"),
                       tarn_node_number(node, "min_depth_m"),
                       (TownPreset)tarn_node_choice(node, "preset"),
                       (TownPattern)tarn_node_choice(node, "pattern"),
                       (uint32_t)tarn_node_number(node, "seed"),
                       (uint32_t)tarn_node_number(node, "site"),
                       node->type->version >= 2};
    TarnStageSpec grow = {
        "settlements/grow",
        run_grow,
        .inputs = {{input(expansion, tarn_expand_is_wired(expansion, "land") ? "land" : "in")},
                   {input(expansion, "sites")},
                   {lines->roads},
                   {lines->rivers},
                   {lines->railways},
                   {tarn_expand_is_wired(expansion, "water") ? input(expansion, "water")
                                                             : (TarnPlane){0}}},
        .args = TARN_ARGS(brief),
        .generic = true,
        .products = true};
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"settlements/revise", run_revise,
                                              .inputs = {{tarn_expand_stage(expansion, &grow)},
                                                         {input(expansion, "keep_out_areas")},
                                                         {lines->railways}},
                                              .outputs = 2, .products = true,
                                              .params = "districts keep_out street_edits"});
}

static TarnPlane expand_pack(TarnExpansion *expansion, TarnPlane plan)
{
    uint32_t wired = 0;
    TarnStageSpec pack = {"settlements/pack",
                          run_pack,
                          .inputs = {{plan}},
                          .outputs = 2,
                          .args = TARN_ARGS(wired),
                          .products = true,
                          .params = "catalogue rules catalogue_file"};
    const TarnPort *port = tarn_type_input(expansion->node->type, "rule_mask");
    for (int i = 0, next = 1; i < TOWN_MOST_MASKS; i++)
        if (tarn_expand_is_wired(expansion, tarn_port_instance(port, i + 1))) {
            wired |= 1U << i;
            pack.inputs[next++].plane = input(expansion, tarn_port_instance(port, i + 1));
        }
    return tarn_expand_stage(expansion, &pack);
}

void town_expand(TarnExpansion *expansion)
{
    Lines lines = expand_lines(expansion);
    TarnPlane plan = expand_plan(expansion, &lines);
    TarnPlane packed = expand_pack(expansion, plan);
    TownProducts products = {tarn_plane_sibling(plan, 1), packed, tarn_plane_sibling(packed, 1)};
    if (tarn_value_length(tarn_node_value(expansion->node, "edits")))
        products.buildings =
            tarn_expand_stage(expansion, &(TarnStageSpec){"settlements/edits", run_edits,
                                                          .inputs = {{plan}, {packed}},
                                                          .products = true, .params = "edits"});
    if (tarn_expand_param(expansion, "fields") != 0)
        products.plots =
            tarn_expand_stage(expansion, &(TarnStageSpec){"settlements/fields", run_fields,
                                                          .inputs = {{plan},
                                                                     {products.plots},
                                                                     {products.streets},
                                                                     {lines.roads},
                                                                     {lines.railways}},
                                                          .generic = true, .products = true});
    tarn_expand_output(expansion, "buildings", products.buildings);
    tarn_expand_output(expansion, "streets", products.streets);
    tarn_expand_output(expansion, "plots", products.plots);
    tarn_expand_output(expansion, "instances", town_expand_instances(expansion, &products));
    town_expand_ground(expansion, &products);
}

#define MASK .meaning = TARN_MEANS_MASK

const TarnPort town_inputs[] = {
    {"land", N_("Land"),
     N_("The terrain to plan on, instead of what lies beneath. Changes to the layers between "
        "then leave the plan alone."),
     .optional = true},
    {"sites", N_("Sites"), N_("Places that the parameter Site chooses from."), TARN_DATA_POINTS,
     .optional = true},
    {"roads", N_("Roads"), N_("Those that arrive become main streets."), TARN_DATA_PATHS,
     .optional = true},
    {"rivers", N_("Rivers"), N_("Streets bridge them, and buildings keep off them."),
     TARN_DATA_PATHS, .optional = true},
    {"railways", N_("Railways"), N_("Few streets cross them, and buildings keep off them."),
     TARN_DATA_PATHS, .optional = true},
    {"water", N_("Water"), N_("The depth or the mask of lakes. The sea always counts."),
     .optional = true},
    {"keep_out_areas", N_("Keep out"), N_("More areas in which nothing is built."), TARN_DATA_AREAS,
     .optional = true},
    {"rule_mask", N_("Rule mask"),
     N_("Any field for rules to measure. They can read the first six."), .optional = true,
     .repeats = true},
    {0},
};

const TarnPort town_outputs[] = {
    HEIGHT_OUTPUT,
    {"buildings", N_("Buildings"), N_("The footprints, each with its kind, level and height."),
     TARN_DATA_AREAS},
    {"streets", N_("Streets"), N_("The centre lines, from junction to junction."), TARN_DATA_PATHS},
    {"plots", N_("Plots"),
     N_("Gardens, yards, empty lots, squares, greens and fields, with why they are so."),
     TARN_DATA_AREAS},
    {"instances", N_("Instances"), N_("The buildings and bridges, with their meshes."),
     TARN_DATA_POINTS},
    {"colour", N_("Colour"),
     N_("Streets, gardens and crops, and clear elsewhere, to lay over the land's colour."),
     TARN_DATA_COLOUR},
    {"street_mask", N_("Paving"), N_("1 on streets, sidewalks and squares."), MASK},
    {"sidewalk_mask", N_("Sidewalks"), N_("1 on sidewalks."), MASK},
    {"building_mask", N_("Built"), N_("1 under buildings."), MASK},
    {"plot_mask", N_("Owned"), N_("1 on the ground that belongs to a building."), MASK},
    {"garden_mask", N_("Gardens"), N_("1 on gardens and greens."), MASK},
    {"field_mask", N_("Fields"), N_("1 on fields."), MASK},
    {"crop", N_("Crops"), N_("A number up to 1 for each field, and 0 elsewhere."), MASK},
    {0},
};

const TarnNodeType tarn_settlement_type = {"settlement", 1, SETTLEMENT_DESCRIPTION};
