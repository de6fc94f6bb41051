#include "nodes/node.h"

#include "core/eval/shelf.h"
#include "nodes/climate/patch.h"

enum { MOST_PATCHES = 16, ACROSS = 4 }; /* as in shaders/climate/terrain_library.comp */
enum { GUIDE_SIZE = 257 };

enum { SOURCE, FIRST_FILE, SEED = FIRST_FILE + PATCH_PLANES, GUIDE, RELIEF, WARMTH, DAMP };

static const TarnParam columns[] = {
    {"source", N_("Source"), N_("A built-in kind of land, or heights from a file."),
     CHOICES({"plains", N_("Plains")}, {"hills", N_("Hills")}, {"mesas", N_("Mesas")},
             {"badlands", N_("Badlands")}, {"mountains", N_("Mountains")}, {"file", N_("File")}),
     .initial = PATCH_HILLS},
    {"file", N_("Heights"), N_("A heightmap in any unit. Its middle square is the patch."),
     TARN_PARAM_FILE, .shown_if = "source=file"},
    {"flow_file", N_("Flow"), N_("Without a file, the flow follows from the heights."),
     TARN_PARAM_FILE, .shown_if = "source=file"},
    {"temperature_file", N_("Temperature"),
     N_("Offsets in °C, or a picture in which black is −10 and white is 10."), TARN_PARAM_FILE,
     .shown_if = "source=file"},
    {"humidity_file", N_("Humidity"),
     N_("Offsets, or a picture in which black is −0.5 and white is 0.5."), TARN_PARAM_FILE,
     .shown_if = "source=file"},
    {"seed", N_("Seed"), N_("Each number grows another patch of this kind."), TARN_PARAM_SEED,
     .initial = 1, .shown_if = "source=plains|hills|mesas|badlands|mountains"},
    {"guide", N_("At guide"), N_("The guide's value where this patch belongs."), .initial = 0.5,
     .range = {0, 1}},
    {"relief_m", N_("Relief"), N_("From its lowest point to its highest."), .unit = "m",
     .initial = 300, .range = {0, 1e5}, .slider = {0, 2000}},
    {"warmth_c", N_("Warmer"), N_("Is added to its temperature offsets."), .unit = "°C",
     .range = {-100, 100}, .slider = {-10, 10}},
    {"damp", N_("Damper"), N_("Is added to its humidity offsets."), .range = {-1, 1}},
    {0}};

/* clang-format off */
#define PLAINS_TO_PEAKS JSON([ \
    {"id": "plains", "source": "plains", "guide": 0, "relief_m": 60}, \
    {"id": "downs", "source": "hills", "seed": 2, "guide": 0.2, "relief_m": 170}, \
    {"id": "hills", "source": "hills", "guide": 0.4, "relief_m": 320}, \
    {"id": "fells", "source": "mountains", "seed": 3, "guide": 0.6, "relief_m": 520}, \
    {"id": "ranges", "source": "mountains", "seed": 2, "guide": 0.8, "relief_m": 700}, \
    {"id": "peaks", "source": "mountains", "guide": 0.95, "relief_m": 850}])

static const TarnPreset presets[] = {
    {"peaks", N_("Plains to peaks"), "{\"patches\": " PLAINS_TO_PEAKS "}"},
    {"canyons", N_("Canyon country"), JSON({"patches": [
        {"id": "pans", "source": "plains", "guide": 0, "relief_m": 40, "warmth_c": 2, "damp": -0.1},
        {"id": "badlands", "source": "badlands", "guide": 0.3, "relief_m": 200, "damp": -0.15},
        {"id": "breaks", "source": "badlands", "seed": 2, "guide": 0.5, "relief_m": 300},
        {"id": "buttes", "source": "mesas", "guide": 0.7, "relief_m": 220},
        {"id": "mesas", "source": "mesas", "seed": 2, "guide": 0.9, "relief_m": 300}]})},
    {0}};
/* clang-format on */

static const TarnParam params[] = {
    {"patch_m", N_("Patch size"), N_("The side of the ground that one patch stands for."),
     .along_ground = true, LENGTH(4000)},
    {"strength", N_("Strength"), N_("Scales every patch's relief."), .initial = 1,
     .range = {0, 100}, .slider = {0, 3}},
    {"mixing", N_("Mixing"), N_("How far from its place on the guide a patch may turn up."),
     .initial = 0.25, .range = {0, 1}},
    {"low_m", N_("Guide's 0"), N_("Without a guide, the height beneath that counts as 0."),
     .unit = "m", ANY_VALUE, .slider = {-500, 4000}},
    {"high_m", N_("Guide's 1"), N_("Without a guide, the height beneath that counts as 1."),
     .unit = "m", .initial = 1500, ANY_VALUE, .slider = {-500, 4000}},
    SEED_PARAM,
    {"patches", N_("Patches"), N_("The kinds of land to choose from, 16 at most."),
     TARN_PARAM_TABLE, .columns = columns, .initial_json = PLAINS_TO_PEAKS},
    {"grid", N_("Patch samples"), N_("Along the side of each patch."), TARN_PARAM_INTEGER,
     .initial = 513, .range = {33, 2049}, .logarithmic = true, .group = N_("Quality")},
    {0}};

static GVariant *cell(const TarnNode *node, int row, int column)
{
    return tarn_table_cell(&columns[column],
                           tarn_list_get(tarn_node_value(node, "patches"), (size_t)row));
}

static float cell_number(const TarnNode *node, int row, int column)
{
    return (float)tarn_value_as_number(cell(node, row, column));
}

static PatchSource source_of(const TarnNode *node, int row)
{
    return (PatchSource)tarn_param_choice_index(
        &columns[SOURCE], g_variant_get_string(cell(node, row, SOURCE), NULL));
}

static int count_patches(const TarnNode *node)
{
    return (int)tarn_value_length(tarn_node_value(node, "patches"));
}

typedef struct {
    TarnResource *rasters[MOST_PATCHES][PATCH_PLANES];
} Files;

static void free_files(void *data)
{
    Files *files = data;
    for (int row = 0; row < MOST_PATCHES; row++)
        for (int plane = 0; plane < PATCH_PLANES; plane++)
            g_clear_pointer(&files->rasters[row][plane], tarn_resource_unref);
    g_free(files);
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, error);
    if (!raster)
        return NULL;
    if (MIN(raster->grid.width, raster->grid.height) < 2) {
        tarn_fail(error, _("%s is too small for a patch."), path);
        return NULL;
    }
    size_t bytes = tarn_grid_count(raster->grid) * sizeof(float);
    TarnKey digest =
        tarn_key_add((TarnKey){(uint64_t)raster->grid.width, (uint64_t)raster->full_scale},
                     raster->planes[0], bytes);
    return tarn_resource_new(digest, g_steal_pointer(&raster), bytes,
                             (GDestroyNotify)tarn_raster_free);
}

static TarnKey digest_of_row(const Files *files, int row)
{
    TarnKey digest = {0};
    for (int plane = 0; plane < PATCH_PLANES; plane++) {
        const TarnResource *raster = files->rasters[row][plane];
        digest = tarn_key_add(digest, raster ? &raster->digest : &(TarnKey){0}, sizeof(TarnKey));
    }
    return digest;
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    const TarnNode *node = loading->node;
    if (count_patches(node) > MOST_PATCHES) {
        tarn_fail(error, _("It has %d patches, and can take %d."), count_patches(node),
                  MOST_PATCHES);
        return NULL;
    }
    Files *files = g_new0(Files, 1);
    g_autoptr(TarnResource) resource = tarn_resource_new((TarnKey){0}, files, 0, free_files);
    for (int row = 0; row < count_patches(node); row++) {
        for (int plane = 0; plane < PATCH_PLANES && source_of(node, row) == PATCH_FILE; plane++) {
            const char *path = g_variant_get_string(cell(node, row, FIRST_FILE + plane), NULL);
            if (!*path && plane == PATCH_HEIGHT) {
                tarn_fail(error, _("Choose a file of heights for patch %d."), row + 1);
                return NULL;
            }
            if (!*path)
                continue;
            files->rasters[row][plane] = tarn_loading_path(
                loading, path, tarn_key_add_text((TarnKey){0}, "patch"), decode, error);
            if (!files->rasters[row][plane])
                return NULL;
        }
        TarnKey digest = digest_of_row(files, row);
        resource->digest = tarn_key_add(resource->digest, &digest, sizeof digest);
    }
    return g_steal_pointer(&resource);
}

/* Growing a patch is slow, so each is remembered through changes to the rest of the table. */
static TarnResource *fetch_patch(TarnRun *run, int row)
{
    const Files *files = run->resource->data;
    PatchSource source = source_of(run->node, row);
    int side = (int)tarn_node_number(run->node, "grid");
    uint32_t seed = (uint32_t)tarn_value_as_number(cell(run->node, row, SEED));
    uint32_t recipe[] = {source, seed, (uint32_t)side};
    TarnKey key = tarn_key_add(tarn_key_add_text(digest_of_row(files, row), "terrain patch"),
                               recipe, sizeof recipe);
    TarnResource *known = tarn_run_recall(run, key);
    if (known)
        return known;
    const TarnRaster *rasters[PATCH_PLANES];
    for (int plane = 0; plane < PATCH_PLANES; plane++)
        rasters[plane] = files->rasters[row][plane] ? files->rasters[row][plane]->data : NULL;
    TarnResource *made =
        tarn_resource_new(key,
                          source == PATCH_FILE ? terrain_patch_from_rasters(rasters, side)
                                               : terrain_patch_grow(source, seed, side),
                          PATCH_PLANES * sizeof(float) * (size_t)side * (size_t)side,
                          (GDestroyNotify)terrain_patch_free);
    tarn_run_remember(run, made);
    return made;
}

/* The patches in rows of four, in their real units. */
static void run_atlas(TarnRun *run)
{
    int side = *(const int32_t *)run->args;
    for (int row = 0; row < count_patches(run->node) && tarn_run_goes_on(run); row++) {
        g_autoptr(TarnResource) resource = fetch_patch(run, row);
        const Patch *patch = resource->data;
        float scales[] = {cell_number(run->node, row, RELIEF), 1, 1, 1};
        float offsets[] = {0, 0, cell_number(run->node, row, WARMTH),
                           cell_number(run->node, row, DAMP)};
        TarnRect rect = {row % ACROSS * side, row / ACROSS * side, side, side};
        for (int plane = 0; plane < PATCH_PLANES; plane++) {
            g_autofree float *samples =
                terrain_patch_resized(patch->planes[plane], patch->side, side);
            for (size_t i = 0; i < tarn_rect_count(rect); i++)
                samples[i] = samples[i] * scales[plane] + offsets[plane];
            tarn_run_write(run, run->outputs[plane], rect, samples, (size_t)side);
        }
    }
}

/* No finer than the request can show. */
static int32_t atlas_side(const TarnExpansion *expansion)
{
    double steps = tarn_expand_param(expansion, "patch_m") /
                   tarn_world_step_m(expansion->world, expansion->grid, 0);
    int32_t side = (int32_t)tarn_expand_param(expansion, "grid");
    while (side > 3 && side - 1 > 2 * steps)
        side = (side + 1) / 2;
    return side;
}

static TarnPlane expand_guide(TarnExpansion *expansion, TarnGrid grid)
{
    if (tarn_expand_is_wired(expansion, "guide"))
        return tarn_expand_input(expansion, "guide", grid);
    double low_m = tarn_expand_param(expansion, "low_m");
    double span_m = tarn_expand_param(expansion, "high_m") - low_m;
    span_m = copysign(MAX(fabs(span_m), 1e-3), span_m);
    TarnPlane heights = tarn_expand_input(expansion, "in", grid);
    return tarn_expand_scaled(expansion, heights, 1 / span_m, -low_m / span_m);
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane beneath = tarn_expand_input(expansion, "in", expansion->grid);
    TarnGrid coarse = tarn_world_sized(expansion->world, GUIDE_SIZE);
    struct {
        int32_t guide_steps[2], side, count;
        float guides[MOST_PATCHES];
    } args = {{coarse.width - 1, coarse.height - 1},
              atlas_side(expansion),
              count_patches(expansion->node)};
    if (args.count == 0) {
        tarn_expand_output(expansion, "out", beneath);
        return;
    }
    for (int row = 0; row < args.count; row++)
        args.guides[row] = cell_number(expansion->node, row, GUIDE);

    TarnGrid sheet = {MIN(args.count, ACROSS) * args.side,
                      (args.count + ACROSS - 1) / ACROSS * args.side};
    TarnPlane atlas = tarn_expand_stage(
        expansion, &(TarnStageSpec){"climate/atlas", run_atlas, sheet, .outputs = PATCH_PLANES,
                                    .args = TARN_ARGS(args.side), .cost = 20, .whole = true,
                                    .params = "patches grid"});
    TarnStageSpec spec = {
        "climate/terrain_library",
        .grid = expansion->grid,
        .inputs = {{beneath}, {expand_guide(expansion, coarse), tarn_footprint_all_of(coarse)}},
        .outputs = PATCH_PLANES,
        .args = TARN_ARGS(args),
        .cost = 50};
    for (int plane = 0; plane < PATCH_PLANES; plane++)
        spec.inputs[2 + plane] =
            (TarnStageInput){tarn_plane_sibling(atlas, plane), tarn_footprint_all_of(sheet)};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_terrain_library_type = {
    "terrain_library",
    .label = N_("Terrain library"),
    .family = N_("Landforms"),
    .keywords = "patches tiles amplify synthesis planet large world exemplar",
    .help = N_("Fills a large world with patches of finished land, which it chooses by a coarse "
               "map and adds to the heights beneath."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"guide", N_("Guide"),
                     N_("From 0 to 1: which patches go where. Without a wire, the height decides."),
                     .optional = true}),
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"flow", N_("Flow"), N_("The patches' streams."), .meaning = TARN_MEANS_MASK},
                     {"warmer", N_("Warmer"), N_("The offsets for a climate's temperature."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "°C"},
                     {"damper", N_("Damper"), N_("The offsets for a climate's humidity."),
                      .meaning = TARN_MEANS_MEASURE}),
    .params = params,
    .presets = presets,
    .expand = expand,
    .load = load,
};
