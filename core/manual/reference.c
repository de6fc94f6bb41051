#include "core/manual/reference.h"

#include "core/graph/structure.h"

#include <string.h>

char *tarn_heading_anchor(const char *heading)
{
    GString *anchor = g_string_new(NULL);
    for (const char *at = heading; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isalnum(letter) || letter == '_' || letter == '-' || letter == ' ')
            g_string_append_unichar(anchor, letter == ' ' ? '-' : g_unichar_tolower(letter));
    }
    return g_string_free(anchor, FALSE);
}

const TarnNodeType *tarn_reference_find(const char *anchor)
{
    const GPtrArray *types = tarn_registry_list();
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        g_autofree char *own = tarn_heading_anchor(type->label);
        if (g_str_equal(own, anchor))
            return type;
    }
    return NULL;
}

/* A user's kernel may leave a label or a help text out. */
static void add_words(GString *page, const char *words)
{
    for (const char *at = words && *words ? _(words) : ""; *at; at++)
        g_string_append_printf(page, strchr("|*[\\", *at) ? "\\%c" : "%c", *at);
}

static void add_default(GString *page, const TarnParam *param)
{
    enum { LONGEST = 24 };
    GVariant *value = tarn_param_default(param);
    bool is_text = g_variant_is_of_type(value, G_VARIANT_TYPE_STRING);
    g_autofree char *text = is_text ? g_variant_dup_string(value, NULL) : tarn_json_print(value);
    if (!*text || g_str_equal(text, "[]") || strlen(text) > LONGEST)
        return;
    g_string_append_printf(page, is_text ? "`%s`" : "%s", text);
    if (param->unit)
        g_string_append_printf(page, g_str_equal(param->unit, "°") ? "%s" : " %s", param->unit);
}

static void add_values(GString *page, const TarnParam *param)
{
    if (param->type == TARN_PARAM_NUMBER || param->type == TARN_PARAM_INTEGER)
        /* Translators: the least and the greatest legal value. */
        g_string_append_printf(page, _("%.10g to %.10g"), param->range[0], param->range[1]);
    else if (!param->choices)
        g_string_append(page, tarn_param_type_name(param->type));
    for (const TarnChoice *choice = param->choices; choice && choice->key; choice++)
        g_string_append_printf(page, "%s`%s`", choice == param->choices ? "" : ", ", choice->key);
}

static void add_params(GString *page, const char *heading, const TarnParam *params, int count)
{
    g_string_append(page, "\n| ");
    add_words(page, heading);
    g_string_append_printf(page, " | %s | %s | |\n|---|---|---|---|\n", _("Default"), _("Values"));
    for (const TarnParam *param = params; param < params + count; param++) {
        g_string_append(page, "| ");
        add_words(page, param->label);
        g_string_append_printf(page, " `%s` | ", param->key);
        add_default(page, param);
        g_string_append(page, " | ");
        add_values(page, param);
        g_string_append(page, " | ");
        add_words(page, param->help);
        g_string_append(page, " |\n");
    }
}

static void add_columns(GString *page, const TarnParam *table)
{
    int count = 0;
    while (table->columns[count].key)
        count++;
    g_string_append_c(page, '\n');
    g_string_append_printf(page, _("Each row of `%s` has:"), table->key);
    g_string_append_c(page, '\n');
    add_params(page, N_("Column"), table->columns, count);
}

static void add_ports(GString *page, const char *heading, const TarnNodeType *type,
                      const TarnPort *ports)
{
    bool headed = false;
    for (const TarnPort *port = ports; port && port->key; port++) {
        if (tarn_type_is_layer(type) && ports == type->inputs &&
            (g_str_equal(port->key, "in") || g_str_equal(port->key, "mask")))
            continue;
        if (!headed)
            g_string_append_printf(page, "\n| %s | %s | |\n|---|---|---|\n", heading, _("Type"));
        headed = true;
        g_string_append(page, "| ");
        add_words(page, port->label);
        g_string_append_printf(page, " `%s` | %s%s%s | ", port->key,
                               _(tarn_data_type_name(port->type)), port->unit ? ", " : "",
                               port->unit ? port->unit : "");
        add_words(page, port->help);
        g_string_append(page, " |\n");
    }
}

static void add_picture(GString *page, const TarnNodeType *type, const char *after)
{
    if (!tarn_type_structure(type))
        g_string_append_printf(page, "![](../app/pictures/%s.jpg)%s", type->key, after);
}

static void add_type(GString *page, const char *level, const TarnNodeType *type)
{
    static const char *const roles[] = {[TARN_ROLE_GENERATOR] = N_("A generator."),
                                        [TARN_ROLE_FILTER] = N_("A filter."),
                                        [TARN_ROLE_ANALYSER] = N_("An analyser.")};
    g_string_append_printf(page, "%s %s\n\n", level, _(type->label));
    add_picture(page, type, "\n\n");
    g_string_append_printf(page, "`%s`. ", type->key);
    if (tarn_type_is_layer(type))
        g_string_append_printf(page, "%s ", _(roles[type->role]));
    add_words(page, type->help);
    g_string_append_c(page, '\n');
    add_ports(page, _("Input"), type, type->inputs);
    add_ports(page, _("Output"), type, type->outputs);
    if (type->own_param_count)
        add_params(page, N_("Parameter"), type->params, type->own_param_count);
    for (int i = 0; i < type->own_param_count; i++)
        if (type->params[i].columns)
            add_columns(page, &type->params[i]);
    if (type->presets && type->presets->key)
        g_string_append_printf(page, "\n%s: ", _("Presets"));
    for (const TarnPreset *preset = type->presets; preset && preset->key; preset++)
        g_string_append_printf(page, "%s%s", _(preset->label), preset[1].key ? ", " : ".\n");
}

static void add_layer_params(GString *page, const TarnNodeType *layer)
{
    g_string_append_printf(page, "\n%s\n",
                           _("Every generator, filter and analyser is a "
                             "[layer](graph-and-layers.md), with the inputs `in` and `mask` and "
                             "these parameters:"));
    add_params(page, N_("Parameter"), layer->params + layer->own_param_count,
               layer->param_count - layer->own_param_count);
}

char *tarn_reference_page(const TarnNodeType *type)
{
    GString *page = g_string_new(NULL);
    add_type(page, "#", type);
    if (tarn_type_is_layer(type))
        add_layer_params(page, type);
    return g_string_free(page, FALSE);
}

static bool starts_family(const GPtrArray *types, guint index)
{
    return !index || !g_str_equal(((TarnNodeType *)types->pdata[index - 1])->family,
                                  ((TarnNodeType *)types->pdata[index])->family);
}

char *tarn_reference_whole(void)
{
    const GPtrArray *types = tarn_registry_list();
    GString *page = g_string_new(NULL);
    g_string_printf(page, "# %s\n\n%s\n", _("Node reference"),
                    _("Made by `tarn-cli nodes --markdown`."));
    add_layer_params(page, types->pdata[0]);
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        if (starts_family(types, i))
            g_string_append_printf(page, "\n## %s\n", _(type->family));
        add_type(g_string_append_c(page, '\n'), "###", type);
    }
    return g_string_free(page, FALSE);
}

char *tarn_reference_gallery(void)
{
    enum { COLUMNS = 4 };
    const GPtrArray *types = tarn_registry_list();
    GString *page = g_string_new(NULL);
    g_string_printf(page, "# %s", _("Node reference"));
    for (guint i = 0, column = 0; i < types->len; i++, column++) {
        const TarnNodeType *type = types->pdata[i];
        if (starts_family(types, i)) {
            g_string_append_printf(page, "\n\n## %s\n\n| | | | |\n|---|---|---|---|",
                                   _(type->family));
            column = 0;
        }
        g_autofree char *anchor = tarn_heading_anchor(type->label);
        g_string_append(page, column % COLUMNS ? " " : "\n| ");
        add_picture(page, type, " ");
        g_string_append_printf(page, "[%s](#%s) |", _(type->label), anchor);
    }
    return g_string_free(g_string_append_c(page, '\n'), FALSE);
}
