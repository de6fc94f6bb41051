#include "nodes/node.h"

static const TarnParam params[] = {
    {"form", N_("Form"), N_("What each cell becomes."),
     CHOICES({"blocks", N_("Blocks")}, {"flat", N_("Flat cells")}, {"edges", N_("Cracks")},
             {"distance", N_("Distance to the middle")})},
    {"cell_m", N_("Cell size"), N_("About how wide a cell is."), .along_ground = true, LENGTH(700)},
    {"height_m", N_("Height"), N_("The greatest value. Use 1 for a mask."), .unit = "m",
     .initial = 150, .range = {-1e5, 1e5}, .slider = {0, 1000}},
    {"edge_m", N_("Edge width"), N_("How far from its border a cell reaches its full height."),
     .along_ground = true, LENGTH(100), .shown_if = "form=blocks|edges"},
    {"pattern", N_("Pattern"),
     N_("Natural polygons, or districts that are divided into plots like farmland."),
     CHOICES({"polygons", N_("Polygons")}, {"plots", N_("Plots")}), .group = N_("Shape")},
    {"jitter", N_("Jitter"), N_("From a regular grid to random cells."), .initial = 1,
     .range = {0, 1}, .group = N_("Shape")},
    {"warp", N_("Warp"), N_("Bends the borders."), .initial = 0.2, .range = {0, 2},
     .slider = {0, 1}, .group = N_("Shape")},
    SEED_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"mud", N_("Dried mud"), JSON({"form": "edges", "cell_m": 120, "height_m": 3, "edge_m": 12})},
    {"fields", N_("Farm fields"),
     JSON({"form": "flat", "pattern": "plots", "cell_m": 250, "height_m": 1})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_voronoi_type = {
    "voronoi",
    .label = N_("Voronoi"),
    .family = N_("Generators"),
    .keywords = "cells worley cracks plates fields patchwork",
    .help =
        N_("Divides the world into cells: plates of rock, cracked mud or a patchwork of fields."),
    .outputs =
        PORTS(HEIGHT_OUTPUT,
              {"cell", N_("Cell"), N_("A random value from 0 to 1 for each cell."),
               .meaning = TARN_MEANS_MASK},
              {"border", N_("Border"), N_("The distance to the cell's border, before the warp."),
               .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .presets = presets,
    .kernel = "generators/voronoi",
    .cost = 12,
};
