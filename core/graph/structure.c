#include "core/graph/structure.h"

#include "core/base/limits.h"
#include "core/eval/stage.h"

static void pass_on(TarnExpansion *expansion)
{
    tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", expansion->grid));
}

static const TarnPort through_in[] = {
    {"in", N_("In"), N_("Any wire."), TARN_DATA_EVERY, .optional = true}, {0}};
static const TarnPort through_out[] = {{"out", N_("Out"), N_("The same."), TARN_DATA_EVERY}, {0}};

#define STRUCTURE .family = N_("Structure"), .role = TARN_ROLE_PLAIN
#define PASSES_ON STRUCTURE, .inputs = through_in, .outputs = through_out, .expand = pass_on

static const TarnNodeType types[] = {
    [TARN_STRUCTURE_GROUP] =
        {"group", .label = N_("Group"), STRUCTURE, .keywords = "subgraph repeat loop",
         .help = N_("Shows several nodes as one."),
         .params = (const TarnParam[]){{"repeats", N_("Repeats"),
                                        N_("How many times it runs. Each round's outputs feed the "
                                           "next round's inputs, in their order."),
                                        TARN_PARAM_INTEGER, .initial = 1, .range = {1, 500},
                                        .slider = {1, 50}},
                                       {0}}},
    [TARN_STRUCTURE_GROUP_INPUT] =
        {"group_input", .label = N_("Input"), PASSES_ON, .keywords = "group port",
         .help = N_("An input of the group that holds it. Its name is the port's.")},
    [TARN_STRUCTURE_GROUP_OUTPUT] =
        {"group_output", .label = N_("Result"), PASSES_ON, .keywords = "group port output",
         .help = N_("An output of the group that holds it. Its name is the port's.")},
    [TARN_STRUCTURE_DOT] = {"dot", .label = N_("Dot"), PASSES_ON, .keywords = "reroute",
                            .help = N_("Leads a wire round other nodes.")},
    [TARN_STRUCTURE_FRAME] = {"frame", .label = N_("Frame"), STRUCTURE, .keywords = "backdrop box",
                              .help = N_("A titled backdrop that moves the nodes on it."),
                              .params = (const TarnParam[]){{"colour", N_("Colour"),
                                                             N_("Its tint."), TARN_PARAM_COLOUR,
                                                             .initial_json = "\"#4f86b8\""},
                                                            {0}}},
    [TARN_STRUCTURE_NOTE] = {"note", .label = N_("Note"), STRUCTURE,
                             .keywords = "comment text sticky", .help = N_("Words on the canvas."),
                             .params = (const TarnParam[]){{"text", N_("Text"), N_("What it says."),
                                                            TARN_PARAM_TEXT},
                                                           {0}}},
};

void tarn_structure_register(void)
{
    for (size_t i = 1; i < G_N_ELEMENTS(types); i++)
        tarn_registry_add(&types[i]);
}

const char *tarn_structure_key(TarnStructure structure)
{
    return types[structure].key;
}

TarnStructure tarn_type_structure(const TarnNodeType *type)
{
    for (size_t i = 1; type && i < G_N_ELEMENTS(types); i++)
        if (type->key == types[i].key)
            return (TarnStructure)i;
    return TARN_STRUCTURE_NONE;
}

bool tarn_node_only_passes_on(const TarnNode *node)
{
    return node->type && node->type->expand == pass_on;
}

TarnLink tarn_graph_true_source(const TarnGraph *graph, TarnLink link)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *source = tarn_graph_find(graph, link.from);
        const TarnLink *further =
            source && tarn_node_only_passes_on(source) ? tarn_node_link(source, "in") : NULL;
        if (!further)
            break;
        link = (TarnLink){link.port, further->from, further->from_port};
    }
    return link;
}

const TarnLink *tarn_graph_live_link(const TarnGraph *graph, const TarnNode *node, const char *port)
{
    const TarnLink *link = tarn_node_link(node, port);
    const TarnNode *source =
        link ? tarn_graph_find(graph, tarn_graph_true_source(graph, *link).from) : NULL;
    return source && tarn_node_only_passes_on(source) ? NULL : link;
}

const char *tarn_graph_scope(const TarnGraph *graph, const TarnNode *node, bool outputs)
{
    const TarnNode *group = tarn_graph_find(graph, node->parent);
    bool outward = tarn_node_structure(node) ==
                   (outputs ? TARN_STRUCTURE_GROUP_OUTPUT : TARN_STRUCTURE_GROUP_INPUT);
    return !group ? NULL : outward ? group->parent : group->id;
}

const TarnNode *tarn_graph_stand_in(const TarnGraph *graph, const char *id, const char *scope)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    for (int depth = 0; node && depth <= TARN_MOST_GROUP_DEPTH + 1; depth++) {
        const TarnNode *parent = tarn_graph_find(graph, node->parent);
        if ((parent ? parent->id : NULL) == scope)
            return node;
        node = parent;
    }
    return scope ? NULL : tarn_graph_find(graph, id); /* parents in a ring: show it somewhere */
}

GPtrArray *tarn_group_ports(const TarnGraph *graph, const char *group, TarnStructure kind)
{
    GPtrArray *ports = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (node->parent == group && tarn_node_structure(node) == kind)
            g_ptr_array_add(ports, (void *)node);
    }
    return ports;
}
