/* Mesh files through Assimp, and their textures through gdk-pixbuf. */
#include "core/io/codec.h"
#include "core/mesh/colour.h"
#include "core/mesh/reader.h"
#include "core/mesh/vector.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <gmodule.h>
#include <string.h>

enum { LARGEST_SHOWN = 2048, MOST_VERTICES = 1 << 25, DEEPEST = 256 };

typedef struct {
    const struct aiScene *scene;
    const TarnMeshSink *sink;
    GHashTable *textures; /* TarnTexture by name */
} Reading;

static void free_texture(void *data)
{
    TarnTexture *texture = data;
    g_clear_pointer(&texture->file, g_bytes_unref);
    g_clear_pointer(&texture->rgba, g_bytes_unref);
    g_free(texture);
}

/* Files name textures by URI, by Windows path, or by where they lay on the artist's machine. */
static GBytes *find_picture(const Reading *self, const char *name)
{
    g_autofree char *path = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *unescaped = g_uri_unescape_string(path, NULL);
    g_autofree char *bare = g_path_get_basename(path);
    for (guint i = 0; i < self->scene->mNumTextures; i++) {
        const struct aiTexture *embedded = self->scene->mTextures[i];
        bool named = *name == '*' ? g_ascii_strtoull(name + 1, NULL, 10) == i
                                  : g_str_equal(embedded->mFilename.data, name);
        if (named && !embedded->mHeight)
            return g_bytes_new(embedded->pcData, embedded->mWidth);
    }
    const char *guesses[] = {path, unescaped, bare};
    GBytes *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(guesses); i++)
        found = guesses[i] ? self->sink->read_beside(self->sink->data, guesses[i]) : NULL;
    return found;
}

static GBytes *as_png_or_jpeg(GBytes *file, GdkPixbuf *picture)
{
    gsize size = 0;
    const char *start = g_bytes_get_data(file, &size);
    if (size > 4 && (!memcmp(start, "\x89PNG", 4) || !memcmp(start, "\xff\xd8", 2)))
        return g_bytes_ref(file);
    char *data = NULL;
    return gdk_pixbuf_save_to_buffer(picture, &data, &size, "png", NULL, NULL)
               ? g_bytes_new_take(data, size)
               : NULL;
}

static void decode_picture(GBytes *file, TarnTexture *texture)
{
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(file);
    g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_stream(stream, NULL, NULL);
    if (!picture || !(texture->file = as_png_or_jpeg(file, picture)))
        return;
    texture->width = MIN(gdk_pixbuf_get_width(picture), LARGEST_SHOWN);
    texture->height = MIN(gdk_pixbuf_get_height(picture), LARGEST_SHOWN);
    g_autoptr(GdkPixbuf) shown =
        gdk_pixbuf_scale_simple(picture, texture->width, texture->height, GDK_INTERP_BILINEAR);
    g_autoptr(GdkPixbuf) rgba = gdk_pixbuf_add_alpha(shown, FALSE, 0, 0, 0);
    texture->rgba = gdk_pixbuf_read_pixel_bytes(rgba);
    const uint8_t *bytes = g_bytes_get_data(texture->rgba, NULL);
    for (size_t i = 3; i < g_bytes_get_size(texture->rgba); i += 4)
        texture->cut_out |= bytes[i] < 128;
}

static TarnTexture find_texture(Reading *self, const struct aiMaterial *material)
{
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(aiTextureType_DIFFUSE, 0), &name) &&
        aiGetMaterialString(material, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0), &name))
        return (TarnTexture){0};
    TarnTexture *texture = g_hash_table_lookup(self->textures, name.data);
    if (!texture) {
        texture = g_new0(TarnTexture, 1);
        g_hash_table_insert(self->textures, g_strdup(name.data), texture);
        g_autoptr(GBytes) file = find_picture(self, name.data);
        if (file)
            decode_picture(file, texture);
        if (!texture->file)
            g_ptr_array_add(self->sink->lost_textures, g_utf8_make_valid(name.data, -1));
    }
    TarnTexture used = *texture;
    struct aiString mode;
    if (!aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode))
        used.cut_out &= !g_str_equal(mode.data, "OPAQUE");
    return used;
}

/* Where the file's axes and origin lie in the world. */
typedef struct {
    Vector axes[3], origin;
} Frame;

static Vector in_frame(Vector start, const Vector axes[3], double x, double y, double z)
{
    return vector_step(vector_step(vector_step(start, axes[0], x), axes[1], y), axes[2], z);
}

static void add_vertices(Reading *self, const struct aiMesh *piece, const Frame *frame, double hand)
{
    struct aiColor4D base = {1, 1, 1, 1};
    aiGetMaterialColor(self->scene->mMaterials[piece->mMaterialIndex], AI_MATKEY_COLOR_DIFFUSE,
                       &base);
    Vector across[3];
    for (int i = 0; i < 3; i++)
        across[i] =
            vector_times(vector_cross(frame->axes[(i + 1) % 3], frame->axes[(i + 2) % 3]), hand);
    for (guint i = 0; i < piece->mNumVertices; i++) {
        struct aiVector3D at = piece->mVertices[i];
        struct aiVector3D normal = piece->mNormals ? piece->mNormals[i] : (struct aiVector3D){0};
        struct aiColor4D own =
            piece->mColors[0] ? piece->mColors[0][i] : (struct aiColor4D){1, 1, 1};
        TarnVertex vertex = {.colour = {tarn_unit_to_byte(tarn_linear_to_srgb(base.r * own.r)),
                                        tarn_unit_to_byte(tarn_linear_to_srgb(base.g * own.g)),
                                        tarn_unit_to_byte(tarn_linear_to_srgb(base.b * own.b)),
                                        255}};
        vector_store(in_frame(frame->origin, frame->axes, at.x, at.y, at.z), vertex.at);
        vector_store(vector_unit(in_frame(vector(0, 0, 0), across, normal.x, normal.y, normal.z)),
                     vertex.normal);
        if (piece->mTextureCoords[0]) {
            vertex.uv[0] = piece->mTextureCoords[0][i].x;
            vertex.uv[1] = 1 - piece->mTextureCoords[0][i].y;
        }
        g_array_append_val(self->sink->mesh->vertices, vertex);
    }
}

static void add_piece(Reading *self, const struct aiMesh *piece, const Frame *frame)
{
    const struct aiMaterial *material = self->scene->mMaterials[piece->mMaterialIndex];
    TarnMesh *mesh = self->sink->mesh;
    TarnTexture texture = find_texture(self, material);
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    self->sink->use(mesh, &texture, two_sided || texture.cut_out);
    bool mirrored = vector_dot(frame->axes[0], vector_cross(frame->axes[1], frame->axes[2])) < 0;
    guint first = mesh->vertices->len;
    add_vertices(self, piece, frame, mirrored ? -1 : 1);
    for (guint i = 0; i < piece->mNumFaces; i++) {
        const unsigned *corners = piece->mFaces[i].mIndices;
        if (piece->mFaces[i].mNumIndices == 3)
            self->sink->add_triangle(mesh, first + corners[0], first + corners[mirrored ? 2 : 1],
                                     first + corners[mirrored ? 1 : 2]);
    }
}

static bool add_node(Reading *self, const struct aiNode *node, const Frame *parent, int depth)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    Vector zero = vector(0, 0, 0);
    Frame frame = {{in_frame(zero, parent->axes, m->a1, m->b1, m->c1),
                    in_frame(zero, parent->axes, m->a2, m->b2, m->c2),
                    in_frame(zero, parent->axes, m->a3, m->b3, m->c3)},
                   in_frame(parent->origin, parent->axes, m->a4, m->b4, m->c4)};
    for (guint i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *piece = self->scene->mMeshes[node->mMeshes[i]];
        if ((size_t)self->sink->mesh->vertices->len + piece->mNumVertices > MOST_VERTICES)
            return false;
        if (piece->mPrimitiveTypes & aiPrimitiveType_TRIANGLE)
            add_piece(self, piece, &frame);
    }
    for (guint i = 0; i < node->mNumChildren; i++)
        if (depth == DEEPEST || !add_node(self, node->mChildren[i], &frame, depth + 1))
            return false;
    return true;
}

static int find_setting(const struct aiMetadata *settings, const char *key, int usual)
{
    for (guint i = 0; settings && i < settings->mNumProperties; i++)
        if (settings->mValues[i].mType == AI_INT32 && g_str_equal(settings->mKeys[i].data, key))
            return *(const int32_t *)settings->mValues[i].mData;
    return usual;
}

/* An FBX file says which of its axes is up. Assimp only turns it accordingly since 5.4. */
static Frame file_frame(const struct aiScene *scene)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    Frame usual = {{vector(1, 0, 0), vector(0, 0, 1), vector(0, -1, 0)}};
    if (aiGetVersionMajor() * 100 + aiGetVersionMinor() >= 504)
        return usual;
    Frame frame = {0};
    unsigned seen = 0;
    for (int i = 0; i < 3; i++) {
        unsigned axis = (unsigned)find_setting(scene->mMetaData, keys[i][0], i) % 3;
        frame.axes[axis] =
            vector_times(usual.axes[i], find_setting(scene->mMetaData, keys[i][1], 1) < 0 ? -1 : 1);
        seen |= 1u << axis;
    }
    return seen == 7 ? frame : usual;
}

static bool read_mesh(const char *path, const TarnMeshSink *sink, GError **error)
{
    const struct aiScene *scene = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenNormals |
                  aiProcess_JoinIdenticalVertices | aiProcess_TransformUVCoords |
                  aiProcess_GlobalScale | aiProcess_SortByPType);
    if (!scene)
        return tarn_codec_fail(error, aiGetErrorString());
    g_autoptr(GHashTable) textures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_texture);
    Frame frame = file_frame(scene);
    bool added = !scene->mRootNode ||
                 add_node(&(Reading){scene, sink, textures}, scene->mRootNode, &frame, 0);
    aiReleaseImport(scene);
    return added || tarn_codec_fail(error, _("it has too many vertices or levels. Simplify it"));
}

G_MODULE_EXPORT const TarnMeshReader tarn_mesh_reader = {read_mesh};
