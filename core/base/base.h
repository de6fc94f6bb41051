/* What every part of Tarn uses: errors, translation and the installed files' whereabouts. */
#pragma once

#include <glib.h>
#include <glib/gi18n-lib.h>
#include <stdbool.h>
#include <stdint.h>

#define TARN_ERROR (tarn_error_quark())
GQuark tarn_error_quark(void);

typedef enum { TARN_ERROR_FAILED, TARN_ERROR_CANCELLED } TarnError;

/* Sets a TARN_ERROR_FAILED and returns false. */
bool tarn_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets up the locale and translations. Numbers stay in the C locale. */
void tarn_base_init(void);

typedef enum { TARN_FOLDER_MODULES, TARN_FOLDER_PROJECTS, TARN_FOLDER_LOCALE } TarnFolder;

/* A folder of the program's own files, found relative to the executable. */
char *tarn_installed_folder(TarnFolder folder);

/* A symbol of a module that is built in core/AREA/modules; or NULL, and g_module_error says why. */
void *tarn_module_find(const char *area, const char *file, const char *symbol);

/* path as seen from folder. Both are absolute. */
char *tarn_path_relative_to(const char *path, const char *folder);
char *tarn_path_folder(const char *path);                        /* absolute */
bool tarn_path_has_ending(const char *path, const char *ending); /* in any case */

/* A file's name without its folder and endings. */
char *tarn_path_stem(const char *path);

static inline double tarn_now_ms(void)
{
    return (double)g_get_monotonic_time() / 1000;
}
