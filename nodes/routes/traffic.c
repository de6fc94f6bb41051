#include "nodes/routes/traffic.h"

#include "core/geometry/bezier.h"

enum { MOST_CELLS = 256, POINTS_A_CHORD = 2 };

typedef struct {
    TarnLinePoint from, to;
    float half_width_m;
    guint index; /* of from in its line */
    bool level_crossing;
} Chord;

struct TarnTraffic {
    TarnBox box;
    double reach_m, cell_m;
    int columns, rows;
    GArray *chords;
    GArray **cells; /* the numbers of the chords within reach of each; NULL for none */
};

static TarnTraffic *new_traffic(TarnBox box, double reach_m, double cells)
{
    const double size_m[] = {box.high[0] - box.low[0], box.high[1] - box.low[1]};
    TarnTraffic *traffic = g_new0(TarnTraffic, 1);
    traffic->box = box;
    traffic->reach_m = reach_m;
    traffic->cell_m = MAX(reach_m, MAX(size_m[0], size_m[1]) / cells);
    traffic->columns = (int)(size_m[0] / traffic->cell_m) + 1;
    traffic->rows = (int)(size_m[1] / traffic->cell_m) + 1;
    traffic->chords = g_array_new(FALSE, FALSE, sizeof(Chord));
    traffic->cells = g_new0(GArray *, (size_t)traffic->columns * (size_t)traffic->rows);
    return traffic;
}

TarnTraffic *tarn_traffic_new(TarnBox box, double reach_m)
{
    return new_traffic(box, reach_m, MOST_CELLS);
}

void tarn_traffic_free(TarnTraffic *traffic)
{
    for (int i = 0; i < traffic->columns * traffic->rows; i++)
        if (traffic->cells[i])
            g_array_unref(traffic->cells[i]);
    g_free(traffic->cells);
    g_array_unref(traffic->chords);
    g_free(traffic);
}

static int cell_of(const TarnTraffic *traffic, double at_m, int axis)
{
    double cell = (at_m - traffic->box.low[axis]) / traffic->cell_m;
    return (int)CLAMP(cell, 0, (axis ? traffic->rows : traffic->columns) - 1);
}

static void add_chord(TarnTraffic *traffic, Chord chord)
{
    TarnBox box = tarn_box_grow(tarn_box_union(tarn_box_around(chord.from.x, chord.from.y, 0),
                                               tarn_box_around(chord.to.x, chord.to.y, 0)),
                                traffic->reach_m + chord.half_width_m);
    for (int row = cell_of(traffic, box.low[1], 1); row <= cell_of(traffic, box.high[1], 1); row++)
        for (int column = cell_of(traffic, box.low[0], 0);
             column <= cell_of(traffic, box.high[0], 0); column++) {
            GArray **cell = &traffic->cells[row * traffic->columns + column];
            if (!*cell)
                *cell = g_array_new(FALSE, FALSE, sizeof(guint));
            g_array_append_val(*cell, traffic->chords->len);
        }
    g_array_append_val(traffic->chords, chord);
}

void tarn_traffic_add_line(TarnTraffic *traffic, const GArray *line, double width_m)
{
    for (guint i = 0; i + 1 < line->len; i += POINTS_A_CHORD)
        add_chord(traffic, (Chord){*tarn_line_at(line, i),
                                   *tarn_line_at(line, MIN(i + POINTS_A_CHORD, line->len - 1)),
                                   (float)width_m / 2, i, true});
}

TarnTraffic *tarn_traffic_of_line(const GArray *line, double width_m, double reach_m)
{
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i < line->len; i++)
        box = tarn_box_union(box, tarn_box_around(tarn_line_at(line, i)->x,
                                                  tarn_line_at(line, i)->y, reach_m + width_m));
    /* Cells far smaller than the line is long would take longer to make than they save. */
    TarnTraffic *traffic = new_traffic(box, reach_m, MIN(MOST_CELLS, 4 + 2 * sqrt(line->len)));
    tarn_traffic_add_line(traffic, line, width_m);
    return traffic;
}

void tarn_traffic_add_paths(TarnTraffic *traffic, const TarnShapes *paths)
{
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        bool level = path->footing == TARN_ON_GROUND &&
                     g_strcmp0(tarn_object_text(path->attributes, "type"), "river") != 0;
        g_autoptr(GArray) stations =
            tarn_path_stations(tarn_path_knots(paths, path), path->count, 12);
        for (guint k = 0; k + 1 < stations->len; k++) {
            const TarnStation *s = &g_array_index(stations, TarnStation, k);
            add_chord(traffic, (Chord){{s->at[0], s->at[1], s->at[2]},
                                       {s[1].at[0], s[1].at[1], s[1].at[2]},
                                       s->width_m / 2,
                                       0,
                                       level});
        }
    }
}

static TarnNeighbour nearest(const TarnTraffic *traffic, double x, double y, guint first_skipped,
                             guint end_skipped)
{
    TarnNeighbour found = {INFINITY};
    const GArray *cell =
        traffic->cells[cell_of(traffic, y, 1) * traffic->columns + cell_of(traffic, x, 0)];
    double least_m = traffic->reach_m;
    for (guint i = 0; cell && i < cell->len; i++) {
        const Chord *chord = &g_array_index(traffic->chords, Chord, g_array_index(cell, guint, i));
        double off_m = MAX(fabs(chord->from.x - x), fabs(chord->from.y - y)) -
                       fabs(chord->to.x - chord->from.x) - fabs(chord->to.y - chord->from.y);
        if (off_m - chord->half_width_m > least_m ||
            (chord->index >= first_skipped && chord->index < end_skipped))
            continue;
        TarnLinePoint point = tarn_point_between(
            &chord->from, &chord->to, tarn_share_nearest(&chord->from, &chord->to, x, y));
        double away_m = tarn_norm(point.x - x, point.y - y) - chord->half_width_m;
        if (away_m < least_m)
            found = (TarnNeighbour){least_m = away_m, point.z, chord->level_crossing};
    }
    return found;
}

TarnNeighbour tarn_traffic_near(const TarnTraffic *traffic, double x, double y)
{
    return nearest(traffic, x, y, 0, 0);
}

TarnNeighbour tarn_traffic_near_own(const TarnTraffic *traffic, double x, double y, guint index,
                                    double skip)
{
    return nearest(traffic, x, y, (guint)MAX(index - skip - POINTS_A_CHORD, 0),
                   index + (guint)skip + 1);
}
