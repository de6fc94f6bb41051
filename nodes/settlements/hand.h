/* Hand edits of single buildings. They are laid over the packer's result, which they do not
 * disturb, so each costs little more than a copy of the list. */
#pragma once

#include "nodes/settlements/packer.h"

/* Appends a new string to warnings for each edit that could not be followed exactly. */
TarnShapes *town_apply_edits(TarnRun *run, const TownPlan *plan, const TownCatalogue *catalogue,
                             const TarnShapes *packed, GVariant *edits, GPtrArray *warnings);
