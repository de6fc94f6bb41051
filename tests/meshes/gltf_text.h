/* The least glTF file, for tests that spoil one part of it. */
#pragma once

#include "tests/support.h"

#define TRIANGLE                                                                                   \
    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

/* Its mesh is the triangle at the URI buffer, with the picture at the URI image. nodes may be NULL.
 */
static inline char *gltf_text(const char *buffer, const char *image, const char *nodes)
{
    /* clang-format off */
    return g_strdup_printf(
        JSON({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0, "nodes": [%s],
              "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
              "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
              "textures": [{"source": 0}], "images": [{"uri": "%s"}],
              "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
              "bufferViews": [{"buffer": 0, "byteLength": 36}],
              "buffers": [{"byteLength": 36, "uri": "%s"}]}),
        nodes ? nodes : JSON({"mesh": 0}), image, buffer);
    /* clang-format on */
}
