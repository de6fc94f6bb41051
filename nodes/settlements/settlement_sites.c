#include "nodes/node.h"
#include "nodes/queue.h"
#include "nodes/settlements/land.h"

#define LIKING(usual) .initial = (usual), .range = {0, 10}, .slider = {0, 3}

static const TarnParam params[] = {
    {"count", N_("Count"),
     N_("How many sites there are, with the chosen ones. The best come first."), TARN_PARAM_INTEGER,
     .initial = 5, .range = {1, 200}, .slider = {1, 20}},
    {"chosen", N_("Chosen"),
     N_("Sites of your own. They come first, and the rest keep their distance."),
     TARN_PARAM_POSITIONS, .unit = "m", .initial_json = "[]"},
    {"size_m", N_("Size"), N_("The radius within which a settlement needs gentle, dry land."),
     .along_ground = true, LENGTH(400)},
    {"spacing_m", N_("Spacing"), N_("The least distance between two sites."), .along_ground = true,
     LENGTH(1500)},
    {"water_weight", N_("By water"), N_("How much a river, a lake or the sea nearby counts."),
     LIKING(1)},
    {"view_weight", N_("On high"), N_("How much standing above the surroundings counts."),
     LIKING(0.3)},
    {"sun_weight", N_("In the sun"), N_("How much a slope to the south counts."), LIKING(0.3)},
    {"low_weight", N_("In the lowlands"), N_("How much lying low in the world counts."),
     LIKING(0.5)},
    GRID_PARAM(513, N_("The samples on which the land is read, whatever size is asked for.")),
    {0},
};

typedef struct {
    double size_m, water, view, sun, low;
} Taste;

static float *find_room(const TownLand *land, double size_m)
{
    float *room = town_layer_new(land);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        Xy place = town_land_place(land, cell);
        /* Water takes room, but not as much as a cliff: a harbour may face it on one side. */
        room[cell] = land->layers[LAND_SHORE][cell] < 0
                         ? 0.35F
                         : (float)town_ramp(0.4, 0.03, town_land_slope(land, place));
    }
    town_layer_blur(land, room, MIN(size_m / 2, land->cell_m * MAX(land->columns, land->rows)));
    return room;
}

static double rate(const TownLand *land, const Taste *taste, Xy place, const double range_m[2])
{
    Xy uphill = town_layer_gradient(land, land->layers[LAND_HEIGHT], place);
    double shore_m = town_land_at(land, LAND_SHORE, place);
    double edge_m = fmin(fmin(place.x, land->bounds.high[0] - place.x),
                         fmin(place.y, land->bounds.high[1] - place.y));
    double possible = town_ramp(20, 60, shore_m) * town_ramp(0.55, 0.05, xy_length(uphill)) *
                      town_ramp(0, 1.2 * taste->size_m, edge_m);
    double liking =
        taste->water * town_ramp(60 + 2 * taste->size_m, 60, shore_m) +
        taste->view * town_ramp(-5, 25, town_land_at(land, LAND_PROMINENCE, place)) +
        taste->sun * town_ramp(-0.1, 0.1, uphill.y) +
        taste->low * town_ramp(range_m[1] + 1, range_m[0], town_land_at(land, LAND_HEIGHT, place));
    return possible * (1 + liking) / (1 + taste->water + taste->view + taste->sun + taste->low);
}

static void run_rating(TarnRun *run)
{
    const Taste *taste = run->args;
    g_autoptr(TarnGround) depth = tarn_run_ground(run, 2);
    TarnGround *ground = depth ? tarn_run_ground(run, 0) : NULL;
    if (!ground)
        return;
    double step_m[] = {ground->step_m[0], ground->step_m[1]};
    TownLand land;
    town_land_init(&land, run->world, ground, (TarnBox){{0, 0}, {INFINITY, INFINITY}},
                   MAX(step_m[0], step_m[1]),
                   &(TownSurroundings){depth, tarn_run_shapes(run, 1), NULL, 0.05});
    double range_m[] = {INFINITY, -INFINITY};
    for (int cell = 0; cell < town_land_count(&land); cell++) {
        range_m[0] = fmin(range_m[0], land.layers[LAND_HEIGHT][cell]);
        range_m[1] = fmax(range_m[1], land.layers[LAND_HEIGHT][cell]);
    }
    g_autofree float *room = find_room(&land, taste->size_m);
    g_autofree float *ratings = g_new(float, tarn_grid_count(run->grid));
    for (int row = 0; row < run->grid.height; row++)
        for (int column = 0; column < run->grid.width; column++) {
            Xy place = {column * step_m[0], (run->grid.height - 1 - row) * step_m[1]};
            ratings[row * run->grid.width + column] =
                (float)(town_layer_at(&land, room, place) * rate(&land, taste, place, range_m));
        }
    town_land_clear(&land);
    tarn_run_write(run, run->outputs[0], run->rect, ratings, (size_t)run->grid.width);
}

static void add_site(TarnShapes *sites, const TarnGround *ground, const TarnGround *ratings,
                     Xy place)
{
    TarnInstance site = TARN_PLAIN_INSTANCE;
    site.at[0] = place.x;
    site.at[1] = place.y;
    site.at[2] = tarn_ground_at(ground, place.x, place.y);
    site.id = sites->instances->len + 1;
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    tarn_object_add_number(&attributes, "rank", site.id);
    tarn_object_add_number(&attributes, "rating",
                           round(1000 * tarn_ground_at(ratings, place.x, place.y)) / 1000);
    site.kind = tarn_shapes_add_kind(sites, "site", NULL, g_variant_builder_end(&attributes));
    tarn_shapes_add_instance(sites, &site);
}

static void run_choice(TarnRun *run)
{
    g_autoptr(TarnGround) ratings = tarn_run_ground(run, 0);
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 1);
    if (!ground || !ratings)
        return;
    g_auto(TarnQueue) queue = {0};
    for (int i = 0; i < (int)tarn_grid_count(ratings->grid); i++)
        if (ratings->samples[i] > 0.01)
            tarn_queue_add(&queue, -ratings->samples[i], i);
    TarnShapes *sites = tarn_shapes_new(TARN_DATA_POINTS);
    guint wanted = (guint)tarn_node_number(run->node, "count");
    double spacing_m = tarn_node_number(run->node, "spacing_m");
    g_autoptr(GArray) chosen = town_line_of_value(tarn_node_value(run->node, "chosen"));
    for (guint i = 0; i < chosen->len; i++)
        add_site(sites, ground, ratings, town_points(chosen)[i]);
    while (queue.count && sites->instances->len < wanted) {
        int sample = tarn_queue_take(&queue, NULL);
        int row = sample / ratings->grid.width;
        Xy place = {sample % ratings->grid.width * ratings->step_m[0],
                    (ratings->grid.height - 1 - row) * ratings->step_m[1]};
        bool apart = true;
        for (guint i = 0; apart && i < sites->instances->len; i++)
            apart = xy_distance(place, xy_of(tarn_shapes_instance(sites, i)->at)) >= spacing_m;
        if (apart)
            add_site(sites, ground, ratings, place);
    }
    guint found = sites->instances->len;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < found; i++) {
        const double *at = tarn_shapes_instance(sites, i)->at;
        g_string_append_printf(list, "%s%u: [%.0f, %.0f]", i ? "\n" : "", i + 1, at[0], at[1]);
    }
    TarnResource *product = tarn_run_yield_shapes(run, 0, sites);
    if (found)
        tarn_resource_note(product, false, "%s", list->str);
    if (found < wanted)
        tarn_resource_note(product, true,
                           _("Only %u of %u sites were found: the rest of the land is too steep, "
                             "too wet, or too near another site."),
                           found, wanted);
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = tarn_world_sized(expansion->world, (int)tarn_expand_param(expansion, "grid"));
    TarnPlane ground = tarn_expand_input(expansion, "terrain", grid);
    Taste taste = {
        tarn_expand_param(expansion, "size_m"), tarn_expand_param(expansion, "water_weight"),
        tarn_expand_param(expansion, "view_weight"), tarn_expand_param(expansion, "sun_weight"),
        tarn_expand_param(expansion, "low_weight")};
    TarnPlane ratings = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"settlements/rating",
                         run_rating,
                         grid,
                         {{ground, tarn_footprint_global()},
                          {tarn_expand_input(expansion, "rivers", grid)},
                          {tarn_expand_input(expansion, "water", grid), tarn_footprint_global()}},
                         .args = TARN_ARGS(taste),
                         .cost = 60,
                         .generic = true});
    tarn_expand_output(
        expansion, "out",
        tarn_expand_resample(expansion, ratings, expansion->grid, TARN_RESAMPLE_LINEAR));
    tarn_expand_output(
        expansion, "points",
        tarn_expand_stage(expansion,
                          &(TarnStageSpec){"settlements/sites", run_choice,
                                           .inputs = {{ratings}, {ground}}, .products = true,
                                           .params = "count chosen spacing_m"}));
}

const TarnNodeType tarn_settlement_sites_type = {
    "settlement_sites",
    .label = N_("Settlement sites"),
    .family = N_("Settlements"),
    .keywords = "suggest places town village suitability where",
    .help = N_("Rates the land for a settlement, and suggests the best places. Wire its points to "
               "settlements and to a road network."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS(
        {"rivers", N_("Rivers"), N_("Water to settle by."), TARN_DATA_PATHS, .optional = true},
        {"water", N_("Water"), N_("The depth or the mask of lakes. The sea always counts."),
         .optional = true}),
    .outputs =
        PORTS({"out", N_("Rating"), N_("From 0 where none can stand to 1 for a perfect site."),
               .meaning = TARN_MEANS_MASK},
              {"points", N_("Sites"), N_("The best first, each with its rank and rating."),
               TARN_DATA_POINTS}),
    .params = params,
    .expand = expand,
};
