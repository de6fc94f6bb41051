/* Each level starts from the one before, warped a little so that no valley follows the grid, plus
 * the input's detail of its own scale. Global levels take implicit steps of stream power over the
 * whole drainage tree. Local levels inherit the drainage and take explicit steps (after Schott et
 * al. 2024). On both, slopes fail above the talus angle and hollows fill with sediment. */
#include "nodes/erosion/fluvial.h"

#include "nodes/water/drainage.h"

/* More favours the grid's axes, and less its diagonals. */
static const float routing_randomness = 0.33f;

enum { LEADING_STEPS = 24, GLOBAL_STEPS = 8 };
enum { LOCAL_STEPS = 6, FLOW_PASSES = 3, REFINE_RADIUS = 4 };
enum { LOCAL_HALO = LOCAL_STEPS * (FLOW_PASSES + 3) + 1 };

/* The order of a level's inputs; the first three are also its outputs. */
enum { HEIGHT, SEDIMENT, FLOW, HARDNESS, RAIN, RELIEF, TARGET };

/* The push constants of every kernel here, as in shaders/erosion/level.glsl. */
typedef struct {
    uint32_t seed;
    int32_t step, steps;
    int32_t rain_unit;
    float cut;            /* how many samples a step moves the slope below a single sample's rain */
    float exponent;       /* of the catchment, in the stream power law */
    float saturation;     /* the catchment, in samples, above which a river cuts no faster */
    float talus, failing; /* a tangent, and the share of the excess that a step removes */
    float creep;
    float settling, grade; /* how fast hollows fill, and the slope of a valley's floor */
    float fan_m2;          /* the catchment whose stream builds the steepest fan */
    float restoring, breaching;
    float warp, roughness; /* in samples of the level before, and as a slope */
} Level;

typedef struct {
    TarnField height, sediment, flow;
} Fields;

static Fields scratch_fields(TarnRun *run, TarnRect rect)
{
    return (Fields){tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                    tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                    tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT)};
}

static Fields fields_of(const TarnField *fields)
{
    return (Fields){fields[HEIGHT], fields[SEDIMENT], fields[FLOW]};
}

/* Slopes and sediment, from the heights that the rivers left. */
static void weather(TarnRun *run, const Level *level, TarnRect rect, TarnField cut, Fields before,
                    Fields after)
{
    tarn_run_pass(run, &(TarnPass){"erosion/weather",
                                   rect,
                                   {cut, before.height, before.sediment, run->inputs[HARDNESS],
                                    run->inputs[RELIEF], after.height, after.sediment},
                                   .args = {level, sizeof *level},
                                   .cost = 5});
}

/* Gives back what the land has lost at large, which acts as uplift under the rivers. */
static void restore(TarnRun *run, const Level *level, TarnField height, TarnField spare,
                    TarnField result)
{
    for (int32_t axis = 0; axis < 2; axis++) {
        Level args = *level;
        args.step = axis;
        tarn_run_pass(run, &(TarnPass){"erosion/restore",
                                       run->rect,
                                       {height, run->inputs[TARGET], axis ? spare : height,
                                        axis ? result : spare},
                                       .args = TARN_ARGS(args),
                                       .cost = 8});
    }
}

/* What the implicit steps work in. */
typedef struct {
    TarnDrainage *drainage;
    TarnField rain, totals;
    TarnField factor, constant, limit; /* the solver's terms */
    TarnField cut, restored;
} Solver;

/* Routes the water, and returns the heights that the rivers leave. It overwrites next. */
static TarnField run_rivers(TarnRun *run, const Level *level, const Solver *solver, Fields now,
                            Fields next)
{
    TarnDrainage *drainage = solver->drainage;
    TarnField directions = tarn_drainage_directions(drainage);
    TarnField breached = solver->cut;
    TarnField settled = solver->factor;
    TarnBytes args = {level, sizeof *level};
    tarn_drainage_route(
        drainage, now.height,
        (TarnRouting){true, routing_randomness, level->seed + (uint32_t)level->step});
    tarn_drainage_accumulate(drainage, solver->rain, solver->totals);
    tarn_drainage_breach(drainage, now.height, breached);
    tarn_run_pass(run, &(TarnPass){"erosion/stream_power",
                                   run->rect,
                                   {now.height, breached, now.flow, directions, solver->totals,
                                    run->inputs[HARDNESS], run->inputs[RELIEF], solver->factor,
                                    solver->constant, solver->limit, next.flow},
                                   .args = args,
                                   .cost = 3});
    tarn_drainage_solve(drainage, solver->factor, solver->constant, solver->limit, solver->cut);
    tarn_run_pass(run, &(TarnPass){"erosion/aggrade",
                                   run->rect,
                                   {solver->cut, next.flow, directions, run->inputs[RELIEF],
                                    solver->factor, solver->constant, solver->limit},
                                   .args = args,
                                   .cost = 3});
    tarn_drainage_solve(drainage, solver->factor, solver->constant, solver->limit, next.height);
    tarn_run_pass(run, &(TarnPass){"erosion/settle",
                                   run->rect,
                                   {now.height, solver->cut, next.height, settled},
                                   .args = args,
                                   .cost = 2});
    return settled;
}

static void run_global_level(TarnRun *run)
{
    Level level = *(const Level *)run->args;
    TarnRect rect = run->rect;
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    Solver solver = {drainage,
                     .rain = tarn_run_scratch(run, rect, TARN_IMAGE_INT),
                     .totals = tarn_run_scratch(run, rect, TARN_IMAGE_INT),
                     .factor = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                     .constant = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                     .limit = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                     .cut = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                     .restored = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT)};
    Fields sets[] = {fields_of(run->outputs), scratch_fields(run, rect)};
    Fields now = fields_of(run->inputs);

    tarn_run_pass(run, &(TarnPass){"water/rain",
                                   rect,
                                   {run->inputs[RAIN], solver.rain},
                                   .args = TARN_ARGS(level.rain_unit)});
    for (level.step = 0; level.step < level.steps && tarn_run_goes_on(run); level.step++) {
        Fields next = sets[(level.steps - 1 - level.step) % 2];
        if (level.restoring > 0 && level.step > 0) {
            restore(run, &level, now.height, solver.factor, solver.restored);
            now.height = solver.restored;
        }
        weather(run, &level, rect, run_rivers(run, &level, &solver, now, next), now, next);
        now = next;
    }
}

static void run_local_level(TarnRun *run)
{
    Level level = *(const Level *)run->args;
    TarnRect rect = tarn_rect_grow(run->rect, LOCAL_HALO, LOCAL_HALO, run->grid);
    Fields sets[] = {scratch_fields(run, rect), scratch_fields(run, rect)};
    Fields spare = scratch_fields(run, rect);
    TarnField outflow = spare.sediment;
    Fields now = fields_of(run->inputs);
    TarnBytes args = TARN_ARGS(level);
    for (level.step = 0; level.step < level.steps; level.step++) {
        Fields next = sets[level.step % 2];
        tarn_run_pass(run, &(TarnPass){"water/outflow", rect, {now.height, outflow}, .cost = 3});
        for (int i = FLOW_PASSES; i-- > 0;) {
            TarnField flow = i % 2 ? spare.flow : next.flow;
            tarn_run_pass(run, &(TarnPass){"water/inflow",
                                           rect,
                                           {now.height, outflow, now.flow, run->inputs[RAIN],
                                            run->inputs[FLOW], flow},
                                           .cost = 8});
            now.flow = flow;
        }
        bool last = level.step == level.steps - 1;
        tarn_run_pass(run, &(TarnPass){"erosion/cut",
                                       rect,
                                       {now.height, next.flow, run->inputs[HARDNESS],
                                        run->inputs[RELIEF], spare.height},
                                       .args = args,
                                       .cost = 4});
        if (last) {
            next.height = run->outputs[HEIGHT];
            next.sediment = run->outputs[SEDIMENT];
        }
        weather(run, &level, last ? run->rect : rect, spare.height, now, next);
        now = next;
    }
    tarn_run_copy(run, now.flow, run->outputs[FLOW]);
}

/* The leading levels, whose samples are an eighth to a thirty-second of a feature, shape the land.
 * Each finer one only adds the gullies of its own scale, and sediment. */
static Level plan_level(const TarnExpansion *expansion, const TarnFluvial *settings, int index,
                        int depth)
{
    double coarseness = 16 * tarn_pyramid_step_m(expansion, index) / settings->feature_m;
    double weight = CLAMP(2 - coarseness, 0, 1);
    double leading = depth == 0 ? 1 : CLAMP(2 * coarseness - 1, 0, 1);
    double activity = weight * MIN(settings->strength, 1);
    double gullies =
        1.3 * settings->detail * pow(MIN(2 * coarseness, 1), 0.2) * sqrt(settings->strength);
    double retreat = weight * MAX(1.5 * leading * settings->strength, gullies);
    int steps = index > 0 ? LOCAL_STEPS : leading > 0 ? LEADING_STEPS : GLOBAL_STEPS;
    double pace =
        leading > 0 && depth > 0 ? (leading + (1 - leading) * GLOBAL_STEPS / LEADING_STEPS) : 1;
    return (Level){
        .seed = settings->seed * 7919 + (uint32_t)(index + 16) * 104729,
        .steps = steps,
        .rain_unit = tarn_drainage_rain_unit(tarn_pyramid_grid(expansion, index)),
        .cut = (float)(retreat / steps),
        .exponent = (float)(0.34 + 0.4 * settings->down_cutting),
        .saturation = (float)(200 * pow(5e4, leading)),
        .talus = (float)tan(settings->talus_deg * G_PI / 180),
        .failing = (float)(0.3 * activity * pace),
        .creep = (float)(0.5 * activity * pace * settings->rounding),
        .settling = (float)(activity * pace * settings->sediment * (1 - leading)),
        .grade = (float)(0.03 * settings->sediment),
        .fan_m2 = (float)(settings->feature_m * settings->feature_m / 40),
        .restoring = (float)(0.5 * leading * settings->keep_shape),
        .breaching = (float)(0.9 * activity),
        .warp = (float)(activity * (depth < 3 ? 0.9 : 0.72)),
        .roughness = (float)(activity * settings->detail),
    };
}

static TarnLand land_of(TarnPlane first, TarnPlane input)
{
    return (TarnLand){first, tarn_plane_sibling(first, SEDIMENT), tarn_plane_sibling(first, FLOW),
                      input};
}

typedef struct {
    Level level;
    TarnGrid coarse;
} Refining;

static TarnPlane follow(TarnExpansion *expansion, const Level *level, TarnPlane coarse,
                        TarnGrid grid)
{
    Refining args = {*level, tarn_plane_grid(expansion, coarse)};
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"erosion/follow", .grid = grid,
                         .inputs = {{coarse, tarn_footprint_local(REFINE_RADIUS, REFINE_RADIUS)}},
                         .args = TARN_ARGS(args), .cost = 6, .generic = true});
}

static TarnLand refine(TarnExpansion *expansion, const Level *level, TarnLand coarse,
                       TarnPlane input, TarnPlane relief)
{
    Refining args = {*level, tarn_plane_grid(expansion, coarse.height)};
    TarnFootprint around = tarn_footprint_local(REFINE_RADIUS, REFINE_RADIUS);
    TarnStageSpec spec = {"erosion/refine",
                          .grid = tarn_plane_grid(expansion, input),
                          .inputs = {{coarse.height, around},
                                     {coarse.sediment, around},
                                     {coarse.flow, around},
                                     {coarse.input, around},
                                     {input},
                                     {relief}},
                          .outputs = 3,
                          .args = TARN_ARGS(args),
                          .cost = 16,
                          .generic = true};
    return land_of(tarn_expand_stage(expansion, &spec), input);
}

static TarnLand erode(TarnExpansion *expansion, const Level *level, int index, TarnLand land,
                      TarnPlane relief)
{
    TarnGrid grid = tarn_plane_grid(expansion, land.height);
    TarnFootprint reach = tarn_pyramid_footprint(index, LOCAL_HALO);
    TarnStageSpec spec = {index > 0 ? "erosion/local" : "erosion/global",
                          index > 0 ? run_local_level : run_global_level,
                          grid,
                          {{land.height, reach},
                           {land.sediment, reach},
                           {land.flow, reach},
                           {tarn_expand_input(expansion, "hardness", grid), reach},
                           {tarn_expand_input(expansion, "rain", grid), reach},
                           {relief, reach},
                           {index > 0 ? (TarnPlane){0} : land.input, reach}},
                          .outputs = 3,
                          .args = {level, sizeof *level},
                          .cost = (float)level->steps * (index > 0 ? 36 : 50),
                          .scratch = index > 0 ? 9 : TARN_DRAINAGE_SCRATCH + 12,
                          .generic = true};
    return land_of(tarn_expand_stage(expansion, &spec), land.input);
}

/* Gullies lower a slope on average, and the next level's by about half as much as these did.
 * Raising it beforehand keeps a build at its preview's height. */
static TarnPlane make_up_loss(TarnExpansion *expansion, int index, TarnPlane before, TarnLand after,
                              double share)
{
    TarnGrid grid = tarn_plane_grid(expansion, before);
    TarnPlane loss = tarn_expand_sum(expansion, before, share, after.height, -share, 0);
    TarnPlane smooth =
        tarn_expand_blur(expansion, loss, 3 * tarn_pyramid_step_m(expansion, index), grid);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"erosion/lift", .grid = grid,
                                              .inputs = {{after.height}, {after.flow}, {smooth}},
                                              .cost = 2, .generic = true});
}

/* From 0 on a plain to 1 among mountains. Low hills shed finer sediment, which lies at gentler
 * grades, and a plain sheds none. */
static TarnPlane relief_around(TarnExpansion *expansion, TarnPlane land, double feature_m)
{
    static const double hilly_slope = 0.24;
    TarnGrid grid = tarn_plane_grid(expansion, land);
    TarnPlane slope = tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/steepness", .grid = grid,
                                    .inputs = {{land, tarn_footprint_local(1, 1)}}, .cost = 3,
                                    .generic = true});
    TarnPlane usual = tarn_expand_blur(expansion, slope, feature_m / 3, grid);
    return tarn_expand_clamp(expansion, tarn_expand_scaled(expansion, usual, 1 / hilly_slope, 0), 0,
                             1);
}

TarnLand tarn_fluvial_expand(TarnExpansion *expansion, const TarnFluvial *settings,
                             TarnLevelInput input)
{
    int first = tarn_pyramid_first(expansion, settings->feature_m / 8.01, 32);
    int last = tarn_pyramid_last(expansion, first);
    TarnPlane coarsest = input(expansion, tarn_pyramid_grid(expansion, first));
    TarnPlane coarse_relief = relief_around(expansion, coarsest, settings->feature_m);
    TarnLand land = {0};
    for (int index = first; index <= last; index++) {
        TarnGrid grid = tarn_pyramid_grid(expansion, index);
        TarnPlane start = input(expansion, grid);
        TarnPlane relief =
            tarn_expand_resample(expansion, coarse_relief, grid, TARN_RESAMPLE_LINEAR);
        Level level = plan_level(expansion, settings, index, index - first);
        TarnPlane catchment = land.catchment;
        if (index == first) {
            TarnPlane zero = tarn_expand_constant(expansion, 0, grid);
            land = (TarnLand){start, zero, zero, start};
        } else {
            land = refine(expansion, &level, land, start, relief);
        }
        TarnPlane before = land.height;
        land = erode(expansion, &level, index, land, relief);
        /* On a local level, many samples share a stream, and a pit can swallow it. */
        land.catchment = index > 0 ? follow(expansion, &level, catchment, grid) : land.flow;
        if (index < last && level.restoring == 0)
            land.height = make_up_loss(expansion, index, before, land, 0.52 * settings->keep_shape);
    }
    return land;
}

TarnPlane tarn_fluvial_steps(TarnExpansion *expansion, const TarnFluvial *settings, TarnPlane input,
                             int steps)
{
    Level level = plan_level(expansion, settings, 0, 0);
    level.steps = steps;
    TarnPlane zero = tarn_expand_constant(expansion, 0, tarn_plane_grid(expansion, input));
    return erode(expansion, &level, 0, (TarnLand){input, zero, zero, input},
                 relief_around(expansion, input, settings->feature_m))
        .height;
}

void tarn_fluvial_outputs(TarnExpansion *expansion, TarnLand land)
{
    TarnPlane wear = tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/wear", .grid = tarn_plane_grid(expansion, land.height),
                                    .inputs = {{land.input}, {land.height}, {land.sediment}},
                                    .generic = true});
    const char *const ports[] = {"flow", "wear", "sediment", "catchment"};
    TarnPlane planes[] = {land.flow, wear, land.sediment, land.catchment};
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++)
        tarn_expand_output(
            expansion, ports[i],
            tarn_expand_resample(expansion, planes[i], expansion->grid, TARN_RESAMPLE_LINEAR));
}
