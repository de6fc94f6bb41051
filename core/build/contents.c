#include "core/build/contents.h"

#include "core/base/program.h"

#include <math.h>
#include <string.h>

static void free_cut(void *data)
{
    Cut *cut = data;
    g_array_unref(cut->blocks);
    g_free(cut->first);
    g_free(cut);
}

static void free_map(void *data)
{
    Map *map = data;
    g_array_unref(map->ports);
    g_free(map->file_name);
    g_free(map);
}

static void free_item(void *data)
{
    Item *item = data;
    for (int i = 0; i < item->task_count; i++)
        g_clear_pointer(&item->tasks[i].receipt, g_variant_unref);
    g_free(item->tasks);
    g_free(item->name);
    g_free(item->stem);
    g_free(item);
}

void contents_free(Contents *contents)
{
    g_ptr_array_unref(contents->items);
    g_ptr_array_unref(contents->maps);
    g_ptr_array_unref(contents->cuts);
    g_ptr_array_unref(contents->warnings);
    tarn_materials_free(contents->materials);
    g_free(contents);
}

void contents_warn(Contents *contents, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(contents->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const Item *contents_find(const Contents *contents, ItemKind kind)
{
    for (guint i = 0; i < contents->items->len; i++)
        if (((Item *)contents->items->pdata[i])->kind == kind)
            return contents->items->pdata[i];
    return NULL;
}

void contents_origin(const Contents *contents, double origin_m[3])
{
    const TarnSheet *sheet = &contents->sheet;
    TarnTargetKind kind = contents->target->kind;
    origin_m[0] = origin_m[1] = origin_m[2] = 0;
    if (kind == TARN_TARGET_GENERIC || kind == TARN_TARGET_GLTF)
        return;
    TarnExtent extent = tarn_sheet_extent(sheet, contents->world, tarn_grid_rect(sheet->samples));
    int inset = kind == TARN_TARGET_TERRAIN3D ? tarn_terrain3d_inset(sheet->samples) : 0;
    origin_m[0] = extent.corner_m[0] + inset * extent.step_m[0];
    origin_m[1] = extent.corner_m[1];
    if (!contents->target->south_first)
        origin_m[1] += extent.size_m[1] - inset * extent.step_m[1];
}

GPtrArray *contents_maps_of(const Contents *contents, const Cut *cut)
{
    GPtrArray *maps = g_ptr_array_new();
    for (guint i = 0; i < contents->maps->len; i++) {
        Map *map = contents->maps->pdata[i];
        if (map->cut == cut) /* heights first: a full disk should be told of the main file */
            g_ptr_array_insert(maps, map->kind == MAP_HEIGHTS ? 0 : -1, map);
    }
    return maps;
}

static TarnRecipe *recipe_for(const Contents *contents, const GArray *ports, TarnGrid grid,
                              GError **error)
{
    return tarn_recipe_new(contents->snapshot, (const TarnPortName *)(void *)ports->data,
                           (int)ports->len, grid, error);
}

TarnRecipe *contents_recipe(const Contents *contents, const GPtrArray *maps, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(TarnPortName));
    for (guint i = 0; i < maps->len; i++) {
        const GArray *own = ((Map *)maps->pdata[i])->ports;
        g_array_append_vals(ports, own->data, own->len);
    }
    return recipe_for(contents, ports, ((Map *)maps->pdata[0])->cut->sheet.grid, error);
}

static Cut *cut_for(Contents *contents, const TarnSheet *sheet)
{
    for (guint i = 0; i < contents->cuts->len; i++)
        if (tarn_sheet_equal(&((Cut *)contents->cuts->pdata[i])->sheet, sheet))
            return contents->cuts->pdata[i];
    Cut *cut = g_new(Cut, 1);
    *cut = (Cut){*sheet, g_array_new(FALSE, FALSE, sizeof(Block)),
                 g_new0(guint, (size_t)tarn_sheet_tile_count(sheet) + 1)};
    g_ptr_array_add(contents->cuts, cut);
    return cut;
}

static TarnKey map_key(const Contents *contents, MapKind kind, const TarnSheet *sheet,
                       const TarnRecipe *recipe)
{
    double facts[] = {kind,
                      kind == MAP_WEIGHTS ? contents->materials->most : 0,
                      sheet->samples.width,
                      sheet->samples.height,
                      sheet->tiles.width,
                      sheet->tiles.height,
                      sheet->shared,
                      sheet->grid.width,
                      sheet->grid.height,
                      sheet->first[0],
                      sheet->first[1]};
    return tarn_key_add(tarn_key_add_program(tarn_recipe_key(recipe)), facts, sizeof facts);
}

Map *contents_map(Contents *contents, MapKind kind, const GPtrArray *nodes, const TarnSheet *sheet,
                  GError **error)
{
    const size_t sample_bytes[] = {sizeof(float), (size_t)contents->materials->count, 4, 2, 1};
    const TarnNode *first = nodes->len ? nodes->pdata[0] : contents->materials->at[0].node;
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(TarnPortName));
    for (guint i = 0; i < nodes->len; i++)
        g_array_append_vals(ports, &(TarnPortName){((TarnNode *)nodes->pdata[i])->id}, 1);
    g_autoptr(TarnRecipe) recipe = recipe_for(contents, ports, sheet->grid, error);
    if (!recipe)
        return NULL;

    /* Two outputs of the same heights may yet have different ranges. */
    TarnKey key = tarn_key_add_text(map_key(contents, kind, sheet, recipe), first->id);
    for (guint i = 0; i < contents->maps->len; i++)
        if (tarn_key_equal(&((Map *)contents->maps->pdata[i])->key, &key))
            return contents->maps->pdata[i];
    Map *map = g_new(Map, 1);
    *map = (Map){kind,
                 first,
                 .cut = cut_for(contents, sheet),
                 .ports = g_steal_pointer(&ports),
                 .planes = (int)recipe->targets->len,
                 .sample_bytes = sample_bytes[kind],
                 .key = key,
                 .index = contents->maps->len};
    g_ptr_array_add(contents->maps, map);
    return map;
}

bool item_needs_range(const Item *item)
{
    return item->kind == ITEM_HEIGHTS &&
           (item->format == TARN_FORMAT_PNG16 || item->format == TARN_FORMAT_R16);
}

/* Windows takes 255 characters in a name, and Linux as many bytes. Suffixes need some of them. */
char *safe_file_stem(const char *name)
{
    enum { MOST_CHARACTERS = 60 };
    char *safe = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MOST_CHARACTERS));
    while (strlen(safe) > (size_t)3 * MOST_CHARACTERS)
        *g_utf8_prev_char(safe + strlen(safe)) = '\0';
    for (char *c = safe; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\:*?\"<>|", *c) || (c == safe && *c == '.'))
            *c = '_';
    if (*safe)
        return safe;
    g_free(safe);
    return g_strdup("_");
}

char *item_file_name(const Contents *contents, const Item *item, int tile, const char *part,
                     const char *ending)
{
    TarnGrid tiles = item->untiled ? (TarnGrid){1, 1} : item_sheet(item)->tiles;
    g_autofree char *suffix = tarn_target_tile_suffix(contents->target, tiles, tile);
    return g_strconcat(item->stem, suffix, part, ending, NULL);
}

bool claim_file_name(GHashTable *owners, const Item *item, const char *name, GError **error)
{
    char *folded = g_utf8_casefold(name, -1);
    const Item *other = g_hash_table_lookup(owners, folded);
    g_hash_table_insert(owners, folded, (void *)item);
    return !other || tarn_fail(error, _("The outputs %s and %s would both write %s. Rename one."),
                               other->node->id, item->node->id, name);
}

static TarnKey add_settings(TarnKey key, const TarnNode *node, const char *keys)
{
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (char **name = each; *name; name++) {
        g_autofree char *json = tarn_json_print(tarn_node_value(node, *name));
        key = tarn_key_add_text(key, json);
    }
    return key;
}

static TarnKey item_key(const Contents *contents, const Item *item)
{
    const TarnGeoreference *place = &contents->world->georeference;
    double facts[] = {item->kind,
                      item->format,
                      item->material,
                      contents->target->kind,
                      place->origin[0],
                      place->origin[1],
                      place->unit_m,
                      0,
                      0,
                      0};
    contents_origin(contents, facts + G_N_ELEMENTS(facts) - 3);
    TarnKey key = tarn_key_add(tarn_key_add_program(item->key), facts, sizeof facts);
    const char *texts[] = {item->name, item->stem, item->ending, place->crs,
                           item->picture ? item->picture->stem : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        key = tarn_key_add_text(key, texts[i]);
    key = tarn_key_add(key, contents->world->size_m, sizeof contents->world->size_m);
    for (int i = 0; i < READS_COUNT; i++)
        key = tarn_key_add(key, item->maps[i] ? &item->maps[i]->key : &(TarnKey){0}, sizeof key);
    if (item->picture)
        key = tarn_key_add(key, &item_sheet(item->picture)->samples, sizeof(TarnGrid));
    if (item->kind == ITEM_NORMALS)
        return add_settings(key, contents->profile, "normals");
    if (item->kind == ITEM_MESH || item->kind == ITEM_BACKDROP)
        return add_settings(key, contents->profile,
                            "mesh error_m lods collision_m backdrop_error_m");
    return item->kind == ITEM_SHAPES ? tarn_key_add(key, &item->node->key, sizeof key) : key;
}

static bool list_tasks(Contents *contents, Item *item, GHashTable *owners, GError **error)
{
    item->key = item_key(contents, item);
    item->task_count = item->untiled ? 1 : tarn_sheet_tile_count(item_sheet(item));
    item->tasks = g_new0(Task, (size_t)item->task_count);
    for (int tile = 0; tile < item->task_count; tile++) {
        item->tasks[tile] = (Task){item, tile};
        g_autofree char *name = item_file_name(contents, item, tile, "", item->ending);
        if (!claim_file_name(owners, item, name, error))
            return false;
        for (int i = 0; i < READS_COUNT; i++)
            if (item->maps[i] && !item->maps[i]->file_name)
                item->maps[i]->file_name = g_strdup(name);
    }
    return true;
}

static void warn_of_terrain3d(Contents *contents)
{
    const TarnSheet *sheet = &contents->sheet;
    TarnRect tile = tarn_sheet_tile(sheet, 0);
    TarnExtent extent = tarn_sheet_extent(sheet, contents->world, tile);
    if (fabs(extent.step_m[1] / extent.step_m[0] - 1) * sheet->samples.height > 1)
        contents_warn(contents,
                      _("Terrain3D has square cells, but these are %g × %g m, so it will stretch "
                        "the land. Choose a size in the world's proportions."),
                      extent.step_m[0], extent.step_m[1]);
    if (tile.width % 64 != 0 || tile.height % 64 != 0)
        contents_warn(contents,
                      _("Terrain3D pads %d × %d samples out to whole regions. A multiple of 64, "
                        "such as %d, fits them."),
                      tile.width, tile.height, MAX((tile.width + 32) / 64, 1) * 64);
}

static bool check_settings(const Contents *contents, GError **error)
{
    const TarnNode *profile = contents->profile;
    const TarnTarget *target = contents->target;
    const TarnChoice *formats = tarn_type_param(profile->type, "heights")->choices;
    TarnHeightFormat format = tarn_profile_heights(profile);
    if (!(target->height_formats & 1U << format))
        return tarn_fail(error, _("%s cannot take heights as %s. Choose %s."), target->name,
                         _(formats[format].label), _(formats[target->heights].label));
    if (tarn_node_choice(profile, "range") == TARN_RANGE_FIXED &&
        !tarn_profile_range(profile, (double[2]){0}))
        return tarn_fail(error, _("The fixed range runs from %g to %g m, but must rise."),
                         tarn_node_number(profile, "low_m"), tarn_node_number(profile, "high_m"));
    int most = tarn_profile_weights(profile) == TARN_WEIGHTS_CONTROL ? 32 : target->most_materials;
    return !most || contents->materials->count <= most ||
           tarn_fail(error, _("There are %d materials with the base, but this build can hold %d."),
                     contents->materials->count, most);
}

Contents *contents_new(const TarnSnapshot *snapshot, const TarnNode *profile, GError **error)
{
    TarnSheet sheet;
    if (!tarn_sheet_for_profile(&snapshot->graph->world, profile, &sheet, error))
        return NULL;
    g_autoptr(Contents) contents = g_new(Contents, 1);
    *contents = (Contents){snapshot,
                           &snapshot->graph->world,
                           profile,
                           tarn_profile_target(profile),
                           sheet,
                           tarn_materials_new(snapshot->graph, profile),
                           g_ptr_array_new_with_free_func(free_cut),
                           g_ptr_array_new_with_free_func(free_map),
                           g_ptr_array_new_with_free_func(free_item),
                           .warnings = g_ptr_array_new_with_free_func(g_free)};
    if (!check_settings(contents, error) || !contents_list_items(contents, error))
        return NULL;
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < contents->items->len; i++)
        if (!list_tasks(contents, contents->items->pdata[i], owners, error))
            return NULL;
    if (contents->target->kind == TARN_TARGET_TERRAIN3D)
        warn_of_terrain3d(contents);
    return g_steal_pointer(&contents);
}
