/* Which code the user has agreed to run. Consent belongs to the exact text and to this user, never
 * to a project, so no file can bring it along. Any thread. */
#pragma once

#include "core/base/base.h"

bool tarn_code_is_trusted(const char *code);

/* From now on, and in later runs if the user's state folder can be written. */
void tarn_trust_code(const char *code);

/* For this process only. */
void tarn_trust_all_code(void);
bool tarn_all_code_is_trusted(void);
