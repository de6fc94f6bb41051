/* Dijkstra's algorithm from the leg's end, with long edges for bridges and tunnels (Galin 2010).
 *
 * A cell may be far larger than a hairpin, so no step is too steep: it is as long as its climb
 * needs, and pays for the switchbacks. And as few steps run along a contour, each node carries the
 * height that the road has really reached, and so what it still owes the ground. */
#include "nodes/routes/guide.h"

#include "core/geometry/bezier.h"
#include "nodes/queue.h"

enum { CELLS = 200, MOVES = 16, NONE = -1 };

static const int moves[MOVES][2] = {{1, 0},  {2, 1},  {1, 1},  {1, 2},   {0, 1},   {-1, 2},
                                    {-1, 1}, {-2, 1}, {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                    {0, -1}, {1, -2}, {1, -1}, {2, -1}};

typedef struct {
    float cost; /* with what it owes */
    float owed; /* the part of that which is owed */
    float z, length_m;
    float surface, slope, rate, hairpin, per_m;
    int next; /* toward the end */
    int stop; /* the first of the stops that are nearest to it */
    int8_t move;
    bool wet, settled;
} Node;

/* A place on an existing road. Its node comes after the grid's. */
typedef struct {
    TarnLinePoint at;
    int cell, next_in_cell;
    bool ends_path, junction;
} Stop;

struct TarnGuide {
    const TarnLand *land;
    TarnLinePoint from, to;
    double low[2], cell_m[2];
    int columns, rows, cells;
    double move_m[MOVES];
    float hairpins[64]; /* by slope */
    GArray *stops;
    Node *nodes;
    TarnQueue queue;
};

static TarnLinePoint place_of(const TarnGuide *guide, int node)
{
    if (node >= guide->cells)
        return g_array_index(guide->stops, Stop, node - guide->cells).at;
    int row = node / guide->columns;
    return (TarnLinePoint){guide->low[0] + node % guide->columns * guide->cell_m[0],
                           guide->low[1] + row * guide->cell_m[1], guide->nodes[node].surface};
}

static int cell_at(const TarnGuide *guide, int column, int row)
{
    bool within = column >= 0 && row >= 0 && column < guide->columns && row < guide->rows;
    return within ? row * guide->columns + column : NONE;
}

static int cell_near(const TarnGuide *guide, double x, double y)
{
    return cell_at(guide, (int)lround((x - guide->low[0]) / guide->cell_m[0]),
                   (int)lround((y - guide->low[1]) / guide->cell_m[1]));
}

TarnBox tarn_guide_bounds(const TarnLand *land, TarnLinePoint from, TarnLinePoint to)
{
    double climb_m = fabs(to.z - from.z) / land->search_grade;
    double margin_m =
        MAX(0.55 * tarn_apart_m(&from, &to), 0.2 * climb_m) + 8 * land->rules.min_radius_m + 500;
    return tarn_box_union(tarn_box_around(from.x, from.y, margin_m),
                          tarn_box_around(to.x, to.y, margin_m));
}

static void lay_grid(TarnGuide *guide)
{
    const TarnLand *land = guide->land;
    TarnBox box = tarn_guide_bounds(land, guide->from, guide->to);
    double size_m[2];
    for (int axis = 0; axis < 2; axis++) {
        guide->low[axis] = MAX(box.low[axis], 0);
        size_m[axis] = MIN(box.high[axis], land->size_m[axis]) - guide->low[axis];
    }
    double cell_m = sqrt(size_m[0] * size_m[1] / MIN(land->rules.effort, 9)) / CELLS;
    if (cell_m > 120) /* a long leg gets more cells, so that they still show its valleys */
        cell_m = MAX(sqrt(120 * cell_m), cell_m / 2.2);
    cell_m = MAX(cell_m, MAX(land->rules.min_radius_m / 3, MIN(land->rules.bend_m / 2, 20)));
    guide->columns = (int)MAX(ceil(size_m[0] / cell_m), 3) + 1;
    guide->rows = (int)MAX(ceil(size_m[1] / cell_m), 3) + 1;
    guide->cells = guide->columns * guide->rows;
    guide->cell_m[0] = size_m[0] / (guide->columns - 1);
    guide->cell_m[1] = size_m[1] / (guide->rows - 1);
    for (int m = 0; m < MOVES; m++)
        guide->move_m[m] = hypot(moves[m][0] * guide->cell_m[0], moves[m][1] * guide->cell_m[1]);
    for (guint i = 0; i < G_N_ELEMENTS(guide->hairpins); i++)
        guide->hairpins[i] = (float)tarn_land_hairpin_cost(land, i / 32.0);
}

/* What a route meets within a bend's length: the cut or fill that it cannot steer round, and the
 * slopes into which a hairpin would reach. */
static void look_round(const TarnLand *land, TarnLinePoint at, double *depth_m, double *slope)
{
    double reach_m = MAX(1.3 * land->rules.min_radius_m, 0.6 * land->bend_m);
    double z = tarn_ground_at(land->heights, at.x, at.y);
    double ring[MOVES];
    double bumps[MOVES]; /* halfway out */
    for (int m = 0; m < MOVES; m++) {
        double scale = reach_m / (m % 2 ? sqrt(5) : m % 4 ? G_SQRT2 : 1);
        ring[m] =
            tarn_ground_at(land->heights, at.x + scale * moves[m][0], at.y + scale * moves[m][1]) -
            z;
        bumps[m] = fabs(tarn_ground_at(land->heights, at.x + scale * moves[m][0] / 2,
                                       at.y + scale * moves[m][1] / 2) -
                        z - ring[m] / 2);
    }
    double least_m = INFINITY;
    double steepest_m = 0;
    for (int m = 0; m < MOVES; m++) {
        for (int turn = 0; turn <= 2; turn++) {
            int k = (m + MOVES / 2 + turn) % MOVES;
            least_m = MIN(least_m, MAX(fabs(ring[m]), fabs(ring[k])) + fabs(ring[m] + ring[k]) / 2 +
                                       bumps[m] + bumps[k]);
        }
        steepest_m = MAX(steepest_m, fabs(ring[m]) + fabs(ring[(m + MOVES / 2) % MOVES]));
    }
    *slope = steepest_m / (2 * reach_m);
    *depth_m = 0.5 * MAX(least_m - reach_m * (land->search_grade + 0.15 * *slope), 0);
}

/* A node stands for its cell, so its cost is the mean of a few places in that. */
static Node survey(const TarnGuide *guide, TarnLinePoint at)
{
    static const double offsets[][2] = {{0.3, 0.1}, {-0.1, 0.3}, {-0.3, -0.1}, {0.1, -0.3}};
    TarnSpot middle = tarn_land_spot(guide->land, at.x, at.y);
    Node node = {INFINITY,     .surface = middle.surface, .next = NONE, .stop = NONE,
                 .move = NONE, .wet = middle.wet};
    double depth_m = 0;
    double slope = 0;
    if (!middle.wet)
        look_round(guide->land, at, &depth_m, &slope);
    for (int i = 0; i < 4; i++) {
        TarnSpot spot = tarn_land_spot(guide->land, at.x + offsets[i][0] * guide->cell_m[0],
                                       at.y + offsets[i][1] * guide->cell_m[1]);
        spot.crossing = false;
        node.slope += spot.slope / 4;
        node.rate +=
            (float)tarn_land_rate(guide->land, &spot,
                                  spot.surface + (i % 2 && !spot.wet ? -depth_m : depth_m)) /
            4;
    }
    int index = (int)(MAX(slope, node.slope) * 32);
    node.hairpin = guide->hairpins[MIN(index, (int)G_N_ELEMENTS(guide->hairpins) - 1)];
    return node;
}

static void add_stops(TarnGuide *guide, const TarnShapes *roads)
{
    for (guint i = 0; roads && i < roads->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(roads, i);
        g_autoptr(GArray) stations = tarn_path_stations(tarn_path_knots(roads, path), path->count,
                                                        MIN(guide->cell_m[0] / 2, 30));
        for (guint k = 0; k < stations->len; k++) {
            const double *at = g_array_index(stations, TarnStation, k).at;
            Stop stop = {{at[0], at[1], at[2]},
                         cell_near(guide, at[0], at[1]),
                         .ends_path = k + 1 == stations->len,
                         .junction = path->footing == TARN_ON_GROUND};
            g_array_append_val(guide->stops, stop);
        }
    }
}

static void add_nodes(TarnGuide *guide)
{
    guide->nodes = g_new0(Node, (guint)guide->cells + guide->stops->len);
    for (int i = 0; i < guide->cells; i++)
        guide->nodes[i] = survey(guide, place_of(guide, i));
    for (int i = 0; i < (int)guide->stops->len; i++) {
        Stop *stop = &g_array_index(guide->stops, Stop, i);
        guide->nodes[guide->cells + i] =
            (Node){INFINITY, .surface = (float)stop->at.z, .rate = 1, .next = NONE, .move = NONE};
        stop->next_in_cell = stop->cell == NONE ? NONE : guide->nodes[stop->cell].stop;
        if (stop->cell != NONE)
            guide->nodes[stop->cell].stop = i;
    }
}

static double climb_price(const TarnGuide *guide, const Node *node)
{
    const TarnLand *land = guide->land;
    return (node->rate + tarn_land_grade_rate(land, land->search_grade)) / land->search_grade;
}

/* cost leaves out what the node will owe at that height. */
static void offer(TarnGuide *guide, int from, int to, double cost, double z, double length_m,
                  int move)
{
    Node *node = &guide->nodes[to];
    double owed = fabs(z - node->surface) * climb_price(guide, node);
    cost += owed;
    if (from != NONE)
        length_m += guide->nodes[from].length_m;
    if (cost >= node->cost || node->settled)
        return;
    node->cost = (float)cost;
    node->owed = (float)owed;
    node->z = (float)z;
    node->length_m = (float)length_m;
    node->next = from;
    node->move = (int8_t)move;
    tarn_queue_add(&guide->queue, node->cost, to);
}

static void step_to(TarnGuide *guide, int from, int to, int move, double rate)
{
    const TarnLand *land = guide->land;
    const Node *a = &guide->nodes[from];
    const Node *b = &guide->nodes[to];
    double run_m = guide->move_m[move];
    double rise_m = b->surface - a->z;
    double climbed_m = MIN(fabs(rise_m), land->search_grade * run_m);
    double leeway_m = land->rules.slack_m + 0.7 * b->slope * guide->cell_m[0];
    double more_m = MAX(fabs(rise_m) - climbed_m - leeway_m, 0) / land->search_grade;
    double cost = (rate + tarn_land_grade_rate(land, climbed_m / run_m)) * (run_m + more_m);
    double hairpin = b->hairpin;
    cost += more_m * hairpin / (60 + 9 * land->rules.min_radius_m);
    if (a->move != NONE) {
        /* A turn by one move may only be the grid's way of going straight. */
        int turn = abs(move - a->move);
        double share = MAX(MIN(turn, MOVES - turn) - 1, 0) / (MOVES / 2.0 - 1);
        cost += MAX(hairpin * share * share,
                    MIN(run_m * tarn_land_turn_rate(land, G_PI * share / run_m), hairpin * share));
    }
    offer(guide, from, to, a->cost - a->owed + cost,
          a->z + copysign(climbed_m + more_m * land->search_grade, rise_m), run_m + more_m, move);
}

static void step_from(TarnGuide *guide, int from)
{
    int column = from % guide->columns;
    int row = from / guide->columns;
    const Node *nodes = guide->nodes;
    for (int m = 0; m < MOVES; m++) {
        int to = cell_at(guide, column + moves[m][0], row + moves[m][1]);
        if (to == NONE || nodes[to].settled)
            continue;
        double rate = (nodes[from].rate + nodes[to].rate) / 2;
        if (m % 2) { /* a knight's move passes between two cells */
            int half = moves[m][1] / 2 * guide->columns + moves[m][0] / 2;
            rate = (2 * rate + nodes[from + half].rate + nodes[to - half].rate) / 4;
        }
        step_to(guide, from, to, m, rate);
    }
}

/* A bridge or a tunnel, as far as the first ground that it can reach within the grade. */
static void leap_from(TarnGuide *guide, int from, int move)
{
    const TarnLand *land = guide->land;
    const Node *a = &guide->nodes[from];
    double longest_m = MAX(land->rules.max_bridge_m, land->rules.max_tunnel_m);
    int stride = moves[move][1] * guide->columns + moves[move][0];
    int steps = 1;
    for (;; steps++) {
        int to = cell_at(guide, from % guide->columns + steps * moves[move][0],
                         from / guide->columns + steps * moves[move][1]);
        double run_m = steps * guide->move_m[move];
        if (to == NONE || run_m > longest_m)
            return;
        if (fabs(guide->nodes[to].surface - a->surface) <= land->search_grade * run_m)
            break;
    }
    if (steps < 2 || guide->nodes[from + steps * stride].settled)
        return;
    double end_z = guide->nodes[from + steps * stride].surface;
    double cost = a->rate;
    for (int i = 1; i < steps; i++) {
        const Node *over = &guide->nodes[from + i * stride];
        TarnSpot spot = {over->surface, .share = 1};
        cost += over->rate - 1 +
                tarn_land_rate(land, &spot, a->surface + (end_z - a->surface) * i / steps);
    }
    offer(guide, from, from + steps * stride, a->cost + cost * guide->move_m[move], end_z,
          steps * guide->move_m[move], move);
}

static double junction_cost(const TarnGuide *guide)
{
    return 3 * guide->land->apart_m;
}

static void join_roads(TarnGuide *guide, int from)
{
    const Node *node = &guide->nodes[from];
    TarnLinePoint here = place_of(guide, from);
    for (int i = node->stop; i != NONE; i = g_array_index(guide->stops, Stop, i).next_in_cell) {
        const Stop *stop = &g_array_index(guide->stops, Stop, i);
        double run_m = tarn_apart_m(&here, &stop->at);
        if (stop->junction)
            offer(guide, from, guide->cells + i,
                  node->cost - node->owed + junction_cost(guide) + run_m * node->rate +
                      fabs(node->z - stop->at.z) * climb_price(guide, node),
                  stop->at.z, run_m, NONE);
    }
}

static void follow_roads(TarnGuide *guide, int from)
{
    int index = from - guide->cells;
    const Stop *stops = &g_array_index(guide->stops, Stop, 0);
    const Stop *stop = &stops[index];
    double cost = guide->nodes[from].cost;
    double rate = 1.5 * pow(1 - 0.9 * guide->land->rules.attraction, 2);
    for (int other = MAX(index - 1, 0); other <= index + !stop->ends_path; other++) {
        double run_m = tarn_apart_m(&stop->at, &stops[other].at);
        if (other > index || !stops[other].ends_path)
            offer(guide, from, guide->cells + other, cost + run_m * rate, stops[other].at.z, run_m,
                  NONE);
    }
    if (stop->cell == NONE)
        return;
    const Node *cell = &guide->nodes[stop->cell];
    for (int other = cell->stop; other != NONE; other = stops[other].next_in_cell)
        if (tarn_apart_m(&stop->at, &stops[other].at) < 0.01)
            offer(guide, from, guide->cells + other, cost, stops[other].at.z, 0, NONE);
    TarnLinePoint middle = place_of(guide, stop->cell);
    double run_m = tarn_apart_m(&stop->at, &middle);
    if (stop->junction)
        offer(guide, from, stop->cell, cost + junction_cost(guide) + run_m * cell->rate, stop->at.z,
              run_m, NONE);
}

/* The node that a leg's end stands on: a road's, if it lies on one. */
static int node_under(const TarnGuide *guide, TarnLinePoint end)
{
    int found = cell_near(guide, end.x, end.y);
    double least_m = guide->land->clear_m;
    for (guint i = 0; i + 1 < guide->stops->len; i++) {
        const Stop *stop = &g_array_index(guide->stops, Stop, i);
        double share = tarn_share_nearest(&stop->at, &stop[1].at, end.x, end.y);
        TarnLinePoint at = tarn_point_between(&stop->at, &stop[1].at, share);
        if (stop->ends_path || !stop->junction || tarn_apart_m(&at, &end) >= least_m)
            continue;
        least_m = tarn_apart_m(&at, &end);
        found = guide->cells + (int)i + (share > 0.5);
    }
    return found;
}

static void spread(TarnGuide *guide)
{
    int start = node_under(guide, guide->from);
    offer(guide, NONE, node_under(guide, guide->to), 0, guide->to.z, 0, NONE);
    while (guide->queue.count) {
        int i = tarn_queue_take(&guide->queue, NULL);
        if (guide->nodes[i].settled)
            continue;
        guide->nodes[i].settled = true;
        if (guide->stops->len && i == start)
            return; /* only its way is wanted */
        if (i >= guide->cells) {
            follow_roads(guide, i);
            continue;
        }
        step_from(guide, i);
        join_roads(guide, i);
        /* Each node tries two directions, and its neighbours the others. */
        int move = (i % guide->columns + i / guide->columns * 3) % (MOVES / 2);
        leap_from(guide, i, move);
        leap_from(guide, i, move + MOVES / 2);
    }
}

/* How the cost changes straight up the slope says what height is worth there. */
static void price_heights(TarnGuide *guide)
{
    for (int i = 0; i < guide->cells; i++) {
        int column = i % guide->columns;
        int row = i / guide->columns;
        const int sides[2][2] = {
            {i - (column > 0), i + (column + 1 < guide->columns)},
            {i - (row > 0) * guide->columns, i + (row + 1 < guide->rows) * guide->columns}};
        double product = 0;
        double square = pow(4 * guide->land->search_grade * guide->cell_m[0], 2);
        for (int axis = 0; axis < 2; axis++) {
            const Node *a = &guide->nodes[sides[axis][0]];
            const Node *b = &guide->nodes[sides[axis][1]];
            product += (b->cost - a->cost) * (b->surface - a->surface);
            square += (b->surface - a->surface) * (b->surface - a->surface);
        }
        double most = 2 * climb_price(guide, &guide->nodes[i]);
        guide->nodes[i].per_m = (float)CLAMP(product / square, -most, most);
    }
}

TarnGuide *tarn_guide_new(const TarnLand *land, TarnLinePoint from, TarnLinePoint to,
                          const TarnShapes *roads)
{
    TarnGuide *guide = g_new(TarnGuide, 1);
    *guide = (TarnGuide){land, from, to, .stops = g_array_new(FALSE, FALSE, sizeof(Stop))};
    lay_grid(guide);
    add_stops(guide, roads);
    add_nodes(guide);
    spread(guide);
    if (!guide->stops->len)
        price_heights(guide);
    return guide;
}

void tarn_guide_free(TarnGuide *guide)
{
    g_array_unref(guide->stops);
    g_free(guide->nodes);
    tarn_queue_clear(&guide->queue);
    g_free(guide);
}

TarnOutlook tarn_guide_at(const TarnGuide *guide, double x_m, double y_m)
{
    double x = (x_m - guide->low[0]) / guide->cell_m[0];
    double y = (y_m - guide->low[1]) / guide->cell_m[1];
    if (!(x > -1e-6 && y > -1e-6 && x < guide->columns - 0.999999 && y < guide->rows - 0.999999))
        return (TarnOutlook){INFINITY};
    int column = MIN((int)x, guide->columns - 2);
    int row = MIN((int)y, guide->rows - 2);
    x -= column;
    y -= row;
    TarnOutlook outlook = {0};
    for (int corner = 0; corner < 4; corner++) {
        const Node *node = &guide->nodes[(row + corner / 2) * guide->columns + column + corner % 2];
        double weight = (corner % 2 ? x : 1 - x) * (corner / 2 ? y : 1 - y);
        outlook.cost += weight * node->cost;
        outlook.length_m += weight * node->length_m;
        outlook.ground += weight * node->surface;
        outlook.per_m += weight * node->per_m;
    }
    return outlook;
}

GArray *tarn_guide_way(const TarnGuide *guide)
{
    GArray *way = g_array_new(FALSE, FALSE, sizeof(TarnGuideStep));
    for (int i = node_under(guide, guide->from); i != NONE; i = guide->nodes[i].next) {
        TarnGuideStep step = {place_of(guide, i), guide->nodes[i].cost, guide->nodes[i].length_m,
                              i >= guide->cells};
        g_array_append_val(way, step);
    }
    /* What a node owes is only an estimate, so the cost may waver on the way down. */
    for (guint i = 1; i < way->len; i++) {
        TarnGuideStep *step = &g_array_index(way, TarnGuideStep, i);
        step->cost = MIN(step->cost, step[-1].cost);
    }
    return way;
}
