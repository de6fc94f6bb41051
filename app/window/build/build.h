/* Builds in the window: starting them, and the dialog's parts. */
#pragma once

#include "app/window/shell/window.h"
#include "core/build/build.h"

/* shell/build.c. A build waits its turn if another is running. */
void tarn_window_build(TarnWindow *window, const char *profile);
void tarn_window_build_on_save(TarnWindow *window); /* with each profile that asks for it */
char *tarn_window_build_folder(const TarnWindow *window, const TarnNode *profile); /* absolute */
char *tarn_window_usual_build_folder(const TarnWindow *window); /* as a profile holds it */

/* outlook.c: the current profile's map, its estimate, and what stands in its way. */
GtkWidget *tarn_build_outlook_new(TarnWindow *window);

/* size.c: the editor of the current profile's size. Setting it to 0 follows the world's. */
GtkWidget *tarn_build_size_new(TarnSession *session);
void tarn_build_set_size(TarnSession *session, int size);

/* map.c: the land with the region and the tiles on it. A drag chooses the region. */
GtkWidget *tarn_build_map_new(TarnSession *session);
void tarn_build_map_show(GtkWidget *map, const TarnPicture *heights);

/* numbers.c: what to type into the engine, for the last build into the current profile's folder. */
GtkWidget *tarn_build_numbers_new(TarnWindow *window);
