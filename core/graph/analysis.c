#include "core/graph/analysis.h"

#include "core/graph/structure.h"

TarnDataType tarn_node_input_type(const TarnNode *node, const char *port)
{
    const TarnPort *input = node->type ? tarn_type_input(node->type, port) : NULL;
    if (input && node->type->role == TARN_ROLE_RASTER)
        return tarn_node_is_raster(node, TARN_RASTER_COLOUR)   ? TARN_DATA_COLOUR
               : tarn_node_is_raster(node, TARN_RASTER_SHAPES) ? TARN_DATA_SHAPES
                                                               : TARN_DATA_FIELD;
    return input ? input->type : TARN_DATA_EVERY;
}

static const TarnPort *find_output(const TarnNode *node, const char *port)
{
    int index = node->type ? tarn_type_output_index(node->type, port) : -1;
    return index < 0 ? NULL : &node->type->outputs[index];
}

static TarnDataType output_type(const TarnGraph *graph, const TarnAnalysis *analysis, int index,
                                const char *port)
{
    const TarnPort *output = index < 0 ? NULL : find_output(tarn_graph_at(graph, index), port);
    if (!output)
        return TARN_DATA_FIELD;
    return tarn_data_type_follows(output->type) ? analysis->facts[index].flow : output->type;
}

static TarnMeaning output_meaning(const TarnGraph *graph, const TarnAnalysis *analysis, int index,
                                  const char *port)
{
    const TarnNode *node = index < 0 ? NULL : tarn_graph_at(graph, index);
    const TarnPort *output = node ? find_output(node, port) : NULL;
    if (!output)
        return TARN_MEANS_HEIGHT;
    bool main = output == node->type->outputs;
    return main || !output->meaning ? analysis->facts[index].meaning : output->meaning;
}

const TarnNodeFacts *tarn_graph_facts(const TarnGraph *sealed, const char *id)
{
    return &sealed->analysis->facts[tarn_graph_index(sealed, id)];
}

TarnDataType tarn_graph_output_type(const TarnGraph *graph, const char *id, const char *port)
{
    g_autoptr(TarnAnalysis) fresh = graph->analysis ? NULL : tarn_analysis_new(graph);
    return output_type(graph, graph->analysis ? graph->analysis : fresh,
                       tarn_graph_index(graph, id), port);
}

TarnMeaning tarn_graph_output_meaning(const TarnGraph *graph, const char *id, const char *port)
{
    g_autoptr(TarnAnalysis) fresh = graph->analysis ? NULL : tarn_analysis_new(graph);
    return output_meaning(graph, graph->analysis ? graph->analysis : fresh,
                          tarn_graph_index(graph, id), port);
}

static char *list_ports(const TarnPort *ports, int count)
{
    GString *list = g_string_new(count ? NULL : _("none"));
    for (int i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", ports[i].key);
    return g_string_free(list, FALSE);
}

int tarn_node_require_output(const TarnNode *node, const char *port, GError **error)
{
    int index = tarn_type_output_index(node->type, port);
    if (index < 0) {
        g_autofree char *known = list_ports(node->type->outputs, node->type->output_count);
        tarn_fail(error, _("%s has no output “%s”. It has: %s."), node->id, port ? port : "out",
                  known);
    }
    return index;
}

static const char *describe_type(TarnDataType type)
{
    return type == TARN_DATA_FIELD    ? _("a field")
           : type == TARN_DATA_COLOUR ? _("a colour")
           : type == TARN_DATA_ANY    ? _("a field or colour")
                                      : _(tarn_data_type_name(type));
}

bool tarn_link_check(const TarnGraph *graph, const TarnNode *node, const TarnLink *link,
                     TarnDataType wire_type, GError **error)
{
    if (node->type && !tarn_type_input(node->type, link->port)) {
        g_autofree char *known = list_ports(node->type->inputs, node->type->input_count);
        return tarn_fail(error, _("%s has no input “%s”. It has: %s."), node->type_key, link->port,
                         known);
    }
    const TarnNode *source = tarn_graph_find(graph, link->from);
    if (!source)
        return tarn_fail(error,
                         _("Its input “%s” reads “%s”, but there is no such node. Wire it again."),
                         link->port, link->from);
    if (source->type && tarn_node_require_output(source, link->from_port, error) < 0)
        return false;
    TarnDataType wanted = tarn_node_input_type(node, link->port);
    if (tarn_data_type_accepts(wanted, wire_type))
        return true;
    const TarnNode *origin = tarn_graph_find(graph, tarn_graph_true_source(graph, *link).from);
    if (!source->type || (origin && tarn_node_only_passes_on(origin)))
        return true; /* nobody knows yet what it carries */
    return tarn_fail(error, _("The input “%s” takes %s, but %s gives %s. Wire %s to it instead."),
                     link->port, describe_type(wanted), tarn_node_title(source),
                     describe_type(wire_type), describe_type(wanted));
}

typedef struct {
    int index;
    guint next_link;
} Visit;

/* The nodes on the path from the one at start to the last each read the next, and it the first. */
static void mark_cycle(const TarnGraph *graph, TarnAnalysis *analysis, GArray *path, int closing)
{
    enum { LISTED = 8 };
    guint start = path->len - 1;
    while (g_array_index(path, Visit, start).index != closing)
        start--;
    const char *closing_id = tarn_graph_at(graph, closing)->id;
    g_autoptr(GString) ring = g_string_new(closing_id);
    for (guint i = path->len - 1; i > start && path->len - i < LISTED; i--)
        g_string_append_printf(ring, " → %s",
                               tarn_graph_at(graph, g_array_index(path, Visit, i).index)->id);
    g_string_append_printf(ring, "%s → %s", path->len - start > LISTED ? " → …" : "", closing_id);
    for (guint i = start; i < path->len; i++) {
        TarnNodeFacts *facts = &analysis->facts[g_array_index(path, Visit, i).index];
        if (!facts->in_cycle)
            facts->problem = g_strdup_printf(
                _("It is part of a cycle: %s. Remove one of these wires."), ring->str);
        facts->in_cycle = true;
    }
}

/* Depth first, with a path of our own, since a chain may be longer than the call stack allows. */
static void sort(const TarnGraph *graph, TarnAnalysis *analysis)
{
    enum { UNSEEN, ON_PATH, DONE };
    g_autofree guint8 *state = g_new0(guint8, (size_t)analysis->count + 1);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    int sorted = 0;
    for (int root = 0; root < analysis->count; root++) {
        if (state[root] == UNSEEN)
            g_array_append_vals(path, &(Visit){root}, 1);
        while (path->len) {
            Visit *visit = &g_array_index(path, Visit, path->len - 1);
            const TarnNode *node = tarn_graph_at(graph, visit->index);
            state[visit->index] = ON_PATH;
            if (visit->next_link == node->links->len) {
                state[visit->index] = DONE;
                analysis->order[sorted++] = visit->index;
                g_array_set_size(path, path->len - 1);
                continue;
            }
            int source = tarn_graph_index(graph, tarn_node_link_at(node, visit->next_link++)->from);
            if (source >= 0 && state[source] == UNSEEN)
                g_array_append_vals(path, &(Visit){source}, 1);
            else if (source >= 0 && state[source] == ON_PATH)
                mark_cycle(graph, analysis, path, source);
        }
    }
}

static TarnMeaning find_meaning(const TarnGraph *graph, const TarnAnalysis *analysis,
                                const TarnNode *node)
{
    if (node->type->role == TARN_ROLE_RASTER)
        return tarn_node_is_raster(node, TARN_RASTER_HEIGHT) ? TARN_MEANS_HEIGHT : TARN_MEANS_MASK;
    TarnMeaning declared = node->type->output_count ? node->type->outputs[0].meaning : 0;
    const TarnLink *link = tarn_node_link(node, "in");
    if (declared && !(link && node->type->role != TARN_ROLE_FILTER))
        return declared;
    for (guint i = 0; !link && i < node->links->len; i++)
        if (!g_str_equal(tarn_node_link_at(node, i)->port, "mask"))
            link = tarn_node_link_at(node, i);
    TarnMeaning inherited =
        link ? output_meaning(graph, analysis, tarn_graph_index(graph, link->from), link->from_port)
             : 0;
    return inherited ? inherited : TARN_MEANS_HEIGHT;
}

static void check_links(const TarnGraph *graph, TarnAnalysis *analysis, int index)
{
    const TarnNode *node = tarn_graph_at(graph, index);
    TarnNodeFacts *facts = &analysis->facts[index];
    TarnDataType follower = tarn_node_has_role(node, TARN_ROLE_RASTER)
                                ? tarn_node_input_type(node, "in")
                            : node->type->output_count ? node->type->outputs[0].type
                                                       : TARN_DATA_ANY;
    if (follower != TARN_DATA_SHAPES && follower != TARN_DATA_EVERY)
        follower = TARN_DATA_ANY;
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        TarnDataType wire =
            output_type(graph, analysis, tarn_graph_index(graph, link->from), link->from_port);
        g_autoptr(GError) error = NULL;
        if (!tarn_link_check(graph, node, link, wire, &error) && !facts->problem)
            facts->problem = g_strdup(error->message);
        if (error || wire == TARN_DATA_FIELD || tarn_node_input_type(node, link->port) != follower)
            continue;
        if (facts->flow && facts->flow != wire && !facts->problem)
            facts->problem = g_strdup_printf(_("It cannot mix %s with %s. Wire one kind to it."),
                                             describe_type(facts->flow), describe_type(wire));
        facts->flow = wire;
    }
    if (follower == TARN_DATA_SHAPES && !facts->flow)
        facts->flow = TARN_DATA_PATHS;
}

static void examine(const TarnGraph *graph, TarnAnalysis *analysis, int index)
{
    const TarnNode *node = tarn_graph_at(graph, index);
    TarnNodeFacts *facts = &analysis->facts[index];
    if (!facts->problem)
        facts->problem = g_strdup(node->problem);
    if (!facts->problem && node->parent &&
        (!tarn_graph_find(graph, node->parent) || tarn_graph_is_inside(graph, node->id, node->id)))
        facts->problem = g_strdup_printf(
            _("Its parent “%s” is missing, or lies inside it. Remove its “parent”."), node->parent);
    if (!node->type)
        return;
    check_links(graph, analysis, index);
    if (tarn_node_is_raster(node, TARN_RASTER_COLOUR))
        facts->flow = TARN_DATA_COLOUR;
    facts->meaning = find_meaning(graph, analysis, node);

    /* The base material takes what the others leave, so it needs no mask. */
    bool bypassed =
        tarn_node_is_bypassed(node) ||
        (tarn_node_is_raster(node, TARN_RASTER_MATERIAL) && tarn_node_number(node, "base") != 0);
    for (int i = 0; i < node->type->input_count && !facts->problem && !bypassed; i++) {
        const TarnPort *port = &node->type->inputs[i];
        if (port->optional || port->drives || tarn_graph_live_link(graph, node, port->key))
            continue;
        facts->unfinished = true;
        facts->problem =
            g_strdup_printf(g_str_equal(port->key, "in")
                                ? _("Nothing feeds its input “%s”. Wire a node to it, or put a "
                                    "layer beneath it.")
                                : _("Nothing feeds its input “%s”. Wire a node to it."),
                            port->key);
    }
}

TarnAnalysis *tarn_analysis_new(const TarnGraph *graph)
{
    TarnAnalysis *analysis = g_new(TarnAnalysis, 1);
    analysis->count = tarn_graph_count(graph);
    analysis->order = g_new0(int, (size_t)analysis->count + 1);
    analysis->facts = g_new0(TarnNodeFacts, (size_t)analysis->count + 1);
    sort(graph, analysis);
    for (int i = 0; i < analysis->count; i++)
        examine(graph, analysis, analysis->order[i]);
    return analysis;
}

void tarn_analysis_free(TarnAnalysis *analysis)
{
    for (int i = 0; i < analysis->count; i++)
        g_free(analysis->facts[i].problem);
    g_free(analysis->facts);
    g_free(analysis->order);
    g_free(analysis);
}
