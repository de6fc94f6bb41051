/* What the layers that are made by hand share: a premultiplied value and a coverage, which the
 * processor works out block by block. Only the blocks that hold any go to the device. */
#pragma once

#include "nodes/node.h"

/* Fills the planes of rect from the product that is the run's first input: the value or red, green
 * and blue, and then the coverage. False if they would be empty. */
typedef bool (*TarnCoatFill)(TarnRun *run, TarnRect rect, float *planes);

/* The body of the run function that tarn_expand_coat is given. */
void tarn_coat_run(TarnRun *run, TarnCoatFill fill);

/* Sets the outputs `out` and `coverage`. A part of the product reaches reach_m beyond its bounds.
 * Without a plane for what lies beneath, it reads `in`. */
void tarn_expand_coat(TarnExpansion *expansion, const char *name, void (*run)(TarnRun *),
                      TarnPlane product, double reach_m, TarnPlane beneath);

/* Only the coverage of a coat of one value. It sets no output. */
TarnPlane tarn_expand_coat_coverage(TarnExpansion *expansion, const char *name,
                                    void (*run)(TarnRun *), TarnPlane product);

/* clang-format off */
#define COVERAGE_OUTPUT(help) {"coverage", N_("Coverage"), help, .meaning = TARN_MEANS_MASK}
/* clang-format on */
