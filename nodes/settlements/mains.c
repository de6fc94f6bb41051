/* A settlement's skeleton: the roads that arrive, its square, its main streets and its quay. */
#include "core/geometry/bezier.h"
#include "nodes/settlements/steps.h"

static bool is_within(const TownPlan *plan, Xy place, double share)
{
    return xy_distance(place, plan->brief.centre) <= share * plan->brief.radius_m &&
           town_land_holds(&plan->land, place, 0);
}

static bool ends_alone(const TarnShapes *roads, guint feature, const double *at)
{
    for (guint i = 0; i < roads->features->len; i++) {
        const TarnFeature *other = tarn_shapes_feature(roads, i);
        const TarnKnot *knots = tarn_path_knots(roads, other);
        for (guint k = 0; k < other->count && i != feature; k += other->count - 1)
            if (hypot(knots[k].at[0] - at[0], knots[k].at[1] - at[1]) < 1)
                return false;
    }
    return true;
}

/* Whether a road's end heads for the centre, and stops before it. */
static bool arrives_short(const TownPlan *plan, Xy end, Xy before)
{
    double away_m = xy_distance(end, plan->brief.centre);
    return away_m > plan->character.square_m && away_m < xy_distance(before, plan->brief.centre) &&
           is_within(plan, end, 1 + town_hinterland_m(&plan->brief) / plan->brief.radius_m);
}

static void lay_road(TownPlan *plan, const TarnShapes *roads, guint feature, GArray *loose_ends)
{
    const TarnFeature *road = tarn_shapes_feature(roads, feature);
    g_autoptr(GArray) stations = tarn_path_stations(tarn_path_knots(roads, road), road->count, 4);
    g_autoptr(GArray) line = town_line_new();
    g_autoptr(GArray) heights = g_array_new(FALSE, FALSE, sizeof(double));
    TownEdge model = {g_str_hash(road->id ? road->id : ""), RANK_MAIN, road->footing,
                      .given = true};
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *station = &g_array_index(stations, TarnStation, i);
        Xy place = xy_of(station->at);
        bool last = i + 1 == stations->len;
        bool inside = is_within(plan, place, 1);
        if (inside && (last || !line->len ||
                       xy_distance(place, town_points(line)[line->len - 1]) > 0.7 * TOWN_STEP_M)) {
            town_line_add(line, place);
            g_array_append_val(heights, station->at[2]);
            model.width_m = station->width_m;
        }
        if ((last || !inside) && line->len) {
            town_network_lay(&plan->network, line,
                             road->draped ? NULL : (double *)(void *)heights->data, &model);
            g_array_set_size(line, 0);
            g_array_set_size(heights, 0);
        }
        const double *back = station[last ? -1 : 1].at;
        if ((last || i == 0) && arrives_short(plan, place, xy_of(back)) &&
            ends_alone(roads, feature, station->at))
            town_line_add(loose_ends, place);
    }
}

void town_lay_roads(TownPlan *plan, const TarnShapes *roads, GArray *loose_ends)
{
    for (guint i = 0; roads && i < roads->features->len; i++)
        if (tarn_box_touches(tarn_shapes_feature(roads, i)->bounds, plan->land.bounds))
            lay_road(plan, roads, i, loose_ends);
}

static bool suits_a_square(const TownPlan *plan, const TownOblong *square)
{
    Xy corners[4];
    tarn_town_oblong_corners(square, corners);
    for (int i = 0; i < 16; i++) {
        Xy place = xy_mix(corners[i / 4], corners[(i / 4 + 1) % 4], i % 4 / 4.0);
        if (town_land_at(&plan->land, LAND_SHORE, place) < 10 || !is_within(plan, place, 0.6) ||
            town_land_at(&plan->land, LAND_RAILWAY, place) < 12 ||
            fabs(town_land_at(&plan->land, LAND_HEIGHT, place) -
                 town_land_at(&plan->land, LAND_HEIGHT, square->centre)) > 4.5)
            return false;
    }
    return true;
}

/* It lies along the contours, and gives way to water and to a road by moving aside or shrinking. */
static TownOblong find_square(const TownPlan *plan)
{
    const TownBrief *brief = &plan->brief;
    Xy uphill = town_layer_gradient(&plan->land, plan->land.layers[LAND_HEIGHT], brief->centre);
    Xy along = xy_length(uphill) > 0.06 ? xy_left(xy_unit(uphill))
                                        : xy_bearing(180 * town_chance(brief->seed, 1));
    TownHit road = town_network_nearest(&plan->network, brief->centre, 40);
    if (road.edge >= 0)
        along = town_edge_direction(&plan->network, road.edge);
    else if (plan->character.pattern == PATTERN_GRID)
        along = xy_bearing(brief->grid_deg);
    for (int shrink = 0; shrink < 4; shrink++)
        for (int shift = 0; shift < 9; shift++) {
            double length_m = plan->character.square_m * pow(0.85, shrink);
            TownOblong square = {road.at, along, length_m, MAX(length_m * 0.75, 20)};
            square.depth_m = MAX(square.depth_m * pow(0.85, shrink), 18);
            if (shift)
                square.centre = xy_step(square.centre, xy_turn(along, shift * G_PI / 4), 28);
            if (suits_a_square(plan, &square))
                return square;
        }
    return (TownOblong){brief->centre, along};
}

void town_lay_square(TownPlan *plan)
{
    plan->square = find_square(plan);
    if (plan->square.width_m == 0)
        return;
    Xy corners[4];
    tarn_town_oblong_corners(&plan->square, corners);
    double skew_m = town_is_planned(plan->character.pattern) ? 0 : plan->square.depth_m / 8;
    for (uint32_t i = 0; i < 4; i++)
        corners[i] =
            xy_step(corners[i], xy_bearing(360 * town_chance(plan->brief.seed, 2 + i)), skew_m);
    for (uint32_t i = 0; i < 4; i++) {
        g_autoptr(GArray) side = town_line_new();
        town_line_add(side, corners[i]);
        town_line_add(side, corners[(i + 1) % 4]);
        town_line_respace(side, TOWN_STEP_M);
        town_network_lay(&plan->network, side, NULL,
                         &(TownEdge){town_hash(plan->brief.seed, 10 + i), RANK_STREET});
    }
    /* Roads run round it, not over it. */
    TownOblong inside = plan->square;
    inside.width_m -= 2 * skew_m + 1;
    inside.depth_m -= 2 * skew_m + 1;
    for (int edge = 0; edge < town_edge_count(&plan->network); edge++)
        if (town_edge(&plan->network, edge)->given && !town_edge(&plan->network, edge)->gone &&
            town_oblong_distance_m(&inside, town_edge_middle(&plan->network, edge)) == 0)
            town_network_remove(&plan->network, edge);
}

/* Lays a line from its outer end until, from its first-th point on, it meets a street. */
static void lay_inward(TownPlan *plan, GArray *line, guint first, uint32_t street)
{
    TownNetwork *network = &plan->network;
    Xy *points = town_points(line);
    for (guint i = first; i < line->len; i++) {
        TownHit hit = town_network_nearest(network, points[i], 16);
        if (hit.edge < 0)
            continue;
        if (i < 4 && !first)
            return;
        /* It merges some way on, as roads do, unless a junction is at hand. */
        int junction = town_network_junction(network, hit.at, 14);
        TownHit merge = town_network_nearest(network, points[MIN(i + 2, line->len - 1)], 24);
        g_autoptr(GArray) end = town_line_new();
        town_line_add(end, points[i - 1]);
        town_line_add(end, junction >= 0     ? town_vertex(network, junction)->at
                           : merge.edge >= 0 ? merge.at
                                             : hit.at);
        town_line_respace(end, TOWN_STEP_M);
        g_array_append_vals(g_array_set_size(line, i - 1), end->data, end->len);
        break;
    }
    town_network_lay(network, line, NULL, &(TownEdge){street, RANK_MAIN});
}

/* The cell that is farthest out in about this direction, for the least trouble. */
static int find_way_out(const TownPlan *plan, const TownRoutes *routes, Xy direction, double fan)
{
    const TownLand *land = &plan->land;
    int best = -1;
    double best_score = -INFINITY;
    for (int ray = -6; ray <= 6; ray++)
        for (int ring = 4; ring <= 20; ring++) {
            double radius_m = (plan->brief.radius_m - land->cell_m) * ring / 20;
            Xy place = xy_step(plan->brief.centre, xy_turn(direction, fan * ray / 6), radius_m);
            int cell = town_land_cell(land, place);
            double score = radius_m * (1 - 0.012 * abs(ray)) - 0.09 * routes->cost[cell];
            if (score > best_score && land->layers[LAND_SHORE][cell] > 12 &&
                town_land_holds(land, place, 0)) {
                best_score = score;
                best = cell;
            }
        }
    return best_score > 0 ? best : -1;
}

static void lay_spoke(TownPlan *plan, const TownRoutes *routes, uint32_t number, int count)
{
    const TownBrief *brief = &plan->brief;
    bool planned = town_is_planned(plan->character.pattern);
    double turns = number + (planned ? 0 : 0.5 * town_chance(brief->seed, 20 + number));
    Xy direction = xy_turn(plan->square.along, 2 * G_PI * turns / count);
    int cell = find_way_out(plan, routes, direction, (planned ? 0.1 : 0.7) * G_PI / count);
    if (cell < 0)
        return;
    Xy end = town_land_place(&plan->land, cell);
    double apart_m = 0.8 * G_PI / count * xy_distance(end, brief->centre);
    if (town_network_nearest(&plan->network, end, apart_m).edge >= 0)
        return;
    g_autoptr(GArray) line = town_routes_line(routes, cell);
    lay_inward(plan, line, 0, town_hash(brief->seed, 100 + number));
}

static void lay_link(TownPlan *plan, Xy road_end)
{
    g_autofree bool *goals = g_new0(bool, (size_t)town_land_count(&plan->land));
    goals[town_land_cell(&plan->land, road_end)] = true;
    g_autoptr(TownRoutes) routes =
        town_routes_new(plan, plan->brief.centre, goals, plan->brief.steady);
    if (routes->reached < 0)
        return;
    g_autoptr(GArray) line = town_routes_line(routes, routes->reached);
    town_points(line)[0] = road_end;
    lay_inward(plan, line, 3, town_hash_place(plan->brief.seed, road_end, 50));
}

void town_lay_mains(TownPlan *plan, const TownRoutes *routes, const GArray *loose_ends)
{
    enum { MOST_SPOKES = 16, MOST_LINKS = 12 };
    for (guint i = 0; i < MIN(loose_ends->len, MOST_LINKS); i++)
        lay_link(plan, town_points(loose_ends)[i]);
    int count = MAX(plan->character.spokes, (int)MIN(plan->brief.radius_m / 190, MOST_SPOKES));
    if (plan->character.pattern == PATTERN_GRID)
        count = 4;
    /* Every other one first, so that the rest fork from them. */
    for (int first = 0; first < 2; first++)
        for (int i = first; i < count; i += 2)
            lay_spoke(plan, routes, (uint32_t)i, count);
}

static Xy inland_at(const TownLand *land, Xy place)
{
    return xy_unit(town_layer_gradient(land, land->layers[LAND_SHORE], place));
}

static Xy onto_quay(const TownLand *land, Xy place)
{
    static const double quay_m = 11;
    for (int i = 0; i < 3; i++)
        place =
            xy_step(place, inland_at(land, place), quay_m - town_land_at(land, LAND_SHORE, place));
    return place;
}

static void lay_pier(TownPlan *plan, Xy root, uint32_t street)
{
    Xy seaward = xy_scale(inland_at(&plan->land, root), -1);
    double length_m = 40 + 30 * town_chance(street, 0);
    Xy tip = xy_step(root, seaward, length_m);
    if (town_land_at(&plan->land, LAND_SHORE, tip) > -0.55 * length_m || !is_within(plan, tip, 1) ||
        town_land_at(&plan->land, LAND_HEIGHT, root) >
            town_land_at(&plan->land, LAND_HEIGHT, tip) + 6 ||
        town_network_nearest(&plan->network, tip, 30).edge >= 0)
        return;
    g_autoptr(GArray) line = town_line_new();
    town_line_add(line, root);
    town_line_add(line, tip);
    town_line_respace(line, TOWN_STEP_M);
    town_network_lay(&plan->network, line, NULL, &(TownEdge){street, RANK_PIER});
}

void town_lay_harbour(TownPlan *plan)
{
    const TownLand *land = &plan->land;
    if (town_land_at(land, LAND_SHORE, plan->brief.centre) > 0.7 * plan->brief.radius_m)
        return;
    Xy start = onto_quay(land, plan->brief.centre);
    for (int way = -1; way <= 1; way += 2) {
        g_autoptr(GArray) line = town_line_new();
        uint32_t street = town_hash(plan->brief.seed, (uint32_t)(201 + way));
        for (Xy place = start; line->len * TOWN_STEP_M < plan->brief.radius_m;) {
            town_line_add(line, place);
            Xy next = onto_quay(
                land, xy_step(place, xy_left(inland_at(land, place)), (double)way * TOWN_STEP_M));
            double rise_m =
                town_land_at(land, LAND_HEIGHT, next) - town_land_at(land, LAND_HEIGHT, place);
            if (town_land_at(land, LAND_DENSITY, next) < 1.3 * TOWN_EDGE_DENSITY ||
                !is_within(plan, next, 1) ||
                fabs(rise_m) > 2 * TOWN_STEP_M * plan->brief.max_grade ||
                xy_distance(next, place) > 2 * TOWN_STEP_M || xy_distance(next, place) < 3 ||
                (line->len > 3 && xy_distance(next, town_points(line)[line->len - 3]) < 15))
                break;
            place = next;
        }
        town_network_lay(&plan->network, line, NULL, &(TownEdge){street, RANK_STREET});
        for (guint i = 3; i < MIN(line->len, 24); i += 6)
            lay_pier(plan, town_points(line)[i], town_hash(street, i));
    }
}
