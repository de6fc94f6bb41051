/* Edits in the layer view's terms. They are graph edits, and follow core/graph/edit.h's rules. */
#pragma once

#include "core/graph/edit.h"
#include "core/layers/layers.h"

/* Where a layer can go: into the wire that ends at a reader's port. With no reader, it goes on top
 * of the node `over`, which heads an unused stack. */
typedef struct {
    const char *reader, *port;
    const char *over;
} TarnSlot;

/* The slot just above a row; for a raster, the top of its stack. */
TarnSlot tarn_row_slot(const TarnRow *row);

/* What belongs in a slot. */
typedef enum { TARN_SLOT_HEIGHT, TARN_SLOT_MASK, TARN_SLOT_COLOUR, TARN_SLOT_SHAPES } TarnSlotKind;
TarnSlotKind tarn_slot_kind(const TarnLayers *layers, TarnSlot slot);
/* The output by which a type would fill a slot for shapes, or NULL. */
const TarnPort *tarn_slot_shapes_port(const TarnGraph *graph, TarnSlot slot,
                                      const TarnNodeType *type);
bool tarn_slot_kind_suits(TarnSlotKind kind, const TarnNodeType *type);

/* As a road or a town does: it makes things that have a size and a place of their own. */
bool tarn_type_gives_shapes(const TarnNodeType *type);

/* These return the new layer's id. An analyser is wired to the terrain. */
const char *tarn_layers_add(TarnGraph *graph, const char *type_key, TarnSlot slot, GError **error);
const char *tarn_layers_duplicate(TarnGraph *graph, const char *id, GError **error);
const char *tarn_layers_add_raster(TarnGraph *graph, TarnRasterRole role);

/* Splices in the group that a fragment holds, by its first input and output. */
const char *tarn_layers_add_group(TarnGraph *graph, const TarnGraph *fragment, TarnSlot slot,
                                  GError **error);

/* Refuses a move that would make a cycle, put a colour among fields, or end in another stack. */
bool tarn_layers_move(TarnGraph *graph, const char *id, TarnSlot slot, GError **error);

/* Removes a row and what nests in it; for a raster, its whole stack. */
void tarn_layers_delete(TarnGraph *graph, const char *id);

/* The ids of a row and what nests in it; for a raster, of its whole stack. */
void tarn_layers_collect(const TarnLayers *layers, const char *id, GPtrArray *ids);

/* Adds a fragment's rasters. One whose role is height or colour, or whose name is in use, replaces
 * the layers of the raster that is there. */
void tarn_layers_apply_stacks(TarnGraph *graph, const TarnGraph *fragment);

/* Of several readers, the one that a row lay beneath before an edit keeps it, even where nodes have
 * come or gone between them. moved counts as both gone and new, and may be NULL. */
void tarn_layers_keep_homes(TarnGraph *graph, const TarnLayers *before, const char *moved);
