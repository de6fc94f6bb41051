/* What a kernel's code declares, in its lines #input, #param, #output and #radius. Reading them
 * runs nothing, so it needs no consent. */
#pragma once

#include "core/node/type.h"

/* clang-format off */
#define KERNEL_INPUT(type) \
    {"in", N_("In"), N_("What lies beneath. Without a wire it is 0."), type, .optional = true}
/* clang-format on */

typedef struct {
    char *body;        /* the code, with its comments and declarations blanked */
    GArray *inputs;    /* TarnPort, `in` first; its strings and those below are interned */
    GArray *params;    /* TarnParam */
    GHashTable *lines; /* from each declared name to its line */
    TarnPort output;
    double radius_m;
    const char *radius_param; /* instead of radius_m */
    GString *signature;       /* equal for two codes that declare the same */
    int last_line;            /* that holds more than a comment */
    int fault_line;
    char *fault; /* the first, or NULL. What could be understood is declared all the same. */
} TarnDeclarations;

TarnDeclarations *tarn_declarations_read(const char *code);
void tarn_declarations_free(TarnDeclarations *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnDeclarations, tarn_declarations_free)
