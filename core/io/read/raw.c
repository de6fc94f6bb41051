/* Files with no header. Terrain is smooth, so of all the layouts that a file's length allows, the
 * true one is that in which neighbouring samples differ least. */
#include "core/base/new_file.h"
#include "core/base/value.h"
#include "core/io/read/raw_clues.h"
#include "core/io/samples/sheet.h"

#include <math.h>

static bool is_signed(TarnRawType type)
{
    return type == TARN_RAW_INT16 || type == TARN_RAW_INT32;
}

typedef struct {
    TarnRawLayout layout;
    double roughness, score;
    bool square;
    RawVerdict signs, halves;
} Candidate;

typedef struct {
    RawExcerpt excerpt;
    TarnRawLayout given;
    TarnRawType usual;
    bool any_size; /* the ending does not say how many bytes a sample has */
    GArray *candidates;
    bool unclear; /* a square was taken, though other layouts are smoother */
} Guess;

/* The unusual must be clearly smoother to win. */
static void try_widths(Guess *self, Candidate candidate, double handicap)
{
    enum { MOST_ASPECT = 16, OBLONG = 3 };
    TarnRawLayout layout = candidate.layout;
    uint64_t count = self->excerpt.length / raw_types[layout.type].size;
    uint64_t least = self->given.width ? (uint64_t)self->given.width
                                       : (uint64_t)MAX(sqrt((double)count / MOST_ASPECT), 2);
    uint64_t most = self->given.width ? least : (uint64_t)sqrt((double)count * MOST_ASPECT);
    for (uint64_t width = least; width <= most; width++) {
        if (count % width || count / width < TARN_MIN_SAMPLES || count / width > G_MAXINT)
            continue;
        candidate.layout.width = (int)width;
        candidate.roughness = raw_roughness(&self->excerpt, &candidate.layout);
        candidate.square = self->given.width || width * width == count;
        candidate.score = candidate.roughness * handicap * (candidate.square ? 1 : OBLONG);
        g_array_append_val(self->candidates, candidate);
    }
}

/* An ending such as .r16 speaks for unsigned numbers, unless they are clearly signed. */
static void try_order(Guess *self, TarnRawLayout layout, double handicap)
{
    TarnRawLayout as_signed = layout;
    as_signed.type = self->given.type ? TARN_RAW_GUESS : raw_types[layout.type].as_signed;
    Candidate candidate = {layout};
    if (as_signed.type)
        candidate.signs = raw_judge_signs(&self->excerpt, &as_signed);
    if (as_signed.type == TARN_RAW_INT16 && candidate.signs != RAW_YES)
        candidate.halves = raw_judge_halves(&self->excerpt, layout.order);
    if (candidate.halves == RAW_YES && self->any_size)
        candidate = (Candidate){{TARN_RAW_FLOAT16, layout.order, 0, layout.header_bytes},
                                .halves = RAW_YES};
    else if (candidate.signs == RAW_YES || (candidate.signs == RAW_PERHAPS && self->any_size))
        candidate.layout = as_signed;
    try_widths(self, candidate, handicap * (layout.order == TARN_BIG_ENDIAN ? 2 : 1));
}

static void try_layouts(Guess *self)
{
    bool guessed = !self->given.type;
    bool paired = self->any_size && guessed && raw_is_pairs_of_bytes(&self->excerpt);
    for (TarnRawType type = TARN_RAW_UINT8; type < G_N_ELEMENTS(raw_types); type++) {
        bool allowed =
            guessed ? !is_signed(type) && type != TARN_RAW_FLOAT16 &&
                          (self->any_size || raw_types[type].size == raw_types[self->usual].size)
                    : type == self->given.type;
        if (!allowed || self->excerpt.length % raw_types[type].size)
            continue;
        double handicap = type == self->usual ? 1 : raw_types[type].handicap;
        handicap *= paired && type != TARN_RAW_UINT8 && !raw_types[type].floats ? 100 : 1;
        for (TarnByteOrder order = TARN_LITTLE_ENDIAN; order <= TARN_BIG_ENDIAN; order++)
            if (!self->given.order || order == self->given.order)
                try_order(self, (TarnRawLayout){type, order, 0, self->given.header_bytes},
                          handicap);
    }
}

static int best_first(const void *a, const void *b)
{
    double difference = ((const Candidate *)a)->score - ((const Candidate *)b)->score;
    return (difference > 0) - (difference < 0);
}

static const double noise = 0.4; /* a roughness that no terrain has */

/* Where no layout stands out, only the usual square will do. */
static const Candidate *choose(Guess *self)
{
    g_array_sort(self->candidates, best_first);
    const Candidate *all = (const Candidate *)(void *)self->candidates->data;
    guint count = self->candidates->len;
    bool clear = count && all->roughness < noise;
    guint rivals = 0;
    const Candidate *best = all;
    for (; clear && !all->square && rivals < count && all[rivals].score < 1.15 * all->score;
         rivals++)
        best = all[rivals].layout.width < best->layout.width ? &all[rivals] : best;
    /* Two rows taken as one are nearly as smooth as the true ones. */
    for (guint i = 0; i < rivals; i++)
        clear = clear && all[i].layout.width % best->layout.width == 0 &&
                all[i].layout.type == best->layout.type;
    if (clear)
        return best;
    self->unclear = rivals > 0;
    for (guint i = 0; i < count; i++)
        if (all[i].square && (self->given.type || all[i].layout.type == self->usual) &&
            (self->given.order || all[i].layout.order == TARN_LITTLE_ENDIAN))
            return &all[i];
    return NULL;
}

/* Unreal's: a file of the same name that ends in .json. */
static void read_side_file(const char *path, uint64_t length, TarnRawLayout *layout)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *side = g_strdup_printf("%.*s.json", dot ? (int)(dot - path) : 0, path);
    char text[1024] = {0};
    g_autoptr(GVariant) json =
        tarn_file_peek(side, text, sizeof text - 1, NULL) ? tarn_json_parse(text, -1, NULL) : NULL;
    static const char *const keys[] = {"width", "height", "bpp"};
    double facts[3];
    for (int i = 0; i < 3; i++) {
        GVariant *value = tarn_object_get(json, keys[i]);
        facts[i] = tarn_value_is_number(value) ? tarn_value_as_number(value) : 0;
    }
    if (facts[0] < 2 || facts[0] > TARN_MOST_ROW_SAMPLES ||
        facts[0] * facts[1] * facts[2] / 8 != (double)length)
        return;
    layout->width = layout->width ? layout->width : (int)facts[0];
    if (!layout->type && facts[2] <= 16)
        layout->type = facts[2] == 8 ? TARN_RAW_UINT8 : TARN_RAW_UINT16;
}

static bool fail_to_guess(const Guess *guess, GError **error)
{
    size_t bits = 8 * raw_types[guess->given.type ? guess->given.type : guess->usual].size;
    if (guess->given.width)
        return tarn_fail(error,
                         _("its %.0f bytes make no whole rows of %d samples of %zu bits. Correct "
                           "“raw_width” or “raw_type”"),
                         (double)guess->excerpt.length, guess->given.width, bits);
    return tarn_fail(error,
                     _("it has no header, its %.0f bytes make no square of %zu-bit samples, and no "
                       "other size fits clearly. If it is not cut short, set “raw_width”"),
                     (double)guess->excerpt.length, bits);
}

static void remark_on(TarnRasterInfo *info, const Candidate *chosen, const Guess *guess,
                      bool south_first)
{
    tarn_remark(info, !chosen->square,
                _("It has no header, and is read as %d × %d samples, %s, %s, %s."),
                info->grid.width, info->grid.height, _(raw_types[chosen->layout.type].name),
                chosen->layout.order == TARN_BIG_ENDIAN ? _("big-endian") : _("little-endian"),
                south_first ? _("south row first") : _("north row first"));
    if (chosen->signs == RAW_PERHAPS)
        tarn_remark(info, true,
                    _("Its numbers could be signed or unsigned. To say which, set “raw_type”."));
    if (chosen->halves)
        tarn_remark(info, true,
                    _("Its numbers look like half floats. To say which they are, set “raw_type” to "
                      "float16 or uint16."));
    if (!chosen->square || guess->unclear)
        tarn_remark(info, true, _("To confirm or change that size, set “raw_width”."));
    else if (chosen->roughness >= noise && chosen->roughness != 1 && !guess->given.width)
        tarn_remark(info, true, _("That looks like noise. Check “raw_width” and “raw_type”."));
}

static bool describe_raw(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                         GError **error)
{
    g_autoptr(TarnBinary) file = tarn_binary_open(path, error);
    if (!file)
        return false;
    uint64_t header_bytes = MIN((uint64_t)options->raw.header_bytes, file->length);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    TarnRawType usual = tarn_path_has_ending(path, "32")    ? TARN_RAW_FLOAT32
                        : tarn_path_has_ending(path, ".r8") ? TARN_RAW_UINT8
                                                            : TARN_RAW_UINT16;
    Guess guess = {{file->length - header_bytes, pieces},
                   options->raw,
                   usual,
                   usual == TARN_RAW_UINT16 && !tarn_path_has_ending(path, "16"),
                   candidates};
    if (!guess.given.type && tarn_path_has_ending(path, ".f16"))
        guess.given.type = TARN_RAW_FLOAT16;
    read_side_file(path, guess.excerpt.length, &guess.given);
    if (!raw_read_excerpt(file, header_bytes, &guess.excerpt, error))
        return false;
    try_layouts(&guess);
    const Candidate *chosen = choose(&guess);
    if (!chosen)
        return fail_to_guess(&guess, error);
    TarnRawLayout layout = chosen->layout;
    size_t size = raw_types[layout.type].size;
    *info =
        (TarnRasterInfo){"RAW",
                         {layout.width, (int)(guess.excerpt.length / size / (size_t)layout.width)},
                         1,
                         .bits = raw_types[layout.type].floats ? 0 : 8 * (int)size,
                         .unitless = !raw_types[layout.type].floats && !is_signed(layout.type),
                         .raw = layout};
    remark_on(info, chosen, &guess, options->south_first);
    return true;
}

static bool read_raw(const char *path, const TarnReadOptions *options, const TarnRasterInfo *info,
                     TarnSink *sink, GError **error)
{
    g_autoptr(TarnBinary) file = tarn_binary_open(path, error);
    if (!file)
        return false;
    TarnRawLayout layout = info->raw;
    size_t size = raw_types[layout.type].size;
    TarnRect rows = {0, sink->window.y, layout.width, sink->window.height};
    for (TarnRect band = {0}; tarn_next_band(rows, &band);) {
        size_t count = tarn_rect_count(band);
        g_autofree uint8_t *bytes = tarn_binary_read(
            file, (uint64_t)layout.header_bytes + (uint64_t)band.y * (uint64_t)band.width * size,
            count * size, error);
        if (!bytes)
            return false;
        g_autofree float *samples = g_new(float, count);
        for (size_t i = 0; i < count; i++)
            samples[i] = raw_value_at(bytes + i * size, &layout);
        sink->put(sink, 1, band, samples);
    }
    return true;
}

const TarnCodec tarn_raw_codec = {describe_raw, read_raw};
