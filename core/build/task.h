/* Private to builds: making one task's files from blocks in scratch. It runs on any thread. */
#pragma once

#include "core/build/blocks.h"
#include "core/build/delivery.h"

typedef struct {
    const Contents *contents;
    const Scratch *scratch;
    const Task *task;
    const TarnShapes *shapes; /* for a task of shapes */
    Delivery *delivery;
    const int *stopping; /* atomic */
    int *samples_done;   /* atomic, in units of TASK_PROGRESS_UNIT */
} Making;

enum { TASK_PROGRESS_UNIT = 1 << 12 };

/* Reads one of the item's maps, in its sheet's samples. Fails as cancelled if the build stops. */
void *making_read(const Making *making, int which, TarnRect rect, GError **error);

/* The name of one of the task's files. */
static inline char *making_name(const Making *making, const char *part, const char *ending)
{
    return item_file_name(making->contents, making->task->item, making->task->tile, part, ending);
}

bool make_raster(const Making *making, GError **error);   /* make_raster.c */
bool make_mesh(const Making *making, GError **error);     /* make_mesh.c */
bool make_backdrop(const Making *making, GError **error); /* likewise */
bool make_shapes(const Making *making, GError **error);   /* make_shapes.c */

/* The parts of a mesh's receipt: one for each level of detail, and then the collision mesh's. */
enum { MOST_LODS = 8 };
extern const char *const mesh_parts[MOST_LODS + 1];
double mesh_error_m(const TarnNode *profile, int level);
