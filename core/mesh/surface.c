#include "core/mesh/surface.h"

#include "core/mesh/glb.h"

struct Surface {
    TarnMeshLevel *level;
    TarnBox ground;
    Glb *glb;
    FILE *stream; /* the OBJ, or the GLB's indices */
    uint32_t vertices;
    float low[3], high[3];
};

typedef struct {
    float at[3], normal[3], uv[2];
} Stored;

static char *on_one_line(const char *text)
{
    return g_strdelimit(g_utf8_make_valid(text ? text : "terrain", -1), "\r\n\\", '_');
}

char *tarn_obj_library(const char *picture)
{
    g_autofree char *path = on_one_line(picture);
    return g_strdup_printf("newmtl terrain\nKd 1 1 1\nKs 0 0 0\nmap_Kd %s\n", path);
}

static void start_obj(const Surface *surface)
{
    g_autofree char *name = on_one_line(surface->level->name);
    g_autofree char *library = on_one_line(surface->level->picture);
    bool painted = surface->level->picture && !surface->level->bare;
    fputs("# Metres; x east, y up, -z north.\n", surface->stream);
    if (painted)
        fprintf(surface->stream, "mtllib %s\n", library);
    fprintf(surface->stream, "o %s\n%ss 1\n", name, painted ? "usemtl terrain\n" : "");
}

Surface *surface_new(TarnMeshLevel *level, TarnBox ground, GError **error)
{
    g_autoptr(Surface) surface = g_new(Surface, 1);
    *surface = (Surface){level, ground};
    level->triangles = 0;
    bool obj = level->format == TARN_MESH_OBJ;
    if (!obj && !(surface->glb = glb_new(level->file, error)))
        return NULL;
    if (!(surface->stream = (obj ? tarn_stream_open : tarn_spool_new)(level->file, error)))
        return NULL;
    if (obj)
        start_obj(surface);
    return g_steal_pointer(&surface);
}

void surface_free(Surface *surface)
{
    g_clear_pointer(&surface->glb, glb_free);
    g_clear_pointer(&surface->stream, fclose);
    g_free(surface);
}

static size_t stored_bytes(const Surface *surface)
{
    return surface->level->bare ? offsetof(Stored, normal) : sizeof(Stored);
}

uint32_t surface_add_vertex(Surface *surface, const TarnVertex *vertex)
{
    Stored stored = {{GLB_AXES(vertex->at)}, {GLB_AXES(vertex->normal)}};
    for (int axis = 0; axis < 2; axis++) {
        const TarnBox *box = &surface->ground;
        double share = (vertex->at[axis] - box->low[axis]) / (box->high[axis] - box->low[axis]);
        int pixels = tarn_grid_side(surface->level->picture_size, axis);
        share = axis ? 1 - share : share;
        stored.uv[axis] = (float)(pixels ? (share * (pixels - 1) + 0.5) / pixels : share);
    }
    for (int i = 0; i < 3; i++) {
        surface->low[i] = surface->vertices ? MIN(surface->low[i], stored.at[i]) : stored.at[i];
        surface->high[i] = surface->vertices ? MAX(surface->high[i], stored.at[i]) : stored.at[i];
    }
    if (surface->glb) {
        glb_write(surface->glb, &stored, stored_bytes(surface));
        return surface->vertices++;
    }
    fprintf(surface->stream, "v %.9g %.9g %.9g\n", stored.at[0], stored.at[1], stored.at[2]);
    if (!surface->level->bare)
        fprintf(surface->stream, "vt %.7f %.7f\nvn %.4f %.4f %.4f\n", stored.uv[0],
                1 - stored.uv[1], stored.normal[0], stored.normal[1], stored.normal[2]);
    return surface->vertices++;
}

void surface_add_triangles(Surface *surface, const uint32_t *corners, size_t triangles)
{
    surface->level->triangles += triangles;
    if (surface->glb && triangles)
        fwrite(corners, 3 * sizeof *corners, triangles, surface->stream);
    for (size_t i = 0; !surface->glb && i < 3 * triangles; i += 3) {
        uint32_t a = corners[i] + 1;
        uint32_t b = corners[i + 1] + 1;
        uint32_t c = corners[i + 2] + 1;
        if (surface->level->bare)
            fprintf(surface->stream, "f %u %u %u\n", a, b, c);
        else
            fprintf(surface->stream, "f %u/%u/%u %u/%u/%u %u/%u/%u\n", a, a, a, b, b, b, c, c, c);
    }
}

static guint add_material(Glb *glb, const char *picture)
{
    if (picture) {
        g_autofree char *uri = g_uri_escape_string(picture, "/", FALSE);
        glb_add(glb, GLB_IMAGES, "{\"uri\":\"%s\"}", uri);
        glb_add(glb, GLB_SAMPLERS, "{\"wrapS\":33071,\"wrapT\":33071}"); /* clamped */
        glb_add(glb, GLB_TEXTURES, "{\"source\":0,\"sampler\":0}");
    }
    return glb_add(glb, GLB_MATERIALS,
                   "{\"name\":\"terrain\",\"pbrMetallicRoughness\":{\"metallicFactor\":0,%s}}",
                   picture ? "\"baseColorTexture\":{\"index\":0}"
                           : "\"baseColorFactor\":[0.36,0.33,0.3,1]");
}

static guint add_mesh(const Surface *surface, const char *name)
{
    Glb *glb = surface->glb;
    guint view = glb_end_view(glb, stored_bytes(surface), GLB_VERTICES);
    glb_write_spool(glb, surface->stream);
    guint indices =
        glb_add_accessor(glb, &(GlbAccessor){glb_end_view(glb, 0, GLB_INDICES), 0,
                                             3 * surface->level->triangles, GLB_INT, 1});
    size_t count = surface->vertices;
    g_autoptr(GString) rest = g_string_new(NULL);
    g_string_printf(rest, "\"attributes\":{\"POSITION\":%u",
                    glb_add_accessor(glb, &(GlbAccessor){view, 0, count, GLB_FLOAT, 3, false,
                                                         surface->low, surface->high}));
    if (surface->level->bare) {
        g_string_append_c(rest, '}');
    } else {
        guint normals = glb_add_accessor(
            glb, &(GlbAccessor){view, offsetof(Stored, normal), count, GLB_FLOAT, 3});
        guint uvs =
            glb_add_accessor(glb, &(GlbAccessor){view, offsetof(Stored, uv), count, GLB_FLOAT, 2});
        g_string_append_printf(rest, ",\"NORMAL\":%u,\"TEXCOORD_0\":%u},\"material\":%u", normals,
                               uvs, add_material(glb, surface->level->picture));
    }
    return glb_add(glb, GLB_MESHES, "{\"name\":%s,\"primitives\":[{\"indices\":%u,%s}]}", name,
                   indices, rest->str);
}

bool surface_finish(Surface *surface, GError **error)
{
    Glb *glb = surface->glb;
    if (!glb)
        return tarn_stream_close(g_steal_pointer(&surface->stream), surface->level->file, error);
    g_autofree char *name = glb_quote(surface->level->name ? surface->level->name : "terrain");
    guint node = surface->level->triangles ? glb_add(glb, GLB_NODES, "{\"name\":%s,\"mesh\":%u}",
                                                     name, add_mesh(surface, name))
                                           : glb_add(glb, GLB_NODES, "{\"name\":%s}", name);
    glb_add(glb, GLB_ROOTS, "%u", node);
    return glb_finish(glb, error);
}
