/* Readers are expanded before what they read, since only they know which grids they want. Then the
 * drafts are keyed in the other direction, and those with equal keys become one stage. */
#include "core/eval/recipe.h"

#include "core/eval/expansion.h"
#include "core/graph/analysis.h"

#include <string.h>

TarnKey tarn_stage_output_key(const TarnStage *stage, int output)
{
    return (TarnKey){stage->key.low + (uint64_t)output, stage->key.high};
}

TarnKey tarn_recipe_plane_key(const TarnRecipe *recipe, TarnPlane plane)
{
    return tarn_stage_output_key(tarn_recipe_stage(recipe, plane.stage), plane.output);
}

TarnKey tarn_recipe_key(const TarnRecipe *recipe)
{
    TarnKey key = {0};
    for (guint i = 0; i < recipe->targets->len; i++) {
        TarnKey plane = tarn_recipe_plane_key(recipe, tarn_recipe_target(recipe, i));
        key = tarn_key_add(key, &plane, sizeof plane);
    }
    return key;
}

typedef enum { KEY, LINEAGE, FAMILY } Keying;

static TarnKey input_key(const TarnRecipe *recipe, const TarnStage *stage, int input, Keying keying)
{
    TarnPlane plane = stage->spec.inputs[input].plane;
    const TarnStage *source = tarn_recipe_stage(recipe, plane.stage);
    if (keying != KEY && tarn_stage_is_site(stage, input)) {
        /* One node may treat two products alike, such as its own paths and those that it meets. */
        const TarnGraph *graph = recipe->snapshot->graph;
        TarnKey site = {(uint64_t)plane.output, source->node == stage->node};
        return tarn_key_add_text(tarn_key_add_text(site, source->spec.name),
                                 tarn_graph_at(graph, stage->node)->id);
    }
    TarnKey key = keying == KEY       ? source->key
                  : keying == LINEAGE ? source->lineage
                                      : source->family;
    return (TarnKey){key.low + (uint64_t)plane.output, key.high};
}

static TarnKey stage_key(const TarnRecipe *recipe, const TarnStage *stage, Keying keying)
{
    const TarnGraph *graph = recipe->snapshot->graph;
    const TarnResource *resource = recipe->snapshot->states[stage->node].resource;
    struct {
        TarnKey node, resource, inputs[TARN_MAX_STAGE_INPUTS];
        double world[3];
        TarnGrid grid;
        int64_t whole;
        uint8_t args[TARN_MAX_STAGE_ARGS];
    } parts = {.world = {graph->world.size_m[0], graph->world.size_m[1], graph->world.sea_level_m},
               .grid = stage->spec.grid,
               .whole = stage->spec.whole};
    if (!stage->spec.generic) {
        const TarnNode *node = tarn_graph_at(graph, stage->node);
        parts.node = stage->spec.params ? tarn_node_key_of(node, stage->spec.params) : node->key;
        parts.resource = resource ? resource->digest : (TarnKey){0};
    }
    for (int i = 0; i < stage->input_count; i++)
        parts.inputs[i] = input_key(recipe, stage, i, keying);
    memcpy(parts.args, stage->args, sizeof parts.args);
    return tarn_key_add(tarn_key_add_text((TarnKey){0}, stage->spec.name), &parts, sizeof parts);
}

void tarn_recipe_rekey(const TarnRecipe *recipe, TarnStage *stage)
{
    for (int i = 0; i < stage->input_count; i++) {
        const TarnStage *source = tarn_recipe_stage(recipe, stage->spec.inputs[i].plane.stage);
        stage->patchable |=
            tarn_stage_is_site(stage, i) || (source->patchable && !stage->spec.whole);
        stage->follows_sites |= stage->patchable || source->follows_sites;
    }
    stage->key = stage_key(recipe, stage, KEY);
    stage->lineage = stage->patchable ? stage_key(recipe, stage, LINEAGE) : stage->key;
    stage->family = stage->follows_sites ? stage_key(recipe, stage, FAMILY) : stage->key;
}

static TarnPlane final_plane(const Drafting *drafting, TarnPlane drafted)
{
    TarnPlane plane = g_array_index(drafting->drafts, Draft, drafted.stage).final;
    plane.output += drafted.output;
    return plane;
}

static void finish_draft(TarnRecipe *recipe, const Drafting *drafting, Draft *draft,
                         GHashTable *known)
{
    if (draft->source) {
        draft->final = final_plane(
            drafting, draft->source->outputs[draft->source_output][draft->source_channel]);
        return;
    }
    TarnStage *stage = &draft->stage;
    for (int i = 0; i < stage->input_count; i++)
        stage->spec.inputs[i].plane = final_plane(drafting, stage->spec.inputs[i].plane);
    tarn_recipe_rekey(recipe, stage);
    draft->final.stage = GPOINTER_TO_INT(g_hash_table_lookup(known, &stage->key));
    if (!draft->final.stage) {
        draft->final.stage = (int)recipe->stages->len;
        g_array_append_val(recipe->stages, *stage);
        g_hash_table_insert(known, &stage->key, GINT_TO_POINTER(draft->final.stage));
    }
}

static void finish_expansion(TarnRecipe *recipe, const Expansion *expansion, GHashTable *known)
{
    const Drafting *drafting = expansion->drafting;
    for (guint i = expansion->first_draft; i < expansion->end_draft; i++)
        finish_draft(recipe, drafting, &g_array_index(drafting->drafts, Draft, i), known);
    for (int output = 0; output < MAX_NODE_OUTPUTS; output++)
        for (int c = 0; c < 4; c++) {
            int stage = final_plane(drafting, expansion->outputs[output][c]).stage;
            g_array_index(recipe->stages, TarnStage, stage).result = true;
        }
}

static void add_targets(TarnRecipe *recipe, Drafting *drafting, TarnPortName name)
{
    const TarnGraph *graph = recipe->snapshot->graph;
    const Expansion *expansion =
        drafting_demand(drafting, tarn_graph_index(graph, name.node), recipe->grid);
    int output = tarn_type_output_index(expansion->public.node->type, name.port);
    for (int c = 0; c < tarn_data_type_planes(tarn_graph_output_type(graph, name.node, name.port));
         c++) {
        TarnPlane plane = final_plane(drafting, expansion->outputs[output][c]);
        g_array_append_val(recipe->targets, plane);
    }
}

TarnRecipe *tarn_recipe_new(const TarnSnapshot *snapshot, const TarnPortName *ports, int count,
                            TarnGrid grid, GError **error)
{
    const TarnGraph *graph = snapshot->graph;
    for (int i = 0; i < count; i++)
        if (!tarn_snapshot_check(snapshot, ports[i].node, error) ||
            tarn_node_require_output(tarn_graph_find(graph, ports[i].node), ports[i].port, error) <
                0)
            return NULL;

    int nodes = tarn_graph_count(graph);
    const int *order = graph->analysis->order;
    g_autoptr(GArray) drafts = g_array_sized_new(FALSE, TRUE, sizeof(Draft), 128);
    g_autofree GPtrArray **expansions = g_new0(GPtrArray *, (size_t)nodes + 1);
    Drafting drafting = {snapshot, g_array_set_size(drafts, 1), expansions};
    for (int i = 0; i < count; i++)
        drafting_demand(&drafting, tarn_graph_index(graph, ports[i].node), grid);
    for (int i = nodes; i-- > 0;)
        for (guint k = 0; expansions[order[i]] && k < expansions[order[i]]->len; k++)
            expansion_expand(expansions[order[i]]->pdata[k]);

    TarnRecipe *recipe = g_new(TarnRecipe, 1);
    *recipe =
        (TarnRecipe){snapshot, grid, g_array_sized_new(FALSE, TRUE, sizeof(TarnStage), drafts->len),
                     g_array_new(FALSE, FALSE, sizeof(TarnPlane))};
    g_array_set_size(recipe->stages, 1);
    g_autoptr(GHashTable) known = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    for (int i = 0; i < nodes; i++)
        for (guint k = 0; expansions[order[i]] && k < expansions[order[i]]->len; k++)
            finish_expansion(recipe, expansions[order[i]]->pdata[k], known);
    for (int i = 0; i < count; i++)
        add_targets(recipe, &drafting, ports[i]);
    for (int i = 0; i < nodes; i++)
        g_clear_pointer(&expansions[i], g_ptr_array_unref);
    return recipe;
}

void tarn_recipe_free(TarnRecipe *recipe)
{
    g_array_unref(recipe->stages);
    g_array_unref(recipe->targets);
    g_free(recipe);
}
