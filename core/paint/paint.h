/* The paint of a layer: sparse, compressed tiles on a quadtree, among its node's blobs.
 *
 * Paint is a value and a coverage, and the value is premultiplied, so over what lies beneath it
 * gives
 *
 *     beneath * (1 - coverage) + value.
 *
 * A value with no coverage is thus an offset, which follows the ground. Each level has cells twice
 * as large as the one below, counted from the world's south-west corner, and the paint is the sum
 * of all levels. So fine paint needs tiles only where it is, and meets coarse paint without a seam.
 */
#pragma once

#include "core/geometry/box_index.h"
#include "core/graph/graph.h"

enum { TARN_PAINT_LEVELS = 18, TARN_TILE_CELLS = 64, TARN_MOST_PAINT_CHANNELS = 4 };

enum { TARN_PAINT_SPAN = 4096 };

/* What makes a node a paint layer. As a position, it is stretched with the world. */
/* clang-format off */
#define TARN_PAINT_SPAN_PARAM \
    {"span_m", N_("Span"), \
     N_("What 4096 of the paint's metres measure, east and north. Scaling the world changes it."), \
     TARN_PARAM_POSITION, .unit = "m", .initial_json = "[4096, 4096]", .own_editor = true}
/* clang-format on */

bool tarn_node_is_painted(const TarnNode *node); /* it is a paint layer */

/* A node's tiles, unpacked as they are needed, and any changes to them. It belongs to one thread.
 */
typedef struct TarnPaint TarnPaint;

TarnPaint *tarn_paint_new(const TarnNode *painted);

/* An offset cannot cancel detail that only a larger build has. So smoothing keeps paint of its own,
 * whose coverage says how far what lies beneath gives way to a copy that is blurred by the node's
 * `smoothing_m`. */
TarnPaint *tarn_paint_smoothing_new(const TarnNode *painted);
bool tarn_node_has_smoothing(const TarnNode *painted);
void tarn_paint_free(TarnPaint *paint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnPaint, tarn_paint_free)

/* A field's value, or red, green and blue; and then the coverage. */
int tarn_paint_channels(const TarnPaint *paint);

/* The paint at some samples of a grid, plane after plane. False if there is none near them, and
 * the planes are then left alone. */
bool tarn_paint_rasterise(TarnPaint *paint, const TarnWorld *world, TarnGrid grid, TarnRect rect,
                          float *planes);
void tarn_paint_at(TarnPaint *paint, const double place_m[2], float *channels);

/* A damaged tile reads as empty. True if one has been read, with the place of its middle. */
bool tarn_paint_met_damage(const TarnPaint *paint, double place_m[2]);

/* Stores the tiles that have changed since the last call. */
void tarn_edit_put_paint(TarnGraph *graph, const char *id, TarnPaint *paint);
void tarn_edit_clear_paint(TarnGraph *graph, const char *id);

/* Appends a TarnBox for each place where two paint layers differ; false if that is anywhere. */
bool tarn_paint_compare(const TarnNode *before, const TarnNode *after, GArray *boxes);

typedef struct {
    guint tiles;
    size_t bytes;
    double finest_m; /* of its cells */
} TarnPaintSummary;

TarnPaintSummary tarn_paint_summary(const TarnNode *painted);

/* For brushes. Here a TarnRect counts cells or tiles of a level, with y running north. */

const TarnBlobs *tarn_paint_stored(const TarnPaint *paint); /* what its changes build on */
double tarn_paint_cell_m(const TarnPaint *paint, int level, int axis);
int tarn_paint_level_for(const TarnPaint *paint, double cell_m); /* with cells no larger */
TarnRect tarn_paint_cells_in(const TarnPaint *paint, int level, TarnBox box);

/* The cells of each of the level's tiles that holds paint among these, as TarnRect. */
GArray *tarn_paint_painted_among(const TarnPaint *paint, int level, TarnRect cells);

/* The sum of the levels from `lowest` up at some cells of a level, as new planes. */
float *tarn_paint_read(TarnPaint *paint, int lowest, int level, TarnRect cells);

/* A cell to change, in a tile that is made if need be. Those east of it in its tile follow it, and
 * its other channels lie TARN_TILE_AREA apart. */
enum { TARN_TILE_AREA = TARN_TILE_CELLS * TARN_TILE_CELLS };
float *tarn_paint_change(TarnPaint *paint, int level, int x, int y);

/* The parts of some cells that lie in one tile each, as TarnRect. */
GArray *tarn_cells_by_tile(TarnRect cells);
