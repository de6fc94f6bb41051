/* The terrain in 3D, as a flat map, or both; with the tools that work on it. */
#pragma once

#include "app/render/renderer.h"
#include "app/window/commands.h"

typedef struct TarnViewport TarnViewport;

typedef enum { TOOL_ORBIT, TOOL_FLY, TOOL_WALK, TOOL_SUN, TOOL_SECTION, TOOL_COUNT } ViewportTool;
typedef enum { SHOW_3D, SHOW_MAP, SHOW_BOTH } ViewportShow;

/* One of the two views. Its area lies on top, takes the input and draws the marks. */
typedef struct {
    TarnViewport *viewport;
    bool flat;
    GtkWidget *widget, *area;
    double pointer[2];
} Pane;

/* Something of the active node that can be dragged. */
typedef struct {
    const TarnParam *param; /* a position, a list of them, a radius or a table */
    const TarnParam *column;
    size_t row;
    double place_m[2];
    double centre_m[2]; /* of a radius */
} Handle;

typedef enum {
    MOVE_NONE,
    MOVE_ORBIT,
    MOVE_LOOK,
    MOVE_PAN,
    MOVE_ZOOM,
    MOVE_SUN,
    MOVE_SECTION,
    MOVE_HANDLE,
    MOVE_TOOL
} Move;

typedef enum { MAP_WHOLE, MAP_DETAIL, MAP_WATER, MAP_LAYER_COUNT } MapLayer;

struct TarnViewport {
    TarnSession *session;
    GtkWidget *widget, *gl_area, *message, *caption, *readout;
    GtkWidget *tool_buttons[TOOL_COUNT], *show_button, *look_button, *before_button, *pin_button;
    Pane solid, map;
    TarnRenderer *renderer;
    bool rehearsed;
    char *gl_problem;

    TarnCamera camera;
    TarnLook look;
    GtkWidget *animation_button;
    guint animation; /* its tick callback, while it is on */
    double time_s;
    ViewportTool tool;
    ViewportShow show;
    double map_centre_m[2], map_pixels_per_m; /* the latter is 0 until the map is fitted */
    cairo_surface_t *map_surfaces[MAP_LAYER_COUNT];
    TarnKey map_keys[MAP_LAYER_COUNT];
    double framed_size_m[2]; /* the world that the camera was placed for */
    bool awaits_land;        /* it was placed for flat ground, and no gesture has begun since */
    bool framed_exactly;     /* nobody has moved the camera since */

    Move move;
    double last_offset[2];
    vec3 grabbed; /* the ground under the pointer when the move began */
    Handle handle;
    struct Tool *held; /* the node's tool that has the drag */
    double travelled;  /* in pixels, since the press */
    double pressed[2], pressed_ms;
    bool shows_patches;
    bool has_section;
    double section_m[2][2];

    bool frame_due;
    bool hurried;
    guint rest_timer, tick;
    unsigned keys_down;
    int64_t tick_us;
};

TarnViewport *tarn_viewport_new(TarnSession *session);

/* The view has moved: draws it hurriedly now, and in full once it rests. */
void viewport_moved(TarnViewport *self);
void viewport_choose_tool(TarnViewport *self, ViewportTool tool);

/* pane.c: between a pane's pixels and the ground. */
float pane_aspect(const Pane *pane);
bool pane_to_ground(const Pane *pane, double x, double y, vec3 ground);
bool pane_from_ground(const Pane *pane, const double place_m[2], double pixel[2]);
void pane_ray(const Pane *pane, double x, double y, vec3 direction);
bool pane_from_space(const Pane *pane, const double place_m[3], double pixel[2]);
double pane_pixels_per_m(const Pane *pane); /* at its middle */

/* handles.c */
GArray *viewport_handles(const TarnViewport *self);
bool pane_find_handle(const Pane *pane, double x, double y, Handle *handle);
void viewport_drag_handle(TarnViewport *self, const vec3 ground);

/* marks.c */
void pane_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *pane);

/* Strokes light on a dark edge, so that it shows on snow and on forest. */
void tarn_stroke_clearly(cairo_t *cr, uint32_t colour);

/* A NaN for z_m means on the ground. The line breaks where it leaves the view. */
void pane_line_to(const Pane *pane, cairo_t *cr, double x_m, double y_m, double z_m);

/* map.c */
void pane_draw_map(const Pane *pane, cairo_t *cr);

/* outlines.c */
void pane_draw_faint_paths(const Pane *pane, cairo_t *cr, const TarnShapes *paths);
void pane_draw_outlines(const Pane *pane, cairo_t *cr, bool tool_draws);

/* tool_input.c: offers input to the active node's tools. True if one has taken it. */
bool pane_offer_press(Pane *pane, double x, double y, GdkModifierType modifiers);
void pane_offer_drag(Pane *pane, double x, double y, GdkModifierType modifiers, bool last);
void pane_offer_click(Pane *pane, double x, double y, GdkModifierType modifiers);
void pane_offer_hover(Pane *pane, double x, double y, GdkModifierType modifiers);
bool pane_offer_key(Pane *pane, guint key, GdkModifierType modifiers);

/* navigation.c */
void pane_point_on_level(const Pane *pane, double x, double y, vec3 point);
void pane_add_input(Pane *pane);
void viewport_keep_ticking(TarnViewport *self);
