/* The spatial index that kernels read: for each square of samples, the pieces that can reach it. */
#include "nodes/paths/pieces.h"

#include <string.h>

enum {
    MOST_BUFFER_BYTES = 96 << 20, /* every device binds 128 MiB */
    MOST_IN_A_BIN = 14000,        /* lavapipe ends longer loops */
    MOST_BINS = 1 << 18,
};

/* What a kernel's arguments start with. */
typedef struct {
    int32_t first[2]; /* the first bin's first sample */
    int32_t columns;
    int32_t shift; /* a bin's side is 1 << shift samples */
} Layout;

typedef struct {
    guint32 bin, piece;
    float least_m; /* how near the piece may come to a sample of the bin */
} Entry;

typedef struct {
    Layout layout;
    int rows;
    float step_m[2];
    Entry *entries;
    size_t count, room;
    guint32 *starts;
    float *nearest_m; /* if only the nearest counts: no sample of the bin is farther from it */
} Bins;

static Bins lay_out(const TarnRun *run, TarnRect rect, double reach_m)
{
    Bins bins = {{{rect.x, rect.y}},
                 .step_m = {(float)tarn_world_step_m(run->world, run->grid, 0),
                            (float)tarn_world_step_m(run->world, run->grid, 1)}};
    int shift = 0;
    while (shift < 12 && (tarn_rect_count(rect) >> 2 * shift > MOST_BINS ||
                          (1 << shift) * (double)bins.step_m[0] < reach_m / 3))
        shift++;
    bins.layout.shift = shift;
    bins.layout.columns = ((rect.width - 1) >> shift) + 1;
    bins.rows = ((rect.height - 1) >> shift) + 1;
    return bins;
}

static void add_entry(Bins *bins, Entry entry)
{
    if (bins->count == bins->room) {
        bins->room = MAX(2 * bins->room, 1024);
        bins->entries = g_renew(Entry, bins->entries, bins->room);
    }
    bins->entries[bins->count++] = entry;
}

/* Works in metres east and south of the piece's start. */
static void place_piece(Bins *bins, const TarnPiece *piece, guint32 number, float reach_m)
{
    const float chord[] = {piece->chord[0], -piece->chord[1]};
    int side = 1 << bins->layout.shift;
    float middle[2]; /* of the first bin */
    float size[2];
    int range[2][2];
    for (int axis = 0; axis < 2; axis++) {
        double samples = (double)bins->layout.first[axis] - piece->sample[axis] + (side - 1) / 2.0;
        middle[axis] =
            (float)(samples * bins->step_m[axis] + (axis ? piece->start[1] : -piece->start[0]));
        size[axis] = (float)side * bins->step_m[axis];
    }
    float radius = (float)(side - 1) / 2 * hypotf(bins->step_m[0], bins->step_m[1]) + 0.1f;
    for (int axis = 0; axis < 2; axis++) {
        float last = (float)(axis ? bins->rows : bins->layout.columns) - 1;
        float low = (MIN(chord[axis], 0) - reach_m - radius - middle[axis]) / size[axis];
        float high = (MAX(chord[axis], 0) + reach_m + radius - middle[axis]) / size[axis];
        range[axis][0] = (int)CLAMP(ceilf(low), 0, last + 1);
        range[axis][1] = (int)CLAMP(floorf(high), -1, last);
    }
    float per_square = 1 / MAX(chord[0] * chord[0] + chord[1] * chord[1], 1e-12f);
    for (int row = range[1][0]; row <= range[1][1]; row++)
        for (int column = range[0][0]; column <= range[0][1]; column++) {
            float x = middle[0] + (float)column * size[0];
            float y = middle[1] + (float)row * size[1];
            float t = CLAMP((x * chord[0] + y * chord[1]) * per_square, 0, 1);
            x -= t * chord[0];
            y -= t * chord[1];
            float away_m = sqrtf(x * x + y * y);
            guint32 bin = (guint32)(row * bins->layout.columns + column);
            Entry entry = {bin, number, away_m - radius - piece->bulge_m};
            if (away_m > reach_m + radius ||
                (bins->nearest_m && entry.least_m > bins->nearest_m[bin]))
                continue;
            if (bins->nearest_m)
                bins->nearest_m[bin] = MIN(bins->nearest_m[bin], away_m + radius + piece->bulge_m);
            add_entry(bins, entry);
        }
}

static bool counts(const Bins *bins, const Entry *entry)
{
    return !bins->nearest_m || entry->least_m <= bins->nearest_m[entry->bin];
}

/* A counting sort, which keeps the pieces' order. False if a bin is too full. */
static bool upload_bins(TarnRun *run, Bins *bins, TarnPass *pass)
{
    size_t count = (size_t)bins->layout.columns * (size_t)bins->rows;
    guint32 *starts = bins->starts = g_new0(guint32, count + 2);
    for (size_t i = 0; i < bins->count; i++)
        starts[bins->entries[i].bin + 2] += counts(bins, &bins->entries[i]);
    for (size_t i = 2; i < count + 2; i++) {
        if (starts[i] > MOST_IN_A_BIN)
            return false;
        starts[i] += starts[i - 1];
    }
    size_t total = starts[count + 1];
    g_autofree guint32 *sorted = g_new0(guint32, total + 1);
    for (size_t i = 0; i < bins->count; i++)
        if (counts(bins, &bins->entries[i]))
            sorted[starts[bins->entries[i].bin + 1]++] = bins->entries[i].piece;
    pass->buffers[1] = tarn_run_upload(run, starts, (count + 1) * sizeof *starts);
    pass->buffers[2] = tarn_run_upload(run, sorted, (total + 1) * sizeof *sorted);
    pass->cost = 2 + pass->cost * (float)total / (float)count;
    return true;
}

static bool holds_pieces(const Bins *bins, TarnRect block)
{
    const Layout *layout = &bins->layout;
    int west = (block.x - layout->first[0]) >> layout->shift;
    int east = (block.x + block.width - 1 - layout->first[0]) >> layout->shift;
    int last_row = (block.y + block.height - 1 - layout->first[1]) >> layout->shift;
    for (int row = (block.y - layout->first[1]) >> layout->shift; row <= last_row; row++) {
        const guint32 *starts = bins->starts + (size_t)row * (size_t)layout->columns;
        if (starts[east + 1] > starts[west])
            return true;
    }
    return false;
}

/* Lavapipe goes once through a loop's body even where it has nothing to do, so on it an empty bin
 * costs as much as one with a piece. */
static void pass_where_needed(TarnRun *run, const Bins *bins, TarnPass pass)
{
    static const TarnGrid size = {32, 32};
    TarnRect whole = pass.rect;
    pass.rect = (TarnRect){0};
    for (size_t i = 0; i < tarn_rect_tile_count(whole, size); i++) {
        TarnRect block = tarn_rect_tile(whole, size, i);
        bool needed = holds_pieces(bins, block);
        if (needed)
            pass.rect = tarn_rect_union(pass.rect, block);
        if (needed && block.x + block.width < whole.x + whole.width)
            continue;
        if (!tarn_rect_is_empty(pass.rect))
            tarn_run_pass(run, &pass);
        pass.rect = (TarnRect){0};
    }
}

/* False if the rectangle holds more than one pass can take. */
static bool try_pass(TarnRun *run, const TarnShapes *paths, const TarnPieceReach *reach,
                     TarnPass pass)
{
    g_autoptr(GArray) pieces = g_array_new(TRUE, FALSE, sizeof(TarnPiece));
    tarn_pieces_cut(run, paths, reach, pass.rect, pieces);
    if (pieces->len * sizeof(TarnPiece) > MOST_BUFFER_BYTES)
        return false;
    double mean_reach_m = 0;
    for (guint i = 0; i < pieces->len; i++)
        mean_reach_m +=
            tarn_piece_reach_m(&g_array_index(pieces, TarnPiece, i), reach) / pieces->len;

    Bins bins = lay_out(run, pass.rect, pieces->len ? mean_reach_m : INFINITY);
    size_t count = (size_t)bins.layout.columns * (size_t)bins.rows;
    g_autofree float *nearest_m = reach->nearest_m > 0 ? g_new(float, count) : NULL;
    for (size_t i = 0; nearest_m && i < count; i++)
        nearest_m[i] = INFINITY;
    bins.nearest_m = nearest_m;
    size_t most = MOST_BUFFER_BYTES / sizeof(guint32);
    for (guint i = 0; i < pieces->len && bins.count < most; i++) {
        const TarnPiece *piece = &g_array_index(pieces, TarnPiece, i);
        place_piece(&bins, piece, i, (float)tarn_piece_reach_m(piece, reach));
    }
    bool fits = bins.count < most && upload_bins(run, &bins, &pass);
    g_free(bins.entries);
    G_GNUC_UNUSED g_autofree guint32 *starts = bins.starts;
    if (!fits)
        return false;

    guint8 args[TARN_GPU_MAX_PUSH_BYTES];
    g_assert(sizeof bins.layout + pass.args.size <= sizeof args);
    memcpy(args, &bins.layout, sizeof bins.layout);
    memcpy(args + sizeof bins.layout, pass.args.data, pass.args.size);
    pass.args = (TarnBytes){args, sizeof bins.layout + pass.args.size};
    pass.buffers[0] = tarn_run_upload(run, pieces->data, (pieces->len + 1) * sizeof(TarnPiece));
    if (reach->sparse && tarn_gpu_info(run->gpu)->software)
        pass_where_needed(run, &bins, pass);
    else
        tarn_run_pass(run, &pass);
    return true;
}

void tarn_pieces_pass(TarnRun *run, const TarnShapes *paths, const TarnPieceReach *reach,
                      const TarnPass *pass)
{
    if (!tarn_run_goes_on(run) || try_pass(run, paths, reach, *pass))
        return;
    TarnRect rect = pass->rect;
    if (tarn_rect_count(rect) == 1) {
        TarnBox box = tarn_box_of_rect(run->world, run->grid, rect);
        tarn_run_fail(run,
                      _("Too many paths reach the ground at %.0f, %.0f. Lessen their falloff."),
                      box.low[0], box.low[1]);
        return;
    }
    TarnGrid half = {(rect.width + 1) / 2, (rect.height + 1) / 2};
    for (size_t i = 0; i < tarn_rect_tile_count(rect, half); i++) {
        TarnPass quarter = *pass;
        quarter.rect = tarn_rect_tile(rect, half, i);
        tarn_pieces_pass(run, paths, reach, &quarter);
    }
}
