#include "app/window/graph/canvas.h"

#include "app/window/widgets.h"
#include "core/eval/lock.h"

#include <math.h>

static const double least_zoom_for_titles = 0.3, least_zoom_for_labels = 0.55;

static uint32_t socket_colour(const Socket *socket)
{
    if (socket->type == TARN_DATA_COLOUR)
        return 0xe58fc0;
    if (tarn_data_type_is_vector(socket->type))
        return socket->type == TARN_DATA_AREAS    ? 0x8fd17a
               : socket->type == TARN_DATA_POINTS ? 0xf09a62
                                                  : 0x9d9df2;
    return socket->meaning == TARN_MEANS_HEIGHT ? 0xd9b36c
           : socket->meaning == TARN_MEANS_MASK ? 0xb4bcc4
                                                : 0x6cc9c0;
}

static uint32_t header_colour(const Card *card)
{
    static const struct {
        const char *family;
        uint32_t colour;
    } families[] = {{"Generators", 0x3f6242}, {"Landforms", 0x58632f}, {"Filters", 0x414f6e},
                    {"Erosion", 0x7a5132},    {"Water", 0x2c6079},     {"Masks", 0x565a60},
                    {"Colour", 0x72425f},     {"Files", 0x2f6a62}};
    for (size_t i = 0; card->node->type && i < G_N_ELEMENTS(families); i++)
        if (g_strcmp0(card->node->type->family, families[i].family) == 0)
            return families[i].colour;
    return 0x54487a;
}

static void draw_backdrop(const TarnCanvas *self, cairo_t *cr, int width, int height)
{
    tarn_set_colour(cr, 0x1b1d20, 1);
    cairo_paint(cr);
    double pitch = 32 * self->zoom;
    while (pitch < 24)
        pitch *= 4;
    TarnPlace zero = canvas_to_widget(self, (TarnPlace){0});
    tarn_set_colour(cr, 0x2e3136, 1);
    for (int row = -1; row * pitch < height; row++)
        for (int column = -1; column * pitch < width; column++)
            cairo_rectangle(cr, floor(fmod(zero.x, pitch) + (column + 1) * pitch),
                            floor(fmod(zero.y, pitch) + (row + 1) * pitch), 1, 1);
    cairo_fill(cr);
}

static void stroke_wire(const TarnCanvas *self, cairo_t *cr, TarnPlace from, TarnPlace to,
                        double width)
{
    TarnPlace c[4];
    canvas_wire_curve(from, to, c);
    cairo_move_to(cr, c[0].x, c[0].y);
    if (self->zoom < least_zoom_for_titles)
        cairo_line_to(cr, c[3].x, c[3].y);
    else
        cairo_curve_to(cr, c[1].x, c[1].y, c[2].x, c[2].y, c[3].x, c[3].y);
    cairo_set_line_width(cr, MAX(width, 1 / self->zoom));
    cairo_stroke(cr);
}

static void draw_wires(const TarnCanvas *self, cairo_t *cr, TarnPlace low, TarnPlace high)
{
    for (guint i = 0; i < self->wires->len; i++) {
        const Socket *from = canvas_socket_of(self, g_array_index(self->wires, Wire, i).from);
        const Socket *to = canvas_socket_of(self, g_array_index(self->wires, Wire, i).to);
        if (MAX(from->place.y, to->place.y) < low.y || MIN(from->place.y, to->place.y) > high.y ||
            MAX(from->place.x, to->place.x) + 120 < low.x ||
            MIN(from->place.x, to->place.x) - 120 > high.x ||
            (to->node == self->unplugged.node && to->port == self->unplugged.port))
            continue;
        bool lit = tarn_session_is_selected(self->session, from->node) ||
                   tarn_session_is_selected(self->session, to->node);
        bool target = (int)i == self->target_wire;
        bool main = g_str_equal(to->port, "in");
        tarn_set_colour(cr, target ? 0xffffff : socket_colour(from),
                        lit || target ? 1
                        : main        ? 0.8
                                      : 0.45);
        stroke_wire(self, cr, from->place, to->place, target ? 4 : main ? 2.2 : 1.5);
    }
}

static void draw_sockets(const TarnCanvas *self, cairo_t *cr, const Card *card,
                         const Socket *hovered)
{
    TarnPortName viewed = self->session->wish.view.port;
    for (guint i = 0; i < card->socket_count; i++) {
        const Socket *socket = canvas_socket_of(self, card->first_socket + i);
        bool empty =
            !socket->output &&
            !tarn_node_link(tarn_graph_find(self->session->graph, socket->node), socket->port);
        cairo_arc(cr, socket->place.x, socket->place.y, socket == hovered ? 6 : 4, 0, 2 * G_PI);
        tarn_set_colour(cr, empty ? 0x1b1d20 : socket_colour(socket), 1);
        cairo_fill_preserve(cr);
        tarn_set_colour(cr, socket_colour(socket), 1);
        cairo_set_line_width(cr, 1.3);
        cairo_stroke(cr);
        bool shown = socket->output && socket->node == viewed.node &&
                     g_strcmp0(socket->port, viewed.port) == 0;
        tarn_set_colour(cr, shown ? TARN_ACCENT : TARN_INK, empty ? 0.5 : 0.85);
        bool beside_picture = socket->place.y < card->place.y + CARD_HEADER + CARD_PICTURE + 10;
        if (self->zoom >= least_zoom_for_labels)
            tarn_draw_text(cr, socket->label, socket->place.x + (socket->output ? -8 : 8),
                           socket->place.y, 10.5, socket->output, beside_picture ? 51 : 82);
    }
}

static void draw_badge(cairo_t *cr, double x, double y, uint32_t colour, const char *sign)
{
    cairo_arc(cr, x, y, 8, 0, 2 * G_PI);
    tarn_set_colour(cr, colour, 1);
    cairo_fill(cr);
    tarn_set_colour(cr, 0x15171a, 1);
    tarn_draw_text(cr, sign, x, y, 12, 0.5, 0);
}

/* A group shows the first fault inside it. */
static const char *problem_of(const TarnCanvas *self, const Card *card)
{
    const TarnGraph *graph = self->session->graph;
    for (int i = 0; card->structure == TARN_STRUCTURE_GROUP && i < tarn_graph_count(graph); i++) {
        const char *problem = tarn_session_problem(self->session, tarn_graph_at(graph, i)->id);
        if (problem && *problem &&
            tarn_graph_is_inside(graph, tarn_graph_at(graph, i)->id, card->node->id))
            return problem;
    }
    return tarn_session_problem(self->session, card->node->id);
}

static const TarnNote *warning_of(const TarnCanvas *self, const Card *card)
{
    const TarnGraph *graph = self->session->graph;
    for (int i = 0; card->structure == TARN_STRUCTURE_GROUP && i < tarn_graph_count(graph); i++) {
        const char *id = tarn_graph_at(graph, i)->id;
        const TarnNote *warning = tarn_session_warning(self->session, id);
        if (warning && tarn_graph_is_inside(graph, id, card->node->id))
            return warning;
    }
    return tarn_session_warning(self->session, card->node->id);
}

static void draw_title(const TarnCanvas *self, cairo_t *cr, const Card *card, const char *busy)
{
    const TarnSession *session = self->session;
    const char *id = card->node->id;
    const char *result = tarn_session_result_of(session, id);
    double right = card->place.x + card->width;
    double middle = card->place.y + CARD_HEADER / 2.0;
    const double *ms = g_hash_table_lookup(session->times, id);
    bool small = self->zoom < least_zoom_for_labels;
    g_autofree char *time = ms && !small ? tarn_format_time(*ms) : NULL;
    const char *note = tarn_node_is_bypassed(card->node) ? _("bypassed")
                       : tarn_node_is_locked(card->node) ? _("locked")
                       : tarn_node_has_locked_result(tarn_graph_find(session->graph, result))
                           ? _("stored")
                           : time;
    tarn_set_colour(cr, TARN_INK, 0.6);
    double used = note ? tarn_draw_text(cr, note, right - 7, middle, 10, 1, 0) : 0;
    tarn_set_colour(cr, 0xffffff, 0.95);
    tarn_draw_text(cr, tarn_node_title(card->node), card->place.x + 8, middle, small ? 17 : 12.5, 0,
                   round(card->width - 20 - used));

    const char *problem = problem_of(self, card);
    if (problem && *problem)
        draw_badge(cr, right, card->place.y,
                   tarn_graph_facts(session->graph, id)->unfinished ? TARN_AMBER : TARN_ALARM, "!");
    else if (warning_of(self, card))
        draw_badge(cr, right, card->place.y, TARN_AMBER, "!");
    else if (busy && tarn_graph_stand_in(session->graph, busy, self->scope) == card->node)
        draw_badge(cr, right, card->place.y, TARN_AMBER, "…");
    if (session->pin.node == result)
        draw_badge(cr, card->place.x, card->place.y, TARN_ACCENT, "•");
}

static void draw_node(const TarnCanvas *self, cairo_t *cr, const Card *card, const char *busy)
{
    double x = card->place.x;
    double y = card->place.y;
    double radius = self->zoom < least_zoom_for_titles ? 0 : 6;
    tarn_rounded_box(cr, x, y, card->width, card->height, radius);
    tarn_set_colour(cr, header_colour(card), 1);
    cairo_fill(cr);
    tarn_rounded_box(cr, x + 1, y + CARD_HEADER, card->width - 2, card->height - CARD_HEADER - 1,
                     radius * 0.8);
    tarn_set_colour(cr, 0x2a2d32, 1);
    cairo_fill(cr);
    cairo_surface_t *thumbnail = tarn_session_thumbnail(self->session, card->node->id);
    double left = x + (card->width - CARD_PICTURE) / 2;
    if (thumbnail) {
        tarn_paint_surface(cr, thumbnail, left, y + CARD_HEADER + 4, CARD_PICTURE, CARD_PICTURE);
    } else {
        cairo_rectangle(cr, left, y + CARD_HEADER + 4, CARD_PICTURE, CARD_PICTURE);
        tarn_set_colour(cr, 0x202226, 1);
        cairo_fill(cr);
    }
    if (tarn_node_is_bypassed(card->node)) {
        tarn_rounded_box(cr, x, y, card->width, card->height, radius);
        tarn_set_colour(cr, 0x1b1d20, 0.6);
        cairo_fill(cr);
    }
    if (self->zoom >= least_zoom_for_titles)
        draw_title(self, cr, card, busy);
}

static void draw_annotation(const TarnCanvas *self, cairo_t *cr, const Card *card)
{
    bool frame = card->structure == TARN_STRUCTURE_FRAME;
    float rgb[3] = {0.85f, 0.75f, 0.4f};
    if (frame)
        tarn_colour_parse(tarn_node_text(card->node, "colour"), rgb);
    tarn_rounded_box(cr, card->place.x, card->place.y, card->width, card->height, 6);
    cairo_set_source_rgba(cr, rgb[0], rgb[1], rgb[2], 0.16);
    cairo_fill(cr);
    cairo_set_source_rgba(cr, rgb[0], rgb[1], rgb[2], 0.6);
    cairo_move_to(cr, card->place.x + card->width - 3, card->place.y + card->height - 13);
    cairo_rel_line_to(cr, 0, 10);
    cairo_rel_line_to(cr, -10, 0);
    cairo_fill(cr);
    tarn_set_colour(cr, TARN_INK, 0.9);
    if (frame) {
        tarn_draw_text(cr, tarn_node_title(card->node), card->place.x + 10, card->place.y + 15, 15,
                       0, card->width - 20);
        return;
    }
    const char *text = tarn_node_text(card->node, "text");
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(
        self->area, *text ? text : _("Type the note in the inspector."));
    pango_layout_set_width(layout, (int)(card->width - 16) * PANGO_SCALE);
    pango_layout_set_height(layout, (int)(card->height - 12) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    cairo_move_to(cr, card->place.x + 8, card->place.y + 6);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

static void draw_card(const TarnCanvas *self, cairo_t *cr, const Card *card, const char *busy,
                      const Socket *hovered)
{
    bool dot = card->structure == TARN_STRUCTURE_DOT;
    if (dot) {
        tarn_set_colour(cr, socket_colour(canvas_socket_of(self, card->first_socket + 1)), 1);
        tarn_rounded_box(cr, card->place.x, card->place.y + 1, DOT_SIZE, DOT_SIZE - 2,
                         DOT_SIZE / 2.0 - 1);
        cairo_fill(cr);
    } else if (card->structure == TARN_STRUCTURE_FRAME || card->structure == TARN_STRUCTURE_NOTE) {
        draw_annotation(self, cr, card);
    } else {
        draw_node(self, cr, card, busy);
    }
    if (tarn_session_is_selected(self->session, card->node->id)) {
        tarn_rounded_box(cr, card->place.x - 1, card->place.y - 1, card->width + 2,
                         card->height + 2, dot ? 9 : 7);
        tarn_set_colour(
            cr, card->node == tarn_session_active(self->session) ? 0xffffff : TARN_ACCENT, 0.95);
        cairo_set_line_width(cr, 1.6 / MIN(self->zoom, 1));
        cairo_stroke(cr);
    }
    if (!dot && self->zoom >= least_zoom_for_titles)
        draw_sockets(self, cr, card, hovered);
}

static void draw_drag(const TarnCanvas *self, cairo_t *cr)
{
    cairo_set_line_width(cr, 1.3 / self->zoom);
    if (self->drag == DRAG_BOX) {
        cairo_rectangle(cr, self->drag_start.x, self->drag_start.y,
                        self->pointer.x - self->drag_start.x, self->pointer.y - self->drag_start.y);
        tarn_set_colour(cr, TARN_ACCENT, 0.12);
        cairo_fill_preserve(cr);
        tarn_set_colour(cr, TARN_ACCENT, 0.9);
        cairo_stroke(cr);
    } else if (self->drag == DRAG_CUT) {
        for (guint i = 0; i < self->stroke->len; i++)
            cairo_line_to(cr, g_array_index(self->stroke, TarnPlace, i).x,
                          g_array_index(self->stroke, TarnPlace, i).y);
        tarn_set_colour(cr, TARN_ALARM, 1);
        cairo_stroke(cr);
    } else if (self->drag == DRAG_WIRE) {
        tarn_set_colour(cr, self->refusal ? TARN_ALARM : socket_colour(&self->held), 1);
        stroke_wire(self, cr, self->held.output ? self->held.place : self->pointer,
                    self->held.output ? self->pointer : self->held.place, 2.2);
    }
}

static void draw_hint(const TarnCanvas *self, cairo_t *cr, int width, int height)
{
    const Card *hovered =
        self->pointer_inside && !self->drag ? canvas_card_at(self, self->pointer) : NULL;
    const char *problem = self->refusal ? self->refusal
                          : hovered     ? problem_of(self, hovered)
                                        : NULL;
    const TarnNote *warning = hovered ? warning_of(self, hovered) : NULL;
    problem = warning && !(problem && *problem) ? warning->text : problem;
    if (problem && *problem) {
        cairo_rectangle(cr, 0, height - 24, width, 24);
        tarn_set_colour(cr, 0x4a2321, 0.95);
        cairo_fill(cr);
        tarn_set_colour(cr, 0xffffff, 1);
        tarn_draw_text(cr, problem, 10, height - 12, 12.5, 0, width - 20);
    } else if (self->cards->len < 3) {
        tarn_set_colour(cr, TARN_INK, 0.45);
        tarn_draw_text(cr,
                       _("Press Tab to add a node, or drag a wire from a port onto the canvas."),
                       width / 2.0, height - 14, 12.5, 0.5, width);
    }
}

void canvas_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *canvas)
{
    TarnCanvas *self = canvas;
    if (self->fit_pending)
        canvas_fit(self, false);
    draw_backdrop(self, cr, width, height);
    TarnPlace low = canvas_from_widget(self, -12, -12);
    TarnPlace high = canvas_from_widget(self, width + 12, height + 12);
    const char *busy =
        self->session->evaluator ? tarn_evaluator_status(self->session->evaluator).node : NULL;
    const Socket *hovered = self->pointer_inside && self->drag != DRAG_PAN
                                ? canvas_socket_at(self, self->pointer)
                                : NULL;
    cairo_save(cr);
    cairo_scale(cr, self->zoom, self->zoom);
    cairo_translate(cr, -self->origin.x, -self->origin.y);
    for (int frames = 1; frames >= 0; frames--) {
        if (!frames)
            draw_wires(self, cr, low, high);
        for (guint i = 0; i < self->cards->len; i++) {
            const Card *card = &g_array_index(self->cards, Card, i);
            if ((card->structure == TARN_STRUCTURE_FRAME) == frames && card->place.x < high.x &&
                card->place.y < high.y && card->place.x + card->width > low.x &&
                card->place.y + card->height > low.y)
                draw_card(self, cr, card, busy, hovered);
        }
    }
    draw_drag(self, cr);
    cairo_restore(cr);
    draw_hint(self, cr, width, height);
}
