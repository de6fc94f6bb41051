/* Mutating JSON as values. Most changes of its bytes would only test its syntax. */
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

typedef struct {
    GRand *random;
    GPtrArray *all; /* every value in the text */
    guint chosen, reached;
} Mutation;

static size_t below(Mutation *self, size_t count)
{
    return (size_t)g_rand_int_range(self->random, 0, (gint32)count);
}

static size_t member_count(GVariant *value)
{
    return tarn_value_is_list(value) || tarn_value_is_object(value) ? tarn_value_length(value) : 0;
}

static GVariant *member(GVariant *value, size_t index, const char **key)
{
    *key = NULL;
    return tarn_value_is_object(value) ? tarn_object_entry(value, index, key)
                                       : tarn_list_get(value, index);
}

static void list_values(GVariant *value, GPtrArray *all)
{
    const char *key = NULL;
    g_ptr_array_add(all, value);
    for (size_t i = 0; i < member_count(value); i++)
        list_values(member(value, i, &key), all);
}

static GVariant *other_text(const char *text)
{
    size_t size = strlen(text);
    g_autofree char *bytes = g_realloc(g_strdup(text), size + 32);
    size = LLVMFuzzerMutate((uint8_t *)bytes, size, size + 32);
    return g_variant_new_take_string(g_utf8_make_valid(bytes, (gssize)size));
}

static GVariant *other_number(Mutation *self, double number)
{
    static const double edges[] = {0,     1,   -1,     2,      0.5,  1e-9, 1e-300, 255,  65536,
                                   65537, 1e6, 0x1p31, 0x1p32, 1e11, 1e18, -1e18,  1e39, 1e308};
    static const double factors[] = {-1, 0.01, 0.5, 2, 10, 1000};
    double scaled = number * factors[below(self, G_N_ELEMENTS(factors))];
    return tarn_value_number(
        below(self, 2) && isfinite(scaled) ? scaled : edges[below(self, G_N_ELEMENTS(edges))]);
}

/* With one of its members once more, or with one of another object's. */
static GVariant *grown(Mutation *self, GVariant *value, GVariant *donor)
{
    const char *key = NULL;
    if (tarn_value_is_list(value))
        return tarn_list_with(value, G_MAXSIZE,
                              member(value, below(self, member_count(value)), &key));
    donor = tarn_value_is_object(donor) && member_count(donor) ? donor : value;
    GVariant *gift = member(donor, below(self, member_count(donor)), &key);
    g_autoptr(GVariant) other_key = g_variant_ref_sink(other_text(key ? key : ""));
    return tarn_object_with(value, donor == value ? g_variant_get_string(other_key, NULL) : key,
                            gift);
}

/* NULL removes it. */
static GVariant *replacement(Mutation *self, GVariant *value)
{
    GVariant *donor = self->all->pdata[below(self, self->all->len)];
    size_t way = below(self, 10);
    for (int i = 0; way > 1 && i < 16 && !g_variant_is_of_type(donor, g_variant_get_type(value));
         i++)
        donor = self->all->pdata[below(self, self->all->len)];
    if (way == 0)
        return NULL;
    if (way < 4)
        return donor;
    if (tarn_value_is_number(value))
        return other_number(self, tarn_value_as_number(value));
    if (tarn_value_is_text(value))
        return way < 7 ? donor : other_text(g_variant_get_string(value, NULL));
    return member_count(value) ? grown(self, value, donor)
                               : g_variant_new_boolean(tarn_value_as_number(value) == 0);
}

static GVariant *mutated(Mutation *self, GVariant *value)
{
    if (self->reached++ == self->chosen)
        return replacement(self, value);
    for (size_t i = 0; i < member_count(value); i++) {
        const char *key = NULL;
        GVariant *changed = mutated(self, member(value, i, &key));
        if (self->reached > self->chosen)
            return key ? tarn_object_with(value, key, changed) : tarn_list_with(value, i, changed);
    }
    return value;
}

size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t room, GRand *random)
{
    g_autoptr(GVariant) value = size ? tarn_json_parse((char *)data, (gssize)size, NULL) : NULL;
    if (!value)
        return 0;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    list_values(value, all);
    Mutation self = {random, all};
    self.chosen = (guint)below(&self, all->len);
    GVariant *changed = mutated(&self, value);
    g_autoptr(GVariant) held = changed ? g_variant_ref_sink(changed) : NULL;
    g_autofree char *text = held ? tarn_json_print(held) : NULL;
    size = text ? strlen(text) : 0;
    if (!size || size > room)
        return 0;
    memcpy(data, text, size);
    return size;
}
