/* A project and its files are data. They reach no network, run no code and write nowhere. Each
 * address here is that of the suite's own listener, and each path lies in the suite's own folder.
 */
#include "tests/files/fixtures.h"
#include "tests/meshes/gltf_text.h"
#include "tests/support/files.h"

#include "core/io/vector/drawing.h"
#include "core/mesh/load.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static int listener;
static char port[8];
static int calls;

/* It hangs up at once, so that a caller fails rather than waits. */
static void *answer(void *unused)
{
    for (int call; (call = accept(listener, NULL, NULL)) >= 0; close(call))
        g_atomic_int_inc(&calls);
    return NULL;
}

static struct sockaddr_in address = {AF_INET};

static int listen_on_the_loopback(void **state)
{
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (void *)&address, sizeof address) != 0 || listen(listener, 8) != 0 ||
        getsockname(listener, (void *)&address, &(socklen_t){sizeof address}) != 0)
        return -1;
    g_snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
    g_thread_unref(g_thread_new("listener", answer, NULL));

    /* The most trusting settings that a user could have, and no proxy to take a call elsewhere. */
    g_autofree char *url = g_strconcat("http://127.0.0.1:", port, NULL);
    g_setenv("PROJ_NETWORK", "ON", TRUE);
    g_setenv("PROJ_NETWORK_ENDPOINT", url, TRUE);
    g_setenv("GDAL_VRT_ENABLE_PYTHON", "YES", TRUE);
    g_setenv("no_proxy", "*", TRUE);
    g_setenv("NO_PROXY", "*", TRUE);
    write_grid("land.asc", (TarnGrid){8, 8}, 0, 0, 1, land);
    return 0;
}

/* Calls are answered in order, so once one of our own is, all earlier ones have been counted. */
static void assert_no_call(const char *what)
{
    int own = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(own, (void *)&address, sizeof address), 0);
    assert_true(read(own, &(char){0}, 1) <= 0);
    close(own);
    if (g_atomic_int_and((guint *)&calls, 0) != 1)
        test_fail("%s called the listener", what);
}

/* @URL, @PORT and @HERE stand for the listener and the suite's folder. */
static char *spelled(const char *text)
{
    g_autofree char *here = g_get_current_dir();
    GString *whole = g_string_new(text);
    g_string_replace(whole, "@URL", "http://127.0.0.1:@PORT", 0);
    g_string_replace(whole, "@PORT", port, 0);
    g_string_replace(whole, "@HERE", here, 0);
    return g_string_free(whole, FALSE);
}

static void write_spelled(const char *path, const char *text)
{
    g_autofree char *whole = spelled(text);
    test_write_file(path, whole);
}

static bool imports(const char *path)
{
    g_autoptr(TarnGraph) graph = tarn_project_with("import", "dem");
    tarn_edit_set_param(graph, "dem", "path", g_variant_new_string(path), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnResource) loaded = try_loading(tarn_graph_seal(graph), "dem", &error);
    assert_no_call(path);
    return loaded != NULL;
}

#define VRT(more, band) "<VRTDataset rasterXSize='8' rasterYSize='8'" more ">" band "</VRTDataset>"
#define BAND(more, inside)                                                                         \
    "<VRTRasterBand dataType='Float32' band='1'" more ">" inside "</VRTRasterBand>"
#define SOURCE(name) "<SimpleSource><SourceFilename>" name "</SourceFilename></SimpleSource>"

#ifdef __SANITIZE_ADDRESS__
/* netCDF opens a null path once it is refused its cookie file. glibc takes that, but the
 * sanitizer's own fopen crashes on it. */
void *sanitizers_fopen(const char *path, const char *mode) __asm__("__interceptor_fopen64");
void *guarded_fopen(const char *path, const char *mode) __asm__("fopen64");

void *guarded_fopen(const char *path, const char *mode)
{
    return sanitizers_fopen(path ? path : "", mode);
}
#endif

static void no_source_reaches_the_network(void **state)
{
    static const char *const names[] = {
        "@URL/a.tif",
        "/vsicurl/@URL/a.tif",
        "/vsicurl?url=http%3A%2F%2F127.0.0.1%3A@PORT%2Fa.tif",
        "/vsicurl_streaming/@URL/a.tif",
        "/vsizip//vsicurl/@URL/a.zip/a.tif",
        "/vsisubfile/0_99,/vsicurl/@URL/a.tif",
        "/vsiwebhdfs/@URL/webhdfs/v1/a.tif",
        "WMS:@URL/?LAYERS=a",
        "WMTS:@URL/a.xml",
        "WCS:@URL/",
        "NETCDF:\"@URL/a.nc\":z",
        "vrt://@URL/a.tif",
        "PG:host=127.0.0.1 port=@PORT dbname=a table=a",
    };
    write_spelled("plain.vrt", VRT("", BAND("", SOURCE("land.asc"))));
    assert_true(imports("plain.vrt"));
    g_autoptr(TarnGraph) graph = project_from("plain.vrt");
    write_spelled("far.vrt", VRT("", BAND("", SOURCE("/vsicurl/@URL/a.tif"))));
    write_spelled("via.vrt", VRT("", BAND("", SOURCE("far.vrt"))));
    g_autofree char *url = spelled(names[0]);
    for (const char *const *path = (const char *[]){url, "far.vrt", "via.vrt", NULL}; *path;
         path++) {
        test_set(&graph, "dem.path=%s", *path);
        assert_refused(graph, "dem", "network");
    }
    write_spelled("outer.vrt", VRT("", BAND("", SOURCE("inner.vrt"))));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = spelled(names[i]);
        g_autofree char *inner = g_strdup_printf(VRT("", BAND("", SOURCE("%s"))), name);
        test_write_file("inner.vrt", inner);
        assert_false(imports(name));
        assert_false(imports("inner.vrt"));
        assert_false(imports("outer.vrt"));
    }
}

static void no_description_of_a_service_is_followed(void **state)
{
    static const char *const files[][2] = {
        {"wms.xml",
         "<GDAL_WMS><Service name='TMS'><ServerUrl>@URL/${z}/${x}/${y}.png</ServerUrl>"
         "</Service><DataWindow><UpperLeftX>0</UpperLeftX><UpperLeftY>8</UpperLeftY>"
         "<LowerRightX>8</LowerRightX><LowerRightY>0</LowerRightY><TileLevel>0</TileLevel>"
         "</DataWindow><Cache><Path>@HERE/tiles</Path></Cache></GDAL_WMS>"},
        {"wmts.xml", "<GDAL_WMTS><GetCapabilitiesUrl>@URL/a.xml</GetCapabilitiesUrl></GDAL_WMTS>"},
        {"wcs.xml",
         "<WCS_GDAL><ServiceURL>@URL/?</ServiceURL><CoverageName>a</CoverageName></WCS_GDAL>"},
        {"overlay.kml",
         "<kml><Document><GroundOverlay><Icon><href>@URL/a.png</href></Icon><LatLonBox>"
         "<north>1</north><south>0</south><east>1</east><west>0</west></LatLonBox>"
         "</GroundOverlay></Document></kml>"},
        {"raw.vrt", VRT("", BAND(" subClass='VRTRawRasterBand'",
                                 "<SourceFilename>/vsicurl/@URL/a.raw</SourceFilename>"))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_spelled(files[i][0], files[i][1]);
        assert_false(imports(files[i][0]));
    }
    assert_false(g_file_test("tiles", G_FILE_TEST_EXISTS));
}

static void no_coordinate_system_is_fetched(void **state)
{
    write_spelled("system.vrt", VRT("", "<SRS>@URL/crs</SRS>" BAND("", SOURCE("land.asc"))));
    imports("system.vrt");
    g_autofree char *url = spelled("@URL/crs");
    assert_false(tarn_crs_parse(url, &(TarnCrs){0}, NULL));

    /* PROJ would download a grid for the shift between these two. */
    double place[][2] = {{-100, 40}};
    assert_true(tarn_crs_transform("EPSG:4267", "EPSG:4269", place, 1, NULL));
    assert_near(place[0][0], -100, 0.01);
    assert_no_call("PROJ");
}

static void no_entity_is_fetched(void **state)
{
#define ENTITIES(root)                                                                             \
    "<?xml version='1.0'?><!DOCTYPE " root " SYSTEM '@URL/a.dtd' [<!ENTITY far SYSTEM '@URL/a'>"   \
    "<!ENTITY near SYSTEM 'file://@HERE/secret'>]>"
    static const char *const files[][2] = {
        {"a.svg", ENTITIES("svg") "<svg><path id='&near;&far;' d='M0 0h9'/></svg>"},
        {"b.svg", "<svg><style>@import url(@URL/a.css);</style><image href='@URL/a.png'/>"
                  "<use href='@URL/a.svg#a'/><path d='M0 0h9'/></svg>"},
        {"a.kml", ENTITIES("kml") "<kml><Document><NetworkLink><Link><href>@URL/a.kml</href></Link>"
                                  "</NetworkLink><Placemark><name>&near;&far;</name><LineString>"
                                  "<coordinates>1,2 3,4</coordinates></LineString></Placemark>"
                                  "</Document></kml>"},
        {"a.gpx", ENTITIES("gpx") "<gpx version='1.1'><rte><name>&near;&far;</name>"
                                  "<rtept lat='1' lon='2'/><rtept lat='3' lon='4'/></rte></gpx>"},
        {"a.geojson", "{\"crs\": {\"type\": \"link\", \"properties\": {\"href\": \"@URL/crs\"}},"
                      " \"type\": \"Point\", \"coordinates\": [1, 2]}"},
    };
    test_write_file("secret", "hidden words");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_spelled(files[i][0], files[i][1]);
        g_autoptr(TarnDrawing) drawing = tarn_drawing_read(files[i][0], NULL);
        assert_no_call(files[i][0]);
        for (guint k = 0; drawing && k < drawing->paths->features->len; k++) {
            g_autofree char *json =
                tarn_json_print(tarn_shapes_feature(drawing->paths, k)->attributes);
            assert_null(strstr(json, "hidden words"));
        }
    }
}

static TarnResource *read_gltf(const char *buffer, const char *image, const char *nodes,
                               GError **error)
{
    g_autofree char *text = gltf_text(buffer, image, nodes);
    write_spelled("a.gltf", text);
    TarnResource *mesh = tarn_mesh_read("a.gltf", error);
    assert_no_call(text);
    return mesh;
}

static void no_mesh_fetches_its_parts(void **state)
{
    assert_null(read_gltf("@URL/a.bin", "a.png", NULL, NULL));
    g_autoptr(TarnResource) far = read_gltf(TRIANGLE, "@URL/a.png", NULL, NULL);
    assert_non_null(find_note(far, "needs the texture", true));

    write_spelled("drawn.png", "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'>"
                               "<image href='@URL/a.png' width='4' height='4'/></svg>");
    g_autoptr(TarnResource) drawn = read_gltf(TRIANGLE, "drawn.png", NULL, NULL);
    assert_non_null(find_note(drawn, "needs the texture", true));

    write_spelled("a.obj", "mtllib @URL/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    g_autoptr(TarnResource) obj = tarn_mesh_read("a.obj", NULL);
    assert_int_equal(tarn_mesh_triangles(obj->data), 1);
    assert_no_call("a.obj");
}

/* A chain of objects that is deeper than the stack of Assimp's reader. */
static void a_mesh_cannot_end_the_program(void **state)
{
    enum { DEPTH = 100000 };
    g_autoptr(GString) nodes = g_string_new(NULL);
    for (int i = 1; i <= DEPTH; i++)
        g_string_append_printf(nodes, JSON({"children": [%d]}) ",", i);
    g_autoptr(GError) error = NULL;
    assert_null(read_gltf(TRIANGLE, "a.png", g_string_append(nodes, "{}")->str, &error));
    test_assert_contains(error->message, "Cannot read a.gltf: it");
}

static void no_pixel_function_runs(void **state)
{
    write_spelled(
        "code.vrt",
        VRT("", BAND(" subClass='VRTDerivedRasterBand'",
                     "<PixelFunctionType>f</PixelFunctionType>"
                     "<PixelFunctionLanguage>Python</PixelFunctionLanguage><PixelFunctionCode>"
                     "def f(a, out, *more, **named):\n    out[:] = 5\n"
                     "</PixelFunctionCode>" SOURCE("land.asc"))));
    g_autoptr(TarnGraph) graph = tarn_project_with("import", "dem");
    tarn_edit_assign(graph, "dem.path=code.vrt", NULL);
    assert_refused(tarn_graph_seal(graph), "dem", "disabled");
}

static void no_raster_names_an_address_in_memory(void **state)
{
    static float own[8 * 8];
    g_autofree char *text = g_strdup_printf(
        VRT("", BAND("", SOURCE("MEM:::DATAPOINTER=%p,PIXELS=8,LINES=8,DATATYPE=Float32"))),
        (void *)own);
    test_write_file("memory.vrt", text);
    assert_false(imports("memory.vrt"));

    /* A warp with a cut line draws its mask with that driver. */
    test_write_file("cut.csv", "id,WKT\n1,\"POLYGON((1 1,7 1,7 7,1 1))\"\n");
    test_run(0, "gdalwarp -q -of VRT -cutline cut.csv land.asc warped.vrt");
    assert_true(imports("warped.vrt"));
}

/* An MRF that stands for another raster caches it, wherever it says. */
static void no_raster_writes_a_cache(void **state)
{
    g_mkdir("cache", 0777);
    write_spelled("a.mrf",
                  "<MRF_META><CachedSource><Source>@HERE/land.asc</Source></CachedSource>"
                  "<Raster><Size x='8' y='8' c='1'/><PageSize x='8' y='8' c='1'/>"
                  "<Compression>NONE</Compression><DataType>Float32</DataType>"
                  "<DataFile>@HERE/cache/data</DataFile><IndexFile>@HERE/cache/index</IndexFile>"
                  "</Raster></MRF_META>");
    imports("a.mrf");
    assert_int_equal(count_entries("cache"), 0);
}

static void a_geopackage_with_a_log_is_read_and_left_alone(void **state)
{
    g_mkdir("logged", 0777);
    test_write_file("line.geojson", JSON({"type": "LineString", "coordinates": [[1, 2], [3, 4]]}));
    test_run(0, "ogr2ogr -q --config OGR_SQLITE_JOURNAL WAL logged/a.gpkg line.geojson");
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnDrawing) drawing = tarn_drawing_read("logged/a.gpkg", &error);
    assert_no_error(error);
    assert_int_equal(drawing->paths->knots->len, 2);
    assert_int_equal(count_entries("logged"), 1);
}

static void names_cannot_leave_the_output_folder(void **state)
{
    g_mkdir_with_parents("home/project", 0777);
    g_mkdir("home/temporary", 0777);
    write_spelled(
        "home/project/p.tarn.json",
        JSON({"tarn": 1, "nodes": [
        {"id": "dem", "type": "import", "params": {"path": "../../a.r8"}},
        {"id": "set", "type": "import", "params": {"path": "../tiles"}},
        {"id": "/h", "type": "output", "inputs": {"in": "dem"}, "params": {"role": "height"}},
        {"id": "a", "name": "../a", "type": "output", "inputs": {"in": "set"}, "params": {"role": "mask"}},
        {"id": "b", "name": "@HERE/home/b", "type": "output", "inputs": {"in": "dem"},
         "params": {"role": "material"}},
        {"id": "c", "name": "..", "type": "output", "inputs": {"in": "dem"}, "params": {"role": "mask"}}],
        "files": {"../../a.r8": "AQIDBA==", "../../a./../../b": "AA==", "../tiles/x0_y0.r8": "AQIDBA==",
                  "../tiles/../../../c": "AA=="}}));
    int before = count_entries(".");
    test_run(
        0,
        "env TMPDIR=home/temporary tarn-cli build home/project/p.tarn.json -o home/out --size 17");
    assert_true(g_file_test("home/out/_._a.png", G_FILE_TEST_IS_REGULAR));
    assert_int_equal(count_entries("home"), 3);
    assert_int_equal(count_entries("home/project"), 1);
    assert_int_equal(count_entries("home/temporary"), 0);
    assert_int_equal(count_entries("."), before);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_source_reaches_the_network),
        cmocka_unit_test(no_description_of_a_service_is_followed),
        cmocka_unit_test(no_coordinate_system_is_fetched),
        cmocka_unit_test(no_entity_is_fetched),
        cmocka_unit_test(no_mesh_fetches_its_parts),
        cmocka_unit_test(a_mesh_cannot_end_the_program),
        cmocka_unit_test(no_pixel_function_runs),
        cmocka_unit_test(no_raster_names_an_address_in_memory),
        cmocka_unit_test(no_raster_writes_a_cache),
        cmocka_unit_test(a_geopackage_with_a_log_is_read_and_left_alone),
        cmocka_unit_test(names_cannot_leave_the_output_folder),
    };
    return cmocka_run_group_tests(tests, listen_on_the_loopback, NULL);
}
