#include "core/geometry/bezier.h"
#include "nodes/water/catchment.h"
#include "nodes/water/channel.h"
#include "nodes/water/course.h"

enum { IF_NONE, ALWAYS, NEVER };
enum { END, THROUGH, DRY };

static const TarnParam params[] = {
    {"sources", N_("Sources"), N_("Where rivers rise. Each finds its own way down."),
     TARN_PARAM_POSITIONS, .unit = "m"},
    {"automatic", N_("Find sources"), N_("Whether it also finds the terrain's largest rivers."),
     CHOICES({"if_none", N_("If none is placed")}, {"always", N_("Always")},
             {"never", N_("Never")})},
    {"count", N_("Rivers"), N_("How many it finds, tributaries included."), TARN_PARAM_INTEGER,
     .initial = 16, .range = {1, 1000}, .slider = {1, 200}, .logarithmic = true,
     .shown_if = "automatic=if_none|always"},
    {"headwaters", N_("Headwaters"), N_("How far up their valleys the found rivers reach."),
     .initial = 0.5, .range = {0.1, 1}, .shown_if = "automatic=if_none|always"},
    {"width_m", N_("Width"), N_("The width of a river that drains 1 km²."), .unit = "m",
     .initial = 6, .range = {0.1, 1000}, .slider = {1, 50}, .logarithmic = true},
    {"meander", N_("Meander"), N_("How long it has wandered over flat ground."), .initial = 0.5,
     .range = {0, 1}},
    {"incision_m", N_("Bank height"), N_("How far the water lies below the ground beside it."),
     .unit = "m", .initial = 1, .range = {0, 500}, .slider = {0, 20}},
    {"lakes", N_("At a lake"), N_("What a river does where it comes to a deep hollow."),
     CHOICES({"end", N_("Fills it and ends")}, {"through", N_("Fills it and flows on")},
             {"dry", N_("Ends, and leaves it dry")})},
    {"lake_depth_m", N_("Shallowest lake"),
     N_("A river cuts its way out of any hollow that is shallower than this."), .unit = "m",
     .initial = 10, .range = {0.1, 1e4}, .slider = {1, 200}, .logarithmic = true},
    SEED_PARAM,
    {"widening", N_("Widening"),
     N_("The power of its catchment by which a river widens. At 0, all are alike."), .initial = 0.4,
     .range = {0, 0.6}, .group = N_("Course")},
    {"least_width_m", N_("Least width"), N_("No stream is narrower."), .unit = "m", .initial = 2,
     .range = {0.1, 1000}, .slider = {0.5, 30}, .group = N_("Course")},
    {"spring_km2", N_("Spring"), N_("A placed source gives as much water as this much land."),
     .unit = "km²", .initial = 1, .range = {0, 1e5}, .slider = {0, 100}, .group = N_("Course")},
    {"bend_widths", N_("Bend length"), N_("The length of a pair of bends, in widths of the river."),
     .initial = 16, .range = {10, 60}, .group = N_("Course")},
    {"flat_grade", N_("Flat grade"),
     N_("It meanders where its valley falls by less than this, as rise over run."), .initial = 0.03,
     .range = {1e-4, 0.5}, .slider = {0.002, 0.1}, .logarithmic = true, .group = N_("Course")},
    CARVE_PARAM(TARN_CARVE_MIN),
    PATH_AT_PARAM(1),
    BED_PARAMS(0.5, 0.06, 3),
    SIDE_PARAMS(1.5, 12, 35, 30),
    DISTANCE_PARAM,
    GRID_PARAM(1025, N_("The samples on which rivers find their way and their beds.")),
    {0},
};

static void find_runoff(TarnRun *run)
{
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 0);
    g_autoptr(TarnGround) rain = tarn_run_ground(run, 1);
    if (!rain)
        return;
    size_t bytes = 4 * sizeof(float) * tarn_grid_count(ground->grid);
    tarn_run_yield(run, 0,
                   tarn_runoff_new(g_steal_pointer(&ground), rain->samples, run->world->sea_level_m,
                                   *(const TarnRunoffSettings *)run->args),
                   bytes, (GDestroyNotify)tarn_runoff_free);
}

static TarnRiverPlan plan_of(const TarnNode *node, const TarnRunoff *runoff)
{
    int automatic = tarn_node_choice(node, "automatic");
    bool finds = automatic == ALWAYS ||
                 (automatic == IF_NONE && !tarn_value_length(tarn_node_value(node, "sources")));
    TarnTerraform section = tarn_terraform_settings(node);
#define READ(key) .key = tarn_node_number(node, #key)
    return (TarnRiverPlan){runoff,
                           finds ? (int)tarn_node_number(node, "count") : 0,
                           READ(headwaters),
                           .spring_m2 = 1e6 * tarn_node_number(node, "spring_km2"),
                           READ(width_m),
                           READ(widening),
                           READ(least_width_m),
                           READ(meander),
                           READ(bend_widths),
                           READ(flat_grade),
                           READ(incision_m),
                           .bed_m = section.bed_m * (float)section.path_at,
                           .bed_per_width = section.bed_per_width * (float)section.path_at};
#undef READ
}

/* NULL after a fault. */
static GArray *read_sources(TarnRun *run)
{
    GVariant *places = tarn_node_value(run->node, "sources");
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(TarnSource));
    const double *size_m = run->world->size_m;
    for (size_t i = 0; i < tarn_value_length(places); i++) {
        double at[2] = {0};
        tarn_value_as_numbers(tarn_list_get(places, i), at, 2);
        if (at[0] < 0 || at[1] < 0 || at[0] > size_m[0] || at[1] > size_m[1]) {
            tarn_run_fail(run,
                          _("Source %d, at %g, %g, lies outside the world, which is %g by %g m."),
                          (int)i + 1, at[0], at[1], size_m[0], size_m[1]);
            return NULL;
        }
        g_array_append_val(sources, ((TarnSource){at[0], at[1], (int)i + 1}));
    }
    return g_steal_pointer(&sources);
}

static void explain_source(TarnResource *paths, const TarnRunoff *runoff, const TarnSource *source)
{
    int32_t sample = tarn_runoff_sample_at(runoff, source->x, source->y);
    if (runoff->ground->samples[sample] < runoff->sea_level_m)
        tarn_resource_note(paths, true, _("Source %d lies in the sea, so no river rises there."),
                           source->number);
    else if (runoff->lakes[sample] >= 0 && runoff->receivers[sample] == sample)
        tarn_resource_note(paths, true,
                           _("Source %d lies at the bottom of a lake, so no river rises there."),
                           source->number);
    else
        tarn_resource_note(paths, false,
                           _("Source %d lies on another river, and adds to its water."),
                           source->number);
}

static void explain(TarnResource *paths, const TarnRiverPlan *plan, const GArray *sources,
                    const GArray *courses)
{
    g_autofree bool *rises = g_new0(bool, sources->len + 1);
    double length_m = 0;
    int in_lakes = 0;
    for (guint i = 0; i < courses->len; i++)
        rises[g_array_index(courses, TarnCourse, i).source] = true;
    for (guint i = 0; i < sources->len; i++)
        if (!rises[i + 1])
            explain_source(paths, plan->runoff, &g_array_index(sources, TarnSource, i));
    const TarnShapes *shapes = paths->data;
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *reach = tarn_shapes_feature(shapes, i);
        in_lakes += g_str_equal(tarn_object_text(reach->attributes, "ends"), "lake");
        for (guint k = 0; k + 1 < reach->count; k++)
            length_m += tarn_span_length_m(tarn_path_knots(shapes, reach) + k);
    }
    if (courses->len)
        tarn_resource_note(paths, false, _("%.1f km of river."), length_m / 1000);
    else if (plan->automatic > 0)
        tarn_resource_note(paths, true, _("No land gathers enough rain for a river."));
    if (in_lakes) {
        tarn_resource_note(paths, false,
                           _("A river ends in a lake, where a hollow is over %g m deep."),
                           plan->runoff->settings.lake_depth_m);
        tarn_resource_offer_choice(paths, N_("Flow on"), "lakes", "through");
    }
}

static void find_rivers(TarnRun *run)
{
    TarnRiverPlan plan = plan_of(run->node, run->inputs[0].product->data);
    g_autoptr(GArray) sources = read_sources(run);
    if (!sources)
        return;
    g_autoptr(GArray) courses =
        tarn_courses_choose(&plan, (TarnSource *)(void *)sources->data, sources->len);
    if (tarn_courses_join(run, &plan, courses))
        explain(tarn_run_yield_shapes(run, 0, tarn_courses_finish(&plan, courses)), &plan, sources,
                courses);
}

/* The levels of the lakes that the rivers reach. */
static void find_lakes(TarnRun *run)
{
    const TarnRunoff *runoff = run->inputs[0].product->data;
    const GArray *knots = tarn_run_shapes(run, 1)->knots;
    g_autofree bool *reached = g_new0(bool, runoff->hollows->len + 1); /* the first is for none */
    for (guint i = 0; i < knots->len; i++) {
        const double *at = g_array_index(knots, TarnKnot, i).at;
        reached[runoff->lakes[tarn_runoff_sample_at(runoff, at[0], at[1])] + 1] = true;
    }
    g_autofree float *levels = g_new(float, tarn_grid_count(run->grid));
    for (size_t i = 0; i < tarn_grid_count(run->grid); i++) {
        int32_t lake = runoff->lakes[i];
        levels[i] = lake >= 0 && reached[lake + 1]
                        ? g_array_index(runoff->hollows, TarnHollow, lake).brim_m
                        : TARN_NO_LEVEL;
    }
    tarn_run_write(run, run->outputs[0], run->rect, levels, (size_t)run->grid.width);
}

static TarnPlane lake_depth(TarnExpansion *expansion, TarnPlane runoff, TarnPlane paths,
                            TarnPlane carved)
{
    if (tarn_node_choice(expansion->node, "lakes") == DRY)
        return (TarnPlane){0};
    TarnStageSpec levels = {"water/river_lakes", find_lakes,    tarn_own_grid(expansion),
                            {{runoff}, {paths}}, .whole = true, .generic = true};
    return tarn_plane_sibling(
        tarn_flood_to_levels(expansion, carved, tarn_expand_stage(expansion, &levels)), 1);
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = tarn_own_grid(expansion);
    TarnRunoffSettings settings = {tarn_expand_param(expansion, "lake_depth_m"),
                                   tarn_node_choice(expansion->node, "lakes") == THROUGH,
                                   (uint32_t)tarn_expand_param(expansion, "seed")};
    TarnPlane runoff = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"water/runoff", find_runoff,
                         .inputs = {{tarn_with_uneven_flats(
                                        expansion, tarn_expand_input(expansion, "in", grid))},
                                    {tarn_expand_input(expansion, "rain", grid)}},
                         .args = TARN_ARGS(settings), .generic = true, .products = true});
    TarnPlane paths = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            "water/rivers", find_rivers, .inputs = {{runoff}}, .products = true,
            .params =
                "path_at sources automatic count headwaters width_m meander incision_m widening "
                "least_width_m spring_km2 bend_widths flat_grade bed_m bed_per_width"});
    tarn_expand_output(expansion, "paths", paths);

    TarnTerraform section = tarn_terraform_settings(expansion->node);
    TarnTerraformed carved = tarn_expand_terraform(
        expansion, tarn_expand_input(expansion, "in", expansion->grid), paths, &section);
    tarn_expand_terraformed(expansion, &carved);
    tarn_expand_channel_water(expansion, paths, carved.height,
                              lake_depth(expansion, runoff, paths, carved.height), &section);
}

// clang-format off
static const TarnPreset presets[] = {
    {"streams", N_("Mountain streams"),
     JSON({"count": 60, "width_m": 4, "meander": 0.3, "incision_m": 0.6, "falloff_m": 6,
           "lakes": "through"})},
    {"lowland", N_("Lowland river"),
     JSON({"count": 6, "width_m": 16, "meander": 0.9, "spring_km2": 20, "shoulder_m": 6,
           "falloff_m": 40, "bed_blend_m": 8, "lakes": "through"})},
    {"gorge", N_("Gorge"),
     JSON({"count": 5, "width_m": 10, "incision_m": 30, "cut_deg": 62, "lake_depth_m": 150,
           "reach_m": 120, "bend_widths": 30})},
    {0},
};
// clang-format on

const TarnNodeType tarn_river_type = {
    "river",
    .label = N_("River"),
    .family = N_("Water"),
    .keywords = "stream creek brook tributary meander channel source spring",
    .help = N_("Rivers run downhill from sources that you place or that it finds, to a lake, the "
               "sea or the world's edge. They join, widen, meander on flats and carve their beds."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(RAIN_INPUT),
    .outputs = PORTS(HEIGHT_OUTPUT, PATHS_OUTPUT, CHANNEL_WATER_OUTPUTS, TERRAFORM_OUTPUTS),
    .params = params,
    .presets = presets,
    .expand = expand,
};
