/* The dialog for the world's size, samples and sea level. */
#include "app/window/shell/window.h"

#include "app/window/widgets.h"

enum { EAST, NORTH, SAMPLES, SEA, FIELD_COUNT };

typedef struct {
    TarnSession *session;
    GtkWidget *fields[FIELD_COUNT];
    TarnWorld world;
} Dialog;

static void apply(const Dialog *self, bool scale)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Change the world"));
    TarnWorld world = self->world;
    if (scale && tarn_edit_scale_world(edit.graph, world.size_m, &edit.error))
        world.georeference = edit.graph->world.georeference;
    if (!edit.error)
        tarn_edit_set_world(edit.graph, &world, &edit.error);
    tarn_edit_finish(&edit);
}

static void on_resize_answered(Dialog *self, const char *response)
{
    if (!g_str_equal(response, "cancel"))
        apply(self, g_str_equal(response, "usual"));
}

static void ask_how_to_resize(const Dialog *answered)
{
    Dialog *self = g_memdup2(answered, sizeof *answered);
    GtkWidget *dialog = tarn_ask_either(
        self->session->window, _("Scale or extend?"),
        _("Scaling grows or shrinks the land with the world; heights stay. Extending leaves "
          "it where it is, and adds or crops ground to the north and east."),
        _("_Extend"), _("_Scale"), G_CALLBACK(on_resize_answered), self);
    g_object_set_data_full(G_OBJECT(dialog), "dialog", self, g_free);
}

/* A field shows two decimals, so one that was left alone must not round what it shows. */
static double read_field(const Dialog *self, int field, double old)
{
    gtk_spin_button_update(GTK_SPIN_BUTTON(self->fields[field]));
    double value = gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->fields[field]));
    return fabs(value - old) < 0.006 ? old : value;
}

static void on_answered(Dialog *self, const char *response)
{
    if (!g_str_equal(response, "apply"))
        return;
    const TarnWorld *old = &self->session->graph->world;
    TarnWorld *world = &self->world;
    *world = *old;
    world->size_m[0] = read_field(self, EAST, old->size_m[0]);
    world->size_m[1] = read_field(self, NORTH, old->size_m[1]);
    world->sea_level_m = read_field(self, SEA, old->sea_level_m);
    bool resized = world->size_m[0] != old->size_m[0] || world->size_m[1] != old->size_m[1];
    world->samples = (resized ? tarn_world_grid : tarn_world_sized)(
        world, (int)read_field(self, SAMPLES, tarn_grid_longer(old->samples)));
    if (resized)
        ask_how_to_resize(self);
    else
        apply(self, false);
}

void tarn_window_show_world(TarnWindow *window)
{
    const TarnWorld *world = &window->session->graph->world;
    const struct {
        const char *label;
        double value, least, most;
    } fields[] = {{_("East to west, in metres"), world->size_m[0], 0.01, 1e8},
                  {_("North to south, in metres"), world->size_m[1], 0.01, 1e8},
                  {_("Samples on the longer side"), tarn_grid_longer(world->samples),
                   TARN_MIN_SAMPLES, TARN_MAX_SAMPLES},
                  {_("Sea level, in metres"), world->sea_level_m, -1e5, 1e5}};
    Dialog *self = g_new0(Dialog, 1);
    self->session = window->session;
    GtkWidget *rows = tarn_column(6, NULL);
    for (int i = 0; i < FIELD_COUNT; i++) {
        self->fields[i] = tarn_number_entry(fields[i].label, fields[i].value, fields[i].least,
                                            fields[i].most, i == SAMPLES ? 0 : 2);
        tarn_append(rows, tarn_row(12, gtk_label_new(fields[i].label), tarn_spacer(),
                                   self->fields[i], NULL));
    }
    GtkWidget *dialog = tarn_dialog(window->pages, _("World"), rows, "apply", _("_Apply"));
    g_object_set_data_full(G_OBJECT(dialog), "dialog", self, g_free);
    on(dialog, "response", on_answered, self);
}
