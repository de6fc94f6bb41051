#include "core/build/materials.h"

#include "core/build/target.h"
#include "core/graph/edit.h"

static int compare_materials(const void *a, const void *b)
{
    double p = tarn_node_number(((const TarnMaterial *)a)->node, "order");
    double q = tarn_node_number(((const TarnMaterial *)b)->node, "order");
    return (p > q) - (p < q);
}

/* Materials that were given no colour must still look different. */
static TarnMaterial material_of(const TarnNode *node, guint number)
{
    static const char *const palette[] = {"#8a8178", "#d8c59a", "#35552f", "#8a5a3c",
                                          "#e8ecf0", "#5b7f95", "#a9a04a", "#6b4f6e"};
    TarnMaterial material = {node, g_strdup(tarn_node_title(node))};
    tarn_colour_parse(tarn_object_get(node->params, "colour")
                          ? tarn_node_text(node, "colour")
                          : palette[number % G_N_ELEMENTS(palette)],
                      material.colour);
    return material;
}

static bool is_name_taken(const TarnGraph *graph, const char *name)
{
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_has_role(tarn_graph_at(graph, i), TARN_ROLE_RASTER) &&
            g_ascii_strcasecmp(tarn_node_title(tarn_graph_at(graph, i)), name) == 0)
            return true;
    return false;
}

/* Its name is a file's, so it is not translated. */
static TarnMaterial unnamed_base(const TarnGraph *graph)
{
    TarnMaterial base = {NULL, g_strdup("Base"), {0.4f, 0.48f, 0.24f}};
    for (int number = 2; is_name_taken(graph, base.name); number++) {
        g_free(base.name);
        base.name = g_strdup_printf("Base_%d", number);
    }
    return base;
}

TarnMaterials *tarn_materials_new(const TarnGraph *graph, const TarnNode *profile)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(TarnMaterial));
    TarnMaterial base = {0};
    guint number = 0;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (!tarn_node_is_raster(node, TARN_RASTER_MATERIAL))
            continue;
        TarnMaterial material = material_of(node, number++);
        if (!base.node && tarn_node_number(node, "base") != 0)
            base = material;
        else
            g_array_append_val(list, material);
    }
    g_array_sort(list, compare_materials); /* stable, so of equals the later covers the earlier */
    if (list->len && !base.node)
        base = unnamed_base(graph);
    if (base.name)
        g_array_prepend_val(list, base);

    TarnMaterials *materials = g_new0(TarnMaterials, 1);
    materials->count = (int)list->len;
    materials->at = (TarnMaterial *)(void *)g_array_free(list, FALSE);
    for (int i = 0; i < materials->count; i++) {
        int chosen =
            materials->at[i].node ? (int)tarn_node_number(materials->at[i].node, "surface") : -1;
        materials->at[i].surface = chosen < 0 ? MIN(i, 255) : chosen;
    }
    materials->most = profile ? (int)tarn_node_number(profile, "most_materials") : 0;
    if (profile && tarn_profile_weights(profile) == TARN_WEIGHTS_CONTROL && materials->most != 1)
        materials->most = 2;
    return materials;
}

void tarn_materials_free(TarnMaterials *materials)
{
    for (int i = 0; i < materials->count; i++)
        g_free(materials->at[i].name);
    g_free(materials->at);
    g_free(materials);
}

int tarn_materials_index(const TarnMaterials *materials, const char *id)
{
    for (int i = 0; id && i < materials->count; i++)
        if (materials->at[i].node && g_str_equal(materials->at[i].node->id, id))
            return i;
    return -1;
}

/* Drops the weakest shares until no more than most are left, and returns their sum. */
static float keep_strongest(float *shares, int count, int most)
{
    for (;;) {
        int present = 0;
        int weakest = 0;
        float sum = 0;
        for (int k = 0; k < count; k++) {
            if (shares[k] > 0 && (!present++ || shares[k] < shares[weakest]))
                weakest = k;
            sum += shares[k];
        }
        if (present <= most)
            return sum;
        shares[weakest] = 0;
    }
}

void tarn_materials_weigh(const TarnMaterials *materials, float *const *masks, size_t samples,
                          uint8_t *weights)
{
    int count = materials->count;
    bool capped = materials->most > 0 && materials->most < count;
    g_autofree float *shares = g_new(float, (size_t)count);
    for (size_t i = 0; i < samples; i++, weights += count) {
        float rest = 1;
        for (int k = count - 1; k > 0; k--) {
            float mask = masks[k - 1][i];
            shares[k] = rest * (mask > 0 ? MIN(mask, 1) : 0);
            rest -= shares[k];
        }
        shares[0] = rest;
        double scale = capped ? 255.0 / keep_strongest(shares, count, materials->most) : 255;

        /* Rounding the running sum keeps each weight within a step, and the total exact. */
        double covered = 0;
        int given = 0;
        for (int k = count - 1; k > 0; k--) {
            covered += shares[k];
            int level =
                (int)(covered * scale + 0.5); // NOLINT(bugprone-incorrect-roundings): not negative
            weights[k] = (uint8_t)(level - given);
            given = level;
        }
        weights[0] = (uint8_t)(255 - given);
    }
}

int tarn_materials_surface(const TarnMaterials *materials, const uint8_t *weights)
{
    int best = 0;
    int most = 0;
    for (int i = materials->count; i-- > 0;) {
        int sum = 0;
        for (int k = 0; weights[i] && k <= i; k++)
            sum += materials->at[k].surface == materials->at[i].surface ? weights[k] : 0;
        best = sum > most ? materials->at[i].surface : best;
        most = MAX(most, sum);
    }
    return best;
}

void tarn_edit_move_material(TarnGraph *graph, const char *id, int by)
{
    g_autoptr(TarnGraph) before = tarn_graph_seal(tarn_graph_copy(graph));
    g_autoptr(TarnMaterials) materials = tarn_materials_new(before, NULL);
    int from = tarn_materials_index(materials, id);
    int to = from + by;
    if (MIN(from, to) < 1 || to >= materials->count)
        return;
    for (int i = 1; i < materials->count; i++)
        tarn_edit_set_param(graph, materials->at[i].node->id, "order",
                            tarn_value_number(i == from ? to
                                              : i == to ? from
                                                        : i),
                            NULL);
}
