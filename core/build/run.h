/* Private to builds: one terrain into one folder, or one shard's share of that. */
#pragma once

#include "core/build/build.h"
#include "core/build/contents.h"

typedef struct BuildRun BuildRun;

/* The snapshot and the order's profile and cache must outlive it. seeds goes into the manifest, and
 * may be NULL. */
BuildRun *build_run_new(const TarnSnapshot *snapshot, const TarnBuildOrder *order, GVariant *seeds,
                        GError **error);
void build_run_free(BuildRun *run);

bool build_run_step(BuildRun *run, TarnEngine *engine, const TarnRequest *options, GError **error);
bool build_run_is_over(const BuildRun *run);
bool build_run_is_waiting(const BuildRun *run);
GVariant *build_run_manifest(const BuildRun *run);

/* manifest.c, once every task has its receipt, and note.c. */
GVariant *manifest_new(const Contents *contents, GVariant *seeds);
char *note_print(GVariant *manifest);
extern const char *const note_file_name;
