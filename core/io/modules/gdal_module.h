#pragma once

#include "core/io/codec.h"
#include "core/io/crs.h"

#include <gdal.h>
#include <ogr_srs_api.h>

typedef void Dataset;
typedef void Crs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, GDALClose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crs, OSRRelease)

void gdal_begin(void);          /* before each call into the module, on its thread */
bool gdal_fail(GError **error); /* with GDAL's last message */
Crs *gdal_parse_crs(const char *text, GError **error);
TarnCrs gdal_describe_crs(Crs *crs); /* takes NULL */

/* Runs a job that opens a user's file, on a thread that can only read files, and waits. */
typedef bool (*GdalJob)(void *data, GError **error);
bool gdal_offline(GdalJob run, void *data, GError **error);
void gdal_refuse_the_network(void);
bool gdal_fail_as_remote(GError **error);

void gdal_install_output(void);
char *gdal_output_name(const char *path); /* under which to write an absolute path that exists */

/* GDAL's transform for a grid over a world, whose samples lie at the pixels' centres. */
void gdal_world_transform(const TarnWorld *world, TarnGrid grid, double transform[6]);
