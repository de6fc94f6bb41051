/* What must hold for every registered node type. A new type is tested without a word here. */
#include "tests/support.h"

#include "core/geometry/bezier.h"
#include "core/graph/analysis.h"
#include "core/manual/reference.h"

/* Simulations run on a small grid, so that a modest request reaches their local levels too. */
enum { SMALL_GRID = 33, LARGEST_TESTED_GRID = 129 };

static const TarnGrid odd_size = {101, 77};

static void change(TarnGraph **graph, const char *key, GVariant *value)
{
    g_autoptr(GError) error = NULL;
    TarnGraph *copy = tarn_graph_copy(*graph);
    tarn_edit_set_param(copy, "it", key, value, &error);
    assert_no_error(error);
    test_replace(graph, copy);
}

static void write_heightmap(const char *path, int salt)
{
    uint16_t samples[20 * 20];
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        samples[i] =
            (uint16_t)(30000 + 9000 * sin((double)(i % 20) / 3 + salt) * cos((double)i / 70));
    assert_true(g_file_set_contents(path, (char *)samples, sizeof samples, NULL));
}

static void write_vectors(const char *path, int north_m)
{
    g_autofree char *json = g_strdup_printf(JSON({"type": "GeometryCollection", "geometries": [
        {"type": "LineString", "coordinates": [[900, %d], [2400, 2000]]},
        {"type": "Polygon", "coordinates": [[[300, 400], [1900, 300], [1500, 1700], [300, 400]]]},
        {"type": "Point", "coordinates": [1200, 1300]}]}),
                                               north_m);
    test_write_file(path, json);
}

static bool reads_vectors(const TarnNodeType *type)
{
    return tarn_data_type_is_vector(type->outputs[0].type);
}

/* Two roads that meet, a field with a hole, and some points. */
static int sample_shapes(TarnDataType type)
{
    TarnShapes *shapes = tarn_shapes_new(type);
    if (type == TARN_DATA_PATHS) {
        TarnKnot knots[] = {{{900, 700, 300}, .width_m = 60},
                            {{2400, 2000, 380}, .width_m = 90},
                            {{4300, 2300, 350}, .width_m = 60}};
        tarn_path_smooth(knots, 3);
        g_autoptr(GVariant) road = tarn_json_parse(JSON({"type": "road"}), -1, NULL);
        tarn_shapes_add_path(shapes, "a", road, knots, 3);
        tarn_shapes_add_path(shapes, "b", road,
                             (TarnKnot[]){knots[1], {{2000, 3300, 420}, .width_m = 40}}, 2);
    } else if (type == TARN_DATA_AREAS) {
        tarn_shapes_add_area(shapes, "a", NULL);
        tarn_shapes_add_ring(
            shapes, (TarnCorner[]){{300, 400}, {1900, 300}, {1500, 1700}, {400, 1500}}, 4, false);
        tarn_shapes_add_ring(shapes, (TarnCorner[]){{800, 800}, {1200, 800}, {1000, 1200}}, 3,
                             true);
    } else {
        TarnInstance point = TARN_PLAIN_INSTANCE;
        point.kind = tarn_shapes_add_kind(shapes, "place", NULL, NULL);
        for (; point.id < 3; point.id++) {
            point.at[0] = 1500 + 900 * point.id;
            point.at[1] = 1400 + 700 * (point.id % 2);
            tarn_shapes_add_instance(shapes, &point);
        }
    }
    return test_shapes(shapes);
}

/* What some types need in order to give a result here, or to give it quickly. */
static const char *const own_settings[][2] = {
    {"scatter", "it.spacing_m=150"},
    {"settlement", "it.center=[2500,1900] it.radius_m=200 it.min_depth_m=2"},
};

/* The node, called "it". With every, its optional inputs are wired too. */
static TarnGraph *wire_up(const TarnNodeType *type, bool every, bool colour)
{
    static int shapes[3] = {-1};
    for (unsigned i = 0; i < 3 && !shapes[2]; i++)
        shapes[i] = sample_shapes(TARN_DATA_PATHS + i);
    g_autoptr(TarnGraph) base = test_graph(
        5000, 3800,
        JSON({"id": "land", "type": "noise", "params": {"feature_m": 1500, "height_m": 1400, "base_m": -350, "octaves": 5}},
             {"id": "patches", "type": "noise", "params": {"seed": 5, "feature_m": 900, "height_m": 1, "octaves": 3}},
             {"id": "paint", "type": "gradient_map", "inputs": {"terrain": "land"}},
             {"id": "paths", "type": "_paths", "params": {"which": %d}},
             {"id": "areas", "type": "_areas", "params": {"which": %d}},
             {"id": "points", "type": "_points", "params": {"which": %d}}), shapes[0],
                   shapes[1], shapes[2]);
    TarnGraph *graph = tarn_graph_copy(base);
    assert_true(tarn_graph_add(graph, tarn_node_new("it", type->key, type->version), NULL));
    g_autoptr(GError) error = NULL;
    for (const TarnPort *port = type->inputs; port->key; port++) {
        bool main = g_str_equal(port->key, "in") || g_str_equal(port->key, "terrain");
        const char *source = main ? "land" : "patches";
        if (port->type == TARN_DATA_COLOUR || (port->type == TARN_DATA_ANY && colour))
            source = "paint";
        if (tarn_data_type_is_vector(port->type))
            source = port->type == TARN_DATA_SHAPES ? "paths" : tarn_data_type_name(port->type);
        if (every || !(port->optional || port->drives))
            tarn_edit_connect(graph, source, NULL, "it", port->key, &error);
        assert_no_error(error);
    }
    tarn_graph_seal(graph);
    write_heightmap("first.r16", 0);
    write_vectors("first.geojson", 700);
    write_vectors("second.geojson", 900);
    for (size_t i = 0; i < G_N_ELEMENTS(own_settings); i++) {
        g_auto(GStrv) settings = g_strsplit(own_settings[i][1], " ", -1);
        for (char **one = settings; *one && g_str_equal(own_settings[i][0], type->key); one++)
            test_set(&graph, "%s", *one);
    }
    for (const TarnParam *param = type->params; param->key; param++) {
        if (param->type == TARN_PARAM_FILE && g_str_equal(param->key, "path"))
            change(&graph, param->key,
                   g_variant_new_string(reads_vectors(type) ? "first.geojson" : "first.r16"));
        if (param->type == TARN_PARAM_POSITIONS)
            test_set(&graph, "it.%s=[[2000, 1700], [2900, 2100]]", param->key);
        if (g_str_equal(param->key, "grid"))
            change(&graph, param->key, tarn_value_number(MAX(SMALL_GRID, param->range[0])));
    }
    return graph;
}

/* All the numbers that place some shapes, to be checked and compared as samples are. */
static TestField *numbers_of(const TarnShapes *shapes)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(float));
    g_array_append_vals(numbers, &(float){(float)shapes->features->len}, 1);
    for (guint i = 0; i < shapes->knots->len; i++) {
        const TarnKnot *knot = &g_array_index(shapes->knots, TarnKnot, i);
        for (int axis = 0; axis < 3; axis++)
            g_array_append_vals(numbers,
                                (float[]){(float)knot->at[axis], (float)knot->before[axis],
                                          (float)knot->after[axis], knot->width_m},
                                4);
    }
    for (guint i = 0; i < shapes->corners->len; i++) {
        TarnCorner corner = g_array_index(shapes->corners, TarnCorner, i);
        g_array_append_vals(numbers, (float[]){(float)corner.x, (float)corner.y}, 2);
    }
    for (guint i = 0; i < shapes->instances->len; i++) {
        const TarnInstance *point = tarn_shapes_instance(shapes, i);
        for (int axis = 0; axis < 3; axis++)
            g_array_append_vals(
                numbers,
                (float[]){(float)point->at[axis], point->rotation[axis], point->scale[axis]}, 3);
    }
    TestField *field = g_new(TestField, 1);
    *field = (TestField){{(int)numbers->len, 1}, .planes = 1};
    field->samples = (float *)(void *)g_array_free(numbers, FALSE);
    return field;
}

/* A node that reads a file or searches may find that its settings do not suit, and say so. */
static bool may_refuse(const TarnNodeType *type, const char *what, const GError *error)
{
    bool searches = false;
    for (const TarnPort *port = type->outputs; port->key; port++)
        searches |= tarn_data_type_is_vector(port->type);
    return (type->load || searches || type->role == TARN_ROLE_RASTER) &&
           !g_str_equal(what, "defaults") && g_str_has_prefix(error->message, "Node it: ");
}

/* A TestField for each plane or product of all the outputs. */
static GPtrArray *evaluate(const TarnGraph *graph, TarnGrid grid, int tile, GError **error)
{
    const TarnNodeType *type = tarn_graph_find(graph, "it")->type;
    g_autofree TarnPortName *ports = g_new(TarnPortName, (size_t)type->output_count);
    for (int i = 0; i < type->output_count; i++)
        ports[i] = (TarnPortName){"it", type->outputs[i].key};
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, ports, type->output_count, grid, error);
    if (!recipe)
        return NULL;
    guint count = recipe->targets->len;
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func((GDestroyNotify)test_field_free);
    g_autofree float **planes = g_new(float *, count);
    g_autofree TarnResource **products = g_new0(TarnResource *, count);
    for (guint i = 0; i < count; i++) {
        TestField field = {grid, .planes = 1,
                           .samples = planes[i] = g_new0(float, tarn_grid_count(grid))};
        g_ptr_array_add(fields, g_memdup2(&field, sizeof field));
    }
    TarnRequest request = {.results = planes, .products = products, .tile = tile};
    bool done = tarn_engine_run(test_engine(), recipe, &request, error);
    for (guint i = 0; i < count; i++) {
        g_autoptr(TarnResource) product = products[i];
        if (product) {
            test_field_free(fields->pdata[i]);
            fields->pdata[i] = numbers_of(product->data);
        }
    }
    return done ? g_steal_pointer(&fields) : NULL;
}

static const char *output_of_plane(const TarnGraph *graph, guint plane)
{
    const TarnPort *port = tarn_graph_find(graph, "it")->type->outputs;
    for (int left = (int)plane;
         (left -= tarn_data_type_planes(tarn_graph_output_type(graph, "it", port->key))) >= 0;)
        port++;
    return port->key;
}

static void assert_finite(const TarnGraph *graph, TarnGrid grid, const char *what)
{
    const TarnNodeType *type = tarn_graph_find(graph, "it")->type;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) fields = evaluate(graph, grid, 0, &error);
    if (!fields && !may_refuse(type, what, error))
        test_fail("%s with %s: %s", type->key, what, error->message);
    for (guint k = 0; fields && k < fields->len; k++) {
        const TestField *field = fields->pdata[k];
        for (size_t i = 0; i < test_count(field); i++)
            if (!isfinite(field->samples[i]))
                test_fail("%s.%s is %g at sample %zu of %d × %d, with %s", type->key,
                          output_of_plane(graph, k), field->samples[i], i, grid.width, grid.height,
                          what);
    }
}

static void assert_same_when_fresh(const TarnGraph *graph, const GPtrArray *expected, int tile,
                                   const char *how, const char *what)
{
    tarn_engine_clear_cache(test_engine());
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) fields = evaluate(graph, odd_size, tile, &error);
    assert_no_error(error);
    for (guint k = 0; k < fields->len; k++)
        if (!test_identical(fields->pdata[k], expected->pdata[k]))
            test_fail("%s.%s differs %s, with %s", tarn_graph_find(graph, "it")->type_key,
                      output_of_plane(graph, k), how, what);
}

/* The values at the ends of a parameter's range; for other kinds, each choice or another value. */
static GPtrArray *extremes(const TarnParam *param)
{
    static const char *const others[TARN_PARAM_TABLE + 1] = {
        [TARN_PARAM_SEED] = "[0, 4294967295]",
        [TARN_PARAM_TOGGLE] = "[false, true]",
        [TARN_PARAM_TEXT] = "[\"\", \"0.5\"]",
        [TARN_PARAM_FILE] = "[\"second.r16\", \"second.geojson\"]",
        [TARN_PARAM_POSITION] = "[[-1e9, -1e9], [1e9, 1e9], [2500, 1900]]",
        [TARN_PARAM_POSITIONS] = "[[], [[-1e9, 1e9], [0, 0]], [[2500, 1900], [2500, 1900]]]",
        [TARN_PARAM_COLOUR] = "[\"#000000\", \"#ffffff\"]",
        [TARN_PARAM_CURVE] = "[[[0, 1], [0, 0]], [[0, 0], [0.5, 1], [0.5, 0], [1, 1]]]",
        [TARN_PARAM_GRADIENT] = "[[[1, \"#000000\"], [1, \"#ffffff\"]]]",
        [TARN_PARAM_TABLE] = "[[], [{\"id\": \"a\"}, {\"id\": \"b\"}]]",
    };
    write_heightmap("second.r16", 1);
    GPtrArray *values = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    g_autoptr(GVariant) list =
        others[param->type] ? tarn_json_parse(others[param->type], -1, NULL) : NULL;
    for (size_t i = 0; i < tarn_value_length(list); i++)
        g_ptr_array_add(values, g_variant_ref(tarn_list_get(list, i)));
    for (const TarnChoice *choice = param->choices; choice && choice->key; choice++)
        g_ptr_array_add(values, g_variant_ref_sink(g_variant_new_string(choice->key)));
    for (int end = 0; end < 2 && param->type <= TARN_PARAM_INTEGER; end++) {
        double value = g_str_equal(param->key, "grid") ? MIN(param->range[end], LARGEST_TESTED_GRID)
                                                       : param->range[end];
        g_ptr_array_add(values, g_variant_ref_sink(tarn_value_number(value)));
    }
    return values;
}

/* A copy of the graph in which the parameter matters. */
static TarnGraph *showing(const TarnGraph *graph, const TarnParam *param)
{
    TarnGraph *shown = tarn_graph_ref(graph);
    if (param->shown_if) {
        g_auto(GStrv) words = g_strsplit_set(param->shown_if, "=|", -1);
        test_set(&shown, "it.%s=%s", words[0], words[1]);
    }
    return shown;
}

static void is_finite_at_the_ends(const TarnNodeType *type)
{
    g_autoptr(TarnGraph) plain = wire_up(type, false, false);
    g_autoptr(TarnGraph) wired = wire_up(type, true, false);
    assert_finite(wired, odd_size, "defaults");
    static const TarnGrid sizes[] = {{2, 2}, {3, 40}, {64, 64}, {47, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        assert_finite(plain, sizes[i], "defaults");
    for (int i = 0; i < type->own_param_count; i++) {
        g_autoptr(GPtrArray) values = extremes(&type->params[i]);
        g_autoptr(TarnGraph) graph = showing(plain, &type->params[i]);
        for (guint k = 0; k < values->len; k++) {
            change(&graph, type->params[i].key, values->pdata[k]);
            g_autofree char *json = tarn_json_print(values->pdata[k]);
            g_autofree char *what = g_strdup_printf("%s=%s", type->params[i].key, json);
            assert_finite(graph, (TarnGrid){41, 30}, what);
        }
    }
}

/* The tiles are a second run, so they show too that two runs are equal. */
static void assert_tiles_equal_the_whole(const TarnGraph *graph, const char *what)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) whole = evaluate(graph, odd_size, 0, &error);
    if (whole)
        assert_same_when_fresh(graph, whole, 37, "in tiles", what);
    else if (!may_refuse(tarn_graph_find(graph, "it")->type, what, error))
        test_fail("%s", error->message);
}

static void is_repeatable_and_tiles(const TarnNodeType *type)
{
    g_autoptr(TarnGraph) wired = wire_up(type, true, false);
    assert_tiles_equal_the_whole(wired, "defaults");
    if (type->outputs[0].type == TARN_DATA_ANY && type->role != TARN_ROLE_RASTER) {
        g_autoptr(TarnGraph) coloured = wire_up(type, true, true);
        assert_int_equal(tarn_graph_output_type(coloured, "it", NULL), TARN_DATA_COLOUR);
        assert_tiles_equal_the_whole(coloured, "colour");
    }
    for (int i = 0; i < type->own_param_count; i++) {
        const TarnParam *param = &type->params[i];
        g_autoptr(TarnGraph) graph = showing(wired, param);
        for (const TarnChoice *choice = param->choices; choice && choice->key; choice++) {
            change(&graph, param->key, g_variant_new_string(choice->key));
            assert_tiles_equal_the_whole(graph, choice->key);
        }
    }
}

/* A dab beneath each of its rasters moves, which tries how far each footprint says that it spreads.
 */
static void patches_as_it_evaluates(const TarnNodeType *type)
{
    g_autoptr(TarnGraph) wired = wire_up(type, true, false);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(wired);
    for (int i = 0; i < tarn_graph_count(wired); i++) {
        const TarnNode *reader = tarn_graph_at(wired, i);
        for (guint k = 0; k < reader->links->len; k++) {
            const TarnLink *link = tarn_node_link_at(reader, k);
            if (!g_str_equal(link->from, "land") && !g_str_equal(link->from, "patches"))
                continue;
            g_autofree char *dab = g_strconcat("on_", link->from, NULL);
            if (!tarn_graph_find(graph, dab))
                tarn_edit_connect(graph, link->from, NULL,
                                  tarn_edit_add_node(graph, "_dab", dab, NULL), "in", NULL);
            assert_true(tarn_edit_connect(graph, dab, NULL, reader->id, link->port, NULL));
        }
    }
    tarn_graph_seal(graph);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) before = evaluate(graph, odd_size, 0, &error);
    assert_no_error(error);
    test_set(&graph, "on_land.center=[1700, 1350]");
    if (tarn_graph_find(graph, "on_patches"))
        test_set(&graph, "on_patches.center=[3100, 2150]");
    g_autoptr(GPtrArray) patched = evaluate(graph, odd_size, 0, &error);
    assert_no_error(error);
    assert_same_when_fresh(graph, patched, 0, "when patched", "defaults");
}

/* Of all its outputs together. Zero if it cannot be evaluated. */
static TarnKey key_of(const TarnGraph *graph)
{
    const TarnNodeType *type = tarn_graph_find(graph, "it")->type;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    TarnKey key = {0};
    for (const TarnPort *port = type->outputs; port->key; port++) {
        g_autoptr(TarnRecipe) recipe = tarn_recipe_new(snapshot, &(TarnPortName){"it", port->key},
                                                       1, (TarnGrid){257, 196}, NULL);
        for (guint i = 0; recipe && i < recipe->targets->len; i++) {
            TarnKey part = tarn_recipe_plane_key(recipe, tarn_recipe_target(recipe, i));
            key = tarn_key_add(key, &part, sizeof part);
        }
    }
    return key;
}

static bool changes_the_key(const TarnGraph *base, const TarnParam *param)
{
    g_autoptr(TarnGraph) graph = showing(base, param);
    TarnKey before = key_of(graph);
    g_autoptr(GPtrArray) values = extremes(param);
    for (guint k = 0; k < values->len; k++) {
        change(&graph, param->key, values->pdata[k]);
        TarnKey after = key_of(graph);
        if (!tarn_key_equal(&before, &after))
            return true;
    }
    return false;
}

static void has_a_key_that_covers_each_parameter(const TarnNodeType *type)
{
    g_autoptr(TarnGraph) wired = wire_up(type, true, false);
    g_autoptr(TarnGraph) plain = wire_up(type, false, false); /* where no wire drives a number */
    /* An output passes its input on untouched; its role only says how that is written. */
    for (const TarnParam *param = type->params; param->key && type->role != TARN_ROLE_RASTER;
         param++)
        if (!changes_the_key(wired, param) && !changes_the_key(plain, param))
            test_fail("%s.%s does not change the key", type->key, param->key);
}

static void is_described(const TarnNodeType *type)
{
    assert_true(type->label && type->help && type->family);
    for (const TarnParam *param = type->params; param->key; param++) {
        g_autoptr(GError) error = NULL;
        assert_true(param->label && param->help && tarn_param_default(param));
        assert_ptr_equal(tarn_type_param(type, param->key), param);
        tarn_param_check(param, tarn_param_default(param), &error);
        assert_no_error(error);
        if (param->slider[0] != param->slider[1])
            assert_true(param->slider[0] >= param->range[0] && param->slider[1] <= param->range[1]);
        if (param->logarithmic)
            assert_true(MAX(param->slider[0], param->range[0]) > 0);
    }
    for (const TarnPort *port = type->inputs; port->key; port++)
        assert_true(port->label && port->help);
    for (const TarnPort *port = type->outputs; port && port->key; port++)
        assert_true(port->label && port->help);
    for (const TarnPreset *preset = type->presets; preset && preset->key; preset++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, &error);
        g_autoptr(TarnGraph) graph = tarn_graph_new();
        assert_no_error(error);
        tarn_edit_apply_preset(graph, tarn_edit_add_node(graph, type->key, NULL, NULL), values,
                               &error);
        assert_no_error(error);
    }
}

static void test_type(void **state)
{
    const TarnNodeType *type = *state;
    is_described(type);
    if (type->output_count == 0)
        return;
    has_a_key_that_covers_each_parameter(type);
    is_finite_at_the_ends(type);
    is_repeatable_and_tiles(type);
    patches_as_it_evaluates(type);
}

static void the_reference_heads_each_family_once(void **state)
{
    g_autofree char *page = tarn_reference_whole();
    g_auto(GStrv) lines = g_strsplit(page, "\n", -1);
    g_autoptr(GHashTable) headings = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "## ") && !g_hash_table_add(headings, *line))
            test_fail("%s comes twice", *line);
    assert_true(g_hash_table_contains(headings, "## Filters"));
}

int main(void)
{
    test_init();
    GPtrArray *types = tarn_registry_every_version();
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(struct CMUnitTest));
    struct CMUnitTest reference = cmocka_unit_test(the_reference_heads_each_family_once);
    g_array_append_val(tests, reference);
    for (guint i = 0; i < types->len; i++) {
        TarnNodeType *type = types->pdata[i];
        struct CMUnitTest test = {type->key, test_type, .initial_state = type};
        if (!tarn_type_is_internal(type))
            g_array_append_val(tests, test);
    }
    return _cmocka_run_group_tests("every node", (struct CMUnitTest *)(void *)tests->data,
                                   tests->len, NULL, NULL);
}
