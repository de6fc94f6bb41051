/* A page of the manual as widgets. */
#pragma once

#include "app/window/help/manual.h"
#include "app/window/widgets.h"

/* follow gets data and the address of a link that is clicked. */
GtkWidget *tarn_page_new(const TarnTopic *topic, TarnChosen follow, void *data);

GtkWidget *tarn_page_heading(GtkWidget *page, const char *anchor); /* or NULL */
