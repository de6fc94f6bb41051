/* The manual's pages. A page is named by its path in the source tree, such as "docs/roads.md"; an
 * installed tree has the same files under share/tarn. */
#pragma once

#include "core/node/type.h"

#define TARN_REFERENCE_PAGE "docs/nodes.md"

/* A page, or one node type's part of the reference. */
typedef struct {
    const char *page;         /* interned */
    const TarnNodeType *type; /* or NULL */
    const char *section;      /* under which the contents list it */
    char *title, *markdown;
} TarnTopic;

/* The pages in the order of the README's table, any others, and then the node types. Borrowed. */
const GPtrArray *tarn_manual_contents(void);

TarnTopic *tarn_topic_of_page(const char *page); /* if that is missing, its text says so */
TarnTopic *tarn_topic_of_type(const TarnNodeType *type);
void tarn_topic_free(TarnTopic *topic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnTopic, tarn_topic_free)

/* Higher is better, and 0 means that it lacks one of the words. */
int tarn_topic_match(const TarnTopic *topic, const char *words);

/* The page or file that a link on a page leads to, interned; and its fragment, or "". NULL if the
 * link leaves the manual. */
const char *tarn_manual_follow(const char *page, const char *link, const char **anchor);

char *tarn_manual_path(const char *page); /* absolute */
