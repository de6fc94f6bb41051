/* The kinds of building that a settlement may have, and the rules that say where. */
#pragma once

#include "core/eval/shelf.h"
#include "nodes/settlements/tables.h"

typedef enum { PLACING_DETACHED, PLACING_ROW, PLACING_SQUARE } TownPlacing;

typedef enum {
    FORM_HOUSE,
    FORM_GABLED,
    FORM_HIPPED,
    FORM_FLAT,
    FORM_BARN,
    FORM_FARM,
    FORM_CHURCH,
    FORM_HALL,
    FORM_TOWER,
    FORM_WINDMILL,
    FORM_CASTLE,
    FORM_STALL,
} TownForm;

typedef struct {
    const char *name;
    char **tags;
    bool offered; /* by the settlement's preset */
    double width_m, depth_m, height_m, variation;
    int priority, least, most;
    double ratio;
    TownPlacing placing;
    double setback_m, gap_m, plot_m;
    bool garden;
    TarnResource *mesh; /* or NULL */
    TownForm form;
    float wall_colour[3], roof_colour[3];
    GArray *rules; /* the numbers (int) of those that govern it, vetoes first */
} TownKind;

/* As in town_measures. */
typedef enum {
    MEASURE_CENTRE,
    MEASURE_EDGE,
    MEASURE_WATER,
    MEASURE_RAILWAY,
    MEASURE_STREET,
    MEASURE_JUNCTION,
    MEASURE_SQUARE,
    MEASURE_SLOPE,
    MEASURE_HEIGHT,
    MEASURE_PROMINENCE,
    MEASURE_SUN,
    MEASURE_DENSITY,
    MEASURE_DISTRICT,
    MEASURE_FRONTS,
    MEASURE_CORNER,
    MEASURE_FRONTAGE,
    MEASURE_BLOCK_SIZE,
    MEASURE_MASK,
    MEASURE_NEAREST,
    MEASURE_COUNT,
} TownMeasure;

enum { TOWN_MOST_MASKS = 6 };

typedef struct {
    const char *name;
    TownMeasure measure;
    char **of;
    unsigned ranks;          /* a bit for each class of street that `of` names */
    int mask;                /* from 0 */
    bool *governs, *targets; /* by kind; the latter are those that `of` names */
    double low, high;
    double reach_m;  /* beyond which other buildings do not matter to it; 0 if none do */
    int curve_count; /* 0 for a range */
    float curve[TARN_MAX_STOPS][4];
    bool veto;
    double weight;
} TownRule;

typedef struct {
    TownKind *kinds;
    TownRule *rules;
    int kind_count, rule_count;
    GVariant *kind_rows, *rule_rows;
} TownCatalogue;

/* A settlement's load function: from its tables, or the file that stands in for them. */
TarnResource *town_catalogue_load(TarnLoading *loading, GError **error);

/* Such a file: an object whose members `catalogue` and `rules` are valid tables. */
GVariant *town_catalogue_read(const char *path, GError **error);

int tarn_town_catalogue_find(const TownCatalogue *catalogue, const char *kind); /* or -1 */

/* How well a measured value meets a rule, from 0 to 1. */
double town_rule_score(const TownRule *rule, double value);
