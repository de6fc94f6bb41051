#include "core/view/materials.h"

#include "core/build/materials.h"
#include "core/build/profile.h"
#include "core/graph/analysis.h"

struct TarnMaterialView {
    const TarnSnapshot *snapshot;
    TarnMaterials *materials;
    GArray *ports; /* of the masks that can be evaluated; the others count as empty */
    int solo;      /* or -1 */
    bool paints;
};

void tarn_material_view_free(TarnMaterialView *view)
{
    tarn_materials_free(view->materials);
    g_array_unref(view->ports);
    g_free(view);
}

static bool can_be_evaluated(const TarnMaterialView *view, int material)
{
    return tarn_snapshot_check(view->snapshot, view->materials->at[material].node->id, NULL);
}

TarnMaterialView *tarn_material_view_new(const TarnSnapshot *snapshot, const char *viewed,
                                         bool solo)
{
    const TarnGraph *graph = snapshot->graph;
    const TarnNode *node = tarn_graph_find(graph, viewed);
    const TarnNode *colour = tarn_graph_raster(graph, TARN_RASTER_COLOUR);
    bool whole = !node || tarn_node_is_raster(node, TARN_RASTER_HEIGHT) || node == colour ||
                 tarn_graph_output_type(graph, node->id, NULL) == TARN_DATA_POINTS;
    if (!whole && !tarn_node_is_raster(node, TARN_RASTER_MATERIAL))
        return NULL;
    TarnMaterialView *view = g_new(TarnMaterialView, 1);
    *view =
        (TarnMaterialView){snapshot, tarn_materials_new(graph, tarn_graph_current_profile(graph)),
                           g_array_new(FALSE, FALSE, sizeof(TarnPortName))};
    view->paints = !whole || !(colour && tarn_node_link(colour, "in"));
    view->solo = solo ? tarn_materials_index(view->materials, viewed) : -1;
    for (int i = 1; i < view->materials->count; i++)
        if (can_be_evaluated(view, i))
            g_array_append_vals(view->ports, &(TarnPortName){view->materials->at[i].node->id}, 1);
    /* A base alone has no mask, but a recipe needs something to read. */
    const TarnNode *height = tarn_graph_raster(graph, TARN_RASTER_HEIGHT);
    if (view->materials->count == 1 && height && tarn_snapshot_check(snapshot, height->id, NULL))
        g_array_append_vals(view->ports, &(TarnPortName){height->id}, 1);
    if (view->ports->len)
        return view;
    tarn_material_view_free(view);
    return NULL;
}

bool tarn_material_view_paints(const TarnMaterialView *view)
{
    return view->paints;
}

TarnRecipe *tarn_material_view_recipe(const TarnMaterialView *view, TarnGrid grid)
{
    return tarn_recipe_new(view->snapshot, (const TarnPortName *)(void *)view->ports->data,
                           (int)view->ports->len, grid, NULL);
}

TarnKey tarn_material_view_key(const TarnMaterialView *view, TarnKey recipe_key)
{
    TarnKey key =
        tarn_key_add(recipe_key, (int[]){view->solo, view->materials->most}, 2 * sizeof(int));
    for (int i = 0; i < view->materials->count; i++) {
        const float *colour = view->materials->at[i].colour;
        float facts[] = {colour[0], colour[1], colour[2], i > 0 && can_be_evaluated(view, i)};
        key = tarn_key_add(key, facts, sizeof facts);
    }
    return key;
}

static void mix_colours(const TarnMaterials *materials, const uint8_t *weights, uint8_t *rgba)
{
    for (int c = 0; c < 3; c++) {
        float mixed = 0.5f;
        for (int k = 0; k < materials->count; k++)
            mixed += materials->at[k].colour[c] * (float)weights[k];
        rgba[c] = (uint8_t)mixed;
    }
    rgba[3] = 255;
}

static uint8_t *weigh(const TarnMaterialView *view, float *const *planes, size_t samples)
{
    const TarnMaterials *materials = view->materials;
    size_t count = (size_t)materials->count;
    g_autofree float *empty = view->ports->len + 1 < count ? g_new0(float, samples) : NULL;
    g_autofree float **masks = g_new(float *, count);
    for (int i = 1; i < materials->count; i++)
        masks[i - 1] = can_be_evaluated(view, i) ? *planes++ : empty;
    uint8_t *weights = g_malloc(samples * count);
    tarn_materials_weigh(materials, masks, samples, weights);
    return weights;
}

static void clear_finish(void *finish)
{
    g_clear_pointer(&((TarnFinish *)finish)->own, tarn_resource_unref);
}

GArray *tarn_material_view_finishes(const TarnMaterialView *view)
{
    GArray *finishes = g_array_new(FALSE, FALSE, sizeof(TarnFinish));
    g_array_set_clear_func(finishes, clear_finish);
    for (int i = 0; i < MIN(view->materials->count, TARN_MOST_FINISHES); i++) {
        const TarnMaterial *material = &view->materials->at[i];
        const TarnNode *node = material->node;
        TarnFinish finish = tarn_finish_of(
            node, material->colour,
            node
                ? view->snapshot->states[tarn_graph_index(view->snapshot->graph, node->id)].resource
                : NULL);
        if (finish.own)
            tarn_resource_ref(finish.own);
        tarn_finish_detail(&finish); /* made here, and not on the window's thread */
        g_array_append_val(finishes, finish);
    }
    return finishes;
}

void tarn_material_view_blend(const TarnMaterialView *view, float *const *planes,
                              TarnPicture *picture)
{
    size_t samples = tarn_rect_count(picture->rect);
    size_t count = (size_t)view->materials->count;
    size_t kept = MIN(count, TARN_MOST_FINISHES);
    g_autofree uint8_t *weights = weigh(view, planes, samples);
    picture->layers = (kept + 3) / 4;
    picture->rgba = g_malloc0(4 * samples * picture->layers);
    for (size_t i = 0; i < samples; i++)
        for (size_t k = 0; k < kept; k++)
            picture->rgba[4 * (k / 4 * samples + i) + k % 4] = weights[i * count + k];
}

void tarn_material_view_paint(const TarnMaterialView *view, float *const *planes,
                              TarnPicture *picture)
{
    const TarnMaterials *materials = view->materials;
    size_t samples = tarn_rect_count(picture->rect);
    size_t count = (size_t)materials->count;
    g_autofree uint8_t *weights = weigh(view, planes, samples);
    if (view->solo < 0) {
        picture->rgba = g_malloc(4 * samples);
        for (size_t i = 0; i < samples; i++)
            mix_colours(materials, weights + i * count, picture->rgba + 4 * i);
        return;
    }
    float *values = g_new(float, samples);
    for (size_t i = 0; i < samples; i++)
        values[i] = (float)weights[i * count + (size_t)view->solo] / 255;
    tarn_picture_take_values(picture, values);
    tarn_picture_paint_heat(picture, TARN_MEANS_MASK);
}
