/* Fills a plan's blocks with buildings: landmarks first, each at the best site in town, and then
 * the rest lot by lot. A block's result is kept under a digest of all that it depends on. */
#pragma once

#include "nodes/settlements/blocks.h"
#include "nodes/settlements/buildings.h"
#include "nodes/settlements/catalogue.h"

typedef struct {
    const TownPlan *plan;
    const TarnResource *catalogue;
    const TarnGround *masks[TOWN_MOST_MASKS]; /* or NULL */
    TarnRun *run;                             /* that keeps the blocks */
} TownOrder;

typedef struct {
    TarnShapes *buildings, *plots;
    GPtrArray *warnings;
    guint blocks, blocks_kept; /* the latter from an earlier run */
} TownPacked;

TownPacked town_pack(const TownOrder *order);

/* The rest is for the packer's own files. */

typedef struct {
    TownSite site;
    int kind;
    double base_m, height_m;
    TarnBox box; /* once it is placed */
    char *why;   /* until it is in its block's result */
} TownPlaced;

/* What a rule needs in order to be measured. */
typedef struct {
    const float *layer;           /* or NULL */
    TownBins *targets, *governed; /* of the placed buildings, if it is about others */
} TownGauge;

typedef struct {
    const TownOrder *order;
    const TownPlan *plan;
    const TownCatalogue *catalogue;
    GArray *blocks;
    GArray *placed;
    TownBins *bins; /* of those */
    int *counts;    /* by kind */
    TownGauge *gauges;
    GHashTable *layers; /* that were made for them */
} TownPacker;

static inline TownPlaced *town_placed(const TownPacker *packer, int number)
{
    return &g_array_index(packer->placed, TownPlaced, number);
}

static inline const TownBlock *town_block(const TownPacker *packer, int number)
{
    return &g_array_index(packer->blocks, TownBlock, number);
}

/* rules.c */
void town_gauges_init(TownPacker *packer);
void town_gauges_clear(TownPacker *packer);
double town_measure(const TownPacker *packer, int rule, const TownSite *site);

/* The sum of the weights that are met. Returns the rule that vetoes the site, or -1. */
int town_judge(const TownPacker *packer, int kind, const TownSite *site, double *points);

/* A veto that it would break for a building that stands already, or -1. */
int town_judge_for_others(const TownPacker *packer, int kind, const TownSite *site);

void town_explain_rule(const TownPacker *packer, int rule, const TownSite *site, GString *why);
void town_explain_kind(const TownPacker *packer, int kind, const TownSite *site, GString *why);

/* All that rules can measure in a box, added to a digest. */
TarnKey town_gauges_digest(const TownPacker *packer, TarnBox box, TarnKey key);

/* packer.c. Fitting sets the building's level. */
TownRoom town_fit(const TownPacker *packer, TownPlaced *building);
void town_place(TownPacker *packer, const TownPlaced *building);
void town_draw_size(const TownKind *kind, uint32_t name, double size_m[3]);

void town_place_landmarks(TownPacker *packer, GPtrArray *warnings); /* landmarks.c */

/* lots.c: places buildings along a frontage, and adds the lots that stay empty to plots. */
void town_fill_frontage(TownPacker *packer, const TownFrontage *frontage, TarnShapes *plots);

/* plots.c */
void town_add_plot(const TownPacker *packer, int building, const char *id, TarnShapes *plots);
void town_add_open_space(const TownBlock *block, TarnShapes *plots);
void town_add_empty_lot(const TownOblong *lot, const char *why, TarnShapes *plots);
char *town_place_id(char letter, Xy place);
