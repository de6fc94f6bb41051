/* The help window: the manual's pages and the node reference, with a search. */
#pragma once

#include "app/window/session.h"

/* Opens it at the selected node's type. With none, it stays where it was, or opens the first page.
 */
void tarn_help_show(TarnSession *session);
