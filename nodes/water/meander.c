/* A river wears away the outer bank of a bend, most of all a little downstream of it, so bends grow
 * into loops until their necks are cut (Howard and Knutson 1984). Valley sides stop them. */
#include "nodes/water/course.h"

#include "core/base/maths.h"

enum { SMOOTHINGS = 5, MOST_STEPS = 200, MOST_ROUNDINGS = 60 };

/* The fastest bends are about this many points long, with the lag below. */
static const double points_per_bend = 16, lag_points = 2;
static const double pace = 0.33, neck_points = 2.2;

static double distance_m(const TarnRiverPoint *a, const TarnRiverPoint *b)
{
    return sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
}

double tarn_course_spacing_m(const TarnRiverPlan *plan, double area_m2)
{
    const double *step_m = plan->runoff->ground->step_m;
    return MAX(tarn_river_width_m(plan, area_m2) * plan->bend_widths / points_per_bend,
               0.75 * MAX(step_m[0], step_m[1]));
}

static TarnRiverPoint between(const TarnRiverPoint *a, const TarnRiverPoint *b, double t)
{
#define MIXED(member) (a->member + t * (b->member - a->member))
    return (TarnRiverPoint){MIXED(x), MIXED(y), MIXED(area_m2), MIXED(floor_m), MIXED(freedom)};
#undef MIXED
}

static void space_evenly(const TarnRiverPlan *plan, TarnCourse *course)
{
    g_autoptr(GArray) old = course->points;
    const TarnRiverPoint *points = &g_array_index(old, TarnRiverPoint, 0);
    g_autofree double *spacings = g_new0(double, old->len); /* how many lie before each point */
    for (guint i = 1; i < old->len; i++)
        spacings[i] = spacings[i - 1] + distance_m(&points[i - 1], &points[i]) /
                                            tarn_course_spacing_m(plan, points[i].area_m2);
    double total = spacings[old->len - 1];
    guint spans = (guint)MAX(round(total), 1);
    course->points = g_array_sized_new(FALSE, FALSE, sizeof(TarnRiverPoint), spans + 1);
    for (guint k = 0, i = 1; k < spans; k++) {
        double wanted = total * k / spans;
        while (spacings[i] < wanted)
            i++;
        TarnRiverPoint point =
            between(&points[i - 1], &points[i],
                    (wanted - spacings[i - 1]) / MAX(spacings[i] - spacings[i - 1], 1e-12));
        g_array_append_val(course->points, point);
    }
    g_array_append_val(course->points, points[old->len - 1]);
}

static double bank_height_m(double spacing_m)
{
    return MIN(1 + 0.2 * spacing_m, 4);
}

/* Smoothing the areas too lets a river widen gradually at a junction. A wary pass leaves the bends
 * that go round a spur. */
static void smooth(const TarnRiverPlan *plan, TarnCourse *course, int passes, bool wary)
{
    const TarnGround *ground = plan->runoff->ground;
    TarnRiverPoint *points = tarn_course_point(course, 0);
    for (int pass = 0; pass < passes; pass++) {
        TarnRiverPoint before = points[0];
        for (guint i = 1; i + 1 < course->points->len; i++) {
            TarnRiverPoint middle = between(&before, &points[i + 1], 0.5);
            double bank_m = bank_height_m(distance_m(&before, &middle));
            double rise_m = wary ? tarn_ground_at(ground, middle.x, middle.y) - middle.floor_m : 0;
            before = points[i];
            points[i] = between(&before, &middle, 0.5 * tarn_ease(1.5 - rise_m / bank_m));
            points[i].area_m2 = (before.area_m2 + middle.area_m2) / 2;
        }
    }
}

/* Returns whether it can meander anywhere. */
static bool find_flats(const TarnRiverPlan *plan, TarnCourse *course)
{
    const TarnRunoff *runoff = plan->runoff;
    TarnRiverPoint *points = tarn_course_point(course, 0);
    int last = (int)course->points->len - 1;
    for (int i = 0; i <= last; i++) {
        double ground_m = MAX(tarn_ground_at(runoff->ground, points[i].x, points[i].y),
                              tarn_runoff_lake_level_m(runoff, points[i].x, points[i].y));
        points[i].floor_m = i ? MIN(ground_m, points[i - 1].floor_m) : ground_m;
    }
    bool any = false;
    for (int i = 0; i <= last; i++) {
        int above = MAX(i - (int)points_per_bend / 2, 0);
        int below = MIN(i + (int)points_per_bend / 2, last);
        double grade = (points[above].floor_m - points[below].floor_m) /
                       ((below - above) * tarn_course_spacing_m(plan, points[i].area_m2));
        bool drowned = isfinite(tarn_runoff_lake_level_m(runoff, points[i].x, points[i].y));
        points[i].freedom = drowned ? 0
                                    : tarn_ease(2 - 2 * grade / plan->flat_grade) *
                                          tarn_ease(MIN(i, last - i) / 6.0);
        any |= points[i].freedom > 0;
    }
    return any;
}

/* From 1 to 0, as a move leads up the valley's side, over a brink or out of the world. */
static double openness(const TarnRiverPlan *plan, const TarnRiverPoint *point, double x, double y,
                       double spacing_m)
{
    const TarnGround *ground = plan->runoff->ground;
    double inside_m = MIN(MIN(x, (ground->grid.width - 1) * ground->step_m[0] - x),
                          MIN(y, (ground->grid.height - 1) * ground->step_m[1] - y));
    double there_m = tarn_ground_at(ground, x, y);
    double off_m = fabs(there_m - point->floor_m);
    double bank_m = bank_height_m(spacing_m);
    bool returning = off_m <= fabs(tarn_ground_at(ground, point->x, point->y) - point->floor_m);
    if (there_m < plan->runoff->sea_level_m)
        return 0;
    return tarn_ease(inside_m / spacing_m - 1) *
           (returning ? 1 : tarn_ease(2 - 2 * off_m / bank_m));
}

static void migrate(const TarnRiverPlan *plan, TarnCourse *course, GRand *random, double jostle)
{
    TarnRiverPoint *points = tarn_course_point(course, 0);
    TarnRiverPoint before = points[0];
    double forgetting = 1 - exp(-1 / lag_points);
    double upstream = 0; /* the mean turn of the points before */
    double last_turn = 0;
    double softness = 0; /* of one bank against the other, which starts a bend */
    for (guint i = 1; i + 1 < course->points->len; i++) {
        TarnRiverPoint here = points[i];
        double in[] = {here.x - before.x, here.y - before.y};
        double out[] = {points[i + 1].x - here.x, points[i + 1].y - here.y};
        double in_m = distance_m(&before, &here);
        double out_m = distance_m(&here, &points[i + 1]);
        double chord_m = MAX(distance_m(&before, &points[i + 1]), 1e-9);
        double turn = (in[0] * out[1] - in[1] * out[0]) / MAX(in_m * out_m, 1e-12);
        upstream += forgetting * ((turn + last_turn) / 2 - upstream);
        last_turn = turn;
        before = here;
        if (here.freedom <= 0)
            continue;
        softness = 0.7 * softness + jostle * g_rand_double_range(random, -1, 1);
        double push = 2.5 * upstream - turn + softness;
        double right = pace * here.freedom * CLAMP(push, -1, 1) * MIN(in_m, out_m) / chord_m;
        double move[] = {right * (in[1] + out[1]), -right * (in[0] + out[0])};
        double open = openness(plan, &here, here.x + move[0], here.y + move[1], chord_m / 2);
        points[i].x += open * move[0];
        points[i].y += open * move[1];
    }
}

static void cut_necks(const TarnRiverPlan *plan, TarnCourse *course)
{
    for (guint i = 0; i < course->points->len; i++) {
        const TarnRiverPoint *here = tarn_course_point(course, i);
        double spacing_m = tarn_course_spacing_m(plan, here->area_m2);
        double neck =
            here->freedom > 0 ? neck_points : 0.8; /* elsewhere, only so as not to cross */
        for (guint k = i + 6; k < course->points->len;) {
            double clear = distance_m(here, tarn_course_point(course, k)) / spacing_m - neck;
            if (clear < 0) {
                g_array_remove_range(course->points, i + 1, k - i - 1);
                break;
            }
            k += 1 + (guint)(clear / 2);
        }
    }
}

/* Opens out each bend that is so tight that its inner bank would fold. */
static void round_corners(const TarnRiverPlan *plan, TarnCourse *course)
{
    bool tight = true;
    for (int pass = 0; pass < MOST_ROUNDINGS && tight; pass++) {
        space_evenly(plan, course);
        TarnRiverPoint *points = tarn_course_point(course, 0);
        tight = false;
        for (guint i = 1; i + 1 < course->points->len; i++) {
            TarnRiverPoint middle = between(&points[i - 1], &points[i + 1], 0.5);
            if (distance_m(&middle, &points[i]) >
                0.14 * distance_m(&points[i - 1], &points[i + 1])) {
                points[i] = between(&points[i], &middle, 0.5);
                tight = true;
            }
        }
    }
}

void tarn_course_smooth(const TarnRiverPlan *plan, TarnCourse *course)
{
    space_evenly(plan, course);
    for (guint i = 0; i < course->points->len; i++) {
        TarnRiverPoint *point = tarn_course_point(course, i);
        point->floor_m = tarn_ground_at(plan->runoff->ground, point->x, point->y);
    }
    smooth(plan, course, 1, false);
    smooth(plan, course, SMOOTHINGS, true);
    cut_necks(plan, course);
    round_corners(plan, course);
}

void tarn_course_meander(const TarnRiverPlan *plan, TarnCourse *course)
{
    int steps = (int)(plan->meander * MOST_STEPS);
    if (steps == 0 || !find_flats(plan, course))
        return;
    g_autoptr(GRand) random =
        g_rand_new_with_seed(plan->runoff->settings.seed * 7919 + (uint32_t)course->head);
    for (int left = steps; left-- > 0;) {
        migrate(plan, course, random, pow((double)left / steps, 2));
        if (left % 4 == 0) {
            cut_necks(plan, course);
            space_evenly(plan, course);
        }
    }
    smooth(plan, course, 2, true);
    round_corners(plan, course);
}
