#include "core/base/value.h"

#include <math.h>

GVariant *tarn_value_number(double number)
{
    bool whole = number == floor(number) && fabs(number) < 1e15;
    return whole ? g_variant_new_int64((gint64)number) : g_variant_new_double(number);
}

GVariant *tarn_value_numbers(const double *numbers, size_t count)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (size_t i = 0; i < count; i++)
        tarn_list_add(&list, tarn_value_number(numbers[i]));
    return g_variant_builder_end(&list);
}

static bool has_class(GVariant *value, GVariantClass class)
{
    return value && g_variant_classify(value) == class;
}

bool tarn_value_is_number(GVariant *value)
{
    return has_class(value, G_VARIANT_CLASS_INT64) || has_class(value, G_VARIANT_CLASS_DOUBLE);
}

bool tarn_value_is_text(GVariant *value)
{
    return has_class(value, G_VARIANT_CLASS_STRING);
}

bool tarn_value_is_list(GVariant *value)
{
    return value && g_variant_is_of_type(value, G_VARIANT_TYPE("av"));
}

bool tarn_value_is_object(GVariant *value)
{
    return value && g_variant_is_of_type(value, G_VARIANT_TYPE_VARDICT);
}

double tarn_value_as_number(GVariant *value)
{
    if (has_class(value, G_VARIANT_CLASS_INT64))
        return (double)g_variant_get_int64(value);
    if (has_class(value, G_VARIANT_CLASS_BOOLEAN))
        return g_variant_get_boolean(value);
    return has_class(value, G_VARIANT_CLASS_DOUBLE) ? g_variant_get_double(value) : 0;
}

bool tarn_value_as_numbers(GVariant *value, double *numbers, size_t count)
{
    if (!tarn_value_is_list(value) || tarn_value_length(value) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!tarn_value_is_number(tarn_list_get(value, i)))
            return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = tarn_value_as_number(tarn_list_get(value, i));
    return true;
}

size_t tarn_value_length(GVariant *container)
{
    return container ? g_variant_n_children(container) : 0;
}

/* Our values are built as trees and never serialised, so a container holds its children. */
static GVariant *borrow_child(GVariant *container, size_t index)
{
    GVariant *child = g_variant_get_child_value(container, index);
    g_variant_unref(child);
    return child;
}

GVariant *tarn_list_get(GVariant *list, size_t index)
{
    return borrow_child(borrow_child(list, index), 0);
}

GVariant *tarn_object_entry(GVariant *object, size_t index, const char **key)
{
    GVariant *entry = borrow_child(object, index);
    *key = g_variant_get_string(borrow_child(entry, 0), NULL);
    return tarn_list_get(entry, 1);
}

GVariant *tarn_object_get(GVariant *object, const char *key)
{
    size_t count = tarn_value_is_object(object) ? tarn_value_length(object) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *found = NULL;
        GVariant *value = tarn_object_entry(object, i, &found);
        if (g_str_equal(found, key))
            return value;
    }
    return NULL;
}

const char *tarn_object_text(GVariant *object, const char *key)
{
    GVariant *value = tarn_object_get(object, key);
    return tarn_value_is_text(value) ? g_variant_get_string(value, NULL) : NULL;
}

GVariant *tarn_object_with(GVariant *object, const char *key, GVariant *value)
{
    GVariantBuilder copy = TARN_OBJECT_BUILDER;
    bool replaced = false;
    for (size_t i = 0; i < tarn_value_length(object); i++) {
        const char *old_key = NULL;
        GVariant *old = tarn_object_entry(object, i, &old_key);
        bool same = g_str_equal(old_key, key);
        tarn_object_add(&copy, old_key, same ? value : old);
        replaced |= same;
    }
    if (!replaced)
        tarn_object_add(&copy, key, value);
    return g_variant_builder_end(&copy);
}

/* The other members keep their boxes, which is far quicker for a long list. */
GVariant *tarn_list_with(GVariant *list, size_t index, GVariant *value)
{
    size_t count = tarn_value_length(list);
    g_autofree GVariant **boxes = g_new(GVariant *, count + 1);
    size_t used = 0;
    for (size_t i = 0; i < count + (index >= count); i++)
        if (i != MIN(index, count))
            boxes[used++] = borrow_child(list, i);
        else if (value)
            boxes[used++] = g_variant_new_variant(value);
    return g_variant_new_array(G_VARIANT_TYPE_VARIANT, boxes, used);
}

void tarn_object_add(GVariantBuilder *object, const char *key, GVariant *value)
{
    if (value)
        g_variant_builder_add(object, "{sv}", key, value);
}

void tarn_object_add_text(GVariantBuilder *object, const char *key, const char *text)
{
    if (text)
        tarn_object_add(object, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

void tarn_object_add_number(GVariantBuilder *object, const char *key, double number)
{
    tarn_object_add(object, key, tarn_value_number(number));
}

void tarn_list_add(GVariantBuilder *list, GVariant *value)
{
    if (value)
        g_variant_builder_add(list, "v", value);
}

bool tarn_value_equal(GVariant *a, GVariant *b)
{
    if (a == b)
        return true;
    if (!g_variant_is_of_type(a, g_variant_get_type(b)))
        return false;
    if (!g_variant_is_container(a))
        return g_variant_equal(a, b);
    if (tarn_value_length(a) != tarn_value_length(b))
        return false;
    for (size_t i = 0; i < tarn_value_length(a); i++) {
        const char *key = NULL;
        bool object = tarn_value_is_object(a);
        if (borrow_child(a, i) == borrow_child(b, i))
            continue;
        GVariant *mine = object ? tarn_object_entry(a, i, &key) : tarn_list_get(a, i);
        GVariant *theirs = object ? tarn_object_get(b, key) : tarn_list_get(b, i);
        if (!theirs || !tarn_value_equal(mine, theirs))
            return false;
    }
    return true;
}

static void append_value(GString *bytes, GVariant *value)
{
    g_string_append_c(bytes, (char)g_variant_classify(value));
    double number = tarn_value_as_number(value);
    size_t count =
        tarn_value_is_list(value) || tarn_value_is_object(value) ? tarn_value_length(value) : 0;
    if (tarn_value_is_text(value))
        g_string_append_c(g_string_append(bytes, g_variant_get_string(value, NULL)), 0);
    else
        g_string_append_len(bytes, (const char *)(double[]){number + (double)count}, sizeof number);
    for (size_t i = 0; i < count; i++) {
        const char *key = "";
        GVariant *member = tarn_value_is_object(value) ? tarn_object_entry(value, i, &key)
                                                       : tarn_list_get(value, i);
        append_value(g_string_append_c(g_string_append(bytes, key), 0), member);
    }
}

TarnKey tarn_value_digest(GVariant *value)
{
    g_autoptr(GString) bytes = g_string_sized_new(255);
    append_value(bytes, value);
    return tarn_key_add((TarnKey){0}, bytes->str, bytes->len);
}
