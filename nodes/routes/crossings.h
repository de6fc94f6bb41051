/* Where a route crosses itself, or runs over its own bed. */
#pragma once

#include "nodes/routes/land.h"

/* Two stretches of a line, each from its first point to its last. */
typedef struct {
    guint upper[2], lower[2];
} TarnFlyover;

/* Changes a line's heights, within the grade, until it passes over itself with headroom wherever it
 * comes back, or meets itself on the level if it cannot. The ends stay, as do the points that
 * pinned lists (guint). Returns the flyovers. */
GArray *tarn_settle_crossings(const TarnLand *land, GArray *line, const GArray *pinned);
