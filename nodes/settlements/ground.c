/* A settlement's mark on the land: levelling, masks and colour. Footprints and plots are small and
 * many, so the processor draws each into the few samples that it touches. */
#include "nodes/paths/terraform.h"
#include "nodes/settlements/buildings.h"
#include "nodes/settlements/results.h"

static const double apron_m = 1.2; /* the level strip round a building */

/* The samples of a run's rectangle, with places taken from their index in the whole grid. */
typedef struct {
    TarnRun *run;
    double step_m[2];
    TarnRect rect; /* the part that any area can reach */
} Canvas;

static TarnRect samples_under(const Canvas *canvas, TarnBox box)
{
    const TarnRun *run = canvas->run;
    return tarn_rect_intersect(tarn_rect_of_box(run->world, run->grid, box), canvas->rect);
}

/* Fills found with the numbers of the areas that come within reach. */
static Canvas canvas_for(TarnRun *run, GArray *found, double reach_m)
{
    Canvas canvas = {
        run,
        {tarn_world_step_m(run->world, run->grid, 0), tarn_world_step_m(run->world, run->grid, 1)},
        run->rect};
    const TarnBoxIndex *index = tarn_run_shapes(run, 0)->index;
    tarn_box_index_find(
        index, tarn_box_grow(tarn_box_of_rect(run->world, run->grid, run->rect), reach_m), found);
    if (tarn_rect_contains(run->rect, run->outputs[0].rect)) /* else it is part of an image */
        canvas.rect =
            found->len
                ? samples_under(&canvas, tarn_box_grow(tarn_box_index_bounds(index), reach_m))
                : (TarnRect){0};
    return canvas;
}

static float *samples_new(const Canvas *canvas)
{
    return g_new0(float, tarn_rect_count(canvas->rect) + 1);
}

static void write_samples(const Canvas *canvas, int output, const float *samples)
{
    TarnRun *run = canvas->run;
    if (!tarn_rect_contains(canvas->rect, run->rect))
        tarn_image_clear(run->outputs[output].image, 0);
    if (!tarn_rect_is_empty(canvas->rect))
        tarn_run_write(run, run->outputs[output], canvas->rect, samples,
                       (size_t)canvas->rect.width);
}

static Xy place_of(const Canvas *canvas, int column, int row)
{
    return (Xy){column * canvas->step_m[0],
                (canvas->run->grid.height - 1 - row) * canvas->step_m[1]};
}

static size_t index_of(const Canvas *canvas, int column, int row)
{
    TarnRect rect = canvas->rect;
    return (size_t)(row - rect.y) * (size_t)rect.width + (size_t)(column - rect.x);
}

/* A pad's rim gives way to the streets. */
static void spare_streets(const Canvas *canvas, const TarnShapes *streets, float *shares)
{
    const TarnRun *run = canvas->run;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(streets->index,
                        tarn_box_grow(tarn_box_of_rect(run->world, run->grid, run->rect), apron_m),
                        found);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *street = tarn_shapes_feature(streets, g_array_index(found, guint, i));
        for (guint k = 0; k + 1 < street->count && street->footing == TARN_ON_GROUND; k++) {
            const TarnKnot *span = tarn_path_knots(streets, street) + k;
            Xy from = xy_of(span[0].at);
            Xy to = xy_of(span[1].at);
            TarnRect rect = samples_under(canvas, xy_box(from, to, span->width_m / 2 + apron_m));
            for (int row = rect.y; row < rect.y + rect.height; row++)
                for (int column = rect.x; column < rect.x + rect.width; column++) {
                    float *share = &shares[index_of(canvas, column, row)];
                    Xy place = place_of(canvas, column, row);
                    if (*share > 0 && *share <= 1)
                        *share = fminf(
                            *share,
                            (float)town_ramp(0, apron_m,
                                             xy_distance(place, xy_on_segment(place, from, to)) -
                                                 span->width_m / 2));
                }
        }
    }
}

/* Its outputs: the level of the nearby pads, and how much that counts: 2 under a building. */
static void run_pads(TarnRun *run)
{
    float blend_m = *(const float *)run->args;
    const TarnShapes *buildings = tarn_run_shapes(run, 0);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    Canvas canvas = canvas_for(run, found, apron_m + blend_m);
    g_autofree TownLabel *labels = town_building_labels(run, buildings);
    g_autofree float *levels = samples_new(&canvas);
    g_autofree float *shares = samples_new(&canvas);
    g_autofree float *weights = samples_new(&canvas);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *building =
            tarn_shapes_feature(buildings, g_array_index(found, guint, i));
        TownOblong footprint = town_building_footprint(buildings, building);
        float base_m = (float)labels[g_array_index(found, guint, i)].base_m;
        TarnRect rect = samples_under(&canvas, tarn_box_grow(building->bounds, apron_m + blend_m));
        for (int row = rect.y; row < rect.y + rect.height; row++)
            for (int column = rect.x; column < rect.x + rect.width; column++) {
                size_t at = index_of(&canvas, column, row);
                double away_m = town_oblong_distance_m(&footprint, place_of(&canvas, column, row));
                double share = away_m > 0 ? town_ramp(apron_m + blend_m, apron_m, away_m) : 2;
                if (share <= 0 || shares[at] > 1)
                    continue;
                float weight = (float)(share / (away_m * away_m * away_m + 1e-3));
                weights[at] += weight;
                levels[at] = share > 1
                                 ? base_m
                                 : levels[at] + (base_m - levels[at]) * (weight / weights[at]);
                shares[at] = MAX(shares[at], (float)share);
            }
    }
    spare_streets(&canvas, tarn_run_shapes(run, 1), shares);
    write_samples(&canvas, 0, levels);
    write_samples(&canvas, 1, shares);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void find_crossings(const TarnShapes *areas, const TarnFeature *area, double y,
                           GArray *crossings)
{
    g_array_set_size(crossings, 0);
    for (guint r = 0; r < area->count; r++) {
        const TarnRing *ring = &tarn_area_rings(areas, area)[r];
        const Xy *corners = tarn_ring_corners(areas, ring);
        for (guint i = 0; i < ring->count; i++) {
            Xy a = corners[i];
            Xy b = corners[(i + 1) % ring->count];
            if ((a.y > y) != (b.y > y))
                g_array_append_vals(crossings, &(double){xy_mix(a, b, (y - a.y) / (b.y - a.y)).x},
                                    1);
        }
    }
    g_array_sort(crossings, compare_numbers);
}

/* Adds value times the share of each sample's cell that the area covers, along four lines a row. */
static void draw_area(const Canvas *canvas, const TarnFeature *area, float value, float *samples)
{
    enum { LINES = 4 };
    TarnRect rect = samples_under(
        canvas, tarn_box_grow(area->bounds, MAX(canvas->step_m[0], canvas->step_m[1]) / 2));
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(double));
    for (int line = 0; line < rect.height * LINES; line++) {
        int row = rect.y + line / LINES;
        double y =
            place_of(canvas, 0, row).y + ((line % LINES + 0.5) / LINES - 0.5) * canvas->step_m[1];
        find_crossings(tarn_run_shapes(canvas->run, 0), area, y, crossings);
        for (guint i = 0; i + 1 < crossings->len; i += 2) {
            double from = g_array_index(crossings, double, i) / canvas->step_m[0] + 0.5;
            double to = g_array_index(crossings, double, i + 1) / canvas->step_m[0] + 0.5;
            for (int column = (int)MAX(from, rect.x); column < MIN(to, rect.x + rect.width);
                 column++)
                samples[index_of(canvas, column, row)] +=
                    value * (float)(MIN(to, column + 1) - MAX(from, column)) / LINES;
        }
    }
}

/* Which areas a mask shows. */
typedef struct {
    char uses[2][8]; /* with neither, all */
    char value[8];   /* the attribute that gives each its value; else 1 */
} Selection;

static void run_mask(TarnRun *run)
{
    const Selection *selection = run->args;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    Canvas canvas = canvas_for(run, found,
                               tarn_world_step_m(run->world, run->grid, 0) +
                                   tarn_world_step_m(run->world, run->grid, 1));
    g_autofree float *samples = samples_new(&canvas);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *area =
            tarn_shapes_feature(tarn_run_shapes(run, 0), g_array_index(found, guint, i));
        const char *use = *selection->uses[0] ? tarn_object_text(area->attributes, "use") : "";
        if (g_strcmp0(use, selection->uses[0]) != 0 && g_strcmp0(use, selection->uses[1]) != 0)
            continue;
        GVariant *value =
            *selection->value ? tarn_object_get(area->attributes, selection->value) : NULL;
        draw_area(&canvas, area, value ? (float)tarn_value_as_number(value) : 1, samples);
    }
    write_samples(&canvas, 0, samples);
}

static TarnPlane expand_mask(TarnExpansion *expansion, TarnPlane areas, Selection selection)
{
    double cell_m = tarn_world_step_m(expansion->world, expansion->grid, 0) +
                    tarn_world_step_m(expansion->world, expansion->grid, 1);
    TarnStageSpec spec = {
        "settlements/mask",           run_mask,  expansion->grid, {{areas, .reach_m = cell_m}},
        .args = TARN_ARGS(selection), .cost = 3, .generic = true};
    return tarn_expand_clamp(expansion, tarn_expand_stage(expansion, &spec), 0, 1);
}

static TarnPlane add_masks(TarnExpansion *expansion, TarnPlane a, TarnPlane b, double b_weight)
{
    return tarn_expand_clamp(expansion, tarn_expand_sum(expansion, a, 1, b, b_weight, 0), 0, 1);
}

static void run_carriageways(TarnRun *run)
{
    const TarnShapes *streets = tarn_run_shapes(run, 0);
    TarnShapes *narrower = tarn_shapes_new(TARN_DATA_PATHS);
    for (guint i = 0; i < streets->features->len; i++) {
        const TarnFeature *street = tarn_shapes_copy_feature(narrower, streets, i);
        GVariant *sidewalk = tarn_object_get(street->attributes, "sidewalk_m");
        for (guint k = 0; k < street->count && sidewalk; k++)
            g_array_index(narrower->knots, TarnKnot, street->first + k).width_m -=
                2 * (float)tarn_value_as_number(sidewalk);
    }
    tarn_run_yield_shapes(run, 0, narrower);
}

static void expand_masks(TarnExpansion *expansion, const TownProducts *products, TarnPlane surface,
                         TarnPlane carriageways)
{
    TarnPlane built = expand_mask(expansion, products->buildings, (Selection){0});
    TarnPlane gardens = expand_mask(expansion, products->plots, (Selection){{"garden", "green"}});
    TarnPlane squares = expand_mask(expansion, products->plots, (Selection){{"square"}});
    static const char *const ports[] = {"street_mask", "sidewalk_mask", "plot_mask",
                                        "garden_mask", "field_mask",    "crop"};
    TarnPlane planes[] = {
        add_masks(expansion, surface, squares, 1),
        add_masks(expansion, surface, carriageways, -1),
        expand_mask(expansion, products->plots, (Selection){{"garden", "yard"}}),
        add_masks(expansion, gardens, built, -1),
        expand_mask(expansion, products->plots, (Selection){{"field"}}),
        expand_mask(expansion, products->plots, (Selection){{"field"}, "crop"}),
    };
    TarnStageSpec paint = {"settlements/paint", .grid = expansion->grid, .outputs = 4,
                           .generic = true};
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        tarn_expand_output(expansion, ports[i], planes[i]);
        paint.inputs[i].plane = planes[i];
    }
    tarn_expand_output(expansion, "building_mask", built);
    paint.inputs[G_N_ELEMENTS(ports)].plane = carriageways;
    TarnPlane colour = tarn_expand_stage(expansion, &paint);
    for (int channel = 0; channel < 4; channel++)
        tarn_expand_output_channel(expansion, "colour", channel,
                                   tarn_plane_sibling(colour, channel));
}

void town_expand_ground(TarnExpansion *expansion, const TownProducts *products)
{
    float blend_m = (float)tarn_expand_param(expansion, "blend_m");
    TarnTerraform section = tarn_terraform_settings(expansion->node);
    section.bed_m = 0;
    section.shoulder_m = 0.5F;
    section.falloff_m = blend_m;
    section.cut_deg = 62;
    section.fill_deg = 50;
    section.reach_m = 10;
    TarnPlane ground = tarn_expand_input(expansion, "in", expansion->grid);
    TarnTerraformed carved = tarn_expand_terraform(expansion, ground, products->streets, &section);
    TarnPlane pads = tarn_expand_stage(
        expansion, &(TarnStageSpec){"settlements/pads",
                                    run_pads,
                                    expansion->grid,
                                    {{products->buildings, .reach_m = apron_m + blend_m},
                                     {products->streets, .reach_m = apron_m}},
                                    .outputs = 2,
                                    .args = TARN_ARGS(blend_m),
                                    .cost = 5,
                                    .generic = true});
    TarnStageSpec level = {"settlements/level", .grid = expansion->grid,
                           .inputs = {{carved.height}, {pads}, {tarn_plane_sibling(pads, 1)}},
                           .generic = true};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &level));

    TarnPlane narrower =
        tarn_expand_stage(expansion, &(TarnStageSpec){"settlements/carriageways", run_carriageways,
                                                      .inputs = {{products->streets}},
                                                      .generic = true, .products = true});
    expand_masks(expansion, products, carved.surface,
                 tarn_expand_terraform(expansion, ground, narrower, &section).surface);
}
