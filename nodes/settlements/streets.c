/* From a graph of lines to streets, with widths, bridges and heights. */
#include "nodes/queue.h"
#include "nodes/settlements/steps.h"

static void dress(TownPlan *plan, int number)
{
    static const double carriageways_m[RANKS] = {8, 6, 4.6, 3.2, 4.5};
    static const double sidewalks_m[RANKS] = {2, 1.5, 1};
    const TownNetwork *network = &plan->network;
    TownEdge *edge = town_edge(network, number);
    double density = town_land_at(&plan->land, LAND_DENSITY, town_edge_middle(network, number));
    bool paved =
        plan->brief.preset != TOWN_VILLAGE && density > (edge->rank == RANK_LANE ? 0.5 : 0.32);
    double breadth = plan->character.breadth;
    edge->sidewalk_m = paved ? (float)(round(10 * sidewalks_m[edge->rank] * breadth) / 10) : 0;
    double carriageway_m = MAX(round(10 * carriageways_m[edge->rank] * breadth) / 10, 3);
    edge->width_m = (float)MAX(carriageway_m, edge->width_m) + 2 * edge->sidewalk_m;
    for (int i = 0; i <= 4 && !edge->given; i++) {
        Xy place =
            xy_mix(town_edge_end(network, number, 0), town_edge_end(network, number, 1), i / 4.0);
        if (town_land_at(&plan->land, LAND_SHORE, place) < 1.5 ||
            town_ground_at(&plan->land, place) < plan->land.sea_level_m)
            edge->footing = TARN_ON_BRIDGE;
    }
}

/* Lowers the values until none rises above its neighbour's by more than the grade allows. */
static void cap_rises(const TownNetwork *network, double *values, double grade)
{
    g_auto(TarnQueue) queue = {0};
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++)
        if (isfinite(values[vertex]))
            tarn_queue_add(&queue, values[vertex], vertex);
    while (queue.count) {
        int from = tarn_queue_take(&queue, NULL);
        const TownVertex *vertex = town_vertex(network, from);
        for (int i = 0; i < vertex->degree; i++) {
            int to = town_across(network, vertex->edges[i], from);
            double most =
                values[from] + grade * xy_distance(vertex->at, town_vertex(network, to)->at);
            if (most < values[to]) {
                values[to] = most;
                tarn_queue_add(&queue, most, to);
            }
        }
    }
}

/* The least height of a vertex: clear of the water. */
static double floor_at(const TownPlan *plan, const TownVertex *vertex, bool *aloft)
{
    int bridges = 0;
    bool pier = false;
    for (int i = 0; i < vertex->degree; i++) {
        bridges += town_edge(&plan->network, vertex->edges[i])->footing == TARN_ON_BRIDGE;
        pier |= town_edge(&plan->network, vertex->edges[i])->rank == RANK_PIER;
    }
    *aloft = bridges && bridges == vertex->degree;
    return *aloft ? town_land_at(&plan->land, LAND_HEIGHT, vertex->at) + (pier ? 1.2 : 2)
                  : plan->land.sea_level_m + 0.3;
}

static void ease_heights(const TownPlan *plan, const double *floors, const bool *aloft)
{
    const TownNetwork *network = &plan->network;
    for (int pass = 0; pass < 30; pass++)
        for (int number = 0; number < town_vertex_count(network); number++) {
            TownVertex *vertex = town_vertex(network, number);
            if (vertex->fixed || vertex->degree < 2 || (pass > 1 && !aloft[number]))
                continue;
            double sum = 0;
            double total = 0;
            for (int i = 0; i < vertex->degree; i++) {
                const TownVertex *other =
                    town_vertex(network, town_across(network, vertex->edges[i], number));
                double weight = 1 / xy_distance(other->at, vertex->at);
                sum += weight * other->z;
                total += weight;
            }
            vertex->z =
                MAX(town_mix(vertex->z, sum / total, aloft[number] ? 1 : 0.5), floors[number]);
        }
}

/* Cutting alone keeps the grade, and so does filling alone, and so their mean does too. It is then
 * held between what the water and the arriving roads allow, which keep the grade likewise. */
static void set_heights(const TownPlan *plan)
{
    enum { CUT, FILLED, CEILING, FLOOR, BOUNDS }; /* the second and the last are negated */
    const TownNetwork *network = &plan->network;
    size_t count = network->vertices->len;
    g_autofree double *all = g_new0(double, BOUNDS *count + 1);
    g_autofree bool *aloft = g_new0(bool, count + 1);
    double *bounds[BOUNDS] = {all, all + count, all + 2 * count, all + 3 * count};
    for (int i = 0; i < (int)count; i++) {
        TownVertex *vertex = town_vertex(network, i);
        bounds[FLOOR][i] = floor_at(plan, vertex, &aloft[i]);
        if (!vertex->fixed)
            vertex->z = fmax(town_land_at(&plan->land, LAND_HEIGHT, vertex->at), bounds[FLOOR][i]);
    }
    ease_heights(plan, bounds[FLOOR], aloft);
    for (int i = 0; i < (int)count; i++) {
        const TownVertex *vertex = town_vertex(network, i);
        bounds[CUT][i] = vertex->z;
        bounds[FILLED][i] = -vertex->z;
        bounds[CEILING][i] = vertex->fixed ? vertex->z : INFINITY;
        bounds[FLOOR][i] = vertex->fixed ? -vertex->z : -bounds[FLOOR][i];
    }
    for (int i = 0; i < BOUNDS; i++)
        cap_rises(network, bounds[i], 0.985 * plan->brief.max_grade);
    for (int i = 0; i < (int)count; i++) {
        double mean = (bounds[CUT][i] - bounds[FILLED][i]) / 2;
        if (!town_vertex(network, i)->fixed)
            town_vertex(network, i)->z = fmin(fmax(mean, -bounds[FLOOR][i]), bounds[CEILING][i]);
    }
}

void town_finish_streets(TownPlan *plan)
{
    for (int edge = 0; edge < town_edge_count(&plan->network); edge++)
        if (!town_edge(&plan->network, edge)->gone)
            dress(plan, edge);
    set_heights(plan);
}

static bool are_alike(const TownEdge *a, const TownEdge *b)
{
    return a->rank == b->rank && a->footing == b->footing && a->width_m == b->width_m &&
           a->given == b->given && a->street == b->street;
}

static void add_knot(GArray *knots, const TownVertex *vertex, const TownEdge *edge)
{
    TarnKnot knot = {{vertex->at.x, vertex->at.y, vertex->z}, .width_m = edge->width_m};
    g_array_append_val(knots, knot);
}

static void add_path(const TownNetwork *network, int edge, bool *done, TarnShapes *paths)
{
    const TownEdge *model = town_edge(network, edge);
    int vertex = model->ends[0];
    for (int first = edge, before;
         (before = town_onward(network, edge, vertex)) >= 0 && before != first && !done[before] &&
         are_alike(model, town_edge(network, before));
         edge = before)
        vertex = town_across(network, before, vertex);
    g_autofree char *id = g_strdup_printf("%08x-%08x", model->street,
                                          town_hash_place(0, town_edge_middle(network, edge), 0.1));
    g_autoptr(GArray) knots = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
    add_knot(knots, town_vertex(network, vertex), model);
    for (; edge >= 0 && !done[edge] && are_alike(model, town_edge(network, edge));
         edge = town_onward(network, edge, vertex)) {
        done[edge] = true;
        vertex = town_across(network, edge, vertex);
        add_knot(knots, town_vertex(network, vertex), model);
    }
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&attributes, "type", "street");
    tarn_object_add_text(&attributes, "class", tarn_town_ranks[model->rank].key);
    tarn_object_add_number(&attributes, "width_m", round(model->width_m * 100.0) / 100);
    tarn_object_add_number(&attributes, "sidewalk_m", round(model->sidewalk_m * 100.0) / 100);
    if (model->given)
        tarn_object_add(&attributes, "arrives", g_variant_new_boolean(true));
    tarn_shapes_add_path(paths, id, g_variant_builder_end(&attributes),
                         (TarnKnot *)(void *)knots->data, knots->len)
        ->footing = model->footing;
}

TarnShapes *town_plan_streets(const TownPlan *plan)
{
    const TownNetwork *network = &plan->network;
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    g_autofree bool *done = g_new0(bool, network->edges->len + 1);
    for (int edge = 0; edge < town_edge_count(network); edge++)
        if (!done[edge] && !town_edge(network, edge)->gone)
            add_path(network, edge, done, paths);
    return paths;
}
