/* The names of new nodes, and what a material's name says about it. */
#include "core/layers/defaults.h"

#include <string.h>

static bool is_taken(const TarnGraph *graph, const TarnNode *node, const char *title)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *other = tarn_graph_at(graph, i);
        if (other != node && other->type == node->type &&
            g_str_equal(tarn_node_title(other), title))
            return true;
    }
    return false;
}

void tarn_edit_number_node(TarnGraph *graph, const char *id)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    if (!tarn_node_is_layer(node) || tarn_node_has_role(node, TARN_ROLE_ANALYSER) ||
        !is_taken(graph, node, tarn_node_title(node)))
        return;
    for (int number = 2;; number++) {
        g_autofree char *title = g_strdup_printf("%s %d", tarn_node_title(node), number);
        if (!is_taken(graph, node, title)) {
            tarn_edit_rename_node(graph, id, title);
            return;
        }
    }
}

static bool names_one_of(const char *name, const char *words)
{
    g_auto(GStrv) each = g_strsplit(words, ",", -1);
    for (char **word = each; *word; word++)
        if (*g_strstrip(*word) && strstr(name, *word))
            return true;
    return false;
}

/* Or NULL. The first that fits wins, so "dry grass" stands before "grass". */
static const char *colour_for(const char *name)
{
    static const struct {
        const char *words, *colour;
    } colours[] = {/* Translators: each of these lists words, in lower case, that may be part of the
                    * name of one kind of ground. */
                   {N_("dry grass, hay, straw, field, crop, savanna"), "#a39a52"},
                   {N_("snow, glacier, frost, salt"), "#e8ecf0"},
                   {N_("forest, wood, moss"), "#3a5230"},
                   {N_("asphalt, tarmac, road"), "#4a4a4e"},
                   {N_("cobble, street, paving, concrete"), "#8f8a84"},
                   {N_("gravel, scree, pebble, rubble, path"), "#a39a8a"},
                   {N_("sand, beach, dune, bunker"), "#d8c59a"},
                   {N_("mud, marsh, bog, peat"), "#54452f"},
                   {N_("dirt, soil, earth, track"), "#7d6244"},
                   {N_("lava, basalt"), "#3d3937"},
                   {N_("cliff, crag, steep"), "#6f6861"},
                   {N_("rock, stone, granite"), "#8a8178"},
                   {N_("water, pond, lake, river"), "#4a6b72"},
                   {N_("fairway, lawn, garden"), "#62903c"},
                   {N_("grass, meadow, rough"), "#667a3d"},
                   {N_("green, tee"), "#7cae4e"}};
    g_autofree char *lower = g_utf8_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++)
        if (names_one_of(lower, _(colours[i].words)) || names_one_of(lower, colours[i].words))
            return colours[i].colour;
    return NULL;
}

bool tarn_names_suggest_same_ground(const char *a, const char *b)
{
    return colour_for(a) && g_strcmp0(colour_for(a), colour_for(b)) == 0;
}

void tarn_edit_name_node(TarnGraph *graph, const char *id, const char *name)
{
    tarn_edit_rename_node(graph, id, name);
    const TarnNode *node = tarn_graph_find(graph, id);
    const char *colour =
        tarn_node_is_raster(node, TARN_RASTER_MATERIAL) && !tarn_object_get(node->params, "colour")
            ? colour_for(name)
            : NULL;
    if (colour)
        tarn_edit_set_param(graph, id, "colour", g_variant_new_string(colour), NULL);
}
