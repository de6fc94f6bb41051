/* Each raster format gives the heights that went into it, or says what it cannot tell. */
#include "tests/files/fixtures.h"

#include "core/io/samples/sheet.h"

#include <png.h>
#include <unistd.h>

typedef uint32_t (*Pixel)(int column, int row, int channel);

static void write_png(const char *path, TarnRect rect, int depth, int type, bool interlaced,
                      Pixel pixel)
{
    write_bytes(path, "", 0);
    FILE *stream = g_fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, (uint32_t)rect.width, (uint32_t)rect.height, depth, type, interlaced, 0,
                 0);
    png_set_gAMA(png, info, 0.35);
    png_write_info(png, info);
    png_set_packing(png);
    int channels = png_get_channels(png, info);
    g_autofree uint8_t *line = g_malloc((size_t)rect.width * 8);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (int row = 0; row < rect.height; row++) {
            uint8_t *byte = line;
            for (int i = 0; i < rect.width * channels; i++) {
                uint32_t value = pixel(rect.x + i / channels, rect.y + row, i % channels);
                if (depth == 16)
                    *byte++ = (uint8_t)(value >> 8);
                *byte++ = (uint8_t)(depth < 8 ? value % (1u << depth) : value);
            }
            png_write_row(png, line);
        }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
}

static uint32_t grey(int column, int row, int channel)
{
    return (uint32_t)lround(land(column, row) * 20) | 1;
}

static void assert_heights(const TarnGraph *graph, TarnGrid grid, double scale, double tolerance)
{
    assert_true(tarn_grid_equal(graph->world.samples, grid));
    g_autoptr(TestField) heights = on_own_grid(graph, "dem");
    for (int row = 0; row < grid.height; row++)
        for (int column = 0; column < grid.width; column++)
            assert_near(test_at(heights, column, row) / scale, land(column, row), tolerance);
}

static const double grey_scale = 20 * 1000 / 65535.0;

static void every_png_gives_its_stored_values(void **state)
{
    static const int kinds[][2] = {{1, 0},  {2, 0}, {4, 0},  {8, 0}, {16, 0}, {8, 2},
                                   {16, 2}, {8, 4}, {16, 4}, {8, 6}, {16, 6}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(kinds); i++) {
        int depth = kinds[i / 2][0];
        write_png("Höhe 1.PNG", (TarnRect){0, 0, 21, 13}, depth, kinds[i / 2][1], i % 2, grey);
        g_autoptr(TarnGraph) graph = project_from("Höhe 1.PNG");
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        for (int k = 0; k < 21 * 13; k++)
            assert_near(heights->samples[k],
                        1000.0 * (grey(k % 21, k / 21, 0) % (1u << depth)) / ((1 << depth) - 1),
                        1e-3);
    }
}

static uint32_t terrarium(int column, int row, int channel)
{
    return (uint32_t)lround((land(column, row) + 32768) * 256) >> (16 - 8 * channel) & 255;
}

static uint32_t terrain_rgb(int column, int row, int channel)
{
    return (uint32_t)lround((land(column, row) + 10000) * 10) >> (16 - 8 * channel) & 255;
}

/* Its red is in Terrarium's range. */
static uint32_t photograph(int column, int row, int channel)
{
    return (uint32_t)(channel == 0   ? 110 + column
                      : channel == 1 ? 40 + 3 * row
                      : channel == 2 ? 20
                                     : 6 * column);
}

static void coded_colours_are_told_from_a_picture(void **state)
{
    TarnRect rect = {0, 0, 40, 30};
    write_png("one.png", rect, 8, PNG_COLOR_TYPE_RGB, false, terrarium);
    write_png("other.png", rect, 8, PNG_COLOR_TYPE_RGB, false, terrain_rgb);
    write_png("photo.png", rect, 8, PNG_COLOR_TYPE_RGBA, false, photograph);
    g_autoptr(TarnGraph) one = project_from("one.png");
    g_autoptr(TarnGraph) other = project_from("other.png");
    g_autoptr(TarnGraph) photo = project_from("photo.png");
    assert_heights(one, (TarnGrid){40, 30}, 1, 0.003);
    assert_heights(other, (TarnGrid){40, 30}, 1, 0.051);
    assert_false(has_note(one, "dem", "", true) || has_note(other, "dem", "", true));
    cure(&photo, "dem", "colour picture");
    g_autoptr(TestField) colour = on_own_grid(photo, "colour");
    for (int c = 0; c < 4; c++)
        assert_near(colour->samples[(c * 30 + 7) * 40 + 9], photograph(9, 7, c) / 255.0, 1e-6);
    test_set(&photo, "dem.band=4");
    g_autoptr(TestField) alpha = on_own_grid(photo, "dem");
    assert_near(test_at(alpha, 9, 7), 54 * 1000 / 255.0, 1e-3);
    test_set(&photo, "dem.band=5");
    assert_refused(photo, "dem", "no band 5");
}

typedef struct {
    const char *path;
    TarnGrid grid;
    size_t size;
    bool floats, big_endian;
} Raw;

static void write_raw(const Raw *raw, TestSurface surface, double scale)
{
    g_autofree uint8_t *bytes = g_malloc(tarn_grid_count(raw->grid) * raw->size);
    uint8_t *byte = bytes;
    for (int row = 0; row < raw->grid.height; row++)
        for (int column = 0; column < raw->grid.width; column++) {
            union {
                float number;
                uint32_t bits;
            } value = {(float)(surface(column, row) * scale)};
            union {
                double number;
                uint64_t bits;
            } wide = {value.number};
            uint64_t bits = !raw->floats     ? (uint64_t)lroundf(value.number)
                            : raw->size == 8 ? wide.bits
                                             : value.bits;
            for (size_t k = 0; k < raw->size; k++)
                *byte++ = (uint8_t)(bits >> 8 * (raw->big_endian ? raw->size - 1 - k : k));
        }
    write_bytes(raw->path, bytes, (size_t)(byte - bytes));
}

static double northward_ramp(double column, double row)
{
    return 2000 - 9 * row;
}

static void raw_layouts_are_worked_out(void **state)
{
    static const Raw files[] = {
        {"a.raw", {65, 65}, 2},
        {"a.RAW", {64, 64}, 2, .big_endian = true},
        {"a.r16", {97, 61}, 2},
        {"b.r16", {128, 32}, 2}, /* as many as 64² */
        {"b.raw", {64, 64}, 1},
        {"c.raw", {128, 64}, 1}, /* as many bytes as 64² × 2 */
        {"d.raw", {64, 64}, 4, true},
        {"a.r32", {50, 81}, 4, true, true},
        {"a.f32", {33, 33}, 4, true},
        {"e.raw", {65, 65}, 8, true},
        {"f.raw", {64, 64}, 8, true, true},
    };
    for (const Raw *raw = files; raw < files + G_N_ELEMENTS(files); raw++) {
        double scale = raw->floats ? 1 : raw->size == 1 ? 0.09 : 20;
        write_raw(raw, land, scale);
        g_autoptr(TarnGraph) graph = project_from(raw->path);
        assert_heights(graph, raw->grid,
                       raw->floats ? 1 : scale * 1000 / (pow(256, (double)raw->size) - 1),
                       0.51 / scale);
        bool oblong = raw->grid.width != raw->grid.height;
        assert_true(
            has_note(graph, "dem", raw->big_endian ? "big-endian" : "little-endian", oblong));
        if (oblong)
            cure(&graph, "dem", "no header");
    }
    write_raw(&files[1], northward_ramp, 20);
    g_autoptr(TarnGraph) ramp = project_from(files[1].path);
    assert_true(has_note(ramp, "dem", "64 × 64 samples, 16-bit, big-endian", false));
}

static double coast(double column, double row)
{
    return land(column, row) - 1500;
}

static void signed_raw_is_never_misread_in_silence(void **state)
{
    static const struct {
        Raw raw;
        TestSurface surface;
        double scale;
        bool doubtful;
    } cases[] = {
        {{"coast.raw", {65, 65}, 2}, coast, 1},
        {{"coast.r16", {65, 65}, 2, .big_endian = true}, coast, 1},
        {{"coast32.raw", {65, 65}, 4}, coast, 1},
        {{"land.r32", {65, 65}, 4}, land, 1},
        {{"floor.raw", {65, 65}, 2}, land, -1, true},
        {{"floor2.raw", {64, 64}, 2, .big_endian = true}, land, -1, true},
        {{"wide.raw", {65, 65}, 2}, coast, 40, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_raw(&cases[i].raw, cases[i].surface, cases[i].scale);
        g_autoptr(TarnGraph) graph = project_from(cases[i].raw.path);
        assert_int_equal(has_note(graph, "dem", "signed or unsigned", true), cases[i].doubtful);
        if (cases[i].doubtful)
            cure(&graph, "dem", "signed or unsigned");
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        for (int k = 0; k < 64; k++)
            assert_near(test_at(heights, k, k), cases[i].surface(k, k) * cases[i].scale, 0.51);
    }
    write_raw(&(Raw){"light.r16", {65, 65}, 2}, land, -1);
    g_autoptr(TarnGraph) light = project_from("light.r16");
    assert_true(has_note(light, "dem", "samples, 16-bit", true));
}

/* The nearest half float's bits, for a number that is zero or not tiny. */
static double half_bits(double number)
{
    int exponent = 0;
    double fraction = frexp(fabs(number), &exponent);
    return exponent < -13 || number == 0
               ? 0
               : (number < 0) * 32768 + (exponent + 13) * 1024 + round(fraction * 2048);
}

static double half_coast(double column, double row)
{
    return half_bits(coast(column, row));
}

static double half_land(double column, double row)
{
    return half_bits(land(column, row));
}

static void half_floats_are_read_or_named(void **state)
{
    static const struct {
        Raw raw;
        TestSurface bits, surface;
        bool warns, needs_telling;
    } cases[] = {
        {{"half.f16", {65, 65}, 2}, half_land, land},
        {{"half.raw", {129, 129}, 2}, half_coast, coast, true},
        {{"big.raw", {129, 129}, 2, .big_endian = true}, half_coast, coast, true},
        {{"half.r16", {129, 129}, 2}, half_coast, coast, true, true},
        {{"high.raw", {129, 129}, 2}, half_land, land, true, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_raw(&cases[i].raw, cases[i].bits, 1);
        g_autoptr(TarnGraph) graph = project_from(cases[i].raw.path);
        assert_int_equal(has_note(graph, "dem", "look like half floats", true), cases[i].warns);
        if (cases[i].needs_telling)
            test_set(&graph, "dem.raw_type=float16");
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        for (int k = 0; k < 64; k++)
            assert_near(test_at(heights, k, k), cases[i].surface(k, k), 0.51);
    }
    write_raw(&(Raw){"whole.raw", {129, 129}, 2}, land, 10);
    g_autoptr(TarnGraph) whole = project_from("whole.raw");
    assert_true(has_note(whole, "dem", "samples, 16-bit, little", false));
}

static void a_tiff_whose_zero_is_white_keeps_its_values(void **state)
{
    write_grid("white.asc", (TarnGrid){40, 30}, 0, 0, 1, land);
    test_run(0, "gdal_translate -q -ot UInt16 -co PROFILE=BASELINE -co PHOTOMETRIC=MINISWHITE "
                "--config GDAL_PAM_ENABLED NO white.asc white.tif");
    g_autoptr(TarnGraph) graph = project_from("white.tif");
    g_autoptr(TestField) heights = on_own_grid(graph, "dem");
    assert_near(test_at(heights, 7, 29), land(7.5, 0.5) * 1000 / 65535, 0.01);
}

static void signed_bytes_keep_their_sign(void **state)
{
    static const int8_t stored[] = {-90, -90, -90, 100, -90, -128, -90, -1, -90, -90, -90, 5};
    write_bytes("shelf.bil", stored, sizeof stored);
    test_write_file("shelf.hdr", "NROWS 3\nNCOLS 4\nNBITS 8\nPIXELTYPE SIGNEDINT\nNODATA -128\n"
                                 "ULXMAP 500\nULYMAP 900\nXDIM 30\nYDIM 30\n");
    g_autoptr(TarnGraph) graph = project_from("shelf.bil");
    g_autoptr(TestField) heights = on_own_grid(graph, "dem");
    assert_near(test_at(heights, 0, 0), -90, 0);
    assert_near(test_at(heights, 3, 0), 100, 0);
    assert_near(test_at(heights, 3, 1), -1, 0);
    assert_true(test_at(heights, 1, 1) > -91); /* a gap, filled */
}

static void raw_layouts_can_be_overruled(void **state)
{
    write_raw(&(Raw){"any.dat", {60, 41}, 2, .big_endian = true}, land, 20);
    g_autoptr(TarnGraph) graph =
        test_graph(590, 390,
                   JSON({"id": "dem", "type": "import", "params": {"path": "any.dat", "units": "metres", "raw_type": "uint16", "raw_order": "big", "raw_width": 60, "raw_header": 120, "south_first": true}}));
    g_autoptr(TestField) heights = test_evaluate(graph, "dem", 60, 40);
    assert_near(test_at(heights, 7, 0), land(7, 40) * 20, 0.51);
    assert_near(test_at(heights, 59, 39), land(59, 1) * 20, 0.51);
    test_set(&graph, "dem.raw_width=59");
    assert_refused(graph, "dem", "no whole rows");

    /* One that is cut short has no clear layout. */
    write_raw(&(Raw){"cut.r16", {65, 65}, 2}, land, 20);
    assert_int_equal(truncate("cut.r16", 2 * 4200), 0);
    g_autoptr(TarnGraph) cut = project_from("cut.r16");
    assert_refused(cut, "dem", "raw_width");
}

static double gentle(double column, double row)
{
    return 100 + column / 14 + row / 37 + (column > 100) * 9 * sin(column) * cos(row * 1.3);
}

static void smoothing_cures_8_bit_steps(void **state)
{
    write_raw(&(Raw){"low.r8", {129, 129}, 1}, gentle, 1);
    g_autoptr(TarnGraph) graph = project_from("low.r8");
    test_set(&graph, "dem.high_m=255");
    g_autoptr(TestField) stepped = on_own_grid(graph, "dem");
    cure(&graph, "dem", "8-bit");
    g_autoptr(TestField) smooth = on_own_grid(graph, "dem");
    double squares[2][2] = {{0}};
    for (int row = 0; row < 129; row++)
        for (int column = 0; column < 129; column++) {
            assert_near(test_at(smooth, column, row), test_at(stepped, column, row), 0.5001);
            for (int k = 0; k < 2 && (column < 90 || column > 100); k++)
                squares[column > 100][k] +=
                    pow(test_at(k ? smooth : stepped, column, row) - gentle(column, row), 2);
        }
    assert_true(squares[0][1] < squares[0][0] / 20);  /* the terraces are gone */
    assert_true(squares[1][1] < squares[1][0] * 1.1); /* and rough ground is as it was */
}

static double marker;

static double plane_with_a_hole(double column, double row)
{
    return hypot(column - 20, row - 17) < 4 ? marker : 800 + 2 * column - row;
}

static void no_sentinel_becomes_a_pit(void **state)
{
    static const double markers[] = {NAN,    INFINITY, -3.4e38, -9999,   -32768,
                                     -99999, 32767,    -999.9,  9.97e36, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        marker = markers[i];
        write_raw(&(Raw){"hole.f32", {41, 41}, 4, true}, plane_with_a_hole, 1);
        g_autoptr(TarnGraph) graph = project_from("hole.f32");
        test_set(&graph, "dem.no_data=%s", marker == 0 ? "0" : "");
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        g_autoptr(TestField) valid = on_own_grid(graph, "dem.valid");
        assert_near(test_at(heights, 20, 17), 823, 0.05);
        assert_true(test_at(valid, 20, 17) == 0 && test_at(valid, 20, 21) == 1);
    }
}

static void values_from_0_to_1_get_a_range(void **state)
{
    write_raw(&(Raw){"unit.r32", {33, 33}, 4, true}, land, 1 / 2000.0);
    g_autoptr(TarnGraph) graph = project_from("unit.r32");
    assert_heights(graph, (TarnGrid){33, 33}, 0.5, 1e-3);
    test_set(&graph, "dem.units=auto");
    cure(&graph, "dem", "taken as metres");
}

static void tiles_join_in_every_order(void **state)
{
    static const struct {
        const char *name;
        bool row_first, northward;
        int shared;
    } sets[] = {{"h_x%d_y%d.png", .shared = 1}, {"h_x%d_y%d.png", .northward = true},
                {"h_y%d_x%d.png", true},        {"v2_%02d_%02d.png", .northward = true, 1},
                {"t-%d-%d.png", true},          {"%d/%d.png"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autofree char *folder = g_strdup_printf("set %zu", i);
        g_autofree char *path = NULL;
        for (int k = 0; k < 6; k++) {
            int numbers[] = {k % 3, sets[i].northward ? 1 - k / 3 : k / 3};
            g_autofree char *name = g_strdup_printf(sets[i].name, numbers[sets[i].row_first],
                                                    numbers[!sets[i].row_first]);
            g_free(path);
            path = g_build_filename(folder, name, NULL);
            write_png(path,
                      (TarnRect){k % 3 * 20, k / 3 * 16, 20 + sets[i].shared, 16 + sets[i].shared},
                      16, PNG_COLOR_TYPE_GRAY, false, grey);
        }
        g_autoptr(TarnGraph) graph = project_from(folder);
        assert_heights(graph, (TarnGrid){60 + sets[i].shared, 32 + sets[i].shared}, grey_scale,
                       0.08);
        assert_false(has_note(graph, "dem", "", true));
    }
}

static void a_tile_finds_its_neighbours_and_they_pack(void **state)
{
    for (int k = 0; k < 3; k++) { /* the fourth is missing */
        g_autofree char *path = g_strdup_printf("out/height_x%d_y%d.png", k % 2, k / 2);
        write_png(path, (TarnRect){k % 2 * 16, k / 2 * 16, 17, 17}, 16, 0, false, grey);
    }
    write_png("out/rock_x0_y0.png", (TarnRect){0, 0, 17, 17}, 16, 0, false, grey);
    g_autoptr(TarnGraph) graph = project_from("out/height_x1_y0.png");
    assert_true(has_note(graph, "dem", "one of 3 tiles", false));
    test_set(&graph, "dem.mosaic=true");
    g_autoptr(TestField) joined = test_evaluate(graph, "dem", 33, 33);
    g_autoptr(TestField) valid = test_evaluate(graph, "dem.valid", 33, 33);
    assert_near(test_at(joined, 3, 30) / grey_scale, land(3, 30), 0.08);
    assert_true(test_at(valid, 16, 16) == 1 && test_at(valid, 17, 17) == 0);

    g_autoptr(TarnGraph) mixed = tarn_graph_ref(graph);
    test_set(&mixed, "dem.path=out");
    assert_refused(mixed, "dem", "claim the same place");
    test_set(&graph, "dem.path=out/height_*.png");
    g_autoptr(TarnGraph) packed = tarn_graph_copy(graph);
    assert_true(tarn_edit_pack_files(packed, NULL));
    assert_int_equal(g_rename("out", "gone"), 0);
    assert_refused(graph, "dem", "no file is there");
    g_autoptr(TestField) unpacked = test_evaluate(tarn_graph_seal(packed), "dem", 33, 33);
    assert_true(test_identical(unpacked, joined));
}

static void web_tiles_know_their_place(void **state)
{
    for (int k = 0; k < 2; k++) {
        g_autofree char *path = g_strdup_printf("web/12/%d/1448.png", 2133 + k);
        write_png(path, (TarnRect){k * 256, 0, 256, 256}, 8, PNG_COLOR_TYPE_RGB, false,
                  terrain_rgb);
    }
    g_autoptr(TarnGraph) graph = project_from("web/12");
    assert_heights(graph, (TarnGrid){512, 256}, 1, 0.051);
    /* That row of tiles lies at 46.528° north. */
    assert_near(graph->world.size_m[0] / 511, 156543.034 / 4096 * cos(46.528 * G_PI / 180), 0.002);
}

static double hillside(double x, double y)
{
    return 300 + 0.6 * x - 0.3 * y + 2 * sin(x / 15) * cos(y / 11);
}

/* Ground, but for a pond; trees above it; and a few points of noise far below. */
static void write_las(const char *path, int format, int ground_class, double west)
{
    enum { COUNT = 20000, START = 375 + 54 + 16 };
    size_t size = format < 6 ? 28 : 30;
    g_autofree uint8_t *file = g_malloc0(START + COUNT * size);
#define PUT(offset, type, ...)                                                                     \
    memcpy(file + (offset), (type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__})
    PUT(0, char, "LASF");
    PUT(24, uint8_t, 1, format < 6 ? 2 : 4);
    PUT(94, uint16_t, 375, START, 0, 1, 0);
    PUT(104, uint8_t, (uint8_t)format, (uint8_t)size);
    PUT(format < 6 ? 107 : 247, uint32_t, COUNT);
    PUT(131, double, 0.001, 0.001, 0.001, 500000, 4000000, 0);
    PUT(375 + 2, char, "LASF_Projection");
    PUT(375 + 18, uint16_t, 34735, 16);
    PUT(375 + 54, uint16_t, 1, 1, 0, 1, 3072, 0, 1, 32611);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < COUNT; i++) {
        double x = west + g_rand_double(random) * 100;
        double y = g_rand_double(random) * 80;
        bool tree = i % 3 == 0 || hypot(x - 50, y - 40) < 8;
        double z = hillside(x, y) + (i % 500 == 1 ? -200 : tree * 15);
        size_t at = START + i * size;
        PUT(at, int32_t, (int32_t)lround(x * 1000), (int32_t)lround(y * 1000),
            (int32_t)lround(z * 1000));
        file[at + 14] = (uint8_t)(1 | (1 + tree) << (format < 6 ? 3 : 4));
        file[at + (format < 6 ? 15 : 16)] = (uint8_t)(i % 500 == 1 ? 7 : tree ? 5 : ground_class);
    }
#undef PUT
    write_bytes(path, file, START + COUNT * size);
}

static void assert_hillside(const TarnGraph *graph, double east_m)
{
    assert_string_equal(graph->world.georeference.crs, "EPSG:32611");
    assert_near(graph->world.size_m[0], east_m, 1);
    assert_near(graph->world.georeference.origin[1], 4000000, 1);
    g_autoptr(TestField) heights = on_own_grid(graph, "dem");
    g_autoptr(TestField) valid = on_own_grid(graph, "dem.valid");
    for (int row = 3; row < heights->grid.height - 3; row++)
        for (int column = 3; column < heights->grid.width - 3; column++) {
            double x = graph->world.georeference.origin[0] - 500000 + column * heights->step_m[0];
            double y = graph->world.georeference.origin[1] - 4000000 +
                       (heights->grid.height - 1 - row) * heights->step_m[1];
            assert_near(test_at(heights, column, row), hillside(x, y),
                        hypot(x - 50, y - 40) < 10 ? 0.5 : 0.2);
        }
    assert_near(test_at_m(valid, 50, 40), 0, 0);
    assert_between(test_summary(valid).mean, 0.93, 0.99);
}

static void lidar_gives_the_ground(void **state)
{
    write_las("lidar/west.las", 1, 2, 0);
    write_las("lidar/east.LAS", 6, 2, 100);
    write_las("unclassed.las", 6, 1, 0);
    g_autoptr(TarnGraph) west = project_from("lidar/west.las");
    g_autoptr(TarnGraph) both = project_from("lidar");
    g_autoptr(TarnGraph) unclassed = project_from("unclassed.las");
    assert_hillside(west, 100);
    assert_hillside(both, 200);
    assert_hillside(unclassed, 100);
    assert_true(has_note(unclassed, "dem", "classed as ground", true));
    write_las("packed.laz", 0x86, 2, 0);
    test_set(&west, "dem.path=packed.laz");
    assert_refused(west, "dem", "laszip");
    assert_int_equal(truncate("unclassed.las", 90000), 0);
    assert_refused(unclassed, "dem", "cut short");
}

static void the_disk_gives_what_memory_gives(void **state)
{
    write_png("deep.png", (TarnRect){0, 0, 70, 50}, 8, PNG_COLOR_TYPE_RGBA, true, photograph);
    TestField *fields[2];
    size_t usual = tarn_sheet_most_in_memory;
    for (int i = 0; i < 2; i++) {
        tarn_sheet_most_in_memory = i ? usual : 0;
        g_autoptr(TarnGraph) graph = project_from("deep.png");
        test_set(&graph, "dem.smooth_steps=true");
        test_set(&graph, "dem.turn_deg=20");
        tarn_engine_clear_cache(test_engine());
        fields[i] = test_request(graph, "dem", (TarnGrid){31, 23}, (TarnRequest){.tile = i * 9});
    }
    assert_true(test_identical(fields[0], fields[1]));
    test_field_free(fields[0]);
    test_field_free(fields[1]);
}

/* The least, most and mean of the samples that have data, in the file's unit. */
static void real_rasters_have_their_true_values(void **state)
{
    static const struct {
        const char *name;
        double white; /* or 0 for metres */
        double least, most, mean;
        double tolerance; /* only for those that are reprojected */
    } files[] = {
        {"dem/N42E001.hgt", 0, 349, 3100, 1372.519, 6},
        {"dem/bigtujunga_srtm_30m.tif", 0, 315, 2295, 1226.631},
        {"dem/gabilan_lidar_1m.bil", 0, 187.9, 307.28, 253.490},
        {"dem/grandcanyon_terrarium_11_385_803.png", 0, 715.17, 2488.95, 1478.97},
        {"dem/hebrides_gebco_bathymetry.tif", 0, -2084, 781, -337.647, 9},
        {"dem/mackay_idaho_30m.tif", 0, 1732.61, 3645.33, 2258.536},
        {"dem/mississippi_delta_feet.tif", 0, 99.884, 152.727, 126.807},
        {"dem/red_butte_ned.tif", 0, 1580.23, 2520.13, 2030.343},
        {"dem/st_helens_usgs.dem", 0, 682, 2543, 1291.735},
        {"heightmaps/eroded_simulation.png", 255, 0, 255, 89.830},
        {"heightmaps/gameplay_256.r16", 65535, 4500, 48308, 21960.374},
        {"heightmaps/land_mask.png", 255, 0, 255, 112.6},
        {"heightmaps/montblanc_16bit.png", 65535, 0, 65535, 21897.466},
        {"heightmaps/mountain_y_float.exr", 1000, 0, 1004.87, 163.74},
        {"heightmaps/pngsuite/basi0g16.png", 65535, 0, 65535, 36969.795},
        {"heightmaps/pngsuite/basn0g01.png", 1, 0, 1, 0.488},
        {"heightmaps/pngsuite/basn0g04.png", 15, 0, 14, 7},
        {"heightmaps/pngsuite/basn0g08.png", 255, 0, 255, 127.008},
        {"heightmaps/pngsuite/basn0g16.png", 65535, 0, 65535, 36969.795},
        {"heightmaps/pngsuite/g03n0g16.png", 65535, 0, 65535, 43704.557},
        {"heightmaps/pngsuite/g25n0g16.png", 65535, 0, 65535, 20104.729},
        {"heightmaps/pngsuite/tbwn0g16.png", 65535, 2023, 65278, 27141.264},
        {"heightmaps/raylib_heightmap.png", 255, 0, 255, 79.594},
        {"heightmaps/terragen_257.ter", 0, -78.987, 874.531, 206.06},
        {"heightmaps/terrain_rgba_half_zip.exr", 1000, 0.002, 1000, 502.47},
        /* Of these, the first band. */
        {"heightmaps/pngsuite/basn2c16.png", -65535, 0, 65535, 32767.5},
        {"heightmaps/pngsuite/basn4a16.png", -65535, 0, 63420, 32463.797},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = test_data_path(files[i].name);
        g_autoptr(TarnGraph) graph = project_from(path);
        test_set(&graph, "dem.band=%d", files[i].white < 0);
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        g_autoptr(TestField) valid = on_own_grid(graph, "dem.valid");
        double sum = 0;
        double count = 0;
        for (size_t k = 0; k < test_count(heights); k++) {
            sum += heights->samples[k] * valid->samples[k];
            count += valid->samples[k];
        }
        double unit = files[i].white ? fabs(files[i].white) / 1000 : 1;
        double tolerance = MAX(files[i].tolerance, 0.01);
        assert_near(test_summary(heights).least * unit, files[i].least, tolerance);
        assert_near(test_summary(heights).most * unit, files[i].most, tolerance);
        assert_near(sum / count * unit, files[i].mean, tolerance);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_png_gives_its_stored_values),
        cmocka_unit_test(coded_colours_are_told_from_a_picture),
        cmocka_unit_test(raw_layouts_are_worked_out),
        cmocka_unit_test(signed_raw_is_never_misread_in_silence),
        cmocka_unit_test(half_floats_are_read_or_named),
        cmocka_unit_test(a_tiff_whose_zero_is_white_keeps_its_values),
        cmocka_unit_test(signed_bytes_keep_their_sign),
        cmocka_unit_test(raw_layouts_can_be_overruled),
        cmocka_unit_test(smoothing_cures_8_bit_steps),
        cmocka_unit_test(no_sentinel_becomes_a_pit),
        cmocka_unit_test(values_from_0_to_1_get_a_range),
        cmocka_unit_test(tiles_join_in_every_order),
        cmocka_unit_test(a_tile_finds_its_neighbours_and_they_pack),
        cmocka_unit_test(web_tiles_know_their_place),
        cmocka_unit_test(lidar_gives_the_ground),
        cmocka_unit_test(the_disk_gives_what_memory_gives),
        cmocka_unit_test(real_rasters_have_their_true_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
