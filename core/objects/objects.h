/* A table of objects, read. Immutable, and shared by the window and the evaluator. */
#pragma once

#include "core/objects/columns.h"

/* What an object is, and how it overrides that. The texts are interned, and NULL if unset. */
typedef struct {
    const char *file, *prefab;
    TarnShape shape;
    TarnCombine combine;
    double falloff_m;
} TarnUse;

typedef struct {
    GVariant *box; /* its row, as the table holds it */
    GVariant *cells;
    const char *id;
    TarnInstance placed; /* its kind is the index of its use */
} TarnObject;

typedef struct {
    GVariant *table;
    guint count;
    TarnObject *rows;
    GArray *by_id; /* guint: the rows in the order of their ids */
    GArray *uses;  /* TarnUse, each different */
    guint *users;  /* how many objects each use has; never 0 */
} TarnObjects;

/* Of a node that holds objects. Only the rows that a recent table lacks are read. */
TarnObjects *tarn_objects_of(const TarnNode *node);
void tarn_objects_unref(TarnObjects *objects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnObjects, tarn_objects_unref)

static inline const TarnUse *tarn_objects_use(const TarnObjects *objects, guint index)
{
    return &g_array_index(objects->uses, TarnUse, index);
}

static inline const TarnObject *tarn_objects_in_order(const TarnObjects *objects, guint place)
{
    return &objects->rows[g_array_index(objects->by_id, guint, place)];
}

/* As tarn_table_new, for an edit of like. Its objects are then known without a search. */
GVariant *tarn_objects_table_new(const TarnObjects *like, GVariant *const *boxes, size_t count);

const TarnObject *tarn_objects_find(const TarnObjects *objects, const char *id); /* or NULL */

/* A kind of point says in its attributes which use it stands for. Points from elsewhere have
 * neither a file nor a prefab, and the shape TARN_SHAPE_OWN. */
GVariant *tarn_use_attributes(const TarnUse *use);
TarnUse tarn_use_of_attributes(GVariant *attributes);
