#include "app/window/layers/sources.h"

#include "nodes/files/drawing_place.h"

static const char folder_type[] = "combine";

char *tarn_input_label(const TarnNode *node, const char *port)
{
    const TarnPort *input = node->type ? tarn_type_input(node->type, port) : NULL;
    if (input && input->repeats)
        return g_strdup_printf("%s %d", _(input->label), tarn_port_instance_number(input, port));
    return g_strdup(input ? _(input->label) : port);
}

char *tarn_source_label(const TarnGraph *graph, TarnLink link)
{
    link = tarn_graph_true_source(graph, link);
    const TarnNode *source = tarn_graph_find(graph, link.from);
    int output = source && source->type ? tarn_type_output_index(source->type, link.from_port) : -1;
    /* A file's paths are no more the file than its areas are. */
    bool named = output > 0 || (output == 0 && source->type->load == tarn_drawing_load);
    return g_strjoin(" › ", source ? tarn_node_title(source) : link.from,
                     named ? _(source->type->outputs[output].label) : NULL, NULL);
}

bool tarn_node_is_folder(const TarnNode *node)
{
    return g_str_equal(node->type_key, folder_type);
}

bool tarn_node_is_bare_base(const TarnNode *node)
{
    return tarn_node_is_raster(node, TARN_RASTER_MATERIAL) && tarn_node_number(node, "base") != 0 &&
           !tarn_node_link(node, "in");
}

const char *tarn_add_folder(TarnEdit *edit, TarnSlot slot)
{
    const char *id = tarn_layers_add(edit->graph, folder_type, slot, &edit->error);
    if (id && tarn_slot_kind(edit->session->layers, slot) == TARN_SLOT_COLOUR)
        tarn_edit_set_param(edit->graph, id, "blend", g_variant_new_string("normal"), NULL);
    return id;
}

typedef struct {
    GArray *picks;
    const TarnSession *session;
    TarnSlotKind kind;
    TarnDataType wanted;
    bool outlines; /* areas and paths will do, as masks */
    bool likely_only;
} Listing;

/* Such as erosion's sediment. It makes a fair mask, but there are too many to list. */
static bool is_measure(const Listing *self, const TarnNode *node, const TarnPort *port)
{
    return self->kind == TARN_SLOT_MASK && port != node->type->outputs &&
           node->type->role != TARN_ROLE_ANALYSER && port->type == TARN_DATA_FIELD &&
           port->meaning == TARN_MEANS_MEASURE;
}

/* With an attribute, the pick stands for those shapes in which it has the text. */
static void add_pick(const Listing *self, const TarnRow *row, const TarnPort *port,
                     const char *attribute, const char *text)
{
    const TarnNode *node = row->node;
    const TarnNode *root = tarn_row_root(row)->node;
    g_autofree char *place = g_strjoin("\n", node->id, port->key, attribute, text, NULL);
    g_autofree char *value = g_strconcat(TARN_SOURCE_PREFIX, place, NULL);
    g_autofree char *title =
        attribute ? g_strjoin(" › ", tarn_node_title(node), text, NULL)
                  : tarn_source_label(self->session->graph, (TarnLink){NULL, node->id, port->key});
    g_autofree char *help =
        attribute ? g_strdup_printf(_("%s whose “%s” is “%s”."), _(port->label), attribute, text)
        : node == root && tarn_node_has_role(node, TARN_ROLE_RASTER)
            ? g_strdup(_("The finished raster."))
        : port == node->type->outputs && tarn_node_is_layer(node)
            ? g_strdup(_("The stack as it stands at this layer."))
            : g_strdup(_(port->help));
    TarnPick *pick =
        tarn_picks_add(self->picks, value, title,
                       self->likely_only ? _("In this project") : tarn_node_title(root), help);
    g_autofree char *section = pick->keywords;
    pick->keywords = g_strjoin(" ", section, port == node->type->outputs ? NULL : port->key, NULL);
    pick->picture = node->type->key;
    pick->unlisted = self->likely_only && is_measure(self, node, port);
}

/* The texts that an attribute has, and in how many shapes; NULL if they are too many to list. */
static GPtrArray *texts_of(const TarnShapes *shapes, const char *attribute, guint *count)
{
    enum { MOST = 16 };
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    *count = 0;
    for (guint i = 0; i < shapes->features->len && texts->len <= MOST; i++) {
        const char *text = tarn_object_text(tarn_shapes_feature(shapes, i)->attributes, attribute);
        *count += text && *text;
        if (text && *text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, (char *)text);
    }
    return texts->len <= MOST ? g_steal_pointer(&texts) : NULL;
}

/* One that is the same in all shapes tells none apart, so it comes last. */
static bool sorts_better(const GPtrArray *texts, guint count, const GPtrArray *best,
                         guint best_count)
{
    if ((texts->len > 1) != (best->len > 1))
        return texts->len > 1;
    return count != best_count ? count > best_count : texts->len < best->len;
}

/* A file's shapes, sorted by the attribute that most of them have, with the fewest texts. */
static void add_classes(const Listing *self, const TarnRow *row, const TarnPort *port,
                        const TarnShapes *shapes)
{
    enum { MOST_LOOKED_AT = 8 };
    g_autoptr(GPtrArray) best = NULL;
    const char *best_attribute = NULL;
    guint best_count = 0;
    for (guint i = 0; i < MIN(shapes->features->len, MOST_LOOKED_AT); i++) {
        GVariant *attributes = tarn_shapes_feature(shapes, i)->attributes;
        for (size_t k = 0; k < tarn_value_length(attributes); k++) {
            const char *attribute = NULL;
            guint count = 0;
            tarn_object_entry(attributes, k, &attribute);
            g_autoptr(GPtrArray) texts = texts_of(shapes, attribute, &count);
            if (!texts || !texts->len || strchr(attribute, '\n') ||
                (best && !sorts_better(texts, count, best, best_count)))
                continue;
            g_clear_pointer(&best, g_ptr_array_unref);
            best = g_steal_pointer(&texts);
            best_attribute = attribute;
            best_count = count;
        }
    }
    for (guint i = 0; best && i < best->len; i++)
        add_pick(self, row, port, best_attribute, best->pdata[i]);
}

/* NULL unless the node has read them from a file. */
static const TarnShapes *imported_shapes(const TarnSession *session, const TarnNode *node,
                                         TarnDataType type)
{
    const TarnResource *loaded = node->type->load == tarn_drawing_load
                                     ? g_hash_table_lookup(session->resources, node->id)
                                     : NULL;
    if (!loaded)
        return NULL;
    const TarnDrawing *drawing = ((const TarnPlacedDrawing *)loaded->data)->drawing;
    return type == TARN_DATA_PATHS   ? drawing->paths
           : type == TARN_DATA_AREAS ? drawing->areas
                                     : drawing->points;
}

static bool is_likely(const Listing *self, const TarnNode *node, const TarnPort *port)
{
    if (self->kind == TARN_SLOT_SHAPES)
        return !tarn_node_has_role(node, TARN_ROLE_RASTER);
    if (port != node->type->outputs)
        return self->kind == TARN_SLOT_COLOUR
                   ? port->type == TARN_DATA_COLOUR
                   : self->kind == TARN_SLOT_MASK && port->meaning == TARN_MEANS_MASK;
    return self->kind == TARN_SLOT_MASK && (tarn_node_is_raster(node, TARN_RASTER_MATERIAL) ||
                                            tarn_node_is_raster(node, TARN_RASTER_MASK));
}

static void add_port(const Listing *self, const TarnRow *row, const TarnPort *port)
{
    TarnDataType type = tarn_graph_output_type(self->session->graph, row->node->id, port->key);
    const TarnShapes *shapes = imported_shapes(self->session, row->node, type);
    bool outline = self->outlines && shapes && type != TARN_DATA_POINTS;
    bool fits = tarn_data_type_accepts(self->wanted, type) &&
                (!self->likely_only || is_likely(self, row->node, port) ||
                 is_measure(self, row->node, port));
    if (!(outline || fits) || (shapes && !shapes->features->len && !shapes->instances->len))
        return;
    add_pick(self, row, port, NULL, NULL);
    if (shapes)
        add_classes(self, row, port, shapes);
}

void tarn_picks_add_sources(GArray *picks, const TarnSession *session, TarnSlot slot, bool as_layer,
                            bool likely_only)
{
    Listing self = {picks, session, tarn_slot_kind(session->layers, slot),
                    .likely_only = likely_only};
    self.wanted =
        as_layer ? TARN_DATA_ANY
                 : tarn_node_input_type(tarn_graph_find(session->graph, slot.reader), slot.port);
    self.outlines = as_layer && self.kind == TARN_SLOT_MASK;
    g_autoptr(GPtrArray) rows = tarn_layers_in_order(session->layers);
    for (guint i = 0; i < rows->len; i++) {
        const TarnRow *row = rows->pdata[i];
        const TarnNode *node = row->node;
        if (!node->type || tarn_node_only_passes_on(node) || tarn_node_is_bare_base(node) ||
            (slot.reader && tarn_graph_depends_on(session->graph, node->id, slot.reader)))
            continue;
        for (int k = 0; k < node->type->output_count; k++)
            add_port(&self, row, &node->type->outputs[k]);
    }
}

static TarnLink add_selection(TarnEdit *edit, TarnLink link, const char *attribute,
                              const char *text)
{
    const char *id = tarn_edit_add_node(edit->graph, "select_attribute", NULL, NULL);
    tarn_edit_rename_node(edit->graph, id, text);
    tarn_edit_set_param(edit->graph, id, "attribute", g_variant_new_string(attribute), NULL);
    tarn_edit_set_param(edit->graph, id, "value", g_variant_new_string(text), NULL);
    tarn_edit_connect(edit->graph, link.from, link.from_port, id, "shapes", NULL);
    return (TarnLink){.from = id};
}

static const char *add_outline(TarnEdit *edit, TarnSlot slot, TarnLink link)
{
    const char *id = tarn_layers_add(edit->graph, "outline_mask", slot, &edit->error);
    if (!id ||
        !tarn_edit_connect(edit->graph, link.from, link.from_port, id, "shapes", &edit->error))
        return NULL;
    if (tarn_node_link(tarn_graph_find(edit->graph, id), "in")) /* both count */
        tarn_edit_set_param(edit->graph, id, "blend", g_variant_new_string("max"), NULL);
    return id;
}

static const char *add_reference(TarnEdit *edit, TarnSlot slot, TarnLink link)
{
    const TarnSession *session = edit->session;
    const char *id = tarn_add_folder(edit, slot);
    if (!id || !tarn_edit_connect(edit->graph, link.from, link.from_port, id, TARN_FOLDER_PORT,
                                  &edit->error))
        return NULL;
    g_autofree char *name = tarn_source_label(session->graph, link);
    tarn_edit_rename_node(edit->graph, id, name);
    if (tarn_slot_kind(session->layers, slot) == TARN_SLOT_HEIGHT &&
        tarn_view_meaning(session->layers, (TarnPortName){link.from, link.from_port}) ==
            TARN_MEANS_MASK)
        tarn_edit_set_param(edit->graph, id, "gain", tarn_value_number(50), NULL); /* metres at 1 */
    /* Two roads hardly overlap, so to narrow one down by the other would leave nothing. */
    if (tarn_slot_kind(session->layers, slot) == TARN_SLOT_MASK &&
        tarn_type_gives_shapes(tarn_graph_find(edit->graph, link.from)->type))
        tarn_edit_set_param(edit->graph, id, "blend", g_variant_new_string("max"), NULL);
    return id;
}

const char *tarn_add_source(TarnEdit *edit, TarnSlot slot, bool as_layer, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(value + strlen(TARN_SOURCE_PREFIX), "\n", 4);
    TarnLink link = {NULL, g_intern_string(parts[0]), g_intern_string(parts[1])};
    if (!tarn_graph_require(edit->graph, link.from, &edit->error))
        return NULL;
    bool shapes =
        tarn_data_type_is_vector(tarn_graph_output_type(edit->graph, link.from, link.from_port));
    if (parts[2])
        link = add_selection(edit, link, parts[2], parts[3]);
    const char *id = NULL;
    if (as_layer)
        id = (shapes ? add_outline : add_reference)(edit, slot, link);
    else
        tarn_edit_connect(edit->graph, link.from, link.from_port, slot.reader, slot.port,
                          &edit->error);
    tarn_edit_route_through_ports(edit->graph);
    return id;
}
