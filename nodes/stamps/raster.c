/* The brushes that reach a rectangle are sorted into square bins, and each sample walks its bin.
 * A pass takes as many brushes as keep its loops and buffers small; the next goes on in place, so
 * the result does not depend on where the passes part. */
#include "nodes/stamps/stamps.h"

#include <float.h>
#include <string.h>

enum {
    MOST_BINS = 20000,
    MOST_ROUNDS = 20000,
    MOST_SOURCE_WORDS = 24 << 20,
    MOST_ENTRIES = 8 << 20
};

/* As in shaders/stamps/brush.glsl. */
typedef struct {
    int32_t rect[4];
    float rows[3][4];
    int32_t anchor[2];
    uint32_t source, flags;
    float falloff_m, softness, fade, coverage;
    float value, origin_m, foot_m, top_m;
} Brush;

typedef struct {
    TarnRun *run;
    int shift, columns, rows; /* of bins, whose side is 1 << shift */
    guint *counts, *rounds;
    size_t entries;
    double work;
    GArray *brushes, *words;
    GHashTable *starts; /* each source to its first word, plus one */
    bool begun;
} Batch;

static size_t count_bins(const Batch *batch)
{
    return (size_t)batch->columns * (size_t)batch->rows;
}

static TarnRect bins_of(const Batch *batch, const Brush *brush)
{
    const int32_t *rect = brush->rect;
    TarnRect whole = batch->run->rect;
    TarnRect part = tarn_rect_intersect((TarnRect){rect[0], rect[1], rect[2], rect[3]}, whole);
    int x = (part.x - whole.x) >> batch->shift;
    int y = (part.y - whole.y) >> batch->shift;
    return tarn_rect_is_empty(part)
               ? (TarnRect){0}
               : (TarnRect){x, y, ((part.x + part.width - 1 - whole.x) >> batch->shift) - x + 1,
                            ((part.y + part.height - 1 - whole.y) >> batch->shift) - y + 1};
}

#define EACH_BIN(batch, rect, bin)                                                                 \
    for (int row = (rect).y; row < (rect).y + (rect).height; row++)                                \
        for (int bin = row * (batch)->columns + (rect).x, end = (bin) + (rect).width; (bin) < end; \
             (bin)++)

/* Where each bin's list starts, one more for the last's end, and then the lists. */
static TarnBuffer *upload_bins(Batch *batch)
{
    size_t bins = count_bins(batch);
    g_autofree uint32_t *lists = g_new(uint32_t, bins + 1 + batch->entries);
    lists[0] = (uint32_t)bins + 1;
    for (size_t i = 0; i < bins; i++) {
        lists[i + 1] = lists[i] + batch->counts[i];
        batch->counts[i] = lists[i];
    }
    for (guint i = 0; i < batch->brushes->len; i++) {
        TarnRect rect = bins_of(batch, &g_array_index(batch->brushes, Brush, i));
        EACH_BIN(batch, rect, bin)
        {
            lists[batch->counts[bin]++] = i;
        }
    }
    return tarn_run_upload(batch->run, lists, (bins + 1 + batch->entries) * sizeof *lists);
}

static void draw(Batch *batch)
{
    TarnRun *run = batch->run;
    const StampArgs *own = run->args;
    int32_t args[] = {run->rect.x, run->rect.y,      batch->shift, batch->columns,
                      own->result, own->has_terrain, batch->begun};
    TarnPass pass = {
        "stamps/stamp",
        run->rect,
        {run->inputs[1], run->inputs[2], run->outputs[0], run->outputs[own->result == STAMP_APART]},
        .args = TARN_ARGS(args),
        .cost = (float)(2 + batch->work / (double)count_bins(batch))};
    pass.buffers[0] = upload_bins(batch);
    g_array_set_size(batch->brushes, MAX(batch->brushes->len, 1));
    g_array_set_size(batch->words, MAX(batch->words->len, 1));
    pass.buffers[1] =
        tarn_run_upload(run, batch->brushes->data, batch->brushes->len * sizeof(Brush));
    pass.buffers[2] = tarn_run_upload(run, batch->words->data, (size_t)batch->words->len * 4);
    tarn_run_pass(run, &pass);

    memset(batch->counts, 0, count_bins(batch) * sizeof(guint));
    memset(batch->rounds, 0, count_bins(batch) * sizeof(guint));
    g_array_set_size(batch->brushes, 0);
    g_array_set_size(batch->words, 0);
    g_hash_table_remove_all(batch->starts);
    batch->entries = 0;
    batch->work = 0;
    batch->begun = true;
}

/* Places count from a sample near the brush, so they are as exact in any part of any world. */
static Brush describe(const TarnRun *run, const StampBrush *from, const StampMark *mark)
{
    const TarnBehaviour *behaviour = &from->behaviour;
    TarnRect rect = tarn_rect_of_box(run->world, run->grid, mark->box);
    Brush brush = {{rect.x, rect.y, rect.width, rect.height},
                   .anchor = {rect.x + rect.width / 2, rect.y + rect.height / 2},
                   .flags = behaviour->shape | behaviour->writes << 8 | behaviour->combine << 16 |
                            (uint32_t)behaviour->exposed << 24,
                   (float)mark->falloff_m,
                   (float)from->softness,
                   (float)behaviour->fade,
                   (float)behaviour->coverage,
                   (float)behaviour->value,
                   .foot_m = (float)mark->extent.low.z,
                   (float)mark->extent.high.z};
    TarnBox anchor =
        tarn_box_of_rect(run->world, run->grid, (TarnRect){brush.anchor[0], brush.anchor[1], 1, 1});
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            brush.rows[i][axis] = (float)mark->to.axes[axis].v[i];
        brush.rows[i][3] = (float)(mark->to.origin.v[i] - (i < 2 ? anchor.low[i] : 0));
    }
    return brush;
}

static bool has_room(const Batch *batch, TarnRect bins, guint rounds, size_t new_words)
{
    EACH_BIN(batch, bins, bin)
    {
        if (batch->rounds[bin] + rounds > MOST_ROUNDS)
            return false;
    }
    return batch->words->len + new_words <= MOST_SOURCE_WORDS &&
           batch->entries + (batch->brushes->len + 1) * sizeof(Brush) / 4 <= MOST_ENTRIES;
}

static void add(Batch *batch, Brush brush, const StampSource *source)
{
    TarnRect bins = bins_of(batch, &brush);
    if (tarn_rect_is_empty(bins))
        return;
    guint rounds = source ? source->rounds[brush.falloff_m + brush.softness > 0] : 8;
    bool known = !source || g_hash_table_contains(batch->starts, source);
    if (batch->brushes->len && !has_room(batch, bins, rounds, known ? 0 : source->count))
        draw(batch);
    if (source && !g_hash_table_contains(batch->starts, source)) {
        g_hash_table_insert(batch->starts, (void *)source, GUINT_TO_POINTER(batch->words->len + 1));
        g_array_append_vals(batch->words, source->words, (guint)source->count);
    }
    brush.source = source ? GPOINTER_TO_UINT(g_hash_table_lookup(batch->starts, source)) - 1 : 0;
    g_array_append_val(batch->brushes, brush);
    EACH_BIN(batch, bins, bin)
    {
        batch->counts[bin]++;
        batch->rounds[bin] += rounds;
    }
    batch->entries += tarn_rect_count(bins);
    batch->work += (double)tarn_rect_count(bins) * sqrt(rounds);
}

static void add_instance(Batch *batch, const Stamps *stamps, const StampMember *member,
                         TarnBox wanted)
{
    const StampKit *kit = &g_array_index(stamps->kits, StampKit, member->kit);
    double rounding_m = FLT_EPSILON * (fabsf(member->at[0]) + fabsf(member->at[1]));
    double reach_m = kit->radius_m * member->scale + kit->margin_m + rounding_m;
    if (!tarn_box_touches(tarn_box_around(member->at[0], member->at[1], reach_m), wanted))
        return;
    const TarnInstance *instance = member->instance;
    Affine object = affine_of_instance(instance);
    for (guint i = kit->first; i < kit->first + kit->count; i++) {
        const StampBrush *from = &g_array_index(stamps->brushes, StampBrush, i);
        StampMark mark;
        if (!stamp_mark(from, &object, &mark) || !tarn_box_touches(mark.box, wanted))
            continue;
        Brush brush = describe(batch->run, from, &mark);
        brush.origin_m = (float)instance->at[2];
        add(batch, brush, from->behaviour.source ? from->behaviour.source->data : NULL);
    }
}

void stamp_rasterise(TarnRun *run)
{
    const Stamps *stamps = run->inputs[0].product->data;
    int shift = 3;
    while (tarn_rect_count(run->rect) >> 2 * shift > MOST_BINS)
        shift++;
    Batch batch = {run, shift, ((run->rect.width - 1) >> shift) + 1,
                   ((run->rect.height - 1) >> shift) + 1};
    g_autofree guint *counts = batch.counts = g_new0(guint, count_bins(&batch));
    g_autofree guint *rounds = batch.rounds = g_new0(guint, count_bins(&batch));
    g_autoptr(GArray) brushes = batch.brushes = g_array_new(FALSE, TRUE, sizeof(Brush));
    g_autoptr(GArray) words = batch.words = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GHashTable) starts = batch.starts = g_hash_table_new(NULL, NULL);
    /* A brush's rectangle is rounded outward, so it may hold a sample that its box does not. */
    TarnBox wanted =
        tarn_box_of_rect(run->world, run->grid, tarn_rect_grow(run->rect, 1, 1, run->grid));
    for (guint i = 0; i < stamps->count; i++)
        add_instance(&batch, stamps, &stamps->members[i], wanted);
    draw(&batch);
}
