#include "core/mesh/samples.h"

#include "core/mesh/tin.h"
#include "core/mesh/vector.h"

Samples *samples_read(const TarnTerrain *terrain, TarnRect rect, TarnRect opening, GError **error)
{
    rect = tarn_rect_grow(rect, 1, 1, terrain->grid);
    size_t count = tarn_rect_count(rect);
    g_autoptr(Samples) samples = g_new(Samples, 1);
    *samples = (Samples){terrain, rect, opening, g_new(float, count),
                         terrain->has_holes ? g_new(float, count) : NULL};
    if (!terrain->read(terrain->data, rect, samples->heights, samples->holes, error))
        return NULL;
    bool holed = false;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(samples->heights[i])) {
            tarn_fail(
                error, _("Cannot make a mesh: the height in column %d, row %d is not a number."),
                rect.x + (int)(i % (size_t)rect.width), rect.y + (int)(i / (size_t)rect.width));
            return NULL;
        }
        holed |= samples->holes && samples->holes[i] >= 0.5f;
    }
    if (!holed)
        g_clear_pointer(&samples->holes, g_free);
    return g_steal_pointer(&samples);
}

void samples_free(Samples *samples)
{
    g_free(samples->heights);
    g_free(samples->holes);
    g_free(samples);
}

static double height_at(const Samples *samples, int x, int y)
{
    return samples->heights[samples_index(samples, x, y)];
}

TarnVertex samples_vertex(const Samples *samples, int x, int y)
{
    TarnGrid grid = samples->terrain->grid;
    double step_x = tarn_world_step_m(samples->terrain->world, grid, 0);
    double step_y = tarn_world_step_m(samples->terrain->world, grid, 1);
    int west = MAX(x - 1, 0);
    int east = MIN(x + 1, grid.width - 1);
    int north = MAX(y - 1, 0);
    int south = MIN(y + 1, grid.height - 1);
    Vector normal = vector(
        (height_at(samples, west, y) - height_at(samples, east, y)) / ((east - west) * step_x),
        (height_at(samples, x, south) - height_at(samples, x, north)) / ((south - north) * step_y),
        1);
    TarnVertex vertex = {0};
    vector_store(vector(x * step_x, (grid.height - 1 - y) * step_y, height_at(samples, x, y)),
                 vertex.at);
    vector_store(vector_unit(normal), vertex.normal);
    return vertex;
}

bool samples_cell_is_gap(const Samples *samples, int x, int y)
{
    if (!tarn_rect_is_empty(samples->opening) &&
        tarn_rect_contains(samples->opening, (TarnRect){x, y, 2, 2}))
        return true;
    for (int i = 0; samples->holes && i < 4; i++)
        if (samples->holes[samples_index(samples, x + i % 2, y + i / 2)] >= 0.5f)
            return true;
    return false;
}

SampleFooting samples_footing(const Samples *samples, int x, int y)
{
    TarnGrid grid = samples->terrain->grid;
    int gaps = 0;
    for (int i = 0; samples_have_gaps(samples) && i < 4; i++)
        gaps += samples_cell_is_gap(samples, CLAMP(x - i % 2, 0, grid.width - 2),
                                    CLAMP(y - i / 2, 0, grid.height - 2));
    return gaps == 0 ? SAMPLE_SOLID : gaps < 4 ? SAMPLE_ON_RIM : SAMPLE_IN_GAP;
}

/* Douglas and Peucker 1973, by vertical distance. A smaller error keeps a superset. */
static void simplify(const float *heights, size_t stride, int first, int last, double error_m,
                     bool *kept)
{
    double start = heights[(size_t)first * stride];
    double slope = (heights[(size_t)last * stride] - start) / (last - first);
    double worst = MAX(error_m, 1e-9);
    int found = 0;
    for (int i = first + 1; i < last; i++) {
        double miss = fabs(start + slope * (i - first) - heights[(size_t)i * stride]);
        if (miss > worst) {
            worst = miss;
            found = i;
        }
    }
    if (!found)
        return;
    kept[found] = true;
    simplify(heights, stride, first, found, error_m, kept);
    simplify(heights, stride, found, last, error_m, kept);
}

void samples_choose(const Samples *samples, TarnRect line, double error_m, bool *kept)
{
    int count = (int)tarn_rect_count(line);
    const float *heights = samples->heights + samples_index(samples, line.x, line.y);
    size_t stride = line.width > 1 ? 1 : (size_t)samples->rect.width;
    kept[0] = true;
    for (int i = 1, last = 0; i < count; i++) {
        kept[i] = i == count - 1 || samples_footing(samples, line.x + i % line.width,
                                                    line.y + i / line.width) == SAMPLE_ON_RIM;
        if (kept[i]) {
            simplify(heights, stride, last, i, error_m, kept);
            last = i;
        }
    }
}

TarnGrid tile_blocks(TarnRect tile)
{
    return (TarnGrid){(tile.width - 2) / TARN_TIN_CELLS + 1,
                      (tile.height - 2) / TARN_TIN_CELLS + 1};
}

TarnRect tile_block(TarnRect tile, int column, int row)
{
    TarnGrid blocks = tile_blocks(tile);
    int x = (tile.width - 1) * column / blocks.width;
    int y = (tile.height - 1) * row / blocks.height;
    return (TarnRect){tile.x + x, tile.y + y,
                      (tile.width - 1) * (column + 1) / blocks.width - x + 1,
                      (tile.height - 1) * (row + 1) / blocks.height - y + 1};
}

TarnRect rect_side(TarnRect rect, int side)
{
    return side % 2
               ? (TarnRect){side == 1 ? rect.x : rect.x + rect.width - 1, rect.y, 1, rect.height}
               : (TarnRect){rect.x, side == 0 ? rect.y : rect.y + rect.height - 1, rect.width, 1};
}
