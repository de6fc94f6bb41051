/* The start page: work to recover, landscapes to begin from, and recent files. */
#include "app/window/shell/window.h"

#include "app/window/preferences.h"
#include "app/window/shell/shipped.h"
#include "app/window/widgets.h"
#include "core/build/target.h"
#include "core/document/project.h"

#include <math.h>

enum { PICTURE_WIDTH = 224, PICTURE_HEIGHT = 126 };

/* In the order of TarnTargetKind. */
static const TarnChoice engines[] = {{"any", N_("Any")},
                                     {"unreal", "Unreal"},
                                     {"unity", "Unity"},
                                     {"terrain3d", "Godot (Terrain3D)"},
                                     {"hterrain", "Godot (HTerrain)"},
                                     {0}};
static const TarnChoice sizes[] = {{"2048", N_("2 km")},   {"4096", N_("4 km")},
                                   {"8192", N_("8 km")},   {"16384", N_("16 km")},
                                   {"32768", N_("32 km")}, {0}};

/* A number of samples that each engine takes, for each size. */
static const int engine_samples[][5] = {{1025, 1025, 2049, 4097, 4097},
                                        {2017, 4033, 4033, 8129, 8129},
                                        {2049, 4097, 4097, 4097, 4097},
                                        {2048, 4096, 4096, 8192, 8192},
                                        {2049, 4097, 4097, 4097, 4097}};

static guint chosen(const TarnWindow *self, const char *which)
{
    return gtk_drop_down_get_selected(g_object_get_data(G_OBJECT(self->start), which));
}

/* Houses, roads and bunkers have a size of their own, so a sample with such things keeps its world.
 */
static bool is_drawn_to_scale(const TarnGraph *graph)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNodeType *type = tarn_graph_at(graph, i)->type;
        for (int k = 0; type && k < type->output_count; k++)
            if (type->outputs[k].type == TARN_DATA_AREAS ||
                (type->outputs[k].type == TARN_DATA_POINTS && tarn_type_is_layer(type)))
                return true;
    }
    return false;
}

static void resize(const TarnWindow *self, TarnGraph *graph)
{
    double size_m = g_ascii_strtod(sizes[chosen(self, "size")].key, NULL);
    int samples = engine_samples[chosen(self, "engine")][chosen(self, "size")];
    size_m = (samples - 1) * round(size_m / (samples - 1)); /* whole metres between samples */
    if (!is_drawn_to_scale(graph))
        tarn_edit_scale_world(graph, (double[]){size_m, size_m}, NULL);
    TarnWorld world = graph->world;
    world.samples = tarn_world_grid(&world, samples);
    tarn_edit_set_world(graph, &world, NULL);
}

void tarn_window_aim_at_engine(TarnGraph *graph)
{
    int engine = tarn_preference_number("engine");
    if (engine <= TARN_TARGET_GENERIC || engine > TARN_TARGET_HTERRAIN)
        return;
    const char *id = tarn_edit_add_profile(graph, engines[engine].label, NULL);
    tarn_edit_set_param(graph, id, "range", g_variant_new_string("keep"), NULL);
    tarn_edit_set_target(graph, id, (TarnTargetKind)engine);
}

static void on_engine_chosen(TarnWindow *self)
{
    tarn_preference_set_number("engine", (int)chosen(self, "engine"));
}

/* With no path, the project is empty but for its Height. */
static void create(TarnWindow *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnGraph) model = path ? tarn_project_read(path, &error) : tarn_graph_new();
    if (error) {
        tarn_tell(self->pages, _("The template cannot be opened"), error->message);
        return;
    }
    g_autoptr(TarnGraph) graph = tarn_graph_copy(model);
    resize(self, graph);
    if (!path)
        tarn_layers_add_raster(graph, TARN_RASTER_HEIGHT);
    tarn_window_aim_at_engine(graph);
    g_autofree char *name = path ? tarn_path_stem(path) : NULL;
    tarn_window_edit(self, tarn_document_new(tarn_graph_seal(graph)), name);
}

static void on_template(void *self, const char *path)
{
    tarn_window_guard(self, create, path);
}

static void on_import(void *self, const char *text)
{
    tarn_window_ask_import(self);
}

static void on_recent(void *self, const char *path)
{
    tarn_window_open(self, path);
}

static void on_back(void *self, const char *text)
{
    gtk_stack_set_visible_child_name(GTK_STACK(((TarnWindow *)self)->pages), "editor");
}

static const TarnRecovery *find_recovery(const TarnWindow *self, const char *folder)
{
    for (guint i = 0; self->recoveries && i < self->recoveries->len; i++)
        if (g_str_equal(((TarnRecovery *)self->recoveries->pdata[i])->folder, folder))
            return self->recoveries->pdata[i];
    return NULL;
}

static void recover(TarnWindow *self, const char *folder)
{
    g_autoptr(GError) error = NULL;
    TarnDocument *document = find_recovery(self, folder)
                                 ? tarn_document_recover(find_recovery(self, folder), &error)
                                 : NULL;
    if (document)
        tarn_window_edit(self, document, _("Recovered"));
    else if (error)
        tarn_tell(self->pages, _("The work cannot be recovered"), error->message);
}

static void on_recover(void *self, const char *folder)
{
    tarn_window_guard(self, recover, folder);
}

static void on_discard(void *self, const char *folder)
{
    if (find_recovery(self, folder))
        tarn_recovery_discard(find_recovery(self, folder));
    tarn_window_show_start(self);
}

static GtkWidget *recovery_row(TarnWindow *self, const TarnRecovery *recovery)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(recovery->changed_at);
    g_autofree char *when = g_date_time_format(time, "%x %R");
    g_autofree char *stem = recovery->project_path ? tarn_path_stem(recovery->project_path) : NULL;
    g_autofree char *name = stem ? g_filename_display_name(stem) : g_strdup(_("Untitled"));
    g_autofree char *text =
        g_strdup_printf(_("Tarn ended with unsaved changes to “%s” (%s)."), name, when);
    GtkWidget *button = tarn_styled(
        tarn_menu_item(_("Recover"), on_recover, self, recovery->folder), "suggested-action");
    gtk_widget_remove_css_class(button, "flat");
    gtk_widget_set_name(button, "recover");
    return tarn_styled(tarn_row(8, tarn_expanding(tarn_label(text, NULL)),
                                tarn_menu_item(_("Discard"), on_discard, self, recovery->folder),
                                button, NULL),
                       "recovery");
}

static GtkWidget *new_grid(void)
{
    return g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous",
                        TRUE, "max-children-per-line", 4, NULL);
}

static void add_to_grid(GtkWidget *grid, GtkWidget *button)
{
    gtk_flow_box_append(GTK_FLOW_BOX(grid), button);
    gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
}

static void add_tile(GtkWidget *tiles, const char *title, GtkWidget *picture, TarnChosen clicked,
                     TarnWindow *self, const char *path)
{
    GtkWidget *tile = tarn_styled(tarn_menu_item(title, clicked, self, path), "tile");
    g_object_set(picture, "width-request", PICTURE_WIDTH, "height-request", PICTURE_HEIGHT,
                 "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_button_set_child(GTK_BUTTON(tile), tarn_column(6, tarn_styled(picture, "picture"),
                                                       tarn_label(title, "heading"), NULL));
    gtk_widget_set_halign(tile, GTK_ALIGN_CENTER);
    add_to_grid(tiles, tile);
}

static GtkWidget *make_tiles(TarnWindow *self)
{
    GtkWidget *tiles = new_grid();
    add_tile(
        tiles, _("Empty"),
        g_object_new(GTK_TYPE_IMAGE, "icon-name", "document-new-symbolic", "pixel-size", 40, NULL),
        on_template, self, NULL);
    add_tile(
        tiles, _("From an elevation file…"),
        g_object_new(GTK_TYPE_IMAGE, "icon-name", "mark-location-symbolic", "pixel-size", 40, NULL),
        on_import, self, NULL);
    g_autoptr(GPtrArray) paths = tarn_shipped_projects(".");
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *title = tarn_project_title(paths->pdata[i]);
        g_autofree char *stem = tarn_path_stem(paths->pdata[i]);
        g_autofree char *resource = g_strconcat("/tarn/window/pictures/", stem, ".jpg", NULL);
        g_autoptr(GdkPixbuf) pixels = gdk_pixbuf_new_from_resource_at_scale(
            resource, PICTURE_WIDTH, PICTURE_HEIGHT, FALSE, NULL);
        GtkWidget *picture = gtk_picture_new_for_pixbuf(pixels);
        gtk_picture_set_content_fit(GTK_PICTURE(picture), GTK_CONTENT_FIT_COVER);
        add_tile(tiles, title, picture, on_template, self, paths->pdata[i]);
    }
    return tiles;
}

static void add_recent_files(TarnWindow *self, GtkWidget *page)
{
    g_auto(GStrv) paths = tarn_recent_files();
    GtkWidget *list = NULL;
    for (char **path = paths; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (!list) {
            tarn_append(page, tarn_label(_("Recent"), "title-2 start-heading"));
            tarn_append(page, list = new_grid());
        }
        g_autofree char *name = tarn_path_stem(*path);
        g_autofree char *shown = g_filename_display_name(name);
        g_autofree char *place = g_filename_display_name(*path);
        GtkWidget *item = tarn_named(tarn_menu_item("", on_recent, self, *path), place);
        gtk_button_set_child(GTK_BUTTON(item), tarn_label(shown, NULL));
        g_object_set(item, "width-request", PICTURE_WIDTH + 16, "halign", GTK_ALIGN_START, NULL);
        add_to_grid(list, item);
    }
}

void tarn_window_show_start(TarnWindow *self)
{
    GtkWidget *page = tarn_styled(tarn_column(10, NULL), "start-page");
    g_clear_pointer(&self->recoveries, g_ptr_array_unref);
    self->recoveries = tarn_recovery_list();
    for (guint i = 0; i < self->recoveries->len; i++)
        tarn_append(page, recovery_row(self, self->recoveries->pdata[i]));

    add_recent_files(self, page);
    GtkWidget *engine = tarn_drop_down(engines, _("The engine that builds are made for"));
    GtkWidget *size = tarn_drop_down(sizes, _("The world's size"));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(size), 2);
    g_object_set_data(G_OBJECT(self->start), "engine", engine);
    g_object_set_data(G_OBJECT(self->start), "size", size);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(engine), (guint)CLAMP(tarn_preference_number("engine"),
                                                                   0, TARN_TARGET_HTERRAIN));
    on(engine, "notify::selected", on_engine_chosen, self);
    GtkWidget *heading =
        tarn_row(10, tarn_expanding(tarn_label(_("New terrain"), "title-2 start-heading")),
                 gtk_label_new(_("Engine")), engine, gtk_label_new(_("Size")), size, NULL);
    if (tarn_graph_count(self->session->graph))
        tarn_append(heading, tarn_menu_item(_("Back to the project"), on_back, self, NULL));
    tarn_append(page, heading);
    tarn_append(page, make_tiles(self));
    adw_bin_set_child(ADW_BIN(self->start),
                      tarn_scrolled(g_object_new(ADW_TYPE_CLAMP, "child", page, "maximum-size",
                                                 1080, "tightening-threshold", 1080, NULL)));
    gtk_stack_set_visible_child(GTK_STACK(self->pages), self->start);
}

void tarn_window_offer_recovery(TarnWindow *self)
{
    adw_toast_overlay_add_toast(
        ADW_TOAST_OVERLAY(self->toasts),
        g_object_new(ADW_TYPE_TOAST, "title", _("Tarn last ended with unsaved work."),
                     "button-label", _("Recover…"), "action-name", "win.new", "timeout", 0, NULL));
}
