#include "app/cli/cli.h"

#include "app/render/offscreen.h"

#include <stdlib.h>

static char *output_path, *size, *node, *picture_size, *look_name, *camera_text, *at_text,
    *sun_text, *time_text;

static bool parse_numbers(const char *text, const char *option, const char *form, int least,
                          double *numbers, int most, GError **error)
{
    int count = text ? cli_parse_numbers(text, numbers, most) : 0;
    bool good = !text || count >= least;
    for (int i = 0; i < count; i++)
        good &= fabs(numbers[i]) < 1e9;
    if (!good)
        g_set_error(error, CLI_USAGE, _("%s is “%s”, but must have the form %s."), option, text,
                    form);
    return good;
}

static bool parse_picture(TarnFrame *frame, GError **error)
{
    enum { LEAST = 16, MOST = 8192 };
    static const char *const looks[] = {"natural", "clay", "colour", "contours"};
    int sides[2] = {1280, 720};
    if (picture_size && !cli_parse_pair(picture_size, LEAST, MOST, sides)) {
        g_set_error(error, CLI_USAGE, _("--picture is “%s”, but must be WxH, each from %d to %d."),
                    picture_size, LEAST, MOST);
        return false;
    }
    frame->width = sides[0];
    frame->height = sides[1] ? sides[1] : sides[0];
    while (look_name && frame->look < G_N_ELEMENTS(looks) &&
           !g_str_equal(look_name, looks[frame->look]))
        frame->look++;
    if (frame->look == G_N_ELEMENTS(looks))
        g_set_error(error, CLI_USAGE,
                    _("--look is “%s”, but must be natural, clay, colour or contours."), look_name);
    return frame->look < G_N_ELEMENTS(looks);
}

static TarnScene *make_scene(CliSession *session, TarnView view, GError **error)
{
    const TarnGraph *graph = session->snapshot->graph;
    if (node)
        view.port = cli_parse_port(node);
    if (node && !tarn_snapshot_check(session->snapshot, view.port.node, error))
        return NULL;
    if (!node && !tarn_graph_raster(graph, TARN_RASTER_HEIGHT)) {
        tarn_fail(error,
                  _("The project has no height output. Add one, or name a node with --node."));
        return NULL;
    }
    if (!node && !tarn_snapshot_check(session->snapshot,
                                      tarn_graph_raster(graph, TARN_RASTER_HEIGHT)->id, error))
        return NULL;
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, session->shelf);
    g_autoptr(TarnScene) scene = tarn_staging_make_scene(staging, session->engine, session->grid,
                                                         &session->options, NULL, error);
    if (scene && scene->problem) {
        tarn_fail(error, "%s", scene->problem);
        return NULL;
    }
    return g_steal_pointer(&scene);
}

static void place_camera(TarnFrame *frame, const double numbers[5], const double at[4])
{
    TarnCamera *camera = &frame->camera;
    tarn_camera_turn(camera, (float)numbers[0], (float)numbers[1]);
    tarn_camera_frame(camera, frame->scene, (float)frame->width / (float)frame->height);
    vec3 pivot;
    tarn_camera_pivot(camera, pivot);
    if (!isnan(numbers[4]))
        glm_vec3_copy((vec3){(float)numbers[3], (float)numbers[4],
                             tarn_scene_surface_m(frame->scene, numbers[3], numbers[4])},
                      pivot);
    if (!isnan(at[0])) {
        glm_vec3_copy(
            (vec3){(float)at[0], (float)at[1],
                   isnan(at[3]) ? tarn_scene_surface_m(frame->scene, at[0], at[1]) : (float)at[3]},
            pivot);
        camera->distance_m = (float)MAX(at[2], 0.5);
    }
    camera->distance_m /= (float)MAX(numbers[2], 0.01);
    tarn_camera_look_at(camera, pivot);
    tarn_camera_stay_above(camera, frame->scene, 2);
}

static bool run_render(char **operands, GError **error)
{
    enum { MOST_SAMPLES = 8193 };
    TarnFrame frame = {0};
    TarnView view = TARN_USUAL_VIEW;
    double camera[] = {TARN_USUAL_CAMERA.heading_deg, TARN_USUAL_CAMERA.pitch_deg, 1, NAN, NAN};
    double at[] = {NAN, NAN, 300, NAN};
    double sun[] = {view.sun_azimuth_deg, view.sun_elevation_deg};
    if (!cli_require(output_path, "-o FILE.png", error) || !parse_picture(&frame, error) ||
        !parse_numbers(camera_text, "--camera", "HEADING,PITCH[,ZOOM[,X,Y]]", 2, camera, 5,
                       error) ||
        !parse_numbers(at_text, "--at", "X,Y[,DISTANCE[,Z]]", 2, at, 4, error) ||
        !parse_numbers(sun_text, "--sun", "AZIMUTH,ELEVATION", 2, sun, 2, error) ||
        !parse_numbers(time_text, "--time", "SECONDS", 1, &frame.time_s, 1, error))
        return false;
    if (!tarn_path_has_ending(output_path, ".png"))
        return tarn_fail(error, _("Cannot write %s: a picture goes to a .png file."), output_path);
    view.sun_azimuth_deg = sun[0];
    view.sun_elevation_deg = sun[1];
    g_autoptr(CliSession) session = cli_session_new(operands[0], size, error);
    if (!session)
        return false;
    if (tarn_grid_longer(session->grid) > MOST_SAMPLES)
        session->grid = tarn_world_grid(&session->snapshot->graph->world, MOST_SAMPLES);
    g_autoptr(TarnScene) scene = make_scene(session, view, error);
    g_autoptr(TarnOffscreen) offscreen = scene ? tarn_offscreen_new(error) : NULL;
    if (!offscreen)
        return false;
    frame.scene = scene;
    place_camera(&frame, camera, at);
    return tarn_offscreen_write_png(offscreen, &frame, output_path, error);
}

const CliCommand cli_render = {
    "render",
    "PROJECT",
    N_("Draw the viewport's picture, with no display"),
    (const GOptionEntry[]){
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_("The picture to write"),
         "FILE.png"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
         N_("Samples along the longer side, or both sides"), "N|WxH"},
        {"node", 0, 0, G_OPTION_ARG_FILENAME, &node,
         N_("Show this instead of the height and colour outputs"), "NODE[.PORT]"},
        {"picture", 0, 0, G_OPTION_ARG_FILENAME, &picture_size,
         N_("The picture's size in pixels (1280x720)"), "WxH"},
        {"look", 0, 0, G_OPTION_ARG_FILENAME, &look_name, N_("natural, clay, colour or contours"),
         "LOOK"},
        {"camera", 0, 0, G_OPTION_ARG_FILENAME, &camera_text,
         N_("Degrees from north and downward, how much closer, and at what"),
         "HEADING,PITCH[,ZOOM[,X,Y]]"},
        {"at", 0, 0, G_OPTION_ARG_FILENAME, &at_text,
         N_("Look at this place from so many metres away (300)"), "X,Y[,DISTANCE[,Z]]"},
        {"sun", 0, 0, G_OPTION_ARG_FILENAME, &sun_text, N_("Where the sun stands, in degrees"),
         "AZIMUTH,ELEVATION"},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &time_text,
         N_("The moment in the wind's and the water's motion"), "SECONDS"},
        {0}},
    true,
    run_render};
