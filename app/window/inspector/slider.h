/* A number as a bar: drag it (finely with Shift), click it to type, or use the arrow keys.
 * Backspace, or a click with Ctrl, restores the default. */
#pragma once

#include "app/window/session.h"

/* value is NAN to restore the default. */
typedef void (*TarnSliderChanged)(void *data, double value);

/* param must outlive it. Each drag is one gesture of the session. */
GtkWidget *tarn_slider_new(TarnSession *session, const TarnParam *param, TarnSliderChanged changed,
                           void *data);
void tarn_slider_set_value(GtkWidget *slider, double value);

/* Narrows the bar to what the input's values span. */
void tarn_slider_set_span(GtkWidget *slider, double low, double high);
