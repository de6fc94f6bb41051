/* Which of the runoff's samples carry a river, and which river goes on at each junction. */
#include "nodes/water/course.h"

enum { LEAST_SAMPLES = 30 }; /* in the catchment of an automatic river */

typedef struct {
    const TarnRunoff *runoff;
    TarnGrid grid;
    float *areas_m2; /* with the springs */
    bool *flowing;
    GArray *mouths;
} Network;

typedef struct {
    float area_m2;
    int32_t sample;
    int joins;
} Mouth;

static int compare_mouths(const void *first, const void *second)
{
    const Mouth *a = first;
    const Mouth *b = second;
    return a->area_m2 == b->area_m2 ? a->sample - b->sample : a->area_m2 > b->area_m2 ? -1 : 1;
}

/* The neighbour in this direction if it drains to the sample, or else -1. */
static int32_t donor(const Network *self, int32_t sample, int direction)
{
    int32_t other = sample + tarn_neighbour_offset(self->grid, direction);
    bool inside = other >= 0 && other < (int32_t)tarn_grid_count(self->grid);
    return inside && other != sample && self->runoff->receivers[other] == sample ? other : -1;
}

static int32_t largest_donor(const Network *self, int32_t sample, bool flowing)
{
    int32_t largest = -1;
    for (int d = 0; d < 8; d++) {
        int32_t other = donor(self, sample, d);
        if (other >= 0 && (!flowing || self->flowing[other]) &&
            (largest < 0 || self->areas_m2[other] > self->areas_m2[largest]))
            largest = other;
    }
    return largest;
}

static void spring_at(Network *self, int32_t sample, double area_m2)
{
    for (int32_t before = -1; sample != before; sample = self->runoff->receivers[before]) {
        self->areas_m2[sample] += (float)area_m2;
        self->flowing[sample] = true;
        before = sample;
    }
}

/* Takes the rivers that are largest where they end, so none is a stub, at any scale of world. */
static void find_sources(Network *self, const TarnRiverPlan *plan)
{
    const TarnRunoff *runoff = self->runoff;
    double least_m2 = LEAST_SAMPLES * runoff->ground->step_m[0] * runoff->ground->step_m[1];
    g_autoptr(GArray) mouths = g_array_new(FALSE, FALSE, sizeof(Mouth));
    for (int32_t i = 0; i < (int32_t)tarn_grid_count(self->grid); i++)
        if (self->areas_m2[i] >= least_m2 &&
            (runoff->receivers[i] == i || largest_donor(self, runoff->receivers[i], false) != i))
            g_array_append_val(mouths, ((Mouth){self->areas_m2[i], i}));
    g_array_sort(mouths, compare_mouths);
    guint count = MIN(mouths->len, (guint)plan->automatic);
    for (guint k = 0; k < count; k++) {
        double head_m2 =
            g_array_index(mouths, Mouth, count - 1).area_m2 * pow(0.002, plan->headwaters);
        int32_t head = g_array_index(mouths, Mouth, k).sample;
        for (int32_t above; (above = largest_donor(self, head, false)) >= 0; head = above)
            if (self->areas_m2[above] < head_m2 && runoff->lakes[head] < 0 &&
                runoff->receivers[head] != head)
                break;
        spring_at(self, head, 0);
    }
}

static void add_point(const Network *self, GArray *points, int32_t sample, double area_m2)
{
    const double *step_m = self->runoff->ground->step_m;
    int row = sample / self->grid.width;
    TarnRiverPoint point = {sample % self->grid.width * step_m[0],
                            (self->grid.height - 1 - row) * step_m[1], area_m2};
    g_array_append_val(points, point);
}

/* Walks up from a mouth to find the head, and leaves the tributaries among the mouths. */
static TarnCourse trace(Network *self, Mouth mouth, int number)
{
    TarnCourse course = {g_array_new(FALSE, FALSE, sizeof(TarnRiverPoint)), mouth.sample,
                         .joins = mouth.joins};
    for (int32_t above; (above = largest_donor(self, course.head, true)) >= 0; course.head = above)
        for (int d = 0; d < 8; d++) {
            int32_t other = donor(self, course.head, d);
            if (other >= 0 && other != above && self->flowing[other])
                g_array_append_val(self->mouths, ((Mouth){self->areas_m2[other], other, number}));
        }
    const int32_t *receivers = self->runoff->receivers;
    for (int32_t i = course.head; i != mouth.sample; i = receivers[i])
        add_point(self, course.points, i, self->areas_m2[i]);
    add_point(self, course.points, mouth.sample, mouth.area_m2);
    for (int32_t i = mouth.sample; receivers[i] != i; i = receivers[i])
        add_point(self, course.points, receivers[i], mouth.area_m2);
    return course;
}

/* A source on the edge starts inside it, or its water would leave at once. */
static int32_t sample_of_source(const TarnRunoff *runoff, const TarnSource *source)
{
    const TarnGround *ground = runoff->ground;
    return tarn_runoff_sample_at(
        runoff, CLAMP(source->x, ground->step_m[0], (ground->grid.width - 2) * ground->step_m[0]),
        CLAMP(source->y, ground->step_m[1], (ground->grid.height - 2) * ground->step_m[1]));
}

static void start_at_source(const TarnRunoff *runoff, TarnCourse *course, const TarnSource *sources,
                            guint count)
{
    for (guint k = 0; k < count && !course->source; k++)
        if (sample_of_source(runoff, &sources[k]) == course->head) {
            course->source = sources[k].number;
            tarn_course_point(course, 0)->x = sources[k].x;
            tarn_course_point(course, 0)->y = sources[k].y;
        }
}

static void clear_course(void *course)
{
    g_array_unref(((TarnCourse *)course)->points);
}

GArray *tarn_courses_choose(const TarnRiverPlan *plan, const TarnSource *sources, guint count)
{
    const TarnRunoff *runoff = plan->runoff;
    size_t samples = tarn_grid_count(runoff->ground->grid);
    g_autofree float *areas_m2 = g_memdup2(runoff->areas_m2, samples * sizeof(float));
    g_autofree bool *flowing = g_new0(bool, samples);
    g_autoptr(GArray) mouths = g_array_new(FALSE, FALSE, sizeof(Mouth));
    Network self = {runoff, runoff->ground->grid, areas_m2, flowing, mouths};
    if (plan->automatic > 0)
        find_sources(&self, plan);
    for (guint k = 0; k < count; k++)
        spring_at(&self, sample_of_source(runoff, &sources[k]), plan->spring_m2);
    for (int32_t i = 0; i < (int32_t)samples; i++)
        if (flowing[i] && runoff->receivers[i] == i && largest_donor(&self, i, true) >= 0)
            g_array_append_val(mouths, ((Mouth){areas_m2[i], i, -1}));

    GArray *courses = g_array_new(FALSE, FALSE, sizeof(TarnCourse));
    g_array_set_clear_func(courses, clear_course);
    while (mouths->len) {
        g_array_sort(mouths, compare_mouths);
        Mouth mouth = g_array_index(mouths, Mouth, 0);
        g_array_remove_index(mouths, 0);
        TarnCourse course = trace(&self, mouth, (int)courses->len);
        start_at_source(runoff, &course, sources, count);
        g_array_append_val(courses, course);
    }
    return courses;
}
