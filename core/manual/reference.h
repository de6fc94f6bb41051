/* The node reference as Markdown in the user's language, made from the descriptors. Its links start
 * at the manual's folder. */
#pragma once

#include "core/node/type.h"

char *tarn_reference_whole(void);                    /* docs/nodes.md */
char *tarn_reference_gallery(void);                  /* a picture of each type, and a link to it */
char *tarn_reference_page(const TarnNodeType *type); /* one type alone */

/* The fragment by which a link names a heading, as code hosts make it. */
char *tarn_heading_anchor(const char *heading);

/* The type that "nodes.md#ANCHOR" names, in any language; or NULL. */
const TarnNodeType *tarn_reference_find(const char *anchor);
