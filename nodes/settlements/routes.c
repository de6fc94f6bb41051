/* Ways over the land for main streets: Dijkstra's search, pulled straight and then smoothed. */
#include "nodes/settlements/plan.h"

enum { MOVES = 24 };
static const int octant[][2] = {{1, 0}, {3, 1}, {2, 1}, {1, 1}, {1, 2}, {1, 3}};

typedef struct {
    int columns, rows;
    Xy direction;
    double length_m;
} Move;

static bool is_planned(const TownPlan *plan)
{
    return plan->character.pattern == PATTERN_GRID || plan->character.pattern == PATTERN_RADIAL;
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

static double cost_of(const TownPlan *plan, double going, double length_m, double rise_m)
{
    double steepness = fabs(rise_m) / (length_m * plan->brief.max_grade);
    double excess = MAX(steepness - 0.9, 0);
    return length_m * (going + 0.5 * steepness * steepness + 30 * excess * excess);
}

static void list_moves(const TownLand *land, Move moves[MOVES])
{
    for (int i = 0; i < MOVES; i++) {
        Xy offset = {octant[i % 6][0], octant[i % 6][1]};
        for (int turn = 0; turn < i / 6; turn++)
            offset = xy_left(offset);
        moves[i] =
            (Move){(int)offset.x, (int)offset.y, xy_unit(offset), xy_length(offset) * land->cell_m};
    }
}

static void spread_from(TownRoutes *routes, const Move *moves, int cell, TarnHeap *queue)
{
    const TownLand *land = &routes->plan->land;
    const float *heights = land->layers[LAND_HEIGHT];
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
        float cost =
            (float)(routes->cost[cell] + 70 * turn * turn +
                    cost_of(routes->plan, mean, move->length_m, heights[next] - heights[cell]));
        if (cost < routes->cost[next]) {
            routes->cost[next] = cost;
            routes->from[next] = cell;
            town_queue_push(queue, cost, next);
        }
    }
}

TownRoutes *town_routes_new(const TownPlan *plan, Xy start, const bool *goals)
{
    const TownLand *land = &plan->land;
    int count = town_land_count(land);
    TownRoutes *routes = g_new(TownRoutes, 1);
    *routes = (TownRoutes){plan, town_layer_new(land), g_new(int, (size_t)count),
                           town_layer_new(land), -1};
    for (int cell = 0; cell < count; cell++) {
        bool near = goals || xy_distance(town_land_place(land, cell), plan->brief.centre) <
                                 plan->brief.radius_m;
        routes->going[cell] = near ? going_at(plan, cell) : INFINITY;
        routes->cost[cell] = INFINITY;
        routes->from[cell] = -1;
    }
    Move moves[MOVES];
    list_moves(land, moves);
    TOWN_QUEUE queue = {0};
    int first = town_land_cell(land, start);
    routes->cost[first] = 0;
    routes->going[first] = 1;
    town_queue_push(&queue, 0, first);
    while (queue.count && routes->reached < 0) {
        float queued = 0;
        int next = town_queue_pop(&queue, &queued);
        if (goals && goals[next])
            routes->reached = next;
        else if (queued <= routes->cost[next])
            spread_from(routes, moves, next, &queue);
    }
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
    int steps = (int)ceil(xy_distance(from, to) / land->cell_m);
    double cost = 0;
    for (int i = 0; i < steps; i++) {
        Xy a = xy_mix(from, to, (double)i / steps);
        Xy b = xy_mix(from, to, (i + 1.0) / steps);
        cost += cost_of(routes->plan, routes->going[town_land_cell(land, xy_mix(a, b, 0.5))],
                        xy_distance(a, b),
                        town_land_at(land, LAND_HEIGHT, b) - town_land_at(land, LAND_HEIGHT, a));
    }
    return cost;
}

/* Bends are wide on open ground, and tight where they would otherwise climb or get wet. */
static void smooth(const TownPlan *plan, GArray *line)
{
    enum { PASSES = 24 };
    Xy *points = town_points(line);
    for (int pass = 0; pass < PASSES; pass++) {
        Xy before = points[0];
        for (guint i = 1; i + 1 < line->len; i++) {
            Xy old = points[i];
            bool tight = town_land_slope(&plan->land, old) > plan->brief.max_grade ||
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
GArray *town_routes_line(const TownRoutes *routes, int cell)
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
    smooth(plan, line);
    for (guint i = 0; 2 * i < line->len; i++)
        town_points(line)[i] = town_points(line)[2 * i];
    return g_array_set_size(line, (line->len + 1) / 2);
}
