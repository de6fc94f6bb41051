/* The brush's settings, and the panel that edits them. They belong to the window, not the project.
 */
#include "app/window/tools/paint/painter.h"

#include "app/window/inspector/field.h"
#include "app/window/inspector/slider.h"
#include "app/window/widgets.h"

enum {
    HEIGHT, /* these three in the order of Surface */
    VALUE,
    COLOUR,
    SIZE,
    STRENGTH,
    FALLOFF,
    SPACING,
    GRAIN,
    HOLDS,
    DETAIL,
    PRESSURE,
    ANGLE,
    SCATTERS,
    SETTING_COUNT
};
enum { PRESSES_STRENGTH, PRESSES_SIZE, PRESSES_BOTH, PRESSES_NOTHING };

static const TarnChoice pressures[] = {{"strength", N_("Strength")},
                                       {"size", N_("Size")},
                                       {"both", N_("Both")},
                                       {"nothing", N_("Nothing")},
                                       {0}};

static const TarnParam settings[SETTING_COUNT] = {
    {"height_m", N_("Height"), N_("What the brush sets. Ctrl+click picks it from the ground."),
     .unit = "m", .initial = 100, .range = {-1e7, 1e7}, .slider = {0, 3000}},
    {"value", N_("Value"), N_("What the brush paints. Ctrl+click picks it from the mask."),
     .initial = 1, .range = {0, 1}},
    {"colour", N_("Colour"), N_("What the brush paints. Ctrl+click picks it from the ground."),
     TARN_PARAM_COLOUR, .initial_json = "\"#b5653a\""},
    {"size_m", N_("Size"), N_("Across the ring. The keys [ and ] change it."), .unit = "m",
     .initial = 400, .range = {0.25, 1e6}, .slider = {1, 5000}, .logarithmic = true},
    {"strength", N_("Strength"), N_("How much one pass does. The keys { and } change it."),
     .initial = 0.5, .range = {0.001, 1}},
    {"falloff", N_("Falloff"), N_("The share of the radius over which the brush fades."),
     .initial = 0.8, .range = {0, 1}},
    {"spacing", N_("Spacing"), N_("From one dab to the next, as a share of the size."),
     .initial = 0.1, .range = {0.02, 4}, .slider = {0.02, 2}, .logarithmic = true},
    {"grain_m", N_("Grain"), N_("The size of the noise's features. At 0 it follows the brush's."),
     .unit = "m", .range = {0, 1e5}, .slider = {0, 500}},
    {"holds", N_("Hold"),
     N_("Keeps smoothed ground exactly as it is. Otherwise it follows later changes beneath."),
     TARN_PARAM_TOGGLE},
    {"detail_m", N_("Detail"),
     N_("The size of the cells that are painted. At 0 it follows the brush's size."), .unit = "m",
     .range = {0, 1e4}, .slider = {0, 16}},
    {"pressure", N_("Pen pressure"), N_("What the pressure on a tablet changes."),
     TARN_PARAM_CHOICE, .choices = pressures},
    {"angle_deg", N_("Turn"), N_("Turns the image clockwise."), .unit = "°", .range = {-360, 360},
     .slider = {0, 360}},
    {"scatters", N_("Turn at random"), N_("Gives each dab another direction."), TARN_PARAM_TOGGLE},
};

typedef struct {
    TarnParamField *fields[SETTING_COUNT];
    GtkWidget *rows[SETTING_COUNT], *image, *summary, *clear;
} Panel;

static const TarnParam *setting_named(const char *key)
{
    const TarnParam *setting = settings;
    while (!g_str_equal(setting->key, key))
        setting++;
    return setting;
}

static GVariant *value_of(const Painter *self, const TarnParam *setting)
{
    GVariant *value = tarn_object_get(self->settings, setting->key);
    return value ? value : tarn_param_default(setting);
}

static double number_of(const Painter *self, int setting)
{
    return tarn_value_as_number(value_of(self, &settings[setting]));
}

TarnBrush painter_brush(const Painter *self)
{
    Surface surface = painter_surface(self);
    int pressure = tarn_param_choice_index(
        &settings[PRESSURE], g_variant_get_string(value_of(self, &settings[PRESSURE]), NULL));
    TarnBrush brush = {self->kinds[surface],
                       number_of(self, SIZE),
                       number_of(self, STRENGTH),
                       number_of(self, FALLOFF),
                       number_of(self, SPACING),
                       number_of(self, DETAIL),
                       {(float)number_of(self, surface == SURFACE_MASK ? VALUE : HEIGHT)},
                       number_of(self, GRAIN),
                       .holds = number_of(self, HOLDS) != 0,
                       .bounded = surface != SURFACE_HEIGHT,
                       .pressure_sizes = pressure == PRESSES_SIZE || pressure == PRESSES_BOTH,
                       .ignores_pressure = pressure == PRESSES_SIZE || pressure == PRESSES_NOTHING,
                       .image = self->image,
                       .angle_deg = number_of(self, ANGLE),
                       .scatters = number_of(self, SCATTERS) != 0};
    if (surface == SURFACE_COLOUR)
        tarn_colour_parse(g_variant_get_string(value_of(self, &settings[COLOUR]), NULL),
                          brush.value);
    /* A ramp is laid only once, and half a ramp is of no use. */
    brush.strength = brush.kind == TARN_BRUSH_RAMP ? 1 : brush.strength;
    return brush;
}

static void change_setting(Painter *self, const char *key, GVariant *value)
{
    g_autoptr(GVariant) old = self->settings;
    self->settings = g_variant_ref_sink(tarn_object_with(old, key, value));
    painter_changed(self);
}

void painter_scale_setting(Painter *self, const char *key, double factor)
{
    const TarnParam *setting = setting_named(key);
    double number = tarn_value_as_number(value_of(self, setting)) * factor;
    change_setting(self, key,
                   tarn_value_number(CLAMP(number, setting->range[0], setting->range[1])));
}

void painter_take_value(Painter *self, const float value[3])
{
    const TarnParam *setting = &settings[painter_surface(self)];
    change_setting(self, setting->key,
                   setting->type == TARN_PARAM_COLOUR
                       ? tarn_colour_value(value)
                       : tarn_value_number(CLAMP(value[0], setting->range[0], setting->range[1])));
}

static bool matters(const Painter *self, int setting)
{
    Surface surface = painter_surface(self);
    TarnBrushKind kind = self->kinds[surface];
    switch (setting) {
    case HEIGHT:
    case VALUE:
    case COLOUR:
        return setting == (int)surface &&
               (kind == TARN_BRUSH_SET || (kind == TARN_BRUSH_NOISE && setting == COLOUR));
    case STRENGTH:
    case SPACING:
    case PRESSURE:
        return kind != TARN_BRUSH_RAMP;
    case GRAIN:
        return kind == TARN_BRUSH_NOISE;
    case HOLDS:
        return kind == TARN_BRUSH_SMOOTH && surface == SURFACE_HEIGHT;
    case ANGLE:
    case SCATTERS:
        return self->image != NULL;
    default:
        return true;
    }
}

static void show_summary(const Panel *panel, const TarnNode *node)
{
    TarnPaintSummary summary = tarn_paint_summary(node);
    g_autofree char *size = g_format_size(summary.bytes);
    g_autofree char *finest = tarn_format_number(summary.finest_m, "m");
    g_autofree char *text = g_strdup_printf(_("%s of paint, down to %s"), size, finest);
    gtk_label_set_text(GTK_LABEL(panel->summary),
                       summary.tiles ? text : _("Nothing is painted yet."));
    gtk_widget_set_sensitive(panel->clear, summary.tiles > 0);
}

void painter_refresh_panel(Painter *self)
{
    const Panel *panel = self->panel ? g_object_get_data(G_OBJECT(self->panel), "panel") : NULL;
    if (!panel)
        return;
    for (int i = 0; i < SETTING_COUNT; i++) {
        gtk_widget_set_visible(panel->rows[i], matters(self, i));
        tarn_field_refresh(panel->fields[i]);
    }
    const TarnScene *scene = self->tool.session->scene;
    if (scene)
        tarn_slider_set_span(panel->fields[HEIGHT]->controls[0], MIN(scene->height->low, 0),
                             1.25 * MAX(scene->height->high, 100));
    tarn_choice_button_show(panel->image, self->image ? self->image_name : _("Disc"));
    show_summary(panel, tarn_session_active(self->tool.session));
}

static GVariant *get_setting(const TarnParamField *field)
{
    return tarn_tool_node(field->owner) ? value_of(field->owner, field->param) : NULL;
}

static void set_setting(TarnParamField *field, GVariant *value)
{
    change_setting(field->owner, field->param->key, value);
}

/* A NULL path is the disc. */
static void use_image(void *data, const char *path)
{
    Painter *self = data;
    g_autoptr(GError) error = NULL;
    TarnGround *image = path ? tarn_brush_image_read(path, &error) : NULL;
    if (error) {
        tarn_session_notify(self->tool.session, "%s", error->message);
        return;
    }
    painter_end_stroke(self);
    g_clear_pointer(&self->image, tarn_ground_free);
    g_free(self->image_name);
    self->image = image;
    self->image_name = path ? tarn_path_stem(path) : NULL;
    /* Close dabs would smear a picture, and a wide falloff would hide it. */
    change_setting(self, "spacing", image ? tarn_value_number(0.5) : NULL);
    change_setting(self, "falloff", image ? tarn_value_number(0.25) : NULL);
}

static void ask_image(void *data, const char *unused)
{
    tarn_ask_file(((Tool *)data)->session->window, _("Choose a picture for the brush"),
                  GTK_FILE_CHOOSER_ACTION_OPEN, "*.png *.jpg *.jpeg *.tif *.tiff *.exr *.r16", NULL,
                  use_image, data);
}

static GtkWidget *list_shapes(void *self)
{
    return tarn_column(0, tarn_menu_item(_("Disc"), use_image, self, NULL),
                       tarn_menu_item(_("Image…"), ask_image, self, NULL), NULL);
}

static void clear_paint(TarnSession *session)
{
    TarnEdit edit = tarn_session_edit(session, _("Clear the paint"));
    tarn_edit_clear_paint(edit.graph, tarn_session_active(session)->id);
    tarn_edit_finish(&edit);
}

static GtkWidget *add_row(GtkWidget *box, const char *label, const char *help, GtkWidget *control)
{
    GtkWidget *row = tarn_row(6, tarn_field_label(label, help), tarn_expanding(control), NULL);
    tarn_append(box, row);
    return row;
}

GtkWidget *painter_panel_new(Tool *tool, const TarnNode *node)
{
    Painter *self = (Painter *)tool;
    Panel *panel = g_new(Panel, 1);
    GtkWidget *box = tarn_column(3, tarn_label(_("Brush"), "heading"), NULL);
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (i == ANGLE) {
            panel->image = tarn_choice_button(_("Shape"), list_shapes, self);
            gtk_widget_set_name(panel->image, "brush-shape");
            add_row(box, _("Shape"), _("A disc, or a picture that is light on dark."),
                    panel->image);
        }
        panel->fields[i] =
            tarn_field_new((TarnParamField){tool->session, node->id, &settings[i],
                                            .get = get_setting, .set = set_setting, .owner = self});
        panel->rows[i] =
            add_row(box, _(settings[i].label), _(settings[i].help), panel->fields[i]->widget);
    }
    panel->summary = tarn_expanding(tarn_label("", "dim-label caption"));
    panel->clear = g_object_new(GTK_TYPE_BUTTON, "label", _("Clear"), "name", "clear-paint", NULL);
    on(panel->clear, "clicked", clear_paint, tool->session);
    tarn_append(box, tarn_row(6, panel->summary, panel->clear, NULL));
    g_object_set_data_full(G_OBJECT(box), "panel", panel, g_free);
    g_set_weak_pointer(&self->panel, box);
    painter_refresh_panel(self);
    return box;
}
