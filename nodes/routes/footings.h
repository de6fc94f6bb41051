/* Where a route needs bridges and tunnels. */
#pragma once

#include "nodes/routes/land.h"

/* What each of a line's points stands on. flyovers (TarnFlyover) are where it crosses itself. */
TarnFooting *tarn_choose_footings(const TarnLand *land, const GArray *line, const GArray *flyovers);
