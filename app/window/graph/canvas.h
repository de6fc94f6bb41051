/* The graph view. */
#pragma once

#include "app/window/commands.h"
#include "core/graph/layout.h"

enum { CARD_WIDTH = 184, CARD_HEADER = 22, CARD_PICTURE = 64, PORT_PITCH = 16, DOT_SIZE = 16 };

/* Where a wire can end. A group's sockets are those of the port nodes inside it. */
typedef struct {
    const char *node, *port;
    const char *label;
    TarnDataType type;
    TarnMeaning meaning;
    bool output;
    TarnPlace place;
} Socket;

typedef struct {
    const TarnNode *node;
    TarnStructure structure;
    TarnPlace place;
    double width, height;
    guint first_socket, socket_count;
} Card;

typedef struct {
    guint from, to; /* sockets */
} Wire;

/* A card in hand, as it was when it was taken. */
typedef struct {
    const char *id;
    TarnPlace place;
    double size[2];
} Carried;

typedef enum {
    DRAG_NONE,
    DRAG_PAN,
    DRAG_CARDS,
    DRAG_RESIZE,
    DRAG_WIRE,
    DRAG_BOX,
    DRAG_CUT
} DragKind;

typedef struct {
    TarnSession *session;
    GtkWidget *widget, *area, *trail, *tools;

    /* What the scope shows, made anew after each change. */
    const char *scope;
    GArray *cards, *sockets, *wires;

    int size[2];      /* of the widget, as it was last laid out */
    TarnPlace origin; /* the canvas point at the widget's top left */
    double zoom;
    bool fit_pending;
    TarnPlace pointer; /* on the canvas */
    bool pointer_inside;

    DragKind drag;
    bool dragged; /* far enough to be no click */
    TarnPlace drag_start, drag_origin;
    GArray *carried;
    GArray *stroke;   /* TarnPlace */
    Socket held;      /* the fixed end of the wire in hand; its node is NULL if there is none */
    Socket unplugged; /* the input that it was pulled from, likewise */
    char *refusal;    /* why the socket under the pointer would not take it */
    int target_wire;  /* that the carried card would be spliced into, or -1 */
    TarnPlace add_at;
} TarnCanvas;

TarnCanvas *tarn_canvas_new(TarnSession *session);

/* Geometry, in canvas.c. What is found is valid until the graph changes. */
const Card *canvas_card(const TarnCanvas *self, const char *id);
const Card *canvas_card_at(const TarnCanvas *self, TarnPlace place);
const Socket *canvas_socket(const TarnCanvas *self, const char *id, const char *port, bool output);
const Socket *canvas_socket_at(const TarnCanvas *self, TarnPlace place);
int canvas_wire_near(const TarnCanvas *self, TarnPlace place, double reach, const char *except);
void canvas_wire_curve(TarnPlace from, TarnPlace to, TarnPlace curve[4]);
TarnPlace canvas_from_widget(const TarnCanvas *self, double x, double y);
TarnPlace canvas_to_widget(const TarnCanvas *self, TarnPlace place);
bool canvas_bounds(const TarnCanvas *self, bool selection_only,
                   TarnPlace box[2]); /* false if empty */
void canvas_fit(TarnCanvas *self, bool selection_only);
void canvas_reveal(TarnCanvas *self, const char *id);

static inline const Socket *canvas_socket_of(const TarnCanvas *self, guint index)
{
    return &g_array_index(self->sockets, Socket, index);
}

/* canvas_draw.c */
void canvas_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *canvas);

/* canvas_pointer.c */
void canvas_add_pointer_input(TarnCanvas *self);
void canvas_end_drag(TarnCanvas *self);

/* canvas_commands.c */
void canvas_add_commands(TarnCanvas *self);
void canvas_show_menu(TarnCanvas *self);

/* An edit that first stores the places that the scope's nodes are shown at. */
TarnEdit canvas_edit(TarnCanvas *self, const char *label);

/* canvas_adding.c. The search offers what suits `held`, if there is one. */
void canvas_show_search(TarnCanvas *self, TarnPlace at);

/* Adds what a pick's value stands for: a type, or a group from the library. Returns its id. */
const char *canvas_add(TarnCanvas *self, TarnEdit *edit, const char *value, TarnPlace at);

/* The fragment's top left comes to lie at the place. Returns the ids that stand in the scope. */
GPtrArray *canvas_paste_at(TarnCanvas *self, TarnGraph *graph, const TarnGraph *fragment,
                           TarnPlace at);

/* canvas_wiring.c. By which a wire enters or leaves a node or a group; its node is NULL if none. */
Socket canvas_main_socket(const TarnGraph *graph, const char *id, bool output);

/* Wires two sockets, given in either order. */
bool canvas_connect(TarnGraph *graph, const Socket *a, const Socket *b, GError **error);

/* The port of a type that the wire in hand is likeliest meant for, or NULL if none takes it. */
const char *canvas_fitting_port(const TarnCanvas *self, const TarnNodeType *type);

/* Splices a node or a group into the wire that ends at a socket. */
bool canvas_splice(TarnGraph *graph, const char *id, const Socket *end, GError **error);
