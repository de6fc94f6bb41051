#include "core/mesh/mesh.h"

#include "core/mesh/vector.h"

#include <string.h>

#define PACKED_TYPE "(ayaya(uuiibbayay)uaymv)"

static void clear_part(void *data)
{
    TarnMeshPart *part = data;
    g_clear_pointer(&part->texture.file, g_bytes_unref);
    g_clear_pointer(&part->texture.rgba, g_bytes_unref);
}

TarnMesh *tarn_mesh_new(void)
{
    TarnMesh *mesh = g_new0(TarnMesh, 1);
    mesh->vertices = g_array_new(FALSE, FALSE, sizeof(TarnVertex));
    mesh->indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    mesh->parts = g_array_new(FALSE, FALSE, sizeof(TarnMeshPart));
    g_array_set_clear_func(mesh->parts, clear_part);
    return mesh;
}

void tarn_mesh_free(TarnMesh *mesh)
{
    g_array_unref(mesh->vertices);
    g_array_unref(mesh->indices);
    g_array_unref(mesh->parts);
    g_clear_pointer(&mesh->bending.source, tarn_resource_unref);
    g_clear_pointer(&mesh->bending.poses, g_array_unref);
    g_free(mesh);
}

static bool same_material(const TarnMeshPart *a, const TarnMeshPart *b)
{
    return a->two_sided == b->two_sided && a->texture.cut_out == b->texture.cut_out &&
           tarn_key_equal(&a->texture.digest, &b->texture.digest);
}

static TarnMeshPart *last_part(const TarnMesh *mesh)
{
    return &g_array_index(mesh->parts, TarnMeshPart, mesh->parts->len - 1);
}

void tarn_mesh_use(TarnMesh *mesh, const TarnTexture *texture, bool two_sided)
{
    TarnMeshPart part = {mesh->indices->len, .two_sided = two_sided};
    if (texture && texture->file) {
        part.texture = *texture;
        if (!texture->digest.low && !texture->digest.high)
            part.texture.digest = tarn_key_add((TarnKey){0}, g_bytes_get_data(texture->file, NULL),
                                               g_bytes_get_size(texture->file));
    }
    if (mesh->parts->len && same_material(last_part(mesh), &part))
        return;
    if (part.texture.file)
        g_bytes_ref(part.texture.file);
    if (part.texture.rgba)
        g_bytes_ref(part.texture.rgba);
    g_array_append_val(mesh->parts, part);
}

guint tarn_mesh_add_vertex(TarnMesh *mesh, const TarnVertex *vertex)
{
    g_array_append_vals(mesh->vertices, vertex, 1);
    return mesh->vertices->len - 1;
}

static void add_indices(TarnMesh *mesh, const uint32_t *indices, guint count, guint offset)
{
    if (!mesh->parts->len)
        tarn_mesh_use(mesh, NULL, false);
    guint first = mesh->indices->len;
    g_array_append_vals(mesh->indices, indices, count);
    for (guint i = 0; offset && i < count; i++)
        g_array_index(mesh->indices, uint32_t, first + i) += offset;
    last_part(mesh)->count += count;
}

static void add_part(TarnMesh *mesh, const TarnMesh *from, const TarnMeshPart *part, guint offset)
{
    tarn_mesh_use(mesh, &part->texture, part->two_sided);
    add_indices(mesh, &g_array_index(from->indices, uint32_t, part->first), part->count, offset);
}

void tarn_mesh_add_triangle(TarnMesh *mesh, guint a, guint b, guint c)
{
    add_indices(mesh, (uint32_t[]){a, b, c}, 3, 0);
}

void tarn_mesh_place(TarnMesh *mesh, guint first, const TarnInstance *placement)
{
    const float *scale = placement->scale;
    for (guint i = first; i < mesh->vertices->len; i++) {
        TarnVertex *vertex = tarn_mesh_vertex(mesh, i);
        Vector at;
        Vector normal = vector(vertex->normal[0] / scale[0], vertex->normal[1] / scale[1],
                               vertex->normal[2] / scale[2]);
        tarn_instance_apply(placement, vertex->at, at.v);
        tarn_instance_rotate(placement, normal.v, normal.v);
        vector_store(at, vertex->at);
        vector_store(vector_unit(normal), vertex->normal);
        for (int c = 0; c < 3; c++)
            vertex->colour[c] =
                (uint8_t)CLAMP((float)vertex->colour[c] * placement->tint[c] + 0.5f, 0, 255);
    }
}

void tarn_mesh_append(TarnMesh *mesh, const TarnMesh *from, const TarnInstance *placement)
{
    guint first = mesh->vertices->len;
    g_array_append_vals(mesh->vertices, from->vertices->data, from->vertices->len);
    for (guint i = 0; i < from->parts->len; i++)
        add_part(mesh, from, tarn_mesh_part(from, i), first);
    tarn_mesh_use(mesh, NULL, false);
    if (placement)
        tarn_mesh_place(mesh, first, placement);
}

static void join_parts(TarnMesh *mesh)
{
    g_autoptr(TarnMesh) joined = tarn_mesh_new();
    g_autofree bool *taken = g_new0(bool, mesh->parts->len);
    for (guint i = 0; i < mesh->parts->len; i++) {
        if (taken[i] || !tarn_mesh_part(mesh, i)->count)
            continue;
        for (guint k = i; k < mesh->parts->len; k++)
            if (same_material(tarn_mesh_part(mesh, i), tarn_mesh_part(mesh, k))) {
                add_part(joined, mesh, tarn_mesh_part(mesh, k), 0);
                taken[k] = true;
            }
    }
    TarnMesh old = *mesh;
    mesh->indices = joined->indices;
    mesh->parts = joined->parts;
    joined->indices = old.indices;
    joined->parts = old.parts;
}

void tarn_mesh_measure(TarnMesh *mesh)
{
    if (mesh->parts->len > 1 || !mesh->indices->len)
        join_parts(mesh);
    for (guint i = 0; i < mesh->vertices->len; i++)
        for (int axis = 0; axis < 3; axis++) {
            float value = tarn_mesh_vertex(mesh, i)->at[axis];
            mesh->low[axis] = i ? MIN(mesh->low[axis], value) : value;
            mesh->high[axis] = i ? MAX(mesh->high[axis], value) : value;
        }
}

TarnResource *tarn_mesh_seal(TarnMesh *mesh)
{
    tarn_mesh_measure(mesh);
    size_t vertex_bytes = mesh->vertices->len * sizeof(TarnVertex);
    size_t index_bytes = mesh->indices->len * sizeof(uint32_t);
    size_t bytes = sizeof *mesh + vertex_bytes + index_bytes;
    TarnKey digest = tarn_key_add((TarnKey){0}, mesh->vertices->data, vertex_bytes);
    digest = tarn_key_add(digest, mesh->indices->data, index_bytes);
    for (guint i = 0; i < mesh->parts->len; i++) {
        const TarnMeshPart *part = tarn_mesh_part(mesh, i);
        uint64_t facts[] = {part->count, part->two_sided, part->texture.cut_out,
                            part->texture.digest.low, part->texture.digest.high};
        digest = tarn_key_add(digest, facts, sizeof facts);
        if (part->texture.rgba && !mesh->bending.source) /* which would share it with many */
            bytes += g_bytes_get_size(part->texture.rgba);
    }
    if (mesh->bending.source)
        bytes += mesh->bending.poses->len * sizeof(TarnInstance);
    return tarn_resource_new(digest, mesh, bytes, (GDestroyNotify)tarn_mesh_free);
}

static GVariant *pack_array(GArray *array)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, array->data,
                                     (gsize)array->len * g_array_get_element_size(array), 1);
}

static GVariant *pack_bytes(GBytes *bytes)
{
    return bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE)
                 : g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, NULL, 0, 1);
}

GVariant *tarn_mesh_pack(const TarnMesh *mesh)
{
    GVariantBuilder parts = G_VARIANT_BUILDER_INIT((const GVariantType *)"a(uuiibbayay)");
    for (guint i = 0; i < mesh->parts->len; i++) {
        const TarnMeshPart *part = tarn_mesh_part(mesh, i);
        const TarnTexture *texture = &part->texture;
        g_variant_builder_add(&parts, "(uuiibb@ay@ay)", part->first, part->count, texture->width,
                              texture->height, texture->cut_out, part->two_sided,
                              pack_bytes(texture->file), pack_bytes(texture->rgba));
    }
    const TarnBending *bending = &mesh->bending;
    return g_variant_new("(@ay@aya(uuiibbayay)u@aymv)", pack_array(mesh->vertices),
                         pack_array(mesh->indices), &parts, bending->joints,
                         bending->source ? pack_array(bending->poses) : pack_bytes(NULL),
                         bending->source ? tarn_mesh_pack(bending->source->data) : NULL);
}

/* A copy, so that a texture does not keep all of a cache's entry alive. */
static GBytes *unpack_bytes(GVariant *packed, gsize child)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(packed, child);
    gsize size = g_variant_get_size(bytes);
    return size ? g_bytes_new(g_variant_get_data(bytes), size) : NULL;
}

static void unpack_array(GArray *array, GVariant *packed, gsize child)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(packed, child);
    g_array_append_vals(array, g_variant_get_data(bytes),
                        (guint)(g_variant_get_size(bytes) / g_array_get_element_size(array)));
}

static bool unpack_part(TarnMesh *mesh, GVariant *packed, const GArray *indices)
{
    g_autoptr(GBytes) file = unpack_bytes(packed, 6);
    g_autoptr(GBytes) rgba = unpack_bytes(packed, 7);
    TarnMeshPart part = {.texture = {file, rgba}};
    gboolean cut_out = FALSE;
    gboolean two_sided = FALSE;
    g_variant_get(packed, "(uuiibb@ay@ay)", &part.first, &part.count, &part.texture.width,
                  &part.texture.height, &cut_out, &two_sided, NULL, NULL);
    part.texture.cut_out = cut_out;
    size_t texels = (size_t)part.texture.width * (size_t)part.texture.height;
    if ((size_t)part.first + part.count > indices->len || part.count % 3 ||
        (rgba && g_bytes_get_size(rgba) != 4 * texels))
        return false;
    tarn_mesh_use(mesh, &part.texture, two_sided);
    add_indices(mesh, &g_array_index(indices, uint32_t, part.first), part.count, 0);
    return true;
}

static bool unpack_bending(TarnBending *bending, GVariant *packed)
{
    g_autoptr(GVariant) source = NULL;
    g_variant_get_child(packed, 3, "u", &bending->joints);
    g_variant_get_child(packed, 5, "mv", &source);
    if (!source)
        return true;
    bending->poses = g_array_new(FALSE, FALSE, sizeof(TarnInstance));
    unpack_array(bending->poses, packed, 4);
    bending->source = tarn_mesh_unpack(source);
    return bending->source && bending->joints >= 2;
}

TarnResource *tarn_mesh_unpack(GVariant *packed)
{
    if (!g_variant_is_of_type(packed, G_VARIANT_TYPE(PACKED_TYPE)))
        return NULL;
    g_autoptr(TarnMesh) mesh = tarn_mesh_new();
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    unpack_array(mesh->vertices, packed, 0);
    unpack_array(indices, packed, 1);
    for (guint i = 0; i < indices->len; i++)
        if (g_array_index(indices, uint32_t, i) >= mesh->vertices->len)
            return NULL;
    g_autoptr(GVariant) parts = g_variant_get_child_value(packed, 2);
    for (gsize i = 0; i < g_variant_n_children(parts); i++) {
        g_autoptr(GVariant) part = g_variant_get_child_value(parts, i);
        if (!unpack_part(mesh, part, indices))
            return NULL;
    }
    return unpack_bending(&mesh->bending, packed) ? tarn_mesh_seal(g_steal_pointer(&mesh)) : NULL;
}

void tarn_instance_turn(TarnInstance *instance, double angle_rad)
{
    float rotation[] = {0, 0, (float)sin(angle_rad / 2), (float)cos(angle_rad / 2)};
    memcpy(instance->rotation, rotation, sizeof rotation);
}

/* Shepperd 1978: divides by the largest of the four components. */
void tarn_instance_orient(TarnInstance *instance, const double axes[3][3])
{
    const double *x = axes[0];
    const double *y = axes[1];
    const double *z = axes[2];
    double rows[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                         {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                         {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                         {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[largest][largest])
            largest = i;
    const double *row = rows[largest];
    double length = hypot(vector_length(VECTOR(row)), row[3]);
    for (int i = 0; i < 4; i++)
        instance->rotation[i] = (float)(row[i] / length);
}

void tarn_instance_rotate(const TarnInstance *instance, const double offset[3], double turned[3])
{
    Vector axis = VECTOR(instance->rotation);
    Vector twice = vector_times(vector_cross(axis, VECTOR(offset)), 2);
    Vector result = vector_step(vector_step(VECTOR(offset), twice, instance->rotation[3]),
                                vector_cross(axis, twice), 1);
    memcpy(turned, result.v, sizeof result.v);
}

void tarn_instance_apply(const TarnInstance *instance, const float point[3], double placed[3])
{
    for (int i = 0; i < 3; i++)
        placed[i] = (double)point[i] * instance->scale[i];
    tarn_instance_rotate(instance, placed, placed);
    for (int i = 0; i < 3; i++)
        placed[i] += instance->at[i];
}
