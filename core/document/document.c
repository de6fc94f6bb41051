#include "core/document/document.h"

#include "core/base/new_file.h"
#include "core/document/merge.h"
#include "core/document/presence.h"
#include "core/document/project.h"
#include "core/graph/analysis.h"
#include "core/graph/edit.h"

enum { MAX_STEPS = 1000 };

typedef struct {
    TarnGraph *graph;
    char *label;
} Step;

struct TarnDocument {
    GArray *steps;
    int current;
    TarnGraph *saved; /* what needs no saving, and what a merge starts from; NULL if unknown */
    char *path;
    TarnPresence *presence;
    TarnKey file_stamp;

    bool in_gesture;
    Step gesture; /* the gesture's result so far, which joins the steps when it ends */

    TarnWorkingCopy *working_copy;
    GError *recovery_problem;

    TarnDocumentChanged changed;
    void *changed_data;
};

static void clear_step(void *data)
{
    Step *step = data;
    g_clear_pointer(&step->graph, tarn_graph_unref);
    g_clear_pointer(&step->label, g_free);
}

const TarnGraph *tarn_document_graph(const TarnDocument *document)
{
    return document->gesture.graph ? document->gesture.graph
                                   : g_array_index(document->steps, Step, document->current).graph;
}

bool tarn_document_is_unsaved(const TarnDocument *document)
{
    return tarn_document_graph(document) != document->saved;
}

static void announce(TarnDocument *document)
{
    if (!document->in_gesture) {
        g_clear_error(&document->recovery_problem);
        if (!document->working_copy)
            document->working_copy = tarn_working_copy_new(&document->recovery_problem);
        if (document->working_copy)
            tarn_working_copy_update(document->working_copy, tarn_document_graph(document),
                                     document->path, document->file_stamp,
                                     tarn_document_is_unsaved(document),
                                     &document->recovery_problem);
    }
    if (document->changed)
        document->changed(document->changed_data);
}

static void set_path(TarnDocument *document, const char *path)
{
    char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
    g_free(document->path);
    document->path = absolute;
    g_clear_pointer(&document->presence, tarn_presence_free);
    document->presence = absolute ? tarn_presence_new(absolute) : NULL;
}

static void set_saved(TarnDocument *document, const TarnGraph *saved, TarnKey file_stamp)
{
    g_clear_pointer(&document->saved, tarn_graph_unref);
    document->saved = saved ? tarn_graph_ref(saved) : NULL;
    document->file_stamp = file_stamp;
}

/* The project at path, with its links as they would be written in another folder. */
static TarnGraph *read_as_from(const char *path, const char *folder, GError **error)
{
    g_autoptr(TarnGraph) stored = tarn_project_read(path, error);
    if (!stored)
        return NULL;
    TarnGraph *graph = tarn_graph_copy(stored);
    tarn_edit_rebase(graph, folder);
    return tarn_graph_seal(graph);
}

static bool has_stamp(const char *path, TarnKey stamp)
{
    TarnKey found = tarn_file_stamp(path);
    return tarn_key_equal(&found, &stamp);
}

static TarnDocument *create(const TarnGraph *sealed, const char *path, TarnKey file_stamp,
                            const TarnGraph *saved)
{
    TarnDocument *document = g_new0(TarnDocument, 1);
    document->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(document->steps, clear_step);
    Step first = {tarn_graph_ref(sealed), g_strdup(_("Opened"))};
    g_array_append_val(document->steps, first);
    set_saved(document, saved, file_stamp);
    set_path(document, path);
    announce(document);
    return document;
}

TarnDocument *tarn_document_new(const TarnGraph *sealed)
{
    return create(sealed, NULL, (TarnKey){0}, sealed);
}

TarnDocument *tarn_document_open(const char *path, GError **error)
{
    TarnKey stamp = tarn_file_stamp(path);
    g_autoptr(TarnGraph) graph = tarn_project_read(path, error);
    return graph ? create(graph, path, stamp, graph) : NULL;
}

TarnDocument *tarn_document_recover(const TarnRecovery *recovery, GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_recovery_read(recovery, error);
    if (!graph)
        return NULL;
    const char *path = recovery->project_path;
    g_autoptr(TarnGraph) saved = path ? read_as_from(path, graph->folder, NULL) : NULL;
    TarnDocument *document = create(graph, path, recovery->file_stamp,
                                    saved && has_stamp(path, recovery->file_stamp) ? saved : NULL);
    if (!document->recovery_problem)
        tarn_recovery_discard(recovery);
    return document;
}

void tarn_document_free(TarnDocument *document)
{
    g_clear_pointer(&document->working_copy, tarn_working_copy_free);
    g_clear_error(&document->recovery_problem);
    g_clear_pointer(&document->presence, tarn_presence_free);
    g_clear_pointer(&document->saved, tarn_graph_unref);
    clear_step(&document->gesture);
    g_array_unref(document->steps);
    g_free(document->path);
    g_free(document);
}

void tarn_document_watch(TarnDocument *document, TarnDocumentChanged changed, void *data)
{
    document->changed = changed;
    document->changed_data = data;
}

const char *tarn_document_path(const TarnDocument *document)
{
    return document->path;
}

const char *tarn_document_recovery_problem(const TarnDocument *document)
{
    return document->recovery_problem ? document->recovery_problem->message : NULL;
}

TarnGraph *tarn_document_draft(const TarnDocument *document)
{
    return tarn_graph_copy(tarn_document_graph(document));
}

static void push(TarnDocument *document, Step step)
{
    if (tarn_graph_equal(step.graph, tarn_document_graph(document))) {
        clear_step(&step);
        return;
    }
    g_array_set_size(document->steps, (guint)document->current + 1);
    g_array_append_val(document->steps, step);
    if (document->steps->len > MAX_STEPS)
        g_array_remove_index(document->steps, 0);
    document->current = (int)document->steps->len - 1;
}

void tarn_document_commit(TarnDocument *document, TarnGraph *draft, const char *label)
{
    if (tarn_graph_equal(draft, tarn_document_graph(document)))
        return;
    Step step = {tarn_graph_ref(tarn_graph_seal(draft)), g_strdup(label)};
    if (document->in_gesture) {
        clear_step(&document->gesture);
        document->gesture = step;
    } else {
        push(document, step);
    }
    announce(document);
}

void tarn_document_begin_gesture(TarnDocument *document)
{
    tarn_document_end_gesture(document, true);
    document->in_gesture = true;
}

void tarn_document_end_gesture(TarnDocument *document, bool keep)
{
    if (!document->in_gesture)
        return;
    Step result = document->gesture;
    document->gesture = (Step){0};
    document->in_gesture = false;
    if (!result.graph)
        return;
    if (keep)
        push(document, result);
    else
        clear_step(&result);
    announce(document);
}

bool tarn_document_in_gesture(const TarnDocument *document)
{
    return document->in_gesture;
}

int tarn_document_step(const TarnDocument *document)
{
    return document->current;
}

int tarn_document_step_count(const TarnDocument *document)
{
    return (int)document->steps->len;
}

const char *tarn_document_step_label(const TarnDocument *document, int step)
{
    return g_array_index(document->steps, Step, step).label;
}

/* The last, in the order of evaluation, that the other graph lacks; or NULL. */
static const TarnNode *last_extra_node(const TarnGraph *graph, const TarnGraph *other)
{
    for (int place = tarn_graph_count(graph); place-- > 0;) {
        const TarnNode *node = tarn_graph_at(graph, graph->analysis->order[place]);
        if (!tarn_graph_find(other, node->id))
            return node;
    }
    return NULL;
}

const TarnNode *tarn_document_step_subject(const TarnDocument *document, int step)
{
    if (step == 0)
        return NULL;
    const TarnGraph *before = g_array_index(document->steps, Step, step - 1).graph;
    const TarnGraph *after = g_array_index(document->steps, Step, step).graph;
    const TarnNode *subject = last_extra_node(after, before);
    if (subject || (subject = last_extra_node(before, after)))
        return subject;
    for (int i = 0; i < tarn_graph_count(after); i++) {
        const TarnNode *node = tarn_graph_at(after, i);
        if (node == tarn_graph_find(before, node->id))
            continue;
        if (subject)
            return NULL;
        subject = node;
    }
    return subject;
}

void tarn_document_go_to_step(TarnDocument *document, int step)
{
    tarn_document_end_gesture(document, true);
    document->current = CLAMP(step, 0, tarn_document_step_count(document) - 1);
    announce(document);
}

bool tarn_document_save(TarnDocument *document, const char *path, GError **error)
{
    tarn_document_end_gesture(document, true);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(TarnGraph) rebased = tarn_document_draft(document);
    tarn_edit_rebase(rebased, folder);
    if (!tarn_project_write(rebased, absolute, error))
        return false;
    set_saved(document, tarn_document_graph(document), tarn_file_stamp(absolute));
    set_path(document, absolute);
    announce(document);
    return true;
}

bool tarn_document_changed_on_disk(const TarnDocument *document)
{
    if (!document->path || !g_file_test(document->path, G_FILE_TEST_EXISTS) ||
        has_stamp(document->path, document->file_stamp))
        return false;
    g_autoptr(TarnGraph) stored =
        document->saved ? read_as_from(document->path, document->saved->folder, NULL) : NULL;
    return !stored || !tarn_graph_equal(stored, document->saved);
}

bool tarn_document_can_take_changes(const TarnDocument *document)
{
    return document->path && document->saved;
}

bool tarn_document_take_changes(TarnDocument *document, int *conflicts, GError **error)
{
    g_assert(tarn_document_can_take_changes(document));
    tarn_document_end_gesture(document, true);
    const TarnGraph *ours = tarn_document_graph(document);
    TarnKey stamp = tarn_file_stamp(document->path);
    g_autoptr(TarnGraph) theirs = read_as_from(document->path, ours->folder, error);
    if (!theirs)
        return false;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    push(document, (Step){tarn_document_is_unsaved(document)
                              ? tarn_merge(document->saved, ours, theirs, lines)
                              : tarn_graph_ref(theirs),
                          g_strdup(_("Take the file's changes"))});
    const TarnGraph *merged = tarn_document_graph(document);
    set_saved(document, tarn_graph_equal(merged, theirs) ? merged : theirs, stamp);
    *conflicts = (int)lines->len;
    announce(document);
    return true;
}

bool tarn_document_is_open_elsewhere(const TarnDocument *document)
{
    return document->presence && tarn_presence_has_company(document->presence);
}
