/* A binary glTF file. Its data is spooled to disk, since the JSON that describes it comes first. */
#pragma once

#include "core/base/new_file.h"

#include <stdio.h>

typedef enum {
    GLB_ROOTS, /* the scene's nodes */
    GLB_EXTENSIONS,
    GLB_NODES,
    GLB_MESHES,
    GLB_SKINS,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_LIST_COUNT
} GlbList;

enum { GLB_BYTE = 5121, GLB_SHORT = 5123, GLB_INT = 5125, GLB_FLOAT = 5126 }; /* unsigned */
enum { GLB_VERTICES = 34962, GLB_INDICES = 34963 };

typedef struct Glb Glb;

Glb *glb_new(const TarnNewFile *file, GError **error);
void glb_free(Glb *glb);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glb, glb_free)

/* Each returns the index of a list's entry. Sharing finds an equal one that was shared before. */
guint glb_add(Glb *glb, GlbList list, const char *format, ...) G_GNUC_PRINTF(3, 4);
guint glb_share(Glb *glb, GlbList list, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A failure to write is kept until the end. */
void glb_write(Glb *glb, const void *data, size_t bytes);
void glb_write_spool(Glb *glb, FILE *spool);
guint glb_end_view(Glb *glb, size_t stride,
                   int target); /* of all since the last; either may be 0 */

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initialisers rely on this order
typedef struct {
    guint view;
    size_t offset, count;
    int component, width; /* how many components: 1 to 4, or 16 */
    bool normalised;
    const float *low, *high; /* of positions */
} GlbAccessor;

guint glb_add_accessor(Glb *glb, const GlbAccessor *accessor);

/* Data with a view of its own. */
guint glb_add_array(Glb *glb, const void *data, GlbAccessor accessor, int target);

bool glb_finish(Glb *glb, GError **error);

char *glb_quote(const char *text);

/* From the world's axes to glTF's. */
#define GLB_AXES(v) (v)[0], (v)[2], 0 - (v)[1]

/* A nameless file on the same disk, open for writing and reading. */
FILE *tarn_spool_new(const TarnNewFile *file, GError **error);

/* A new file's temporary one. Closing reports any failure since it was opened. */
FILE *tarn_stream_open(const TarnNewFile *file, GError **error);
bool tarn_stream_close(FILE *stream, const TarnNewFile *file, GError **error);
