/* Open projects, as the window holds them. */
#pragma once

#include "tests/support.h"

#include "core/document/document.h"

static inline TarnDocument *open_document(const char *path)
{
    g_autoptr(GError) error = NULL;
    TarnDocument *document = tarn_document_open(path, &error);
    assert_no_error(error);
    assert_null(tarn_document_recovery_problem(document));
    return document;
}

static inline void assign(TarnDocument *document, const char *assignment)
{
    g_autoptr(TarnGraph) draft = tarn_document_draft(document);
    assert_true(tarn_edit_assign(draft, assignment, NULL));
    tarn_document_commit(document, draft, "Change");
}
