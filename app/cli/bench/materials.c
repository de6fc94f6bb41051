#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"

static TarnGraph *forest(void)
{
    return tarn_json_form_parse(
        JSON({"tarn": 1, "world": {"size_m": [8192, 8192], "samples": [2049, 2049]}, "nodes": [
        {"id": "land", "type": "noise", "params": {"seed": 33, "feature_m": 4200, "height_m": 1200, "base_m": 200}},
        {"id": "it", "type": "output", "inputs": {"in": "land"}, "params": {"role": "height"}},
        {"id": "grass", "type": "output", "params": {"role": "material", "base": true, "colour": "#566a33"}},
        {"id": "bare", "type": "noise", "params": {"feature_m": 200, "height_m": 4, "base_m": -2.2}},
        {"id": "soil", "type": "output", "inputs": {"in": "bare"}, "params": {"role": "material", "colour": "#62543c"}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "land"}, "params": {"low_deg": 38, "softness_deg": 12}},
        {"id": "rock", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material", "colour": "#6f6a63"}},
        {"id": "trees", "type": "scatter", "inputs": {"terrain": "land"},
         "params": {"spacing_m": 5.2, "most_slope_deg": 38, "clumping": 0.5, "stands": 0.6, "clump_m": 400,
                    "species": [{"id": "a", "model": "conifer", "ratio": 4}, {"id": "b", "model": "broadleaf"},
                                {"id": "c", "model": "birch"}, {"id": "d", "model": "shrub"}]}},
        {"id": "plants", "type": "output", "inputs": {"in": "trees"}, "params": {"role": "shapes"}}]}),
                                                                 -1, NULL);
}

static TarnGraph *showcase(void)
{
    g_autofree char *folder = tarn_installed_folder(TARN_FOLDER_PROJECTS);
    g_autofree char *path = g_build_filename(folder, "showcase.tarn.json", NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = g_file_get_contents(path, &text, NULL, &error)
                           ? tarn_json_form_parse(text, -1, &error)
                           : NULL;
    if (graph && tarn_edit_assign(graph, "woods.spacing_m=2.3", &error)) /* for a million trees */
        return graph;
    cli_warn(_("A plain forest stands in for the showcase. %s"), error->message);
    g_clear_pointer(&graph, tarn_graph_unref);
    return forest();
}

/* It is made in the first run, which does not count. */
static bool has_million(Bench *bench, GError **error)
{
    if (bench->scene)
        return true;
    TarnView view = TARN_USUAL_VIEW;
    g_autoptr(TarnLayers) layers = tarn_layers_new(bench->graph);
    g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, bench->shelf);
    if (!(bench->scene = tarn_staging_make_scene(staging, bench->engine, bench->grid,
                                                 &(TarnRequest){0}, NULL, error)))
        return false;
    guint count = 0;
    for (guint i = 0; i < bench->scene->shapes->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(bench->scene->shapes, TarnSceneShapes, i);
        count += shapes->drawn ? ((const TarnShapes *)shapes->product->data)->instances->len : 0;
    }
    return count >= 1000000 || tarn_fail(error, _("The scene has only %u points."), count);
}

/* Without a distance it sees all. A hurried frame is one of a moving view: see pace.h. */
static bool draw_from(Bench *bench, float pitch_deg, float distance_m, bool hurried, GError **error)
{
    static int frames;
    if (!has_million(bench, error))
        return false;
    TarnFrame frame = {bench->scene,       .camera = {.pitch_deg = pitch_deg, distance_m},
                       .width = 1920,      .height = 1080,
                       .hurried = hurried, .time_s = frames++ / 60.0};
    frame.camera.heading_deg = 22 + 0.2f * (float)(frames % 16);
    if (distance_m > 0)
        tarn_camera_look_at(&frame.camera,
                            (vec3){4096, 4096, tarn_scene_surface_m(bench->scene, 4096, 4096)});
    else
        tarn_camera_frame(&frame.camera, bench->scene, 16.0f / 9);
    tarn_camera_stay_above(&frame.camera, bench->scene, 2);
    return tarn_offscreen_draw(bench->offscreen, &frame, error);
}

static bool draw_all(Bench *bench, GError **error)
{
    return draw_from(bench, TARN_USUAL_CAMERA.pitch_deg, 0, true, error);
}

static bool draw_at_rest(Bench *bench, GError **error)
{
    return draw_from(bench, TARN_USUAL_CAMERA.pitch_deg, 0, false, error);
}

static bool draw_low(Bench *bench, GError **error)
{
    return draw_from(bench, 18, 700, true, error);
}

static bool draw_walking(Bench *bench, GError **error)
{
    return draw_from(bench, 2, 10, true, error);
}

const BenchCase bench_materials_cases[] = {
    {"million instances, showcase at rest", BENCH_FRAME, 2049, .graph = showcase,
     .run = draw_at_rest},
    {"million instances, showcase moving", BENCH_FRAME, 2049, 8, .graph = showcase,
     .run = draw_all},
    {"million instances, over a forest", BENCH_FRAME, 2049, 8, .graph = forest, .run = draw_low},
    {"million instances, in a forest", BENCH_FRAME, 2049, 8, .graph = forest, .run = draw_walking},
    {0},
};
