/* The search for one leg, over position and heading. */
#pragma once

#include "nodes/routes/land.h"

/* The cheapest line that it finds, whose grade and bends are within the limits, with heights only
 * at its ends. Or NULL, and an error that names the limit. */
GArray *tarn_search_leg(const TarnLand *land, TarnLinePoint from, TarnLinePoint to, GError **error);
