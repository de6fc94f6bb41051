/* The streets as a planar graph of short straight edges. Whatever is laid is joined to all that it
 * crosses. Numbers of vertices and edges stay valid; their addresses do not. */
#pragma once

#include "nodes/settlements/bins.h"

typedef enum { RANK_MAIN, RANK_STREET, RANK_LANE, RANK_TRACK, RANK_PIER, RANKS } TownRank;
extern const TarnChoice tarn_town_ranks[];

enum { TOWN_MOST_EDGES = 8, TOWN_STEP_M = 10 };

typedef struct {
    Xy at;
    double z;
    bool fixed; /* z is that of a road which arrives */
    int degree;
    int edges[TOWN_MOST_EDGES];
} TownVertex;

typedef struct {
    uint32_t street; /* names the line that it was laid as part of */
    TownRank rank;
    TarnFooting footing;
    bool given, drawn; /* part of a road that arrives; made by hand */
    bool gone;
    float width_m, sidewalk_m; /* in all, and on each side */
    int ends[2];
} TownEdge;

typedef struct {
    GArray *vertices, *edges;
    TownBins *bins; /* of the edges */
} TownNetwork;

void town_network_init(TownNetwork *network, TarnBox bounds);
void town_network_copy(TownNetwork *network, const TownNetwork *from, TarnBox bounds);
void town_network_clear(TownNetwork *network);

static inline int town_vertex_count(const TownNetwork *network)
{
    return (int)network->vertices->len;
}

static inline int town_edge_count(const TownNetwork *network)
{
    return (int)network->edges->len;
}

static inline TownVertex *town_vertex(const TownNetwork *network, int vertex)
{
    return &g_array_index(network->vertices, TownVertex, vertex);
}

static inline TownEdge *town_edge(const TownNetwork *network, int edge)
{
    return &g_array_index(network->edges, TownEdge, edge);
}

static inline Xy town_edge_end(const TownNetwork *network, int edge, int end)
{
    return town_vertex(network, town_edge(network, edge)->ends[end])->at;
}

static inline Xy town_edge_middle(const TownNetwork *network, int edge)
{
    return xy_mix(town_edge_end(network, edge, 0), town_edge_end(network, edge, 1), 0.5);
}

static inline Xy town_edge_direction(const TownNetwork *network, int edge)
{
    return xy_toward(town_edge_end(network, edge, 0), town_edge_end(network, edge, 1));
}

static inline int town_across(const TownNetwork *network, int edge, int vertex)
{
    const int *ends = town_edge(network, edge)->ends;
    return ends[0] + ends[1] - vertex;
}

/* The other edge of a vertex that has two; else -1. */
int town_onward(const TownNetwork *network, int edge, int vertex);

/* Lays a line whose edges are like model, and returns its last vertex. heights may be NULL. */
int town_network_lay(TownNetwork *network, const GArray *line, const double *heights,
                     const TownEdge *model);
void town_network_remove(TownNetwork *network, int edge);

typedef struct {
    int edge; /* -1 if there is none */
    Xy at;
    double away_m;
} TownHit;

TownHit town_network_nearest(const TownNetwork *network, Xy place, double reach_m);

/* The first edge that a ray crosses, other than where it starts. */
TownHit town_network_cast(const TownNetwork *network, Xy from, Xy direction, double reach_m);

/* The nearest vertex where three streets meet or one ends; or -1. */
int town_network_junction(const TownNetwork *network, Xy place, double reach_m);

/* The edges (int) from an edge's vertex to the next junction or end, starting with that edge. */
GArray *town_network_chain(const TownNetwork *network, int edge, int vertex);

/* For each vertex, the lowest vertex that it is connected to. */
int *town_network_parts(const TownNetwork *network);
