/* What the versions of the settlement node share. */
#pragma once

#include "nodes/node.h"

extern const TarnParam town_params[];
extern const TarnPort town_inputs[], town_outputs[];
void town_expand(TarnExpansion *expansion);

/* clang-format off */
#define SETTLEMENT_DESCRIPTION \
    .label = N_("Settlement"), \
    .family = N_("Settlements"), \
    .keywords = "village town city harbour buildings houses streets packer farms", \
    .help = N_("Grows a village, a town or a city that fits the land: its streets, buildings, " \
               "gardens and fields."), \
    .role = TARN_ROLE_FILTER, \
    .inputs = town_inputs, \
    .outputs = town_outputs, \
    .params = town_params, \
    .expand = town_expand, \
    .load = town_catalogue_load
/* clang-format on */
