/* Questions about a node type. */
#include "core/node/type.h"

#include <string.h>

enum { MAX_INSTANCES = 64 };

bool tarn_type_is_internal(const TarnNodeType *type)
{
    return type->key[0] == '_';
}

bool tarn_type_is_layer(const TarnNodeType *type)
{
    return type->role <= TARN_ROLE_ANALYSER;
}

const char *tarn_port_instance(const TarnPort *port, int number)
{
    char key[80];
    g_snprintf(key, sizeof key, number > 1 ? "%s_%d" : "%s", port->key, number);
    return g_intern_string(key);
}

int tarn_port_instance_number(const TarnPort *port, const char *key)
{
    if (g_str_equal(port->key, key))
        return 1;
    size_t length = strlen(port->key);
    guint64 number = 0;
    bool numbered =
        port->repeats && g_str_has_prefix(key, port->key) && key[length] == '_' &&
        key[length + 1] != '0' &&
        g_ascii_string_to_unsigned(key + length + 1, 10, 2, MAX_INSTANCES, &number, NULL);
    return numbered ? (int)number : 0;
}

const TarnPort *tarn_type_input(const TarnNodeType *type, const char *key)
{
    for (int i = 0; i < type->input_count; i++)
        if (tarn_port_instance_number(&type->inputs[i], key))
            return &type->inputs[i];
    return NULL;
}

int tarn_type_output_index(const TarnNodeType *type, const char *key)
{
    for (int i = 0; i < type->output_count; i++)
        if (!key || g_str_equal(type->outputs[i].key, key))
            return i;
    return -1;
}

const TarnParam *tarn_type_param(const TarnNodeType *type, const char *key)
{
    for (int i = 0; i < type->param_count; i++)
        if (g_str_equal(type->params[i].key, key))
            return &type->params[i];
    return NULL;
}

const char *tarn_data_type_name(TarnDataType type)
{
    static const char *const names[] = {N_("field"),
                                        N_("colour"),
                                        N_("paths"),
                                        N_("areas"),
                                        N_("points"),
                                        N_("field or colour"),
                                        N_("paths, areas or points"),
                                        N_("anything")};
    return names[type];
}

bool tarn_data_type_accepts(TarnDataType port, TarnDataType wire)
{
    if (port == TARN_DATA_EVERY || wire == TARN_DATA_EVERY)
        return true;
    if (port == TARN_DATA_SHAPES || wire == TARN_DATA_SHAPES)
        return tarn_data_type_is_vector(port) && tarn_data_type_is_vector(wire);
    if (port == TARN_DATA_ANY || port == TARN_DATA_COLOUR) /* a field becomes grey */
        return wire == TARN_DATA_FIELD || wire == TARN_DATA_COLOUR || wire == TARN_DATA_ANY;
    return port == wire || (port == TARN_DATA_FIELD && wire == TARN_DATA_ANY);
}

char *tarn_type_glsl(const TarnNodeType *type)
{
    GString *glsl = g_string_new("layout(binding = 1, std140) uniform Params {\n");
    size_t empty = glsl->len;
    for (int i = 0; i < type->own_param_count; i++)
        tarn_param_declare(&type->params[i], glsl);
    if (glsl->len == empty)
        g_string_append(glsl, "    int unused;\n");
    g_string_append(glsl, "} params;\n");
    for (int i = 0; i < type->param_count; i++) {
        const TarnParam *param = &type->params[i];
        for (int k = 0; param->choices && param->choices[k].key; k++) {
            g_autofree char *name = g_strconcat(param->key, "_", param->choices[k].key, NULL);
            g_autofree char *upper = g_ascii_strup(name, -1);
            g_string_append_printf(glsl, "const int %s = %d;\n", upper, k);
        }
    }
    return g_string_free(glsl, FALSE);
}
