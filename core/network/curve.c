/* From a network's rows to the curve of each segment. */
#include "core/network/drape.h"
#include "core/network/network.h"

enum { MOST_PAIRED = 12 }; /* at a point with more segments than this, no path goes through */

typedef struct {
    double direction[2], length_m;
} Chord;

static Chord normalised(double x, double y)
{
    double length_m = sqrt(x * x + y * y);
    return length_m > 1e-9 ? (Chord){{x / length_m, y / length_m}, length_m} : (Chord){{1, 0}};
}

static Chord chord_from(const TarnNetwork *network, guint end)
{
    const double *from = network->points[tarn_end_point(network, end)].at;
    const double *to = network->points[tarn_end_point(network, end ^ 1)].at;
    return normalised(to[0] - from[0], to[1] - from[1]);
}

static double dot(const double a[2], const double b[2])
{
    return a[0] * b[0] + a[1] * b[1];
}

/* Among those that turn by less than 60°. */
static guint straightest(const TarnNetwork *network, guint point, guint end)
{
    Chord own = chord_from(network, end);
    guint best = TARN_NONE;
    double least = -0.5;
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint other = tarn_point_end(network, point, i);
        Chord chord = other == end ? own : chord_from(network, other);
        if (dot(own.direction, chord.direction) < least) {
            least = dot(own.direction, chord.direction);
            best = other;
        }
    }
    return best;
}

guint tarn_end_partner(const TarnNetwork *network, guint end)
{
    guint point = tarn_end_point(network, end);
    guint degree = tarn_point_degree(network, point);
    if (degree == 2)
        return tarn_point_end(network, point, tarn_point_end(network, point, 0) == end);
    guint best = degree <= MOST_PAIRED ? straightest(network, point, end) : TARN_NONE;
    return best != TARN_NONE && straightest(network, point, best) == end ? best : TARN_NONE;
}

/* The tangent of the circle through the point and its two neighbours. */
static Chord aim(const TarnNetwork *network, guint end)
{
    Chord own = chord_from(network, end);
    guint partner = tarn_end_partner(network, end);
    if (partner == TARN_NONE)
        return own;
    Chord other = chord_from(network, partner);
    double weight = network->segments[partner / 2].straight ? 0 : other.length_m;
    Chord tangent = normalised(own.direction[0] * weight - other.direction[0] * own.length_m,
                               own.direction[1] * weight - other.direction[1] * own.length_m);
    return tangent.length_m > 0 && other.length_m > 0 ? tangent : own;
}

static Chord from_bearing(double degrees)
{
    return (Chord){{sin(degrees * G_PI / 180), cos(degrees * G_PI / 180)}};
}

void tarn_end_direction(const TarnNetwork *network, guint end, double outward[2])
{
    const TarnPoint *point = &network->points[tarn_end_point(network, end)];
    const TarnSegment *segment = &network->segments[end / 2];
    Chord chord;
    if (segment->straight)
        chord = chord_from(network, end);
    else if (point->handles == TARN_HANDLES_AUTO)
        chord = aim(network, end);
    else
        chord = from_bearing((double)point->direction_deg + segment->turn_deg[end % 2] +
                             (end % 2 ? 180 : 0));
    outward[0] = chord.direction[0];
    outward[1] = chord.direction[1];
}

double tarn_point_direction_deg(const TarnNetwork *network, guint point)
{
    guint degree = tarn_point_degree(network, point);
    if (network->points[point].handles != TARN_HANDLES_AUTO || degree == 0)
        return network->points[point].direction_deg;
    guint through = degree - 1;
    for (guint i = degree; i-- > 0;)
        if (tarn_end_partner(network, tarn_point_end(network, point, i)) != TARN_NONE)
            through = i;
    guint end = tarn_point_end(network, point, through);
    double outward[2];
    tarn_end_direction(network, end, outward);
    return fmod(tarn_bearing_deg(outward) + (end % 2 ? 540 : 360), 360);
}

double tarn_point_height_m(const TarnNetwork *network, guint point, const TarnGround *ground)
{
    const TarnPoint *own = &network->points[point];
    return own->z_m +
           (ground && !own->own_height ? tarn_ground_at(ground, own->at[0], own->at[1]) : 0);
}

/* Banking belongs to the point, so a segment that runs against it or across it gets its share. */
static float bank_at(const TarnNetwork *network, guint end, const double outward[2])
{
    guint point = tarn_end_point(network, end);
    float bank_deg = network->points[point].bank_deg;
    if (bank_deg == 0)
        return 0;
    Chord own = from_bearing(tarn_point_direction_deg(network, point));
    double share = dot(own.direction, outward) * (end % 2 ? -1 : 1);
    return bank_deg * (float)(tarn_point_degree(network, point) > 2 ? share : copysign(1, share));
}

void tarn_segment_span(const TarnNetwork *network, guint segment, const TarnGround *ground,
                       TarnKnot span[2])
{
    const TarnSegment *own = &network->segments[segment];
    Chord chord = chord_from(network, 2 * segment);
    for (guint side = 0; side < 2; side++) {
        guint end = 2 * segment + side;
        const TarnPoint *point = &network->points[tarn_end_point(network, end)];
        double outward[2];
        tarn_end_direction(network, end, outward);
        span[side] =
            (TarnKnot){{point->at[0], point->at[1],
                        tarn_point_height_m(network, tarn_end_point(network, end), ground)},
                       .width_m = point->width_m,
                       .bank_deg = bank_at(network, end, outward),
                       .falloff_m = point->falloff_m};
        double along = dot(outward, chord.direction) * (side ? -1 : 1);
        double length_m = own->handle_m[side] > 0 ? own->handle_m[side]
                                                  : tarn_arc_handle_m(chord.length_m, along);
        for (int axis = 0; axis < 2 && !own->straight; axis++)
            (side ? span[1].before : span[0].after)[axis] = outward[axis] * length_m;
    }
}

bool tarn_segment_follows(const TarnNetwork *network, guint segment)
{
    return network->segments[segment].footing == TARN_ON_GROUND &&
           !network->points[tarn_end_point(network, 2 * segment)].own_height &&
           !network->points[tarn_end_point(network, 2 * segment + 1)].own_height;
}

/* From the end to the first knot beyond it. */
static double first_rise_m(const TarnNetwork *network, guint end, const TarnGround *ground,
                           double spacing_m, double *length_m)
{
    TarnKnot span[2];
    tarn_segment_span(network, end / 2, ground, span);
    guint steps =
        ground && tarn_segment_follows(network, end / 2) ? tarn_span_steps(span, spacing_m) : 1;
    *length_m = tarn_span_rough_length_m(span) / steps;
    double z = span[1 - end % 2].at[2];
    if (steps > 1)
        z = tarn_span_draped_z(span, end % 2 ? 1 - 1.0 / steps : 1.0 / steps, ground);
    return z - span[end % 2].at[2];
}

double tarn_end_grade(const TarnNetwork *network, guint end, const TarnGround *ground,
                      double spacing_m)
{
    double own_m = 0;
    double rise_m = first_rise_m(network, end, ground, spacing_m, &own_m);
    guint partner = tarn_end_partner(network, end);
    if (partner == TARN_NONE)
        return rise_m / MAX(own_m, 1e-9);
    double other_m = 0;
    double other_rise_m = first_rise_m(network, partner, ground, spacing_m, &other_m);
    return tarn_grade_between(-other_rise_m, other_m, rise_m, own_m);
}

void tarn_segment_graded_span(const TarnNetwork *network, guint segment, const TarnGround *ground,
                              TarnKnot span[2])
{
    tarn_segment_span(network, segment, ground, span);
    tarn_handle_grade(span[0].after, tarn_end_grade(network, 2 * segment, ground, 0));
    tarn_handle_grade(span[1].before, tarn_end_grade(network, 2 * segment + 1, ground, 0));
}
