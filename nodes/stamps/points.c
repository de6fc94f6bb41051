#include "core/objects/edit.h"
#include "nodes/stamps/stamps.h"

#include <string.h>

static void add_kind(TarnShapes *points, const TarnRun *run, const TarnUse *use, bool shown)
{
    const TarnAsset *asset = tarn_assets_find(tarn_assets_of(run->resource), use);
    g_autoptr(GVariant) attributes = g_variant_ref_sink(tarn_use_attributes(use));
    tarn_shapes_add_kind(points, asset->name, shown ? asset->mesh : NULL,
                         asset->problem
                             ? tarn_object_with(attributes, "missing", g_variant_new_boolean(true))
                             : attributes);
}

void stamp_place_objects(TarnRun *run)
{
    g_autoptr(TarnObjects) objects = tarn_objects_of(run->node);
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    for (guint i = 0; i < objects->uses->len; i++)
        add_kind(points, run, tarn_objects_use(objects, i),
                 tarn_node_number(run->node, "meshes") != 0);
    g_array_set_size(points->instances, objects->count);
    for (guint i = 0; i < objects->count; i++)
        g_array_index(points->instances, TarnInstance, i) =
            tarn_objects_in_order(objects, i)->placed;
    tarn_run_yield_shapes(run, 0, points);
}

void stamp_place_asset(TarnRun *run)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    TarnInstance instance = TARN_PLAIN_INSTANCE;
    memcpy(instance.at, tarn_objects_origin(run->node).v, sizeof instance.at);
    add_kind(points, run, &(TarnUse){.prefab = run->node->id, .shape = TARN_SHAPE_OWN}, true);
    tarn_shapes_add_instance(points, &instance);
    tarn_run_yield_shapes(run, 0, points);
}
