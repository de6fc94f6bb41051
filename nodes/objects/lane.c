#include "nodes/objects/lane.h"

typedef struct {
    double distance_m;
    double parameter; /* a span's number, plus t */
} Mark;

static TarnLanePlace place_at(const TarnLane *lane, TarnStation station)
{
    Vector along = VECTOR(station.tangent);
    Vector level = vector(-along.y, along.x, 0);
    double bank = tan(CLAMP(station.bank_deg, -80, 80) * G_PI / 180);
    double edge_m = lane->side * (double)station.width_m / 2;
    double left_m = edge_m + (lane->side < 0 ? -lane->offset_m : lane->offset_m);
    TarnLanePlace place = {vector_step(VECTOR(station.at), level, left_m),
                           .width_m = station.width_m, fabs(left_m)};
    place.at.z += bank * CLAMP(left_m, -station.width_m / 2, station.width_m / 2);
    Vector left = vector(level.x, level.y, lane->side ? 0 : bank);
    if (lane->ground) {
        double gradient[2];
        tarn_ground_gradient(lane->ground, place.at.x, place.at.y, gradient);
        place.at.z = tarn_ground_at(lane->ground, place.at.x, place.at.y);
        along.z = gradient[0] * along.x + gradient[1] * along.y;
    }
    place.axes[2] = vector_unit(vector_cross(along, left));
    place.axes[0] = vector_times(vector_unit(along), lane->side < 0 ? -1 : 1);
    place.axes[1] = vector_cross(place.axes[2], place.axes[0]);
    return place;
}

void tarn_lane_measure(TarnLane *lane, guint knot_count)
{
    g_autoptr(GArray) stations = tarn_path_stations(lane->knots, knot_count, 3);
    lane->marks = g_array_sized_new(FALSE, FALSE, sizeof(Mark), stations->len);
    lane->length_m = 0;
    Vector last = {0};
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *station = &g_array_index(stations, TarnStation, i);
        Vector at = place_at(lane, *station).at;
        lane->length_m += i ? vector_length(vector_minus(at, last)) : 0;
        g_array_append_vals(lane->marks, &(Mark){lane->length_m, station->span + station->t}, 1);
        last = at;
    }
}

void tarn_lane_clear(TarnLane *lane)
{
    g_clear_pointer(&lane->marks, g_array_unref);
}

TarnLanePlace tarn_lane_at(const TarnLane *lane, double distance_m)
{
    distance_m = lane->side < 0 ? lane->length_m - distance_m : distance_m;
    const Mark *marks = &g_array_index(lane->marks, Mark, 0);
    guint low = 0;
    for (guint high = lane->marks->len - 1; high - low > 1;) {
        guint middle = (low + high) / 2;
        *(marks[middle].distance_m <= distance_m ? &low : &high) = middle;
    }
    const Mark *mark = &marks[low];
    double share =
        (distance_m - mark->distance_m) / MAX(mark[1].distance_m - mark->distance_m, 1e-12);
    guint span = (guint)mark->parameter;
    double t = mark->parameter - span + (mark[1].parameter - mark->parameter) * CLAMP(share, 0, 1);
    return place_at(lane, tarn_span_at(&lane->knots[span], t));
}
