/* The tables that hold objects and behaviours. */
#pragma once

#include "core/geometry/shapes.h"
#include "core/graph/node.h"
#include "core/node/cells.h"

/* shaders/stamps/brush.glsl repeats these three lists. */
typedef enum {
    TARN_SHAPE_BOX,
    TARN_SHAPE_RAMP,
    TARN_SHAPE_STEPS,
    TARN_SHAPE_RIDGE,
    TARN_SHAPE_PYRAMID,
    TARN_SHAPE_CYLINDER, /* the first round one */
    TARN_SHAPE_CONE,
    TARN_SHAPE_DOME,
    TARN_SHAPE_MOUND,
    TARN_SHAPE_RING,
    TARN_SHAPE_RIPPLES,
    TARN_SHAPE_COUNT,
    TARN_SHAPE_MESH = TARN_SHAPE_COUNT,
    TARN_SHAPE_RELIEF,
    TARN_SHAPE_OWN, /* the mesh of whatever carries the behaviour, until that is known */
} TarnShape;

typedef enum {
    TARN_COMBINE_USUAL,
    TARN_COMBINE_MAX,
    TARN_COMBINE_SMOOTH_MAX,
    TARN_COMBINE_MIN,
    TARN_COMBINE_SMOOTH_MIN,
    TARN_COMBINE_CARVE,
    TARN_COMBINE_REPLACE,
    TARN_COMBINE_ADD,
} TarnCombine;

typedef enum {
    TARN_WRITES_HEIGHT,
    TARN_WRITES_RISE,
    TARN_WRITES_VALUE,
    TARN_WRITES_PATTERN
} TarnWrites;

extern const TarnChoice tarn_shapes[], tarn_combinations[];

/* Of a layer's `objects`, of an asset's `objects`, and of an asset's `behaviours`. */
extern const TarnParam tarn_object_columns[], tarn_part_columns[], tarn_behaviour_columns[];

bool tarn_node_is_stamp(const TarnNode *node); /* both take NULL */
bool tarn_node_is_asset(const TarnNode *node);

static inline bool tarn_node_holds_objects(const TarnNode *node)
{
    return tarn_node_is_stamp(node) || tarn_node_is_asset(node);
}

/* The key of the registered type whose `objects` have these columns. */
const char *tarn_type_with_objects(const TarnParam *columns);

TarnInstance tarn_cells_placement(TarnCells row);

/* Replaces *cells, a full reference. value is sunk; NULL or the default removes the cell. */
void tarn_cells_put(GVariant **cells, const TarnParam *column, GVariant *value);
