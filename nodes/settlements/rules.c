/* Measuring sites, and judging them by a catalogue's rules. */
#include "nodes/settlements/packer.h"

#include <string.h>

static void list_streets(const TownNetwork *network, unsigned ranks, GArray *points)
{
    for (int edge = 0; edge < town_edge_count(network); edge++)
        for (int i = 0; i < 4; i++)
            if (!town_edge(network, edge)->gone && ranks >> town_edge(network, edge)->rank & 1)
                town_line_add(points, xy_mix(town_edge_end(network, edge, 0),
                                             town_edge_end(network, edge, 1), i / 3.0));
}

static void list_squares(const TownPacker *packer, GArray *points)
{
    for (int i = 0; i < (int)packer->blocks->len; i++) {
        const TownBlock *block = town_block(packer, i);
        for (guint k = 0; block->use == BLOCK_SQUARE && k < block->outline->len; k++)
            for (int ring = 0; ring < 6; ring++)
                town_line_add(points,
                              xy_mix(town_points(block->outline)[k], block->middle, ring / 6.0));
    }
}

/* The light of a low southern sun through the day, from 0 to 1. Level, open ground gets 0.5. */
static double sunshine(const TownLand *land, Xy place)
{
    static const double sine = 0.5;
    static const double cosine = 0.866;
    Xy uphill = town_layer_gradient(land, land->layers[LAND_HEIGHT], place);
    double height_m = town_land_at(land, LAND_HEIGHT, place) + 3;
    double light = 0;
    for (int hour = -1; hour <= 1; hour++) {
        Xy sunward = {0.707 * hour, hour ? -0.707 : -1};
        bool lit = true;
        for (int away_m = 15; lit && away_m < 2000; away_m += away_m / 2)
            lit = town_ground_at(land, xy_step(place, sunward, away_m)) <
                  height_m + away_m * sine / cosine;
        light += lit * fmax(sine - cosine * xy_dot(uphill, sunward), 0) / 3;
    }
    return light / sqrt(1 + xy_dot(uphill, uphill));
}

static float *make_layer(const TownPacker *packer, const TownRule *rule)
{
    const TownLand *land = &packer->plan->land;
    const TownNetwork *network = &packer->plan->network;
    float *layer = town_layer_new(land);
    g_autoptr(GArray) points = town_line_new();
    if (rule->measure == MEASURE_EDGE) {
        memcpy(layer, land->layers[LAND_DENSITY], (size_t)town_land_count(land) * sizeof(float));
        town_layer_distances_to_level(land, layer, TOWN_EDGE_DENSITY);
        return layer;
    }
    if (rule->measure == MEASURE_SUN) {
        for (int cell = 0; cell < town_land_count(land); cell++)
            layer[cell] = (float)sunshine(land, town_land_place(land, cell));
        return layer;
    }
    if (rule->measure == MEASURE_STREET)
        list_streets(network, rule->ranks, points);
    if (rule->measure == MEASURE_SQUARE)
        list_squares(packer, points);
    for (int i = 0; rule->measure == MEASURE_JUNCTION && i < town_vertex_count(network); i++)
        if (town_vertex(network, i)->degree > 2)
            town_line_add(points, town_vertex(network, i)->at);
    town_layer_distances(land, points, layer);
    return layer;
}

static const float *layer_for(TownPacker *packer, const TownRule *rule)
{
    float *const *layers = packer->plan->land.layers;
    switch (rule->measure) {
    case MEASURE_WATER:
        return layers[LAND_SHORE];
    case MEASURE_RAILWAY:
        return layers[LAND_RAILWAY];
    case MEASURE_PROMINENCE:
        return layers[LAND_PROMINENCE];
    case MEASURE_DENSITY:
        return layers[LAND_DENSITY];
    case MEASURE_EDGE:
    case MEASURE_STREET:
    case MEASURE_JUNCTION:
    case MEASURE_SQUARE:
    case MEASURE_SUN: {
        void *key = GUINT_TO_POINTER(rule->ranks << 8 | rule->measure);
        if (!g_hash_table_contains(packer->layers, key))
            g_hash_table_insert(packer->layers, key, make_layer(packer, rule));
        return g_hash_table_lookup(packer->layers, key);
    }
    default:
        return NULL;
    }
}

void town_gauges_init(TownPacker *packer)
{
    packer->gauges = g_new0(TownGauge, (size_t)packer->catalogue->rule_count);
    packer->layers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int i = 0; i < packer->catalogue->rule_count; i++) {
        const TownRule *rule = &packer->catalogue->rules[i];
        packer->gauges[i].layer = layer_for(packer, rule);
        if (rule->reach_m > 0) {
            double cell_m = MAX(rule->reach_m, 32);
            packer->gauges[i].targets = town_bins_new(packer->plan->land.bounds, cell_m);
            packer->gauges[i].governed = town_bins_new(packer->plan->land.bounds, cell_m);
        }
    }
}

void town_gauges_clear(TownPacker *packer)
{
    for (int i = 0; i < packer->catalogue->rule_count; i++) {
        g_clear_pointer(&packer->gauges[i].targets, town_bins_free);
        g_clear_pointer(&packer->gauges[i].governed, town_bins_free);
    }
    g_free(packer->gauges);
    g_hash_table_unref(packer->layers);
}

static double slope_deg(const TownLand *land, const TownOblong *footprint)
{
    Xy corners[4];
    tarn_town_oblong_corners(footprint, corners);
    double z[4];
    for (int i = 0; i < 4; i++)
        z[i] = town_ground_at(land, corners[i]);
    Xy rise = {(z[1] + z[2] - z[0] - z[3]) / footprint->width_m,
               (z[2] + z[3] - z[0] - z[1]) / footprint->depth_m};
    return atan(xy_length(rise) / 2) * 180 / G_PI;
}

/* Folds one more building, this far away, into a distance or a count. */
static double with_another(const TownRule *rule, double value, double away_m)
{
    if (away_m > rule->reach_m)
        return value;
    return rule->measure == MEASURE_COUNT ? value + 1 : MIN(value, away_m);
}

static double measure_others(const TownPacker *packer, int number, Xy place)
{
    const TownRule *rule = &packer->catalogue->rules[number];
    double value = rule->measure == MEASURE_COUNT ? 0 : TOWN_FAR_M;
    TOWN_EACH(walk, packer->gauges[number].targets, xy_box(place, place, rule->reach_m))
    {
        double away_m = xy_distance(place, town_placed(packer, walk.item)->site.footprint.centre);
        if (away_m > 0) /* else it is itself */
            value = with_another(rule, value, away_m);
    }
    return value;
}

double town_measure(const TownPacker *packer, int number, const TownSite *site)
{
    const TownRule *rule = &packer->catalogue->rules[number];
    const TownPlan *plan = packer->plan;
    const TarnGround *mask = packer->order->masks[rule->mask];
    Xy place = site->footprint.centre;
    switch (rule->measure) {
    case MEASURE_CENTRE:
        return xy_distance(place, plan->brief.centre);
    case MEASURE_SLOPE:
        return slope_deg(&plan->land, &site->footprint);
    case MEASURE_HEIGHT:
        return town_ground_at(&plan->land, place);
    case MEASURE_DISTRICT:
        return g_strv_contains((const char *const *)rule->of, town_plan_district(plan, place));
    case MEASURE_FRONTS:
        return rule->ranks >> site->rank & 1;
    case MEASURE_CORNER:
        return site->corner;
    case MEASURE_FRONTAGE:
        return site->frontage->length_m;
    case MEASURE_BLOCK_SIZE:
        return MIN(town_block(packer, site->frontage->block)->area_m2, TOWN_FAR_M);
    case MEASURE_MASK:
        return mask ? tarn_ground_at(mask, place.x, place.y) : 0;
    case MEASURE_NEAREST:
    case MEASURE_COUNT:
        return measure_others(packer, number, place);
    default:
        return town_layer_at(&plan->land, packer->gauges[number].layer, place);
    }
}

int town_judge(const TownPacker *packer, int kind, const TownSite *site, double *points)
{
    const GArray *rules = packer->catalogue->kinds[kind].rules;
    *points = 0;
    for (guint i = 0; i < rules->len; i++) {
        int number = g_array_index(rules, int, i);
        const TownRule *rule = &packer->catalogue->rules[number];
        double score = town_rule_score(rule, town_measure(packer, number, site));
        if (rule->veto && score <= 0)
            return number;
        *points += rule->veto ? 0 : rule->weight * score;
    }
    return -1;
}

int town_judge_for_others(const TownPacker *packer, int kind, const TownSite *site)
{
    Xy place = site->footprint.centre;
    for (int number = 0; number < packer->catalogue->rule_count; number++) {
        const TownRule *rule = &packer->catalogue->rules[number];
        if (!rule->veto || !rule->targets || !rule->targets[kind])
            continue;
        TOWN_EACH(walk, packer->gauges[number].governed, xy_box(place, place, rule->reach_m))
        {
            Xy other = town_placed(packer, walk.item)->site.footprint.centre;
            double away_m = xy_distance(place, other);
            if (away_m <= rule->reach_m &&
                town_rule_score(
                    rule, with_another(rule, measure_others(packer, number, other), away_m)) <= 0)
                return number;
        }
    }
    return -1;
}

static void explain_value(const TownRule *rule, double value, GString *why)
{
    TownMeasure measure = rule->measure;
    bool yes_or_no =
        measure == MEASURE_DISTRICT || measure == MEASURE_FRONTS || measure == MEASURE_CORNER;
    bool has_object =
        rule->ranks || rule->targets || measure == MEASURE_DISTRICT || measure == MEASURE_MASK;
    g_string_append(why, _(town_measures[measure].label));
    for (char **word = rule->of; has_object && *word; word++)
        g_string_append(
            g_string_append(g_string_append(why, word == rule->of ? " (" : ", "), *word),
            word[1] ? "" : ")");
    g_string_append(why, yes_or_no ? "? " : " = ");
    if (yes_or_no)
        g_string_append(why, value > 0 ? _("Yes") : _("No"));
    else if (value >= TOWN_FAR_M - 1)
        g_string_append(why, _("far"));
    else if (measure == MEASURE_SUN || measure == MEASURE_DENSITY || measure == MEASURE_MASK)
        g_string_append_printf(why, "%.2f", value);
    else
        g_string_append_printf(why, "%ld%s", lround(value),
                               measure == MEASURE_SLOPE        ? "°"
                               : measure == MEASURE_BLOCK_SIZE ? " m²"
                               : measure == MEASURE_COUNT      ? ""
                                                               : " m");
}

void town_explain_rule(const TownPacker *packer, int number, const TownSite *site, GString *why)
{
    const TownRule *rule = &packer->catalogue->rules[number];
    double value = town_measure(packer, number, site);
    double score = town_rule_score(rule, value);
    if (rule->veto)
        g_string_append(why, score > 0 ? "✓ " : "✗ ");
    else
        g_string_append_printf(why, "%+.1f ", rule->weight * score + 0.0);
    g_string_append(g_string_append(why, rule->name), ": ");
    explain_value(rule, value, why);
}

void town_explain_kind(const TownPacker *packer, int kind, const TownSite *site, GString *why)
{
    const GArray *rules = packer->catalogue->kinds[kind].rules;
    for (guint i = 0; i < rules->len; i++)
        town_explain_rule(packer, g_array_index(rules, int, i), site, g_string_append_c(why, '\n'));
}

static TarnKey ground_digest(const TarnGround *ground, TarnBox box, TarnKey key)
{
    int first[2];
    int last[2];
    for (int axis = 0; axis < 2; axis++) {
        int end = tarn_grid_side(ground->grid, axis) - 1;
        first[axis] = (int)CLAMP(floor(box.low[axis] / ground->step_m[axis]), 0, end);
        last[axis] = (int)CLAMP(ceil(box.high[axis] / ground->step_m[axis]), 0, end);
    }
    key = tarn_key_add(key, ground->step_m, sizeof ground->step_m);
    for (int y = first[1]; y <= last[1]; y++)
        key = tarn_key_add(
            key, ground->samples + (ground->grid.height - 1 - y) * ground->grid.width + first[0],
            (size_t)(last[0] - first[0] + 1) * sizeof(float));
    return key;
}

TarnKey town_gauges_digest(const TownPacker *packer, TarnBox box, TarnKey key)
{
    const TownLand *land = &packer->plan->land;
    key = ground_digest(land->ground->data, box, key);
    key = town_layer_digest(land, land->layers[LAND_SHORE], box, key);
    key = town_layer_digest(land, land->layers[LAND_DENSITY], box, key);
    for (int i = 0; i < packer->catalogue->rule_count; i++) {
        const TownRule *rule = &packer->catalogue->rules[i];
        const TownGauge *gauge = &packer->gauges[i];
        bool matters = false; /* landmarks are placed already */
        for (int k = 0; k < packer->catalogue->kind_count; k++)
            matters |= packer->catalogue->kinds[k].offered &&
                       !packer->catalogue->kinds[k].priority &&
                       (rule->governs[k] || (rule->targets && rule->targets[k]));
        if (matters && gauge->layer && gauge->layer != land->layers[LAND_DENSITY])
            key = town_layer_digest(land, gauge->layer, box, key);
        if (matters && rule->measure == MEASURE_MASK && packer->order->masks[rule->mask])
            key = ground_digest(packer->order->masks[rule->mask], box, key);
        /* The vetoes of the buildings within reach see as far again. */
        TarnBox reach = tarn_box_grow(box, 2 * rule->reach_m);
        uint64_t others = 0;
        for (int side = 0; matters && gauge->targets && side < 2; side++)
            TOWN_EACH(walk, side ? gauge->governed : gauge->targets, reach)
            {
                Xy at = town_placed(packer, walk.item)->site.footprint.centre;
                if (tarn_box_touches(reach, xy_box(at, at, 0)))
                    others += tarn_key_add((TarnKey){(uint64_t)side}, &at, sizeof at).low;
            }
        key = tarn_key_add(key, &others, sizeof others);
    }
    return key;
}
