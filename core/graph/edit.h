/* Every change to a project. Each takes a graph that is not sealed. After a refusal, drop it. */
#pragma once

#include "core/graph/graph.h"

/* A random id that the graph does not use yet, so that two people's new nodes never collide. */
const char *tarn_edit_new_id(const TarnGraph *graph, const char *type_key);

/* Adds a node of the type's newest version and returns its id. id may be NULL. */
const char *tarn_edit_add_node(TarnGraph *graph, const char *type_key, const char *id,
                               GError **error);

/* Puts a new node's `center`, if it has one, in the middle of the world. */
void tarn_edit_centre_in_world(TarnGraph *graph, const char *id);

/* Removes a node, and all that it holds. With bridge, its readers get what lay beneath it. */
void tarn_edit_remove_node(TarnGraph *graph, const char *id, bool bridge);
void tarn_edit_remove_nodes(TarnGraph *graph, const GPtrArray *ids, bool bridge);

void tarn_edit_move_node(TarnGraph *graph, const char *id, double x, double y);
void tarn_edit_rename_node(TarnGraph *graph, const char *id, const char *name);
void tarn_edit_set_editor_state(TarnGraph *graph, const char *id, const char *key, GVariant *value);

/* A NULL value restores the default, and also removes a parameter that the type lacks. */
bool tarn_edit_set_param(TarnGraph *graph, const char *id, const char *key, GVariant *value,
                         GError **error);

/* Takes "NODE.PARAM=VALUE". */
bool tarn_edit_assign(TarnGraph *graph, const char *assignment, GError **error);

/* Sets the members of values. Whatever else the type's presets speak of returns to its default. */
bool tarn_edit_apply_preset(TarnGraph *graph, const char *id, GVariant *values, GError **error);

/* Refuses a wrong port, a wrong type and a cycle. from_port may be NULL. */
bool tarn_edit_connect(TarnGraph *graph, const char *from, const char *from_port, const char *to,
                       const char *port, GError **error);
void tarn_edit_disconnect(TarnGraph *graph, const char *to, const char *port);

/* The input by which a wire runs through a node of this type, or NULL if it has none. */
const char *tarn_edit_through_port(const TarnNodeType *type);

/* Splices a node into the wire that ends at to's port. */
bool tarn_edit_insert_on_wire(TarnGraph *graph, const char *id, const char *to, const char *port,
                              GError **error);

/* Makes the wire to id's `in` count as older than all others from its source with this link_order.
 */
void tarn_edit_take_claim(TarnGraph *graph, const char *id, int order);

bool tarn_edit_set_world(TarnGraph *graph, const TarnWorld *world, GError **error);

/* Gives the world another size, and stretches positions and lengths along the ground with it.
 * Heights stay. The land no longer matches the Earth, so its georeference goes. */
bool tarn_edit_scale_world(TarnGraph *graph, const double size_m[2], GError **error);

typedef struct {
    const char *node, *param, *path; /* interned */
} TarnLinkedFile;

GArray *tarn_graph_linked_files(const TarnGraph *graph);

/* Links a file by a path from the project's folder. */
bool tarn_edit_set_file(TarnGraph *graph, const char *id, const char *key, const char *absolute,
                        GError **error);

/* Copies every linked file, with its side files, into the project; or forgets the copies. */
bool tarn_edit_pack_files(TarnGraph *graph, GError **error);
bool tarn_edit_unpack_files(TarnGraph *graph, GError **error);

/* Rewrites relative paths to start from another folder. */
void tarn_edit_rebase(TarnGraph *graph, const char *folder);
