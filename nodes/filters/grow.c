#include "nodes/node.h"

enum { GROW, SHRINK, OPEN, CLOSE };

static const TarnParam params[] = {
    {"mode", N_("Mode"),
     N_("Growing spreads high values and shrinking spreads low ones. Opening removes narrow peaks, "
        "and closing fills narrow gaps."),
     CHOICES({"dilate", N_("Grow")}, {"erode", N_("Shrink")}, {"open", N_("Opening")},
             {"close", N_("Closing")})},
    {"radius_m", N_("Radius"), N_("How far values spread."), .along_ground = true, .unit = "m",
     .initial = 100, .range = {0, 2e4}, .slider = {0, 1000}},
    {0},
};

/* A disc is a ring of half its radius, swept by a disc of the other half. */
static TarnPlane spread(TarnExpansion *expansion, TarnPlane plane, float sign)
{
    static const double widest_disc = 3; /* in samples */
    TarnGrid grid = tarn_plane_grid(expansion, plane);
    const TarnWorld *world = expansion->world;
    double step_m = MIN(tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1));
    struct {
        float sign, radius_m, turn;
        int32_t ring;
    } args = {sign, (float)tarn_expand_param(expansion, "radius_m")};
    do {
        args.ring = args.radius_m > widest_disc * step_m;
        args.radius_m /= args.ring ? 2.0f : 1.0f;
        args.turn += 0.618f;
        plane = tarn_expand_stage(
            expansion,
            &(TarnStageSpec){
                "filters/grow", .grid = grid,
                .inputs = {{plane, tarn_footprint_within(expansion, grid, args.radius_m, 1)}},
                .args = TARN_ARGS(args), .cost = 10, .generic = true});
    } while (args.ring);
    return plane;
}

/* Growing and closing never lower a value, nor do the others raise one. That brings back the fine
 * detail which a coarser level lacks. */
static TarnPlane keep_detail(TarnExpansion *expansion, TarnPlane coarse, float sign)
{
    TarnGrid grid = expansion->grid;
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"filters/extreme", .grid = grid,
                                    .inputs = {{tarn_expand_resample(expansion, coarse, grid,
                                                                     TARN_RESAMPLE_LINEAR)},
                                               {tarn_expand_input(expansion, "in", grid)}},
                                    .args = TARN_ARGS(sign), .generic = true});
}

static void expand(TarnExpansion *expansion)
{
    int mode = tarn_node_choice(expansion->node, "mode");
    float sign = mode == GROW || mode == CLOSE ? 1 : -1;
    TarnGrid level =
        tarn_expand_grid_for_reach(expansion, tarn_expand_param(expansion, "radius_m"));
    TarnPlane plane = spread(expansion, tarn_expand_input(expansion, "in", level), sign);
    if (mode == OPEN || mode == CLOSE)
        plane = spread(expansion, plane, -sign);
    if (!tarn_grid_equal(level, expansion->grid))
        plane = keep_detail(expansion, plane, sign);
    tarn_expand_output(expansion, "out", plane);
}

const TarnNodeType tarn_grow_type = {
    "grow",
    .label = N_("Grow and shrink"),
    .family = N_("Filters"),
    .keywords = "dilate erode open close morphology expand contract",
    .help = N_("Widens or narrows a mask, or the ridges and valleys of a terrain."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
