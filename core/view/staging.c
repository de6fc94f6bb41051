#include "core/view/staging.h"

#include "core/graph/analysis.h"
#include "core/graph/edit.h"
#include "core/network/network.h"

#include <math.h>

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

/* Layers that wait for a file or for an input. */
static void pass_over_unready(TarnSnapshot *snapshot)
{
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        const TarnNode *node = tarn_graph_at(snapshot->graph, i);
        const TarnNodeFacts *facts = &snapshot->graph->analysis->facts[i];
        if (snapshot->states[i].problem && tarn_node_is_layer(node) && tarn_node_link(node, "in") &&
            (facts->unfinished || (!facts->problem && node->type->load)))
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
        pass_over_unready(self->snapshot);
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

void tarn_staging_rough(TarnStaging *staging, bool rough)
{
    staging->rough = rough;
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
