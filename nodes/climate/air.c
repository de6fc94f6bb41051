#include "nodes/climate/air.h"

/* A walk over a grid, line by line, in which each sample comes after those upstream of it. */
typedef struct {
    int lines, length;
    ptrdiff_t first, line_stride, stride;
    float shift;  /* along the line before, to the place that a sample's ray comes from */
    float step_m; /* along a ray, from line to line */
} Sweep;

static Sweep plan_sweep(const TarnGround *ground, double from_deg)
{
    TarnGrid grid = ground->grid;
    double angle = from_deg * G_PI / 180;
    double way[] = {-sin(angle) / ground->step_m[0], cos(angle) / ground->step_m[1]};
    ptrdiff_t strides[] = {1, grid.width};
    int major = fabs(way[1]) > fabs(way[0]);
    int lines = tarn_grid_side(grid, major);
    bool backward = way[major] < 0;
    return (Sweep){lines,
                   tarn_grid_side(grid, !major),
                   backward ? (lines - 1) * strides[major] : 0,
                   backward ? -strides[major] : strides[major],
                   strides[!major],
                   (float)(-way[!major] / fabs(way[major])),
                   (float)(1 / fabs(way[major]))};
}

static ptrdiff_t sample_of(const Sweep *sweep, int line, int i)
{
    return sweep->first + line * sweep->line_stride + i * sweep->stride;
}

static float upstream(const Sweep *sweep, const float *field, int line, int i)
{
    float place = CLAMP((float)i + sweep->shift, 0, (float)(sweep->length - 1));
    int before = MIN((int)place, sweep->length - 2);
    const float *pair = field + sample_of(sweep, line - 1, before);
    return pair[0] + (pair[sweep->stride] - pair[0]) * (place - (float)before);
}

/* Air that has been lifted to some height has shed the water that it could not hold there, so it
 * is the drier the further it has sunk since. Climbing air makes cloud, which rains downwind. */
static void blow(const TarnGround *ground, const TarnWind *wind, double from_deg, float share,
                 float *rain)
{
    Sweep sweep = plan_sweep(ground, from_deg);
    const float *heights = ground->samples;
    g_autofree float *sunk_m = g_new0(float, tarn_grid_count(ground->grid));
    g_autofree float *cloud = g_new0(float, tarn_grid_count(ground->grid));
    float stays_dry = expf(-sweep.step_m / wind->recovery_m);
    float stays_aloft = expf(-sweep.step_m / wind->drift_m);
    for (int line = 0; line < sweep.lines; line++) {
        for (int i = 0; i < sweep.length; i++) {
            ptrdiff_t at = sample_of(&sweep, line, i);
            if (line > 0) {
                float rise_m = heights[at] - upstream(&sweep, heights, line, i);
                sunk_m[at] = fmaxf(upstream(&sweep, sunk_m, line, i) * stays_dry - rise_m, 0);
                cloud[at] = upstream(&sweep, cloud, line, i) * stays_aloft +
                            CLAMP(rise_m / sweep.step_m, 0, 1) * (1 - stays_aloft);
            }
            rain[at] += share * exp2f(-sunk_m[at] / wind->halving_m) * (1 + wind->lift * cloud[at]);
        }
    }
}

static void run_rain(TarnRun *run)
{
    static const float shares[] = {1 / 9.0f, 2 / 9.0f, 3 / 9.0f, 2 / 9.0f, 1 / 9.0f};
    const TarnWind *wind = run->args;
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 0);
    if (!ground)
        return;
    g_autofree float *rain = g_new0(float, tarn_grid_count(run->grid));
    for (int i = 0; i < (int)G_N_ELEMENTS(shares) && tarn_run_goes_on(run); i++)
        blow(ground, wind, wind->from_deg + (i - 2) / 2.0 * wind->veer_deg, shares[i], rain);
    tarn_run_write(run, run->outputs[0], run->rect, rain, (size_t)run->grid.width);
}

TarnPlane tarn_expand_rain(TarnExpansion *expansion, TarnPlane heights, TarnWind wind)
{
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"climate/rain", run_rain, tarn_plane_grid(expansion, heights),
                                    .inputs = {{heights, tarn_footprint_global()}},
                                    .args = TARN_ARGS(wind), .cost = 40, .generic = true});
}

/* sun points east, north and up. */
static void shine(const TarnGround *ground, const double sun[3], float share, float *sunshine)
{
    static const float penumbra_m = 60; /* stands for the sun's other heights over the year */
    Sweep sweep = plan_sweep(ground, atan2(sun[0], sun[1]) * 180 / G_PI);
    const float *heights = ground->samples;
    float fall_m = (float)(sweep.step_m * sun[2] / MAX(hypot(sun[0], sun[1]), 1e-3));
    g_autofree float *shadow_m = g_memdup2(heights, tarn_grid_count(ground->grid) * sizeof(float));
    for (int line = 0; line < sweep.lines; line++) {
        for (int i = 0; i < sweep.length; i++) {
            ptrdiff_t at = sample_of(&sweep, line, i);
            if (line > 0)
                shadow_m[at] = fmaxf(heights[at], upstream(&sweep, shadow_m, line, i) - fall_m);
            sunshine[at] += share * fmaxf(1 - (shadow_m[at] - heights[at]) / penumbra_m, 0);
        }
    }
}

static void run_sunshine(TarnRun *run)
{
    enum { HOURS = 5 };
    double latitude = *(const float *)run->args * G_PI / 180;
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 0);
    if (!ground)
        return;
    g_autofree float *sunshine = g_new0(float, tarn_grid_count(run->grid));
    for (int i = 0; i < HOURS && tarn_run_goes_on(run); i++) {
        /* Spaced so that each brings level ground the same light. */
        double east = (2 * i + 1.0) / HOURS - 1;
        double noon = sqrt(1 - east * east);
        shine(ground, (double[]){east, -noon * sin(latitude), noon * cos(latitude)}, 1.0f / HOURS,
              sunshine);
    }
    tarn_run_write(run, run->outputs[0], run->rect, sunshine, (size_t)run->grid.width);
}

TarnPlane tarn_expand_sunshine(TarnExpansion *expansion, TarnPlane heights, double latitude_deg)
{
    float args = (float)CLAMP(latitude_deg, -70, 70); /* nearer the poles, summer's sun counts */
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"climate/sunshine", run_sunshine, tarn_plane_grid(expansion, heights),
                         .inputs = {{heights, tarn_footprint_global()}}, .args = TARN_ARGS(args),
                         .cost = 20, .generic = true});
}
