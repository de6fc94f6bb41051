#include "core/mesh/glb_mesh.h"

#include "core/mesh/bend.h"
#include "core/mesh/colour.h"

#include <string.h>

typedef struct {
    guint indices;
    int texture; /* or -1 */
    bool two_sided, cut_out;
} Primitive;

struct GlbGeometry {
    Glb *glb;
    GString *attributes;
    GArray *primitives;
    guint bindings;
};

typedef struct {
    float at[3], normal[3];
    uint16_t colour[4];
    float uv[2];
} Stored;

static void add_attribute(GlbGeometry *self, const char *name, guint accessor)
{
    g_string_append_printf(self->attributes, "%s\"%s\":%u", self->attributes->len ? "," : "", name,
                           accessor);
}

static void store_vertices(GlbGeometry *self, const TarnMesh *mesh)
{
    uint16_t linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (uint16_t)lround(65535 * tarn_srgb_to_linear(i / 255.0));
    bool textured = false;
    for (guint i = 0; i < mesh->parts->len; i++)
        textured |= tarn_mesh_part(mesh, i)->texture.file != NULL;
    size_t stride = textured ? sizeof(Stored) : offsetof(Stored, uv);
    size_t count = mesh->vertices->len;
    for (guint i = 0; i < count; i++) {
        const TarnVertex *vertex = tarn_mesh_vertex(mesh, i);
        const uint8_t *rgb = vertex->colour;
        Stored stored = {{GLB_AXES(vertex->at)},
                         {GLB_AXES(vertex->normal)},
                         {linear[rgb[0]], linear[rgb[1]], linear[rgb[2]], 65535},
                         {vertex->uv[0], vertex->uv[1]}};
        glb_write(self->glb, &stored, stride);
    }
    guint view = glb_end_view(self->glb, stride, GLB_VERTICES);
    float low[] = {mesh->low[0], mesh->low[2], 0 - mesh->high[1]};
    float high[] = {mesh->high[0], mesh->high[2], 0 - mesh->low[1]};
    const char *names[] = {"POSITION", "NORMAL", "COLOR_0", "TEXCOORD_0"};
    GlbAccessor accessors[] = {{view, 0, count, GLB_FLOAT, 3, false, low, high},
                               {view, offsetof(Stored, normal), count, GLB_FLOAT, 3},
                               {view, offsetof(Stored, colour), count, GLB_SHORT, 4, true},
                               {view, offsetof(Stored, uv), count, GLB_FLOAT, 2}};
    for (int i = 0; i < (textured ? 4 : 3); i++)
        add_attribute(self, names[i], glb_add_accessor(self->glb, &accessors[i]));
}

static void store_skin(GlbGeometry *self, const TarnMesh *mesh, guint joints)
{
    size_t count = mesh->vertices->len;
    g_autofree uint8_t *chosen = g_new0(uint8_t, 4 * count);
    g_autofree float *weights = g_new0(float, 4 * count);
    for (guint i = 0; i < count; i++) {
        double weight = 0;
        guint joint = tarn_joint_before(mesh, joints, tarn_mesh_vertex(mesh, i)->at[0], &weight);
        weights[4 * i] = 1 - (float)weight;
        weights[4 * i + 1] = 1 - weights[4 * i];
        for (guint k = 0; k < 2; k++)
            chosen[4 * i + k] = weights[4 * i + k] > 0 ? (uint8_t)(joint + k) : 0;
    }
    GlbAccessor fours = {.count = count, .component = GLB_BYTE, .width = 4};
    add_attribute(self, "JOINTS_0", glb_add_array(self->glb, chosen, fours, GLB_VERTICES));
    fours.component = GLB_FLOAT;
    add_attribute(self, "WEIGHTS_0", glb_add_array(self->glb, weights, fours, GLB_VERTICES));
    float matrices[TARN_MOST_JOINTS][16] = {0};
    for (guint i = 0; i < joints; i++) {
        matrices[i][0] = matrices[i][5] = matrices[i][10] = matrices[i][15] = 1;
        matrices[i][12] = (float)-tarn_joint_x(mesh, joints, i);
    }
    self->bindings =
        glb_add_array(self->glb, matrices,
                      (GlbAccessor){.count = joints, .component = GLB_FLOAT, .width = 16}, 0);
}

static int store_texture(Glb *glb, GHashTable *images, const TarnTexture *texture)
{
    void *known = NULL;
    if (!texture->file)
        return -1;
    if (g_hash_table_lookup_extended(images, &texture->digest, NULL, &known))
        return GPOINTER_TO_INT(known);
    gsize size = 0;
    const char *data = g_bytes_get_data(texture->file, &size);
    glb_write(glb, data, size);
    guint image = glb_add(glb, GLB_IMAGES, "{\"bufferView\":%u,\"mimeType\":\"image/%s\"}",
                          glb_end_view(glb, 0, 0), data[1] == 'P' ? "png" : "jpeg");
    guint index = glb_add(glb, GLB_TEXTURES, "{\"source\":%u}", image);
    g_hash_table_insert(images, g_memdup2(&texture->digest, sizeof(TarnKey)),
                        GUINT_TO_POINTER(index));
    return (int)index;
}

GlbGeometry *glb_geometry_new(Glb *glb, GHashTable *images, const TarnMesh *mesh, guint joints)
{
    GlbGeometry *self = g_new(GlbGeometry, 1);
    *self = (GlbGeometry){glb, g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Primitive))};
    store_vertices(self, mesh);
    if (joints)
        store_skin(self, mesh, joints);
    for (guint i = 0; i < mesh->parts->len; i++) {
        const TarnMeshPart *part = tarn_mesh_part(mesh, i);
        Primitive primitive = {.two_sided = part->two_sided, .cut_out = part->texture.cut_out};
        primitive.indices = glb_add_array(
            glb, &g_array_index(mesh->indices, uint32_t, part->first),
            (GlbAccessor){.count = part->count, .component = GLB_INT, .width = 1}, GLB_INDICES);
        primitive.texture = store_texture(glb, images, &part->texture);
        g_array_append_val(self->primitives, primitive);
    }
    return self;
}

void glb_geometry_free(GlbGeometry *geometry)
{
    g_string_free(geometry->attributes, TRUE);
    g_array_unref(geometry->primitives);
    g_free(geometry);
}

static guint share_material(Glb *glb, const Primitive *primitive, const float *tint)
{
    enum { TINT_STEPS = 24 }; /* so that a town has tens of materials, not thousands */
    double factor[3];
    for (int c = 0; c < 3; c++)
        factor[c] =
            tint ? tarn_srgb_to_linear(round(CLAMP(tint[c], 0, 1) * TINT_STEPS) / TINT_STEPS) : 1;
    char texture[48] = "";
    if (primitive->texture >= 0)
        g_snprintf(texture, sizeof texture, ",\"baseColorTexture\":{\"index\":%d}",
                   primitive->texture);
    return glb_share(glb, GLB_MATERIALS,
                     "{\"pbrMetallicRoughness\":{\"metallicFactor\":0,"
                     "\"baseColorFactor\":[%.4g,%.4g,%.4g,1]%s}%s%s}",
                     factor[0], factor[1], factor[2], texture,
                     primitive->two_sided ? ",\"doubleSided\":true" : "",
                     primitive->cut_out ? ",\"alphaMode\":\"MASK\"" : "");
}

void glb_geometry_describe(const GlbGeometry *geometry, const float *tint, GString *primitives)
{
    for (guint i = 0; i < geometry->primitives->len; i++) {
        const Primitive *primitive = &g_array_index(geometry->primitives, Primitive, i);
        g_string_append_printf(primitives, "%s{\"attributes\":{%s},\"indices\":%u,\"material\":%u}",
                               primitives->len ? "," : "", geometry->attributes->str,
                               primitive->indices, share_material(geometry->glb, primitive, tint));
    }
}

guint glb_geometry_bindings(const GlbGeometry *geometry)
{
    return geometry->bindings;
}
