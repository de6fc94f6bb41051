/* A result in few enough numbers to commit: two for each block of the world. For a raster they are
 * the mean and the deviation; for shapes, how much of them lies there and at what height. */
#pragma once

#include "tests/support.h"

enum { BLOCKS_EAST = 6, BLOCKS_NORTH = 4, BLOCKS = BLOCKS_EAST * BLOCKS_NORTH };

typedef struct {
    double numbers[2][BLOCKS];
    double noise; /* what rounding alone may change. It is not recorded. */
    bool shapes;
} Likeness;

static inline int block_at(double across, double down)
{
    return CLAMP((int)(down * BLOCKS_NORTH), 0, BLOCKS_NORTH - 1) * BLOCKS_EAST +
           CLAMP((int)(across * BLOCKS_EAST), 0, BLOCKS_EAST - 1);
}

/* With beneath, of the change alone: a filter's is small beside the terrain that it works on. */
static inline Likeness likeness_of_plane(const TestField *field, const TestField *beneath,
                                         int plane)
{
    Likeness likeness = {0};
    double counts[BLOCKS] = {0};
    size_t at = (size_t)plane * tarn_grid_count(field->grid);
    for (int row = 0; row < field->grid.height; row++)
        for (int column = 0; column < field->grid.width; column++, at++) {
            int block =
                block_at((double)column / field->grid.width, (double)row / field->grid.height);
            double value = (double)field->samples[at] - (beneath ? beneath->samples[at] : 0);
            likeness.numbers[0][block] += value;
            likeness.numbers[1][block] += value * value;
            likeness.noise = MAX(likeness.noise, 1e-5 * fabsf(field->samples[at]));
            counts[block]++;
        }
    for (int i = 0; i < BLOCKS; i++) {
        double mean = likeness.numbers[0][i] /= counts[i];
        likeness.numbers[1][i] = sqrt(MAX(likeness.numbers[1][i] / counts[i] - mean * mean, 0));
    }
    return likeness;
}

static inline void likeness_add(Likeness *likeness, const TarnWorld *world, const double at[3],
                                double amount)
{
    int block = block_at(at[0] / world->size_m[0], 1 - at[1] / world->size_m[1]);
    likeness->numbers[0][block] += amount;
    likeness->numbers[1][block] += amount * at[2];
}

static inline Likeness likeness_of_shapes(const TarnShapes *shapes, const TarnWorld *world)
{
    Likeness likeness = {.shapes = true};
    for (guint i = 0; shapes->type == TARN_DATA_PATHS && i < shapes->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(shapes, i);
        const TarnKnot *knot = tarn_path_knots(shapes, path);
        for (guint k = 1; k < path->count; k++, knot++)
            likeness_add(&likeness, world, knot->at,
                         hypot(knot[1].at[0] - knot->at[0], knot[1].at[1] - knot->at[1]));
    }
    for (guint i = 0; i < shapes->rings->len; i++) {
        const TarnRing *ring = &g_array_index(shapes->rings, TarnRing, i);
        const TarnCorner *corners = tarn_ring_corners(shapes, ring);
        for (guint k = 0; k < ring->count; k++) {
            TarnCorner from = corners[k];
            TarnCorner to = corners[(k + 1) % ring->count];
            likeness_add(&likeness, world, (double[]){from.x, from.y, 0},
                         hypot(to.x - from.x, to.y - from.y));
        }
    }
    for (guint i = 0; i < shapes->instances->len; i++)
        likeness_add(&likeness, world, tarn_shapes_instance(shapes, i)->at, 1);
    return likeness;
}

/* The largest difference beyond rounding, as a share of the largest recorded number. */
static inline double likeness_error(const Likeness *found, const Likeness *recorded)
{
    double largest[2] = {1e-6, 1e-6};
    double off[2] = {0};
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < BLOCKS; i++) {
            double difference = fabs(found->numbers[k][i] - recorded->numbers[k][i]);
            if (isnan(difference))
                return INFINITY;
            largest[k] = MAX(largest[k], fabs(recorded->numbers[k][i]));
            off[k] = MAX(off[k], difference - found->noise);
        }
    return found->shapes ? MAX(off[0] / largest[0], off[1] / largest[1])
                         : MAX(off[0], off[1]) / MAX(largest[0], largest[1]);
}

static inline void likeness_print(const Likeness *likeness, GString *out)
{
    for (int i = 0; i < 2 * BLOCKS; i++)
        g_string_append_printf(out, " %.5g", likeness->numbers[i / BLOCKS][i % BLOCKS]);
}

static inline Likeness likeness_parse(char *text)
{
    Likeness likeness = {0};
    for (int i = 0; i < 2 * BLOCKS; i++)
        likeness.numbers[i / BLOCKS][i % BLOCKS] = g_ascii_strtod(text, &text);
    assert_string_equal(text, "");
    return likeness;
}
