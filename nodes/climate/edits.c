/* A table's edits, kept in its node as a blob for each block of cells that has any. So two people
 * who paint different climates can merge their work. */
#include "nodes/climate/table.h"

#include <string.h>

enum {
    BLOCK_SIDE = 16,
    ACROSS = BIOME_SIDE / BLOCK_SIDE,
    BLOCKS = BIOME_VARIANTS * ACROSS * ACROSS
};

typedef BiomeEdit Block[BLOCK_SIDE][BLOCK_SIDE];

static const char prefix[] = "biomes/";

static int variant_of(int block)
{
    return block / (ACROSS * ACROSS);
}

static int first_cell(int block, int row)
{
    return (block / ACROSS % ACROSS * BLOCK_SIDE + row) * BIOME_SIDE + block % ACROSS * BLOCK_SIDE;
}

static char *name_of(int block)
{
    return g_strdup_printf("%s%s/%d_%d", prefix, variant_of(block) ? "steep" : "flat",
                           block % ACROSS, block / ACROSS % ACROSS);
}

static bool is_sound(GBytes *bytes)
{
    if (!bytes || g_bytes_get_size(bytes) != sizeof(Block))
        return false;
    const BiomeEdit *edits = g_bytes_get_data(bytes, NULL);
    for (int i = 0; i < BLOCK_SIDE * BLOCK_SIDE; i++)
        if (edits[i].material > BIOME_MATERIALS || edits[i].scatter > BIOME_SCATTER_SETS)
            return false;
    return true;
}

BiomeEdits *tarn_biome_edits_read(const TarnNode *node, GError **error)
{
    g_autofree BiomeEdits *edits = g_new0(BiomeEdits, 1);
    for (int block = 0; block < BLOCKS; block++) {
        g_autofree char *name = name_of(block);
        const TarnBlob *blob = tarn_blobs_find(node->blobs, name);
        if (!blob)
            continue;
        g_autoptr(GBytes) bytes = tarn_bytes_expand(blob->bytes, sizeof(Block));
        if (!is_sound(bytes)) {
            tarn_fail(error, _("The painted part %s of its table is damaged."), name);
            return NULL;
        }
        const BiomeEdit *stored = g_bytes_get_data(bytes, NULL);
        for (int row = 0; row < BLOCK_SIDE; row++, stored += BLOCK_SIDE)
            memcpy(&edits->cells[variant_of(block)][first_cell(block, row)], stored,
                   BLOCK_SIDE * sizeof *stored);
    }
    return g_steal_pointer(&edits);
}

void tarn_biome_edits_write(TarnNode *unsealed, const BiomeEdits *edits)
{
    static const Block untouched;
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    for (int block = 0; block < BLOCKS; block++) {
        Block cells = {0};
        for (int row = 0; edits && row < BLOCK_SIDE; row++)
            memcpy(cells[row], &edits->cells[variant_of(block)][first_cell(block, row)],
                   sizeof cells[row]);
        g_autofree char *name = name_of(block);
        bool empty = memcmp(cells, untouched, sizeof cells) == 0;
        tarn_blob_changes_put(changes, name,
                              empty ? NULL : tarn_bytes_compress(cells, sizeof cells));
    }
    tarn_node_put_blobs(unsealed, changes);
}

bool tarn_biome_is_edited(const TarnNode *node)
{
    for (guint i = 0; i < tarn_blobs_count(node->blobs); i++)
        if (g_str_has_prefix(tarn_blobs_at(node->blobs, i)->name, prefix))
            return true;
    return false;
}

static uint8_t covered(int beneath, int above, int cover)
{
    return (uint8_t)((beneath * (255 - cover) + above * cover + 127) / 255);
}

static void apply(const BiomeEdit *edit, BiomeCell *cell)
{
    for (int c = 0; c < 3; c++)
        cell->colour[c] = covered(cell->colour[c], edit->colour[c], edit->colour_cover);
    cell->trees = covered(cell->trees, edit->trees, edit->trees_cover);
    cell->material = edit->material ? (uint8_t)(edit->material - 1) : cell->material;
    cell->scatter = edit->scatter ? (uint8_t)(edit->scatter - 1) : cell->scatter;
}

BiomeTable *tarn_biome_table_read(const TarnNode *node, GError **error)
{
    g_autofree BiomeEdits *edits = tarn_biome_edits_read(node, error);
    if (!edits)
        return NULL;
    BiomeTable *table =
        g_memdup2(tarn_biome_shipped_table(tarn_node_choice(node, "table")), sizeof *table);
    for (int variant = 0; variant < BIOME_VARIANTS; variant++)
        for (int i = 0; i < BIOME_CELLS; i++)
            apply(&edits->cells[variant][i], &table->cells[variant][i]);
    return table;
}
