/* The stages that yield some ports of a snapshot on one grid. Making it needs no GPU. */
#pragma once

#include "core/eval/snapshot.h"
#include "core/eval/stage.h"

typedef struct {
    const char *node;
    const char *port; /* NULL means the main output */
} TarnPortName;

typedef struct {
    TarnStageSpec spec; /* its args point nowhere: see below */
    _Alignas(8) uint8_t args[TARN_MAX_STAGE_ARGS];
    int input_count;
    int node; /* the index of the node that made it */
    TarnKey key;
    bool constant; /* every sample is the float in args; it never runs */
    bool result;   /* a node's output, or the last step of a slow part, and so worth caching */
                   /* See patch.c. */
    TarnKey lineage, family;
    bool patchable;     /* a site lies upstream, with no global stage between */
    bool follows_sites; /* a site lies upstream */
    bool stale;         /* it stands for an older result, and must not run */
} TarnStage;

static inline bool tarn_stage_is_site(const TarnStage *stage, int input)
{
    return stage->spec.inputs[input].reach_m > 0 && !stage->spec.whole;
}

typedef struct {
    const TarnSnapshot *snapshot; /* borrowed */
    TarnGrid grid;
    GArray *stages;  /* each after its inputs, no two with one key; the first is a dummy */
    GArray *targets; /* TarnPlane: one for each field or product asked for, four for each colour */
} TarnRecipe;

/* Fails if a port does not exist or a fault stops it. */
TarnRecipe *tarn_recipe_new(const TarnSnapshot *snapshot, const TarnPortName *ports, int count,
                            TarnGrid grid, GError **error);
void tarn_recipe_free(TarnRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRecipe, tarn_recipe_free)

static inline const TarnStage *tarn_recipe_stage(const TarnRecipe *recipe, int index)
{
    return &g_array_index(recipe->stages, TarnStage, index);
}

static inline TarnPlane tarn_recipe_target(const TarnRecipe *recipe, guint index)
{
    return g_array_index(recipe->targets, TarnPlane, index);
}

TarnKey tarn_stage_output_key(const TarnStage *stage, int output);
TarnKey tarn_recipe_key(const TarnRecipe *recipe); /* of all its targets */
TarnKey tarn_recipe_plane_key(const TarnRecipe *recipe, TarnPlane plane);

/* Works out a stage's keys from those of its inputs. */
void tarn_recipe_rekey(const TarnRecipe *recipe, TarnStage *stage);
