/* Stands between the window and the rest of the machine: file choosers answer with the run's own
 * files, links open nothing, and a build cannot be sent elsewhere. */
#include "tests/window/random/random.h"

#include "core/document/project.h"
#include "tests/files/fixtures.h"

int fence_launches;
static char *home;

static const char *const fixtures[] = {"land.asc",  "land.asc",   "photo.png",   "plan.geojson",
                                       "wedge.obj", "other.tarn", "broken.tarn", "broken.tif"};

void fence_init(void)
{
    home = g_get_current_dir();
    write_grid("land.asc", (TarnGrid){40, 30}, 0, 0, 20, land);
    g_autoptr(GdkPixbuf) photo = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, 16, 16);
    gdk_pixbuf_fill(photo, 0x80a040ff);
    assert_true(gdk_pixbuf_save(photo, "photo.png", "png", NULL, NULL));
    test_write_file("plan.geojson",
                    "{\"type\": \"Feature\", \"properties\": {\"kind\": \"green\"}, \"geometry\": "
                    "{\"type\": \"Polygon\", \"coordinates\": "
                    "[[[200, 200], [900, 250], [600, 800], [200, 200]]]}}");
    test_write_file("wedge.obj",
                    "v 0 0 0\nv 9 0 0\nv 0 0 -9\nv 0 9 0\nf 1 3 2\nf 1 2 4\nf 2 3 4\n");
    g_autoptr(TarnGraph) other = test_graph(900, 300, "{\"id\": \"land\", \"type\": \"noise\"}");
    assert_true(tarn_project_write(other, "other.tarn", NULL));
    test_write_file("broken.tarn", "SQLite format 3");
    test_write_file("broken.tif", "II*");
}

static const char *at_home(const char *name)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    return g_intern_string(path);
}

const char *any_fixture(void)
{
    return at_home(ANY(fixtures));
}

/* The next three take the place of the libraries' own. */

GFile *gtk_file_chooser_get_file(GtkFileChooser *chooser)
{
    static const char *const names[] = {"saved", "saved.tarn", "saved.tarn.json", "absent/saved"};
    GtkFileChooserAction action = gtk_file_chooser_get_action(chooser);
    const char *path = action == GTK_FILE_CHOOSER_ACTION_OPEN   ? any_fixture()
                       : action == GTK_FILE_CHOOSER_ACTION_SAVE ? at_home(ANY(names))
                                                                : home;
    trail("  choose %s", path);
    return g_file_new_for_path(path);
}

static void on_response(GtkNativeDialog *chooser, const char *response)
{
    g_signal_emit_by_name(chooser, "response",
                          g_str_equal(response, "close") ? GTK_RESPONSE_CANCEL
                                                         : GTK_RESPONSE_ACCEPT);
}

void gtk_native_dialog_show(GtkNativeDialog *self)
{
    GtkWidget *dialog = adw_message_dialog_new(gtk_native_dialog_get_transient_for(self),
                                               gtk_native_dialog_get_title(self), NULL);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "choose", "Choose a file");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

void g_app_info_launch_default_for_uri_async(const char *uri, GAppLaunchContext *context,
                                             GCancellable *cancellable,
                                             GAsyncReadyCallback callback, void *user_data)
{
    fence_launches++;
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
    g_task_return_boolean(task, TRUE);
}

/* Deleting one letter of "~/name" is enough to name a folder in the root. The linker sends the
 * window's call here. */
void real_build(TarnEvaluator *evaluator, const TarnGraph *sealed, const char *profile,
                const char *folder) __asm__("__real_tarn_evaluator_build");
void fenced_build(TarnEvaluator *evaluator, const TarnGraph *sealed, const char *profile,
                  const char *folder) __asm__("__wrap_tarn_evaluator_build");

void fenced_build(TarnEvaluator *evaluator, const TarnGraph *sealed, const char *profile,
                  const char *folder)
{
    g_autoptr(GFile) place = g_file_new_for_path(folder);
    g_autoptr(GFile) fence = g_file_new_for_path(home);
    bool inside = g_file_has_prefix(place, fence);
    real_build(evaluator, sealed, profile, inside ? folder : at_home("stray-build"));
}
