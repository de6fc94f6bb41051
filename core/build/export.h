/* Writing one port to one file, band by band, so that no size needs much memory. */
#pragma once

#include "core/eval/engine.h"

/* The file's ending chooses the format. */
bool tarn_export_port(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                      TarnGrid grid, const TarnRequest *options, const char *path, GError **error);
