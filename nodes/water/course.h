/* Rivers on their way from the runoff's samples to paths: chosen (streams.c), smoothed and left to
 * meander (meander.c), joined (confluence.c) and given beds (riverbed.c). */
#pragma once

#include "core/eval/stage.h"
#include "nodes/water/runoff.h"

typedef struct {
    double x, y;
    double area_m2;
    double floor_m; /* the lowest ground so far, which is what its valley's floor stands at */
    double freedom; /* to meander, from 0 to 1 */
    double bed_m;
    bool junction; /* a tributary ends here */
} TarnRiverPoint;

typedef struct {
    GArray *points; /* TarnRiverPoint, from the source down; none if it rises in another river */
    int32_t head;   /* its first sample */
    int source;     /* the number of its placed source, from 1; or 0 */
    int joins;      /* the number of an earlier course, or -1 */
    guint joins_at; /* which point of that it ends on, once joined */
} TarnCourse;

typedef struct {
    double x, y;
    int number;
} TarnSource;

typedef struct {
    const TarnRunoff *runoff;
    int automatic;                           /* how many rivers to find, besides the placed ones */
    double headwaters;                       /* from 0 to 1: how far up those reach */
    double spring_m2;                        /* the catchment that a placed source stands for */
    double width_m, widening, least_width_m; /* the first at 1 km², and then its exponent */
    double meander, bend_widths, flat_grade;
    double incision_m;
    double bed_m, bed_per_width; /* how far the path lies below the water's surface */
} TarnRiverPlan;

static inline TarnRiverPoint *tarn_course_point(const TarnCourse *course, guint index)
{
    return &g_array_index(course->points, TarnRiverPoint, index);
}

static inline double tarn_river_width_m(const TarnRiverPlan *plan, double area_m2)
{
    return MAX(plan->width_m * pow(area_m2 / 1e6, plan->widening), plan->least_width_m);
}

/* Returns TarnCourse along the runoff's samples, the largest first. At a junction, the larger river
 * goes on; but that may wander off, so every course runs on to where its water ends. A source that
 * lies on another's river only adds its water. */
GArray *tarn_courses_choose(const TarnRiverPlan *plan, const TarnSource *sources, guint count);

/* These leave its points a spacing apart, and its ends in place. */
void tarn_course_smooth(const TarnRiverPlan *plan, TarnCourse *course);
void tarn_course_meander(const TarnRiverPlan *plan, TarnCourse *course);
double tarn_course_spacing_m(const TarnRiverPlan *plan, double area_m2);

/* Shapes each course in turn, and ends it on the first earlier one that it meets. False if the run
 * is over. */
bool tarn_courses_join(TarnRun *run, const TarnRiverPlan *plan, GArray *courses);

/* Lays the beds of joined courses, and returns their paths. */
TarnShapes *tarn_courses_finish(const TarnRiverPlan *plan, GArray *courses);
