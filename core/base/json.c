/* Values from and to JSON text. json-glib parses; it prints 0.1 with 17 digits, so we print. */
#include "core/base/value.h"

#include "core/base/limits.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

static GVariant *from_node(JsonNode *node, bool *finite)
{
    if (JSON_NODE_HOLDS_OBJECT(node)) {
        GVariantBuilder object = TARN_OBJECT_BUILDER;
        g_autoptr(GList) keys = json_object_get_members(json_node_get_object(node));
        for (GList *key = keys; key; key = key->next) {
            g_autofree char *valid = g_utf8_make_valid(key->data, -1);
            JsonNode *member = json_object_get_member(json_node_get_object(node), key->data);
            tarn_object_add(&object, valid, from_node(member, finite));
        }
        return g_variant_builder_end(&object);
    }
    if (JSON_NODE_HOLDS_ARRAY(node)) {
        GVariantBuilder list = TARN_LIST_BUILDER;
        JsonArray *array = json_node_get_array(node);
        for (guint i = 0; i < json_array_get_length(array); i++)
            tarn_list_add(&list, from_node(json_array_get_element(array, i), finite));
        return g_variant_builder_end(&list);
    }
    switch (json_node_get_value_type(node)) {
    case G_TYPE_STRING:
        return g_variant_new_take_string(g_utf8_make_valid(json_node_get_string(node), -1));
    case G_TYPE_BOOLEAN:
        return g_variant_new_boolean(json_node_get_boolean(node));
    case G_TYPE_INT64:
        return g_variant_new_int64(json_node_get_int(node));
    case G_TYPE_DOUBLE:
        *finite &= isfinite(json_node_get_double(node)) != 0;
        return tarn_value_number(json_node_get_double(node));
    default:
        return g_variant_new_maybe(G_VARIANT_TYPE_VARIANT, NULL);
    }
}

/* Whether a whole number that does not fit 64 bits starts here. */
static bool overflows(const char *text, size_t start)
{
    if (!g_ascii_isdigit(text[start]) || (start > 0 && strchr("0123456789.", text[start - 1])))
        return false;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(text + start, &end, 10);
    bool negative = start > 0 && text[start - 1] == '-';
    return number > (guint64)G_MAXINT64 + negative && *end != '.' && g_ascii_tolower(*end) != 'e';
}

/* json-glib recurses without a limit, wraps large whole numbers round, and stops in silence at text
 * after the first value. */
bool tarn_json_check(const char *text, size_t length, GError **error)
{
    int depth = 0;
    int line = 1;
    size_t values = 0;
    bool quoted = false;
    bool closed = false;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        line += c == '\n';
        values += !quoted && (c == ',' || c == '[' || c == '{');
        if (values > TARN_MOST_JSON_VALUES)
            return tarn_fail(error, _("it holds over %d values"), TARN_MOST_JSON_VALUES);
        if (quoted) {
            i += c == '\\';
            quoted = c != '"';
        } else if (closed && !g_ascii_isspace(c)) {
            return tarn_fail(error, _("line %d: there is more text after the JSON's end"), line);
        } else if (c == '"') {
            quoted = true;
        } else if (c == '[' || c == '{') {
            if (++depth > MAX_DEPTH)
                return tarn_fail(error, _("line %d: it is nested over %d deep"), line, MAX_DEPTH);
        } else if (c == ']' || c == '}') {
            closed = --depth == 0;
        } else if (overflows(text, i)) {
            return tarn_fail(error, _("line %d: it holds a number that is too large"), line);
        }
    }
    return depth <= 0 || tarn_fail(error, _("line %d: it ends in the middle, as if cut off"), line);
}

static char *to_utf8(const char *text, size_t *length)
{
    if (*length >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return g_convert(text, (gssize)*length, "UTF-8", "UTF-16", NULL, length, NULL);
    size_t mark = *length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return g_utf8_validate_len(text + mark, *length, NULL) ? g_strndup(text + mark, *length) : NULL;
}

GVariant *tarn_json_parse(const char *text, gssize length, GError **error)
{
    size_t size = length < 0 ? strlen(text) : (size_t)length;
    g_autofree char *utf8 = to_utf8(text, &size);
    if (!utf8) {
        tarn_fail(error, _("it is not UTF-8 text"));
        return NULL;
    }
    if (!tarn_json_check(utf8, size, error))
        return NULL;
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    if (!json_parser_load_from_data(parser, utf8, (gssize)size, &cause)) {
        const char *place = g_str_has_prefix(cause->message, "<data>:") ? cause->message + 7 : NULL;
        tarn_fail(error, place ? _("line %s") : "%s", place ? place : cause->message);
        return NULL;
    }
    if (!json_parser_get_root(parser)) {
        tarn_fail(error, _("it is empty"));
        return NULL;
    }
    bool finite = true;
    g_autoptr(GVariant) value =
        g_variant_ref_sink(from_node(json_parser_get_root(parser), &finite));
    if (!finite) {
        tarn_fail(error, _("it holds a number that is too large"));
        return NULL;
    }
    return g_steal_pointer(&value);
}

static void print_text(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), *c);
        else if (*c == '\n')
            g_string_append(out, "\\n");
        else if ((unsigned char)*c < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

static void print_double(GString *out, double number)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], number), NULL) == number)
            break;
    g_string_append(out, text);
    if (!strpbrk(text, ".e"))
        g_string_append(out, ".0"); /* too large to be read back as an integer */
}

static void print_value(GString *out, GVariant *value, int level, int broken_levels);

static bool holds_containers(GVariant *container)
{
    return tarn_value_is_object(container) ||
           (tarn_value_length(container) && g_variant_is_container(tarn_list_get(container, 0)));
}

static void print_container(GString *out, GVariant *value, int level, int broken_levels)
{
    bool object = tarn_value_is_object(value);
    size_t count = tarn_value_length(value);
    bool broken = level < broken_levels && count > 0 && holds_containers(value);
    g_string_append_c(out, object ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(out, broken ? "," : ", ");
        if (broken)
            g_string_append_printf(out, "\n%*s", 2 * level + 2, "");
        const char *key = NULL;
        GVariant *member = object ? tarn_object_entry(value, i, &key) : tarn_list_get(value, i);
        if (key) {
            print_text(out, key);
            g_string_append(out, ": ");
        }
        print_value(out, member, level + 1, broken_levels);
    }
    if (broken)
        g_string_append_printf(out, "\n%*s", 2 * level, "");
    g_string_append_c(out, object ? '}' : ']');
}

static void print_value(GString *out, GVariant *value, int level, int broken_levels)
{
    switch (g_variant_classify(value)) {
    case G_VARIANT_CLASS_ARRAY:
        print_container(out, value, level, broken_levels);
        break;
    case G_VARIANT_CLASS_STRING:
        print_text(out, g_variant_get_string(value, NULL));
        break;
    case G_VARIANT_CLASS_BOOLEAN:
        g_string_append(out, g_variant_get_boolean(value) ? "true" : "false");
        break;
    case G_VARIANT_CLASS_INT64:
        g_string_append_printf(out, "%" G_GINT64_FORMAT, g_variant_get_int64(value));
        break;
    case G_VARIANT_CLASS_DOUBLE:
        print_double(out, g_variant_get_double(value));
        break;
    default:
        g_string_append(out, "null");
    }
}

char *tarn_json_print(GVariant *value)
{
    GString *out = g_string_new(NULL);
    print_value(out, value, 0, 0);
    return g_string_free(out, FALSE);
}

char *tarn_json_print_lines(GVariant *value, int depth)
{
    GString *out = g_string_new(NULL);
    print_value(out, value, 0, depth);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}
