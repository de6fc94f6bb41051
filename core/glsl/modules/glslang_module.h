/* What the module that holds glslang offers, as its symbol tarn_compile. */
#pragma once

#include <glib.h>

/* Returns SPIR-V; or NULL, with the compiler's own words in a new *log. */
typedef GBytes *TarnCompile(const char *source, char **log);
