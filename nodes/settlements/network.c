#include "nodes/settlements/network.h"

const TarnChoice tarn_town_ranks[] = {{"main", N_("Main street")}, {"street", N_("Street")},
                                      {"lane", N_("Lane")},        {"track", N_("Track")},
                                      {"pier", N_("Pier")},        {0}};

static const double snap_m = 1.5; /* nearer things are the same */

void town_network_init(TownNetwork *network, TarnBox bounds)
{
    *network =
        (TownNetwork){g_array_new(FALSE, FALSE, sizeof(TownVertex)),
                      g_array_new(FALSE, FALSE, sizeof(TownEdge)), town_bins_new(bounds, 24)};
}

static void file_edge(TownNetwork *network, int edge)
{
    town_bins_add(network->bins,
                  xy_box(town_edge_end(network, edge, 0), town_edge_end(network, edge, 1), 0),
                  edge);
}

void town_network_copy(TownNetwork *network, const TownNetwork *from, TarnBox bounds)
{
    town_network_init(network, bounds);
    g_array_append_vals(network->vertices, from->vertices->data, from->vertices->len);
    g_array_append_vals(network->edges, from->edges->data, from->edges->len);
    for (int edge = 0; edge < town_edge_count(network); edge++)
        if (!town_edge(network, edge)->gone)
            file_edge(network, edge);
}

void town_network_clear(TownNetwork *network)
{
    g_array_unref(network->vertices);
    g_array_unref(network->edges);
    town_bins_free(network->bins);
}

int town_onward(const TownNetwork *network, int edge, int vertex)
{
    const TownVertex *at = town_vertex(network, vertex);
    return at->degree == 2 ? at->edges[0] + at->edges[1] - edge : -1;
}

static int add_vertex(TownNetwork *network, Xy place)
{
    g_array_append_vals(network->vertices, &(TownVertex){place}, 1);
    return town_vertex_count(network) - 1;
}

static void add_edge(TownNetwork *network, int from, int to, TownEdge edge)
{
    TownVertex *ends[] = {town_vertex(network, from), town_vertex(network, to)};
    if (from == to || MAX(ends[0]->degree, ends[1]->degree) == TOWN_MOST_EDGES)
        return;
    for (int i = 0; i < ends[0]->degree; i++)
        if (town_across(network, ends[0]->edges[i], from) == to)
            return;
    edge.ends[0] = from;
    edge.ends[1] = to;
    edge.gone = false;
    for (int end = 0; end < 2; end++)
        ends[end]->edges[ends[end]->degree++] = town_edge_count(network);
    g_array_append_val(network->edges, edge);
    file_edge(network, town_edge_count(network) - 1);
}

void town_network_remove(TownNetwork *network, int edge)
{
    town_edge(network, edge)->gone = true;
    for (int end = 0; end < 2; end++) {
        TownVertex *vertex = town_vertex(network, town_edge(network, edge)->ends[end]);
        for (int i = 0; i < vertex->degree; i++)
            if (vertex->edges[i] == edge)
                vertex->edges[i] = vertex->edges[--vertex->degree];
    }
}

/* The vertex at a place on an edge: one of its ends, or a new one that splits it. */
static int vertex_on(TownNetwork *network, int edge, Xy place)
{
    TownEdge old = *town_edge(network, edge);
    TownVertex ends[] = {*town_vertex(network, old.ends[0]), *town_vertex(network, old.ends[1])};
    double away_m[] = {xy_distance(ends[0].at, place), xy_distance(ends[1].at, place)};
    if (MIN(away_m[0], away_m[1]) < snap_m)
        return old.ends[away_m[1] < away_m[0]];
    int middle = add_vertex(network, place);
    town_vertex(network, middle)->fixed = ends[0].fixed && ends[1].fixed;
    town_vertex(network, middle)->z =
        town_mix(ends[0].z, ends[1].z, away_m[0] / (away_m[0] + away_m[1]));
    town_network_remove(network, edge);
    add_edge(network, old.ends[0], middle, old);
    add_edge(network, middle, old.ends[1], old);
    return middle;
}

static int vertex_at(TownNetwork *network, Xy place)
{
    TownHit hit = town_network_nearest(network, place, snap_m);
    return hit.edge < 0 ? add_vertex(network, place) : vertex_on(network, hit.edge, hit.at);
}

/* The first edge that the way from one vertex to another crosses, or whose end it grazes. */
static TownHit first_in_the_way(const TownNetwork *network, int from, int to)
{
    Xy a = town_vertex(network, from)->at;
    Xy b = town_vertex(network, to)->at;
    TownHit first = {-1, .away_m = xy_distance(a, b)};
    TOWN_EACH(walk, network->bins, xy_box(a, b, snap_m))
    {
        const TownEdge *edge = town_edge(network, walk.item);
        bool apart = !edge->gone;
        for (int end = 0; end < 2 && !edge->gone; end++) {
            Xy at = town_edge_end(network, walk.item, end);
            if (edge->ends[end] == from || edge->ends[end] == to)
                apart = false;
            else if (xy_distance(at, xy_on_segment(at, a, b)) < snap_m / 2 &&
                     xy_distance(a, at) < first.away_m && xy_distance(at, b) < xy_distance(a, b))
                first = (TownHit){walk.item, at, xy_distance(a, at)};
        }
        double t = apart ? xy_crossing(a, b, town_edge_end(network, walk.item, 0),
                                       town_edge_end(network, walk.item, 1))
                         : -1;
        if (t >= 0 && t * xy_distance(a, b) < first.away_m)
            first = (TownHit){walk.item, xy_mix(a, b, t), t * xy_distance(a, b)};
    }
    return first;
}

static void join(TownNetwork *network, int from, int to, const TownEdge *model)
{
    enum { MOST_CROSSINGS = 32 };
    for (int i = 0; i < MOST_CROSSINGS && from != to; i++) {
        TownHit hit = first_in_the_way(network, from, to);
        int next = hit.edge < 0 ? to : vertex_on(network, hit.edge, hit.at);
        add_edge(network, from, next, *model);
        from = next;
    }
    add_edge(network, from, to, *model);
}

int town_network_lay(TownNetwork *network, const GArray *line, const double *heights,
                     const TownEdge *model)
{
    int last = -1;
    for (guint i = 0; i < line->len; i++) {
        Xy place = town_points(line)[i];
        if (last >= 0 && xy_distance(town_vertex(network, last)->at, place) < snap_m)
            continue;
        int next = vertex_at(network, place);
        if (heights && !town_vertex(network, next)->fixed) {
            town_vertex(network, next)->z = heights[i];
            town_vertex(network, next)->fixed = true;
        }
        if (last >= 0)
            join(network, last, next, model);
        last = next;
    }
    return last;
}

TownHit town_network_nearest(const TownNetwork *network, Xy place, double reach_m)
{
    TownHit nearest = {-1, place, reach_m};
    TOWN_EACH(walk, network->bins, xy_box(place, place, reach_m))
    {
        Xy at = xy_on_segment(place, town_edge_end(network, walk.item, 0),
                              town_edge_end(network, walk.item, 1));
        double away_m = xy_distance(at, place);
        if (away_m < nearest.away_m && !town_edge(network, walk.item)->gone)
            nearest = (TownHit){walk.item, at, away_m};
    }
    return nearest;
}

TownHit town_network_cast(const TownNetwork *network, Xy from, Xy direction, double reach_m)
{
    enum { STRIDE_M = 48 };
    Xy to = xy_step(from, direction, reach_m);
    TownHit first = {-1, to, reach_m};
    for (int gone_m = 0; gone_m < first.away_m; gone_m += STRIDE_M) {
        Xy end = xy_step(from, direction, MIN(gone_m + STRIDE_M, reach_m));
        TOWN_EACH(walk, network->bins, xy_box(xy_step(from, direction, gone_m), end, 0))
        {
            double away_m = reach_m * xy_crossing(from, to, town_edge_end(network, walk.item, 0),
                                                  town_edge_end(network, walk.item, 1));
            if (away_m > 0.01 && away_m < first.away_m && !town_edge(network, walk.item)->gone)
                first = (TownHit){walk.item, xy_step(from, direction, away_m), away_m};
        }
    }
    return first;
}

int town_network_junction(const TownNetwork *network, Xy place, double reach_m)
{
    int nearest = -1;
    TOWN_EACH(walk, network->bins, xy_box(place, place, reach_m))
    {
        for (int end = 0; end < 2; end++) {
            int number = town_edge(network, walk.item)->ends[end];
            const TownVertex *vertex = town_vertex(network, number);
            if (vertex->degree && vertex->degree != 2 && xy_distance(vertex->at, place) < reach_m) {
                reach_m = xy_distance(vertex->at, place);
                nearest = number;
            }
        }
    }
    return nearest;
}

GArray *town_network_chain(const TownNetwork *network, int edge, int vertex)
{
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(int));
    int first = edge;
    do {
        g_array_append_val(chain, edge);
        vertex = town_across(network, edge, vertex);
        edge = town_onward(network, edge, vertex);
    } while (edge >= 0 && edge != first);
    return chain;
}

static int root_of(int *parts, int vertex)
{
    while (parts[vertex] != vertex) {
        parts[vertex] = parts[parts[vertex]];
        vertex = parts[vertex];
    }
    return vertex;
}

int *town_network_parts(const TownNetwork *network)
{
    int *parts = g_new0(int, network->vertices->len + 1);
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++)
        parts[vertex] = vertex;
    for (int edge = 0; edge < town_edge_count(network); edge++) {
        int a = root_of(parts, town_edge(network, edge)->ends[0]);
        int b = root_of(parts, town_edge(network, edge)->ends[1]);
        if (!town_edge(network, edge)->gone)
            parts[MAX(a, b)] = MIN(a, b);
    }
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++)
        parts[vertex] = parts[parts[vertex]];
    return parts;
}
