/* Dynamic programming over stations and heights: whether to tunnel or to climb is no convex choice.
 * A bucket of heights keeps the exact height of its best entry, so grades reach their limit. */
#include "nodes/routes/profile.h"

enum { GRADES = 3 }; /* on each side of level */

#define MOST_ENTRIES 1.5e6

typedef struct {
    guint point;
    TarnSpot spot;
    double run_m, climb_m; /* from the station before; the second is the most allowed */
    double least, most;    /* the heights from which both ends can be reached */
    double low, high;      /* those that are worth trying */
    guint first, count;    /* its entries */
} Station;

typedef struct {
    double z;
    float cost, grade;
    guint before;
} Entry;

double tarn_climb_allowed_m(const TarnLand *land, const GArray *line, guint point)
{
    double curvature =
        (fabs(tarn_line_curvature(line, point - 1)) + fabs(tarn_line_curvature(line, point))) / 2;
    return land->fit_grade * tarn_easing(curvature) *
           tarn_apart_m(tarn_line_at(line, point - 1), tarn_line_at(line, point));
}

static GArray *place_stations(const TarnLand *land, const GArray *line, guint first, guint last,
                              guint stride, const double *climbs, const TarnSpot *spots)
{
    GArray *stations = g_array_new(FALSE, FALSE, sizeof(Station));
    Station station = {first, spots[first]};
    g_array_append_val(stations, station);
    guint since = first;
    for (guint i = first + 1; i <= last; i++) {
        station.run_m += tarn_apart_m(tarn_line_at(line, i - 1), tarn_line_at(line, i));
        station.climb_m += climbs[i];
        bool marked = spots[i].crossing ||
                      (spots[i].wet && !(spots[i - 1].wet && i < last && spots[i + 1].wet));
        if (i - since < stride && i < last && !marked)
            continue;
        station.point = since = i;
        station.spot = spots[i];
        g_array_append_val(stations, station);
        station = (Station){0};
    }
    return stations;
}

/* The best profile lies between the highest one that never cuts and the lowest that never fills.
 * Returns the sum of the ranges. */
static double bound_heights(Station *stations, guint count, double start_z, double end_z)
{
    for (guint i = 0; i < count; i++) {
        Station *s = &stations[i];
        double room_m = s->spot.crossing ? TARN_HEADROOM_M + 2 : 0;
        double other = s->spot.crossing ? s->spot.crossed_z : s->spot.surface;
        s->low = MIN(s->spot.surface, other - room_m) - 1.5;
        s->high = MAX(s->spot.surface, other + room_m) + 1.5;
        s->least = i ? s[-1].least - s->climb_m : start_z;
        s->most = i ? s[-1].most + s->climb_m : start_z;
        s->low = i ? MIN(s->low, s[-1].low + s->climb_m) : MIN(s->low, start_z);
        s->high = i ? MAX(s->high, s[-1].high - s->climb_m) : MAX(s->high, start_z);
    }
    Station *end = &stations[count - 1];
    end->low = MIN(end->low, end_z);
    end->high = MAX(end->high, end_z);
    end->least = end->most = end_z;
    for (Station *s = end - 1; s >= stations; s--) {
        s->least = MAX(s->least, s[1].least - s[1].climb_m);
        s->most = MIN(s->most, s[1].most + s[1].climb_m);
        s->low = MIN(s->low, s[1].low + s[1].climb_m);
        s->high = MAX(s->high, s[1].high - s[1].climb_m);
    }
    double sum_m = 0;
    for (Station *s = stations; s <= end; s++) {
        s->low = CLAMP(s->low, s->least, s->most);
        s->high = CLAMP(s->high, s->least, s->most);
        sum_m += s->high - s->low;
    }
    return sum_m;
}

static void advance(const TarnLand *land, const Station *station, Entry *entries, double bucket_m)
{
    Entry *here = entries + station->first;
    for (guint i = 0; i < station->count; i++)
        here[i].cost = INFINITY;
    /* A change from level to the steepest grade costs as much as a few metres of road. */
    double kink = 0.8 * land->bend_m / (land->fit_grade * land->fit_grade);
    for (guint i = station[-1].first; i < station->first; i++) {
        const Entry *from = &entries[i];
        for (int g = -GRADES; g <= GRADES && isfinite(from->cost); g++) {
            double z = from->z + station->climb_m * g / GRADES;
            z = CLAMP(z, station->low, station->high);
            if (fabs(z - from->z) > station->climb_m + 1e-7)
                continue;
            double grade = (z - from->z) / station->run_m;
            double change = i ? grade - from->grade : 0;
            float cost = from->cost + (float)(station->run_m * tarn_land_grade_rate(land, grade) +
                                              kink * change * change);

            Entry *to =
                &here[MIN((guint)((z - station->low) / bucket_m + 0.5), station->count - 1)];
            if (cost < to->cost)
                *to = (Entry){z, cost, (float)grade, i};
        }
    }
    for (guint i = 0; i < station->count; i++)
        if (isfinite(here[i].cost))
            here[i].cost +=
                (float)(station->run_m * tarn_land_rate(land, &station->spot, here[i].z));
}

static bool solve(const TarnLand *land, GArray *line, GArray *all, const double *climbs,
                  double bucket_m)
{
    Station *stations = &g_array_index(all, Station, 0);
    guint total = 0;
    for (guint i = 0; i < all->len; i++) {
        stations[i].first = total;
        stations[i].count = (guint)((stations[i].high - stations[i].low) / bucket_m + 1.5);
        total += stations[i].count;
    }
    g_autofree Entry *entries = g_new(Entry, total);
    entries[0] = (Entry){tarn_line_at(line, stations[0].point)->z};
    for (guint i = 1; i < all->len; i++)
        advance(land, &stations[i], entries, bucket_m);
    const Entry *entry = &entries[total - 1];
    if (isinf(entry->cost))
        return false;
    for (guint i = all->len - 1; i > 0; i--) {
        const Entry *before = &entries[entry->before];
        double z = entry->z;
        for (guint point = stations[i].point; point > stations[i - 1].point; point--) {
            tarn_line_at(line, point)->z = z;
            z -= (entry->z - before->z) * climbs[point] / stations[i].climb_m;
        }
        entry = before;
    }
    return true;
}

static double cost_of(const TarnLand *land, const GArray *line, const TarnSpot *spots)
{
    double cost = 0;
    for (guint i = 1; i < line->len; i++) {
        const TarnLinePoint *point = tarn_line_at(line, i);
        double run_m = tarn_apart_m(point - 1, point);
        double curvature = tarn_line_curvature(line, i);
        cost += run_m * (tarn_land_rate(land, &spots[i], point->z) +
                         tarn_land_grade_rate(land, (point->z - point[-1].z) / run_m) +
                         tarn_land_turn_rate(land, curvature));
    }
    return cost;
}

double tarn_fit_profile(const TarnLand *land, GArray *line, TarnEnds ends)
{
    guint first = ends.sloping_start ? 0 : ends.kept[0] - 1;
    guint last = line->len - ends.kept[1];
    g_autofree double *climbs = g_new0(double, line->len);
    g_autofree TarnSpot *spots = g_new0(TarnSpot, line->len);
    double spare_m = -fabs(tarn_line_at(line, last)->z - tarn_line_at(line, first)->z);
    for (guint i = 0; i < line->len; i++) {
        spots[i] = tarn_land_spot(land, tarn_line_at(line, i)->x, tarn_line_at(line, i)->y);
        climbs[i] = i > first && i <= last ? tarn_climb_allowed_m(land, line, i) : 0;
        spare_m += climbs[i];
    }
    if (!(spare_m > 0))
        return INFINITY;
    for (guint stride = land->spacing_m > 10 ? 2 : 3;; stride += stride / 2) {
        g_autoptr(GArray) stations = place_stations(land, line, first, last, stride, climbs, spots);
        double bucket_m = land->fit_grade * land->spacing_m * stride / GRADES;
        double range_m = bound_heights(&g_array_index(stations, Station, 0), stations->len,
                                       tarn_line_at(line, first)->z, tarn_line_at(line, last)->z);
        if (range_m / bucket_m < MIN(MOST_ENTRIES, 60.0 * line->len + 20000) || stride > line->len)
            return solve(land, line, stations, climbs, bucket_m) ? cost_of(land, line, spots)
                                                                 : INFINITY;
    }
}

/* Diffusion of the heights, which only ever averages neighbouring grades. */
void tarn_round_profile(const TarnLand *land, GArray *line, const GArray *pinned, double length_m)
{
    g_autofree double *runs = g_new0(double, line->len);
    g_autofree int *until = g_new0(int, line->len); /* the round at which each point stops */
    for (guint i = 1; i < line->len; i++) {
        const TarnLinePoint *point = tarn_line_at(line, i);
        runs[i] = tarn_apart_m(point - 1, point);
        TarnSpot spot = tarn_land_spot(land, point->x, point->y);
        until[i] = spot.crossing && fabs(point->z - spot.crossed_z) < 1 ? 4 : G_MAXINT;
    }
    for (guint i = 0; i < pinned->len; i++)
        until[g_array_index(pinned, guint, i)] = 0;
    int rounds = (int)CLAMP(pow(length_m / land->spacing_m, 2) / 8, 1, 400);
    for (int round = 0; round < 2 * rounds; round++)
        for (guint i = 1 + (guint)round % 2; i + 1 < line->len; i += 2) {
            TarnLinePoint *point = tarn_line_at(line, i);
            double even =
                tarn_point_between(point - 1, point + 1, runs[i] / (runs[i] + runs[i + 1])).z;
            point->z += round < until[i] ? (even - point->z) / 2 : 0;
        }
}
