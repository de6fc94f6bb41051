/* The global results that the rest of a request reads, kept in a folder that processes share. A
 * file is named by its recipe and appears whole, so no lock is needed. */
#include "core/eval/execute.h"

#include "core/base/new_file.h"
#include "core/base/program.h"
#include "core/geometry/stored.h"

#include <errno.h>

static char *path_of(const Job *job, TarnKey key)
{

    g_autofree char *name = tarn_key_to_text(tarn_key_add_program(key));
    return g_build_filename(job->request->disk_cache, name, NULL);
}

static TarnField decode(Job *job, const TarnStage *stage, TarnKey key, GBytes *file)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(file, &size);
    TarnField field = {0};
    if (stage->spec.products) {
        g_autoptr(GVariant) stored = size ? tarn_json_parse(data, (gssize)size, NULL) : NULL;
        TarnShapes *shapes = tarn_shapes_restore(stored);
        field.product = shapes ? tarn_shapes_seal(shapes, key) : NULL;
    } else if (size == tarn_grid_count(stage->spec.grid) * sizeof(float)) {
        field = job_new_field(job, tarn_grid_rect(stage->spec.grid), TARN_IMAGE_FLOAT);
        if (field.image)
            tarn_image_upload(field.image, field.rect, data, (size_t)field.rect.width);
    }
    return field;
}

static TarnField find_or_load(void *data, const TarnStage *stage, TarnKey key, TarnRect rect)
{
    Job *job = data;
    TarnField field = job_look_up(job, stage, key, rect);
    if (field_exists(field) || !stage->spec.whole)
        return field;
    g_autofree char *path = path_of(job, key);
    g_autoptr(GBytes) file = tarn_file_read(path, NULL);
    if (file && field_exists(field = decode(job, stage, key, file))) {
        tarn_cache_add(job->cache, key, field);
        field_clear(&field);
    }
    return job_look_up(job, stage, key, rect);
}

void job_load_globals(Job *job, const TarnPlane *planes, int count, TarnRect rect)
{
    tarn_plan_free(tarn_plan_new(job->recipe, planes, count, rect, find_or_load, job));
}

static void save(Job *job, TarnField field, const char *path)
{
    if (g_mkdir_with_parents(job->request->disk_cache, 0777) != 0) {
        tarn_fail_to_write(&job->error, job->request->disk_cache, errno);
    } else if (field.product) {
        g_autoptr(GVariant) stored = g_variant_ref_sink(tarn_shapes_store(field.product->data));
        g_autofree char *json = tarn_json_print(stored);
        tarn_file_replace(path, json, strlen(json), &job->error);
    } else {
        g_autofree float *samples = g_new(float, tarn_rect_count(field.rect));
        tarn_image_download(field.image, field.rect, samples, (size_t)field.rect.width);
        if (tarn_gpu_wait(job->gpu, &job->error))
            tarn_file_replace(path, samples, tarn_rect_count(field.rect) * sizeof *samples,
                              &job->error);
    }
}

static TarnField find_and_save(void *data, const TarnStage *stage, TarnKey key, TarnRect rect)
{
    Job *job = data;
    TarnField field = stage->spec.whole ? job_look_up(job, stage, key, rect) : (TarnField){0};
    if (!field_exists(field) || (field.product && !tarn_product_is_storable(field.product)))
        return (TarnField){0};
    g_autofree char *path = path_of(job, key);
    if (!job->error && !g_file_test(path, G_FILE_TEST_EXISTS))
        save(job, field, path);
    return field;
}

void job_save_globals(Job *job, const TarnPlane *planes, int count, TarnRect rect)
{
    tarn_plan_free(tarn_plan_new(job->recipe, planes, count, rect, find_and_save, job));
}
