#include "app/window/inspector/inspector.h"

#include "app/window/shelve.h"
#include "app/window/widgets.h"
#include "core/document/library.h"
#include "core/graph/fragment.h"
#include "core/layers/defaults.h"

static char *shelf_of(const TarnNode *node)
{
    return g_build_filename("presets", node->type_key, NULL);
}

static void apply_own(void *session, const char *json)
{
    g_autoptr(GVariant) values = tarn_json_parse(json, -1, NULL);
    TarnEdit edit = tarn_session_edit(session, _("Apply a preset"));
    tarn_edit_apply_suited_preset(edit.graph, tarn_session_active(session)->id, values,
                                  &edit.error);
    tarn_edit_finish(&edit);
}

static void apply_saved(void *session, const char *name)
{
    const TarnNode *node = tarn_session_active(session);
    g_autofree char *shelf = shelf_of(node);
    TarnEdit edit = tarn_session_edit(session, _("Apply a preset"));
    g_autoptr(TarnGraph) saved = tarn_library_load(shelf, name, &edit.error);
    const TarnNode *model = saved && tarn_graph_count(saved) ? tarn_graph_at(saved, 0) : NULL;
    /* A kernel's code comes first, and brings the other parameters with it. */
    const TarnNodeType *type =
        model && model->type && model->type->derive ? model->type : node->type;
    for (int i = 0; model && i < type->own_param_count && !edit.error; i++) {
        const TarnParam *param = &type->params[i];
        if (param->type != TARN_PARAM_FILE && param->type != TARN_PARAM_POSITION &&
            param->type != TARN_PARAM_POSITIONS && !(param->columns && param->own_editor))
            tarn_edit_set_param(edit.graph, node->id, param->key,
                                tarn_object_get(model->params, param->key), &edit.error);
    }
    tarn_edit_finish(&edit);
}

static void save(void *data, const char *name)
{
    TarnSession *session = data;
    g_autofree char *shelf = shelf_of(tarn_session_active(session));
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)tarn_session_active(session)->id);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(session->graph, ids);
    tarn_shelve(session, shelf, name, fragment);
}

static void ask_name(void *session, const char *text)
{
    tarn_ask_text(((TarnSession *)session)->window, _("Save the preset as"), "", save, session);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *json)
{
    g_autoptr(GVariant) values = tarn_json_parse(json, -1, NULL);
    tarn_draw_gradient(cr, tarn_object_get(values, "gradient"), width, height);
}

static GtkWidget *list_presets(void *session)
{
    const TarnNode *node = tarn_session_active(session);
    GtkWidget *menu = tarn_column(0, NULL);
    for (const TarnPreset *preset = node->type->presets; preset && preset->key; preset++) {
        GtkWidget *item = tarn_menu_item(_(preset->label), apply_own, session, preset->json);
        if (strstr(preset->json, "\"gradient\":"))
            gtk_button_set_child(GTK_BUTTON(item),
                                 tarn_row(10,
                                          tarn_drawing(110, 14, draw_swatch, (char *)preset->json),
                                          gtk_label_new(_(preset->label)), NULL));
        tarn_append(menu, item);
    }
    g_autofree char *shelf = shelf_of(node);
    g_autoptr(GPtrArray) names = tarn_library_list(shelf);
    for (guint i = 0; i < names->len; i++)
        tarn_append(menu, tarn_menu_item(names->pdata[i], apply_saved, session, names->pdata[i]));
    if (gtk_widget_get_first_child(menu))
        tarn_append(menu, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    tarn_append(menu, tarn_menu_item(_("Save these settings…"), ask_name, session, NULL));
    return menu;
}

GtkWidget *tarn_presets_row_new(TarnSession *session)
{
    GtkWidget *button = tarn_choice_button(_("Presets"), list_presets, session);
    tarn_choice_button_show(button, _("Choose…"));
    const char *label =
        tarn_session_active(session)->type->presets ? _("Presets") : _("My presets");
    return tarn_row(6, tarn_field_label(label, NULL), tarn_expanding(button), NULL);
}
