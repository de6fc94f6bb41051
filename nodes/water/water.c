#include "nodes/water/catchment.h"
#include "nodes/water/shallow.h"
#include "nodes/water/standing.h"

enum { POSITION, DISCHARGE };
enum { SETTLED, DRY };

static const TarnParam spring_columns[] = {
    {"position", N_("Position"), N_("Where the water comes out."), TARN_PARAM_POSITION, .unit = "m",
     .initial_json = "[1000, 1000]"},
    {"discharge_m3_s", N_("Discharge"), N_("How much comes out."), .unit = "m³/s", .initial = 10,
     .range = {0, 1e5}, .slider = {0, 200}},
    {0},
};

static const TarnParam params[] = {
    {"rain_mm_h", N_("Rainfall"), N_("The rain that runs off. More gives wider rivers."),
     .unit = "mm/h", .initial = 30, .range = {0, 1000}, .slider = {0, 100}},
    {"springs", N_("Springs"), N_("Places where water comes out of the ground."), TARN_PARAM_TABLE,
     .columns = spring_columns},
    {"start", N_("Start"), N_("Whether lakes are full and rivers running from the first moment."),
     CHOICES({"settled", N_("Settled")}, {"dry", N_("Dry")})},
    {"duration_s", N_("Duration"), N_("How long the water runs."), .unit = "s", .initial = 300,
     .range = {0.1, 14400}, .slider = {10, 3600}, .logarithmic = true},
    {"roughness", N_("Bed roughness"),
     N_("Manning's n: 0.02 for smooth earth, 0.1 for brush. Rough beds make water slow and deep."),
     .initial = 0.05, .range = {0.01, 0.5}, .slider = {0.02, 0.15}},
    {"min_depth_m", N_("Shallowest water"), N_("A thinner film counts as dry ground."), .unit = "m",
     .initial = 0.05, .range = {0, 10}, .slider = {0, 0.5}},
    GRID_PARAM(513,
               N_("The samples on which the water runs. Twice as many take eight times as long.")),
    {0},
};

static GVariant *spring_cell(GVariant *springs, size_t row, int column)
{
    return tarn_table_cell(&spring_columns[column], tarn_list_get(springs, row));
}

/* Metres of depth a second. A spring on the edge moves inward, or its water would leave at once. */
static void run_springs(TarnRun *run)
{
    GVariant *springs = tarn_node_value(run->node, "springs");
    g_autofree float *rates = g_new0(float, tarn_grid_count(run->grid));
    double step_m[] = {tarn_world_step_m(run->world, run->grid, 0),
                       tarn_world_step_m(run->world, run->grid, 1)};
    for (size_t row = 0; row < tarn_value_length(springs); row++) {
        double place[2] = {0};
        tarn_value_as_numbers(spring_cell(springs, row, POSITION), place, 2);
        int at[2];
        bool inside = true;
        for (int axis = 0; axis < 2; axis++) {
            inside &= place[axis] >= 0 && place[axis] <= run->world->size_m[axis];
            at[axis] = (int)fmax(
                fmin(round(place[axis] / step_m[axis]), tarn_grid_side(run->grid, axis) - 2), 1);
        }
        double discharge = inside ? tarn_value_as_number(spring_cell(springs, row, DISCHARGE)) : 0;
        rates[(run->grid.height - 1 - at[1]) * run->grid.width + at[0]] +=
            (float)(discharge / step_m[0] / step_m[1]);
    }
    tarn_run_write(run, run->outputs[0], run->rect, rates, (size_t)run->grid.width);
}

static TarnPlane simulate(TarnExpansion *expansion, TarnPlane ground)
{
    enum { MOST_RAIN = 4 };
    TarnGrid grid = tarn_plane_grid(expansion, ground);
    double rain_m_s = tarn_expand_param(expansion, "rain_mm_h") / 3.6e6;
    double cell_m2 =
        tarn_world_step_m(expansion->world, grid, 0) * tarn_world_step_m(expansion->world, grid, 1);
    TarnShallow settings = {tarn_expand_param(expansion, "duration_s"),
                            tarn_expand_param(expansion, "roughness"),
                            tarn_node_choice(expansion->node, "start") == SETTLED,
                            MOST_RAIN * rain_m_s * cell_m2 * (double)tarn_grid_count(grid)};
    GVariant *springs = tarn_node_value(expansion->node, "springs");
    for (size_t row = 0; row < tarn_value_length(springs); row++)
        settings.most_m3_s += tarn_value_as_number(spring_cell(springs, row, DISCHARGE));
    TarnPlane welling =
        tarn_value_length(springs)
            ? tarn_expand_stage(expansion,
                                &(TarnStageSpec){"water/springs", run_springs, grid, .whole = true})
            : tarn_expand_constant(expansion, 0, grid);
    TarnPlane rain =
        tarn_expand_clamp(expansion, tarn_expand_input(expansion, "rain", grid), 0, MOST_RAIN);
    return tarn_shallow_water(expansion, &settings, ground,
                              tarn_expand_sum(expansion, rain, rain_m_s, welling, 1, 0));
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane bed = tarn_expand_input(expansion, "in", grid);
    TarnPlane water = simulate(expansion, bed);
    TarnPlane ground = tarn_expand_input(expansion, "in", expansion->grid);
    TarnStageSpec surface = {"water/surface",
                             .grid = expansion->grid,
                             .inputs = {{ground},
                                        {bed},
                                        {water},
                                        {tarn_plane_sibling(water, TARN_WATER_EAST)},
                                        {tarn_plane_sibling(water, TARN_WATER_NORTH)}},
                             .outputs = 3,
                             .args = TARN_ARGS(grid),
                             .cost = 8};
    TarnPlane shown = tarn_expand_stage(expansion, &surface);
    tarn_expand_output(expansion, "out", ground);
    tarn_expand_output(expansion, "water_depth", shown);
    tarn_expand_output(expansion, "velocity_east", tarn_plane_sibling(shown, 1));
    tarn_expand_output(expansion, "velocity_north", tarn_plane_sibling(shown, 2));

    TarnStageSpec map = {"water/flow_map", .grid = expansion->grid, .outputs = 5, .cost = 4};
    for (int i = 0; i < 2; i++)
        map.inputs[i].plane =
            tarn_expand_resample(expansion, tarn_plane_sibling(water, TARN_WATER_PASSED_EAST + i),
                                 expansion->grid, TARN_RESAMPLE_LINEAR);
    map.inputs[2].plane = shown;
    TarnPlane mapped = tarn_expand_stage(expansion, &map);
    tarn_expand_output(expansion, "passed", tarn_plane_sibling(mapped, 4));
    for (int channel = 0; channel < 4; channel++)
        tarn_expand_output_channel(expansion, "flow_map", channel,
                                   tarn_plane_sibling(mapped, channel));
}

const TarnNodeType tarn_water_type = {
    "water",
    .label = N_("Running water"),
    .family = N_("Water"),
    .keywords = "shallow simulation flood rivers rain springs velocity flowmap",
    .help = N_("Lets rain and springs run over the ground as rivers, lakes and floods, until they "
               "reach the sea or the world's edge. The ground is not changed."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(RAIN_INPUT),
    .outputs = PORTS(HEIGHT_OUTPUT, WATER_DEPTH_OUTPUT, VELOCITY_OUTPUTS,
                     {"passed", N_("Passed"),
                      N_("The volume that has passed through each metre of width."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m³/m"},
                     {"flow_map", N_("Flow map"),
                      N_("For water shaders. Red and green are the mean velocity east and north, "
                         "from -4 to 4 m/s, with 0.5 at rest. Blue is the strength of the flow."),
                      TARN_DATA_COLOUR}),
    .params = params,
    .expand = expand,
};
