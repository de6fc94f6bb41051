/* A dab packs its tiles, and the evaluator then unpacks them and their predecessors several times,
 * so the latest ones are kept as they were. */
#include "core/paint/packing.h"

#include "core/base/blobs.h"

#include <math.h>

enum { KEPT_TILES = 128 };

typedef struct {
    GBytes *packed; /* held, so that no other bytes get its address */
    float *values;
    size_t count;
} Kept;

static Kept kept[KEPT_TILES];
static int oldest;
G_LOCK_DEFINE_STATIC(kept);

static bool is_sound(const float *values, size_t count)
{
    size_t sound = 0;
    for (size_t i = 0; i < count; i++)
        sound += fabsf(values[i]) < 1e30f;
    return sound == count;
}

static void keep(GBytes *packed, const float *values, size_t count)
{
    Kept fresh = {g_bytes_ref(packed), g_memdup2(values, count * sizeof *values), count};
    G_LOCK(kept);
    Kept old = kept[oldest];
    kept[oldest] = fresh;
    oldest = (oldest + 1) % KEPT_TILES;
    G_UNLOCK(kept);
    g_clear_pointer(&old.packed, g_bytes_unref);
    g_free(old.values);
}

static float *recall(const GBytes *packed, size_t count)
{
    float *values = NULL;
    G_LOCK(kept);
    for (int i = 0; i < KEPT_TILES && !values; i++)
        if (kept[i].packed == packed && kept[i].count == count)
            values = g_memdup2(kept[i].values, count * sizeof *values);
    G_UNLOCK(kept);
    return values;
}

GBytes *paint_pack(const float *values, size_t count)
{
    size_t first = 0;
    while (first < count && values[first] == 0)
        first++;
    GBytes *packed = first < count ? tarn_floats_pack(values, count) : NULL;
    if (packed && is_sound(values, count))
        keep(packed, values, count);
    return packed;
}

float *paint_unpack(GBytes *packed, size_t count)
{
    g_autofree float *values = recall(packed, count);
    if (values)
        return g_steal_pointer(&values);
    values = g_new(float, count);
    if (!tarn_floats_unpack(packed, values, count) || !is_sound(values, count))
        return NULL;
    keep(packed, values, count);
    return g_steal_pointer(&values);
}
