/* Drawings, meshes and the manual's pages. */
#include "tests/fuzz/fuzz.h"

#include "app/window/help/markdown.h"
#include "core/io/vector/drawing.h"
#include "core/mesh/load.h"

#include <string.h>

/* Whatever the readers let through must be numbers. */
static void read_drawing(const char *name, const char *data, size_t size)
{
    const char *path = fuzz_write(name, data, size);
    g_autoptr(TarnDrawing) drawing = tarn_drawing_read(path, NULL);
    if (!drawing)
        return;
    g_autoptr(GArray) places = tarn_drawing_places(drawing);
    for (guint i = 0; i < 2 * places->len; i++)
        g_assert_true(isfinite(((double *)(void *)places->data)[i]));
    fuzz_import(path);
}

static void seed_svg(void)
{
    fuzz_seed_text("<!DOCTYPE svg [<!ENTITY e \"red\">]><svg viewBox='0 0 90 60' width='9cm'>"
                   "<style>.a,.b{fill:none;stroke:&e;}</style>"
                   "<g id='g' transform='matrix(1 0 0 1 2 3) rotate(9 1 1) skewX(4) scale(2)'>"
                   "<rect class='a' x='1' width='9' height='5' rx='2'/><circle r='4' cx='1'/>"
                   "<polygon points='0,0 5,0 5,5' style='stroke-width:2;fill-rule:evenodd'/>"
                   "<line x2='3' data-k='v'/><ellipse rx='2' ry='1'/><text>a</text></g></svg>");
}

static void run_svg(const char *data, size_t size)
{
    read_drawing("a.svg", data, size);
}

static void seed_svg_path(void)
{
    fuzz_seed_text(
        "M0 0L9 0h3v4C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6a4 3 20 1 0 5 5z m1 1 1e0 .5-1-.5Z");
}

static void run_svg_path(const char *data, size_t size)
{
    g_autofree char *svg = g_strdup_printf("<svg><path d='%s'/></svg>", data);
    read_drawing("a.svg", svg, strlen(svg));
}

static void seed_geojson(void)
{
    fuzz_seed_text(JSON({"type": "FeatureCollection", "features": [
        {"id": 7, "properties": {"width": "4", "kind": "oak", "scale": [1, 2, 3]},
         "geometry": {"type": "GeometryCollection", "geometries": [
            {"type": "MultiPoint", "coordinates": [[11.1, 47.2, 5]]},
            {"type": "LineString", "coordinates": [[11.1, 47.2], [11.2, 47.3]]}]}},
        {"geometry": {"type": "Polygon",
                      "coordinates": [[[11, 47], [11.2, 47], [11.2, 47.1], [11, 47]]]}}]}));
    fuzz_seed_text(JSON({"units": "world metres", "properties": {"rotation": [0, 0, 0, 1]},
                         "geometry": {"type": "Point", "coordinates": [10, 20]}}));
    fuzz_seed_text(JSON({"crs": {"properties": {"name": "EPSG:3857"}}, "type": "LineString",
                         "coordinates": [[100, 200, 1], [500, 900, 2]]}));
}

static void run_geojson(const char *data, size_t size)
{
    read_drawing("a.geojson", data, size);
}

static void seed_obj(void)
{
    fuzz_seed_text("o a\nv 0 0 0\nv 1 0 0\nv 0 1 0 1 0 0\nv 1 1 1\nvt 0 1\nvn 0 0 1\nusemtl m\n"
                   "f 1/1/1 2/1/1 3/1/1\nf -1 -2 -3 -4\nl 1 2\n");
}

static void run_obj(const char *data, size_t size)
{
    g_autoptr(TarnResource) mesh = tarn_mesh_read(fuzz_write("a.obj", data, size), NULL);
}

static void seed_gltf(void)
{
    fuzz_seed_text(JSON({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "scale": [1, -2, 1]}, {"mesh": 0, "translation": [1, 2, 3]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 4, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1],
                                                "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
        "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3,
                       "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}],
        "buffers": [{"byteLength": 36, "uri":
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}));
}

static void run_gltf(const char *data, size_t size)
{
    g_autoptr(TarnResource) mesh = tarn_mesh_read(fuzz_write("a.gltf", data, size), NULL);
}

static void seed_markdown(void)
{
    fuzz_seed_text("# A *b*\n\n1. **c** `d` [e](f.md#g) &amp;\n   - ![h](i.jpg)\n\n"
                   "| j | k |\n|---|---|\n| l | <m> |\n\n```sh\nn\n```\n> o\n");
    fuzz_seed_text("1. **c** `d` [e](f*md#g) &amp;\n % - ![b*\n"); /* a star in an address */
}

/* A label warns of markup that is not well formed. */
static void run_markdown(const char *data, size_t size)
{
    if (!g_utf8_validate(data, -1, NULL))
        return;
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(data);
    for (guint i = 0; i < blocks->len; i++) {
        const TarnBlock *block = blocks->pdata[i];
        for (guint k = 0; k < block->passages->len; k++) {
            g_autofree char *markup = g_strconcat(
                "<markup>", tarn_block_passage(block, k)->markup->str, "</markup>", NULL);
            g_autoptr(GMarkupParseContext) context =
                g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
            g_autoptr(GError) error = NULL;
            if (g_markup_parse_context_parse(context, markup, -1, &error))
                g_markup_parse_context_end_parse(context, &error);
            g_assert_no_error(error);
        }
    }
}

const FuzzTarget fuzz_shape_targets[] = {
    {"svg", FUZZ_BYTES, seed_svg, run_svg},
    {"svg_path", FUZZ_BYTES, seed_svg_path, run_svg_path},
    {"geojson", FUZZ_JSON, seed_geojson, run_geojson},
    {"obj", FUZZ_BYTES, seed_obj, run_obj},
    {"gltf", FUZZ_JSON, seed_gltf, run_gltf},
    {"markdown", FUZZ_BYTES, seed_markdown, run_markdown},
    {0},
};
