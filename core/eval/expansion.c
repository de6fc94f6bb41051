/* Turning a node into stages: its own, then the blend that makes it a layer. */
#include "core/eval/expansion.h"

#include "core/eval/lock.h"
#include "core/eval/resample.h"
#include "core/graph/analysis.h"
#include "core/graph/structure.h"

#include <string.h>

Expansion *drafting_demand(Drafting *drafting, int node, TarnGrid grid)
{
    if (!drafting->expansions[node])
        drafting->expansions[node] = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *known = drafting->expansions[node];
    for (guint i = 0; i < known->len; i++)
        if (tarn_grid_equal(((Expansion *)known->pdata[i])->public.grid, grid))
            return known->pdata[i];
    const TarnGraph *graph = drafting->snapshot->graph;
    Expansion *expansion = g_new(Expansion, 1);
    *expansion = (Expansion){.public = {tarn_graph_at(graph, node), &graph->world,
                                        drafting->snapshot->states[node].resource, grid},
                             .drafting = drafting,
                             .node = node};
    g_ptr_array_add(known, expansion);
    return expansion;
}

static Draft *add_draft(TarnExpansion *expansion, TarnPlane *plane)
{
    Expansion *self = (Expansion *)expansion;
    GArray *drafts = self->drafting->drafts;
    *plane = (TarnPlane){(int)drafts->len};
    g_array_set_size(drafts, drafts->len + 1);
    Draft *draft = &g_array_index(drafts, Draft, plane->stage);
    draft->stage.node = self->node;
    return draft;
}

/* Products know no grid, but planning wants one. */
static const TarnGrid product_grid = {TARN_MIN_SAMPLES, TARN_MIN_SAMPLES};

static const TarnStageSpec *spec_of(const TarnExpansion *expansion, TarnPlane plane)
{
    GArray *drafts = ((const Expansion *)expansion)->drafting->drafts;
    return &g_array_index(drafts, Draft, plane.stage).stage.spec;
}

TarnGrid tarn_plane_grid(const TarnExpansion *expansion, TarnPlane plane)
{
    return spec_of(expansion, plane)->grid;
}

TarnPlane tarn_expand_stage(TarnExpansion *expansion, const TarnStageSpec *spec)
{
    g_assert(spec->args.size <= TARN_MAX_STAGE_ARGS && spec->outputs <= TARN_MAX_STAGE_OUTPUTS);
    TarnPlane plane;
    TarnStage *stage = &add_draft(expansion, &plane)->stage;
    stage->spec = *spec;
    stage->spec.outputs = MAX(spec->outputs, 1);
    stage->spec.cost = spec->cost > 0 ? spec->cost : 1;
    stage->spec.args.data = NULL;
    if (spec->args.size)
        memcpy(stage->args, spec->args.data, spec->args.size);
    if (spec->products) {
        stage->spec.grid = product_grid;
        stage->spec.whole = true;
    }
    while (stage->input_count < TARN_MAX_STAGE_INPUTS &&
           spec->inputs[stage->input_count].plane.stage) {
        TarnStageInput *input = &stage->spec.inputs[stage->input_count++];
        if (spec->products || spec_of(expansion, input->plane)->products)
            input->footprint = tarn_footprint_product();
        stage->spec.whole |= tarn_footprint_is_global(&input->footprint);
    }
    stage->result = stage->spec.whole || spec->run;
    return plane;
}

TarnPlane tarn_expand_constant(TarnExpansion *expansion, float value, TarnGrid grid)
{
    TarnPlane plane =
        tarn_expand_stage(expansion, &(TarnStageSpec){"constant", .grid = grid,
                                                      .args = TARN_ARGS(value), .generic = true});
    g_array_index(((Expansion *)expansion)->drafting->drafts, Draft, plane.stage).stage.constant =
        true;
    return plane;
}

static void yield_nothing(TarnRun *run)
{
    tarn_run_yield_shapes(run, 0, tarn_shapes_new(*(const TarnDataType *)run->args));
}

static TarnPlane expand_nothing(TarnExpansion *expansion, TarnDataType type)
{
    type = tarn_data_type_follows(type) ? TARN_DATA_PATHS : type;
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"nothing", yield_nothing, .args = TARN_ARGS(type),
                                              .generic = true, .products = true});
}

TarnDataType tarn_expand_type(const TarnExpansion *expansion, const char *port)
{
    const TarnGraph *graph = ((const Expansion *)expansion)->drafting->snapshot->graph;
    const TarnLink *link = tarn_graph_live_link(graph, expansion->node, port);
    return link ? tarn_graph_output_type(graph, link->from, link->from_port)
                : tarn_node_input_type(expansion->node, port);
}

bool tarn_expand_is_wired(const TarnExpansion *expansion, const char *port)
{
    const TarnGraph *graph = ((const Expansion *)expansion)->drafting->snapshot->graph;
    return tarn_graph_live_link(graph, expansion->node, port) != NULL;
}

bool tarn_expand_is_alpha(const TarnExpansion *expansion)
{
    return ((const Expansion *)expansion)->channel == 3;
}

TarnPlane tarn_expand_channel(TarnExpansion *expansion, const char *port, int channel,
                              TarnGrid grid)
{
    Drafting *drafting = ((Expansion *)expansion)->drafting;
    const TarnGraph *graph = drafting->snapshot->graph;
    const TarnPort *input = tarn_type_input(expansion->node->type, port);
    const TarnLink *link = tarn_graph_live_link(graph, expansion->node, port);
    TarnDataType type = tarn_expand_type(expansion, port);
    bool vector = tarn_data_type_is_vector(type);
    if (!link && vector)
        return expand_nothing(expansion, type);
    if (!link) {
        float value = input->drives ? (float)tarn_expand_param(expansion, port) : input->unwired;
        return tarn_expand_constant(expansion, value, grid);
    }
    if (type == TARN_DATA_FIELD) {
        if (channel == 3)
            return tarn_expand_constant(expansion, 1, grid);
        channel = 0;
    }
    int source = tarn_graph_index(graph, link->from);
    TarnPlane plane;
    Draft *draft = add_draft(expansion, &plane);
    draft->stage.spec.grid = vector ? product_grid : grid;
    draft->stage.spec.products = vector;
    draft->source = drafting_demand(drafting, source, vector ? expansion->grid : grid);
    draft->source_output =
        tarn_type_output_index(tarn_graph_at(graph, source)->type, link->from_port);
    draft->source_channel = channel;
    const TarnParam *driven = input->drives ? tarn_type_param(expansion->node->type, port) : NULL;
    return driven ? tarn_expand_clamp(expansion, plane, driven->range[0], driven->range[1]) : plane;
}

TarnPlane tarn_expand_input(TarnExpansion *expansion, const char *port, TarnGrid grid)
{
    bool follows = tarn_data_type_follows(tarn_type_input(expansion->node->type, port)->type);
    return tarn_expand_channel(expansion, port, follows ? ((Expansion *)expansion)->channel : 0,
                               grid);
}

void tarn_expand_output_channel(TarnExpansion *expansion, const char *port, int channel,
                                TarnPlane plane)
{
    int output = tarn_type_output_index(expansion->node->type, port);
    g_assert(output >= 0 && output < MAX_NODE_OUTPUTS);
    g_assert(spec_of(expansion, plane)->products ||
             tarn_grid_equal(tarn_plane_grid(expansion, plane), expansion->grid));
    ((Expansion *)expansion)->outputs[output][channel] = plane;
}

void tarn_expand_output(TarnExpansion *expansion, const char *port, TarnPlane plane)
{
    tarn_expand_output_channel(expansion, port, ((Expansion *)expansion)->channel, plane);
}

void tarn_expand_coverage(TarnExpansion *expansion, TarnPlane plane)
{
    ((Expansion *)expansion)->coverage = plane;
}

static bool kernel_reads(const TarnNodeType *type, const TarnPort *port)
{
    if (!tarn_type_is_layer(type))
        return true;
    return g_str_equal(port->key, "in") ? type->role == TARN_ROLE_FILTER
                                        : !g_str_equal(port->key, "mask");
}

static void expand_single_kernel(TarnExpansion *expansion)
{
    const TarnNodeType *type = expansion->node->type;
    TarnStageSpec spec = {type->kernel, .grid = expansion->grid, .cost = type->cost};
    int count = 0;
    for (const TarnPort *port = type->inputs; port->key; port++) {
        for (int c = 0; kernel_reads(type, port) && c < tarn_data_type_planes(port->type); c++) {
            spec.inputs[count].plane = port->type == TARN_DATA_COLOUR
                                           ? tarn_expand_channel(expansion, port->key, c, spec.grid)
                                           : tarn_expand_input(expansion, port->key, spec.grid);
            spec.inputs[count++].footprint =
                port->footprint ? port->footprint(expansion) : (TarnFootprint){0};
        }
    }
    for (const TarnPort *port = type->outputs; port->key; port++)
        spec.outputs += tarn_data_type_planes(port->type);
    TarnPlane plane = tarn_expand_stage(expansion, &spec);
    for (const TarnPort *port = type->outputs; port->key; port++)
        for (int c = 0; c < tarn_data_type_planes(port->type); c++, plane.output++)
            tarn_expand_output_channel(expansion, port->key, ((Expansion *)expansion)->channel + c,
                                       plane);
}

static void blend_as_layer(Expansion *self, int planes)
{
    TarnExpansion *expansion = &self->public;
    const TarnNode *node = expansion->node;
    bool beneath = tarn_expand_is_wired(expansion, "in");
    bool colour = planes > 1;
    struct {
        int32_t mode;
        float opacity, softness;
        int32_t covers; /* a colour's alpha says where it hides what lies beneath */
    } args = {beneath ? tarn_node_choice(node, "blend") : 0,
              (float)tarn_node_number(node, "opacity"),
              (float)tarn_node_number(node, "blend_softness"),
              colour && node->type->role != TARN_ROLE_FILTER};
    if (args.mode == 0 && args.opacity == 1 && !tarn_expand_is_wired(expansion, "mask") &&
        !self->coverage.stage && !(args.covers && beneath))
        return;

    TarnStageSpec spec = {colour ? "core/blend_colour" : "core/blend",
                          .grid = expansion->grid,
                          .outputs = planes,
                          .args = TARN_ARGS(args),
                          .cost = 2.0f * (float)planes,
                          .generic = true};
    spec.inputs[0].plane = tarn_expand_input(expansion, "mask", spec.grid);
    spec.inputs[1].plane =
        self->coverage.stage ? self->coverage : tarn_expand_constant(expansion, 1, spec.grid);
    for (int c = 0; c < planes; c++) {
        spec.inputs[2 + c].plane = tarn_expand_channel(expansion, "in", c, spec.grid);
        spec.inputs[2 + planes + c].plane = self->outputs[0][c];
    }
    TarnPlane blended = tarn_expand_stage(expansion, &spec);
    for (int c = 0; c < planes; c++)
        self->outputs[0][c] = tarn_plane_sibling(blended, c);
}

static void zero_unset_outputs(Expansion *self)
{
    const TarnNode *node = self->public.node;
    for (int i = 0; i < node->type->output_count; i++) {
        TarnDataType type = tarn_graph_output_type(self->drafting->snapshot->graph, node->id,
                                                   node->type->outputs[i].key);
        for (int c = 0; c < tarn_data_type_planes(type); c++)
            if (!self->outputs[i][c].stage)
                self->outputs[i][c] =
                    tarn_data_type_is_vector(type)
                        ? expand_nothing(&self->public, type)
                        : tarn_expand_constant(&self->public, 0, self->public.grid);
    }
}

static void substitute(TarnPlane *plane, const TarnPlane *made, const TarnPlane *locked, int count)
{
    for (int i = 0; i < count; i++)
        if (locked[i].stage && plane->stage && plane->stage == made[i].stage &&
            plane->output == made[i].output)
            *plane = locked[i];
}

/* The node expands as ever, and then whatever reads its paths or areas reads the stored ones. */
static void expand_with_locked_shapes(Expansion *self)
{
    const TarnNodeType *type = self->public.node->type;
    TarnPlane locked[MAX_NODE_OUTPUTS] = {{0}};
    TarnPlane made[MAX_NODE_OUTPUTS];
    for (int i = 0; i < type->output_count; i++)
        if (tarn_data_type_is_vector(type->outputs[i].type))
            locked[i] = tarn_expand_locked(&self->public, &type->outputs[i], 0);
    type->expand(&self->public);
    for (int i = 0; i < type->output_count; i++) {
        made[i] = self->outputs[i][0];
        self->outputs[i][0] = locked[i].stage ? locked[i] : made[i];
    }
    for (guint i = self->first_draft; i < self->drafting->drafts->len; i++) {
        TarnStage *stage = &g_array_index(self->drafting->drafts, Draft, i).stage;
        for (int k = 0; k < stage->input_count; k++)
            substitute(&stage->spec.inputs[k].plane, made, locked, type->output_count);
    }
}

static void expand_locked(Expansion *self)
{
    const TarnNodeType *type = self->public.node->type;
    if (tarn_type_locks_shapes(type))
        expand_with_locked_shapes(self);
    for (int i = 0; i < type->output_count && !tarn_type_locks_shapes(type); i++)
        for (int c = 0; c < 4 && !tarn_data_type_is_vector(type->outputs[i].type); c++)
            self->outputs[i][c] = tarn_expand_locked(&self->public, &type->outputs[i], c);
}

void expansion_expand(Expansion *expansion)
{
    TarnExpansion *public = &expansion->public;
    const TarnNodeType *type = public->node->type;
    Drafting *drafting = expansion->drafting;
    int planes = tarn_data_type_planes(
        tarn_graph_output_type(drafting->snapshot->graph, public->node->id, NULL));
    bool bypassed = tarn_node_is_bypassed(public->node) ||
                    drafting->snapshot->states[expansion->node].set_aside;
    expansion->first_draft = drafting->drafts->len;

    int calls = bypassed || tarn_data_type_follows(type->outputs[0].type) ? planes : 1;
    bool locked = !bypassed && tarn_node_has_locked_result(public->node) &&
                  !(tarn_node_only_passes_on(public->node) &&
                    tarn_data_type_is_vector(tarn_expand_type(public, "in")));
    if (locked)
        expand_locked(expansion);
    for (int c = 0; c < calls && !locked; c++) {
        expansion->channel = c;
        if (!bypassed)
            (type->expand ? type->expand : expand_single_kernel)(public);
        else if (tarn_type_is_layer(type))
            expansion->outputs[0][c] = tarn_expand_channel(public, "in", c, public->grid);
    }
    expansion->channel = 0;
    zero_unset_outputs(expansion);
    if (!bypassed && tarn_type_is_layer(type) &&
        !drafting->snapshot->states[expansion->node].unblended)
        blend_as_layer(expansion, planes);
    expansion->end_draft = drafting->drafts->len;
}
