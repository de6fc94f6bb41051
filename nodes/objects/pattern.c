#include "nodes/objects/pattern.h"

#include "core/mesh/bend.h"

int tarn_pattern_class(const Rule *rule, double width_m)
{
    return tarn_kit_follows_width(rule->piece) ? (int)CLAMP(round(2 * width_m), 1, 400) : 0;
}

/* A file's mesh that is to be laid end to end runs along its longer side, about its own middle. */
static void adjust(TarnMesh *mesh, const Rule *rule)
{
    bool laid = rule->file && rule->slot.placement <= PLACE_RIGID;
    bool crosswise = laid && mesh->high[1] - mesh->low[1] > 1.001f * (mesh->high[0] - mesh->low[0]);
    TarnInstance change = TARN_PLAIN_INSTANCE;
    for (int axis = 0; axis < 3; axis++)
        change.scale[axis] = (float)rule->scale;
    tarn_instance_turn(&change, -(rule->turn_deg + (crosswise ? 90 : 0)) * G_PI / 180);
    tarn_mesh_place(mesh, 0, &change);
    tarn_mesh_measure(mesh);
    if (!laid)
        return;
    change = TARN_PLAIN_INSTANCE;
    change.at[0] = -mesh->low[0];
    change.at[1] = -(mesh->low[1] + mesh->high[1]) / 2;
    tarn_mesh_place(mesh, 0, &change);
    tarn_mesh_measure(mesh);
}

Pattern *tarn_pattern_new(const Rule *rule, int width_class)
{
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){rule, .width_m = width_class / 2.0, .joints = 2};
    g_autoptr(TarnMesh) mesh =
        rule->file ? tarn_mesh_new() : tarn_kit_make(rule->piece, pattern->width_m);
    if (!mesh)
        return pattern;
    if (rule->file) {
        tarn_mesh_append(mesh, rule->file, NULL);
        tarn_mesh_measure(mesh);
    }
    adjust(mesh, rule);
    pattern->length_m = mesh->high[0] - mesh->low[0];
    if (rule->fit_width && !width_class)
        pattern->width_m = MAX(mesh->high[1] - mesh->low[1], 1e-3);
    if (rule->slot.placement != PLACE_BENT) {
        pattern->mesh = tarn_mesh_seal(g_steal_pointer(&mesh));
        return pattern;
    }
    double laid_m = rule->slot.spacing_m > 0 ? rule->slot.spacing_m : pattern->length_m;
    pattern->joints = (guint)CLAMP(round(laid_m / 2) + 1, 2, TARN_MOST_JOINTS);
    pattern->mesh = tarn_mesh_seal(tarn_mesh_slice(mesh, pattern->joints));
    return pattern;
}

void tarn_pattern_free(Pattern *pattern)
{
    g_clear_pointer(&pattern->mesh, tarn_resource_unref);
    g_free(pattern);
}
