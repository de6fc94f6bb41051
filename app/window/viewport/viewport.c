/* The viewport's widgets, and when they draw. */
#include "app/window/viewport/viewport.h"

#include "app/window/layers/adding.h"
#include "app/window/tools/tool.h"
#include "app/window/widgets.h"

#include <epoxy/gl.h>

static const TarnChoice looks[] = {{"natural", N_("Natural")},
                                   {"clay", N_("Clay")},
                                   {"colour", N_("Colour only")},
                                   {"contours", N_("Contours")},
                                   {0}};
static const TarnChoice shows[] = {
    {"3d", N_("3D")}, {"map", N_("Map")}, {"both", N_("3D and map")}, {0}};

static void redraw(TarnViewport *self)
{
    gtk_gl_area_queue_render(GTK_GL_AREA(self->gl_area));
    gtk_widget_queue_draw(self->solid.area);
    gtk_widget_queue_draw(self->map.area);
}

/* The part of the build's grid that is seen from close enough for it to show more than the preview.
 */
static TarnRect find_detail(TarnViewport *self)
{
    enum { SNAP = 64 };
    const TarnSession *session = self->session;
    const TarnWorld *world = &session->graph->world;
    const Pane *pane = self->show == SHOW_3D ? &self->solid : &self->map;
    double width = gtk_widget_get_width(pane->area);
    double height = gtk_widget_get_height(pane->area);
    vec3 middle = {self->camera.eye[0], self->camera.eye[1], self->camera.eye[2]};
    if (tarn_grid_longer(world->samples) <= session->wish.size ||
        ((pane->flat || self->tool != TOOL_WALK) &&
         !pane_to_ground(pane, width / 2, 0.55 * height, middle)))
        return (TarnRect){0};
    double reach_m = pane->flat ? MAX(width, height) / 2 / pane_pixels_per_m(pane)
                                : MAX(glm_vec3_distance(middle, self->camera.eye) * 0.8, 300);
    double step_m = tarn_world_step_m(world, world->samples, 0);
    double most = self->renderer && !tarn_renderer_is_software(self->renderer) ? 1024 : 512;
    if (reach_m / step_m > 2 * most || reach_m > 0.4 * MAX(world->size_m[0], world->size_m[1]))
        return (TarnRect){0};
    int radius = SNAP * (int)ceil(CLAMP(reach_m / step_m, 2 * SNAP, most) / SNAP);
    TarnRect centre = {SNAP * (int)round(middle[0] / step_m / SNAP),
                       SNAP * (int)round((world->size_m[1] - middle[1]) /
                                         tarn_world_step_m(world, world->samples, 1) / SNAP),
                       1, 1};
    return tarn_rect_grow(centre, radius, radius, world->samples);
}

static gboolean come_to_rest(void *data)
{
    TarnViewport *self = data;
    self->rest_timer = 0;
    if (!self->session->document)
        return G_SOURCE_REMOVE;
    self->hurried = false;
    TarnRect detail = find_detail(self);
    if (memcmp(&detail, &self->session->wish.detail, sizeof detail) != 0) {
        self->session->wish.detail = detail;
        tarn_session_refresh(self->session);
    }
    redraw(self);
    return G_SOURCE_REMOVE;
}

void viewport_moved(TarnViewport *self)
{
    self->hurried = true;
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    self->rest_timer = g_timeout_add(350, come_to_rest, self);
    redraw(self);
}

static void frame_scene(TarnViewport *self)
{
    const TarnScene *scene = self->session->scene;
    if (scene && self->framed_exactly)
        tarn_camera_frame(&self->camera, scene, pane_aspect(&self->solid));
}

static void frame_all(TarnViewport *self)
{
    if (self->tool == TOOL_WALK)
        viewport_choose_tool(self, TOOL_ORBIT);
    self->camera = TARN_USUAL_CAMERA;
    self->framed_exactly = true;
    self->map_pixels_per_m = 0;
    frame_scene(self);
    viewport_moved(self);
}

static gboolean rehearse(GtkWidget *area, GdkFrameClock *clock, void *data)
{
    TarnViewport *self = data;
    gtk_gl_area_make_current(GTK_GL_AREA(area));
    if (self->renderer && !self->session->scene)
        tarn_renderer_rehearse(self->renderer);
    return G_SOURCE_REMOVE;
}

static gboolean on_render(TarnViewport *self)
{
    const TarnSession *session = self->session;
    int scale = gtk_widget_get_scale_factor(self->gl_area);
    if (self->frame_due || self->camera.distance_m == 0)
        frame_scene(self);
    self->frame_due = false;
    if (!self->renderer || !session->scene) {
        glClearColor(0.125f, 0.137f, 0.153f, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        if (!self->rehearsed) /* once this frame is on the screen */
            gtk_widget_add_tick_callback(self->gl_area, rehearse, self, NULL);
        self->rehearsed = true;
        return TRUE;
    }
    tarn_renderer_draw(self->renderer,
                       &(TarnFrame){session->scene, session->detail, self->camera, self->look,
                                    scale * gtk_widget_get_width(self->gl_area),
                                    scale * gtk_widget_get_height(self->gl_area),
                                    self->hurried || self->animation, self->time_s});
    return TRUE;
}

static void show_message(TarnViewport *self)
{
    const TarnSession *session = self->session;
    const char *text = session->failure  ? session->failure
                       : !session->scene ? _("Working…")
                                         : session->scene->problem;
    const TarnNode *active = tarn_session_active(session);
    /* A new raster is no fault, and its row and the inspector say what to do next. */
    if (!session->failure && session->scene && active &&
        tarn_node_has_role(active, TARN_ROLE_RASTER) &&
        tarn_graph_facts(session->graph, active->id)->unfinished)
        text = NULL;
    gtk_label_set_text(GTK_LABEL(self->message), text ? text : "");
    gtk_widget_set_visible(self->message, text != NULL);
}

static void choose_show(void *data, const char *key)
{
    TarnViewport *self = data;
    self->show = (ViewportShow)tarn_param_choice_index(&(TarnParam){.choices = shows}, key);
    if (self->gl_problem && self->show != SHOW_MAP) {
        tarn_session_notify(self->session, _("There is no 3D view, so the map stands in. %s"),
                            self->gl_problem);
        self->show = SHOW_MAP;
    }
    gtk_widget_set_visible(self->solid.widget, self->show != SHOW_MAP);
    gtk_widget_set_visible(self->map.widget, self->show != SHOW_3D);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->show_button), _(shows[self->show].label));
    self->session->wish.view.mapped = self->show != SHOW_3D;
    tarn_session_refresh(self->session);
    viewport_moved(self);
}

static void choose_look(void *data, const char *key)
{
    TarnViewport *self = data;
    self->look = (TarnLook)tarn_param_choice_index(&(TarnParam){.choices = looks}, key);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->look_button), _(looks[self->look].label));
    redraw(self);
}

static void fall_back_to_map(void *self)
{
    choose_show(self, shows[SHOW_3D].key);
}

static void on_realize(TarnViewport *self)
{
    g_autoptr(GError) error = NULL;
    gtk_gl_area_make_current(GTK_GL_AREA(self->gl_area));
    const GError *no_context = gtk_gl_area_get_error(GTK_GL_AREA(self->gl_area));
    if (!no_context && (self->renderer = tarn_renderer_new(&error)))
        return;
    g_free(self->gl_problem);
    self->gl_problem = g_strdup((no_context ? no_context : error)->message);
    g_idle_add_once(fall_back_to_map, self);
}

static void on_unrealize(TarnViewport *self)
{
    gtk_gl_area_make_current(GTK_GL_AREA(self->gl_area));
    g_clear_pointer(&self->renderer, tarn_renderer_free);
}

static void on_resize(TarnViewport *self)
{
    self->frame_due = true;
}

static bool is_flat(const TarnScene *scene)
{
    return scene->height->high - scene->height->low < scene->world.size_m[0] / 100;
}

static void on_scene_changed(TarnViewport *self)
{
    const TarnScene *scene = self->session->scene;
    if (scene && (self->framed_size_m[0] != scene->world.size_m[0] ||
                  self->framed_size_m[1] != scene->world.size_m[1])) {
        memcpy(self->framed_size_m, scene->world.size_m, sizeof self->framed_size_m);
        frame_all(self);
        self->awaits_land = is_flat(scene);
    }
    self->awaits_land &= !self->session->wish.dragging;
    if (scene && self->awaits_land && !is_flat(scene)) {
        self->awaits_land = false;
        frame_scene(self);
    }
    show_message(self);
    viewport_keep_ticking(self);
    if (self->session->wish.dragging)
        viewport_moved(self);
    else
        redraw(self);
}

static void on_opened(TarnViewport *self)
{
    self->framed_size_m[0] = 0;
    self->has_section = false;
    show_message(self);
    redraw(self);
}

static void on_selection_changed(TarnViewport *self)
{
    const TarnSession *session = self->session;
    TarnPortName port = session->wish.view.port;
    g_autofree char *name =
        port.node ? tarn_source_label(session->graph, (TarnLink){NULL, port.node, port.port})
                  : g_strdup(_("Whole terrain"));
    g_autofree char *text = g_strdup_printf(session->wish.view.before && port.node ? _("Before %s")
                                            : session->solo                        ? _("%s, solo")
                                                                                   : "%s",
                                            name);
    gtk_label_set_text(GTK_LABEL(self->caption), text);
    tarn_set_class(self->pin_button, "current", session->pin.node != NULL);
    tarn_set_class(self->before_button, "current", session->wish.view.before);
    gtk_widget_queue_draw(self->solid.area);
    gtk_widget_queue_draw(self->map.area);
}

static void toggle_before(TarnViewport *self)
{
    self->session->wish.view.before = !self->session->wish.view.before;
    tarn_session_refresh(self->session);
    on_selection_changed(self);
}

static void next_show(TarnViewport *self)
{
    choose_show(self, shows[(self->show + 1) % 3].key);
    gtk_widget_grab_focus(self->show == SHOW_MAP ? self->map.area : self->solid.area);
}

static void next_look(TarnViewport *self)
{
    choose_look(self, looks[(self->look + 1) % 4].key);
}

static void next_tool(TarnViewport *self)
{
    viewport_choose_tool(self, (self->tool + 1) % TOOL_COUNT);
}

static void drop_tool(TarnViewport *self)
{
    self->has_section = false;
    viewport_choose_tool(self, TOOL_ORBIT);
    redraw(self);
}

static void toggle_patches(TarnViewport *self)
{
    self->shows_patches = !self->shows_patches;
    redraw(self);
}

/* Software draws in haste meanwhile, as it does while the view moves. */
static gboolean animate(GtkWidget *area, GdkFrameClock *clock, void *data)
{
    TarnViewport *self = data;
    self->time_s = (double)gdk_frame_clock_get_frame_time(clock) / 1e6;
    gtk_gl_area_queue_render(GTK_GL_AREA(area));
    return G_SOURCE_CONTINUE;
}

static void toggle_animation(TarnViewport *self)
{
    if (self->animation)
        gtk_widget_remove_tick_callback(self->gl_area, self->animation);
    self->animation =
        self->animation ? 0 : gtk_widget_add_tick_callback(self->gl_area, animate, self, NULL);
    gtk_button_set_icon_name(GTK_BUTTON(self->animation_button),
                             self->animation ? "media-playback-pause-symbolic"
                                             : "media-playback-start-symbolic");
    redraw(self);
}

static const TarnCommand commands[] = {
    {N_("Frame the world"), "f|Home", COMMAND(frame_all)},
    {N_("Compare with what lies beneath"), "b", COMMAND(toggle_before)},
    {N_("Animate wind and water"), "F7", COMMAND(toggle_animation)},
    {N_("3D, map or both"), "m", COMMAND(next_show)},
    {N_("Next look"), "l", COMMAND(next_look)},
    {N_("Next tool"), "t", COMMAND(next_tool)},
    {N_("Back to orbiting"), "Escape", COMMAND(drop_tool)},
    {N_("Outline what an edit recomputes"), "F8", COMMAND(toggle_patches)},
    {N_("Pin the view"), "p", .action = "win.pin"},
    {0},
};

const TarnCommand *const tarn_viewport_commands = commands;

static GtkWidget *list_shows(void *self)
{
    return tarn_choices_menu(shows, choose_show, self);
}

static GtkWidget *list_looks(void *self)
{
    return tarn_choices_menu(looks, choose_look, self);
}

static void on_tool_toggled(GtkWidget *button, TarnViewport *self)
{
    for (int tool = 0; tool < TOOL_COUNT; tool++)
        if (self->tool_buttons[tool] == button &&
            gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)))
            viewport_choose_tool(self, (ViewportTool)tool);
}

static GtkWidget *make_tools(TarnViewport *self)
{
    static const char *const tools[][2] = {
        {"object-rotate-right-symbolic",
         N_("Orbit: drag to turn, with Shift to pan, scroll to zoom")},
        {"airplane-mode-symbolic", N_("Fly: drag to look; W, A, S, D, Q and E to move")},
        {"avatar-default-symbolic", N_("Walk at eye height: drag to look; W, A, S and D to move")},
        {"weather-clear-symbolic", N_("Sun: drag to move it")},
        {"edit-cut-symbolic", N_("Cross-section: drag a line across the land")}};
    GtkWidget *column = tarn_styled(tarn_column(2, NULL), "tools");
    for (int tool = 0; tool < TOOL_COUNT; tool++) {
        GtkWidget *button = self->tool_buttons[tool] =
            tarn_icon_toggle(tools[tool][0], _(tools[tool][1]));
        g_object_set(button, "group", tool ? self->tool_buttons[0] : NULL, "active",
                     tool == TOOL_ORBIT, NULL);
        g_signal_connect(button, "toggled", G_CALLBACK(on_tool_toggled), self);
        tarn_append(column, button);
    }
    tarn_append(column, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    tarn_append(column, tarn_command_button("zoom-fit-best-symbolic", &commands[0], self));
    self->animation_button =
        tarn_command_button("media-playback-start-symbolic", &commands[2], self);
    tarn_append(column, self->animation_button);
    return column;
}

static GtkWidget *make_bar(TarnViewport *self)
{
    self->show_button =
        tarn_menu_button(NULL, _(shows[0].label), _("3D, map or both"), list_shows, self);
    self->look_button =
        tarn_menu_button(NULL, _(looks[0].label), _("How the terrain is shaded"), list_looks, self);
    self->before_button = tarn_command_button("view-dual-symbolic", &commands[1], self);
    self->pin_button = tarn_icon_button(
        "view-pin-symbolic", _("Keep showing this, whatever is selected (P)"), "win.toggle-pin");
    self->caption = tarn_label("", "viewed");
    gtk_label_set_max_width_chars(GTK_LABEL(self->caption), 28);
    GtkWidget *bar = tarn_row(0, self->show_button, self->look_button, self->caption,
                              self->pin_button, self->before_button, NULL);
    g_object_set(bar, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL);
    return tarn_styled(bar, "floating dense");
}

/* They wrap short of the compass. An overlay by itself would give them the height of one line. */
static gboolean place_tool_bars(GtkWidget *overlay, GtkWidget *child, GdkRectangle *box,
                                GtkWidget *bars)
{
    enum { COMPASS_WIDTH = 64 };
    if (child != bars)
        return FALSE;
    int least = 0;
    *box = (GdkRectangle){0};
    gtk_widget_measure(bars, GTK_ORIENTATION_HORIZONTAL, -1, &least, &box->width, NULL, NULL);
    box->width = MAX(least, MIN(box->width, gtk_widget_get_width(overlay) - COMPASS_WIDTH));
    gtk_widget_measure(bars, GTK_ORIENTATION_VERTICAL, box->width, &least, &box->height, NULL,
                       NULL);
    box->height = MAX(least, MIN(box->height, gtk_widget_get_height(overlay)));
    return TRUE;
}

static void make_pane(TarnViewport *self, Pane *pane, bool flat)
{
    *pane = (Pane){self, flat, .area = tarn_drawing(120, 120, pane_draw, pane)};
    pane->widget = g_object_new(GTK_TYPE_OVERLAY, "child", flat ? pane->area : self->gl_area,
                                "hexpand", TRUE, "visible", !flat, NULL);
    if (!flat)
        gtk_overlay_add_overlay(GTK_OVERLAY(pane->widget), pane->area);
    gtk_widget_set_focusable(pane->area, TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(pane->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   flat ? _("Map") : _("3D view"), -1);
    pane_add_input(pane);
    tarn_commands_bind(pane->area, commands, self, self->session);
}

static void clear_viewport(void *data)
{
    TarnViewport *self = data;
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    g_idle_remove_by_data(self);
    for (int i = 0; i < MAP_LAYER_COUNT; i++)
        g_clear_pointer(&self->map_surfaces[i], cairo_surface_destroy);
    g_free(self->gl_problem);
}

TarnViewport *tarn_viewport_new(TarnSession *session)
{
    TarnViewport *self = tarn_session_own(session, sizeof *self, clear_viewport);
    *self = (TarnViewport){session,
                           .gl_area = g_object_new(GTK_TYPE_GL_AREA, "auto-render", FALSE, NULL),
                           .message = tarn_paragraph("", "floating message"),
                           .readout = tarn_label("", "numeric"),
                           .camera = TARN_USUAL_CAMERA,
                           .framed_exactly = true};
    on(self->gl_area, "realize", on_realize, self);
    on(self->gl_area, "unrealize", on_unrealize, self);
    on(self->gl_area, "resize", on_resize, self);
    on(self->gl_area, "render", on_render, self);
    make_pane(self, &self->solid, false);
    make_pane(self, &self->map, true);
    GtkWidget *panes = tarn_row(2, self->solid.widget, self->map.widget, NULL);
    gtk_box_set_homogeneous(GTK_BOX(panes), TRUE);
    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", panes, "hexpand", TRUE, NULL);
    g_object_set(self->message, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER,
                 "can-target", FALSE, NULL);
    gtk_overlay_add_overlay(overlay, make_bar(self));
    GtkWidget *tool_bars = tarn_tools_new(self);
    gtk_overlay_add_overlay(overlay, tool_bars);
    g_signal_connect(overlay, "get-child-position", G_CALLBACK(place_tool_bars), tool_bars);
    gtk_overlay_add_overlay(overlay, self->message);
    self->widget = tarn_row(0, make_tools(self), overlay, NULL);

    tarn_session_listen(session, "opened", on_opened, self);
    tarn_session_listen(session, "scene-changed", on_scene_changed, self);
    tarn_session_listen(session, "selection-changed", on_selection_changed, self);
    tarn_session_listen(session, "graph-changed", on_selection_changed, self);
    on_selection_changed(self);
    return self;
}
