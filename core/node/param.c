/* Defaults and legal values of parameters. */
#include "core/node/param.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *tarn_param_type_name(TarnParamType type)
{
    static const char *const names[] = {"number", "integer",  "seed",     "toggle",    "choice",
                                        "text",   "file",     "position", "positions", "colour",
                                        "curve",  "gradient", "table"};
    return names[type];
}

static GVariant *make_default(const TarnParam *param)
{
    if (param->initial_json)
        return tarn_json_parse(param->initial_json, -1, NULL);
    switch (param->type) {
    case TARN_PARAM_TOGGLE:
        return g_variant_ref_sink(g_variant_new_boolean(param->initial != 0));
    case TARN_PARAM_CHOICE:
        return g_variant_ref_sink(g_variant_new_string(param->choices[(int)param->initial].key));
    case TARN_PARAM_TEXT:
    case TARN_PARAM_FILE:
        return tarn_json_parse("\"\"", -1, NULL);
    case TARN_PARAM_POSITION:
        return tarn_json_parse("[0, 0]", -1, NULL);
    case TARN_PARAM_CURVE:
        return tarn_json_parse("[[0, 0], [1, 1]]", -1, NULL);
    case TARN_PARAM_POSITIONS:
    case TARN_PARAM_TABLE:
        return tarn_json_parse("[]", -1, NULL);
    default:
        return g_variant_ref_sink(tarn_value_number(param->initial));
    }
}

GVariant *tarn_param_default(const TarnParam *param)
{
    static GMutex lock;
    static GHashTable *defaults;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!defaults)
        defaults = g_hash_table_new(NULL, NULL);
    GVariant *value = g_hash_table_lookup(defaults, param);
    if (!value) {
        value = make_default(param);
        g_hash_table_insert(defaults, (void *)param, value);
    }
    return value;
}

int tarn_param_choice_index(const TarnParam *param, const char *key)
{
    for (int i = 0; param->choices[i].key; i++)
        if (g_str_equal(param->choices[i].key, key))
            return i;
    return -1;
}

GVariant *tarn_table_cell(const TarnParam *column, GVariant *row)
{
    GVariant *cell = tarn_object_get(row, column->key);
    return cell ? cell : tarn_param_default(column);
}

bool tarn_param_is_shown_by(const TarnParam *param, GVariant *value)
{
    g_auto(GStrv) words = g_strsplit_set(param->shown_if, "=|", -1);
    const char *toggle = tarn_value_as_number(value) != 0 ? "true" : "false";
    return g_strv_contains((const char *const *)words + 1,
                           tarn_value_is_text(value) ? g_variant_get_string(value, NULL) : toggle);
}

bool tarn_table_shows_cell(const TarnParam *table, const TarnParam *column, GVariant *row)
{
    for (const TarnParam *other = table->columns; column->shown_if && other->key; other++)
        if (g_str_has_prefix(column->shown_if, other->key) &&
            column->shown_if[strlen(other->key)] == '=')
            return tarn_param_is_shown_by(column, tarn_table_cell(other, row));
    return true;
}

bool tarn_colour_parse(const char *text, float rgb[3])
{
    if (strlen(text) != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    for (size_t i = 0; i < 3; i++) {
        int byte =
            g_ascii_xdigit_value(text[1 + 2 * i]) * 16 + g_ascii_xdigit_value(text[2 + 2 * i]);
        rgb[i] = (float)byte / 255;
    }
    return true;
}

GVariant *tarn_colour_value(const float rgb[3])
{
    unsigned bytes[3];
    for (int i = 0; i < 3; i++)
        bytes[i] = (unsigned)lroundf(CLAMP(rgb[i], 0, 1) * 255);
    return g_variant_new_printf("#%02x%02x%02x", bytes[0], bytes[1], bytes[2]);
}

static bool is_colour(GVariant *value)
{
    float rgb[3];
    return tarn_value_is_text(value) && tarn_colour_parse(g_variant_get_string(value, NULL), rgb);
}

static bool is_within(GVariant *value, double least, double most)
{
    return tarn_value_is_number(value) && tarn_value_as_number(value) >= least &&
           tarn_value_as_number(value) <= most;
}

static bool is_whole_within(GVariant *value, double least, double most)
{
    return g_variant_is_of_type(value, G_VARIANT_TYPE_INT64) && is_within(value, least, most);
}

static bool is_position(GVariant *value)
{
    double xy[2];
    return tarn_value_as_numbers(value, xy, 2) && fabs(xy[0]) <= 1e9 && fabs(xy[1]) <= 1e9;
}

/* A position has a height if its default has one. */
static char *describe_legal_position(const TarnParam *param, GVariant *value)
{
    double at[3];
    if (!param->initial_json || tarn_value_length(tarn_param_default(param)) != 3)
        return is_position(value) ? NULL : g_strdup(_("a position in metres, as [x, y]"));
    bool legal = tarn_value_as_numbers(value, at, 3) && fabs(at[0]) <= 1e9 && fabs(at[1]) <= 1e9 &&
                 fabs(at[2]) <= 1e9;
    return legal ? NULL : g_strdup(_("a position in metres, as [x, y, z]"));
}

static bool are_positions(GVariant *value)
{
    if (!tarn_value_is_list(value))
        return false;
    for (size_t i = 0; i < tarn_value_length(value); i++)
        if (!is_position(tarn_list_get(value, i)))
            return false;
    return true;
}

static bool are_stops(GVariant *value, bool colours)
{
    if (!tarn_value_is_list(value) || tarn_value_length(value) < 2 ||
        tarn_value_length(value) > TARN_MAX_STOPS)
        return false;
    double previous = 0;
    for (size_t i = 0; i < tarn_value_length(value); i++) {
        GVariant *stop = tarn_list_get(value, i);
        if (!tarn_value_is_list(stop) || tarn_value_length(stop) != 2 ||
            !is_within(tarn_list_get(stop, 0), previous, 1))
            return false;
        if (colours ? !is_colour(tarn_list_get(stop, 1)) : !is_within(tarn_list_get(stop, 1), 0, 1))
            return false;
        previous = tarn_value_as_number(tarn_list_get(stop, 0));
    }
    return true;
}

static char *list_choices(const TarnParam *param)
{
    GString *list = g_string_new(NULL);
    for (const TarnChoice *choice = param->choices; choice->key; choice++)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", choice->key);
    g_autofree char *keys = g_string_free(list, FALSE);
    return g_strdup_printf(_("one of %s"), keys);
}

/* NULL if the value is legal, else what would be. */
static char *describe_legal(const TarnParam *param, GVariant *value)
{
    const double *range = param->range;
    switch (param->type) {
    case TARN_PARAM_NUMBER:
        return is_within(value, range[0], range[1])
                   ? NULL
                   : g_strdup_printf(_("a number from %.10g to %.10g"), range[0], range[1]);
    case TARN_PARAM_INTEGER:
        return is_whole_within(value, range[0], range[1])
                   ? NULL
                   : g_strdup_printf(_("a whole number from %.0f to %.0f"), range[0], range[1]);
    case TARN_PARAM_SEED:
        return is_whole_within(value, 0, G_MAXUINT32)
                   ? NULL
                   : g_strdup_printf(_("a whole number from %.0f to %.0f"), 0.0,
                                     (double)G_MAXUINT32);
    case TARN_PARAM_TOGGLE:
        return g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN) ? NULL
                                                                   : g_strdup(_("true or false"));
    case TARN_PARAM_CHOICE:
        return tarn_value_is_text(value) &&
                       tarn_param_choice_index(param, g_variant_get_string(value, NULL)) >= 0
                   ? NULL
                   : list_choices(param);
    case TARN_PARAM_POSITION:
        return describe_legal_position(param, value);
    case TARN_PARAM_POSITIONS:
        return are_positions(value) ? NULL : g_strdup(_("positions in metres, as [[x, y], ...]"));
    case TARN_PARAM_COLOUR:
        return is_colour(value) ? NULL : g_strdup(_("a colour, as \"#rrggbb\""));
    case TARN_PARAM_CURVE:
        return are_stops(value, false)
                   ? NULL
                   : g_strdup_printf(_("2 to %d points [x, y] between 0 and 1, with x rising"),
                                     TARN_MAX_STOPS);
    case TARN_PARAM_GRADIENT:
        return are_stops(value, true)
                   ? NULL
                   : g_strdup_printf(_("2 to %d stops [x, \"#rrggbb\"], with x rising from 0 to 1"),
                                     TARN_MAX_STOPS);
    case TARN_PARAM_TABLE:
        return tarn_value_is_list(value) ? NULL : g_strdup(_("a list of rows"));
    default:
        return tarn_value_is_text(value) ? NULL : g_strdup(_("text"));
    }
}

bool tarn_param_check(const TarnParam *param, GVariant *value, GError **error)
{
    g_autofree char *legal = describe_legal(param, value);
    if (legal) {
        g_autofree char *json = tarn_json_print(value);
        g_autofree char *start = g_utf8_substring(json, 0, MIN(g_utf8_strlen(json, -1), 60));
        return tarn_fail(error, _("%s is %s, but must be %s."), param->key, start, legal);
    }
    TarnKey digest;
    return param->type != TARN_PARAM_TABLE || tarn_table_check(param, value, &digest, error);
}

TarnKey tarn_param_digest(const TarnParam *param, GVariant *value)
{
    TarnKey digest;
    return param->type == TARN_PARAM_TABLE && tarn_table_check(param, value, &digest, NULL)
               ? digest
               : tarn_value_digest(value);
}

GVariant *tarn_param_parse(const TarnParam *param, const char *text, GError **error)
{
    bool textual = param->type == TARN_PARAM_TEXT || param->type == TARN_PARAM_FILE ||
                   param->type == TARN_PARAM_CHOICE || param->type == TARN_PARAM_COLOUR;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    g_autoptr(GVariant) value = NULL;
    if (!textual && end != text && !*end && isfinite(number))
        value = g_variant_ref_sink(tarn_value_number(number));
    else if (textual ? *text == '"' : !g_ascii_isdigit(*text) && *text != '-')
        value = tarn_json_parse(text, -1, NULL);
    if (!value)
        value = g_variant_ref_sink(g_variant_new_take_string(g_utf8_make_valid(text, -1)));
    return tarn_param_check(param, value, error) ? g_steal_pointer(&value) : NULL;
}
