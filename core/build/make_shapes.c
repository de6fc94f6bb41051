/* Paths, areas and points: GeoJSON of each, and what an engine needs of paths and of points. */
#include "core/build/task.h"
#include "core/geometry/geojson.h"
#include "core/mesh/props.h"
#include "core/network/waypoints.h"

static const double waypoint_spacing_m = 25;

typedef struct {
    TarnAxes axes;
    double origin_m[3];
} Space;

static Space space_of(const Contents *contents)
{
    static const TarnAxes by_target[] = {TARN_AXES_WORLD, TARN_AXES_UNREAL, TARN_AXES_UNITY,
                                         TARN_AXES_GLTF,  TARN_AXES_GLTF,   TARN_AXES_GLTF};
    Space space = {by_target[contents->target->kind]};
    contents_origin(contents, space.origin_m);
    return space;
}

static void place_in_engine(double at[3], void *data)
{
    const Space *space = data;
    double east = at[0] - space->origin_m[0];
    double north = at[1] - space->origin_m[1];
    double up = at[2] - space->origin_m[2];
    const double places[][3] = {[TARN_AXES_WORLD] = {east, north, up},
                                [TARN_AXES_UNREAL] = {100 * east, -100 * north, 100 * up},
                                [TARN_AXES_UNITY] = {east, up, north},
                                [TARN_AXES_GLTF] = {east, up, -north}};
    for (int i = 0; i < 3; i++)
        at[i] = places[space->axes][i];
}

static bool add_block(const Making *making, const TarnProps *props, const TarnBlock *block,
                      const char *part, GError **error)
{
    Space space = space_of(making->contents);
    TarnBaking baking = (TarnBaking)tarn_node_choice(making->task->item->node, "baking");
    const TarnNewFile *list =
        delivery_add(making->delivery, making_name(making, part, ".csv"), "lists", error);
    if (!list || !tarn_props_write_csv(props, block, space.axes, space.origin_m, list, error))
        return false;
    const TarnNewFile *scene =
        delivery_add(making->delivery, making_name(making, part, ".glb"), "scenes", error);
    return scene && tarn_props_write_glb(props, block, baking, scene, error);
}

static bool add_props(const Making *making, GError **error)
{
    g_autoptr(TarnProps) props = tarn_props_new(making->shapes);
    double block_m = tarn_node_number(making->task->item->node, "block_m");
    g_autoptr(GArray) blocks = tarn_props_blocks(props, making->contents->world, block_m);
    if (block_m == 0 && !add_block(making, props, NULL, "", error))
        return false;
    for (guint i = 0; block_m > 0 && i < blocks->len; i++) {
        const TarnBlock *block = &g_array_index(blocks, TarnBlock, i);
        g_autofree char *part = g_strdup_printf("_e%d_n%d", block->column, block->row);
        if (!add_block(making, props, block, part, error))
            return false;
    }
    for (guint i = 0; i < tarn_props_model_count(props); i++) {
        g_autofree char *part = g_strdup_printf(".%.60s", tarn_props_model_name(props, i));
        const TarnNewFile *file =
            delivery_add(making->delivery, making_name(making, part, ".glb"), "models", error);
        if (!file || !tarn_props_write_model(props, i, file, error))
            return false;
    }
    return true;
}

bool make_shapes(const Making *making, GError **error)
{
    g_autoptr(GString) geojson = tarn_geojson_print(making->shapes);
    if (!delivery_add_text(making->delivery, making_name(making, "", ".geojson"), "", geojson->str,
                           error))
        return false;
    if (making->shapes->type == TARN_DATA_POINTS)
        return add_props(making, error);
    if (making->shapes->type != TARN_DATA_PATHS)
        return true;
    Space space = space_of(making->contents);
    g_autofree char *graph =
        tarn_waypoints_json(making->shapes, waypoint_spacing_m, place_in_engine, &space);
    return delivery_add_text(making->delivery, making_name(making, "", ".waypoints.json"),
                             "waypoints", graph, error);
}
