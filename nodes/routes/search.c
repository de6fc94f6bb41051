/* Hybrid A* (Dolgov 2008): states lie anywhere and are joined by arcs, and cells only thin them
 * out. So whatever is found can be built, and bears no trace of a grid.
 *
 * The work is bounded as in anytime column search (Vadlamudi 2012). The guide's cost sorts states
 * into levels about a step apart, and each level lets its best few go on. Each heading has a quota
 * of its own there, or no state would ever outlast the cost of a hairpin. */
#include "nodes/routes/search.h"

#include "nodes/queue.h"
#include "nodes/routes/guide.h"
#include "nodes/routes/travel.h"

enum {
    BINS = 12,     /* of heading, for the quotas */
    HEADINGS = 32, /* for the cells */
    MOVES = 7,
    QUOTA = 14,
    SWEEPS = 2,
    SLOTS = 1 << 15,
    COST_STEPS = 4096, /* of the guide's cost, for finding levels */
    NONE = -1,
};

typedef struct {
    TarnTravel travel;
    int parent;
    int jump; /* a farther ancestor (Myers 1983) */
    int depth, move;
} State;

typedef struct {
    uint32_t cell;
    float key;
} Slot;

typedef struct {
    const TarnLand *land;
    TarnGuide *guide;
    TarnLinePoint from, to;
    double step_m, sample_m, longest_m;
    bool may_spiral;
    TarnStride moves[MOVES], leaps[MOVES]; /* the second are the same arcs in one step */
    int levels, level;
    double top_cost;
    double mean_rate; /* the guide's cost of a metre, over its whole way */
    int level_of[COST_STEPS];
    TarnQueue *queues; /* BINS for each level */
    Slot *slots;       /* the best that each cell has seen, as far as there is room */
    GArray *states;
    int passed_on; /* how many the level in hand has given to the next few */
    int hindrances[TARN_BY_DEPTH + 1];
    double best_cost;
    int best_state;
    TarnArcLink best_link;
} Search;

static State *state_at(const Search *search, int index)
{
    return &g_array_index(search->states, State, index);
}

static TarnLinePoint point_of(const TarnTravel *travel)
{
    return (TarnLinePoint){travel->pose.x, travel->pose.y, (travel->low + travel->high) / 2};
}

static void choose_steps(Search *search, double length_m)
{
    const TarnLand *land = search->land;
    double radius_m = 1 / land->search_curvature;
    double cell_m = land->heights->step_m[0];
    double step_m = MAX(MIN(length_m / 600, sqrt(length_m / 25)), MIN(cell_m / 2, length_m / 60));
    step_m = MAX(step_m, MIN(0.45 * land->rules.bend_m, MIN(length_m / 60, 3 * radius_m)));
    search->step_m = MAX(step_m, radius_m * (radius_m < 40 ? 0.7 : 0.35));
    search->sample_m = MAX(MAX(0.6 * cell_m, 12), search->step_m / 4);
    if (land->existing || land->legs)
        search->sample_m = MIN(search->sample_m, MAX(3 * land->clear_m, search->step_m / 6));
    double sharpest = MIN(search->step_m / radius_m, G_PI / 2);
    double gentlest = MIN(sharpest / 4, 0.14);
    const double turns[] = {gentlest, sqrt(gentlest * sharpest), sharpest};
    for (int m = 0; m < MOVES; m++) {
        double turn = m ? turns[(m - 1) / 2] * (m % 2 ? 1 : -1) : 0;
        TarnArc arc = {turn / search->step_m, search->step_m};
        search->moves[m] = tarn_stride(land, arc, search->sample_m);
        search->leaps[m] = tarn_stride(land, arc, search->step_m);
    }
}

/* A level is so many steps from the end, where the guide's own way has the same cost. */
static void make_levels(Search *search, const GArray *way, double least_m)
{
    const TarnGuideStep *steps = &g_array_index(way, TarnGuideStep, 0);
    search->top_cost = steps[0].cost + 1;
    search->mean_rate = search->top_cost / MAX(MAX(steps[0].length_m, least_m), 1);
    guint k = way->len - 1;
    for (int i = 0; i < COST_STEPS; i++) {
        double cost = search->top_cost * i / COST_STEPS;
        while (k > 1 && steps[k - 1].cost < cost)
            k--;
        const TarnGuideStep *far = &steps[k ? k - 1 : 0];
        double share = (cost - steps[k].cost) / MAX(far->cost - steps[k].cost, 1e-6);
        double length_m =
            steps[k].length_m + (far->length_m - steps[k].length_m) * CLAMP(share, 0, 1);
        search->level_of[i] = (int)(MAX(length_m, least_m * i / COST_STEPS) / search->step_m);
    }
    search->levels = search->level_of[COST_STEPS - 1] + 1;
    search->queues = g_new0(TarnQueue, (size_t)search->levels * BINS);
}

static double cost_to_go(const Search *search, const TarnTravel *travel, const TarnSpot *spot,
                         double *progress)
{
    TarnOutlook outlook = tarn_guide_at(search->guide, travel->pose.x, travel->pose.y);
    /* However the guide goes, the rest of the climb has its length. */
    double least_m =
        MAX(fabs(tarn_travel_miss_m(travel, search->to.z)) / search->land->search_grade,
            tarn_norm(search->to.x - travel->pose.x, search->to.y - travel->pose.y));
    double least = 0.8 * least_m * MIN(outlook.cost / (outlook.length_m + 1), search->mean_rate);
    double above_m = -tarn_travel_miss_m(travel, spot->surface);
    double z = outlook.per_m < 0 ? travel->high : travel->low;
    double cost = outlook.cost + outlook.per_m * (z - outlook.ground);
    *progress = MAX(cost, least);
    return *progress + tarn_recovery_cost(search->land, spot, above_m);
}

static int sector(double heading, int sectors)
{
    return (int)((uint64_t)(int64_t)((heading * (0.5 / G_PI) + 4096) * sectors) %
                 (unsigned)sectors);
}

static uint32_t cell_of(const Search *search, const TarnTravel *travel, const TarnSpot *spot)
{
    double layer_m = 3 * search->land->rules.slack_m;
    uint64_t cell = (uint64_t)(travel->pose.x / search->step_m);
    cell = cell << 20 | (uint64_t)(travel->pose.y / search->step_m);
    cell = cell << 6 | (uint64_t)sector(travel->pose.heading, HEADINGS);
    cell = cell << 8 | (uint8_t)(int)(tarn_travel_miss_m(travel, spot->surface) / layer_m);
    return (uint32_t)(cell * 0x9e3779b97f4a7c15U >> 32);
}

/* Only the move is queued; the state is made again if its turn comes, as few do. */
static void enqueue(Search *search, const TarnTravel *travel, const TarnSpot *spot,
                    TarnQueued entry)
{
    double progress;
    entry.key = (float)(travel->cost + cost_to_go(search, travel, spot, &progress));
    if (!(entry.key < 1.2 * search->best_cost) || travel->length_m > search->longest_m)
        return;
    entry.cell = cell_of(search, travel, spot);
    Slot *slot = &search->slots[entry.cell / 8 % SLOTS];
    if (slot->cell == entry.cell && slot->key <= entry.key)
        return;
    *slot = (Slot){entry.cell, entry.key};
    int level =
        search->level_of[(int)MIN(progress / search->top_cost * COST_STEPS, COST_STEPS - 1)];
    level = MIN(level, search->level);
    search->passed_on += level < search->level && level >= search->level - 6;
    tarn_queue_push(&search->queues[level * BINS + sector(travel->pose.heading, BINS)], entry);
}

static bool chords_clash(const Search *search, const TarnLinePoint a[2], const TarnLinePoint b[2])
{
    double gap_m = fabs(a[1].z - b[1].z);
    if (search->may_spiral && gap_m > 4 * TARN_HEADROOM_M)
        return false; /* a spiral, in a tunnel or on a viaduct */
    double clear_m = search->land->rules.width_m + 3 + 0.08 * search->step_m + 0.5 * MIN(gap_m, 12);
    for (int end = 0; end < 2; end++) {
        const TarnLinePoint *p = end ? &b[1] : &a[1];
        const TarnLinePoint *chord = end ? a : b;
        TarnLinePoint near =
            tarn_point_between(chord, chord + 1, tarn_share_nearest(chord, chord + 1, p->x, p->y));
        if (tarn_apart_m(&near, p) < clear_m)
            return true;
    }
    double shares[2];
    return tarn_chords_cross(a, a + 1, b, b + 1, shares);
}

/* Whether a chord, which starts so far along, runs into the way that led to a state. */
static bool meets_itself(const Search *search, int index, const TarnLinePoint chord[2],
                         double along_m)
{
    double reach_m = search->land->rules.width_m + 10 + 2.1 * search->step_m;
    double own_m = 1.6 * (search->land->rules.width_m + 3) + 0.5 * search->step_m;
    for (const State *state = state_at(search, index); state->parent != NONE;) {
        const State *parent = state_at(search, state->parent);
        const State *jump = state_at(search, state->jump);
        TarnLinePoint other[2] = {point_of(&parent->travel), point_of(&state->travel)};
        double spare_m = tarn_apart_m(&other[1], &chord[1]) - reach_m;
        if (spare_m < 0 && along_m - state->travel.length_m > own_m &&
            chords_clash(search, chord, other))
            return true;
        state = spare_m > state->travel.length_m - jump->travel.length_m ? jump : parent;
    }
    return false;
}

/* Returns the new state, or NONE if it runs into its own past. */
static int add_state(Search *search, int parent, const TarnTravel *travel, int move)
{
    const State *before = state_at(search, parent);
    TarnLinePoint chord[2] = {point_of(&before->travel), point_of(travel)};
    if (meets_itself(search, parent, chord, before->travel.length_m))
        return NONE;
    const State *jump = state_at(search, before->jump);
    bool even = before->depth - jump->depth == jump->depth - state_at(search, jump->jump)->depth;
    State state = {*travel, parent, even ? jump->jump : parent, before->depth + 1, move};
    g_array_append_val(search->states, state);
    return (int)search->states->len - 1;
}

/* Follows one arc for many steps at an even grade, through whatever is in the way. With a parent,
 * it also adds the states, and leaves the last there. */
static bool leap(Search *search, TarnTravel *travel, int move, int steps, TarnSpot *spot,
                 int *parent)
{
    const TarnLand *land = search->land;
    const TarnStride *stride = &search->leaps[move];
    double step_m = stride->step_m;
    double climb_m = stride->climb_m;
    TarnPose end = tarn_pose_after(travel->pose, stride->curvature, steps * step_m);
    double surface = tarn_land_spot(land, end.x, end.y).surface;
    double low = travel->low - steps * climb_m;
    double high = travel->high + steps * climb_m;
    double start_z = CLAMP(surface, travel->low, travel->high);
    double rise_m = CLAMP(surface, low, high) - start_z;
    double extra = stride->turn_rate + tarn_land_grade_rate(land, rise_m / steps / step_m);
    for (int i = 1; i <= steps; i++) {
        double z = start_z + rise_m * i / steps;
        tarn_travel_step(travel, stride);
        *spot = tarn_land_spot(land, travel->pose.x, travel->pose.y);
        travel->cost += (float)(step_m * (tarn_land_rate(land, spot, z) + extra));
        travel->length_m += (float)step_m;
        travel->climb_m += (float)climb_m;
        travel->winding = (float)(travel->winding * stride->fading + stride->turn);
        travel->low = (float)(i < steps ? z : CLAMP(surface - land->rules.slack_m, low, high));
        travel->high = (float)(i < steps ? z : CLAMP(surface + land->rules.slack_m, low, high));
        if (tarn_travel_pass(land, travel, spot, z, step_m) ||
            (parent && (*parent = add_state(search, *parent, travel, move)) == NONE))
            return false;
    }
    return true;
}

/* How many steps a bridge or a tunnel along this arc should have; 0 if there is none. */
static int find_leap(const Search *search, const TarnTravel *travel, int move)
{
    const TarnLand *land = search->land;
    const TarnStride *stride = &search->leaps[move];
    double longest_m = MIN(MAX(land->rules.max_bridge_m, land->rules.max_tunnel_m),
                           1.6 * G_PI / MAX(fabs(stride->curvature), 1e-9));
    TarnTravel ahead = *travel;
    double best = INFINITY;
    int best_steps = 0;
    int left = 0; /* the step at which it left the ground behind */
    for (int i = 1; i * search->step_m <= longest_m && i < G_MAXUINT16; i++) {
        tarn_travel_step(&ahead, stride);
        TarnPose pose = ahead.pose;
        if (!tarn_land_holds(land, pose.x, pose.y))
            break;
        double surface = fmax(tarn_ground_at(land->heights, pose.x, pose.y), land->sea_level_m);
        double beyond_m = fabs(tarn_travel_miss_m(travel, surface)) - i * stride->climb_m;
        if (beyond_m > land->rules.slack_m) {
            if (best_steps)
                break;
            left = left ? left : i;
        } else if (!left ? i >= 3 : best_steps && i > best_steps + 3) {
            break;
        } else if (left) {
            double cost =
                tarn_guide_at(search->guide, pose.x, pose.y).cost + 6 * i * search->step_m;
            best_steps = cost < best ? i : best_steps;
            best = MIN(best, cost);
        }
    }
    return best_steps;
}

static bool link_meets_itself(const Search *search, int index, const TarnArcLink *link)
{
    const TarnTravel *travel = &state_at(search, index)->travel;
    g_autoptr(GArray) line = tarn_line_new();
    tarn_line_add_arcs(line, travel->pose, link->arcs, 3, search->step_m);
    double z = point_of(travel).z;
    for (guint i = 0; i < line->len; i++)
        tarn_line_at(line, i)->z = z + (search->to.z - z) * i / (line->len - 1);
    for (guint i = 0; i + 1 < line->len; i++)
        if (meets_itself(search, index, tarn_line_at(line, i),
                         travel->length_m + tarn_link_length_m(link) * i / (line->len - 1)))
            return true;
    return false;
}

static void try_to_finish(Search *search, int index, double curvature)
{
    const TarnLand *land = search->land;
    const TarnTravel *start = &state_at(search, index)->travel;
    TarnArcLink links[TARN_MAX_LINKS];
    int count = tarn_links_to_place(start->pose, search->to.x, search->to.y, curvature, links);
    for (int i = 0; i < count; i++) {
        double length_m = tarn_link_length_m(&links[i]);
        if (fabs(links[i].arcs[0].curvature) * links[i].arcs[0].length_m > 1.3 * G_PI ||
            start->climb_m + length_m * land->search_grade < fabs(search->to.z - search->from.z) ||
            start->length_m + length_m > search->longest_m)
            continue;
        TarnTravel travel = *start;
        TarnSpot spot = {0};
        TarnHindrance hindrance =
            tarn_travel_link(land, &travel, &links[i], search->sample_m, &spot);
        search->hindrances[hindrance]++;
        double miss_m = tarn_travel_miss_m(&travel, search->to.z);
        spot.slope = 0; /* it can no longer steer */
        double cost = travel.cost + 2 * tarn_recovery_cost(land, &spot, miss_m);
        double longest_m = MAX(land->rules.max_bridge_m, land->rules.max_tunnel_m);
        if (hindrance || cost >= search->best_cost ||
            travel.climb_m < fabs(search->to.z - search->from.z) ||
            fabs(miss_m) > 12 + 0.2 * longest_m * land->search_grade ||
            link_meets_itself(search, index, &links[i]))
            continue;
        search->best_cost = cost;
        search->best_state = index;
        search->best_link = links[i];
    }
}

static void expand(Search *search, int index, bool leaps)
{
    const TarnLand *land = search->land;
    const TarnTravel start = state_at(search, index)->travel;
    TarnSpot spot;
    for (int m = 0; m < MOVES; m++) {
        TarnTravel travel = start;
        TarnHindrance hindrance = tarn_travel(land, &travel, &search->moves[m], &spot);
        search->hindrances[hindrance]++;
        if (!hindrance)
            enqueue(search, &travel, &spot, (TarnQueued){0, (uint32_t)index, 0, (uint16_t)m});
        int steps = leaps ? find_leap(search, &start, m) : 0;
        travel = start;
        if (steps && leap(search, &travel, m, steps, &spot, NULL))
            enqueue(search, &travel, &spot,
                    (TarnQueued){0, (uint32_t)index, 0, (uint16_t)m, (uint16_t)steps});
    }
    double left_m = tarn_norm(search->to.x - start.pose.x, search->to.y - start.pose.y);
    if (left_m < MAX(3 * search->step_m, 2.5 / land->search_curvature) * (leaps ? 3 : 1))
        try_to_finish(search, index, land->search_curvature);
}

/* Expands the best state in a queue. False if it has none. */
static bool take(Search *search, TarnQueue *queue, bool leaps)
{
    while (queue->count) {
        TarnQueued entry = tarn_queue_pop(queue);
        const Slot *slot = &search->slots[entry.cell / 8 % SLOTS];
        if (entry.key > 1.2 * search->best_cost)
            return false;
        if (slot->cell == entry.cell && slot->key < entry.key)
            continue;
        int index = (int)entry.item;
        TarnTravel travel = state_at(search, index)->travel;
        TarnSpot spot;
        if (entry.steps) {
            leap(search, &travel, entry.move, entry.steps, &spot, &index);
        } else {
            tarn_travel(search->land, &travel, &search->moves[entry.move], &spot);
            index = add_state(search, index, &travel, entry.move);
        }
        if (index == NONE)
            continue;
        expand(search, index, leaps);
        return true;
    }
    return false;
}

static void sweep(Search *search, int quota)
{
    for (int level = search->levels - 1; level >= 0 && tarn_land_goes_on(search->land); level--) {
        search->level = level;
        search->passed_on = 0;
        bool any = true;
        /* Where the way on is hard to find, a level may take longer. */
        for (int round = 0; any && round < quota * (search->passed_on < 4 * quota ? 8 : 1);
             round++) {
            any = false;
            for (int bin = 0; bin < BINS; bin++)
                any |= take(search, &search->queues[level * BINS + bin], round % 16 == 0);
        }
    }
}

static void set_out(Search *search)
{
    double direct = tarn_bearing(&search->from, &search->to);
    search->level = search->levels - 1;
    for (int i = 0; i < HEADINGS; i++) {
        TarnPose pose = {search->from.x, search->from.y, direct + 2 * G_PI * i / HEADINGS};
        State state = {tarn_travel_from(pose, search->from.z), NONE, i};
        g_array_append_val(search->states, state);
        expand(search, i, true);
    }
    try_to_finish(search, 0, search->land->search_curvature);
}

static GArray *trace(const Search *search)
{
    const State *state = state_at(search, search->best_state);
    guint steps = (guint)state->depth;
    g_autofree TarnArc *arcs = g_new(TarnArc, steps + 3);
    for (guint i = 0; i < 3; i++)
        arcs[steps + i] = search->best_link.arcs[i];
    for (; state->parent != NONE; state = state_at(search, state->parent))
        arcs[state->depth - 1] = (TarnArc){search->moves[state->move].curvature, search->step_m};
    GArray *line = tarn_line_new();
    tarn_line_add_arcs(line, state->travel.pose, arcs, steps + 3, search->land->spacing_m);
    *tarn_line_at(line, 0) = search->from;
    *tarn_line_end(line) = search->to;
    return line;
}

static void explain(const Search *search, GError **error)
{
    const TarnRouteRules *rules = &search->land->rules;
    const int *counts = search->hindrances;
    if (counts[TARN_BY_WATER] > MAX(counts[TARN_BY_DEPTH], counts[TARN_BY_EDGE] / 4))
        tarn_fail(error, _("the water is wider than the longest bridge (max_bridge_m = %g)"),
                  rules->max_bridge_m);
    else if (counts[TARN_BY_EDGE] > counts[TARN_BY_DEPTH] &&
             rules->min_radius_m > MIN(search->land->size_m[0], search->land->size_m[1]) / 20)
        tarn_fail(error,
                  _("the world has no room for bends of the least radius (min_radius_m = %g), "
                    "which the grade limit needs (max_grade = %g)"),
                  rules->min_radius_m, rules->max_grade);
    else
        tarn_fail(error,
                  _("the land is too steep for the grade limit (max_grade = %g), with bends of "
                    "%g m radius, bridges of up to %g m and tunnels of up to %g m"),
                  rules->max_grade, rules->min_radius_m, rules->max_bridge_m, rules->max_tunnel_m);
}

typedef struct {
    GArray *line;
    double cost, expected_cost;
    int start; /* the end from which it was found */
} Found;

static Found search_from(const TarnLand *land, const TarnLinePoint ends[2], int start,
                         double longest_m, bool may_spiral, GError **error)
{
    TarnLinePoint from = ends[start];
    TarnLinePoint to = ends[!start];
    g_autoptr(TarnGuide) guide = tarn_guide_new(land, from, to, NULL);
    g_autoptr(GArray) way = tarn_guide_way(guide);
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(State));
    g_autofree Slot *slots = g_new0(Slot, SLOTS);
    Search search = {land,
                     guide,
                     from,
                     to,
                     .longest_m = longest_m,
                     .may_spiral = may_spiral,
                     .slots = slots,
                     .states = states,
                     .best_cost = INFINITY};
    double least_m = MAX(tarn_apart_m(&from, &to), fabs(to.z - from.z) / land->search_grade);
    double length_m = g_array_index(way, TarnGuideStep, 0).length_m;
    choose_steps(&search, MAX(length_m, least_m));
    make_levels(&search, way, length_m < least_m ? least_m : 0);
    set_out(&search);
    /* A short leg can afford to look harder. */
    double quota = QUOTA * land->rules.effort * CLAMP(140.0 / search.levels, 1, 3);
    for (int i = 0; i < SWEEPS && (!i || isinf(search.best_cost)); i++)
        sweep(&search, (int)ceil(quota * (i + 1)));
    for (int i = 0; i < search.levels * BINS; i++)
        tarn_queue_clear(&search.queues[i]);
    g_free(search.queues);
    if (isfinite(search.best_cost))
        return (Found){trace(&search), search.best_cost, search.top_cost, start};
    explain(&search, error);
    return (Found){NULL, INFINITY};
}

/* Engineers turn to a spiral only where it saves much. */
static double price_of(const Found *found)
{
    return found->cost * (found->line && tarn_line_crosses_itself(found->line) ? 1.35 : 1);
}

static void keep_cheaper(Found *found, Found other)
{
    bool better = price_of(&other) < price_of(found);
    g_clear_pointer(better ? &found->line : &other.line, g_array_unref);
    *found = better ? other : *found;
}

GArray *tarn_search_leg(const TarnLand *land, TarnLinePoint from, TarnLinePoint to, GError **error)
{
    double longest_m = 2 * tarn_apart_m(&from, &to) + land->rules.max_detour_m;
    double rise_m = fabs(to.z - from.z);
    if (rise_m / land->search_grade > longest_m) {
        tarn_fail(error,
                  _("%.0f m of height takes %.1f km at the grade limit (max_grade = %g), which is "
                    "beyond the longest detour (max_detour_m = %g)"),
                  rise_m, rise_m / land->search_grade / 1000, land->rules.max_grade,
                  land->rules.max_detour_m);
        return NULL;
    }
    /* The higher end has the fewer ways to it, and a search copes best with what it meets first.
     * The other end gets its turn if the guide turns out to have been far too hopeful. */
    const TarnLinePoint ends[] = {from, to};
    int start = to.z > from.z;
    g_autoptr(GError) reason = NULL;
    Found found = search_from(land, ends, start, longest_m, true, &reason);
    double tolerance = land->rules.min_radius_m < 40 ? 2.6 : 1.35; /* wide bends vary more */
    if (found.cost > tolerance * found.expected_cost + 1000 || land->rules.effort >= 2)
        keep_cheaper(&found, search_from(land, ends, !start, longest_m, true, NULL));

    for (int end = 0; end < 2 && found.line && tarn_line_crosses_itself(found.line); end++)
        keep_cheaper(&found, search_from(land, ends, start ^ end, longest_m, false, NULL));
    if (!found.line) {
        g_propagate_error(error, g_steal_pointer(&reason));
        return NULL;
    }
    guint last = found.line->len - 1;
    GArray *line = tarn_line_new();
    tarn_line_add_part(line, found.line, found.start ? last : 0, found.start ? 0 : last);
    g_array_unref(found.line);
    return line;
}
