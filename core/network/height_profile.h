/* A way along paths, unrolled: its height against the ground's. */
#pragma once

#include "core/geometry/bezier.h"
#include "core/geometry/ground.h"

typedef struct {
    double distance_m;
    double at[3];
    double ground_m, grade;
    TarnFooting footing;
} TarnProfileStep;

/* Cut and fill are those of the stretches on the ground, under the bed itself. */
typedef struct {
    GArray *steps; /* TarnProfileStep */
    double length_m, low_m, high_m, steepest;
    double deepest_cut_m, highest_fill_m, cut_m3, fill_m3;
    double footing_m[3]; /* how much is on the ground, on bridges and in tunnels */
} TarnHeightProfile;

/* The numbers (guint) of the features that make one way with this one: each goes on from the last
 * in the same direction of travel, by the straightest where there is a choice. */
GArray *tarn_paths_way(const TarnShapes *paths, guint feature);

/* A feature of the longest such way; G_MAXUINT if there is none. */
guint tarn_paths_main_feature(const TarnShapes *paths);

/* Of features in this order. Without a ground, the paths count as lying on it. */
TarnHeightProfile *tarn_height_profile_new(const TarnShapes *paths, const GArray *features,
                                           const TarnGround *ground);
void tarn_height_profile_free(TarnHeightProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnHeightProfile, tarn_height_profile_free)
