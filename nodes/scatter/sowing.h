/* Deciding, for each place of the pattern, whether something grows there and what. Each decision
 * reads only what lies at that place, so an edit changes no point beyond its own ground. */
#pragma once

#include "core/eval/stage.h"

enum { SOWING_TERRAIN, SOWING_DENSITY, SOWING_WATER, SOWING_BIOME, SOWING_FIELDS };

typedef struct {
    const TarnNode *node;
    const TarnWorld *world;
    const TarnGround *fields[SOWING_FIELDS]; /* all but the terrain may be NULL */
    const GArray *species;
    const GPtrArray *obstacles;
} Sowing;

/* Adds to points, whose first kinds are the species. False if the run has failed or is over. */
bool scatter_sow(const Sowing *sowing, TarnRun *run, TarnShapes *points);
