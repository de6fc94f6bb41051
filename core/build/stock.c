#include "core/build/stock.h"

#include <math.h>

typedef struct {
    bool *stored, *measured; /* by block */
    guint unmeasured;
    int *missing; /* by tile: blocks that are not stored */
    int *readers; /* by tile: tasks that have no receipt */
} Shelf;

struct Stock {
    Contents *contents;
    const Scratch *scratch;
    Ledger *ledger;
    Shelf *shelves; /* by map */
    bool recalls_range;
};

void stock_free(Stock *stock)
{
    for (guint i = 0; i < stock->contents->maps->len; i++) {
        g_free(stock->shelves[i].stored);
        g_free(stock->shelves[i].measured);
        g_free(stock->shelves[i].missing);
        g_free(stock->shelves[i].readers);
    }
    g_free(stock->shelves);
    ledger_free(stock->ledger);
    g_free(stock);
}

const Ledger *stock_ledger(const Stock *stock)
{
    return stock->ledger;
}

typedef struct {
    int first, end;
} Tiles;

static Tiles tiles_read(const Task *task, const Map *map)
{
    if (!map)
        return (Tiles){0};
    return task->item->untiled ? (Tiles){0, tarn_sheet_tile_count(&map->cut->sheet)}
                               : (Tiles){task->tile, task->tile + 1};
}

static void drop_tile(const Stock *stock, const Map *map, int tile)
{
    for (guint i = map->cut->first[tile]; i < map->cut->first[tile + 1]; i++)
        if (stock->shelves[map->index].stored[i])
            block_remove(stock->scratch, map, cut_block(map->cut, i));
}

static void count_reader(const Stock *stock, const Task *task, int change)
{
    for (int i = 0; i < READS_COUNT; i++) {
        const Map *map = task->item->maps[i];
        for (Tiles tiles = tiles_read(task, map); tiles.first < tiles.end; tiles.first++)
            if ((stock->shelves[map->index].readers[tiles.first] += change) == 0)
                drop_tile(stock, map, tiles.first);
    }
}

void stock_add_receipt(Stock *stock, Task *task, GVariant *receipt)
{
    task->receipt = receipt;
    count_reader(stock, task, -1);
}

static bool has_key(const Task *task)
{
    return task->key.low || task->key.high;
}

/* Gives a key to each task whose range is known by now, and looks for its receipt. */
static void key_tasks(Stock *stock)
{
    for (guint i = 0; i < stock->contents->items->len; i++) {
        Item *item = stock->contents->items->pdata[i];
        const Map *ranged = item_needs_range(item) ? item->maps[READS_MAIN] : NULL;
        if (has_key(&item->tasks[0]) || (ranged && !ranged->ranged))
            continue;
        TarnKey key =
            ranged ? tarn_key_add(item->key, ranged->range_m, sizeof ranged->range_m) : item->key;
        for (int tile = 0; tile < item->task_count; tile++) {
            Task *task = &item->tasks[tile];
            task->key = tarn_key_add(key, &tile, sizeof tile);
            GVariant *receipt = ledger_find_receipt(stock->ledger, task->key);
            if (receipt)
                stock_add_receipt(stock, task, receipt);
        }
    }
}

/* The profile's range is the terrain's; any other heights are fitted. */
static void settle_range(const Stock *stock, Map *map)
{
    const Contents *contents = stock->contents;
    bool terrain = contents->heights && contents->heights->maps[READS_MAIN] == map;
    bool keeps = terrain && tarn_node_choice(contents->profile, "range") == TARN_RANGE_KEEP;
    map->ranged =
        (terrain && tarn_profile_range(contents->profile, map->range_m)) ||
        (keeps && stock->recalls_range && ledger_kept_range(stock->ledger, contents, map->range_m));
    if (map->ranged || !map->measured)
        return;
    map->ranged = true;
    map->range_m[0] = map->measured_m[0];
    map->range_m[1] = map->measured_m[1];
    if (keeps)
        tarn_profile_widen(contents->profile, map->range_m);
    else if (map->range_m[1] == map->range_m[0] && contents->target->kind != TARN_TARGET_GENERIC)
        map->range_m[1] += 1; /* no engine takes a scale of zero */
}

static void note_extremes(Shelf *shelf, Map *map, guint block, const float extremes_m[2])
{
    shelf->measured[block] = true;
    map->measured_m[0] = MIN(map->measured_m[0], extremes_m[0]);
    map->measured_m[1] = MAX(map->measured_m[1], extremes_m[1]);
    map->measured = --shelf->unmeasured == 0;
}

static bool wants_extremes(const Stock *stock, const Map *map, guint block)
{
    return map->kind == MAP_HEIGHTS && !map->measured &&
           !stock->shelves[map->index].measured[block];
}

static void open_shelf(Stock *stock, Map *map)
{
    const Cut *cut = map->cut;
    size_t tiles = (size_t)tarn_sheet_tile_count(&cut->sheet);
    Shelf *shelf = &stock->shelves[map->index];
    *shelf = (Shelf){g_new0(bool, cut->blocks->len), g_new0(bool, cut->blocks->len),
                     cut->blocks->len, g_new(int, tiles), g_new0(int, tiles)};
    for (size_t tile = 0; tile < tiles; tile++)
        shelf->missing[tile] = (int)(cut->first[tile + 1] - cut->first[tile]);
    if (map->kind != MAP_HEIGHTS)
        return;
    map->measured = ledger_measured(stock->ledger, map, map->measured_m);
    if (!map->measured) {
        map->measured_m[0] = INFINITY;
        map->measured_m[1] = -INFINITY;
    }
    for (guint i = 0; i < cut->blocks->len && !map->measured; i++) {
        float extremes_m[2];
        if (block_extremes(stock->scratch, map, cut_block(cut, i), extremes_m))
            note_extremes(shelf, map, i, extremes_m);
    }
    settle_range(stock, map);
}

Stock *stock_take(Contents *contents, const Scratch *scratch, bool recalls_range)
{
    Stock *stock = g_new(Stock, 1);
    *stock = (Stock){contents, scratch, ledger_read(scratch),
                     g_new0(Shelf, contents->maps->len + 1), recalls_range};
    for (guint i = 0; i < contents->maps->len; i++)
        open_shelf(stock, contents->maps->pdata[i]);
    for (guint i = 0; i < contents->items->len; i++) {
        Item *item = contents->items->pdata[i];
        for (int tile = 0; tile < item->task_count; tile++) {
            g_clear_pointer(&item->tasks[tile].receipt, g_variant_unref);
            item->tasks[tile] = (Task){item, tile};
            count_reader(stock, &item->tasks[tile], 1);
        }
    }
    key_tasks(stock);
    return stock;
}

static bool wants_samples(const Stock *stock, const Map *map, guint block)
{
    const Shelf *shelf = &stock->shelves[map->index];
    return !shelf->stored[block] && shelf->readers[cut_block(map->cut, block)->tile] > 0;
}

static void note_stored(Stock *stock, const Map *map, guint block)
{
    Shelf *shelf = &stock->shelves[map->index];
    shelf->missing[cut_block(map->cut, block)->tile] -= !shelf->stored[block];
    shelf->stored[block] = true;
}

bool stock_lacks_block(Stock *stock, const Map *map, guint block)
{
    if (wants_extremes(stock, map, block))
        return true;
    if (wants_samples(stock, map, block) &&
        block_is_whole(stock->scratch, map, cut_block(map->cut, block)))
        note_stored(stock, map, block);
    return wants_samples(stock, map, block);
}

void stock_add_block(Stock *stock, Map *map, guint block, const float extremes_m[2])
{
    note_stored(stock, map, block);
    if (!wants_extremes(stock, map, block))
        return;
    note_extremes(&stock->shelves[map->index], map, block, extremes_m);
    if (map->measured && !map->ranged) {
        settle_range(stock, map);
        key_tasks(stock);
    }
}

bool stock_is_ready(const Stock *stock, const Task *task)
{
    if (task->receipt || task->running || !has_key(task))
        return false;
    for (int i = 0; i < READS_COUNT; i++) {
        const Map *map = task->item->maps[i];
        for (Tiles tiles = tiles_read(task, map); tiles.first < tiles.end; tiles.first++)
            if (stock->shelves[map->index].missing[tiles.first] > 0)
                return false;
    }
    return true;
}

bool stock_looks_complete(const Stock *stock)
{
    for (guint i = 0; i < stock->contents->maps->len; i++) {
        const Map *map = stock->contents->maps->pdata[i];
        for (guint k = 0; k < map->cut->blocks->len; k++)
            if (wants_extremes(stock, map, k) ||
                (wants_samples(stock, map, k) &&
                 !block_exists(stock->scratch, map, cut_block(map->cut, k))))
                return false;
    }
    return true;
}

void stock_sweep(const Stock *stock, TarnKey also_kept)
{
    const Contents *contents = stock->contents;
    g_autoptr(GHashTable) keys = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    g_hash_table_add(keys, &also_kept);
    for (guint i = 0; i < contents->maps->len; i++)
        g_hash_table_add(keys, &((Map *)contents->maps->pdata[i])->key);
    for (guint i = 0; i < contents->items->len; i++) {
        Item *item = contents->items->pdata[i];
        for (int tile = 0; tile < item->task_count; tile++)
            if (has_key(&item->tasks[tile]))
                g_hash_table_add(keys, &item->tasks[tile].key);
    }
    scratch_sweep(stock->scratch, keys);
}
