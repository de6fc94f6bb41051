/* What a node type's file includes. */
#pragma once

#include "core/eval/resample.h"

#include <math.h>

/* clang-format off */
#define SEED_PARAM \
    {"seed", N_("Seed"), N_("Each number gives another variation."), TARN_PARAM_SEED, .initial = 1}

#define INVERT_PARAM \
    {"invert", N_("Invert"), N_("Swaps what is selected and what is not."), TARN_PARAM_TOGGLE}

#define SCALE_PARAM(usual) \
    {"scale_m", N_("Scale"), \
     N_("Ignores features smaller than this, so that the result is the same at any size. At 0 it " \
        "reads adjacent samples."), \
     .along_ground = true, .unit = "m", .initial = (usual), .range = {0, 1e5}, .slider = {0, 500}}

/* The viewport draws handles for these three. */
#define CENTER_PARAM \
    {"center", N_("Centre"), N_("Where it lies."), TARN_PARAM_POSITION, .unit = "m", \
     .initial_json = "[4096, 4096]"}
#define RADIUS_PARAM(usual, help) \
    {"radius_m", N_("Radius"), help, .along_ground = true, .unit = "m", .initial = (usual), .range = {0.1, 1e6}, \
     .slider = {20, 20000}, .logarithmic = true}
#define ANGLE_PARAM(usual, help) \
    {"angle_deg", N_("Direction"), help, .unit = "°", .initial = (usual), .range = {-360, 360}, \
     .slider = {0, 360}}

#define GRID_PARAM(usual, help) \
    {"grid", N_("Grid"), help, TARN_PARAM_INTEGER, .initial = (usual), .range = {17, 4097}, \
     .slider = {129, 4097}, .logarithmic = true, .group = N_("Quality")}

/* A length that is never zero. Its slider spans a wide range around the default. */
#define LENGTH(usual) \
    .unit = "m", .initial = (usual), .range = {0.1, 1e6}, \
    .slider = {(usual) / 20.0, (usual) * 10.0}, .logarithmic = true

/* The fields of an input that is a number or a height, and so can be any value. */
#define ANY_VALUE .range = {-1e7, 1e7}

#define TERRAIN_STENCIL_INPUT \
    {"terrain", N_("Terrain"), N_("The heights to analyse."), .footprint = tarn_footprint_stencil}

#define HEIGHT_OUTPUT \
    {"out", N_("Height"), N_("The terrain."), .meaning = TARN_MEANS_HEIGHT, .unit = "m"}
#define MASK_OUTPUT \
    {"out", N_("Mask"), N_("1 where selected, 0 elsewhere."), .meaning = TARN_MEANS_MASK}
#define COLOUR_OUTPUT {"out", N_("Colour"), N_("The colour."), TARN_DATA_COLOUR}
#define SAME_OUTPUT \
    {"out", N_("Out"), N_("The result: a field or a colour, like its input."), TARN_DATA_ANY}
#define FIELD_OUTPUT {"out", N_("Out"), N_("The result, in its input's unit.")}
/* clang-format on */

#define PORTS(...) ((const TarnPort[]){__VA_ARGS__, {0}})
#define CHOICES(...) TARN_PARAM_CHOICE, .choices = ((const TarnChoice[]){__VA_ARGS__, {0}})

/* An analyser's `terrain`, smoothed to its `scale_m`. */
TarnPlane tarn_terrain_at_scale(TarnExpansion *expansion);

/* The expand function of an analyser whose kernel reads that terrain over 3 × 3 samples. */
void tarn_expand_analyser(TarnExpansion *expansion);

/* The same, for one that runs its stage itself. */
void tarn_expand_analyser_with(TarnExpansion *expansion, void (*run)(TarnRun *));

/* Sets each of the type's outputs, which are fields, from a stage's outputs in order. */
void tarn_expand_outputs(TarnExpansion *expansion, TarnPlane first);

TarnFootprint tarn_footprint_stencil(const TarnExpansion *expansion); /* 3 × 3 samples */

/* Reads a grid within reach_m of each sample, and margin samples more. */
TarnFootprint tarn_footprint_within(const TarnExpansion *expansion, TarnGrid grid, double reach_m,
                                    int margin);

/* Reads all of a grid. Unlike a global footprint, it lets its stage compute one tile at a time. */
TarnFootprint tarn_footprint_all_of(TarnGrid grid);

/* The grid that the node's parameter `grid` names. A request of that size needs no resampling. */
TarnGrid tarn_own_grid(const TarnExpansion *expansion);

/* For a filter that leaves a colour's alpha alone. True if it has passed that plane on. */
bool tarn_pass_alpha(TarnExpansion *expansion);

/* Sets `out` to where a measure lies between the parameters low_UNIT and high_UNIT, with edges
 * softness_UNIT wide and the toggle `invert`, and sets the second output to the measure. */
void tarn_expand_range(TarnExpansion *expansion, TarnPlane measure, const char *unit);
