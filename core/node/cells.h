/* Reading a table's row by its columns' keys. */
#pragma once

#include "core/node/param.h"

/* A valid row, and the columns of its table. A cell that is missing has its column's default. */
typedef struct {
    const TarnParam *columns;
    GVariant *cells;
} TarnCells;

static inline TarnCells tarn_cells_at(const TarnParam *columns, GVariant *table, size_t index)
{
    return (TarnCells){columns, tarn_list_get(table, index)};
}

static inline const char *tarn_cells_id(TarnCells row)
{
    return tarn_object_text(row.cells, "id");
}

/* Each key must be a column's. What they return is borrowed. */
const TarnParam *tarn_column_find(const TarnParam *columns, const char *key);
GVariant *tarn_cells_value(TarnCells row, const char *key);
double tarn_cells_number(TarnCells row, const char *key);
const char *tarn_cells_text(TarnCells row, const char *key);
int tarn_cells_choice(TarnCells row, const char *key);
