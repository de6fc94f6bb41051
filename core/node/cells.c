#include "core/node/cells.h"

const TarnParam *tarn_column_find(const TarnParam *columns, const char *key)
{
    while (!g_str_equal(columns->key, key))
        columns++;
    return columns;
}

GVariant *tarn_cells_value(TarnCells row, const char *key)
{
    return tarn_table_cell(tarn_column_find(row.columns, key), row.cells);
}

double tarn_cells_number(TarnCells row, const char *key)
{
    return tarn_value_as_number(tarn_cells_value(row, key));
}

const char *tarn_cells_text(TarnCells row, const char *key)
{
    return g_variant_get_string(tarn_cells_value(row, key), NULL);
}

int tarn_cells_choice(TarnCells row, const char *key)
{
    return tarn_param_choice_index(tarn_column_find(row.columns, key), tarn_cells_text(row, key));
}
