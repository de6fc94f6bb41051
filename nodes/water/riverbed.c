/* Gives joined courses beds that never rise. */
#include "nodes/water/course.h"

#include "core/geometry/bezier.h"

enum { BED_SMOOTHINGS = 3, EASING_POINTS = 6 };

static double surface_m(const TarnRunoff *runoff, double x, double y)
{
    double ground_m = tarn_ground_at(runoff->ground, x, y);
    return runoff->settings.through_lakes ? MAX(ground_m, tarn_runoff_lake_level_m(runoff, x, y))
                                          : ground_m;
}

/* At a place on a stretch from one point to another: so deep that the water stays below both banks.
 */
static double highest_bed_m(const TarnRiverPlan *plan, double x, double y, double area_m2,
                            const TarnRiverPoint *from, const TarnRiverPoint *to)
{
    double width_m = tarn_river_width_m(plan, area_m2);
    double half = width_m / 2 / MAX(hypot(to->x - from->x, to->y - from->y), 1e-9);
    double lowest_m = INFINITY;
    for (int side = -1; side <= 1; side++)
        lowest_m = MIN(lowest_m, surface_m(plan->runoff, x + side * half * (to->y - from->y),
                                           y - side * half * (to->x - from->x)));
    return lowest_m - plan->incision_m - plan->bed_m - plan->bed_per_width * width_m;
}

static void sink_bed(const TarnRiverPlan *plan, TarnCourse *course)
{
    TarnRiverPoint *points = tarn_course_point(course, 0);
    guint last = course->points->len - 1;
    for (guint i = 0; i <= last; i++) {
        TarnRiverPoint *here = &points[i];
        TarnRiverPoint *before = &points[i ? i - 1 : 0];
        here->area_m2 = MAX(here->area_m2, before->area_m2);
        double bed_m =
            highest_bed_m(plan, here->x, here->y, here->area_m2, before, &points[MIN(i + 1, last)]);
        here->bed_m = here->junction ? MIN(bed_m, here->bed_m) : bed_m;
        /* The ground may dip between two points. */
        double middle_m = highest_bed_m(plan, (before->x + here->x) / 2, (before->y + here->y) / 2,
                                        here->area_m2, before, here);
        double excess_m = i ? MAX((before->bed_m + here->bed_m) / 2 - middle_m, 0) : 0;
        before->bed_m -= excess_m;
        here->bed_m -= excess_m;
    }
}

/* After its tributaries. Every change lowers the bed, so it stays beneath the ground. */
static void grade_bed(TarnCourse *course, TarnCourse *courses)
{
    TarnRiverPoint *points = tarn_course_point(course, 0);
    guint last = course->points->len - 1;
    for (guint i = 1; i <= last; i++)
        points[i].bed_m = MIN(points[i].bed_m, points[i - 1].bed_m);
    for (int pass = 0; pass < BED_SMOOTHINGS; pass++)
        for (guint i = last; i-- > 1;)
            points[i].bed_m = MIN(points[i].bed_m, (points[i - 1].bed_m + points[i + 1].bed_m) / 2);
    if (course->joins >= 0) {
        TarnRiverPoint *mouth = tarn_course_point(&courses[course->joins], course->joins_at);
        mouth->bed_m = MIN(mouth->bed_m, points[last].bed_m);
        mouth->area_m2 = MAX(mouth->area_m2, points[last].area_m2);
    }
}

/* A tributary falls to its river's bed over its last few points. */
static void meet_bed(TarnCourse *course, const TarnCourse *courses)
{
    TarnRiverPoint *points = tarn_course_point(course, 0);
    guint last = course->points->len - 1;
    double mouth_m = tarn_course_point(&courses[course->joins], course->joins_at)->bed_m;
    double fall_m = points[last].bed_m - mouth_m;
    for (guint left = 0; left < EASING_POINTS && left <= last; left++)
        points[last - left].bed_m =
            MAX(points[last - left].bed_m - fall_m * (1 - (double)left / EASING_POINTS), mouth_m);
    points[last].bed_m = mouth_m;
}

static const char *ending_of(const TarnRunoff *runoff, const TarnCourse *course)
{
    const TarnRiverPoint *end = tarn_course_point(course, course->points->len - 1);
    int32_t sample = tarn_runoff_sample_at(runoff, end->x, end->y);
    if (course->joins >= 0)
        return "river";
    if (runoff->ground->samples[sample] < runoff->sea_level_m)
        return "sea";
    return runoff->lakes[sample] >= 0 ? "lake" : "edge";
}

/* One feature from each junction to the next. */
static void add_reaches(const TarnRiverPlan *plan, const TarnCourse *course, TarnShapes *paths)
{
    guint count = course->points->len;
    g_autofree TarnKnot *knots = g_new(TarnKnot, count);
    for (guint i = 0; i < count; i++) {
        const TarnRiverPoint *point = tarn_course_point(course, i);
        knots[i] = (TarnKnot){{point->x, point->y, point->bed_m},
                              .width_m = (float)tarn_river_width_m(plan, point->area_m2)};
    }
    tarn_path_smooth(knots, count);
    g_autofree char *name = course->source ? g_strdup_printf("source-%d", course->source)
                                           : g_strdup_printf("found-%d", course->head);
    for (guint i = 1, first = 0, reach = 1; i < count; i++) {
        if (i + 1 < count && !tarn_course_point(course, i)->junction)
            continue;
        GVariantBuilder attributes = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&attributes, "type", "river");
        tarn_object_add_text(&attributes, "river", name);
        tarn_object_add_text(&attributes, "ends",
                             i + 1 < count ? "junction" : ending_of(plan->runoff, course));
        tarn_object_add_number(&attributes, "catchment_km2",
                               round(tarn_course_point(course, i)->area_m2 / 1e3) / 1e3);
        g_autofree char *id = g_strdup_printf("%s.%u", name, reach++);
        tarn_shapes_add_path(paths, id, g_variant_builder_end(&attributes), knots + first,
                             i - first + 1);
        first = i;
    }
}

TarnShapes *tarn_courses_finish(const TarnRiverPlan *plan, GArray *courses)
{
    TarnCourse *all = (TarnCourse *)(void *)courses->data;
    for (guint i = courses->len; i-- > 0;) {
        if (!all[i].points->len)
            continue;
        sink_bed(plan, &all[i]);
        grade_bed(&all[i], all);
    }
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    for (guint i = 0; i < courses->len; i++) {
        if (all[i].joins >= 0)
            meet_bed(&all[i], all);
        if (all[i].points->len)
            add_reaches(plan, &all[i], paths);
    }
    return paths;
}
