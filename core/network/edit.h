/* Every change to a drawn network. Each replaces *network by the result, whose untouched rows are
 * the same values as before. Points and segments are named by their numbers in *network. */
#pragma once

#include "core/graph/graph.h"
#include "core/network/network.h"

/* Sets of ids, by table. They outlast edits, so they may name rows that have gone. */
typedef struct {
    GHashTable *ids[2];
} TarnSelection;

void tarn_selection_init(TarnSelection *selection);
void tarn_selection_clear(TarnSelection *selection); /* frees it */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnSelection, tarn_selection_clear)

void tarn_selection_empty(TarnSelection *selection);
void tarn_selection_set(TarnSelection *selection, const TarnNetwork *network,
                        TarnNetworkTable table, guint row, bool selected);
bool tarn_selection_has(const TarnSelection *selection, const TarnNetwork *network,
                        TarnNetworkTable table, guint row);

/* The numbers (guint) of the selected rows, rising. */
GArray *tarn_selection_rows(const TarnSelection *selection, const TarnNetwork *network,
                            TarnNetworkTable table);

/* Adds the points and segments of the shortest way from one point to another. False if none. */
bool tarn_selection_add_run(TarnSelection *selection, const TarnNetwork *network, guint from,
                            guint to);

/* Adds the segments whose points are both selected. */
void tarn_selection_add_between(TarnSelection *selection, const TarnNetwork *network);

/* Adds all of each chain that has a selected segment; or, if there is none, a selected point. */
void tarn_selection_add_chains(TarnSelection *selection, const TarnNetwork *network);

/* edit_shape.c: these keep every row, and its number. */

/* Sets a cell of each selected row of a table, to a legal value. It changes nothing else, but for
 * these: a direction fixes automatic handles, and a change of `handles` realigns them; a change of
 * `height` leaves the points where they are; a bridge or tunnel gets an even grade. */
void tarn_network_set(TarnNetwork **network, const TarnSelection *selection, TarnNetworkTable table,
                      const char *key, GVariant *value, const TarnGround *ground);

void tarn_network_move(TarnNetwork **network, const TarnSelection *selection, const double by_m[3]);

/* Clockwise about the selected points' mean. A single point only turns its handles. */
void tarn_network_rotate(TarnNetwork **network, const TarnSelection *selection, double degrees);
void tarn_network_middle(const TarnNetwork *network, const TarnSelection *selection,
                         double middle[2]);

/* Puts the tip of an end's handle at a place. Unless it or its point is free, the point's other
 * handles turn with it, and the one opposite takes its length. */
void tarn_network_pull(TarnNetwork **network, guint end, const double tip[2], bool alone);

/* Gives the inner points of selected runs their own heights, on one grade from end to end. */
void tarn_network_even_grade(TarnNetwork **network, const TarnSelection *selection,
                             const TarnGround *ground);

void tarn_network_reverse(TarnNetwork **network, const TarnSelection *selection);

/* edit_joints.c */

/* Returns the new point, which is the last. If from is not TARN_NONE, it is like that point and
 * joined to it. */
guint tarn_network_add(TarnNetwork **network, const double at[2], guint from);

/* Adds a segment that is like those beside it and leaves them smoothly. False if there is one. */
bool tarn_network_join(TarnNetwork **network, guint from, guint to);

/* Makes one point of two, at the second. Where two paths end there, they run smoothly through. */
void tarn_network_weld(TarnNetwork **network, guint point, guint onto);

/* Returns a new point at t of a segment. The curve stays as it is. */
guint tarn_network_insert(TarnNetwork **network, guint segment, double t, const TarnGround *ground);

/* Gives each segment at a selected point an end of its own, drawn back a little. */
void tarn_network_split(TarnNetwork **network, const TarnSelection *selection);

/* Removes the selected segments, and the points that this leaves bare. If only points are selected
 * it removes those, and closes the gap where a path merely ran through one. */
void tarn_network_delete(TarnNetwork **network, const TarnSelection *selection);

/* Removes the segments that have lost a point, as they can in a merge. */
void tarn_network_delete_loose(TarnNetwork **network);

/* fit.c */

typedef struct {
    double tolerance_m;             /* from the paths */
    double max_grade, min_radius_m; /* which the paths themselves keep; 0 for none */
} TarnFitLimits;

/* A network with few points that follows the paths. */
TarnNetwork *tarn_network_from_paths(const TarnShapes *paths, const TarnFitLimits *limits);

/* convert.c */

/* Sets a node's two tables. */
bool tarn_edit_set_network(TarnGraph *graph, const char *id, const TarnNetwork *network,
                           GError **error);

/* The output whose paths a network could stand in for, or NULL. */
const char *tarn_node_editable_port(const TarnNode *node);

/* Puts a node of the type network_key, which holds these paths of that port, in a node's place,
 * under its id and with its section. If some reader needs an output that a network lacks, the old
 * node stays beside it under a new id. */
bool tarn_edit_make_editable(TarnGraph *graph, const char *id, const TarnShapes *paths,
                             const char *network_key, GError **error);
