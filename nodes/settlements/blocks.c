#include "nodes/settlements/blocks.h"

/* A half-edge is 2 * its edge, plus the end that it leaves. Its block is on its left. */
static int tail_of(const TownNetwork *network, int half)
{
    return town_edge(network, half / 2)->ends[half % 2];
}

static Xy heading_of(const TownNetwork *network, int half)
{
    return xy_scale(town_edge_direction(network, half / 2), half % 2 ? -1 : 1);
}

static double turn_between(const TownNetwork *network, int half, int next)
{
    Xy a = heading_of(network, half);
    Xy b = heading_of(network, next);
    return next == (half ^ 1) ? -G_PI : atan2(xy_cross(a, b), xy_dot(a, b));
}

static int leftmost_after(const TownNetwork *network, int half)
{
    int head = tail_of(network, half ^ 1);
    const TownVertex *vertex = town_vertex(network, head);
    int best = half ^ 1;
    double sharpest = -INFINITY;
    for (int i = 0; i < vertex->degree; i++) {
        int next = 2 * vertex->edges[i] + (town_edge(network, vertex->edges[i])->ends[1] == head);
        double turn = turn_between(network, half, next);
        if (turn > sharpest) {
            sharpest = turn;
            best = next;
        }
    }
    return best;
}

static bool breaks(const TownNetwork *network, int half, int next)
{
    return fabs(turn_between(network, half, next)) > 0.7 ||
           town_edge(network, half / 2)->street != town_edge(network, next / 2)->street;
}

static void add_kerb(TownFrontage *frontage, const TownVertex *vertex, const TownEdge *edge)
{
    GArray *kerbs = frontage->kerbs;
    if (kerbs->len)
        frontage->length_m +=
            xy_distance(g_array_index(kerbs, TownKerb, kerbs->len - 1).at, vertex->at);
    TownKerb kerb = {
        vertex->at,        vertex->z,  frontage->length_m,
        edge->width_m / 2, edge->rank, edge->footing == TARN_ON_GROUND && edge->rank != RANK_PIER};
    g_array_append_val(kerbs, kerb);
}

static void add_frontages(const TownPlan *plan, TownBlock *block, const int *ring, int count)
{
    const TownNetwork *network = &plan->network;
    int first = 0;
    while (first < count - 1 && !breaks(network, ring[(first + count - 1) % count], ring[first]))
        first++;
    TownFrontage frontage = {0};
    for (int i = first; i < first + count; i++) {
        int half = ring[i % count];
        int next = ring[(i + 1) % count];
        const TownEdge *edge = town_edge(network, half / 2);
        const TownVertex *tail = town_vertex(network, tail_of(network, half));
        if (!frontage.kerbs)
            frontage = (TownFrontage){
                g_array_new(FALSE, FALSE, sizeof(TownKerb)),
                .seed = town_hash_place(town_hash(plan->brief.seed, edge->street), tail->at, 2),
                .corners = {turn_between(network, ring[(i + count - 1) % count], half) > 0.7}};
        add_kerb(&frontage, tail, edge);
        if (breaks(network, half, next) || i + 1 == first + count) {
            add_kerb(&frontage, town_vertex(network, tail_of(network, next)), edge);
            frontage.corners[1] = turn_between(network, half, next) > 0.7;
            g_array_append_val(block->frontages, frontage);
            frontage.kerbs = NULL;
        }
    }
}

static int compare_frontages(const void *a, const void *b)
{
    const TownFrontage *both[] = {a, b};
    double grandeur[2];
    for (int i = 0; i < 2; i++)
        grandeur[i] = MIN(both[i]->length_m, 900) -
                      1000.0 * (int)g_array_index(both[i]->kerbs, TownKerb, 0).rank +
                      town_chance(both[i]->seed, 0);
    return (grandeur[0] < grandeur[1]) - (grandeur[0] > grandeur[1]);
}

static TownBlockUse use_of(const TownPlan *plan, const TownBlock *block)
{
    if (!isfinite(block->area_m2))
        return BLOCK_BUILT;
    double density = town_land_at(&plan->land, LAND_DENSITY, block->middle);
    double chance = town_chance(town_hash_place(plan->brief.seed, block->middle, 8), 3);
    if (town_oblong_distance_m(&plan->square, block->middle) == 0 &&
        block->area_m2 < 1.6 * plan->square.width_m * plan->square.depth_m)
        return BLOCK_SQUARE;
    bool level = town_land_slope(&plan->land, block->middle) < 0.12;
    if (block->area_m2 < 500 || (block->area_m2 < 2600 && chance < 0.12 && density > 0.55 && level))
        return density > 0.5 ? BLOCK_SQUARE : BLOCK_GREEN;
    bool park = plan->brief.preset != TOWN_VILLAGE && block->area_m2 > 3000 &&
                block->area_m2 < 20000 && density > 0.4 && density < 0.8 && chance < 0.045;
    return park ? BLOCK_GREEN : BLOCK_BUILT;
}

static void clear_frontage(void *frontage)
{
    g_array_unref(((TownFrontage *)frontage)->kerbs);
}

static void clear_block(void *data)
{
    TownBlock *block = data;
    g_array_unref(block->frontages);
    g_array_unref(block->outline);
}

static TownBlock walk_block(const TownPlan *plan, int half, bool *walked)
{
    const TownNetwork *network = &plan->network;
    TownBlock block = {g_array_new(FALSE, FALSE, sizeof(TownFrontage)), town_line_new(),
                       .box = TARN_NO_BOX};
    g_array_set_clear_func(block.frontages, clear_frontage);
    g_autoptr(GArray) ring = g_array_new(FALSE, FALSE, sizeof(int));
    for (; !walked[half]; half = leftmost_after(network, half)) {
        walked[half] = true;
        g_array_append_val(ring, half);
    }
    add_frontages(plan, &block, (int *)(void *)ring->data, (int)ring->len);

    /* The outline starts at a corner that no edit elsewhere changes. */
    guint start = 0;
    for (guint i = 1; i < block.frontages->len; i++)
        if (g_array_index(block.frontages, TownFrontage, i).seed <
            g_array_index(block.frontages, TownFrontage, start).seed)
            start = i;
    for (guint i = 0; i < block.frontages->len; i++) {
        GArray *kerbs =
            g_array_index(block.frontages, TownFrontage, (start + i) % block.frontages->len).kerbs;
        for (guint k = 0; k + 1 < kerbs->len; k++) {
            Xy at = g_array_index(kerbs, TownKerb, k).at;
            town_line_add(block.outline, at);
            block.box = tarn_box_union(block.box, xy_box(at, at, 0));
        }
    }
    g_array_sort(block.frontages, compare_frontages);
    block.middle = xy_mix(xy_of(block.box.low), xy_of(block.box.high), 0.5);
    block.area_m2 = round(tarn_ring_area_m2(town_points(block.outline), block.outline->len));
    if (block.area_m2 <= 0) {
        block.area_m2 = INFINITY;
        block.box = plan->land.bounds;
    }
    block.use = use_of(plan, &block);
    return block;
}

static int compare_blocks(const void *a, const void *b, void *centre)
{
    const TownBlock *both[] = {a, b};
    double away_m[2];
    for (int i = 0; i < 2; i++)
        away_m[i] =
            isfinite(both[i]->area_m2) ? xy_distance(both[i]->middle, *(Xy *)centre) : TOWN_FAR_M;
    return (away_m[0] > away_m[1]) - (away_m[0] < away_m[1]);
}

GArray *town_blocks(const TownPlan *plan)
{
    const TownNetwork *network = &plan->network;
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(TownBlock));
    g_array_set_clear_func(blocks, clear_block);
    g_autofree bool *walked = g_new0(bool, 2 * network->edges->len + 1);
    for (int half = 0; half < 2 * town_edge_count(network); half++)
        if (!walked[half] && !town_edge(network, half / 2)->gone) {
            TownBlock block = walk_block(plan, half, walked);
            g_array_append_val(blocks, block);
        }
    Xy centre = plan->brief.centre;
    g_array_sort_with_data(blocks, compare_blocks, &centre);
    for (guint i = 0; i < blocks->len; i++) {
        GArray *frontages = g_array_index(blocks, TownBlock, i).frontages;
        for (guint k = 0; k < frontages->len; k++)
            g_array_index(frontages, TownFrontage, k).block = (int)i;
    }
    return blocks;
}

/* The last kerb, from this one on, that starts a span at or before a distance. */
static const TownKerb *kerb_onward(const TownFrontage *frontage, const TownKerb *kerb,
                                   double distance_m)
{
    const TownKerb *end = &g_array_index(frontage->kerbs, TownKerb, frontage->kerbs->len - 2);
    while (kerb < end && kerb[1].distance_m <= distance_m)
        kerb++;
    return kerb;
}

/* Kerbs are spaced almost evenly, so a guess lands near. */
static const TownKerb *kerb_before(const TownFrontage *frontage, double distance_m)
{
    guint guess = (guint)(distance_m / frontage->length_m * (frontage->kerbs->len - 2));
    while (guess && g_array_index(frontage->kerbs, TownKerb, guess).distance_m > distance_m)
        guess--;
    return kerb_onward(frontage, &g_array_index(frontage->kerbs, TownKerb, guess), distance_m);
}

static double share_past(const TownKerb *kerb, double distance_m)
{
    return (distance_m - kerb->distance_m) / MAX(kerb[1].distance_m - kerb->distance_m, 1e-9);
}

bool town_frontage_site(const TownFrontage *frontage, double start_m, double width_m,
                        double depth_m, double setback_m, TownSite *site)
{
    double end_m = start_m + width_m;
    double middle_m = start_m + width_m / 2;
    if (middle_m > frontage->length_m)
        return false;
    const TownKerb *first = kerb_before(frontage, start_m);
    const TownKerb *middle = kerb_onward(frontage, first, middle_m);
    const TownKerb *last = kerb_onward(frontage, middle, end_m);
    Xy from = xy_mix(first->at, first[1].at, share_past(first, start_m));
    Xy to = xy_mix(last->at, last[1].at, share_past(last, end_m));
    Xy along = xy_toward(from, to);
    double clear_m = first->half_m;
    for (const TownKerb *kerb = first + 1; kerb <= last; kerb++)
        clear_m = fmax(clear_m, fmax(xy_cross(along, xy_sub(kerb->at, from)), 0) +
                                    fmax(kerb->half_m, kerb[-1].half_m));
    Xy centre =
        xy_step(xy_mix(from, to, 0.5), xy_left(along), clear_m + 0.25 + setback_m + depth_m / 2);
    *site = (TownSite){{centre, along, width_m, depth_m},
                       frontage,
                       town_mix(middle->z, middle[1].z, share_past(middle, middle_m)),
                       setback_m,
                       middle->rank,
                       (frontage->corners[0] && start_m < 12) ||
                           (frontage->corners[1] && end_m > frontage->length_m - 12)};
    return first->buildable && middle->buildable && last->buildable;
}
