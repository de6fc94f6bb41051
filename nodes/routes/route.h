/* Finding a whole route through its waypoints, within a stage.
 *
 * Each leg is divided where it can follow an existing road. Each remaining piece is searched and
 * aligned by itself, and remembered; then the pieces are joined, and become paths. */
#pragma once

#include "core/eval/stage.h"
#include "nodes/routes/land.h"

typedef struct {
    TarnRun *run;
    TarnLand land;  /* prepared, and without its traffic */
    TarnKey digest; /* of all that */
    const char *type;
    double bank_deg;
    bool merges_along; /* it joins a path as a railway does, not from the side */
} TarnRouter;

typedef struct {
    const char *id;             /* its paths' ids start with this */
    const GArray *waypoints;    /* TarnLinePoint, at least two, and apart; their z is not read */
    const int *numbers;         /* what the user calls each */
    const char *fault_format;   /* for a leg's two numbers and the reason */
    const TarnShapes *existing; /* sealed */
} TarnRouteOrder;

/* Adds what must be built to paths, and the places where that meets an existing path to junctions
 * (TarnLinePoint). The error names the leg and the limit. */
bool tarn_find_route(const TarnRouter *router, const TarnRouteOrder *order, TarnShapes *paths,
                     GArray *junctions, GError **error);

/* How many searches this process has made, rather than recalled. */
int tarn_route_searches(void);
