/* A rectangle of a terrain's samples, and the choices that neighbouring meshes must agree on. Each
 * depends only on a sample and the eight round it, or on one edge. */
#pragma once

#include "core/mesh/surface.h"

typedef struct {
    const TarnTerrain *terrain;
    TarnRect rect;
    TarnRect opening; /* the cells between these samples are left out, like holes */
    float *heights, *holes;
} Samples;

/* Also reads one sample more on each side. Places are in the whole grid. */
Samples *samples_read(const TarnTerrain *terrain, TarnRect rect, TarnRect opening, GError **error);
void samples_free(Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Samples, samples_free)

static inline size_t samples_index(const Samples *samples, int x, int y)
{
    return (size_t)(y - samples->rect.y) * (size_t)samples->rect.width +
           (size_t)(x - samples->rect.x);
}

TarnVertex samples_vertex(const Samples *samples, int x, int y);

static inline bool samples_have_gaps(const Samples *samples)
{
    return samples->holes || !tarn_rect_is_empty(samples->opening);
}

bool samples_cell_is_gap(const Samples *samples, int x, int y); /* to a sample's south-east */

typedef enum { SAMPLE_SOLID, SAMPLE_ON_RIM, SAMPLE_IN_GAP } SampleFooting;
SampleFooting samples_footing(const Samples *samples, int x, int y);

/* Which samples of a row or column a mesh keeps: its ends, rims, and enough to stay in the error.
 */
void samples_choose(const Samples *samples, TarnRect line, double error_m, bool *kept);

/* A tile is meshed in even blocks that share their edges. */
TarnGrid tile_blocks(TarnRect tile);
TarnRect tile_block(TarnRect tile, int column, int row);

/* Side 0 is the north one, then west, south and east. */
TarnRect rect_side(TarnRect rect, int side);

static inline bool share_side(TarnRect a, TarnRect b, int side)
{
    return side % 2 ? rect_side(a, side).x == rect_side(b, side).x
                    : rect_side(a, side).y == rect_side(b, side).y;
}

/* Adds a tile to one surface for each level. It is in terrain.c. */
bool terrain_mesh(const TarnTerrain *terrain, TarnRect tile, TarnRect opening,
                  const TarnMeshLevel *levels, Surface *const *surfaces, guint count,
                  GError **error);
