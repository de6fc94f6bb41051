#include "nodes/routes/junctions.h"
#include "nodes/routes/pathfinder.h"

enum { MOST_PLACES = 200 };

static const TarnParam params[] = {
    {"places", N_("Places"), N_("What to connect, besides the points that are wired in."),
     TARN_PARAM_POSITIONS, .unit = "m", .initial_json = "[]"},
    {"loops", N_("Loops"),
     N_("At 0, there is one way between any two places. Higher, more neighbours get a road of "
        "their own, where that beats going round."),
     .initial = 0.3, .range = {0, 1}},
    ROAD_TYPE_PARAM,
    LIMIT_PARAMS(0.1, 15, 7, 3.5),
    COST_PARAMS,
    ROAD_SECTION_PARAMS,
    STRUCTURES_PARAM,
    SEARCH_PARAMS(5000, 40000),
    {0},
};

typedef struct {
    guint from, to;
    double length_m;
} Link;

/* The least that a road between two places could be. */
static double length_between(const TarnLand *land, const GArray *places, guint a, guint b)
{
    const TarnLinePoint *from = tarn_line_at(places, a);
    const TarnLinePoint *to = tarn_line_at(places, b);
    return hypot(tarn_apart_m(from, to), (to->z - from->z) / land->rules.max_grade);
}

/* Prim's tree, each link from a new place to one that is connected. */
static void add_tree(const TarnLand *land, const GArray *places, GArray *links)
{
    g_autofree Link *nearest = g_new(Link, places->len);
    for (guint i = 0; i < places->len; i++)
        nearest[i] = (Link){i, 0, i ? length_between(land, places, i, 0) : INFINITY};
    for (guint count = 1; count < places->len; count++) {
        Link best = nearest[0];
        for (guint i = 1; i < places->len; i++)
            best = nearest[i].length_m < best.length_m ? nearest[i] : best;
        g_array_append_val(links, best);
        nearest[best.from].length_m = INFINITY;
        for (guint i = 1; i < places->len; i++) {
            double length_m = length_between(land, places, i, best.from);
            if (isfinite(nearest[i].length_m) && length_m < nearest[i].length_m)
                nearest[i] = (Link){i, best.from, length_m};
        }
    }
}

/* Keeps the shortest way between each two places up to date with a new link. */
static void shorten(double *ways, guint count, Link link)
{
    for (guint a = 0; a < count; a++)
        for (guint b = 0; b < count; b++) {
            double way_m = ways[a * count + link.from] + link.length_m + ways[link.to * count + b];
            if (way_m < ways[a * count + b])
                ways[a * count + b] = ways[b * count + a] = way_m;
        }
}

static int by_length(const void *a, const void *b)
{
    double difference = ((const Link *)a)->length_m - ((const Link *)b)->length_m;
    return (difference > 0) - (difference < 0);
}

/* A greedy spanner (Althöfer 1993): a link wherever the way round is too many times as long. */
static void add_loops(const TarnLand *land, const GArray *places, GArray *links, double stretch)
{
    guint count = places->len;
    g_autofree double *ways = g_new(double, count *count);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Link));
    for (guint a = 0; a < count; a++)
        for (guint b = 0; b < count; b++) {
            ways[a * count + b] = a == b ? 0 : INFINITY;
            if (b < a)
                g_array_append_val(pairs, ((Link){a, b, length_between(land, places, a, b)}));
        }
    for (guint i = 0; i < links->len; i++)
        shorten(ways, count, g_array_index(links, Link, i));
    g_array_sort(pairs, by_length);
    for (guint i = 0; i < pairs->len; i++) {
        Link pair = g_array_index(pairs, Link, i);
        if (ways[pair.from * count + pair.to] <= stretch * pair.length_m)
            continue;
        g_array_append_val(links, pair);
        shorten(ways, count, pair);
    }
}

static bool read_places(const TarnFinding *finding, GArray *places, GError **error)
{
    const TarnLand *land = &finding->router.land;
    const char *outside = _("Place %d, at (%g, %g), is outside the world.");
    if (!tarn_read_places(finding->router.run, "places", outside, places, error))
        return false;
    guint count = places->len + finding->points->instances->len;
    if (count > MOST_PLACES)
        return tarn_fail(error, _("It has %u places to connect, and can take %d."), count,
                         MOST_PLACES);
    for (guint i = 0; i < finding->points->instances->len; i++) {
        const double *at = tarn_shapes_instance(finding->points, i)->at;
        if (!tarn_land_holds(land, at[0], at[1]))
            return tarn_fail(error, outside, (int)places->len + 1, at[0], at[1]);
        g_array_append_val(places, ((TarnLinePoint){at[0], at[1]}));
    }
    for (guint i = 0; i < count; i++) {
        TarnLinePoint *place = tarn_line_at(places, i);
        place->z = tarn_land_spot(land, place->x, place->y).surface;
    }
    return true;
}

/* Each road is drawn to the ones before it, and splits them where it meets them. */
static bool add_road(TarnFinding *finding, const GArray *places, Link link, GError **error)
{
    TarnShapes *all = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_add_split_paths(all, finding->existing, finding->junctions);
    tarn_shapes_append(all, finding->paths);
    g_autoptr(TarnResource) existing = tarn_shapes_seal(all, (TarnKey){0});
    g_autoptr(GArray) ends = tarn_line_new();
    tarn_line_add_part(ends, places, link.from, link.from);
    tarn_line_add_part(ends, places, link.to, link.to);
    g_autofree char *id = g_strdup_printf("%s-%u-%u", finding->id, link.from + 1, link.to + 1);
    TarnRouteOrder order = {id, ends, (const int[]){(int)link.from + 1, (int)link.to + 1},
                            _("No route for the leg from place %d to %d: %s."), all};
    if (!tarn_find_route(&finding->router, &order, finding->paths, finding->junctions, error))
        return false;
    g_autoptr(TarnResource) unsplit = tarn_shapes_seal(finding->paths, (TarnKey){0});
    finding->paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_add_split_paths(finding->paths, unsplit->data, finding->junctions);
    return true;
}

static bool connect_places(TarnFinding *finding, GError **error)
{
    const TarnLand *land = &finding->router.land;
    GArray *places = finding->places;
    if (!read_places(finding, places, error))
        return false;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    add_tree(land, places, links);
    double loops = tarn_node_number(finding->router.run->node, "loops");
    if (loops > 0)
        add_loops(land, places, links, 0.8 + 0.5 / loops);
    for (guint i = 0; i < links->len; i++) {
        Link link = g_array_index(links, Link, i);
        if (link.length_m > 1 && !add_road(finding, places, link, error))
            return false;
    }
    return true;
}

static void run_network(TarnRun *run)
{
    tarn_run_pathfinder(run, connect_places);
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_pathfinder(expansion, run_network);
}

extern const TarnNodeType tarn_road_network_type;

static const TarnNodeType *derive(GVariant *values)
{
    static const TarnNodeType *made[TARN_ROAD_TYPES];
    return tarn_derive_road_type(&tarn_road_network_type, values, made);
}

const TarnNodeType tarn_road_network_type = {
    "road_network",
    .label = N_("Road network"),
    .family = N_("Paths"),
    .keywords = "connect places towns villages route pathfinder junction",
    .help = N_("Connects a set of places by roads, which share their way and meet at junctions."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(
        {"points", N_("Points"), N_("More places to connect."), TARN_DATA_POINTS, .optional = true},
        PATHFINDER_INPUTS),
    .outputs = PATHFINDER_OUTPUTS,
    .params = params,
    .presets = tarn_road_presets,
    .expand = expand,
    .derive = derive,
};
