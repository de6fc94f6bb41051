/* Kernels and palettes, as a user meets them. */
#include "tests/window/driver.h"

#include "nodes/custom/kernel.h"

static const char foreign[] =
    JSON({"id": "land", "type": "noise", "position": [0, 0]},
    {"id": "own", "type": "kernel", "position": [260, 0], "inputs": {"in": "land", "rock": "land"},
     "params": {"code": "in * gain\n#param float gain\n#input rock", "gain": 0.5}},
    {"id": "height", "type": "output", "inputs": {"in": "own"}, "position": [520, 0]});

static GtkWidget *shown(const char *name)
{
    WAIT_FOR(find_widget(GTK_WIDGET(ui->window), name));
    pump(200);
    return find_widget(GTK_WIDGET(ui->window), name);
}

static bool has_problem(const char *id, const char *part)
{
    const char *problem = tarn_session_problem(ui->session, g_intern_string(id));
    return problem && strstr(problem, part);
}

static void code_waits_for_consent_and_then_compiles_as_it_is_typed(void **state)
{
    g_autoptr(TarnGraph) project = test_graph(2000, 2000, "%s", foreign);
    g_autoptr(TarnGraph) small = tarn_graph_copy(project);
    small->world.samples = (TarnGrid){65, 65};
    driver_open(NULL);
    tarn_window_edit(ui, tarn_document_new(tarn_graph_seal(small)), "Foreign");
    answer(NULL, "Return"); /* the default is no */
    WAIT_FOR(has_problem("own", "--trust"));
    settle();
    assert_null(tarn_session_thumbnail(ui->session, g_intern_string("own")));

    /* Typing is no way round the question. */
    click(point_of_card("own"));
    click(point_in(shown("code"), 0.9, 0.9));
    xdo("key space");
    pump(500);
    assert_true(tarn_kernel_awaits_consent(tarn_graph_find(graph(), "own")));
    click_widget(NULL, "run-code");
    WAIT_FOR(tarn_session_thumbnail(ui->session, g_intern_string("own")));

    /* A name that is half typed loses its wire, and gets it back. */
    click(point_in(shown("code"), 0.9, 0.9));
    xdo("key ctrl+End BackSpace");
    WAIT_FOR(!*source_of("own", "rock"));
    xdo("key k Return plus x");
    WAIT_FOR(has_problem("own", "Line 4: “x”"));
    assert_string_equal(source_of("own", "rock"), "land");
    xdo("key BackSpace 7");
    WAIT_FOR(!tarn_session_problem(ui->session, g_intern_string("own")));
    assert_near(tarn_node_number(tarn_graph_find(graph(), "own"), "gain"), 0.5, 0);

    click_widget(NULL, "save-kernel");
    answer("Halver", "Return");
    click(point_in(ui->canvas->area, 0.05, 0.8));
    search("Tab", "Halver");
    WAIT_FOR(tarn_graph_count(graph()) == 4);
    assert_near(tarn_node_number(tarn_session_active(ui->session), "gain"), 0.5, 0);
    assert_false(tarn_kernel_awaits_consent(tarn_session_active(ui->session)));
}

static void a_gradient_is_taken_from_a_photograph(void **state)
{
    driver_open(JSON({"id": "land", "type": "noise", "position": [0, 0]},
        {"id": "map", "type": "gradient_map", "inputs": {"terrain": "land"}, "position": [260, 0]}));
    g_autofree char *photo =
        g_build_filename(g_getenv("TARN_SOURCE"), "app/pictures/dune-sea.jpg", NULL);
    click(point_of_card("map"));
    click_widget(NULL, "photo");
    answer(photo, "Return");
    WAIT_FOR(tarn_value_length(tarn_node_value(tarn_graph_find(graph(), "map"), "gradient")) == 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(code_waits_for_consent_and_then_compiles_as_it_is_typed),
        WINDOW_TEST(a_gradient_is_taken_from_a_photograph),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
