#include "app/window/widgets.h"

static GtkWidget *fill_box(GtkWidget *box, va_list children)
{
    for (GtkWidget *child = NULL; (child = va_arg(children, GtkWidget *));)
        tarn_append(box, child);
    return box;
}

GtkWidget *tarn_row(int spacing, ...)
{
    va_list children;
    va_start(children, spacing);
    GtkWidget *box = fill_box(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, spacing), children);
    va_end(children);
    return box;
}

GtkWidget *tarn_column(int spacing, ...)
{
    va_list children;
    va_start(children, spacing);
    GtkWidget *box = fill_box(gtk_box_new(GTK_ORIENTATION_VERTICAL, spacing), children);
    va_end(children);
    return box;
}

void tarn_append(GtkWidget *box, GtkWidget *child)
{
    gtk_box_append(GTK_BOX(box), child);
}

void tarn_box_clear(GtkWidget *box)
{
    for (GtkWidget *child = NULL; (child = gtk_widget_get_first_child(box));)
        gtk_box_remove(GTK_BOX(box), child);
}

GtkWidget *tarn_scrolled(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
}

GtkWidget *tarn_spacer(void)
{
    return tarn_expanding(tarn_row(0, NULL));
}

GtkWidget *tarn_styled(GtkWidget *widget, const char *classes)
{
    g_auto(GStrv) names = g_strsplit(classes ? classes : "", " ", -1);
    for (char **name = names; *name; name++)
        gtk_widget_add_css_class(widget, *name);
    return widget;
}

GtkWidget *tarn_named(GtkWidget *widget, const char *name)
{
    gtk_widget_set_tooltip_text(widget, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    return widget;
}

GtkWidget *tarn_expanding(GtkWidget *widget)
{
    gtk_widget_set_hexpand(widget, TRUE);
    return widget;
}

void tarn_set_class(GtkWidget *widget, const char *class, bool present)
{
    (present ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, class);
}

GtkWidget *tarn_label(const char *text, const char *classes)
{
    return tarn_styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, NULL),
                       classes);
}

GtkWidget *tarn_paragraph(const char *text, const char *classes)
{
    return tarn_styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 40, NULL),
                       classes);
}

GtkWidget *tarn_icon_button(const char *icon, const char *name, const char *action)
{
    return tarn_named(
        tarn_styled(g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "action-name", action,
                                 "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL),
                    "flat"),
        name);
}

GtkWidget *tarn_icon_toggle(const char *icon, const char *name)
{
    return tarn_named(tarn_styled(g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", icon, "valign",
                                               GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL),
                                  "flat"),
                      name);
}

/* A function to call later, with what it needs. */
typedef struct {
    TarnChosen chosen;
    TarnFill fill;
    void *data;
    char *text;
} Call;

static void free_call(void *data)
{
    Call *call = data;
    g_free(call->text);
    g_free(call);
}

static Call *attach_call(void *object, Call call)
{
    Call *held = g_memdup2(&call, sizeof call);
    g_object_set_data_full(object, "call", held, free_call);
    return held;
}

GtkWidget *tarn_popover(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_POPOVER, "child", child, "has-arrow", FALSE, NULL);
}

static void fill_popover(GtkMenuButton *button, void *data)
{
    const Call *call = data;
    GtkWidget *content = call->fill(call->data);
    GtkWidget *scrolled =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", content, "hscrollbar-policy",
                     GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "propagate-natural-width",
                     TRUE, "max-content-height", 460, NULL);
    gtk_menu_button_set_popover(button, tarn_popover(scrolled));
}

GtkWidget *tarn_menu_button(const char *icon, const char *label, const char *name, TarnFill fill,
                            void *data)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, icon ? "icon-name" : "label", icon ? icon : label,
                     "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_popover,
                                          attach_call(button, (Call){.fill = fill, .data = data}),
                                          NULL);
    return tarn_named(tarn_styled(button, "flat"), name);
}

GtkWidget *tarn_choice_button(const char *name, TarnFill fill, void *data)
{
    GtkWidget *button = tarn_menu_button(NULL, "", name, fill, data);
    GtkWidget *label = tarn_expanding(tarn_label("", NULL));
    gtk_label_set_max_width_chars(GTK_LABEL(label), 1);
    gtk_widget_remove_css_class(button, "flat");
    GtkWidget *content =
        tarn_row(2, label, gtk_image_new_from_icon_name("pan-down-symbolic"), NULL);
    g_object_set(button, "child", content, "always-show-arrow", FALSE, NULL);
    gtk_widget_set_halign(gtk_widget_get_parent(content), GTK_ALIGN_FILL);
    return button;
}

void tarn_choice_button_show(GtkWidget *button, const char *choice)
{
    GtkLabel *label =
        GTK_LABEL(gtk_widget_get_first_child(gtk_menu_button_get_child(GTK_MENU_BUTTON(button))));
    if (!g_str_equal(gtk_label_get_text(label), choice))
        gtk_label_set_text(label, choice);
}

GtkWidget *tarn_field_label(const char *text, const char *help)
{
    GtkWidget *label = tarn_label(text, "field-label");
    g_object_set(label, "width-request", 104, "max-width-chars", 1, "tooltip-text", help, NULL);
    if (strchr(text, ' ')) /* a single long word would widen the panel */
        g_object_set(label, "wrap", TRUE, "lines", 2, NULL);
    return label;
}

static void on_section_flipped(GHashTable *flipped, GParamSpec *property, GtkExpander *expander)
{
    const char *title = g_intern_string(gtk_expander_get_label(expander));
    if (!g_hash_table_remove(flipped, title))
        g_hash_table_add(flipped, (char *)title);
}

GtkWidget *tarn_section_add(GtkWidget *box, const char *title, bool open, GHashTable *flipped)
{
    GtkWidget *rows = tarn_column(3, NULL);
    GtkWidget *expander =
        g_object_new(GTK_TYPE_EXPANDER, "label", title, "child", rows, "expanded",
                     open != (bool)g_hash_table_contains(flipped, g_intern_string(title)), NULL);
    on(expander, "notify::expanded", on_section_flipped, flipped);
    tarn_append(box, expander);
    return rows;
}

GtkWidget *tarn_number_entry(const char *name, double value, double least, double most,
                             guint decimals)
{
    GtkWidget *entry = gtk_spin_button_new_with_range(least, most, 1);
    g_object_set(entry, "digits", decimals, "value", value, "width-chars", 10, "max-width-chars",
                 10, NULL);
    return tarn_named(entry, name);
}

static void on_item_clicked(GtkWidget *button, const Call *call)
{
    Call copy = *call; /* what it does may well destroy the button */
    g_autofree char *text = g_strdup(call->text);
    GtkWidget *popover = gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER);
    if (popover)
        gtk_popover_popdown(GTK_POPOVER(popover));
    copy.chosen(copy.data, text);
}

GtkWidget *tarn_menu_item(const char *label, TarnChosen chosen, void *data, const char *text)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", tarn_label(label, NULL), NULL);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))),
                            PANGO_ELLIPSIZE_NONE);
    g_signal_connect(button, "clicked", G_CALLBACK(on_item_clicked),
                     attach_call(button, (Call){chosen, NULL, data, g_strdup(text)}));
    return tarn_styled(button, "flat menu-item");
}

GtkWidget *tarn_choices_menu(const TarnChoice *choices, TarnChosen chosen, void *data)
{
    GtkWidget *menu = tarn_column(0, NULL);
    for (; choices->key; choices++)
        tarn_append(menu, tarn_menu_item(_(choices->label), chosen, data, choices->key));
    return menu;
}

static gboolean dispose_of_popover(void *popover)
{
    GtkRoot *root = gtk_widget_get_root(popover);
    GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
    GtkWidget *had_focus = g_object_get_data(popover, "had-focus");
    bool elsewhere = focus && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) &&
                     !gtk_widget_is_ancestor(focus, popover);
    if (had_focus && gtk_widget_get_mapped(had_focus) && !elsewhere)
        gtk_widget_grab_focus(had_focus);
    if (had_focus && elsewhere) /* one search has led to the next, which gives the keys back */
        g_object_set_data_full(G_OBJECT(gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER)),
                               "had-focus", g_object_ref(had_focus), g_object_unref);
    if (gtk_widget_get_parent(popover))
        gtk_widget_unparent(popover);
    g_object_unref(popover);
    return G_SOURCE_REMOVE;
}

/* Later, because a menu closes before its action runs, and GTK moves the focus as it closes. */
static void on_popover_closed(GtkWidget *popover)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, dispose_of_popover, g_object_ref(popover), NULL);
}

GtkWidget *tarn_pop_up(GtkWidget *popover, GtkWidget *parent, double x, double y)
{
    /* On the window's content, which outlives the rows and panels that an edit rebuilds. */
    GtkRoot *root = gtk_widget_get_root(parent);
    GtkWidget *anchor = g_object_get_data(G_OBJECT(root), "popover-anchor");
    anchor = anchor ? anchor : gtk_window_get_child(GTK_WINDOW(root));
    gtk_widget_translate_coordinates(parent, anchor, x, y, &x, &y);
    /* A key may open it for something that is out of view, and GTK needs a place on the screen. */
    x = CLAMP(x, 0, gtk_widget_get_width(anchor) - 1);
    y = CLAMP(y, 0, gtk_widget_get_height(anchor) - 1);
    GtkWidget *focus = gtk_root_get_focus(root);
    if (focus)
        g_object_set_data_full(G_OBJECT(popover), "had-focus", g_object_ref(focus), g_object_unref);
    gtk_widget_set_parent(popover, anchor);
    gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    g_signal_connect(popover, "closed", G_CALLBACK(on_popover_closed), NULL);
    /* A result may arrive and take away the row whose memory the items use. */
    g_signal_connect_object(parent, "unrealize", G_CALLBACK(gtk_popover_popdown), popover,
                            G_CONNECT_SWAPPED);
    gtk_popover_popup(GTK_POPOVER(popover));
    return popover;
}

GtkWidget *tarn_drop_down(const TarnChoice *choices, const char *name)
{
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (; choices->key; choices++)
        gtk_string_list_append(labels, _(choices->label));
    GtkWidget *drop_down = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    gtk_widget_set_valign(drop_down, GTK_ALIGN_CENTER);
    return tarn_named(drop_down, name);
}

void tarn_finish_typing(GtkWidget *widget)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    if (GTK_IS_TEXT(focus) && !gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        g_signal_emit_by_name(focus, "activate");
}

GtkEventController *tarn_add_controller(GtkWidget *widget, void *controller)
{
    gtk_widget_add_controller(widget, controller);
    return controller;
}

GdkModifierType tarn_modifiers(void *controller)
{
    return gtk_event_controller_get_current_event_state(controller) &
           (GDK_SHIFT_MASK | GDK_CONTROL_MASK | GDK_ALT_MASK);
}
