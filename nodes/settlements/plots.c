/* The ground between the streets: plots round the buildings, empty lots, squares and greens. */
#include "nodes/outlines/geos.h"
#include "nodes/settlements/packer.h"

char *town_place_id(char letter, Xy place)
{
    return g_strdup_printf("%c%ld-%ld", letter, lround(10 * place.x), lround(10 * place.y));
}

static GVariant *describe(const char *use, const char *why)
{
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&attributes, "use", use);
    tarn_object_add_text(&attributes, "why", why);
    return g_variant_builder_end(&attributes);
}

/* As much as it would like: from the street to its full depth, or to the water. */
static TownOblong claim_of(const TownPacker *packer, const TownPlaced *building)
{
    const TownKind *kind = &packer->catalogue->kinds[building->kind];
    TownOblong claim = building->site.footprint;
    Xy back = xy_left(claim.along);
    double side_m = kind->plot_m > 0 ? MIN(kind->gap_m + 4, 14) : 0;
    double front_m = kind->plot_m > 0 ? building->site.setback_m + 0.25 : 0;
    double behind_m = 0;
    while (behind_m < kind->plot_m &&
           town_land_at(&packer->plan->land, LAND_SHORE,
                        xy_step(claim.centre, back, claim.depth_m / 2 + behind_m + 4)) >
               claim.width_m / 2)
        behind_m = MIN(behind_m + 4, kind->plot_m);
    claim.centre = xy_step(claim.centre, back, (behind_m - front_m) / 2);
    claim.width_m += 2 * side_m;
    claim.depth_m += front_m + behind_m;
    return claim;
}

static void clip_to_obstacle(GArray *outline, const TownOblong *footprint, const TownObstacle *it)
{
    Xy normal =
        xy_toward(footprint->centre, xy_on_segment(footprint->centre, it->ends[0], it->ends[1]));
    double limit = fmin(xy_dot(normal, it->ends[0]), xy_dot(normal, it->ends[1])) - it->radius_m;
    town_line_clip(
        outline, normal,
        fmax(limit, xy_dot(normal, footprint->centre) + town_oblong_reach_m(footprint, normal)));
}

/* Neighbours share the ground between them along the line that parts their walls. */
void town_add_plot(const TownPacker *packer, int number, const char *id, TarnShapes *plots)
{
    const TownPlaced *building = town_placed(packer, number);
    const TownOblong *footprint = &building->site.footprint;
    const TownKind *kind = &packer->catalogue->kinds[building->kind];
    TownOblong claim = claim_of(packer, building);
    g_autoptr(GArray) outline = town_oblong_outline(&claim);
    TOWN_EACH(walk, packer->plan->obstacle_bins, town_oblong_box(&claim, 0))
    {
        const TownObstacle *it = &g_array_index(packer->plan->obstacles, TownObstacle, walk.item);
        if (town_oblong_segment_m(&claim, it->ends[0], it->ends[1]) < it->radius_m - 0.2)
            clip_to_obstacle(outline, footprint, it);
    }
    TarnBox near = town_oblong_box(&claim, 32);
    TOWN_EACH(walk, packer->bins, near)
    {
        const TownPlaced *other = town_placed(packer, walk.item);
        if (other == building || other->site.frontage->block != building->site.frontage->block ||
            !tarn_box_touches(near, other->box))
            continue;
        Xy away = {0, 0};
        double gap_m = town_oblong_gap_m(footprint, &other->site.footprint, &away);
        town_line_clip(outline, away,
                       xy_dot(away, footprint->centre) + town_oblong_reach_m(footprint, away) +
                           gap_m / 2);
    }
    tarn_shapes_add_area(plots, id, describe(kind->garden ? "garden" : "yard", building->why));
    tarn_shapes_add_ring(plots, town_points(outline), outline->len, false);
}

void town_add_empty_lot(const TownOblong *lot, const char *why, TarnShapes *plots)
{
    g_autofree char *id = town_place_id('e', lot->centre);
    Xy corners[4];
    tarn_town_oblong_corners(lot, corners);
    tarn_shapes_add_area(plots, id, describe("empty", why));
    tarn_shapes_add_ring(plots, corners, 4, false);
}

void town_add_open_space(const TownBlock *block, TarnShapes *plots)
{
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    const GEOSGeometry *ground =
        tarn_geos_polygon(geos, town_points(block->outline), block->outline->len);
    bool green = block->use == BLOCK_GREEN;
    if (green)
        ground = tarn_geos_keep(geos, GEOSBuffer_r(geos->handle, ground, -4, 2));
    g_autofree char *id = town_place_id('s', block->middle);
    tarn_geos_add_area(geos, plots, id,
                       describe(green ? "green" : "square",
                                green ? _("This block is kept as a green.")
                                      : _("This block is a square: only kinds that stand on a "
                                          "square may use it.")),
                       ground);
}
