/* The biome table: its look-up, fine and coarse, and painting it. */
#include "tests/support.h"

#include "core/build/materials.h"
#include "core/document/json_form.h"
#include "core/document/merge.h"
#include "nodes/climate/stroke.h"
#include "nodes/climate/wiring.h"

static const BiomeBrush red = {{{255, 0, 0}, 255, BIOME_OTHER, 12}, BIOME_PAINTS_ALL, 1};

static TarnGraph *dress(TestSurface land, TestSurface temperature, TestSurface humidity)
{
    return test_graph(1270, 1270,
                      JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "warm", "type": "_surface", "params": {"which": %d}},
             {"id": "damp", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "biome", "params": {"mottling": 0, "grid": 65},
              "inputs": {"terrain": "land", "temperature": "warm", "humidity": "damp"}}),
                               test_surface(land), test_surface(temperature),
                               test_surface(humidity));
}

static double plain(double x, double y)
{
    return 100;
}

static double cliff(double x, double y)
{
    return 100 + 5 * x;
}

/* With 128 samples a side, these put each sample in the middle of its own cell. */
static double every_temperature(double x, double y)
{
    return biome_temperature_c(x / 10 + 0.5);
}

static double every_humidity(double x, double y)
{
    return (127.5 - y / 10) / BIOME_SIDE;
}

static void assert_shows(const TarnGraph *graph, const BiomeCell *cells)
{
    g_autoptr(TestField) colour = test_evaluate(graph, "it", BIOME_SIDE, BIOME_SIDE);
    g_autoptr(TestField) trees = test_evaluate(graph, "it.trees", BIOME_SIDE, BIOME_SIDE);
    g_autoptr(TestField) sets = test_evaluate(graph, "it.scatter", BIOME_SIDE, BIOME_SIDE);
    for (int i = 0; i < BIOME_CELLS; i++) {
        for (int c = 0; c < 3; c++)
            assert_near(255 * colour->samples[c * BIOME_CELLS + i], cells[i].colour[c], 0.1);
        assert_near(255 * trees->samples[i], cells[i].trees, 0.1);
        assert_near(sets->samples[i], cells[i].scatter, 0);
    }
    for (int material = 0; material < BIOME_MATERIALS; material++) {
        g_autofree char *port = g_strconcat("it.", tarn_biome_materials[material].key, NULL);
        g_autoptr(TestField) mask = test_evaluate(graph, port, BIOME_SIDE, BIOME_SIDE);
        for (int i = 0; i < BIOME_CELLS; i++)
            assert_near(mask->samples[i], cells[i].material == material, 1e-3);
    }
}

static void each_climate_gets_its_cell(void **state)
{
    static const char *const tables[] = {"earth", "arid", "arctic", "alien"};
    for (int which = 0; which < 4; which++) {
        for (int variant = 0; variant < BIOME_VARIANTS; variant++) {
            g_autoptr(TarnGraph) graph =
                dress(variant ? cliff : plain, every_temperature, every_humidity);
            test_set(&graph, "it.table=%s", tables[which]);
            assert_shows(graph, tarn_biome_shipped_table(which)->cells[variant]);
        }
    }
}

static void nothing_grows_in_the_sea(void **state)
{
    g_autoptr(TarnGraph) graph = dress(plain, every_temperature, every_humidity);
    test_set(&graph, "it.beach_m=200");
    static const char *const ports[] = {"it.sand", "it.trees", "it.scatter", "it.snow"};
    for (int i = 0; i < 4; i++) {
        g_autoptr(TestField) field = test_evaluate(graph, ports[i], 33, 33);
        assert_near(test_summary(field).mean, i == 0, 1e-6);
    }
}

static double stripes(double x, double y)
{
    return lround(x * 64 / 1270) % 2 ? -14 : 11;
}

static double meadow_damp(double x, double y)
{
    return 0.47;
}

static void half_snow_and_half_grass_stays_so_from_afar(void **state)
{
    g_autoptr(TarnGraph) graph = dress(plain, stripes, meadow_damp);
    const BiomeCell *between = tarn_biome_shipped_table(0)->cells[BIOME_FLAT] +
                               biome_cell_index(biome_column(-2.5), 0.47 * BIOME_SIDE);
    assert_int_equal(between->material, BIOME_ROCK);
    static const char *const ports[] = {"it.snow", "it.grass", "it.rock"};
    for (int i = 0; i < 3; i++) {
        g_autoptr(TestField) mask = test_evaluate(graph, ports[i], 9, 9);
        assert_near(test_summary(mask).least, i < 2 ? 0.5 : 0, 1e-4);
        assert_near(test_summary(mask).most, i < 2 ? 0.5 : 0, 1e-4);
    }
}

enum { FINE = 257, RATIO = 8, COARSE = (FINE - 1) / RATIO + 1 };

/* Over the ground that a coarse sample stands for. */
static double average(const TestField *fine, int plane, int column, int row)
{
    double sum = 0;
    for (int y = -RATIO / 2; y <= RATIO / 2; y++)
        for (int x = -RATIO / 2; x <= RATIO / 2; x++)
            sum += (abs(x) < RATIO / 2 ? 1 : 0.5) * (abs(y) < RATIO / 2 ? 1 : 0.5) *
                   test_at(fine, column * RATIO + x, plane * FINE + row * RATIO + y);
    return sum / (RATIO * RATIO);
}

static double error_of(const TestField *coarse, const TestField *fine)
{
    double sum = 0;
    for (int plane = 0; plane < 3; plane++)
        for (int row = 1; row < COARSE - 1; row++)
            for (int column = 1; column < COARSE - 1; column++)
                sum += pow(test_at(coarse, column, plane * COARSE + row) -
                               average(fine, plane, column, row),
                           2);
    return sqrt(sum / (3 * (COARSE - 2) * (COARSE - 2)));
}

static const TestField *averaged[2];

static double averaged_at(int which, double x, double y)
{
    return average(averaged[which], 0, (int)CLAMP(lround(x / 250), 1, COARSE - 2),
                   (int)CLAMP(COARSE - 1 - lround(y / 250), 1, COARSE - 2));
}

static double mean_temperature(double x, double y)
{
    return averaged_at(0, x, y);
}

static double mean_humidity(double x, double y)
{
    return averaged_at(1, x, y);
}

static TarnGraph *mountains(void)
{
    return test_graph(
        8000, 8000,
        JSON({"id": "land", "type": "noise", "params": {"seed": 3, "feature_m": 2500, "height_m": 2200, "base_m": 100}},
             {"id": "air", "type": "climate", "inputs": {"terrain": "land"}, "params": {"grid": 257, "lapse_c": 10}},
             {"id": "it", "type": "biome", "params": {"mottling": 0, "grid": 257},
              "inputs": {"terrain": "land", "temperature": "air", "humidity": "air.humidity"}},
             {"id": "warm", "type": "_surface", "params": {"which": %d}},
             {"id": "damp", "type": "_surface", "params": {"which": %d}},
             {"id": "naive", "type": "biome", "params": {"mottling": 0, "grid": 17, "steep_deg": 90},
              "inputs": {"terrain": "land", "temperature": "warm", "humidity": "damp"}}),
                                  test_surface(mean_temperature), test_surface(mean_humidity));
}

static void assert_far_better(const TarnGraph *graph, const TarnGraph *plain_graph,
                              const char *node)
{
    g_autoptr(TestField) fine = test_evaluate(graph, "it", FINE, FINE);
    g_autoptr(TestField) spread = test_evaluate(graph, "it", COARSE, COARSE);
    g_autoptr(TestField) looked_up = test_evaluate(plain_graph, node, COARSE, COARSE);
    print_message("Colour error over the spread: %.4f; plain: %.4f\n", error_of(spread, fine),
                  error_of(looked_up, fine));
    assert_true(error_of(spread, fine) < error_of(looked_up, fine) / 4);
}

static void a_coarse_map_agrees_with_the_averaged_fine_one(void **state)
{
    g_autoptr(TarnGraph) graph = mountains();
    g_autoptr(TarnGraph) without = tarn_graph_ref(graph);
    test_set(&without, "it.grid=17");
    assert_far_better(graph, without, "it");

    /* A plain look-up does no better for being given the true mean of each sample's climate. */
    g_autoptr(TestField) temperature = test_evaluate(graph, "air", FINE, FINE);
    g_autoptr(TestField) humidity = test_evaluate(graph, "air.humidity", FINE, FINE);
    averaged[0] = temperature;
    averaged[1] = humidity;
    test_set(&graph, "it.steep_deg=90");
    assert_far_better(graph, graph, "naive");
}

static void coarse_tiles_equal_the_whole(void **state)
{
    g_autoptr(TarnGraph) graph = mountains();
    test_assert_same_in_tiles(graph, "it", (TarnGrid){50, 37}, 17);
}

static TarnGraph *painted(const TarnGraph *graph, const BiomeBrush *brush, const BiomeTouch *touch)
{
    g_autofree BiomeEdits *before = tarn_biome_edits_read(tarn_graph_find(graph, "it"), NULL);
    TarnGraph *copy = tarn_graph_copy(graph);
    tarn_biome_edit_put_stroke(copy, "it", before, brush, touch);
    return tarn_graph_seal(copy);
}

static TarnGraph *dabbed(const TarnGraph *graph, const BiomeBrush *brush, double column, double row)
{
    g_autofree BiomeTouch *touch = g_new0(BiomeTouch, 1);
    tarn_biome_touch_chart(touch, BIOME_FLAT, column, row, 6);
    return painted(graph, brush, touch);
}

static BiomeCell cell_of(const TarnGraph *graph, BiomeVariant variant, int column, int row)
{
    g_autofree BiomeTable *table = tarn_biome_table_read(tarn_graph_find(graph, "it"), NULL);
    return table->cells[variant][row * BIOME_SIDE + column];
}

static void assert_cell(BiomeCell cell, BiomeCell expected)
{
    assert_memory_equal(&cell, &expected, sizeof cell);
}

static void strokes_show_are_stored_and_can_be_erased(void **state)
{
    g_autoptr(TarnGraph) graph = dress(plain, every_temperature, every_humidity);
    g_autoptr(TarnGraph) once = dabbed(graph, &red, 64, 80);
    assert_cell(cell_of(once, BIOME_FLAT, 64, 80), red.cell);
    assert_cell(cell_of(once, BIOME_FLAT, 71, 80), cell_of(graph, BIOME_FLAT, 71, 80));
    assert_cell(cell_of(once, BIOME_STEEP, 64, 80), cell_of(graph, BIOME_STEEP, 64, 80));

    g_autofree char *json = tarn_json_form_print(once);
    g_autoptr(TarnGraph) reread = tarn_graph_seal(tarn_json_form_parse(json, -1, NULL));
    g_autofree BiomeTable *table = tarn_biome_table_read(tarn_graph_find(once, "it"), NULL);
    assert_shows(reread, table->cells[BIOME_FLAT]);

    BiomeBrush felling = {.paints = BIOME_PAINTS_TREES, .strength = 0.6};
    g_autoptr(TarnGraph) thinned = dabbed(once, &felling, 64, 80);
    assert_cell(cell_of(thinned, BIOME_FLAT, 64, 80),
                (BiomeCell){{255, 0, 0}, 102, BIOME_OTHER, 12});

    g_autofree BiomeTouch *all = g_new0(BiomeTouch, 1);
    tarn_biome_touch_chart(all, BIOME_FLAT, 64, 80, 20);
    g_autoptr(TarnGraph) erased = painted(
        thinned, &(BiomeBrush){.paints = BIOME_PAINTS_ALL, .strength = 1, .erases = true}, all);
    assert_true(tarn_graph_equal(erased, graph));
}

static void strokes_on_different_climates_merge(void **state)
{
    g_autoptr(TarnGraph) base = dress(plain, every_temperature, every_humidity);
    g_autoptr(TarnGraph) ours = dabbed(base, &red, 40, 40);
    g_autoptr(TarnGraph) theirs = dabbed(base, &red, 88, 88);
    g_autoptr(TarnGraph) merged = tarn_graph_seal(tarn_merge(base, ours, theirs, NULL));
    g_autoptr(TarnGraph) both = dabbed(ours, &red, 88, 88);
    assert_true(tarn_graph_equal(merged, both));
}

static double mirrored(double x, double y)
{
    return fabs(x - 635) / 20;
}

static void a_stroke_on_the_terrain_paints_every_place_with_that_climate(void **state)
{
    g_autoptr(TarnGraph) graph = dress(plain, mirrored, meadow_damp);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(BiomeSurvey) survey =
        tarn_biome_survey_new(test_engine(), snapshot, "it", (TarnRequest){0}, (TarnKey){0}, NULL);
    double total = 0;
    for (int i = 0; i < BIOME_CELLS; i++)
        total += i / BIOME_SIDE == (int)(0.47 * BIOME_SIDE) ? survey->shares[BIOME_FLAT][i] : 0;
    assert_near(total, 1, 1e-3);

    g_autofree BiomeTouch *touch = g_new0(BiomeTouch, 1);
    tarn_biome_touch_ground(touch, survey, BIOME_FLAT, (double[]){270, 200}, 40);
    g_autoptr(TarnGraph) after = painted(graph, &red, touch);
    g_autoptr(TestField) other = test_evaluate(after, "it.other", 128, 128);
    assert_near(test_at_m(other, 270, 200), 1, 1e-5);
    assert_near(test_at_m(other, 1000, 1100), 1, 1e-5);
    assert_near(test_at_m(other, 400, 200), 0, 0);
}

static void a_stroke_runs_only_the_look_up(void **state)
{
    g_autoptr(TarnGraph) graph = mountains();
    for (int side = COARSE; side <= FINE; side += FINE - COARSE) {
        g_autoptr(TarnGraph) after = dabbed(graph, &red, 50, 80);
        g_autoptr(TestField) old = test_evaluate(graph, "it", side, side);
        uint64_t before = tarn_engine_stages_run(test_engine());
        g_autoptr(TestField) new = test_evaluate(after, "it", side, side);
        assert_false(test_identical(old, new));
        assert_int_equal(tarn_engine_stages_run(test_engine()) - before, 1);
    }
}

static void damaged_paint_is_named(void **state)
{
    g_autoptr(TarnGraph) sound = dress(plain, mirrored, meadow_damp);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(sound);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, "biomes/flat/2_3", tarn_bytes_compress("short", 5));
    tarn_node_put_blobs(tarn_graph_change(graph, "it"), changes);
    test_assert_fault(tarn_graph_seal(graph), "it", (TarnGrid){9, 9}, "biomes/flat/2_3");
}

static void material_outputs_get_the_tables_shares(void **state)
{
    g_autoptr(TarnGraph) bare = mountains();
    g_autoptr(TarnGraph) graph = tarn_graph_copy(bare);
    assert_true(tarn_biome_lacks_materials(graph, "it"));
    assert_true(tarn_biome_edit_add_materials(graph, "it", NULL));
    assert_false(tarn_biome_lacks_materials(tarn_graph_seal(graph), "it"));
    g_autoptr(TarnMaterials) materials = tarn_materials_new(graph, NULL);
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func((GDestroyNotify)test_field_free);
    float *masks[BIOME_MATERIALS];
    for (int i = 1; i < materials->count; i++) {
        g_ptr_array_add(fields, test_evaluate(graph, materials->at[i].node->id, COARSE, COARSE));
        masks[i - 1] = ((TestField *)fields->pdata[i - 1])->samples;
    }
    uint8_t weights[COARSE * COARSE * BIOME_MATERIALS];
    tarn_materials_weigh(materials, masks, (size_t)COARSE * COARSE, weights);
    for (int m = 0; m < BIOME_OTHER; m++) {
        g_autofree char *port = g_strconcat("it.", tarn_biome_materials[m].key, NULL);
        g_autoptr(TestField) shares = test_evaluate(bare, port, COARSE, COARSE);
        for (int i = 0; i < COARSE * COARSE; i++)
            assert_near(weights[(i + 1) * materials->count - BIOME_OTHER + m],
                        255 * shares->samples[i], 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_climate_gets_its_cell),
        cmocka_unit_test(nothing_grows_in_the_sea),
        cmocka_unit_test(half_snow_and_half_grass_stays_so_from_afar),
        cmocka_unit_test(a_coarse_map_agrees_with_the_averaged_fine_one),
        cmocka_unit_test(coarse_tiles_equal_the_whole),
        cmocka_unit_test(strokes_show_are_stored_and_can_be_erased),
        cmocka_unit_test(a_stroke_on_the_terrain_paints_every_place_with_that_climate),
        cmocka_unit_test(a_stroke_runs_only_the_look_up),
        cmocka_unit_test(strokes_on_different_climates_merge),
        cmocka_unit_test(damaged_paint_is_named),
        cmocka_unit_test(material_outputs_get_the_tables_shares)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
