#include "core/io/samples/samples.h"

#include "core/io/samples/repair.h"
#include "core/mesh/colour.h"

#include <string.h>

enum { MOST_LEVELS = 256 };

typedef struct {
    float lowest[2], highest[2]; /* the extreme, and the next that differs from it */
    size_t gaps;
    bool fractions;
    float levels[MOST_LEVELS + 1]; /* the distinct values, sorted, until there are too many */
    int level_count;
} Survey;

typedef struct {
    TarnSamples *samples;
    TarnChannels channels;
    const TarnRasterInfo *info;
    const TarnSampleOptions *options;
    TarnRect whole;
    Survey survey;
} Work;

void tarn_samples_free(TarnSamples *samples)
{
    for (int c = 0; c < 3; c++)
        g_clear_pointer(&samples->planes[c], tarn_pyramid_free);
    g_clear_pointer(&samples->valid, tarn_pyramid_free);
    g_free(samples);
}

size_t tarn_samples_weight(const TarnSamples *samples)
{
    size_t weight = samples->valid ? tarn_pyramid_weight(samples->valid) : 0;
    for (int c = 0; c < 3 && samples->planes[c]; c++)
        weight += tarn_pyramid_weight(samples->planes[c]);
    return weight;
}

static void note_level(Survey *survey, float value)
{
    int low = 0;
    for (int high = survey->level_count; low < high;) {
        int middle = (low + high) / 2;
        if (survey->levels[middle] == value)
            return;
        *(survey->levels[middle] < value ? &low : &high) =
            middle + (survey->levels[middle] < value);
    }
    memmove(survey->levels + low + 1, survey->levels + low,
            (size_t)(survey->level_count++ - low) * sizeof(float));
    survey->levels[low] = value;
}

static void note_extreme(float extremes[2], float value, float sign)
{
    if (sign * value > sign * extremes[0]) {
        extremes[1] = extremes[0];
        extremes[0] = value;
    } else if (value != extremes[0]) {
        extremes[1] = value;
    }
}

static void survey_values(Survey *survey, const float *values, size_t count)
{
    float last = NAN;
    for (size_t i = 0; i < count; i++) {
        float value = values[i];
        survey->gaps += isnan(value) != 0;
        if (isnan(value) || value == last)
            continue;
        last = value;
        if (value < survey->lowest[1])
            note_extreme(survey->lowest, value, -1);
        if (value > survey->highest[1])
            note_extreme(survey->highest, value, 1);
        if (survey->level_count <= MOST_LEVELS)
            note_level(survey, value);
        survey->fractions = survey->fractions || value != floorf(value);
    }
}

/* Files often hold these for "no data" without saying so. */
static bool is_sentinel(float value)
{
    return !(fabsf(value) < 1e30f) || value == -9999 || value == -32767 || value == -32768;
}

/* These could be heights too, so they count only where they stand far from all the others. */
static float find_stray(const Survey *survey)
{
    static const float marks[] = {999, 9999, 10000, 32767, 65535, 99999, 999999, 9999999};
    static const float least_leap = 500;
    const float *ends[] = {survey->lowest, survey->highest};
    for (int end = 0; end < 2 && survey->level_count > 2; end++) {
        float mark = ends[end][0];
        float leap = fabsf(mark - ends[end][1]);
        if (leap < least_leap || leap < fabsf(ends[end][1] - ends[!end][0]) / 4)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
            if (floorf(fabsf(mark)) == marks[i] && (mark < 0 || mark > 2 * marks[0]))
                return mark;
        if (fabsf(mark) >= 1e8f && leap > 1e3f * fabsf(ends[end][1]))
            return mark;
    }
    return NAN;
}

static float *band_of(const Work *self, int slot, TarnRect band)
{
    const TarnSheet *sheet = self->channels.sheets[slot];
    return sheet ? tarn_sheet_get(sheet, band) : NULL;
}

static void add_to_digest(Work *self, const float *values, TarnRect band)
{
    self->samples->digest =
        tarn_key_add(self->samples->digest, values, tarn_rect_count(band) * sizeof(float));
}

enum { RUN = 64 };

/* Whether RUN samples hold no gap, no mark and nothing new to the survey. That is usual, so this
 * works on lanes of four. */
static bool is_plain_run(const Survey *survey, const float marks[2], const float *values)
{
    typedef float Floats __attribute__((vector_size(16), aligned(4)));
    typedef int32_t Words __attribute__((vector_size(16)));
    float low = MAX(survey->lowest[1], -9998);
    float high = MIN(survey->highest[1], 1e9f);
    Words plain = {-1, -1, -1, -1};
    for (int i = 0; i < RUN; i += 4) {
        Floats lanes = *(const Floats *)(values + i);
        Words within = (lanes >= low) & (lanes <= high);
        plain &= within & (lanes != marks[0]) & (lanes != marks[1]);
        if (!survey->fractions)
            plain &= lanes ==
                     __builtin_convertvector(
                         __builtin_convertvector((Floats)((Words)lanes & within), Words), Floats);
    }
    return survey->level_count > MOST_LEVELS && (plain[0] & plain[1] & plain[2] & plain[3]);
}

/* Returns whether it made any gap. */
static bool clean_band(Survey *survey, const float marks[2], float *values, const float *alpha,
                       size_t count)
{
    bool changed = false;
    for (size_t first = 0; first < count; first += RUN) {
        size_t end = MIN(first + RUN, count);
        if (!alpha && end - first == RUN && is_plain_run(survey, marks, values + first))
            continue;
        for (size_t i = first; i < end; i++)
            if (is_sentinel(values[i]) || values[i] == marks[0] || values[i] == marks[1] ||
                (alpha && alpha[i] == 0)) {
                values[i] = NAN;
                changed = true;
            }
        survey_values(survey, values + first, end - first);
    }
    return changed;
}

/* Leaves the heights in the first sheet alone, with NaN in each gap, and surveys them. */
static void clean_heights(Work *self)
{
    self->survey = (Survey){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    float marks[] = {(float)self->options->no_data, (float)self->samples->stray};
    for (TarnRect band = {0}; tarn_next_band(self->whole, &band);) {
        g_autofree float *values = band_of(self, 0, band);
        g_autofree float *green = band_of(self, 1, band);
        g_autofree float *blue = band_of(self, 2, band);
        g_autofree float *alpha = band_of(self, TARN_ALPHA_SLOT, band);
        size_t count = tarn_rect_count(band);
        if (green)
            tarn_coding_decode(self->samples->coding, values, green, blue, count);
        if (clean_band(&self->survey, marks, values, alpha, count) || green)
            tarn_sheet_put(self->channels.sheets[0], band, values, (size_t)band.width);
        add_to_digest(self, values, band);
    }
    for (int slot = 1; slot < 4; slot++)
        g_clear_pointer(&self->channels.sheets[slot], tarn_sheet_free);
}

static float step_of(const Survey *survey)
{
    enum { LEAST_LEVELS = 8 }; /* fewer are plateaus, and say nothing of the precision */
    if (survey->level_count > MOST_LEVELS || survey->level_count < LEAST_LEVELS)
        return survey->fractions ? 0 : 1;
    float step = INFINITY;
    for (int i = 1; i < survey->level_count; i++)
        step = MIN(step, survey->levels[i] - survey->levels[i - 1]);
    return step;
}

/* Turns the alpha sheet, or a new one, into the share of each sample that is there. */
static bool make_valid(Work *self, GError **error)
{
    TarnSheet **sheet = &self->channels.sheets[TARN_ALPHA_SLOT];
    bool given = *sheet != NULL;
    if (!given && !(*sheet = tarn_sheet_new(tarn_sheet_grid(self->channels.sheets[0]), error)))
        return false;
    float opaque = self->info->bits ? (float)(pow(2, self->info->bits) - 1) : 1;
    for (TarnRect band = {0}; tarn_next_band(self->whole, &band);) {
        g_autofree float *values = band_of(self, 0, band);
        g_autofree float *valid = band_of(self, TARN_ALPHA_SLOT, band);
        for (size_t i = 0; i < tarn_rect_count(band); i++) {
            float share = given && !isnan(valid[i]) ? valid[i] / opaque : 1;
            valid[i] = isnan(values[i]) ? 0 : CLAMP(share, 0, 1);
        }
        tarn_sheet_put(*sheet, band, valid, (size_t)band.width);
        add_to_digest(self, valid, band);
    }
    return (self->samples->valid = tarn_pyramid_new(g_steal_pointer(sheet), error));
}

static bool fill_gaps(Work *self, GError **error)
{
    TarnSamples *samples = self->samples;
    samples->least = self->survey.lowest[0];
    samples->most = self->survey.highest[0];
    samples->gap_share = (double)self->survey.gaps / (double)tarn_rect_count(self->whole);
    if (samples->gap_share == 1)
        return tarn_fail(error, _("it has no data within the world. If it lies elsewhere on the "
                                  "Earth, set “placement” to stretch"));
    if ((self->survey.gaps || self->channels.sheets[TARN_ALPHA_SLOT]) && !make_valid(self, error))
        return false;
    for (int c = 0; c < 3 && self->survey.gaps && self->channels.sheets[c]; c++)
        if (!tarn_fill_gaps(self->channels.sheets[c], error))
            return false;
    return true;
}

static bool prepare_heights(Work *self, const char *path, GError **error)
{
    TarnSamples *samples = self->samples;
    TarnCoding coding = self->options->coding;
    bool coloured = self->channels.sheets[1];
    double full_scale = tarn_raster_full_scale(self->info);
    if ((coding == TARN_CODING_TERRARIUM || coding == TARN_CODING_TERRAIN_RGB) &&
        (!coloured || full_scale != 255))
        return tarn_fail(error, _("it is not an 8-bit colour picture, so its heights are not coded "
                                  "as colours. Set “units” to auto"));
    samples->coding =
        !coloured ? TARN_CODING_NONE
        : coding  ? coding
                  : tarn_coding_guess(&self->channels, full_scale, path, &samples->coding_is_sure);
    clean_heights(self);
    samples->stray = full_scale > 0 ? NAN : find_stray(&self->survey);
    if (!isnan(samples->stray))
        clean_heights(self);
    samples->step =
        samples->coding == TARN_CODING_BRIGHTNESS && full_scale > 0 ? 1 : step_of(&self->survey);
    if (!fill_gaps(self, error))
        return false;
    if (!self->options->smooths_steps || samples->step == 0)
        return true;
    g_autoptr(TarnSheet) stepped = self->channels.sheets[0];
    samples->digest = tarn_key_add_text(samples->digest, "smoothed");
    return (self->channels.sheets[0] = tarn_smooth_steps(stepped, (float)samples->step, error));
}

/* A sample is a gap if all its channels are. Hidden colours go too, or they would bleed. */
static void clean_colours(Work *self, float *const *planes, int channels, const float *alpha,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int missing = 0;
        for (int c = 0; c < channels; c++)
            missing += is_sentinel(planes[c][i]) || planes[c][i] == (float)self->options->no_data;
        for (int c = 0; c < channels; c++) {
            float value = is_sentinel(planes[c][i]) ? 0 : planes[c][i];
            planes[c][i] = missing == channels || (alpha && alpha[i] == 0) ? NAN
                           : self->info->linear ? (float)tarn_linear_to_srgb(value)
                                                : value;
        }
    }
}

static bool prepare_picture(Work *self, GError **error)
{
    self->survey =
        (Survey){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, .level_count = MOST_LEVELS + 1};
    int channels = self->channels.sheets[1] && self->channels.sheets[2] ? 3 : 1;
    for (TarnRect band = {0}; tarn_next_band(self->whole, &band);) {
        float *planes[3];
        g_autofree float *alpha = band_of(self, TARN_ALPHA_SLOT, band);
        for (int c = 0; c < channels; c++)
            planes[c] = band_of(self, c, band);
        clean_colours(self, planes, channels, alpha, tarn_rect_count(band));
        for (int c = 0; c < channels; c++) {
            tarn_sheet_put(self->channels.sheets[c], band, planes[c], (size_t)band.width);
            survey_values(&self->survey, planes[c], tarn_rect_count(band));
            add_to_digest(self, planes[c], band);
            g_free(planes[c]);
        }
    }
    self->survey.gaps /= (size_t)channels;
    return fill_gaps(self, error);
}

TarnSamples *tarn_samples_read(const TarnSource *source, const char *path, TarnRect window,
                               const TarnSampleOptions *options, GError **error)
{
    g_autoptr(TarnSamples) samples = g_new(TarnSamples, 1);
    *samples = (TarnSamples){window, .digest = tarn_key_add((TarnKey){0}, &window, sizeof window),
                             .coding_is_sure = true, .stray = NAN};
    Work work = {samples, .info = &source->info, options, {0, 0, window.width, window.height}};
    g_autoptr(GError) cause = NULL;
    bool done = tarn_source_read(source, path, window, &work.channels, error) &&
                (source->options.as_picture ? prepare_picture(&work, &cause)
                                            : prepare_heights(&work, path, &cause));
    for (int c = 0; done && c < 3 && work.channels.sheets[c]; c++)
        done = (samples->planes[c] =
                    tarn_pyramid_new(g_steal_pointer(&work.channels.sheets[c]), &cause));
    tarn_channels_clear(&work.channels);
    if (cause)
        tarn_fail_reading(error, path, cause);
    return done ? g_steal_pointer(&samples) : NULL;
}
