#include "app/window/shell/window.h"

#include "nodes/nodes.h"

static void on_activate(GtkApplication *application)
{
    TarnWindow *window = tarn_window_new(application);
    tarn_window_show_start(window);
    gtk_window_present(window->window);
}

static void on_open(GtkApplication *application, GFile **files, int count)
{
    for (int i = 0; i < count; i++) {
        TarnWindow *window = tarn_window_new(application);
        tarn_window_show_start(window);
        gtk_window_present(window->window);
        bool crashed = window->recoveries->len > 0;
        if (g_file_peek_path(files[i]))
            tarn_window_open(window, g_file_peek_path(files[i]));
        if (crashed && !window->recoveries)
            tarn_window_offer_recovery(window);
    }
}

static void *draw_details(void *unused)
{
    for (TarnDetailKind kind = 0; kind < TARN_BUILT_IN_DETAILS; kind++)
        tarn_detail_built_in(kind);
    return NULL;
}

/* The first picture would otherwise wait half a second for them. */
static void on_startup(void)
{
    g_thread_unref(g_thread_new("details", draw_details, NULL));
}

static int on_options(GApplication *application, GVariantDict *options)
{
    enum { GO_ON = -1 };
    if (!g_variant_dict_contains(options, "version"))
        return GO_ON;
    g_print("tarn %s\n", TARN_VERSION);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    tarn_base_init();
    gtk_disable_setlocale();
    tarn_nodes_register();
    g_set_application_name("Tarn");
    g_autoptr(AdwApplication) application =
        adw_application_new(TARN_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);
    g_application_set_option_context_parameter_string(G_APPLICATION(application), _("[PROJECT]"));
    g_application_add_main_option(G_APPLICATION(application), "version", 0, G_OPTION_FLAG_NONE,
                                  G_OPTION_ARG_NONE, _("Print the version"), NULL);
    g_signal_connect(application, "handle-local-options", G_CALLBACK(on_options), NULL);
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return g_application_run(G_APPLICATION(application), argc, argv);
}
