/* manifest.json: what was written, and the numbers that give each engine the true heights. */
#include "core/build/run.h"
#include "core/build/task.h"
#include "core/document/json_form.h"

#define NUMBERS(...)                                                                               \
    tarn_value_numbers((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static GVariant *grid_value(TarnGrid grid)
{
    return NUMBERS(grid.width, grid.height);
}

/* The names of one kind of an item's files, tile by tile; NULL if there are none. */
static GVariant *list_files(const Item *item, const char *part, double *triangles)
{
    g_auto(GVariantBuilder) names = TARN_LIST_BUILDER;
    bool any = false;
    for (int tile = 0; tile < item->task_count; tile++) {
        GVariant *files = tarn_object_get(item->tasks[tile].receipt, "files");
        for (size_t i = 0; i < tarn_value_length(files); i++) {
            GVariant *file = tarn_list_get(files, i);
            if (!g_str_equal(tarn_object_text(file, "part"), part))
                continue;
            tarn_list_add(&names, g_variant_new_string(tarn_object_text(file, "name")));
            if (triangles)
                *triangles += tarn_value_as_number(tarn_object_get(file, "count"));
            any = true;
        }
    }
    return any ? g_variant_builder_end(&names) : NULL;
}

static GVariant *describe_level(const Item *item, const char *part, double error_m)
{
    double triangles = 0;
    GVariant *files = list_files(item, part, &triangles);
    if (!files)
        return NULL;
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add(&json, "files", files);
    tarn_object_add_number(&json, "error_m", error_m);
    tarn_object_add_number(&json, "triangles", triangles);
    return g_variant_builder_end(&json);
}

static void add_levels(GVariantBuilder *json, const Contents *contents, const Item *item)
{
    const TarnNode *profile = contents->profile;
    int count = item->kind == ITEM_MESH ? (int)tarn_node_number(profile, "lods") : 1;
    GVariantBuilder levels = TARN_LIST_BUILDER;
    for (int i = 0; i < count; i++)
        tarn_list_add(&levels, describe_level(item, mesh_parts[i],
                                              item->kind == ITEM_MESH
                                                  ? mesh_error_m(profile, i)
                                                  : tarn_node_number(profile, "backdrop_error_m")));
    tarn_object_add(json, "lods", g_variant_builder_end(&levels));
    tarn_object_add(json, "collision",
                    describe_level(item, mesh_parts[MOST_LODS], mesh_error_m(profile, MOST_LODS)));
}

/* What 0 and 65535 stand for; in a file of floats or a mesh, the extremes. */
static const double *range_of(const Item *item)
{
    const Map *map = item->maps[READS_MAIN];
    return item_needs_range(item) ? map->range_m : map->measured_m;
}

static void add_heights(GVariantBuilder *json, const Contents *contents, const Item *item)
{
    static const char *const encodings[] = {[TARN_FORMAT_TIFF] = "tiff",
                                            [TARN_FORMAT_EXR] = "exr",
                                            [TARN_FORMAT_PNG16] = "png",
                                            [TARN_FORMAT_R16] = "raw"};
    tarn_object_add_number(json, "min_m", range_of(item)[0]);
    tarn_object_add_number(json, "max_m", range_of(item)[1]);
    tarn_object_add(json, "extremes_m", tarn_value_numbers(item->maps[READS_MAIN]->measured_m, 2));
    if (item->kind != ITEM_HEIGHTS)
        return;
    tarn_object_add_text(json, "format", encodings[item->format]);
    tarn_object_add_text(json, "first_row", contents->target->south_first ? "south" : "north");
}

static GVariant *describe_item(const Contents *contents, const Item *item)
{
    static const char *const roles[] = {"height",   "colour", "material", "mask",
                                        "holes",    "splat",  "control",  "normals",
                                        "surfaces", "mesh",   "backdrop", "shapes"};
    static const char *const other_parts[] = {"sidecars", "waypoints", "lists", "scenes", "models"};
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "name", item->name);
    tarn_object_add_text(&json, "role", roles[item->kind]);
    tarn_object_add(&json, "files", list_files(item, "", NULL));
    if (item->kind == ITEM_HEIGHTS || item->kind == ITEM_MESH)
        add_heights(&json, contents, item);
    if (item->kind < ITEM_MESH)
        tarn_object_add(&json, "samples", grid_value(item_sheet(item)->samples));
    if (item->kind == ITEM_NORMALS)
        tarn_object_add_text(
            &json, "green",
            tarn_profile_normals(contents->profile) == TARN_NORMALS_GREEN_UP ? "up" : "down");
    if (item->kind == ITEM_MESH || item->kind == ITEM_BACKDROP)
        add_levels(&json, contents, item);
    for (size_t i = 0; i < G_N_ELEMENTS(other_parts); i++)
        tarn_object_add(&json, other_parts[i], list_files(item, other_parts[i], NULL));
    return g_variant_builder_end(&json);
}

static const Item *find_weights(const Contents *contents, int material)
{
    for (guint i = 0; i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        bool weighs = item->kind == ITEM_WEIGHT || item->kind == ITEM_SPLAT;
        if (weighs && material >= item->material && material < item->material + item->channels)
            return item;
    }
    return contents_find(contents, ITEM_CONTROL);
}

static GVariant *describe_materials(const Contents *contents)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (int i = 0; i < contents->materials->count; i++) {
        const TarnMaterial *material = &contents->materials->at[i];
        const Item *item = find_weights(contents, i);
        GVariantBuilder json = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&json, "name", material->name);
        tarn_object_add(&json, "colour", tarn_colour_value(material->colour));
        tarn_object_add(&json, "files", list_files(item, "", NULL));
        if (contents_find(contents, ITEM_SURFACES))
            tarn_object_add_number(&json, "surface", material->surface);
        if (item->kind == ITEM_SPLAT)
            tarn_object_add_text(&json, "channel", (char[]){"RGBA"[i % 4], '\0'});
        if (item->kind == ITEM_CONTROL)
            tarn_object_add_number(&json, "texture", i);
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    return g_variant_builder_end(&list);
}

static GVariant *describe_tiles(const Contents *contents)
{
    const TarnSheet *sheet = &contents->sheet;
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (int i = 0; i < tarn_sheet_tile_count(sheet); i++) {
        TarnRect rect = tarn_sheet_tile(sheet, i);
        TarnExtent extent = tarn_sheet_extent(sheet, contents->world, rect);
        g_autofree char *suffix = tarn_target_tile_suffix(contents->target, sheet->tiles, i);
        GVariantBuilder json = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&json, "suffix", suffix);
        tarn_object_add(&json, "first", NUMBERS(rect.x, rect.y));
        tarn_object_add(&json, "samples", NUMBERS(rect.width, rect.height));
        tarn_object_add(&json, "corner_m", tarn_value_numbers(extent.corner_m, 2));
        tarn_object_add(&json, "size_m", tarn_value_numbers(extent.size_m, 2));
        tarn_list_add(&list, g_variant_builder_end(&json));
    }
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add(&json, "count", grid_value(sheet->tiles));
    tarn_object_add(&json, "shared_edges", g_variant_new_boolean(sheet->shared));
    tarn_object_add(&json, "list", g_variant_builder_end(&list));
    return g_variant_builder_end(&json);
}

/* Unreal decodes (v - 32768) / 128 × scale z + location z, in centimetres. */
static void describe_unreal(GVariantBuilder *json, TarnGrid samples, const TarnExtent *tile,
                            const double range_m[2])
{
    TarnLandscape landscape = tarn_unreal_landscape(samples);
    double scale_z = 100 * (range_m[1] - range_m[0]) * 128 / 65535;
    tarn_object_add(json, "scale", NUMBERS(100 * tile->step_m[0], 100 * tile->step_m[1], scale_z));
    tarn_object_add_number(json, "location_z", 100 * range_m[0] + 256 * scale_z);
    tarn_object_add_number(json, "section_quads", landscape.quads);
    tarn_object_add_number(json, "sections", landscape.sections);
    tarn_object_add(json, "components", grid_value(landscape.components));
}

static GVariant *describe_engine(const Contents *contents)
{
    const TarnSheet *sheet = &contents->sheet;
    TarnRect rect = tarn_sheet_tile(sheet, 0);
    TarnExtent tile = tarn_sheet_extent(sheet, contents->world, rect);
    const double *range_m = range_of(contents->heights);
    double inset_m = -tarn_terrain3d_inset(sheet->samples) * tile.step_m[0];
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    switch (contents->target->kind) {
    case TARN_TARGET_UNREAL:
        describe_unreal(&json, sheet->samples, &tile, range_m);
        break;
    case TARN_TARGET_UNITY: /* it divides by 65536, not 65535 */
        tarn_object_add(
            &json, "size",
            NUMBERS(tile.size_m[0], (range_m[1] - range_m[0]) * 65536 / 65535, tile.size_m[1]));
        tarn_object_add_number(&json, "position_y", range_m[0]);
        tarn_object_add_number(&json, "resolution", rect.width);
        break;
    case TARN_TARGET_TERRAIN3D:
        tarn_object_add_number(&json, "vertex_spacing", tile.step_m[0]);
        tarn_object_add_number(&json, "region_size", tarn_terrain3d_region(sheet->samples, rect));
        tarn_object_add(&json, "position", NUMBERS(inset_m, inset_m));
        tarn_object_add(&json, "size", NUMBERS(rect.width, rect.height));
        break;
    default:
        tarn_object_add(&json, "map_scale", NUMBERS(tile.step_m[0], 1, tile.step_m[1]));
        tarn_object_add_number(&json, "resolution", rect.width);
    }
    return g_variant_builder_end(&json);
}

static void add_place(GVariantBuilder *json, const Contents *contents)
{
    const TarnSheet *sheet = &contents->sheet;
    TarnExtent extent = tarn_sheet_extent(sheet, contents->world, tarn_grid_rect(sheet->samples));
    TarnWorld part = tarn_world_cropped(contents->world, &extent);
    double origin_m[3];
    contents_origin(contents, origin_m);
    tarn_object_add(json, "samples", grid_value(sheet->samples));
    tarn_object_add(json, "size_m", tarn_value_numbers(extent.size_m, 2));
    tarn_object_add(json, "corner_m", tarn_value_numbers(extent.corner_m, 2));
    tarn_object_add(json, "origin_m", tarn_value_numbers(origin_m, 2));
    tarn_object_add_number(json, "sea_level_m", part.sea_level_m);
    if (part.georeference.unit_m > 0)
        tarn_object_add(json, "georeference", tarn_georeference_value(&part.georeference));
}

GVariant *manifest_new(const Contents *contents, GVariant *seeds)
{
    const char *target = tarn_node_text(contents->profile, "target");
    TarnTargetKind kind = contents->target->kind;
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "target", target);
    add_place(&json, contents);
    if (contents->heights)
        tarn_object_add(&json, "height", describe_item(contents, contents->heights));
    if (contents->heights && kind != TARN_TARGET_GENERIC && kind != TARN_TARGET_GLTF)
        tarn_object_add(&json, target, describe_engine(contents));
    if (tarn_sheet_tile_count(&contents->sheet) > 1)
        tarn_object_add(&json, "tiles", describe_tiles(contents));
    if (contents->materials->count)
        tarn_object_add(&json, "materials", describe_materials(contents));
    GVariantBuilder outputs = TARN_LIST_BUILDER;
    for (guint i = 0; i < contents->items->len; i++)
        tarn_list_add(&outputs, describe_item(contents, contents->items->pdata[i]));
    tarn_object_add(&json, "outputs", g_variant_builder_end(&outputs));
    tarn_object_add(&json, "seeds", seeds);
    tarn_object_add_text(&json, "note", note_file_name);
    GVariantBuilder warnings = TARN_LIST_BUILDER;
    for (guint i = 0; i < contents->warnings->len; i++)
        tarn_list_add(&warnings, g_variant_new_string(contents->warnings->pdata[i]));
    tarn_object_add(&json, "warnings", g_variant_builder_end(&warnings));
    return g_variant_ref_sink(g_variant_builder_end(&json));
}
