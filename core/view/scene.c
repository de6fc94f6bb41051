#include "core/view/scene.h"

#include "core/graph/analysis.h"
#include "core/graph/edit.h"
#include "core/network/network.h"
#include "core/view/materials.h"

#include <math.h>

enum { HEIGHT, PAINT, LIGHT, WATER, BLEND, PART_COUNT };
enum { WATER_PORTS = 3, MOST_PORTS = 4 * WATER_PORTS };

struct TarnStaging {
    TarnView view;
    TarnSnapshot *snapshot;
    TarnPortName ports[PART_COUNT][MOST_PORTS]; /* up to the first with no node */
    GArray *shapes;
    bool hurried, stale;
    TarnMaterialView *materials; /* or NULL */
    TarnMeaning paint_meaning;
    const char *unit;
    char *problem;
};

TarnScene *tarn_scene_ref(TarnScene *scene)
{
    return scene ? g_atomic_rc_box_acquire(scene) : NULL;
}

static void clear_scene(void *data)
{
    TarnScene *scene = data;
    g_clear_pointer(&scene->height, tarn_picture_unref);
    g_clear_pointer(&scene->paint, tarn_picture_unref);
    g_clear_pointer(&scene->light, tarn_picture_unref);
    g_clear_pointer(&scene->water, tarn_picture_unref);
    g_clear_pointer(&scene->blend, tarn_picture_unref);
    g_clear_pointer(&scene->finishes, g_array_unref);
    g_clear_pointer(&scene->map, tarn_picture_unref);
    g_clear_pointer(&scene->shapes, g_array_unref);
    g_array_unref(scene->patched);
    g_free(scene->problem);
}

void tarn_scene_unref(TarnScene *scene)
{
    g_atomic_rc_box_release_full(scene, clear_scene);
}

const TarnShapes *tarn_scene_shapes(const TarnScene *scene, TarnPortName port)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(scene->shapes, TarnSceneShapes, i);
        if (g_str_equal(shapes->port.node, port.node) && g_str_equal(shapes->port.port, port.port))
            return shapes->product->data;
    }
    return NULL;
}

bool tarn_scene_looks_like(const TarnScene *a, const TarnScene *b)
{
    return a->stale == b->stale && tarn_scene_shapes_equal(a->shapes, b->shapes) &&
           tarn_picture_equal(a->height, b->height) && tarn_picture_equal(a->paint, b->paint) &&
           tarn_picture_equal(a->light, b->light) && tarn_picture_equal(a->water, b->water) &&
           tarn_picture_equal(a->blend, b->blend) &&
           tarn_finishes_equal(a->finishes, b->finishes) && tarn_picture_equal(a->map, b->map) &&
           tarn_world_equal(&a->world, &b->world) && g_strcmp0(a->problem, b->problem) == 0;
}

TarnMeaning tarn_view_meaning(const TarnLayers *layers, TarnPortName port)
{
    TarnMeaning meaning = tarn_graph_output_meaning(layers->graph, port.node, port.port);
    const TarnRow *row = tarn_layers_row(layers, port.node);
    if (meaning != TARN_MEANS_HEIGHT || !row)
        return meaning;
    for (; row->stack->owner; row = row->stack->owner) {
        /* A colour ramp's own input is a pattern to look up; a mask's is ground to analyse. */
        bool coloured = tarn_graph_output_type(layers->graph, row->stack->owner->node->id, NULL) ==
                        TARN_DATA_COLOUR;
        bool dressing = coloured && tarn_graph_raster(layers->graph, TARN_RASTER_HEIGHT);
        if ((g_str_equal(row->stack->port, "terrain") && !dressing) || row->stack->from_port)
            return meaning;
        if (tarn_node_input_type(row->stack->owner->node, row->stack->port) == TARN_DATA_FIELD)
            return TARN_MEANS_MASK;
    }
    const TarnNode *top = tarn_row_root(row)->node;
    return tarn_node_has_role(top, TARN_ROLE_RASTER) &&
                   !tarn_node_is_raster(top, TARN_RASTER_HEIGHT)
               ? TARN_MEANS_MASK
               : meaning;
}

static bool is_terrain(const TarnLayers *layers, TarnPortName port)
{
    return tarn_graph_find(layers->graph, port.node) &&
           tarn_graph_output_type(layers->graph, port.node, port.port) == TARN_DATA_FIELD &&
           tarn_view_meaning(layers, port) == TARN_MEANS_HEIGHT;
}

static TarnPortName raster_port(const TarnGraph *graph, TarnRasterRole role)
{
    const TarnNode *node = tarn_graph_raster(graph, role);
    return (TarnPortName){node && tarn_node_link(node, "in") ? node->id : NULL};
}

/* The ground to drape a mask or a colour on: Height if it dresses that, else the nearest ground
 * that it was made from. */
static TarnPortName find_ground(const TarnLayers *layers, const char *id)
{
    const TarnGraph *graph = layers->graph;
    TarnPortName height = raster_port(graph, TARN_RASTER_HEIGHT);
    const TarnNode *root = tarn_row_root(tarn_layers_row(layers, id))->node;
    if (height.node && root->id != height.node &&
        (tarn_node_has_role(root, TARN_ROLE_RASTER) ||
         tarn_graph_depends_on(graph, id, height.node)))
        return height;
    for (int i = 0; i < tarn_graph_count(graph) && tarn_graph_find(graph, id); i++) {
        if (is_terrain(layers, (TarnPortName){id}))
            return (TarnPortName){id};
        const TarnNode *node = tarn_graph_find(graph, id);
        const TarnLink *link = tarn_node_link(node, "terrain");
        link = link ? link : tarn_node_link(node, "in");
        if (link && link->from_port && !tarn_graph_reads_main(graph, link))
            break;
        id = link ? link->from : NULL;
    }
    return height;
}

/* Of each node beneath the ground that has any: its depth, and then its velocity if it has one. */
static void find_water(TarnStaging *self, const TarnGraph *graph)
{
    static const char *const keys[WATER_PORTS] = {"water_depth", "velocity_east", "velocity_north"};
    const TarnNode *node = tarn_graph_find(graph, self->ports[HEIGHT][0].node);
    int count = 0;
    for (int i = 0; node && node->type && i < tarn_graph_count(graph); i++) {
        bool shown = !tarn_node_is_bypassed(node) && count + WATER_PORTS <= MOST_PORTS;
        for (int k = 0;
             shown && k < WATER_PORTS && tarn_type_output_index(node->type, keys[k]) >= 0; k++)
            self->ports[WATER][count++] = (TarnPortName){node->id, keys[k]};
        const TarnLink *link = tarn_node_link(node, "in");
        node = link ? tarn_graph_find(graph, link->from) : NULL;
    }
}

/* Where nothing else colours the ground, a layer that has a colour of its own does, as a town. */
static TarnPortName find_own_colour(const TarnGraph *graph, const char *id)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    for (int i = 0; node && node->type && i < tarn_graph_count(graph); i++) {
        if (tarn_type_output_index(node->type, "colour") > 0 && !tarn_node_is_bypassed(node))
            return (TarnPortName){node->id, "colour"};
        const TarnLink *link = tarn_node_link(node, "in");
        node = link ? tarn_graph_find(graph, link->from) : NULL;
    }
    return (TarnPortName){0};
}

/* Drawn paths with no ground wired only feed other nodes, so they are edited on the terrain. */
static bool is_bare_paths(const TarnNode *node, TarnPortName port)
{
    return tarn_node_holds_network(node) && !tarn_node_link(node, "in") &&
           tarn_type_output_index(node->type, port.port) <= 1;
}

static void choose_ports(TarnStaging *self, const TarnLayers *layers)
{
    const TarnGraph *graph = layers->graph;
    TarnPortName port = self->view.port;
    const TarnNode *node = tarn_graph_find(graph, port.node);
    const TarnLink *beneath = node && self->view.before ? tarn_node_link(node, "in") : NULL;
    if (beneath && (node = tarn_graph_find(graph, beneath->from)))
        port = (TarnPortName){beneath->from, beneath->from_port};
    if (!node || (node->type && !node->type->output_count) || is_bare_paths(node, port) ||
        tarn_node_is_raster(node, TARN_RASTER_HEIGHT)) {
        self->ports[HEIGHT][0] =
            node && tarn_node_link(node, "in") ? port : raster_port(graph, TARN_RASTER_HEIGHT);
        self->ports[PAINT][0] = raster_port(graph, TARN_RASTER_COLOUR);
    } else if (tarn_data_type_is_vector(tarn_graph_output_type(graph, port.node, port.port))) {
        self->ports[HEIGHT][0] = find_ground(layers, port.node);
        if (self->ports[HEIGHT][0].node == raster_port(graph, TARN_RASTER_HEIGHT).node)
            self->ports[PAINT][0] = raster_port(graph, TARN_RASTER_COLOUR);
    } else if (is_terrain(layers, port)) {
        self->ports[HEIGHT][0] = port;
    } else {
        self->ports[HEIGHT][0] = find_ground(layers, port.node);
        self->ports[PAINT][0] = port;
        self->paint_meaning = tarn_view_meaning(layers, port);
        int output = node->type ? tarn_type_output_index(node->type, port.port) : -1;
        self->unit = output >= 0 && self->paint_meaning != TARN_MEANS_MASK
                         ? node->type->outputs[output].unit
                         : NULL;
    }
    find_water(self, graph);
    if (!self->ports[PAINT][0].node)
        self->ports[PAINT][0] = find_own_colour(graph, self->ports[HEIGHT][0].node);
}

static void choose_shapes(TarnStaging *self)
{
    const TarnGraph *graph = self->snapshot->graph;
    const char *ground = self->ports[HEIGHT][0].node;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, (char *)ground);
    g_ptr_array_add(nodes, (char *)(self->view.before ? NULL : self->view.port.node));
    g_ptr_array_add(nodes, (char *)self->view.edited);
    for (int i = 0;
         ground == raster_port(graph, TARN_RASTER_HEIGHT).node && i < tarn_graph_count(graph); i++)
        if (tarn_node_is_raster(tarn_graph_at(graph, i), TARN_RASTER_SHAPES))
            g_ptr_array_add(nodes, (char *)tarn_graph_at(graph, i)->id);
    self->shapes = tarn_scene_shapes_choose(self->snapshot, nodes);
}

static void pass_over_unloaded(TarnSnapshot *snapshot)
{
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        const TarnNode *node = tarn_graph_at(snapshot->graph, i);
        if (snapshot->states[i].problem && !snapshot->graph->analysis->facts[i].problem &&
            tarn_node_is_layer(node) && node->type->load && tarn_node_link(node, "in"))
            tarn_snapshot_set_aside(snapshot, i, NULL);
    }
}

/* A part that cannot be evaluated is left out, and the rest is still shown. */
static void drop_blocked_parts(TarnStaging *self)
{
    const TarnGraph *graph = self->snapshot->graph;
    for (int part = 0; part < PART_COUNT; part++) {
        TarnPortName *port = &self->ports[part][0];
        if (!port->node)
            continue;
        const TarnNode *node = tarn_graph_find(graph, port->node);
        int blocker = self->snapshot->states[tarn_graph_index(graph, port->node)].blocker;
        g_autoptr(GError) error = NULL;
        if (blocker >= 0)
            tarn_fail(&error, "%s: %s", tarn_node_title(tarn_graph_at(graph, blocker)),
                      self->snapshot->states[blocker].problem);
        else if (tarn_node_require_output(node, port->port, &error) >= 0)
            continue;
        port->node = NULL;
        if (!self->problem)
            self->problem = g_strdup(error->message);
    }
}

TarnStaging *tarn_staging_new(const TarnLayers *layers, const TarnView *view, TarnShelf *shelf)
{
    TarnStaging *self = g_new0(TarnStaging, 1);
    self->view = *view;
    choose_ports(self, layers);

    g_autoptr(TarnGraph) graph = tarn_graph_copy(layers->graph);
    const char *light = tarn_edit_add_node(graph, tarn_light_type_key, NULL, NULL);
    TarnNode *node = tarn_graph_change(graph, light);
    tarn_node_put_param(node, "azimuth_deg", tarn_value_number(fmod(view->sun_azimuth_deg, 360)));
    tarn_node_put_param(node, "elevation_deg",
                        tarn_value_number(CLAMP(view->sun_elevation_deg, -90, 90)));
    tarn_node_put_link(node, "terrain", self->ports[HEIGHT][0].node, self->ports[HEIGHT][0].port);
    self->ports[LIGHT][0] = (TarnPortName){light, "sun"};
    self->ports[LIGHT][1] = (TarnPortName){light, "sky"};
    self->snapshot = tarn_snapshot_new(tarn_graph_seal(graph), shelf);
    if (view->forgiving)
        pass_over_unloaded(self->snapshot);
    drop_blocked_parts(self);
    choose_shapes(self);
    if (!view->before)
        self->materials = tarn_material_view_new(self->snapshot, view->port.node, view->solo);
    return self;
}

void tarn_staging_set_aside(TarnStaging *staging, const TarnFault *fault)
{
    tarn_snapshot_set_aside(staging->snapshot, fault->node, fault->text);
}

void tarn_staging_hurry(TarnStaging *staging, bool hurried)
{
    staging->hurried = hurried;
}

void tarn_staging_free(TarnStaging *staging)
{
    g_clear_pointer(&staging->materials, tarn_material_view_free);
    tarn_snapshot_free(staging->snapshot);
    g_array_unref(staging->shapes);
    g_free(staging->problem);
    g_free(staging);
}

const TarnSnapshot *tarn_staging_snapshot(const TarnStaging *staging)
{
    return staging->snapshot;
}

static bool is_of_materials(const TarnStaging *self, int part)
{
    return self->materials &&
           (part == BLEND || (part == PAINT && tarn_material_view_paints(self->materials)));
}

static TarnRecipe *recipe_of(TarnStaging *self, TarnEngine *engine, int part, TarnGrid grid)
{
    if (part == BLEND && self->hurried) /* the last scene's will do until the gesture ends */
        return NULL;
    if (part == BLEND && tarn_grid_longer(grid) > 2049)
        grid = tarn_world_grid(&self->snapshot->graph->world, 2049);
    if (is_of_materials(self, part))
        return tarn_material_view_recipe(self->materials, grid);
    int count = 0;
    while (count < MOST_PORTS && self->ports[part][count].node)
        count++;
    int most_lit = tarn_gpu_info(tarn_engine_gpu(engine))->software ? 1200 : 2049;
    if (part == LIGHT && tarn_grid_longer(grid) > most_lit)
        grid = tarn_world_grid(&self->snapshot->graph->world, most_lit == 2049 ? 2049 : 1025);
    if (count && self->hurried)
        return tarn_engine_hasty_recipe(engine, self->snapshot, self->ports[part], count, grid,
                                        &self->stale);
    return count ? tarn_recipe_new(self->snapshot, self->ports[part], count, grid, NULL) : NULL;
}

static TarnKey key_of(const TarnStaging *self, const TarnRecipe *recipe, int part, TarnRect rect)
{
    int facts[] = {part,       part == PAINT ? (int)self->paint_meaning : 0,
                   rect.x,     rect.y,
                   rect.width, rect.height};
    TarnKey key = tarn_key_add(tarn_recipe_key(recipe), facts, sizeof facts);
    return is_of_materials(self, part) ? tarn_material_view_key(self->materials, key) : key;
}

static TarnPicture **part_of(const TarnScene *scene, int part)
{
    TarnScene *parts = (TarnScene *)scene;
    return (TarnPicture * *[]){&parts->height, &parts->paint, &parts->light, &parts->water,
                               &parts->blend}[part];
}

static TarnPicture *unchanged(const TarnScene *previous, int part, TarnKey key)
{
    TarnPicture *picture = previous ? *part_of(previous, part) : NULL;
    return picture && tarn_key_equal(&picture->key, &key) ? picture : NULL;
}

double tarn_staging_estimate(TarnStaging *staging, TarnEngine *engine, TarnGrid grid,
                             const TarnScene *previous)
{
    /* Reading a sample back takes far longer on a real GPU than copying it there. */
    double reading = tarn_gpu_info(tarn_engine_gpu(engine))->software ? 3 : 150;
    double most = 0; /* the parts mostly share their stages */
    double work = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe ||
            unchanged(previous, part, key_of(staging, recipe, part, tarn_grid_rect(recipe->grid))))
            continue;
        most = MAX(most, tarn_engine_estimate(engine, recipe));
        work += reading * (double)tarn_grid_count(recipe->grid) * recipe->targets->len;
    }
    return most + work;
}

/* Where the waters of several nodes overlap, the deepest shows. */
static void fill_water(const TarnPortName *ports, TarnPicture *picture, float **planes, int count)
{
    static const float fastest_m_s = 4;
    size_t samples = tarn_rect_count(picture->rect);
    float **current = NULL;
    for (int k = 0; k < count;) {
        float **own = planes + k;
        bool moves = k + 1 < count && ports[k + 1].node == ports[k].node;
        k += moves ? WATER_PORTS : 1;
        current = moves && !current ? own + 1 : current;
        for (size_t i = 0; own != planes && i < samples; i++) {
            for (int c = 0; moves && own[0][i] > planes[0][i] && c < 2; c++)
                current[c][i] = own[1 + c][i];
            planes[0][i] = MAX(planes[0][i], own[0][i]);
        }
    }
    for (size_t i = 0; current && i < samples; i++)
        for (int c = 0; c < 2; c++)
            current[c][i] = 128.0f / 255 + current[c][i] / fastest_m_s / 2;
    if (current)
        tarn_picture_pack(picture, current, 2);
    tarn_picture_take_values(picture, g_steal_pointer(&planes[0]));
}

static void fill_picture(const TarnStaging *self, int part, TarnPicture *picture, float **planes,
                         int count)
{
    if (part == WATER) {
        fill_water(self->ports[WATER], picture, planes, count);
        return;
    }
    if (is_of_materials(self, part)) {
        (part == BLEND ? tarn_material_view_blend : tarn_material_view_paint)(self->materials,
                                                                              planes, picture);
        return;
    }
    if (count > 1)
        tarn_picture_pack(picture, planes, count);
    else
        tarn_picture_take_values(picture, g_steal_pointer(&planes[0]));
    if (part == PAINT && count == 1)
        tarn_picture_paint_heat(picture, self->paint_meaning);
}

static TarnPicture *read_back(const TarnStaging *self, TarnEngine *engine, const TarnRecipe *recipe,
                              int part, TarnRequest request, GError **error)
{
    g_autoptr(TarnPicture) picture =
        tarn_picture_new(key_of(self, recipe, part, request.rect), recipe->grid, request.rect);
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, tarn_rect_count(request.rect)));
    request.results = (float **)planes->pdata;
    if (!tarn_engine_run(engine, recipe, &request, error))
        return NULL;
    fill_picture(self, part, picture, (float **)planes->pdata, (int)planes->len);
    return g_steal_pointer(&picture);
}

static TarnPicture *level_ground(TarnGrid grid, TarnRect rect)
{
    TarnPicture *picture =
        tarn_picture_new(tarn_key_add((TarnKey){0}, &rect, sizeof rect), grid, rect);
    tarn_picture_take_values(picture, g_new0(float, tarn_rect_count(rect)));
    return picture;
}

static TarnPicture *make_map(const TarnScene *scene, const TarnScene *previous)
{
    const TarnPicture *height = scene->height;
    TarnKey key =
        scene->paint ? tarn_key_add(height->key, &scene->paint->key, sizeof key) : height->key;
    if (previous && previous->map && tarn_key_equal(&previous->map->key, &key))
        return tarn_picture_ref(previous->map);
    TarnPicture *map = tarn_picture_new(key, height->grid, height->rect);
    map->rgba = tarn_picture_shade(height, &scene->world, scene->paint);
    return map;
}

TarnScene *tarn_staging_make_scene(TarnStaging *staging, TarnEngine *engine, TarnGrid grid,
                                   const TarnRequest *options, const TarnScene *previous,
                                   GError **error)
{
    g_autoptr(TarnScene) scene = g_atomic_rc_box_new(TarnScene);
    *scene = (TarnScene){staging->snapshot->graph->world, staging->view, .unit = staging->unit,
                         .problem = g_strdup(staging->problem),
                         .patched = g_array_new(FALSE, FALSE, sizeof(TarnBox))};
    staging->stale = false;
    bool whole = tarn_rect_is_empty(options->rect);
    for (int part = 0; part < (whole ? PART_COUNT : LIGHT); part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe)
            continue;
        TarnRequest request = *options;
        request.patched = scene->patched;
        request.rect = whole ? tarn_grid_rect(recipe->grid) : options->rect;
        TarnPicture *picture = tarn_picture_ref(
            unchanged(previous, part, key_of(staging, recipe, part, request.rect)));
        if (!picture && !(picture = read_back(staging, engine, recipe, part, request, error)))
            return NULL;
        *part_of(scene, part) = picture;
    }
    if (scene->blend) {
        scene->finishes = tarn_material_view_finishes(staging->materials);
    } else if (whole && staging->materials && staging->hurried) {
        staging->stale = true;
        scene->blend = tarn_picture_ref(previous ? previous->blend : NULL);
        scene->finishes = scene->blend ? g_array_ref(previous->finishes) : NULL;
    }
    scene->shapes =
        whole ? tarn_scene_shapes_fetch(staging->snapshot, staging->shapes, engine, options,
                                        staging->hurried ? &staging->stale : NULL, error)
              : g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    if (!scene->shapes)
        return NULL;
    scene->stale = staging->stale;
    if (!scene->height)
        scene->height = level_ground(grid, whole ? tarn_grid_rect(grid) : options->rect);
    if (scene->view.mapped)
        scene->map = make_map(scene, previous);
    return g_steal_pointer(&scene);
}
