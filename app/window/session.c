#include "app/window/session.h"

#include "core/objects/columns.h"

#include "app/window/preferences.h"
#include "app/window/widgets.h"
#include "core/eval/lock.h"
#include "core/graph/size.h"

G_DEFINE_FINAL_TYPE(TarnSession, tarn_session, G_TYPE_OBJECT)

static void emit(TarnSession *self, const char *signal)
{
    g_signal_emit_by_name(self, signal);
}

void tarn_session_connect_while(TarnSession *self, const char *signal, GCallback function,
                                void *data, GtkWidget *widget)
{
    GClosure *closure = g_cclosure_new_swap(function, data, NULL);
    g_object_watch_closure(G_OBJECT(widget), closure);
    g_signal_connect_closure(self, signal, closure, FALSE);
}

void tarn_session_notify(TarnSession *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_signal_emit_by_name(self, "notice", text);
}

const TarnNode *tarn_session_active(const TarnSession *self)
{
    return self->selection->len
               ? tarn_graph_find(self->graph, self->selection->pdata[self->selection->len - 1])
               : NULL;
}

const char *tarn_session_result_of(const TarnSession *self, const char *id)
{
    const TarnNode *node = tarn_graph_find(self->graph, id);
    if (!node || tarn_node_structure(node) != TARN_STRUCTURE_GROUP)
        return id;
    g_autoptr(GPtrArray) outputs =
        tarn_group_ports(self->graph, node->id, TARN_STRUCTURE_GROUP_OUTPUT);
    return outputs->len ? ((TarnNode *)outputs->pdata[0])->id : id;
}

bool tarn_node_range_params(const TarnNode *node, const TarnParam *limits[2])
{
    limits[0] = limits[1] = NULL;
    for (int i = 0;
         node->type && node->type->role != TARN_ROLE_GENERATOR && i < node->type->own_param_count;
         i++) {
        const TarnParam *param = &node->type->params[i];
        const char *key = g_str_has_prefix(param->key, "in_") ? param->key + 3 : param->key;
        int end = g_str_has_prefix(key, "low") ? 0 : g_str_has_prefix(key, "high") ? 1 : -1;
        if (end >= 0 && !limits[end] && param->type == TARN_PARAM_NUMBER)
            limits[end] = param;
    }
    return limits[0] && limits[1];
}

static bool has_paths(const TarnNode *node)
{
    for (int i = 1; i < node->type->output_count; i++)
        if (node->type->outputs[i].type == TARN_DATA_PATHS)
            return true;
    return false;
}

/* What a node's range applies to: its own measure if it has one, else its input. */
static TarnPortName probe_of(const TarnNode *node)
{
    const TarnParam *limits[2];
    bool ranged = node && tarn_node_range_params(node, limits);
    if (!ranged &&
        !(node && tarn_node_is_layer(node) && (has_paths(node) || tarn_node_is_stamp(node))))
        return (TarnPortName){0};
    if (ranged && node->type->output_count > 1 &&
        node->type->outputs[1].meaning == TARN_MEANS_MEASURE)
        return (TarnPortName){node->id, node->type->outputs[1].key};
    const TarnLink *link = tarn_node_link(node, tarn_edit_through_port(node->type));
    return link ? (TarnPortName){link->from, link->from_port} : (TarnPortName){0};
}

void tarn_session_refresh(TarnSession *self)
{
    if (!self->evaluator || !self->graph)
        return;
    const TarnNode *active = tarn_session_active(self);
    TarnWish *wish = &self->wish;
    wish->view.port = self->pin.node || !active
                          ? self->pin
                          : (TarnPortName){tarn_session_result_of(self, active->id), self->output};
    wish->view.solo = self->solo;
    wish->view.edited = active ? active->id : NULL;
    wish->probe = probe_of(active);
    g_autoptr(TarnGraph) shown = tarn_graph_ref(self->graph);
    const TarnNode *soloed = self->solo ? tarn_graph_find(shown, self->pin.node) : NULL;
    if (soloed && tarn_node_is_layer(soloed) && soloed->type->role != TARN_ROLE_FILTER) {
        tarn_graph_unref(shown);
        shown = tarn_graph_copy(self->graph);
        tarn_edit_disconnect(shown, soloed->id, "in");
    }
    tarn_evaluator_show(self->evaluator, tarn_graph_seal(shown), wish);
    emit(self, "work-started");
}

static gboolean reload_files(void *data)
{
    TarnSession *self = data;
    self->reload_timer = 0;
    tarn_session_refresh(self);
    return G_SOURCE_REMOVE;
}

/* Waits until the other program has finished writing. */
static void on_file_changed(TarnSession *self)
{
    g_clear_handle_id(&self->reload_timer, g_source_remove);
    self->reload_timer = g_timeout_add(400, reload_files, self);
}

static void monitor_files(TarnSession *self)
{
    g_autoptr(GArray) files = tarn_graph_linked_files(self->graph);
    TarnKey key = tarn_key_add(tarn_key_add_text((TarnKey){0}, self->graph->folder), files->data,
                               files->len * sizeof(TarnLinkedFile));
    if (tarn_key_equal(&key, &self->monitored))
        return;
    self->monitored = key;
    g_ptr_array_set_size(self->monitors, 0);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path =
            tarn_graph_resolve_path(self->graph, g_array_index(files, TarnLinkedFile, i).path);
        g_autoptr(GFile) file = g_file_new_for_path(path);
        GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
        if (!monitor)
            continue;
        g_signal_connect_object(monitor, "changed", G_CALLBACK(on_file_changed), self,
                                G_CONNECT_SWAPPED);
        g_ptr_array_add(self->monitors, monitor);
    }
}

/* Returns whether anything was forgotten. */
static bool forget_removed_nodes(TarnSession *self)
{
    guint selected = self->selection->len;
    for (guint i = selected; i-- > 0;)
        if (!tarn_graph_find(self->graph, self->selection->pdata[i]))
            g_ptr_array_remove_index(self->selection, i);
    bool lost_pin = self->pin.node && !tarn_graph_find(self->graph, self->pin.node);
    bool lost_scope = self->scope && !tarn_graph_find(self->graph, self->scope);
    if (lost_pin) {
        self->pin = (TarnPortName){0};
        self->solo = false;
    }
    if (lost_scope)
        self->scope = NULL;
    if (selected != self->selection->len)
        self->output = NULL;
    return lost_pin || lost_scope || selected != self->selection->len;
}

static void on_document_changed(void *data)
{
    TarnSession *self = data;
    g_autoptr(TarnLayers) old = self->layers; /* panels point into it until they hear */
    self->graph = tarn_document_graph(self->document);
    self->layers = tarn_layers_new(self->graph);
    bool forgot = forget_removed_nodes(self);
    if (!self->wish.dragging) /* it reads every row of every table */
        monitor_files(self);
    if (!old || old->graph != self->graph)
        tarn_session_refresh(self);
    emit(self, "graph-changed");
    if (forgot)
        emit(self, "selection-changed");
}

/* Whoever chose a small preview has a slow machine, and wants it in the next project too. */
static int first_preview_size(const TarnWorld *world)
{
    enum { USUAL = 1025, MOST_AS_BUILT = 1300 };
    int built = tarn_grid_longer(world->samples);
    int chosen = tarn_preference_number("preview");
    if (chosen == 129 || chosen == 257 || chosen == 513)
        return MIN(built, chosen);
    return built <= MOST_AS_BUILT ? built : USUAL;
}

static void empty_table(GHashTable **table)
{
    g_hash_table_unref(*table);
    *table = g_hash_table_new(NULL, NULL);
}

/* Two projects may well use the same ids, so all of it goes, with what is still on its way. */
static void forget_results(TarnSession *self)
{
    if (self->evaluator)
        tarn_evaluator_forget(self->evaluator);
    g_clear_pointer(&self->scene, tarn_scene_unref);
    g_clear_pointer(&self->detail, tarn_scene_unref);
    g_clear_pointer(&self->probe, tarn_picture_unref);
    self->probed_node = NULL;
    empty_table(&self->problems);
    empty_table(&self->resources);
    empty_table(&self->notes);
    g_hash_table_remove_all(self->times);
    g_hash_table_remove_all(self->thumbnails);
}

void tarn_session_set_document(TarnSession *self, TarnDocument *document)
{
    g_autoptr(TarnDocument) old = self->document;
    self->document = document;
    g_ptr_array_set_size(self->selection, 0);
    self->scope = self->output = NULL;
    self->pin = (TarnPortName){0};
    self->solo = false;
    self->wish.detail = (TarnRect){0};
    self->wish.lock = NULL;
    self->wish.size = first_preview_size(&tarn_document_graph(document)->world);
    forget_results(self);
    tarn_document_watch(document, on_document_changed, self);
    on_document_changed(self);
    emit(self, "selection-changed");
    emit(self, "opened");
}

static void take_scene(TarnSession *self, const TarnEvent *event)
{
    g_autoptr(TarnScene) old = self->scene;
    const TarnScene *old_detail = self->detail;
    self->scene = tarn_scene_ref(event->scene);
    bool outdated =
        !event->detailed && (!old || !tarn_picture_equal(old->height, self->scene->height) ||
                             !tarn_picture_equal(old->paint, self->scene->paint));
    if (outdated || tarn_rect_is_empty(self->wish.detail))
        g_clear_pointer(&self->detail, tarn_scene_unref);
    /* Moving a node on the canvas, say, yields the same scene again: no need to draw that. */
    if (old && !self->failure && self->detail == old_detail &&
        tarn_scene_looks_like(old, self->scene))
        return;
    g_clear_pointer(&self->failure, g_free);
    self->latency_ms = event->ms;
    GHashTableIter times;
    void *id = NULL;
    void *ms = NULL;
    g_hash_table_iter_init(&times, event->table);
    while (g_hash_table_iter_next(&times, &id, &ms))
        g_hash_table_insert(self->times, id, g_memdup2(ms, sizeof(double)));
    emit(self, "scene-changed");
}

static void take_lock(TarnSession *self, const TarnEvent *event)
{
    if (self->wish.lock != event->node)
        return;
    self->wish.lock = NULL;
    TarnEdit edit = tarn_session_edit(self, _("Lock a result"));
    if (event->blobs)
        tarn_edit_lock_result(edit.graph, event->node, event->blobs);
    else
        tarn_fail(&edit.error, "%s", event->text);
    if (tarn_edit_finish(&edit))
        tarn_session_notify(self, _("The result is locked."));
}

static void on_event(const TarnEvent *event, void *data)
{
    TarnSession *self = data;
    switch (event->kind) {
    case TARN_EVENT_DEVICE:
    case TARN_EVENT_FAILURE: {
        char **text = event->kind == TARN_EVENT_DEVICE ? &self->device_name : &self->failure;
        g_free(*text);
        *text = g_strdup(event->text);
        emit(self, "scene-changed");
        break;
    }
    case TARN_EVENT_PROBLEMS:
    case TARN_EVENT_LOADED:
    case TARN_EVENT_NOTES: {
        GHashTable **table = event->kind == TARN_EVENT_PROBLEMS ? &self->problems
                             : event->kind == TARN_EVENT_LOADED ? &self->resources
                                                                : &self->notes;
        g_hash_table_unref(*table);
        *table = g_hash_table_ref(event->table);
        break;
    }
    case TARN_EVENT_SCENE:
        take_scene(self, event);
        break;
    case TARN_EVENT_DETAIL:
        g_clear_pointer(&self->detail, tarn_scene_unref);
        self->detail = tarn_scene_ref(event->scene);
        emit(self, "scene-changed");
        break;
    case TARN_EVENT_PROBE:
        g_clear_pointer(&self->probe, tarn_picture_unref);
        self->probe = tarn_picture_ref(event->picture);
        self->probed_node = event->node;
        break;
    case TARN_EVENT_THUMBNAIL:
        g_hash_table_insert(self->thumbnails, (char *)event->node,
                            tarn_surface_new(event->picture));
        break;
    case TARN_EVENT_LOCKED:
        take_lock(self, event);
        break;
    case TARN_EVENT_BUILT:
        g_signal_emit_by_name(self, "built", event->manifest, event->text);
        break;
    }
    emit(self, "results-changed");
}

void tarn_session_restart_evaluator(TarnSession *self)
{
    g_clear_pointer(&self->evaluator, tarn_evaluator_free);
    g_autofree char *device = tarn_preference_text("device");
    TarnGpuOptions options = {*device ? device : NULL,
                              (uint64_t)MAX(tarn_preference_number("memory_mib"), 0) << 20};
    self->evaluator = tarn_evaluator_new(&options, on_event, self);
    tarn_session_refresh(self);
}

const char *tarn_session_problem(const TarnSession *self, const char *id)
{
    return g_hash_table_lookup(self->problems, id);
}

const TarnNote *tarn_session_warning(const TarnSession *self, const char *id)
{
    const GArray *notes = g_hash_table_lookup(self->notes, id);
    for (guint i = 0; notes && i < notes->len; i++)
        if (g_array_index(notes, TarnNote, i).warning)
            return &g_array_index(notes, TarnNote, i);
    return NULL;
}

cairo_surface_t *tarn_session_thumbnail(const TarnSession *self, const char *id)
{
    id = tarn_session_result_of(self, id);
    return tarn_session_problem(self, id) ? NULL : g_hash_table_lookup(self->thumbnails, id);
}

TarnEdit tarn_session_edit(TarnSession *self, const char *label)
{
    return (TarnEdit){self, label, tarn_document_draft(self->document)};
}

bool tarn_edit_finish(TarnEdit *edit)
{
    g_autoptr(TarnGraph) graph = edit->graph;
    if (!edit->error && tarn_graph_check_size(graph, &edit->error) &&
        tarn_edit_check_locks(edit->session->graph, graph, &edit->error)) {
        tarn_document_commit(edit->session->document, graph, edit->label);
        return true;
    }
    tarn_session_notify(edit->session, "%s", edit->error->message);
    g_clear_error(&edit->error);
    return false;
}

void tarn_edit_finish_and_select(TarnEdit *edit, const char *id)
{
    if (tarn_edit_finish(edit))
        tarn_session_select(edit->session, id);
}

void tarn_session_begin_gesture(TarnSession *self)
{
    tarn_document_begin_gesture(self->document);
    self->wish.dragging = true;
}

void tarn_session_end_gesture(TarnSession *self, bool keep)
{
    self->wish.dragging = false;
    tarn_document_end_gesture(self->document, keep);
}

void tarn_session_set_param(TarnSession *self, const char *id, const TarnParam *param,
                            GVariant *value)
{
    g_autofree char *label = g_strdup_printf(_("Change %s"), _(param->label));
    TarnEdit edit = tarn_session_edit(self, label);
    tarn_edit_set_param(edit.graph, id, param->key, value, &edit.error);
    tarn_edit_finish(&edit);
}

static void view_changed(TarnSession *self)
{
    tarn_session_refresh(self);
    emit(self, "selection-changed");
}

bool tarn_session_is_selected(const TarnSession *self, const char *id)
{
    return g_ptr_array_find(self->selection, id, NULL);
}

void tarn_session_select_many(TarnSession *self, const GPtrArray *ids)
{
    if (ids->len == self->selection->len &&
        (!ids->len || memcmp(ids->pdata, self->selection->pdata, ids->len * sizeof(void *)) == 0))
        return;
    g_ptr_array_set_size(self->selection, 0);
    for (guint i = 0; i < ids->len; i++)
        g_ptr_array_add(self->selection, (char *)g_intern_string(ids->pdata[i]));
    self->output = NULL;
    view_changed(self);
}

void tarn_session_select(TarnSession *self, const char *id)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    if (id)
        g_ptr_array_add(ids, (char *)id);
    tarn_session_select_many(self, ids);
}

void tarn_session_toggle_selected(TarnSession *self, const char *id)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_copy(self->selection, NULL, NULL);
    if (!g_ptr_array_remove(ids, (char *)id))
        g_ptr_array_add(ids, (char *)id);
    tarn_session_select_many(self, ids);
}

void tarn_session_enter(TarnSession *self, const char *scope)
{
    self->scope = scope;
    emit(self, "selection-changed");
}

void tarn_session_view_output(TarnSession *self, const char *port)
{
    self->output = port;
    if (tarn_session_active(self) && self->pin.node == tarn_session_active(self)->id)
        self->pin.port = port;
    view_changed(self);
}

void tarn_session_pin(TarnSession *self, const char *id, bool solo)
{
    const TarnNode *active = tarn_session_active(self);
    self->pin = (TarnPortName){tarn_session_result_of(self, id),
                               active && active->id == id ? self->output : NULL};
    self->solo = id && solo;
    view_changed(self);
}

static void clear_owned(void *data, GObject *gone)
{
    void **block = data;
    if (block[0])
        ((GDestroyNotify)block[0])(block + 2);
    g_free(block);
}

void *tarn_session_own(TarnSession *self, size_t size, GDestroyNotify clear)
{
    void **block = g_malloc0(size + 2 * sizeof(void *));
    block[0] = (void *)clear;
    g_object_weak_ref(G_OBJECT(self), clear_owned, block);
    return block + 2;
}

void tarn_session_close(TarnSession *self)
{
    g_clear_pointer(&self->evaluator, tarn_evaluator_free);
    g_clear_handle_id(&self->reload_timer, g_source_remove);
    g_ptr_array_set_size(self->monitors, 0);
    g_clear_pointer(&self->document, tarn_document_free);
}

static void tarn_session_finalize(GObject *object)
{
    TarnSession *self = TARN_SESSION(object);
    tarn_session_close(self);
    g_clear_pointer(&self->layers, tarn_layers_free);
    g_clear_pointer(&self->scene, tarn_scene_unref);
    g_clear_pointer(&self->detail, tarn_scene_unref);
    g_clear_pointer(&self->probe, tarn_picture_unref);
    g_ptr_array_unref(self->selection);
    g_ptr_array_unref(self->monitors);
    g_hash_table_unref(self->problems);
    g_hash_table_unref(self->notes);
    g_hash_table_unref(self->resources);
    g_hash_table_unref(self->times);
    g_hash_table_unref(self->thumbnails);
    g_free(self->device_name);
    g_free(self->failure);
    G_OBJECT_CLASS(tarn_session_parent_class)->finalize(object);
}

static void tarn_session_class_init(TarnSessionClass *class)
{
    static const char *const plain[] = {"opened",        "graph-changed",   "selection-changed",
                                        "scene-changed", "results-changed", "work-started"};
    G_OBJECT_CLASS(class)->finalize = tarn_session_finalize;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        g_signal_new(plain[i], TARN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 0);
    g_signal_new("notice", TARN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
    g_signal_new("built", TARN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_POINTER, G_TYPE_STRING);
}

static void tarn_session_init(TarnSession *self)
{
    self->selection = g_ptr_array_new();
    self->monitors = g_ptr_array_new_with_free_func(g_object_unref);
    self->problems = g_hash_table_new(NULL, NULL);
    self->resources = g_hash_table_new(NULL, NULL);
    self->notes = g_hash_table_new(NULL, NULL);
    self->times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->thumbnails =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cairo_surface_destroy);
    self->wish.view = TARN_USUAL_VIEW;
    self->wish.view.forgiving = true;
}

TarnSession *tarn_session_new(void)
{
    TarnSession *self = g_object_new(TARN_TYPE_SESSION, NULL);
    g_autoptr(TarnGraph) empty = tarn_graph_seal(tarn_graph_new());
    tarn_session_set_document(self, tarn_document_new(empty));
    tarn_session_restart_evaluator(self);
    return self;
}
