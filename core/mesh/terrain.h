/* Terrain as meshes that stay within a vertical error of every sample.
 *
 * Files are in metres, with x east, y up and -z north, from the world's south-west corner. Each is
 * written to its temporary name, and the caller commits it. Memory does not grow with the size. */
#pragma once

#include "core/base/grid.h"
#include "core/base/new_file.h"

typedef enum { TARN_MESH_GLB, TARN_MESH_OBJ } TarnMeshFormat;

typedef struct {
    const TarnWorld *world;
    TarnGrid grid; /* over the whole world */

    /* Fills in the samples of rect, row by row: at most about a million, on the caller's thread.
     * holes is NULL unless has_holes. Failing, as on a cancel, ends the work. */
    bool (*read)(void *data, TarnRect rect, float *heights, float *holes, GError **error);
    void *data;
    bool has_holes; /* the cells round a sample of a half or more are left out */
} TarnTerrain;

/* One file: a level of detail, or a collision mesh. */
typedef struct {
    const TarnNewFile *file;
    const char *name; /* of the object in it */
    double error_m;
    TarnMeshFormat format;
    bool bare; /* positions alone, as for collision */

    /* A picture of exactly the mesh's rectangle, by its path from the file's folder; or NULL. An
     * OBJ names instead the material library, which holds tarn_obj_library's text. */
    const char *picture;
    TarnGrid
        picture_size; /* its edge pixels' centres lie on the mesh's edges; zero: its edges do */

    size_t triangles; /* set by writing */
} TarnMeshLevel;

/* Writes all levels of one tile, in one pass over its samples. Neighbours share their edge row or
 * column, whole. If their least errors are equal, any level of one meets any level of the other
 * with no crack, whoever makes them. */
bool tarn_terrain_write(const TarnTerrain *terrain, TarnRect tile, TarnMeshLevel *levels,
                        guint count, GError **error);

/* The tiles of a finer terrain that together fill a rectangle, and their least error. */
typedef struct {
    const TarnTerrain *terrain;
    const TarnRect *tiles;
    guint count;
    double error_m;
} TarnPlayArea;

/* All of a coarse terrain but the play area, to whose edge vertices it is stitched. Of the fine
 * terrain it reads only that edge. */
bool tarn_backdrop_write(const TarnTerrain *coarse, const TarnPlayArea *play, TarnMeshLevel *level,
                         GError **error);

char *tarn_obj_library(const char *picture);
