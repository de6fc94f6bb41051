#include "nodes/custom/declarations.h"

#include "nodes/node.h"

#include <string.h>

enum { MOST_BYTES = 1 << 16, MOST_PARAMS = 48, MOST_RAMPS = 8 }; /* these fit a uniform block */

typedef struct {
    TarnDeclarations *found;
    int line;
    const char *help; /* the comment on the line, or NULL */
    int planes, ramps, radius_line;
} Reader;

G_GNUC_PRINTF(2, 3) static bool refuse(Reader *reader, const char *format, ...)
{
    if (reader->found->fault)
        return false;
    va_list arguments;
    va_start(arguments, format);
    reader->found->fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->found->fault_line = reader->line;
    return false;
}

/* The whole match and at least five groups, of which those that took no part are empty; or NULL. */
static GStrv match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    if (!g_regex_match(regex, text, 0, &info))
        return NULL;
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    for (int i = 0; i <= 5; i++) {
        g_autofree char *group = g_match_info_fetch(info, i);
        g_strv_builder_add(groups, group ? group : "");
    }
    return g_strv_builder_end(groups);
}

static void blank_comments(char *code)
{
    for (char *at = code; (at = strchr(at, '/')); at++) {
        char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        char *end = at[1] == '/' ? at + strcspn(at, "\n") : close ? close + 2 : at;
        for (char *c = at; c < end; c++)
            *c = *c == '\n' ? '\n' : ' ';
    }
}

static bool claim_name(Reader *reader, const char *name)
{
    static const char *const taken[] = {
        "in",          "out",    "mask",           "code",     "kernel",    "blend",
        "opacity",     "bypass", "blend_softness", "position", "spacing_m", "world_m",
        "sea_level_m", "params", "pass",           NULL};
    if (!g_regex_match_simple("^(?!tarn_|gl_|in_)[a-z](_?[a-z0-9]){0,31}$", name, G_REGEX_RAW, 0))
        return refuse(reader,
                      _("“%s” cannot be a name. Use up to 32 small letters and digits, with single "
                        "underscores between, and do not start with in_, gl_ or tarn_."),
                      name);
    if (g_strv_contains(taken, name) || g_hash_table_contains(reader->found->lines, name))
        return refuse(reader, _("The name “%s” is taken. Choose another."), name);
    g_hash_table_insert(reader->found->lines, (char *)g_intern_string(name),
                        GINT_TO_POINTER(reader->line));
    return true;
}

static const char *unit_of(const char *name)
{
    return g_str_has_suffix(name, "_m") ? "m" : g_str_has_suffix(name, "_deg") ? "°" : NULL;
}

/* "step_height_m" becomes "Step height". */
static const char *label_of(const char *name)
{
    g_autofree char *label = g_strdup(name);
    if (unit_of(name))
        *strrchr(label, '_') = '\0';
    label[0] = g_ascii_toupper(label[0]);
    return g_intern_string(g_strdelimit(label, "_", ' '));
}

static void read_input(Reader *reader, const char *text)
{
    g_auto(GStrv) words = match("^(?:(field|colour)\\s+)?(\\S+)$", text);
    if (!words) {
        refuse(reader, _("Write “#input NAME” or “#input colour NAME”."));
        return;
    }
    TarnDataType type = g_str_equal(words[1], "colour") ? TARN_DATA_COLOUR : TARN_DATA_FIELD;
    if (reader->planes + tarn_data_type_planes(type) > TARN_MAX_STAGE_INPUTS - 4) {
        refuse(reader, _("A kernel can declare %d inputs, of which a colour counts as four."),
               TARN_MAX_STAGE_INPUTS - 4);
    } else if (claim_name(reader, words[2])) {
        TarnPort port = {g_intern_string(words[2]), label_of(words[2]),
                         reader->help ? reader->help : N_("An input that the code declares."), type,
                         .optional = true};
        g_array_append_val(reader->found->inputs, port);
        reader->planes += tarn_data_type_planes(type);
    }
}

static bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && fabs(*number) <= 1e9;
}

static void read_range(Reader *reader, TarnParam *param, const char *from, const char *to)
{
    double range[2];
    if (param->type > TARN_PARAM_INTEGER)
        refuse(reader, _("Only a float or an int has a range."));
    else if (!read_number(from, &range[0]) || !read_number(to, &range[1]) || range[0] >= range[1] ||
             (param->type == TARN_PARAM_INTEGER &&
              (range[0] != floor(range[0]) || range[1] != floor(range[1]))))
        refuse(reader, _("A range runs from a number to a greater one, both whole for an int."));
    else
        memcpy(param->range, range, sizeof range);
    param->initial = CLAMP(param->initial, param->range[0], param->range[1]);
}

static void read_default(Reader *reader, TarnParam *param, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) value = tarn_param_parse(param, text, &error);
    g_autofree char *json = value ? tarn_json_print(value) : NULL;
    if (!value)
        refuse(reader, "%s", error->message);
    else if (param->type <= TARN_PARAM_TOGGLE)
        param->initial = tarn_value_as_number(value);
    else
        param->initial_json = g_intern_string(json);
}

static const struct {
    const char *word;
    TarnParam model;
} kinds[] = {
    {"float", {.type = TARN_PARAM_NUMBER, .range = {-1e6, 1e6}}},
    {"int", {.type = TARN_PARAM_INTEGER, .range = {-1e6, 1e6}}},
    {"bool", {.type = TARN_PARAM_TOGGLE}},
    {"seed", {.type = TARN_PARAM_SEED, .initial = 1}},
    {"position", {.type = TARN_PARAM_POSITION, .initial_json = "[4096, 4096]"}},
    {"colour", {.type = TARN_PARAM_COLOUR, .initial_json = "\"#808080\""}},
    {"curve", {.type = TARN_PARAM_CURVE}},
    {"gradient",
     {.type = TARN_PARAM_GRADIENT, .initial_json = JSON([[0, "#000000"], [1, "#ffffff"]])}},
};

static const TarnParam *model_of(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].word, word))
            return &kinds[i].model;
    return NULL;
}

static void read_param(Reader *reader, const char *text)
{
    g_auto(GStrv) words =
        match("^(\\w+)\\s+([^\\s=]+)\\s*(?:=\\s*(.+?))?(?:\\s*\\bfrom\\s+(\\S+)\\s+to\\s+(\\S+))?$",
              text);
    const TarnParam *model = words ? model_of(words[1]) : NULL;
    if (!model) {
        refuse(reader,
               _("Write “#param float NAME = 1 from 0 to 2”. The other types are int, bool, "
                 "seed, position, colour, curve and gradient."));
        return;
    }
    TarnParam param = *model;
    reader->ramps += param.type == TARN_PARAM_CURVE || param.type == TARN_PARAM_GRADIENT;
    if (reader->found->params->len == MOST_PARAMS || reader->ramps > MOST_RAMPS) {
        refuse(reader, _("A kernel can declare %d parameters, and of them %d curves or gradients."),
               MOST_PARAMS, MOST_RAMPS);
        return;
    }
    if (!claim_name(reader, words[2]))
        return;
    param.key = g_intern_string(words[2]);
    param.label = label_of(param.key);
    param.help = reader->help ? reader->help : N_("A parameter that the code declares.");
    param.unit = param.type == TARN_PARAM_POSITION ? "m" : unit_of(param.key);
    if (*words[4])
        read_range(reader, &param, words[4], words[5]);
    if (*words[3])
        read_default(reader, &param, words[3]);
    if (!*words[4] && param.type <= TARN_PARAM_INTEGER) {
        param.slider[0] = CLAMP(4 * param.initial, param.range[0], 0);
        param.slider[1] = CLAMP(4 * param.initial, 1, param.range[1]);
    }
    g_array_append_val(reader->found->params, param);
}

static void read_output(Reader *reader, const char *text)
{
    static const char *const words[] = {"height", "mask", "field", "colour"};
    static const TarnPort ports[] = {HEIGHT_OUTPUT, MASK_OUTPUT, FIELD_OUTPUT, COLOUR_OUTPUT};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_str_equal(text, words[i])) {
            reader->found->output = ports[i];
            return;
        }
    }
    refuse(reader, _("After “#output”, write height, mask, field or colour."));
}

/* A parameter may be declared further down, so its name is looked up at the end. */
static void read_radius(Reader *reader, const char *text)
{
    double radius_m = 0;
    bool number = read_number(text, &radius_m) && radius_m >= 0;
    reader->radius_line = reader->line;
    reader->found->radius_m = number ? radius_m : 0;
    reader->found->radius_param = number ? NULL : g_intern_string(text);
}

static void find_radius_param(Reader *reader)
{
    TarnDeclarations *found = reader->found;
    for (guint i = 0; i < found->params->len; i++) {
        TarnParam *param = &g_array_index(found->params, TarnParam, i);
        if (param->key == found->radius_param && param->type == TARN_PARAM_NUMBER) {
            param->along_ground = true;
            return;
        }
    }
    found->radius_param = NULL;
    reader->line = reader->radius_line;
    refuse(reader,
           _("After “#radius”, write a distance in metres or the name of a float parameter."));
}

/* A kernel's only way to the device is through what it declares. */
static void check_words(Reader *reader, const char *line)
{
    g_auto(GStrv) words = match("\\b(layout|uniform|buffer|shared|barrier)\\b|"
                                "#\\s*(?:version|extension|include|line|pragma)\\b",
                                line);
    if (words)
        refuse(reader, _("A kernel cannot use “%s”. Declare what it needs with #input and #param."),
               words[0]);
}

static const char *comment_on(const char *line)
{
    const char *comment = strstr(line, "//");
    g_autofree char *text = g_strstrip(g_strdup(comment ? comment + 2 : ""));
    return *text ? g_intern_string(text) : NULL;
}

/* bare is the line without its comments. Returns whether it is a declaration. */
static bool read_line(Reader *reader, const char *bare, const char *written)
{
    static const struct {
        const char *word;
        void (*read)(Reader *, const char *);
    } directives[] = {{"input", read_input},
                      {"param", read_param},
                      {"output", read_output},
                      {"radius", read_radius}};
    g_auto(GStrv) words = strchr(bare, '#') ? match("^\\s*#\\s*(\\w+)(.*)", bare) : NULL;
    for (size_t i = 0; words && i < G_N_ELEMENTS(directives); i++) {
        if (g_str_equal(words[1], directives[i].word)) {
            reader->help = comment_on(written);
            directives[i].read(reader, g_strstrip(g_strdelimit(words[2], ";", ' ')));
            g_string_append_printf(reader->found->signature, "%s %s\n%s\n", words[1], words[2],
                                   reader->help ? reader->help : "");
            return true;
        }
    }
    check_words(reader, bare);
    return false;
}

TarnDeclarations *tarn_declarations_read(const char *code)
{
    TarnDeclarations *self = g_new(TarnDeclarations, 1);
    *self = (TarnDeclarations){.inputs = g_array_new(TRUE, TRUE, sizeof(TarnPort)),
                               .params = g_array_new(TRUE, TRUE, sizeof(TarnParam)),
                               .lines = g_hash_table_new(g_str_hash, g_str_equal),
                               .output = SAME_OUTPUT,
                               .signature = g_string_new(NULL)};
    Reader reader = {self, 1};
    if (strlen(code) > MOST_BYTES) {
        refuse(&reader, _("The code is longer than %d bytes."), MOST_BYTES);
        code = "";
    }
    g_autofree char *blanked = g_strdelimit(g_strdup(code), "\r", ' ');
    blank_comments(blanked);
    g_auto(GStrv) written = g_strsplit(code, "\n", -1);
    g_auto(GStrv) bare = g_strsplit(blanked, "\n", -1);
    for (int i = 0; bare[i]; i++, reader.line++) {
        self->last_line = *g_strchomp(bare[i]) ? reader.line : self->last_line;
        if (read_line(&reader, bare[i], written[i]))
            *bare[i] = '\0';
    }
    if (self->radius_param)
        find_radius_param(&reader);
    self->body = g_strjoinv("\n", bare);
    TarnPort beneath = KERNEL_INPUT(self->output.type);
    g_array_prepend_val(self->inputs, beneath);
    return self;
}

void tarn_declarations_free(TarnDeclarations *self)
{
    g_free(self->body);
    g_array_unref(self->inputs);
    g_array_unref(self->params);
    g_hash_table_unref(self->lines);
    g_string_free(self->signature, TRUE);
    g_free(self->fault);
    g_free(self);
}
