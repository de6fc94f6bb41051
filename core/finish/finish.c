#include "core/finish/finish.h"

#include "core/mesh/colour.h"

#include <string.h>

static const struct {
    const char *names; /* of the materials that get it unasked */
    float roughness, tile_m, relief_m;
} usual[] = {
    [TARN_DETAIL_ROCK] = {"rock cliff stone crag basalt granite boulder lava steep", 0.8f, 7, 0.5f},
    [TARN_DETAIL_GRASS] = {"grass meadow moss turf lawn green fairway pasture tundra savanna", 0.9f,
                           3, 0.06f},
    [TARN_DETAIL_SAND] = {"sand beach dune desert bunker shore", 0.85f, 3, 0.07f},
    [TARN_DETAIL_SOIL] = {"soil dirt earth mud gravel scree forest track path road clay", 0.95f, 3,
                          0.1f},
    [TARN_DETAIL_SNOW] = {"snow ice glacier frost salt", 0.5f, 6, 0.22f},
    [TARN_DETAIL_FILE] = {"", 0.85f, 4, 0.08f},
    [TARN_DETAIL_NONE] = {"", 0.85f, 4, 0}};

TarnFinish tarn_finish_usual(TarnDetailKind kind)
{
    return (TarnFinish){kind,
                        NULL,
                        {0.5f, 0.5f, 0.5f},
                        usual[kind].roughness,
                        usual[kind].tile_m,
                        usual[kind].relief_m};
}

/* A long word counts within another, as in "limestone", but "rice" holds no ice. */
static bool holds_word(const char *name, const char *word)
{
    for (const char *at = strstr(name, word); at; at = strstr(at + 1, word))
        if (strlen(word) > 3 || at == name || !g_ascii_isalpha(at[-1]))
            return true;
    return false;
}

static TarnDetailKind guess_kind(const char *name, const float rgb[3])
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (TarnDetailKind kind = 0; kind < TARN_BUILT_IN_DETAILS; kind++) {
        g_auto(GStrv) words = g_strsplit(usual[kind].names, " ", -1);
        for (char **word = words; *word; word++)
            if (holds_word(lower, *word))
                return kind;
    }
    if (rgb[2] > 0.8f)
        return TARN_DETAIL_SNOW;
    if (rgb[1] > rgb[0] && rgb[1] > 1.15f * rgb[2])
        return TARN_DETAIL_GRASS;
    if (rgb[0] < 1.25f * rgb[2])
        return TARN_DETAIL_ROCK;
    return rgb[1] > 0.55f ? TARN_DETAIL_SAND : TARN_DETAIL_SOIL;
}

static void override(float *value, const TarnNode *node, const char *key)
{
    if (node && tarn_node_number(node, key) > 0)
        *value = (float)tarn_node_number(node, key);
}

TarnFinish tarn_finish_of(const TarnNode *node, const float colour[3], TarnResource *loaded)
{
    int chosen = node ? tarn_node_choice(node, "texture") - 1 : -1; /* the first is "auto" */
    bool has_files = loaded && loaded->data;
    TarnFinish finish =
        tarn_finish_usual(has_files ? TARN_DETAIL_FILE
                          : chosen < 0 || chosen == TARN_DETAIL_FILE
                              ? guess_kind(node ? tarn_node_title(node) : "", colour)
                              : (TarnDetailKind)chosen);
    finish.own = has_files ? loaded->data : NULL;
    memcpy(finish.colour, colour, sizeof finish.colour);
    float usual_tile_m = finish.tile_m;
    override(&finish.tile_m, node, "tile_m");
    finish.relief_m *= finish.tile_m / usual_tile_m;
    override(&finish.relief_m, node, "relief_m");
    override(&finish.roughness, node, "roughness");
    return finish;
}

TarnResource *tarn_finish_detail(const TarnFinish *finish)
{
    return finish->kind < TARN_BUILT_IN_DETAILS ? tarn_detail_built_in(finish->kind) : finish->own;
}

static TarnKey digest_of(const GArray *finishes)
{
    TarnKey key = {0};
    for (guint i = 0; finishes && i < finishes->len; i++) {
        const TarnFinish *finish = &g_array_index(finishes, TarnFinish, i);
        float facts[] = {(float)finish->kind, finish->roughness, finish->tile_m, finish->relief_m};
        key = tarn_key_add(key, facts, sizeof facts);
        if (finish->own)
            key = tarn_key_add(key, &finish->own->digest, sizeof key);
    }
    return key;
}

bool tarn_finishes_equal(const GArray *a, const GArray *b)
{
    TarnKey keys[] = {digest_of(a), digest_of(b)};
    return tarn_key_equal(&keys[0], &keys[1]);
}

typedef struct {
    TarnLoading loading; /* first, so that the decoder can find the rest */
    const TarnSwatch *colours, *heights;
} Pair;

static TarnResource *join(const char *path, TarnLoading *loading, GError **error)
{
    const Pair *pair = (Pair *)loading;
    TarnSwatch *source = tarn_swatch_new(TARN_DETAIL_SIDE);
    for (size_t i = 0; i < tarn_swatch_count(source); i++) {
        const float *height = (pair->heights ? pair->heights : pair->colours)->texels[i];
        for (int c = 0; c < 3; c++)
            source->texels[i][c] =
                pair->colours ? (float)tarn_srgb_to_linear(pair->colours->texels[i][c]) : 1;
        source->texels[i][3] = height[0] + height[1] + height[2];
    }
    return tarn_detail_new(source);
}

TarnResource *tarn_loading_detail(TarnLoading *loading, const char *colour_path,
                                  const char *height_path, GError **error)
{
    if (!*colour_path && !*height_path) {
        tarn_fail(error, _("No file is chosen. Set its “%s”."), "texture_file");
        return NULL;
    }
    g_autoptr(TarnResource) colours = NULL;
    g_autoptr(TarnResource) heights = NULL;
    if ((*colour_path &&
         !(colours = tarn_loading_swatch(loading, colour_path, TARN_DETAIL_SIDE, error))) ||
        (*height_path &&
         !(heights = tarn_loading_swatch(loading, height_path, TARN_DETAIL_SIDE, error))))
        return NULL;
    Pair pair = {*loading, colours ? colours->data : NULL, heights ? heights->data : NULL};
    TarnKey digests[] = {colours ? colours->digest : (TarnKey){0},
                         heights ? heights->digest : (TarnKey){0}};
    return tarn_loading_path(&pair.loading, colours ? colour_path : height_path,
                             tarn_key_add((TarnKey){0}, digests, sizeof digests), join, error);
}

TarnResource *tarn_finish_load(TarnLoading *loading, GError **error)
{
    const TarnNode *node = loading->node;
    g_autoptr(GError) cause = NULL;
    TarnResource *detail = NULL;
    if (tarn_node_is_raster(node, TARN_RASTER_MATERIAL) &&
        tarn_node_choice(node, "texture") - 1 == TARN_DETAIL_FILE)
        detail = tarn_loading_detail(loading, tarn_node_text(node, "texture_file"),
                                     tarn_node_text(node, "height_file"), &cause);
    TarnResource *loaded = tarn_resource_new(detail ? detail->digest : (TarnKey){0}, detail, 0,
                                             detail ? (GDestroyNotify)tarn_resource_unref : g_free);
    if (cause)
        tarn_resource_note(loaded, true, _("%s A built-in texture stands in."), cause->message);
    return loaded;
}
