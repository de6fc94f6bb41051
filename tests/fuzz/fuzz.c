/* libFuzzer's entry points. TARN_FUZZ names the target; without it, the names are listed. With
 * TARN_FUZZ_SEEDS, the target's seeds are written to that folder instead; and with
 * TARN_FUZZ_DRAWS, the inputs that libFuzzer draws are, without being run. Files go to TMPDIR. */
#include "tests/fuzz/fuzz.h"

#include "core/base/confine.h"
#include "core/base/new_file.h"
#include "nodes/nodes.h"

#include <errno.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const FuzzTarget *target;
static const char *collection; /* the folder that inputs are written to; or NULL */

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *stream = fopen(path, "wbe");
    if (!stream || (size && fwrite(data, size, 1, stream) != 1) || fclose(stream) != 0)
        g_error("Cannot write %s: %s", path, g_strerror(errno));
}

void fuzz_seed(const void *data, size_t size)
{
    static int count;
    g_autofree char *path = g_strdup_printf("%s/%04d", collection, count++);
    write_file(path, data, size);
}

void fuzz_seed_text(const char *text)
{
    fuzz_seed(text, strlen(text));
}

void fuzz_seed_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tarn_file_read(path, &error);
    g_assert_no_error(error);
    fuzz_seed(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

const char *fuzz_path(const char *name)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
    return g_intern_string(path);
}

const char *fuzz_write(const char *name, const void *data, size_t size)
{
    write_file(fuzz_path(name), data, size);
    return fuzz_path(name);
}

/* json-glib leaks what it has read before a syntax error. */
gboolean __real_json_parser_load_from_data(void *, const char *, gssize, GError **);
gboolean __wrap_json_parser_load_from_data(void *parser, const char *text, gssize length,
                                           GError **error)
{
    __lsan_disable();
    gboolean loaded = __real_json_parser_load_from_data(parser, text, length, error);
    __lsan_enable();
    return loaded;
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    const FuzzTarget *lists[] = {fuzz_project_targets, fuzz_part_targets, fuzz_raster_targets,
                                 fuzz_shape_targets};
    const char *name = g_getenv("TARN_FUZZ");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const FuzzTarget *it = lists[i]; it->name; it++)
            if (!name)
                puts(it->name);
            else if (g_str_equal(name, it->name))
                target = it;
    if (name && !target)
        fprintf(stderr, "There is no target %s.\n", name);
    if (!target)
        exit(name ? 2 : 0);

    tarn_forbid_sockets(); /* input may spell an address, and find a hole in our guards */
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    g_random_set_seed(1);
    tarn_nodes_register();
    if ((collection = g_getenv("TARN_FUZZ_SEEDS"))) {
        target->make_seeds();
        exit(0);
    }
    collection = g_getenv("TARN_FUZZ_DRAWS");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *copy = g_malloc0(size + 1);
    if (size)
        memcpy(copy, data, size);
    g_random_set_seed(1); /* new ids are random */
    if (collection)
        fuzz_seed(copy, size);
    else
        target->run(copy, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    enum { WINDOW = 16 };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool keeps_form = g_rand_int_range(random, 0, 8) > 0;
    if (keeps_form && target->input == FUZZ_OFFSETS && size > WINDOW) {
        gint32 at = g_rand_int_range(random, 0, (gint32)size - WINDOW + 1);
        for (int i = 0; i < 8 && !data[at] && !data[at + WINDOW - 1];
             i++) /* padding, most likely */
            at = g_rand_int_range(random, 0, (gint32)size - WINDOW + 1);
        LLVMFuzzerMutate(data + at, WINDOW, WINDOW);
        return size;
    }
    size_t changed =
        keeps_form && target->input == FUZZ_JSON ? fuzz_mutate_json(data, size, room, random) : 0;
    return changed ? changed : LLVMFuzzerMutate(data, size, room);
}
