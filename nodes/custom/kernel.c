#include "nodes/custom/kernel.h"

#include "core/eval/shelf.h"
#include "core/glsl/compile.h"
#include "core/glsl/trust.h"
#include "gpu/abilities.h"
#include "nodes/custom/source.h"
#include "nodes/filters/reach.h"

#include <string.h>

extern const TarnNodeType tarn_kernel_type;

/* clang-format off */
#define FIRST_CODE \
    "\"#param float height_m = 60 from 0 to 500\\n" \
    "#param float size_m = 900 from 20 to 5000\\n\\n" \
    "vec2 wave = sin(2 * PI * position / size_m);\\n" \
    "in + height_m * wave.x * wave.y\""

static const TarnParam params[] = {
    {"code", N_("Code"),
     N_("GLSL that gives the result at one sample, where `in` is what lies beneath and `position` "
        "is in metres. Lines that start with #input, #param, #radius and #output declare the rest "
        "of the node."),
     TARN_PARAM_TEXT, .initial_json = FIRST_CODE, .own_editor = true},
    {0},
};

static const TarnPreset presets[] = {
    {"expression", N_("An expression"), JSON({"code": "max(in, sea_level_m)"})},
    {"mix", N_("Mix two fields"),
     JSON({"code": "#input other // What it fades to.\n#param float amount = 0.5 from 0 to 1\n\nmix(in, other, amount)"})},
    {"hollows", N_("Find hollows"),
     JSON({"code": "#input terrain\n#param float reach_m = 150 from 1 to 2000\n#param float depth_m = 15 from 0.1 to 200\n#radius reach_m\n#output mask\n\nfloat rim = 0;\nfor (int i = 0; i < 12; i++)\n  rim += terrain_at(reach_m * bearing(30 * i));\nsaturate((rim / 12 - terrain) / depth_m)"})},
    {"contours", N_("Contour lines"),
     JSON({"code": "#input terrain\n#param float interval_m = 100 from 1 to 500\n#param float width_m = 14 from 0.1 to 100\n#param colour ink = #3a2a1c\n#output colour\n\nfloat rise = abs(fract(terrain / interval_m + 0.5) - 0.5);\nfloat run_m = rise * interval_m / length(terrain_gradient());\nmix(in, ink, ease(width_m, 0, run_m))"})},
    {0},
};
/* clang-format on */

/* One text, compiled or refused. */
typedef struct {
    char *code;
    TarnDeclarations *declared;
    char *name; /* of the kernel, by its source's digest */
    GBytes *spirv;
    char *fault;
} Program;

static const char *code_in(GVariant *values)
{
    const char *code = tarn_object_text(values, "code");
    return code ? code : g_variant_get_string(tarn_param_default(&params[0]), NULL);
}

/* Widgets and caches hold on to a type's parameters, so each type is made once and stays. */
static const TarnNodeType *derive(GVariant *values)
{
    static GMutex lock;
    static GHashTable *types;
    g_autoptr(TarnDeclarations) declared = tarn_declarations_read(code_in(values));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    types = types ? types : g_hash_table_new(g_str_hash, g_str_equal);
    TarnNodeType *type = g_hash_table_lookup(types, declared->signature->str);
    if (type)
        return type;
    TarnNodeType descriptor = tarn_kernel_type;
    descriptor.inputs = (TarnPort *)(void *)declared->inputs->data;
    descriptor.outputs = g_memdup2(PORTS(declared->output), 2 * sizeof(TarnPort));
    descriptor.params = (TarnParam *)(void *)g_array_prepend_val(declared->params, params[0])->data;
    type = tarn_type_complete(&descriptor);
    g_hash_table_insert(types, g_strdup(declared->signature->str), type);
    return type;
}

bool tarn_node_is_kernel(const TarnNode *node)
{
    return node->type && node->type->derive == derive;
}

static bool is_our_own(const char *code)
{
    bool ours = g_str_equal(code, code_in(NULL));
    for (const TarnPreset *preset = presets; preset->key && !ours; preset++) {
        g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
        ours = g_str_equal(code, code_in(values));
    }
    return ours;
}

bool tarn_kernel_awaits_consent(const TarnNode *node)
{
    return tarn_node_is_kernel(node) && !tarn_code_is_trusted(code_in(node->params)) &&
           !is_our_own(code_in(node->params));
}

/* The number stands first in every language, so that it can be read back. */
static char *describe_fault(int line, const char *fault)
{
    return line > 0 ? g_strdup_printf("%s %d: %s", _("Line"), line, fault) : g_strdup(fault);
}

int tarn_kernel_fault_line(const char *problem)
{
    bool numbered = problem && g_str_has_prefix(problem, _("Line"));
    return numbered ? (int)g_ascii_strtoll(problem + strlen(_("Line")), NULL, 10) : 0;
}

static void compile(Program *program)
{
    g_autofree char *source = tarn_kernel_source(program->declared);
    g_autoptr(GError) error = NULL;
    int line = 0;
    program->name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    /* What is left open shows only in the lines that follow the user's. */
    if (!(program->spirv = tarn_glsl_compile(source, &line, &error)))
        program->fault = describe_fault(MIN(line, program->declared->last_line), error->message);
}

static void free_program(void *data)
{
    Program *program = data;
    g_free(program->code);
    tarn_declarations_free(program->declared);
    g_free(program->name);
    g_clear_pointer(&program->spirv, g_bytes_unref);
    g_free(program->fault);
    g_free(program);
}

static TarnResource *make_program(const char *code)
{
    Program *program = g_new(Program, 1);
    *program = (Program){g_strdup(code), tarn_declarations_read(code)};
    if (program->declared->fault)
        program->fault = describe_fault(program->declared->fault_line, program->declared->fault);
    else
        compile(program);
    return tarn_resource_new(tarn_key_add_text((TarnKey){0}, program->name), program,
                             program->spirv ? g_bytes_get_size(program->spirv) : 0, free_program);
}

static int differs_from_code(const void *resource, const void *code)
{
    return strcmp(((const Program *)((const TarnResource *)resource)->data)->code, code);
}

/* Every edit of a project loads each of its kernels again. */
static TarnResource *find_program(const char *code)
{
    enum { MOST_KEPT = 256 };
    static GMutex lock;
    static GQueue kept;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GList *link = g_queue_find_custom(&kept, code, differs_from_code);
    TarnResource *resource = link ? link->data : make_program(code);
    if (link)
        g_queue_delete_link(&kept, link);
    g_queue_push_head(&kept, resource);
    if (kept.length > MOST_KEPT)
        tarn_resource_unref(g_queue_pop_tail(&kept));
    return tarn_resource_ref(resource);
}

/* Nothing is evaluated without this, so it is the one place that asks for consent. */
static TarnResource *load(TarnLoading *loading, GError **error)
{
    if (tarn_kernel_awaits_consent(loading->node)) {
        tarn_fail(error, _("Its code is new to this computer, and code can hang the GPU. If you "
                           "trust it, allow it in the window, or pass --trust."));
        return NULL;
    }
    g_autoptr(TarnResource) resource = find_program(code_in(loading->node->params));
    const Program *program = resource->data;
    if (program->fault) {
        tarn_fail(error, "%s", program->fault);
        return NULL;
    }
    return g_steal_pointer(&resource);
}

/* Nobody knows how long the loops are, so their bands are kept short. */
static float cost_of(const Program *program)
{
    return tarn_kernel_has_loops(program->declared) ? 200 : 10;
}

static void run(TarnRun *run)
{
    const Program *program = run->resource->data;
    if (tarn_gpu_lacks_doubles_for(run->gpu, program->spirv)) {
        tarn_run_fail(run,
                      _("This GPU cannot compute with “double”. Use “float”, or choose another "
                        "device in Preferences or with --device."));
        return;
    }
    TarnPass pass = {program->name, run->rect, .args = {run->args, sizeof(float)},
                     .cost = cost_of(program)};
    int count = 0;
    for (int i = 0; i < TARN_MAX_STAGE_INPUTS && run->inputs[i].image; i++)
        pass.fields[count++] = run->inputs[i];
    for (int i = 0; i < tarn_data_type_planes(program->declared->output.type); i++)
        pass.fields[count++] = run->outputs[i];
    tarn_gpu_define_kernel(run->gpu, program->name, program->spirv);
    tarn_run_pass(run, &pass);
}

static void add_inputs(TarnExpansion *expansion, TarnStageSpec *spec, double radius_m)
{
    const TarnDeclarations *declared = ((const Program *)expansion->resource->data)->declared;
    TarnStageInput *input = spec->inputs;
    for (guint i = 0; i < declared->inputs->len; i++) {
        const TarnPort *port = &g_array_index(declared->inputs, TarnPort, i);
        for (int c = 0; c < tarn_data_type_planes(port->type); c++, input++) {
            input->plane = port->type == TARN_DATA_COLOUR
                               ? tarn_expand_channel(expansion, port->key, c, spec->grid)
                               : tarn_expand_input(expansion, port->key, spec->grid);
            if (tarn_kernel_looks_around(declared, port->key))
                input->footprint = tarn_footprint_within(expansion, spec->grid, radius_m, 2);
        }
    }
}

static void expand(TarnExpansion *expansion)
{
    if (tarn_pass_alpha(expansion))
        return;
    const Program *program = expansion->resource->data;
    const TarnDeclarations *declared = program->declared;
    float radius_m =
        (float)(declared->radius_param ? fabs(tarn_expand_param(expansion, declared->radius_param))
                                       : declared->radius_m);
    TarnStageSpec spec = {"kernel",
                          run,
                          tarn_grid_for_moving(expansion, radius_m),
                          .outputs = tarn_data_type_planes(declared->output.type),
                          .args = TARN_ARGS(radius_m),
                          .cost = cost_of(program)};
    add_inputs(expansion, &spec, radius_m);
    TarnPlane first = tarn_expand_stage(expansion, &spec);
    for (int c = 0; c < spec.outputs; c++) {
        TarnPlane plane = tarn_expand_resample(expansion, tarn_plane_sibling(first, c),
                                               expansion->grid, TARN_RESAMPLE_LINEAR);
        if (spec.outputs > 1)
            tarn_expand_output_channel(expansion, "out", c, plane);
        else
            tarn_expand_output(expansion, "out", plane);
    }
}

const TarnNodeType tarn_kernel_type = {
    "kernel",
    .label = N_("Kernel"),
    .family = N_("Custom"),
    .keywords = "glsl code expression formula script shader wrangle math own",
    .help = N_("Your own node: a GLSL expression or kernel, compiled as you type."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(KERNEL_INPUT(TARN_DATA_ANY)),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .presets = presets,
    .expand = expand,
    .load = load,
    .derive = derive,
};
