/* PNG, compressed on all cores. Runs of rows are deflated apart and joined into one stream, as pigz
 * does it. Their length follows from the width alone, so the bytes are the same on any machine. */
#include "core/io/write/encoder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

enum { RUN_SAMPLES = 1 << 18, FILTER_SUB = 1, FILTER_PAETH = 4 };

typedef struct Png Png;

typedef struct {
    Png *png;
    float *samples; /* each row holds its channels one after another */
    int rows;
    bool last, done;
    uint8_t *packed;
    size_t packed_bytes;
    uLong checksum;
} Run;

struct Png {
    FILE *stream;
    TarnRasterLayout layout;
    size_t pixel_bytes, row_bytes;
    int run_rows;
    Run *filling;
    GQueue runs; /* in order, not yet written */
    uLong checksum;
    int failure; /* an errno value */
};

static GMutex lock; /* guards each run's `done` */
static GCond run_done;
static int runs_under_way;

static void pack_row(const Png *self, const float *samples, uint8_t *bytes)
{
    size_t width = (size_t)self->layout.grid.width;
    bool wide = self->layout.format == TARN_FORMAT_PNG16;
    TarnLevels levels = tarn_levels(&self->layout);
    for (size_t c = 0; c < (size_t)self->layout.channels; c++, samples += width) {
        uint8_t *byte = bytes + (c << wide);
        for (size_t x = 0; x < width; x++, byte += self->pixel_bytes) {
            unsigned code = tarn_level_of(levels, samples[x]);
            byte[0] = (uint8_t)(code >> 8);
            byte[wide] = (uint8_t)code;
        }
    }
}

/* Both rows have a pixel of zeros before them. Over a row of zeros, Paeth's filter equals Sub. */
static void filter_row(const uint8_t *restrict row, const uint8_t *restrict above, size_t count,
                       size_t pixel, uint8_t *restrict filtered)
{
    for (size_t i = 0; i < count; i++) {
        int left = row[i];
        int up = above[i + pixel];
        int corner = above[i];
        int from_left = abs(up - corner);
        int from_up = abs(left - corner);
        int from_corner = abs(left + up - 2 * corner);
        int other = from_up <= from_corner ? up : corner;
        int guess = from_left <= MIN(from_up, from_corner) ? left : other;
        filtered[i] = (uint8_t)(row[i + pixel] - guess);
    }
}

static uint8_t *filter_run(const Run *run)
{
    const Png *self = run->png;
    size_t padded = self->pixel_bytes + self->row_bytes;
    size_t row_samples = (size_t)self->layout.grid.width * (size_t)self->layout.channels;
    g_autofree uint8_t *pair = g_malloc0(2 * padded);
    uint8_t *filtered = g_malloc((self->row_bytes + 1) * (size_t)run->rows);
    for (size_t y = 0; y < (size_t)run->rows; y++) {
        uint8_t *row = pair + y % 2 * padded;
        uint8_t *line = filtered + y * (self->row_bytes + 1);
        pack_row(self, run->samples + y * row_samples, row + self->pixel_bytes);
        line[0] = y ? FILTER_PAETH : FILTER_SUB;
        filter_row(row, pair + (1 - y % 2) * padded, self->row_bytes, self->pixel_bytes, line + 1);
    }
    return filtered;
}

static void compress_run(void *data, void *unused)
{
    Run *run = data;
    g_autofree uint8_t *filtered = filter_run(run);
    g_clear_pointer(&run->samples, g_free);
    z_stream stream = {.next_in = filtered,
                       .avail_in = (uInt)((run->png->row_bytes + 1) * (size_t)run->rows)};
    run->checksum = adler32(1, filtered, stream.avail_in);
    /* Terrain has few repeats to search for, so Z_RLE is several times faster and no larger. */
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        g_error("out of memory for zlib");
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + 16;
    stream.next_out = run->packed = g_malloc(stream.avail_out);
    deflate(&stream, run->last ? Z_FINISH : Z_SYNC_FLUSH);
    run->packed_bytes = stream.total_out;
    deflateEnd(&stream);

    g_atomic_int_add(&runs_under_way, -1);
    g_mutex_lock(&lock);
    run->done = true;
    g_cond_broadcast(&run_done);
    g_mutex_unlock(&lock);
}

static int most_runs(void)
{
    return 2 * (int)g_get_num_processors();
}

static void *start_pool(void *unused)
{
    return g_thread_pool_new(compress_run, NULL, (int)g_get_num_processors(), FALSE, NULL);
}

/* When the pool has enough to do, as with many files at once, the caller does the work. */
static void submit_run(Png *self)
{
    static GOnce pool = G_ONCE_INIT;
    Run *run = g_steal_pointer(&self->filling);
    g_queue_push_tail(&self->runs, run);
    if (g_atomic_int_add(&runs_under_way, 1) >= most_runs() || run->last)
        compress_run(run, NULL);
    else
        g_thread_pool_push(g_once(&pool, start_pool, NULL), run, NULL);
}

static void put(Png *self, const void *data, size_t size)
{
    if (!self->failure && fwrite(data, 1, size, self->stream) != size)
        self->failure = errno;
}

static void put_chunk(Png *self, const char *type, const void *data, size_t size)
{
    uint32_t length = GUINT32_TO_BE((uint32_t)size);
    uint32_t sum = (uint32_t)crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)size);
    sum = GUINT32_TO_BE(sum);
    put(self, &length, sizeof length);
    put(self, type, 4);
    put(self, data, size);
    put(self, &sum, sizeof sum);
}

static bool is_done(const Run *run, bool wait)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (wait && !run->done)
        g_cond_wait(&run_done, &lock);
    return run->done;
}

/* Writes the runs that are done, and waits until no more than most_left are not. */
static void put_runs(Png *self, int most_left)
{
    while (self->runs.head && is_done(self->runs.head->data, (int)self->runs.length > most_left)) {
        Run *run = g_queue_pop_head(&self->runs);
        put_chunk(self, "IDAT", run->packed, run->packed_bytes);
        self->checksum = adler32_combine(self->checksum, run->checksum,
                                         (z_off_t)(self->row_bytes + 1) * run->rows);
        g_free(run->packed);
        g_free(run);
    }
}

static void put_start(Png *self)
{
    static const uint8_t colour_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint32_t sides[] = {GUINT32_TO_BE((uint32_t)self->layout.grid.width),
                        GUINT32_TO_BE((uint32_t)self->layout.grid.height)};
    uint8_t header[13] = {[8] = self->layout.format == TARN_FORMAT_PNG16 ? 16 : 8,
                          [9] = colour_types[self->layout.channels]};
    memcpy(header, sides, sizeof sides);
    put(self, "\x89PNG\r\n\x1a\n", 8);
    put_chunk(self, "IHDR", header, sizeof header);
    put_chunk(self, "IDAT", "\x78\x01", 2); /* zlib's header */
}

static void *create_png(const char *path, const TarnRasterLayout *layout, GError **error)
{
    FILE *stream = g_fopen(path, "wb");
    if (!stream) {
        tarn_codec_fail(error, g_strerror(errno));
        return NULL;
    }
    size_t pixel_bytes = (size_t)layout->channels << (layout->format == TARN_FORMAT_PNG16);
    Png *self = g_new(Png, 1);
    *self = (Png){stream,
                  *layout,
                  pixel_bytes,
                  pixel_bytes * (size_t)layout->grid.width,
                  CLAMP(RUN_SAMPLES / (layout->grid.width * layout->channels), 8, 4096),
                  .checksum = 1};
    put_start(self);
    return self;
}

static bool write_png(void *writer, float *const *planes, int first_row, int rows, GError **error)
{
    Png *self = writer;
    size_t width = (size_t)self->layout.grid.width;
    size_t channels = (size_t)self->layout.channels;
    for (int row = 0; row < rows && !self->failure; row++) {
        if (!self->filling) {
            self->filling = g_new(Run, 1);
            *self->filling = (Run){self, g_new(float, width *channels *(size_t)self->run_rows)};
        }
        Run *run = self->filling;
        for (size_t c = 0; c < channels; c++)
            memcpy(run->samples + ((size_t)run->rows * channels + c) * width,
                   planes[c] + (size_t)row * width, width * sizeof(float));
        run->last = first_row + row + 1 == self->layout.grid.height;
        if (++run->rows == self->run_rows || run->last) {
            submit_run(self);
            put_runs(self, most_runs());
        }
    }
    return !self->failure || tarn_codec_fail(error, g_strerror(self->failure));
}

static bool close_png(void *writer, GError **error)
{
    g_autofree Png *self = writer;
    if (self->filling)
        g_free(self->filling->samples);
    g_free(self->filling);
    put_runs(self, 0);
    uint32_t checksum = GUINT32_TO_BE((uint32_t)self->checksum);
    put_chunk(self, "IDAT", &checksum, sizeof checksum);
    put_chunk(self, "IEND", "", 0);
    if (fclose(self->stream) != 0 && !self->failure)
        self->failure = errno;
    return !self->failure || tarn_codec_fail(error, g_strerror(self->failure));
}

const TarnEncoder tarn_png_encoder = {create_png, write_png, close_png};
