/* Applies what an artist drew to a grown plan: districts, keep-out areas and edits of streets. */
#include "core/geometry/bezier.h"
#include "nodes/queue.h"
#include "nodes/settlements/steps.h"
#include "nodes/settlements/tables.h"

static const TarnFeature *add_outline(TarnShapes *areas, const char *id, TarnCells row)
{
    g_autoptr(GArray) outline = town_line_of_value(tarn_cells_value(row, "outline"));
    if (outline->len < 3)
        return NULL;
    const TarnFeature *area = tarn_shapes_add_area(areas, id, NULL);
    tarn_shapes_add_ring(areas, town_points(outline), outline->len, false);
    return area;
}

/* 1 inside the area and 0 outside, with a border in which the two blend. */
static float *weights_of(const TownLand *land, const TarnShapes *areas, const TarnFeature *area)
{
    float *weights = town_layer_new(land);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        Xy place = town_land_place(land, cell);
        weights[cell] = tarn_area_contains(areas, area, place.x, place.y);
    }
    town_layer_blur(land, weights, 14);
    return weights;
}

static void regrow_district(TownPlan *plan, TarnCells row, const TarnFeature *area)
{
    TownPattern pattern = (TownPattern)tarn_cells_choice(row, "pattern");
    double density = tarn_cells_number(row, "density");
    double block_size = tarn_cells_number(row, "block_size");
    if (pattern == PATTERN_USUAL && density == 0 && block_size == 1)
        return;
    TownLand *land = &plan->land;
    g_autofree float *weights = weights_of(land, plan->districts, area);
    float *densities = town_land_change(land, LAND_DENSITY);
    float *blocks = town_land_change(land, LAND_BLOCK);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        if (weights[cell] < 0.01)
            continue;
        if (density > 0)
            densities[cell] = (float)town_mix(densities[cell], density, weights[cell]);
        blocks[cell] *= (float)town_mix(1, block_size, weights[cell]);
    }
    Xy middle = {(area->bounds.low[0] + area->bounds.high[0]) / 2,
                 (area->bounds.low[1] + area->bounds.high[1]) / 2};
    if (pattern != PATTERN_USUAL)
        town_set_grain(plan, pattern, middle, tarn_cells_number(row, "grid_deg"), weights);
    town_regrow_lanes(plan, weights);
}

static void add_obstacle(TownPlan *plan, Xy a, Xy b, double radius_m)
{
    if (!tarn_box_touches(xy_box(a, b, radius_m), plan->land.bounds))
        return;
    town_bins_add(plan->obstacle_bins, xy_box(a, b, radius_m), (int)plan->obstacles->len);
    g_array_append_vals(plan->obstacles, &(TownObstacle){{a, b}, radius_m}, 1);
}

/* At this step, the only obstacles are the borders of the keep-out areas. */
static bool trespasses(const TownPlan *plan, int edge)
{
    Xy a = town_edge_end(&plan->network, edge, 0);
    Xy b = town_edge_end(&plan->network, edge, 1);
    TownOblong street = {xy_mix(a, b, 0.5), xy_toward(a, b), xy_distance(a, b), 6};
    TOWN_EACH(walk, plan->obstacle_bins, town_oblong_box(&street, 0))
    {
        const Xy *ends = g_array_index(plan->obstacles, TownObstacle, walk.item).ends;
        if (town_oblong_segment_m(&street, ends[0], ends[1]) == 0)
            return true;
    }
    return town_plan_keeps_out(plan, a);
}

static void clear_keep_out(TownPlan *plan)
{
    const TarnShapes *areas = plan->keep_out;
    for (guint r = 0; r < areas->rings->len; r++) {
        const TarnRing *ring = &g_array_index(areas->rings, TarnRing, r);
        const Xy *corners = tarn_ring_corners(areas, ring);
        for (guint i = 0; i < ring->count; i++)
            add_obstacle(plan, corners[i], corners[(i + 1) % ring->count], 0.1);
    }
    /* A link that goes round an area may graze it, so the clearing is repeated without links. */
    for (int pass = 0; pass < 2 && areas->features->len; pass++) {
        for (int edge = 0; edge < town_edge_count(&plan->network); edge++)
            if (!town_edge(&plan->network, edge)->gone && !town_edge(&plan->network, edge)->given &&
                trespasses(plan, edge))
                town_network_remove(&plan->network, edge);
        town_connect(plan, pass == 0);
    }
    if (areas->features->len)
        town_prune_stubs(plan);
}

static Xy snapped(const TownNetwork *network, Xy place)
{
    int junction = town_network_junction(network, place, 8);
    return junction >= 0 ? town_vertex(network, junction)->at
                         : town_network_nearest(network, place, 12).at;
}

static bool draw_street(TownPlan *plan, TarnCells row, GArray *line)
{
    for (guint i = 0; i < line->len; i++)
        if (!town_land_holds(&plan->land, town_points(line)[i], 0))
            return false;
    if (town_line_length_m(line) < 3)
        return true; /* it is still being drawn */
    for (guint i = 0; i < line->len; i += line->len - 1)
        town_points(line)[i] = snapped(&plan->network, town_points(line)[i]);
    town_line_round(line, 12);
    town_line_respace(line, TOWN_STEP_M);
    town_network_lay(&plan->network, line, NULL,
                     &(TownEdge){g_str_hash(tarn_cells_id(row)),
                                 (TownRank)tarn_cells_choice(row, "class"), .drawn = true});
    return true;
}

static bool erase_street(TownNetwork *network, Xy place)
{
    TownHit hit = town_network_nearest(network, place, 15);
    if (hit.edge < 0)
        return false;
    g_autoptr(GArray) back =
        town_network_chain(network, hit.edge, town_edge(network, hit.edge)->ends[1]);
    g_autoptr(GArray) chain =
        town_network_chain(network, hit.edge, town_edge(network, hit.edge)->ends[0]);
    g_array_append_vals(chain, back->data, back->len);
    for (guint i = 0; i < chain->len; i++)
        town_network_remove(network, g_array_index(chain, int, i));
    return true;
}

/* How much of a move each vertex follows. It fades along the streets, so that they bend. */
static double *pull_on(const TownNetwork *network, int grabbed, double reach_m)
{
    double *pull = g_new0(double, network->vertices->len);
    g_auto(TarnQueue) queue = {0};
    tarn_queue_add(&queue, 0, grabbed);
    while (queue.count) {
        float queued = 0;
        int next = tarn_queue_take(&queue, &queued);
        const TownVertex *vertex = town_vertex(network, next);
        if (queued >= reach_m || pull[next] > 0 || vertex->fixed)
            continue;
        pull[next] = MAX(town_ramp(reach_m, 0, queued), 1e-9);
        for (int i = 0; i < vertex->degree; i++) {
            int other = town_across(network, vertex->edges[i], next);
            tarn_queue_add(
                &queue, queued + xy_distance(vertex->at, town_vertex(network, other)->at), other);
        }
    }
    return pull;
}

static bool move_street(TownPlan *plan, Xy from, Xy to)
{
    TownNetwork *network = &plan->network;
    TownHit hit = town_network_nearest(network, from, 15);
    if (hit.edge < 0 || !town_land_holds(&plan->land, to, 0))
        return false;
    int grabbed = town_network_junction(network, from, 8);
    if (grabbed < 0)
        grabbed = town_edge(network, hit.edge)
                      ->ends[xy_distance(from, town_edge_end(network, hit.edge, 1)) <
                             xy_distance(from, town_edge_end(network, hit.edge, 0))];
    g_autofree double *pull = pull_on(network, grabbed, MAX(2.2 * xy_distance(from, to), 45));
    g_autoptr(GArray) lifted = g_array_new(FALSE, FALSE, sizeof(TownEdge));
    for (int i = 0; i < town_edge_count(network); i++) {
        const TownEdge *edge = town_edge(network, i);
        if (!edge->gone && pull[edge->ends[0]] + pull[edge->ends[1]] > 0) {
            g_array_append_vals(lifted, edge, 1);
            town_network_remove(network, i);
        }
    }
    for (guint i = 0; i < lifted->len; i++) {
        const TownEdge *edge = &g_array_index(lifted, TownEdge, i);
        g_autoptr(GArray) line = town_line_new();
        for (int end = 0; end < 2; end++)
            town_line_add(line, xy_step(town_vertex(network, edge->ends[end])->at, xy_sub(to, from),
                                        pull[edge->ends[end]]));
        town_network_lay(network, line, NULL, edge);
    }
    return true;
}

static bool edit_street(TownPlan *plan, TarnCells row)
{
    g_autoptr(GArray) line = town_line_of_value(tarn_cells_value(row, "points"));
    int action = tarn_cells_choice(row, "action");
    if (action == STREET_DRAW)
        return draw_street(plan, row, line);
    if (action == STREET_MOVE)
        return line->len == 2 && move_street(plan, town_points(line)[0], town_points(line)[1]);
    bool found = true;
    for (guint i = 0; i < line->len; i++)
        found &= erase_street(&plan->network, town_points(line)[i]);
    return found;
}

static void add_obstacles(TownPlan *plan, const TarnShapes *railways)
{
    const TownNetwork *network = &plan->network;
    for (int i = 0; i < town_edge_count(network); i++)
        if (!town_edge(network, i)->gone)
            add_obstacle(plan, town_edge_end(network, i, 0), town_edge_end(network, i, 1),
                         town_edge(network, i)->width_m / 2 + 0.1);
    for (guint i = 0; railways && i < railways->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(railways, i);
        g_autoptr(GArray) stations =
            tarn_path_stations(tarn_path_knots(railways, path), path->count, TOWN_STEP_M);
        for (guint k = 1; k < stations->len && path->footing != TARN_IN_TUNNEL; k++) {
            const TarnStation *to = &g_array_index(stations, TarnStation, k);
            add_obstacle(plan, xy_of(to[-1].at), xy_of(to->at), to->width_m / 2 + 4);
        }
    }
}

TownPlan *town_plan_revise(const TownPlan *grown, const TownRevision *revision, GPtrArray *warnings)
{
    TownPlan *plan = g_memdup2(grown, sizeof *grown);
    town_land_copy(&plan->land, &grown->land);
    town_network_copy(&plan->network, &grown->network, grown->land.bounds);
    plan->districts = tarn_shapes_new(TARN_DATA_AREAS);
    plan->keep_out = tarn_shapes_new(TARN_DATA_AREAS);
    plan->obstacles = g_array_new(FALSE, FALSE, sizeof(TownObstacle));
    plan->obstacle_bins = town_bins_new(plan->land.bounds, 24);

    for (size_t i = 0; i < tarn_value_length(revision->districts); i++) {
        TarnCells row = tarn_cells_at(town_district_columns, revision->districts, i);
        const TarnFeature *area = add_outline(plan->districts, tarn_cells_text(row, "name"), row);
        if (area)
            regrow_district(plan, row, area);
    }
    for (size_t i = 0; i < tarn_value_length(revision->keep_out); i++)
        add_outline(plan->keep_out, "",
                    tarn_cells_at(town_keep_out_columns, revision->keep_out, i));
    for (guint i = 0; revision->more_keep_out && i < revision->more_keep_out->features->len; i++)
        if (tarn_box_touches(tarn_shapes_feature(revision->more_keep_out, i)->bounds,
                             plan->land.bounds))
            tarn_shapes_copy_feature(plan->keep_out, revision->more_keep_out, i);
    clear_keep_out(plan);
    for (size_t i = 0; i < tarn_value_length(revision->street_edits); i++) {
        TarnCells row = tarn_cells_at(town_street_edit_columns, revision->street_edits, i);
        if (!edit_street(plan, row))
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("The street edit %s does nothing: it finds no "
                                              "street, or lies too far from the centre."),
                                            tarn_cells_id(row)));
    }
    town_connect(plan, false);
    town_finish_streets(plan);
    add_obstacles(plan, revision->railways);
    return plan;
}
