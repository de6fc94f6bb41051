/* Keeps tooltips and menus from outliving the window that they were placed for. */
#pragma once

#include <gtk/gtk.h>

void tarn_guard_popup(GtkWidget *native); /* once for each; it leaves a window as it is */
