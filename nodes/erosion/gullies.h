/* What the versions of the gullies node share. */
#pragma once

#include "nodes/node.h"

extern const TarnParam tarn_gullies_params[];
extern const TarnPort tarn_gullies_outputs[];

/* clang-format off */
#define GULLIES_DESCRIPTION \
    .label = N_("Gullies"), \
    .family = N_("Erosion"), \
    .keywords = "fast erosion filter ravines rills furrows", \
    .help = N_("Scores slopes with branching gullies and sharp ribs, at once. No water is routed " \
               "far, so use Erosion where rivers must join up."), \
    .role = TARN_ROLE_FILTER, \
    .outputs = tarn_gullies_outputs, \
    .params = tarn_gullies_params
/* clang-format on */
