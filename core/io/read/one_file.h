/* One raster file of any format. Errors name it. */
#pragma once

#include "core/base/key.h"
#include "core/io/codec.h"
#include "core/io/samples/sheet.h"

enum { TARN_ALPHA_SLOT = 3 };

bool tarn_path_names_raw(const char *path);

/* The files beside it that are read with it, such as a .prj; and their state, for a key. */
GPtrArray *tarn_side_files(const char *path);
TarnKey tarn_key_add_side_files(TarnKey key, const char *path);
bool tarn_has_side_file(const char *path, const char *ending);

bool tarn_file_describe(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                        GError **error);

/* The bands, from 1, for the first slot or for red, green and blue, and for alpha; 0 for none. */
void tarn_file_slots(const TarnRasterInfo *info, const TarnReadOptions *options, int bands[4]);

/* Where a file's samples go. */
typedef struct {
    TarnSheet *sheets[4]; /* by slot; some may be NULL */
    int x, y;             /* where its first sample lies on them */
    bool merges;          /* its gaps leave what is there */
} TarnCanvas;

bool tarn_file_paint(const char *path, const TarnReadOptions *options, const TarnRasterInfo *info,
                     const TarnCanvas *canvas, GError **error);
