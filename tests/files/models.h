/* Elevation models, made by GDAL's own tools. */
#pragma once

#include "tests/support/files.h"
#include "tests/support/programs.h"

enum { COLUMNS = 41, ROWS = 31 };
typedef enum { PLAIN, WITH_GAP, SOUTH_FIRST } Variety;

static inline double model_height(int column, int row)
{
    return 1500 + 7 * column - 11 * row + round(320 * sin(column * 0.3) * cos(row * 0.2)) / 8;
}

static inline bool is_gap(int column, int row)
{
    return column >= 10 && column < 13 && row >= 5 && row < 8;
}

static inline void make_model(const char *path, Variety variety, const char *options)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "ncols %d\nnrows %d\nxllcorner 400000\nyllcorner 3800000\ncellsize 30\n"
                    "NODATA_value -500\n",
                    COLUMNS, ROWS);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            g_string_append_printf(
                text, "%.3f%c",
                variety == WITH_GAP && is_gap(column, row)
                    ? -500
                    : model_height(column, variety == SOUTH_FIRST ? ROWS - 1 - row : row),
                column == COLUMNS - 1 ? '\n' : ' ');
    test_write_file("model.asc", text->str);
    test_run(0, "gdal_translate -q %s model.asc %s", options, path);
}

static inline double sample(const TarnRaster *raster, int column, int row)
{
    return raster->planes[0][row * raster->grid.width + column];
}

static inline void assert_same_samples(const TarnRaster *a, const TarnRaster *b)
{
    assert_true(tarn_grid_equal(a->grid, b->grid));
    assert_memory_equal(a->planes[0], b->planes[0], tarn_grid_count(a->grid) * sizeof(float));
}
