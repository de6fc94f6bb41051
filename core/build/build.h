/* Writing every output and the manifest. A build goes in steps, so that the window's evaluator can
 * set it aside for a preview. No file takes its final name until all are whole. */
#pragma once

#include "core/eval/engine.h"

typedef struct TarnBuild TarnBuild;

/* Checks the project and the folder, which it creates. The snapshot must outlive the build. */
TarnBuild *tarn_build_new(const TarnSnapshot *snapshot, const char *folder, TarnGrid grid,
                          GError **error);
void tarn_build_free(TarnBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBuild, tarn_build_free)

/* Uses options' tile and progress. After a cancel it may be called again. */
bool tarn_build_step(TarnBuild *build, TarnEngine *engine, const TarnRequest *options,
                     GError **error);

/* NULL until the build is done. Borrowed. */
GVariant *tarn_build_manifest(const TarnBuild *build);
