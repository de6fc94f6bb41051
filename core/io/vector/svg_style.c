#include "core/io/vector/svg_style.h"

#include <string.h>

/* Those that change what is read. */
static const char *const properties[] = {"fill", "stroke", "stroke-width", "fill-rule", "display"};
enum { PROPERTIES = G_N_ELEMENTS(properties) };

typedef struct {
    const char *values[PROPERTIES];
    guint rules[PROPERTIES]; /* that gave them, from 1. A later one wins. */
} Class;

struct SvgSheet {
    GHashTable *classes;
    GStringChunk *strings;
    guint rules;
};

SvgSheet *svg_sheet_new(void)
{
    SvgSheet sheet = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      g_string_chunk_new(1024)};
    return g_memdup2(&sheet, sizeof sheet);
}

void svg_sheet_free(SvgSheet *sheet)
{
    g_hash_table_unref(sheet->classes);
    g_string_chunk_free(sheet->strings);
    g_free(sheet);
}

static const char *declared(SvgSheet *sheet, const char *declarations, const char *property)
{
    const char *value = NULL;
    g_auto(GStrv) parts = g_strsplit(declarations ? declarations : "", ";", -1);
    for (char **part = parts; *part; part++) {
        char *colon = strchr(*part, ':');
        if (!colon)
            continue;
        *colon = '\0';
        if (g_str_equal(g_strstrip(*part), property))
            value = g_string_chunk_insert_const(sheet->strings, g_strstrip(colon + 1));
    }
    return value;
}

static void add_rule(SvgSheet *sheet, const char *selectors, const char *declarations)
{
    const char *values[PROPERTIES];
    for (size_t i = 0; i < PROPERTIES; i++)
        values[i] = declared(sheet, declarations, properties[i]);
    sheet->rules++;
    g_auto(GStrv) each = g_strsplit(selectors, ",", -1);
    for (char **selector = each; *selector; selector++) {
        if (*g_strstrip(*selector) != '.')
            continue;
        Class *class = g_hash_table_lookup(sheet->classes, *selector + 1);
        if (!class)
            g_hash_table_insert(sheet->classes, g_strdup(*selector + 1), class = g_new0(Class, 1));
        for (size_t i = 0; i < PROPERTIES; i++)
            if (values[i]) {
                class->values[i] = values[i];
                class->rules[i] = sheet->rules;
            }
    }
}

void svg_sheet_add(SvgSheet *sheet, const char *css)
{
    g_auto(GStrv) parts = g_strsplit_set(css, "{}", -1);
    for (char **rule = parts; rule[0] && rule[1]; rule += 2)
        add_rule(sheet, rule[0], rule[1]);
}

const char *svg_sheet_find(SvgSheet *sheet, const char *property, const char *style,
                           const char *classes, const char *otherwise)
{
    const char *own = declared(sheet, style, property);
    if (own)
        return own;
    size_t index = 0;
    while (index + 1 < PROPERTIES && !g_str_equal(properties[index], property))
        index++;
    g_assert(g_str_equal(properties[index], property));
    guint latest = 0;
    g_auto(GStrv) names = g_strsplit(classes ? classes : "", " ", -1);
    for (char **name = names; *name; name++) {
        const Class *class = g_hash_table_lookup(sheet->classes, *name);
        if (class && class->rules[index] > latest) {
            latest = class->rules[index];
            otherwise = class->values[index];
        }
    }
    return otherwise;
}
