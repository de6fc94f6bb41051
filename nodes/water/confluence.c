/* Where rivers meet. */
#include "nodes/water/course.h"

typedef struct {
    const TarnRiverPlan *plan;
    TarnCourse *courses;
    GPtrArray *indexes; /* of the points of each course that is joined so far */
} Joining;

typedef struct {
    int course;
    guint point;
    double away_m;
} Meeting;

/* A line that crosses the river cannot pass between its points without coming this near to one. */
static double touch_m(const TarnRiverPlan *plan, const TarnRiverPoint *point)
{
    return tarn_river_width_m(plan, point->area_m2) / 2 +
           tarn_course_spacing_m(plan, point->area_m2);
}

static TarnBoxIndex *index_points(const TarnRiverPlan *plan, const TarnCourse *course)
{
    g_autofree TarnBox *boxes = g_new(TarnBox, course->points->len);
    for (guint i = 0; i < course->points->len; i++) {
        const TarnRiverPoint *point = tarn_course_point(course, i);
        boxes[i] = tarn_box_around(point->x, point->y, touch_m(plan, point));
    }
    return tarn_box_index_new(boxes, course->points->len);
}

/* The earlier river that a point touches. One that it would not have joined must be on its level.
 */
static Meeting touched(const Joining *self, const TarnCourse *course, const TarnRiverPoint *point,
                       GArray *found)
{
    Meeting nearest = {-1, .away_m = INFINITY};
    const TarnGround *ground = self->plan->runoff->ground;
    TarnBox place = tarn_box_around(point->x, point->y, 0);
    for (int other = 0; other < (int)self->indexes->len; other++) {
        if (!tarn_box_touches(place, tarn_box_index_bounds(self->indexes->pdata[other])))
            continue;
        tarn_box_index_find(self->indexes->pdata[other], place, found);
        for (guint k = 0; k < found->len; k++) {
            guint i = g_array_index(found, guint, k);
            const TarnRiverPoint *near = tarn_course_point(&self->courses[other], i);
            double reach_m = touch_m(self->plan, near);
            double away_m = hypot(near->x - point->x, near->y - point->y);
            double step_m = tarn_ground_at(ground, near->x, near->y) -
                            tarn_ground_at(ground, point->x, point->y);
            if (away_m < MIN(reach_m, nearest.away_m) &&
                (other == course->joins || fabs(step_m) < 2 + 0.3 * reach_m))
                nearest = (Meeting){other, i, away_m};
        }
    }
    return nearest;
}

/* Ends it on a point of the other river, a little downstream, so that the two meet at a slant. */
static void end_at(const Joining *self, TarnCourse *course, Meeting meeting)
{
    const TarnCourse *other = &self->courses[meeting.course];
    course->joins_at = MIN(meeting.point + 1, other->points->len - 1);
    TarnRiverPoint *mouth = tarn_course_point(other, course->joins_at);
    mouth->junction = true;
    mouth->bed_m = INFINITY; /* until its tributaries have theirs */
    guint kept = course->points->len - 1;
    g_array_set_size(course->points, kept);
    TarnRiverPoint last = *tarn_course_point(course, kept - 1);
    double gap[] = {mouth->x - last.x, mouth->y - last.y};
    guint spans = (guint)MAX(
        round(hypot(gap[0], gap[1]) / tarn_course_spacing_m(self->plan, last.area_m2)), 1);
    for (guint left = spans; left-- > 0;) {
        last.x = mouth->x - gap[0] * left / spans;
        last.y = mouth->y - gap[1] * left / spans;
        g_array_append_val(course->points, last);
    }
    TarnRiverPoint *points = tarn_course_point(course, 0);
    for (int pass = 0; pass < 4; pass++)
        for (guint i = MAX(kept, 4) - 3; i + 1 < course->points->len; i++) {
            points[i].x = (points[i - 1].x + 2 * points[i].x + points[i + 1].x) / 4;
            points[i].y = (points[i - 1].y + 2 * points[i].y + points[i + 1].y) / 4;
        }
}

/* Drops the points after the first that touches an earlier river. */
static Meeting shorten(const Joining *self, TarnCourse *course)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    Meeting meeting = {-1};
    for (guint i = 1; i < course->points->len; i++) {
        meeting = touched(self, course, tarn_course_point(course, i), found);
        if (meeting.course >= 0)
            g_array_set_size(course->points, i + 1);
    }
    return meeting;
}

bool tarn_courses_join(TarnRun *run, const TarnRiverPlan *plan, GArray *courses)
{
    g_autoptr(GPtrArray) indexes =
        g_ptr_array_new_with_free_func((GDestroyNotify)tarn_box_index_free);
    Joining self = {plan, (TarnCourse *)(void *)courses->data, indexes};
    for (guint i = 0; i < courses->len && tarn_run_goes_on(run); i++) {
        TarnCourse *course = &self.courses[i];
        tarn_course_smooth(plan, course);
        shorten(&self, course);
        tarn_course_meander(plan, course);
        Meeting meeting = shorten(&self, course);
        course->joins = meeting.course;
        if (meeting.course >= 0 && course->points->len > 2)
            end_at(&self, course, meeting);
        else if (meeting.course >= 0) /* it rises in the other river */
            *course = (TarnCourse){g_array_set_size(course->points, 0), .joins = -1};
        g_ptr_array_add(indexes, index_points(plan, course));
    }
    return tarn_run_goes_on(run);
}
