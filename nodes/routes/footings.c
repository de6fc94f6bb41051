#include "nodes/routes/footings.h"

#include "nodes/routes/crossings.h"

#define ABUTMENT_M 4.0 /* the height at which a bridge gives way to an embankment */
#define SHORTEST_BRIDGE_M 20.0
#define SHORTEST_TUNNEL_M 45.0
#define SHORTEST_GAP_M 25.0

typedef struct {
    const TarnLand *land;
    guint count;
    TarnFooting *footings;
    double *above_m;
    bool *needed; /* whatever earthworks would cost */
} Footings;

static guint end_of_run(const Footings *all, guint first)
{
    guint end = first;
    while (end < all->count && all->footings[end] == all->footings[first])
        end++;
    return end;
}

static void set_run(Footings *all, guint first, guint end, TarnFooting footing)
{
    for (guint i = first; i < end; i++)
        all->footings[i] = footing;
}

/* Where two lines cross at different heights, only the one nearer to the ground can lie on it. */
static void cross(Footings *all, guint i, const TarnLinePoint *point, TarnNeighbour other)
{
    double gap_m = point->z - other.z;
    if (other.away_m > all->land->clear_m || fabs(gap_m) < 2.5 ||
        fabs(all->above_m[i]) < fabs(all->above_m[i] - gap_m))
        return;
    all->footings[i] = gap_m > 0 ? TARN_ON_BRIDGE : TARN_IN_TUNNEL;
    all->needed[i] = true;
}

static double mean_above_m(const Footings *all, const guint stretch[2])
{
    double sum_m = 0;
    for (guint i = stretch[0]; i <= stretch[1]; i++)
        sum_m += all->above_m[i];
    return sum_m / (stretch[1] - stretch[0] + 1);
}

/* The upper stretch gets a bridge, unless the lower one lies deep enough for a tunnel. */
static void fly_over(Footings *all, const TarnFlyover *flyover)
{
    const TarnRouteRules *rules = &all->land->rules;
    double lower_m = mean_above_m(all, flyover->lower);
    bool buried = lower_m < -TARN_COVER_M && mean_above_m(all, flyover->upper) < -lower_m;
    bool tunnel = rules->max_tunnel_m > 0 && (buried || rules->max_bridge_m == 0);
    const guint *stretch = tunnel ? flyover->lower : flyover->upper;

    for (guint i = stretch[0]; i <= stretch[1]; i++) {
        if (all->footings[i] == TARN_ON_GROUND)
            all->footings[i] = tunnel ? TARN_IN_TUNNEL : TARN_ON_BRIDGE;
        all->needed[i] = true;
    }
}

static void drop_short_structures(Footings *all)
{
    for (guint first = 0, end; first < all->count; first = end) {
        end = end_of_run(all, first);
        bool needed = false;
        for (guint i = first; i < end; i++)
            needed |= all->needed[i] || fabs(all->above_m[i]) > 28;
        double shortest_m =
            all->footings[first] == TARN_IN_TUNNEL ? SHORTEST_TUNNEL_M : SHORTEST_BRIDGE_M;
        if (!needed && (end - first) * all->land->spacing_m < shortest_m)
            set_run(all, first, end, TARN_ON_GROUND);
    }
}

/* Once begun, a bridge goes on to its abutments and a tunnel to its portals. */
static void extend(Footings *all, guint from, guint to)
{
    if (all->footings[to] == TARN_ON_GROUND &&
        (all->footings[from] == TARN_ON_BRIDGE ? all->above_m[to] > ABUTMENT_M
                                               : all->above_m[to] < -TARN_COVER_M))
        all->footings[to] = all->footings[from];
}

static void close_gaps(Footings *all)
{
    for (guint first = end_of_run(all, 0), end; first < all->count; first = end) {
        end = end_of_run(all, first);
        if (end == all->count || all->footings[first] != TARN_ON_GROUND ||
            all->footings[first - 1] != all->footings[end] ||
            (end - first) * all->land->spacing_m > SHORTEST_GAP_M)
            continue;
        bool open = true; /* no ground stands in a bridge's way, nor air over a tunnel */
        for (guint i = first; i < end; i++)
            open &=
                all->footings[end] == TARN_ON_BRIDGE ? all->above_m[i] > 0 : all->above_m[i] < -5;
        if (open)
            set_run(all, first, end, all->footings[end]);
    }
}

TarnFooting *tarn_choose_footings(const TarnLand *land, const GArray *line, const GArray *flyovers)
{
    g_autofree double *above_m = g_new(double, line->len);
    g_autofree bool *needed = g_new(bool, line->len);
    Footings all = {land, line->len, g_new(TarnFooting, line->len), above_m, needed};

    for (guint i = 0; i < line->len; i++) {
        const TarnLinePoint *p = tarn_line_at(line, i);
        TarnSpot spot = tarn_land_spot(land, p->x, p->y);
        above_m[i] = p->z - spot.ground;
        needed[i] = spot.wet;
        all.footings[i] = tarn_land_footing(land, &spot, p->z);

        if (land->existing)
            cross(&all, i, p, tarn_traffic_near(land->existing, p->x, p->y));
    }
    for (guint i = 0; i < flyovers->len; i++)
        fly_over(&all, &g_array_index(flyovers, TarnFlyover, i));
    drop_short_structures(&all);
    for (guint i = 1; i < all.count; i++)
        extend(&all, i - 1, i);
    for (guint i = all.count - 1; i > 0; i--)
        extend(&all, i, i - 1);
    close_gaps(&all);
    return all.footings;
}
