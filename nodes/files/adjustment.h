/* Cropping, turning and aligning an import: what all the import nodes and their handles share. */
#pragma once

#include "nodes/node.h"

/* clang-format off */
#define CROP_PARAM(key, label, help) \
    {key, label, help, .unit = "%", .range = {0, 100}, .group = N_("Crop")}
#define SHIFT_PARAM(key, label, help) \
    {key, label, help, .along_ground = true, .unit = "m", .range = {-1e8, 1e8}, \
     .slider = {-4000, 4000}, .group = N_("Align")}

#define ADJUSTMENT_PARAMS \
    SHIFT_PARAM("shift_east_m", N_("Shift east"), N_("How far it is moved to the east.")), \
    SHIFT_PARAM("shift_north_m", N_("Shift north"), N_("How far it is moved to the north.")), \
    {"turn_deg", N_("Turn"), N_("How far it is turned clockwise, round the world's middle."), \
     .unit = "°", .range = {-360, 360}, .slider = {-180, 180}, .group = N_("Align")}, \
    {"scale", N_("Scale"), \
     N_("How much it is enlarged along the ground, from the world's middle. Heights stay."), \
     .initial = 1, .range = {1e-4, 1e4}, .slider = {0.1, 10}, .logarithmic = true, \
     .group = N_("Align")}, \
    CROP_PARAM("crop_west_pct", N_("West"), N_("How much of the file is cut off its west.")), \
    CROP_PARAM("crop_east_pct", N_("East"), N_("How much of the file is cut off its east.")), \
    CROP_PARAM("crop_south_pct", N_("South"), N_("How much of the file is cut off its south.")), \
    CROP_PARAM("crop_north_pct", N_("North"), N_("How much of the file is cut off its north."))

#define CRS_PARAM \
    {"crs", N_("Coordinates"), \
     N_("Overrules the file's own, or supplies one: EPSG:NUMBER or WKT. EPSG:4326 is longitude " \
        "and latitude, and “none” makes the coordinates plain metres."), \
     TARN_PARAM_TEXT, .group = N_("File format")}
/* clang-format on */

/* The crop's parameters, by axis and then from its low end. */
extern const char *const tarn_crop_keys[2][2];
extern const char *const tarn_shift_keys[2];

typedef struct {
    TarnBox kept; /* by the crop, in shares of the file from its south-west corner */
    double pivot[2], shift[2];
    double x_axis[2]; /* what a metre to the east becomes */
} TarnAdjustment;

TarnAdjustment tarn_adjustment_of(const TarnNode *node, const TarnWorld *world);
bool tarn_adjustment_check(const TarnNode *node, GError **error);
bool tarn_adjustment_crops(const TarnAdjustment *adjustment);
bool tarn_adjustment_moves(const TarnAdjustment *adjustment);

/* From where the placement puts a point to where it ends up, and back. */
void tarn_adjustment_apply(const TarnAdjustment *adjustment, double point[2]);
void tarn_adjustment_undo(const TarnAdjustment *adjustment, double point[2]);
void tarn_adjustment_turn(const TarnAdjustment *adjustment, double vector[2]);

/* The data of each import's resource starts with this: where the placement alone puts the whole
 * file's corners, as [north or not][east or not]. */
typedef struct {
    double corners[2][2][2];
    bool stretched;
    bool sized; /* the file says how large it is */
} TarnImportFrame;

TarnImportFrame tarn_frame_of_box(TarnBox box);
void tarn_frame_point(const TarnImportFrame *frame, double east_share, double north_share,
                      double point[2]);

/* Refuses a URL or one of GDAL's virtual paths, with a message that says why. */
bool tarn_check_local(const char *path, GError **error);
