#pragma once

#include "app/window/session.h"

/* Adds to the active node's title row the button that freezes its viewed output into paint. */
void tarn_freezing_add(TarnSession *session, GtkWidget *title);
