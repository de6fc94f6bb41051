/* The shelf keeps three things apart, since each changes for other reasons: the file's description,
 * its reprojection into the world, and the samples of the window that the world needs. */
#include "nodes/files/raster_load.h"

#include "core/base/new_file.h"
#include "core/io/tiles.h"
#include "nodes/files/packed_tiles.h"

typedef struct Request Request;
struct Request {
    TarnLoading loading; /* first, so that the decoder can find the rest */
    TarnReadOptions options;
    TarnResource *(*make)(const Request *, const char *path, GError **);
    const TarnRasterHeader *header;
    const TarnWorld *world;
    TarnRect window;
    TarnSampleOptions sample_options;
};

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    const Request *request = (const Request *)loading;
    g_auto(TarnUnpackedTiles) tiles = {0};
    if (!tarn_unpacked_tiles_init(&tiles, loading->graph, tarn_node_text(loading->node, "path"),
                                  request->options.with_neighbours, error))
        return NULL;
    return request->make(request, tiles.path ? tiles.path : path, error);
}

/* Of the options, and of the state of each tile. */
static TarnKey key_of(const Request *request)
{
    const TarnReadOptions *o = &request->options;
    double numbers[] = {o->bands[0],    o->bands[1],         o->bands[2],     o->as_picture,
                        o->south_first, o->raw.type,         o->raw.order,    o->raw.width,
                        o->tile_order,  o->raw.header_bytes, o->lidar_cell_m, o->lidar_returns,
                        o->tile_edges,  o->with_neighbours};
    TarnKey key = tarn_key_add_text(tarn_key_add((TarnKey){0}, numbers, sizeof numbers), o->crs);
    g_autofree char *path = tarn_graph_resolve_path(request->loading.graph,
                                                    tarn_node_text(request->loading.node, "path"));
    if (!tarn_path_names_tiles(path, o->with_neighbours))
        return tarn_key_add_side_files(key, path);
    g_autofree char *folder = tarn_tiles_folder(path, o->with_neighbours);
    g_autoptr(GPtrArray) names = tarn_tiles_list(path, o->with_neighbours);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *tile = g_build_filename(folder, names->pdata[i], NULL);
        TarnKey stamp = tarn_file_stamp(tile);
        key = tarn_key_add(tarn_key_add_text(key, tile), &stamp, sizeof stamp);
    }
    return key;
}

static bool prepare(Request *request, GError **error)
{
    const TarnNode *node = request->loading.node;
    TarnReadOptions *options = &request->options;
    options->with_neighbours = tarn_node_number(node, "mosaic") != 0;
    options->south_first = tarn_node_number(node, "south_first") != 0;
    options->crs = tarn_node_text(node, "crs");
    options->tile_order = (TarnTileOrder)tarn_node_choice(node, "tile_order");
    options->tile_edges = (TarnTileEdges)tarn_node_choice(node, "tile_edges");
    return tarn_check_local(tarn_node_text(node, "path"), error);
}

/* The description. */

static void free_header(void *data)
{
    TarnRasterHeader *header = data;
    tarn_source_free(header->source);
    g_free(header->no_own_world);
    g_free(header);
}

static TarnResource *make_header(const Request *request, const char *path, GError **error)
{
    TarnRasterHeader header = {tarn_source_open(path, &request->options, error)};
    if (!header.source)
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!tarn_raster_own_world(&header.source->info, &header.own_world, &cause)) {
        header.no_own_world = g_strdup(cause->message);
        tarn_raster_own_world(&(TarnRasterInfo){.grid = header.source->info.grid},
                              &header.own_world, NULL);
    }
    return tarn_resource_new((TarnKey){0}, g_memdup2(&header, sizeof header), 1 << 16, free_header);
}

TarnResource *tarn_raster_header_load(TarnLoading *loading, TarnReadOptions options, GError **error)
{
    Request request = {*loading, options, make_header};
    return prepare(&request, error)
               ? tarn_loading_file(&request.loading, "path", key_of(&request), decode, error)
               : NULL;
}

/* The place. */

static TarnResource *make_warp(const char *path, TarnLoading *loading, GError **error)
{
    const Request *request = (const Request *)loading;
    g_autoptr(GError) cause = NULL;
    TarnWarp *warp = tarn_warp_new(&request->header->source->info, request->world, &cause);
    if (warp)
        return tarn_resource_new(
            tarn_key_add(tarn_key_add((TarnKey){0}, &warp->box, sizeof warp->box), warp->places,
                         tarn_warp_bytes(warp) - sizeof *warp),
            warp, tarn_warp_bytes(warp), g_free);
    tarn_fail_reading(error, path, cause);
    return NULL;
}

static bool load_warp(TarnPlacedRaster *placed, Request *request, TarnKey key,
                      const TarnWorld *world, GError **error)
{
    const TarnGeoreference *place = &world->georeference;
    double numbers[] = {world->size_m[0], world->size_m[1], place->origin[0], place->origin[1],
                        place->unit_m};
    key = tarn_key_add_text(tarn_key_add(key, numbers, sizeof numbers), place->crs);
    request->world = world;
    g_clear_pointer(&placed->owners.warp, tarn_resource_unref);
    placed->owners.warp =
        tarn_warp_reprojects(&placed->header->source->info, world)
            ? tarn_loading_file(&request->loading, "path", key, make_warp, error)
            : make_warp(tarn_node_text(request->loading.node, "path"), &request->loading, error);
    placed->warp = placed->owners.warp ? placed->owners.warp->data : NULL;
    return placed->warp;
}

void tarn_placed_locate(const TarnPlacedRaster *placed, const TarnAdjustment *adjustment,
                        double point[2])
{
    if (adjustment)
        tarn_adjustment_undo(adjustment, point);
    for (int axis = 0; axis < 2; axis++)
        point[axis] = point[axis] * placed->scale[axis] + placed->offset[axis];
    tarn_warp_to_raster(placed->warp, point);
}

/* The columns and rows that lie under the world, also beyond the file. */
static TarnBox box_under_world(const TarnPlacedRaster *placed, const TarnAdjustment *adjustment,
                               const TarnWorld *world)
{
    enum { STEPS = 8 };
    TarnBox box = TARN_NO_BOX;
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++) {
            double point[] = {world->size_m[0] * column / STEPS, world->size_m[1] * row / STEPS};
            tarn_placed_locate(placed, adjustment, point);
            box = tarn_box_union(box, tarn_box_around(point[0], point[1], 0));
        }
    return box;
}

static bool touches_world(const TarnPlacedRaster *placed, const TarnWorld *world)
{
    TarnGrid grid = placed->header->source->info.grid;
    return tarn_box_touches(box_under_world(placed, NULL, world),
                            (TarnBox){{-0.5, -0.5}, {grid.width - 0.5, grid.height - 0.5}});
}

static void choose_size(const TarnPlacedRaster *placed, const TarnNode *node,
                        const TarnWorld *world, double size_m[2])
{
    const double *own_m = placed->header->own_world.size_m;
    double given_m[] = {tarn_node_number(node, "width_m"), tarn_node_number(node, "length_m")};
    double scale = given_m[0] > 0   ? given_m[0] / own_m[0]
                   : given_m[1] > 0 ? given_m[1] / own_m[1]
                   : placed->frame.sized
                       ? 1
                       : MIN(world->size_m[0] / own_m[0], world->size_m[1] / own_m[1]);
    for (int axis = 0; axis < 2; axis++)
        size_m[axis] = MAX(given_m[axis] > 0 ? given_m[axis] : own_m[axis] * scale, 1e-3);
}

/* Where the file or the world names no system, or the place comes only from a name, it counts only
 * if it agrees with the world's. */
static bool place(TarnPlacedRaster *placed, Request *request, TarnKey key, GError **error)
{
    const TarnNode *node = request->loading.node;
    const TarnWorld *world = &request->loading.graph->world;
    const TarnRasterInfo *info = &placed->header->source->info;
    int placement = tarn_node_choice(node, "placement");
    bool both_named = info->crs.text && world->georeference.crs;
    bool certain = both_named && !info->place_by_name;
    placed->frame.sized = tarn_raster_has_place(info) && !placed->header->no_own_world;
    if (placement == TARN_PLACE_AUTO && tarn_raster_has_place(info) && !info->size_only &&
        world->georeference.unit_m > 0 &&
        (both_named || info->crs.kind == TARN_CRS_TRUE_TO_SCALE)) {
        bool found = load_warp(placed, request, key, world, certain ? error : NULL);
        if (found && touches_world(placed, world))
            return true;
        if (found && certain)
            return tarn_fail(error,
                             _("%s has no data within the world: it lies elsewhere on the Earth. "
                               "If its “crs” is right, set “placement” to stretch."),
                             tarn_node_text(node, "path"));
        if (certain)
            return false;
    }
    const TarnWorld *own = &placed->header->own_world;
    double size_m[] = {world->size_m[0], world->size_m[1]};
    placed->frame.stretched = placement != TARN_PLACE_SIZED;
    if (!placed->frame.stretched)
        choose_size(placed, node, world, size_m);
    for (int axis = 0; axis < 2; axis++) {
        placed->scale[axis] = own->size_m[axis] / size_m[axis];
        placed->offset[axis] = (size_m[axis] - world->size_m[axis]) / 2 * placed->scale[axis];
    }
    return load_warp(placed, request, key, own, error);
}

static void find_corners(TarnPlacedRaster *placed)
{
    TarnGrid grid = placed->header->source->info.grid;
    for (int k = 0; k < 4; k++) {
        double *corner = placed->frame.corners[k / 2][k % 2];
        corner[0] = k % 2 * (grid.width - 1);
        corner[1] = (k < 2) * (grid.height - 1);
        tarn_warp_to_world(placed->warp, corner);
        for (int axis = 0; axis < 2; axis++)
            corner[axis] = (corner[axis] - placed->offset[axis]) / placed->scale[axis];
    }
}

/* The samples. */

/* All of a modest file. Of a large one, what lies under the world, in whole blocks so that a small
 * move does not read it again. */
static TarnRect choose_window(const TarnPlacedRaster *placed, const TarnLoading *loading)
{
    enum { MODEST_SIDE = 4097, BLOCK = 512, MARGIN = 64 };
    TarnGrid grid = placed->header->source->info.grid;
    if (tarn_grid_count(grid) <= (size_t)MODEST_SIDE * MODEST_SIDE)
        return tarn_grid_rect(grid);
    TarnAdjustment adjustment = tarn_adjustment_of(loading->node, &loading->graph->world);
    TarnBox box =
        tarn_box_grow(box_under_world(placed, &adjustment, &loading->graph->world), MARGIN);
    int low[2];
    int high[2];
    for (int axis = 0; axis < 2; axis++) {
        int side = tarn_grid_side(grid, axis);
        low[axis] = (int)CLAMP(floor(box.low[axis] / BLOCK) * BLOCK, 0, MAX(side - BLOCK, 0));
        high[axis] = (int)MIN(MAX(ceil(box.high[axis] / BLOCK) * BLOCK, low[axis] + BLOCK), side);
    }
    TarnRect window = {low[0], low[1], high[0] - low[0], high[1] - low[1]};
    return tarn_rect_count(window) > tarn_grid_count(grid) / 2 ? tarn_grid_rect(grid) : window;
}

static TarnResource *make_samples(const Request *request, const char *path, GError **error)
{
    TarnSamples *samples = tarn_samples_read(request->header->source, path, request->window,
                                             &request->sample_options, error);
    return samples ? tarn_resource_new(samples->digest, samples, tarn_samples_weight(samples),
                                       (GDestroyNotify)tarn_samples_free)
                   : NULL;
}

static bool load_samples(TarnPlacedRaster *placed, Request *request, TarnKey key, GError **error)
{
    TarnSampleOptions *options = &request->sample_options;
    const char *text = tarn_node_text(request->loading.node, "no_data");
    char *end = NULL;
    options->no_data = *text ? g_ascii_strtod(text, &end) : NAN;
    if (end && (*end || end == text))
        return tarn_fail(error, _("“no_data” is “%s”, but must be a number, or empty."), text);
    request->window = choose_window(placed, &request->loading);
    request->make = make_samples;
    double numbers[] = {options->coding, options->no_data, options->smooths_steps};
    key = tarn_key_add(tarn_key_add(key, numbers, sizeof numbers), &request->window,
                       sizeof(TarnRect));
    placed->owners.samples = tarn_loading_file(&request->loading, "path", key, decode, error);
    placed->samples = placed->owners.samples ? placed->owners.samples->data : NULL;
    return placed->samples;
}

static void free_placed(void *data)
{
    TarnPlacedRaster *placed = data;
    g_clear_pointer(&placed->owners.header, tarn_resource_unref);
    g_clear_pointer(&placed->owners.samples, tarn_resource_unref);
    g_clear_pointer(&placed->owners.warp, tarn_resource_unref);
    g_free(placed);
}

TarnResource *tarn_raster_load(TarnLoading *loading, TarnReadOptions options,
                               TarnSampleOptions sample_options, GError **error)
{
    Request request = {*loading, options, make_header, .sample_options = sample_options};
    if (!prepare(&request, error) || !tarn_adjustment_check(loading->node, error))
        return NULL;
    TarnPlacedRaster *placed = g_new(TarnPlacedRaster, 1);
    *placed = (TarnPlacedRaster){.scale = {1, 1}};
    g_autoptr(TarnResource) resource = tarn_resource_new((TarnKey){0}, placed, 0, free_placed);
    TarnKey key = key_of(&request);
    if (!(placed->owners.header = tarn_loading_file(&request.loading, "path", key, decode, error)))
        return NULL;
    request.header = placed->header = placed->owners.header->data;
    if (!place(placed, &request, key, error) || !load_samples(placed, &request, key, error))
        return NULL;
    find_corners(placed);
    TarnGrid grid = placed->header->source->info.grid;
    double facts[] = {placed->scale[0],  placed->scale[1], placed->offset[0],
                      placed->offset[1], grid.width,       grid.height};
    resource->digest = tarn_key_add(tarn_key_add(placed->samples->digest, facts, sizeof facts),
                                    &placed->owners.warp->digest, sizeof(TarnKey));
    tarn_raster_add_notes(resource, loading);
    return g_steal_pointer(&resource);
}
