/* The main window: its layout and its actions. */
#pragma once

#include "app/window/graph/canvas.h"
#include "app/window/layers/panel.h"
#include "app/window/viewport/viewport.h"

typedef struct TarnWindow TarnWindow;

/* Something to do once unsaved work has been dealt with. */
typedef void (*TarnThen)(TarnWindow *self, const char *path);

struct TarnWindow {
    TarnSession *session;
    GtkWindow *window;
    TarnViewport *viewport;
    TarnCanvas *canvas;
    TarnLayerPanel *layers;
    GtkWidget *pages, *start, *editor_controls[2], *title, *toasts, *preview_button;
    GtkWidget *views, *view_tools, *switcher, *dock, *layers_page, *inspector, *rows;
    GPtrArray *recoveries; /* that the start page offers */

    TarnThen then;
    char *then_path;
    char *untitled_name; /* what a project with no file is called */
    char *build_folder;
};

TarnWindow *tarn_window_new(GtkApplication *application);

/* Takes the document and shows the editor. */
void tarn_window_edit(TarnWindow *self, TarnDocument *document, const char *untitled_name);

bool tarn_window_is_editing(const TarnWindow *self); /* or the start page shows */

/* actions.c */
void tarn_window_add_actions(TarnWindow *self, GtkApplication *application);
void tarn_window_update_actions(TarnWindow *self);
extern const TarnCommand *const tarn_window_commands;

/* header.c */
GtkWidget *tarn_window_make_header(TarnWindow *self);
void tarn_window_update_header(TarnWindow *self);

/* editor.c */
GtkWidget *tarn_window_make_editor(TarnWindow *self, int height);
void tarn_window_switch_view(TarnWindow *self);
void tarn_window_toggle_dock(TarnWindow *self);
void tarn_window_focus_next_panel(TarnWindow *self);

/* files.c. Each asks first if work would be lost. */
void tarn_window_open(TarnWindow *self, const char *path); /* a project, or a file to import */
void tarn_window_ask_open(TarnWindow *self);
void tarn_window_ask_import(TarnWindow *self);

/* saving.c */
void tarn_window_guard(TarnWindow *self, TarnThen then, const char *path); /* asks first */
void tarn_window_set_then(TarnWindow *self, TarnThen then, const char *path);
void tarn_window_save(TarnWindow *self);
void tarn_window_save_as(TarnWindow *self);
char *tarn_window_project_name(const TarnWindow *self);

/* watch.c */
void tarn_window_watch_project(TarnWindow *self);
bool tarn_window_take_changes(TarnWindow *self); /* from its file; or says why not */

/* start.c */
void tarn_window_show_start(TarnWindow *self);
void tarn_window_aim_at_engine(TarnGraph *graph);  /* a build profile for the one that was chosen */
void tarn_window_offer_recovery(TarnWindow *self); /* over the editor */

/* world.c and build.c */
void tarn_window_show_world(TarnWindow *self);
void tarn_window_show_build(TarnWindow *self);
void tarn_window_report_build(TarnWindow *self, GVariant *manifest, const char *failure);

/* status.c and shortcuts.c */
GtkWidget *tarn_status_bar_new(TarnWindow *window);
void tarn_window_show_shortcuts(TarnWindow *self);
