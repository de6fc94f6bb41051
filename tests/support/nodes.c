/* The node types that only tests have. support.h describes them. */
#include "tests/support.h"

static TestSurface surfaces[256];

static void run_surface(TarnRun *run)
{
    TestSurface surface = surfaces[(int)tarn_node_number(run->node, "which")];
    TarnRect rect = run->rect;
    g_autofree float *samples = g_new(float, tarn_rect_count(rect));
    float *sample = samples;
    for (int row = rect.y; row < rect.y + rect.height; row++)
        for (int column = rect.x; column < rect.x + rect.width; column++)
            *sample++ = (float)surface(column * tarn_world_step_m(run->world, run->grid, 0),
                                       (run->grid.height - 1 - row) *
                                           tarn_world_step_m(run->world, run->grid, 1));
    tarn_run_write(run, run->outputs[0], rect, samples, (size_t)rect.width);
}

static void expand_surface(TarnExpansion *expansion)
{
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"surface", run_surface, expansion->grid}));
}

static const TarnNodeType surface_type = {
    "_surface",
    .label = "Surface",
    .help = "A function of the place.",
    .family = "Tests",
    .outputs =
        (const TarnPort[]){{"out", "Height", "Its values.", .meaning = TARN_MEANS_HEIGHT}, {0}},
    .params = (const TarnParam[]){{"which", "Which", "The function.", .type = TARN_PARAM_INTEGER,
                                   .range = {0, 1023}},
                                  {0}},
    .expand = expand_surface};

int test_surface(TestSurface surface)
{
    int which = 0;
    while (surfaces[which] && surfaces[which] != surface)
        which++;
    g_assert(which + 1 < (int)G_N_ELEMENTS(surfaces));
    surfaces[which] = surface;
    return which;
}

static TarnShapes *given_shapes[1024];

int test_shapes(TarnShapes *shapes)
{
    static int count;
    g_assert(count < (int)G_N_ELEMENTS(given_shapes));
    given_shapes[count] = shapes;
    return count++;
}

static void run_shapes(TarnRun *run)
{
    const TarnShapes *given = given_shapes[(int)tarn_node_number(run->node, "which")];
    TarnShapes *copy = tarn_shapes_new(given->type);
    tarn_shapes_append(copy, given);
    tarn_run_yield_shapes(run, 0, copy);
}

static void expand_shapes(TarnExpansion *expansion)
{
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"shapes", run_shapes, .products = true}));
}

static void register_shapes(void)
{
    static const char *const keys[] = {"_paths", "_areas", "_points"};
    static TarnPort outputs[3][2];
    for (int i = 0; i < 3; i++) {
        outputs[i][0] = (TarnPort){"out", "Shapes", "Those given.", TARN_DATA_PATHS + (unsigned)i};
        TarnNodeType type = surface_type;
        type.key = type.label = keys[i];
        type.role = TARN_ROLE_PLAIN;
        type.outputs = outputs[i];
        type.expand = expand_shapes;
        tarn_registry_add(&type);
    }
}

static void place_dab(TarnRun *run)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    TarnInstance dab = {.at = {0, 0, tarn_node_number(run->node, "height_m")}};
    tarn_value_as_numbers(tarn_node_value(run->node, "center"), dab.at, 2);
    tarn_shapes_add_kind(points, "dab", NULL, NULL);
    tarn_shapes_add_instance(points, &dab);
    tarn_run_yield_shapes(run, 0, points);
}

static void add_dab(TarnRun *run)
{
    const double *at = tarn_shapes_instance(tarn_run_shapes(run, 1), 0)->at;
    g_autofree float *samples = tarn_run_read(run, run->inputs[0], run->rect);
    for (size_t i = 0; samples && i < tarn_rect_count(run->rect); i++) {
        TarnBox place =
            tarn_box_of_rect(run->world, run->grid, tarn_rect_tile(run->rect, (TarnGrid){1, 1}, i));
        samples[i] += hypot(place.low[0] - at[0], place.low[1] - at[1]) <= 60 ? (float)at[2] : 0;
    }
    tarn_run_write(run, run->outputs[0], run->rect, samples, (size_t)run->rect.width);
}

static void expand_dab(TarnExpansion *expansion)
{
    TarnPlane dab =
        tarn_expand_stage(expansion, &(TarnStageSpec){"place dab", place_dab, .products = true});
    TarnPlane beneath = tarn_expand_input(expansion, "in", expansion->grid);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"add dab",
                                                      add_dab,
                                                      expansion->grid,
                                                      {{beneath}, {dab, .reach_m = 60}},
                                                      .generic = true}));
}

static const TarnNodeType dab_type = {
    "_dab",
    .label = "Dab",
    .help = "A local change.",
    .family = "Tests",
    .role = TARN_ROLE_FILTER,
    .outputs = (const TarnPort[]){{"out", "Out", "With the dab."}, {0}},
    .params = (const TarnParam[]){{"center", "Centre", "Where.", .type = TARN_PARAM_POSITION},
                                  {"height_m", "Height", "How much.", .initial = 80,
                                   .range = {-999, 999}},
                                  {0}},
    .expand = expand_dab};

void test_nodes_register(void)
{
    tarn_registry_add(&surface_type);
    tarn_registry_add(&dab_type);
    register_shapes();
}
