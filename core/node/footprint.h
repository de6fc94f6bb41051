/* How a stage reads one of its inputs, which may lie on another grid. */
#pragma once

#include "core/base/grid.h"

typedef struct TarnFootprint TarnFootprint;

typedef struct {
    /* What of the input a rectangle of the output needs. */
    TarnRect (*needs)(const TarnFootprint *, TarnRect, TarnGrid output, TarnGrid input);
    /* What of the output a change in a rectangle of the input can reach. */
    TarnRect (*spreads)(const TarnFootprint *, TarnRect, TarnGrid output, TarnGrid input);
} TarnFootprintRule;

/* Zero is the point footprint. */
struct TarnFootprint {
    const TarnFootprintRule *rule;
    int radius[2];    /* in the input's samples */
    float numbers[7]; /* for a rule that needs more */
};

TarnFootprint tarn_footprint_local(int radius_x, int radius_y);
TarnFootprint tarn_footprint_global(void);
TarnFootprint tarn_footprint_product(void); /* all of it, but its reader stays local */
bool tarn_footprint_is_global(const TarnFootprint *footprint);

TarnRect tarn_footprint_needs(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                              TarnGrid input);
TarnRect tarn_footprint_spreads(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                                TarnGrid input);
