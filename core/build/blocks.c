#include "core/build/blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SIDE = 2048, USUAL_LEAST_SIDE = 256, LEAST_SIDE = 16, THREAD_MIB = 16 };

static TarnGrid blocks_of(TarnRect tile, int side)
{
    return (TarnGrid){MAX(tile.width - 2, 0) / side + 1, MAX(tile.height - 2, 0) / side + 1};
}

/* Of the build's own sheet: the others have about as many. */
static size_t count_blocks(const Contents *contents, int side)
{
    size_t count = 0;
    for (int tile = 0; tile < tarn_sheet_tile_count(&contents->sheet); tile++)
        count += tarn_grid_count(blocks_of(tarn_sheet_tile(&contents->sheet, tile), side));
    return count;
}

static uint64_t bytes_per_sample(const Contents *contents)
{
    g_autofree uint64_t *by_cut = g_new0(uint64_t, contents->cuts->len + 1);
    uint64_t most = 1;
    for (guint i = 0; i < contents->maps->len; i++) {
        const Map *map = contents->maps->pdata[i];
        guint cut = 0;
        g_ptr_array_find(contents->cuts, map->cut, &cut);
        by_cut[cut] += (uint64_t)map->planes * sizeof(float) + map->sample_bytes;
        most = MAX(most, by_cut[cut]);
    }
    return most;
}

Allowance blocks_allow(const Contents *contents, uint64_t budget_bytes, int shards)
{
    uint64_t half = CLAMP(budget_bytes / 8, (uint64_t)8 << 20, (uint64_t)512 << 20);
    uint64_t sample_bytes = bytes_per_sample(contents);
    int side = LARGEST_SIDE;
    while (side > USUAL_LEAST_SIDE && 2 * sample_bytes * (uint64_t)side * (uint64_t)side > half)
        side /= 2;
    while (side > LEAST_SIDE && count_blocks(contents, side) % (size_t)shards != 0 &&
           count_blocks(contents, side) < (size_t)shards * 4)
        side /= 2;
    uint64_t held = (uint64_t)MIN(side, tarn_grid_longer(contents->sheet.samples));
    uint64_t block_bytes = sample_bytes * held * held;
    uint64_t cores = g_get_num_processors();
    uint64_t buffers = CLAMP(half / block_bytes, 2, cores + 1);
    uint64_t threads = CLAMP((half >> 20) / THREAD_MIB, 1, cores);
    return (Allowance){side, (int)buffers, (int)threads,
                       buffers * block_bytes + (threads * THREAD_MIB << 20)};
}

TarnRect sheet_bounds(const TarnSheet *sheet)
{
    if (!tarn_sheet_is_exact(sheet))
        return tarn_grid_rect(sheet->samples);
    return (TarnRect){-(int)sheet->first[0], -(int)sheet->first[1], sheet->grid.width,
                      sheet->grid.height};
}

static void cut_tile(Cut *cut, int tile, int side)
{
    TarnRect whole = tarn_sheet_tile(&cut->sheet, tile);
    TarnGrid count = blocks_of(whole, side);
    for (int row = 0; row < count.height; row++)
        for (int column = 0; column < count.width; column++) {
            int x = column * whole.width / count.width;
            int y = row * whole.height / count.height;
            TarnRect rect = {whole.x + x, whole.y + y, (column + 1) * whole.width / count.width - x,
                             (row + 1) * whole.height / count.height - y};
            TarnRect grown = {rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2};
            Block block = {rect, tarn_rect_intersect(grown, sheet_bounds(&cut->sheet)), tile};
            g_array_append_val(cut->blocks, block);
        }
    cut->first[tile + 1] = cut->blocks->len;
}

void blocks_cut(Contents *contents, int side)
{
    for (guint i = 0; i < contents->cuts->len; i++) {
        Cut *cut = contents->cuts->pdata[i];
        g_array_set_size(cut->blocks, 0);
        for (int tile = 0; tile < tarn_sheet_tile_count(&cut->sheet); tile++)
            cut_tile(cut, tile, side);
    }
}

static char *block_path(const Scratch *scratch, const Map *map, const Block *block,
                        const char *part)
{
    return scratch_path(scratch, map->key, "%d_%d_%d_%d%s", block->rect.x, block->rect.y,
                        block->rect.width, block->rect.height, part);
}

/* Bilinear, for a sheet whose samples fall between those of its grid. */
static float *resample(const TarnSheet *sheet, TarnRect held, const float *plane)
{
    TarnRect from = tarn_sheet_to_grid(sheet, held);
    float *samples = g_new(float, tarn_rect_count(held));
    for (size_t i = 0; i < tarn_rect_count(held); i++) {
        double x =
            sheet->first[0] + (held.x + (int)(i % (size_t)held.width)) * sheet->stride[0] - from.x;
        double y =
            sheet->first[1] + (held.y + (int)(i / (size_t)held.width)) * sheet->stride[1] - from.y;
        size_t west = (size_t)x;
        size_t east = MIN(west + 1, (size_t)from.width - 1);
        const float *north = plane + (size_t)y * (size_t)from.width;
        const float *south = (int)y + 1 < from.height ? north + from.width : north;
        double upper = north[west] + (north[east] - north[west]) * (x - floor(x));
        double lower = south[west] + (south[east] - south[west]) * (x - floor(x));
        samples[i] = (float)(upper + (lower - upper) * (y - floor(y)));
    }
    return samples;
}

static void *quantise(const Contents *contents, const Map *map, float *const *planes, size_t count)
{
    uint8_t *bytes = g_malloc0(count * map->sample_bytes);
    if (map->kind == MAP_WEIGHTS)
        tarn_materials_weigh(contents->materials, planes, count, bytes);
    for (size_t i = 0; map->kind == MAP_MASK && i < count; i++)
        ((uint16_t *)(void *)bytes)[i] =
            (uint16_t)tarn_level_of((TarnLevels){0, 65535, 65535}, planes[0][i]);
    for (int c = 0; c < map->planes; c++) {
        for (size_t i = 0; map->kind == MAP_COLOUR && i < count; i++)
            bytes[4 * i + (size_t)c] =
                (uint8_t)tarn_level_of((TarnLevels){0, 255, 255}, planes[c][i]);
        for (size_t i = 0; map->kind == MAP_HOLES && i < count; i++)
            bytes[i] |= planes[c][i] >= 0.5f;
    }
    return bytes;
}

static bool measure(const Map *map, const Block *block, const float *heights, float extremes_m[2],
                    GError **error)
{
    float low = INFINITY;
    float high = -INFINITY;
    bool finite = true;
    for (int y = 0; y < block->rect.height; y++) {
        const float *row = heights +
                           (size_t)(y + block->rect.y - block->held.y) * (size_t)block->held.width +
                           (block->rect.x - block->held.x);
        for (int x = 0; x < block->rect.width; x++) {
            finite &= isfinite(row[x]) != 0;
            low = MIN(low, row[x]);
            high = MAX(high, row[x]);
        }
    }
    /* Adding zero turns -0 into 0, which would otherwise depend on the order of the blocks. */
    extremes_m[0] = low + 0.0f;
    extremes_m[1] = high + 0.0f;
    return finite || tarn_fail(error,
                               _("The output %s has heights too large to be numbers. Lower the "
                                 "gains on the way to it."),
                               map->node->id);
}

/* Blocks are not synced, for speed, so a digest at the end tells one that a crash has damaged. */
static bool put_with_digest(const Scratch *scratch, const Map *map, const Block *block,
                            const char *part, TarnBytes bytes, GError **error)
{
    g_autofree char *path = block_path(scratch, map, block, part);
    TarnKey digest = tarn_key_add(map->key, bytes.data, bytes.size);
    g_autoptr(TarnNewFile) file = scratch_begin(scratch, map->file_name, error);
    return file && tarn_new_file_write(file, bytes.data, bytes.size, error) &&
           tarn_new_file_write(file, &digest, sizeof digest, error) &&
           scratch_keep(file, path, error);
}

static GBytes *get_with_digest(const Scratch *scratch, const Map *map, const Block *block,
                               const char *part, size_t size)
{
    g_autofree char *path = block_path(scratch, map, block, part);
    g_autoptr(GBytes) bytes = tarn_file_read(path, NULL);
    if (!bytes || g_bytes_get_size(bytes) != size + sizeof(TarnKey))
        return NULL;
    const uint8_t *data = g_bytes_get_data(bytes, NULL);
    TarnKey digest = tarn_key_add(map->key, data, size);
    return memcmp(&digest, data + size, sizeof digest) == 0 ? g_steal_pointer(&bytes) : NULL;
}

bool block_store(const Scratch *scratch, const Contents *contents, const Map *map,
                 const Block *block, float *const *planes, float extremes_m[2], GError **error)
{
    g_autoptr(GPtrArray) resampled = g_ptr_array_new_with_free_func(g_free);
    for (int c = 0; c < map->planes && !tarn_sheet_is_exact(&map->cut->sheet); c++)
        g_ptr_array_add(resampled, resample(&map->cut->sheet, block->held, planes[c]));
    planes = resampled->len ? (float *const *)resampled->pdata : planes;
    size_t count = tarn_rect_count(block->held);
    if (map->kind != MAP_HEIGHTS) {
        g_autofree void *bytes = quantise(contents, map, planes, count);
        return put_with_digest(scratch, map, block, "",
                               (TarnBytes){bytes, count * map->sample_bytes}, error);
    }
    return measure(map, block, planes[0], extremes_m, error) &&
           put_with_digest(scratch, map, block, "", (TarnBytes){planes[0], count * sizeof(float)},
                           error) &&
           put_with_digest(scratch, map, block, ".range",
                           (TarnBytes){extremes_m, 2 * sizeof(float)}, error);
}

bool block_exists(const Scratch *scratch, const Map *map, const Block *block)
{
    g_autofree char *path = block_path(scratch, map, block, "");
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool block_is_whole(const Scratch *scratch, const Map *map, const Block *block)
{
    g_autoptr(GBytes) bytes =
        get_with_digest(scratch, map, block, "", tarn_rect_count(block->held) * map->sample_bytes);
    return bytes != NULL;
}

bool block_extremes(const Scratch *scratch, const Map *map, const Block *block, float extremes_m[2])
{
    g_autoptr(GBytes) bytes = get_with_digest(scratch, map, block, ".range", 2 * sizeof(float));
    if (bytes)
        memcpy(extremes_m, g_bytes_get_data(bytes, NULL), 2 * sizeof(float));
    return bytes != NULL;
}

void block_remove(const Scratch *scratch, const Map *map, const Block *block)
{
    g_autofree char *path = block_path(scratch, map, block, "");
    g_unlink(path);
}

static size_t index_in(TarnRect rect, int x, int y)
{
    return (size_t)(y - rect.y) * (size_t)rect.width + (size_t)(x - rect.x);
}

static bool read_part(const char *path, size_t sample_bytes, TarnRect held, TarnRect rect,
                      uint8_t *samples, GError **error)
{
    int descriptor = g_open(path, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor < 0)
        return tarn_fail_to_read(error, path, errno);
    TarnRect part = tarn_rect_intersect(held, rect);
    size_t size = (size_t)part.width * sample_bytes;
    int code = 0;
    for (int y = part.y; y < part.y + part.height && !code; y++) {
        ssize_t got = pread(descriptor, samples + index_in(rect, part.x, y) * sample_bytes, size,
                            (off_t)(index_in(held, part.x, y) * sample_bytes));
        code = got < 0 ? errno : (size_t)got < size ? EIO : 0;
    }
    close(descriptor);
    return code == 0 || tarn_fail_to_read(error, path, code);
}

void *blocks_read(const Scratch *scratch, const Map *map, int tile, TarnRect rect, GError **error)
{
    const Cut *cut = map->cut;
    g_autofree uint8_t *samples = g_malloc0(tarn_rect_count(rect) * map->sample_bytes);
    guint end = tile < 0 ? cut->blocks->len : cut->first[tile + 1];
    for (guint i = tile < 0 ? 0 : cut->first[tile]; i < end; i++) {
        const Block *block = cut_block(cut, i);
        if (tarn_rect_is_empty(tarn_rect_intersect(block->held, rect)))
            continue;
        g_autofree char *path = block_path(scratch, map, block, "");
        if (!read_part(path, map->sample_bytes, block->held, rect, samples, error))
            return NULL;
    }
    return g_steal_pointer(&samples);
}
