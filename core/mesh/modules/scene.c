/* A mesh file's objects, through Assimp, as records. */
#include "core/mesh/colour.h"
#include "core/mesh/modules/assimp_module.h"
#include "core/mesh/vector.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <string.h>

enum { DEEPEST = 256 };

typedef struct {
    const struct aiScene *scene;
    FILE *stream;
    size_t vertices;
} Reading;

static void put_record(FILE *stream, Record record, const char *name)
{
    snprintf(record.name, sizeof record.name, "%s", name);
    fwrite(&record, sizeof record, 1, stream);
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
        fwrite(&vertex, sizeof vertex, 1, self->stream);
    }
}

static void add_piece(Reading *self, const struct aiMesh *piece, const Frame *frame)
{
    const struct aiMaterial *material = self->scene->mMaterials[piece->mMaterialIndex];
    struct aiString name = {0};
    struct aiString mode = {0};
    int two_sided = 0;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(aiTextureType_DIFFUSE, 0), &name))
        aiGetMaterialString(material, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0), &name);
    aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode);
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    Record record = {RECORD_PIECE, piece->mNumVertices, .two_sided = two_sided != 0,
                     .opaque = strcmp(mode.data, "OPAQUE") == 0};
    for (guint i = 0; i < piece->mNumFaces; i++)
        record.triangles += piece->mFaces[i].mNumIndices == 3;
    put_record(self->stream, record, name.data);

    bool mirrored = vector_dot(frame->axes[0], vector_cross(frame->axes[1], frame->axes[2])) < 0;
    add_vertices(self, piece, frame, mirrored ? -1 : 1);
    for (guint i = 0; i < piece->mNumFaces; i++) {
        const unsigned *corners = piece->mFaces[i].mIndices;
        if (piece->mFaces[i].mNumIndices == 3)
            fwrite((uint32_t[]){corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]},
                   sizeof(uint32_t), 3, self->stream);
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
        if ((self->vertices += piece->mNumVertices) > MOST_VERTICES)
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
        if (settings->mValues[i].mType == AI_INT32 && strcmp(settings->mKeys[i].data, key) == 0)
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

void scene_write(const char *path, FILE *stream)
{
    const struct aiScene *scene = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenNormals |
                  aiProcess_JoinIdenticalVertices | aiProcess_TransformUVCoords |
                  aiProcess_GlobalScale | aiProcess_SortByPType);
    if (!scene) {
        put_record(stream, (Record){RECORD_FAULT}, aiGetErrorString());
        return;
    }
    for (guint i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *embedded = scene->mTextures[i];
        uint32_t bytes = embedded->mHeight ? 0 : embedded->mWidth; /* or else it is no file */
        put_record(stream, (Record){RECORD_PICTURE, bytes}, embedded->mFilename.data);
        fwrite(embedded->pcData, 1, bytes, stream);
    }
    Frame frame = file_frame(scene);
    bool added =
        !scene->mRootNode || add_node(&(Reading){scene, stream}, scene->mRootNode, &frame, 0);
    put_record(stream, (Record){added ? RECORD_END : RECORD_TOO_LARGE}, "");
}
