/* Writing every output and the manifest, for a profile. A build goes in steps, so that the window's
 * evaluator can set it aside for a preview. No file takes its final name until all are whole, and
 * a build that is cut short goes on where it stopped when it is run again. */
#pragma once

#include "core/build/profile.h"
#include "core/eval/engine.h"

typedef struct {
    const TarnNode *profile; /* sealed; NULL means the defaults */
    const char *folder;
    int shard, shards; /* its share, out of this many; 0 means all of it */
    const char
        *cache;    /* a folder for the global stages; NULL means scratch for shards, else none */
    bool prepares; /* only runs the global stages, into that cache */
    bool recalls_range; /* a kept range that the profile lacks is taken from the folder's last build
                         */
} TarnBuildOrder;

typedef struct TarnBuild TarnBuild;

/* Checks the project and the folder, which it creates. The shelf must outlive the build. */
TarnBuild *tarn_build_begin(const TarnGraph *sealed, TarnShelf *shelf, const TarnBuildOrder *order,
                            GError **error);
void tarn_build_free(TarnBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBuild, tarn_build_free)

/* Uses options' tile and progress. After a cancel it may be called again. */
bool tarn_build_step(TarnBuild *build, TarnEngine *engine, const TarnRequest *options,
                     GError **error);
bool tarn_build_is_over(const TarnBuild *build);
bool tarn_build_is_waiting(const TarnBuild *build); /* for another one in the same folder */

/* NULL until it is over, and for a shard that was not the last. Of seed variations, the first's.
 * Borrowed. */
GVariant *tarn_build_manifest(const TarnBuild *build);

typedef struct {
    double seconds;
    uint64_t device_bytes, host_bytes;
    uint64_t disk_bytes, scratch_bytes; /* the files; and what more is needed on the way */
    int files;
    bool has_shapes; /* whose files are not known until they are made */
    char *warnings;  /* a line each, or "" */
} TarnEstimate;

/* For a build with nothing cached. It fails where the build would, and evaluates nothing. */
bool tarn_build_estimate(const TarnSnapshot *snapshot, const TarnNode *profile, TarnEngine *engine,
                         TarnEstimate *estimate, GError **error);
char *tarn_estimate_print(const TarnEstimate *estimate); /* on one line, without the warnings */

char *tarn_build_manifest_path(const char *folder, const TarnNode *profile);
GVariant *tarn_manifest_read(const char *path); /* NULL unless it is a build's manifest */

/* Something to type into the engine. */
typedef struct {
    char *label, *value;
} TarnEngineNumber;

GArray *tarn_manifest_numbers(GVariant *manifest);
