/* Edits that bring a file into a project. They follow core/graph/edit.h's rules. */
#pragma once

#include "core/eval/shelf.h"
#include "nodes/files/adjustment.h"

/* tarn_project_from_file in two steps, between which the import's parameters may be set. The node
 * is `dem`, or for a vector file `shapes`. */
TarnGraph *tarn_project_linking(const char *path, const char *folder, GError **error);
bool tarn_project_settle(TarnGraph *graph, TarnShelf *shelf, GError **error);
const char *tarn_project_import_id(const TarnGraph *graph);

/* Adds the node that suits a file: a layer of Height or of Colour, or shapes. Returns its id. */
const char *tarn_import_add_file(TarnGraph *graph, const char *path, GError **error);

/* What to open of several files that came together: no side files, and tiles as one pattern. */
GPtrArray *tarn_import_sort_out(const GPtrArray *paths);

/* Makes the world that of a raster import's file, or the part that its crop keeps. */
bool tarn_import_fit_world(TarnGraph *graph, const char *id, const TarnResource *loaded,
                           GError **error);
