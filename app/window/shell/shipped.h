/* The samples and presets that come with Tarn. */
#pragma once

#include "core/base/base.h"

/* The sorted paths of the JSON forms in a subfolder of the projects, or in "." itself. */
GPtrArray *tarn_shipped_projects(const char *folder);

/* "Alpine valley" for alpine-valley.tarn.json. */
char *tarn_project_title(const char *path);
