/* The columns of a settlement's tables. */
#pragma once

#include "core/node/cells.h"

extern const TarnParam town_kind_columns[], town_rule_columns[], town_district_columns[],
    town_keep_out_columns[], town_street_edit_columns[], tarn_town_edit_columns[];
extern const TarnChoice town_presets[], tarn_town_patterns[], town_measures[];
extern const char town_usual_kinds[], town_usual_rules[]; /* JSON */

typedef enum { STREET_DRAW, STREET_MOVE, STREET_ERASE } TownStreetAction;
typedef enum { BUILDING_PLACE, BUILDING_DELETE } TownBuildingAction;
