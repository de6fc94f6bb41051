/* For a node that selects or maps a range of values: what those values are. */
#include "app/window/inspector/inspector.h"

#include "app/window/inspector/field.h"
#include "app/window/inspector/slider.h"
#include "app/window/widgets.h"

#include <math.h>

static const TarnPicture *probed_values(const TarnSession *session)
{
    return session->probe && session->probed_node == session->wish.probe.node ? session->probe
                                                                              : NULL;
}

static void draw_histogram(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const TarnSession *session = data;
    const TarnPicture *values = probed_values(session);
    const TarnNode *node = tarn_session_active(session);
    const TarnParam *limits[2];
    tarn_rounded_box(cr, 0, 0, width, height, 4);
    cairo_clip(cr);
    tarn_set_colour(cr, 0x000000, 0.3);
    cairo_paint(cr);
    if (!values || !node || !tarn_node_range_params(node, limits) || values->high <= values->low)
        return;
    double ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = width * CLAMP((tarn_node_number(node, limits[i]->key) - values->low) /
                                    (values->high - values->low),
                                0, 1);
    tarn_set_colour(cr, TARN_INK, 0.3);
    tarn_draw_histogram(cr, values, values->low, values->high, width, height - 15);
    cairo_rectangle(cr, ends[0], 0, ends[1] - ends[0], height - 15);
    tarn_set_colour(cr, TARN_ACCENT, 0.4);
    cairo_fill(cr);
    for (int i = 0; i < 2; i++) {
        double step = pow(10, floor(log10(values->high - values->low)) - 2);
        g_autofree char *text = tarn_format_number(
            step * round((i ? values->high : values->low) / step) + 0.0, limits[i]->unit);
        tarn_set_colour(cr, TARN_INK, 0.65);
        tarn_draw_text(cr, text, i ? width - 4 : 4, height - 8, 10.5, i, 0);
    }
}

GtkWidget *tarn_range_histogram_new(TarnSession *session)
{
    return tarn_named(tarn_drawing(100, 62, draw_histogram, session),
                      _("The values, and the chosen range"));
}

/* Limits with no unit follow their input, so their sliders span what that holds. */
void tarn_range_fit_sliders(const TarnSession *session, const GPtrArray *fields)
{
    const TarnNode *node = tarn_session_active(session);
    const TarnPicture *values = probed_values(session);
    const TarnParam *limits[2];
    for (guint i = 0; values && node && tarn_node_range_params(node, limits) && i < fields->len;
         i++) {
        TarnParamField *field = fields->pdata[i];
        bool limit = field->param == limits[0] || field->param == limits[1];
        bool aloft = values->low > MAX(values->high / 2, 1); /* such as a plain at 400 m */
        if (field->param->type == TARN_PARAM_NUMBER && field->param->range[1] >= 1e7 &&
            (limit || g_str_has_prefix(field->param->key, "out_")))
            tarn_slider_set_span(field->controls[0],
                                 limit && aloft ? values->low : MIN(values->low, 0),
                                 values->high <= 1 ? 1 : values->high * (limit ? 1 : 2));
    }
}
