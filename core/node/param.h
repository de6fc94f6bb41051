/* A node's parameters: their description, their legal values, and the block that kernels read. */
#pragma once

#include "core/base/key.h"
#include "core/base/value.h"

typedef enum {
    TARN_PARAM_NUMBER,
    TARN_PARAM_INTEGER,
    TARN_PARAM_SEED,
    TARN_PARAM_TOGGLE,
    TARN_PARAM_CHOICE, /* one of the choices' keys */
    TARN_PARAM_TEXT,
    TARN_PARAM_FILE,      /* a path; the file counts by its contents, not its name */
    TARN_PARAM_POSITION,  /* [x, y] in world metres */
    TARN_PARAM_POSITIONS, /* [[x, y], ...] */
    TARN_PARAM_COLOUR,    /* "#rrggbb" */
    TARN_PARAM_CURVE,     /* [[x, y], ...] from 0 to 1, x rising */
    TARN_PARAM_GRADIENT,  /* [[x, "#rrggbb"], ...], likewise */
    TARN_PARAM_TABLE,     /* [{"id": text, column: value, ...}, ...] */
} TarnParamType;

enum { TARN_MAX_STOPS = 24 }; /* of a curve or gradient */

typedef struct {
    const char *key, *label;
} TarnChoice;

typedef struct TarnParam TarnParam;
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): descriptors rely on this order
struct TarnParam {
    const char *key, *label, *help;
    TarnParamType type;
    const char *unit;
    double initial;           /* the default of a number or toggle, or the default choice's index */
    const char *initial_json; /* the default of any other type */
    double range[2];          /* what is legal */
    double slider[2];         /* what is usual; zeros mean the legal range */
    bool logarithmic;         /* the slider's scale */
    bool along_ground;        /* a length that grows when the world is scaled */
    bool own_editor;          /* a tool's panel edits it, so the inspector makes no row for it */
    bool named_rows;          /* a table whose rows' ids are names that the user chooses */
    const char *group;
    const char *shown_if;      /* "key=a|b": it matters only with these choices of another */
    const TarnChoice *choices; /* lists end with a zeroed entry */
    const TarnParam *columns;
};

/* The default value. Borrowed; lives as long as the process. */
GVariant *tarn_param_default(const TarnParam *param);

/* The error names the parameter and says what would be legal. */
bool tarn_param_check(const TarnParam *param, GVariant *value, GError **error);

TarnKey tarn_param_digest(const TarnParam *param, GVariant *value); /* of a legal value */

/* Reads a value as typed on a command line: JSON, or bare text where the type is text-like. */
GVariant *tarn_param_parse(const TarnParam *param, const char *text, GError **error);

int tarn_param_choice_index(const TarnParam *param, const char *key); /* -1 if unknown */
const char *tarn_param_type_name(TarnParamType type);

bool tarn_table_check(const TarnParam *table, GVariant *value, TarnKey *digest, GError **error);

/* A table of rows that are boxed already, which is quick to check. Returns a full reference. */
GVariant *tarn_table_new(GVariant *const *boxes, size_t count);

/* A cell of a valid table's row, or its column's default. Borrowed. */
GVariant *tarn_table_cell(const TarnParam *column, GVariant *row);

/* Whether a parameter matters, given the value of the one that its shown_if names. */
bool tarn_param_is_shown_by(const TarnParam *param, GVariant *value);
bool tarn_table_shows_cell(const TarnParam *table, const TarnParam *column, GVariant *row);

bool tarn_colour_parse(const char *text, float rgb[3]);
GVariant *tarn_colour_value(const float rgb[3]);

/* A valid curve's points as (x, y, slope), for monotone cubic interpolation. Returns how many. */
int tarn_curve_points(GVariant *curve, float points[TARN_MAX_STOPS][4]);
float tarn_curve_at(float points[][4], int count, float x);

/* A valid gradient's stops as (r, g, b, x). Returns how many. */
int tarn_gradient_stops(GVariant *gradient, float stops[TARN_MAX_STOPS][4]);

/* Appends a valid value to a std140 block. Text, files and tables take no room in it. */
void tarn_param_pack(const TarnParam *param, GVariant *value, GByteArray *block);

/* Appends the GLSL members that match tarn_param_pack. */
void tarn_param_declare(const TarnParam *param, GString *glsl);
