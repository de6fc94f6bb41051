/* A table's editor: a window of its own, so that the terrain stays in view while cells change. */
#include "app/window/inspector/field.h"

#include "app/window/widgets.h"
#include "core/objects/capture.h"

enum { PAGE_ROWS = 100 };

typedef struct {
    TarnParamField whole; /* stands for the parameter; it has no widgets */
    GtkWidget *window, *grid, *pager;
    GtkWidget *headings, *names; /* these stay in view while the grid scrolls */
    GPtrArray *cells;
    size_t first_row;
    TarnKey shape; /* of the rows that the grid was made for */
    guint renewing;
} Sheet;

/* The sheet and a row, as a button's data. */
typedef struct {
    Sheet *sheet;
    size_t row;
} RowOf;

static bool has_row(GVariant *rows, const char *id)
{
    for (size_t i = 0; i < tarn_value_length(rows); i++)
        if (g_strcmp0(tarn_object_text(tarn_list_get(rows, i), "id"), id) == 0)
            return true;
    return false;
}

static char *new_id(const TarnParam *table, GVariant *rows, const char *like)
{
    for (int number = 2;; number++) {
        g_autofree char *id = table->named_rows ? g_strdup_printf("%s_%d", like, number)
                                                : g_strdup_printf("%08x", g_random_int());
        if (!has_row(rows, id))
            return g_steal_pointer(&id);
    }
}

void tarn_table_add_row(TarnParamField *table)
{
    GVariant *rows = tarn_field_value(table);
    const double *size_m = table->session->graph->world.size_m;
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add(&row, "id", g_variant_new_take_string(new_id(table->param, rows, "new")));
    for (const TarnParam *column = table->param->columns; column->key; column++)
        if (column->type == TARN_PARAM_POSITION &&
            tarn_value_length(tarn_param_default(column)) == 2)
            tarn_object_add(&row, column->key,
                            tarn_value_numbers((double[]){size_m[0] / 2, size_m[1] / 2}, 2));
    tarn_field_set(table, tarn_list_with(rows, G_MAXSIZE, g_variant_builder_end(&row)));
}

static void on_row_command(void *data, const char *command)
{
    RowOf at = *(RowOf *)data;
    TarnParamField *table = &at.sheet->whole;
    tarn_finish_typing(at.sheet->grid);
    GVariant *rows = tarn_field_value(table);
    size_t count = tarn_value_length(rows);
    size_t other = at.row + g_str_equal(command, "down") - g_str_equal(command, "up");
    if (at.row >= count || other >= count)
        return;
    const char *id = tarn_object_text(tarn_list_get(rows, at.row), "id");
    g_autofree char *copy =
        g_str_equal(command, "duplicate") ? new_id(table->param, rows, id) : NULL;
    bool removes = g_str_equal(command, "remove");
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (size_t i = 0; i < count; i++) {
        GVariant *row = tarn_list_get(rows, i == at.row ? other : i == other ? at.row : i);
        if (i != at.row || !removes)
            tarn_list_add(&list, row);
        if (i == at.row && copy)
            tarn_list_add(&list, tarn_object_with(row, "id", g_variant_new_string(copy)));
    }
    g_autofree char *label = g_strdup_printf(_("Change %s"), _(table->param->label));
    TarnEdit edit = tarn_session_edit(table->session, label);
    if (copy)
        tarn_edit_copy_ground(edit.graph, table->id, table->param, id, copy);
    if (removes)
        tarn_edit_drop_ground(edit.graph, table->id, table->param, id);
    tarn_edit_set_param(edit.graph, table->id, table->param->key, g_variant_builder_end(&list),
                        &edit.error);
    tarn_edit_finish(&edit);
}

static GtkWidget *list_row_commands(void *at)
{
    return tarn_column(0, tarn_menu_item(_("Duplicate"), on_row_command, at, "duplicate"),
                       tarn_menu_item(_("Move up"), on_row_command, at, "up"),
                       tarn_menu_item(_("Move down"), on_row_command, at, "down"),
                       tarn_menu_item(_("Remove"), on_row_command, at, "remove"), NULL);
}

static void draw_curve(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *field)
{
    GVariant *curve = tarn_field_value(field);
    float points[TARN_MAX_STOPS][4];
    int count = curve ? tarn_curve_points(curve, points) : 0;
    for (int x = 0; count && x <= width; x += 2)
        cairo_line_to(cr, x,
                      height - 1.0 -
                          (height - 2.0) * tarn_curve_at(points, count, (float)x / (float)width));
    tarn_set_colour(cr, TARN_ACCENT, 1);
    cairo_stroke(cr);
}

/* Editors that need room open from a button. */
static GtkWidget *make_cell(Sheet *self, const TarnParam *column, size_t row)
{
    const TarnParamField *whole = &self->whole;
    TarnParamField *cell =
        tarn_field_new((TarnParamField){whole->session, whole->id, column, whole->param, row});
    g_ptr_array_add(self->cells, cell);
    if (!tarn_param_needs_room(column)) {
        int width = column->type == TARN_PARAM_TOGGLE                                      ? -1
                    : column->type == TARN_PARAM_POSITION                                  ? 170
                    : column->type <= TARN_PARAM_SEED || column->type == TARN_PARAM_COLOUR ? 76
                                                                                           : 130;
        for (const TarnChoice *choice = column->choices; choice && choice->key; choice++)
            width = CLAMP(7 * (int)g_utf8_strlen(_(choice->label), -1) + 40, width, 260);
        gtk_widget_set_size_request(cell->widget, width, -1);
        return cell->widget;
    }
    gtk_widget_set_size_request(cell->widget, 280, -1);
    GtkWidget *face = column->type == TARN_PARAM_CURVE ? tarn_drawing(48, 16, draw_curve, cell)
                                                       : gtk_label_new("…");
    cell->label = g_object_new(GTK_TYPE_MENU_BUTTON, "child", face, "popover",
                               tarn_popover(cell->widget), NULL);
    return tarn_named(cell->label, _(column->label));
}

static void line_up(GtkSizeGroupMode mode, GtkWidget *one, GtkWidget *other)
{
    g_autoptr(GtkSizeGroup) group = gtk_size_group_new(mode);
    gtk_size_group_add_widget(group, one);
    gtk_size_group_add_widget(group, other);
}

static void add_line(Sheet *self, size_t row)
{
    static const TarnParam name = {"id", N_("Name"), N_("What the row is called."),
                                   TARN_PARAM_TEXT};
    const TarnParam *table = self->whole.param;
    RowOf *at = g_memdup2(&(RowOf){self, row}, sizeof *at);
    GtkWidget *menu =
        tarn_menu_button("view-more-symbolic", NULL, _("This row"), list_row_commands, at);
    g_object_set_data_full(G_OBJECT(menu), "row", at, g_free);
    GtkWidget *start =
        tarn_row(0, menu, table->named_rows ? make_cell(self, &name, row) : NULL, NULL);
    tarn_append(self->names, start);
    for (const TarnParam *column = table->columns; column->key; column++) {
        if (column->own_editor)
            continue;
        GtkWidget *cell = make_cell(self, column, row);
        gtk_grid_attach(GTK_GRID(self->grid), cell, (int)(column - table->columns),
                        (int)(row - self->first_row), 1, 1);
        line_up(GTK_SIZE_GROUP_VERTICAL, start, cell);
        if (row > self->first_row)
            continue;
        GtkWidget *heading = tarn_styled(gtk_label_new(_(column->label)), "heading-cell");
        g_object_set(heading, "xalign", 0.0, "tooltip-text", _(column->help), NULL);
        tarn_append(self->headings, heading);
        line_up(GTK_SIZE_GROUP_HORIZONTAL, heading, cell);
    }
}

static void refresh_cells(Sheet *self)
{
    GVariant *rows = tarn_field_value(&self->whole);
    for (guint i = 0; i < self->cells->len; i++) {
        TarnParamField *cell = self->cells->pdata[i];
        GtkWidget *shown = cell->label ? cell->label : cell->widget;
        bool matters =
            tarn_table_shows_cell(cell->table, cell->param, tarn_list_get(rows, cell->row));
        g_object_set(shown, "sensitive", matters, "opacity", matters ? 1.0 : 0.0, NULL);
        tarn_field_refresh(cell);
        if (cell->label)
            gtk_widget_queue_draw(gtk_menu_button_get_child(GTK_MENU_BUTTON(cell->label)));
    }
}

static TarnKey shape_of(const Sheet *self)
{
    return (TarnKey){tarn_value_length(tarn_field_value(&self->whole)), self->first_row};
}

static gboolean renew(void *data)
{
    Sheet *self = data;
    self->renewing = 0;
    GVariant *rows = self->whole.session->document ? tarn_field_value(&self->whole) : NULL;
    if (!rows) {
        gtk_window_destroy(GTK_WINDOW(self->window));
        return G_SOURCE_REMOVE;
    }
    g_ptr_array_set_size(self->cells, 0);
    tarn_box_clear(self->headings);
    tarn_box_clear(self->names);
    for (GtkWidget *child = NULL; (child = gtk_widget_get_first_child(self->grid));)
        gtk_grid_remove(GTK_GRID(self->grid), child);
    size_t count = tarn_value_length(rows);
    self->first_row = MIN(self->first_row, (MAX(count, 1) - 1) / PAGE_ROWS * PAGE_ROWS);
    size_t end = MIN(self->first_row + PAGE_ROWS, count);
    for (size_t row = self->first_row; row < end; row++)
        add_line(self, row);
    g_autofree char *caption =
        g_strdup_printf(_("Rows %zu to %zu of %zu ›"), self->first_row + 1, end, count);
    g_object_set(self->pager, "label", caption, "visible", count > PAGE_ROWS, NULL);
    self->shape = shape_of(self);
    refresh_cells(self);
    return G_SOURCE_REMOVE;
}

/* New widgets wait for the main loop, since the change may come from one of the old. */
static void on_changed(Sheet *self)
{
    TarnKey shape = shape_of(self);
    if (!self->renewing &&
        (!tarn_key_equal(&shape, &self->shape) || !tarn_field_value(&self->whole)))
        self->renewing = g_idle_add_full(G_PRIORITY_HIGH, renew, self, NULL);
    if (!self->renewing)
        refresh_cells(self);
}

static void next_page(Sheet *self)
{
    self->first_row += PAGE_ROWS;
    if (self->first_row >= tarn_value_length(tarn_field_value(&self->whole)))
        self->first_row = 0;
    on_changed(self);
}

static void on_add(Sheet *self)
{
    self->first_row = tarn_value_length(tarn_field_value(&self->whole)) / PAGE_ROWS * PAGE_ROWS;
    tarn_table_add_row(&self->whole);
}

static gboolean on_key(Sheet *self, guint key, guint code, GdkModifierType modifiers)
{
    bool history = modifiers & GDK_CONTROL_MASK && gdk_keyval_to_lower(key) == GDK_KEY_z;
    if (history)
        gtk_widget_activate_action(self->whole.session->window,
                                   modifiers & GDK_SHIFT_MASK ? "win.redo" : "win.undo", NULL);
    else if (key == GDK_KEY_Escape)
        gtk_window_close(GTK_WINDOW(self->window));
    return history || key == GDK_KEY_Escape;
}

static void free_sheet(void *data)
{
    Sheet *self = data;
    g_clear_handle_id(&self->renewing, g_source_remove);
    g_ptr_array_unref(self->cells);
    g_free(self);
}

static GtkWidget *make_panes(Sheet *self)
{
    GtkScrolledWindow *cells = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->grid,
                                            "hexpand", TRUE, "vexpand", TRUE, NULL);
    GtkWidget *top =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                     "vscrollbar-policy", GTK_POLICY_NEVER, "hadjustment",
                     gtk_scrolled_window_get_hadjustment(cells), "child", self->headings, NULL);
    GtkWidget *side = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "vscrollbar-policy", GTK_POLICY_EXTERNAL, "vadjustment",
                                   gtk_scrolled_window_get_vadjustment(cells), "child", self->names,
                                   "hexpand", FALSE, NULL);
    GtkGrid *panes = g_object_new(GTK_TYPE_GRID, "row-spacing", 2, "column-spacing", 3, NULL);
    gtk_grid_attach(panes, top, 1, 0, 1, 1);
    gtk_grid_attach(panes, side, 0, 1, 1, 1);
    gtk_grid_attach(panes, GTK_WIDGET(cells), 1, 1, 1, 1);
    return GTK_WIDGET(panes);
}

void tarn_table_open(TarnSession *session, const TarnNode *node, const TarnParam *table)
{
    Sheet *self = g_new(Sheet, 1);
    g_autofree char *title = g_strdup_printf("%s: %s", tarn_node_title(node), _(table->label));
    *self = (Sheet){{session, node->id, table},
                    g_object_new(GTK_TYPE_WINDOW, "title", title, "transient-for", session->window,
                                 "destroy-with-parent", TRUE, "default-width", 980,
                                 "default-height", 440, NULL),
                    g_object_new(GTK_TYPE_GRID, "row-spacing", 2, "column-spacing", 3, "halign",
                                 GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL),
                    gtk_button_new_with_label(""),
                    tarn_row(3, NULL),
                    tarn_column(2, NULL),
                    .cells = g_ptr_array_new()};
    g_object_set_data_full(G_OBJECT(self->grid), "sheet", self, free_sheet);
    GtkWidget *add = gtk_button_new_with_label(_("Add a row"));
    gtk_widget_set_valign(add, GTK_ALIGN_CENTER);
    on(add, "clicked", on_add, self);
    on(self->pager, "clicked", next_page, self);
    gtk_window_set_titlebar(GTK_WINDOW(self->window), gtk_header_bar_new());
    GtkWidget *foot =
        tarn_row(12, add, tarn_expanding(tarn_paragraph(_(table->help), "dim-label caption")),
                 self->pager, NULL);
    gtk_window_set_child(
        GTK_WINDOW(self->window),
        tarn_styled(tarn_column(8, make_panes(self), foot, NULL), "dense inspector-content"));
    on(tarn_add_controller(self->window, gtk_event_controller_key_new()), "key-pressed", on_key,
       self);
    tarn_session_listen_while(session, "graph-changed", on_changed, self, self->grid);
    tarn_session_listen_while(session, "opened", gtk_window_destroy, self->window, self->grid);
    renew(self);
    gtk_window_present(GTK_WINDOW(self->window));
}
