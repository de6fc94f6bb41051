/* The tables of a network while one edit changes them. Rows keep their numbers until it is done. */
#pragma once

#include "core/network/edit.h"

typedef struct {
    TarnNetwork **network; /* stays as it was until the draft is finished */
    GPtrArray *rows[2];    /* by table, once it is touched: each row, boxed; or NULL if removed */
    GHashTable *made;      /* those that are new */
} Draft;

/* network.c: as tarn_network_read. Where a table's rows are given too, it need not be asked. */
TarnNetwork *network_read_boxes(GVariant *const tables[2], GVariant **const boxes[2],
                                const TarnNetwork *earlier);

/* Replaces the network. */
void draft_finish(Draft *draft);

/* Adds a copy of a row's cells, or an empty row if those are NULL, under a new id. */
guint draft_add(Draft *draft, TarnNetworkTable table, GVariant *cells);
void draft_remove(Draft *draft, TarnNetworkTable table, guint row);

/* A cell that is NULL or has its default is left out. Numbers are rounded to a thousandth, and kept
 * within their column's range. */
void draft_set(Draft *draft, TarnNetworkTable table, guint row, const char *key, GVariant *value);
void draft_set_number(Draft *draft, TarnNetworkTable table, guint row, const char *key,
                      double number);
void draft_set_text(Draft *draft, TarnNetworkTable table, guint row, const char *key,
                    const char *text);
void draft_place(Draft *draft, guint point, double x, double y);
void draft_set_height(Draft *draft, guint point, bool own, double z_m);

/* These are for an end of a segment. */
void draft_attach(Draft *draft, guint end, guint point);
void draft_set_length(Draft *draft, guint end, double length_m);

/* Turns its handle to a bearing outward, if its point has this direction. */
void draft_aim(Draft *draft, guint end, double outward_deg, double point_deg);
void draft_reset_handle(Draft *draft, guint end);

/* Fixes an automatic point's handles as they are. Returns the point's direction. */
double draft_pin(Draft *draft, guint point);

double end_bearing_deg(const TarnNetwork *network, guint end); /* outward */
