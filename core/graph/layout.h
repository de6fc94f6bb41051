/* Places on the canvas for the nodes that have none. Looking at a graph never changes it. */
#pragma once

#include "core/graph/graph.h"

enum { TARN_COLUMN_WIDTH = 224, TARN_LANE_HEIGHT = 128 };

enum { TARN_FRAME_WIDTH = 460, TARN_FRAME_HEIGHT = 170 }; /* until it is resized */

typedef struct {
    double x, y;
} TarnPlace;

/* By node index; only the entries of the nodes that stand in scope mean anything. With afresh, it
 * ignores the places that they have. Free it with g_free. */
TarnPlace *tarn_layout(const TarnGraph *graph, const char *scope, bool afresh);

/* Stores those places, so that later edits move nothing else. */
void tarn_edit_lay_out(TarnGraph *graph, const char *scope, bool afresh);
