#include "app/window/layers/adding.h"

#include "app/window/widgets.h"
#include "core/document/library.h"
#include "core/layers/defaults.h"

/* One choice is made at a time. */
static struct {
    TarnSession *session;
    TarnSlot slot;
    bool as_layer; /* of a source */
    double x, y;   /* in the window */
} pending;

static void begin_choice(TarnSession *session, GtkWidget *near, TarnSlot slot, bool as_layer)
{
    pending.session = session;
    pending.slot = slot;
    pending.as_layer =
        as_layer && !(slot.reader && tarn_slot_kind(session->layers, slot) == TARN_SLOT_SHAPES);
    if (near)
        gtk_widget_translate_coordinates(near, session->window, gtk_widget_get_width(near) / 2.0, 0,
                                         &pending.x, &pending.y);
}

static void on_source_picked(void *data, const char *value)
{
    TarnEdit edit =
        tarn_session_edit(pending.session, pending.as_layer ? _("Add a reference") : _("Connect"));
    const char *id = tarn_add_source(&edit, pending.slot, pending.as_layer, value);
    if (tarn_edit_finish(&edit) && id)
        tarn_session_select(pending.session, id);
}

/* With nothing near, where the last choice was made. */
void tarn_show_sources(TarnSession *session, GtkWidget *near, TarnSlot slot, bool as_layer)
{
    begin_choice(session, near, slot, as_layer);
    GArray *picks = tarn_picks_new();
    tarn_picks_add_sources(picks, session, slot, pending.as_layer, false);
    if (!picks->len && !near) {
        g_array_unref(picks);
        return;
    }
    GtkWidget *search = tarn_picker_show(session->window, pending.x, pending.y, picks, false,
                                         on_source_picked, NULL);
    bool shapes = tarn_slot_kind(session->layers, slot) == TARN_SLOT_SHAPES;
    g_object_set(search, "placeholder-text", shapes ? _("Which shapes?") : _("Read what?"), NULL);
}

TarnSlot tarn_add_named_raster(TarnGraph *graph, TarnRasterRole role, const char *name)
{
    g_autofree char *free_name = tarn_graph_free_raster_name(graph, name);
    const char *id = tarn_layers_add_raster(graph, role);
    tarn_edit_name_node(graph, id, free_name);
    return (TarnSlot){id, "in"};
}

/* Height's gallery also has what dresses the ground, which goes to a raster of this role. */
static TarnRasterRole home_of(const TarnNodeType *type)
{
    TarnDataType gives = type->output_count ? type->outputs[0].type : TARN_DATA_FIELD;
    if (gives == TARN_DATA_POINTS && tarn_type_input(type, "terrain"))
        return TARN_RASTER_SHAPES;
    return gives == TARN_DATA_COLOUR && tarn_type_is_layer(type) ? TARN_RASTER_COLOUR
                                                                 : TARN_RASTER_HEIGHT;
}

static const char *add_type(TarnEdit *edit, const TarnNodeType *type)
{
    TarnSlot slot = pending.slot;
    TarnRasterRole home = tarn_slot_kind(edit->session->layers, slot) == TARN_SLOT_HEIGHT
                              ? home_of(type)
                              : TARN_RASTER_HEIGHT;
    const TarnNode *colour = tarn_graph_raster(edit->graph, TARN_RASTER_COLOUR);
    if (home == TARN_RASTER_SHAPES)
        slot = tarn_add_named_raster(edit->graph, home, _("Objects"));
    else if (home == TARN_RASTER_COLOUR)
        slot = (TarnSlot){colour ? colour->id : tarn_layers_add_raster(edit->graph, home), "in"};
    const char *id = tarn_layers_add(edit->graph, type->key, slot, &edit->error);
    if (id) {
        tarn_edit_suit_to_world(edit->graph, id);
        tarn_edit_number_node(edit->graph, id);
    }
    return id;
}

/* A layer that works on shapes shows nothing until it has some. */
static void ask_for_shapes(TarnSession *session, const TarnNode *node)
{
    for (int i = 0; node && node->type && i < node->type->input_count; i++) {
        const TarnPort *input = &node->type->inputs[i];
        if (tarn_data_type_is_vector(input->type) &&
            (!input->optional || g_str_equal(input->key, "paths")) &&
            !tarn_node_link(node, input->key)) {
            tarn_show_sources(session, NULL, (TarnSlot){node->id, input->key}, false);
            return;
        }
    }
}

static void on_gallery_picked(void *data, const char *value)
{
    if (g_str_has_prefix(value, TARN_SOURCE_PREFIX)) {
        on_source_picked(data, value);
        return;
    }
    TarnEdit edit = tarn_session_edit(pending.session, _("Add a layer"));
    const char *id = NULL;
    if (g_str_has_prefix(value, TARN_LIBRARY_PREFIX)) {
        g_autoptr(TarnGraph) fragment =
            tarn_library_load("groups", value + strlen(TARN_LIBRARY_PREFIX), &edit.error);
        id = fragment ? tarn_layers_add_group(edit.graph, fragment, pending.slot, &edit.error)
                      : NULL;
    } else {
        id = add_type(&edit, tarn_registry_find(value, 0));
    }
    tarn_edit_finish_and_select(&edit, id);
    ask_for_shapes(pending.session, tarn_graph_find(pending.session->graph, id));
}

static void add_types(GArray *picks, const TarnSession *session, TarnSlot slot, bool favourite)
{
    static const char *const favourites[] = {[TARN_SLOT_HEIGHT] = "Landforms",
                                             [TARN_SLOT_MASK] = "Masks",
                                             [TARN_SLOT_COLOUR] = "Colour",
                                             [TARN_SLOT_SHAPES] = "Vegetation"};
    TarnSlotKind kind = tarn_slot_kind(session->layers, slot);
    GPtrArray *types = tarn_registry_list();
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        bool suits = kind == TARN_SLOT_SHAPES
                         ? tarn_slot_shapes_port(session->graph, slot, type) != NULL
                         : tarn_slot_kind_suits(kind, type) ||
                               (kind == TARN_SLOT_HEIGHT && home_of(type) != TARN_RASTER_HEIGHT);
        if (suits && (bool)g_str_equal(type->family, favourites[kind]) == favourite)
            tarn_picks_add_type(picks, type);
    }
}

/* A material called Bunker most likely lies on what the project has that is called so too. Failing
 * that, a kindred word will do: Cobbles lie on Paving. */
static void add_namesakes(GArray *picks, const TarnSession *session, TarnSlot slot)
{
    const TarnNode *raster = tarn_graph_find(session->graph, slot.reader);
    if (!raster || !tarn_node_is_raster(raster, TARN_RASTER_MATERIAL))
        return;
    g_autofree char *name = g_utf8_casefold(tarn_node_title(raster), -1);
    g_autoptr(GArray) sources = tarn_picks_new();
    tarn_picks_add_sources(sources, session, slot, true, true);
    guint before = picks->len;
    for (int loosely = 0; loosely < 2 && picks->len == before; loosely++)
        for (guint i = 0; i < sources->len; i++) {
            const TarnPick *pick = &g_array_index(sources, TarnPick, i);
            g_autofree char *title = g_utf8_casefold(pick->title, -1);
            bool is_raster = g_str_equal(pick->picture, raster->type->key);
            if (!pick->unlisted &&
                (loosely ? !is_raster && tarn_names_suggest_same_ground(name, title)
                         : strstr(title, name) != NULL))
                tarn_picks_add(picks, pick->value, pick->title, _("By its name"), pick->help)
                    ->picture = pick->picture;
        }
}

void tarn_show_gallery(TarnSession *session, GtkWidget *near, TarnSlot slot)
{
    begin_choice(session, near, slot, true);
    GArray *picks = tarn_picks_new();
    add_namesakes(picks, session, slot);
    add_types(picks, session, slot, true);
    /* Shapes cannot be blended, so those that exist would only replace what the slot has. */
    if (pending.as_layer ||
        !tarn_node_link(tarn_graph_find(session->graph, slot.reader), slot.port))
        tarn_picks_add_sources(picks, session, slot, pending.as_layer, true);
    add_types(picks, session, slot, false);
    tarn_picks_add_library(picks);
    tarn_picker_show(session->window, pending.x, pending.y, picks, true, on_gallery_picked, NULL);
}
