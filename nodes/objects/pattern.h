/* A rule's mesh, made ready for paths of one width. */
#pragma once

#include "nodes/objects/furnish.h"

typedef struct {
    const Rule *rule;
    TarnResource *mesh; /* NULL for nothing */
    double length_m;
    double width_m; /* of the path that it fits; 0 if it does not follow the width */
    guint joints;
} Pattern;

/* Widths with the same class share a pattern. */
int tarn_pattern_class(const Rule *rule, double width_m);
Pattern *tarn_pattern_new(const Rule *rule, int width_class);
void tarn_pattern_free(Pattern *pattern);
