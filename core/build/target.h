/* What each engine takes: sizes, formats, row order, tile names and edges. */
#pragma once

#include "core/build/profile.h"

typedef struct {
    const char *name;
    const char *raw_ending;
    TarnTargetKind kind;
    TarnHeightFormat heights; /* the usual one; TARN_HEIGHTS_USUAL if meshes stand for them */
    unsigned height_formats;  /* a bit for each that it reads */
    TarnWeightFormat weights;
    int most_materials; /* in all; 0 means any number */
    bool butted;        /* its tiles share no edge */
    bool south_first;   /* the rows of its RAW files, and the numbers of its tiles */
    bool green_down;
    bool one_size; /* weights and holes must have the heights' size */
} TarnTarget;

const TarnTarget *tarn_profile_target(const TarnNode *profile);

/* These resolve "the target's". */
TarnWeightFormat tarn_profile_weights(const TarnNode *profile);
TarnHeightFormat tarn_profile_heights(const TarnNode *profile);
TarnNormalFormat tarn_profile_normals(const TarnNode *profile);
TarnMeshChoice tarn_profile_meshes(const TarnNode *profile); /* TARN_MESHES_USUAL means none */
bool tarn_profile_shares_edges(const TarnNode *profile);
TarnGrid tarn_profile_tiles(const TarnNode *profile);

/* The samples that a profile asks for. A shorter side that was not asked for is in proportion to
 * the land, and made to suit the target. A refusal names the nearest sizes that would do. */
bool tarn_target_samples(const TarnNode *profile, const TarnWorld *world, TarnGrid *samples,
                         GError **error);

/* The values of Size that suit the profile's target and tiles and lie nearest at or below a size,
 * and above it. 0 where there is none. */
void tarn_target_nearest_sizes(const TarnNode *profile, const TarnWorld *world, int size,
                               int nearest[2]);

/* The size to offer in place of one that the target cannot take. */
int tarn_target_best_size(const TarnNode *profile, const TarnWorld *world, int size);

/* Sets a profile's target, and moves its size, tiles and format to ones that the target takes. */
void tarn_edit_set_target(TarnGraph *graph, const char *id, TarnTargetKind kind);

/* What goes between a tile's name and its ending; "" if there is only one. */
char *tarn_target_tile_suffix(const TarnTarget *target, TarnGrid tiles, int tile);

typedef struct {
    int quads, sections; /* a section's side, and the sections along a component's */
    TarnGrid components;
} TarnLandscape;

/* Terrain3D has 16 regions on each side of its origin. This is how many samples of a terrain must
 * lie west and north of that; and a region size at which it fits, and its tiles too if they can. */
int tarn_terrain3d_inset(TarnGrid samples);
int tarn_terrain3d_region(TarnGrid samples, TarnRect tile);

/* How Unreal divides these samples. Zero if it cannot. */
TarnLandscape tarn_unreal_landscape(TarnGrid samples);
