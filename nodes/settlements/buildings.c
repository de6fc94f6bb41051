#include "nodes/settlements/buildings.h"

#include "nodes/settlements/chance.h"

#include <string.h>

void town_add_building(TarnShapes *buildings, const char *id, const TownOblong *footprint,
                       const TownLabel *label)
{
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&attributes, "kind", label->kind);
    tarn_object_add_number(&attributes, "base_m", town_to_mm(label->base_m));
    tarn_object_add_number(&attributes, "height_m", town_to_mm(label->height_m));
    tarn_object_add_number(&attributes, "facing_deg",
                           town_to_mm(town_oblong_facing_deg(footprint)));
    tarn_object_add_text(&attributes, "district", label->district);
    if (label->pinned)
        tarn_object_add(&attributes, "pinned", g_variant_new_boolean(true));
    Xy corners[4];
    tarn_town_oblong_corners(footprint, corners);
    tarn_shapes_add_area(buildings, id, g_variant_builder_end(&attributes));
    tarn_shapes_add_ring(buildings, corners, 4, false);
}

TownLabel town_building_label(const TarnFeature *building)
{
    TownLabel label = {0};
    size_t count = tarn_value_length(building->attributes);
    for (size_t i = 0; i < count && !(label.kind && label.height_m > 0); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(building->attributes, i, &key);
        if (g_str_equal(key, "kind"))
            label.kind = g_variant_get_string(value, NULL);
        else if (g_str_equal(key, "base_m"))
            label.base_m = tarn_value_as_number(value);
        else if (g_str_equal(key, "height_m"))
            label.height_m = tarn_value_as_number(value);
    }
    return label;
}

TownOblong town_building_footprint(const TarnShapes *buildings, const TarnFeature *building)
{
    return town_oblong_of(tarn_ring_corners(buildings, tarn_area_rings(buildings, building)));
}

/* The labels of a run of buildings. It holds their attributes, so no others get those addresses. */
typedef struct {
    GPtrArray *attributes;
    TownLabel labels[];
} Batch;

static void free_batch(void *batch)
{
    g_ptr_array_unref(((Batch *)batch)->attributes);
    g_free(batch);
}

static TarnResource *read_batch(const TarnFeature *buildings, guint count, TarnKey digest)
{
    enum { BYTES_OF_ATTRIBUTES = 600 }; /* a usual figure */
    Batch *batch = g_malloc(sizeof(Batch) + count * sizeof(TownLabel));
    batch->attributes = g_ptr_array_new_full(count, (GDestroyNotify)g_variant_unref);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(batch->attributes, g_variant_ref(buildings[i].attributes));
        batch->labels[i] = town_building_label(&buildings[i]);
    }
    return tarn_resource_new(digest, batch, (size_t)count * BYTES_OF_ATTRIBUTES, free_batch);
}

/* Reading attributes would be most of a hand edit's time. Untouched buildings share theirs with the
 * last run, and batches end at addresses that chance picks, so an edit spoils only its own. */
TownLabel *town_building_labels(TarnRun *run, const TarnShapes *buildings)
{
    enum { USUAL_BATCH = 256 };
    guint count = buildings->features->len;
    TownLabel *labels = g_new0(TownLabel, count + 1);
    g_autoptr(GPtrArray) addresses = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        GVariant *attributes = tarn_shapes_feature(buildings, i)->attributes;
        g_ptr_array_add(addresses, attributes);
        if (i + 1 < count && town_hash(0, g_direct_hash(attributes)) % USUAL_BATCH)
            continue;
        guint first = i + 1 - addresses->len;
        TarnKey digest = tarn_key_add(tarn_key_add_text((TarnKey){0}, "labels"), addresses->pdata,
                                      addresses->len * sizeof(void *));
        g_autoptr(TarnResource) batch = tarn_run_recall(run, digest);
        if (!batch) {
            batch = read_batch(tarn_shapes_feature(buildings, first), addresses->len, digest);
            tarn_run_remember(run, batch);
        }
        memcpy(labels + first, ((Batch *)batch->data)->labels, addresses->len * sizeof(TownLabel));
        g_ptr_array_set_size(addresses, 0);
    }
    return labels;
}
