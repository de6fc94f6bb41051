/* The biome table's tool: a climate is wired, and the table is painted in both ways. */
#include "tests/window/driver.h"

#include "app/window/tools/biome/biome.h"

extern const TarnNodeTool tarn_biome_tool;

static bool is_painted(const BiomeTool *tool, int cell)
{
    g_autofree BiomeTable *table = tarn_biome_table_read(tarn_graph_find(graph(), "biome"), NULL);
    return memcmp(&table->cells[BIOME_FLAT][cell], &tool->brush.cell, sizeof(BiomeCell)) == 0;
}

static void the_table_is_painted_on_the_terrain_and_on_the_chart(void **state)
{
    driver_open(JSON({"id": "land", "type": "constant", "params": {"value": 300}, "position": [0, 0]},
        {"id": "biome", "type": "biome", "inputs": {"terrain": "land"}, "position": [260, 0]}));
    click(point_of_card("biome"));
    click_widget(NULL, "Wire a climate");
    WAIT_FOR(*source_of("biome", "humidity"));
    assert_string_equal(source_of(source_of("biome", "temperature"), "terrain"), "land");

    const BiomeTool *tool = active_tool(&tarn_biome_tool);
    if (!tool)
        test_fail("No tool serves the biome table.");
    WAIT_FOR(tool->surveyed_graph == graph());
    settle();
    static const double place_m[] = {1000, 1000};
    BiomeVariant variant = BIOME_STEEP;
    int cell = tarn_biome_survey_cell_at(tool->survey, place_m, &variant);
    assert_int_equal(variant, BIOME_FLAT);

    double pixel[2];
    click_widget(NULL, "Paint biome");
    Point point = point_on_ground(place_m[0], place_m[1]);
    drag(point, (Point){point.x + 20, point.y});
    WAIT_FOR(is_painted(tool, cell));
    xdo("key ctrl+z");
    WAIT_FOR(!tarn_biome_is_edited(tarn_graph_find(graph(), "biome")));

    int row = cell / BIOME_SIDE;
    biome_chart_point(tool, cell % BIOME_SIDE + 0.5, row + 0.5, pixel);
    point = point_at_pixel(tool->chart, pixel);
    drag((Point){point.x - 30, point.y}, (Point){point.x + 30, point.y});
    WAIT_FOR(is_painted(tool, cell));
    xdo("key ctrl+z");
    WAIT_FOR(!tarn_biome_is_edited(tarn_graph_find(graph(), "biome")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_table_is_painted_on_the_terrain_and_on_the_chart)};
    return driver_run(tests, G_N_ELEMENTS(tests));
}
