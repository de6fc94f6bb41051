#include "core/objects/assets.h"

#include "core/objects/assets_private.h"
#include "core/objects/relief.h"

enum { MOST_BEHAVIOURS = 20000, MOST_VERTICES = 4000000 }; /* of one prefab */

static void free_asset(void *data)
{
    TarnAsset *asset = data;
    g_free(asset->name);
    g_free(asset->problem);
    g_clear_pointer(&asset->mesh, tarn_resource_unref);
    g_array_unref(asset->behaviours);
    g_strfreev(asset->kinds);
    g_free(asset);
}

static TarnAsset *asset_new(TarnAssets *self, char *name)
{
    TarnAsset *asset = g_new(TarnAsset, 1);
    *asset = (TarnAsset){.name = name,
                         .behaviours = g_array_new(FALSE, FALSE, sizeof(TarnBehaviour)),
                         .extent = UNIT_EXTENT};
    g_ptr_array_add(self->all, asset);
    return asset;
}

static void mark(TarnAsset *asset, char *problem)
{
    if (asset->problem)
        g_free(problem);
    else
        asset->problem = problem;
}

Extent tarn_behaviour_extent(const TarnBehaviour *behaviour)
{
    if (behaviour->shape == TARN_SHAPE_MESH)
        return extent_of_mesh(behaviour->source->data);
    Extent extent = UNIT_EXTENT;
    if (behaviour->shape == TARN_SHAPE_RELIEF) {
        extent.low.z = ((const TarnRelief *)behaviour->source->data)->least;
        extent.high.z = ((const TarnRelief *)behaviour->source->data)->most;
    }
    return extent;
}

static void set_source(TarnBehaviour *behaviour, TarnShape shape, TarnResource *source)
{
    behaviour->shape = shape;
    behaviour->source = source;
    if (shape != TARN_SHAPE_RELIEF)
        return;
    Affine size = affine_scaling(VECTOR(((const TarnRelief *)source->data)->size_m));
    behaviour->to = affine_within(&behaviour->to, &size);
}

/* What anything has that no asset node speaks for. */
static void add_plain_behaviours(GArray *behaviours, TarnShape shape, TarnResource *source)
{
    TarnBehaviour both[2] = {{g_intern_static_string("height"),
                              .to = affine_scaling(vector(1, 1, 1)), .value = 1, .coverage = 1}};
    set_source(both, shape, source);
    both[1] = both[0];
    both[1].name = g_intern_static_string("footprint");
    both[1].writes = TARN_WRITES_VALUE;
    g_array_append_vals(behaviours, both, 2);
}

/* Settles what depends on the mesh of the behaviour's owner. False if nothing is left of it. */
static bool fit_to_mesh(TarnBehaviour *behaviour, TarnResource *mesh)
{
    if (behaviour->shape == TARN_SHAPE_OWN) {
        set_source(behaviour, TARN_SHAPE_MESH, mesh);
    } else if (behaviour->fits && mesh) {
        Extent extent = extent_of_mesh(mesh->data);
        Affine box = affine_scaling(vector_minus(extent.high, extent.low));
        box.origin = vector_mix(extent.low, extent.high, 0.5);
        box.origin.z = 0; /* the object's origin is where it meets the ground */
        behaviour->to = affine_within(&box, &behaviour->to);
    }
    behaviour->fits = false;
    return behaviour->shape != TARN_SHAPE_MESH || behaviour->source;
}

static void override(TarnBehaviour *behaviour, const TarnUse *use)
{
    if (use->combine && behaviour->writes <= TARN_WRITES_RISE)
        behaviour->combine = use->combine;
}

/* Heights say best where an object is; its masks may reach far. */
static void measure(TarnAsset *asset)
{
    Extent extents[2] = {NO_EXTENT, asset->mesh ? extent_of_mesh(asset->mesh->data) : NO_EXTENT};
    for (guint i = 0; i < asset->behaviours->len; i++) {
        TarnBehaviour each = g_array_index(asset->behaviours, TarnBehaviour, i);
        Extent *extent = &extents[each.writes == TARN_WRITES_HEIGHT];
        if (fit_to_mesh(&each, asset->own))
            *extent = extent_union(*extent, extent_placed(tarn_behaviour_extent(&each), &each.to));
    }
    for (int i = 0; i < 2; i++)
        asset->extent = extents[i].low.x <= extents[i].high.x ? extents[i] : asset->extent;
}

static void add_file(TarnAssets *self, const AssetFile *file)
{
    TarnAsset *asset = asset_new(self, tarn_path_stem(file->path));
    g_hash_table_insert(self->files, (char *)file->path, asset);
    asset->problem = g_strdup(file->problem);
    if (!file->source)
        return;
    g_ptr_array_add(self->sources, tarn_resource_ref(file->source));
    add_plain_behaviours(asset->behaviours, file->is_mesh ? TARN_SHAPE_MESH : TARN_SHAPE_RELIEF,
                         file->source);
    asset->mesh = asset->own = file->is_mesh ? tarn_resource_ref(file->source) : NULL;
    measure(asset);
}

/* The file's mesh or relief as a behaviour holds it; or NULL, and the asset is marked. */
static const TarnBehaviour *borrow_file(TarnAssets *self, TarnAsset *asset, const char *path)
{
    const TarnAsset *file = g_hash_table_lookup(self->files, g_intern_string(path));
    if (file && file->problem)
        mark(asset, g_strdup(file->problem));
    return file && !file->problem ? &g_array_index(file->behaviours, TarnBehaviour, 0) : NULL;
}

static TarnResource *captured_ground(TarnAssets *self, TarnAsset *asset, const TarnNode *node,
                                     TarnCells row)
{
    g_autofree char *name = tarn_relief_blob_name(tarn_object_text(row.cells, "id"));
    TarnResource *ground = tarn_relief_unpack(tarn_blobs_find(node->blobs, name));
    if (ground)
        g_ptr_array_add(self->sources, ground);
    else
        mark(asset, g_strdup_printf(_("The captured ground of “%s” in %s is missing or damaged."),
                                    tarn_cells_text(row, "name"), asset->name));
    return ground;
}

static void add_behaviour(TarnAssets *self, TarnAsset *asset, const TarnNode *node, TarnCells row)
{
    TarnInstance placed = tarn_cells_placement(row);
    TarnBehaviour behaviour = {g_intern_string(tarn_cells_text(row, "name")),
                               (TarnShape)tarn_cells_choice(row, "shape"),
                               NULL,
                               affine_of_instance(&placed),
                               (TarnWrites)tarn_cells_choice(row, "writes"),
                               (TarnCombine)tarn_cells_choice(row, "combine"),
                               tarn_cells_number(row, "value"),
                               tarn_cells_number(row, "coverage"),
                               tarn_cells_number(row, "fade"),
                               tarn_cells_number(row, "falloff_m"),
                               tarn_cells_number(row, "exposed") != 0,
                               tarn_cells_number(row, "fits") != 0};
    const char *shape = tarn_cells_text(row, "shape");
    if (g_str_equal(shape, "file")) {
        const TarnBehaviour *file = borrow_file(self, asset, tarn_cells_text(row, "file"));
        if (!file)
            return;
        set_source(&behaviour, file->shape, file->source);
    } else if (g_str_equal(shape, "captured")) {
        TarnResource *ground = captured_ground(self, asset, node, row);
        if (!ground)
            return;
        set_source(&behaviour, TARN_SHAPE_RELIEF, ground);
    }
    g_array_append_val(asset->behaviours, behaviour);
}

static bool stands_for(const TarnAsset *asset, const char *kind)
{
    for (char **pattern = asset->kinds; *pattern; pattern++)
        if (**pattern && g_pattern_match_simple(*pattern, kind))
            return true;
    return g_str_equal(asset->id, kind) || g_ascii_strcasecmp(asset->name, kind) == 0;
}

const TarnAsset *tarn_assets_find(const TarnAssets *assets, const TarnUse *use)
{
    if (use->prefab)
        return g_hash_table_lookup(assets->prefabs, use->prefab);
    if (!use->file)
        return use->shape < TARN_SHAPE_COUNT ? assets->all->pdata[use->shape] : NULL;
    for (guint i = 0; i < assets->nodes->len; i++)
        if (((TarnAsset *)assets->nodes->pdata[i])->file == use->file)
            return assets->nodes->pdata[i];
    return g_hash_table_lookup(assets->files, use->file);
}

static void add_part(TarnAsset *asset, TarnMesh *mesh, const TarnAsset *part, const TarnUse *use,
                     const TarnInstance *placed)
{
    if (part->problem)
        mark(asset, g_strdup(part->problem));
    const TarnMesh *shown = part->mesh ? part->mesh->data : NULL;
    if (asset->behaviours->len + part->behaviours->len > MOST_BEHAVIOURS ||
        (shown && mesh->vertices->len + shown->vertices->len > MOST_VERTICES)) {
        mark(asset, g_strdup_printf(_("%s nests more than %d behaviours or %d vertices. Place its "
                                      "parts as objects instead."),
                                    asset->name, MOST_BEHAVIOURS, MOST_VERTICES));
        return;
    }
    if (shown)
        tarn_mesh_append(mesh, shown, placed);
    Affine to = affine_of_instance(placed);
    for (guint i = 0; i < part->behaviours->len; i++) {
        TarnBehaviour each = g_array_index(part->behaviours, TarnBehaviour, i);
        if (!fit_to_mesh(&each, part->own))
            continue;
        each.to = affine_within(&to, &each.to);
        each.falloff_m = each.falloff_m * affine_spread(&to) + use->falloff_m;
        override(&each, use);
        g_array_append_val(asset->behaviours, each);
    }
}

static const TarnAsset *part_for(const TarnAssets *self, const TarnAsset *asset, const TarnUse *use)
{
    const TarnAsset *part = tarn_assets_find(self, use);
    return part == asset && use->file ? g_hash_table_lookup(self->files, use->file) : part;
}

static bool waits_for_parts(const TarnAssets *self, const TarnAsset *asset,
                            const TarnObjects *parts, GHashTable *unfinished)
{
    for (guint i = 0; i < parts->uses->len; i++)
        if (g_hash_table_contains(unfinished, part_for(self, asset, tarn_objects_use(parts, i))))
            return true;
    return false;
}

static void finish_prefab(TarnAssets *self, TarnAsset *asset, const TarnNode *node,
                          GHashTable *unfinished)
{
    g_autoptr(TarnObjects) parts = tarn_objects_of(node);
    g_autoptr(TarnMesh) mesh = tarn_mesh_new();
    for (guint i = 0; i < parts->count; i++) {
        const TarnInstance *placed = &tarn_objects_in_order(parts, i)->placed;
        const TarnUse *use = tarn_objects_use(parts, placed->kind);
        const TarnAsset *part = part_for(self, asset, use);
        if (g_hash_table_contains(unfinished, part))
            mark(asset, g_strdup_printf(_("Prefabs hold each other in a circle, through %s and "
                                          "%s. Remove one from the other."),
                                        asset->name, part->name));
        else
            add_part(asset, mesh, part, use, placed);
    }
    if (mesh->indices->len && asset->own)
        tarn_mesh_append(mesh, asset->own->data, NULL);
    asset->mesh = mesh->indices->len ? tarn_mesh_seal(g_steal_pointer(&mesh))
                  : asset->own       ? tarn_resource_ref(asset->own)
                                     : NULL;
    measure(asset);
    g_hash_table_remove(unfinished, asset);
}

/* Parts come before their wholes. What is left when none can go on lies on, or holds, a circle. */
static void finish_prefabs(TarnAssets *self, const TarnGraph *graph)
{
    g_autoptr(GHashTable) unfinished = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->nodes->len; i++)
        g_hash_table_add(unfinished, self->nodes->pdata[i]);
    for (bool stuck = false; g_hash_table_size(unfinished);) {
        guint before = g_hash_table_size(unfinished);
        for (guint i = 0; i < self->nodes->len; i++) {
            TarnAsset *asset = self->nodes->pdata[i];
            if (!g_hash_table_contains(unfinished, asset))
                continue;
            const TarnNode *node = tarn_graph_find(graph, asset->id);
            g_autoptr(TarnObjects) parts = tarn_objects_of(node);
            if (stuck || !waits_for_parts(self, asset, parts, unfinished))
                finish_prefab(self, asset, node, unfinished);
            stuck = false;
        }
        stuck = g_hash_table_size(unfinished) == before;
    }
}

static void add_node(TarnAssets *self, const TarnNode *node)
{
    TarnAsset *asset = asset_new(self, g_strdup(node->name ? node->name : node->id));
    asset->id = node->id;
    asset->problem = g_strdup(node->problem);
    asset->kinds = g_strsplit(tarn_node_text(node, "kinds"), ",", -1);
    for (char **pattern = asset->kinds; *pattern; pattern++)
        g_strstrip(*pattern);
    const char *path = tarn_node_text(node, "mesh");
    const TarnBehaviour *file = borrow_file(self, asset, path);
    asset->file = *path ? g_intern_string(path) : NULL;
    asset->own = file && file->shape == TARN_SHAPE_MESH ? file->source : NULL;
    if (file && !asset->own)
        mark(asset, g_strdup_printf(_("%s is not a mesh. Give it to a behaviour instead."), path));
    GVariant *rows = tarn_node_value(node, "behaviours");
    for (size_t i = 0; i < tarn_value_length(rows); i++)
        add_behaviour(self, asset, node,
                      (TarnCells){tarn_behaviour_columns, tarn_list_get(rows, i)});
    g_ptr_array_add(self->nodes, asset);
    g_hash_table_insert(self->prefabs, (char *)node->id, asset);
}

static void add_lost_prefab(void *id, void *same, void *data)
{
    TarnAssets *self = data;
    if (g_hash_table_contains(self->prefabs, id))
        return;
    TarnAsset *asset = asset_new(self, g_strdup(id));
    asset->problem = g_strdup_printf(_("The project has no asset node “%s”."), asset->name);
    g_hash_table_insert(self->prefabs, id, asset);
}

TarnAssets *assets_new(const TarnGraph *graph, const GArray *files, GHashTable *prefabs_in_use)
{
    TarnAssets *self = g_new(TarnAssets, 1);
    *self = (TarnAssets){g_ptr_array_new_with_free_func(free_asset), g_ptr_array_new(),
                         g_ptr_array_new_with_free_func((GDestroyNotify)tarn_resource_unref),
                         g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    for (TarnShape shape = 0; shape < TARN_SHAPE_COUNT; shape++)
        add_plain_behaviours(asset_new(self, g_strdup(tarn_shapes[shape].key))->behaviours, shape,
                             NULL);
    for (guint i = 0; i < files->len; i++)
        add_file(self, &g_array_index(files, AssetFile, i));
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_is_asset(tarn_graph_at(graph, i)))
            add_node(self, tarn_graph_at(graph, i));
    g_hash_table_foreach(prefabs_in_use, add_lost_prefab, self);
    finish_prefabs(self, graph);
    return self;
}

void assets_free(void *data)
{
    TarnAssets *self = data;
    g_ptr_array_unref(self->all);
    g_ptr_array_unref(self->nodes);
    g_ptr_array_unref(self->sources);
    g_hash_table_unref(self->files);
    g_hash_table_unref(self->prefabs);
    g_free(self);
}

void tarn_assets_subscribe(const TarnAssets *assets, const TarnKind *kind, TarnUse use,
                           const char *name, GArray *behaviours)
{
    const TarnAsset *asset = tarn_assets_find(assets, &use);
    bool foreign = !asset;
    for (guint i = 0; !asset && kind->name && i < assets->nodes->len; i++)
        asset = stands_for(assets->nodes->pdata[i], kind->name) ? assets->nodes->pdata[i] : NULL;
    g_autoptr(GArray) plain = asset ? NULL : g_array_new(FALSE, FALSE, sizeof(TarnBehaviour));
    if (!asset)
        add_plain_behaviours(plain, kind->mesh ? TARN_SHAPE_MESH : TARN_SHAPE_CYLINDER, kind->mesh);
    TarnResource *own = foreign && kind->mesh ? kind->mesh : asset ? asset->own : NULL;
    const GArray *all = asset ? asset->behaviours : plain;
    for (guint i = 0; i < all->len; i++) {
        if (g_array_index(all, TarnBehaviour, i).name != name)
            continue;
        TarnBehaviour each = g_array_index(all, TarnBehaviour, i);
        override(&each, &use);
        if (fit_to_mesh(&each, own))
            g_array_append_val(behaviours, each);
    }
}

static int compare_names(const void *a, const void *b)
{
    return g_utf8_collate(*(char *const *)a, *(char *const *)b);
}

GPtrArray *tarn_assets_behaviour_names(const TarnAssets *assets)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < assets->all->len; i++) {
        const GArray *behaviours = ((TarnAsset *)assets->all->pdata[i])->behaviours;
        for (guint k = 0; k < behaviours->len; k++)
            if (!g_ptr_array_find(names, g_array_index(behaviours, TarnBehaviour, k).name, NULL))
                g_ptr_array_add(names, (char *)g_array_index(behaviours, TarnBehaviour, k).name);
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}
