/* Props as glTF: as objects, GPU instances, skinned copies or merged meshes. */
#include "core/mesh/colour.h"
#include "core/mesh/glb_mesh.h"
#include "core/mesh/prop.h"

#include <string.h>

enum { MOST_MERGED_VERTICES = 1 << 20 }; /* in one primitive, and so in memory */

typedef struct {
    const TarnProps *props;
    const TarnBlock *block;
    Glb *glb;
    GHashTable *images;
    GHashTable *geometries; /* by model */
} Baker;

typedef struct {
    const char *name;
    const Model *model; /* NULL if they are to be merged */
    GArray *members;
} Group;

static void clear_baker(Baker *self)
{
    g_clear_pointer(&self->glb, glb_free);
    g_hash_table_unref(self->images);
    g_hash_table_unref(self->geometries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baker, clear_baker)

static Baker start_baking(const TarnProps *props, const TarnBlock *block, const TarnNewFile *file,
                          GError **error)
{
    return (Baker){props, block, glb_new(file, error),
                   g_hash_table_new_full(tarn_key_hash, tarn_key_equal, g_free, NULL),
                   g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)glb_geometry_free)};
}

static const GlbGeometry *geometry_of(Baker *self, const Model *model)
{
    GlbGeometry *geometry = g_hash_table_lookup(self->geometries, model);
    if (!geometry) {
        geometry = glb_geometry_new(self->glb, self->images, model->mesh, model->joints);
        g_hash_table_insert(self->geometries, (void *)model, geometry);
    }
    return geometry;
}

static guint share_mesh(Baker *self, const Model *model, const float *tint)
{
    g_autoptr(GString) primitives = g_string_new(NULL);
    glb_geometry_describe(geometry_of(self, model), tint, primitives);
    return glb_share(self->glb, GLB_MESHES, "{\"name\":\"%s\",\"primitives\":[%s]}", model->name,
                     primitives->str);
}

static guint add_node(Baker *self, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

static guint add_node(Baker *self, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *members = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *quoted = glb_quote(name);
    return glb_add(self->glb, GLB_NODES, "{\"name\":%s,%s}", quoted, members);
}

static void add_root(Baker *self, guint node)
{
    glb_add(self->glb, GLB_ROOTS, "%u", node);
}

static char *describe_place(const TarnInstance *instance)
{
    const float *scale = instance->scale;
    return g_strdup_printf(
        "\"translation\":[%.4f,%.4f,%.4f],\"rotation\":[%.7g,%.7g,%.7g,%.7g],\"scale\":[%g,%g,%g]",
        GLB_AXES(instance->at), GLB_AXES(instance->rotation), instance->rotation[3], scale[0],
        scale[2], scale[1]);
}

static void add_object(Baker *self, const Prop *prop)
{
    g_autofree char *place = describe_place(&prop->instance);
    char mesh[32] = "";
    if (prop->model)
        g_snprintf(mesh, sizeof mesh, ",\"mesh\":%u",
                   share_mesh(self, prop->model, prop->instance.tint));
    /* Importers are slow to tell many objects of one name apart. */
    g_autofree char *name = g_strdup_printf("%s %u", prop->kind->name, prop->instance.id);
    add_root(self,
             add_node(self, name, "%s%s,\"extras\":{\"id\":%u}", place, mesh, prop->instance.id));
}

static void add_skinned(Baker *self, const Prop *prop, const TarnInstance *poses)
{
    g_autoptr(GString) joints = g_string_new(NULL);
    for (guint i = 0; i < prop->model->joints; i++) {
        g_autofree char *place = describe_place(&poses[i]);
        g_string_append_printf(
            joints, i ? ",%u" : "%u",
            glb_add(self->glb, GLB_NODES, "{\"name\":\"joint_%u\",%s}", i, place));
    }
    g_autofree char *name = g_strdup_printf("%s %u", prop->kind->name, prop->instance.id);
    g_autofree char *skeleton = g_strconcat(name, " joints", NULL);
    add_root(self, add_node(self, skeleton, "\"children\":[%s]", joints->str));
    guint skin = glb_add(self->glb, GLB_SKINS, "{\"inverseBindMatrices\":%u,\"joints\":[%s]}",
                         glb_geometry_bindings(geometry_of(self, prop->model)), joints->str);
    add_root(self, add_node(self, name, "\"mesh\":%u,\"skin\":%u,\"extras\":{\"id\":%u}",
                            share_mesh(self, prop->model, NULL), skin, prop->instance.id));
}

static Prop member_of(const Baker *self, const Group *group, guint index, TarnInstance *poses)
{
    return props_get(self->props, self->block, g_array_index(group->members, guint, index), poses);
}

static void add_instanced(Baker *self, const Group *group)
{
    typedef struct {
        float at[3], rotation[4], scale[3], colour[3];
        uint32_t id;
    } Stored;
    static const struct {
        const char *name;
        size_t offset;
        int component, width;
    } columns[] = {{"TRANSLATION", offsetof(Stored, at), GLB_FLOAT, 3},
                   {"ROTATION", offsetof(Stored, rotation), GLB_FLOAT, 4},
                   {"SCALE", offsetof(Stored, scale), GLB_FLOAT, 3},
                   {"_COLOR_0", offsetof(Stored, colour), GLB_FLOAT, 3},
                   {"_ID", offsetof(Stored, id), GLB_SHORT, 2}}; /* glTF allows no wider integer */
    guint count = group->members->len;
    g_autofree Stored *rows = g_new(Stored, count);
    for (guint i = 0; i < count; i++) {
        TarnInstance it = member_of(self, group, i, NULL).instance;
        float at[] = {(float)it.at[0], (float)it.at[1], (float)it.at[2]};
        rows[i] = (Stored){{GLB_AXES(at)},
                           {GLB_AXES(it.rotation), it.rotation[3]},
                           {it.scale[0], it.scale[2], it.scale[1]},
                           .id = it.id};
        for (int c = 0; c < 3; c++)
            rows[i].colour[c] = (float)tarn_srgb_to_linear(it.tint[c]);
    }
    g_autoptr(GString) attributes = g_string_new(NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(columns); k++) {
        size_t bytes = (size_t)columns[k].width * (columns[k].component == GLB_FLOAT ? 4 : 2);
        for (guint i = 0; i < count; i++)
            glb_write(self->glb, (const char *)&rows[i] + columns[k].offset, bytes);
        GlbAccessor accessor = {glb_end_view(self->glb, 0, 0), 0, count, columns[k].component,
                                columns[k].width};
        g_string_append_printf(attributes, "%s\"%s\":%u", k ? "," : "", columns[k].name,
                               glb_add_accessor(self->glb, &accessor));
    }
    glb_share(self->glb, GLB_EXTENSIONS, "\"EXT_mesh_gpu_instancing\"");
    add_root(
        self,
        add_node(self, group->name,
                 "\"mesh\":%u,\"extensions\":{\"EXT_mesh_gpu_instancing\":{\"attributes\":{%s}}}",
                 share_mesh(self, group->model, NULL), attributes->str));
}

static void move_by(TarnInstance *instance, const double from[3])
{
    for (int axis = 0; axis < 3; axis++)
        instance->at[axis] -= from[axis];
}

/* About a place near them, so that floats stay precise. */
static void add_merged(Baker *self, const Group *group)
{
    TarnInstance origin = member_of(self, group, 0, NULL).instance;
    for (int axis = 0; axis < 3; axis++)
        origin.at[axis] = round(origin.at[axis]);
    g_autoptr(GString) primitives = g_string_new(NULL);
    for (guint next = 0; next < group->members->len;) {
        g_autoptr(TarnMesh) mesh = tarn_mesh_new();
        while (next < group->members->len && mesh->vertices->len < MOST_MERGED_VERTICES) {
            TarnInstance poses[TARN_MOST_JOINTS];
            Prop prop = member_of(self, group, next++, poses);
            move_by(&prop.instance, origin.at);
            for (guint i = 0; i < prop.model->joints; i++)
                move_by(&poses[i], origin.at);
            if (prop_is_bent(&prop))
                tarn_mesh_bend(mesh, prop.model->mesh, poses, prop.model->joints);
            else
                tarn_mesh_append(mesh, prop.model->mesh, &prop.instance);
        }
        tarn_mesh_measure(mesh);
        g_autoptr(GlbGeometry) geometry = glb_geometry_new(self->glb, self->images, mesh, 0);
        glb_geometry_describe(geometry, NULL, primitives);
    }
    g_autofree char *name = glb_quote(group->name);
    guint mesh =
        glb_add(self->glb, GLB_MESHES, "{\"name\":%s,\"primitives\":[%s]}", name, primitives->str);
    add_root(self, add_node(self, group->name, "\"mesh\":%u,\"translation\":[%.0f,%.0f,%.0f]", mesh,
                            GLB_AXES(origin.at)));
}

static void clear_group(void *group)
{
    g_array_unref(((Group *)group)->members);
}

static void join_group(GArray *groups, GHashTable *found, Group group, guint member)
{
    const void *key = group.model ? (const void *)group.model : g_intern_string(group.name);
    if (!(group.members = g_hash_table_lookup(found, key))) {
        group.members = g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_val(groups, group);
        g_hash_table_insert(found, (void *)key, group.members);
    }
    g_array_append_val(group.members, member);
}

bool tarn_props_write_glb(const TarnProps *props, const TarnBlock *block, TarnBaking baking,
                          const TarnNewFile *file, GError **error)
{
    g_auto(Baker) self = start_baking(props, block, file, error);
    if (!self.glb)
        return false;
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(groups, clear_group);
    for (guint i = 0; i < props_count(props, block); i++) {
        TarnInstance poses[TARN_MOST_JOINTS];
        Prop prop = props_get(props, block, i, poses);
        bool bent = prop_is_bent(&prop);
        if (!prop.model || (!bent && (baking == TARN_BAKE_NODES || baking == TARN_BAKE_SKINNED)))
            add_object(&self, &prop);
        else if (baking == TARN_BAKE_SKINNED)
            add_skinned(&self, &prop, poses);
        else if (baking == TARN_BAKE_INSTANCED && !bent)
            join_group(groups, found, (Group){prop.model->name, prop.model}, i);
        else
            join_group(groups, found,
                       (Group){baking == TARN_BAKE_COMBINED ? "combined" : prop.kind->name}, i);
    }
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        (group->model ? add_instanced : add_merged)(&self, group);
    }
    return glb_finish(self.glb, error);
}

bool tarn_props_write_model(const TarnProps *props, guint model, const TarnNewFile *file,
                            GError **error)
{
    g_auto(Baker) self = start_baking(props, NULL, file, error);
    if (!self.glb)
        return false;
    Model straight = *props_model(props, model);
    straight.joints = 0;
    add_root(&self,
             add_node(&self, straight.name, "\"mesh\":%u", share_mesh(&self, &straight, NULL)));
    return glb_finish(self.glb, error);
}
