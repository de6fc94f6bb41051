/* The stages of terraform.h. terraform.c is the node of that name. */
#include "nodes/paths/terraform.h"

#include "nodes/paths/pieces.h"

enum { PROFILE_STEPS = 256, PATTERN_SIDE = 513 };

typedef struct {
    TarnTerraform settings;
    int32_t patterned;
} CarveArgs;

/* As in shaders/paths/carve.comp. */
typedef struct {
    int32_t carve, at_bottom, own_profile, pattern_side, pattern_mirror;
    float raise_m, bed_m, bed_per_width, bed_blend_m, rut_m, rut_gauge_m, shoulder_m;
    float cut_slope, fill_slope, reach_m, pattern_gain;
} Section;

static float number_or(const TarnNode *node, const char *key, float otherwise)
{
    const TarnParam *param = tarn_type_param(node->type, key);
    if (!param)
        return otherwise;
    return param->type == TARN_PARAM_CHOICE ? (float)tarn_node_choice(node, key)
                                            : (float)tarn_node_number(node, key);
}

TarnTerraform tarn_terraform_settings(const TarnNode *node)
{
#define READ(key, otherwise) .key = number_or(node, #key, otherwise)
#define READ_WHOLE(key) .key = (int32_t)number_or(node, #key, 0)
    return (TarnTerraform){READ_WHOLE(carve),
                           READ_WHOLE(path_at),
                           READ_WHOLE(profile),
                           READ_WHOLE(pattern_mirror),
                           READ(raise_m, 0),
                           READ(bed_m, 0.12f),
                           READ(bed_per_width, 0),
                           READ(bed_blend_m, 0.5f),
                           READ(rut_m, 0),
                           READ(rut_gauge_m, 1.6f),
                           READ(shoulder_m, 1),
                           READ(falloff_m, 5),
                           READ(cut_deg, 50),
                           READ(fill_deg, 36),
                           READ(reach_m, 40),
                           READ(distance_m, 100),
                           READ(pattern_length_m, 100),
                           READ(pattern_gain, 1)};
#undef READ
#undef READ_WHOLE
}

static float slope_of(const TarnTerraform *settings, float degrees)
{
    return settings->profile || degrees > 89.9f ? 1e6f : tanf(degrees * (float)G_PI / 180);
}

static Section section_of(const CarveArgs *args)
{
    const TarnTerraform *s = &args->settings;
    bool sloped = !s->profile && MIN(s->cut_deg, s->fill_deg) <= 89.9f;
    return (Section){s->carve,
                     s->path_at,
                     s->profile,
                     args->patterned ? PATTERN_SIDE : 0,
                     s->pattern_mirror,
                     s->raise_m,
                     s->bed_m,
                     s->bed_per_width,
                     s->bed_blend_m,
                     s->rut_m,
                     s->rut_gauge_m,
                     s->shoulder_m,
                     slope_of(s, s->cut_deg),
                     slope_of(s, s->fill_deg),
                     sloped ? s->reach_m : 0,
                     s->pattern_gain};
}

static TarnBuffer *upload_profile(TarnRun *run, bool own)
{
    float shares[PROFILE_STEPS + 2] = {0};
    float points[TARN_MAX_STOPS][4];
    int count = own ? tarn_curve_points(tarn_node_value(run->node, "profile_curve"), points) : 0;
    for (int i = 0; own && i < PROFILE_STEPS + 2; i++)
        shares[i] = tarn_curve_at(points, count, (float)i / PROFILE_STEPS);
    return tarn_run_upload(run, shares, sizeof shares);
}

static void carve(TarnRun *run)
{
    const CarveArgs *args = run->args;
    Section section = section_of(args);
    TarnPieceReach reach = {args->settings.falloff_m, section.shoulder_m + section.reach_m,
                            args->settings.pattern_length_m,
                            .sparse = tarn_rect_contains(run->inputs[1].rect, run->rect)};
    if (reach.sparse) /* a constant is only one sample */
        tarn_run_copy(run, run->inputs[1], run->outputs[0]);
    TarnPass pass = {"paths/carve",
                     run->rect,
                     {run->inputs[1], run->inputs[2], run->outputs[0]},
                     {[3] = upload_profile(run, section.own_profile)},
                     TARN_ARGS(section),
                     .cost = 8};
    tarn_pieces_pass(run, tarn_run_shapes(run, 0), &reach, &pass);
}

/* The masks' edges are smoothed over this. */
static double cell_m(const TarnWorld *world, TarnGrid grid)
{
    return MAX(tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1));
}

static void clear_outputs(TarnRun *run, float first, float second)
{
    tarn_image_clear(run->outputs[0].image, first);
    tarn_image_clear(run->outputs[1].image, second);
}

static void mark_surface(TarnRun *run)
{
    const float *shoulder_m = run->args;
    TarnPieceReach reach = {.beyond_m = *shoulder_m + cell_m(run->world, run->grid),
                            .sparse = true};
    clear_outputs(run, 0, 0);
    TarnPass pass = {"paths/surface",
                     run->rect,
                     {run->outputs[0], run->outputs[1]},
                     .args = TARN_ARGS(*shoulder_m),
                     .cost = 6};
    tarn_pieces_pass(run, tarn_run_shapes(run, 0), &reach, &pass);
}

static void measure_distance(TarnRun *run)
{
    const float *range_m = run->args;
    TarnPieceReach reach = {.nearest_m = *range_m, .sparse = true};
    clear_outputs(run, *range_m, 0);
    TarnPass pass = {"paths/distance",
                     run->rect,
                     {run->outputs[0], run->outputs[1]},
                     .args = TARN_ARGS(*range_m),
                     .cost = 4};
    tarn_pieces_pass(run, tarn_run_shapes(run, 0), &reach, &pass);
}

/* A portal changes the pieces within reach of it, and so the ground within twice that. */
static double carving_reach_m(const CarveArgs *args)
{
    return 2 * (args->settings.shoulder_m + args->settings.falloff_m + section_of(args).reach_m) +
           1;
}

static TarnPlane expand_height(TarnExpansion *expansion, TarnPlane height, TarnPlane paths,
                               const TarnTerraform *settings)
{
    TarnGrid grid = tarn_plane_grid(expansion, height);
    CarveArgs args = {*settings, tarn_type_input(expansion->node->type, "pattern") &&
                                     tarn_expand_is_wired(expansion, "pattern")};
    args.settings.distance_m = 0;
    TarnGrid square = {PATTERN_SIDE, PATTERN_SIDE};
    TarnStageInput lines = {paths, .reach_m = carving_reach_m(&args)};
    TarnStageInput pattern = {height};
    if (args.patterned)
        pattern = (TarnStageInput){tarn_expand_input(expansion, "pattern", square),
                                   tarn_footprint_all_of(square)};
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"paths/carve",
                                    carve,
                                    grid,
                                    {lines, {height}, pattern},
                                    .args = TARN_ARGS(args),
                                    .cost = 10,
                                    .generic = !settings->profile,
                                    .params = settings->profile ? "profile_curve" : NULL});
}

TarnTerraformed tarn_expand_terraform(TarnExpansion *expansion, TarnPlane height, TarnPlane paths,
                                      const TarnTerraform *settings)
{
    TarnTerraformed result = {expand_height(expansion, height, paths, settings)};
    TarnGrid grid = tarn_plane_grid(expansion, height);
    double reach_m = 2 * (settings->shoulder_m + cell_m(expansion->world, grid));
    TarnStageSpec spec = {"paths/surface",
                          mark_surface,
                          grid,
                          {{paths, .reach_m = reach_m}},
                          .outputs = 2,
                          .args = TARN_ARGS(settings->shoulder_m),
                          .cost = 4,
                          .generic = true};
    result.surface = tarn_expand_stage(expansion, &spec);
    result.shoulder = tarn_plane_sibling(result.surface, 1);

    spec.name = "paths/distance";
    spec.run = measure_distance;
    spec.inputs[0].reach_m = settings->distance_m;
    spec.args = TARN_ARGS(settings->distance_m);
    result.distance = tarn_expand_stage(expansion, &spec);
    result.direction = tarn_plane_sibling(result.distance, 1);

    result.cut = tarn_expand_clamp(
        expansion, tarn_expand_sum(expansion, height, 1, result.height, -1, 0), 0, 1);
    result.fill = tarn_expand_clamp(
        expansion, tarn_expand_sum(expansion, height, -1, result.height, 1, 0), 0, 1);
    return result;
}

void tarn_expand_terraformed(TarnExpansion *expansion, const TarnTerraformed *result)
{
    const struct {
        const char *port;
        TarnPlane plane;
    } outputs[] = {{"out", result->height},         {"surface", result->surface},
                   {"shoulder", result->shoulder},  {"cut", result->cut},
                   {"fill", result->fill},          {"distance", result->distance},
                   {"direction", result->direction}};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        if (tarn_type_output_index(expansion->node->type, outputs[i].port) >= 0)
            tarn_expand_output(expansion, outputs[i].port, outputs[i].plane);
}

void tarn_expand_carving(TarnExpansion *expansion, TarnPlane paths)
{
    TarnTerraform settings = tarn_terraform_settings(expansion->node);
    TarnTerraformed result = tarn_expand_terraform(
        expansion, tarn_expand_input(expansion, "in", expansion->grid), paths, &settings);
    tarn_expand_terraformed(expansion, &result);
}
