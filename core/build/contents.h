/* Private to builds: all that one build is to write, worked out before anything runs.
 *
 * Maps are evaluated, block by block, into scratch. Items are what the manifest lists, and each has
 * a task for each of its tiles, which makes files of maps. */
#pragma once

#include "core/build/materials.h"
#include "core/build/sheet.h"
#include "core/eval/recipe.h"
#include "core/io/write/writer.h"

typedef enum {
    MAP_HEIGHTS, /* a float a sample */
    MAP_WEIGHTS, /* a byte for each material */
    MAP_COLOUR,  /* four bytes */
    MAP_MASK,    /* 16 bits */
    MAP_HOLES,   /* a byte: 1 in a hole */
} MapKind;

typedef struct {
    TarnRect rect; /* of its sheet */
    TarnRect held; /* with a sample more on each side, for slopes, where there is one */
    int tile;
} Block;

/* The blocks of one sheet, tile by tile. */
typedef struct {
    TarnSheet sheet;
    GArray *blocks;
    guint *first; /* by tile, and one past the last */
} Cut;

typedef struct {
    MapKind kind;
    const TarnNode *node; /* for messages, */
    char *file_name;      /* like this: one that is made of it */
    Cut *cut;
    GArray *ports; /* TarnPortName */
    int planes;
    size_t sample_bytes;
    TarnKey key;
    guint index;

    /* Of heights, as the build finds out: their extremes, and what 0 and 65535 stand for. */
    bool measured, ranged;
    double measured_m[2], range_m[2];
} Map;

typedef enum {
    ITEM_HEIGHTS,
    ITEM_COLOUR,
    ITEM_WEIGHT,
    ITEM_MASK,
    ITEM_HOLES,
    ITEM_SPLAT,
    ITEM_CONTROL,
    ITEM_NORMALS,
    ITEM_SURFACES,
    ITEM_MESH,
    ITEM_BACKDROP,
    ITEM_SHAPES,
} ItemKind;

/* What an item reads. Only a backdrop has coarse maps. */
enum { READS_MAIN, READS_HOLES, READS_COARSE, READS_COUNT };

typedef struct Item Item;

typedef struct {
    const Item *item;
    int tile;
    TarnKey key;       /* zero until its range is known */
    GVariant *receipt; /* once its files are whole: see delivery.h */
    bool running;
} Task;

struct Item {
    ItemKind kind;
    const TarnNode *node; /* its output, or one that it comes from */
    char *name;
    char *stem; /* the name, made safe for files */
    const char *ending;
    TarnRasterFormat format;
    int channels;
    int material; /* the first that it holds */
    Map *maps[READS_COUNT];
    const Item *picture; /* of a mesh */
    bool untiled;        /* one task reads all of its maps */
    TarnKey key;         /* of all that its files depend on, but the range */
    Task *tasks;
    int task_count;
};

typedef struct {
    const TarnSnapshot *snapshot;
    const TarnWorld *world;
    const TarnNode *profile;
    const TarnTarget *target;
    TarnSheet sheet;
    TarnMaterials *materials;
    GPtrArray *cuts, *maps, *items;
    const Item *heights; /* the terrain's own, as rasters or else as meshes; or NULL */
    GPtrArray *warnings;
} Contents;

/* The snapshot and the sealed profile must outlive it. */
Contents *contents_new(const TarnSnapshot *snapshot, const TarnNode *profile, GError **error);
void contents_free(Contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contents, contents_free)

void contents_warn(Contents *contents, const char *format, ...) G_GNUC_PRINTF(2, 3);
const Item *contents_find(const Contents *contents, ItemKind kind); /* the first, or NULL */

/* Where in the world the engine has its origin. */
void contents_origin(const Contents *contents, double origin_m[3]);

/* One recipe for maps of one cut: their planes, in order. */
TarnRecipe *contents_recipe(const Contents *contents, const GPtrArray *maps, GError **error);
GPtrArray *contents_maps_of(const Contents *contents, const Cut *cut);

static inline const TarnSheet *item_sheet(const Item *item)
{
    g_assert(item->maps[READS_MAIN]); /* shapes have none */
    return &item->maps[READS_MAIN]->cut->sheet;
}

bool item_needs_range(const Item *item);

/* items.c */
bool contents_list_items(Contents *contents, GError **error);
char *safe_file_stem(const char *name);

/* Its stem, its tile's suffix, part and ending. */
char *item_file_name(const Contents *contents, const Item *item, int tile, const char *part,
                     const char *ending);

/* Finds or adds the map of these outputs on a sheet. */
Map *contents_map(Contents *contents, MapKind kind, const GPtrArray *nodes, const TarnSheet *sheet,
                  GError **error);

/* Refuses a name that, on a disk that ignores case, an earlier item in owners has. */
bool claim_file_name(GHashTable *owners, const Item *item, const char *name, GError **error);
