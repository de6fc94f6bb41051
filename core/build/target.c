#include "core/build/target.h"

#include <stdlib.h>

#define PNG (1U << TARN_HEIGHTS_PNG)
#define RAW (1U << TARN_HEIGHTS_RAW)
#define EXR (1U << TARN_HEIGHTS_EXR)
#define ANY (~0U)

static const TarnTarget targets[] = {
    {"Tarn", ".raw", TARN_TARGET_GENERIC, TARN_HEIGHTS_PNG, ANY, TARN_WEIGHTS_SEPARATE},
    {"Unreal", ".r16", TARN_TARGET_UNREAL, TARN_HEIGHTS_PNG, PNG | RAW, TARN_WEIGHTS_SEPARATE,
     .butted = true, .green_down = true, .one_size = true},
    {"Unity", ".raw", TARN_TARGET_UNITY, TARN_HEIGHTS_RAW, RAW, TARN_WEIGHTS_SPLAT,
     .south_first = true},
    {"Terrain3D", ".r16", TARN_TARGET_TERRAIN3D, TARN_HEIGHTS_EXR, EXR | RAW, TARN_WEIGHTS_CONTROL,
     .most_materials = 32, .butted = true, .one_size = true},
    {"HTerrain", ".raw", TARN_TARGET_HTERRAIN, TARN_HEIGHTS_RAW, EXR | RAW, TARN_WEIGHTS_SPLAT,
     .most_materials = 16, .green_down = true, .one_size = true},
    {"glTF", ".raw", TARN_TARGET_GLTF, TARN_HEIGHTS_USUAL, ANY, TARN_WEIGHTS_SEPARATE},
};

/* Those that Epic recommends. */
static const int unreal_sizes[] = {127, 253, 505, 1009, 2017, 4033, 8129};

enum { MOST_COMPONENTS = 1024, MOST_COMPONENTS_ALONG = 256, LARGEST_MAP = 4097 };

const TarnTarget *tarn_profile_target(const TarnNode *profile)
{
    return &targets[tarn_node_choice(profile, "target")];
}

TarnWeightFormat tarn_profile_weights(const TarnNode *profile)
{
    TarnWeightFormat chosen = (TarnWeightFormat)tarn_node_choice(profile, "weights");
    return chosen ? chosen : tarn_profile_target(profile)->weights;
}

TarnHeightFormat tarn_profile_heights(const TarnNode *profile)
{
    TarnHeightFormat chosen = (TarnHeightFormat)tarn_node_choice(profile, "heights");
    return chosen ? chosen : tarn_profile_target(profile)->heights;
}

TarnNormalFormat tarn_profile_normals(const TarnNode *profile)
{
    TarnNormalFormat chosen = (TarnNormalFormat)tarn_node_choice(profile, "normals");
    if (chosen != TARN_NORMALS_USUAL)
        return chosen;
    return tarn_profile_target(profile)->green_down ? TARN_NORMALS_GREEN_DOWN
                                                    : TARN_NORMALS_GREEN_UP;
}

TarnMeshChoice tarn_profile_meshes(const TarnNode *profile)
{
    TarnMeshChoice chosen = (TarnMeshChoice)tarn_node_choice(profile, "mesh");
    return !chosen && tarn_profile_target(profile)->kind == TARN_TARGET_GLTF ? TARN_MESHES_GLB
                                                                             : chosen;
}

bool tarn_profile_shares_edges(const TarnNode *profile)
{
    const TarnTarget *target = tarn_profile_target(profile);
    return target->kind == TARN_TARGET_GENERIC ? tarn_node_number(profile, "share_edges") != 0
                                               : !target->butted;
}

TarnGrid tarn_profile_tiles(const TarnNode *profile)
{
    return (TarnGrid){(int)tarn_node_number(profile, "tiles_east"),
                      (int)tarn_node_number(profile, "tiles_north")};
}

TarnLandscape tarn_unreal_landscape(TarnGrid samples)
{
    /* The largest components first, and of equal ones those that Epic's table prefers. */
    for (int quads = 255; quads >= 7; quads /= 2)
        for (int sections = 2; sections >= 1; sections--) {
            int side = quads * sections;
            if ((samples.width - 1) % side == 0 && (samples.height - 1) % side == 0)
                return (TarnLandscape){
                    quads, sections, {(samples.width - 1) / side, (samples.height - 1) / side}};
        }
    return (TarnLandscape){0};
}

int tarn_terrain3d_inset(TarnGrid samples)
{
    enum { HALF = 16 * 2048 };
    return tarn_grid_longer(samples) > HALF ? HALF : 0;
}

int tarn_terrain3d_region(TarnGrid samples, TarnRect tile)
{
    int region = 256;
    while (region > 64 && (tile.width % region != 0 || tile.height % region != 0) &&
           (tile.width | tile.height) % 64 == 0)
        region /= 2;
    while (region < 2048 && 16 * region < tarn_grid_longer(samples))
        region *= 2;
    return region;
}

static bool is_square_target(const TarnTarget *target)
{
    return target->kind == TARN_TARGET_UNITY || target->kind == TARN_TARGET_HTERRAIN;
}

static bool side_splits(const TarnNode *profile, int side, int tiles)
{
    const TarnTarget *target = tarn_profile_target(profile);
    int steps = (side - 1) / tiles;
    if (is_square_target(target))
        return (side - 1) % tiles == 0 && (steps & (steps - 1)) == 0 && steps < LARGEST_MAP &&
               steps >= (target->kind == TARN_TARGET_UNITY ? 32 : 64);
    if (target->kind == TARN_TARGET_TERRAIN3D && side == TARN_MAX_SAMPLES)
        return false; /* one more than its 32 regions of 2048 */
    if (target->butted && side % tiles != 0)
        return false;
    return tarn_profile_shares_edges(profile) ? steps >= 1 : side >= 2 * tiles;
}

static bool takes(const TarnNode *profile, TarnGrid samples)
{
    const TarnTarget *target = tarn_profile_target(profile);
    TarnGrid tiles = tarn_profile_tiles(profile);
    if (tarn_grid_longer(samples) > TARN_MAX_SAMPLES ||
        !side_splits(profile, samples.width, tiles.width) ||
        !side_splits(profile, samples.height, tiles.height))
        return false;
    if (is_square_target(target))
        return (samples.width - 1) / tiles.width == (samples.height - 1) / tiles.height;
    if (target->kind != TARN_TARGET_UNREAL)
        return true;
    /* Tiles go to World Partition, which takes more components than one landscape should have. */
    TarnGrid components = tarn_unreal_landscape(samples).components;
    return components.width > 0 && tarn_grid_longer(components) <= MOST_COMPONENTS_ALONG &&
           (tarn_grid_count(tiles) > 1 || tarn_grid_count(components) <= MOST_COMPONENTS);
}

static TarnGrid with_side(TarnGrid grid, int axis, int side)
{
    return axis ? (TarnGrid){grid.width, side} : (TarnGrid){side, grid.height};
}

/* Keeps the longer side, and moves the other as little as it must. Zero if nothing will do. */
static TarnGrid suit_shorter_side(const TarnNode *profile, TarnGrid grid)
{
    enum { FURTHEST = 1024 };
    TarnGrid tiles = tarn_profile_tiles(profile);
    const TarnTarget *target = tarn_profile_target(profile);
    if (is_square_target(target)) {
        int steps = (tarn_grid_longer(grid) - 1) / tarn_grid_longer(tiles);
        TarnGrid square = {steps * tiles.width + 1, steps * tiles.height + 1};
        bool same = tarn_grid_longer(square) == tarn_grid_longer(grid);
        return same && takes(profile, square) ? square : (TarnGrid){0};
    }
    int axis = grid.height < grid.width;
    int furthest = grid.width == grid.height || !target->butted ? 0 : FURTHEST;
    for (int i = 0; i <= 2 * furthest; i++) {
        int side = tarn_grid_side(grid, axis) + (i % 2 ? (i + 1) / 2 : -i / 2);
        if (side >= TARN_MIN_SAMPLES && side <= tarn_grid_longer(grid) &&
            takes(profile, with_side(grid, axis, side)))
            return with_side(grid, axis, side);
    }
    return (TarnGrid){0};
}

/* The samples that a Size makes of the world, or of the profile's region. */
static TarnGrid in_proportion(const TarnNode *profile, const TarnWorld *world, int size)
{
    TarnWorld part = {0};
    bool in_region = tarn_profile_region(profile, (double[2]){0}, part.size_m);
    return in_region && MIN(part.size_m[0], part.size_m[1]) > 0 ? tarn_world_grid(&part, size)
                                                                : tarn_world_sized(world, size);
}

/* Trying a square first spares most searches for a shorter side. */
static bool size_suits(const TarnNode *profile, const TarnWorld *world, int size)
{
    return suit_shorter_side(profile, (TarnGrid){size, size}).width &&
           suit_shorter_side(profile, in_proportion(profile, world, size)).width;
}

void tarn_target_nearest_sizes(const TarnNode *profile, const TarnWorld *world, int size,
                               int nearest[2])
{
    nearest[0] = nearest[1] = 0;
    for (int side = size; side >= TARN_MIN_SAMPLES && !nearest[0]; side--)
        nearest[0] = size_suits(profile, world, side) ? side : 0;
    for (int side = size + 1; side <= TARN_MAX_SAMPLES && !nearest[1]; side++)
        nearest[1] = size_suits(profile, world, side) ? side : 0;
}

static int nearer(const int pair[2], int size)
{
    return pair[0] && (!pair[1] || size - pair[0] <= pair[1] - size) ? pair[0] : pair[1];
}

static void recommended_sizes(const TarnNode *profile, int size, int nearest[2])
{
    nearest[0] = nearest[1] = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(unreal_sizes) && !nearest[1]; i++)
        if (tarn_profile_target(profile)->kind == TARN_TARGET_UNREAL &&
            takes(profile, (TarnGrid){unreal_sizes[i], unreal_sizes[i]}))
            nearest[unreal_sizes[i] > size] = unreal_sizes[i];
}

int tarn_target_best_size(const TarnNode *profile, const TarnWorld *world, int size)
{
    int nearest[2];
    if (tarn_profile_target(profile)->kind == TARN_TARGET_TERRAIN3D && size % 64 == 1)
        size--;
    recommended_sizes(profile, size, nearest);
    if (abs(nearer(nearest, size) - size) > size / 8)
        tarn_target_nearest_sizes(profile, world, size, nearest);
    return nearer(nearest, size);
}

void tarn_edit_set_target(TarnGraph *graph, const char *id, TarnTargetKind kind)
{
    TarnNode *profile = tarn_graph_change(graph, id);
    const TarnChoice *choices = tarn_type_param(profile->type, "target")->choices;
    tarn_node_put_param(profile, "target", g_variant_new_string(choices[kind].key));
    if (!(targets[kind].height_formats & 1U << tarn_profile_heights(profile)))
        tarn_node_put_param(profile, "heights", NULL);
    int size = tarn_profile_size(profile, &graph->world);
    if (kind == TARN_TARGET_HTERRAIN || !tarn_target_best_size(profile, &graph->world, size)) {
        tarn_node_put_param(profile, "tiles_east", NULL);
        tarn_node_put_param(profile, "tiles_north", NULL);
    }
    int best = tarn_target_best_size(profile, &graph->world, size);
    if (best != size) {
        tarn_node_put_param(profile, "size", tarn_value_number(best));
        tarn_node_put_param(profile, "size_north", NULL);
    }
}

static const char *rule_of(const TarnNode *profile)
{
    bool tiled = tarn_grid_count(tarn_profile_tiles(profile)) > 1;
    switch (tarn_profile_target(profile)->kind) {
    case TARN_TARGET_UNREAL:
        return tiled ? _("a side must be whole components plus one, and divide into equal tiles")
                     : _("a side must be whole components plus one, with at most 1024 in all");
    case TARN_TARGET_UNITY:
        return _("each tile must be a square of a power of two plus one, from 33 to 4097");
    case TARN_TARGET_HTERRAIN:
        return _("the map must be a square of a power of two plus one, from 65 to 4097");
    case TARN_TARGET_TERRAIN3D:
        return _("a side must be at most 65536, and divide into equal tiles");
    default:
        return _("each tile needs at least two samples a side");
    }
}

static void append_pair(GString *text, const int pair[2], const char *one, const char *two)
{
    if (!pair[0] && !pair[1])
        return;
    g_string_append_c(text, ' ');
    if (pair[0] && pair[1])
        g_string_append_printf(text, two, pair[0], pair[1]);
    else
        g_string_append_printf(text, one, pair[0] + pair[1]);
}

static bool refuse(const TarnNode *profile, const TarnWorld *world, TarnGrid asked, GError **error)
{
    const TarnTarget *target = tarn_profile_target(profile);
    TarnGrid tiles = tarn_profile_tiles(profile);
    int size = tarn_grid_longer(asked);
    g_autoptr(GString) text = g_string_new(NULL);
    if (tarn_grid_count(tiles) > 1)
        g_string_printf(text, _("%s cannot take %d × %d samples in %d × %d tiles: %s."),
                        target->name, asked.width, asked.height, tiles.width, tiles.height,
                        rule_of(profile));
    else
        g_string_printf(text, _("%s cannot take %d × %d samples: %s."), target->name, asked.width,
                        asked.height, rule_of(profile));
    int nearest[2];
    tarn_target_nearest_sizes(profile, world, size, nearest);
    append_pair(text, nearest, _("The nearest valid size is %d."),
                _("The nearest valid sizes are %d and %d."));
    if (!nearest[0] && !nearest[1])
        g_string_append_printf(text, " %s", _("No size suits these tiles: choose other counts."));
    recommended_sizes(profile, size, nearest);
    append_pair(text, nearest, _("Epic recommends %d."), _("Epic recommends %d or %d."));
    int count = (size + LARGEST_MAP - 3) / (LARGEST_MAP - 1);
    if (target->kind == TARN_TARGET_UNITY && count > tarn_grid_longer(tiles))
        g_string_append_printf(g_string_append_c(text, ' '), _("Or build %d in %dx%d tiles."),
                               count * (LARGEST_MAP - 1) + 1, count, count);
    return tarn_fail(error, "%s", text->str);
}

bool tarn_target_samples(const TarnNode *profile, const TarnWorld *world, TarnGrid *samples,
                         GError **error)
{
    if (tarn_profile_target(profile)->kind == TARN_TARGET_HTERRAIN &&
        tarn_grid_count(tarn_profile_tiles(profile)) > 1)
        return tarn_fail(error, _("HTerrain takes a single map, not tiles. Build without tiles."));
    TarnGrid proportional = in_proportion(profile, world, tarn_profile_size(profile, world));
    int north = (int)tarn_node_number(profile, "size_north");
    int size = (int)tarn_node_number(profile, "size");
    if (!north) {
        *samples = suit_shorter_side(profile, proportional);
        return samples->width || refuse(profile, world, proportional, error);
    }
    *samples = (TarnGrid){size ? size : proportional.width, north};
    return takes(profile, *samples) || refuse(profile, world, *samples, error);
}

char *tarn_target_tile_suffix(const TarnTarget *target, TarnGrid tiles, int tile)
{
    int column = tile % tiles.width;
    int row = tile / tiles.width;
    if (tarn_grid_count(tiles) == 1)
        return g_strdup("");
    /* Unity's Terrain Tools sort the names as text. */
    return target->south_first ? g_strdup_printf("_%02d_%02d", column, tiles.height - 1 - row)
                               : g_strdup_printf("_x%d_y%d", column, row);
}
