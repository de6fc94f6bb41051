/* What the inspector says of an imported raster, whether it holds heights or colours. */
#include "nodes/files/raster_load.h"

#include "core/io/tiles.h"

static void offer_layout(TarnResource *resource, const TarnNode *node, const TarnRawLayout *layout)
{
    const TarnParam *type = tarn_type_param(node->type, "raw_type");
    if (!type)
        return;
    GVariantBuilder values = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&values, "raw_type", type->choices[layout->type].key);
    tarn_object_add_number(&values, "raw_width", layout->width);
    tarn_resource_offer_cure(resource, N_("That is right"), g_variant_builder_end(&values));
}

static void note_file(TarnResource *resource, const TarnNode *node, const char *name)
{
    const TarnPlacedRaster *placed = resource->data;
    const TarnRasterInfo *info = &placed->header->source->info;
    const TarnWorld *own = &placed->header->own_world;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, _("%s, %d × %d samples"), info->format, info->grid.width,
                    info->grid.height);
    if (placed->frame.sized)
        g_string_append_printf(text, _(", %.4g m apart"), tarn_world_step_m(own, own->samples, 0));
    if (placed->frame.sized && info->crs.text)
        g_string_append_printf(text, _(", in %s"), info->crs.name);
    tarn_resource_note(resource, false, "%s.", text->str);
    if (info->remark && info->doubtful)
        tarn_resource_note(resource, true, "%s: %s", name, info->remark);
    else if (info->remark)
        tarn_resource_note(resource, false, "%s", info->remark);
    if (info->raw.type && info->doubtful && !placed->header->source->tiles)
        offer_layout(resource, node, &info->raw);
}

static void note_stretch(TarnResource *resource, const char *name, const TarnWorld *world)
{
    static const double tolerance = 0.02;
    const TarnPlacedRaster *placed = resource->data;
    const TarnWorld *own = &placed->header->own_world;
    double factors[] = {world->size_m[0] / own->size_m[0], world->size_m[1] / own->size_m[1]};
    if (placed->frame.sized && MAX(fabs(factors[0] - 1), fabs(factors[1] - 1)) > tolerance) {
        tarn_resource_note(resource, true,
                           _("%s spans %.0f × %.0f m, but is stretched over the world's %.0f × "
                             "%.0f m. For its true size, set “placement” to sized."),
                           name, own->size_m[0], own->size_m[1], world->size_m[0],
                           world->size_m[1]);
        tarn_resource_offer_choice(resource, N_("Use its true size"), "placement", "sized");
    } else if (fabs(factors[0] / factors[1] - 1) > tolerance) {
        tarn_resource_note(resource, true,
                           _("%s has other proportions than the world, and is stretched to fit. To "
                             "keep them, set “placement” to sized."),
                           name);
        tarn_resource_offer_choice(resource, N_("Keep its proportions"), "placement", "sized");
    }
}

static void note_neighbours(TarnResource *resource, const TarnLoading *loading)
{
    const TarnSource *source = ((const TarnPlacedRaster *)resource->data)->header->source;
    g_autofree char *path =
        tarn_graph_resolve_path(loading->graph, tarn_node_text(loading->node, "path"));
    g_autofree char *name = g_path_get_basename(path);
    int numbers[2];
    bool labelled = false;
    bool numbered = tarn_tile_numbers(name, numbers, &labelled);
    if (source->tiles || !(numbered || source->info.place_by_name))
        return;
    g_autoptr(GPtrArray) names = tarn_tiles_list(path, true);
    if (names->len < 2)
        return;
    tarn_resource_note(resource, false, _("It seems to be one of %u tiles."), names->len);
    tarn_resource_offer_cure(resource, N_("Join them"),
                             tarn_object_with(NULL, "mosaic", g_variant_new_boolean(true)));
}

void tarn_raster_add_notes(TarnResource *resource, const TarnLoading *loading)
{
    const TarnPlacedRaster *placed = resource->data;
    g_autofree char *name = g_path_get_basename(tarn_node_text(loading->node, "path"));
    note_file(resource, loading->node, name);
    note_neighbours(resource, loading);
    if (placed->frame.stretched && tarn_node_choice(loading->node, "placement") == TARN_PLACE_AUTO)
        note_stretch(resource, name, &loading->graph->world);
}
