/* What a build will take, from its plans and from rates that were measured on eroded terrain. */
#include "core/build/blocks.h"
#include "core/build/build.h"
#include "core/eval/plan.h"

#include <math.h>

typedef struct {
    double work;         /* in samples copied */
    double read_samples; /* from the device */
    double core_seconds;
} Effort;

/* The global stages run once. The rest is planned for a block in the middle, with its halos. */
static void weigh_cut(const Contents *contents, const Cut *cut, Effort *effort,
                      TarnEstimate *estimate)
{
    g_autoptr(GPtrArray) maps = contents_maps_of(contents, cut);
    g_autoptr(TarnRecipe) recipe = contents_recipe(contents, maps, NULL);
    if (!recipe)
        return;
    TarnRect rect = tarn_sheet_to_grid(&cut->sheet, cut_block(cut, cut->blocks->len / 2)->held);
    g_autoptr(TarnPlan) plan =
        tarn_plan_new(recipe, (const TarnPlane *)(void *)recipe->targets->data,
                      (int)recipe->targets->len, rect, NULL, NULL);
    for (int i = 1; i < plan->count; i++) {
        const TarnStageSpec *spec = &tarn_recipe_stage(recipe, i)->spec;
        size_t count = tarn_rect_count(plan->steps[i].rect);
        bool once = spec->whole || spec->products || count == tarn_grid_count(spec->grid);
        effort->work += (double)count * spec->cost * (once ? 1 : cut->blocks->len);
    }
    effort->read_samples += (double)tarn_grid_count(cut->sheet.samples) * recipe->targets->len;
    estimate->device_bytes = MAX(estimate->device_bytes, plan->peak_bytes);
}

static double bytes_per_sample(const Item *item)
{
    switch (item->kind) {
    case ITEM_HEIGHTS:
        return item->format == TARN_FORMAT_PNG16 ? 1.1
               : item->format == TARN_FORMAT_R16 ? 2
               : item->format == TARN_FORMAT_EXR ? 2.6 * item->channels
                                                 : 4;
    case ITEM_MASK:
    case ITEM_CONTROL:
        return 1;
    case ITEM_HOLES:
        return 0.01;
    case ITEM_NORMALS:
        return 1.3;
    default:
        return 0.25 * item->channels;
    }
}

/* A mesh of mountains has about one vertex for each 100 m² at an error of a metre. */
static void weigh_mesh(const Contents *contents, const Item *item, Effort *effort,
                       TarnEstimate *estimate)
{
    bool backdrop = item->kind == ITEM_BACKDROP;
    const TarnSheet *sheet = &item->maps[backdrop ? READS_COARSE : READS_MAIN]->cut->sheet;
    TarnExtent extent = tarn_sheet_extent(sheet, contents->world, tarn_grid_rect(sheet->samples));
    double error_m = tarn_node_number(contents->profile, backdrop ? "backdrop_error_m" : "error_m");
    double samples = (double)tarn_grid_count(sheet->samples);
    double vertices =
        MIN(samples, extent.size_m[0] * extent.size_m[1] / (100 * MAX(error_m, 1e-6)));
    int levels = backdrop ? 1 : (int)tarn_node_number(contents->profile, "lods");
    double all_vertices = vertices * (2 - ldexp(2, -levels));
    estimate->disk_bytes +=
        (uint64_t)(all_vertices * (g_str_equal(item->ending, ".obj") ? 190 : 56));
    estimate->files += item->task_count * (levels - 1);
    effort->core_seconds += samples * 1e-7 + vertices * 2e-6;
}

static void weigh_item(const Contents *contents, const Item *item, Effort *effort,
                       TarnEstimate *estimate)
{
    estimate->files += item->task_count;
    estimate->has_shapes |= item->kind == ITEM_SHAPES;
    if (item->kind == ITEM_MESH || item->kind == ITEM_BACKDROP) {
        weigh_mesh(contents, item, effort, estimate);
    } else if (item->kind != ITEM_SHAPES) {
        double samples = (double)tarn_grid_count(item_sheet(item)->samples);
        bool packed = item->format != TARN_FORMAT_R16 && item->format != TARN_FORMAT_TIFF;
        estimate->disk_bytes += (uint64_t)(samples * bytes_per_sample(item));
        effort->core_seconds += samples * item->channels * (packed ? 2e-8 : 5e-9);
    }
}

/* A tile's blocks go once its files are made, but heights wait until their range is known. */
static uint64_t scratch_bytes(const Contents *contents, const Map *map)
{
    enum { TILES_UNDER_WAY = 4 };
    const TarnSheet *sheet = &map->cut->sheet;
    uint64_t bytes = tarn_grid_count(sheet->samples) * map->sample_bytes;
    uint64_t tiles = (uint64_t)tarn_sheet_tile_count(sheet);
    bool waits = map->kind == MAP_HEIGHTS && !tarn_profile_range(contents->profile, (double[2]){0});
    return waits ? bytes : bytes / tiles * MIN(tiles, TILES_UNDER_WAY);
}

bool tarn_build_estimate(const TarnSnapshot *snapshot, const TarnNode *profile, TarnEngine *engine,
                         TarnEstimate *estimate, GError **error)
{
    g_autoptr(Contents) contents = contents_new(snapshot, profile, error);
    if (!contents)
        return false;
    TarnGpu *gpu = tarn_engine_gpu(engine);
    Allowance allowance = blocks_allow(contents, tarn_gpu_budget_bytes(gpu), 1);
    blocks_cut(contents, allowance.side);
    *estimate = (TarnEstimate){.host_bytes = allowance.bytes, .files = 2};
    Effort effort = {0};
    for (guint i = 0; i < contents->cuts->len; i++)
        weigh_cut(contents, contents->cuts->pdata[i], &effort, estimate);
    for (guint i = 0; i < contents->items->len; i++)
        weigh_item(contents, contents->items->pdata[i], &effort, estimate);
    for (guint i = 0; i < contents->maps->len; i++)
        estimate->scratch_bytes += scratch_bytes(contents, contents->maps->pdata[i]);
    estimate->device_bytes = MIN(estimate->device_bytes, tarn_gpu_budget_bytes(gpu));

    double cores = g_get_num_processors();
    double files_s = (effort.core_seconds + effort.read_samples * 6e-9) / cores;
    if (tarn_gpu_info(gpu)->software)
        estimate->seconds = effort.work / (1.5e8 * cores) + files_s;
    else
        estimate->seconds = effort.work / 1e11 + effort.read_samples * 1e-9 + files_s;
    int variations = (int)tarn_node_number(profile, "variations");
    estimate->seconds *= variations;
    estimate->disk_bytes *= (uint64_t)variations;
    estimate->files *= variations;
    g_ptr_array_add(contents->warnings, NULL);
    estimate->warnings = g_strjoinv("\n", (char **)contents->warnings->pdata);
    return true;
}

char *tarn_estimate_print(const TarnEstimate *estimate)
{
    double seconds = MAX(estimate->seconds, 1);
    g_autofree char *time = seconds < 90     ? g_strdup_printf(_("%.0f s"), seconds)
                            : seconds < 5400 ? g_strdup_printf(_("%.0f min"), seconds / 60)
                                             : g_strdup_printf(_("%.1f h"), seconds / 3600);
    g_autofree char *device = g_format_size_full(estimate->device_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *host = g_format_size_full(estimate->host_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *disk = g_format_size_full(estimate->disk_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *more = g_format_size_full(estimate->scratch_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *text =
        g_strdup_printf(_("About %s, with %s of GPU memory and %s of RAM. %d files of about %s, "
                          "and %s of scratch."),
                        time, device, host, estimate->files, disk, more);
    return g_strjoin(" ", text,
                     estimate->has_shapes ? _("Paths and objects add more files.") : NULL, NULL);
}
