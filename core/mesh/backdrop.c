/* The backdrop has an opening a little larger than the play area. On each side, a strip of
 * triangles joins the opening's rim to the very vertices that the play area's tiles have. */
#include "core/mesh/samples.h"
enum { EVERY_SAMPLE = -1 }; /* as an error */

static bool add_line(GArray *vertices, const TarnTerrain *terrain, TarnRect line, double error_m,
                     GError **error)
{
    g_autoptr(Samples) samples = samples_read(terrain, line, (TarnRect){0}, error);
    if (!samples)
        return false;
    g_autofree bool *kept = g_new0(bool, tarn_rect_count(line));
    if (error_m >= 0)
        samples_choose(samples, line, error_m, kept);
    for (int i = 0; i < (int)tarn_rect_count(line); i++)
        if (error_m < 0 || kept[i]) {
            TarnVertex vertex =
                samples_vertex(samples, line.x + i % line.width, line.y + i / line.width);
            g_array_append_val(vertices, vertex);
        }
    return true;
}

static bool add_play_side(GArray *vertices, const TarnPlayArea *play, TarnRect whole, int side,
                          GError **error)
{
    for (guint i = 0; i < play->count; i++) {
        TarnGrid blocks = tile_blocks(play->tiles[i]);
        TarnRect outer = rect_side(tarn_grid_rect(blocks), side);
        for (int k = 0; share_side(play->tiles[i], whole, side) && k < (int)tarn_rect_count(outer);
             k++) {
            TarnRect block =
                tile_block(play->tiles[i], outer.x + k % outer.width, outer.y + k / outer.width);
            if (!add_line(vertices, play->terrain, rect_side(block, side), play->error_m, error))
                return false;
        }
    }
    return true;
}

/* How far along a side a vertex lies, going anticlockwise round the play area. */
static float progress(const TarnVertex *vertex, int side)
{
    return side < 2 ? -vertex->at[side] : vertex->at[side - 2];
}

static int compare_progress(const void *a, const void *b, void *side)
{
    float difference = progress(a, GPOINTER_TO_INT(side)) - progress(b, GPOINTER_TO_INT(side));
    return (difference > 0) - (difference < 0);
}

static const TarnVertex *vertex_at(const GArray *line, guint index)
{
    return &g_array_index(line, TarnVertex, index);
}

/* lines[0] is the inner one. */
static void zip(Surface *surface, GArray *const lines[2], int side)
{
    guint at[2] = {0, 0};
    uint32_t last[2];
    for (int k = 0; k < 2; k++) {
        g_array_sort_with_data(lines[k], compare_progress, GINT_TO_POINTER(side));
        last[k] = surface_add_vertex(surface, vertex_at(lines[k], 0));
    }
    while (at[0] + 1 < lines[0]->len || at[1] + 1 < lines[1]->len) {
        float next[2];
        for (int k = 0; k < 2; k++)
            next[k] = at[k] + 1 < lines[k]->len ? progress(vertex_at(lines[k], at[k] + 1), side)
                                                : INFINITY;
        int k = next[1] < next[0];
        if (next[k] == progress(vertex_at(lines[k], at[k]++), side))
            continue; /* where two blocks meet */
        uint32_t added = surface_add_vertex(surface, vertex_at(lines[k], at[k]));
        surface_add_triangles(surface, (uint32_t[]){last[0], last[1], added}, 1);
        last[k] = added;
    }
}

/* At least a third of a coarse step clear of the play area, so that no strip is a cliff. */
static TarnRect find_opening(const TarnTerrain *coarse, TarnGrid fine, TarnRect whole)
{
    int ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        int last = tarn_grid_side(coarse->grid, axis) - 1;
        double ratio = (double)last / (tarn_grid_side(fine, axis) - 1);
        int from = axis ? whole.y : whole.x;
        int to = from + (axis ? whole.height : whole.width) - 1;
        ends[axis][0] = MAX((int)floor(from * ratio - 0.33), 0);
        ends[axis][1] = MIN((int)ceil(to * ratio + 0.33), last);
    }
    return (TarnRect){ends[0][0], ends[1][0], ends[0][1] - ends[0][0] + 1,
                      ends[1][1] - ends[1][0] + 1};
}

bool tarn_backdrop_write(const TarnTerrain *coarse, const TarnPlayArea *play, TarnMeshLevel *level,
                         GError **error)
{
    TarnRect whole = play->tiles[0];
    for (guint i = 1; i < play->count; i++)
        whole = tarn_rect_union(whole, play->tiles[i]);
    TarnRect all = tarn_grid_rect(coarse->grid);
    TarnRect opening = find_opening(coarse, play->terrain->grid, whole);
    g_autoptr(Surface) surface =
        surface_new(level, tarn_box_of_rect(coarse->world, coarse->grid, all), error);
    if (!surface || !terrain_mesh(coarse, all, opening, level, &surface, 1, error))
        return false;
    for (int side = 0; side < 4; side++) {
        if (share_side(whole, tarn_grid_rect(play->terrain->grid), side))
            continue;
        g_autoptr(GArray) inner = g_array_new(FALSE, FALSE, sizeof(TarnVertex));
        g_autoptr(GArray) outer = g_array_new(FALSE, FALSE, sizeof(TarnVertex));
        if (!add_play_side(inner, play, whole, side, error) ||
            !add_line(outer, coarse, rect_side(opening, side), EVERY_SAMPLE, error))
            return false;
        zip(surface, (GArray *[]){inner, outer}, side);
    }
    return surface_finish(surface, error);
}
