/* Comparing two sets of paths. */
#pragma once

#include "tests/support.h"

#include "core/geometry/bezier.h"

/* The farthest that the first paths lie from the second, on the map or in height. */
static inline double stray_m(const TarnShapes *paths, const TarnShapes *others)
{
    double most_m = 0;
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autoptr(GArray) all = tarn_path_stations(tarn_path_knots(paths, path), path->count, 7);
        for (guint k = 0; k < all->len; k++) {
            const double *at = g_array_index(all, TarnStation, k).at;
            TarnNearest near;
            assert_true(tarn_paths_nearest(others, at[0], at[1], 100, &near));
            most_m = MAX(most_m, MAX(near.away_m, fabs(near.station.at[2] - at[2])));
        }
    }
    return most_m;
}
