/* The biome table's tool: its chart, its brush, and painting on the terrain. */
#pragma once

#include "app/window/tools/tool.h"
#include "nodes/climate/stroke.h"

typedef enum { BIOME_LOOK, BIOME_PAINT, BIOME_ERASE, BIOME_PICK, BIOME_MODES } BiomeMode;

typedef struct {
    Tool tool;
    BiomeMode mode;
    BiomeVariant variant; /* that is shown and painted */
    BiomeBrush brush;
    double size_m, size_cells; /* across, on the terrain and on the chart */
    bool whole_chart;          /* rather than the part that the terrain has */

    BiomeSurvey *survey; /* or NULL */
    const char *surveyed_node;
    TarnGraph *surveyed_graph;
    bool asking;
    guint retry;

    /* Of the stroke under way, or NULL. */
    BiomeEdits *before;
    BiomeTouch *touch;
    double last[2]; /* its last place, in metres or in cells */

    const Pane *hovered;
    double pointer_m[2];
    bool over_chart;
    double pointer_px[2];

    /* Weak. */
    GtkWidget *chart, *readout, *colour, *trees, *material, *scatter, *wiring, *actions;
    GtkWidget *variants[BIOME_VARIANTS];

} BiomeTool;

/* biome.c */
const BiomeSurvey *biome_tool_survey(const BiomeTool *self); /* of the active node, or NULL */
void biome_tool_follow(BiomeTool *self);                     /* has the survey brought up to date */
bool biome_tool_begin_stroke(BiomeTool *self);
void biome_tool_put_stroke(BiomeTool *self);
void biome_tool_end_stroke(BiomeTool *self);
void biome_tool_pick(BiomeTool *self, BiomeVariant variant, int cell);

/* chart.c */
GtkWidget *biome_chart_new(BiomeTool *self);
void biome_chart_point(const BiomeTool *self, double column, double row, double pixel[2]);
void biome_chart_refresh(BiomeTool *self);

/* panel.c */
GtkWidget *biome_tool_panel(Tool *tool, const TarnNode *node);
GtkWidget *biome_tool_bar(Tool *tool, const TarnNode *node);
void biome_tool_show_brush(BiomeTool *self);
