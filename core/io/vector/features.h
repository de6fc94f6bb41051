/* How the GDAL module hands over the features of a vector file. */
#pragma once

#include "core/base/value.h"
#include "core/io/crs.h"

typedef struct TarnFeatureSink TarnFeatureSink;
struct TarnFeatureSink {
    bool (*add)(TarnFeatureSink *, const char *geojson_geometry, GVariant *attributes, GError **);
    TarnCrs crs;
};

/* Exported as tarn_feature_reader. */
typedef struct {
    bool (*read)(const char *path, TarnFeatureSink *sink, GError **error);
} TarnFeatureReader;
