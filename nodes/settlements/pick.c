#include "nodes/settlements/pick.h"

#include "nodes/settlements/buildings.h"

const TarnFeature *tarn_town_find_feature(const TarnShapes *shapes, const char *id)
{
    for (guint i = 0; shapes && id && i < shapes->features->len; i++)
        if (g_strcmp0(tarn_shapes_feature(shapes, i)->id, id) == 0)
            return tarn_shapes_feature(shapes, i);
    return NULL;
}

enum { RAY_M = 300 };

double tarn_town_ray_meets_m(const TownBuilding *building, const double ground[3],
                             const double direction[3])
{
    for (int step = 2 * RAY_M; step >= 0; step--) {
        double back_m = step / 2.0;
        Xy place = {ground[0] - back_m * direction[0], ground[1] - back_m * direction[1]};
        if ((step == 0 ||
             ground[2] - back_m * direction[2] < building->base_m + building->height_m) &&
            town_oblong_distance_m(&building->footprint, place) == 0)
            return back_m;
    }
    return -1;
}

const TarnFeature *tarn_town_pick_building(const TarnShapes *buildings, const double ground[3],
                                           const double direction[3])
{
    Xy foot = xy_of(ground);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(buildings->index, xy_box(foot, xy_step(foot, xy_of(direction), -RAY_M), 0),
                        found);
    const TarnFeature *picked = NULL;
    double farthest_m = -1;
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(buildings, g_array_index(found, guint, i));
        TownLabel label = town_building_label(feature);
        TownBuilding building = {.footprint = town_building_footprint(buildings, feature),
                                 label.base_m,
                                 0.85 * label.height_m}; /* roofs slope */
        double back_m = tarn_town_ray_meets_m(&building, ground, direction);
        picked = back_m > farthest_m ? feature : picked;
        farthest_m = MAX(farthest_m, back_m);
    }
    return picked;
}

const TarnFeature *tarn_town_pick_plot(const TarnShapes *plots, Xy place)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(plots->index, xy_box(place, place, 0), found);
    const TarnFeature *picked = NULL;
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *plot = tarn_shapes_feature(plots, g_array_index(found, guint, i));
        if (tarn_area_contains(plots, plot, place.x, place.y) &&
            (!picked || g_strcmp0(tarn_object_text(plot->attributes, "use"), "empty") == 0))
            picked = plot;
    }
    return picked;
}
