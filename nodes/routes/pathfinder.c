#include "nodes/routes/pathfinder.h"

#include "core/geometry/bezier.h"
#include "nodes/routes/junctions.h"

enum { HEIGHTS, EXISTING, POINTS, FIRST_MASK, MASKS = 3 };

static const char *const mask_ports[MASKS] = {"water", "avoid", "prefer"};

/* What sets the types apart, besides their limits. */
typedef struct {
    const char *type;
    double bend_m, slack_m;
    double earthworks, slope, structures;
} Character;

static const Character characters[] = {
    {"trail", 4, 0.7, 8, 0.25, 6},     {"track", 15, 1.2, 2.5, 0.7, 3},  {"road", 40, 2, 1, 1, 1},
    {"highway", 300, 4, 0.5, 1, 0.55}, {"rail", 500, 4, 0.55, 0.6, 0.6},
};

/* clang-format off */
const TarnPreset tarn_road_presets[TARN_ROAD_TYPES + 1] = {
    {"trail", N_("Trail"),
     JSON({"type": "trail", "max_grade": 0.22, "min_radius_m": 3, "width_m": 1.5, "bank_deg": 0,
           "max_bridge_m": 150, "max_tunnel_m": 0, "bed_m": 0.1, "shoulder_m": 0.2,
           "falloff_m": 2})},
    {"track", N_("Track"),
     JSON({"type": "track", "max_grade": 0.14, "min_radius_m": 9, "width_m": 3.5, "bank_deg": 1,
           "max_bridge_m": 300, "max_tunnel_m": 0, "rut_m": 0.1, "shoulder_m": 0.4,
           "falloff_m": 3})},
    {"road", N_("Road"),
     JSON({"type": "road", "max_grade": 0.1, "min_radius_m": 15, "width_m": 7})},
    {"highway", N_("Highway"),
     JSON({"type": "highway", "max_grade": 0.06, "min_radius_m": 200, "width_m": 16,
           "max_tunnel_m": 8000, "shoulder_m": 2.5, "falloff_m": 10})},
    {0},
};
/* clang-format on */

static const TarnNodeType *with_defaults(const TarnNodeType *descriptor, const TarnPreset *preset)
{
    g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
    g_autoptr(GArray) params = g_array_new(TRUE, TRUE, sizeof(TarnParam));
    for (const TarnParam *usual = descriptor->params; usual->key; usual++) {
        TarnParam param = *usual;
        GVariant *value = tarn_object_get(values, param.key);
        if (value && param.type == TARN_PARAM_NUMBER)
            param.initial = tarn_value_as_number(value);
        g_array_append_val(params, param);
    }
    TarnNodeType type = *descriptor;
    type.params = (TarnParam *)(void *)params->data;
    return tarn_type_complete(&type);
}

const TarnNodeType *tarn_derive_road_type(const TarnNodeType *descriptor, GVariant *values,
                                          const TarnNodeType *made[TARN_ROAD_TYPES])
{
    const char *type = tarn_object_text(values, "type");
    for (int i = 0; i < TARN_ROAD_TYPES && g_strcmp0(type, "road") != 0; i++) {
        if (g_strcmp0(type, tarn_road_presets[i].key) != 0)
            continue;
        if (g_once_init_enter(&made[i]))
            g_once_init_leave(&made[i], with_defaults(descriptor, &tarn_road_presets[i]));
        return made[i];
    }
    return tarn_registry_find(descriptor->key, MAX(descriptor->version, 1));
}

static const Character *character_of(const TarnNode *node)
{
    return &characters[tarn_type_param(node->type, "type") ? tarn_node_choice(node, "type")
                                                           : (int)G_N_ELEMENTS(characters) - 1];
}

static TarnRouteRules rules_of(const TarnNode *node)
{
    const Character *character = character_of(node);
    return (TarnRouteRules){
        .max_grade = tarn_node_number(node, "max_grade"),
        .min_radius_m = tarn_node_number(node, "min_radius_m"),
        .width_m = tarn_node_number(node, "width_m"),
        .max_bridge_m = tarn_node_number(node, "max_bridge_m"),
        .max_tunnel_m = tarn_node_number(node, "max_tunnel_m"),
        .max_detour_m = tarn_node_number(node, "max_detour_m"),
        .grade_cost = tarn_node_number(node, "grade_cost"),
        .turn_cost = tarn_node_number(node, "turn_cost"),
        .slope_cost = tarn_node_number(node, "slope_cost") * character->slope,
        .earthworks_cost = tarn_node_number(node, "earthworks_cost") * character->earthworks,
        .water_cost = tarn_node_number(node, "water_cost"),
        .bridge_cost = tarn_node_number(node, "bridge_cost") * character->structures,
        .tunnel_cost = tarn_node_number(node, "tunnel_cost") * character->structures,
        .curviness = tarn_node_number(node, "curviness"),
        .avoid_cost = tarn_node_number(node, "avoid_cost"),
        .prefer = tarn_node_number(node, "prefer_strength"),
        .bend_m = character->bend_m,
        .slack_m = character->slack_m,
        .attraction = tarn_node_number(node, "attraction"),
        .effort = tarn_node_number(node, "effort"),
    };
}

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
    tarn_expand_coverage(expansion, tarn_expand_sum(expansion, beds, -1, beds, 0, 1));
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
    TarnStageSpec spec = {
        "routes/find",
        run,
        .inputs = {{heights}, {existing}, {points}},
        .outputs = 2,
        .args = TARN_ARGS(inputs),
        .products = true,
        .params = "-carve -bed_m -bed_per_width -bed_blend_m -shoulder_m -falloff_m -profile "
                  "-profile_curve -cut_deg -fill_deg -reach_m -distance_m -meshes"};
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
    const char *type = character_of(run->node)->type;
    TarnRouter router = {run,
                         {rules_of(run->node),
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

static bool find_through_waypoints(TarnFinding *finding, GError **error)
{
    const TarnRun *run = finding->router.run;
    GArray *given = finding->places;
    if (!tarn_read_places(run, "waypoints", _("Waypoint %d, at (%g, %g), is outside the world."),
                          given, error))
        return false;
    g_autoptr(GArray) waypoints = tarn_line_new();
    g_autofree int *numbers = g_new(int, given->len + 1);
    for (guint i = 0; i < given->len; i++) {
        if (i && tarn_apart_m(tarn_line_end(waypoints), tarn_line_at(given, i)) < 0.5)
            continue; /* a double click */
        numbers[waypoints->len] = (int)i + 1;
        tarn_line_add_part(waypoints, given, i, i);
    }
    if (waypoints->len > 1 && tarn_node_number(run->node, "closed") != 0 &&
        tarn_apart_m(tarn_line_at(given, 0), tarn_line_end(waypoints)) >= 0.5) {
        numbers[waypoints->len] = 1;
        tarn_line_add_part(waypoints, given, 0, 0);
    }
    TarnRouteOrder order = {finding->id, waypoints, numbers,
                            _("No route for leg %1$d, from waypoint %1$d to %2$d: %3$s."),
                            finding->existing};
    return waypoints->len < 2 ||
           tarn_find_route(&finding->router, &order, finding->paths, finding->junctions, error);
}

static void run_route(TarnRun *run)
{
    tarn_run_pathfinder(run, find_through_waypoints);
}

void tarn_expand_route(TarnExpansion *expansion)
{
    tarn_expand_pathfinder(expansion, run_route);
}
