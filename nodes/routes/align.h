/* Turning a line of arcs into one that an engineer would draw. */
#pragma once

#include "nodes/routes/profile.h"

/* A smoother and cheaper line, with its heights; or NULL if it cannot keep the limits. */
GArray *tarn_align(const TarnLand *land, const GArray *line, TarnEnds ends);
