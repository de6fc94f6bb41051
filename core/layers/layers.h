/* The layer stacks of a graph. Only the graph is stored; this is the same thing drawn another way.
 * Each node is one row, and each wire is either a row's place or one of its references. */
#pragma once

#include "core/graph/graph.h"

typedef struct TarnStack TarnStack;

typedef struct {
    const TarnNode *node;
    TarnStack *stack;
    guint place;           /* in the stack; 0 is the top */
    GPtrArray *nested;     /* TarnStack: what it alone reads, such as its mask */
    GPtrArray *references; /* TarnLink: its other wires */
} TarnRow;

struct TarnStack {
    GPtrArray *rows;       /* top first; each reads the next through `in` */
    TarnRow *owner;        /* the row that it nests in, or NULL */
    const char *port;      /* the owner's input */
    const char *from_port; /* the top row's output that the owner reads; NULL for the main one */
};

typedef struct {
    TarnGraph *graph;
    GPtrArray *stacks; /* not nested: Height, Colour, materials, masks, then the unused */
    TarnRow *rows;     /* by node index */
} TarnLayers;

TarnLayers *tarn_layers_new(const TarnGraph *graph);
void tarn_layers_free(TarnLayers *layers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnLayers, tarn_layers_free)

const TarnRow *tarn_layers_row(const TarnLayers *layers, const char *id); /* or NULL */

static inline const TarnRow *tarn_stack_row(const TarnStack *stack, guint place)
{
    return place < stack->rows->len ? stack->rows->pdata[place] : NULL;
}

const TarnStack *tarn_row_nested(const TarnRow *row, const char *port); /* or NULL */

/* The top row of the outermost stack that holds this one. */
const TarnRow *tarn_row_root(const TarnRow *row);

/* Whether row lies in one of owner's nested stacks, at any depth. */
bool tarn_row_is_within(const TarnRow *row, const TarnRow *owner);

/* Every row, as they stand from top to bottom, each followed by what nests in it. */
GPtrArray *tarn_layers_in_order(const TarnLayers *layers);

/* An indented tree, a line for each node. */
char *tarn_layers_print(const TarnLayers *layers);
