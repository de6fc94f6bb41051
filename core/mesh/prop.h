/* What the writers of core/mesh/props.h share. */
#pragma once

#include "core/mesh/bend.h"
#include "core/mesh/props.h"

typedef struct {
    char *name;
    const TarnMesh *mesh;
    guint joints; /* 0 unless it is bent */
} Model;

/* An instance, or one of the bent copies in an instance's mesh. */
typedef struct {
    const TarnKind *kind;
    const Model *model;    /* NULL if its kind has no mesh */
    TarnInstance instance; /* of a bent copy, its chord */
} Prop;

static inline bool prop_is_bent(const Prop *prop)
{
    return prop->model && prop->model->joints;
}

guint props_count(const TarnProps *props, const TarnBlock *block);

/* Fills poses, unless that is NULL, with those of a bent one. */
Prop props_get(const TarnProps *props, const TarnBlock *block, guint index,
               TarnInstance poses[TARN_MOST_JOINTS]);

const Model *props_model(const TarnProps *props, guint model);
