/* Making files, and looking at what the code under test has left on the disk. */
#pragma once

#include "tests/support.h"

#include "core/base/new_file.h"
#include "core/io/raster.h"
#include "core/io/write/writer.h"

#include <glib/gstdio.h>

GBytes *contents_of(const char *path);
char *text_of(const char *path);
TarnRaster *read_raster(const char *path);
TarnGraph *read_project(const char *path);

void write_raster(const char *path, const TarnRasterLayout *layout, float *const *planes);

void assert_holds(const char *path, GBytes *expected);
int count_entries(const char *folder); /* hidden ones too */
