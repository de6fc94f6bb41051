/* From objects to a field. A table becomes points; the points that have a layer's behaviour become
 * its brushes; and those are drawn in order, each sample gathering the ones that reach it. */
#pragma once

#include "core/objects/assets.h"
#include "nodes/node.h"

/* points.c: stages of products, for a layer's objects and for an asset on its own. */
void stamp_place_objects(TarnRun *run);
void stamp_place_asset(TarnRun *run);

/* sources.c: a mesh or a relief as the words that the kernel reads. */
typedef struct {
    size_t count;
    guint rounds[2]; /* of the kernel's loops for one sample, at most: without a reach, and with */
    uint32_t words[];
} StampSource;

TarnResource *stamp_source_of(TarnRun *run, const TarnBehaviour *behaviour); /* NULL for a shape */

/* brushes.c */
typedef struct {
    TarnBehaviour behaviour; /* its source is a StampSource */
    Extent extent;           /* of the source */
    double falloff_m;        /* more, that does not grow with the object */
    double softness;         /* 0 unless it combines smoothly */
} StampBrush;

/* The brushes of one kind of point. */
typedef struct {
    guint first, count;
    double radius_m, margin_m; /* they reach no further than radius times the scale, plus margin */
    TarnKey digest;
} StampKit;

/* A layer's instances lie far apart in memory, so this repeats what walks over all of them need. */
typedef struct {
    const TarnInstance *instance;
    uint64_t placement; /* a hash of its place, turn and scale */
    float at[2], scale; /* the largest of the three */
    guint kit;
} StampMember;

typedef struct {
    GArray *brushes, *kits;
    GPtrArray *points;    /* the products that hold the instances */
    StampMember *members; /* in the order of drawing */
    guint count;
} Stamps;

void stamp_gather_brushes(TarnRun *run); /* from every input's points */

/* A brush where an instance puts it. */
typedef struct {
    Affine to;
    double falloff_m;
    Extent extent;
    TarnBox box; /* all that it can change */
} StampMark;

/* False if it lies or reaches too far to be drawn. */
bool stamp_mark(const StampBrush *brush, const Affine *object, StampMark *mark);

/* raster.c: its inputs are the Stamps, what lies beneath, and the terrain. */
typedef enum {
    STAMP_OVER_BENEATH,
    STAMP_APART, /* among themselves only, with their coverage as a second output */
    STAMP_COVERAGE,
} StampResult;

typedef struct {
    int32_t result;
    int32_t has_terrain;
} StampArgs;

void stamp_rasterise(TarnRun *run);

/* A sample this near an outline is inside it. The kernel has the same figure. */
#define STAMP_SNAP_M (1.0 / 1024)
