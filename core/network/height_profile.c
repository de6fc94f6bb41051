#include "core/network/height_profile.h"

#include "core/network/drape.h"
#include "core/network/meeting.h"

enum { ABOUT_STEPS = 600, MOST_IN_A_WAY = 400 };

static TarnStation end_of(const TarnShapes *paths, guint feature, bool last)
{
    const TarnFeature *path = tarn_shapes_feature(paths, feature);
    return tarn_span_at(tarn_path_knots(paths, path) + (last ? path->count - 2 : 0), last);
}

static guint next_feature(const TarnShapes *paths, guint feature, bool ahead, GHashTable *taken)
{
    TarnStation end = end_of(paths, feature, ahead);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(paths->index, tarn_box_around(end.at[0], end.at[1], 0.01), found);
    guint best = G_MAXUINT;
    double straightest = -2;
    for (guint i = 0; i < found->len; i++) {
        guint other = g_array_index(found, guint, i);
        TarnStation start = end_of(paths, other, !ahead);
        double along = start.tangent[0] * end.tangent[0] + start.tangent[1] * end.tangent[1];
        if (tarn_place_key(start.at) != tarn_place_key(end.at) || along <= straightest ||
            g_hash_table_contains(taken, GUINT_TO_POINTER(other)))
            continue;
        straightest = along;
        best = other;
    }
    return best;
}

static GArray *find_way(const TarnShapes *paths, guint feature, GHashTable *taken)
{
    GArray *way = g_array_new(FALSE, FALSE, sizeof(guint));
    for (int ahead = 1; ahead >= 0; ahead--) {
        guint next = ahead ? feature : next_feature(paths, feature, false, taken);
        for (int count = 0; next != G_MAXUINT && count < MOST_IN_A_WAY / 2; count++) {
            g_hash_table_add(taken, GUINT_TO_POINTER(next));
            g_array_insert_val(way, ahead ? way->len : 0, next);
            next = next_feature(paths, next, ahead, taken);
        }
    }
    return way;
}

GArray *tarn_paths_way(const TarnShapes *paths, guint feature)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    return find_way(paths, feature, taken);
}

static double length_of(const TarnShapes *paths, const GArray *features)
{
    double length_m = 0;
    for (guint i = 0; i < features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, g_array_index(features, guint, i));
        for (guint k = 0; k + 1 < path->count; k++)
            length_m += tarn_span_rough_length_m(tarn_path_knots(paths, path) + k);
    }
    return length_m;
}

/* Looks only among the first features, so that it stays quick for a whole country. */
guint tarn_paths_main_feature(const TarnShapes *paths)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    guint best = G_MAXUINT;
    double longest_m = -1;
    for (guint i = 0; i < paths->features->len && g_hash_table_size(taken) < MOST_IN_A_WAY; i++) {
        if (g_hash_table_contains(taken, GUINT_TO_POINTER(i)))
            continue;
        g_autoptr(GArray) way = find_way(paths, i, taken);
        double length_m = length_of(paths, way);
        best = length_m > longest_m ? i : best;
        longest_m = MAX(length_m, longest_m);
    }
    return best;
}

static void add_step(TarnHeightProfile *profile, TarnProfileStep step, double run_m, double width_m)
{
    g_array_append_val(profile->steps, step);
    profile->low_m = MIN(profile->low_m, MIN(step.at[2], step.ground_m));
    profile->high_m = MAX(profile->high_m, MAX(step.at[2], step.ground_m));
    profile->steepest = MAX(profile->steepest, fabs(step.grade));
    profile->footing_m[step.footing] += run_m;
    double fill_m = step.footing == TARN_ON_GROUND ? step.at[2] - step.ground_m : 0;
    profile->deepest_cut_m = MAX(profile->deepest_cut_m, -fill_m);
    profile->highest_fill_m = MAX(profile->highest_fill_m, fill_m);
    *(fill_m > 0 ? &profile->fill_m3 : &profile->cut_m3) += fabs(fill_m) * run_m * width_m;
}

static void add_path(TarnHeightProfile *profile, const TarnShapes *paths, const TarnFeature *path,
                     const TarnGround *ground, double spacing_m)
{
    g_autoptr(GArray) stations =
        tarn_path_stations(tarn_path_knots(paths, path), path->count, spacing_m);
    const TarnStation *all = &g_array_index(stations, TarnStation, 0);
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *before = &all[i ? i - 1 : i];
        const TarnStation *after = &all[MIN(i + 1, stations->len - 1)];
        double run_m = after->distance_m - before->distance_m;
        const double *at = all[i].at;
        TarnProfileStep step = {profile->length_m + all[i].distance_m,
                                {at[0], at[1], at[2]},
                                ground ? tarn_ground_at(ground, at[0], at[1]) : at[2],
                                all[i].tangent[2],
                                path->footing};
        if (path->draped && ground) {
            step.at[2] = step.ground_m;
            step.grade = (tarn_ground_at(ground, after->at[0], after->at[1]) -
                          tarn_ground_at(ground, before->at[0], before->at[1])) /
                         MAX(run_m, 1e-9);
        }
        add_step(profile, step, run_m / 2, all[i].width_m);
    }
    profile->length_m += all[stations->len - 1].distance_m;
}

TarnHeightProfile *tarn_height_profile_new(const TarnShapes *paths, const GArray *features,
                                           const TarnGround *ground)
{
    TarnHeightProfile *profile = g_new(TarnHeightProfile, 1);
    *profile = (TarnHeightProfile){g_array_new(FALSE, FALSE, sizeof(TarnProfileStep)),
                                   .low_m = INFINITY, .high_m = -INFINITY};
    double spacing_m = MAX(length_of(paths, features) / ABOUT_STEPS, 0.5);
    for (guint i = 0; i < features->len; i++)
        add_path(profile, paths, tarn_shapes_feature(paths, g_array_index(features, guint, i)),
                 ground, spacing_m);
    return profile;
}

void tarn_height_profile_free(TarnHeightProfile *profile)
{
    g_array_unref(profile->steps);
    g_free(profile);
}
