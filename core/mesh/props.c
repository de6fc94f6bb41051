#include "core/mesh/prop.h"

#include <string.h>

#define WHOLE G_MAXUINT

const TarnChoice tarn_bakings[] = {
    {"nodes", N_("An object each")},      {"instanced", N_("GPU instances")},
    {"by_type", N_("One mesh per type")}, {"combined", N_("One mesh")},
    {"skinned", N_("Skinned instances")}, {0}};

typedef struct {
    guint instance, copy;
    const Model *model;
} Entry;

struct TarnProps {
    const TarnShapes *points;
    GArray *entries;
    GPtrArray *models;
    GHashTable *by_key;
    GHashTable *names; /* how many share each, in lower case, since some disks ignore case */
};

static void free_model(void *model)
{
    g_free(((Model *)model)->name);
    g_free(model);
}

static char *name_model(TarnProps *props, const char *kind)
{
    g_autofree char *plain = g_str_to_ascii(kind && *kind ? kind : "model", "C");
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_autofree char *stem = g_strndup(plain, 80);
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    for (guint number = GPOINTER_TO_UINT(g_hash_table_lookup(props->names, lower)) + 1;; number++) {
        g_autofree char *name =
            number > 1 ? g_strdup_printf("%s_%u", stem, number) : g_strdup(stem);
        bool unused =
            g_hash_table_insert(props->names, g_ascii_strdown(name, -1), GUINT_TO_POINTER(1));
        g_hash_table_insert(props->names, g_strdup(lower), GUINT_TO_POINTER(number));
        if (unused)
            return g_steal_pointer(&name);
    }
}

static const Model *find_model(TarnProps *props, const TarnKind *kind, const TarnResource *mesh,
                               guint joints)
{
    if (!tarn_mesh_triangles(mesh->data))
        return NULL;
    TarnKey key = {mesh->digest.low + joints, mesh->digest.high};
    Model *model = g_hash_table_lookup(props->by_key, &key);
    if (!model) {
        model =
            g_memdup2(&(Model){name_model(props, kind->name), mesh->data, joints}, sizeof *model);
        g_ptr_array_add(props->models, model);
        g_hash_table_insert(props->by_key, g_memdup2(&key, sizeof key), model);
    }
    return model;
}

static bool is_only_moved(const TarnInstance *instance)
{
    return instance->rotation[3] == 1 && instance->scale[0] == 1 && instance->scale[1] == 1 &&
           instance->scale[2] == 1;
}

static void add_entries(TarnProps *props, guint index)
{
    const TarnInstance *instance = tarn_shapes_instance(props->points, index);
    const TarnKind *kind = tarn_shapes_kind(props->points, instance->kind);
    const TarnMesh *mesh = kind->mesh ? kind->mesh->data : NULL;
    const TarnBending *bending = mesh ? &mesh->bending : NULL;
    if (!bending || !bending->source || !is_only_moved(instance)) {
        Entry entry = {index, WHOLE, mesh ? find_model(props, kind, kind->mesh, 0) : NULL};
        g_array_append_val(props->entries, entry);
        return;
    }
    Entry entry = {index, 0, find_model(props, kind, bending->source, bending->joints)};
    for (; entry.model && entry.copy < bending->poses->len / bending->joints; entry.copy++)
        g_array_append_val(props->entries, entry);
}

TarnProps *tarn_props_new(const TarnShapes *points)
{
    TarnProps *props = g_new(TarnProps, 1);
    *props = (TarnProps){points, g_array_new(FALSE, FALSE, sizeof(Entry)),
                         g_ptr_array_new_with_free_func(free_model),
                         g_hash_table_new_full(tarn_key_hash, tarn_key_equal, g_free, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < points->instances->len; i++)
        add_entries(props, i);
    return props;
}

void tarn_props_free(TarnProps *props)
{
    g_array_unref(props->entries);
    g_ptr_array_unref(props->models);
    g_hash_table_unref(props->by_key);
    g_hash_table_unref(props->names);
    g_free(props);
}

guint props_count(const TarnProps *props, const TarnBlock *block)
{
    return block ? block->members->len : props->entries->len;
}

Prop props_get(const TarnProps *props, const TarnBlock *block, guint index,
               TarnInstance poses[TARN_MOST_JOINTS])
{
    const Entry *entry = &g_array_index(
        props->entries, Entry, block ? g_array_index(block->members, guint, index) : index);
    const TarnInstance *host = tarn_shapes_instance(props->points, entry->instance);
    Prop prop = {tarn_shapes_kind(props->points, host->kind), entry->model, *host};
    if (entry->copy == WHOLE)
        return prop;
    const TarnBending *bending = &((const TarnMesh *)prop.kind->mesh->data)->bending;
    TarnInstance own[TARN_MOST_JOINTS] = {0};
    poses = poses ? poses : own;
    for (guint i = 0; i < bending->joints; i++) {
        poses[i] = g_array_index(bending->poses, TarnInstance, entry->copy * bending->joints + i);
        for (int axis = 0; axis < 3; axis++)
            poses[i].at[axis] += host->at[axis];
    }
    prop.instance = tarn_bend_chord(prop.model->mesh, poses, bending->joints);
    return prop;
}

static void clear_block(void *block)
{
    g_array_unref(((TarnBlock *)block)->members);
}

static int compare_blocks(const void *a, const void *b)
{
    const TarnBlock *left = a;
    const TarnBlock *right = b;
    return left->row != right->row ? left->row - right->row : left->column - right->column;
}

GArray *tarn_props_blocks(const TarnProps *props, const TarnWorld *world, double block_m)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(TarnBlock));
    g_array_set_clear_func(blocks, clear_block);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < props->entries->len; i++) {
        Prop prop = props_get(props, NULL, i, NULL);
        int place[2] = {0, 0};
        for (int axis = 0; block_m > 0 && axis < 2; axis++)
            place[axis] = (int)CLAMP(floor(prop.instance.at[axis] / block_m), 0,
                                     MIN(ceil(world->size_m[axis] / block_m) - 1, 1e9));
        int64_t key = (int64_t)place[1] * 1000000007 + place[0];
        GArray *members = g_hash_table_lookup(found, &key);
        if (!members) {
            members = g_array_new(FALSE, FALSE, sizeof(guint));
            g_array_append_vals(blocks, &(TarnBlock){place[0], place[1], members}, 1);
            g_hash_table_insert(found, g_memdup2(&key, sizeof key), members);
        }
        g_array_append_val(members, i);
    }
    g_array_sort(blocks, compare_blocks);
    return blocks;
}

guint tarn_props_model_count(const TarnProps *props)
{
    return props->models->len;
}

const Model *props_model(const TarnProps *props, guint model)
{
    return props->models->pdata[model];
}

const char *tarn_props_model_name(const TarnProps *props, guint model)
{
    return props_model(props, model)->name;
}
