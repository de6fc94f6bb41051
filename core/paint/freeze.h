/* Turning a node's result into paint, which brushes can then change. */
#pragma once

#include "core/eval/engine.h"

bool tarn_port_can_freeze(const TarnGraph *sealed, TarnPortName port);

/* A sealed paint layer, in no graph, that gives the port's samples on this grid exactly. Its type
 * is one of two: for a field, or for a colour. */
TarnNode *tarn_freeze_compute(const TarnGraph *sealed, TarnPortName port, TarnGrid grid,
                              const char *const type_keys[2], TarnEngine *engine, TarnShelf *shelf,
                              const TarnRequest *options, GError **error);

/* Lays it over the port, whose readers then read the paint. Returns its id. */
const char *tarn_edit_add_frozen(TarnGraph *graph, TarnPortName port, const TarnNode *frozen,
                                 GError **error);

/* Each plane of a field or a colour, as TarnGround. */
GPtrArray *tarn_grounds_compute(const TarnGraph *sealed, TarnPortName port, TarnGrid grid,
                                TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options,
                                GError **error);
