/* One row of the layer view. */
#include "app/window/layers/panel.h"

#include "app/window/inspector/slider.h"
#include "app/window/layers/adding.h"
#include "app/window/widgets.h"
#include "core/build/materials.h"
#include "core/eval/lock.h"

#include <math.h>

enum { PICTURE = 30, INDENT = 18, MOST_INDENTS = 6 };

static const TarnRow *row_of(const LayerLine *line)
{
    return tarn_layers_row(line->panel->session->layers, line->id);
}

static void set_param(const LayerLine *line, const char *key, GVariant *value)
{
    tarn_session_set_param(line->panel->session, line->id,
                           tarn_type_param(row_of(line)->node->type, key), value);
}

static void on_eye(LayerLine *line)
{
    set_param(line, "bypass",
              tarn_node_is_bypassed(row_of(line)->node) ? NULL : g_variant_new_boolean(TRUE));
}

static void on_opacity(void *line, double percent)
{
    set_param(line, "opacity",
              isnan(percent) ? NULL : tarn_value_number(round(percent * 10) / 1000));
}

static void on_blend(void *line, const char *key)
{
    set_param(line, "blend", g_variant_new_string(key));
}

static GtkWidget *list_blends(void *line)
{
    return tarn_choices_menu(tarn_blend_modes, on_blend, line);
}

static void on_fold(LayerLine *line)
{
    layer_panel_toggle_collapsed(line->panel, line->id);
}

static void on_add(LayerLine *line)
{
    bool raster = tarn_node_has_role(row_of(line)->node, TARN_ROLE_RASTER);
    tarn_show_gallery(line->panel->session, line->name,
                      (TarnSlot){line->id, raster ? "in" : TARN_FOLDER_PORT});
}

static void on_mask(LayerLine *line)
{
    const TarnLink *link = tarn_node_link(row_of(line)->node, "mask");
    if (link)
        tarn_session_select(line->panel->session,
                            tarn_graph_true_source(line->panel->session->graph, *link).from);
    else
        tarn_show_gallery(line->panel->session, line->mask, (TarnSlot){line->id, "mask"});
}

static void jump(void *session, const char *id)
{
    tarn_session_select(session, id);
}

/* Adds an item to menu for each wire that is a reference and starts at this node, or ends there. */
static guint list_references(const LayerLine *line, bool readers, GtkWidget *menu)
{
    TarnSession *session = line->panel->session;
    guint count = 0;
    for (int i = 0; i < tarn_graph_count(session->graph); i++) {
        const TarnRow *row = &session->layers->rows[i];
        for (guint k = 0; (readers || row->node->id == line->id) && k < row->references->len; k++) {
            TarnLink link =
                tarn_graph_true_source(session->graph, *(TarnLink *)row->references->pdata[k]);
            if (readers && link.from != line->id)
                continue;
            count++;
            if (!menu)
                continue;
            g_autofree char *port = tarn_input_label(row->node, link.port);
            g_autofree char *source = tarn_source_label(session->graph, link);
            g_autofree char *label =
                readers ? g_strdup_printf(_("%s, in %s"), tarn_node_title(row->node),
                                          tarn_node_title(tarn_row_root(row)->node))
                        : g_strdup_printf(_("%s: %s"), port, source);
            tarn_append(menu,
                        tarn_menu_item(label, jump, session, readers ? row->node->id : link.from));
        }
    }
    return count;
}

static GtkWidget *list_read(void *line)
{
    GtkWidget *menu = tarn_column(0, tarn_label(_("Reads"), "section"), NULL);
    list_references(line, false, menu);
    return menu;
}

static GtkWidget *list_readers(void *line)
{
    GtkWidget *menu = tarn_column(0, tarn_label(_("Read by"), "section"), NULL);
    list_references(line, true, menu);
    return menu;
}

static void draw_thumbnail(cairo_t *cr, const TarnSession *session, const char *id, int width,
                           int height)
{
    cairo_surface_t *thumbnail = id ? tarn_session_thumbnail(session, id) : NULL;
    const char *problem = id ? tarn_session_problem(session, id) : NULL;
    tarn_rounded_box(cr, 0, 0, width, height, 3);
    cairo_clip(cr);
    tarn_set_colour(cr, 0x000000, 0.25);
    cairo_paint(cr);
    if (thumbnail)
        tarn_paint_surface(cr, thumbnail, 0, 0, width, height);
    bool warned = id && !problem && tarn_session_warning(session, id);
    bool fault = warned || (problem && *problem);
    tarn_set_colour(cr,
                    !fault                                                       ? TARN_INK
                    : warned || tarn_graph_facts(session->graph, id)->unfinished ? TARN_AMBER
                                                                                 : TARN_ALARM,
                    fault ? 1 : 0.35);
    if (fault || !id)
        tarn_draw_text(cr, fault ? "!" : "+", width / 2.0, height / 2.0, 16, 0.5, 0);
}

static void draw_picture(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const LayerLine *line = data;
    if (row_of(line))
        draw_thumbnail(cr, line->panel->session, line->id, width, height);
}

static void draw_mask(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const LayerLine *line = data;
    const TarnSession *session = line->panel->session;
    const TarnLink *link = row_of(line) ? tarn_node_link(row_of(line)->node, "mask") : NULL;
    if (!link || (tarn_graph_reads_main(session->graph, link) &&
                  tarn_graph_find(session->graph, link->from))) {
        draw_thumbnail(cr, session, link ? link->from : NULL, width, height);
        return;
    }
    tarn_set_colour(cr, TARN_ACCENT, 1);
    tarn_draw_text(cr, "←", width / 2.0, height / 2.0, 16, 0.5, 0);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const LayerLine *line = data;
    g_autoptr(TarnMaterials) materials = tarn_materials_new(line->panel->session->graph, NULL);
    int index = tarn_materials_index(materials, line->id);
    if (index < 0)
        return;
    const float *colour = materials->at[index].colour;
    tarn_rounded_box(cr, 0, (height - PICTURE) / 2.0, width, PICTURE, 3);
    cairo_set_source_rgb(cr, colour[0], colour[1], colour[2]);
    cairo_fill(cr);
}

static GtkWidget *clicking(GtkWidget *button, void (*clicked)(LayerLine *), LayerLine *line)
{
    on(button, "clicked", clicked, line);
    return button;
}

static const char arrow[] = " › ";

/* A reference called "Road › Shoulder" would be cut off before the word that tells it apart. */
static const char *row_title(const TarnGraph *graph, const TarnRow *row)
{
    const char *title = tarn_node_title(row->node);
    const char *output = g_strrstr(title, arrow);
    for (guint i = 0; output && i < row->references->len; i++) {
        g_autofree char *source = tarn_source_label(graph, *(TarnLink *)row->references->pdata[i]);
        if (g_str_equal(source, title))
            return output + strlen(arrow);
    }
    return title;
}

/* What it is to the row that holds it, the group that it lies in, and what it refers to. */
static char *describe(const TarnGraph *graph, const TarnRow *row)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    const TarnNode *group = tarn_graph_find(graph, row->node->parent);
    if (tarn_node_is_bare_base(row->node))
        g_strv_builder_add(parts, _("Base material: it takes the rest"));
    else if (tarn_node_has_role(row->node, TARN_ROLE_RASTER) &&
             tarn_node_choice(row->node, "role") > TARN_RASTER_COLOUR)
        g_strv_builder_add(parts, _(tarn_raster_roles[tarn_node_choice(row->node, "role")].label));
    if (row->stack->owner && !g_str_equal(row->stack->port, TARN_FOLDER_PORT)) {
        g_autofree char *port = tarn_input_label(row->stack->owner->node, row->stack->port);
        g_strv_builder_add(parts, port);
    }
    if (tarn_node_has_locked_result(row->node))
        g_strv_builder_add(parts, _("result locked"));
    if (group)
        g_strv_builder_add(parts, tarn_node_title(group));
    for (guint i = 0; i < row->references->len; i++) {
        g_autofree char *source = tarn_source_label(graph, *(TarnLink *)row->references->pdata[i]);
        bool namesake = g_str_equal(source, tarn_node_title(row->node));
        char *output = namesake ? g_strrstr(source, arrow) : NULL;
        if (output) /* the title has it */
            *output = 0;
        g_autofree char *text = g_strconcat("← ", source, NULL);
        g_strv_builder_add(parts, namesake && !output ? _("reference") : text);
    }
    g_auto(GStrv) texts = g_strv_builder_end(parts);
    return g_strjoinv(" · ", texts);
}

static void add_name(LayerLine *line, const TarnRow *row)
{
    const TarnSession *session = line->panel->session;
    g_autofree char *about = describe(session->graph, row);
    line->name =
        tarn_expanding(tarn_column(0, tarn_label(row_title(session->graph, row), "name"),
                                   *about ? tarn_label(about, "dim-label about") : NULL, NULL));
    gtk_widget_set_valign(line->name, GTK_ALIGN_CENTER);
    tarn_append(line->widget, line->name);
    if (session->solo && session->pin.node == line->id)
        tarn_append(line->widget, tarn_styled(tarn_icon_button("starred-symbolic",
                                                               _("End the solo"), "win.unpin"),
                                              "accent"));
    if (tarn_node_is_locked(row->node))
        tarn_append(
            line->widget,
            tarn_named(gtk_image_new_from_icon_name("changes-prevent-symbolic"), _("Locked")));
    if (row->references->len)
        tarn_append(line->widget, tarn_menu_button("go-previous-symbolic", NULL, _("What it reads"),
                                                   list_read, line));
    if (list_references(line, true, NULL))
        tarn_append(line->widget, tarn_menu_button("go-next-symbolic", NULL, _("What reads it"),
                                                   list_readers, line));
}

LayerLine *layer_line_new(TarnLayerPanel *panel, const TarnRow *row, int depth)
{
    static const TarnParam percent = {"opacity", N_("Opacity"), .unit = "%", .range = {0, 100}};
    const TarnNode *node = row->node;
    bool raster = tarn_node_has_role(node, TARN_ROLE_RASTER);
    bool layer = tarn_node_is_layer(node);
    bool base = tarn_node_is_bare_base(node);
    LayerLine *line = g_new(LayerLine, 1);
    *line = (LayerLine){panel, node->id,
                        tarn_styled(tarn_row(4, NULL), raster  ? "line raster"
                                                       : depth ? "line nested"
                                                               : "line"),
                        tarn_drawing(PICTURE, PICTURE, draw_picture, line)};
    g_object_set_data_full(G_OBJECT(line->widget), "line", line, g_free);
    gtk_widget_set_margin_start(line->widget, INDENT * MIN(depth, MOST_INDENTS));
    tarn_set_class(line->widget, "bypassed", tarn_node_is_bypassed(node));

    bool collapsed = g_hash_table_contains(panel->collapsed, node->id);
    GtkWidget *fold =
        clicking(tarn_icon_button(collapsed ? "pan-end-symbolic" : "pan-down-symbolic",
                                  collapsed ? _("Expand") : _("Collapse"), NULL),
                 on_fold, line);
    g_object_set(fold, "opacity", raster || row->nested->len ? 1.0 : 0.0, "sensitive",
                 raster || row->nested->len, NULL);
    tarn_append(line->widget, fold);
    if (layer)
        tarn_append(line->widget,
                    clicking(tarn_icon_button(tarn_node_is_bypassed(node) ? "view-conceal-symbolic"
                                                                          : "view-reveal-symbolic",
                                              _("Show or hide"), NULL),
                             on_eye, line));
    g_object_set(line->picture, "valign", GTK_ALIGN_CENTER, "visible", !base, NULL);
    tarn_append(line->widget, line->picture);
    if (tarn_node_is_raster(node, TARN_RASTER_MATERIAL))
        tarn_append(line->widget, tarn_drawing(PICTURE / 2 + (base ? PICTURE + 4 : 0), PICTURE,
                                               draw_swatch, line));
    if (layer) {
        line->mask = tarn_styled(
            tarn_icon_button("list-add-symbolic",
                             tarn_node_link(node, "mask") ? _("Go to its mask") : _("Add a mask"),
                             NULL),
            "mask-slot");
        gtk_button_set_child(GTK_BUTTON(line->mask),
                             tarn_drawing(PICTURE - 4, PICTURE - 4, draw_mask, line));
        tarn_append(line->widget, clicking(line->mask, on_mask, line));
    }
    add_name(line, row);
    if ((raster && !base) ||
        (tarn_node_is_folder(node) &&
         (tarn_row_nested(row, TARN_FOLDER_PORT) || !tarn_node_link(node, TARN_FOLDER_PORT))))
        tarn_append(line->widget,
                    clicking(tarn_icon_button("list-add-symbolic", _("Add a layer in here"), NULL),
                             on_add, line));
    if (layer) {
        line->blend = tarn_choice_button(_("Blend"), list_blends, line);
        line->opacity = tarn_slider_new(panel->session, &percent, on_opacity, line);
        g_object_set(line->blend, "width-request", 92, "hexpand", FALSE, "sensitive",
                     !tarn_node_is_locked(node), NULL);
        g_object_set(line->opacity, "width-request", 56, "sensitive", !tarn_node_is_locked(node),
                     NULL);
        tarn_append(line->widget, line->blend);
        tarn_append(line->widget, line->opacity);
    }
    layer_line_refresh(line);
    return line;
}

void layer_line_refresh(LayerLine *line)
{
    const TarnNode *node = row_of(line)->node;
    const char *problem = tarn_session_problem(line->panel->session, line->id);
    const TarnNote *warning = tarn_session_warning(line->panel->session, line->id);
    tarn_set_class(line->widget, "chosen",
                   tarn_session_is_selected(line->panel->session, line->id));
    gtk_widget_set_tooltip_text(line->picture, problem && *problem ? problem
                                               : warning           ? warning->text
                                                                   : NULL);
    gtk_widget_queue_draw(line->picture);
    if (!line->blend)
        return;
    gtk_widget_queue_draw(gtk_button_get_child(GTK_BUTTON(line->mask)));
    tarn_choice_button_show(line->blend,
                            _(tarn_blend_modes[tarn_node_choice(node, "blend")].label));
    tarn_slider_set_value(line->opacity, 100 * tarn_node_number(node, "opacity"));
}

static void on_make_base(LayerLine *line)
{
    set_param(line, "base", g_variant_new_boolean(TRUE));
}

static GtkWidget *invite(const char *words, void (*clicked)(LayerLine *), LayerLine *line)
{
    return clicking(g_object_new(GTK_TYPE_BUTTON, "label", words, "focus-on-click", FALSE, NULL),
                    clicked, line);
}

GtkWidget *layer_line_invitation(LayerLine *line)
{
    const TarnNode *node = row_of(line)->node;
    if (!tarn_node_has_role(node, TARN_ROLE_RASTER) || tarn_node_link(node, "in") ||
        tarn_node_is_bare_base(node))
        return NULL;
    bool material = tarn_node_is_raster(node, TARN_RASTER_MATERIAL);
    const char *words = tarn_node_is_raster(node, TARN_RASTER_HEIGHT)
                            ? _("Add a landform to begin…")
                        : material ? _("Choose where it lies…")
                                   : _("Add a layer…");
    GtkWidget *row = tarn_row(6, invite(words, on_add, line), NULL);
    g_autoptr(TarnMaterials) materials = tarn_materials_new(line->panel->session->graph, NULL);
    if (material && !materials->at[0].node)
        tarn_append(row, invite(_("Make it the base"), on_make_base, line));
    return tarn_styled(row, "invitation");
}
