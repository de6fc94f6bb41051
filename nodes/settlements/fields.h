/* Farmland round a settlement. */
#pragma once

#include "core/eval/stage.h"
#include "nodes/settlements/plan.h"

/* Adds fields round the town, clear of these paths and areas (up to the first NULL). */
void town_add_fields(TarnRun *run, const TownPlan *plan, const TarnShapes *const *cuts,
                     TarnShapes *fields);
