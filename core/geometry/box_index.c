/* A packed Hilbert R-tree (Kamel and Faloutsos 1993). */
#include "core/geometry/box_index.h"

enum { FAN = 8, MOST_LEVELS = 12, MOST_SCANS = 8 };

struct TarnBoxIndex {
    TarnBox *boxes; /* the leaves, then each level above them */
    guint *numbers; /* of the leaves */
    size_t starts[MOST_LEVELS + 1];
    int levels;

    /* Until it is worth building. */
    GOnce built;
    int scans;
    TarnBoxOf box_of;
    const void *data;
    guint count;
};

TarnBox tarn_box_of_rect(const TarnWorld *world, TarnGrid grid, TarnRect rect)
{
    double dx = tarn_world_step_m(world, grid, 0);
    double dy = tarn_world_step_m(world, grid, 1);
    return (TarnBox){{rect.x * dx, (grid.height - rect.y - rect.height) * dy},
                     {(rect.x + rect.width - 1) * dx, (grid.height - 1 - rect.y) * dy}};
}

TarnRect tarn_rect_of_box(const TarnWorld *world, TarnGrid grid, TarnBox box)
{
    int first[2];
    int last[2];
    for (int axis = 0; axis < 2; axis++) {
        double step_m = tarn_world_step_m(world, grid, axis);
        double low = fmax(floor(box.low[axis] / step_m), 0);
        double high = fmin(ceil(box.high[axis] / step_m), tarn_grid_side(grid, axis) - 1);
        if (low > high)
            return (TarnRect){0};
        first[axis] = (int)low;
        last[axis] = (int)high;
    }
    return (TarnRect){first[0], grid.height - 1 - last[1], last[0] - first[0] + 1,
                      last[1] - first[1] + 1};
}

static uint64_t hilbert_place(TarnBox box, TarnBox all)
{
    uint32_t at[2];
    for (int axis = 0; axis < 2; axis++) {
        double share = ((box.low[axis] + box.high[axis]) / 2 - all.low[axis]) /
                       (all.high[axis] - all.low[axis]);
        at[axis] = share > 0 ? (uint32_t)(MIN(share, 1) * 65535) : 0;
    }
    uint64_t place = 0;
    for (uint32_t bit = 1 << 15; bit; bit >>= 1) {
        uint32_t east = (at[0] & bit) != 0;
        uint32_t north = (at[1] & bit) != 0;
        place = place << 2 | (3 * east ^ north);
        if (!north) {
            uint32_t x = east ? ~at[0] : at[0];
            at[0] = east ? ~at[1] : at[1];
            at[1] = x;
        }
    }
    return place;
}

/* A radix sort by the upper halves. */
static void sort_by_place(uint64_t *order, guint count)
{
    g_autofree uint64_t *spare = g_new(uint64_t, count);
    for (int shift = 32; shift < 64; shift += 8) {
        const uint64_t *from = shift & 8 ? spare : order;
        uint64_t *to = shift & 8 ? order : spare;
        guint starts[257] = {0};
        for (guint i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (guint i = 0; i < count; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static TarnBox scan_bounds(const TarnBoxIndex *index)
{
    TarnBox all = TARN_NO_BOX;
    for (guint i = 0; i < index->count; i++)
        all = tarn_box_union(all, index->box_of(index->data, i));
    return all;
}

static void *build(void *data)
{
    TarnBoxIndex *index = data;
    guint count = index->count;
    g_atomic_int_set(&index->scans, MOST_SCANS);
    TarnBox all = scan_bounds(index);
    g_autofree uint64_t *order = g_new(uint64_t, (size_t)count + 1);
    for (guint i = 0; i < count; i++)
        order[i] = hilbert_place(index->box_of(index->data, i), all) << 32 | i;
    sort_by_place(order, count);
    for (size_t width = count; index->levels < 2 || width > 0; index->levels++) {
        index->starts[index->levels + 1] = index->starts[index->levels] + width;
        width = index->levels == 0 || width > 1 ? MAX((width + FAN - 1) / FAN, 1) : 0;
    }
    index->boxes = g_new(TarnBox, index->starts[index->levels]);
    index->numbers = g_new(guint, count);
    for (size_t i = 0; i < index->starts[index->levels]; i++)
        index->boxes[i] = i < count
                              ? index->box_of(index->data, index->numbers[i] = (guint)order[i])
                              : TARN_NO_BOX;
    for (int level = 1; level < index->levels; level++)
        for (size_t i = 0; i < index->starts[level] - index->starts[level - 1]; i++) {
            TarnBox *parent = &index->boxes[index->starts[level] + i / FAN];
            *parent = tarn_box_union(*parent, index->boxes[index->starts[level - 1] + i]);
        }
    return index;
}

TarnBoxIndex *tarn_box_index_new_lazy(TarnBoxOf box_of, const void *data, guint count)
{
    return g_memdup2(&(TarnBoxIndex){.box_of = box_of, .data = data, .count = count},
                     sizeof(TarnBoxIndex));
}

static const TarnBoxIndex *ready(const TarnBoxIndex *index)
{
    return g_once(&((TarnBoxIndex *)index)->built, build, (void *)index);
}

static TarnBox listed_box(const void *boxes, guint number)
{
    return ((const TarnBox *)boxes)[number];
}

TarnBoxIndex *tarn_box_index_new(const TarnBox *boxes, guint count)
{
    return (TarnBoxIndex *)ready(tarn_box_index_new_lazy(listed_box, boxes, count));
}

void tarn_box_index_free(TarnBoxIndex *index)
{
    g_free(index->boxes);
    g_free(index->numbers);
    g_free(index);
}

/* A drag asks each new list only a few times, and building costs as much as dozens of scans. */
static bool takes_a_scan(const TarnBoxIndex *index)
{
    int *scans = &((TarnBoxIndex *)index)->scans;
    return g_atomic_int_get(scans) < MOST_SCANS && g_atomic_int_add(scans, 1) < MOST_SCANS;
}

TarnBox tarn_box_index_bounds(const TarnBoxIndex *index)
{
    if (takes_a_scan(index))
        return scan_bounds(index);
    index = ready(index);
    return index->boxes[index->starts[index->levels - 1]];
}

static void find_below(const TarnBoxIndex *index, int level, size_t parent, TarnBox box,
                       GArray *found)
{
    size_t end = MIN((parent + 1) * FAN, index->starts[level + 1] - index->starts[level]);
    for (size_t i = parent * FAN; i < end; i++) {
        if (!tarn_box_touches(index->boxes[index->starts[level] + i], box))
            continue;
        if (level)
            find_below(index, level - 1, i, box, found);
        else
            g_array_append_val(found, index->numbers[i]);
    }
}

void tarn_box_index_find(const TarnBoxIndex *index, TarnBox box, GArray *found)
{
    g_array_set_size(found, 0);
    if (takes_a_scan(index)) {
        for (guint i = 0; i < index->count; i++)
            if (tarn_box_touches(index->box_of(index->data, i), box))
                g_array_append_val(found, i);
        return;
    }
    index = ready(index);
    find_below(index, index->levels - 1, 0, box, found);
    g_array_sort(found, compare_numbers);
}
