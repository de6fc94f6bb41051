/* Every node that holds objects loads the same assets, since any may be handed any other's points.
 * They are read once for a snapshot, and made anew only when something in them has changed. */
#include "core/mesh/load.h"
#include "core/objects/assets_private.h"
#include "core/objects/relief.h"

typedef struct {
    TarnLoading *loading;
    GArray *files; /* AssetFile */
    GHashTable *paths, *prefabs;
    TarnKey digest;
} Census;

/* What this thread loaded last. */
typedef struct {
    TarnGraph *graph;
    const TarnNode *first; /* when it asks again, a new snapshot has begun */
    TarnResource *assets;
} Latest;

static void free_latest(void *data)
{
    Latest *latest = data;
    g_clear_pointer(&latest->graph, tarn_graph_unref);
    g_clear_pointer(&latest->assets, tarn_resource_unref);
    g_free(latest);
}

static void clear_file(void *data)
{
    g_clear_pointer(&((AssetFile *)data)->source, tarn_resource_unref);
    g_free(((AssetFile *)data)->problem);
}

bool tarn_asset_file_is_mesh(const char *path)
{
    static const char *const endings[] = {".gltf", ".glb", ".obj", ".fbx"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (tarn_path_has_ending(path, endings[i]))
            return true;
    return false;
}

static void count_file(Census *census, const char *path)
{
    AssetFile file = {path && *path ? g_intern_string(path) : NULL};
    if (!file.path || !g_hash_table_add(census->paths, (char *)file.path))
        return;
    g_autoptr(GError) error = NULL;
    file.is_mesh = tarn_asset_file_is_mesh(path);
    file.source =
        (file.is_mesh ? tarn_loading_mesh : tarn_loading_relief)(census->loading, path, &error);
    file.problem = error ? g_strdup(error->message) : NULL;
    g_array_append_val(census->files, file);
    census->digest = tarn_key_add_text(census->digest, path);
    census->digest = file.source
                         ? tarn_key_add(census->digest, &file.source->digest, sizeof(TarnKey))
                         : tarn_key_add_text(census->digest, file.problem);
}

static void count_asset(Census *census, const TarnNode *node)
{
    TarnKey parts[] = {tarn_node_key_of(node, "-center -level_m"),
                       node->blobs ? node->blobs->digest : (TarnKey){0}};
    const char *texts[] = {node->id, node->name, node->problem, tarn_node_text(node, "mesh")};
    census->digest = tarn_key_add(census->digest, parts, sizeof parts);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        census->digest = tarn_key_add_text(census->digest, texts[i] ? texts[i] : "");
    count_file(census, tarn_node_text(node, "mesh"));
    GVariant *rows = tarn_node_value(node, "behaviours");
    for (size_t i = 0; i < tarn_value_length(rows); i++)
        if (g_strcmp0(tarn_object_text(tarn_list_get(rows, i), "shape"), "file") == 0)
            count_file(census, tarn_object_text(tarn_list_get(rows, i), "file"));
}

static void count_node(Census *census, const TarnNode *node)
{
    if (tarn_node_is_asset(node))
        count_asset(census, node);
    g_autoptr(TarnObjects) objects = tarn_objects_of(node);
    for (guint i = 0; i < objects->uses->len; i++) {
        const TarnUse *use = tarn_objects_use(objects, i);
        count_file(census, use->file);
        if (use->prefab && g_hash_table_add(census->prefabs, (char *)use->prefab))
            census->digest = tarn_key_add_text(census->digest, use->prefab);
    }
}

static void refresh(Latest *latest, TarnLoading *loading)
{
    const TarnGraph *graph = loading->graph;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(AssetFile));
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) prefabs = g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(files, clear_file);
    Census census = {loading, files, paths, prefabs};
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_holds_objects(tarn_graph_at(graph, i)))
            count_node(&census, tarn_graph_at(graph, i));
    if (!latest->assets || !tarn_key_equal(&latest->assets->digest, &census.digest)) {
        g_clear_pointer(&latest->assets, tarn_resource_unref);
        latest->assets =
            tarn_resource_new(census.digest, assets_new(graph, files, prefabs), 0, assets_free);
    }
    g_clear_pointer(&latest->graph, tarn_graph_unref);
    latest->graph = tarn_graph_ref(graph);
    latest->first = loading->node;
}

static void note_flaws(TarnResource *loaded, const TarnAsset *asset)
{
    for (guint i = 0; asset->own && i < asset->own->notes->len; i++) {
        TarnNote note = g_array_index(asset->own->notes, TarnNote, i);
        note.warning = false; /* a lost texture changes no ground */
        tarn_notes_add(loaded->notes, &note);
    }
}

static const char *problem_of(const TarnResource *loaded, const TarnObjects *objects, guint use)
{
    return tarn_assets_find(tarn_assets_of(loaded), tarn_objects_use(objects, use))->problem;
}

/* One warning for each cause, however many assets it spoils. */
static void note_objects(TarnResource *loaded, const TarnObjects *objects, guint use)
{
    note_flaws(loaded, tarn_assets_find(tarn_assets_of(loaded), tarn_objects_use(objects, use)));
    const char *problem = problem_of(loaded, objects, use);
    guint count = 0;
    for (guint i = 0; problem && i < objects->uses->len; i++) {
        if (g_strcmp0(problem_of(loaded, objects, i), problem) != 0)
            continue;
        if (i < use)
            return;
        count += objects->users[i];
    }
    if (!count)
        return;
    const TarnObject *first = objects->rows;
    while (first->placed.kind != use)
        first++;
    if (count > 1)
        tarn_resource_note(loaded, true,
                           _("Object %s and %u more are kept, but their assets are incomplete. %s"),
                           first->id, count - 1, problem);
    else
        tarn_resource_note(loaded, true, _("Object %s is kept, but its asset is incomplete. %s"),
                           first->id, problem);
}

static bool is_first_with_problem(const TarnAssets *assets, const TarnAsset *asset)
{
    TarnAsset *const *other = (TarnAsset *const *)assets->nodes->pdata;
    while (g_strcmp0((*other)->problem, asset->problem) != 0)
        other++;
    return *other == asset;
}

TarnResource *tarn_assets_load(TarnLoading *loading, GError **error)
{
    static GPrivate own = G_PRIVATE_INIT(free_latest);
    if (!g_private_get(&own))
        g_private_set(&own, g_new0(Latest, 1));
    Latest *latest = g_private_get(&own);
    const TarnNode *node = loading->node;
    if (latest->graph != loading->graph || latest->first == node)
        refresh(latest, loading);

    TarnResource *loaded =
        tarn_resource_new(latest->assets->digest, tarn_resource_ref(latest->assets), 0,
                          (GDestroyNotify)tarn_resource_unref);
    if (tarn_node_is_asset(node)) {
        const TarnAsset *asset =
            tarn_assets_find(tarn_assets_of(loaded), &(TarnUse){.prefab = node->id});
        note_flaws(loaded, asset);
        if (asset->problem)
            tarn_resource_note(loaded, is_first_with_problem(tarn_assets_of(loaded), asset), "%s",
                               asset->problem);
        return loaded;
    }
    g_autoptr(TarnObjects) objects = tarn_objects_of(node);
    for (guint i = 0; i < objects->uses->len; i++)
        note_objects(loaded, objects, i);
    return loaded;
}

const TarnAssets *tarn_assets_of(const TarnResource *loaded)
{
    return ((const TarnResource *)loaded->data)->data;
}
