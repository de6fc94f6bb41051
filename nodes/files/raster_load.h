/* Loading a raster for an import node, and finding where it lies in the world. */
#pragma once

#include "core/eval/shelf.h"
#include "core/io/samples/samples.h"
#include "core/io/warp.h"
#include "nodes/files/adjustment.h"

typedef enum { TARN_PLACE_AUTO, TARN_PLACE_STRETCHED, TARN_PLACE_SIZED } TarnRasterPlacement;

/* clang-format off */
#define MOSAIC_PARAM \
    {"mosaic", N_("Join tiles"), \
     N_("Joins the file with all whose names differ only in their tile numbers. A folder, or a " \
        "name with * in it, is a mosaic too."), TARN_PARAM_TOGGLE}

#define SIDE_PARAM(key, label, help) \
    {key, label, help, .along_ground = true, .unit = "m", .range = {0, 1e8}, \
     .slider = {0, 20000}, .shown_if = "placement=sized"}

#define PLACEMENT_PARAMS \
    {"placement", N_("Placement"), \
     N_("Automatic puts the file in its true place if it and the world both have a " \
        "georeference, and otherwise stretches it over the world."), \
     CHOICES({"auto", N_("Automatic")}, {"stretch", N_("Stretch over the world")}, \
             {"sized", N_("At its own size")})}, \
    SIDE_PARAM("width_m", N_("Width"), \
               N_("The file's extent from west to east. At 0 it follows from the file.")), \
    SIDE_PARAM("length_m", N_("Length"), \
               N_("The file's extent from south to north. At 0 it follows from the file."))

#define FEATHER_PARAM \
    {"feather_m", N_("Feather"), \
     N_("How far within its edge it fades into what lies beneath."), .along_ground = true, \
     .unit = "m", .range = {0, 1e5}, .slider = {0, 2000}, .group = N_("Crop")}

#define LAYOUT_PARAMS \
    CRS_PARAM, \
    {"no_data", N_("No-data value"), \
     N_("A number that marks gaps, besides the file's own and the usual ones such as −9999."), \
     TARN_PARAM_TEXT, .group = N_("File format")}, \
    {"south_first", N_("South row first"), \
     N_("Turns the file, or each of its tiles, upside down. Unity's RAW files need this."), \
     TARN_PARAM_TOGGLE, .group = N_("File format")}, \
    {"tile_order", N_("Tile numbers"), \
     N_("What the two numbers in the names of tiles mean. In a name like _y2_x1, x counts as the " \
        "first. Automatic takes the order with the best seams."), \
     CHOICES({"auto", N_("Automatic")}, {"column_row", N_("Column, row from the north")}, \
             {"column_row_up", N_("Column, row from the south")}, \
             {"row_column", N_("Row from the north, column")}, \
             {"row_up_column", N_("Row from the south, column")}), .group = N_("File format")}, \
    {"tile_edges", N_("Tile edges"), \
     N_("Whether a tile's last row and column are its neighbours' first."), \
     CHOICES({"auto", N_("Automatic")}, {"shared", N_("Shared")}, {"butted", N_("Side by side")}), \
     .group = N_("File format")}
/* clang-format on */

/* A file's description. */
typedef struct {
    TarnSource *source;
    TarnWorld own_world;
    char *no_own_world; /* why it has none, or NULL */
} TarnRasterHeader;

/* What the resource of a raster import holds. */
typedef struct {
    TarnImportFrame frame;
    const TarnRasterHeader *header;
    const TarnSamples *samples;
    const TarnWarp *warp;
    double scale[2], offset[2]; /* from the world's metres to the warp's */
    struct {
        TarnResource *header, *samples, *warp;
    } owners;
} TarnPlacedRaster;

/* Of a node that has the parameters above. options need hold only what those do not say. */
TarnResource *tarn_raster_header_load(TarnLoading *loading, TarnReadOptions options,
                                      GError **error);
TarnResource *tarn_raster_load(TarnLoading *loading, TarnReadOptions options,
                               TarnSampleOptions sample_options, GError **error);

/* From the world's metres to the file's columns and rows. */
void tarn_placed_locate(const TarnPlacedRaster *placed, const TarnAdjustment *adjustment,
                        double point[2]);

/* The notes that heights and pictures share: what the file is, and where it went. */
void tarn_raster_add_notes(TarnResource *resource, const TarnLoading *loading);

/* What an `import` node says of its file. */
TarnReadOptions tarn_import_read_options(const TarnNode *node);
