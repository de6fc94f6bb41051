/* Keeps GTK from losing a quick click while the window is busy. */
#pragma once

#include <gtk/gtk.h>

void tarn_keep_clicks(GtkWidget *native); /* once for each window or popover */
