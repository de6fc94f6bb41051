#include "nodes/scatter/sowing.h"

#include "core/base/parallel.h"
#include "core/mesh/mesh.h"
#include "nodes/scatter/clearance.h"
#include "nodes/scatter/pattern.h"
#include "nodes/scatter/species.h"

#include <stdatomic.h>

enum { MOST_POINTS = 12000000, MOST_BLOCKS = 1 << 25 };

/* What each of a point's random numbers is for. */
enum { FOR_RANK, FOR_SCALE, FOR_TURN, FOR_TILT, FOR_TILT_WAY, FOR_SHADE, FOR_HUE };

typedef struct {
    Sowing in;
    uint32_t seed;
    double spacing_m, block_m, origin_m[2];
    int64_t first_block[2], blocks[2];
    double amount, slopes[2], softness_deg, clumping, clump_m, stands, lowest_m, deepest_m;
    GArray **rows; /* of instances, for each row of blocks */
    atomic_size_t count;
} Sower;

static const float *cell_at(const TarnGround *field, double x, double y, bool nearest)
{
    double column = x / field->step_m[0] + (nearest ? 0.5 : 0);
    double row = field->grid.height - 1 - y / field->step_m[1] + (nearest ? 0.5 : 0);
    return field->samples +
           (size_t)CLAMP(row, 0, field->grid.height - 2 + nearest) * (size_t)field->grid.width +
           (size_t)CLAMP(column, 0, field->grid.width - 2 + nearest);
}

/* Nothing grows in a cell that touches a 0, so a hard edge holds at any size. */
static double density_at(const TarnGround *field, double x, double y)
{
    if (!field)
        return 1;
    const float *north = cell_at(field, x, y, false);
    const float *south = north + field->grid.width;
    return north[0] > 0 && north[1] > 0 && south[0] > 0 && south[1] > 0
               ? MIN(tarn_ground_at(field, x, y), 1)
               : 0;
}

static double densest_in(const Sower *self, TarnBox box)
{
    const TarnGround *field = self->in.fields[SOWING_DENSITY];
    TarnRect rect = field ? tarn_rect_of_box(self->in.world, field->grid, box) : (TarnRect){0};
    float most = !field;
    for (int row = rect.y; row < rect.y + rect.height && most < 1; row++)
        for (int column = rect.x; column < rect.x + rect.width; column++)
            most =
                MAX(field->samples[(size_t)row * (size_t)field->grid.width + (size_t)column], most);
    return most;
}

static double suitability(const Sower *self, double x, double y, const double gradient[2])
{
    double slope_deg = atan(hypot(gradient[0], gradient[1])) * 180 / G_PI;
    double inside_deg = MIN(self->slopes[0] > 0 ? slope_deg - self->slopes[0] : 90,
                            self->slopes[1] < 90 ? self->slopes[1] - slope_deg : 90);
    double share = CLAMP(inside_deg / MAX(self->softness_deg, 1e-9), 0, 1);
    if (self->clumping > 0 && share > 0) {
        double noise = scatter_noise(self->seed, x / self->clump_m, y / self->clump_m);
        share *= CLAMP((noise - (0.7 * self->clumping - 0.15)) / 0.15, 0, 1);
    }
    return share;
}

/* The species with the shortest exponential wait, which chooses by ratio. */
static int choose_species(const Sower *self, uint32_t id, double x, double y)
{
    const TarnGround *biome = self->in.fields[SOWING_BIOME];
    float label = biome ? *cell_at(biome, x, y, true) : 0;
    uint64_t set = !biome ? G_MAXUINT64 : (uint64_t)1 << (label > 0 ? lroundf(MIN(label, 63)) : 0);
    int chosen = -1;
    double shortest = INFINITY;
    for (guint i = 0; i < self->in.species->len; i++) {
        const Species *species = &g_array_index(self->in.species, Species, i);
        if (!(species->sets & set) || species->ratio == 0)
            continue;
        double wait = -log(scatter_chance(id, species->seed)) / species->ratio;
        if (self->stands > 0 && self->in.species->len > 1)
            wait *= exp(12 * self->stands *
                        scatter_noise(self->seed + species->seed, x / self->clump_m / 2,
                                      y / self->clump_m / 2));
        chosen = wait < shortest ? (int)i : chosen;
        shortest = MIN(wait, shortest);
    }
    return chosen;
}

static void pose(TarnInstance *point, const Species *species, const double gradient[2])
{
    uint32_t id = point->id;
    double scale =
        species->scale[0] + (species->scale[1] - species->scale[0]) * scatter_chance(id, FOR_SCALE);
    double shade = 1 - species->tint * scatter_chance(id, FOR_SHADE) * 0.9 + species->tint * 0.3;
    double hue = species->tint * (scatter_chance(id, FOR_HUE) - 0.5);
    for (int axis = 0; axis < 3; axis++) {
        point->scale[axis] = (float)scale;
        point->tint[axis] = (float)(shade * (1 + hue * (1 - axis)));
    }
    point->at[2] -= species->sink_m * scale;

    /* The tilt and the lean add up as rotation vectors, after the turn. */
    double way = 2 * G_PI * scatter_chance(id, FOR_TILT_WAY);
    double tilt = species->tilt_rad * sqrt(scatter_chance(id, FOR_TILT));
    double rise = hypot(gradient[0], gradient[1]);
    double lean = rise > 0 ? species->lean * atan(rise) / rise : 0;
    double about[] = {tilt * cos(way) + lean * gradient[1], tilt * sin(way) - lean * gradient[0]};
    double angle = hypot(about[0], about[1]);
    double along = angle > 0 ? sin(angle / 2) / angle : 0;
    double half_turn = species->turn_rad * (scatter_chance(id, FOR_TURN) - 0.5) / 2;
    double c = cos(half_turn);
    double s = sin(half_turn);
    point->rotation[0] = (float)(along * (about[0] * c + about[1] * s));
    point->rotation[1] = (float)(along * (about[1] * c - about[0] * s));
    point->rotation[2] = (float)(cos(angle / 2) * s);
    point->rotation[3] = (float)(cos(angle / 2) * c);
}

static void sow_place(const Sower *self, uint32_t id, double rank, double x, double y,
                      GArray *points)
{
    const Sowing *in = &self->in;
    if (x < 0 || y < 0 || x > in->world->size_m[0] || y > in->world->size_m[1])
        return;
    double density = self->amount * density_at(in->fields[SOWING_DENSITY], x, y);
    if (rank >= density)
        return;
    TarnInstance point = {{x, y, tarn_ground_at(in->fields[SOWING_TERRAIN], x, y)}, .id = id};
    if (!(point.at[2] >= self->lowest_m) ||
        (in->fields[SOWING_WATER] &&
         tarn_ground_at(in->fields[SOWING_WATER], x, y) > self->deepest_m))
        return;
    double gradient[2];
    tarn_ground_gradient(in->fields[SOWING_TERRAIN], x, y, gradient);
    int species =
        rank < density * suitability(self, x, y, gradient) ? choose_species(self, id, x, y) : -1;
    if (species < 0)
        return;
    point.kind = (guint)species;
    pose(&point, &g_array_index(in->species, Species, species), gradient);
    g_array_append_val(points, point);
}

static void sow_row(size_t row, void *data)
{
    Sower *self = data;
    GArray *points = self->rows[row];
    for (int64_t column = 0; column < self->blocks[0] && self->count <= MOST_POINTS; column++) {
        double west_m = self->origin_m[0] + (double)column * self->block_m;
        double south_m = self->origin_m[1] + (double)row * self->block_m;
        TarnBox box = {{west_m, south_m}, {west_m + self->block_m, south_m + self->block_m}};
        double most = self->amount * densest_in(self, box);
        const GArray *places =
            pattern_block(self->first_block[0] + column, self->first_block[1] + (int64_t)row);
        uint32_t block = scatter_hash(scatter_hash(self->seed, (uint32_t)row), (uint32_t)column);
        guint first = points->len;
        for (guint i = 0; i < places->len && most > 0; i++) {
            PatternPlace place = g_array_index(places, PatternPlace, i);
            uint32_t id = scatter_hash(block, i);
            /* Shaken, so that a thin scatter does not repeat with the pattern. */
            double rank =
                place.rank * (1 + (1 - place.rank) * (scatter_chance(id, FOR_RANK) - 0.5));
            if (rank < most)
                sow_place(self, id, rank, west_m + place.x * self->spacing_m,
                          south_m + place.y * self->spacing_m, points);
        }
        for (guint i = 0; i < self->in.obstacles->len && points->len > first; i++)
            obstacles_clear(self->in.obstacles->pdata[i], box, points, first);
        self->count += points->len - first;
    }
}

static void read_settings(Sower *self)
{
    const TarnNode *node = self->in.node;
    self->seed = scatter_hash((uint32_t)tarn_node_number(node, "seed"), 0);
    self->spacing_m =
        tarn_node_number(node, "spacing_m") + 0.002; /* it holds when rounded to 1 mm */
    self->block_m = self->spacing_m * PATTERN_BLOCK_SIDE;
    for (uint32_t axis = 0; axis < 2; axis++) {
        self->origin_m[axis] = -self->block_m * scatter_chance(self->seed, axis);
        self->first_block[axis] = scatter_hash(self->seed, 2 + axis);
        self->blocks[axis] =
            (int64_t)((self->in.world->size_m[axis] - self->origin_m[axis]) / self->block_m) + 1;
    }
    self->amount = tarn_node_number(node, "amount");
    self->slopes[0] = tarn_node_number(node, "least_slope_deg");
    self->slopes[1] = tarn_node_number(node, "most_slope_deg");
    self->softness_deg = tarn_node_number(node, "softness_deg");
    self->clumping = tarn_node_number(node, "clumping");
    self->clump_m = tarn_node_number(node, "clump_m");
    self->stands = tarn_node_number(node, "stands");
    self->lowest_m =
        tarn_node_number(node, "under_sea") != 0 ? -INFINITY : self->in.world->sea_level_m;
    self->deepest_m = tarn_node_number(node, "deepest_m");
}

static bool goes_on(void *run)
{
    return tarn_run_goes_on(run);
}

bool scatter_sow(const Sowing *sowing, TarnRun *run, TarnShapes *points)
{
    Sower self = {*sowing};
    read_settings(&self);
    if ((double)self.blocks[0] * (double)self.blocks[1] > MOST_BLOCKS) {
        tarn_run_fail(run,
                      _("Its spacing is too small for a world this large. Raise “spacing_m”."));
        return false;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (rows->len < self.blocks[1])
        g_ptr_array_add(rows, g_array_new(FALSE, FALSE, sizeof(TarnInstance)));
    self.rows = (GArray **)rows->pdata;
    if (!tarn_parallel_for(rows->len, sow_row, &self, goes_on, run))
        return false;
    if (self.count > MOST_POINTS) {
        tarn_run_fail(run,
                      _("It would make over %d million points. Raise “spacing_m”, or confine it "
                        "with a density."),
                      MOST_POINTS / 1000000);
        return false;
    }
    g_array_set_size(g_array_set_size(points->instances, (guint)self.count), 0); /* room for all */
    for (guint i = 0; i < rows->len; i++)
        g_array_append_vals(points->instances, self.rows[i]->data, self.rows[i]->len);
    return true;
}
