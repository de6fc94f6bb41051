/* Files with no header. Terrain is smooth, so of all the layouts that a file's length allows, the
 * true one is that in which neighbouring samples differ least. */
#include "core/base/new_file.h"
#include "core/base/value.h"
#include "core/io/codec.h"
#include "core/io/read/binary.h"
#include "core/io/samples/sheet.h"

#include <math.h>

static const struct {
    const char *name;
    size_t size;
    bool floats;
    TarnRawType as_signed; /* of an unsigned type */
    double handicap;       /* where the ending suggests another */
} types[] = {
    [TARN_RAW_UINT8] = {N_("8-bit"), 1, .handicap = 1.2},
    [TARN_RAW_UINT16] = {N_("16-bit"), 2, .as_signed = TARN_RAW_INT16, 1.2},
    [TARN_RAW_INT16] = {N_("signed 16-bit"), 2, .handicap = 1.2},
    [TARN_RAW_UINT32] = {N_("32-bit whole numbers"), 4, .as_signed = TARN_RAW_INT32, 8},
    [TARN_RAW_INT32] = {N_("signed 32-bit"), 4, .handicap = 8},
    [TARN_RAW_FLOAT32] = {N_("32-bit floats"), 4, true, .handicap = 1.2},
    [TARN_RAW_FLOAT64] = {N_("64-bit floats"), 8, true, .handicap = 8},
};

static bool is_signed(TarnRawType type)
{
    return type == TARN_RAW_INT16 || type == TARN_RAW_INT32;
}

static inline float value_at(const uint8_t *bytes, const TarnRawLayout *layout)
{
    bool big = layout->order == TARN_BIG_ENDIAN;
    if (layout->type == TARN_RAW_UINT8)
        return *bytes;
    if (types[layout->type].size == 2) {
        uint16_t bits = (uint16_t)(bytes[!big] << 8 | bytes[big]);
        return layout->type == TARN_RAW_INT16 ? (float)(int16_t)bits : (float)bits;
    }
    if (layout->type == TARN_RAW_FLOAT64) {
        union {
            uint64_t bits;
            double number;
        } wide = {tarn_unsigned_at(bytes, 8)};
        wide.bits = big ? GUINT64_SWAP_LE_BE(wide.bits) : wide.bits;
        return (float)wide.number;
    }
    union {
        uint32_t bits;
        int32_t whole;
        float number;
    } word = {(uint32_t)tarn_unsigned_at(bytes, 4)};
    word.bits = big ? GUINT32_SWAP_LE_BE(word.bits) : word.bits;
    if (layout->type == TARN_RAW_FLOAT32)
        return word.number;
    return layout->type == TARN_RAW_INT32 ? (float)word.whole : (float)word.bits;
}

enum { PIECES = 4, PIECE_BYTES = 2 << 20, PROBES = 4096 };

/* A few stretches of the file, or all of a small one. */
typedef struct {
    uint64_t length;
    GPtrArray *pieces;
    uint64_t starts[PIECES];
    size_t piece_bytes;
} Excerpt;

static bool read_excerpt(const TarnBinary *file, uint64_t header_bytes, Excerpt *excerpt,
                         GError **error)
{
    uint64_t count = excerpt->length > (uint64_t)PIECES * PIECE_BYTES ? PIECES : 1;
    excerpt->piece_bytes = count > 1 ? PIECE_BYTES : excerpt->length;
    for (uint64_t i = 0; i < count; i++) {
        excerpt->starts[i] = (excerpt->length - excerpt->piece_bytes) / 4 * (i + 1) / 10 * 8;
        uint8_t *piece =
            tarn_binary_read(file, header_bytes + excerpt->starts[i], excerpt->piece_bytes, error);
        if (!piece)
            return false;
        g_ptr_array_add(excerpt->pieces, piece);
    }
    return true;
}

static bool is_height(float value, TarnRawType type)
{
    return !types[type].floats || value == 0 || (fabsf(value) < 1e6f && fabsf(value) > 1e-12f);
}

/* The second differences of some samples, as a share of their spread: about 1 for noise. */
static double roughness(const Excerpt *excerpt, const TarnRawLayout *layout)
{
    static const double least = 1e-4; /* so that rounding does not decide between perfect ramps */
    size_t size = types[layout->type].size;
    size_t width = (size_t)layout->width;
    size_t count = excerpt->piece_bytes / size;
    double bends = 0;
    double spread = 0;
    double last = NAN;
    int wild = 0;
    for (size_t i = 0; i < PROBES && count > 2 * width; i++) {
        size_t piece = i % excerpt->pieces->len;
        size_t index =
            width + (size_t)(i * UINT64_C(0x9E3779B97F4A7C15) >> 20) % (count - 2 * width);
        size_t column = (excerpt->starts[piece] / size + index) % width;
        const uint8_t *at = (const uint8_t *)excerpt->pieces->pdata[piece] + index * size;
        if (column == 0 || column == width - 1)
            continue;
        float v[] = {value_at(at, layout), value_at(at - size, layout), value_at(at + size, layout),
                     value_at(at - width * size, layout), value_at(at + width * size, layout)};
        bool usable = true;
        for (size_t k = 0; k < G_N_ELEMENTS(v); k++)
            usable = usable && is_height(v[k], layout->type);
        wild += !is_height(v[0], layout->type) && isfinite(v[0]) && fabsf(v[0]) < 1e30f;
        if (!usable)
            continue;
        bends += fabs((double)v[1] + v[2] - 2.0 * v[0]) + fabs((double)v[3] + v[4] - 2.0 * v[0]);
        spread += isnan(last) ? 0 : 3.5 * fabs(v[0] - last);
        last = v[0];
    }
    return (spread > 0 ? bends / spread + least : 1) + (double)wild / PROBES;
}

/* 8-bit samples taken in pairs are smooth in either byte order. */
static bool is_pairs_of_bytes(const Excerpt *excerpt)
{
    const uint8_t *bytes = excerpt->pieces->pdata[0];
    double within = 0;
    double between[2] = {0};
    for (size_t i = 0; i + 3 < excerpt->piece_bytes; i += 2) {
        within += abs(bytes[i] - bytes[i + 1]);
        for (size_t k = 0; k < 2; k++)
            between[k] += abs(bytes[i + k] - bytes[i + k + 2]);
    }
    return within > 0 && within < MIN(between[0], between[1]) * 0.9;
}

typedef enum { UNSIGNED, PERHAPS_SIGNED, SIGNED } Signs;

/* Heights in metres on both sides of the sea, taken as unsigned, would be black and white with no
 * grey between. A sea floor might be a very light picture, though; and numbers that are not metres
 * show their sign only by running smoothly through zero, and not through the middle grey. */
static Signs judge_signs(const Excerpt *excerpt, const TarnRawLayout *as_signed)
{
    enum { VOID = -32767, DEEPEST = -11000, HIGHEST = 9000 };
    size_t size = types[as_signed->type].size;
    float reach = ldexpf(1, 8 * (int)size - 1);
    bool metres = true;
    bool below = false;
    bool above = false;
    size_t through_zero = 0;
    size_t through_grey = 0;
    for (guint piece = 0; piece < excerpt->pieces->len; piece++) {
        float last = 0;
        for (size_t i = 0; i + size <= excerpt->piece_bytes; i += size) {
            float value = value_at((const uint8_t *)excerpt->pieces->pdata[piece] + i, as_signed);
            metres = metres && value <= HIGHEST &&
                     (value >= DEEPEST || (value <= VOID && value >= VOID - 1) || value == -reach);
            below |= value < -1;
            above |= value > 0;
            bool crosses = MIN(value, last) < -1 && MAX(value, last) > 0;
            through_zero += crosses && fabsf(value - last) < reach / 8;
            through_grey += crosses && fabsf(value - last) > 2 * reach - reach / 8;
            last = value;
        }
    }
    if (metres && (size > 2 || (below && above)))
        return SIGNED;
    return (metres && below) || through_zero > 4 * through_grey ? PERHAPS_SIGNED : UNSIGNED;
}

typedef struct {
    TarnRawLayout layout;
    double roughness, score;
    bool square;
    Signs signs;
} Candidate;

typedef struct {
    Excerpt excerpt;
    TarnRawLayout given;
    TarnRawType usual;
    bool any_size; /* the ending does not say how many bytes a sample has */
    GArray *candidates;
    bool unclear; /* a square was taken, though other layouts are smoother */
} Guess;

/* The unusual must be clearly smoother to win. */
static void try_widths(Guess *self, TarnRawLayout layout, Signs signs, double handicap)
{
    enum { MOST_ASPECT = 16, OBLONG = 3 };
    uint64_t count = self->excerpt.length / types[layout.type].size;
    uint64_t least = self->given.width ? (uint64_t)self->given.width
                                       : (uint64_t)MAX(sqrt((double)count / MOST_ASPECT), 2);
    uint64_t most = self->given.width ? least : (uint64_t)sqrt((double)count * MOST_ASPECT);
    for (uint64_t width = least; width <= most; width++) {
        if (count % width || count / width < TARN_MIN_SAMPLES || count / width > G_MAXINT)
            continue;
        layout.width = (int)width;
        Candidate candidate = {layout, roughness(&self->excerpt, &layout), 0,
                               self->given.width || width * width == count, signs};
        candidate.score = candidate.roughness * handicap * (candidate.square ? 1 : OBLONG);
        g_array_append_val(self->candidates, candidate);
    }
}

/* Where the signs leave a doubt, an ending such as .r16 speaks for unsigned numbers. */
static void try_order(Guess *self, TarnRawLayout layout, double handicap)
{
    TarnRawLayout as_signed = layout;
    as_signed.type = self->given.type ? TARN_RAW_GUESS : types[layout.type].as_signed;
    Signs signs = as_signed.type ? judge_signs(&self->excerpt, &as_signed) : UNSIGNED;
    bool taken = signs == SIGNED || (signs == PERHAPS_SIGNED && self->any_size);
    try_widths(self, taken ? as_signed : layout, signs,
               handicap * (layout.order == TARN_BIG_ENDIAN ? 2 : 1));
}

static void try_layouts(Guess *self)
{
    bool guessed = !self->given.type;
    bool paired = self->any_size && guessed && is_pairs_of_bytes(&self->excerpt);
    for (TarnRawType type = TARN_RAW_UINT8; type < G_N_ELEMENTS(types); type++) {
        bool allowed = guessed ? !is_signed(type) &&
                                     (self->any_size || types[type].size == types[self->usual].size)
                               : type == self->given.type;
        if (!allowed || self->excerpt.length % types[type].size)
            continue;
        double handicap = type == self->usual ? 1 : types[type].handicap;
        handicap *= paired && type != TARN_RAW_UINT8 && !types[type].floats ? 100 : 1;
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
    if (facts[0] < 2 || facts[0] > G_MAXINT || facts[0] * facts[1] * facts[2] / 8 != (double)length)
        return;
    layout->width = layout->width ? layout->width : (int)facts[0];
    if (!layout->type && facts[2] <= 16)
        layout->type = facts[2] == 8 ? TARN_RAW_UINT8 : TARN_RAW_UINT16;
}

static bool fail_to_guess(const Guess *guess, GError **error)
{
    size_t bits = 8 * types[guess->given.type ? guess->given.type : guess->usual].size;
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
                info->grid.width, info->grid.height, _(types[chosen->layout.type].name),
                chosen->layout.order == TARN_BIG_ENDIAN ? _("big-endian") : _("little-endian"),
                south_first ? _("south row first") : _("north row first"));
    if (chosen->signs == PERHAPS_SIGNED)
        tarn_remark(info, true,
                    _("Its numbers could be signed or unsigned. To say which, set “raw_type”."));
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
    read_side_file(path, guess.excerpt.length, &guess.given);
    if (!read_excerpt(file, header_bytes, &guess.excerpt, error))
        return false;
    try_layouts(&guess);
    const Candidate *chosen = choose(&guess);
    if (!chosen)
        return fail_to_guess(&guess, error);
    TarnRawLayout layout = chosen->layout;
    size_t size = types[layout.type].size;
    *info =
        (TarnRasterInfo){"RAW",
                         {layout.width, (int)(guess.excerpt.length / size / (size_t)layout.width)},
                         1,
                         .bits = types[layout.type].floats ? 0 : 8 * (int)size,
                         .unitless = !types[layout.type].floats && !is_signed(layout.type),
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
    size_t size = types[layout.type].size;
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
            samples[i] = value_at(bytes + i * size, &layout);
        sink->put(sink, 1, band, samples);
    }
    return true;
}

const TarnCodec tarn_raw_codec = {describe_raw, read_raw};
