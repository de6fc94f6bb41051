/* Keeps the streets in one piece, and free of stubs. */
#include "nodes/settlements/steps.h"

/* The part that holds the square, or else the vertex nearest to it. */
static int home_part(const TownPlan *plan, const int *parts)
{
    const TownNetwork *network = &plan->network;
    g_autofree int *sizes = g_new0(int, network->vertices->len + 1);
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++)
        sizes[parts[vertex]] += town_vertex(network, vertex)->degree;
    int home = -1;
    double best = 0;
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++) {
        double claim = sizes[parts[vertex]] /
                       (100 + xy_distance(town_vertex(network, vertex)->at, plan->square.centre));
        if (claim > best) {
            best = claim;
            home = parts[vertex];
        }
    }
    return home;
}

static void link_part(TownPlan *plan, const int *parts, int part, int home)
{
    TownNetwork *network = &plan->network;
    const TownLand *land = &plan->land;
    g_autofree bool *goals = g_new0(bool, (size_t)town_land_count(land));
    g_autoptr(GArray) homes = town_line_new();
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++)
        if (parts[vertex] == home) {
            goals[town_land_cell(land, town_vertex(network, vertex)->at)] = true;
            town_line_add(homes, town_vertex(network, vertex)->at);
        }
    g_autofree float *distances = town_layer_new(land);
    town_layer_distances(land, homes, distances);
    TownVertex start = *town_vertex(network, part);
    for (int vertex = part; vertex < town_vertex_count(network); vertex++)
        if (parts[vertex] == part &&
            town_layer_at(land, distances, town_vertex(network, vertex)->at) <
                town_layer_at(land, distances, start.at))
            start = *town_vertex(network, vertex);
    g_autoptr(TownRoutes) routes = town_routes_new(plan, start.at, goals, false);
    if (routes->reached < 0)
        return;
    g_autoptr(GArray) line = town_routes_line(routes, routes->reached);
    g_array_set_size(line, MAX(line->len - 1, 1));
    town_line_add(line, start.at);
    for (guint i = 0; i < homes->len; i++)
        if (town_land_cell(land, town_points(homes)[i]) == routes->reached)
            town_points(line)[0] = town_points(homes)[i];
    town_network_lay(network, line, NULL,
                     &(TownEdge){town_hash_place(plan->brief.seed, start.at, 4),
                                 MIN(town_edge(network, start.edges[0])->rank, RANK_TRACK)});
}

/* The first part after this one that is worth a street of its own; or -1. */
static int next_to_link(const TownNetwork *network, const int *parts, int home, int after,
                        bool link)
{
    enum { WORTHY = 12 };
    g_autofree int *worth = g_new0(int, network->vertices->len + 1);
    for (int i = 0; i < town_edge_count(network); i++) {
        const TownEdge *edge = town_edge(network, i);
        if (!edge->gone)
            worth[parts[edge->ends[0]]] += edge->drawn || (edge->given && link) ? WORTHY : link;
    }
    for (int part = after + 1; part < town_vertex_count(network); part++)
        if (part != home && worth[part] >= WORTHY)
            return part;
    return -1;
}

void town_connect(TownPlan *plan, bool link)
{
    TownNetwork *network = &plan->network;
    for (int part = -1;;) {
        g_autofree int *parts = town_network_parts(network);
        int home = home_part(plan, parts);
        part = next_to_link(network, parts, home, part, link);
        if (part >= 0) {
            link_part(plan, parts, part, home);
            continue;
        }
        for (int edge = 0; edge < town_edge_count(network); edge++)
            if (!town_edge(network, edge)->gone && parts[town_edge(network, edge)->ends[0]] != home)
                town_network_remove(network, edge);
        return;
    }
}

void town_prune_stubs(TownPlan *plan)
{
    TownNetwork *network = &plan->network;
    for (int vertex = 0; vertex < town_vertex_count(network); vertex++) {
        if (town_vertex(network, vertex)->degree != 1)
            continue;
        int first = town_vertex(network, vertex)->edges[0];
        const TownEdge *edge = town_edge(network, first);
        g_autoptr(GArray) chain = town_network_chain(network, first, vertex);
        if (chain->len <= 2 && !edge->drawn && !edge->given && edge->rank != RANK_MAIN)
            for (guint i = 0; i < chain->len; i++)
                town_network_remove(network, g_array_index(chain, int, i));
    }
}
