/* From what a user wrote to a whole compute kernel. */
#pragma once

#include "nodes/custom/declarations.h"

/* Its images are the inputs and then the output, and its argument is the radius. The user's lines
 * keep their numbers. */
char *tarn_kernel_source(const TarnDeclarations *declared);

/* Whether the code reads an input anywhere but at its own sample. */
bool tarn_kernel_looks_around(const TarnDeclarations *declared, const char *input);

bool tarn_kernel_has_loops(const TarnDeclarations *declared);
