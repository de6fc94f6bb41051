#include "nodes/routes/pathfinder.h"

#include "core/geometry/bezier.h"
#include "nodes/routes/junctions.h"

enum { HEIGHTS, EXISTING, POINTS, FIRST_MASK, MASKS = 3 };

static const char *const mask_ports[MASKS] = {"water", "avoid", "prefer"};

static TarnGrid grid_of(const TarnExpansion *expansion)
{
    const TarnWorld *world = expansion->world;
    int side = (int)tarn_expand_param(expansion, "grid");
    if (side == 0)
        side = MAX(world->size_m[0], world->size_m[1]) > 40e3 ? 2049 : 1025;
    return tarn_world_grid(world, MAX(side, 17));
}

/* New slopes must not bury or undercut the paths that are there. */
static void spare_beds(TarnExpansion *expansion, TarnPlane existing)
{
    TarnTerraform settings = tarn_terraform_settings(expansion->node);
    TarnPlane beds =
        tarn_expand_terraform(expansion, tarn_expand_input(expansion, "in", expansion->grid),
                              existing, &settings)
            .surface;
    tarn_expand_coverage(expansion, tarn_expand_scaled(expansion, beds, -1, 1));
}

void tarn_expand_pathfinder(TarnExpansion *expansion, void (*run)(TarnRun *))
{
    const TarnNodeType *type = expansion->node->type;
    TarnGrid grid = grid_of(expansion);
    TarnPlane heights = tarn_expand_input(expansion, "in", grid);
    TarnPlane existing =
        tarn_expand_drape(expansion, tarn_expand_input(expansion, "existing", grid), heights, 50);
    TarnPlane points =
        tarn_type_input(type, "points") ? tarn_expand_input(expansion, "points", grid) : existing;
    int32_t inputs[MASKS] = {0}; /* which of the stage's inputs each mask is, if it is wired */
    TarnStageSpec spec = {"routes/find",
                          run,
                          .inputs = {{heights}, {existing}, {points}},
                          .outputs = 2,
                          .args = TARN_ARGS(inputs),
                          .products = true,
                          .params = WITHOUT_TERRAFORM_PARAMS " -meshes"};
    for (int i = 0, count = FIRST_MASK; i < MASKS; i++)
        if (tarn_expand_is_wired(expansion, mask_ports[i]))
            spec.inputs[inputs[i] = count++].plane =
                tarn_expand_input(expansion, mask_ports[i], grid);
    TarnPlane paths = tarn_expand_stage(expansion, &spec);
    tarn_expand_output(expansion, "paths", paths);
    tarn_expand_output(expansion, "network", tarn_plane_sibling(paths, 1));
    tarn_expand_output(expansion, "meshes", tarn_expand_structures(expansion, paths, heights));
    tarn_expand_carving(expansion, paths);
    if (tarn_expand_is_wired(expansion, "existing"))
        spare_beds(expansion, existing);
}

static bool goes_on(void *run)
{
    return tarn_run_goes_on(run);
}

static TarnRouter router_of(TarnRun *run, TarnGround *const grounds[1 + MASKS])
{
    const int32_t *inputs = run->args;
    const TarnWorld *world = run->world;
    const char *type = tarn_route_type_of(run->node);
    TarnRouter router = {run,
                         {tarn_route_rules_of(run->node),
                          {world->size_m[0], world->size_m[1]},
                          world->sea_level_m,
                          grounds[0],
                          grounds[1],
                          grounds[2],
                          grounds[3],
                          .goes_on = goes_on,
                          .context = run},
                         tarn_key_add_text(tarn_run_input_key(run, HEIGHTS), type),
                         type,
                         tarn_node_number(run->node, "bank_deg"),
                         g_str_equal(type, "rail")};
    tarn_land_prepare(&router.land);
    router.digest = tarn_key_add(router.digest, &router.land, offsetof(TarnLand, heights));
    for (int i = 0; i < MASKS; i++) {
        TarnKey key = inputs[i] ? tarn_run_input_key(run, inputs[i]) : (TarnKey){0};
        router.digest = tarn_key_add(router.digest, &key, sizeof key);
    }
    return router;
}

/* What the height profile, which gives the grade and the structures, does not show. */
static void describe(TarnResource *product, const TarnLand *land)
{
    const TarnShapes *paths = product->data;
    double length_m = 0;
    double curvature = 0;
    double deepest_m = 0;
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autoptr(GArray) stations =
            tarn_path_stations(tarn_path_knots(paths, path), path->count, 5);
        const TarnStation *all = &g_array_index(stations, TarnStation, 0);
        length_m += all[stations->len - 1].distance_m;
        for (const TarnStation *s = all; s < all + stations->len; s++) {
            curvature = MAX(curvature, fabs(s->curvature));
            if (path->footing == TARN_ON_GROUND)
                deepest_m = MAX(deepest_m,
                                fabs(s->at[2] - tarn_ground_at(land->heights, s->at[0], s->at[1])));
        }
    }
    if (curvature < 1e-4)
        tarn_resource_note(product, false,
                           _("%.2f km long and straight, with cuts and fills of up to %.0f m."),
                           length_m / 1000, deepest_m);
    else
        tarn_resource_note(product, false,
                           _("%.2f km long, with bends down to a radius of %.0f m, and cuts and "
                             "fills of up to %.0f m."),
                           length_m / 1000, 1 / curvature, deepest_m);
}

static void warn_of_wet_places(TarnResource *product, const TarnFinding *finding)
{
    for (guint i = 0; i < finding->places->len; i++) {
        const TarnLinePoint *place = tarn_line_at(finding->places, i);
        if (!tarn_land_spot(&finding->router.land, place->x, place->y).wet)
            continue;
        tarn_resource_note(product, true,
                           _("The place at (%.0f, %.0f) is under water, so the route passes above "
                             "it. The sea level is one of the world's settings."),
                           place->x, place->y);
        return;
    }
}

static void yield(TarnRun *run, TarnFinding *finding)
{
    TarnShapes *network = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_add_split_paths(network, finding->existing, finding->junctions);
    tarn_shapes_append(network, finding->paths);
    tarn_run_yield_shapes(run, 1, network);
    bool any = finding->paths->features->len > 0;
    TarnResource *product = tarn_run_yield_shapes(run, 0, g_steal_pointer(&finding->paths));
    if (any)
        describe(product, &finding->router.land);
    else if (finding->existing->features->len)
        tarn_resource_note(product, false,
                           _("Nothing is built: it needs two places that the existing paths do "
                             "not already connect."));
    else
        tarn_resource_note(product, false, _("Click in the viewport to set at least two places."));
    warn_of_wet_places(product, finding);
}

static void choose_id(TarnFinding *finding)
{
    const char *type = finding->router.type;
    guint64 last = 0;
    for (guint i = 0; i < finding->existing->features->len; i++) {
        const char *id = tarn_shapes_feature(finding->existing, i)->id;
        if (id && g_str_has_prefix(id, type))
            last = MAX(last, g_ascii_strtoull(id + strlen(type), NULL, 10) % 1000000);
    }
    g_snprintf(finding->id, sizeof finding->id, "%s%u", type, (guint)last + 1);
}

void tarn_run_pathfinder(TarnRun *run, TarnFinder find)
{
    const int32_t *inputs = run->args;
    TarnGround *grounds[1 + MASKS] = {tarn_run_ground(run, HEIGHTS)};
    for (int i = 0; i < MASKS; i++)
        grounds[1 + i] = inputs[i] ? tarn_run_ground(run, inputs[i]) : NULL;
    if (tarn_run_goes_on(run)) {
        g_autoptr(GArray) junctions = tarn_line_new();
        g_autoptr(GArray) places = tarn_line_new();
        TarnFinding finding = {router_of(run, grounds),
                               "",
                               tarn_run_shapes(run, EXISTING),
                               tarn_run_shapes(run, POINTS),
                               tarn_shapes_new(TARN_DATA_PATHS),
                               junctions,
                               places};
        choose_id(&finding);
        g_autoptr(GError) error = NULL;
        bool found = find(&finding, &error);
        if (tarn_run_goes_on(run) && found)
            yield(run, &finding);
        else if (tarn_run_goes_on(run) && error)
            tarn_run_fail(run, "%s", error->message);
        g_clear_pointer(&finding.paths, tarn_shapes_free);
    }
    for (int i = 0; i <= MASKS; i++)
        g_clear_pointer(&grounds[i], tarn_ground_free);
}

bool tarn_read_places(const TarnRun *run, const char *key, const char *fault_format, GArray *places,
                      GError **error)
{
    GVariant *list = tarn_node_value(run->node, key);
    const double *size_m = run->world->size_m;
    for (size_t i = 0; i < tarn_value_length(list); i++) {
        double at[2];
        tarn_value_as_numbers(tarn_list_get(list, i), at, 2);
        TarnLinePoint place = {CLAMP(at[0], 0, size_m[0]), CLAMP(at[1], 0, size_m[1])};
        if (tarn_norm(place.x - at[0], place.y - at[1]) > 0.5)
            return tarn_fail(error, fault_format, (int)i + 1, at[0], at[1]);
        g_array_append_val(places, place);
    }
    return true;
}
