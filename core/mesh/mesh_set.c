#include "core/mesh/mesh_set.h"

TarnResource *tarn_mesh_set_new(void)
{
    return tarn_resource_new(
        (TarnKey){0},
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tarn_resource_unref),
        0, (GDestroyNotify)g_hash_table_unref);
}

bool tarn_mesh_set_load(TarnResource *set, TarnLoading *loading, const char *path, GError **error)
{
    TarnResource *mesh = tarn_loading_mesh(loading, path, error);
    if (!mesh)
        return false;
    set->digest = tarn_key_add(set->digest, &mesh->digest, sizeof mesh->digest);
    for (guint i = 0; i < mesh->notes->len; i++)
        tarn_notes_add(set->notes, &g_array_index(mesh->notes, TarnNote, i));
    g_hash_table_insert(set->data, g_strdup(path), mesh);
    return true;
}

TarnResource *tarn_mesh_set_find(const TarnResource *set, const char *path)
{
    return g_hash_table_lookup(set->data, path);
}
