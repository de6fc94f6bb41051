#include "core/io/read/mosaic.h"

#include "core/geometry/box_index.h"
#include "core/io/tiles.h"

#include <string.h>

#define TILE(index) (&g_array_index(tiles, TarnTile, index))

static bool fail_as_too_wide(GError **error)
{
    return tarn_fail(error, _("its tiles lie too far apart. Leave out those that stray"));
}

static bool arrange_by_place(GArray *tiles, TarnRasterInfo *whole, GError **error)
{
    static const double tolerance = 0.05; /* of a sample */
    const double *first = TILE(0)->info.transform;
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i < tiles->len; i++) {
        TarnTile *tile = TILE(i);
        const double *t = tile->info.transform;
        double x = (t[0] - first[0]) / first[1];
        double y = (t[3] - first[3]) / first[5];
        double drift = (fabs(t[1] / first[1] - 1) + fabs(t[5] / first[5] - 1)) *
                       tarn_grid_longer(tile->info.grid);
        if (tile->info.crs.text != whole->crs.text || t[2] != 0 || t[4] != 0 ||
            !(drift + fabs(x - round(x)) + fabs(y - round(y)) < tolerance))
            return tarn_fail(error,
                             _("%s and %s differ in their coordinate system, or in the size or "
                               "alignment of their cells. Import them as two layers"),
                             TILE(0)->name, tile->name);
        if (fabs(x) + fabs(y) > G_MAXINT / 8.0)
            return fail_as_too_wide(error);
        tile->x = (int)round(x);
        tile->y = (int)round(y);
        box = tarn_box_union(box, tarn_box_around(tile->x, tile->y, 0));
    }
    whole->transform[0] += box.low[0] * first[1];
    whole->transform[3] += box.low[1] * first[5];
    for (guint i = 0; i < tiles->len; i++) {
        TILE(i)->x -= (int)box.low[0];
        TILE(i)->y -= (int)box.low[1];
    }
    tarn_remark(whole, false, _("Its %u tiles are placed by their coordinates."), tiles->len);
    return true;
}

/* By name. Programs disagree on which number is the column, which way the rows count, and whether
 * neighbours share an edge; so each way is tried, and the one with the best seams is taken. */

typedef struct {
    int numbers[2]; /* from 0 */
    TarnGrid grid;
    float *edges[2][2]; /* by axis, its first and last column or row; NULL if it is not probed */
    bool level;         /* its last two columns and its last two rows are alike */
} Numbered;

static void clear_numbered(void *data)
{
    for (int k = 0; k < 4; k++)
        g_free(((Numbered *)data)->edges[k / 2][k % 2]);
}

/* Heights that are coded as colours hardly show in red alone. A grey tile has its value in both. */
static float *read_line(const TarnSheet *red, const TarnSheet *green, TarnRect line)
{
    float *values = tarn_sheet_get(red, line);
    g_autofree float *lesser = tarn_sheet_get(green, line);
    for (size_t i = 0; i < tarn_rect_count(line); i++)
        values[i] = values[i] * 256 + lesser[i];
    return values;
}

static bool probe(const char *folder, const TarnTile *tile, const TarnReadOptions *options,
                  Numbered *numbered, GError **error)
{
    TarnGrid grid = tile->info.grid;
    g_autofree char *path = g_build_filename(folder, tile->name, NULL);
    g_autoptr(TarnSheet) red = tarn_sheet_new(grid, error);
    g_autoptr(TarnSheet) green = red ? tarn_sheet_new(grid, error) : NULL;
    if (!green || !tarn_file_paint(path, options, &tile->info, &(TarnCanvas){{red, green}}, error))
        return false;
    numbered->level = true;
    for (int axis = 0; axis < 2; axis++) {
        int last = tarn_grid_side(grid, axis) - 1;
        float *lines[3];
        for (int k = 0; k < 3; k++) {
            int at = k ? MAX(last + 1 - k, 0) : 0;
            lines[k] = read_line(red, green,
                                 axis ? (TarnRect){0, at, grid.width, 1}
                                      : (TarnRect){at, 0, 1, grid.height});
        }
        size_t bytes = (size_t)tarn_grid_side(grid, !axis) * sizeof(float);
        numbered->level &= memcmp(lines[1], lines[2], bytes) == 0;
        memcpy(numbered->edges[axis], lines, sizeof numbered->edges[axis]);
        g_free(lines[2]);
    }
    return true;
}

/* Its column, and its row from the north, which may be negative. */
static int cell_of(const Numbered *tile, TarnTileOrder order, int axis)
{
    bool row_first = order >= TARN_TILES_ROW_SOUTHWARD_THEN_COLUMN;
    bool northward = order == TARN_TILES_COLUMN_THEN_ROW_NORTHWARD ||
                     order == TARN_TILES_ROW_NORTHWARD_THEN_COLUMN;
    return tile->numbers[axis ^ row_first] * (axis && northward ? -1 : 1);
}

/* The mean step across the seams between the probed tiles. */
static double seam_step(const GArray *probed, TarnTileOrder order)
{
    double sum = 0;
    double count = 0;
    for (guint pair = 0; pair < probed->len * probed->len; pair++)
        for (int axis = 0; axis < 2; axis++) {
            const Numbered *a = g_array_index(probed, Numbered *, pair / probed->len);
            const Numbered *b = g_array_index(probed, Numbered *, pair % probed->len);
            if (cell_of(b, order, axis) != cell_of(a, order, axis) + 1 ||
                cell_of(b, order, !axis) != cell_of(a, order, !axis))
                continue;
            if (tarn_grid_side(a->grid, !axis) != tarn_grid_side(b->grid, !axis))
                return INFINITY;
            for (int i = 0; i < tarn_grid_side(a->grid, !axis); i++) {
                double step = fabs((double)a->edges[axis][1][i] - b->edges[axis][0][i]);
                sum += isfinite(step) ? step : 0;
                count += isfinite(step) != 0;
            }
        }
    return count > 0 ? sum / count : INFINITY;
}

typedef struct {
    TarnTileOrder order;
    bool shared, sure;
} Arrangement;

static Arrangement choose(const GArray *probed, const TarnReadOptions *options, bool labelled,
                          TarnGrid first)
{
    TarnTileOrder last =
        labelled ? TARN_TILES_COLUMN_THEN_ROW_NORTHWARD : TARN_TILES_ROW_NORTHWARD_THEN_COLUMN;
    Arrangement best = {options->tile_order ? options->tile_order
                                            : TARN_TILES_COLUMN_THEN_ROW_SOUTHWARD,
                        .sure = true};
    double least = seam_step(probed, best.order);
    double runner_up = INFINITY;
    for (TarnTileOrder order = best.order + 1; !options->tile_order && order <= last; order++) {
        double step = seam_step(probed, order);
        if (step != least) /* or else it makes no difference */
            runner_up = MIN(runner_up, MAX(step, least));
        best.order = step < least ? order : best.order;
        least = MIN(least, step);
    }
    bool level = true;
    for (guint i = 0; i < probed->len; i++)
        level &= g_array_index(probed, Numbered *, i)->level;
    bool seen = !level && isfinite(least);
    best.shared = options->tile_edges ? options->tile_edges == TARN_EDGES_SHARED
                  : seen              ? least == 0
                                      : first.width % 2;
    best.sure = (options->tile_order && options->tile_edges) || (seen && least * 1.5 < runner_up);
    return best;
}

static bool lay_axis(GArray *tiles, const Numbered *numbered, Arrangement how, int axis,
                     GError **error)
{
    int low = G_MAXINT;
    int high = G_MININT;
    int usual = 0;
    for (guint i = 0; i < tiles->len; i++) {
        low = MIN(low, cell_of(&numbered[i], how.order, axis));
        high = MAX(high, cell_of(&numbered[i], how.order, axis));
        usual = MAX(usual, tarn_grid_side(numbered[i].grid, axis));
    }
    if (((double)high - low + 1) * usual > 16.0 * TARN_MAX_SAMPLES)
        return fail_as_too_wide(error);
    g_autofree int *sides = g_new0(int, (size_t)(high - low + 1));
    for (guint i = 0; i < tiles->len; i++) {
        int *side = &sides[cell_of(&numbered[i], how.order, axis) - low];
        if (*side && *side != tarn_grid_side(numbered[i].grid, axis))
            return tarn_fail(error, _("%s differs in size from the other tiles of its %s"),
                             TILE(i)->name, axis ? _("row") : _("column"));
        *side = tarn_grid_side(numbered[i].grid, axis);
    }
    for (guint i = 0; i < tiles->len; i++)
        for (int cell = low; cell < cell_of(&numbered[i], how.order, axis); cell++)
            *(axis ? &TILE(i)->y : &TILE(i)->x) +=
                (sides[cell - low] ? sides[cell - low] : usual) - how.shared;
    return true;
}

static bool read_numbers(GArray *tiles, Numbered *numbered, bool *labelled, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < tiles->len; i++) {
        numbered[i].grid = TILE(i)->info.grid;
        if (!tarn_tile_numbers(TILE(i)->name, numbered[i].numbers, labelled))
            return tarn_fail(error,
                             _("%s has no georeference, and its name has no column and row. Name "
                               "the tiles like name_x0_y0"),
                             TILE(i)->name);
        const char *other = g_hash_table_lookup(taken, numbered[i].numbers);
        if (other)
            return tarn_fail(error,
                             _("%s and %s claim the same place. Choose one tile of the set that "
                               "you want, and turn on “mosaic”"),
                             other, TILE(i)->name);
        g_hash_table_insert(taken, numbered[i].numbers, TILE(i)->name);
    }
    return true;
}

static bool arrange_by_name(const char *folder, GArray *tiles, const TarnReadOptions *options,
                            TarnRasterInfo *whole, GError **error)
{
    g_autoptr(GArray) list = g_array_new(FALSE, TRUE, sizeof(Numbered));
    g_array_set_clear_func(list, clear_numbered);
    Numbered *numbered = (Numbered *)(void *)g_array_set_size(list, tiles->len)->data;
    bool labelled = false;
    if (!read_numbers(tiles, numbered, &labelled, error))
        return false;
    /* Those round the middle, which is the least likely to be open sea. */
    const int *middle = numbered[tiles->len / 2 + (guint)sqrt(tiles->len - 1) / 2].numbers;
    g_autoptr(GArray) probed = g_array_new(FALSE, FALSE, sizeof(Numbered *));
    for (guint i = 0; i < tiles->len && !(options->tile_order && options->tile_edges); i++) {
        Numbered *tile = &numbered[i];
        if (abs(tile->numbers[0] - middle[0]) > 1 || abs(tile->numbers[1] - middle[1]) > 1)
            continue;
        if (!probe(folder, TILE(i), options, tile, error))
            return false;
        g_array_append_val(probed, tile);
    }
    Arrangement how = choose(probed, options, labelled, whole->grid);
    bool row_first = how.order >= TARN_TILES_ROW_SOUTHWARD_THEN_COLUMN;
    tarn_remark(whole, false, _("Its %u tiles are placed by their names: %s, %s, and %s."),
                tiles->len, row_first ? _("the row comes first") : _("the column comes first"),
                cell_of(&(Numbered){{1, 1}}, how.order, 1) < 0 ? _("rows count northward")
                                                               : _("rows count southward"),
                how.shared ? _("neighbours share an edge") : _("no edge is shared"));
    if (!how.sure)
        tarn_remark(whole, true,
                    _("Their seams do not prove that. Set “tile_order” and “tile_edges”."));
    memset(whole->transform, 0, sizeof whole->transform);
    return lay_axis(tiles, numbered, how, 0, error) && lay_axis(tiles, numbered, how, 1, error);
}

bool tarn_mosaic_arrange(const char *folder, GArray *tiles, const TarnReadOptions *options,
                         TarnRasterInfo *whole, GError **error)
{
    *whole = TILE(0)->info;
    whole->remark = whole->raw.type ? whole->remark : NULL;
    for (guint i = 0; i < tiles->len; i++) {
        const TarnRasterInfo *info = &TILE(i)->info;
        if (info->unitless != whole->unitless || (info->unitless && info->bits != whole->bits) ||
            fabs((info->unit_m > 0 ? info->unit_m : 1) - (whole->unit_m > 0 ? whole->unit_m : 1)) >
                1e-5)
            return tarn_fail(error, _("%s and %s differ in their depth or their unit"),
                             TILE(0)->name, TILE(i)->name);
        if (info->doubtful && (!whole->remark || !whole->doubtful))
            tarn_remark(whole, true, "%s: %s", TILE(i)->name, info->remark);
    }
    bool placed = tarn_raster_has_place(whole) && !whole->size_only;
    if (!(placed ? arrange_by_place(tiles, whole, error)
                 : arrange_by_name(folder, tiles, options, whole, error)))
        return false;
    if (whole->size_only)
        memcpy(whole->transform, TILE(0)->info.transform, sizeof whole->transform);
    for (guint i = 0; i < tiles->len; i++) {
        whole->grid.width = MAX(whole->grid.width, TILE(i)->x + TILE(i)->info.grid.width);
        whole->grid.height = MAX(whole->grid.height, TILE(i)->y + TILE(i)->info.grid.height);
    }
    return true;
}
