/* Heavy libraries sit in modules, which are loaded on first use and cannot call into the program.
 */
#pragma once

#include "core/base/base.h"

typedef enum { TARN_MODULE_GDAL, TARN_MODULE_EXR } TarnModule;

/* The address of something that the module exports. The error does not name the file. */
const void *tarn_module_symbol(TarnModule module, const char *name, GError **error);

/* Fails with "what_failed: cause." */
void tarn_codec_explain(GError **error, const char *what_failed, const GError *cause);
bool tarn_fail_reading(GError **error, const char *path, const GError *cause);

static inline bool tarn_codec_fail(GError **error, const char *cause)
{
    g_set_error_literal(error, g_quark_from_static_string("tarn_error"), TARN_ERROR_FAILED, cause);
    return false;
}
