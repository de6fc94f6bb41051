/* The commands that list node types and devices. */
#include "app/cli/cli.h"

#include "core/graph/structure.h"

static gboolean as_json;
static gboolean as_markdown;

static GVariant *ports_value(const TarnPort *ports, bool inputs)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (const TarnPort *port = ports; port && port->key; port++) {
        GVariantBuilder json = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&json, "key", port->key);
        tarn_object_add_text(&json, "type",
                             port->type == TARN_DATA_SHAPES ? "shapes"
                             : tarn_data_type_follows(port->type)
                                 ? "any"
                                 : tarn_data_type_name(port->type));
        tarn_object_add_text(&json, "unit", port->unit);
        if (inputs)
            tarn_object_add(&json, "optional",
                            g_variant_new_boolean(port->optional || port->drives));
        if (port->repeats)
            tarn_object_add(&json, "repeats", g_variant_new_boolean(TRUE));
        tarn_object_add_text(&json, "help", _(port->help));
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    return g_variant_builder_end(&list);
}

static bool has_range(const TarnParam *param)
{
    return param->type == TARN_PARAM_NUMBER || param->type == TARN_PARAM_INTEGER;
}

static GVariant *params_value(const TarnParam *params)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (const TarnParam *param = params; param->key; param++) {
        GVariantBuilder json = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&json, "key", param->key);
        tarn_object_add_text(&json, "type", tarn_param_type_name(param->type));
        tarn_object_add_text(&json, "unit", param->unit);
        tarn_object_add(&json, "default", tarn_param_default(param));
        if (has_range(param)) {
            tarn_object_add_number(&json, "min", param->range[0]);
            tarn_object_add_number(&json, "max", param->range[1]);
        }
        if (param->choices) {
            GVariantBuilder values = TARN_LIST_BUILDER;
            for (const TarnChoice *choice = param->choices; choice->key; choice++)
                tarn_list_add(&values, g_variant_new_string(choice->key));
            tarn_object_add(&json, "values", g_variant_builder_end(&values));
        }
        if (param->columns)
            tarn_object_add(&json, "columns", params_value(param->columns));
        tarn_object_add_text(&json, "help", _(param->help));
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    return g_variant_builder_end(&list);
}

static GVariant *type_value(const TarnNodeType *type)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "key", type->key);
    tarn_object_add_number(&json, "version", type->version);
    tarn_object_add_text(&json, "label", _(type->label));
    tarn_object_add_text(&json, "family", _(type->family));
    tarn_object_add_text(&json, "help", _(type->help));
    tarn_object_add(&json, "inputs", ports_value(type->inputs, true));
    tarn_object_add(&json, "outputs", ports_value(type->outputs, false));
    tarn_object_add(&json, "params", params_value(type->params));
    GVariantBuilder presets = TARN_OBJECT_BUILDER;
    for (const TarnPreset *preset = type->presets; preset && preset->key; preset++) {
        g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
        tarn_object_add(&presets, preset->key, values);
    }
    tarn_object_add(&json, "presets", g_variant_builder_end(&presets));
    return g_variant_builder_end(&json);
}

static void print_param_row(const TarnParam *param)
{
    g_autofree char *initial = tarn_json_print(tarn_param_default(param));
    cli_print("| `%s` | %s%s%s | ", param->key, param->type == TARN_PARAM_GRADIENT ? "" : initial,
              param->unit ? " " : "", param->unit ? param->unit : "");
    if (has_range(param))
        cli_print("%.10g to %.10g", param->range[0], param->range[1]);
    else if (!param->choices)
        cli_print("%s", tarn_param_type_name(param->type));
    for (const TarnChoice *choice = param->choices; choice && choice->key; choice++)
        cli_print("%s`%s`", choice == param->choices ? "" : ", ", choice->key);
    cli_print(" | %s |\n", param->help);
}

static void print_port_rows(const TarnNodeType *type, const TarnPort *ports, const char *direction)
{
    for (const TarnPort *port = ports; port && port->key; port++) {
        if (tarn_type_is_layer(type) &&
            (g_str_equal(port->key, "in") || g_str_equal(port->key, "mask")))
            continue;
        cli_print("| %s `%s` | %s%s%s | %s |\n", direction, port->key,
                  tarn_data_type_name(port->type), port->unit ? ", " : "",
                  port->unit ? port->unit : "", port->help);
    }
}

static void print_reference(const TarnNodeType *type)
{
    static const char *const roles[] = {"A generator. ", "A filter. ", "An analyser. ", "", ""};
    cli_print("\n### %s\n\n", type->label);
    if (!tarn_type_structure(type))
        cli_print("![](../app/pictures/%s.jpg)\n\n", type->key);
    cli_print("`%s`. %s%s\n", type->key, roles[type->role], type->help);
    if (type->input_count || type->output_count)
        cli_print("\n| Port | Type | |\n|---|---|---|\n");
    print_port_rows(type, type->inputs, "Input");
    print_port_rows(type, type->outputs, "Output");
    if (type->own_param_count)
        cli_print("\n| Parameter | Default | Values | |\n|---|---|---|---|\n");
    for (int i = 0; i < type->own_param_count; i++)
        print_param_row(&type->params[i]);
    for (const TarnPreset *preset = type->presets; preset && preset->key; preset++)
        cli_print("%s%s%s", preset == type->presets ? "\nPresets: " : ", ", preset->label,
                  preset[1].key ? "" : ".\n");
}

static void print_markdown(const GPtrArray *types)
{
    const TarnNodeType *first = types->pdata[0];
    cli_print(
        "# Node reference\n\nMade by `tarn-cli nodes --markdown`. Every generator, filter and "
        "analyser is a "
        "[layer](graph-and-layers.md), with the inputs `in` and `mask` and these parameters:\n\n"
        "| Parameter | Default | Values | |\n|---|---|---|---|\n");
    for (int i = first->own_param_count; i < first->param_count; i++)
        print_param_row(&first->params[i]);
    const char *family = "";
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        if (!g_str_equal(family, type->family))
            cli_print("\n## %s\n", family = type->family);
        print_reference(type);
    }
}

static bool run_nodes(char **operands, GError **error)
{
    GPtrArray *types = tarn_registry_list();
    if (as_markdown) {
        print_markdown(types);
    } else if (as_json) {
        GVariantBuilder list = TARN_LIST_BUILDER;
        for (guint i = 0; i < types->len; i++)
            tarn_list_add(&list, type_value(types->pdata[i]));
        g_autoptr(GVariant) json = g_variant_ref_sink(g_variant_builder_end(&list));
        g_autofree char *text = tarn_json_print_lines(json, 3);
        cli_print("%s", text);
    } else {
        for (guint i = 0; i < types->len; i++) {
            const TarnNodeType *type = types->pdata[i];
            cli_print("%-16s %s\n", type->key, _(type->help));
        }
    }
    return true;
}

const CliCommand cli_nodes = {
    "nodes", "", N_("List the node types"),
    (const GOptionEntry[]){
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("With ports and parameters, as JSON")},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &as_markdown, N_("As the manual's reference")},
        {0}},
    .run = run_nodes};

static bool run_devices(char **operands, GError **error)
{
    g_autoptr(GArray) devices = tarn_gpu_list(error);
    for (guint i = 0; devices && i < devices->len; i++) {
        const TarnGpuInfo *info = &g_array_index(devices, TarnGpuInfo, i);
        const char *note = i == 0 ? _(" (the default)") : "";
        cli_print("%u: %s, %s, %.0f MiB, %s%s\n", i, info->name, info->kind,
                  (double)(info->memory_bytes >> 20), info->driver,
                  info->usable ? note : _(" (unusable: below Vulkan 1.2, or Tarn's limits)"));
    }
    return devices != NULL;
}

const CliCommand cli_devices = {"devices", "", N_("List the Vulkan devices, best first"),
                                .run = run_devices};
