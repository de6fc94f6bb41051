/* What route.c, pieces.c and bends.c share: the stretches of a route that must be built. */
#pragma once

#include "nodes/routes/route.h"

typedef struct {
    TarnLinePoint from, to;
    guint leg;
    bool junction[2];  /* at its start and its end */
    double heading[2]; /* of the path that it meets there */
    bool crosses;      /* it ends at a crossroads, where the next goes on */
    GArray *line;
} TarnRoutePiece;

typedef struct {
    const TarnRouter *router;
    const TarnRouteOrder *order;
    TarnLand land;           /* with the existing paths */
    const TarnShapes *roads; /* those of them that it can join */
    GArray *pieces;          /* TarnRoutePiece */
} TarnRoute;

static inline TarnRoutePiece *tarn_route_piece(const TarnRoute *route, guint index)
{
    return &g_array_index(route->pieces, TarnRoutePiece, index);
}

static inline bool tarn_piece_leads_to(const TarnRoutePiece *piece, const TarnRoutePiece *next)
{
    return !piece->junction[1] && !next->junction[0] && tarn_apart_m(&piece->to, &next->from) == 0;
}

/* Sets the error that names the leg, and returns false. */
bool tarn_route_fail(const TarnRoute *route, guint leg, const char *reason, GError **error);

/* A key for work of some kind on the land in a box. */
TarnKey tarn_route_digest(const TarnRoute *route, const char *kind, TarnBox box);

/* Lines are remembered as copies. Recalling gives NULL if there is none. */
void tarn_route_remember(const TarnRoute *route, TarnKey digest, const GArray *line);
GArray *tarn_route_recall(const TarnRoute *route, TarnKey digest);

/* The existing paths that a route could drive along. */
TarnResource *tarn_route_usable_paths(const TarnRouter *router, const TarnShapes *existing);

/* Appends a leg's pieces, without their lines. */
void tarn_route_divide(TarnRoute *route, guint leg);

/* Gives a piece a line that keeps clear of those before it. */
bool tarn_route_search(TarnRoute *route, guint piece, GError **error);

/* Divides a piece where it first crosses a road on the level, to meet that at a junction. */
void tarn_route_find_crossroads(TarnRoute *route, guint piece);

/* bends.c: makes one curve wherever two pieces meet, or a railway meets another. */
bool tarn_route_join_pieces(const TarnRoute *route, GError **error);
