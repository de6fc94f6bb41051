/* What the current profile would build. The estimate and a coarse look at the heights come from the
 * evaluator's thread, since they read the project's files. */
#include "app/window/build/build.h"

#include "app/window/widgets.h"
#include "core/build/sheet.h"

#include <math.h>

enum { COARSE_SIZE = 257 };

typedef struct {
    TarnSession *session;
    GtkWidget *box, *map, *facts, *findings;
    GCancellable *asking;
    double needed_m[2]; /* the range that the heights call for */
} Outlook;

typedef struct {
    TarnGraph *graph;
    char *refusal;
    TarnEstimate estimate;
    TarnPicture *heights; /* shaded; or NULL */
} Forecast;

static void free_forecast(void *data)
{
    Forecast *forecast = data;
    tarn_graph_unref(forecast->graph);
    g_clear_pointer(&forecast->heights, tarn_picture_unref);
    g_free(forecast->refusal);
    g_free(forecast->estimate.warnings);
    g_free(forecast);
}

static TarnPicture *look_at_heights(const TarnSnapshot *snapshot, TarnEngine *engine,
                                    TarnRequest request, GError **error)
{
    const TarnWorld *world = &snapshot->graph->world;
    const TarnNode *node = tarn_graph_raster(snapshot->graph, TARN_RASTER_HEIGHT);
    TarnGrid grid = tarn_world_sized(world, MIN(COARSE_SIZE, tarn_grid_longer(world->samples)));
    g_autoptr(TarnRecipe) recipe =
        node ? tarn_recipe_new(snapshot, &(TarnPortName){node->id}, 1, grid, NULL) : NULL;
    g_autofree float *values = g_new(float, tarn_grid_count(grid));
    request.results = &values;
    if (!recipe || !tarn_engine_run(engine, recipe, &request, error))
        return NULL;
    TarnPicture *picture = tarn_picture_new(tarn_recipe_key(recipe), grid, tarn_grid_rect(grid));
    tarn_picture_take_values(picture, g_steal_pointer(&values));
    picture->rgba = tarn_picture_shade(picture, world, NULL);
    return picture;
}

static void make_forecast(GTask *task, TarnEngine *engine, TarnShelf *shelf,
                          const TarnRequest *options)
{
    Forecast *forecast = g_task_get_task_data(task);
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(forecast->graph, shelf);
    g_autoptr(GError) error = NULL;
    forecast->heights = look_at_heights(snapshot, engine, *options, &error);
    if (!error)
        tarn_build_estimate(snapshot, tarn_graph_current_profile(forecast->graph), engine,
                            &forecast->estimate, &error);
    forecast->refusal = error ? g_strdup(error->message) : NULL;
    g_task_return_boolean(task, !g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED));
}

static void set_param(Outlook *self, const char *key, GVariant *value)
{
    const TarnNode *profile = tarn_graph_current_profile(self->session->graph);
    tarn_session_set_param(self->session, profile->id, tarn_type_param(profile->type, key), value);
}

static void on_size_offered(Outlook *self, GtkWidget *button)
{
    tarn_build_set_size(self->session,
                        GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "size")));
}

static GtkWidget *offer(Outlook *self, const char *label, GCallback chosen)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    g_signal_connect_swapped(button, "clicked", chosen, self);
    return button;
}

static void offer_sizes(Outlook *self, const TarnNode *profile)
{
    const TarnWorld *world = &self->session->graph->world;
    int size = tarn_profile_size(profile, world);
    int sizes[3] = {tarn_target_best_size(profile, world, size)};
    tarn_target_nearest_sizes(profile, world, size, sizes + 1);
    if (sizes[1] == size && tarn_node_number(profile, "size_north") == 0)
        return; /* the size is not what is wrong */
    GtkWidget *row = tarn_row(6, NULL);
    for (int i = 0; i < 3; i++) {
        if (!sizes[i] || (i > 0 && sizes[i] == sizes[0]))
            continue;
        g_autofree char *label = g_strdup_printf(_("Use %d"), sizes[i]);
        GtkWidget *button = offer(self, label, G_CALLBACK(on_size_offered));
        g_object_set_data(G_OBJECT(button), "size", GINT_TO_POINTER(sizes[i]));
        tarn_append(row, button);
    }
    tarn_append(self->findings, row);
}

static void on_widen(Outlook *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Widen the build's range"));
    tarn_edit_set_profile_range(edit.graph, tarn_graph_current_profile(self->session->graph)->id,
                                self->needed_m);
    tarn_edit_finish(&edit);
}

static void on_allow_clipping(Outlook *self)
{
    set_param(self, "clip", g_variant_new_boolean(TRUE));
}

static bool has_levels(const TarnNode *profile)
{
    TarnHeightFormat format = tarn_profile_heights(profile);
    return format == TARN_HEIGHTS_PNG || format == TARN_HEIGHTS_RAW;
}

static void warn_of_clipping(Outlook *self, const TarnNode *profile, const TarnPicture *heights)
{
    double range_m[2];
    TarnSheet sheet;
    if (!has_levels(profile) || !tarn_profile_range(profile, range_m) ||
        !tarn_sheet_for_profile(&self->session->graph->world, profile, &sheet, NULL))
        return;
    TarnRect rect = tarn_rect_map(tarn_sheet_to_grid(&sheet, tarn_grid_rect(sheet.samples)),
                                  sheet.grid, heights->grid);
    double found_m[] = {INFINITY, -INFINITY};
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            found_m[0] = MIN(found_m[0], heights->values[y * heights->grid.width + x]);
            found_m[1] = MAX(found_m[1], heights->values[y * heights->grid.width + x]);
        }
    if (found_m[0] >= range_m[0] && found_m[1] <= range_m[1])
        return;
    g_autofree char *text = g_strdup_printf(
        _("The land runs from about %.0f to %.0f m, and would be clipped to %.0f to %.0f m. "
          "A wider range gives the engine new numbers."),
        found_m[0], found_m[1], range_m[0], range_m[1]);
    tarn_profile_widen(profile, found_m);
    self->needed_m[0] = MIN(found_m[0], range_m[0]);
    self->needed_m[1] = MAX(found_m[1], range_m[1]);
    GtkWidget *cures = tarn_row(6, offer(self, _("Widen the range"), G_CALLBACK(on_widen)), NULL);
    if (tarn_node_number(profile, "clip") == 0)
        tarn_append(cures, offer(self, _("Allow clipping"), G_CALLBACK(on_allow_clipping)));
    tarn_append(self->findings, tarn_styled(tarn_column(6, tarn_paragraph(text, NULL), cures, NULL),
                                            "note caution"));
}

static void on_forget_range(Outlook *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Forget the build's range"));
    tarn_edit_set_profile_range(edit.graph, tarn_graph_current_profile(self->session->graph)->id,
                                (double[2]){0});
    tarn_edit_finish(&edit);
}

static void tell_of_kept_range(Outlook *self, const TarnNode *profile)
{
    if (tarn_node_choice(profile, "range") != TARN_RANGE_KEEP || !has_levels(profile))
        return;
    bool kept = tarn_profile_range(profile, (double[2]){0});
    GtkWidget *text =
        tarn_paragraph(kept ? _("The range of heights is kept.")
                            : _("The next build measures the range of heights, and keeps it."),
                       "dim-label");
    tarn_append(
        self->findings,
        tarn_row(6, tarn_expanding(text),
                 kept ? offer(self, _("Measure it again"), G_CALLBACK(on_forget_range)) : NULL,
                 NULL));
}

static void ask(Outlook *self);

static void on_forecast(GObject *source, GAsyncResult *result, void *data)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        return; /* it is out of date, or the dialog is gone */
    Outlook *self = data;
    g_autoptr(GError) error = NULL;
    if (!g_task_propagate_boolean(G_TASK(result), &error)) {
        if (!error) /* a preview came between */
            ask(self);
        return;
    }
    const Forecast *forecast = g_task_get_task_data(G_TASK(result));
    const TarnNode *profile = tarn_graph_current_profile(forecast->graph);
    if (forecast->heights)
        tarn_build_map_show(self->map, forecast->heights);
    tarn_box_clear(self->findings);
    if (forecast->refusal) {
        tarn_append(self->findings, tarn_paragraph(forecast->refusal, "problem"));
        offer_sizes(self, profile);
        return;
    }
    g_autofree char *estimate = tarn_estimate_print(&forecast->estimate);
    tarn_append(self->findings,
                tarn_named(tarn_paragraph(estimate, "dim-label"), _("An estimate")));
    if (*forecast->estimate.warnings)
        tarn_append(self->findings, tarn_paragraph(forecast->estimate.warnings, "note caution"));
    tell_of_kept_range(self, profile);
    if (forecast->heights)
        warn_of_clipping(self, profile, forecast->heights);
}

static void show_facts(Outlook *self, const TarnNode *profile)
{
    const TarnWorld *world = &self->session->graph->world;
    TarnSheet sheet;
    bool valid = tarn_sheet_for_profile(world, profile, &sheet, NULL);
    gtk_widget_set_visible(self->facts, valid);
    if (!valid)
        return;
    TarnRect tile = tarn_sheet_tile(&sheet, 0);
    g_autofree char *east = tarn_format_length(tarn_sheet_extent(&sheet, world, tile).step_m[0]);
    g_autofree char *north = tarn_format_length(tarn_sheet_extent(&sheet, world, tile).step_m[1]);
    g_autofree char *step = g_strjoin(" × ", east, g_str_equal(east, north) ? NULL : north, NULL);
    g_autofree char *text =
        tarn_sheet_tile_count(&sheet) > 1
            ? g_strdup_printf(_("%d × %d samples, %s apart, in %d tiles of %d × %d"),
                              sheet.samples.width, sheet.samples.height, step,
                              tarn_sheet_tile_count(&sheet), tile.width, tile.height)
            : g_strdup_printf(_("%d × %d samples, %s apart"), sheet.samples.width,
                              sheet.samples.height, step);
    gtk_label_set_text(GTK_LABEL(self->facts), text);
}

static void stop_asking(Outlook *self)
{
    g_cancellable_cancel(self->asking);
    g_clear_object(&self->asking);
}

static void ask(Outlook *self)
{
    stop_asking(self);
    const TarnNode *profile =
        self->session->evaluator ? tarn_graph_current_profile(self->session->graph) : NULL;
    if (!profile)
        return;
    show_facts(self, profile);
    self->asking = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->asking, on_forecast, self);
    Forecast *forecast = g_new0(Forecast, 1);
    forecast->graph = tarn_graph_ref(self->session->graph);
    g_task_set_task_data(task, forecast, free_forecast);
    tarn_evaluator_run_errand(self->session->evaluator, make_forecast, task);
}

static void free_outlook(void *data)
{
    stop_asking(data);
    g_free(data);
}

GtkWidget *tarn_build_outlook_new(TarnWindow *window)
{
    Outlook *self = g_new(Outlook, 1);
    *self = (Outlook){window->session, NULL, tarn_build_map_new(window->session),
                      tarn_paragraph("", NULL),
                      tarn_column(6, tarn_paragraph(_("Estimating…"), "dim-label"), NULL)};
    self->box = tarn_column(6, self->map, self->facts, self->findings, NULL);
    g_object_set_data_full(G_OBJECT(self->box), "outlook", self, free_outlook);
    tarn_session_listen_while(window->session, "graph-changed", ask, self, self->box);
    ask(self);
    return self->box;
}
