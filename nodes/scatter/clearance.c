#include "nodes/scatter/clearance.h"

#include "core/geometry/bezier.h"
#include "core/mesh/mesh.h"

/* A straight piece of a path or of an outline, or with no length a point's room. */
typedef struct {
    TarnCorner from, to;
    double radius_m;
    const TarnInstance *volume; /* which then decides */
} Piece;

struct Obstacles {
    const TarnShapes *shapes;
    double clearance_m;
    GArray *pieces;
    TarnBoxIndex *index;
};

static void add_path(Obstacles *self, const TarnFeature *path)
{
    static const double piece_m = 3;
    g_autoptr(GArray) stations =
        tarn_path_stations(tarn_path_knots(self->shapes, path), path->count, piece_m);
    for (guint i = 1; i < stations->len && path->footing != TARN_IN_TUNNEL; i++) {
        const TarnStation *end = &g_array_index(stations, TarnStation, i);
        Piece piece = {{end[-1].at[0], end[-1].at[1]},
                       {end->at[0], end->at[1]},
                       MAX(end[-1].width_m, end->width_m) / 2 + self->clearance_m};
        g_array_append_val(self->pieces, piece);
    }
}

static void add_outline(Obstacles *self, const TarnFeature *area)
{
    for (guint r = 0; r < area->count; r++) {
        const TarnRing *ring = &tarn_area_rings(self->shapes, area)[r];
        const TarnCorner *corners = tarn_ring_corners(self->shapes, ring);
        for (guint i = 0; i < ring->count; i++)
            g_array_append_vals(
                self->pieces,
                &(Piece){corners[i], corners[(i + 1) % ring->count], self->clearance_m}, 1);
    }
}

static void add_point(Obstacles *self, const TarnInstance *point, GVariant *room)
{
    const TarnResource *model = tarn_shapes_kind(self->shapes, point->kind)->mesh;
    const TarnMesh *mesh = model && !room ? model->data : NULL;
    double radius_m = tarn_value_as_number(room) * MAX(point->scale[0], point->scale[1]);
    for (int axis = 0; mesh && axis < 3; axis++)
        radius_m = hypot(radius_m, MAX(-mesh->low[axis], mesh->high[axis]) * point->scale[axis] +
                                       self->clearance_m);
    TarnCorner at = {point->at[0], point->at[1]};
    g_array_append_vals(self->pieces,
                        &(Piece){at, at, radius_m + self->clearance_m, mesh ? point : NULL}, 1);
}

static TarnBox bounds_of(const Piece *piece)
{
    return tarn_box_union(tarn_box_around(piece->from.x, piece->from.y, piece->radius_m),
                          tarn_box_around(piece->to.x, piece->to.y, piece->radius_m));
}

Obstacles *obstacles_new(const TarnShapes *shapes, double clearance_m)
{
    Obstacles *self = g_new(Obstacles, 1);
    *self = (Obstacles){shapes, clearance_m, g_array_new(FALSE, FALSE, sizeof(Piece))};
    for (guint i = 0; i < shapes->features->len; i++)
        (shapes->type == TARN_DATA_PATHS ? add_path : add_outline)(self,
                                                                   tarn_shapes_feature(shapes, i));
    g_autofree GVariant **rooms = g_new(GVariant *, shapes->kinds->len);
    for (guint i = 0; i < shapes->kinds->len; i++)
        rooms[i] = tarn_object_get(tarn_shapes_kind(shapes, i)->attributes, "room_m");
    for (guint i = 0; i < shapes->instances->len; i++)
        add_point(self, tarn_shapes_instance(shapes, i),
                  rooms[tarn_shapes_instance(shapes, i)->kind]);
    g_autofree TarnBox *boxes = g_new(TarnBox, self->pieces->len);
    for (guint i = 0; i < self->pieces->len; i++)
        boxes[i] = bounds_of(&g_array_index(self->pieces, Piece, i));
    self->index = tarn_box_index_new(boxes, self->pieces->len);
    return self;
}

void obstacles_free(Obstacles *obstacles)
{
    g_array_unref(obstacles->pieces);
    tarn_box_index_free(obstacles->index);
    g_free(obstacles);
}

static bool is_in_volume(const Obstacles *self, const TarnInstance *volume, const double at[3])
{
    const TarnMesh *mesh = tarn_shapes_kind(self->shapes, volume->kind)->mesh->data;
    TarnInstance back = *volume;
    back.rotation[3] = -back.rotation[3];
    double local[3];
    tarn_instance_rotate(
        &back, (double[]){at[0] - volume->at[0], at[1] - volume->at[1], at[2] - volume->at[2]},
        local);
    for (int axis = 0; axis < 3; axis++)
        if (local[axis] < mesh->low[axis] * volume->scale[axis] - self->clearance_m ||
            local[axis] > mesh->high[axis] * volume->scale[axis] + self->clearance_m)
            return false;
    return true;
}

static bool touches(const Obstacles *self, const Piece *piece, const double at[3])
{
    double run[] = {piece->to.x - piece->from.x, piece->to.y - piece->from.y};
    double away[] = {at[0] - piece->from.x, at[1] - piece->from.y};
    double t = (away[0] * run[0] + away[1] * run[1]) / (run[0] * run[0] + run[1] * run[1] + 1e-30);
    away[0] -= run[0] * CLAMP(t, 0, 1);
    away[1] -= run[1] * CLAMP(t, 0, 1);
    return away[0] * away[0] + away[1] * away[1] < piece->radius_m * piece->radius_m &&
           (!piece->volume || is_in_volume(self, piece->volume, at));
}

static bool is_in_area(const Obstacles *self, const GArray *areas, const double at[2])
{
    for (guint i = 0; i < areas->len; i++)
        if (tarn_area_contains(self->shapes,
                               tarn_shapes_feature(self->shapes, g_array_index(areas, guint, i)),
                               at[0], at[1]))
            return true;
    return false;
}

void obstacles_clear(const Obstacles *obstacles, TarnBox box, GArray *instances, guint first)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) areas = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(obstacles->index, box, pieces);
    if (obstacles->shapes->type == TARN_DATA_AREAS)
        tarn_box_index_find(obstacles->shapes->index, box, areas);
    guint kept = first;
    /* With no outline in the box, one place tells for all. */
    bool all_inside = !pieces->len && is_in_area(obstacles, areas, box.low);
    for (guint i = first; i < instances->len && !all_inside; i++) {
        const TarnInstance *point = &g_array_index(instances, TarnInstance, i);
        bool blocked = false;
        for (guint k = 0; k < pieces->len && !blocked; k++)
            blocked =
                touches(obstacles,
                        &g_array_index(obstacles->pieces, Piece, g_array_index(pieces, guint, k)),
                        point->at);
        if (!blocked && !(pieces->len && is_in_area(obstacles, areas, point->at)))
            g_array_index(instances, TarnInstance, kept++) = *point;
    }
    g_array_set_size(instances, kept);
}
