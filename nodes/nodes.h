/* The library of node types. */
#pragma once

#include "core/graph/graph.h"

/* Registers every type. Safe to call again. */
void tarn_nodes_register(void);

/* A project with a node of this type wired to a height output. Not sealed. */
TarnGraph *tarn_project_with(const char *type, const char *id);

/* A project with noise wired to a height output. Not sealed. */
TarnGraph *tarn_project_starter(void);

/* A world that fits a file, with its import and the output `height`. Not sealed. */
TarnGraph *tarn_project_from_file(const char *path, const char *folder, GError **error);
