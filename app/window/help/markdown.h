/* A page of the manual, read from Markdown into blocks of Pango markup. */
#pragma once

#include "core/base/base.h"

/* A block's text, or one cell's. */
typedef struct {
    GString *markup, *text;
    GPtrArray *pictures, *links; /* their addresses, as written */
} TarnPassage;

typedef enum {
    TARN_BLOCK_TEXT,
    TARN_BLOCK_HEADING,
    TARN_BLOCK_CODE,
    TARN_BLOCK_TABLE,
} TarnBlockKind;

typedef struct {
    TarnBlockKind kind;
    int level;           /* a heading's, or how many lists hold the block */
    char *bullet;        /* of the first block in a list's item; or NULL */
    guint columns;       /* of a table, whose first row is its head */
    GPtrArray *passages; /* one, or a table's row by row */
} TarnBlock;

GPtrArray *tarn_markdown_parse(const char *markdown); /* TarnBlock */

static inline const TarnPassage *tarn_block_passage(const TarnBlock *block, guint index)
{
    return block->passages->pdata[index];
}
