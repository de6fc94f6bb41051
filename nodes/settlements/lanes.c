/* Lesser streets sprout from those that exist, nearest the centre first, and follow the grain until
 * they meet another or crowd one (Jobard and Lefer 1997). So they are connected from the start. */
#include "nodes/queue.h"
#include "nodes/settlements/steps.h"

typedef struct {
    TownPlan *plan;
    const float *weights;
    TownRank rank;
    GArray *bridges; /* Xy */
} Grower;

/* A stretch of street from one junction toward the next. */
typedef struct {
    GArray *line;
    Xy heading;
    uint32_t street, parent;
    double swerve; /* the turn a step by which it first pulls away from its parent on a hillside */
    bool leapt;
} Run;

typedef enum { RUN_ON, RUN_JOINED, RUN_STOPPED } RunEnd;

static const double least_density[] = {
    [RANK_STREET] = 0.17, [RANK_LANE] = 0.235, [RANK_TRACK] = -1};

static double layer_at(const Grower *grower, TownLayer layer, Xy place)
{
    return town_land_at(&grower->plan->land, layer, place);
}

static Xy uphill_at(const Grower *grower, Xy place)
{
    return town_layer_gradient(&grower->plan->land, town_plan_heights(grower->plan), place);
}

static Xy last_of(const Run *run)
{
    return town_points(run->line)[run->line->len - 1];
}

/* Of the grain's four directions, the nearest to heading. */
static Xy grain_near(const Grower *grower, Xy place, Xy heading)
{
    double angle =
        atan2(layer_at(grower, LAND_FOUR_Y, place), layer_at(grower, LAND_FOUR_X, place)) / 4;
    Xy best = xy_turn((Xy){1, 0}, angle);
    if (fabs(xy_cross(best, heading)) > fabs(xy_dot(best, heading)))
        best = xy_left(best);
    return xy_scale(best, xy_dot(best, heading) < 0 ? -1 : 1);
}

/* How far a street of this rank that runs this way should be from the next. */
static double spacing_m(const Grower *grower, TownRank rank, Xy place, Xy heading)
{
    if (rank == RANK_TRACK)
        return 230;
    Xy two = {layer_at(grower, LAND_TWO_X, place), layer_at(grower, LAND_TWO_Y, place)};
    double across = town_ramp(0.5, -0.5, xy_dot(two, xy_times(heading, heading)));
    return layer_at(grower, LAND_BLOCK, place) * town_mix(1, 1.55, across) *
           (rank == RANK_STREET ? town_mix(3.1, 2.1, across) : 1);
}

static bool is_crowded(const Grower *grower, const Run *run, Xy place, Xy heading, double share)
{
    const TownNetwork *network = &grower->plan->network;
    double gone_m = xy_distance(town_points(run->line)[0], place);
    double reach_m = share * spacing_m(grower, grower->rank, place, heading);
    for (int side = -1; side <= 1; side += 2) {
        TownHit hit = town_network_cast(network, place, xy_scale(xy_left(heading), side), reach_m);
        if (hit.edge < 0 || layer_at(grower, LAND_SHORE, xy_mix(place, hit.at, 0.5)) < 0)
            continue;
        const TownEdge *edge = town_edge(network, hit.edge);
        bool parallel = fabs(xy_dot(heading, town_edge_direction(network, hit.edge))) > 0.72;
        bool diverging = edge->street == run->parent && gone_m < (run->swerve != 0 ? 170 : 70) &&
                         hit.away_m > (run->swerve != 0 ? 0.19 : 0.3) * gone_m;
        bool lesser = edge->rank > grower->rank &&
                      hit.away_m > share * spacing_m(grower, RANK_LANE, place, heading);
        if (parallel && !diverging && !lesser)
            return true;
    }
    return false;
}

static bool is_dry(const Grower *grower, Xy place)
{
    return layer_at(grower, LAND_SHORE, place) > 7 && layer_at(grower, LAND_RAILWAY, place) > 9;
}

static bool is_open(const Grower *grower, Xy place)
{
    const TownPlan *plan = grower->plan;
    double density = layer_at(grower, LAND_DENSITY, place);
    return town_land_holds(&plan->land, place, 6) && density > least_density[grower->rank] &&
           (grower->rank != RANK_TRACK || density < 0.3) &&
           xy_distance(place, plan->brief.centre) < plan->brief.radius_m &&
           xy_length(uphill_at(grower, place)) < (grower->rank == RANK_TRACK ? 0.45 : 0.8) &&
           town_oblong_distance_m(&plan->square, place) > 0;
}

static bool is_gentle(const Grower *grower, Xy from, Xy to)
{
    return town_excess_rise_m(grower->plan, from, to) == 0;
}

static bool is_steep(const Grower *grower, Xy place)
{
    return xy_length(uphill_at(grower, place)) > 2.1 * grower->plan->brief.max_grade;
}

/* Follows the grain, but turns aside from a slope that is too steep. */
static bool steer(const Grower *grower, Run *run)
{
    enum { SWERVING_STEPS = 9 };
    Xy place = last_of(run);
    Xy *heading = &run->heading;
    double most_turn = run->line->len == 1 ? 0.9 : 0.5;
    Xy wanted = grain_near(grower, xy_step(place, *heading, TOWN_STEP_M / 2.0), *heading);
    double turn = atan2(xy_cross(*heading, wanted), xy_dot(*heading, wanted));
    bool swerving = run->swerve != 0 && run->line->len < SWERVING_STEPS && is_steep(grower, place);
    turn = swerving ? run->swerve : CLAMP(turn, -0.3, 0.3);
    for (int i = 0; i < 17; i++) {
        int notch = (i + 1) / 2;
        double tried = turn + (i % 2 ? 0.11 : -0.11) * notch;
        Xy direction = xy_turn(*heading, tried);
        if (fabs(tried) <= most_turn &&
            is_gentle(grower, place, xy_step(place, direction, TOWN_STEP_M))) {
            *heading = direction;
            return true;
        }
    }
    return false;
}

static bool is_passable(const Grower *grower, Xy from, Xy to)
{
    int steps = (int)ceil(xy_distance(from, to) / 5);
    for (int i = 1; i <= steps; i++)
        if (!is_dry(grower, xy_mix(from, to, (double)i / steps)) ||
            (i < steps && town_oblong_distance_m(&grower->plan->square,
                                                 xy_mix(from, to, (i - 0.5) / steps)) == 0))
            return false;
    return is_gentle(grower, from, to);
}

static void run_to(Run *run, Xy end)
{
    Xy from = last_of(run);
    int steps = (int)ceil(xy_distance(from, end) / (1.3 * TOWN_STEP_M));
    for (int i = 1; i <= steps; i++)
        town_line_add(run->line, xy_mix(from, end, (double)i / steps));
}

/* Ends on a street that lies ahead within reach: at a junction, if one is near. */
static bool join_ahead(const Grower *grower, Run *run, double reach_m)
{
    const TownNetwork *network = &grower->plan->network;
    Xy from = last_of(run);
    TownHit hit = town_network_cast(network, from, run->heading, reach_m);
    if (hit.edge < 0 || town_edge(network, hit.edge)->footing != TARN_ON_GROUND ||
        town_edge(network, hit.edge)->rank == RANK_PIER)
        return false;
    double least_sine = is_steep(grower, from) ? 0.3 : 0.55;
    if (fabs(xy_cross(run->heading, town_edge_direction(network, hit.edge))) < least_sine)
        return false;
    int junction = town_network_junction(network, hit.at, 13);
    Xy end = junction < 0 ? hit.at : town_vertex(network, junction)->at;
    guint kept = run->line->len - (junction >= 0 && run->line->len > 2);
    from = town_points(run->line)[kept - 1];
    if (!is_passable(grower, from, end) || xy_distance(town_points(run->line)[0], end) < 18)
        return false;
    /* It must not arrive along a street that is there already. */
    for (int i = 0; junction >= 0 && i < town_vertex(network, junction)->degree; i++) {
        int other = town_across(network, town_vertex(network, junction)->edges[i], junction);
        if (xy_dot(xy_toward(end, from), xy_toward(end, town_vertex(network, other)->at)) > 0.87)
            return false;
    }
    g_array_set_size(run->line, kept);
    run_to(run, end);
    return true;
}

/* A street, but no lane, crosses a river or a railway, if no other does so nearby. */
static bool leap(const Grower *grower, Run *run)
{
    Xy from = last_of(run);
    for (guint i = 0; i < grower->bridges->len; i++)
        if (xy_distance(from, town_points(grower->bridges)[i]) < 220)
            return false;
    double longest_m = MIN(grower->plan->brief.max_bridge_m, 90) + 20;
    for (int length_m = 20; grower->rank == RANK_STREET && !run->leapt && length_m <= longest_m;
         length_m += 5) {
        Xy to = xy_step(from, run->heading, length_m);
        Xy middle = xy_mix(from, to, 0.5);
        if (!is_dry(grower, to))
            continue;
        bool across = layer_at(grower, LAND_SHORE, middle) < -0.25 * (length_m - 30) - 1 ||
                      (length_m <= 35 && layer_at(grower, LAND_RAILWAY, middle) < 6);
        if (!across || !is_open(grower, to) || !is_gentle(grower, from, to) ||
            layer_at(grower, LAND_DENSITY, to) < 0.3)
            return false;
        run_to(run, to);
        run->leapt = true;
        return true;
    }
    return false;
}

static RunEnd advance(const Grower *grower, Run *run)
{
    const TownNetwork *network = &grower->plan->network;
    Xy here = last_of(run);
    if (!steer(grower, run))
        return RUN_STOPPED;
    if (join_ahead(grower, run, 2.2 * TOWN_STEP_M))
        return RUN_JOINED;
    Xy next = xy_step(here, run->heading, TOWN_STEP_M);
    if (!is_dry(grower, next))
        return leap(grower, run) ? RUN_ON : RUN_STOPPED;
    if (!is_open(grower, next))
        return RUN_STOPPED;
    double clear_m = MIN((run->swerve != 0 ? 1.9 : 3) * run->line->len, 11);
    if (town_network_nearest(network, next, clear_m).edge >= 0 ||
        town_network_cast(network, here, run->heading, TOWN_STEP_M + 1).edge >= 0 ||
        is_crowded(grower, run, next, run->heading, 0.56))
        return RUN_STOPPED;
    for (guint i = 0; i + 5 < run->line->len; i++)
        if (xy_distance(next, town_points(run->line)[i]) < 25)
            return RUN_STOPPED;
    town_line_add(run->line, next);
    return RUN_ON;
}

static bool has_room(const Grower *grower, Xy place, double reach_m)
{
    return town_network_nearest(&grower->plan->network, place, reach_m).edge < 0;
}

/* Whether it would only cut a sliver off a block. */
static bool is_needless(const Grower *grower, const Run *run)
{
    if (layer_at(grower, LAND_ORDER, last_of(run)) > 0.5 && run->line->len <= 4)
        return false; /* a planned street may be this short, across a narrow block */
    guint roomy = 0;
    for (guint i = 1; i < run->line->len; i++)
        roomy += has_room(grower, town_points(run->line)[i], grower->rank == RANK_TRACK ? 50 : 19);
    return 3 * roomy < run->line->len - 1;
}

/* Returns whether it ends on another street. What is not worth laying is emptied. */
static bool trace(const Grower *grower, Run *run)
{
    enum { MOST_STEPS = 150 };
    RunEnd end = RUN_ON;
    while (end == RUN_ON && run->line->len < MOST_STEPS)
        end = advance(grower, run);
    bool joined = end == RUN_JOINED || (run->line->len > 2 && join_ahead(grower, run, 55));
    guint least = 2;
    if (!joined) {
        /* A dead end must leave room for houses round it. */
        while (run->line->len > 1 && !has_room(grower, last_of(run), 26))
            g_array_set_size(run->line, run->line->len - 1);
        least = grower->rank == RANK_LANE ? 5 : grower->rank == RANK_STREET ? 9 : 14;
        least += run->swerve != 0 ? 7 : 0;
    }
    if (run->line->len < least || is_needless(grower, run))
        g_array_set_size(run->line, 0);
    return joined;
}

/* Whether a street can leave a vertex this way without grazing one that is there. */
static bool has_opening(const Grower *grower, int vertex, Xy heading)
{
    const TownNetwork *network = &grower->plan->network;
    const TownVertex *at = town_vertex(network, vertex);
    bool steep = is_steep(grower, at->at);
    for (int i = 0; i < at->degree; i++) {
        const TownEdge *edge = town_edge(network, at->edges[i]);
        Xy other = town_vertex(network, town_across(network, at->edges[i], vertex))->at;
        if (xy_dot(heading, xy_toward(at->at, other)) > (steep ? 0.975 : 0.66) ||
            edge->footing != TARN_ON_GROUND || edge->rank == RANK_PIER)
            return false;
    }
    return at->degree > 0 && at->degree < 4;
}

static bool may_sprout(const Grower *grower, Xy place)
{
    return !grower->weights || town_layer_at(&grower->plan->land, grower->weights, place) > 0.5;
}

/* Grows one street from a vertex, on over the junctions that it makes. */
static void grow_street(Grower *grower, int vertex, Xy heading, double swerve, uint32_t street)
{
    TownNetwork *network = &grower->plan->network;
    for (uint32_t stretch = 0; has_opening(grower, vertex, heading); stretch++) {
        const TownVertex *start = town_vertex(network, vertex);
        g_autoptr(GArray) line = town_line_new();
        town_line_add(line, start->at);
        Run run = {line, heading, street, town_edge(network, start->edges[0])->street,
                   stretch ? 0 : swerve};
        Xy probe = xy_step(start->at, heading, 2 * TOWN_STEP_M);
        if (!may_sprout(grower, probe) ||
            (stretch == 0 &&
             (!is_open(grower, probe) || is_crowded(grower, &run, probe, heading, 0.93))))
            return;
        bool joined = trace(grower, &run);
        if (!line->len)
            return;
        vertex = town_network_lay(network, line, NULL, &(TownEdge){street, grower->rank});
        for (guint i = 0; run.leapt && i < line->len; i++)
            if (!is_dry(grower, town_points(line)[i]))
                town_line_add(grower->bridges, town_points(line)[i]);
        heading = run.heading;
        /* Old lanes seldom cross each other; they end, and another starts a little way on. */
        double crossing = town_mix(grower->rank == RANK_STREET ? 0.85 : 0.4, 1.01,
                                   layer_at(grower, LAND_ORDER, last_of(&run)));
        if (!joined || town_chance(street, stretch) > crossing)
            return;
    }
}

static void sprout(Grower *grower, int vertex)
{
    const TownNetwork *network = &grower->plan->network;
    Xy place = town_vertex(network, vertex)->at;
    int degree = town_vertex(network, vertex)->degree;
    if (!degree || !is_dry(grower, place) ||
        layer_at(grower, LAND_DENSITY, place) < least_density[grower->rank] ||
        (degree == 2 && town_network_junction(network, place, 17) >= 0))
        return;
    uint32_t name = town_hash_place(town_hash(grower->plan->brief.seed, grower->rank), place, 4);
    double order = layer_at(grower, LAND_ORDER, place);
    if (degree > 1 && town_chance(name, 9) > town_mix(degree == 2 ? 0.75 : 0.45, 1.01, order))
        return;
    Xy heading = grain_near(grower, place, (Xy){1, 0});
    for (uint32_t way = 0; way < 4; way++) {
        grow_street(grower, vertex, heading, 0, town_hash(name, way % 2));
        heading = xy_left(heading);
    }
    /* On a hillside every street runs much the same way, so a new one forks off at the limit. */
    Xy uphill = uphill_at(grower, place);
    for (uint32_t way = 0; way < 4 && is_steep(grower, place); way++) {
        double angle =
            asin(0.95 * grower->plan->brief.max_grade / xy_length(uphill)) * (way % 2 ? 1 : -1);
        heading = xy_turn(xy_scale(xy_left(xy_unit(uphill)), way / 2 ? 1 : -1), angle);
        grow_street(grower, vertex, heading, copysign(0.1, angle), town_hash(name, 2 + way));
    }
}

static void grow_rank(Grower *grower)
{
    const TownNetwork *network = &grower->plan->network;
    g_auto(TarnQueue) queue = {0};
    for (int queued = 0;;) {
        for (; queued < town_vertex_count(network); queued++) {
            const TownVertex *vertex = town_vertex(network, queued);
            int rank = vertex->degree ? (int)town_edge(network, vertex->edges[0])->rank : 0;
            tarn_queue_add(&queue, xy_distance(vertex->at, grower->plan->brief.centre) + 90 * rank,
                           queued);
        }
        if (!queue.count)
            return;
        sprout(grower, tarn_queue_take(&queue, NULL));
    }
}

void town_grow_lanes(TownPlan *plan, const float *weights)
{
    g_autoptr(GArray) bridges = town_line_new();
    Grower grower = {plan, weights, .bridges = bridges};
    for (int edge = 0; edge < town_edge_count(&plan->network); edge++)
        if (!is_dry(&grower, town_edge_middle(&plan->network, edge)))
            town_line_add(bridges, town_edge_middle(&plan->network, edge));
    for (grower.rank = plan->brief.preset == TOWN_VILLAGE ? RANK_LANE : RANK_STREET;
         grower.rank <= RANK_TRACK; grower.rank++)
        grow_rank(&grower);
}

void town_regrow_lanes(TownPlan *plan, const float *weights)
{
    const TownLand *land = &plan->land;
    TownNetwork *network = &plan->network;
    for (int i = 0; i < town_edge_count(network); i++) {
        Xy place = town_edge_middle(network, i);
        TownRank rank = town_edge(network, i)->rank;
        if (!town_edge(network, i)->gone && rank != RANK_MAIN && rank != RANK_PIER &&
            town_layer_at(land, weights, place) > 0.5 &&
            town_land_at(land, LAND_SHORE, place) > 14 &&
            town_oblong_distance_m(&plan->square, place) > plan->square.depth_m / 6)
            town_network_remove(network, i);
    }
    town_grow_lanes(plan, weights);
    town_connect(plan, true);
    town_prune_stubs(plan);
}
