/* Paths as kernels read them: cut into pieces so nearly straight that Newton's method finds the
 * nearest point of each at once, and sorted into square bins of samples.
 *
 * The pieces depend on the paths alone, and each bin lists them in the same order, so a sample gets
 * the same bits whichever rectangle is computed. */
#pragma once

#include "core/eval/stage.h"

/* As in shaders/paths/pieces.glsl. Pairs hold the values at its start and its end. */
typedef struct {
    int32_t sample[2]; /* near its start. Places are relative to it, so they stay precise. */
    float start[2];    /* from that sample */
    float chord[2];    /* from its start to its end */
    float bulge_m;     /* the most that it strays from the chord */
    float widest_m;    /* half of its width */
    float heights[2];  /* the lowest and the highest of its edges, with their banking */
    float farthest_m;  /* its larger falloff */
    float unused;
    float power[2][2];  /* the factors of t and t² on the map */
    float z[4];         /* the factors of 1, t, t² and t³ */
    float half_m[2];    /* of its width */
    float tilt[2];      /* the tangent of its bank */
    float falloff_m[2]; /* never 0 */
    float repeats[2];   /* how many copies of a pattern lie before */
    float onward[2][2]; /* the directions in which the path goes on; zero at a dead end */
    float room_m[2];    /* along the path to a bridge or a tunnel */
    float padding[2];
} TarnPiece;

typedef struct {
    double falloff_m; /* for knots that have none */
    double beyond_m;  /* how far a piece counts beyond its edge and its falloff */
    double repeat_m;  /* the length of a pattern */
    double nearest_m; /* if not 0, only the nearest piece within this counts, and bridges do too */
    bool sparse;      /* the outputs are right already wherever no piece reaches */
} TarnPieceReach;

/* Appends the TarnPiece of all paths that can reach a rectangle of run's grid. */
void tarn_pieces_cut(const TarnRun *run, const TarnShapes *paths, const TarnPieceReach *reach,
                     TarnRect rect, GArray *pieces);

static inline double tarn_piece_reach_m(const TarnPiece *piece, const TarnPieceReach *reach)
{
    return piece->bulge_m + (reach->nearest_m > 0
                                 ? reach->nearest_m
                                 : piece->widest_m + piece->farthest_m + reach->beyond_m);
}

/* Runs a pass over run's rectangle, with the pieces, the bins' starts and their entries as its
 * first three buffers. Its arguments follow the bins' own. */
void tarn_pieces_pass(TarnRun *run, const TarnShapes *paths, const TarnPieceReach *reach,
                      const TarnPass *pass);
