/* Which projects this user has open, in any process. A presence ends with its process, however
 * that ends, and is only ever a cause for a warning: it keeps nobody out. */
#pragma once

#include "core/base/base.h"

typedef struct TarnPresence TarnPresence;

TarnPresence *tarn_presence_new(const char *project_path);
void tarn_presence_free(TarnPresence *presence);

bool tarn_presence_has_company(const TarnPresence *presence);
