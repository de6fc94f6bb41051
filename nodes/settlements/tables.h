/* The columns of a settlement's tables. */
#pragma once

#include "core/node/param.h"

extern const TarnParam town_kind_columns[], town_rule_columns[], town_district_columns[],
    town_keep_out_columns[], town_street_edit_columns[], town_edit_columns[];
extern const TarnChoice town_presets[], town_patterns[], town_measures[];
extern const char town_usual_kinds[], town_usual_rules[]; /* JSON */

typedef enum { STREET_DRAW, STREET_MOVE, STREET_ERASE } TownStreetAction;
typedef enum { BUILDING_PLACE, BUILDING_DELETE } TownBuildingAction;

/* A row of a valid table, whose missing cells take their defaults. */
typedef struct {
    const TarnParam *columns;
    GVariant *cells;
} TownRow;

static inline TownRow town_row(const TarnParam *columns, GVariant *table, size_t index)
{
    return (TownRow){columns, tarn_list_get(table, index)};
}

GVariant *town_row_value(TownRow row, const char *key);
int town_row_choice(TownRow row, const char *key);

static inline const char *town_row_id(TownRow row)
{
    return tarn_object_text(row.cells, "id");
}

static inline double town_row_number(TownRow row, const char *key)
{
    return tarn_value_as_number(town_row_value(row, key));
}

static inline const char *town_row_text(TownRow row, const char *key)
{
    return g_variant_get_string(town_row_value(row, key), NULL);
}
