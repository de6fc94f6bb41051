#include "nodes/files/importing.h"

#include "core/io/tiles.h"
#include "core/layers/edit.h"
#include "nodes/files/drawing_place.h"
#include "nodes/files/raster_load.h"
#include "nodes/nodes.h"

#include <string.h>

static bool link_file(TarnGraph *graph, const char *id, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!tarn_check_local(path, error))
        return false;
    if (tarn_edit_set_file(graph, id, "path", absolute, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

TarnGraph *tarn_project_linking(const char *path, const char *folder, GError **error)
{
    bool shapes = tarn_path_names_drawing(path);
    g_autoptr(TarnGraph) graph =
        shapes ? tarn_project_starter() : tarn_project_with("import", "dem");
    graph->folder = g_intern_string(folder);
    if (shapes) {
        tarn_edit_add_node(graph, "import_vector", "shapes", NULL);
        tarn_edit_connect(graph, "base", NULL, "shapes", "terrain", NULL);
    }
    return link_file(graph, tarn_project_import_id(graph), path, error) ? g_steal_pointer(&graph)
                                                                        : NULL;
}

const char *tarn_project_import_id(const TarnGraph *graph)
{
    return tarn_graph_find(graph, "dem") ? "dem" : "shapes";
}

typedef enum { HEIGHTS, HEIGHTS_FROM_0_TO_1, COLOURS } Content;

/* Reads the samples only of a file whose description leaves a doubt. */
static bool examine(TarnLoading *loading, const TarnRasterInfo *info, Content *content,
                    GError **error)
{
    bool bare_floats =
        !info->bits && !tarn_raster_has_place(info) && !g_str_equal(info->format, "TIFF");
    bool chosen =
        tarn_node_choice(loading->node, "units") || tarn_node_number(loading->node, "band") > 0;
    *content = HEIGHTS;
    if (chosen || !(info->colours[0] || bare_floats))
        return true;
    g_autoptr(TarnResource) resource = loading->node->type->load(loading, error);
    if (!resource)
        return false;
    const TarnSamples *samples = ((const TarnPlacedRaster *)resource->data)->samples;
    if (samples->coding == TARN_CODING_BRIGHTNESS && !samples->coding_is_sure)
        *content = COLOURS;
    else if (bare_floats && tarn_samples_span_0_to_1(samples))
        *content = HEIGHTS_FROM_0_TO_1;
    return true;
}

static bool set_world(TarnGraph *graph, TarnWorld world, const char *path, GError **error)
{
    world.sea_level_m = graph->world.sea_level_m;
    if (tarn_edit_set_world(graph, &world, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static bool take_own_world(TarnGraph *graph, const TarnRasterHeader *header, const char *path,
                           GError **error)
{
    return header->no_own_world
               ? tarn_fail(error, _("Cannot read %s: %s."), path, header->no_own_world)
               : set_world(graph, header->own_world, path, error);
}

static bool settle_raster(TarnGraph *graph, TarnShelf *shelf, Content *content, GError **error)
{
    const TarnNode *node = tarn_graph_find(graph, "dem");
    TarnLoading loading = {node, graph, shelf};
    g_autoptr(TarnResource) resource =
        tarn_raster_header_load(&loading, tarn_import_read_options(node), error);
    const TarnRasterHeader *header = resource ? resource->data : NULL;
    return header && take_own_world(graph, header, tarn_node_text(node, "path"), error) &&
           examine(&loading, &header->source->info, content, error);
}

static void give_range(TarnGraph *graph, const char *id)
{
    tarn_edit_set_param(graph, id, "units", g_variant_new_string("range"), NULL);
}

static void add_picture(TarnGraph *graph)
{
    tarn_edit_add_node(graph, "import_colour", "picture", NULL);
    GVariant *params = tarn_graph_find(graph, "dem")->params;
    for (size_t i = 0; i < tarn_value_length(params); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(params, i, &key);
        if (tarn_type_param(tarn_graph_find(graph, "picture")->type, key))
            tarn_edit_set_param(graph, "picture", key, value, NULL);
    }
    tarn_edit_add_node(graph, "output", "colour", NULL);
    tarn_edit_set_param(graph, "colour", "role", g_variant_new_string("colour"), NULL);
    tarn_edit_connect(graph, "picture", NULL, "colour", "in", NULL);
}

bool tarn_project_settle(TarnGraph *graph, TarnShelf *shelf, GError **error)
{
    if (!tarn_graph_find(graph, "dem")) {
        const TarnNode *node = tarn_graph_find(graph, "shapes");
        g_autofree char *path = tarn_graph_resolve_path(graph, tarn_node_text(node, "path"));
        TarnWorld world = graph->world;
        return tarn_drawing_own_world(node, path, &world, error) &&
               set_world(graph, world, path, error);
    }
    Content content = HEIGHTS;
    if (!settle_raster(graph, shelf, &content, error))
        return false;
    if (content == HEIGHTS_FROM_0_TO_1)
        give_range(graph, "dem");
    else if (content == COLOURS)
        add_picture(graph);
    return true;
}

TarnGraph *tarn_project_from_file(const char *path, const char *folder, GError **error)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnGraph) graph = tarn_project_linking(path, folder, error);
    /* A RAW file whose layout is unclear opens all the same, so that the user can give it. */
    bool curable = tarn_path_names_raw(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return graph && (tarn_project_settle(graph, shelf, curable ? NULL : error) || curable)
               ? g_steal_pointer(&graph)
               : NULL;
}

/* A file that cannot be read yet still gets its node, whose parameters may put that right. */
static Content content_of(const char *path, const char *folder)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnGraph) trial = tarn_project_linking(path, folder, NULL);
    Content content = HEIGHTS;
    if (trial)
        settle_raster(trial, shelf, &content, NULL);
    return content;
}

static const char *add_layer(TarnGraph *graph, const char *type, TarnRasterRole role,
                             GError **error)
{
    const TarnNode *raster = tarn_graph_raster(graph, role);
    TarnSlot top = {raster ? raster->id : tarn_layers_add_raster(graph, role), "in"};
    const char *id = tarn_layers_add(graph, type, top, error);
    if (id)
        tarn_edit_set_param(graph, id, "blend", NULL, NULL);
    return id;
}

static bool has_title(const TarnGraph *graph, const char *title)
{
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (g_str_equal(tarn_node_title(tarn_graph_at(graph, i)), title))
            return true;
    return false;
}

const char *tarn_import_add_file(TarnGraph *graph, const char *path, GError **error)
{
    bool shapes = tarn_path_names_drawing(path);
    Content content = shapes ? HEIGHTS : content_of(path, graph->folder);
    const char *id = shapes ? tarn_edit_add_node(graph, "import_vector", NULL, error)
                     : content == COLOURS
                         ? add_layer(graph, "import_colour", TARN_RASTER_COLOUR, error)
                         : add_layer(graph, "import", TARN_RASTER_HEIGHT, error);
    if (!id || !link_file(graph, id, path, error))
        return NULL;

    if (content == HEIGHTS_FROM_0_TO_1)
        give_range(graph, id);
    g_autofree char *stem = tarn_path_stem(path);
    g_autofree char *whole = g_filename_display_basename(path);
    tarn_edit_rename_node(graph, id, has_title(graph, stem) ? whole : stem);
    return id;
}

/* The pattern that matches exactly these files, if they are tiles; else NULL. */
static char *pattern_of(const GPtrArray *paths)
{
    const char *first = paths->pdata[0];
    size_t length = strlen(first);
    size_t head = length;
    size_t tail = length;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *name = g_path_get_basename(path);
        if (!tarn_tile_numbers(name, (int[2]){0}, &(bool){false}) &&
            !tarn_path_has_ending(name, ".hgt"))
            return NULL;
        while (strncmp(first, path, head) != 0)
            head--;
    }
    for (guint i = 0; i < paths->len; i++)
        while (head + tail > MIN(strlen(paths->pdata[i]), length) ||
               !g_str_has_suffix(paths->pdata[i], first + length - tail))
            tail--;
    g_autofree char *pattern = g_strdup_printf("%.*s*%s", (int)head, first, first + length - tail);
    g_autoptr(GPtrArray) matches = tarn_tiles_list(pattern, false);
    return matches->len == paths->len && !tarn_path_names_drawing(first) ? g_steal_pointer(&pattern)
                                                                         : NULL;
}

GPtrArray *tarn_import_sort_out(const GPtrArray *paths)
{
    GPtrArray *chosen = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++)
        if (paths->len == 1 || !tarn_path_names_side_file(paths->pdata[i]) ||
            tarn_path_names_drawing(paths->pdata[i]))
            g_ptr_array_add(chosen, g_strdup(paths->pdata[i]));
    char *pattern = chosen->len > 1 ? pattern_of(chosen) : NULL;
    if (pattern) {
        g_ptr_array_set_size(chosen, 0);
        g_ptr_array_add(chosen, pattern);
    }
    return chosen;
}

static void set_number(TarnGraph *graph, const char *id, const char *key, double number)
{
    tarn_edit_set_param(graph, id, key, fabs(number) < 1e-6 ? NULL : tarn_value_number(number),
                        NULL);
}

static double distance(const double a[2], const double b[2])
{
    return hypot(a[0] - b[0], a[1] - b[1]);
}

/* The part of the world that the crop keeps, as if it were not turned, out to whole samples. */
static TarnWorld cropped_world(const TarnWorld *old, const TarnImportFrame *frame,
                               const TarnAdjustment *adjustment, double low_m[2])
{
    const TarnBox *kept = &adjustment->kept;
    double middle[] = {(kept->low[0] + kept->high[0]) / 2, (kept->low[1] + kept->high[1]) / 2};
    TarnWorld world = *old;
    int sides[2];
    for (int axis = 0; axis < 2; axis++) {
        double ends[2][2];
        for (int end = 0; end < 2; end++) {
            double share = end ? kept->high[axis] : kept->low[axis];
            tarn_frame_point(frame, axis ? middle[0] : share, axis ? share : middle[1], ends[end]);
            tarn_adjustment_apply(adjustment, ends[end]);
        }
        double step_m = tarn_world_step_m(old, old->samples, axis);
        double steps = MAX(round(distance(ends[0], ends[1]) / step_m), 1);
        low_m[axis] = round((ends[0][axis] + ends[1][axis]) / 2 / step_m - steps / 2) * step_m;
        world.size_m[axis] = steps * step_m;
        sides[axis] = (int)MIN(steps + 1, TARN_MAX_SAMPLES);
        if (world.georeference.unit_m > 0)
            world.georeference.origin[axis] += low_m[axis] / world.georeference.unit_m;
    }
    world.samples = (TarnGrid){sides[0], sides[1]};
    return world;
}

bool tarn_import_fit_world(TarnGraph *graph, const char *id, const TarnResource *loaded,
                           GError **error)
{
    const TarnPlacedRaster *placed = loaded->data;
    g_autoptr(TarnNode) node = tarn_node_clone(tarn_graph_find(graph, id)); /* as it was */
    TarnAdjustment before = tarn_adjustment_of(node, &graph->world);
    const char *path = tarn_node_text(node, "path");
    bool sized = tarn_node_choice(node, "placement") == TARN_PLACE_SIZED;
    if (!tarn_adjustment_crops(&before) && !tarn_adjustment_moves(&before) && !sized)
        return take_own_world(graph, placed->header, path, error);
    double low_m[2];
    TarnWorld world = cropped_world(&graph->world, &placed->frame, &before, low_m);
    if (!set_world(graph, world, path, error))
        return false;
    /* One point of the file must keep its place on the ground, and then all do. */
    double wanted[] = {before.pivot[0] + before.shift[0], before.pivot[1] + before.shift[1]};
    double got[] = {before.pivot[0] - low_m[0], before.pivot[1] - low_m[1]};
    if (sized || placed->frame.stretched) {
        const double *own_m = placed->header->own_world.size_m;
        tarn_edit_set_param(graph, id, "placement", g_variant_new_string("sized"), NULL);
        for (int axis = 0; axis < 2; axis++) {
            set_number(graph, id, axis ? "length_m" : "width_m", own_m[axis] / placed->scale[axis]);
            got[axis] = world.size_m[axis] / 2;
        }
    }
    TarnAdjustment after = tarn_adjustment_of(node, &world);
    after.shift[0] = after.shift[1] = 0;
    tarn_adjustment_apply(&after, got);
    for (int axis = 0; axis < 2; axis++) {
        set_number(graph, id, tarn_shift_keys[axis], wanted[axis] - low_m[axis] - got[axis]);
        set_number(graph, id, tarn_crop_keys[axis][0], 0);
        set_number(graph, id, tarn_crop_keys[axis][1], 0);
    }
    return true;
}
