/* Telling this program from every other build of Tarn. */
#pragma once

#include "core/base/key.h"

/* Adds a digest of the running program. A result that outlives the process needs it in its key,
 * since another program with the same version number may have a corrected node. */
TarnKey tarn_key_add_program(TarnKey key);
