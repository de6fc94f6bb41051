/* Saving to the user's library from the window. */
#pragma once

#include "app/window/session.h"

/* Asks before it replaces an entry of that name, and says how it went. */
void tarn_shelve(TarnSession *session, const char *shelf, const char *name, TarnGraph *fragment);
