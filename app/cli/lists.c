/* The commands that list node types and devices. */
#include "app/cli/cli.h"

#include "core/manual/reference.h"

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
        tarn_object_add_text(&json, "help", port->help);
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    return g_variant_builder_end(&list);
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
        if (param->type == TARN_PARAM_NUMBER || param->type == TARN_PARAM_INTEGER) {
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
        tarn_object_add_text(&json, "help", param->help);
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    return g_variant_builder_end(&list);
}

/* In English whatever the locale, as programs read it. */
static GVariant *type_value(const TarnNodeType *type)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "key", type->key);
    tarn_object_add_number(&json, "version", type->version);
    tarn_object_add_text(&json, "label", type->label);
    tarn_object_add_text(&json, "family", type->family);
    tarn_object_add_text(&json, "help", type->help);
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

static bool run_nodes(char **operands, GError **error)
{
    GPtrArray *types = tarn_registry_list();
    if (as_markdown) {
        g_autofree char *page = tarn_reference_whole();
        cli_print("%s", page);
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
