/* Measures of whether a terrain is shaped like land that rivers have worked on. Cells are square.
 */
#pragma once

#include "tests/water/flood.h"

typedef struct {
    double in_pits;      /* the share of samples below the brim of a closed hollow */
    double concavity;    /* θ in slope ∝ area^-θ (Flint's law) */
    double fit;          /* that law's R² */
    double hack;         /* h in stream length ∝ area^h (Hack's law) */
    double axis_bias[2]; /* the mean cosine of 4 and of 8 times the aspect */
} Landform;

enum { LANDFORM_BINS = 12, LANDFORM_LEAST_AREA = 50 };

/* Values in bins of equal ratios of area. */
typedef struct {
    double count[LANDFORM_BINS], log_area[LANDFORM_BINS], value[LANDFORM_BINS];
} AreaBins;

static inline void bins_add(AreaBins *bins, double most_area, double area, double value)
{
    int bin = (int)floor(LANDFORM_BINS * log(area / LANDFORM_LEAST_AREA) /
                         log(most_area / LANDFORM_LEAST_AREA));
    if (bin < 0 || bin >= LANDFORM_BINS)
        return;
    bins->count[bin]++;
    bins->log_area[bin] += log(area);
    bins->value[bin] += value;
}

/* Least squares through the logarithms of the bins' means. */
static inline double bins_exponent(const AreaBins *bins, double *r_squared)
{
    double n = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0;
    for (int i = 0; i < LANDFORM_BINS; i++) {
        if (bins->count[i] <= 20)
            continue;
        double x = bins->log_area[i] / bins->count[i];
        double y = log(bins->value[i] / bins->count[i]);
        n++, sx += x, sy += y, sxx += x * x, sxy += x * y, syy += y * y;
    }
    assert_true(n >= 4);
    double covariance = n * sxy - sx * sy;
    if (r_squared)
        *r_squared = covariance * covariance / (n * sxx - sx * sx) / (n * syy - sy * sy);
    return covariance / (n * sxx - sx * sx);
}

static inline void measure_rivers(const TestField *land, Landform *form)
{
    int count = (int)test_count(land);
    g_autofree int *order = g_new(int, count);
    g_autofree double *levels = flood(land->grid, land->samples, -INFINITY, 1e-9, order);
    g_autofree double *areas = g_new0(double, count);
    g_autofree double *lengths = g_new0(double, count);
    AreaBins by_slope = {0}, by_length = {0};
    for (int k = count; k-- > 0;) {
        int i = order[k], below = -1;
        double slope = 0, run = 0;
        for (int d = 0; d < 8 && !flood_is_edge(land->grid, i); d++) {
            int other = i + flood_steps[d][1] * land->grid.width + flood_steps[d][0];
            double away = d % 2 ? G_SQRT2 : 1;
            if ((levels[i] - levels[other]) / away > slope)
                slope = (levels[i] - levels[other]) / away, run = away, below = other;
        }
        areas[i]++;
        bool in_pit = levels[i] - land->samples[i] > 1e-4;
        form->in_pits += in_pit / (double)count;
        bins_add(&by_length, count / 50.0, areas[i], lengths[i]);
        if (below < 0)
            continue;
        if (!in_pit)
            bins_add(&by_slope, count / 50.0, areas[i], slope);
        areas[below] += areas[i];
        lengths[below] = MAX(lengths[below], lengths[i] + run);
    }
    form->concavity = -bins_exponent(&by_slope, &form->fit);
    form->hack = bins_exponent(&by_length, NULL);
}

typedef struct {
    double steepness, aspect;
} Facet;

static inline int compare_facets(gconstpointer a, gconstpointer b)
{
    double difference = ((const Facet *)a)->steepness - ((const Facet *)b)->steepness;
    return (difference > 0) - (difference < 0);
}

/* By Scharr's operator, over all but the gentlest quarter. */
static inline void measure_aspects(const TestField *land, Landform *form)
{
    g_autoptr(GArray) facets = g_array_new(FALSE, FALSE, sizeof(Facet));
    for (int y = 1; y < land->grid.height - 1; y++)
        for (int x = 1; x < land->grid.width - 1; x++) {
            double east = 0, south = 0;
            for (int k = -1; k <= 1; k++) {
                east += (k ? 3 : 10) * (test_at(land, x + 1, y + k) - test_at(land, x - 1, y + k));
                south += (k ? 3 : 10) * (test_at(land, x + k, y + 1) - test_at(land, x + k, y - 1));
            }
            Facet facet = {hypot(east, south), atan2(south, east)};
            g_array_append_val(facets, facet);
        }
    g_array_sort(facets, compare_facets);
    for (guint i = facets->len / 4; i < facets->len; i++)
        for (int k = 0; k < 2; k++)
            form->axis_bias[k] +=
                cos((4 << k) * g_array_index(facets, Facet, i).aspect) / (0.75 * facets->len);
}

static inline Landform measure_landform(const TestField *land)
{
    Landform form = {0};
    measure_rivers(land, &form);
    measure_aspects(land, &form);
    return form;
}
