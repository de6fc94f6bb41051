/* The terrain as meshes: a tile's levels of detail and collision mesh, and the backdrop. */
#include "core/build/task.h"
#include "core/mesh/terrain.h"

#include <math.h>
#include <string.h>

const char *const mesh_parts[MOST_LODS + 1] = {"",      "_lod1", "_lod2", "_lod3",     "_lod4",
                                               "_lod5", "_lod6", "_lod7", "_collision"};

double mesh_error_m(const TarnNode *profile, int level)
{
    if (level == MOST_LODS)
        return tarn_node_number(profile, "collision_m");
    double error_m = tarn_node_number(profile, "error_m");
    return level ? ldexp(MAX(error_m, 0.01), level) : error_m;
}

typedef struct {
    const Making *making;
    int which;
} Source;

static bool read_samples(void *data, TarnRect rect, float *heights, float *holes, GError **error)
{
    const Source *source = data;
    const TarnSheet *sheet = &source->making->task->item->maps[source->which]->cut->sheet;
    rect.x -= (int)sheet->first[0];
    rect.y -= (int)sheet->first[1];
    g_autofree float *stored = making_read(source->making, source->which, rect, error);
    g_autofree uint8_t *gaps =
        stored && holes ? making_read(source->making, READS_HOLES, rect, error) : NULL;
    if (!stored || (holes && !gaps))
        return false;
    memcpy(heights, stored, tarn_rect_count(rect) * sizeof(float));
    for (size_t i = 0; holes && i < tarn_rect_count(rect); i++)
        holes[i] = gaps[i];
    return true;
}

static TarnTerrain terrain_of(Source *source)
{
    const Item *item = source->making->task->item;
    return (TarnTerrain){source->making->contents->world,
                         item->maps[source->which]->cut->sheet.grid, read_samples, source,
                         source->which == READS_MAIN && item->maps[READS_HOLES]};
}

static TarnMeshFormat format_of(const Item *item)
{
    return g_str_equal(item->ending, ".obj") ? TARN_MESH_OBJ : TARN_MESH_GLB;
}

/* Starts a level with what all of the task's have in common. texts gets the strings that it needs.
 */
static bool dress(const Making *making, TarnMeshLevel *level, GPtrArray *texts, GError **error)
{
    const Item *item = making->task->item;
    *level = (TarnMeshLevel){.format = format_of(item)};
    if (!item->picture)
        return true;
    TarnRect tile = tarn_sheet_tile(item_sheet(item->picture), making->task->tile);
    char *name = item_file_name(making->contents, item->picture, making->task->tile, "", ".png");
    g_ptr_array_add(texts, name);
    level->picture = name;
    level->picture_size = (TarnGrid){tile.width, tile.height};
    if (level->format != TARN_MESH_OBJ)
        return true;
    g_autofree char *library = tarn_obj_library(name);
    level->picture = name = making_name(making, "", ".mtl");
    g_ptr_array_add(texts, name);
    return delivery_add_text(making->delivery, g_strdup(name), "sidecars", library, error);
}

static bool open_level(const Making *making, int index, TarnMeshLevel *level, GPtrArray *texts,
                       GError **error)
{
    const char *part = mesh_parts[index];
    char *name = making_name(making, part, "");
    g_ptr_array_add(texts, name);
    level->name = name;
    level->bare = index == MOST_LODS;
    level->picture = level->bare ? NULL : level->picture;
    level->error_m = mesh_error_m(making->contents->profile, index);
    level->file = delivery_add(making->delivery,
                               making_name(making, part, making->task->item->ending), part, error);
    return level->file != NULL;
}

bool make_mesh(const Making *making, GError **error)
{
    const TarnNode *profile = making->contents->profile;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    TarnMeshLevel usual;
    if (!dress(making, &usual, texts, error))
        return false;
    TarnMeshLevel levels[MOST_LODS + 1];
    guint count = 0;
    for (int i = 0; i <= MOST_LODS; i++) {
        if (i < MOST_LODS ? i >= tarn_node_number(profile, "lods") : mesh_error_m(profile, i) == 0)
            continue;
        levels[count] = usual;
        if (!open_level(making, i, &levels[count++], texts, error))
            return false;
    }
    const TarnSheet *sheet = item_sheet(making->task->item);
    Source source = {making, READS_MAIN};
    TarnTerrain terrain = terrain_of(&source);
    if (!tarn_terrain_write(&terrain,
                            tarn_sheet_to_grid(sheet, tarn_sheet_tile(sheet, making->task->tile)),
                            levels, count, error))
        return false;
    for (guint i = 0; i < count; i++)
        delivery_count(making->delivery, levels[i].file, levels[i].triangles);
    return true;
}

/* The least error of the region's own meshes. An engine's heightfield has every sample. */
static double play_error_m(const Contents *contents)
{
    if (contents->target->kind != TARN_TARGET_GLTF &&
        (contents->target->kind != TARN_TARGET_GENERIC || !contents_find(contents, ITEM_MESH)))
        return 0;
    double error_m = mesh_error_m(contents->profile, 0);
    double collision_m = mesh_error_m(contents->profile, MOST_LODS);
    return collision_m > 0 ? MIN(error_m, collision_m) : error_m;
}

bool make_backdrop(const Making *making, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    TarnMeshLevel level;
    if (!dress(making, &level, texts, error) || !open_level(making, 0, &level, texts, error))
        return false;
    level.error_m = tarn_node_number(making->contents->profile, "backdrop_error_m");

    const TarnSheet *sheet = item_sheet(making->task->item);
    int count = tarn_sheet_tile_count(sheet);
    g_autofree TarnRect *tiles = g_new(TarnRect, (size_t)count);
    for (int i = 0; i < count; i++)
        tiles[i] = tarn_sheet_to_grid(sheet, tarn_sheet_tile(sheet, i));
    Source sources[] = {{making, READS_MAIN}, {making, READS_COARSE}};
    TarnTerrain fine = terrain_of(&sources[0]);
    TarnTerrain coarse = terrain_of(&sources[1]);
    TarnPlayArea play = {&fine, tiles, (guint)count, play_error_m(making->contents)};
    if (!tarn_backdrop_write(&coarse, &play, &level, error))
        return false;
    delivery_count(making->delivery, level.file, level.triangles);
    return true;
}
