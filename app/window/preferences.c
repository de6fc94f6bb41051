#include "app/window/preferences.h"

#include "app/window/widgets.h"
#include "core/document/path_text.h"

static const char group[] = "Tarn";

static char *settings_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "tarn", "settings.ini", NULL);
}

/* Read each time, since other windows write it too. */
static GKeyFile *load(void)
{
    GKeyFile *settings = g_key_file_new();
    g_autofree char *path = settings_path();
    g_key_file_load_from_file(settings, path, G_KEY_FILE_NONE, NULL);
    return settings;
}

/* Losing a setting loses no work, so a failure here is not worth a dialog. */
static void store(GKeyFile *settings)
{
    g_autofree char *path = settings_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_key_file_save_to_file(settings, path, NULL);
}

char *tarn_preference_text(const char *key)
{
    g_autoptr(GKeyFile) settings = load();
    char *text = g_key_file_get_string(settings, group, key, NULL);
    return text ? text : g_strdup("");
}

int tarn_preference_number(const char *key)
{
    g_autoptr(GKeyFile) settings = load();
    return g_key_file_get_integer(settings, group, key, NULL);
}

void tarn_preference_set(const char *key, const char *value)
{
    g_autoptr(GKeyFile) settings = load();
    g_key_file_set_string(settings, group, key, value);
    store(settings);
}

void tarn_preference_set_number(const char *key, int number)
{
    g_autofree char *text = g_strdup_printf("%d", number);
    tarn_preference_set(key, text);
}

GStrv tarn_recent_files(void)
{
    g_autoptr(GKeyFile) settings = load();
    GStrv files = g_key_file_get_string_list(settings, group, "recent", NULL, NULL);
    for (char **file = files; file && *file; file++) {
        g_autofree char *text = *file;
        *file = tarn_path_from_text(text);
    }
    return files ? files : g_new0(char *, 1);
}

void tarn_recent_add(const char *path)
{
    enum { MOST = 8 };
    g_auto(GStrv) old = tarn_recent_files();
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(texts, tarn_path_to_text(path));
    for (char **file = old; *file && texts->len < MOST; file++)
        if (!g_str_equal(*file, path))
            g_ptr_array_add(texts, tarn_path_to_text(*file));
    g_autoptr(GKeyFile) settings = load();
    g_key_file_set_string_list(settings, group, "recent", (const char **)texts->pdata, texts->len);
    store(settings);
}

typedef struct {
    TarnSession *session;
    AdwComboRow *device, *navigation;
    GtkSpinButton *memory;
} Dialog;

static gboolean apply(Dialog *self)
{
    g_autofree char *old_device = tarn_preference_text("device");
    const char *device =
        adw_combo_row_get_selected(self->device)
            ? gtk_string_object_get_string(adw_combo_row_get_selected_item(self->device))
            : "";
    gtk_spin_button_update(self->memory);
    int memory_mib = gtk_spin_button_get_value_as_int(self->memory);
    bool changed =
        !g_str_equal(device, old_device) || memory_mib != tarn_preference_number("memory_mib");
    tarn_preference_set("navigation",
                        adw_combo_row_get_selected(self->navigation) ? "blender" : "houdini");
    tarn_preference_set("device", device);
    tarn_preference_set_number("memory_mib", memory_mib);
    if (changed && tarn_evaluator_status(self->session->evaluator).building)
        tarn_session_notify(self->session,
                            _("A build is running, so the device changes when Tarn next starts."));
    else if (changed)
        tarn_session_restart_evaluator(self->session);
    return FALSE;
}

static AdwComboRow *device_row(void)
{
    g_autoptr(GtkStringList) names = gtk_string_list_new((const char *[]){_("The best one"), NULL});
    g_autoptr(GArray) devices = tarn_gpu_list(NULL);
    g_autofree char *chosen = tarn_preference_text("device");
    guint selected = 0;
    for (guint i = 0; devices && i < devices->len; i++) {
        gtk_string_list_append(names, g_array_index(devices, TarnGpuInfo, i).name);
        selected =
            g_str_equal(chosen, g_array_index(devices, TarnGpuInfo, i).name) ? i + 1 : selected;
    }
    AdwComboRow *row = g_object_new(ADW_TYPE_COMBO_ROW, "title", _("Device"), "model", names, NULL);
    adw_combo_row_set_selected(row, selected);
    return row;
}

void tarn_preferences_show(TarnSession *session, GtkWindow *parent)
{
    Dialog *self = g_new(Dialog, 1);
    g_autoptr(GtkStringList) styles =
        gtk_string_list_new((const char *[]){"Houdini", "Blender", NULL});
    *self = (Dialog){session, device_row(),
                     g_object_new(ADW_TYPE_COMBO_ROW, "title", _("Navigation"), "model", styles,
                                  "subtitle",
                                  _("Houdini: left orbits, middle pans, right zooms. Blender: "
                                    "middle orbits, and with Shift pans."),
                                  NULL),
                     GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, 1 << 20, 256))};
    g_autofree char *navigation = tarn_preference_text("navigation");
    adw_combo_row_set_selected(self->navigation, g_str_equal(navigation, "blender"));
    gtk_spin_button_set_value(self->memory, tarn_preference_number("memory_mib"));
    gtk_widget_set_valign(GTK_WIDGET(self->memory), GTK_ALIGN_CENTER);
    AdwActionRow *memory = g_object_new(ADW_TYPE_ACTION_ROW, "title", _("GPU memory, in MiB"),
                                        "subtitle", _("At 0, half of what the device has."), NULL);
    adw_action_row_add_suffix(memory,
                              tarn_named(GTK_WIDGET(self->memory), _("GPU memory, in MiB")));

    AdwPreferencesGroup *rows = ADW_PREFERENCES_GROUP(adw_preferences_group_new());
    adw_preferences_group_add(rows, GTK_WIDGET(self->device));
    adw_preferences_group_add(rows, GTK_WIDGET(memory));
    adw_preferences_group_add(rows, GTK_WIDGET(self->navigation));
    AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
    adw_preferences_page_add(page, rows);
    AdwPreferencesWindow *window =
        g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "transient-for", parent, "search-enabled", FALSE,
                     "default-height", 330, NULL);
    adw_preferences_window_add(window, page);
    g_object_set_data_full(G_OBJECT(window), "dialog", self, g_free);
    on(window, "close-request", apply, self);
    gtk_window_present(GTK_WINDOW(window));
}
