/* Shared data on the processor's side, such as a decoded file or a found route. It is immutable
 * once its maker has handed it on, so it may cross threads. */
#pragma once

#include "core/base/key.h"
#include "core/base/value.h"

/* Something that the user should know about a result. */
typedef struct {
    char *text;
    bool warning;
    const char *cure_label; /* marked with N_(); or NULL */
    GVariant *cure;         /* an object of parameter values that put it right */
} TarnNote;

typedef struct {
    TarnKey digest; /* of the contents, or of their recipe */
    void *data;
    size_t bytes;
    GDestroyNotify free_data;
    GArray *notes; /* TarnNote */

    /* Appends a TarnBox for each part that differs from an older version's data; false if it cannot
     * tell. With this, what is made from a product can be patched. May be NULL. */
    bool (*compare)(const void *before, const void *after, GArray *boxes);
} TarnResource;

TarnResource *tarn_resource_new(TarnKey digest, void *data, size_t bytes, GDestroyNotify free_data);
TarnResource *tarn_resource_ref(TarnResource *resource);
void tarn_resource_unref(TarnResource *resource);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnResource, tarn_resource_unref)

/* The inspector shows every note, and the command line prints the warnings. */
void tarn_resource_note(TarnResource *resource, bool warning, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void tarn_resource_offer_cure(TarnResource *resource, const char *label,
                              GVariant *values); /* for the last note */

/* Offers to set one parameter to this text, as the cure for the resource's last note. */
void tarn_resource_offer_choice(TarnResource *resource, const char *label, const char *key,
                                const char *text);

GArray *tarn_notes_new(void);
void tarn_notes_add(GArray *notes, const TarnNote *note); /* a copy, unless it has those words */
