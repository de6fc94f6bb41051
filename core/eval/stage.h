/* What a node's expand function makes, and what its stages do when they run.
 *
 * A stage has one grid and yields planes: fields of one float. It sees only what its key covers:
 * its arguments, its inputs, the world, and its node's parameters and resource.
 *
 * A stage may instead yield products: resources that know no grid, such as a found route. Those
 * that vector ports carry hold TarnShapes. Such a stage reads all of each plane that it is given,
 * so give it planes on a fixed grid; and any stage can read a product without becoming global. */
#pragma once

#include "core/geometry/ground.h"
#include "core/geometry/shapes.h"
#include "core/graph/node.h"

enum { TARN_MAX_STAGE_INPUTS = 12, TARN_MAX_STAGE_OUTPUTS = 6, TARN_MAX_STAGE_ARGS = 128 };

/* One output of a stage. Zero is no plane. */
typedef struct {
    int stage, output;
} TarnPlane;

typedef struct {
    TarnPlane plane;
    TarnFootprint footprint;
    /* Of a product: a part of it touches no sample that is further than this from its bounds, plus
     * its knots' falloff. That lets a change be patched. 0 means that it may touch any. */
    double reach_m;
} TarnStageInput;

typedef struct TarnRun TarnRun;

typedef struct {
    /* The stage's part of its key. Without a run function, it is also the kernel that gets the
     * inputs and then the outputs as its images, and the arguments as push constants. */
    const char *name;
    void (*run)(TarnRun *);
    TarnGrid grid;
    TarnStageInput inputs[TARN_MAX_STAGE_INPUTS]; /* up to the first with no plane */
    int outputs;                                  /* 0 means 1 */
    TarnBytes args;                               /* copied; without padding or pointers */
    float cost;    /* per sample, as a multiple of a copy; 0 means 1 */
    int scratch;   /* planes of working memory, each as large as its largest input */
    bool whole;    /* always computes its whole grid; implied by a global footprint */
    bool generic;  /* reads nothing of its node, so other nodes may share its result */
    bool products; /* what its outputs are; it then needs no grid */
    /* The keys, with spaces between, of the only parameters that it reads, so that a change to any
     * other keeps its result. NULL means all, and "-a -b" all but those. */
    const char *params;
} TarnStageSpec;

#define TARN_ARGS(value) ((TarnBytes){&(value), sizeof(value)})

struct TarnExpansion {
    const TarnNode *node;
    const TarnWorld *world;
    const TarnResource *resource; /* what the type's load function made */
    TarnGrid grid;                /* what is asked for */
};

static inline double tarn_expand_param(const TarnExpansion *expansion, const char *key)
{
    return tarn_node_number(expansion->node, key);
}

bool tarn_expand_is_wired(const TarnExpansion *expansion, const char *port);
TarnDataType tarn_expand_type(const TarnExpansion *expansion, const char *port); /* of its wire */
bool tarn_expand_is_alpha(const TarnExpansion *expansion); /* this call is for a colour's alpha */

/* A field input, on any grid. Of an ANY input, the plane that this call of expand is for. Of a
 * vector input, its product, which is empty if there is no wire. */
TarnPlane tarn_expand_input(TarnExpansion *expansion, const char *port, TarnGrid grid);
TarnPlane tarn_expand_channel(TarnExpansion *expansion, const char *port, int channel,
                              TarnGrid grid);
TarnPlane tarn_expand_constant(TarnExpansion *expansion, float value, TarnGrid grid);

/* Returns its first output. */
TarnPlane tarn_expand_stage(TarnExpansion *expansion, const TarnStageSpec *spec);

static inline TarnPlane tarn_plane_sibling(TarnPlane plane, int output)
{
    return (TarnPlane){plane.stage, output};
}

TarnGrid tarn_plane_grid(const TarnExpansion *expansion, TarnPlane plane);

/* Results must lie on the requested grid. An output that is not set is zero or empty. */
void tarn_expand_output(TarnExpansion *expansion, const char *port, TarnPlane plane);
void tarn_expand_output_channel(TarnExpansion *expansion, const char *port, int channel,
                                TarnPlane plane);

/* Where the main output counts, from 0 to 1. Elsewhere, what lies beneath shows. */
void tarn_expand_coverage(TarnExpansion *expansion, TarnPlane plane);

/* Running. */

/* An image, and which samples of a grid it holds. Reads outside repeat its edge. */
typedef struct {
    TarnImage *image;
    TarnRect rect;
    TarnResource *product; /* instead of these */
} TarnField;

struct TarnRun {
    TarnGpu *gpu;
    const TarnWorld *world;
    const TarnNode *node; /* NULL for a generic stage */
    const TarnResource *resource;
    const void *args;
    TarnGrid grid;
    TarnRect rect; /* what the outputs must hold */
    TarnField inputs[TARN_MAX_STAGE_INPUTS];
    TarnField outputs[TARN_MAX_STAGE_OUTPUTS];
};

typedef struct {
    const char *kernel;
    TarnRect rect; /* one invocation for each of its samples */
    TarnField fields[TARN_GPU_MAX_IMAGES];
    TarnBuffer *buffers[TARN_GPU_MAX_BUFFERS];
    TarnBytes args;
    float cost;
} TarnPass;

/* After a failure or a cancel these do nothing, so only a long loop needs to ask tarn_run_goes_on.
 */
void tarn_run_pass(TarnRun *run, const TarnPass *pass);
bool tarn_run_goes_on(TarnRun *run);

/* Fills all of to from a field that covers it. */
void tarn_run_copy(TarnRun *run, TarnField from, TarnField to);

/* Working memory, freed when the stage ends. */
TarnField tarn_run_scratch(TarnRun *run, TarnRect rect, TarnImageFormat format);
TarnBuffer *tarn_run_buffer(TarnRun *run, size_t words);

/* For stages that work on the processor: the samples of rect, row by row. Reading waits for the
 * device, and returns NULL, with nothing to free, if the run is over. */
void *tarn_run_read(TarnRun *run, TarnField field, TarnRect rect);
void tarn_run_write(TarnRun *run, TarnField field, TarnRect rect, const void *samples,
                    size_t stride);

/* A buffer that holds a copy of some data. */
TarnBuffer *tarn_run_upload(TarnRun *run, const void *data, size_t bytes);

/* All of an input plane, or NULL if the run is over. */
TarnGround *tarn_run_ground(TarnRun *run, int input);

static inline const TarnShapes *tarn_run_shapes(const TarnRun *run, int input)
{
    return run->inputs[input].product->data;
}

/* A stage of products sets each output, unless the run is over. These take what they are given,
 * and return the product, borrowed, so that notes can be added to it. */
TarnResource *tarn_run_yield(TarnRun *run, int output, void *data, size_t bytes,
                             GDestroyNotify free_data);
TarnResource *tarn_run_yield_shapes(TarnRun *run, int output, TarnShapes *shapes);

/* Ends the request with a fault that the stage's node shows. */
void tarn_run_fail(TarnRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Parts of a stage's work can be kept for its later runs, each under its digest, which must cover
 * all that the part depends on. Recalling returns a new reference, or NULL. */
void tarn_run_remember(TarnRun *run, TarnResource *part);
TarnResource *tarn_run_recall(TarnRun *run, TarnKey digest);
TarnKey tarn_run_input_key(const TarnRun *run, int input);
