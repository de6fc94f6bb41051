/* Cutting paths into the land, for every node that has some. docs/paths.md draws the section.
 *
 * Across a path lie its bed, as wide as its knots say; a level shoulder on each side; and a falloff
 * to the ground, which becomes a straight cut or fill slope where it would be steeper than that.
 * Bridges, tunnels and paths whose attribute `carves` is false leave the ground alone. */
#pragma once

#include "nodes/node.h"

typedef enum { TARN_CARVE_REPLACE, TARN_CARVE_MIN, TARN_CARVE_MAX } TarnCarving;

/* Each member is the parameter of the same name below. All are four bytes, to be a stage's args. */
typedef struct {
    int32_t carve;   /* TarnCarving */
    int32_t path_at; /* 0: a path's z is the level of its edges; 1: of the bottom of its bed */
    int32_t profile; /* 0: a cosine; 1: the node's parameter `profile_curve` */
    int32_t pattern_mirror;
    float raise_m;
    float bed_m, bed_per_width, bed_blend_m;
    float rut_m, rut_gauge_m;
    float shoulder_m, falloff_m;
    float cut_deg, fill_deg, reach_m;
    float distance_m;
    float pattern_length_m, pattern_gain;
} TarnTerraform;

typedef struct {
    TarnPlane height, surface, shoulder, cut, fill, distance, direction;
} TarnTerraformed;

/* From those of the parameters below that the node has. The rest suit a plain road without ruts. */
TarnTerraform tarn_terraform_settings(const TarnNode *node);

/* The results lie on height's grid, and only those that are asked for are computed. They read the
 * node's input `pattern`, if it has one. Draped paths must go through tarn_expand_drape first. */
TarnTerraformed tarn_expand_terraform(TarnExpansion *expansion, TarnPlane height, TarnPlane paths,
                                      const TarnTerraform *settings);

/* Sets `out`, and those of TERRAFORM_OUTPUTS that the node's type has. */
void tarn_expand_terraformed(TarnExpansion *expansion, const TarnTerraformed *result);

/* All that a usual node needs: carves `in` by the node's own settings, and sets those outputs. */
void tarn_expand_carving(TarnExpansion *expansion, TarnPlane paths);

/* The same paths, with those that are draped given heights from ground, a plane on a fixed grid.
 * They follow it over lengths of spacing_m. */
TarnPlane tarn_expand_drape(TarnExpansion *expansion, TarnPlane paths, TarnPlane ground,
                            double spacing_m);

/* For the `params` of a stage that finds paths, so that a change of section keeps its result. */
#define WITHOUT_TERRAFORM_PARAMS                                                                   \
    "-carve -path_at -raise_m -bed_m -bed_per_width -bed_blend_m -rut_m -rut_gauge_m -shoulder_m " \
    "-falloff_m -profile -profile_curve -cut_deg -fill_deg -reach_m -distance_m "                  \
    "-pattern_length_m -pattern_gain -pattern_mirror"

/* clang-format off */
#define CARVE_PARAM(usual) \
    {"carve", N_("Earthworks"), N_("Whether it lowers high ground, raises low ground, or both."), \
     CHOICES({"replace", N_("Cut and fill")}, {"min", N_("Cut only (min)")}, \
             {"max", N_("Fill only (max)")}), .initial = (usual), .group = N_("Bed")}

#define PATH_AT_PARAM(usual) \
    {"path_at", N_("Path lies at"), \
     N_("Whether the bed is sunk below the path, as a road's is, or its edges rise above it, as " \
        "a river's do."), \
     CHOICES({"edges", N_("The bed's edges")}, {"bottom", N_("The bed's bottom")}), \
     .initial = (usual), .group = N_("Bed")}

#define RAISE_PARAM \
    {"raise_m", N_("Raise"), N_("How far above the path the ground is shaped, as for a ridge."), \
     .unit = "m", .range = {-1e4, 1e4}, .slider = {-50, 200}, .group = N_("Bed")}

#define BED_PARAMS(depth, per_width, blend) \
    {"bed_m", N_("Bed depth"), N_("How far the middle lies below the edges."), .unit = "m", \
     .initial = (depth), .range = {0, 1e3}, .slider = {0, 5}, .group = N_("Bed")}, \
    {"bed_per_width", N_("Depth per width"), N_("More depth for each metre of width."), \
     .initial = (per_width), .range = {0, 2}, .slider = {0, 0.3}, .group = N_("Bed")}, \
    {"bed_blend_m", N_("Inner blend"), \
     N_("How far in from its edge the bed has about two thirds of its depth."), .unit = "m", \
     .initial = (blend), .range = {0.01, 1e3}, .slider = {0.1, 30}, .logarithmic = true, \
     .group = N_("Bed")}

#define RUT_PARAMS \
    {"rut_m", N_("Rut depth"), N_("Of the wheel ruts, which show on grids finer than 0.5 m."), \
     .unit = "m", .range = {0, 5}, .slider = {0, 0.3}, .group = N_("Bed")}, \
    {"rut_gauge_m", N_("Rut gauge"), \
     N_("From one rut to the other. A path with room for two lanes has two pairs."), .unit = "m", \
     .initial = 1.6, .range = {0.1, 50}, .slider = {0.5, 4}, .group = N_("Bed")}

#define SIDE_PARAMS(shoulder, falloff, cut, fill) \
    {"shoulder_m", N_("Shoulder"), N_("The level strip on each side."), .unit = "m", \
     .initial = (shoulder), .range = {0, 1e3}, .slider = {0, 10}, .group = N_("Sides")}, \
    {"falloff_m", N_("Falloff"), \
     N_("How far beyond the shoulder it blends into the ground, where the path does not say."), \
     .unit = "m", .initial = (falloff), .range = {0.1, 1e4}, .slider = {1, 500}, \
     .logarithmic = true, .group = N_("Sides")}, \
    {"profile", N_("Profile"), N_("The shape of the falloff."), \
     CHOICES({"cosine", N_("Cosine and slopes")}, {"curve", N_("Own curve")}), \
     .group = N_("Sides")}, \
    {"profile_curve", N_("Curve"), \
     N_("The falloff from the shoulder outward: 1 is the path's height and 0 the ground's."), \
     TARN_PARAM_CURVE, .initial_json = "[[0, 1], [0.35, 0.4], [0.8, 0.03], [1, 0]]", \
     .group = N_("Sides"), .shown_if = "profile=curve"}, \
    {"cut_deg", N_("Cut slope"), \
     N_("A cutting widens beyond the falloff to stay this gentle. At 90 it never does."), \
     .unit = "°", .initial = (cut), .range = {5, 90}, .group = N_("Sides"), \
     .shown_if = "profile=cosine"}, \
    {"fill_deg", N_("Fill slope"), N_("Likewise for an embankment."), .unit = "°", \
     .initial = (fill), .range = {5, 90}, .group = N_("Sides"), .shown_if = "profile=cosine"}, \
    {"reach_m", N_("Slope reach"), \
     N_("Slopes steepen so as to meet the ground within this distance beyond the falloff."), \
     .unit = "m", .initial = 40, .range = {1, 2000}, .slider = {5, 300}, .logarithmic = true, \
     .group = N_("Sides"), .shown_if = "profile=cosine"}

#define DISTANCE_PARAM \
    {"distance_m", N_("Distance range"), \
     N_("How far from the paths the distance and direction are measured."), .unit = "m", \
     .initial = 100, .range = {1, 1e4}, .slider = {10, 1000}, .logarithmic = true, \
     .group = N_("Sides")}

#define PATTERN_INPUT \
    {"pattern", N_("Pattern"), \
     N_("A heightmap to repeat along the paths. Its west to east runs along them, and its north " \
        "to south spans them from the left falloff to the right."), .optional = true}
#define PATTERN_PARAMS \
    {"pattern_length_m", N_("Repeat"), \
     N_("The length of one copy, stretched so that each path holds a whole number."), \
     LENGTH(100), .group = N_("Pattern")}, \
    {"pattern_gain", N_("Strength"), N_("Metres of height for each unit of the pattern."), \
     .initial = 1, .range = {-1e4, 1e4}, .slider = {0, 20}, .group = N_("Pattern")}, \
    {"pattern_mirror", N_("Mirror"), \
     N_("Turns every other copy round, so that any heightmap repeats without a seam."), \
     TARN_PARAM_TOGGLE, .initial = 1, .group = N_("Pattern")}

#define ROAD_SECTION_PARAMS \
    CARVE_PARAM(TARN_CARVE_REPLACE), BED_PARAMS(0.12, 0, 0.5), RUT_PARAMS, \
    SIDE_PARAMS(1, 5, 50, 36), DISTANCE_PARAM

#define PATHS_OUTPUT {"paths", N_("Paths"), N_("The centre lines."), TARN_DATA_PATHS}
#define TERRAFORM_OUTPUTS \
    {"surface", N_("Surface"), N_("1 on the bed, but not under bridges or over tunnels."), \
     .meaning = TARN_MEANS_MASK}, \
    {"shoulder", N_("Shoulder"), N_("1 on the strip beside the bed."), \
     .meaning = TARN_MEANS_MASK}, \
    {"cut", N_("Cut"), N_("Where the ground was lowered: 1 from a metre deep."), \
     .meaning = TARN_MEANS_MASK}, \
    {"fill", N_("Fill"), N_("Where the ground was raised: 1 from a metre high."), \
     .meaning = TARN_MEANS_MASK}, \
    {"distance", N_("Distance"), \
     N_("To the nearest centre line that is not in a tunnel, up to the distance range."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m"}, \
    {"direction", N_("Direction"), \
     N_("That line's bearing, clockwise from north; 0 beyond the distance range."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "°"}
/* clang-format on */
