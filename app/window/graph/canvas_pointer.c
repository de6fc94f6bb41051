/* What the pointer does on the canvas. */
#include "app/window/graph/canvas.h"

#include "app/window/widgets.h"

#include <math.h>

static const Socket *wire_end(const TarnCanvas *self, int wire)
{
    return canvas_socket_of(self, g_array_index(self->wires, Wire, wire).to);
}

/* Taking hold of a wired input pulls its wire out. */
static void take_wire(TarnCanvas *self, const Socket *socket)
{
    self->drag = DRAG_WIRE;
    self->held = *socket;
    for (guint i = 0; i < self->wires->len; i++) {
        if (wire_end(self, (int)i) == socket) {
            self->held = *canvas_socket_of(self, g_array_index(self->wires, Wire, i).from);
            self->unplugged = *socket;
        }
    }
}

static bool lies_on(const Card *card, const Card *frame)
{
    return card->place.x >= frame->place.x && card->place.y >= frame->place.y &&
           card->place.x + card->width <= frame->place.x + frame->width &&
           card->place.y + card->height <= frame->place.y + frame->height;
}

static void take_cards(TarnCanvas *self, const Card *card, GdkModifierType modifiers)
{
    bool resizable =
        card->structure == TARN_STRUCTURE_FRAME || card->structure == TARN_STRUCTURE_NOTE;
    bool by_corner = self->pointer.x > card->place.x + card->width - 18 &&
                     self->pointer.y > card->place.y + card->height - 18;
    self->drag = resizable && by_corner ? DRAG_RESIZE : DRAG_CARDS;
    if (modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK))
        tarn_session_toggle_selected(self->session, card->node->id);
    else if (self->drag == DRAG_RESIZE || !tarn_session_is_selected(self->session, card->node->id))
        tarn_session_select(self->session, card->node->id);
    for (guint i = 0; i < self->cards->len; i++) {
        const Card *other = &g_array_index(self->cards, Card, i);
        if (tarn_session_is_selected(self->session, other->node->id) ||
            (self->drag == DRAG_CARDS && card->structure == TARN_STRUCTURE_FRAME &&
             lies_on(other, card))) {
            Carried carried = {other->node->id, other->place, {other->width, other->height}};
            g_array_append_val(self->carried, carried);
        }
    }
}

static void on_drag_begin(GtkGestureDrag *gesture, double x, double y, TarnCanvas *self)
{
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
    GdkModifierType modifiers = tarn_modifiers(gesture);
    gtk_widget_grab_focus(self->area);
    self->drag_start = self->pointer = canvas_from_widget(self, x, y);
    self->drag_origin = self->origin;
    self->dragged = false;
    self->held = self->unplugged = (Socket){0};
    g_array_set_size(self->carried, 0);
    g_array_set_size(self->stroke, 0);
    const Socket *socket = canvas_socket_at(self, self->pointer);
    const Card *card = canvas_card_at(self, self->pointer);
    if (button != GDK_BUTTON_PRIMARY || modifiers & GDK_ALT_MASK)
        self->drag =
            button == GDK_BUTTON_SECONDARY && modifiers & GDK_CONTROL_MASK ? DRAG_CUT : DRAG_PAN;
    else if (socket)
        take_wire(self, socket);
    else if (card)
        take_cards(self, card, modifiers);
    else
        self->drag = modifiers & GDK_CONTROL_MASK ? DRAG_CUT : DRAG_BOX;
    g_array_append_val(self->stroke, self->pointer);
}

/* Only a node that nothing reads and that has nothing beneath it can drop into a wire. */
static bool is_loose(const TarnCanvas *self, const Card *card)
{
    guint sides[2] = {0};
    for (guint i = 0; i < card->socket_count; i++)
        sides[canvas_socket_of(self, card->first_socket + i)->output]++;
    for (guint i = 0; i < self->wires->len; i++) {
        Wire wire = g_array_index(self->wires, Wire, i);
        if (wire.from - card->first_socket < card->socket_count || wire.to == card->first_socket)
            return false;
    }
    return sides[0] && sides[1];
}

static void carry(TarnCanvas *self)
{
    double dx = self->pointer.x - self->drag_start.x;
    double dy = self->pointer.y - self->drag_start.y;
    TarnEdit edit = canvas_edit(self, self->drag == DRAG_RESIZE ? _("Resize") : _("Move"));
    for (guint i = 0; i < self->carried->len; i++) {
        const Carried *card = &g_array_index(self->carried, Carried, i);
        double size[] = {round(MAX(card->size[0] + dx, 80)), round(MAX(card->size[1] + dy, 40))};
        if (self->drag == DRAG_RESIZE)
            tarn_edit_set_editor_state(edit.graph, card->id, "size", tarn_value_numbers(size, 2));
        else
            tarn_edit_move_node(edit.graph, card->id, 8 * round((card->place.x + dx) / 8),
                                8 * round((card->place.y + dy) / 8));
    }
    tarn_edit_finish(&edit);
    const Card *only = self->carried->len == 1
                           ? canvas_card(self, g_array_index(self->carried, Carried, 0).id)
                           : NULL;
    if (only && is_loose(self, only)) {
        self->target_wire = canvas_wire_near(self, self->pointer, 18, only->node->id);
        if (self->target_wire < 0)
            self->target_wire = canvas_wire_near(
                self,
                (TarnPlace){only->place.x + only->width / 2, only->place.y + only->height / 2},
                only->height / 2, only->node->id);
    }
}

/* The socket under the pointer, or the likeliest one of the card under it. */
static const Socket *find_drop(const TarnCanvas *self)
{
    const Socket *socket = canvas_socket_at(self, self->pointer);
    const Card *card = canvas_card_at(self, self->pointer);
    if (socket && (socket->output != self->held.output || !card))
        return socket;
    const char *port = card ? canvas_fitting_port(self, card->node->type) : NULL;
    const Socket *fitting =
        port ? canvas_socket(self, card->node->id, port, !self->held.output) : NULL;
    if (fitting)
        return fitting;
    for (guint i = 0; card && i < card->socket_count; i++)
        if (canvas_socket_of(self, card->first_socket + i)->output != self->held.output)
            return canvas_socket_of(self, card->first_socket + i);
    return NULL;
}

static void try_wire(TarnCanvas *self)
{
    const Socket *drop = find_drop(self);
    g_autoptr(TarnGraph) trial =
        drop && drop->node != self->held.node ? tarn_document_draft(self->session->document) : NULL;
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&self->refusal, g_free);
    if (trial && !canvas_connect(trial, &self->held, drop, &error))
        self->refusal = g_strdup(error->message);
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, TarnCanvas *self)
{
    if (!self->drag || (!self->dragged && hypot(dx, dy) < 4))
        return;
    if (!self->dragged && (self->drag == DRAG_CARDS || self->drag == DRAG_RESIZE))
        tarn_document_begin_gesture(self->session->document);
    self->dragged = true;
    if (self->drag == DRAG_PAN)
        self->origin = (TarnPlace){self->drag_origin.x - dx / self->zoom,
                                   self->drag_origin.y - dy / self->zoom};
    else
        self->pointer =
            (TarnPlace){self->drag_start.x + dx / self->zoom, self->drag_start.y + dy / self->zoom};
    if (self->drag == DRAG_CARDS || self->drag == DRAG_RESIZE)
        carry(self);
    else if (self->drag == DRAG_WIRE)
        try_wire(self);
    else if (self->drag == DRAG_CUT)
        g_array_append_val(self->stroke, self->pointer);
    gtk_widget_queue_draw(self->area);
}

static void drop_cards(TarnCanvas *self)
{
    if (self->target_wire >= 0) {
        TarnEdit edit = canvas_edit(self, _("Insert"));
        canvas_splice(edit.graph, g_array_index(self->carried, Carried, 0).id,
                      wire_end(self, self->target_wire), &edit.error);
        tarn_edit_finish(&edit);
    }
    tarn_document_end_gesture(self->session->document, true);
}

static void drop_wire(TarnCanvas *self)
{
    const Socket *drop = find_drop(self);
    if (!drop && !self->unplugged.node) {
        canvas_show_search(self, self->pointer);
        return;
    }
    if (drop && (drop->node == self->held.node ||
                 (drop->node == self->unplugged.node && drop->port == self->unplugged.port)))
        return;
    TarnEdit edit = canvas_edit(self, drop ? _("Connect") : _("Disconnect"));
    if (self->unplugged.node)
        tarn_edit_disconnect(edit.graph, self->unplugged.node, self->unplugged.port);
    if (drop)
        canvas_connect(edit.graph, &self->held, drop, &edit.error);
    tarn_edit_finish(&edit);
}

static void select_box(TarnCanvas *self, bool adding)
{
    g_autoptr(GPtrArray) ids =
        adding ? g_ptr_array_copy(self->session->selection, NULL, NULL) : g_ptr_array_new();
    Card box = {.place = {MIN(self->drag_start.x, self->pointer.x),
                          MIN(self->drag_start.y, self->pointer.y)},
                .width = fabs(self->pointer.x - self->drag_start.x),
                .height = fabs(self->pointer.y - self->drag_start.y)};
    for (guint i = 0; self->dragged && i < self->cards->len; i++) {
        const Card *card = &g_array_index(self->cards, Card, i);
        bool touched =
            card->place.x < box.place.x + box.width && card->place.x + card->width > box.place.x &&
            card->place.y < box.place.y + box.height && card->place.y + card->height > box.place.y;
        if ((card->structure == TARN_STRUCTURE_FRAME ? lies_on(card, &box) : touched) &&
            !g_ptr_array_find(ids, card->node->id, NULL))
            g_ptr_array_add(ids, (char *)card->node->id);
    }
    tarn_session_select_many(self->session, ids);
}

static void cut_wires(TarnCanvas *self)
{
    TarnEdit edit = canvas_edit(self, _("Cut wires"));
    bool any = false;
    for (guint i = 1; i < self->stroke->len; i++) {
        TarnPlace a = g_array_index(self->stroke, TarnPlace, i - 1);
        TarnPlace b = g_array_index(self->stroke, TarnPlace, i);
        int steps = (int)hypot(b.x - a.x, b.y - a.y) / 2 + 1;
        for (int k = 0; k < steps; k++) {
            int wire = canvas_wire_near(
                self, (TarnPlace){a.x + (b.x - a.x) * k / steps, a.y + (b.y - a.y) * k / steps}, 3,
                NULL);
            if (wire >= 0)
                tarn_edit_disconnect(edit.graph, wire_end(self, wire)->node,
                                     wire_end(self, wire)->port);
            any |= wire >= 0;
        }
    }
    if (any)
        tarn_edit_finish(&edit);
    else
        tarn_graph_unref(edit.graph);
}

static void finish_click(TarnCanvas *self, DragKind kind, guint button, GdkModifierType modifiers)
{
    const Card *card = canvas_card_at(self, self->pointer);
    if (button == GDK_BUTTON_SECONDARY) {
        if (card && !tarn_session_is_selected(self->session, card->node->id))
            tarn_session_select(self->session, card->node->id);
        canvas_show_menu(self);
    } else if (kind == DRAG_WIRE && self->held.output && !self->unplugged.node) {
        const TarnNode *shown =
            tarn_graph_stand_in(self->session->graph, self->held.node, self->scope);
        tarn_session_select(self->session, shown->id);
        tarn_session_view_output(self->session,
                                 shown->id == self->held.node ? self->held.port : NULL);
    } else if (kind == DRAG_CARDS && card && !modifiers) {
        tarn_session_select(self->session, card->node->id);
    }
    self->held = (Socket){0};
}

static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, TarnCanvas *self)
{
    if (self->drag == DRAG_BOX)
        select_box(self, tarn_modifiers(gesture) & GDK_SHIFT_MASK);
    else if (self->drag && !self->dragged)
        finish_click(self, self->drag,
                     gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)),
                     tarn_modifiers(gesture));
    else if (self->drag == DRAG_WIRE)
        drop_wire(self);
    else if (self->drag == DRAG_CUT)
        cut_wires(self);
    else if (self->drag == DRAG_CARDS || self->drag == DRAG_RESIZE)
        drop_cards(self);
    canvas_end_drag(self);
}

void canvas_end_drag(TarnCanvas *self)
{
    self->drag = DRAG_NONE;
    self->target_wire = -1;
    self->unplugged = (Socket){0};
    g_clear_pointer(&self->refusal, g_free);
    gtk_widget_queue_draw(self->area);
}

static void add_dot(TarnCanvas *self, int wire)
{
    TarnEdit edit = canvas_edit(self, _("Add a dot"));
    const char *id =
        tarn_edit_add_node(edit.graph, tarn_structure_key(TARN_STRUCTURE_DOT), NULL, NULL);
    tarn_graph_change(edit.graph, id)->parent = self->scope;
    tarn_edit_move_node(edit.graph, id, self->pointer.x - DOT_SIZE / 2.0,
                        self->pointer.y - DOT_SIZE / 2.0);
    canvas_splice(edit.graph, id, wire_end(self, wire), &edit.error);
    tarn_edit_finish(&edit);
}

static void on_released(TarnCanvas *self, int presses, double x, double y)
{
    if (presses != 2)
        return;
    canvas_end_drag(self);
    self->held = (Socket){0};
    const Card *card = canvas_card_at(self, self->pointer = canvas_from_widget(self, x, y));
    int wire = card ? -1 : canvas_wire_near(self, self->pointer, 8 / self->zoom, NULL);
    if (card && card->structure == TARN_STRUCTURE_GROUP)
        tarn_session_enter(self->session, card->node->id);
    else if (card)
        gtk_widget_activate_action(self->area, "win.pin", NULL);
    else if (wire >= 0)
        add_dot(self, wire);
    else
        canvas_show_search(self, self->pointer);
}

static void on_motion(TarnCanvas *self, double x, double y)
{
    self->pointer_inside = true;
    if (self->drag)
        return;
    TarnPlace place = canvas_from_widget(self, x, y);
    if (canvas_socket_at(self, place) != canvas_socket_at(self, self->pointer) ||
        canvas_card_at(self, place) != canvas_card_at(self, self->pointer))
        gtk_widget_queue_draw(self->area);
    self->pointer = place;
}

static void on_leave(TarnCanvas *self)
{
    self->pointer_inside = false;
    gtk_widget_queue_draw(self->area);
}

static gboolean on_scroll(TarnCanvas *self, double dx, double dy)
{
    TarnPlace fixed = canvas_to_widget(self, self->pointer);
    self->zoom = CLAMP(self->zoom * pow(0.87, CLAMP(dy, -3, 3)), 0.05, 2.5);
    self->origin =
        (TarnPlace){self->pointer.x - fixed.x / self->zoom, self->pointer.y - fixed.y / self->zoom};
    gtk_widget_queue_draw(self->area);
    return TRUE;
}

void canvas_add_pointer_input(TarnCanvas *self)
{
    on(tarn_add_controller(self->area, gtk_gesture_click_new()), "released", on_released, self);
    GtkEventController *drag = tarn_add_controller(self->area, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    GtkEventController *motion = tarn_add_controller(self->area, gtk_event_controller_motion_new());
    on(motion, "enter", on_motion, self);
    on(motion, "motion", on_motion, self);
    on(motion, "leave", on_leave, self);
    on(tarn_add_controller(self->area,
                           gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)),
       "scroll", on_scroll, self);
    tarn_focus_under_pointer(self->area);
}
