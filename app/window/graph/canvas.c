/* The canvas's cards, sockets and wires, and finding them. */
#include "app/window/graph/canvas.h"

#include "app/window/widgets.h"

#include <math.h>

static void add_input(TarnCanvas *self, const TarnNode *node, const char *port, const char *label)
{
    TarnDataType type = tarn_node_input_type(node, port);
    bool terrain = g_str_equal(port, "terrain");
    bool follows = g_str_equal(port, "in") || tarn_data_type_follows(type);
    Socket socket = {node->id, g_intern_string(port), label,
                     tarn_data_type_follows(type)
                         ? tarn_graph_facts(self->session->graph, node->id)->flow
                         : type,
                     terrain   ? TARN_MEANS_HEIGHT
                     : follows ? tarn_view_meaning(self->session->layers, (TarnPortName){node->id})
                               : TARN_MEANS_MASK};
    g_array_append_val(self->sockets, socket);
}

static void add_output(TarnCanvas *self, const TarnNode *node, const char *port, const char *label)
{
    Socket socket = {node->id,
                     g_intern_string(port),
                     label,
                     tarn_graph_output_type(self->session->graph, node->id, port),
                     tarn_view_meaning(self->session->layers, (TarnPortName){node->id, port}),
                     true};
    g_array_append_val(self->sockets, socket);
}

static void add_sockets(TarnCanvas *self, const Card *card, bool outputs)
{
    const TarnNode *node = card->node;
    if (card->structure == TARN_STRUCTURE_GROUP) {
        g_autoptr(GPtrArray) ports =
            tarn_group_ports(self->session->graph, node->id,
                             outputs ? TARN_STRUCTURE_GROUP_OUTPUT : TARN_STRUCTURE_GROUP_INPUT);
        for (guint i = 0; i < ports->len; i++)
            (outputs ? add_output : add_input)(self, ports->pdata[i], outputs ? "out" : "in",
                                               tarn_node_title(ports->pdata[i]));
    } else if (tarn_graph_scope(self->session->graph, node, outputs) != self->scope) {
        return; /* that side of a port faces out of the group */
    } else if (outputs) {
        if (!node->type)
            add_output(self, node, "out", "out");
        for (int i = 0; node->type && i < node->type->output_count; i++)
            add_output(self, node, node->type->outputs[i].key, _(node->type->outputs[i].label));
    } else {
        g_autoptr(GPtrArray) keys = tarn_node_input_keys(node);
        for (guint i = 0; i < keys->len; i++) {
            const TarnPort *port = node->type ? tarn_type_input(node->type, keys->pdata[i]) : NULL;
            int number = port ? tarn_port_instance_number(port, keys->pdata[i]) : 0;
            g_autofree char *label =
                port && port->repeats ? g_strdup_printf("%s %d", _(port->label), number) : NULL;
            add_input(self, node, keys->pdata[i],
                      label  ? g_intern_string(label)
                      : port ? _(port->label)
                             : keys->pdata[i]);
        }
    }
}

static void add_card(TarnCanvas *self, const TarnNode *node, TarnPlace place)
{
    Card card = {node,       tarn_node_structure(node),      place,
                 CARD_WIDTH, CARD_HEADER + CARD_PICTURE + 8, self->sockets->len};
    bool dot = card.structure == TARN_STRUCTURE_DOT;
    if (dot)
        card.width = card.height = DOT_SIZE;
    for (int outputs = 0; outputs < 2; outputs++) {
        guint first = self->sockets->len;
        add_sockets(self, &card, outputs);
        for (guint i = first; i < self->sockets->len; i++) {
            double down = dot ? DOT_SIZE / 2.0 : CARD_HEADER + 12.0 + PORT_PITCH * (i - first);
            g_array_index(self->sockets, Socket, i).place =
                (TarnPlace){place.x + outputs * card.width, place.y + down};
            card.height = dot ? card.height : MAX(card.height, down + 12);
        }
    }
    card.socket_count = self->sockets->len - card.first_socket;
    double size[2] = {card.structure == TARN_STRUCTURE_FRAME ? TARN_FRAME_WIDTH : CARD_WIDTH,
                      card.structure == TARN_STRUCTURE_FRAME ? TARN_FRAME_HEIGHT : 94};
    if (card.structure == TARN_STRUCTURE_FRAME || card.structure == TARN_STRUCTURE_NOTE) {
        tarn_value_as_numbers(tarn_object_get(node->editor, "size"), size, 2);
        card.width = CLAMP(size[0], 80, 1e5);
        card.height = CLAMP(size[1], 40, 1e5);
    }
    /* Frames lie behind all else. */
    g_array_insert_val(self->cards, card.structure == TARN_STRUCTURE_FRAME ? 0 : self->cards->len,
                       card);
}

static void add_wires(TarnCanvas *self)
{
    const TarnGraph *graph = self->session->graph;
    g_autoptr(GHashTable) first_outputs = g_hash_table_new(NULL, NULL);
    for (guint i = self->sockets->len; i-- > 0;)
        if (canvas_socket_of(self, i)->output)
            g_hash_table_insert(first_outputs, (char *)canvas_socket_of(self, i)->node,
                                GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < self->sockets->len; i++) {
        const Socket *end = canvas_socket_of(self, i);
        const TarnLink *link =
            end->output ? NULL : tarn_node_link(tarn_graph_find(graph, end->node), end->port);
        guint first = link ? GPOINTER_TO_UINT(g_hash_table_lookup(first_outputs, link->from)) : 0;
        if (!first)
            continue;
        const TarnNodeType *type = tarn_graph_find(graph, link->from)->type;
        Wire wire = {first - 1 +
                         (guint)(type ? MAX(tarn_type_output_index(type, link->from_port), 0) : 0),
                     i};
        g_array_append_val(self->wires, wire);
    }
}

static void enter_scope(void *data, const char *scope)
{
    TarnCanvas *self = data;
    tarn_session_enter(self->session, scope ? g_intern_string(scope) : NULL);
}

static void show_trail(TarnCanvas *self)
{
    const TarnGraph *graph = self->session->graph;
    tarn_box_clear(self->trail);
    gtk_widget_set_visible(self->trail, self->scope != NULL);
    const TarnNode *group = tarn_graph_find(graph, self->scope);
    for (int depth = 0; group && depth < 16;
         depth++, group = tarn_graph_find(graph, group->parent)) {
        gtk_box_prepend(GTK_BOX(self->trail),
                        tarn_menu_item(tarn_node_title(group), enter_scope, self, group->id));
        gtk_box_prepend(GTK_BOX(self->trail), gtk_label_new("›"));
    }
    gtk_box_prepend(GTK_BOX(self->trail), tarn_menu_item(_("Project"), enter_scope, self, NULL));
}

static void rebuild(TarnCanvas *self)
{
    const TarnGraph *graph = self->session->graph;
    if (self->scope != self->session->scope) {
        self->scope = self->session->scope;
        self->fit_pending = true;
        show_trail(self);
    }
    g_array_set_size(self->cards, 0);
    g_array_set_size(self->sockets, 0);
    g_array_set_size(self->wires, 0);
    self->target_wire = -1;
    g_autofree TarnPlace *places = tarn_layout(graph, self->scope, false);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_graph_stand_in(graph, tarn_graph_at(graph, i)->id, self->scope) ==
                tarn_graph_at(graph, i) &&
            !tarn_node_is_hidden(tarn_graph_at(graph, i)))
            add_card(self, tarn_graph_at(graph, i), places[i]);
    add_wires(self);
    gtk_widget_queue_draw(self->area);
}

static void on_selection_changed(TarnCanvas *self)
{
    if (self->scope != self->session->scope)
        rebuild(self);
    gtk_widget_queue_draw(self->area);
}

static void on_opened(TarnCanvas *self)
{
    self->fit_pending = true;
}

const Card *canvas_card(const TarnCanvas *self, const char *id)
{
    for (guint i = 0; id && i < self->cards->len; i++)
        if (g_str_equal(g_array_index(self->cards, Card, i).node->id, id))
            return &g_array_index(self->cards, Card, i);
    return NULL;
}

const Card *canvas_card_at(const TarnCanvas *self, TarnPlace place)
{
    for (guint i = self->cards->len; i-- > 0;) {
        const Card *card = &g_array_index(self->cards, Card, i);
        double x = place.x - card->place.x;
        double y = place.y - card->place.y;
        if (x < 0 || y < 0 || x > card->width || y > card->height)
            continue;
        /* A frame is held by its title or its corner, so that a box can be drawn on it. */
        if (card->structure != TARN_STRUCTURE_FRAME || y < CARD_HEADER + 6 ||
            (x > card->width - 18 && y > card->height - 18))
            return card;
    }
    return NULL;
}

const Socket *canvas_socket(const TarnCanvas *self, const char *id, const char *port, bool output)
{
    for (guint i = 0; i < self->sockets->len; i++) {
        const Socket *socket = canvas_socket_of(self, i);
        if (socket->output == output && g_str_equal(socket->node, id) &&
            (!port || g_str_equal(socket->port, port)))
            return socket;
    }
    return NULL;
}

const Socket *canvas_socket_at(const TarnCanvas *self, TarnPlace place)
{
    const Card *card = canvas_card_at(self, place);
    if (card && card->structure == TARN_STRUCTURE_DOT && self->drag != DRAG_WIRE)
        return NULL;
    const Socket *nearest = NULL;
    double least = MIN(MAX(11, 9 / self->zoom), 20);
    for (guint i = 0; i < self->sockets->len; i++) {
        const Socket *socket = canvas_socket_of(self, i);
        double distance = hypot(socket->place.x - place.x, socket->place.y - place.y);
        if (distance < least) {
            least = distance;
            nearest = socket;
        }
    }
    return nearest;
}

void canvas_wire_curve(TarnPlace from, TarnPlace to, TarnPlace curve[4])
{
    double slack = CLAMP(fabs(to.x - from.x) / 2 + fabs(to.y - from.y) / 8, 16, 120);
    curve[0] = from;
    curve[1] = (TarnPlace){from.x + slack, from.y};
    curve[2] = (TarnPlace){to.x - slack, to.y};
    curve[3] = to;
}

static double distance_to_curve(const TarnPlace c[4], TarnPlace place)
{
    int steps = (int)CLAMP(hypot(c[3].x - c[0].x, c[3].y - c[0].y) / 3, 16, 2000);
    double least = INFINITY;
    for (int i = 0; i <= steps; i++) {
        double t = (double)i / steps;
        double weights[] = {pow(1 - t, 3), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t),
                            t * t * t};
        TarnPlace away = place;
        for (int k = 0; k < 4; k++)
            away = (TarnPlace){away.x - weights[k] * c[k].x, away.y - weights[k] * c[k].y};
        least = MIN(least, hypot(away.x, away.y));
    }
    return least;
}

int canvas_wire_near(const TarnCanvas *self, TarnPlace place, double reach, const char *except)
{
    int nearest = -1;
    for (guint i = 0; i < self->wires->len; i++) {
        const Socket *from = canvas_socket_of(self, g_array_index(self->wires, Wire, i).from);
        const Socket *to = canvas_socket_of(self, g_array_index(self->wires, Wire, i).to);
        if (from->node == except || to->node == except ||
            place.y < MIN(from->place.y, to->place.y) - reach ||
            place.y > MAX(from->place.y, to->place.y) + reach ||
            place.x < MIN(from->place.x, to->place.x) - 120 - reach ||
            place.x > MAX(from->place.x, to->place.x) + 120 + reach)
            continue;
        TarnPlace curve[4];
        canvas_wire_curve(from->place, to->place, curve);
        double distance = distance_to_curve(curve, place);
        if (distance < reach) {
            reach = distance;
            nearest = (int)i;
        }
    }
    return nearest;
}

TarnPlace canvas_from_widget(const TarnCanvas *self, double x, double y)
{
    return (TarnPlace){self->origin.x + x / self->zoom, self->origin.y + y / self->zoom};
}

TarnPlace canvas_to_widget(const TarnCanvas *self, TarnPlace place)
{
    return (TarnPlace){(place.x - self->origin.x) * self->zoom,
                       (place.y - self->origin.y) * self->zoom};
}

static void centre_on(TarnCanvas *self, double x, double y)
{
    self->origin = (TarnPlace){x - gtk_widget_get_width(self->area) / 2.0 / self->zoom,
                               y - gtk_widget_get_height(self->area) / 2.0 / self->zoom};
    gtk_widget_queue_draw(self->area);
}

bool canvas_bounds(const TarnCanvas *self, bool selection_only, TarnPlace box[2])
{
    TarnPlace low = {INFINITY, INFINITY};
    TarnPlace high = {-INFINITY, -INFINITY};
    for (guint i = 0; i < self->cards->len; i++) {
        const Card *card = &g_array_index(self->cards, Card, i);
        if (selection_only && !tarn_session_is_selected(self->session, card->node->id))
            continue;
        low = (TarnPlace){MIN(low.x, card->place.x), MIN(low.y, card->place.y)};
        high = (TarnPlace){MAX(high.x, card->place.x + card->width),
                           MAX(high.y, card->place.y + card->height)};
    }
    box[0] = low;
    box[1] = high;
    return low.x <= high.x;
}

void canvas_fit(TarnCanvas *self, bool selection_only)
{
    TarnPlace box[2];
    bool any = canvas_bounds(self, selection_only, box);
    TarnPlace low = any ? box[0] : (TarnPlace){0};
    TarnPlace high = any ? box[1] : (TarnPlace){0};
    self->fit_pending = false;
    double across = (gtk_widget_get_width(self->area) - 40) / (high.x - low.x + 1);
    self->zoom = CLAMP(MIN(across, (gtk_widget_get_height(self->area) - 24) / (high.y - low.y + 1)),
                       0.05, 1);
    centre_on(self, (low.x + high.x) / 2, (low.y + high.y) / 2);
}

void canvas_reveal(TarnCanvas *self, const char *id)
{
    const TarnNode *node = tarn_graph_find(self->session->graph, id);
    if (!canvas_card(self, id))
        tarn_session_enter(self->session, node->parent);
    const Card *card = canvas_card(self, id);
    if (!card)
        return;
    self->fit_pending = false;
    self->zoom = MAX(self->zoom, 0.8);
    centre_on(self, card->place.x + card->width / 2, card->place.y + card->height / 2);
}

/* What was in the middle stays there. */
static void on_resize(TarnCanvas *self, int width, int height)
{
    if (self->size[0]) {
        self->origin.x += (self->size[0] - width) / 2.0 / self->zoom;
        self->origin.y += (self->size[1] - height) / 2.0 / self->zoom;
    }
    self->size[0] = width;
    self->size[1] = height;
}

static void clear_canvas(void *data)
{
    TarnCanvas *self = data;
    g_array_unref(self->cards);
    g_array_unref(self->sockets);
    g_array_unref(self->wires);
    g_array_unref(self->carried);
    g_array_unref(self->stroke);
    g_free(self->refusal);
}

TarnCanvas *tarn_canvas_new(TarnSession *session)
{
    TarnCanvas *self = tarn_session_own(session, sizeof *self, clear_canvas);
    *self = (TarnCanvas){session,
                         .area = tarn_drawing(200, 120, canvas_draw, self),
                         .trail = tarn_styled(tarn_row(0, NULL), "floating"),
                         .cards = g_array_new(FALSE, FALSE, sizeof(Card)),
                         .sockets = g_array_new(FALSE, FALSE, sizeof(Socket)),
                         .wires = g_array_new(FALSE, FALSE, sizeof(Wire)),
                         .zoom = 1,
                         .carried = g_array_new(FALSE, FALSE, sizeof(Carried)),
                         .stroke = g_array_new(FALSE, FALSE, sizeof(TarnPlace))};
    gtk_widget_set_focusable(self->area, TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Graph"), -1);
    g_object_set(self->trail, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, "visible",
                 FALSE, NULL);
    self->widget = g_object_new(GTK_TYPE_OVERLAY, "child", self->area, "vexpand", TRUE, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(self->widget), self->trail);
    on(self->area, "resize", on_resize, self);
    canvas_add_pointer_input(self);
    canvas_add_commands(self);
    tarn_session_listen(session, "graph-changed", rebuild, self);
    tarn_session_listen(session, "selection-changed", on_selection_changed, self);
    tarn_session_listen(session, "opened", on_opened, self);
    tarn_session_listen(session, "results-changed", gtk_widget_queue_draw, self->area);
    rebuild(self);
    return self;
}
