/* Ways over the land for main streets: Dijkstra's search, pulled straight and then smoothed. */
#include "nodes/queue.h"
#include "nodes/settlements/steps.h"

enum { MOVES = 24 };
static const int quadrant[][2] = {{1, 0}, {3, 1}, {2, 1}, {1, 1}, {1, 2}, {1, 3}};

typedef struct {
    int columns, rows;
    Xy direction;
    double length_m;
} Move;

static bool is_planned(const TownPlan *plan)
{
    return town_is_planned(plan->character.pattern);
}

static float going_at(const TownPlan *plan, int cell)
{
    const TownLand *land = &plan->land;
    Xy place = town_land_place(land, cell);
    double shore_m = land->layers[LAND_SHORE][cell];
    if (shore_m < -plan->brief.max_bridge_m / 2 || !town_land_holds(land, place, 0))
        return INFINITY;
    double going = shore_m < 0 ? 9 : 1 + 3 * town_ramp(14, 4, shore_m);
    for (int i = 0; i < 4 && plan->keep_out; i++)
        if (town_plan_keeps_out(plan, xy_step(place, (Xy){i & 1 ? 1 : -1, i & 2 ? 1 : -1}, 12)))
            going += 100;
    going += 4 * town_ramp(14, 6, land->layers[LAND_RAILWAY][cell]);
    /* Stands for the fields, woods and owners that an old road had to go round. */
    if (!is_planned(plan))
        going *= 1 + 0.3 * town_noise(plan->brief.seed, place, 210) +
                 0.16 * town_noise(plan->brief.seed + 1, place, 75);
    return (float)going;
}

static const float *heights_of(const TownRoutes *routes)
{
    return routes->plan->land.layers[routes->broad ? LAND_BROAD : LAND_HEIGHT];
}

static double cost_of(const TownRoutes *routes, double going, double length_m, double rise_m)
{
    double steepness = fabs(rise_m) / (length_m * routes->plan->brief.max_grade);
    steepness = routes->broad ? town_heeded(steepness) : steepness;
    double excess = MAX(steepness - 0.9, 0);
    return length_m * (going + 0.5 * steepness * steepness + 30 * excess * excess);
}

static void list_moves(const TownLand *land, Move moves[MOVES])
{
    for (int i = 0; i < MOVES; i++) {
        Xy offset = {quadrant[i % 6][0], quadrant[i % 6][1]};
        for (int turn = 0; turn < i / 6; turn++)
            offset = xy_left(offset);
        moves[i] =
            (Move){(int)offset.x, (int)offset.y, xy_unit(offset), xy_length(offset) * land->cell_m};
    }
}

static void spread_from(TownRoutes *routes, const Move *moves, int cell, TarnQueue *queue)
{
    const TownLand *land = &routes->plan->land;
    const float *heights = heights_of(routes);
    const float *going = routes->going;
    int from = routes->from[cell];
    Xy heading =
        from < 0 ? (Xy){0, 0} : xy_toward(town_land_place(land, from), town_land_place(land, cell));
    int column = cell % land->columns;
    int row = cell / land->columns;
    for (const Move *move = moves; move < moves + MOVES; move++) {
        if (column + move->columns < 0 || column + move->columns >= land->columns ||
            row + move->rows < 0 || row + move->rows >= land->rows)
            continue;
        int offset = move->rows * land->columns + move->columns;
        int next = cell + offset;
        if (routes->cost[next] <= routes->cost[cell])
            continue;
        int half = move->rows / 2 * land->columns + move->columns / 2;
        double mean = (going[cell] + going[cell + half] + going[next - half] + going[next]) / 4;
        /* Without a price on turning, a slope is climbed in zigzags too small to build. */
        double turn = from < 0 ? 0 : 1 - xy_dot(heading, move->direction);
        float cost = (float)(routes->cost[cell] + 70 * turn * turn +
                             cost_of(routes, mean, move->length_m, heights[next] - heights[cell]));
        if (cost < routes->cost[next]) {
            routes->cost[next] = cost;
            routes->from[next] = cell;
            tarn_queue_add(queue, cost, next);
        }
    }
}

static void search(TownRoutes *routes, Xy start, const bool *goals)
{
    const TownLand *land = &routes->plan->land;
    for (int cell = 0; cell < town_land_count(land); cell++) {
        routes->cost[cell] = INFINITY;
        routes->from[cell] = -1;
    }
    Move moves[MOVES];
    list_moves(land, moves);
    g_auto(TarnQueue) queue = {0};
    int first = town_land_cell(land, start);
    routes->cost[first] = 0;
    routes->going[first] = 1;
    tarn_queue_add(&queue, 0, first);
    while (queue.count && routes->reached < 0) {
        float queued = 0;
        int next = tarn_queue_take(&queue, &queued);
        if (goals && goals[next])
            routes->reached = next;
        else if (queued <= routes->cost[next])
            spread_from(routes, moves, next, &queue);
    }
}

/* Takes going. */
static TownRoutes *new_routes(const TownPlan *plan, float *going)
{
    TownRoutes routes = {plan, town_layer_new(&plan->land),
                         g_new(int, (size_t)town_land_count(&plan->land)), going, .reached = -1};
    return g_memdup2(&routes, sizeof routes);
}

static float *survey_going(const TownPlan *plan, bool beyond_radius)
{
    const TownLand *land = &plan->land;
    float *going = town_layer_new(land);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        bool near = beyond_radius || xy_distance(town_land_place(land, cell), plan->brief.centre) <
                                         plan->brief.radius_m;
        going[cell] = near ? going_at(plan, cell) : INFINITY;
    }
    return going;
}

TownRoutes *town_routes_new(const TownPlan *plan, Xy start, const bool *goals, bool broad)
{
    TownRoutes *routes = new_routes(plan, survey_going(plan, goals != NULL));
    routes->broad = broad;
    search(routes, start, goals);
    return routes;
}

void town_routes_free(TownRoutes *routes)
{
    g_free(routes->cost);
    g_free(routes->from);
    g_free(routes->going);

    g_free(routes);
}

static double straight_cost(const TownRoutes *routes, Xy from, Xy to)
{
    const TownLand *land = &routes->plan->land;
    const float *heights = heights_of(routes);
    int steps = (int)ceil(xy_distance(from, to) / land->cell_m);
    double cost = 0;
    for (int i = 0; i < steps; i++) {
        Xy a = xy_mix(from, to, (double)i / steps);
        Xy b = xy_mix(from, to, (i + 1.0) / steps);
        cost += cost_of(routes, routes->going[town_land_cell(land, xy_mix(a, b, 0.5))],
                        xy_distance(a, b),
                        town_layer_at(land, heights, b) - town_layer_at(land, heights, a));
    }
    return cost;
}

/* Bends are wide on open ground, and tight where they would otherwise climb or get wet. */
static void smooth(const TownRoutes *routes, GArray *line)
{
    enum { PASSES = 24 };
    const TownPlan *plan = routes->plan;
    Xy *points = town_points(line);
    for (int pass = 0; pass < PASSES; pass++) {
        Xy before = points[0];
        for (guint i = 1; i + 1 < line->len; i++) {
            Xy old = points[i];
            bool tight = xy_length(town_layer_gradient(&plan->land, heights_of(routes), old)) >
                             plan->brief.max_grade ||
                         town_land_at(&plan->land, LAND_SHORE, old) < 12;
            if (pass < 3 || !tight)
                points[i] = xy_mix(old, xy_mix(before, points[i + 1], 0.5), 0.5);
            before = old;
        }
    }
}

/* Appends the way from one cell back to another, pulled straight, without its first point. */
static void add_stretch(const TownRoutes *routes, int cell, int last, GArray *line)
{
    const TownPlan *plan = routes->plan;
    double tolerance = is_planned(plan) ? 1.2 : 1.01;
    double longest_m = is_planned(plan) ? INFINITY : 90;
    g_autoptr(GArray) stretch = town_line_new();
    town_line_add(stretch, town_land_place(&plan->land, cell));
    while (cell != last) {
        Xy here = town_land_place(&plan->land, cell);
        int best = routes->from[cell];
        for (int far = best; far != routes->from[last]; far = routes->from[far]) {
            Xy there = town_land_place(&plan->land, far);
            if (xy_distance(here, there) > longest_m)
                break;
            if (straight_cost(routes, here, there) <=
                tolerance * (routes->cost[cell] - routes->cost[far]))
                best = far;
        }
        cell = best;
        town_line_add(stretch, town_land_place(&plan->land, cell));
    }
    /* An even number of half steps. */
    double length_m = town_line_length_m(stretch);
    town_line_respace(stretch, length_m / (2 * ceil(length_m / TOWN_STEP_M) - 0.5));
    g_array_append_vals(line, town_points(stretch) + 1, stretch->len - 1);
}

static int ring_of(const TownPlan *plan, int cell)
{
    return is_planned(plan)
               ? 0
               : (int)(xy_distance(town_land_place(&plan->land, cell), plan->brief.centre) / 130);
}

/* It is spaced anew in each ring round the centre, so that a detour in one moves no point in the
 * others, nor the streets that sprout from them. */
static GArray *trace(const TownRoutes *routes, int cell)
{
    const TownPlan *plan = routes->plan;
    GArray *line = town_line_new();
    town_line_add(line, town_land_place(&plan->land, cell));
    while (routes->from[cell] >= 0) {
        int last = routes->from[cell];
        while (routes->from[last] >= 0 && ring_of(plan, last) >= ring_of(plan, cell))
            last = routes->from[last];
        add_stretch(routes, cell, last, line);
        cell = last;
    }
    smooth(routes, line);
    for (guint i = 0; 2 * i < line->len; i++)
        town_points(line)[i] = town_points(line)[2 * i];
    return g_array_set_size(line, (line->len + 1) / 2);
}

/* The best way between two places on the land as it is, with them as its ends; or NULL. */
static GArray *find_detour(const TownRoutes *routes, Xy from, Xy to)
{
    const TownLand *land = &routes->plan->land;
    g_autofree bool *goals = g_new0(bool, (size_t)town_land_count(land));
    goals[town_land_cell(land, from)] = true;
    g_autoptr(TownRoutes) close = new_routes(routes->plan, town_layer_copy(land, routes->going));
    search(close, to, goals);
    if (close->reached < 0 || close->from[close->reached] < 0)
        return NULL;
    GArray *detour = trace(close, close->reached);
    town_points(detour)[0] = from;
    town_points(detour)[detour->len - 1] = to;
    return detour;
}

/* Replaces each part of a line that would need a deep cutting, with some way before and after. */
static void swerve(const TownRoutes *routes, GArray *line)
{
    enum { LEAD = 6, DEEP_M = 3 }; /* the former in points */
    for (guint i = 0; i + 1 < line->len; i++) {
        const Xy *points = town_points(line);
        guint first = i - MIN(i, LEAD);
        double excess_m = town_excess_rise_m(routes->plan, points[i], points[i + 1]);
        for (guint k = i + 1; excess_m > 0 && k + 1 < line->len && k <= i + 2 * LEAD; k++) {
            double more_m = town_excess_rise_m(routes->plan, points[k], points[k + 1]);
            excess_m += more_m;
            i = more_m > 0 ? k : i;
        }
        if (excess_m < DEEP_M)
            continue;
        guint last = MIN(i + 1 + LEAD, line->len - 1);
        g_autoptr(GArray) detour = find_detour(routes, points[first], points[last]);
        if (!detour)
            continue;
        g_array_remove_range(line, first, last - first + 1);
        g_array_insert_vals(line, first, detour->data, detour->len);
        i = first + detour->len - 1;
    }
}

GArray *town_routes_line(const TownRoutes *routes, int cell)
{
    GArray *line = trace(routes, cell);
    if (routes->broad)
        swerve(routes, line);
    return line;
}
