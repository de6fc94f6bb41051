/* The kinds of move, and how often each is made. */
#include "tests/window/random/random.h"

#include "app/window/picker.h"

static Deck types, window_commands, canvas_commands, layer_commands, viewport_commands,
    tool_commands;

static void fill_deck(Deck *deck, const TarnCommand *commands)
{
    for (deck->items = deck->items ? deck->items : g_ptr_array_new(); commands->label; commands++)
        g_ptr_array_add(deck->items, (void *)commands);
}

void moves_init(void)
{
    types.items = g_ptr_array_copy(tarn_registry_list(), NULL, NULL);
    g_ptr_array_set_free_func(types.items, NULL);
    fill_deck(&window_commands, tarn_window_commands);
    fill_deck(&canvas_commands, tarn_canvas_commands);
    fill_deck(&layer_commands, tarn_layer_commands);
    fill_deck(&viewport_commands, tarn_viewport_commands);
    fill_deck(&tool_commands, tarn_network_commands);
    fill_deck(&tool_commands, tarn_object_commands);
}

const TarnNodeType *next_type(void)
{
    return deal(&types);
}

static void activate(const char *action)
{
    trail("  action %s", action);
    gtk_widget_activate_action(GTK_WIDGET(ui->window), action, NULL);
}

static void show_view(GtkWidget *view)
{
    if (!gtk_widget_get_mapped(view)) {
        activate("win.switch-view");
        breathe();
    }
    give_keys(view);
}

static void run_command(Deck *deck)
{
    const TarnCommand *command = deal(deck);
    g_auto(GStrv) keys = g_strsplit(command->keys ? command->keys : "", "|", -1);
    trail("  command '%s'", command->label);
    if (keys[0])
        hand_key(keys[one_of(g_strv_length(keys))]);
    else if (command->action)
        activate(command->action);
}

static void command_window(void)
{
    give_keys(GTK_WIDGET(ui->window));
    run_command(&window_commands);
}

static void command_canvas(void)
{
    show_view(ui->canvas->area);
    run_command(&canvas_commands);
}

static void command_layers(void)
{
    show_view(ui->layers->keys);
    run_command(&layer_commands);
}

static void command_viewport(void)
{
    give_keys(shown_pane()->area);
    run_command(&viewport_commands);
}

static void command_tool(void)
{
    give_keys(shown_pane()->area);
    if (chance(0.5))
        run_command(&tool_commands);
    else
        press_any_key();
}

static const TarnPick *pick_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "pick");
}

static bool is_pick(GtkWidget *widget)
{
    return pick_of(widget) != NULL;
}

static bool pick_type(const TarnNodeType *type)
{
    trail("  pick %s", type->key);
    g_autoptr(GPtrArray) buttons = front_widget() ? widgets_in(front_widget(), is_pick) : NULL;
    for (guint i = 0; buttons && i < buttons->len; i++)
        if (g_str_equal(pick_of(buttons->pdata[i])->value, type->key)) {
            g_autoptr(GtkWidget) button = g_object_ref(buttons->pdata[i]);
            g_signal_emit_by_name(button, "clicked");
            return true;
        }
    return false;
}

static void run_command_called(const TarnCommand *commands, const char *label, void *panel)
{
    while (!g_str_equal(commands->label, label))
        commands++;
    trail("  command '%s'", label);
    commands->run(panel);
}

bool add_in_graph(const TarnNodeType *type)
{
    Point point;
    show_view(ui->canvas->area);
    if (find_any_point(ui->canvas->area, &point))
        hand_move(point);
    if (!front_widget())
        run_command_called(tarn_canvas_commands, "Add a node…", ui->canvas);
    return pick_type(type);
}

bool add_in_layers(const TarnNodeType *type)
{
    show_view(ui->layers->keys);
    if (!front_widget())
        run_command_called(tarn_layer_commands, "Add a layer…", ui->layers);
    return pick_type(type);
}

static void add_node(void)
{
    add_in_graph(next_type());
}

static void add_layer(void)
{
    add_in_layers(next_type());
}

static const char *any_node(void)
{
    const TarnNode *node = any_in(graph()->nodes);
    return node && !tarn_node_is_hidden(node) ? node->id : NULL;
}

/* As "Find a node" does. */
static void select_node(const char *id)
{
    trail("  select %s", id ? id : "nothing");
    tarn_session_select(ui->session, id);
    if (id)
        canvas_reveal(ui->canvas, id);
}

static void select_any(void)
{
    select_node(any_node());
}

/* As Shift and a click do, in the layer view. */
static void select_another(void)
{
    const LayerLine *line = any_in(ui->layers->lines);
    if (line && tarn_graph_find(graph(), line->id))
        tarn_session_toggle_selected(ui->session, line->id);
}

static void use_canvas(void)
{
    show_view(ui->canvas->area);
    gesture_on_canvas();
}

static void wire(void)
{
    show_view(ui->canvas->area);
    wire_sockets();
}

static void use_layers(void)
{
    show_view(ui->layers->keys);
    work_a_control(chance(0.8) ? ui->layers->widget : ui->layers->tools);
}

static void use_inspector(void)
{
    work_a_control(ui->inspector);
}

static void use_bars(void)
{
    work_a_control(ui->viewport->widget);
}

static void use_anything(void)
{
    work_a_control(GTK_WIDGET(ui->window));
}

static void travel_in_history(void)
{
    for (int steps = 1 + one_of(4); steps--;)
        activate("win.undo");
    for (int steps = one_of(6); steps--;)
        activate("win.redo");
}

static void drop_file(void)
{
    const char *path = any_fixture();
    trail("  drop %s", path);
    tarn_window_open(ui, path);
}

/* Not for long: some settings take minutes, and a person would not wait either. */
static void watch_result(void)
{
    for (int tries = 0;
         tries < 75 && window_is_open() && tarn_evaluator_status(ui->session->evaluator).previewing;
         tries++)
        pump(20);
}

typedef struct {
    const char *name;
    void (*make)(void);
    int weight;
    int weight_on_node; /* while the run stays with one node */
} Kind;

#define KIND(function) #function, function
static const Kind kinds[] = {{KIND(command_window), 5},
                             {KIND(command_canvas), 9},
                             {KIND(command_layers), 9},
                             {KIND(command_viewport), 3},
                             {KIND(command_tool), 2, 6},
                             {KIND(add_node), 4},
                             {KIND(add_layer), 4},
                             {KIND(select_any), 8},
                             {KIND(select_another), 3},
                             {KIND(use_canvas), 6},
                             {KIND(wire), 4},
                             {KIND(use_layers), 8},
                             {KIND(use_inspector), 10, 9},
                             {KIND(use_bars), 2, 4},
                             {KIND(use_anything), 3},
                             {KIND(gesture_in_viewport), 5, 12},
                             {KIND(press_any_key), 3, 1},
                             {KIND(travel_in_history), 4, 2},
                             {KIND(drop_file), 1},
                             {KIND(watch_result), 2, 2}};

static const Kind *any_kind(bool on_node)
{
    for (;;) {
        const Kind *kind = &ANY(kinds);
        if (one_of(12) < (on_node ? kind->weight_on_node : kind->weight))
            return kind;
    }
}

/* The start page and the world's dialog make worlds that would take minutes to show. */
static void keep_world_small(void)
{
    TarnWorld world = graph()->world;
    if (tarn_grid_longer(world.samples) > 257 && !tarn_document_in_gesture(ui->session->document)) {
        TarnEdit edit = tarn_session_edit(ui->session, "Shrink");
        world.samples = tarn_world_grid(&world, 65);
        tarn_edit_set_world(edit.graph, &world, &edit.error);
        tarn_edit_finish(&edit);
    }
    if (ui->session->wish.size > 257) {
        ui->session->wish.size = 65;
        tarn_session_refresh(ui->session);
    }
}

void make_a_move(const char *node)
{
    GtkWidget *front = front_widget();
    if (!front && driver_other_window() && chance(0.7))
        front = GTK_WIDGET(driver_other_window());
    if (front) {
        trail("move: in a %s", G_OBJECT_TYPE_NAME(front));
        work_the_front(front);
    } else if (!tarn_window_is_editing(ui)) {
        trail("move: on the start page");
        (chance(0.8) ? use_anything : command_window)();
    } else if (tarn_graph_find(graph(), node) && !g_str_equal(active_id(), node)) {
        trail("move: back to the node");
        select_node(node);
        watch_result();
    } else {
        const Kind *kind = any_kind(node != NULL);
        trail("move: %s", kind->name);
        kind->make();
    }
    breathe();
    if (!window_is_open())
        return;
    keep_world_small();
    if (ui->viewport->animation) /* whose frames would leave the moves no time */
        g_signal_emit_by_name(ui->viewport->animation_button, "clicked");
}
