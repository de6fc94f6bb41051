/* An open project: its history of graphs, its file and its working copy. Main thread only.
 *
 *     g_autoptr(TarnGraph) draft = tarn_document_draft(document);
 *     if (tarn_edit_connect(draft, ..., &error))
 *         tarn_document_commit(document, draft, _("Connect"));
 */
#pragma once

#include "core/document/recovery.h"

typedef struct TarnDocument TarnDocument;

/* Called when the graph, the history or the saved state has changed. */
typedef void (*TarnDocumentChanged)(void *data);

TarnDocument *tarn_document_new(const TarnGraph *sealed); /* with no file yet */
TarnDocument *tarn_document_open(const char *path, GError **error);
TarnDocument *tarn_document_recover(const TarnRecovery *recovery, GError **error);
void tarn_document_free(TarnDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnDocument, tarn_document_free)

void tarn_document_watch(TarnDocument *document, TarnDocumentChanged changed, void *data);

const TarnGraph *tarn_document_graph(const TarnDocument *document);
const char *tarn_document_path(const TarnDocument *document); /* absolute, or NULL */
bool tarn_document_is_unsaved(const TarnDocument *document);

/* Why edits are not reaching the working copy, or NULL while they are. */
const char *tarn_document_recovery_problem(const TarnDocument *document);

TarnGraph *tarn_document_draft(const TarnDocument *document);

/* Seals the draft and makes it one undo step, unless it changes nothing. */
void tarn_document_commit(TarnDocument *document, TarnGraph *draft, const char *label);

/* All commits between these make one step. Without keep, they are taken back. */
void tarn_document_begin_gesture(TarnDocument *document);
void tarn_document_end_gesture(TarnDocument *document, bool keep);
bool tarn_document_in_gesture(const TarnDocument *document);

/* Step 0 is the project as it was opened. Undo goes to the step before the current one. */
int tarn_document_step(const TarnDocument *document);
int tarn_document_step_count(const TarnDocument *document);
const char *tarn_document_step_label(const TarnDocument *document, int step);

/* The node that a step added or removed, or the only one that it changed; else NULL. */
const TarnNode *tarn_document_step_subject(const TarnDocument *document, int step);

void tarn_document_go_to_step(TarnDocument *document, int step); /* clamped */

/* Linked files stay linked when path is in another folder. */
bool tarn_document_save(TarnDocument *document, const char *path, GError **error);

/* Whether something else has changed the file since it was opened or saved here. It reads the file
 * if that has been written, since it may still hold the same project. */
bool tarn_document_changed_on_disk(const TarnDocument *document);

/* Merges those changes with the ones made here, as one undo step, and counts the conflicts. It
 * cannot if this is recovered work whose file had changed by then. */
bool tarn_document_can_take_changes(const TarnDocument *document);
bool tarn_document_take_changes(TarnDocument *document, int *conflicts, GError **error);

bool tarn_document_is_open_elsewhere(const TarnDocument *document);
