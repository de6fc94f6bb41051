#include "app/window/tools/profile/chart.h"

#include "app/window/widgets.h"

#include <math.h>

enum { CUT = 0xe8825a, FILL = 0x6fc28b, EARTH = 0x8b8577, TUNNEL = 0xb9a2e8 };
enum { LEFT = 50, RIGHT = 6, TOP = 22, BAND = 28, BOTTOM = 16 };

/* From a profile to pixels. */
typedef struct {
    const TarnHeightProfile *profile;
    double width, floor; /* of the part that shows heights */
} Chart;

static double x_of(const Chart *chart, const TarnProfileStep *step)
{
    return LEFT + chart->width * step->distance_m / MAX(chart->profile->length_m, 1e-9);
}

static double y_of(const Chart *chart, double z_m)
{
    double span_m = MAX(chart->profile->high_m - chart->profile->low_m, 5);
    return chart->floor - 4 - (chart->floor - TOP - 6) * (z_m - chart->profile->low_m) / span_m;
}

/* The area between the ground and the path, where that is above it (1) or below it (-1). */
static void fill_works(const Chart *chart, cairo_t *cr, int side, uint32_t colour)
{
    guint count = chart->profile->steps->len;
    for (guint i = 0; i < 2 * count; i++) {
        const TarnProfileStep *step = step_at(chart->profile, i < count ? i : 2 * count - 1 - i);
        bool works = i >= count && step->footing == TARN_ON_GROUND &&
                     (step->at[2] - step->ground_m) * side > 0;
        cairo_line_to(cr, x_of(chart, step), y_of(chart, works ? step->at[2] : step->ground_m));
    }
    tarn_set_colour(cr, colour, 0.95);
    cairo_fill(cr);
}

static void draw_heights(const Chart *chart, cairo_t *cr)
{
    static const uint32_t colours[] = {TARN_ACCENT, 0xffffff, TUNNEL};
    const TarnHeightProfile *profile = chart->profile;
    cairo_move_to(cr, LEFT, chart->floor);
    for (guint i = 0; i < profile->steps->len; i++)
        cairo_line_to(cr, x_of(chart, step_at(profile, i)),
                      y_of(chart, step_at(profile, i)->ground_m));
    cairo_line_to(cr, LEFT + chart->width, chart->floor);
    tarn_set_colour(cr, EARTH, 0.45);
    cairo_fill(cr);
    fill_works(chart, cr, -1, CUT);
    fill_works(chart, cr, 1, FILL);
    cairo_set_line_width(cr, 1.3);
    for (TarnFooting footing = TARN_ON_GROUND; footing <= TARN_IN_TUNNEL; footing++) {
        for (guint i = 0; i < profile->steps->len; i++) {
            const TarnProfileStep *step = step_at(profile, i);
            if (step->footing == footing)
                cairo_line_to(cr, x_of(chart, step), y_of(chart, step->at[2]));
            else
                cairo_new_sub_path(cr);
        }
        tarn_set_colour(cr, colours[footing], 1);
        cairo_stroke(cr);
    }
}

static double grade_at(const TarnProfileStep *step)
{
    return step->grade;
}

static double fill_at(const TarnProfileStep *step)
{
    return step->footing == TARN_ON_GROUND ? MAX(step->at[2] - step->ground_m, 0) : 0;
}

static double cut_at(const TarnProfileStep *step)
{
    return step->footing == TARN_ON_GROUND ? MIN(step->at[2] - step->ground_m, 0) : 0;
}

/* One of the bands under the heights, with a scale of its own from -most to most. */
static void draw_band(const Chart *chart, cairo_t *cr, int band,
                      double (*measure)(const TarnProfileStep *), double most, uint32_t colour)
{
    double middle = chart->floor + (band + 0.5) * BAND + 2;
    cairo_move_to(cr, LEFT, middle);
    for (guint i = 0; i < chart->profile->steps->len; i++)
        cairo_line_to(cr, x_of(chart, step_at(chart->profile, i)),
                      middle - (BAND / 2.0 - 1) * measure(step_at(chart->profile, i)) / most);
    cairo_line_to(cr, LEFT + chart->width, middle);
    tarn_set_colour(cr, colour, 0.85);
    cairo_fill(cr);
}

static void draw_bands(const Chart *chart, cairo_t *cr)
{
    double works_m =
        ceil(MAX(MAX(chart->profile->deepest_cut_m, chart->profile->highest_fill_m), 1));
    double percent = ceil(MAX(100 * chart->profile->steepest - 0.01, 1));
    g_autofree char *works = g_strdup_printf(_("±%.0f m"), works_m);
    g_autofree char *grade = g_strdup_printf(_("±%.0f%%"), percent);
    draw_band(chart, cr, 0, cut_at, works_m, CUT);
    draw_band(chart, cr, 0, fill_at, works_m, FILL);
    draw_band(chart, cr, 1, grade_at, percent / 100, TARN_AMBER);
    for (int band = 0; band < 2; band++) {
        double middle = chart->floor + (band + 0.5) * BAND + 2;
        tarn_set_colour(cr, TARN_INK, 0.7);
        cairo_rectangle(cr, LEFT, middle - 0.15, chart->width, 0.3);
        cairo_fill(cr);
        tarn_draw_text(cr, band ? grade : works, LEFT - 5, middle, 10.5, 1, 0);
        cairo_new_path(cr);
    }
}

static void draw_labels(const Chart *chart, cairo_t *cr)
{
    const TarnHeightProfile *profile = chart->profile;
    tarn_set_colour(cr, TARN_INK, 0.7);
    for (int end = 0; end < 2; end++) {
        double z_m =
            end ? profile->low_m + MAX(profile->high_m - profile->low_m, 5) : profile->low_m;
        g_autofree char *height = g_strdup_printf(_("%.0f m"), z_m);
        g_autofree char *length = end ? tarn_format_length(profile->length_m) : g_strdup("0");
        tarn_draw_text(cr, height, LEFT - 5, y_of(chart, z_m) + (end ? 3 : -2), 10.5, 1, 0);
        tarn_draw_text(cr, length, LEFT + end * chart->width, chart->floor + 2 * BAND + 10, 10.5,
                       end, 0);
    }
}

static void draw_legend(cairo_t *cr)
{
    static const char *const names[] = {N_("cut"), N_("fill"), N_("grade"), N_("bridge"),
                                        N_("tunnel")};
    static const uint32_t colours[] = {CUT, FILL, TARN_AMBER, 0xffffff, TUNNEL};
    double x = 8; /* other languages need the whole width */
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        tarn_set_colour(cr, colours[i], 1);
        x += tarn_draw_text(cr, _(names[i]), x, 10, 11, 0, 0) + 10;
    }
}

static void draw_cursor(const Chart *chart, cairo_t *cr, const TarnProfileStep *step)
{
    double fill_m = step->at[2] - step->ground_m;
    const char *works = step->footing != TARN_ON_GROUND ? _(tarn_footings[step->footing].label)
                        : fill_m < 0                    ? _("Cut")
                                                        : _("Fill");
    g_autofree char *text = g_strdup_printf(_("%.1f m high · %+.1f%% · %s %.1f m"), step->at[2],
                                            100 * step->grade, works, fabs(fill_m));
    tarn_set_colour(cr, TARN_INK, 0.95);
    tarn_draw_text(cr, text, LEFT, 10, 11, 0, chart->width);
    cairo_new_path(cr);
    cairo_rectangle(cr, x_of(chart, step) - 0.5, TOP, 1, chart->floor + 2 * BAND - TOP);
    cairo_fill(cr);
}

void profile_draw_chart(cairo_t *cr, const TarnHeightProfile *profile,
                        const TarnProfileStep *cursor, int width, int height)
{
    Chart chart = {profile, width - LEFT - RIGHT, height - 2 * BAND - BOTTOM};
    tarn_rounded_box(cr, 0, 0, width, height, 6);
    tarn_set_colour(cr, 0x15171a, 0.85);
    cairo_fill(cr);
    if (!chart.profile) {
        tarn_set_colour(cr, TARN_INK, 0.5);
        tarn_draw_text(cr, _("No paths yet"), width / 2.0, height / 2.0, 12, 0.5, 0);
        return;
    }
    draw_heights(&chart, cr);
    draw_bands(&chart, cr);
    draw_labels(&chart, cr);
    if (cursor)
        draw_cursor(&chart, cr, cursor);
    else
        draw_legend(cr);
}

double profile_share_at(double x, int width)
{
    double share = (x - LEFT) / MAX(width - LEFT - RIGHT, 1);
    return CLAMP(share, 0, 1);
}
