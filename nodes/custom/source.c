#include "nodes/custom/source.h"

#include "nodes/custom/shared_glsl.h"

#include <string.h>

static const char loop_pattern[] = "\\b(for|while)\\s*\\(";

static bool has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

bool tarn_kernel_looks_around(const TarnDeclarations *declared, const char *input)
{
    /* A macro could paste such a name together. */
    g_autofree char *pattern = g_strdup_printf("\\b%s_(at|near|gradient)\\b|##", input);
    return has(declared->body, pattern);
}

bool tarn_kernel_has_loops(const TarnDeclarations *declared)
{
    return has(declared->body, loop_pattern);
}

static void add_shared(GString *glsl)
{
    static const char *const names[] = {"common/kernel", "common/noise", "common/place",
                                        "common/range",  "common/stops", "custom/prelude"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("/tarn/glsl/%s.glsl", names[i]);
        g_autoptr(GBytes) text =
            g_resource_lookup_data(tarn_shared_glsl_get_resource(), path, 0, NULL);
        g_string_append(glsl, g_bytes_get_data(text, NULL));
    }
}

static const char *glsl_type_of(TarnDataType type)
{
    return type == TARN_DATA_COLOUR ? "vec4" : "float";
}

static void add_images(GString *glsl, const TarnDeclarations *declared)
{
    int slot = 0;
    for (guint i = 0; i < declared->inputs->len; i++) {
        TarnDataType type = g_array_index(declared->inputs, TarnPort, i).type;
        g_string_append_printf(glsl, "TARN_%s(%d, tarn_input%u)\n",
                               type == TARN_DATA_COLOUR ? "COLOUR" : "FIELD", slot, i);
        slot += tarn_data_type_planes(type);
    }
    g_string_append_printf(glsl, "%sOUTPUT(%d, tarn_result)\n",
                           declared->output.type == TARN_DATA_COLOUR ? "COLOUR_" : "", slot);
}

/* Members are numbered too, since a name might be one of GLSL's own words. */
static void add_block(GString *glsl, const TarnDeclarations *declared)
{
    g_autoptr(GString) ramps = g_string_new(NULL);
    g_string_append(glsl, "layout(binding = 1, std140) uniform Params {\n");
    for (guint i = 0; i < declared->params->len; i++) {
        TarnParam param = g_array_index(declared->params, TarnParam, i);
        g_autofree char *key = g_strdup_printf("tarn_param%u", i);
        param.key = key;
        tarn_param_declare(&param, glsl);
        if (param.type == TARN_PARAM_CURVE || param.type == TARN_PARAM_GRADIENT)
            g_string_append_printf(ramps, "%s(%s)\n",
                                   param.type == TARN_PARAM_CURVE ? "CURVE" : "COLOUR_RAMP", key);
    }
    g_string_append_printf(glsl, "    int tarn_unused;\n} params;\n%s", ramps->str);
}

static void go_to_line_of(GString *glsl, const TarnDeclarations *declared, const char *name)
{
    int line = GPOINTER_TO_INT(g_hash_table_lookup(declared->lines, name));
    g_string_append_printf(glsl, "\n#line %d\n", MAX(line, 1));
}

/* setup gets the statements that give the names their values. */
static void name_inputs(GString *glsl, GString *setup, const TarnDeclarations *declared)
{
    for (guint i = 0; i < declared->inputs->len; i++) {
        const TarnPort *port = &g_array_index(declared->inputs, TarnPort, i);
        const char *type = glsl_type_of(port->type);
        const char *value = i ? port->key : "in_value";
        go_to_line_of(glsl, declared, port->key);
        g_string_append_printf(
            glsl,
            "%s %s; "
            "%s %s_at(vec2 tarn_m) { return tarn_input%u_between(tarn_at, tarn_offset(tarn_m)); } "
            "%s %s_near(ivec2 tarn_by) { return tarn_input%u(tarn_neighbour(tarn_by)); } ",
            type, value, type, port->key, i, type, port->key, i);
        if (port->type != TARN_DATA_COLOUR)
            g_string_append_printf(glsl,
                                   "vec2 %s_gradient() { return tarn_input%u_gradient(tarn_at); }",
                                   port->key, i);
        g_string_append_printf(setup, "%s = tarn_input%u(tarn_at); ", value, i);
    }
}

static void name_params(GString *glsl, GString *setup, const TarnDeclarations *declared)
{
    static const char *const types[] = {
        [TARN_PARAM_NUMBER] = "float", [TARN_PARAM_INTEGER] = "int",   [TARN_PARAM_SEED] = "uint",
        [TARN_PARAM_TOGGLE] = "bool",  [TARN_PARAM_POSITION] = "vec2", [TARN_PARAM_COLOUR] = "vec4",
        [TARN_PARAM_CURVE] = "float",  [TARN_PARAM_GRADIENT] = "vec3"};
    for (guint i = 0; i < declared->params->len; i++) {
        const TarnParam *param = &g_array_index(declared->params, TarnParam, i);
        go_to_line_of(glsl, declared, param->key);
        g_string_append_printf(glsl, "%s %s", types[param->type], param->key);
        if (param->type == TARN_PARAM_CURVE || param->type == TARN_PARAM_GRADIENT) {
            g_string_append_printf(glsl, "(float tarn_x) { return tarn_param%u_at(tarn_x); }", i);
        } else {
            g_string_append_c(glsl, ';');
            g_string_append_printf(setup, "%s = params.tarn_param%u; ", param->key, i);
        }
    }
}

/* The first semicolon or closing bracket at the depth of from; else the text's end. */
static size_t clause_end(const GString *code, size_t from)
{
    for (int depth = 0; from < code->len; from++) {
        depth += (code->str[from] == '(') - (code->str[from] == ')');
        if (depth < 0 || code->str[from] == ';')
            break;
    }
    return from;
}

/* Each loop's condition C becomes tarn_round() && (C). */
static void bound_loops(GString *code)
{
    g_autoptr(GRegex) loop = g_regex_new(loop_pattern, G_REGEX_RAW, 0, NULL);
    for (int next = 0;;) {
        g_autoptr(GMatchInfo) match = NULL;
        int word = 0;
        if (!g_regex_match_full(loop, code->str, -1, next, 0, &match, NULL))
            return;
        g_match_info_fetch_pos(match, 0, &word, &next);
        size_t start = code->str[word] == 'f' ? clause_end(code, (size_t)next) + 1 : (size_t)next;
        size_t end = clause_end(code, start);
        if (end >= code->len)
            continue; /* the compiler will say what is missing */
        bool empty = start + strspn(code->str + start, " \t\n") == end;
        g_string_insert(code, (gssize)end, empty ? "true)" : ")");
        g_string_insert(code, (gssize)start, "tarn_round() && (");
    }
}

/* `in` is a word of GLSL, but only before a type. */
static GString *translate_body(const TarnDeclarations *declared)
{
    g_autoptr(GRegex) in = g_regex_new("\\bin\\b(?![ \t]+[A-Za-z_])", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(in, declared->body, -1, 0, "in_value", 0, NULL);
    GString *code = g_string_new(g_strchomp(text));
    bound_loops(code);
    return code;
}

static int count_lines(const char *text, size_t length)
{
    int lines = 1;
    for (size_t i = 0; i < length; i++)
        lines += text[i] == '\n';
    return lines;
}

/* Statements, and then perhaps an expression whose value is the result. */
static void add_function(GString *glsl, GString *code, TarnDataType result)
{
    const char *convert = result == TARN_DATA_COLOUR ? "as_colour" : "float";
    if (g_str_has_suffix(code->str, ";") && !has(code->str, "\\breturn\\b"))
        g_string_truncate(code, code->len - 1);
    size_t cut = code->len;
    while (cut && !strchr(";}", code->str[cut - 1]))
        cut--;
    bool returns = cut == code->len || has(code->str + cut, "^\\s*return\\b");
    cut = returns ? code->len : cut;
    g_string_append_printf(glsl, "\n%s kernel() {\n#line 1\n%.*s%s\nreturn %s(\n#line %d\n%s);}",
                           glsl_type_of(result), (int)cut, code->str, returns ? ";" : "", convert,
                           count_lines(code->str, cut), returns ? "0.0" : code->str + cut);
}

char *tarn_kernel_source(const TarnDeclarations *declared)
{
    GString *glsl = g_string_new("#version 450\n");
    g_autoptr(GString) setup = g_string_new(NULL);
    g_autoptr(GString) code = translate_body(declared);
    add_shared(glsl);
    add_images(glsl, declared);
    add_block(glsl, declared);
    name_inputs(glsl, setup, declared);
    name_params(glsl, setup, declared);
    if (has(code->str, "\\b(float|vec4)\\s+kernel\\s*\\("))
        g_string_append_printf(glsl, "\n#line 1\n%s", code->str);
    else
        add_function(glsl, code, declared->output.type);
    g_string_append_printf(glsl,
                           " void compute(ivec2 tarn_here) { tarn_begin(tarn_here); %s"
                           "put_tarn_result(tarn_at, tarn_finite(kernel())); }\n",
                           setup->str);
    return g_string_free(glsl, FALSE);
}
