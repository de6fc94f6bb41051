/* What the window does to a settlement, as edits of its tables. Each function takes a graph that is
 * not sealed, and the settlement's id. */
#pragma once

#include "core/graph/edit.h"
#include "nodes/settlements/catalogue.h"
#include "nodes/settlements/pick.h"

/* From the node's output `buildings`. An edit that is newer than that output counts. */
bool tarn_town_find_building(const TarnNode *node, const TarnShapes *buildings, const char *id,
                             TownBuilding *building);
bool tarn_town_is_pinned(const TarnNode *node, const char *building);

/* Turns a footprint to the nearest street, if one is near, and pushes it off that street. */
void tarn_town_face_street(const TarnShapes *streets, TownOblong *footprint);

/* Gives it another kind's size, with its front where it was. */
void tarn_town_swap_kind(TownBuilding *building, const TownKind *kind);

/* Pins it as it is given. With no id, it is a new one, and gets one. */
bool tarn_town_edit_place(TarnGraph *graph, const char *id, TownBuilding *building, GError **error);
bool tarn_town_edit_delete(TarnGraph *graph, const char *id, const TownBuilding *building,
                           GError **error);

bool tarn_town_edit_remove_row(TarnGraph *graph, const char *id, const char *table, const char *row,
                               GError **error);

/* These add a row, and return its id, interned; or NULL. */
const char *tarn_town_edit_street(TarnGraph *graph, const char *id, TownStreetAction action,
                                  const char *class, const GArray *points, GError **error);

/* A district with this pattern, or without one a keep-out area. */
const char *tarn_town_edit_area(TarnGraph *graph, const char *id, const char *pattern,
                                const GArray *outline, GError **error);

/* A point of a district, a keep-out area or a street edit. */
typedef struct {
    const char *table, *row; /* interned */
    guint number;
    Xy at;
    bool closed; /* it is an area's */
} TownGrip;

GArray *tarn_town_grips(const TarnNode *node); /* of areas and drawn streets, row by row */
bool tarn_town_edit_move_grip(TarnGraph *graph, const char *id, const TownGrip *grip,
                              GError **error);

/* Writes the catalogue and its rules to a file that other settlements can share, and uses it. */
bool tarn_town_edit_share_catalogue(TarnGraph *graph, const char *id, const char *path,
                                    GError **error);

/* Copies the shared file's rows into the node's own tables, and stops using it. */
bool tarn_town_edit_own_catalogue(TarnGraph *graph, const char *id, GError **error);
