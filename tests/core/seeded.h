/* Random cases that can be repeated. */
#pragma once

#include "tests/support.h"

static guint32 seed;

/* GLib's shared generator also makes the nodes' ids, so a seed repeats a whole case. */
#define FOR_EACH_SEED(count) for (seed = 1; g_random_set_seed(seed), seed <= (count); seed++)
#define PICK(array) ((array)[below(G_N_ELEMENTS(array))])

static inline int below(int limit)
{
    return g_random_int_range(0, limit);
}
