/* A height's range is known only once all of it has been seen, so heights wait in a scratch file
 * as floats and are encoded at the end. The other outputs are encoded as they come. */
#include "core/build/build.h"

#include "core/build/export.h"
#include "core/document/json_form.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

enum { ENCODED_ROWS = 256 }; /* in one step */

typedef struct {
    const TarnNode *node;
    TarnRasterRole role;
    int first_plane;
    char *file_name;
    TarnNewFile *file;
    TarnRasterWriter *writer;

    TarnNewFile *scratch;
    FILE *scratch_stream;
    float low, high;
    int encoded_rows;
} Output;

struct TarnBuild {
    const TarnWorld *world;
    char *folder;
    GArray *outputs;
    TarnRecipe *recipe;
    TarnBands *bands;
    GVariant *manifest;
};

static Output *output_at(const TarnBuild *build, guint index)
{
    return &g_array_index(build->outputs, Output, index);
}

static void clear_output(void *data)
{
    Output *output = data;
    g_clear_pointer(&output->writer, tarn_raster_writer_free);
    g_clear_pointer(&output->file, tarn_new_file_free);
    g_clear_pointer(&output->scratch_stream, fclose);
    g_clear_pointer(&output->scratch, tarn_new_file_free);
    g_free(output->file_name);
}

void tarn_build_free(TarnBuild *build)
{
    g_array_unref(build->outputs);
    g_clear_pointer(&build->bands, tarn_bands_free);
    g_clear_pointer(&build->recipe, tarn_recipe_free);
    g_clear_pointer(&build->manifest, g_variant_unref);
    g_free(build->folder);
    g_free(build);
}

/* A name never leads out of the folder, hides its file, or trips up Windows. */
static char *safe_file_name(const char *name)
{
    g_autofree char *safe = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 60));
    for (char *c = safe; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\:*?\"<>|", *c) || (c == safe && *c == '.'))
            *c = '_';
    return g_strconcat(*safe ? safe : "_", ".png", NULL);
}

static bool add_output(TarnBuild *build, const TarnNode *node, GError **error)
{
    Output output = {node, (TarnRasterRole)tarn_node_choice(node, "role"),
                     .file_name = safe_file_name(tarn_node_title(node)), .low = INFINITY,
                     .high = -INFINITY};
    g_array_append_val(build->outputs, output);
    g_autofree char *folded = g_utf8_casefold(output.file_name, -1);
    for (guint i = 0; i + 1 < build->outputs->len; i++) {
        g_autofree char *other = g_utf8_casefold(output_at(build, i)->file_name, -1);
        if (g_str_equal(folded, other))
            return tarn_fail(error, _("The outputs %s and %s would both write %s. Rename one."),
                             output_at(build, i)->node->id, node->id, output.file_name);
    }
    return true;
}

static bool open_output(TarnBuild *build, Output *output, GError **error)
{
    g_autofree char *path = g_build_filename(build->folder, output->file_name, NULL);
    if (!(output->file = tarn_new_file_begin(path, error)))
        return false;
    if (output->role == TARN_RASTER_HEIGHT) {
        if (!(output->scratch = tarn_new_file_begin(path, error)))
            return false;
        output->scratch_stream = g_fopen(output->scratch->temporary, "w+b");
        return output->scratch_stream || tarn_fail_to_write(error, path, errno);
    }
    TarnRasterLayout layout = {
        output->role == TARN_RASTER_MASK ? TARN_FORMAT_PNG16 : TARN_FORMAT_PNG8,
        build->recipe->grid, output->role == TARN_RASTER_COLOUR ? 4 : 1, 0, 1};
    return (output->writer = tarn_raster_writer_new(output->file, &layout, error)) != NULL;
}

static bool plan_outputs(TarnBuild *build, const TarnSnapshot *snapshot, TarnGrid grid,
                         GError **error)
{
    const TarnGraph *graph = snapshot->graph;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_has_role(tarn_graph_at(graph, i), TARN_ROLE_RASTER) &&
            !add_output(build, tarn_graph_at(graph, i), error))
            return false;
    if (build->outputs->len == 0)
        return tarn_fail(error, _("There is nothing to build. Add an output node, and wire the "
                                  "terrain to it."));
    g_autofree TarnPortName *ports = g_new0(TarnPortName, build->outputs->len);
    int planes = 0;
    for (guint i = 0; i < build->outputs->len; i++) {
        ports[i].node = output_at(build, i)->node->id;
        output_at(build, i)->first_plane = planes;
        planes += output_at(build, i)->role == TARN_RASTER_COLOUR ? 4 : 1;
    }
    build->recipe = tarn_recipe_new(snapshot, ports, (int)build->outputs->len, grid, error);
    return build->recipe != NULL;
}

TarnBuild *tarn_build_new(const TarnSnapshot *snapshot, const char *folder, TarnGrid grid,
                          GError **error)
{
    g_autoptr(TarnBuild) build = g_new0(TarnBuild, 1);
    build->world = &snapshot->graph->world;
    build->folder = g_strdup(folder);
    build->outputs = g_array_new(FALSE, TRUE, sizeof(Output));
    g_array_set_clear_func(build->outputs, clear_output);
    if (!plan_outputs(build, snapshot, grid, error))
        return NULL;
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        tarn_fail_to_write(error, folder, errno == ENOENT ? EACCES : errno);
        return NULL;
    }
    for (guint i = 0; i < build->outputs->len; i++)
        if (!open_output(build, output_at(build, i), error))
            return NULL;
    return g_steal_pointer(&build);
}

static bool take_band(Output *output, const TarnBands *bands, GError **error)
{
    float *const *planes = bands->planes + output->first_plane;
    if (!output->scratch)
        return tarn_raster_writer_add(output->writer, planes, bands->rows, error);
    size_t count = (size_t)bands->rows * (size_t)bands->recipe->grid.width;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(planes[0][i]))
            return tarn_fail(error,
                             _("The output %s has heights too large to be numbers. Lower "
                               "the gains on the way to it."),
                             output->node->id);
        output->low = MIN(output->low, planes[0][i]);
        output->high = MAX(output->high, planes[0][i]);
    }
    return (fwrite(planes[0], sizeof(float), count, output->scratch_stream) == count &&
            fflush(output->scratch_stream) == 0) ||
           tarn_fail_to_write(error, output->file->path, errno);
}

static bool encode_heights(Output *output, TarnGrid grid, GError **error)
{
    if (!output->writer) {
        rewind(output->scratch_stream);
        TarnRasterLayout layout = {TARN_FORMAT_PNG16, grid, 1, output->low, output->high};
        if (!(output->writer = tarn_raster_writer_new(output->file, &layout, error)))
            return false;
    }
    int rows = MIN(ENCODED_ROWS, grid.height - output->encoded_rows);
    size_t count = (size_t)rows * (size_t)grid.width;
    g_autofree float *samples = g_new(float, count);
    if (fread(samples, sizeof(float), count, output->scratch_stream) != count)
        return tarn_fail_to_read(error, output->scratch->temporary, errno);
    output->encoded_rows += rows;
    return tarn_raster_writer_add(output->writer, &samples, rows, error);
}

static GVariant *describe_output(const Output *output)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    GVariantBuilder files = TARN_LIST_BUILDER;
    tarn_list_add(&files, g_variant_new_string(output->file_name));
    tarn_object_add_text(&json, "name", tarn_node_title(output->node));
    tarn_object_add_text(&json, "role", tarn_raster_roles[output->role].key);
    tarn_object_add(&json, "files", g_variant_builder_end(&files));
    if (output->role == TARN_RASTER_HEIGHT) {
        tarn_object_add_number(&json, "min_m", output->low);
        tarn_object_add_number(&json, "max_m", output->high);
    }
    return g_variant_builder_end(&json);
}

static GVariant *make_manifest(const TarnBuild *build)
{
    TarnGrid grid = build->recipe->grid;
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "target", "generic");
    tarn_object_add(&json, "samples", tarn_value_numbers((double[]){grid.width, grid.height}, 2));
    tarn_object_add(&json, "size_m", tarn_value_numbers(build->world->size_m, 2));
    tarn_object_add_number(&json, "sea_level_m", build->world->sea_level_m);
    if (build->world->georeference.unit_m > 0)
        tarn_object_add(&json, "georeference",
                        tarn_georeference_value(&build->world->georeference));
    GVariantBuilder outputs = TARN_LIST_BUILDER;
    const TarnNode *height = tarn_graph_raster(build->recipe->snapshot->graph, TARN_RASTER_HEIGHT);
    for (guint i = 0; i < build->outputs->len; i++) {
        if (output_at(build, i)->node == height)
            tarn_object_add(&json, "height", describe_output(output_at(build, i)));
        tarn_list_add(&outputs, describe_output(output_at(build, i)));
    }
    tarn_object_add(&json, "outputs", g_variant_builder_end(&outputs));
    return g_variant_ref_sink(g_variant_builder_end(&json));
}

static bool finish(TarnBuild *build, GError **error)
{
    g_autoptr(GVariant) manifest = make_manifest(build);
    g_autofree char *json = tarn_json_print_lines(manifest, 2);
    g_autofree char *path = g_build_filename(build->folder, "manifest.json", NULL);
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, error);
    if (!file || !tarn_new_file_write(file, json, strlen(json), error))
        return false;
    for (guint i = 0; i < build->outputs->len; i++)
        if (!tarn_raster_writer_finish(output_at(build, i)->writer, error) ||
            !tarn_new_file_sync(output_at(build, i)->file, error))
            return false;
    for (guint i = 0; i < build->outputs->len; i++)
        if (!tarn_new_file_commit(output_at(build, i)->file, error))
            return false;
    if (!tarn_new_file_commit(file, error))
        return false;
    build->manifest = g_steal_pointer(&manifest);
    return true;
}

bool tarn_build_step(TarnBuild *build, TarnEngine *engine, const TarnRequest *options,
                     GError **error)
{
    if (!build->bands)
        build->bands = tarn_bands_new(build->recipe, options->tile);
    if (!tarn_bands_done(build->bands)) {
        if (!tarn_bands_next(build->bands, engine, options, error))
            return false;
        for (guint i = 0; i < build->outputs->len; i++)
            if (!take_band(output_at(build, i), build->bands, error))
                return false;
        return true;
    }
    for (guint i = 0; i < build->outputs->len; i++) {
        Output *output = output_at(build, i);
        if (output->scratch && output->encoded_rows < build->recipe->grid.height)
            return encode_heights(output, build->recipe->grid, error);
    }
    return finish(build, error);
}

GVariant *tarn_build_manifest(const TarnBuild *build)
{
    return build->manifest;
}
