#include "tests/support/files.h"

#include "core/document/project.h"

char *test_data_path(const char *name)
{
    const char *folder = g_getenv("TARN_TEST_DATA");
    g_autofree char *path = g_build_filename(folder ? folder : "", name, NULL);
    if (!folder || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        print_message("Skipped: %s is not in TARN_TEST_DATA.\n", name);
        g_clear_pointer(&path, g_free);
        skip();
    }
    return g_steal_pointer(&path);
}

void test_write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

GBytes *contents_of(const char *path)
{
    g_autoptr(GError) error = NULL;
    GBytes *bytes = tarn_file_read(path, &error);
    assert_no_error(error);
    return bytes;
}

void assert_holds(const char *path, GBytes *expected)
{
    g_autoptr(GBytes) bytes = contents_of(path);
    if (!g_bytes_equal(bytes, expected))
        test_fail("%s has other contents", path);
}

int count_entries(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (entries && g_dir_read_name(entries))
        count++;
    return count;
}

char *text_of(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, &error);
    assert_no_error(error);
    return text;
}

TarnRaster *read_raster(const char *path)
{
    g_autoptr(GError) error = NULL;
    TarnRaster *read = tarn_raster_read(path, NULL, &error);
    assert_no_error(error);
    return read;
}

TarnGraph *read_project(const char *path)
{
    g_autoptr(GError) error = NULL;
    TarnGraph *read = tarn_project_read(path, &error);
    assert_no_error(error);
    return read;
}

void write_raster(const char *path, const TarnRasterLayout *layout, float *const *planes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, &error);
    g_autoptr(TarnRasterWriter) writer = file ? tarn_raster_writer_new(file, layout, &error) : NULL;
    if (writer && tarn_raster_writer_add(writer, planes, layout->grid.height, &error) &&
        tarn_raster_writer_finish(writer, &error))
        tarn_new_file_commit(file, &error);
    assert_no_error(error);
}
