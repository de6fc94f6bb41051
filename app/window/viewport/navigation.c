/* What the pointer and the keys do in a pane. */
#include "app/window/viewport/viewport.h"

#include "app/window/preferences.h"
#include "app/window/widgets.h"

static const float eye_height_m = 1.7f;
static const double click_pixels = 3;       /* a hand is never quite still */
static const char travel_keys[] = "wsdaeq"; /* in pairs: ahead, right, up */

static Move choose_move(Pane *pane, guint button, GdkModifierType modifiers, double x, double y)
{
    ViewportTool tool = pane->viewport->tool;
    if (button == GDK_BUTTON_PRIMARY && tool < TOOL_SUN && pane_offer_press(pane, x, y, modifiers))
        return MOVE_TOOL;
    if (button == GDK_BUTTON_PRIMARY && !modifiers &&
        pane_find_handle(pane, x, y, &pane->viewport->handle))
        return MOVE_HANDLE;
    if (button == GDK_BUTTON_PRIMARY && !modifiers && (tool == TOOL_SUN || tool == TOOL_SECTION))
        return tool == TOOL_SUN ? MOVE_SUN : MOVE_SECTION;
    g_autofree char *style = tarn_preference_text("navigation");
    bool blender = g_str_equal(style, "blender");
    if (pane->flat || modifiers & GDK_SHIFT_MASK ||
        (button == (blender ? GDK_BUTTON_SECONDARY : GDK_BUTTON_MIDDLE)))
        return MOVE_PAN;
    if (modifiers & GDK_CONTROL_MASK || button == GDK_BUTTON_SECONDARY)
        return MOVE_ZOOM;
    return tool == TOOL_FLY || tool == TOOL_WALK ? MOVE_LOOK : MOVE_ORBIT;
}

/* Orbiting turns about the ground in the middle of the view, wherever zooming has led. */
static void focus_on_ground(Pane *pane)
{
    TarnCamera *camera = &pane->viewport->camera;
    vec3 ground;
    if (!pane->flat && pane_to_ground(pane, gtk_widget_get_width(pane->area) / 2.0,
                                      gtk_widget_get_height(pane->area) / 2.0, ground))
        camera->distance_m = MAX(glm_vec3_distance(camera->eye, ground), 0.5f);
}

static void on_drag_begin(GtkGestureDrag *gesture, double x, double y, Pane *pane)
{
    TarnViewport *self = pane->viewport;
    gtk_widget_grab_focus(pane->area);
    if (!self->session->scene)
        return;
    self->move =
        choose_move(pane, gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)),
                    tarn_modifiers(gesture), x, y);
    self->last_offset[0] = self->last_offset[1] = self->travelled = 0;
    focus_on_ground(pane);
    if (!pane_to_ground(pane, x, y, self->grabbed))
        tarn_camera_pivot(&self->camera, self->grabbed);
    if (self->move == MOVE_HANDLE || self->move == MOVE_SUN)
        tarn_session_begin_gesture(self->session);
    if (self->move == MOVE_SECTION) {
        self->has_section = false;
        viewport_moved(self);
    }
}

static void pan(Pane *pane, double dx, double dy)
{
    TarnViewport *self = pane->viewport;
    if (pane->flat) {
        self->map_pixels_per_m = pane_pixels_per_m(pane);
        self->map_centre_m[0] -= dx / self->map_pixels_per_m;
        self->map_centre_m[1] += dy / self->map_pixels_per_m;
        return;
    }
    vec3 forward;
    vec3 right;
    vec3 up;
    vec3 offset;
    tarn_camera_axes(&self->camera, forward, right, up);
    glm_vec3_sub(self->grabbed, self->camera.eye, offset);
    double per_pixel = MAX(glm_vec3_dot(offset, forward), 1) * 2 * tarn_camera_spread() /
                       (float)gtk_widget_get_height(pane->area);
    glm_vec3_muladds(right, (float)(-dx * per_pixel), self->camera.eye);
    glm_vec3_muladds(up, (float)(dy * per_pixel), self->camera.eye);
}

/* A handle slides on the level at which it was taken. On the ground itself it would climb the very
 * mountain that it moves. */
void pane_point_on_level(const Pane *pane, double x, double y, vec3 point)
{
    const TarnViewport *self = pane->viewport;
    if (pane->flat) {
        pane_to_ground(pane, x, y, point);
        return;
    }
    pane_ray(pane, x, y, point);
    float along = (self->grabbed[2] - self->camera.eye[2]) / point[2];
    along = along > 0 ? MIN(along, 1e6f)
                      : glm_vec3_distance((float *)self->grabbed, (float *)self->camera.eye);
    for (int i = 0; i < 3; i++)
        point[i] = self->camera.eye[i] + point[i] * along;
}

static void use_tool(Pane *pane, double x, double y, double dx, double dy)
{
    TarnViewport *self = pane->viewport;
    TarnView *view = &self->session->wish.view;
    vec3 ground;
    if (self->move == MOVE_SUN) {
        view->sun_azimuth_deg = fmod(view->sun_azimuth_deg - 0.5 * dx + 360, 360);
        view->sun_elevation_deg = CLAMP(view->sun_elevation_deg - 0.25 * dy, 1, 89);
        tarn_session_refresh(self->session);
    } else if (self->move == MOVE_HANDLE) {
        pane_point_on_level(pane, x, y, ground);
        viewport_drag_handle(self, ground);
    } else if (pane_to_ground(pane, x, y, ground)) {
        self->has_section = true;
        for (int axis = 0; axis < 2; axis++) {
            self->section_m[0][axis] = self->grabbed[axis];
            self->section_m[1][axis] = ground[axis];
        }
    }
    gtk_widget_queue_draw(self->solid.area);
    gtk_widget_queue_draw(self->map.area);
}

static void camera_moved(TarnViewport *self)
{
    const TarnScene *scene =
        self->session->detail &&
                tarn_picture_covers(self->session->detail->height, &self->session->detail->world,
                                    self->camera.eye[0], self->camera.eye[1])
            ? self->session->detail
            : self->session->scene;
    if (self->tool == TOOL_WALK)
        self->camera.eye[2] =
            tarn_scene_surface_m(scene, self->camera.eye[0], self->camera.eye[1]) + eye_height_m;
    tarn_camera_stay_above(&self->camera, scene, eye_height_m);
    self->framed_exactly = false;
    viewport_moved(self);
}

static void on_drag_update(GtkGestureDrag *gesture, double offset_x, double offset_y, Pane *pane)
{
    TarnViewport *self = pane->viewport;
    float dx = (float)(offset_x - self->last_offset[0]);
    float dy = (float)(offset_y - self->last_offset[1]);
    double x = 0;
    double y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    self->travelled = MAX(self->travelled, hypot(offset_x, offset_y));
    if (self->travelled < click_pixels)
        return;
    self->last_offset[0] = offset_x;
    self->last_offset[1] = offset_y;
    if (self->move == MOVE_TOOL)
        pane_offer_drag(pane, x + offset_x, y + offset_y, tarn_modifiers(gesture), false);
    else if (self->move >= MOVE_SUN)
        use_tool(pane, x + offset_x, y + offset_y, dx, dy);
    else if (self->move == MOVE_PAN)
        pan(pane, dx, dy);
    else if (self->move == MOVE_ORBIT)
        tarn_camera_orbit(&self->camera, 0.3f * dx, 0.25f * dy);
    else if (self->move == MOVE_LOOK)
        tarn_camera_turn(&self->camera, 0.15f * dx, 0.15f * dy);
    else if (self->move == MOVE_ZOOM)
        tarn_camera_zoom(&self->camera, self->grabbed, expf(0.005f * (dy - dx)));
    if (self->move && self->move < MOVE_SUN)
        camera_moved(self);
}

static void on_drag_end(GtkGestureDrag *gesture, double offset_x, double offset_y, Pane *pane)
{
    TarnViewport *self = pane->viewport;
    double x = 0;
    double y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    if (self->move == MOVE_TOOL)
        pane_offer_drag(pane, x + offset_x, y + offset_y, tarn_modifiers(gesture), true);
    if (self->move >= MOVE_HANDLE || self->move == MOVE_SUN)
        tarn_session_end_gesture(self->session, true);
    else if (self->move && self->move < MOVE_SUN && self->travelled < click_pixels &&
             gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) ==
                 GDK_BUTTON_PRIMARY)
        pane_offer_click(pane, x, y, tarn_modifiers(gesture));
    self->move = MOVE_NONE;
}

static void zoom(Pane *pane, double x, double y, double factor)
{
    TarnViewport *self = pane->viewport;
    vec3 ground;
    if (!self->session->scene)
        return;
    if (!pane_to_ground(pane, x, y, ground))
        tarn_camera_pivot(&self->camera, ground);
    if (pane->flat) {
        double old = pane_pixels_per_m(pane);
        double longer_m =
            MAX(self->session->scene->world.size_m[0], self->session->scene->world.size_m[1]);
        self->map_pixels_per_m = CLAMP(old / factor, 40 / longer_m, 4e5 / longer_m);
        for (int axis = 0; axis < 2; axis++)
            self->map_centre_m[axis] = ground[axis] + (self->map_centre_m[axis] - ground[axis]) *
                                                          old / self->map_pixels_per_m;
    } else {
        tarn_camera_zoom(&self->camera, ground, (float)factor);
    }
    camera_moved(self);
}

static gboolean on_scroll(Pane *pane, double dx, double dy)
{
    zoom(pane, pane->pointer[0], pane->pointer[1], pow(1.18, CLAMP(dy, -3, 3)));
    return TRUE;
}

static void clear_readout(Pane *pane)
{
    gtk_label_set_text(GTK_LABEL(pane->viewport->readout), "");
}

static void on_motion(Pane *pane, double x, double y, GtkEventController *motion)
{
    const TarnSession *session = pane->viewport->session;
    vec3 ground;
    pane->pointer[0] = x;
    pane->pointer[1] = y;
    if (!pane->viewport->move)
        pane_offer_hover(pane, x, y, tarn_modifiers(motion));
    if (pane->viewport->move || !pane_to_ground(pane, x, y, ground) ||
        !tarn_picture_covers(session->scene->height, &session->scene->world, ground[0],
                             ground[1])) {
        clear_readout(pane);
        return;
    }
    const TarnWorld *world = &session->scene->world;
    const TarnScene *scene =
        session->detail && tarn_picture_covers(session->detail->height, world, ground[0], ground[1])
            ? session->detail
            : session->scene;
    bool draped = scene->paint && scene->paint->values;
    g_autofree char *value =
        draped ? tarn_format_number(
                     tarn_picture_value_at(scene->paint, world, ground[0], ground[1]), scene->unit)
               : NULL;
    g_autofree char *text =
        g_strdup_printf(_("x %.0f m   y %.0f m   height %.1f m%s%s"), ground[0], ground[1],
                        tarn_picture_value_at(scene->height, world, ground[0], ground[1]),
                        value ? _("   value ") : "", value ? value : "");
    gtk_label_set_text(GTK_LABEL(pane->viewport->readout), text);
}

static void travel(TarnViewport *self, float seconds)
{
    TarnCamera *camera = &self->camera;
    TarnCamera level = *camera;
    vec3 axes[3];
    level.pitch_deg = self->tool == TOOL_FLY ? camera->pitch_deg : 0;
    tarn_camera_axes(&level, axes[0], axes[1], axes[2]);
    float above_m =
        camera->eye[2] - tarn_scene_surface_m(self->session->scene, camera->eye[0], camera->eye[1]);
    float speed = (self->tool == TOOL_WALK ? 5 : MAX(fabsf(above_m), 20)) *
                  (self->keys_down >> 6 ? 5.0f : 1.0f);
    for (int key = 0; key < 6; key++)
        if (self->keys_down & 1U << key)
            glm_vec3_muladds(axes[key / 2], (key % 2 ? -speed : speed) * seconds, camera->eye);
    camera_moved(self);
}

static bool has_running_water(const TarnViewport *self)
{
    const TarnScene *scene = self->session->scene;
    return scene && scene->water && scene->water->rgba && self->renderer &&
           !tarn_renderer_is_software(self->renderer);
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, void *data)
{
    TarnViewport *self = data;
    int64_t now_us = gdk_frame_clock_get_frame_time(clock);
    if (self->keys_down & 63 && self->session->scene) {
        travel(self, (float)CLAMP((double)(now_us - self->tick_us) / 1e6, 0, 0.25));
    } else if (has_running_water(self)) {
        gtk_gl_area_queue_render(GTK_GL_AREA(self->gl_area));
    } else {
        self->tick = 0;
        return G_SOURCE_REMOVE;
    }
    self->tick_us = now_us;
    return G_SOURCE_CONTINUE;
}

void viewport_keep_ticking(TarnViewport *self)
{
    if (self->tick || !(self->keys_down || has_running_water(self)))
        return;
    self->tick_us = g_get_monotonic_time();
    self->tick = gtk_widget_add_tick_callback(self->solid.area, on_tick, self, NULL);
}

static unsigned bit_of(guint key)
{
    guint32 letter = gdk_keyval_to_unicode(gdk_keyval_to_lower(key));
    const char *found = letter && letter < 128 ? strchr(travel_keys, (int)letter) : NULL;
    return found                                              ? 1U << (found - travel_keys)
           : key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R ? 64
                                                              : 0;
}

static gboolean on_key_pressed(Pane *pane, guint key, guint code, GdkModifierType modifiers)
{
    TarnViewport *self = pane->viewport;
    int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    int closer = (key == GDK_KEY_plus || key == GDK_KEY_equal) - (key == GDK_KEY_minus);
    if (self->session->scene && pane_offer_key(pane, key, modifiers))
        return TRUE;
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) || !self->session->scene ||
        !(across || down || closer || (bit_of(key) && !pane->flat)))
        return FALSE;
    if (closer) {
        zoom(pane, gtk_widget_get_width(pane->area) / 2.0, gtk_widget_get_height(pane->area) / 2.0,
             pow(0.8, closer));
    } else if ((across || down) && self->tool == TOOL_SUN) {
        self->move = MOVE_SUN;
        use_tool(pane, 0, 0, 20 * across, 20 * down);
        self->move = MOVE_NONE;
    } else if (across || down) {
        if (pane->flat)
            pan(pane, -40 * across, -40 * down);
        else
            (self->tool == TOOL_FLY || self->tool == TOOL_WALK
                 ? tarn_camera_turn
                 : tarn_camera_orbit)(&self->camera, 6.0f * (float)across, 4.0f * (float)down);
        camera_moved(self);
    }
    self->keys_down |= bit_of(key);
    viewport_keep_ticking(self);
    return TRUE;
}

static void on_key_released(Pane *pane, guint key)
{
    pane->viewport->keys_down &= ~bit_of(key);
}

static void on_focus_lost(Pane *pane)
{
    pane->viewport->keys_down = 0;
}

/* Turns, in steps of 30 degrees, until no slope stands right in front of the walker. */
static void face_the_view(TarnViewport *self)
{
    const TarnScene *scene = self->session->scene;
    TarnCamera *camera = &self->camera;
    double look_m = 4 * tarn_world_step_m(&scene->world, scene->height->grid, 0);
    camera->pitch_deg = 0;
    for (int turn = 0; turn < 12; turn++, tarn_camera_turn(camera, 30, 0)) {
        double heading = glm_rad(camera->heading_deg);
        if (tarn_scene_surface_m(scene, camera->eye[0] + look_m * sin(heading),
                                 camera->eye[1] + look_m * cos(heading)) <
            camera->eye[2] + 0.1 * look_m)
            break;
    }
}

void viewport_choose_tool(TarnViewport *self, ViewportTool tool)
{
    bool lands = tool == TOOL_WALK && self->tool != TOOL_WALK && self->session->scene;
    bool rises = tool == TOOL_ORBIT && self->tool == TOOL_WALK && self->session->scene;
    self->tool = tool;
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->tool_buttons[tool]), TRUE);
    if (lands) {
        focus_on_ground(&self->solid);
        vec3 pivot;
        tarn_camera_pivot(&self->camera, pivot);
        glm_vec3_copy(pivot, self->camera.eye);
        face_the_view(self);
    }
    if (lands || rises) {
        vec3 here = {self->camera.eye[0], self->camera.eye[1], self->camera.eye[2]};
        self->camera.distance_m = (float)self->session->scene->world.size_m[0] / 10;
        if (rises) {
            self->camera.pitch_deg = TARN_USUAL_CAMERA.pitch_deg;
            tarn_camera_look_at(&self->camera, here);
        }
        camera_moved(self);
    }
}

void pane_add_input(Pane *pane)
{
    GtkEventController *drag = tarn_add_controller(pane->area, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), pane);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), pane);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), pane);
    GtkEventController *motion = tarn_add_controller(pane->area, gtk_event_controller_motion_new());
    on(motion, "motion", on_motion, pane);
    on(motion, "leave", clear_readout, pane);
    on(tarn_add_controller(pane->area,
                           gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)),
       "scroll", on_scroll, pane);
    GtkEventController *keys = tarn_add_controller(pane->area, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE); /* before the commands */
    on(keys, "key-pressed", on_key_pressed, pane);
    on(keys, "key-released", on_key_released, pane);
    on(tarn_add_controller(pane->area, gtk_event_controller_focus_new()), "leave", on_focus_lost,
       pane);
    tarn_focus_under_pointer(pane->area);
}
