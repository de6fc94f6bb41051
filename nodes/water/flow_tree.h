/* The drainage primitives as serial algorithms: the reference for the kernels, and far faster than
 * they are on a device that is only a processor. */
#pragma once

#include "core/base/grid.h"

enum { TARN_PIT = 8, TARN_OUTLET = 9 }; /* in place of a direction, which is from 0 to 7 */

/* As in shaders/water/drainage.glsl: opposite directions differ by 4. */
static inline int32_t tarn_neighbour_offset(TarnGrid grid, int direction)
{
    static const int steps[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                    {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return steps[direction][1] * grid.width + steps[direction][0];
}

typedef struct {
    TarnGrid grid;
    int32_t *directions;
    int32_t *receivers; /* an outlet's is itself */
    int32_t *order;     /* each sample before its receiver */
} TarnFlowTree;

/* Takes the directions of local descent, and reroutes them out of every pit. */
TarnFlowTree *tarn_flow_tree_new(TarnGrid grid, const float *heights, int32_t *directions);
void tarn_flow_tree_free(TarnFlowTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnFlowTree, tarn_flow_tree_free)

/* These work in place. */
void tarn_flow_tree_fill(const TarnFlowTree *tree, float *heights);
void tarn_flow_tree_breach(const TarnFlowTree *tree, float *heights);
void tarn_flow_tree_accumulate(const TarnFlowTree *tree, uint32_t *rain);
void tarn_flow_tree_solve(const TarnFlowTree *tree, const float *factor, const float *constant,
                          float *limit);
