#include "nodes/node.h"

#include "core/eval/shelf.h"
#include "nodes/climate/table.h"

static const TarnParam params[] = {
    {"table", N_("Table"), N_("The biomes to start from. What you paint lies over them."),
     CHOICES({"earth", N_("Earth-like")}, {"arid", N_("Arid")}, {"arctic", N_("Arctic")},
             {"alien", N_("Alien")})},
    {"steep_deg", N_("Steep from"), N_("The slope at which ground takes the steep variant."),
     .unit = "°", .initial = 46, .range = {0, 90}},
    {"softness_deg", N_("Softness"), N_("Over how many degrees it changes."), .unit = "°",
     .initial = 12, .range = {0, 90}, .slider = {0, 40}},
    {"mottling", N_("Mottling"),
     N_("Lighter and darker specks in the colour, most of all in woods."), .initial = 1,
     .range = {0, 4}, .slider = {0, 2}},
    {"beach_m", N_("Beach"),
     N_("Up to this height above sea level the ground is bare sand, whatever its climate."),
     .unit = "m", .initial = 2, .range = {-1e5, 1e5}, .slider = {0, 30}},
    {"beach_colour", N_("Beach colour"), N_("Of the beach and the sea bed."), TARN_PARAM_COLOUR,
     .initial_json = "\"#b3a583\""},
    {"stacked", N_("Stack masks"),
     N_("The material masks are shares that sum to 1. With this, they give those shares when "
        "material outputs cover each other in their order, from grass to other."),
     TARN_PARAM_TOGGLE},
    SCALE_PARAM(10),
    GRID_PARAM(513, N_("A smaller result is looked up over the spread of climate that this size "
                       "finds within each of its samples.")),
    {0},
};

static TarnResource *load(TarnLoading *loading, GError **error)
{
    BiomeTable *table = tarn_biome_table_read(loading->node, error);
    return table ? tarn_resource_new(tarn_key_add((TarnKey){0}, table, sizeof *table), table,
                                     sizeof *table, g_free)
                 : NULL;
}

typedef enum { LOOK_COLOUR, LOOK_PLANTS, LOOK_MATERIALS } Look;

typedef struct {
    int32_t spread; /* the climates come from climate/spread */
    int32_t look;
} LookArgs;

enum { CLIMATE_PLANES = 6, BEACH = CLIMATE_PLANES, SPECKS }; /* a look's inputs */

static const struct {
    const char *kernel;
    int outputs;
} looks[] = {{"climate/colour", 3}, {"climate/plants", 2}, {"climate/materials", BIOME_MATERIALS}};

/* The variants one below the other: colours and tree cover, and then the labels. */
static TarnField upload_table(TarnRun *run)
{
    const BiomeTable *table = run->resource->data;
    TarnRect rect = {0, 0, BIOME_SIDE, 2 * BIOME_VARIANTS * BIOME_SIDE};
    g_autofree uint32_t *words = g_new(uint32_t, tarn_rect_count(rect));
    for (int i = 0; i < BIOME_VARIANTS * BIOME_CELLS; i++) {
        const BiomeCell *cell = &table->cells[i / BIOME_CELLS][i % BIOME_CELLS];
        words[i] = cell->colour[0] | (uint32_t)cell->colour[1] << 8 |
                   (uint32_t)cell->colour[2] << 16 | (uint32_t)cell->trees << 24;
        words[BIOME_VARIANTS * BIOME_CELLS + i] = cell->material | (uint32_t)cell->scatter << 8;
    }
    TarnField field = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    tarn_run_write(run, field, rect, words, BIOME_SIDE);
    return field;
}

static void run_look(TarnRun *run)
{
    const LookArgs *args = run->args;
    TarnPass pass = {looks[args->look].kernel,
                     run->rect,
                     {upload_table(run)},
                     .args = TARN_ARGS(args->spread),
                     .cost = args->spread ? 60 : 8};
    int count = 1;
    for (int i = 0; i <= (args->look == LOOK_COLOUR ? SPECKS : BEACH); i++)
        pass.fields[count++] = run->inputs[i];
    for (int i = 0; i < looks[args->look].outputs; i++)
        pass.fields[count++] = run->outputs[i];
    tarn_run_pass(run, &pass);
}

/* Without a wire, that of a temperate land. */
static TarnPlane expand_temperature(TarnExpansion *expansion, TarnGrid grid)
{
    static const double at_sea_c = 11;
    static const double per_m = -0.0065;
    if (tarn_expand_is_wired(expansion, "temperature"))
        return tarn_expand_input(expansion, "temperature", grid);
    TarnPlane terrain = tarn_expand_input(expansion, "terrain", grid);
    return tarn_expand_scaled(expansion, terrain, per_m,
                              at_sea_c - per_m * expansion->world->sea_level_m);
}

static TarnPlane expand_steepness(TarnExpansion *expansion, TarnGrid grid)
{
    float args[] = {(float)tarn_expand_param(expansion, "steep_deg"),
                    (float)tarn_expand_param(expansion, "softness_deg")};
    TarnPlane terrain =
        tarn_grid_equal(grid, expansion->grid)
            ? tarn_terrain_at_scale(expansion)
            : tarn_expand_blur(expansion, tarn_expand_input(expansion, "terrain", grid),
                               tarn_expand_param(expansion, "scale_m") / 2, grid);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"climate/steep", .grid = grid,
                                              .inputs = {{terrain, tarn_footprint_local(1, 1)}},
                                              .args = TARN_ARGS(args), .cost = 3, .generic = true});
}

static TarnPlane expand_beach(TarnExpansion *expansion)
{
    float beach_m = (float)tarn_expand_param(expansion, "beach_m");
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"climate/beach", .grid = expansion->grid,
                         .inputs = {{tarn_expand_input(expansion, "terrain", expansion->grid)}},
                         .args = TARN_ARGS(beach_m), .generic = true});
}

/* Temperature, humidity and steepness. */
static void expand_climate(TarnExpansion *expansion, TarnGrid grid, TarnPlane planes[3])
{
    planes[0] = expand_temperature(expansion, grid);
    planes[1] = tarn_expand_input(expansion, "humidity", grid);
    planes[2] = expand_steepness(expansion, grid);
}

/* These two have run functions only so that their results are cached from stroke to stroke. */
static void run_spread(TarnRun *run)
{
    const int32_t *steps = run->args;
    float ratio = (float)steps[0] * (float)steps[1] / (float)tarn_grid_count(run->grid);
    TarnPass pass = {"climate/spread",
                     run->rect,
                     {run->inputs[0], run->inputs[1], run->inputs[2]},
                     .args = {steps, 2 * sizeof *steps},
                     .cost = 8 * CLAMP(ratio, 1, 1000)};
    for (int i = 0; i < CLIMATE_PLANES; i++)
        pass.fields[3 + i] = run->outputs[i];
    tarn_run_pass(run, &pass);
}

static void run_specks(TarnRun *run)
{
    tarn_run_pass(run, &(TarnPass){"climate/specks", run->rect, {run->outputs[0]}, .cost = 8});
}

/* The variance maps. They know no table, so a stroke on it costs only the coarse look-up. */
static TarnPlane expand_spread(TarnExpansion *expansion, TarnGrid fine)
{
    TarnGrid grid = expansion->grid;
    TarnPlane planes[3];
    expand_climate(expansion, fine, planes);
    int32_t steps[] = {fine.width - 1, fine.height - 1};
    TarnFootprint reach = tarn_footprint_local(steps[0] / (grid.width - 1) / 2 + 2,
                                               steps[1] / (grid.height - 1) / 2 + 2);
    double ratio = (double)tarn_grid_count(fine) / (double)tarn_grid_count(grid);
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"climate/spread", run_spread, .grid = grid,
                         .inputs = {{planes[0], reach}, {planes[1], reach}, {planes[2], reach}},
                         .outputs = CLIMATE_PLANES, .args = TARN_ARGS(steps),
                         .cost = 8 * (float)CLAMP(ratio, 1, 1000), .generic = true});
}

static TarnPlane expand_look(TarnExpansion *expansion, Look look, const TarnPlane *climate,
                             bool spread)
{
    LookArgs args = {spread, (int32_t)look};
    TarnStageSpec spec = {looks[look].kernel,      run_look,
                          expansion->grid,         .outputs = looks[look].outputs,
                          .args = TARN_ARGS(args), .cost = spread ? 60 : 8};
    for (int i = 0; i < CLIMATE_PLANES; i++)
        spec.inputs[i].plane = spread ? tarn_plane_sibling(*climate, i) : climate[i % 3];
    spec.inputs[BEACH].plane = expand_beach(expansion);
    if (look == LOOK_COLOUR)
        spec.inputs[SPECKS].plane = tarn_expand_stage(
            expansion, &(TarnStageSpec){"climate/specks", run_specks, .grid = spec.grid, .cost = 8,
                                        .generic = true});
    return tarn_expand_stage(expansion, &spec);
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane climate[3];
    expand_climate(expansion, expansion->grid, climate);
    tarn_expand_output(expansion, "temperature", climate[0]);
    tarn_expand_output(expansion, "humidity", climate[1]);
    tarn_expand_output(expansion, "steep", climate[2]);
    tarn_expand_output(expansion, "beach", expand_beach(expansion));

    TarnGrid fine = tarn_own_grid(expansion);
    bool spread = tarn_grid_longer(expansion->grid) < tarn_grid_longer(fine);
    if (spread)
        climate[0] = expand_spread(expansion, fine);

    TarnPlane colour = expand_look(expansion, LOOK_COLOUR, climate, spread);
    for (int c = 0; c < 3; c++)
        tarn_expand_output_channel(expansion, "out", c, tarn_plane_sibling(colour, c));
    tarn_expand_output_channel(expansion, "out", 3,
                               tarn_expand_constant(expansion, 1, expansion->grid));
    TarnPlane plants = expand_look(expansion, LOOK_PLANTS, climate, spread);
    tarn_expand_output(expansion, "trees", plants);
    tarn_expand_output(expansion, "scatter", tarn_plane_sibling(plants, 1));
    TarnPlane materials = expand_look(expansion, LOOK_MATERIALS, climate, spread);
    for (int i = 0; i < BIOME_MATERIALS; i++)
        tarn_expand_output(expansion, tarn_biome_materials[i].key,
                           tarn_plane_sibling(materials, i));
}

#define MATERIAL_OUTPUT(key, label)                                                                \
    {                                                                                              \
        key, label, N_("Where the surface is of this material."), .meaning = TARN_MEANS_MASK       \
    }

const TarnNodeType tarn_biome_type = {
    "biome",
    .label = N_("Biome table"),
    .family = N_("Climate"),
    .keywords = "whittaker vegetation forest desert tundra ecosystem colouring satmap",
    .help = N_("Dresses the land by its climate: a table of temperature by humidity gives the "
               "colour, the surface material, the tree cover and what to scatter."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS({"temperature", N_("Temperature"),
                     N_("In °C. Without a wire it is 11 at sea level, and falls with height."),
                     .optional = true},
                    {"humidity", N_("Humidity"), N_("From 0 to 1. Without a wire it is 0.5."),
                     .optional = true, .unwired = 0.5f}),
    .outputs = PORTS(
        COLOUR_OUTPUT,
        {"trees", N_("Tree cover"), N_("From 0 to 1, as a density for scattering."),
         .meaning = TARN_MEANS_MASK},
        {"scatter", N_("Scatter set"), N_("The number of the set that grows here, from 0 to 15."),
         .meaning = TARN_MEANS_MEASURE},
        MATERIAL_OUTPUT("grass", N_("Grass")), MATERIAL_OUTPUT("soil", N_("Soil")),
        MATERIAL_OUTPUT("sand", N_("Sand")), MATERIAL_OUTPUT("rock", N_("Rock")),
        MATERIAL_OUTPUT("snow", N_("Snow")), MATERIAL_OUTPUT("other", N_("Other")),
        {"steep", N_("Steep"), N_("Where the steep variant counts."), .meaning = TARN_MEANS_MASK},
        {"beach", N_("Beach"), N_("The beach and the sea bed."), .meaning = TARN_MEANS_MASK},
        {"temperature", N_("Temperature"), N_("The temperature that was looked up."),
         .meaning = TARN_MEANS_MEASURE, .unit = "°C"},
        {"humidity", N_("Humidity"), N_("The humidity that was looked up."),
         .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
