/* A line's heights. */
#pragma once

#include "nodes/routes/land.h"

/* What stays as it is. */
typedef struct {
    guint kept[2];      /* points at each end: one holds its place, and two its heading too */
    bool sloping_start; /* of the start's points, only the first keeps its height */
} TarnEnds;

/* The most that a line may rise or fall from the point before to this one. */
double tarn_climb_allowed_m(const TarnLand *land, const GArray *line, guint point);

/* Sets the cheapest heights within the grade. Returns the whole line's cost, or infinity if it is
 * too short for its climb. */
double tarn_fit_profile(const TarnLand *land, GArray *line, TarnEnds ends);

/* Rounds the changes of grade into vertical curves about length_m long. The ends stay, as do the
 * points that pinned lists (guint), and no grade becomes steeper than the steepest was. */
void tarn_round_profile(const TarnLand *land, GArray *line, const GArray *pinned, double length_m);
