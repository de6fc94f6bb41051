/* The lines that a route must keep clear of, or cross properly, found by place. */
#pragma once

#include "core/geometry/shapes.h"
#include "nodes/routes/line.h"

typedef struct TarnTraffic TarnTraffic;

typedef struct {
    double away_m; /* from the edge of the nearest line; infinite if none is within reach */
    double z;
    bool level_crossing; /* whether it may be crossed at its own height */
} TarnNeighbour;

/* It is quick within box, and right everywhere. */
TarnTraffic *tarn_traffic_new(TarnBox box, double reach_m);
TarnTraffic *tarn_traffic_of_line(const GArray *line, double width_m, double reach_m);
void tarn_traffic_free(TarnTraffic *traffic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnTraffic, tarn_traffic_free)

void tarn_traffic_add_line(TarnTraffic *traffic, const GArray *line, double width_m);
void tarn_traffic_add_paths(TarnTraffic *traffic, const TarnShapes *paths);

TarnNeighbour tarn_traffic_near(const TarnTraffic *traffic, double x, double y);

/* Likewise where only one line was added, leaving out its points within skip of index. */
TarnNeighbour tarn_traffic_near_own(const TarnTraffic *traffic, double x, double y, guint index,
                                    double skip);
