#include "tests/window/random/random.h"

static GRand *source;

void chance_seed(guint32 seed)
{
    g_clear_pointer(&source, g_rand_free);
    source = g_rand_new_with_seed(seed);
    g_random_set_seed(seed); /* for new nodes' ids */
}

int one_of(size_t count)
{
    return g_rand_int_range(source, 0, (int)count);
}

double between(double low, double high)
{
    return g_rand_double_range(source, low, high);
}

bool chance(double share)
{
    return g_rand_double(source) < share;
}

void *any_in(const GPtrArray *items)
{
    return items->len ? items->pdata[one_of(items->len)] : NULL;
}

void *deal(Deck *deck)
{
    void **items = deck->items->pdata;
    guint next = deck->dealt++ % deck->items->len;
    guint drawn = next + (guint)one_of(deck->items->len - next);
    void *item = items[drawn];
    items[drawn] = items[next];
    items[next] = item;
    return item;
}

void trail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_printerr("%s\n", text);
}
