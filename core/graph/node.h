/* One node of a graph. It is immutable once its graph is sealed, and shared between graphs. */
#pragma once

#include "core/base/blobs.h"
#include "core/node/type.h"

/* A wire, kept by the node that reads it. */
typedef struct {
    const char *port;
    const char *from;
    const char *from_port; /* NULL means the first output */
} TarnLink;

/* The strings, but for the name, are interned, so they compare by address and outlive the node. */
struct TarnNode {
    const char *id;
    const char *type_key;
    int version;
    const TarnNodeType *type; /* NULL if this release does not know it */
    int64_t ordinal;          /* its place in the file */
    char *name;               /* or NULL */
    const char *parent;       /* the group that holds it, or NULL */
    bool placed;
    double position[2];
    GVariant *params; /* an object of the values that were set */
    GVariant *editor; /* an object of state that only the window reads */
    TarnBlobs
        *blobs;     /* no key covers these: a stage that reads one has its digest as an argument */
    GArray *links;  /* TarnLink, sorted by port */
    int link_order; /* among the nodes whose `in` has the same source, the lowest came first */

    /* Worked out when it is sealed. */
    bool sealed;
    char *problem; /* an unknown type or a bad parameter */
    bool foreign;  /* it has no bad value, only a type or parameter that a newer release may know */
    GVariant **values;   /* one per parameter of the type; defaults stand in for bad ones */
    GByteArray *block;   /* the type's own parameters, for kernels */
    TarnKey key;         /* of the type and its own parameters */
    TarnKey *value_keys; /* of each of those */
};

TarnNode *tarn_node_new(const char *id, const char *type_key, int version);
TarnNode *tarn_node_clone(const TarnNode *node); /* not sealed */
TarnNode *tarn_node_ref(const TarnNode *node);
void tarn_node_unref(TarnNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnNode, tarn_node_unref)

bool tarn_node_id_check(const char *id, GError **error);
bool tarn_node_equal(const TarnNode *a, const TarnNode *b);

/* For a node that is not sealed. They check nothing. NULL removes. */
void tarn_node_put_param(TarnNode *node, const char *key, GVariant *value);
void tarn_node_put_editor(TarnNode *node, const char *key, GVariant *value);
void tarn_node_put_link(TarnNode *node, const char *port, const char *from, const char *from_port);
void tarn_node_put_blobs(TarnNode *node, GHashTable *changes);
void tarn_node_take_substance(TarnNode *node, const TarnNode *from); /* type, settings and wires */
void tarn_node_seal(TarnNode *node);

/* Appends a new string for its unknown type, or for each bad parameter. */
void tarn_node_list_problems(const TarnNode *node, GPtrArray *problems);

/* Says that the node's type is unknown, or else that it has no parameter key. */
char *tarn_node_describe_unknown(const TarnNode *node, const char *key);

const TarnLink *tarn_node_link(const TarnNode *node, const char *port); /* or NULL */

static inline const TarnLink *tarn_node_link_at(const TarnNode *node, guint index)
{
    return &g_array_index(node->links, TarnLink, index);
}

/* The keys of its inputs, with each wired instance of a repeating port and one more. */
GPtrArray *tarn_node_input_keys(const TarnNode *node);

/* The value of one of the type's parameters. */
GVariant *tarn_node_value(const TarnNode *node, const char *key);
double tarn_node_number(const TarnNode *node, const char *key);
int tarn_node_choice(const TarnNode *node, const char *key);
const char *tarn_node_text(const TarnNode *node, const char *key);

/* Like its key, but of the parameters that a stage's `params` names. */
TarnKey tarn_node_key_of(const TarnNode *node, const char *params);

bool tarn_node_shows_param(const TarnNode *node, const TarnParam *param);
bool tarn_node_has_role(const TarnNode *node, TarnRole role);
bool tarn_node_is_hidden(const TarnNode *node); /* it only holds settings, such as a build's */
bool tarn_node_is_layer(const TarnNode *node);
bool tarn_node_is_raster(const TarnNode *node, TarnRasterRole role);
bool tarn_node_is_bypassed(const TarnNode *node);

/* What to call it on screen: its name, else an id that someone chose, else its type's label. */
const char *tarn_node_title(const TarnNode *node);
