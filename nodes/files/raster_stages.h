/* The stages that bring a loaded raster onto a grid. They hold only a few MiB of it at a time. */
#pragma once

#include "nodes/files/raster_load.h"

/* One of its planes, in the file's own unit. */
TarnPlane tarn_expand_raster(TarnExpansion *expansion, int plane);

/* 1 where the file has data, or a picture's alpha; and 0 beyond its edge and its crop. */
TarnPlane tarn_expand_raster_valid(TarnExpansion *expansion);

/* That, fading within its edge over `feather_m`. */
TarnPlane tarn_expand_raster_cover(TarnExpansion *expansion);

bool tarn_raster_fills_world(const TarnExpansion *expansion);
