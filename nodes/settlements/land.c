#include "nodes/settlements/land.h"

#include "core/geometry/bezier.h"

#include <string.h>

int town_land_cell(const TownLand *land, Xy place)
{
    double column = round((place.x - land->origin.x) / land->cell_m);
    double row = round((place.y - land->origin.y) / land->cell_m);
    return (int)CLAMP(row, 0, land->rows - 1) * land->columns +
           (int)CLAMP(column, 0, land->columns - 1);
}

bool town_land_holds(const TownLand *land, Xy place, double margin_m)
{
    TarnBox box = tarn_box_grow(land->bounds, -margin_m);
    return tarn_box_touches(box, xy_box(place, place, 0));
}

Xy town_layer_gradient(const TownLand *land, const float *layer, Xy place)
{
    double rises[2];
    for (int axis = 0; axis < 2; axis++) {
        Xy step = {!axis, axis};
        rises[axis] = town_layer_at(land, layer, xy_step(place, step, land->cell_m)) -
                      town_layer_at(land, layer, xy_step(place, step, -land->cell_m));
    }
    return xy_scale(xy_of(rises), 0.5 / land->cell_m);
}

double town_land_slope(const TownLand *land, Xy place)
{
    return xy_length(town_layer_gradient(land, land->layers[LAND_HEIGHT], place));
}

/* A running mean down the columns, written transposed, so that twice is both ways. */
static void mean_and_transpose(const float *from, float *to, int columns, int rows, int radius)
{
    g_autofree double *sums = g_new0(double, (size_t)columns);
    for (int row = -radius; row <= radius; row++)
        for (int column = 0; column < columns; column++)
            sums[column] += from[CLAMP(row, 0, rows - 1) * columns + column];
    double share = 1.0 / (2 * radius + 1);
    for (int row = 0; row < rows; row++) {
        const float *entering = from + MIN(row + radius + 1, rows - 1) * columns;
        const float *leaving = from + MAX(row - radius, 0) * columns;
        for (int column = 0; column < columns; column++) {
            to[column * rows + row] = (float)(sums[column] * share);
            sums[column] += (double)entering[column] - leaving[column];
        }
    }
}

void town_layer_blur(const TownLand *land, float *layer, double sigma_m)
{
    int radius = (int)MAX(round(1.22 * sigma_m / land->cell_m - 0.5), 1);
    g_autofree float *turned = town_layer_new(land);
    for (int pass = 0; pass < (sigma_m > land->cell_m ? 2 : 1); pass++) {
        mean_and_transpose(layer, turned, land->columns, land->rows, radius);
        mean_and_transpose(turned, layer, land->rows, land->columns, radius);
    }
}

typedef struct {
    const Xy *points;
    int *nearest;
    float *squares;
} Spread;

static inline void offer(Spread *spread, int cell, Xy place, int point)
{
    if (point < 0 || point == spread->nearest[cell])
        return;
    Xy offset = xy_sub(spread->points[point], place);
    float square = (float)xy_dot(offset, offset);
    if (square < spread->squares[cell]) {
        spread->squares[cell] = square;
        spread->nearest[cell] = point;
    }
}

static void sweep(const TownLand *land, Spread *spread, int row, int from_row)
{
    int columns = land->columns;
    const int *before = spread->nearest + from_row * columns;
    Xy start = town_land_place(land, row * columns);
    for (int way = 1; way >= -1; way -= 2)
        for (int i = 0; i < columns; i++) {
            int column = way > 0 ? i : columns - 1 - i;
            int cell = row * columns + column;
            Xy place = {start.x + column * land->cell_m, start.y};
            offer(spread, cell, place, way > 0 ? before[column] : -1);
            offer(spread, cell, place, i ? spread->nearest[cell - way] : -1);
        }
}

/* Danielsson 1980: each cell learns of the nearest point from its neighbours. */
void town_layer_distances(const TownLand *land, const GArray *points, float *layer)
{
    int count = town_land_count(land);
    g_autofree int *nearest = g_new0(int, (size_t)count);
    Spread spread = {town_points(points), nearest, layer};
    for (int cell = 0; cell < count; cell++) {
        nearest[cell] = -1;
        layer[cell] = (float)(TOWN_FAR_M * TOWN_FAR_M);
    }
    for (int i = 0; i < (int)points->len; i++) {
        int cell = town_land_cell(land, spread.points[i]);
        offer(&spread, cell, town_land_place(land, cell), i);
    }
    for (int row = 0; points->len && row < land->rows; row++)
        sweep(land, &spread, row, MAX(row - 1, 0));
    for (int row = land->rows - 2; points->len && row >= 0; row--)
        sweep(land, &spread, row, row + 1);
    for (int cell = 0; cell < count; cell++)
        layer[cell] = sqrtf(layer[cell]);
}

void town_layer_distances_to_level(const TownLand *land, float *layer, double level)
{
    int count = town_land_count(land);
    g_autoptr(GArray) crossings = town_line_new();
    for (int cell = 0; cell < count; cell++)
        for (int axis = 0; axis < 2; axis++) {
            int next = cell + (axis ? land->columns : 1);
            if (next < count && (layer[cell] < level) != (layer[next] < level) &&
                (axis || next % land->columns))
                town_line_add(crossings,
                              xy_mix(town_land_place(land, cell), town_land_place(land, next),
                                     (level - layer[cell]) / (layer[next] - layer[cell])));
        }
    g_autofree float *distances = town_layer_new(land);
    town_layer_distances(land, crossings, distances);
    for (int cell = 0; cell < count; cell++)
        layer[cell] = layer[cell] < level ? -distances[cell] : distances[cell];
}

TarnKey town_layer_digest(const TownLand *land, const float *layer, TarnBox box, TarnKey key)
{
    box = tarn_box_grow(box, 2 * land->cell_m);
    int first = town_land_cell(land, xy_of(box.low));
    int last = town_land_cell(land, xy_of(box.high));
    size_t width = (size_t)(last % land->columns - first % land->columns) + 1;
    for (int cell = first; cell <= last; cell += land->columns)
        key = tarn_key_add(key, layer + cell, width * sizeof(float));
    return key;
}

/* TarnStation along those parts of the paths that lie on the land, in the open. */
static GArray *stations_of(const TownLand *land, const TarnShapes *paths)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(TarnStation));
    for (guint i = 0; paths && i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        if (path->footing == TARN_IN_TUNNEL || !tarn_box_touches(path->bounds, land->bounds))
            continue;
        g_autoptr(GArray) stations =
            tarn_path_stations(tarn_path_knots(paths, path), path->count, land->cell_m / 3);
        g_array_append_vals(all, stations->data, stations->len);
    }
    return all;
}

/* A stream counts as wide enough that the lattice cannot miss it. */
static void add_rivers(TownLand *land, const TarnShapes *rivers)
{
    g_autoptr(GArray) stations = stations_of(land, rivers);
    float *dryness = land->layers[LAND_SHORE];
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *station = &g_array_index(stations, TarnStation, i);
        Xy place = xy_of(station->at);
        double half_m = MAX(station->width_m / 2 + 1, 0.75 * land->cell_m);
        int first = town_land_cell(land, xy_step(place, (Xy){1, 1}, -half_m - land->cell_m));
        int last = town_land_cell(land, xy_step(place, (Xy){1, 1}, half_m + land->cell_m));
        int width = last % land->columns - first % land->columns;
        for (int start = first; start <= last; start += land->columns)
            for (int cell = start; cell <= start + width; cell++) {
                double beyond_m = xy_distance(place, town_land_place(land, cell)) - half_m;
                dryness[cell] = fminf(dryness[cell], (float)beyond_m);
            }
    }
}

static void survey(TownLand *land, const TownSurroundings *surroundings)
{

    float **layers = land->layers;
    for (int cell = 0; cell < town_land_count(land); cell++) {
        Xy place = town_land_place(land, cell);
        double height_m = town_ground_at(land, place);
        double depth_m =
            surroundings->depth ? tarn_ground_at(surroundings->depth, place.x, place.y) : 0;
        /* Near a bank this is roughly in metres, as a river's is. */
        double dryness = 20 * (height_m - land->sea_level_m);
        if (surroundings->depth)
            dryness = MIN(dryness, 8 * (1 - depth_m / surroundings->min_depth_m));
        layers[LAND_SHORE][cell] = (float)dryness;
        layers[LAND_HEIGHT][cell] =
            (float)MAX(height_m + (dryness < 0 ? MAX(depth_m, 0) : 0), land->sea_level_m);
        layers[LAND_PROMINENCE][cell] = layers[LAND_HEIGHT][cell];
    }
    add_rivers(land, surroundings->rivers);
    town_layer_distances_to_level(land, layers[LAND_SHORE], 0);
    town_layer_blur(land, layers[LAND_HEIGHT], land->cell_m);
    town_layer_blur(land, layers[LAND_PROMINENCE], 150);
    for (int cell = 0; cell < town_land_count(land); cell++)
        layers[LAND_PROMINENCE][cell] = layers[LAND_HEIGHT][cell] - layers[LAND_PROMINENCE][cell];

    g_autoptr(GArray) stations = stations_of(land, surroundings->railways);
    g_autoptr(GArray) rails = town_line_new();
    for (guint i = 0; i < stations->len; i++) {
        const double *at = g_array_index(stations, TarnStation, i).at;
        town_line_add(rails, xy_of(at));
    }
    town_layer_distances(land, rails, layers[LAND_RAILWAY]);
}

void town_land_init(TownLand *land, const TarnWorld *world, TarnGround *ground, TarnBox box,
                    double cell_m, const TownSurroundings *surroundings)
{
    for (int axis = 0; axis < 2; axis++) {
        box.low[axis] = MAX(floor(box.low[axis] / cell_m) * cell_m, 0);
        box.high[axis] = MIN(box.high[axis], world->size_m[axis]);
    }
    *land = (TownLand){{box.low[0], box.low[1]},
                       cell_m,
                       (int)((box.high[0] - box.low[0]) / cell_m) + 2,
                       (int)((box.high[1] - box.low[1]) / cell_m) + 2,
                       box,
                       world->sea_level_m,
                       tarn_resource_new((TarnKey){0}, ground,
                                         tarn_grid_count(ground->grid) * sizeof(float),
                                         (GDestroyNotify)tarn_ground_free)};
    for (int i = 0; i < LAND_LAYERS; i++)
        land->layers[i] = g_atomic_rc_box_alloc0((size_t)town_land_count(land) * sizeof(float));
    survey(land, surroundings);
}

void town_land_copy(TownLand *land, const TownLand *from)
{
    *land = *from;
    tarn_resource_ref(land->ground);
    for (int i = 0; i < LAND_LAYERS; i++)
        g_atomic_rc_box_acquire(land->layers[i]);
}

void town_land_clear(TownLand *land)
{
    tarn_resource_unref(land->ground);
    for (int i = 0; i < LAND_LAYERS; i++)
        g_atomic_rc_box_release(land->layers[i]);
}

float *town_land_change(TownLand *land, TownLayer layer)
{
    float *shared = land->layers[layer];
    land->layers[layer] = g_atomic_rc_box_dup(g_atomic_rc_box_get_size(shared), shared);
    g_atomic_rc_box_release(shared);
    return land->layers[layer];
}
