#include "nodes/objects/crossings.h"

#include "core/geometry/bezier.h"

static const double headroom_m = 3;

struct TarnCrossings {
    const TarnShapes *paths;
    GHashTable *indices; /* of each path's spans, once they are needed */
    GArray *found_paths, *found_spans, *near;
};

TarnCrossings *tarn_crossings_new(const TarnShapes *paths)
{
    TarnCrossings *self = g_new(TarnCrossings, 1);
    *self = (TarnCrossings){
        paths, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tarn_box_index_free),
        g_array_new(FALSE, FALSE, sizeof(guint)), g_array_new(FALSE, FALSE, sizeof(guint)),
        g_array_new(FALSE, FALSE, sizeof(TarnNearest))};
    return self;
}

void tarn_crossings_free(TarnCrossings *crossings)
{
    g_hash_table_unref(crossings->indices);
    g_array_unref(crossings->found_paths);
    g_array_unref(crossings->found_spans);
    g_array_unref(crossings->near);
    g_free(crossings);
}

static const TarnKnot *knots_of(const TarnCrossings *self, guint path)
{
    return tarn_path_knots(self->paths, tarn_shapes_feature(self->paths, path));
}

static const TarnBoxIndex *index_of(TarnCrossings *self, guint path)
{
    TarnBoxIndex *index = g_hash_table_lookup(self->indices, GUINT_TO_POINTER(path));
    if (index)
        return index;
    guint spans = tarn_shapes_feature(self->paths, path)->count - 1;
    g_autofree TarnBox *boxes = g_new(TarnBox, spans);
    for (guint i = 0; i < spans; i++)
        boxes[i] = tarn_span_bounds(&knots_of(self, path)[i]);
    index = tarn_box_index_new(boxes, spans);
    g_hash_table_insert(self->indices, GUINT_TO_POINTER(path), index);
    return index;
}

static void add_near(TarnCrossings *self, guint path, Vector at, double margin_m)
{
    tarn_box_index_find(index_of(self, path), tarn_box_around(at.x, at.y, margin_m),
                        self->found_spans);
    for (guint i = 0; i < self->found_spans->len; i++) {
        guint span = g_array_index(self->found_spans, guint, i);
        const TarnKnot *knots = &knots_of(self, path)[span];
        TarnNearest near = {path, tarn_span_at(knots, tarn_span_nearest(knots, at.x, at.y))};
        near.station.span = span;
        near.away_m = hypot(near.station.at[0] - at.x, near.station.at[1] - at.y);
        if (near.away_m < near.station.width_m / 2 + margin_m)
            g_array_append_val(self->near, near);
    }
}

/* The nearest point of each span of another path whose bed comes within the margin. Borrowed. */
static const GArray *find_near(TarnCrossings *self, guint path, Vector at, double margin_m)
{
    tarn_box_index_find(self->paths->index, tarn_box_around(at.x, at.y, margin_m),
                        self->found_paths);
    g_array_set_size(self->near, 0);
    for (guint i = 0; i < self->found_paths->len; i++)
        if (g_array_index(self->found_paths, guint, i) != path)
            add_near(self, g_array_index(self->found_paths, guint, i), at, margin_m);
    return self->near;
}

bool tarn_crossings_block(TarnCrossings *crossings, guint path, Vector at, double from_middle_m)
{
    const GArray *found = find_near(crossings, path, at, 1);
    for (guint i = 0; i < found->len; i++) {
        const TarnNearest *near = &g_array_index(found, TarnNearest, i);
        const TarnFeature *other = tarn_shapes_feature(crossings->paths, near->feature);
        double along = near->station.span + near->station.t;
        bool at_an_end =
            along < 1e-6 || along > other->count - 1 - 1e-6; /* which may continue it */
        if (near->station.width_m > 0 &&
            (other->draped || fabs(near->station.at[2] - at.z) < headroom_m) &&
            (!at_an_end || near->away_m < from_middle_m - 0.05))
            return true;
    }
    return false;
}

bool tarn_crossings_pass_under(TarnCrossings *crossings, guint path, Vector at)
{
    const GArray *found = find_near(crossings, path, at, 2);
    for (guint i = 0; i < found->len; i++) {
        const TarnNearest *near = &g_array_index(found, TarnNearest, i);
        const TarnFeature *other = tarn_shapes_feature(crossings->paths, near->feature);
        if (near->station.at[2] < at.z - headroom_m && other->footing != TARN_IN_TUNNEL &&
            g_strcmp0(tarn_object_text(other->attributes, "type"), "river") != 0)
            return true;
    }
    return false;
}

/* A way out of a junction. */
typedef struct {
    Vector direction;
    double width_m;
} Arm;

static void add_arms(GArray *arms, const TarnStation *station, guint knots)
{
    double along = station->span + station->t;
    for (int way = -1; way < 2; way += 2)
        if (way < 0 ? along > 1e-3 : along < knots - 1 - 1e-3) {
            Arm arm = {vector(way * station->tangent[0], way * station->tangent[1], 0),
                       station->width_m};
            g_array_append_val(arms, arm);
        }
}

TarnPathEnd tarn_crossings_end(TarnCrossings *crossings, guint path, bool last)
{
    const TarnFeature *own = tarn_shapes_feature(crossings->paths, path);
    guint span = last ? own->count - 2 : 0;
    TarnStation station = tarn_span_at(&knots_of(crossings, path)[span], last);
    station.span = span;
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(Arm));
    add_arms(arms, &station, own->count);
    TarnPathEnd end = {0};
    const GArray *found = find_near(crossings, path, VECTOR(station.at), 0.5);
    for (guint i = 0; i < found->len; i++) {
        const TarnNearest *near = &g_array_index(found, TarnNearest, i);
        const TarnFeature *other = tarn_shapes_feature(crossings->paths, near->feature);
        if (near->away_m < 0.5 && fabs(near->station.at[2] - station.at[2]) < headroom_m) {
            add_arms(arms, &near->station, other->count);
            end.goes_on |= other->footing == own->footing;
        }
    }
    /* The road that runs through is the widest and straightest pair of arms. */
    double best = -INFINITY;
    for (guint i = 0; i < arms->len; i++)
        for (guint k = i + 1; k < arms->len; k++) {
            const Arm *a = &g_array_index(arms, Arm, i);
            const Arm *b = &g_array_index(arms, Arm, k);
            double merit =
                MIN(a->width_m, b->width_m) * (1 - vector_dot(a->direction, b->direction));
            if (merit > best + 1e-9) {
                best = merit;
                end.yield_m = i ? MAX(a->width_m, b->width_m) : 0;
            }
        }
    return end;
}
