#include "app/window/inspector/field.h"

#include "app/window/inspector/slider.h"
#include "app/window/widgets.h"
#include "core/layers/defaults.h"

#include <math.h>

GVariant *tarn_field_value(const TarnParamField *field)
{
    const TarnNode *node = tarn_graph_find(field->session->graph, field->id);
    if (node && field->get)
        return field->get(field);
    if (!node || !field->table)
        return node ? tarn_node_value(node, field->param->key) : NULL;
    GVariant *rows = tarn_node_value(node, field->table->key);
    return field->row < tarn_value_length(rows)
               ? tarn_table_cell(field->param, tarn_list_get(rows, field->row))
               : NULL;
}

void tarn_field_set(TarnParamField *field, GVariant *value)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    if (field->showing || !field->session->document || !tarn_field_value(field))
        return;
    if (field->set) {
        field->set(field, held);
        return;
    }
    if (held && tarn_value_equal(held, tarn_field_value(field)))
        return;
    if (field->table) {
        GVariant *rows =
            tarn_node_value(tarn_graph_find(field->session->graph, field->id), field->table->key);
        value = tarn_list_with(
            rows, field->row,
            tarn_object_with(tarn_list_get(rows, field->row), field->param->key, held));
    }
    tarn_session_set_param(field->session, field->id, field->table ? field->table : field->param,
                           value);
}

void tarn_field_refresh(TarnParamField *field)
{
    GVariant *value = tarn_field_value(field);
    if (!value)
        return;
    field->showing = true;
    if (field->show)
        field->show(field, value);
    field->showing = false;
    if (!field->label)
        return;
    tarn_set_class(field->label, "changed",
                   !tarn_value_equal(value, tarn_param_default(field->param)));
    const TarnNode *node = tarn_graph_find(field->session->graph, field->id);
    tarn_set_class(field->label, "marked",
                   !field->table && (tarn_node_marks(node, "pinned", field->param->key) ||
                                     tarn_node_marks(node, "promoted", field->param->key)));
}

static void on_number(void *field, double number)
{
    tarn_field_set(field, isnan(number) ? NULL : tarn_value_number(number));
}

static void show_number(TarnParamField *field, GVariant *value)
{
    tarn_slider_set_value(field->controls[0], tarn_value_as_number(value));
}

static GtkWidget *make_number(TarnParamField *field)
{
    field->show = show_number;
    field->controls[0] = tarn_slider_new(field->session, field->param, on_number, field);
    const TarnRow *row =
        field->get || field->table ? NULL : tarn_layers_row(field->session->layers, field->id);
    double span[2];
    if (row && tarn_suited_slider(field->session->layers, row, field->param, span))
        tarn_slider_set_span(field->controls[0], span[0], span[1]);
    return field->controls[0];
}

static void on_new_seed(TarnParamField *field)
{
    on_number(field, g_random_int_range(1, 10000));
}

static GtkWidget *make_seed(TarnParamField *field)
{
    static const TarnParam seed = {"seed", N_("Seed"), .type = TARN_PARAM_INTEGER,
                                   .range = {0, G_MAXUINT32}, .slider = {0, 100}};
    field->show = show_number;
    field->controls[0] = tarn_slider_new(field->session, &seed, on_number, field);
    GtkWidget *dice = tarn_icon_button("media-playlist-shuffle-symbolic", _("A new seed"), NULL);
    on(dice, "clicked", on_new_seed, field);
    return tarn_row(2, tarn_expanding(field->controls[0]), dice, NULL);
}

static void set_coordinate(TarnParamField *field, int axis, double number)
{
    tarn_field_set(field, isnan(number) ? NULL
                                        : tarn_list_with(tarn_field_value(field), (size_t)axis,
                                                         tarn_value_number(number)));
}

static void on_east(void *field, double number)
{
    set_coordinate(field, 0, number);
}

static void on_north(void *field, double number)
{
    set_coordinate(field, 1, number);
}

static void on_up(void *field, double number)
{
    set_coordinate(field, 2, number);
}

static void show_position(TarnParamField *field, GVariant *value)
{
    const double *slider = field->param->slider;
    for (size_t axis = 0; axis < tarn_value_length(value); axis++) {
        if (slider[0] < slider[1] && (axis == 2 || !field->param->along_ground))
            tarn_slider_set_span(field->controls[axis], slider[0], slider[1]);
        else if (axis < 2)
            tarn_slider_set_span(field->controls[axis], 0,
                                 field->session->graph->world.size_m[axis]);
        tarn_slider_set_value(field->controls[axis],
                              tarn_value_as_number(tarn_list_get(value, axis)));
    }
}

const TarnParam tarn_position_axes[2] = {{"x", N_("East"), .unit = "m", .range = {-1e9, 1e9}},
                                         {"y", N_("North"), .unit = "m", .range = {-1e9, 1e9}}};

static GtkWidget *make_position(TarnParamField *field)
{
    field->show = show_position;
    for (int axis = 0; axis < 2; axis++)
        field->controls[axis] = tarn_expanding(tarn_slider_new(
            field->session, &tarn_position_axes[axis], axis ? on_north : on_east, field));
    static const TarnParam up = {"z", N_("Up"), .unit = "m", .range = {-1e9, 1e9},
                                 .slider = {0, 2000}};
    if (tarn_value_length(tarn_param_default(field->param)) == 3)
        field->controls[2] = tarn_expanding(tarn_slider_new(field->session, &up, on_up, field));
    return tarn_row(3, field->controls[0], field->controls[1], field->controls[2], NULL);
}

static void on_toggled(TarnParamField *field)
{
    tarn_field_set(field, g_variant_new_boolean(
                              gtk_check_button_get_active(GTK_CHECK_BUTTON(field->controls[0]))));
}

static void show_toggle(TarnParamField *field, GVariant *value)
{
    gtk_check_button_set_active(GTK_CHECK_BUTTON(field->controls[0]), g_variant_get_boolean(value));
}

static GtkWidget *make_toggle(TarnParamField *field)
{
    field->show = show_toggle;
    on(field->controls[0] = tarn_named(gtk_check_button_new(), _(field->param->label)), "toggled",
       on_toggled, field);
    return field->controls[0];
}

static void on_choice(void *field, const char *key)
{
    tarn_field_set(field, g_variant_new_string(key));
}

static GtkWidget *list_choices(void *field)
{
    return tarn_choices_menu(((TarnParamField *)field)->param->choices, on_choice, field);
}

static void show_choice(TarnParamField *field, GVariant *value)
{
    int index = tarn_param_choice_index(field->param, g_variant_get_string(value, NULL));
    tarn_choice_button_show(field->controls[0], _(field->param->choices[index].label));
}

static GtkWidget *make_choice(TarnParamField *field)
{
    field->show = show_choice;
    return field->controls[0] = tarn_choice_button(_(field->param->label), list_choices, field);
}

static void on_colour(TarnParamField *field)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(field->controls[0]), &colour);
    tarn_field_set(field, tarn_colour_value((float[]){colour.red, colour.green, colour.blue}));
}

static void show_colour(TarnParamField *field, GVariant *value)
{
    GdkRGBA colour;
    gdk_rgba_parse(&colour, g_variant_get_string(value, NULL));
    gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(field->controls[0]), &colour);
}

static GtkWidget *make_colour(TarnParamField *field)
{
    field->show = show_colour;
    field->controls[0] = tarn_named(g_object_new(GTK_TYPE_COLOR_BUTTON, "show-editor", TRUE, NULL),
                                    _(field->param->label));
    on(field->controls[0], "color-set", on_colour, field);
    return field->controls[0];
}

static void on_text(TarnParamField *field)
{
    tarn_field_set(field,
                   g_variant_new_string(gtk_editable_get_text(GTK_EDITABLE(field->controls[0]))));
}

/* A refresh that brings no new value leaves half-typed text alone. */
static void show_text(TarnParamField *field, GVariant *value)
{
    GObject *entry = G_OBJECT(field->controls[0]);
    const char *text = g_variant_get_string(value, NULL);
    if (g_strcmp0(g_object_get_data(entry, "shown"), text) == 0)
        return;
    g_object_set_data_full(entry, "shown", g_strdup(text), g_free);
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(entry)), text))
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

static GtkWidget *make_text(TarnParamField *field)
{
    field->show = show_text;
    field->controls[0] =
        tarn_named(g_object_new(GTK_TYPE_ENTRY, "width-chars", 4, NULL), _(field->param->label));
    on(field->controls[0], "activate", on_text, field);
    on(tarn_add_controller(field->controls[0], gtk_event_controller_focus_new()), "leave", on_text,
       field);
    return field->controls[0];
}

/* The dialog may outlast the field, so its answer goes to the session's copy of these. */
static void on_file_chosen(void *data, const char *path)
{
    const TarnParamField *field = data;
    if (field->table) {
        g_autofree char *relative = tarn_path_relative_to(path, field->session->graph->folder);
        tarn_field_set(data, g_variant_new_take_string(g_utf8_make_valid(relative, -1)));
        return;
    }
    TarnEdit edit = tarn_session_edit(field->session, _("Choose a file"));
    tarn_edit_set_file(edit.graph, field->id, field->param->key, path, &edit.error);
    tarn_edit_finish(&edit);
}

static void on_browse(TarnParamField *field)
{
    TarnParamField *lasting = tarn_session_own(field->session, sizeof *field, NULL);
    *lasting = *field;
    tarn_ask_file(field->widget, _(field->param->label), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL,
                  on_file_chosen, lasting);
}

static void show_file(TarnParamField *field, GVariant *value)
{
    const char *path = g_variant_get_string(value, NULL);
    g_autofree char *name = *path ? g_path_get_basename(path) : g_strdup(_("Choose…"));
    gtk_label_set_text(GTK_LABEL(field->controls[1]), name);
    gtk_widget_set_tooltip_text(field->controls[0], path);
}

static GtkWidget *make_file(TarnParamField *field)
{
    field->show = show_file;
    field->controls[1] = tarn_label("", NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(field->controls[1]), 1);
    field->controls[0] = tarn_named(
        g_object_new(GTK_TYPE_BUTTON, "child", field->controls[1], NULL), _(field->param->label));
    on(field->controls[0], "clicked", on_browse, field);
    return field->controls[0];
}

static void on_remove_row(const TarnParamField *clicked)
{
    /* A typed value must reach its row before the rows move up, and may renew the fields. */
    TarnParamField cell = *clicked;
    tarn_finish_typing(cell.widget);
    GVariant *rows =
        tarn_node_value(tarn_graph_find(cell.session->graph, cell.id), cell.table->key);
    tarn_session_set_param(cell.session, cell.id, cell.table, tarn_list_with(rows, cell.row, NULL));
}

/* A small table's cells stand in the inspector itself. */
static bool is_small_table(const TarnParam *table, GVariant *rows)
{
    int columns = 0;
    while (table->columns[columns].key)
        columns++;
    return !table->named_rows && columns <= 5 && tarn_value_length(rows) <= 8;
}

static void on_open_table(TarnParamField *field)
{
    tarn_table_open(field->session, tarn_graph_find(field->session->graph, field->id),
                    field->param);
}

static GtkWidget *make_table(TarnParamField *field)
{
    GVariant *rows = tarn_field_value(field);
    size_t count = tarn_value_length(rows);
    g_autofree char *label =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu row…", "%zu rows…", count), count);
    bool small = is_small_table(field->param, rows);
    field->controls[0] = gtk_button_new_with_label(small ? C_("to a list", "Add") : label);
    on(field->controls[0], "clicked", small ? tarn_table_add_row : on_open_table, field);
    return field->controls[0];
}

static void on_reset(void *field, const char *text)
{
    tarn_field_set(field, NULL);
}

static void on_mark(void *data, const char *list)
{
    const TarnParamField *field = data;
    TarnEdit edit =
        tarn_session_edit(field->session, g_str_equal(list, "pinned") ? _("Pin a parameter")
                                                                      : _("Promote a parameter"));
    tarn_edit_mark(
        edit.graph, field->id, list, field->param->key,
        !tarn_node_marks(tarn_graph_find(edit.graph, field->id), list, field->param->key));
    tarn_edit_finish(&edit);
}

static void show_menu(TarnParamField *field)
{
    const TarnNode *node = tarn_graph_find(field->session->graph, field->id);
    const char *key = field->param->key;
    GtkWidget *menu =
        tarn_column(0, tarn_paragraph(_(field->param->help), "dim-label caption menu-note"),
                    tarn_menu_item(_("Reset"), on_reset, field, NULL), NULL);
    if (!field->table)
        tarn_append(menu, tarn_menu_item(tarn_node_marks(node, "pinned", key)
                                             ? _("Unpin")
                                             : _("Pin to the project's controls"),
                                         on_mark, field, "pinned"));
    if (!field->table && node->parent)
        tarn_append(menu, tarn_menu_item(tarn_node_marks(node, "promoted", key)
                                             ? _("Take off the group")
                                             : _("Promote to the group"),
                                         on_mark, field, "promoted"));
    tarn_pop_up(tarn_popover(menu), field->widget, 60, 24);
}

static gboolean on_key(TarnParamField *field, guint key, guint code, GdkModifierType modifiers)
{
    bool asked = key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK);
    if (asked)
        show_menu(field);
    return asked;
}

bool tarn_param_needs_room(const TarnParam *param)
{
    return param->type == TARN_PARAM_POSITIONS || param->type == TARN_PARAM_CURVE ||
           param->type == TARN_PARAM_GRADIENT;
}

TarnParamField *tarn_field_new(TarnParamField model)
{
    static GtkWidget *(*const makers[])(TarnParamField *) = {
        [TARN_PARAM_NUMBER] = make_number,
        [TARN_PARAM_INTEGER] = make_number,
        [TARN_PARAM_SEED] = make_seed,
        [TARN_PARAM_TOGGLE] = make_toggle,
        [TARN_PARAM_CHOICE] = make_choice,
        [TARN_PARAM_TEXT] = make_text,
        [TARN_PARAM_FILE] = make_file,
        [TARN_PARAM_POSITION] = make_position,
        [TARN_PARAM_POSITIONS] = tarn_places_editor_new,
        [TARN_PARAM_COLOUR] = make_colour,
        [TARN_PARAM_CURVE] = tarn_stops_editor_new,
        [TARN_PARAM_GRADIENT] = tarn_stops_editor_new,
        [TARN_PARAM_TABLE] = make_table};
    TarnParamField *field = g_memdup2(&model, sizeof model);
    field->widget = makers[model.param->type](field);
    gtk_widget_set_name(field->widget, model.param->key);
    g_object_set_data_full(G_OBJECT(field->widget), "owned field", field, g_free);
    return field;
}

static TarnParamField *add_field(GtkWidget *box, GPtrArray *fields, TarnParamField model)
{
    TarnParamField *field = tarn_field_new(model);
    const TarnParam *param = field->param;
    field->label = tarn_field_label(_(param->label), _(param->help));
    GtkWidget *control = tarn_expanding(field->widget);
    bool wide = tarn_param_needs_room(param);
    field->widget = (wide ? tarn_column : tarn_row)(6, field->label, control, NULL);
    gtk_widget_set_name(field->widget, param->key);
    g_object_set_data(G_OBJECT(field->widget), "field", field);
    GtkEventController *click =
        tarn_add_controller(wide ? field->label : field->widget, gtk_gesture_click_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    on(click, "released", show_menu, field);
    on(tarn_add_controller(field->widget, gtk_event_controller_key_new()), "key-pressed", on_key,
       field);
    tarn_append(box, field->widget);
    g_ptr_array_add(fields, field);
    tarn_field_refresh(field);
    return field;
}

void tarn_param_row_add(GtkWidget *box, GPtrArray *fields, TarnSession *session,
                        const TarnNode *node, const TarnParam *param)
{
    const TarnPort *driver = tarn_type_input(node->type, param->key);
    GtkWidget *row = add_field(box, fields, (TarnParamField){session, node->id, param})->widget;
    gtk_widget_set_sensitive(row,
                             !tarn_node_is_locked(node) &&
                                 !(driver && driver->drives && tarn_node_link(node, param->key)));
    GVariant *rows = tarn_node_value(node, param->key);
    for (size_t i = 0; param->columns && is_small_table(param, rows) && i < tarn_value_length(rows);
         i++) {
        GtkWidget *cells = tarn_expanding(tarn_column(3, NULL));
        GtkWidget *remove = tarn_icon_button("user-trash-symbolic", _("Remove"), NULL);
        for (const TarnParam *column = param->columns; column->key; column++)
            add_field(cells, fields, (TarnParamField){session, node->id, column, param, i});
        on(remove, "clicked", on_remove_row, fields->pdata[fields->len - 1]);
        tarn_append(box, tarn_styled(tarn_row(2, cells, remove, NULL), "table-row"));
    }
}
