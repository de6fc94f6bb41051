#include "core/io/samples/sheet.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

size_t tarn_sheet_most_in_memory = (size_t)2100 * 2100;

struct TarnSheet {
    TarnGrid grid;
    float *samples; /* or else */
    int file;
    int fault; /* the first errno */
};

static int open_scratch(const char *folder, size_t bytes)
{
    g_autofree char *path = g_build_filename(folder, "tarn-import-XXXXXX", NULL);
    g_mkdir_with_parents(folder, 0700);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return -1;
    g_unlink(path);
    int code = posix_fallocate(file, 0, (off_t)bytes);
    if (code)
        close(file);
    errno = code;
    return code ? -1 : file;
}

TarnSheet *tarn_sheet_new(TarnGrid grid, GError **error)
{
    TarnSheet sheet = {grid, .file = -1};
    size_t bytes = tarn_grid_count(grid) * sizeof(float);
    if (tarn_grid_count(grid) <= tarn_sheet_most_in_memory) {
        sheet.samples = g_malloc0(bytes);
        return g_memdup2(&sheet, sizeof sheet);
    }
    /* The cache comes before /tmp, which is often memory. */
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "tarn", NULL);
    if (!g_getenv("TMPDIR"))
        sheet.file = open_scratch(cache, bytes);
    if (sheet.file < 0 && (sheet.file = open_scratch(g_get_tmp_dir(), bytes)) < 0) {
        tarn_fail(error,
                  _("%zu MiB of scratch space for it cannot be had in %s (%s). Make room, or set "
                    "TMPDIR to another folder"),
                  (bytes >> 20) + 1, g_get_tmp_dir(), g_strerror(errno));
        return NULL;
    }
    return g_memdup2(&sheet, sizeof sheet);
}

void tarn_sheet_free(TarnSheet *sheet)
{
    if (sheet->file >= 0)
        close(sheet->file);
    g_free(sheet->samples);
    g_free(sheet);
}

TarnGrid tarn_sheet_grid(const TarnSheet *sheet)
{
    return sheet->grid;
}

size_t tarn_sheet_weight(const TarnSheet *sheet)
{
    enum { DISK_IS_CHEAPER_BY = 64 };
    return tarn_grid_count(sheet->grid) * sizeof(float) / (sheet->samples ? 1 : DISK_IS_CHEAPER_BY);
}

static void move_run(TarnSheet *sheet, size_t first, float *samples, size_t count, bool writing)
{
    if (sheet->samples) {
        float *own = sheet->samples + first;
        memcpy(writing ? own : samples, writing ? samples : own, count * sizeof(float));
        return;
    }
    char *bytes = (char *)samples;
    off_t offset = (off_t)(first * sizeof(float));
    for (size_t left = count * sizeof(float); left > 0;) {
        ssize_t moved = writing ? pwrite(sheet->file, bytes, left, offset)
                                : pread(sheet->file, bytes, left, offset);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0) {
            g_atomic_int_set(&sheet->fault, moved < 0 ? errno : EIO);
            if (!writing)
                memset(bytes, 0, left);
            return;
        }
        bytes += moved;
        offset += moved;
        left -= (size_t)moved;
    }
}

static void move(TarnSheet *sheet, TarnRect rect, float *samples, size_t stride, bool writing)
{
    g_assert(tarn_rect_contains(tarn_grid_rect(sheet->grid), rect));
    size_t width = (size_t)sheet->grid.width;
    size_t first = (size_t)rect.y * width + (size_t)rect.x;
    if (rect.width == sheet->grid.width && stride == width)
        move_run(sheet, first, samples, tarn_rect_count(rect), writing);
    else
        for (size_t row = 0; row < (size_t)rect.height; row++)
            move_run(sheet, first + row * width, samples + row * stride, (size_t)rect.width,
                     writing);
}

float *tarn_sheet_get(const TarnSheet *sheet, TarnRect rect)
{
    float *samples = g_new(float, tarn_rect_count(rect));
    move((TarnSheet *)sheet, rect, samples, (size_t)rect.width, false);
    return samples;
}

void tarn_sheet_put(TarnSheet *sheet, TarnRect rect, const float *samples, size_t stride)
{
    move(sheet, rect, (float *)samples, stride, true);
}

bool tarn_sheet_check(const TarnSheet *sheet, GError **error)
{
    int fault = g_atomic_int_get(&sheet->fault);
    return !fault || tarn_fail(error, _("its scratch file failed (%s)"), g_strerror(fault));
}

bool tarn_next_band(TarnRect rect, TarnRect *band)
{
    enum { SAMPLES = 1 << 19 };
    int y = band->height ? band->y + band->height : rect.y;
    *band = (TarnRect){rect.x, y, rect.width,
                       MIN(MAX(SAMPLES / rect.width, 1), rect.y + rect.height - y)};
    return band->height > 0;
}
