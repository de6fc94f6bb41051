/* Measuring and comparing results. */
#include "tests/support.h"

#include <string.h>

void test_field_free(TestField *field)
{
    g_free(field->samples);
    g_free(field);
}

double test_at_m(const TestField *field, double x, double y)
{
    return test_at(field, (int)lround(x / field->step_m[0]),
                   field->grid.height - 1 - (int)lround(y / field->step_m[1]));
}

TestSummary test_summary(const TestField *field)
{
    TestSummary summary = {INFINITY, -INFINITY};
    double count = (double)test_count(field);
    for (size_t i = 0; i < test_count(field); i++) {
        double value = field->samples[i];
        int column = (int)(i % (size_t)field->grid.width);
        int row = (int)(i / (size_t)field->grid.width) % field->grid.height;
        double share = (column % (field->grid.width - 1) ? 1 : 0.5) *
                       (row % (field->grid.height - 1) ? 1 : 0.5);
        summary.least = MIN(summary.least, value);
        summary.most = MAX(summary.most, value);
        summary.mean += value / count;
        summary.volume += value * share * field->step_m[0] * field->step_m[1];
    }
    for (size_t i = 0; i < test_count(field); i++)
        summary.deviation += pow(field->samples[i] - summary.mean, 2) / count;
    summary.deviation = sqrt(summary.deviation);
    summary.rms = hypot(summary.mean, summary.deviation);
    return summary;
}

double test_correlation(const TestField *a, const TestField *b)
{
    TestSummary first = test_summary(a);
    TestSummary second = test_summary(b);
    double sum = 0;
    for (size_t i = 0; i < test_count(a); i++)
        sum += (a->samples[i] - first.mean) * (b->samples[i] - second.mean);
    return sum / (double)test_count(a) / first.deviation / second.deviation;
}

TestField *test_difference(const TestField *a, const TestField *b)
{
    TestField *difference = g_memdup2(a, sizeof *a);
    difference->samples = g_new0(float, test_count(a));
    for (size_t i = 0; i < test_count(a); i++)
        difference->samples[i] = a->samples[i] - b->samples[i];
    return difference;
}

bool test_identical(const TestField *a, const TestField *b)
{
    return test_count(a) == test_count(b) &&
           memcmp(a->samples, b->samples, test_count(a) * sizeof(float)) == 0;
}
