/* The working copy of an open project, in the user's state folder. It follows every edit, and a
 * clean close removes it, so one that no process holds is work that a crash left behind. */
#pragma once

#include "core/graph/graph.h"

typedef struct TarnWorkingCopy TarnWorkingCopy;

TarnWorkingCopy *tarn_working_copy_new(GError **error);

/* path is the project's own file, or NULL if it has none yet; file_stamp is how that stood when it
 * was last read or saved. */
bool tarn_working_copy_update(TarnWorkingCopy *copy, const TarnGraph *sealed, const char *path,
                              TarnKey file_stamp, bool unsaved, GError **error);
void tarn_working_copy_free(TarnWorkingCopy *copy); /* removes it from the disk */

typedef struct {
    char *folder;       /* of the working copy */
    char *project_path; /* or NULL */
    int64_t changed_at; /* Unix time */
    int lock;           /* held, so that no other window offers the same work */
    TarnKey file_stamp; /* of the project's file that the work started from */
} TarnRecovery;

/* Unsaved work left by processes that have ended, newest first. */
GPtrArray *tarn_recovery_list(void);
TarnGraph *tarn_recovery_read(const TarnRecovery *recovery, GError **error); /* sealed */
void tarn_recovery_discard(const TarnRecovery *recovery);
