/* Compiling a compute kernel at run time, by glslang, which is loaded on first use. Any thread. */
#pragma once

#include "core/base/base.h"

/* Returns SPIR-V. An error gives the first fault, and *line is where the source's #line directives
 * put it, or 0. */
GBytes *tarn_glsl_compile(const char *source, int *line, GError **error);
