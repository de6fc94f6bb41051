/* The rough cost from anywhere near a leg to its end, on a coarse grid and without headings. It
 * sees which valley or pass to take and which roads to share, and leads the real search. */
#pragma once

#include "nodes/routes/land.h"

typedef struct TarnGuide TarnGuide;

/* roads, which may be NULL, are paths that the leg can follow. */
TarnGuide *tarn_guide_new(const TarnLand *land, TarnLinePoint from, TarnLinePoint to,
                          const TarnShapes *roads);
void tarn_guide_free(TarnGuide *guide);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnGuide, tarn_guide_free)

/* The land that a leg may use. */
TarnBox tarn_guide_bounds(const TarnLand *land, TarnLinePoint from, TarnLinePoint to);

typedef struct {
    double cost; /* infinite beyond the guide */
    double length_m;
    double ground;
    double per_m; /* what each metre of height above that ground adds; it may be negative */
} TarnOutlook;

TarnOutlook tarn_guide_at(const TarnGuide *guide, double x, double y);

typedef struct {
    TarnLinePoint at;
    double cost, length_m; /* of the rest */
    bool on_road;
} TarnGuideStep;

/* The guide's own way from the leg's start to its end, as TarnGuideStep. */
GArray *tarn_guide_way(const TarnGuide *guide);
