/* What the build suites share: building in this process, and reading the files back. PNG is read by
 * libpng, which has no part in writing it. */
#pragma once

#include "tests/support/files.h"

#include "core/build/build.h"

#include <png.h>
#include <string.h>

/* settings holds the members of the profile's parameters, as JSON. Returns the manifest. */
static inline GVariant *try_build(const TarnGraph *graph, const char *folder, const char *settings,
                                  GError **error)
{
    g_autofree char *json = g_strdup_printf("{%s}", settings);
    g_autoptr(GVariant) values = tarn_json_parse(json, -1, NULL);
    assert_non_null(values);
    g_autoptr(TarnNode) profile = tarn_profile_new(NULL);
    for (size_t i = 0; i < tarn_value_length(values); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(values, i, &key);
        tarn_node_put_param(profile, key, value);
    }
    tarn_node_seal(profile);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnBuild) build = tarn_build_begin(
        graph, shelf, &(TarnBuildOrder){profile, folder, .recalls_range = true}, error);
    while (build && !tarn_build_is_over(build))
        if (!tarn_build_step(build, test_engine(), &(TarnRequest){0}, error))
            return NULL;
    return build ? g_variant_ref(tarn_build_manifest(build)) : NULL;
}

static inline GVariant *build(const TarnGraph *graph, const char *folder, const char *settings)
{
    g_autoptr(GError) error = NULL;
    GVariant *manifest = try_build(graph, folder, settings, &error);
    assert_no_error(error);
    return manifest;
}

static inline void assert_refused(const TarnGraph *graph, const char *settings, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(try_build(graph, "refused", settings, &error));
    test_assert_contains(error->message, cause);
    assert_int_equal(count_entries("refused"), 0);
}

/* The value at a path such as "unreal.scale.2". */
static inline GVariant *value_at(GVariant *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step && json; step++)
        json = tarn_value_is_list(json) ? tarn_list_get(json, g_ascii_strtoull(*step, NULL, 10))
                                        : tarn_object_get(json, *step);
    if (!json)
        test_fail("the manifest has no %s", path);
    return json;
}

static inline double number_at(GVariant *json, const char *path)
{
    return tarn_value_as_number(value_at(json, path));
}

static inline const char *text_at(GVariant *json, const char *path)
{
    return g_variant_get_string(value_at(json, path), NULL);
}

/* A file's own numbers, in its own order of rows. */
typedef struct {
    int width, height, channels, bits;
    double *values;
} Image;

static inline void image_free(Image *image)
{
    g_free(image->values);
    g_free(image);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

static inline Image *image_new(int width, int height, int channels, int bits)
{
    Image image = {width, height, channels, bits,
                   g_new0(double, (size_t)width *(size_t)height *(size_t)channels)};
    return g_memdup2(&image, sizeof image);
}

static inline double *pixel(const Image *image, int column, int row)
{
    return image->values +
           ((size_t)row * (size_t)image->width + (size_t)column) * (size_t)image->channels;
}

static inline Image *read_png(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        test_fail("there is no %s", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_benign_errors(png, 0);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    Image *image =
        image_new((int)png_get_image_width(png, info), (int)png_get_image_height(png, info),
                  png_get_channels(png, info), png_get_bit_depth(png, info));
    for (int row = 0; row < image->height; row++) {
        const uint8_t *bytes = png_get_rows(png, info)[row];
        for (size_t i = 0; i < (size_t)image->width * (size_t)image->channels; i++)
            pixel(image, 0, row)[i] =
                image->bits == 16 ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
    }
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    return image;
}

/* Square, of 16 bits, little-endian. */
static inline Image *read_raw(const char *path)
{
    g_autoptr(GBytes) file = contents_of(path);
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    size_t side = (size_t)lround(sqrt((double)g_bytes_get_size(file) / 2));
    assert_int_equal(2 * side * side, g_bytes_get_size(file));
    Image *image = image_new((int)side, (int)side, 1, 16);
    for (size_t i = 0; i < side * side; i++)
        image->values[i] = bytes[2 * i] | bytes[2 * i + 1] << 8;
    return image;
}
