/* Random moves in the real window. They must raise no crash and no critical, leave a sound graph,
 * and be undone to the very project that they began with. */
#include "tests/window/random/random.h"

#include "core/document/json_form.h"
#include "core/document/merge.h"
#include "core/document/project.h"
#include "core/glsl/trust.h"

#include <unistd.h>

#define JSON(...) #__VA_ARGS__

enum { USUAL_MOVES = 150, MOVES_IN_ROUND = 120, HANG_S = 300 };

/* A node for each tool. What can be taken hold of lies where the gestures like to go. */
/* clang-format off */
static const char workshop[] = JSON(
    {"id": "land", "type": "noise", "params": {"height_m": 150}},
    {"id": "scan", "type": "import", "inputs": {"in": "land"}, "params": {"path": "land.asc"}},
    {"id": "peak", "type": "mountain", "inputs": {"in": "scan"},
     "params": {"center": [1024, 3072], "radius_m": 500, "height_m": 300}},
    {"id": "own", "type": "kernel", "inputs": {"in": "peak"},
     "params": {"code": "in * gain\n#param float gain", "gain": 0.9}},
    {"id": "strokes", "type": "paint", "inputs": {"in": "own"}},
    {"id": "areas", "type": "drawn_areas", "inputs": {"in": "strokes"}},
    {"id": "blocks", "type": "stamp", "inputs": {"in": "areas"}, "params": {"objects": [
        {"id": "a", "shape": "box", "position": [1024, 1024, 60], "scale": 400},
        {"id": "b", "prefab": "tower", "position": [3072, 2048, 60], "scale": 4}]}},
    {"id": "tower", "type": "asset", "params": {"center": [2048, 2048], "objects": [
        {"id": "a", "shape": "cylinder", "position": [0, 0, 0], "scale": 90}]}},
    {"id": "net", "type": "network", "inputs": {"in": "blocks"}, "params": {"grid": 65,
        "points": [{"id": "a", "position": [1024, 2048]}, {"id": "b", "position": [2048, 2048]},
                   {"id": "c", "position": [3072, 3072]}],
        "segments": [{"id": "ab", "from": "a", "to": "b"}, {"id": "bc", "from": "b", "to": "c"}]}},
    {"id": "height", "type": "output", "inputs": {"in": "net"}},
    {"id": "town", "type": "settlement", "inputs": {"in": "land"}, "params": {"preset": "village",
        "center": [2048, 2048], "radius_m": 300, "grid": 65, "fields": false}},
    {"id": "stream", "type": "river", "inputs": {"in": "land"},
     "params": {"sources": [[1024, 3072]], "grid": 65}},
    {"id": "weather", "type": "climate", "inputs": {"terrain": "land"}, "params": {"grid": 65}},
    {"id": "biome", "type": "biome",
     "inputs": {"terrain": "land", "temperature": "weather", "humidity": "weather.humidity"}},
    {"id": "high", "type": "height_range", "inputs": {"terrain": "land"}, "params": {"low_m": 80}},
    {"id": "snow", "type": "output", "inputs": {"in": "high"}, "params": {"role": "material"}},
    {"id": "frame", "type": "frame"}, {"id": "note", "type": "note"});
/* clang-format on */

static int asked_moves;

/* A copy of the project as it was opened, which shares nothing with the history. */
static char *opened;

static void note_opened(void)
{
    g_free(opened);
    opened = tarn_json_form_print(graph());
}

/* With a group, and a conflict that a merge has left. */
static TarnGraph *make_workshop(void)
{
    g_autoptr(TarnGraph) base = test_graph(4096, 4096, "%s", workshop);
    g_autoptr(TarnGraph) ours = tarn_graph_ref(base);
    g_autoptr(TarnGraph) theirs = tarn_graph_ref(base);
    test_set(&ours, "peak.height_m=280");
    test_set(&theirs, "peak.height_m=320");
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TarnGraph) merged = tarn_merge(base, ours, theirs, conflicts);
    TarnGraph *made = tarn_graph_copy(merged);
    g_autoptr(GPtrArray) grouped = g_ptr_array_new();
    g_ptr_array_add(grouped, (char *)g_intern_string("high"));
    assert_non_null(tarn_edit_group(made, grouped, NULL));
    made->world.samples = (TarnGrid){65, 65};
    return tarn_graph_seal(made);
}

static void open_workshop(void)
{
    if (!ui) {
        driver_open(NULL);
        tarn_session_listen(ui->session, "opened", note_opened, NULL);
    }
    g_autoptr(TarnGraph) made = make_workshop();
    tarn_trust_code(tarn_node_text(tarn_graph_find(made, "own"), "code"));
    trail("open the workshop");
    tarn_window_edit(ui, tarn_document_new(made), NULL);
    breathe();
}

static void check_node(const TarnNode *node)
{
    const TarnNode *parent = tarn_graph_find(graph(), node->parent);
    if (!node->type || tarn_graph_facts(graph(), node->id)->in_cycle)
        test_fail("%s has no type, or lies in a cycle.", node->id);
    if (node->problem && !node->foreign) /* a kernel keeps values that its code has lost */
        test_fail("%s has a bad value: %s", node->id, node->problem);
    if (node->parent && (!parent || tarn_node_structure(parent) != TARN_STRUCTURE_GROUP))
        test_fail("%s lies in %s, which is no group.", node->id, node->parent);
    for (guint i = 0; i < node->links->len; i++)
        if (!tarn_graph_find(graph(), tarn_node_link_at(node, i)->from))
            test_fail("A wire to %s comes from nowhere.", node->id);
}

static void check_window(void)
{
    for (int i = 0; i < tarn_graph_count(graph()); i++)
        check_node(tarn_graph_at(graph(), i));
    for (guint i = 0; i < ui->session->selection->len; i++)
        assert_non_null(tarn_graph_find(graph(), ui->session->selection->pdata[i]));
}

static void assert_graph_prints(const TarnGraph *which, const char *expected)
{
    g_autofree char *text = tarn_json_form_print(which);
    assert_string_equal(text, expected);
}

static void check_saving(const char *path, const char *expected)
{
    g_autoptr(GError) error = NULL;
    tarn_project_write(graph(), path, &error);
    assert_no_error(error);
    g_autoptr(TarnGraph) read = tarn_project_read(path, &error);
    assert_no_error(error);
    assert_graph_prints(read, expected);
}

static void repeat_action(const char *name)
{
    while (g_action_group_get_action_enabled(G_ACTION_GROUP(ui->window), name))
        g_action_group_activate_action(G_ACTION_GROUP(ui->window), name, NULL);
}

static void check_history(void)
{
    trail("undo and redo everything");
    dismiss_all();
    gtk_stack_set_visible_child_name(GTK_STACK(ui->pages), "editor");
    gtk_window_set_focus(ui->window, NULL);
    breathe();
    repeat_action("redo");
    g_autofree char *last = tarn_json_form_print(graph());
    check_saving("check.tarn", last);
    check_saving("check.tarn.json", last);
    repeat_action("undo");
    assert_graph_prints(graph(), opened);
    repeat_action("redo");
    assert_graph_prints(graph(), last);
    breathe();
}

/* A move may close the window. Then the program would end, and its other windows with it. */
static void move(const char *node)
{
    alarm(HANG_S);
    g_autoptr(TarnSession) session = g_object_ref(ui->session); /* which owns ui */
    make_a_move(node);
    if (window_is_open()) {
        check_window();
        return;
    }
    trail("the window has closed");
    for (GtkWindow *other = NULL; (other = driver_other_window());)
        gtk_window_destroy(other);
    ui = NULL;
    open_workshop();
}

static void random_moves_break_nothing(void **state)
{
    for (int made = 0; made < asked_moves / 2;) {
        open_workshop();
        for (int i = 0; i < MOVES_IN_ROUND && made < asked_moves / 2; i++, made++)
            move(NULL);
        check_history();
    }
}

static void every_tool_bears_random_use(void **state)
{
    static const char *const ids[] = {"scan",  "peak", "own",  "strokes", "areas", "blocks",
                                      "tower", "net",  "town", "stream",  "biome", "snow"};
    Deck nodes = {g_ptr_array_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        g_ptr_array_add(nodes.items, (char *)ids[i]);
    int stay = CLAMP(asked_moves / 3 / (int)G_N_ELEMENTS(ids), 10, 50);
    for (int made = 0; made < asked_moves / 3; made += stay) {
        const char *id = deal(&nodes);
        open_workshop();
        for (int i = 0; i < stay; i++)
            move(id);
        check_history();
    }
    g_ptr_array_unref(nodes.items);
}

static void add_and_use(const TarnNodeType *type, bool (*add)(const TarnNodeType *))
{
    trail("move: add %s", type->key);
    dismiss_all();
    tarn_session_select(ui->session, NULL);
    int count = tarn_graph_count(graph());
    bool offered = add(type);
    breathe();
    check_window();
    if (add == add_in_graph && tarn_type_structure(type) == TARN_STRUCTURE_NONE &&
        !(offered && tarn_graph_count(graph()) > count))
        test_fail("The graph did not get a new %s.", type->key);
    const char *id = active_id();
    for (int i = 0; offered && i < 2; i++)
        move(id);
}

/* 3,000 moves are enough for all of them. */
static void types_are_added_in_both_views(void **state)
{
    for (int i = 0; i < MIN(asked_moves / 25, (int)tarn_registry_list()->len); i++) {
        const TarnNodeType *type = next_type();
        open_workshop();
        add_and_use(type, add_in_graph);
        check_history();
        add_and_use(type, add_in_layers);
        check_history();
    }
}

static void the_workshop_is_sound_and_fenced(void **state)
{
    open_workshop();
    settle();
    assert_non_null(ui->session->scene);
    assert_int_equal(g_hash_table_size(ui->session->problems), 0);
    g_autofree char *uri = g_filename_to_uri(any_fixture(), NULL, NULL);
    gtk_show_uri(ui->window, uri, GDK_CURRENT_TIME);
    WAIT_FOR(fence_launches == 1);
}

static int number_in(const char *variable, int usual)
{
    return g_getenv(variable) ? (int)g_ascii_strtoll(g_getenv(variable), NULL, 10) : usual;
}

static int prepare(void **state)
{
    static bool prepared;
    if (!prepared) {
        fence_init();
        moves_init();
    }
    prepared = true;
    chance_seed((guint32)number_in("TARN_TEST_SEED", 1));
    return 0;
}

#define RANDOM_TEST(function) cmocka_unit_test_setup_teardown(function, prepare, driver_tidy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANDOM_TEST(the_workshop_is_sound_and_fenced),
        RANDOM_TEST(random_moves_break_nothing),
        RANDOM_TEST(every_tool_bears_random_use),
        RANDOM_TEST(types_are_added_in_both_views),
    };
    asked_moves = number_in("TARN_TEST_MOVES", USUAL_MOVES);
    return driver_run(tests, G_N_ELEMENTS(tests));
}
