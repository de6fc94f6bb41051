/* A tile is the blob "paint/LEVEL/ROW/COLUMN", in hexadecimal of a fixed width. So the blobs' order
 * is the index, and opening a layer costs nothing however much paint there is. */
#include "core/paint/tiles.h"

#include "core/paint/packing.h"

#include <math.h>
#include <string.h>

static const char prefix[] = "paint/";
enum { NAME_SIZE = sizeof "paint/00/000000/000000" };

static void print_name(TileName name, char text[NAME_SIZE])
{
    g_snprintf(text, NAME_SIZE, "%s%02x/%06x/%06x", prefix, name.level, name.y, name.x);
}

static bool parse_name(const char *text, TileName *name)
{
    if (!g_str_has_prefix(text, prefix) || strlen(text) + 1 != NAME_SIZE)
        return false;
    const char *digits = text + strlen(prefix);
    *name = (TileName){(int)(strtoul(digits, NULL, 16) & 0xff),
                       (int)(strtoul(digits + 10, NULL, 16) & 0xffffff),
                       (int)(strtoul(digits + 3, NULL, 16) & 0xffffff)};
    char again[NAME_SIZE];
    print_name(*name, again);
    return g_str_equal(text, again) && name->level < 2 * SMOOTHING_LEVELS &&
           name->level % SMOOTHING_LEVELS < TARN_PAINT_LEVELS;
}

/* The place of the first blob, from low on, that is not before this tile. */
static guint seek(const TarnBlobs *blobs, TileName name, guint low)
{
    char text[NAME_SIZE];
    print_name(name, text);
    return tarn_blobs_seek(blobs, text, low);
}

static guint hash_name(const void *data)
{
    const TileName *name = data;
    return ((guint)name->x * 65599U + (guint)name->y) * 31U + (guint)name->level;
}

static gboolean names_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(TileName)) == 0;
}

static void free_tile(void *tile)
{
    g_free(((Tile *)tile)->values);
    g_free(tile);
}

bool tarn_node_is_painted(const TarnNode *node)
{
    const TarnParam *span = node && node->type ? tarn_type_param(node->type, "span_m") : NULL;
    return span && span->own_editor && span->type == TARN_PARAM_POSITION;
}

TarnPaint *tarn_paint_new(const TarnNode *painted)
{
    TarnPaint *paint = g_new(TarnPaint, 1);
    *paint = (TarnPaint){tarn_blobs_ref(painted->blobs),
                         .channels = painted->type->outputs[0].type == TARN_DATA_COLOUR ? 4 : 2,
                         .tiles = g_hash_table_new_full(hash_name, names_equal, free_tile, NULL),
                         .unstored = g_ptr_array_new()};
    tarn_value_as_numbers(tarn_node_value(painted, "span_m"), paint->unit_m, 2);
    for (int axis = 0; axis < 2; axis++)
        paint->unit_m[axis] = CLAMP(paint->unit_m[axis] / TARN_PAINT_SPAN, 1e-5, 1e6);
    return paint;
}

TarnPaint *tarn_paint_smoothing_new(const TarnNode *painted)
{
    TarnPaint *paint = tarn_paint_new(painted);
    paint->first_level = SMOOTHING_LEVELS;
    return paint;
}

bool tarn_node_has_smoothing(const TarnNode *painted)
{
    return seek(painted->blobs, (TileName){SMOOTHING_LEVELS}, 0) <
           seek(painted->blobs, (TileName){SMOOTHING_LEVELS + TARN_PAINT_LEVELS}, 0);
}

void tarn_paint_free(TarnPaint *paint)
{
    tarn_blobs_unref(paint->stored);
    g_hash_table_unref(paint->tiles);
    g_ptr_array_unref(paint->unstored);
    g_free(paint);
}

int tarn_paint_channels(const TarnPaint *paint)
{
    return paint->channels;
}

const TarnBlobs *tarn_paint_stored(const TarnPaint *paint)
{
    return paint->stored;
}

static size_t floats_of_tile(const TarnPaint *paint)
{
    return (size_t)paint->channels * TARN_TILE_AREA;
}

double tarn_paint_cell_m(const TarnPaint *paint, int level, int axis)
{
    return ldexp(paint->unit_m[axis], level % SMOOTHING_LEVELS - METRE_LEVEL);
}

int tarn_paint_level_for(const TarnPaint *paint, double cell_m)
{
    double octaves = log2(cell_m / sqrt(paint->unit_m[0] * paint->unit_m[1]));
    return (int)CLAMP(floor(octaves + 1e-9) + METRE_LEVEL, 0, TARN_PAINT_LEVELS - 1);
}

TarnRect tarn_paint_cells_in(const TarnPaint *paint, int level, TarnBox box)
{
    int low[2];
    int end[2];
    for (int axis = 0; axis < 2; axis++) {
        double cell_m = tarn_paint_cell_m(paint, level, axis);
        low[axis] = (int)CLAMP(ceil(box.low[axis] / cell_m), 0, MOST_CELLS);
        end[axis] = (int)CLAMP(floor(box.high[axis] / cell_m) + 1, low[axis], MOST_CELLS);
    }
    return (TarnRect){low[0], low[1], end[0] - low[0], end[1] - low[1]};
}

static Tile *tile_of(TarnPaint *paint, int level, int x, int y)
{
    TileName name = {paint->first_level + level, x / TARN_TILE_CELLS, y / TARN_TILE_CELLS};
    if (paint->last && names_equal(&paint->last->name, &name))
        return paint->last;
    Tile *tile = g_hash_table_lookup(paint->tiles, &name);
    if (!tile) {
        char text[NAME_SIZE];
        print_name(name, text);
        const TarnBlob *blob = tarn_blobs_find(paint->stored, text);
        tile = g_new(Tile, 1);
        *tile =
            (Tile){name, .values = blob ? paint_unpack(blob->bytes, floats_of_tile(paint)) : NULL};
        paint->damaged = blob && !tile->values ? tile : paint->damaged;
        g_hash_table_add(paint->tiles, tile);
    }
    return paint->last = tile;
}

static int place_in_tile(int x, int y)
{
    return y % TARN_TILE_CELLS * TARN_TILE_CELLS + x % TARN_TILE_CELLS;
}

const float *paint_cell(TarnPaint *paint, int level, int x, int y)
{
    static float nothing[TARN_MOST_PAINT_CHANNELS * TARN_TILE_AREA];
    const float *values = tile_of(paint, level, x, y)->values;
    return (values ? values : nothing) + place_in_tile(x, y);
}

float *tarn_paint_change(TarnPaint *paint, int level, int x, int y)
{
    Tile *tile = tile_of(paint, level, x, y);
    if (!tile->values)
        tile->values = g_new0(float, floats_of_tile(paint));
    if (!tile->changed)
        g_ptr_array_add(paint->unstored, tile);
    tile->changed = true;
    return tile->values + place_in_tile(x, y);
}

static TarnRect cells_of(TileName name)
{
    return (TarnRect){name.x * TARN_TILE_CELLS, name.y * TARN_TILE_CELLS, TARN_TILE_CELLS,
                      TARN_TILE_CELLS};
}

bool tarn_paint_met_damage(const TarnPaint *paint, double place_m[2])
{
    if (!paint->damaged)
        return false;
    TileName name = paint->damaged->name;
    for (int axis = 0; axis < 2; axis++)
        place_m[axis] = ((axis ? name.y : name.x) + 0.5) * TARN_TILE_CELLS *
                        tarn_paint_cell_m(paint, name.level, axis);
    return true;
}

static TarnRect tiles_under(TarnRect cells)
{
    int x = cells.x / TARN_TILE_CELLS;
    int y = cells.y / TARN_TILE_CELLS;
    return tarn_rect_is_empty(cells)
               ? (TarnRect){0}
               : (TarnRect){x, y, (cells.x + cells.width - 1) / TARN_TILE_CELLS - x + 1,
                            (cells.y + cells.height - 1) / TARN_TILE_CELLS - y + 1};
}

static void add_part(GArray *parts, TileName name, TarnRect cells)
{
    TarnRect part = tarn_rect_intersect(cells_of(name), cells);
    if (!tarn_rect_is_empty(part))
        g_array_append_val(parts, part);
}

GArray *tarn_cells_by_tile(TarnRect cells)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(TarnRect));
    TarnRect tiles = tiles_under(cells);
    for (int y = tiles.y; y < tiles.y + tiles.height; y++)
        for (int x = tiles.x; x < tiles.x + tiles.width; x++)
            add_part(parts, (TileName){0, x, y}, cells);
    return parts;
}

GArray *tarn_paint_painted_among(const TarnPaint *paint, int level, TarnRect cells)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(TarnRect));
    const TarnBlobs *blobs = paint->stored;
    level += paint->first_level;
    TarnRect tiles = tiles_under(cells);
    guint end = seek(blobs, (TileName){level, 0, tiles.y + tiles.height}, 0);
    for (guint i = seek(blobs, (TileName){level, tiles.x, tiles.y}, 0); i < end;) {
        TileName name;
        if (!parse_name(tarn_blobs_at(blobs, i++)->name, &name))
            continue;
        if (name.x < tiles.x || name.x >= tiles.x + tiles.width) {
            i = seek(blobs, (TileName){level, tiles.x, name.y + (name.x >= tiles.x)}, i);
            continue;
        }
        const Tile *tile = g_hash_table_lookup(paint->tiles, &name);
        if (!tile || !tile->changed)
            add_part(parts, name, cells);
    }
    for (guint i = 0; i < paint->unstored->len; i++) {
        const Tile *tile = paint->unstored->pdata[i];
        if (tile->name.level == level)
            add_part(parts, tile->name, cells);
    }
    return parts;
}

void tarn_edit_put_paint(TarnGraph *graph, const char *id, TarnPaint *paint)
{
    TarnNode *node = paint->unstored->len ? tarn_graph_change(graph, id) : NULL;
    if (!node)
        return;
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    for (guint i = 0; i < paint->unstored->len; i++) {
        Tile *tile = paint->unstored->pdata[i];
        char text[NAME_SIZE];
        print_name(tile->name, text);
        tarn_blob_changes_put(changes, text, paint_pack(tile->values, floats_of_tile(paint)));
        tile->changed = false;
    }
    g_ptr_array_set_size(paint->unstored, 0);
    tarn_node_put_blobs(node, changes);
    tarn_blobs_unref(paint->stored);
    paint->stored = tarn_blobs_ref(node->blobs);
}

void tarn_edit_clear_paint(TarnGraph *graph, const char *id)
{
    TarnNode *node = tarn_graph_change(graph, id);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    for (guint i = 0; i < tarn_blobs_count(node->blobs); i++)
        if (g_str_has_prefix(tarn_blobs_at(node->blobs, i)->name, prefix))
            tarn_blob_changes_put(changes, tarn_blobs_at(node->blobs, i)->name, NULL);
    tarn_node_put_blobs(node, changes);
}

TarnPaintSummary tarn_paint_summary(const TarnNode *painted)
{
    g_autoptr(TarnPaint) paint = tarn_paint_new(painted);
    TarnPaintSummary summary = {0};
    for (guint i = 0; i < tarn_blobs_count(painted->blobs); i++) {
        const TarnBlob *blob = tarn_blobs_at(painted->blobs, i);
        TileName name;
        if (!parse_name(blob->name, &name))
            continue;
        double cell_m = tarn_paint_cell_m(paint, name.level, 0);
        summary.finest_m = summary.tiles++ ? MIN(summary.finest_m, cell_m) : cell_m;
        summary.bytes += g_bytes_get_size(blob->bytes);
    }
    return summary;
}

/* Comparing. */

typedef struct {
    TarnPaint *before, *after;
    GArray *boxes;
} Comparison;

static TarnRect differing_cells(const Comparison *self, TileName name)
{
    TarnRect tile = cells_of(name);
    const float *before = paint_cell(self->before, name.level, tile.x, tile.y);
    const float *after = paint_cell(self->after, name.level, tile.x, tile.y);
    if (self->before->damaged || self->after->damaged)
        return tile;
    int low[] = {TARN_TILE_CELLS, TARN_TILE_CELLS};
    int end[] = {0, 0};
    for (size_t start = 0; start < floats_of_tile(self->after); start += TARN_TILE_CELLS) {
        const float *was = before + start;
        const float *is = after + start;
        if (memcmp((const char *)was, (const char *)is, TARN_TILE_CELLS * sizeof *is) == 0)
            continue;
        int first = 0;
        int last = TARN_TILE_CELLS - 1;
        while (first < last && was[first] == is[first])
            first++;
        while (last > first && was[last] == is[last])
            last--;
        int row = (int)(start / TARN_TILE_CELLS % TARN_TILE_CELLS);
        low[0] = MIN(low[0], first);
        end[0] = MAX(end[0], last + 1);
        low[1] = MIN(low[1], row);
        end[1] = MAX(end[1], row + 1);
    }
    return (TarnRect){tile.x + low[0], tile.y + low[1], end[0] - low[0], end[1] - low[1]};
}

static void compare_tile(const TarnBlob *before, const TarnBlob *after, void *data)
{
    enum { MOST_LOOKED_INTO = 64, REACH_CELLS = 2 };
    const Comparison *self = data;
    TileName name;
    if (!parse_name((before ? before : after)->name, &name))
        return;
    TarnRect cells =
        self->boxes->len < MOST_LOOKED_INTO ? differing_cells(self, name) : cells_of(name);
    double east_m = tarn_paint_cell_m(self->after, name.level, 0);
    double north_m = tarn_paint_cell_m(self->after, name.level, 1);
    TarnBox box = {{(cells.x - REACH_CELLS) * east_m, (cells.y - REACH_CELLS) * north_m},
                   {(cells.x + cells.width - 1 + REACH_CELLS) * east_m,
                    (cells.y + cells.height - 1 + REACH_CELLS) * north_m}};
    if (!tarn_rect_is_empty(cells))
        g_array_append_val(self->boxes, box);
}

bool tarn_paint_compare(const TarnNode *before, const TarnNode *after, GArray *boxes)
{
    g_autoptr(TarnPaint) old = tarn_paint_new(before);
    g_autoptr(TarnPaint) now = tarn_paint_new(after);
    if (old->channels != now->channels || old->unit_m[0] != now->unit_m[0] ||
        old->unit_m[1] != now->unit_m[1])
        return false;
    tarn_blobs_compare(before->blobs, after->blobs, compare_tile, &(Comparison){old, now, boxes});
    return true;
}
