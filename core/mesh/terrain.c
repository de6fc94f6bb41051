/* A tile's blocks are triangulated side by side, and then welded in order, so that the result does
 * not depend on the number of threads. */
#include "core/mesh/samples.h"
#include "core/mesh/tin.h"

#include <meshoptimizer.h>
#include <string.h>

enum { MOST_AT_ONCE = 16 };

/* The vertices, each plus one, that a level has on the edges of the block at hand: in the order of
 * rect_side, and by column or row of the tile. */
typedef struct {
    uint32_t *sides[4];
} Seams;

typedef struct {
    const TarnTerrain *terrain;
    TarnRect tile, opening;
    const TarnMeshLevel *levels;
    Surface *const *surfaces;
    guint count;
    guint *order; /* of the levels, from the coarsest */
    Seams *seams;
    const Samples *samples;
} Mesher;

typedef struct {
    TarnRect rect;
    GArray *points;
    GArray **corners; /* for each level */
} Block;

static void insert_rims(TarnTin *tin, const Samples *samples, TarnRect block)
{
    for (int y = 0; y < block.height; y++)
        for (int x = 0; x < block.width; x++) {
            SampleFooting footing = samples_footing(samples, block.x + x, block.y + y);
            if (footing == SAMPLE_ON_RIM)
                tarn_tin_insert(tin, x, y);
            else if (footing == SAMPLE_IN_GAP)
                tarn_tin_ignore(tin, x, y);
        }
}

static void insert_edges(const Mesher *self, TarnTin *tin, TarnRect block, double error_m)
{
    double least_m = self->levels[self->order[self->count - 1]].error_m;
    for (int side = 0; side < 4; side++) {
        bool meets_tile = share_side(block, self->tile, side) &&
                          !share_side(block, tarn_grid_rect(self->terrain->grid), side);
        TarnRect line = rect_side(block, side);
        bool kept[TARN_TIN_CELLS + 1];
        samples_choose(self->samples, line, meets_tile ? least_m : error_m, kept);
        for (int i = 0; i < (int)tarn_rect_count(line); i++)
            if (kept[i])
                tarn_tin_insert(tin, line.x - block.x + i % line.width,
                                line.y - block.y + i / line.width);
    }
}

/* Rims are made of edges, so a triangle lies wholly in a gap or wholly out of it. */
static GArray *solid_triangles(const TarnTin *tin, const Samples *samples, TarnRect block)
{
    guint count = 0;
    const uint32_t *corners = tarn_tin_corners(tin, &count);
    const GArray *points = tarn_tin_points(tin);
    GArray *kept = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 3 * count);
    for (guint i = 0; i < count; i++, corners += 3) {
        int x = 0;
        int y = 0;
        for (int k = 0; k < 3; k++) {
            x += g_array_index(points, TarnTinPoint, corners[k]).x;
            y += g_array_index(points, TarnTinPoint, corners[k]).y;
        }
        if (!samples_cell_is_gap(samples, block.x + x / 3, block.y + y / 3)) /* rows run south */
            g_array_append_vals(kept, ((uint32_t[]){corners[0], corners[2], corners[1]}), 3);
    }
    uint32_t *indices = &g_array_index(kept, uint32_t, 0);
    meshopt_optimizeVertexCacheFifo(indices, indices, kept->len, points->len, 16);
    return kept;
}

static void triangulate(void *item, void *data)
{
    Block *block = item;
    const Mesher *self = data;
    const Samples *samples = self->samples;
    TarnRect rect = block->rect;
    g_autoptr(TarnTin) tin = tarn_tin_new((TarnGrid){rect.width, rect.height},
                                          samples->heights + samples_index(samples, rect.x, rect.y),
                                          (size_t)samples->rect.width);
    if (samples_have_gaps(samples))
        insert_rims(tin, samples, rect);
    block->corners = g_new(GArray *, self->count);
    for (guint i = 0; i < self->count; i++) {
        double error_m = self->levels[self->order[i]].error_m;
        insert_edges(self, tin, rect, error_m);
        tarn_tin_refine(tin, error_m);
        block->corners[self->order[i]] = solid_triangles(tin, samples, rect);
    }
    block->points = g_array_ref(tarn_tin_points(tin));
}

static uint32_t *find_slot(const Seams *seams, TarnRect tile, TarnRect block, TarnTinPoint point,
                           uint32_t *inner)
{
    if (point.y == 0 || point.y == block.height - 1)
        return &seams->sides[point.y ? 2 : 0][block.x - tile.x + point.x];
    if (point.x == 0 || point.x == block.width - 1)
        return &seams->sides[point.x ? 3 : 1][point.y];
    return inner;
}

/* The east side becomes the next block's west one, or the south side the next row's north one. */
static void step_seam(Seams *seams, int side, int length)
{
    memcpy(seams->sides[side], seams->sides[side + 2], (size_t)length * sizeof(uint32_t));
    memset(seams->sides[side + 2], 0, (size_t)length * sizeof(uint32_t));
}

static void weld(const Mesher *self, const Block *block, guint level)
{
    g_autoptr(GArray) corners = block->corners[level];
    g_autofree uint32_t *inner = g_new0(uint32_t, block->points->len);
    Seams *seams = &self->seams[level];
    for (guint i = 0; i < corners->len; i++) {
        uint32_t *corner = &g_array_index(corners, uint32_t, i);
        TarnTinPoint point = g_array_index(block->points, TarnTinPoint, *corner);
        uint32_t *slot = find_slot(seams, self->tile, block->rect, point, &inner[*corner]);
        if (!*slot) {
            TarnVertex vertex =
                samples_vertex(self->samples, block->rect.x + point.x, block->rect.y + point.y);
            *slot = surface_add_vertex(self->surfaces[level], &vertex) + 1;
        }
        *corner = *slot - 1;
    }
    surface_add_triangles(self->surfaces[level], &g_array_index(corners, uint32_t, 0),
                          corners->len / 3);
    step_seam(seams, 1, TARN_TIN_CELLS + 1);
    if (share_side(block->rect, self->tile, 3)) {
        step_seam(seams, 1, TARN_TIN_CELLS + 1);
        step_seam(seams, 0, self->tile.width);
    }
}

static bool mesh_blocks(Mesher *self, int row, int first, int count, GError **error)
{
    Block blocks[MOST_AT_ONCE] = {0};
    for (int i = 0; i < count; i++)
        blocks[i].rect = tile_block(self->tile, first + i, row);
    g_autoptr(Samples) samples =
        samples_read(self->terrain, tarn_rect_union(blocks[0].rect, blocks[count - 1].rect),
                     self->opening, error);
    if (!samples)
        return false;
    self->samples = samples;
    GThreadPool *pool =
        g_thread_pool_new(triangulate, self, (int)g_get_num_processors(), FALSE, NULL);
    for (int i = 0; i < count; i++)
        g_thread_pool_push(pool, &blocks[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    for (int i = 0; i < count; i++) {
        for (guint level = 0; level < self->count; level++)
            weld(self, &blocks[i], level);
        g_array_unref(blocks[i].points);
        g_free(blocks[i].corners);
    }
    return true;
}

bool terrain_mesh(const TarnTerrain *terrain, TarnRect tile, TarnRect opening,
                  const TarnMeshLevel *levels, Surface *const *surfaces, guint count,
                  GError **error)
{
    g_assert(count > 0);
    size_t length = (size_t)MAX(tile.width, TARN_TIN_CELLS + 1);
    g_autofree guint *order = g_new(guint, count);
    g_autofree Seams *seams = g_new0(Seams, count);
    g_autofree uint32_t *slots = g_new0(uint32_t, 4 * length * count);
    for (guint i = 0; i < count; i++) {
        guint at = i;
        for (; at && levels[order[at - 1]].error_m < levels[i].error_m; at--)
            order[at] = order[at - 1];
        order[at] = i;
        for (guint side = 0; side < 4; side++)
            seams[i].sides[side] = slots + (4 * i + side) * length;
    }
    Mesher self = {terrain, tile, opening, levels, surfaces, count, order, seams};
    TarnGrid blocks = tile_blocks(tile);
    for (int row = 0; row < blocks.height; row++)
        for (int first = 0; first < blocks.width; first += MOST_AT_ONCE)
            if (!mesh_blocks(&self, row, first, MIN(blocks.width - first, MOST_AT_ONCE), error))
                return false;
    return true;
}

bool tarn_terrain_write(const TarnTerrain *terrain, TarnRect tile, TarnMeshLevel *levels,
                        guint count, GError **error)
{
    g_assert(MIN(tile.width, tile.height) >= 2 &&
             tarn_rect_contains(tarn_grid_rect(terrain->grid), tile));
    g_autoptr(GPtrArray) surfaces = g_ptr_array_new_with_free_func((GDestroyNotify)surface_free);
    for (guint i = 0; i < count; i++) {
        Surface *surface =
            surface_new(&levels[i], tarn_box_of_rect(terrain->world, terrain->grid, tile), error);
        if (!surface)
            return false;
        g_ptr_array_add(surfaces, surface);
    }
    bool good = terrain_mesh(terrain, tile, (TarnRect){0}, levels, (Surface **)surfaces->pdata,
                             count, error);
    for (guint i = 0; good && i < count; i++)
        good = surface_finish(surfaces->pdata[i], error);
    return good;
}
