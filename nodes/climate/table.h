/* A biome table: what covers the ground in each climate. A node's table is a shipped one with the
 * node's edits laid over it. */
#pragma once

#include "core/graph/node.h"

/* As in shaders/climate/table.glsl. */
enum { BIOME_SIDE = 128, BIOME_CELLS = BIOME_SIDE * BIOME_SIDE };
enum { BIOME_COLDEST_C = -24, BIOME_HOTTEST_C = 40, BIOME_SCATTER_SETS = 16 };

typedef enum { BIOME_FLAT, BIOME_STEEP, BIOME_VARIANTS } BiomeVariant;

typedef enum {
    BIOME_GRASS,
    BIOME_SOIL,
    BIOME_SAND,
    BIOME_ROCK,
    BIOME_SNOW,
    BIOME_OTHER,
    BIOME_MATERIALS
} BiomeMaterial;

/* Their keys are those of the node's outputs. */
extern const TarnChoice tarn_biome_materials[];
extern const TarnChoice tarn_biome_scatter_sets[];

typedef struct {
    uint8_t colour[3]; /* sRGB */
    uint8_t trees;     /* 255 is closed forest */
    uint8_t material, scatter;
} BiomeCell;

typedef struct {
    BiomeCell cells[BIOME_VARIANTS][BIOME_CELLS]; /* rows from dry to wet, each from cold to hot */
} BiomeTable;

/* Cell i reaches from i to i + 1. */
static inline double biome_column(double temperature_c)
{
    return (temperature_c - BIOME_COLDEST_C) * BIOME_SIDE / (BIOME_HOTTEST_C - BIOME_COLDEST_C);
}

static inline double biome_temperature_c(double column)
{
    return BIOME_COLDEST_C + column * (BIOME_HOTTEST_C - BIOME_COLDEST_C) / BIOME_SIDE;
}

/* Climates beyond the table take its edge. */
static inline int biome_cell_index(double column, double row)
{
    return (row > 0 ? (int)MIN(row, BIOME_SIDE - 1) : 0) * BIOME_SIDE +
           (column > 0 ? (int)MIN(column, BIOME_SIDE - 1) : 0);
}

/* shipped.c. `which` counts the choices of the parameter `table`. */

typedef struct {
    const char *label; /* marked with N_() */
    BiomeCell cells[BIOME_VARIANTS];
} BiomeKind;

const BiomeTable *tarn_biome_shipped_table(int which); /* lives as long as the process */
GArray *tarn_biome_shipped_kinds(int which);           /* each BiomeKind that it is made of */

/* edits.c */

/* What has been painted over a cell. Zero is nothing. */
typedef struct {
    uint8_t colour[3], colour_cover;
    uint8_t trees, trees_cover;
    uint8_t material, scatter; /* one more than the cell's */
} BiomeEdit;

typedef struct {
    BiomeEdit cells[BIOME_VARIANTS][BIOME_CELLS];
} BiomeEdits;

/* These are freed with g_free. They fail if the node's blobs are damaged. */
BiomeEdits *tarn_biome_edits_read(const TarnNode *node, GError **error);
BiomeTable *tarn_biome_table_read(const TarnNode *node, GError **error);

bool tarn_biome_is_edited(const TarnNode *node);
void tarn_biome_edits_write(TarnNode *unsealed,
                            const BiomeEdits *edits); /* NULL removes them all */
