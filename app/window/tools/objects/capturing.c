/* The evaluator's thread reads the box, and the result becomes one edit. */
#include "app/window/tools/objects/placer.h"

#include "app/window/tools/errand.h"
#include "core/objects/capture.h"

static void *take(const Errand *errand, GError **error)
{
    return tarn_capture_take(errand->engine, errand->shelf, errand->graph, errand->port.node,
                             errand->box, errand->options, error);
}

static void on_taken(Errand *errand)
{
    Placer *self = errand->owner;
    TarnSession *session = errand->session;
    const TarnCapture *capture = errand->result;
    if (errand->interrupted) {
        tarn_errand_start(errand);
        return;
    }
    g_clear_object(&self->capturing);
    if (!capture) {
        tarn_session_notify(session, "%s", errand->error->message);
        placer_changed(self);
        return;
    }
    self->mode = PLACER_SELECT;
    TarnEdit edit = tarn_session_edit(session, _("Capture ground"));
    const char *asset = tarn_edit_add_capture(edit.graph, capture, self->selection, &edit.error);
    if (asset) {
        g_variant_unref(self->chosen);
        self->chosen =
            g_variant_ref_sink(tarn_object_with(NULL, "prefab", g_variant_new_string(asset)));
        tarn_session_notify(session, _("Captured as “%s”. Drag it, or place more of it."),
                            tarn_node_title(tarn_graph_find(edit.graph, asset)));
    }
    placer_finish(self, &edit);
}

void placer_capture(Placer *self)
{
    static const ErrandType capturing = {take, (GDestroyNotify)tarn_capture_free, on_taken};
    self->capturing = g_cancellable_new();
    tarn_errand_start(&(Errand){&capturing,
                                self->tool.session,
                                self,
                                {self->node},
                                .box = self->box,
                                .called_off = self->capturing});
}

void placer_stop_capturing(Placer *self)
{
    g_cancellable_cancel(self->capturing);
    g_clear_object(&self->capturing);
}
