#include "core/base/resource.h"

static void clear_note(void *data)
{
    TarnNote *note = data;
    g_free(note->text);
    g_clear_pointer(&note->cure, g_variant_unref);
}

GArray *tarn_notes_new(void)
{
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(TarnNote));
    g_array_set_clear_func(notes, clear_note);
    return notes;
}

void tarn_notes_add(GArray *notes, const TarnNote *note)
{
    for (guint i = 0; i < notes->len; i++)
        if (g_str_equal(g_array_index(notes, TarnNote, i).text, note->text))
            return;
    TarnNote copy = {g_strdup(note->text), note->warning, note->cure_label,
                     note->cure ? g_variant_ref(note->cure) : NULL};
    g_array_append_val(notes, copy);
}

TarnResource *tarn_resource_new(TarnKey digest, void *data, size_t bytes, GDestroyNotify free_data)
{
    TarnResource *resource = g_atomic_rc_box_new(TarnResource);
    *resource = (TarnResource){digest, data, bytes, free_data, tarn_notes_new()};
    return resource;
}

TarnResource *tarn_resource_ref(TarnResource *resource)
{
    return g_atomic_rc_box_acquire(resource);
}

static void clear_resource(void *data)
{
    TarnResource *resource = data;
    resource->free_data(resource->data);
    g_array_unref(resource->notes);
}

void tarn_resource_unref(TarnResource *resource)
{
    g_atomic_rc_box_release_full(resource, clear_resource);
}

void tarn_resource_note(TarnResource *resource, bool warning, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    TarnNote note = {g_strdup_vprintf(format, arguments), warning};
    va_end(arguments);
    g_array_append_val(resource->notes, note);
}

void tarn_resource_offer_cure(TarnResource *resource, const char *label, GVariant *values)
{
    TarnNote *note = &g_array_index(resource->notes, TarnNote, resource->notes->len - 1);
    note->cure_label = label;
    note->cure = g_variant_ref_sink(values);
}

void tarn_resource_offer_choice(TarnResource *resource, const char *label, const char *key,
                                const char *text)
{
    tarn_resource_offer_cure(resource, label,
                             tarn_object_with(NULL, key, g_variant_new_string(text)));
}
