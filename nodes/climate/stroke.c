#include "nodes/climate/stroke.h"

#include "core/base/maths.h"

#include <math.h>

enum { SURVEY_SIZE = 513 };

static void count_climates(BiomeSurvey *survey, const float *beach)
{
    size_t count = tarn_grid_count(survey->grid);
    float land = 0;
    for (size_t i = 0; i < count; i++)
        land += (float)(beach[i] < 0.5f);
    for (size_t i = 0; i < count; i++) {
        survey->columns[i] = beach[i] < 0.5f ? (float)biome_column(survey->columns[i]) : NAN;
        survey->rows[i] *= BIOME_SIDE;
        if (beach[i] < 0.5f)
            survey->shares[survey->steep[i] > 0.5f]
                          [biome_cell_index(survey->columns[i], survey->rows[i])] += 1 / land;
    }
}

BiomeSurvey *tarn_biome_survey_new(TarnEngine *engine, const TarnSnapshot *snapshot, const char *id,
                                   TarnRequest options, TarnKey known, GError **error)
{
    const TarnWorld *world = &snapshot->graph->world;
    TarnGrid grid = tarn_world_sized(world, MIN(SURVEY_SIZE, tarn_grid_longer(world->samples)));
    TarnPortName ports[] = {{id, "temperature"}, {id, "humidity"}, {id, "steep"}, {id, "beach"}};
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, ports, G_N_ELEMENTS(ports), grid, error);
    TarnKey key = recipe ? tarn_recipe_key(recipe) : known;
    if (tarn_key_equal(&key, &known))
        return NULL;

    size_t count = tarn_grid_count(grid);
    g_autoptr(BiomeSurvey) survey = g_new0(BiomeSurvey, 1);
    survey->key = key;
    survey->grid = grid;
    for (int axis = 0; axis < 2; axis++)
        survey->step_m[axis] = tarn_world_step_m(world, grid, axis);
    g_autofree float *beach = g_new(float, count);
    survey->columns = g_new(float, count);
    survey->rows = g_new(float, count);
    survey->steep = g_new(float, count);
    options.results = (float *[]){survey->columns, survey->rows, survey->steep, beach};
    if (!tarn_engine_run(engine, recipe, &options, error))
        return NULL;
    count_climates(survey, beach);
    return g_steal_pointer(&survey);
}

void tarn_biome_survey_free(BiomeSurvey *survey)
{
    g_free(survey->columns);
    g_free(survey->rows);
    g_free(survey->steep);
    g_free(survey);
}

/* Along an axis, counted from the west or the south. */
static int nearest_sample(const BiomeSurvey *survey, int axis, double place_m)
{
    return (int)CLAMP(place_m / survey->step_m[axis] + 0.5, 0,
                      tarn_grid_side(survey->grid, axis) - 1);
}

static int sample_index(const BiomeSurvey *survey, int x, int y)
{
    return (survey->grid.height - 1 - y) * survey->grid.width + x;
}

int tarn_biome_survey_cell_at(const BiomeSurvey *survey, const double place_m[2],
                              BiomeVariant *variant)
{
    int i = sample_index(survey, nearest_sample(survey, 0, place_m[0]),
                         nearest_sample(survey, 1, place_m[1]));
    *variant = survey->steep[i] > 0.5f ? BIOME_STEEP : BIOME_FLAT;
    return isnan(survey->columns[i]) ? -1 : biome_cell_index(survey->columns[i], survey->rows[i]);
}

static double profile(double share_of_radius)
{
    return tarn_ease(2 - 2 * share_of_radius);
}

static void touch_disc(float *weights, double column, double row, double radius, double weight)
{
    for (int y = (int)MAX(row - radius, 0); y < MIN(row + radius, BIOME_SIDE); y++) {
        for (int x = (int)MAX(column - radius, 0); x < MIN(column + radius, BIOME_SIDE); x++) {
            double here = weight * profile(hypot(x + 0.5 - column, y + 0.5 - row) / radius);
            weights[y * BIOME_SIDE + x] = fmaxf(weights[y * BIOME_SIDE + x], (float)here);
        }
    }
}

void tarn_biome_touch_chart(BiomeTouch *touch, BiomeVariant variant, double column, double row,
                            double radius)
{
    touch_disc(touch->weights[variant], column, row, MAX(radius, 1), 1);
}

void tarn_biome_touch_ground(BiomeTouch *touch, const BiomeSurvey *survey, BiomeVariant variant,
                             const double centre_m[2], double radius_m)
{
    /* A look-up mixes four cells, and the survey misses the climates between its samples. */
    static const double spill = 2.9;
    g_autofree float *found = g_new0(float, BIOME_CELLS);
    radius_m = MAX(radius_m, 1.5 * MAX(survey->step_m[0], survey->step_m[1]));
    int last_x = nearest_sample(survey, 0, centre_m[0] + radius_m);
    int last_y = nearest_sample(survey, 1, centre_m[1] + radius_m);
    for (int y = nearest_sample(survey, 1, centre_m[1] - radius_m); y <= last_y; y++) {
        for (int x = nearest_sample(survey, 0, centre_m[0] - radius_m); x <= last_x; x++) {
            int i = sample_index(survey, x, y);
            if (isnan(survey->columns[i]) || (survey->steep[i] > 0.5f) != (variant == BIOME_STEEP))
                continue;
            double away_m =
                hypot(x * survey->step_m[0] - centre_m[0], y * survey->step_m[1] - centre_m[1]);
            float *cell = &found[biome_cell_index(survey->columns[i], survey->rows[i])];
            *cell = fmaxf(*cell, (float)profile(away_m / radius_m));
        }
    }
    for (int row = 0; row < BIOME_SIDE; row++)
        for (int column = 0; column < BIOME_SIDE; column++)
            if (found[row * BIOME_SIDE + column] > 0)
                touch_disc(touch->weights[variant], column + 0.5, row + 0.5, spill,
                           found[row * BIOME_SIDE + column]);
}

/* Lays values over some that have a cover of their own. With no values, it wears that cover off. */
static void lay_over(uint8_t *beneath, uint8_t *cover, const uint8_t *values, int count,
                     double weight)
{
    double kept = *cover / 255.0 * (1 - weight);
    double total = kept + (values ? weight : 0);
    *cover = (uint8_t)lround(255 * total);
    for (int i = 0; i < count; i++) {
        if (*cover == 0)
            beneath[i] = 0;
        else if (values)
            beneath[i] = (uint8_t)lround((beneath[i] * kept + values[i] * weight) / total);
    }
}

static void paint_cell(BiomeEdit *edit, const BiomeBrush *brush, double weight)
{
    const BiomeCell *cell = brush->erases ? NULL : &brush->cell;
    if (brush->paints & BIOME_PAINTS_COLOUR)
        lay_over(edit->colour, &edit->colour_cover, cell ? cell->colour : NULL, 3, weight);
    if (brush->paints & BIOME_PAINTS_TREES)
        lay_over(&edit->trees, &edit->trees_cover, cell ? &cell->trees : NULL, 1, weight);
    if ((brush->paints & BIOME_PAINTS_MATERIAL) && weight >= 0.5)
        edit->material = cell ? (uint8_t)(cell->material + 1) : 0;
    if ((brush->paints & BIOME_PAINTS_SCATTER) && weight >= 0.5)
        edit->scatter = cell ? (uint8_t)(cell->scatter + 1) : 0;
}

void tarn_biome_edit_put_stroke(TarnGraph *graph, const char *id, const BiomeEdits *before,
                                const BiomeBrush *brush, const BiomeTouch *touch)
{
    g_autofree BiomeEdits *edits = g_memdup2(before, sizeof *before);
    for (int variant = 0; variant < BIOME_VARIANTS; variant++)
        for (int i = 0; i < BIOME_CELLS; i++)
            if (touch->weights[variant][i] > 0)
                paint_cell(&edits->cells[variant][i], brush,
                           brush->strength * touch->weights[variant][i]);
    tarn_biome_edits_write(tarn_graph_change(graph, id), edits);
}
