/* The steps of real jobs in the layer view, and the defaults that they lean on. */
#include "tests/window/driver.h"

#include "app/window/picker.h"
#include "core/build/materials.h"
#include "core/layers/defaults.h"

/* clang-format off */
static const char outlines[] = JSON({"type": "FeatureCollection", "units": "world metres", "features": [
    {"type": "Feature", "properties": {"golf": "green"},
     "geometry": {"type": "Polygon", "coordinates": [[[500, 500], [1500, 500], [1500, 1500], [500, 500]]]}},
    {"type": "Feature", "properties": {"golf": "bunker"},
     "geometry": {"type": "Polygon", "coordinates": [[[2500, 500], [3500, 500], [3500, 1500], [2500, 500]]]}},
    {"type": "Feature", "properties": {"golf": "cartpath"},
     "geometry": {"type": "LineString", "coordinates": [[500, 3000], [3500, 3000]]}}]});

static const char plain[] = JSON(
    {"id": "land", "type": "constant", "params": {"value": 20}, "position": [0, 0]},
    {"id": "height", "type": "output", "inputs": {"in": "land"}, "position": [260, 0]});
/* clang-format on */

static void open_with(const char *more)
{
    g_autofree char *nodes = g_strjoin(",", plain, more, NULL);
    driver_open(nodes);
}

static void open_with_outlines(void)
{
    g_autofree char *path = g_canonicalize_filename("hole.geojson", NULL);
    test_write_file(path, outlines);
    g_autofree char *node =
        g_strdup_printf(JSON({"id": "map", "type": "import_vector", "params": {"path": "%s"}, "position": [520, 0]}), path);
    open_with(node);
}

static void show_layers(void)
{
    xdo("key ctrl+l");
    WAIT_FOR(ui->layers->lines->len);
    move_to(point_in(ui->layers->widget, 0.75, 0.9)); /* the keys follow it */
}

static const TarnNode *node_of(const char *id)
{
    return tarn_graph_find(graph(), id);
}

static const char *add_material(const char *name)
{
    xdo("key n");
    answer(name, "Return");
    WAIT_FOR(*active_id() && g_strcmp0(node_of(active_id())->name, name) == 0);
    settle();
    return active_id();
}

static bool is_searching_for(const char *prompt)
{
    GtkWidget *focus = gtk_window_get_focus(ui->window);
    GtkWidget *entry = focus && gtk_widget_get_mapped(focus)
                           ? gtk_widget_get_ancestor(focus, GTK_TYPE_SEARCH_ENTRY)
                           : NULL;
    g_autofree char *shown = NULL;
    if (entry)
        g_object_get(entry, "placeholder-text", &shown, NULL);
    return entry && g_str_equal(shown ? shown : "", prompt);
}

static const char *selected_value(const char *reader, const char *port)
{
    WAIT_FOR(*source_of(reader, port));
    return tarn_node_text(node_of(source_of(reader, port)), "value");
}

static void outlines_become_materials_and_relief(void **state)
{
    open_with_outlines();
    show_layers();
    const char *rough = add_material("Rough");
    assert_false(gtk_widget_get_visible(ui->viewport->message));
    click_widget(NULL, "Make it the base");
    WAIT_FOR(tarn_node_number(node_of(rough), "base") != 0);

    const char *bunker = add_material("Bunker");
    assert_null(widget_called(ui->session->window, "Make it the base"));
    xdo("key a");
    WAIT_FOR(is_searching_for(""));
    xdo("key Return");
    WAIT_FOR(*source_of(bunker, "in"));
    assert_string_equal(selected_value(source_of(bunker, "in"), "shapes"), "bunker");

    xdo("key Escape a");
    WAIT_FOR(is_searching_for(""));
    xdo("type edge_profile");
    xdo("key Return");
    WAIT_FOR(is_searching_for("Which shapes?"));
    settle();
    assert_near(ui->session->scene->height->high, 20, 0); /* the land is still there */
    choose("cartpath");
    assert_string_equal(selected_value(source_of("height", "in"), "shapes"), "cartpath");
    WAIT_FOR(gtk_window_get_focus(ui->window) == ui->layers->keys);
}

static void collect_picks(GtkWidget *widget, GHashTable *values)
{
    const TarnPick *pick = g_object_get_data(G_OBJECT(widget), "pick");
    if (pick)
        g_hash_table_add(values, pick->value);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect_picks(child, values);
}

static bool takes(const TarnNodeType *type, TarnDataType wire)
{
    for (int i = 0; i < type->input_count; i++)
        if (type->inputs[i].type == wire || type->inputs[i].type == TARN_DATA_SHAPES ||
            type->inputs[i].type == TARN_DATA_EVERY)
            return true;
    return type->role == TARN_ROLE_RASTER;
}

static void a_dropped_wire_of_shapes_offers_every_node_that_takes_it(void **state)
{
    open_with_outlines();
    const GPtrArray *types = tarn_registry_list();
    for (const TarnPort *port = node_of("map")->type->outputs; port->key; port++) {
        drag(point_of_socket("map", port->key, true), point_in(ui->canvas->area, 0.5, 0.93));
        WAIT_FOR(is_searching_for(""));
        g_autoptr(GHashTable) offered = g_hash_table_new(g_str_hash, g_str_equal);
        collect_picks(gtk_widget_get_ancestor(gtk_window_get_focus(ui->window), GTK_TYPE_POPOVER),
                      offered);
        for (guint i = 0; i < types->len; i++) {
            const TarnNodeType *type = types->pdata[i];
            if (!tarn_type_structure(type) &&
                takes(type, port->type) != (bool)g_hash_table_contains(offered, type->key))
                test_fail("%s and a wire of %s", type->key, port->key);
        }
        choose("output");
        WAIT_FOR(g_str_equal(source_of(active_id(), "in"), "map"));
        assert_true(tarn_node_is_raster(node_of(active_id()), TARN_RASTER_SHAPES));
        xdo("key ctrl+z");
        WAIT_FOR(!*active_id());
        move_to(point_in(ui->viewport->solid.area, 0.5, 0.5)); /* where no tooltip is due */
    }
}

static int place_of(const char *material)
{
    g_autoptr(TarnMaterials) materials = tarn_materials_new(graph(), NULL);
    return tarn_materials_index(materials, g_intern_string(material));
}

static Point point_of_row(const char *id)
{
    WAIT_FOR(layer_panel_line(ui->layers, id));
    return point_in(layer_panel_line(ui->layers, id)->widget, 0.4, 0.5);
}

static void materials_are_reordered_in_the_list(void **state)
{
    open_with(
        JSON({"id": "a", "type": "output", "inputs": {"in": "land"}, "params": {"role": "material"}},
                   {"id": "b", "type": "output", "inputs": {"in": "land"}, "params": {"role": "material"}},
                   {"id": "c", "type": "output", "inputs": {"in": "land"}, "params": {"role": "material"}}));
    show_layers();
    drag(point_of_row("a"), point_of_row("c"));
    WAIT_FOR(place_of("a") == 3);
    assert_int_equal(place_of("c"), 2);
    assert_int_equal(place_of("b"), 1);
    xdo("key alt+Down");
    WAIT_FOR(place_of("a") == 2);
    assert_int_equal(place_of(add_material("Newest")), 4);
}

static void two_roads_are_told_apart_and_share_a_material(void **state)
{
    open_with(NULL);
    show_layers();
    search("a", "road");
    search("a", "road");
    assert_string_equal(tarn_node_title(node_of(active_id())), "Road 2");
    const char *asphalt = add_material("Asphalt");
    xdo("key a");
    WAIT_FOR(is_searching_for(""));
    xdo("key Return"); /* its name suggests a road's surface */
    WAIT_FOR(*source_of(asphalt, "in"));
    assert_string_equal(tarn_node_link(node_of(source_of(asphalt, "in")), "source")->from_port,
                        "surface");
    search("a", "roadsurface");
    const char *upper = source_of(asphalt, "in");
    assert_string_equal(tarn_node_text(node_of(upper), "blend"), "max");
    assert_string_not_equal(source_of(upper, "source"),
                            source_of(source_of(upper, "in"), "source"));
    assert_false(tarn_slot_kind_suits(TARN_SLOT_MASK, tarn_registry_find("road", 0)));
    search("a", "lowered"); /* a word that only the help has */
    assert_string_equal(tarn_node_link(node_of(active_id()), "source")->from_port, "cut");
}

static void the_map_shows_rivers(void **state)
{
    driver_open(JSON({"id": "land", "type": "noise", "params": {"base_m": 100, "height_m": 200}},
                     {"id": "stream", "type": "river", "inputs": {"in": "land"}, "params": {"grid": 65, "width_m": 80}},
                     {"id": "height", "type": "output", "inputs": {"in": "stream"}}));
    switch_to_map();
    int width = gtk_widget_get_width(shown_pane()->area);
    int height = gtk_widget_get_height(shown_pane()->area);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cr = cairo_create(surface);
    pane_draw_map(shown_pane(), cr);
    cairo_destroy(cr);
    const uint32_t *pixels = (void *)cairo_image_surface_get_data(surface);
    int blue = 0;
    for (int i = 0; i < width * height; i++)
        blue += (pixels[i] & 255) > (pixels[i] >> 16 & 255) + 40;
    cairo_surface_destroy(surface);
    assert_in_range(blue, 200, height * height / 2);
}

static double slider_end(const TarnGraph *sealed, const char *id, const char *key)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(sealed);
    const TarnRow *row = tarn_layers_row(layers, id);
    const TarnParam *param = tarn_type_param(row->node->type, key);
    double span[2];
    return tarn_suited_slider(layers, row, param, span) ? span[1] : param->slider[1];
}

static void defaults_and_sliders_suit_a_small_world(void **state)
{
    g_autoptr(TarnGraph) small =
        test_graph(2048, 2048,
                   JSON({"id": "peak", "type": "mountain"}, {"id": "way", "type": "road"},
             {"id": "steep", "type": "slope", "inputs": {"terrain": "peak"}},
             {"id": "patches", "type": "noise", "params": {"height_m": 1}},
             {"id": "moss", "type": "output", "inputs": {"in": "patches"}, "params": {"role": "material"}}));
    const TarnParam *height = tarn_type_param(tarn_registry_find("mountain", 0), "height_m");
    const TarnParam *bridge = tarn_type_param(tarn_registry_find("road", 0), "max_bridge_m");
    assert_near(slider_end(small, "peak", "height_m"), height->slider[1], 0);
    assert_near(slider_end(small, "way", "max_bridge_m"), bridge->slider[1], 0);
    assert_near(slider_end(small, "patches", "height_m"), 4, 0);

    g_autoptr(TarnGraph) edited = tarn_graph_copy(small);
    tarn_edit_suit_to_world(edited, "peak");
    tarn_edit_suit_to_world(edited, "steep");
    assert_near(tarn_node_number(tarn_graph_find(edited, "peak"), "height_m"), height->initial / 4,
                0);
    assert_near(tarn_node_number(tarn_graph_find(edited, "steep"), "scale_m"), 4, 0);
    assert_near(slider_end(tarn_graph_seal(edited), "peak", "height_m"), height->slider[1] / 4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_and_sliders_suit_a_small_world),
        WINDOW_TEST(outlines_become_materials_and_relief),
        WINDOW_TEST(a_dropped_wire_of_shapes_offers_every_node_that_takes_it),
        WINDOW_TEST(materials_are_reordered_in_the_list),
        WINDOW_TEST(the_map_shows_rivers),
        WINDOW_TEST(two_roads_are_told_apart_and_share_a_material),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
