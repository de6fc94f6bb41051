#include "core/mesh/bend.h"

#include "core/mesh/vector.h"

#include <meshoptimizer.h>

double tarn_joint_x(const TarnMesh *source, guint joints, guint joint)
{
    return source->low[0] + ((double)source->high[0] - source->low[0]) * joint / (joints - 1);
}

guint tarn_joint_before(const TarnMesh *source, guint joints, double x, double *weight)
{
    double length = MAX((double)source->high[0] - source->low[0], 1e-9);
    double along = CLAMP((x - source->low[0]) / length, 0, 1) * (joints - 1);
    guint joint = MIN((guint)along, joints - 2);
    *weight = along - joint;
    return joint;
}

static TarnVertex cut_edge(const TarnVertex *a, const TarnVertex *b, float x)
{
    const TarnVertex *west = a->at[0] < b->at[0] ? a : b; /* so that both its triangles agree */
    const TarnVertex *east = west == a ? b : a;
    float share = (x - west->at[0]) / (east->at[0] - west->at[0]);
    TarnVertex cut;
    vector_store(vector_mix(VECTOR(west->at), VECTOR(east->at), share), cut.at);
    vector_store(vector_unit(vector_mix(VECTOR(west->normal), VECTOR(east->normal), share)),
                 cut.normal);
    cut.at[0] = x;
    for (int i = 0; i < 2; i++)
        cut.uv[i] = west->uv[i] + (east->uv[i] - west->uv[i]) * share;
    for (int i = 0; i < 4; i++)
        cut.colour[i] =
            (uint8_t)((float)west->colour[i] * (1 - share) + (float)east->colour[i] * share + 0.5f);
    return cut;
}

/* Adds the part of a triangle that lies between two values of x. */
static void add_slab(TarnMesh *mesh, const TarnVertex *const corners[3], float from, float to)
{
    guint first = mesh->vertices->len;
    for (int i = 0; i < 3; i++) {
        const TarnVertex *a = corners[i];
        const TarnVertex *b = corners[(i + 1) % 3];
        if (a->at[0] >= from && a->at[0] <= to)
            tarn_mesh_add_vertex(mesh, a);
        for (int k = 0; k < 2; k++) {
            float x = (a->at[0] < b->at[0]) == (k == 0) ? from : to;
            if (x > MIN(a->at[0], b->at[0]) && x < MAX(a->at[0], b->at[0])) {
                TarnVertex cut = cut_edge(a, b, x);
                tarn_mesh_add_vertex(mesh, &cut);
            }
        }
    }
    for (guint i = first + 2; i < mesh->vertices->len; i++)
        tarn_mesh_add_triangle(mesh, first, i - 1, i);
}

static void share_vertices(TarnMesh *mesh)
{
    uint32_t *indices = &g_array_index(mesh->indices, uint32_t, 0);
    void *vertices = mesh->vertices->data;
    guint count = mesh->vertices->len;
    g_autofree uint32_t *map = g_new(uint32_t, count);
    size_t distinct = meshopt_generateVertexRemap(map, indices, mesh->indices->len, vertices, count,
                                                  sizeof(TarnVertex));
    meshopt_remapVertexBuffer(vertices, vertices, count, sizeof(TarnVertex), map);
    meshopt_remapIndexBuffer(indices, indices, mesh->indices->len, map);
    g_array_set_size(mesh->vertices, (guint)distinct);
}

TarnMesh *tarn_mesh_slice(const TarnMesh *source, guint joints)
{
    TarnMesh *mesh = tarn_mesh_new();
    for (guint p = 0; p < source->parts->len; p++) {
        const TarnMeshPart *part = tarn_mesh_part(source, p);
        tarn_mesh_use(mesh, &part->texture, part->two_sided);
        for (guint i = part->first; i < part->first + part->count; i += 3) {
            const TarnVertex *corners[] = {tarn_mesh_corner(source, i),
                                           tarn_mesh_corner(source, i + 1),
                                           tarn_mesh_corner(source, i + 2)};
            float east = MAX(corners[0]->at[0], MAX(corners[1]->at[0], corners[2]->at[0]));
            float from = -INFINITY;
            for (guint joint = 1; from < east; joint++) {
                float to =
                    joint + 1 < joints ? (float)tarn_joint_x(source, joints, joint) : INFINITY;
                add_slab(mesh, corners, from, to);
                from = to;
            }
        }
    }
    share_vertices(mesh);
    return mesh;
}

void tarn_mesh_bend(TarnMesh *mesh, const TarnMesh *source, const TarnInstance *poses, guint joints)
{
    guint first = mesh->vertices->len;
    tarn_mesh_append(mesh, source, NULL);
    for (guint i = first; i < mesh->vertices->len; i++) {
        TarnVertex *vertex = tarn_mesh_vertex(mesh, i);
        double weight = 0;
        guint joint = tarn_joint_before(source, joints, vertex->at[0], &weight);
        Vector at[2];
        Vector normal[2];
        for (guint k = 0; k < 2; k++) {
            const TarnInstance *pose = &poses[joint + k];
            float from_joint[] = {(float)(vertex->at[0] - tarn_joint_x(source, joints, joint + k)),
                                  vertex->at[1], vertex->at[2]};
            tarn_instance_apply(pose, from_joint, at[k].v);
            for (int axis = 0; axis < 3; axis++)
                normal[k].v[axis] = vertex->normal[axis] / pose->scale[axis];
            tarn_instance_rotate(pose, normal[k].v, normal[k].v);
        }
        vector_store(vector_mix(at[0], at[1], weight), vertex->at);
        vector_store(vector_unit(vector_mix(normal[0], normal[1], weight)), vertex->normal);
    }
}

TarnResource *tarn_mesh_bend_all(TarnResource *source, guint joints, GArray *poses)
{
    TarnMesh *mesh = tarn_mesh_new();
    for (guint i = 0; i + joints <= poses->len; i += joints)
        tarn_mesh_bend(mesh, source->data, &g_array_index(poses, TarnInstance, i), joints);
    mesh->bending = (TarnBending){tarn_resource_ref(source), joints, g_array_copy(poses)};
    return tarn_mesh_seal(mesh);
}

TarnInstance tarn_bend_chord(const TarnMesh *source, const TarnInstance *poses, guint joints)
{
    TarnInstance chord = poses[joints / 2];
    Vector start = VECTOR(poses[0].at);
    Vector span = vector_minus(VECTOR(poses[joints - 1].at), start);
    Vector up = vector(0, 0, 1);
    tarn_instance_rotate(&chord, up.v, up.v);
    Vector along = vector_unit(span);
    Vector left = vector_unit(vector_cross(up, along));
    up = vector_cross(along, left);
    tarn_instance_orient(&chord, VECTOR_AXES(along, left, up));
    chord.scale[0] = (float)(vector_length(span) / MAX(source->high[0] - source->low[0], 1e-9));
    for (int axis = 0; axis < 3; axis++)
        chord.at[axis] = start.v[axis] - along.v[axis] * source->low[0] * chord.scale[0];
    chord.id = poses[0].id;
    return chord;
}
