#include "core/mesh/mesh.h"

#include "core/mesh/vector.h"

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
