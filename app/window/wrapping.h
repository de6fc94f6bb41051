/* A row whose children go on in the next line when it is too narrow. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *tarn_wrapping_row(void); /* a GtkBox */
