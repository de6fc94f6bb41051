#include "nodes/settlements/packer.h"

/* What a block came to. */
typedef struct {
    GArray *placed; /* without its landmarks, and without pointers */
    TarnShapes *buildings, *plots;
} Filling;

void town_draw_size(const TownKind *kind, uint32_t name, double size_m[3])
{
    const double usual_m[] = {kind->width_m, kind->depth_m, kind->height_m};
    for (uint32_t i = 0; i < 3; i++)
        size_m[i] = usual_m[i] * (1 + kind->variation * (2 * town_chance(name, i) - 1));
}

TownRoom town_fit(const TownPacker *packer, TownPlaced *building)
{
    const TownOblong *footprint = &building->site.footprint;
    const TownKind *kinds = packer->catalogue->kinds;
    const TownBrief *brief = &packer->plan->brief;
    enum { MOST_CLEARANCE_M = 4 };
    TarnBox box = town_oblong_box(footprint, MOST_CLEARANCE_M);
    TOWN_EACH(walk, packer->bins, box)
    {
        const TownPlaced *other = town_placed(packer, walk.item);
        if (!tarn_box_touches(box, other->box))
            continue;
        double clear_m = other->site.frontage->block == building->site.frontage->block
                             ? MAX(kinds[building->kind].gap_m, kinds[other->kind].gap_m) / 4
                             : 0;
        if (town_oblong_gap_m(footprint, &other->site.footprint, NULL) <
            CLAMP(clear_m, 0.04, MOST_CLEARANCE_M))
            return ROOM_BLOCKED;
    }
    Xy outward = xy_toward(brief->centre, footprint->centre);
    if (xy_distance(footprint->centre, brief->centre) + town_oblong_reach_m(footprint, outward) +
            1 >
        brief->radius_m)
        return ROOM_OUTSIDE;
    TownRoom room = town_plan_room(packer->plan, footprint);
    if (room != ROOM_FREE)
        return room;
    /* A deep setback must not carry it over another street. */
    Xy forward = xy_scale(xy_left(footprint->along), -1);
    double front_m = footprint->depth_m / 2 + building->site.setback_m;
    if (building->site.setback_m > 3 &&
        town_network_cast(&packer->plan->network, footprint->centre, forward, front_m).edge >= 0)
        return ROOM_BLOCKED;
    return town_plan_pad(packer->plan, footprint, building->site.street_z, building->site.setback_m,
                         &building->base_m)
               ? ROOM_FREE
               : ROOM_BLOCKED;
}

void town_place(TownPacker *packer, const TownPlaced *building)
{
    int number = (int)packer->placed->len;
    Xy centre = building->site.footprint.centre;
    g_array_append_vals(packer->placed, building, 1);
    town_placed(packer, number)->box = town_oblong_box(&building->site.footprint, 0);
    town_bins_add(packer->bins, town_placed(packer, number)->box, number);
    packer->counts[building->kind]++;
    for (int i = 0; i < packer->catalogue->rule_count; i++) {
        const TownRule *rule = &packer->catalogue->rules[i];
        if (rule->targets && rule->targets[building->kind])
            town_bins_add(packer->gauges[i].targets, xy_box(centre, centre, 0), number);
        if (rule->targets && rule->veto && rule->governs[building->kind])
            town_bins_add(packer->gauges[i].governed, xy_box(centre, centre, 0), number);
    }
}

static TarnKey areas_digest(const TarnShapes *areas, TarnBox box, TarnKey key)
{
    for (guint i = 0; i < areas->features->len; i++) {
        const TarnFeature *area = tarn_shapes_feature(areas, i);
        const TarnRing *rings = tarn_area_rings(areas, area);
        for (guint r = 0; r < area->count && tarn_box_touches(area->bounds, box); r++)
            key = tarn_key_add(tarn_key_add_text(key, area->id),
                               tarn_ring_corners(areas, &rings[r]), rings[r].count * sizeof(Xy));
    }
    return tarn_key_add_text(key, "end");
}

/* members are the block's landmarks. */
static TarnKey block_digest(const TownPacker *packer, const TownBlock *block, const GArray *members)
{
    const TownPlan *plan = packer->plan;
    TarnBox box = tarn_box_grow(block->box, 30); /* rules are also tried at sites that do not fit */
    TarnKey key = tarn_key_add(packer->order->catalogue->digest, &plan->brief, sizeof plan->brief);
    double facts[] = {block->use, plan->land.sea_level_m};
    key = tarn_key_add(tarn_key_add(key, facts, sizeof facts), &plan->land.bounds, sizeof box);
    for (guint i = 0; i < block->frontages->len; i++) {
        const TownFrontage *frontage = &g_array_index(block->frontages, TownFrontage, i);
        key = tarn_key_add(key, frontage->kerbs->data, frontage->kerbs->len * sizeof(TownKerb));
        key = tarn_key_add(key, &frontage->seed, sizeof frontage->seed);
    }
    uint64_t obstacles = 0;
    TOWN_EACH(walk, plan->obstacle_bins, block->box)
    {
        obstacles +=
            tarn_key_add((TarnKey){0}, &g_array_index(plan->obstacles, TownObstacle, walk.item),
                         sizeof(TownObstacle))
                .low;
    }
    key = tarn_key_add(key, &obstacles, sizeof obstacles);
    for (guint i = 0; i < members->len; i++) {
        const TownPlaced *landmark = town_placed(packer, g_array_index(members, int, i));
        key = tarn_key_add(key, &landmark->site.footprint, sizeof(TownOblong));
        key = tarn_key_add(tarn_key_add_text(key, landmark->why), &landmark->kind, sizeof(int));
    }
    for (int i = 0; i < packer->catalogue->kind_count; i++)
        if (packer->catalogue->kinds[i].most && !packer->catalogue->kinds[i].priority)
            key = tarn_key_add(key, &packer->counts[i], sizeof(int));
    key = areas_digest(plan->districts, box, areas_digest(plan->keep_out, box, key));
    return town_gauges_digest(packer, box, key);
}

static void free_filling(void *data)
{
    Filling *filling = data;
    g_array_unref(filling->placed);
    tarn_shapes_free(filling->buildings);
    tarn_shapes_free(filling->plots);
    g_free(filling);
}

static TarnResource *fill_block(TownPacker *packer, const TownBlock *block, GArray *members,
                                TarnKey digest)
{
    enum { BYTES_OF_A_PLOT = 1500 }; /* with its building; a usual figure */
    Filling filling = {g_array_new(FALSE, FALSE, sizeof(TownPlaced)),
                       tarn_shapes_new(TARN_DATA_AREAS), tarn_shapes_new(TARN_DATA_AREAS)};
    int first = (int)packer->placed->len;
    if (block->use != BLOCK_BUILT)
        town_add_open_space(block, filling.plots);
    for (guint i = 0; i < block->frontages->len && block->use != BLOCK_GREEN; i++)
        town_fill_frontage(packer, &g_array_index(block->frontages, TownFrontage, i),
                           filling.plots);
    for (int i = first; i < (int)packer->placed->len; i++) {
        TownPlaced bare = *town_placed(packer, i);
        bare.why = NULL;
        bare.site.frontage = NULL;
        g_array_append_val(filling.placed, bare);
        g_array_append_val(members, i);
    }
    for (guint i = 0; i < members->len; i++) {
        int number = g_array_index(members, int, i);
        TownPlaced *building = town_placed(packer, number);
        Xy centre = building->site.footprint.centre;
        g_autofree char *id = town_place_id('b', centre);
        town_add_building(filling.buildings, id, &building->site.footprint,
                          &(TownLabel){packer->catalogue->kinds[building->kind].name,
                                       town_plan_district(packer->plan, centre), building->base_m,
                                       building->height_m});
        town_add_plot(packer, number, id, filling.plots);
        g_clear_pointer(&building->why, g_free);
    }
    return tarn_resource_new(digest, g_memdup2(&filling, sizeof filling),
                             (size_t)(filling.plots->features->len + 1) * BYTES_OF_A_PLOT,
                             free_filling);
}

static void pack_block(TownPacker *packer, const TownBlock *block, GArray *members,
                       TownPacked *packed)
{
    TarnRun *run = packer->order->run;
    TarnKey digest = block_digest(packer, block, members);
    g_autoptr(TarnResource) resource = tarn_run_recall(run, digest);
    if (resource) {
        const GArray *placed = ((Filling *)resource->data)->placed;
        for (guint i = 0; i < placed->len; i++) {
            TownPlaced building = g_array_index(placed, TownPlaced, i);
            building.site.frontage = &g_array_index(block->frontages, TownFrontage, 0);
            town_place(packer, &building);
        }
        packed->blocks_kept++;
    } else {
        resource = fill_block(packer, block, members, digest);
        tarn_run_remember(run, resource);
    }
    tarn_shapes_append(packed->buildings, ((Filling *)resource->data)->buildings);
    tarn_shapes_append(packed->plots, ((Filling *)resource->data)->plots);
}

static void clear_placed(void *placed)
{
    g_free(((TownPlaced *)placed)->why);
}

TownPacked town_pack(const TownOrder *order)
{
    const TownCatalogue *catalogue = order->catalogue->data;
    g_autoptr(GArray) blocks = town_blocks(order->plan);
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(TownPlaced));
    g_array_set_clear_func(placed, clear_placed);
    g_autoptr(TownBins) bins = town_bins_new(order->plan->land.bounds, 24);
    g_autofree int *counts = g_new0(int, (size_t)catalogue->kind_count);
    TownPacker packer = {order, order->plan, catalogue, blocks, placed, bins, counts};
    TownPacked packed = {tarn_shapes_new(TARN_DATA_AREAS), tarn_shapes_new(TARN_DATA_AREAS),
                         g_ptr_array_new_with_free_func(g_free), blocks->len};
    town_gauges_init(&packer);
    town_place_landmarks(&packer, packed.warnings);
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < blocks->len; i++)
        g_ptr_array_add(members, g_array_new(FALSE, FALSE, sizeof(int)));
    for (int i = 0; i < (int)placed->len; i++)
        g_array_append_val(members->pdata[town_placed(&packer, i)->site.frontage->block], i);
    for (int i = 0; i < (int)blocks->len && tarn_run_goes_on(order->run); i++)
        pack_block(&packer, town_block(&packer, i), members->pdata[i], &packed);
    town_gauges_clear(&packer);
    return packed;
}
