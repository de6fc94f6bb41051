#include "core/io/read/raw_clues.h"

enum { PIECE_BYTES = 2 << 20, PROBES = 4096 };

bool raw_read_excerpt(const TarnBinary *file, uint64_t header_bytes, RawExcerpt *excerpt,
                      GError **error)
{
    uint64_t count = excerpt->length > (uint64_t)RAW_PIECES * PIECE_BYTES ? RAW_PIECES : 1;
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
    return !raw_types[type].floats || value == 0 || (fabsf(value) < 1e6f && fabsf(value) > 1e-12f);
}

double raw_roughness(const RawExcerpt *excerpt, const TarnRawLayout *layout)
{
    static const double least = 1e-4; /* so that rounding does not decide between perfect ramps */
    size_t size = raw_types[layout->type].size;
    size_t width = (size_t)layout->width;
    size_t count = excerpt->piece_bytes / size;
    double bends = 0;
    double spread = 0;
    double last = NAN;
    int wild = 0;
    size_t probes = CLAMP(2 * count, 1, PROBES);
    for (size_t i = 0; i < probes && count > 2 * width; i++) {
        size_t piece = i % excerpt->pieces->len;
        size_t index =
            width + (size_t)(i * UINT64_C(0x9E3779B97F4A7C15) >> 20) % (count - 2 * width);
        size_t column = (excerpt->starts[piece] / size + index) % width;
        const uint8_t *at = (const uint8_t *)excerpt->pieces->pdata[piece] + index * size;
        if (column == 0 || column == width - 1)
            continue;
        float v[] = {raw_value_at(at, layout), raw_value_at(at - size, layout),
                     raw_value_at(at + size, layout), raw_value_at(at - width * size, layout),
                     raw_value_at(at + width * size, layout)};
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
    return (spread > 0 ? bends / spread + least : 1) + wild / (double)probes;
}

/* 8-bit samples taken in pairs are smooth in either byte order. */
bool raw_is_pairs_of_bytes(const RawExcerpt *excerpt)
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

/* Heights in metres on both sides of the sea, taken as unsigned, would be black and white with no
 * grey between. A sea floor might be a very light picture, though; and numbers that are not metres
 * show their sign only by running smoothly through zero, and not through the middle grey. */
RawVerdict raw_judge_signs(const RawExcerpt *excerpt, const TarnRawLayout *as_signed)
{
    enum { VOID = -32767, DEEPEST = -11000, HIGHEST = 9000 };
    size_t size = raw_types[as_signed->type].size;
    float reach = ldexpf(1, 8 * (int)size - 1);
    bool metres = true;
    bool below = false;
    bool above = false;
    size_t through_zero = 0;
    size_t through_grey = 0;
    for (guint piece = 0; piece < excerpt->pieces->len; piece++) {
        float last = 0;
        for (size_t i = 0; i + size <= excerpt->piece_bytes; i += size) {
            float value =
                raw_value_at((const uint8_t *)excerpt->pieces->pdata[piece] + i, as_signed);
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
        return RAW_YES;
    return (metres && below) || through_zero > 4 * through_grey ? RAW_PERHAPS : RAW_NO;
}

enum { OCTAVES = 32, OCTAVE_CODES = 1024, SIGN = OCTAVES * OCTAVE_CODES };

/* The steps between nearby samples that pass a power of two, and the share of each that lies below
 * it, as whole numbers. */
typedef struct {
    double shares[OCTAVES], counts[OCTAVES];
    int least_step;
} Crossings;

static void note_step(Crossings *crossings, int low, int high)
{
    enum { LEAST_STEP = 8, MOST_STEP = 768 };
    int power = high - high % OCTAVE_CODES;
    if (high > low)
        crossings->least_step = MIN(crossings->least_step, high - low);
    if (low >= power || high == power || power == SIGN || high - low < LEAST_STEP ||
        high - low > MOST_STEP)
        return;
    crossings->shares[power % SIGN / OCTAVE_CODES] += (double)(power - low) / (high - low);
    crossings->counts[power % SIGN / OCTAVE_CODES]++;
}

/* False if the numbers, as half floats, would be neither metres nor run from 0 to 1. */
static bool find_crossings(const RawExcerpt *excerpt, TarnByteOrder order, Crossings *crossings)
{
    enum { FURTHEST = 4 };
    TarnRawLayout whole = {TARN_RAW_UINT16, order};
    float most = 0;
    for (guint piece = 0; piece < excerpt->pieces->len; piece++) {
        const uint8_t *bytes = excerpt->pieces->pdata[piece];
        for (size_t i = 0; i + FURTHEST < excerpt->piece_bytes / 2; i++) {
            int code = (int)raw_value_at(bytes + 2 * i, &whole);
            if ((most = fmaxf(most, fabsf(raw_half_value((uint16_t)code)))) > 11000)
                return false;
            for (size_t away = 1; away <= FURTHEST; away *= FURTHEST) {
                int other = (int)raw_value_at(bytes + 2 * (i + away), &whole);
                note_step(crossings, MIN(code, other), MAX(code, other));
            }
        }
    }
    return most > 0.125f;
}

/* Half floats taken as whole numbers still look like terrain. But their unit doubles at each power
 * of two, so on average 2 - 2 ln 2 of a step across one lies below it, and not a half. A file that
 * passes only one or two gives weak evidence, and 8-bit heights stretched to 16 give false. */
RawVerdict raw_judge_halves(const RawExcerpt *excerpt, TarnByteOrder order)
{
    enum { LEAST_COUNT = 32, COARSEST_STEP = 64 };
    Crossings crossings = {.least_step = G_MAXINT};
    if (!find_crossings(excerpt, order, &crossings) || crossings.least_step > COARSEST_STEP)
        return RAW_NO;
    double share = 0;
    double weight = 0;
    int powers = 0;
    for (int i = 0; i < OCTAVES; i++)
        if (crossings.counts[i] >= LEAST_COUNT) {
            share += crossings.shares[i] / sqrt(crossings.counts[i]);
            weight += sqrt(crossings.counts[i]);
            powers++;
        }
    if (share <= 0.545 * weight)
        return RAW_NO;
    return powers >= 3 && share > 0.565 * weight ? RAW_YES : RAW_PERHAPS;
}
