/* Edits of a node's objects. They follow core/graph/edit.h's rules. A selection is a set of ids
 * that owns them; those that the table lacks are passed over. Places are in the table's own frame.
 */
#pragma once

#include "core/geometry/ground.h"
#include "core/graph/edit.h"
#include "core/objects/assets.h"

GHashTable *tarn_object_selection_new(void);
GPtrArray *tarn_objects_selected(const TarnObjects *objects, GHashTable *selection); /* by id */

/* Where the origin of a node's table lies in the world. */
Vector tarn_objects_origin(const TarnNode *node);
void tarn_edit_show_asset_at(TarnGraph *graph, const char *id, Vector origin);

/* The middle of some objects' origins, at the height of the lowest. */
Vector tarn_objects_pivot(const GPtrArray *objects);

/* Adds a copy of these cells, at a place. It is drawn last, and becomes the selection. */
bool tarn_edit_add_object(TarnGraph *graph, const char *id, GVariant *cells, Vector at,
                          GHashTable *selection, GError **error);

/* The copies become the selection. */
bool tarn_edit_duplicate_objects(TarnGraph *graph, const char *id, GHashTable *selection,
                                 Vector shift, GError **error);
bool tarn_edit_delete_objects(TarnGraph *graph, const char *id, GHashTable *selection,
                              GError **error);

/* A NULL value restores the default. Setting what an object is clears the cells that outrank it. */
bool tarn_edit_set_objects_cell(TarnGraph *graph, const char *id, GHashTable *selection,
                                const char *key, GVariant *value, GError **error);

typedef struct {
    Vector pivot, shift;
    double turn_deg;
    double scale;             /* about the pivot; 0 means 1 */
    double stretch[3];        /* of each along its own axes; likewise */
    const TarnGround *ground; /* or NULL: each keeps its height above this, */
    bool drops;               /* or comes to rest on it */
    const TarnAssets *assets; /* or NULL: they say how much ground each stands on */
} TarnObjectMove;

/* Sets the table to start with the selection moved, so a drag gathers no error. */
bool tarn_edit_move_objects(TarnGraph *graph, const char *id, const TarnObjects *start,
                            GHashTable *selection, const TarnObjectMove *move, GError **error);

/* Makes an asset node whose parts are the selection, and puts one of it at origin in their place,
 * selected. Returns the node's id. */
const char *tarn_edit_make_prefab(TarnGraph *graph, const char *id, GHashTable *selection,
                                  const char *name, Vector origin, GError **error);

/* Makes an asset node that speaks for every object with this mesh file, and returns its id. */
const char *tarn_edit_make_asset_of_mesh(TarnGraph *graph, const char *path, Vector shown,
                                         GError **error);
