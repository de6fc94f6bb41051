/* Raster files, through all that reads them: imports, stamps, brushes and palettes. */
#include "tests/fuzz/fuzz.h"

#include "core/io/raster.h"
#include "core/io/source.h"
#include "core/io/tiles.h"
#include "core/paint/brush.h"
#include "nodes/colour/photo_palette.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { SIDE = 12 };

/* A header may promise any size. Large ones are slow, not wrong, and tests/limits has them. */
static void read_raster(const char *name, const char *data, size_t size)
{
    enum { MOST_SAMPLES = 1 << 14 };
    const char *path = fuzz_write(name, data, size);
    g_autoptr(TarnSource) source = tarn_source_open(path, NULL, NULL);
    if (!source || tarn_grid_count(source->info.grid) > MOST_SAMPLES)
        return;
    fuzz_import(path);
    g_autoptr(GVariant) palette =
        source->info.colours[0] ? tarn_palette_from_photo(path, 4, NULL) : NULL;
    g_autoptr(TarnGround) brush = tarn_brush_image_read(path, NULL);
}

static float land(int index)
{
    int row = index / SIDE;
    return 100 + 7.5f * (float)(index % SIDE) + (float)(row * row);
}

static const char *write_land(TarnRasterFormat format, int channels, const char *crs)
{
    float samples[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        samples[i] = land(i);
    TarnWorld world = {{110, 110}, {SIDE, SIDE}, .georeference = {crs, {5e5, 4e6}, 1}};
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(fuzz_path("seed"), NULL);
    g_autoptr(TarnRasterWriter) writer = tarn_raster_writer_new(
        file, &(TarnRasterLayout){format, world.samples, channels, 0, 400, &world}, NULL);
    g_assert_true(writer &&
                  tarn_raster_writer_add(writer, (float *[]){samples, samples, samples, samples},
                                         SIDE, NULL) &&
                  tarn_raster_writer_finish(writer, NULL) && tarn_new_file_commit(file, NULL));
    return fuzz_path("seed");
}

static void seed_raw(void)
{
    fuzz_seed_file(write_land(TARN_FORMAT_R16, 1, NULL));
    fuzz_seed_file(write_land(TARN_FORMAT_F32, 1, NULL));
}

/* The ending is a hint, and the first byte chooses it. */
static void run_raw(const char *data, size_t size)
{
    static const char *const names[] = {"a.raw", "a.r16", "a.r32", "a.r8", "a.f16"};
    const char *path = fuzz_write(names[(uint8_t)*data % G_N_ELEMENTS(names)], data, size);
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, NULL);
}

static void seed_png(void)
{
    fuzz_seed_file(write_land(TARN_FORMAT_PNG16, 1, NULL));
    fuzz_seed_file(write_land(TARN_FORMAT_PNG8, 3, NULL));
    fuzz_seed_file(write_land(TARN_FORMAT_PNG8, 4, NULL));
}

/* With each chunk's checksum put right, or libpng would refuse every mutation. */
static void run_png(const char *data, size_t size)
{
    g_autofree uint8_t *file = g_memdup2(data, size + 1);
    for (size_t at = 8, length = 0; at + 12 <= size; at += length + 12) {
        uint32_t word = 0;
        memcpy(&word, file + at, sizeof word);
        if ((length = GUINT32_FROM_BE(word)) > size - at - 12)
            break;
        word = GUINT32_TO_BE((uint32_t)crc32(0, file + at + 4, (uInt)length + 4));
        memcpy(file + at + 8 + length, &word, sizeof word);
    }
    read_raster("11_385_803.png", (char *)file, size);
}

static void seed_exr(void)
{
    fuzz_seed_file(write_land(TARN_FORMAT_EXR, 1, NULL));
    fuzz_seed_file(write_land(TARN_FORMAT_EXR, 4, NULL));
}

static void run_exr(const char *data, size_t size)
{
    read_raster("a.exr", data, size);
}

static void seed_tiff(void)
{
    fuzz_seed_file(write_land(TARN_FORMAT_TIFF, 1, "EPSG:32611"));
    fuzz_seed_file(write_land(TARN_FORMAT_TIFF, 4, "EPSG:3857"));
}

static void run_tiff(const char *data, size_t size)
{
    read_raster("a.tif", data, size);
}

#define PUT(offset, type, ...)                                                                     \
    memcpy(file + (offset), (type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__})

static void seed_terragen(void)
{
    char file[48 + 2 * SIDE * SIDE] = "TERRAGENTERRAIN SIZE....SCAL............ALTW";
    PUT(20, uint16_t, SIDE - 1, 0);
    PUT(28, float, 30, 30, 30);
    PUT(44, int16_t, 100, 3);
    for (int i = 0; i < SIDE * SIDE; i++)
        PUT(48 + 2 * i, int16_t, (int16_t)land(i));
    fuzz_seed(file, sizeof file);
}

static void run_terragen(const char *data, size_t size)
{
    read_raster("a.ter", data, size);
}

/* Text lets a mutation reach any georeference, and so tests what we make of one. */
static void seed_grid(void)
{
    fuzz_seed_text("ncols 3\nnrows 2\nxllcorner 11.5\nyllcorner 47.25\ncellsize 0.001\n"
                   "NODATA_value -9999\n1 2 -9999\n4.5 5 6\n");
    fuzz_seed_text("<VRTDataset rasterXSize='4' rasterYSize='3'><SRS>EPSG:3857</SRS>"
                   "<GeoTransform>5e5, 10, 1, 4e6, 1, -10</GeoTransform>"
                   "<VRTRasterBand dataType='Int16' band='1'><UnitType>ft</UnitType>"
                   "<Scale>2</Scale><Offset>5</Offset></VRTRasterBand></VRTDataset>");
}

static void run_grid(const char *data, size_t size)
{
    read_raster("a.asc", data, size);
}

static void seed_las(void)
{
    enum { COUNT = 30, START = 375 + 54 + 16, BYTES = 30 };
    for (uint8_t format = 1; format <= 6; format += 5) {
        char file[START + COUNT * BYTES] = "LASF";
        PUT(24, uint8_t, 1, format < 6 ? 2 : 4);
        PUT(94, uint16_t, 375, START, 0, 1, 0);
        PUT(104, uint8_t, format, BYTES);
        PUT(format < 6 ? 107 : 247, uint32_t, COUNT);
        PUT(131, double, 0.01, 0.01, 0.01, 5e5, 4e6, 0);
        PUT(375 + 2, char, "LASF_Projection");
        PUT(375 + 18, uint16_t, format < 6 ? 34735 : 2112, 16);
        if (format < 6)
            PUT(375 + 54, uint16_t, 1, 1, 0, 1, 3076, 0, 1, 9002);
        else
            PUT(375 + 54, char, "vert_cs[unit[,2");
        for (int i = 0; i < COUNT; i++) {
            PUT(START + i * BYTES, int32_t, i % 6 * 110, i / 6 * 90, (int32_t)land(i));
            PUT(START + i * BYTES + 14, uint8_t, 9, 2, 2);
        }
        fuzz_seed(file, sizeof file);
    }
}

static void run_las(const char *data, size_t size)
{
    read_raster("a.las", data, size);
}

/* The names of a mosaic's tiles, a line each. The first is the one that was chosen. */
static void seed_tiles(void)
{
    fuzz_seed_text("h_x0_y0.r8\nh_x1_y0.r8\nh_x0_y-1.r8");
    fuzz_seed_text("t_3_4.r8\nt_3_5.r8\nN47E011.r8");
}

static void run_tiles(const char *data, size_t size)
{
    g_auto(GStrv) names = g_strsplit(data, "\n", 5);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!strchr(*name, '/') && tarn_path_has_ending(*name, ".r8") &&
            g_file_set_contents_full(path, "\1\2\3\4", 4, 0, 0600, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_autoptr(TarnSource) source =
        paths->len
            ? tarn_source_open(paths->pdata[0], &(TarnReadOptions){.with_neighbours = true}, NULL)
            : NULL;
    for (guint i = 0; i < paths->len; i++)
        remove(paths->pdata[i]);
    remove(folder);
}

const FuzzTarget fuzz_raster_targets[] = {
    {"raw", FUZZ_BYTES, seed_raw, run_raw},
    {"png", FUZZ_OFFSETS, seed_png, run_png},
    {"exr", FUZZ_OFFSETS, seed_exr, run_exr},
    {"tiff", FUZZ_OFFSETS, seed_tiff, run_tiff},
    {"terragen", FUZZ_OFFSETS, seed_terragen, run_terragen},
    {"grid", FUZZ_BYTES, seed_grid, run_grid},
    {"las", FUZZ_OFFSETS, seed_las, run_las},
    {"tiles", FUZZ_BYTES, seed_tiles, run_tiles},
    {0},
};
