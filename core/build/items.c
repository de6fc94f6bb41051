/* Which files a project's outputs become under a profile, and at what sizes. */
#include "core/build/contents.h"

static Item *add_item(Contents *contents, ItemKind kind, const TarnNode *node, const char *name)
{
    Item *item = g_new(Item, 1);
    *item = (Item){kind, node, g_strdup(name), safe_file_stem(name), ".png", TARN_FORMAT_PNG8, 1};
    g_ptr_array_add(contents->items, item);
    return item;
}

/* What Tarn names itself gives way to the user's names. */
static Item *add_own_item(Contents *contents, ItemKind kind, const TarnNode *node, const char *name)
{
    g_autoptr(GString) stem = g_string_new(name);
    for (guint i = 0; i < contents->items->len;)
        if (g_ascii_strcasecmp(((Item *)contents->items->pdata[i++])->stem, stem->str) == 0) {
            g_string_append_c(stem, '_');
            i = 0;
        }
    return add_item(contents, kind, node, stem->str);
}

static GPtrArray *outputs_with(const Contents *contents, TarnRasterRole role)
{
    const TarnGraph *graph = contents->snapshot->graph;
    GPtrArray *nodes = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_is_raster(tarn_graph_at(graph, i), role))
            g_ptr_array_add(nodes, (void *)tarn_graph_at(graph, i));
    return nodes;
}

static Map *map_of(Contents *contents, MapKind kind, const TarnNode *node, const TarnSheet *sheet,
                   GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, (void *)node);
    return contents_map(contents, kind, nodes, sheet, error);
}

static const TarnNode *terrain_of(const Contents *contents)
{
    return tarn_graph_raster(contents->snapshot->graph, TARN_RASTER_HEIGHT);
}

static bool has_control_map(const Contents *contents)
{
    return tarn_profile_weights(contents->profile) == TARN_WEIGHTS_CONTROL;
}

static bool must_match_heights(const Contents *contents, const TarnNode *node)
{
    TarnTargetKind kind = contents->target->kind;
    switch (tarn_node_choice(node, "role")) {
    case TARN_RASTER_HEIGHT:
        return node == terrain_of(contents) && kind != TARN_TARGET_GENERIC &&
               kind != TARN_TARGET_GLTF;
    case TARN_RASTER_COLOUR:
        return kind == TARN_TARGET_TERRAIN3D;
    case TARN_RASTER_HOLES:
        return contents->target->one_size || kind == TARN_TARGET_UNITY || has_control_map(contents);
    case TARN_RASTER_MATERIAL:
        return contents->target->one_size;
    default:
        return false;
    }
}

/* Unity's splat and hole maps are a power of two a tile, and span it from edge to edge. */
static bool unity_sheet(const Contents *contents, const TarnNode *node, int size, TarnSheet *sheet,
                        GError **error)
{
    int tiles = tarn_grid_longer(contents->sheet.tiles);
    int side = size ? (size - 1) / tiles + 1 : tarn_sheet_tile(&contents->sheet, 0).width - 1;
    int below = CLAMP(1 << (g_bit_storage((gulong)side) - 1), 16, 2048);
    if (side != below && side != 2 * below)
        return tarn_fail(error,
                         _("Unity cannot take %s at a size of %d: a splat map must be a power of "
                           "two a tile, from 16 to 4096. The nearest valid sizes are %d and %d."),
                         node->id, size, below * tiles, 2 * below * tiles);
    return tarn_sheet_resized(&contents->sheet, (side - 1) * tiles + 1, sheet, error);
}

static bool sheet_of(Contents *contents, const TarnNode *node, TarnSheet *sheet, GError **error)
{
    int size = (int)tarn_node_number(node, "size");
    int usual = tarn_grid_longer(contents->sheet.samples);
    if (size && size != usual && must_match_heights(contents, node))
        contents_warn(contents,
                      _("%s keeps to the build's size, as %s needs, not to its own of %d."),
                      tarn_node_title(node), contents->target->name, size);
    size = must_match_heights(contents, node) ? 0 : size;
    if (contents->target->kind == TARN_TARGET_UNITY &&
        (tarn_node_is_raster(node, TARN_RASTER_MATERIAL) ||
         tarn_node_is_raster(node, TARN_RASTER_HOLES)))
        return unity_sheet(contents, node, size, sheet, error);
    if (tarn_sheet_resized(&contents->sheet, size ? MAX(size, TARN_MIN_SAMPLES) : usual, sheet,
                           error))
        return true;
    g_prefix_error(error, "%s: ", node->id);
    return false;
}

static void choose_height_format(const Contents *contents, Item *item)
{
    switch (tarn_profile_heights(contents->profile)) {
    case TARN_HEIGHTS_RAW:
        item->format = TARN_FORMAT_R16;
        item->ending = contents->target->raw_ending;
        break;
    case TARN_HEIGHTS_EXR:
        item->format = TARN_FORMAT_EXR;
        item->ending = ".exr";
        item->channels = contents->target->kind == TARN_TARGET_TERRAIN3D ? 3 : 1;
        break;
    case TARN_HEIGHTS_TIFF:
        item->format = TARN_FORMAT_TIFF;
        item->ending = ".tif";
        break;
    default:
        item->format = TARN_FORMAT_PNG16;
    }
}

static bool add_raster(Contents *contents, const TarnNode *node, ItemKind kind, MapKind map,
                       GError **error)
{
    TarnSheet sheet;
    if (!sheet_of(contents, node, &sheet, error))
        return false;
    Item *item = add_item(contents, kind, node, tarn_node_title(node));
    if (kind == ITEM_HEIGHTS)
        choose_height_format(contents, item);
    else if (kind == ITEM_MASK)
        item->format = TARN_FORMAT_PNG16;
    else if (kind == ITEM_COLOUR || contents->target->kind == TARN_TARGET_HTERRAIN)
        item->channels = 4;
    if (node == terrain_of(contents))
        contents->heights = item;
    item->maps[READS_MAIN] = map_of(contents, map, node, &sheet, error);
    return item->maps[READS_MAIN] != NULL;
}

static bool add_shapes(Contents *contents, const TarnNode *node, GError **error)
{
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(contents->snapshot, &(TarnPortName){node->id}, 1,
                                                   contents->world->samples, error);
    if (!recipe)
        return false;
    Item *item = add_item(contents, ITEM_SHAPES, node, tarn_node_title(node));
    item->ending = ".geojson";
    item->untiled = true;
    item->key = tarn_recipe_key(recipe);
    return true;
}

static Item *add_weight(Contents *contents, int material, Map *weights)
{
    const TarnMaterial *it = &contents->materials->at[material];
    Item *item = (it->node ? add_item : add_own_item)(
        contents, ITEM_WEIGHT, it->node ? it->node : weights->node, it->name);
    item->material = material;
    item->maps[READS_MAIN] = weights;
    return item;
}

static bool add_output(Contents *contents, const TarnNode *node, Map *weights, GError **error)
{
    switch (tarn_node_choice(node, "role")) {
    case TARN_RASTER_HEIGHT:
        return (node == terrain_of(contents) && !tarn_profile_heights(contents->profile)) ||
               add_raster(contents, node, ITEM_HEIGHTS, MAP_HEIGHTS, error);
    case TARN_RASTER_COLOUR:
        return add_raster(contents, node, ITEM_COLOUR, MAP_COLOUR, error);
    case TARN_RASTER_MATERIAL:
        if (weights && tarn_profile_weights(contents->profile) == TARN_WEIGHTS_SEPARATE)
            add_weight(contents, tarn_materials_index(contents->materials, node->id), weights);
        return true;
    case TARN_RASTER_HOLES:
        return has_control_map(contents) ||
               add_raster(contents, node, ITEM_HOLES, MAP_HOLES, error);
    case TARN_RASTER_SHAPES:
        return add_shapes(contents, node, error);
    default:
        return add_raster(contents, node, ITEM_MASK, MAP_MASK, error);
    }
}

/* Weights that sum to one must share their samples. */
static Map *map_weights(Contents *contents, GError **error)
{
    const TarnMaterials *materials = contents->materials;
    g_autoptr(GPtrArray) masks = g_ptr_array_new();
    const TarnNode *finest = materials->at[materials->count - 1].node;
    for (int i = 0; i < materials->count; i++) {
        const TarnNode *node = materials->at[i].node;
        if (i > 0)
            g_ptr_array_add(masks, (void *)node);
        if (node && tarn_node_number(node, "size") > tarn_node_number(finest, "size"))
            finest = node;
    }
    TarnSheet sheet;
    return sheet_of(contents, finest, &sheet, error)
               ? contents_map(contents, MAP_WEIGHTS, masks, &sheet, error)
               : NULL;
}

/* All holes together, if there are any. */
static bool map_holes(Contents *contents, Item *item, const TarnSheet *sheet, GError **error)
{
    g_autoptr(GPtrArray) nodes = outputs_with(contents, TARN_RASTER_HOLES);
    if (nodes->len)
        item->maps[READS_HOLES] = contents_map(contents, MAP_HOLES, nodes, sheet, error);
    return !nodes->len || item->maps[READS_HOLES];
}

static bool add_control_map(Contents *contents, Map *weights, GError **error)
{
    const TarnNode *holes = tarn_graph_raster(contents->snapshot->graph, TARN_RASTER_HOLES);
    if (!weights && !holes)
        return true;
    Item *item = add_own_item(contents, ITEM_CONTROL, weights ? weights->node : holes, "control");
    item->format = TARN_FORMAT_EXR;
    item->ending = ".exr";
    if (!map_holes(contents, item, weights ? &weights->cut->sheet : &contents->sheet, error))
        return false;
    item->maps[READS_MAIN] = weights ? weights : item->maps[READS_HOLES];
    return true;
}

static bool add_packed_weights(Contents *contents, Map *weights, GError **error)
{
    TarnWeightFormat format = tarn_profile_weights(contents->profile);
    if (format == TARN_WEIGHTS_CONTROL)
        return add_control_map(contents, weights, error);
    if (!weights)
        return true;
    if (format == TARN_WEIGHTS_SEPARATE && !contents->materials->at[0].node)
        add_weight(contents, 0, weights);
    for (int first = 0; format == TARN_WEIGHTS_SPLAT && first < contents->materials->count;
         first += 4) {
        g_autofree char *name = g_strdup_printf("splat%d", first / 4);
        Item *item = add_own_item(contents, ITEM_SPLAT, weights->node, name);
        item->channels = 4;
        item->material = first;
        item->maps[READS_MAIN] = weights;
    }
    return true;
}

static bool add_surfaces(Contents *contents, Map *weights, GError **error)
{
    if (tarn_node_number(contents->profile, "surfaces") == 0)
        return true;
    if (!weights)
        return tarn_fail(error, _("A surface map needs an output whose role is material."));
    Item *item = add_own_item(contents, ITEM_SURFACES, weights->node, "surfaces");
    item->maps[READS_MAIN] = weights;
    for (int i = 0; i < contents->materials->count; i++)
        item->key = tarn_key_add(item->key, &contents->materials->at[i].surface, sizeof(int));
    return true;
}

static bool add_normals(Contents *contents, GError **error)
{
    int size = (int)tarn_node_number(contents->profile, "normals_size");
    TarnSheet sheet = contents->sheet;
    if (size && !tarn_sheet_resized(&contents->sheet, MAX(size, TARN_MIN_SAMPLES), &sheet, error))
        return false;
    Item *item = add_own_item(contents, ITEM_NORMALS, terrain_of(contents), "normals");
    item->channels = 3;
    item->maps[READS_MAIN] = map_of(contents, MAP_HEIGHTS, item->node, &sheet, error);
    return item->maps[READS_MAIN] != NULL;
}

/* A mesh's tiles share their edges, whatever the rasters' do. */
static bool read_terrain(Contents *contents, Item *item, GError **error)
{
    TarnSheet sheet = contents->sheet;
    sheet.shared = true;
    item->ending = tarn_profile_meshes(contents->profile) == TARN_MESHES_OBJ ? ".obj" : ".glb";
    item->maps[READS_MAIN] = map_of(contents, MAP_HEIGHTS, item->node, &sheet, error);
    return item->maps[READS_MAIN] && map_holes(contents, item, &sheet, error);
}

static bool add_mesh(Contents *contents, GError **error)
{
    const TarnNode *terrain = terrain_of(contents);
    Item *item = add_item(contents, ITEM_MESH, terrain, tarn_node_title(terrain));
    item->picture = contents->sheet.shared ? contents_find(contents, ITEM_COLOUR) : NULL;
    contents->heights = contents->heights ? contents->heights : item;
    return read_terrain(contents, item, error);
}

static bool add_backdrop(Contents *contents, int size, GError **error)
{
    TarnSheet coarse =
        tarn_sheet_whole(tarn_world_sized(contents->world, MAX(size, TARN_MIN_SAMPLES)));
    const Item *colour = contents_find(contents, ITEM_COLOUR);
    Item *picture =
        colour ? add_own_item(contents, ITEM_COLOUR, colour->node, "backdrop_colour") : NULL;
    if (picture) {
        picture->channels = 4;
        picture->untiled = true;
        picture->maps[READS_MAIN] = map_of(contents, MAP_COLOUR, colour->node, &coarse, error);
        if (!picture->maps[READS_MAIN])
            return false;
    }
    Item *item = add_own_item(contents, ITEM_BACKDROP, terrain_of(contents), "backdrop");
    item->untiled = true;
    item->picture = picture;
    item->maps[READS_COARSE] = map_of(contents, MAP_HEIGHTS, item->node, &coarse, error);
    return item->maps[READS_COARSE] && read_terrain(contents, item, error);
}

static bool add_from_terrain(Contents *contents, GError **error)
{
    const TarnNode *profile = contents->profile;
    bool normals = tarn_profile_normals(profile) != TARN_NORMALS_NONE;
    bool mesh = tarn_profile_meshes(profile) != TARN_MESHES_USUAL;
    int backdrop =
        (int)(tarn_node_number(profile, "in_region") * tarn_node_number(profile, "backdrop"));
    if ((normals || mesh || backdrop) && !terrain_of(contents))
        return tarn_fail(error, _("A mesh or a normal map needs an output whose role is height."));
    return (!normals || add_normals(contents, error)) && (!mesh || add_mesh(contents, error)) &&
           (!backdrop || add_backdrop(contents, backdrop, error));
}

bool contents_list_items(Contents *contents, GError **error)
{
    const TarnGraph *graph = contents->snapshot->graph;
    Map *weights = contents->materials->count ? map_weights(contents, error) : NULL;
    if (contents->materials->count && !weights)
        return false;
    bool any = false;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        any |= tarn_node_has_role(node, TARN_ROLE_RASTER);
        if (tarn_node_has_role(node, TARN_ROLE_RASTER) &&
            !add_output(contents, node, weights, error))
            return false;
    }
    if (!any)
        return tarn_fail(error, _("There is nothing to build. Add an output node, and wire the "
                                  "terrain to it."));
    return add_packed_weights(contents, weights, error) && add_surfaces(contents, weights, error) &&
           add_from_terrain(contents, error);
}
