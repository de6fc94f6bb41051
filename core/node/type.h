/* A node type: one static descriptor that storage, validation, hashing, kernels, the inspector,
 * the reference and the generic tests all read. Labels and help are marked with N_(). */
#pragma once

#include "core/base/resource.h"
#include "core/node/footprint.h"
#include "core/node/param.h"

typedef struct TarnNode TarnNode;
typedef struct TarnExpansion TarnExpansion;
typedef struct TarnLoading TarnLoading;

typedef enum {
    TARN_DATA_FIELD,
    TARN_DATA_COLOUR, /* four fields: sRGB red, green and blue, and alpha */
    TARN_DATA_PATHS,
    TARN_DATA_AREAS,
    TARN_DATA_POINTS,
    /* All of a node's ports of one of these types follow what is wired to them. */
    TARN_DATA_ANY,    /* a field or a colour */
    TARN_DATA_SHAPES, /* paths, areas or points */
    TARN_DATA_EVERY,
} TarnDataType;

/* What a field's numbers are, which decides how it is shown. */
typedef enum {
    TARN_MEANS_AS_INPUT,
    TARN_MEANS_HEIGHT,
    TARN_MEANS_MASK,
    TARN_MEANS_MEASURE,
} TarnMeaning;

typedef struct {
    const char *key, *label, *help;
    TarnDataType type;

    /* Outputs. */
    TarnMeaning meaning;
    const char *unit;

    /* Inputs. */
    TarnFootprint (*footprint)(const TarnExpansion *); /* of a one-kernel node; NULL is point */
    float unwired; /* what an optional input reads without a wire */
    bool optional;
    bool repeats; /* key, key_2, key_3 and so on */
    bool drives;  /* a wire replaces the number with the same key, clamped to its legal range */
} TarnPort;

typedef enum {
    TARN_ROLE_GENERATOR, /* its result is blended over `in`, if that is wired */
    TARN_ROLE_FILTER,    /* changes `in` */
    TARN_ROLE_ANALYSER,  /* reads `terrain`; its result is blended over `in` */
    TARN_ROLE_RASTER,    /* names what is exported, and heads a layer stack */
    TARN_ROLE_PLAIN,     /* no layer: has only the ports that it declares */
} TarnRole;

typedef struct {
    const char *key, *label;
    const char *json; /* an object of parameter values */
} TarnPreset;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): descriptors rely on this order
typedef struct TarnNodeType {
    const char *key; /* permanent */
    int version;     /* 0 means 1. A new look takes a new version, and the old one stays. */
    const char *label, *help;
    const char *family;
    const char *keywords; /* more words that find it in the search */
    TarnRole role;
    const char *initial_blend; /* NULL means "normal" */

    /* Lists end with a zeroed entry. The first output is the main one. The registry adds a layer's
     * `in`, `terrain`, `mask` and parameters, unless the type declares them itself. */
    const TarnPort *inputs, *outputs;
    const TarnParam *params;
    const TarnPreset *presets;

    /* Either one kernel, which gets the inputs that it reads and then the outputs as its images, */
    const char *kernel;
    float cost; /* per sample, as a multiple of a copy; 0 means 1 */
    /* or a pure function that makes stages. It runs once per plane if the main output is ANY. */
    void (*expand)(TarnExpansion *);

    /* Reads what lies outside the project, before planning. */
    TarnResource *(*load)(TarnLoading *, GError **);

    /* For a type whose ports and parameters follow from its values: the type, under the same key,
     * that a node with these has. They are not checked yet. It lives as long as the process. */
    const struct TarnNodeType *(*derive)(GVariant *params);

    /* Filled in by the registry. The layer's parameters follow the type's own. */
    int input_count, output_count, param_count, own_param_count;
} TarnNodeType;

/* Completes a copy of the descriptor and makes it known. Not while other threads evaluate. */
const TarnNodeType *tarn_registry_add(const TarnNodeType *descriptor);

TarnNodeType *tarn_type_complete(const TarnNodeType *descriptor); /* a copy that stays unknown */

/* Version 0 finds the newest. NULL if there is none. */
const TarnNodeType *tarn_registry_find(const char *key, int version);

/* The newest version of each type, in the order of registration. Borrowed. */
GPtrArray *tarn_registry_list(void);

GPtrArray *tarn_registry_every_version(void); /* internal types too */

/* A type whose key starts with an underscore serves the program itself and is not listed. */
bool tarn_type_is_internal(const TarnNodeType *type);
bool tarn_type_is_layer(const TarnNodeType *type);

const TarnPort *tarn_type_input(const TarnNodeType *type, const char *key); /* or NULL */
int tarn_type_output_index(const TarnNodeType *type, const char *key);      /* NULL is 0; else -1 */
const TarnParam *tarn_type_param(const TarnNodeType *type, const char *key);

/* The key of a repeating port's number-th instance, from 1. Interned. */
const char *tarn_port_instance(const TarnPort *port, int number);
int tarn_port_instance_number(const TarnPort *port, const char *key); /* 0 if it is not one */

const char *tarn_data_type_name(TarnDataType type);
bool tarn_data_type_accepts(TarnDataType port, TarnDataType wire);

static inline bool tarn_data_type_follows(TarnDataType type)
{
    return type >= TARN_DATA_ANY;
}

static inline bool tarn_data_type_is_vector(TarnDataType type)
{
    return type >= TARN_DATA_PATHS && type != TARN_DATA_ANY && type != TARN_DATA_EVERY;
}

static inline int tarn_data_type_planes(TarnDataType type)
{
    return type == TARN_DATA_COLOUR ? 4 : 1;
}

/* The GLSL that declares a type's parameter block as `params`, and a constant for each choice. */
char *tarn_type_glsl(const TarnNodeType *type);

/* What a TARN_ROLE_RASTER type offers as its parameter `role`. */
typedef enum {
    TARN_RASTER_HEIGHT,
    TARN_RASTER_COLOUR,
    TARN_RASTER_MATERIAL,
    TARN_RASTER_MASK,
    TARN_RASTER_HOLES,
    TARN_RASTER_SHAPES, /* no raster, but paths, areas or points */
} TarnRasterRole;
extern const TarnChoice tarn_raster_roles[];

extern const TarnChoice tarn_blend_modes[];
