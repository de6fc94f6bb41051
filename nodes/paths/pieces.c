#include "nodes/paths/pieces.h"

#include "core/network/meeting.h"

static const double longest_m = 100, shortest_m = 0.2, most_apron_m = 6;

static const float endless_m = 1e9f;

/* Where a path ends. Those at one place form a ring. */
typedef struct {
    gint64 place;
    guint next;
    float inward[2];
    bool structure;
} End;

/* Part of a span. */
typedef struct {
    double controls[4][3];
    double t[2];
} Part;

typedef struct {
    const TarnPieceReach *reach;
    double step_m[2];
    int last_row;
    TarnBox world; /* grown by the reach */
    GArray *pieces;
    const TarnKnot *span;
    double along_m;
} Cutter;

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

static double side_m(const Part *part, int from, int to)
{
    return length_of(part->controls[to][0] - part->controls[from][0],
                     part->controls[to][1] - part->controls[from][1]);
}

/* The direction in which a curve leaves its first or its last control point. */
static void leave(const double c[4][3], int end, float direction[2])
{
    int from = end * 3;
    direction[0] = direction[1] = 0;
    for (int i = 1; i < 4; i++) {
        const double *to = c[end ? 3 - i : i];
        double length = length_of(to[0] - c[from][0], to[1] - c[from][1]);
        if (length > 1e-9) {
            direction[0] = (float)((to[0] - c[from][0]) / length);
            direction[1] = (float)((to[1] - c[from][1]) / length);
            return;
        }
    }
}

static void halve(const Part *part, Part halves[2])
{
    double middle = (part->t[0] + part->t[1]) / 2;
    halves[0] = (Part){.t = {part->t[0], middle}};
    halves[1] = (Part){.t = {middle, part->t[1]}};
    for (int axis = 0; axis < 3; axis++) {
        double p[4];
        for (int i = 0; i < 4; i++)
            p[i] = part->controls[i][axis];
        for (int round = 0; round < 4; round++) { /* de Casteljau */
            halves[0].controls[round][axis] = p[0];
            halves[1].controls[3 - round][axis] = p[3 - round];
            for (int i = 0; i < 3 - round; i++)
                p[i] = (p[i] + p[i + 1]) / 2;
        }
    }
}

static void describe_section(const Cutter *cutter, const Part *part, TarnPiece *piece)
{
    const TarnKnot *span = cutter->span;
    float falloffs[2];
    for (int i = 0; i < 2; i++)
        falloffs[i] = span[i].falloff_m > 0 ? span[i].falloff_m : (float)cutter->reach->falloff_m;
    for (int i = 0; i < 2; i++) {
        float t = (float)part->t[i];
        float bank_deg = span[0].bank_deg + (span[1].bank_deg - span[0].bank_deg) * t;
        piece->half_m[i] = MAX(span[0].width_m + (span[1].width_m - span[0].width_m) * t, 0) / 2;
        piece->tilt[i] = bank_deg != 0 ? tanf(CLAMP(bank_deg, -80, 80) * (float)G_PI / 180) : 0;
        piece->falloff_m[i] = falloffs[0] + (falloffs[1] - falloffs[0]) * t;
    }
    piece->widest_m = MAX(piece->half_m[0], piece->half_m[1]);
    piece->farthest_m = MAX(piece->falloff_m[0], piece->falloff_m[1]);
    float banked_m = piece->widest_m * MAX(fabsf(piece->tilt[0]), fabsf(piece->tilt[1]));
    piece->heights[0] = INFINITY;
    piece->heights[1] = -INFINITY;
    for (int i = 0; i < 4; i++) {
        piece->heights[0] = MIN(piece->heights[0], (float)part->controls[i][2] - banked_m);
        piece->heights[1] = MAX(piece->heights[1], (float)part->controls[i][2] + banked_m);
    }
}

/* Until its path is finished, `repeats` holds metres and `onward` points into the piece. */
static void add_piece(Cutter *cutter, const Part *part, double length_m)
{
    const double(*c)[3] = part->controls;
    TarnPiece piece = {.repeats = {(float)cutter->along_m, (float)(cutter->along_m + length_m)}};
    double strays[2][2];
    for (int axis = 0; axis < 2; axis++) {
        double steps = floor(c[0][axis] / cutter->step_m[axis]);
        double chord = c[3][axis] - c[0][axis];
        piece.sample[axis] = axis ? cutter->last_row - (int)steps : (int)steps;
        piece.start[axis] = (float)(c[0][axis] - steps * cutter->step_m[axis]);
        piece.chord[axis] = (float)chord;
        piece.power[0][axis] = (float)(3 * (c[1][axis] - c[0][axis]));
        piece.power[1][axis] = (float)(3 * (c[2][axis] - 2 * c[1][axis] + c[0][axis]));
        strays[0][axis] = c[1][axis] - c[0][axis] - chord / 3;
        strays[1][axis] = c[3][axis] - c[2][axis] - chord / 3;
    }
    piece.bulge_m = (float)(0.01 + 0.75 * MAX(length_of(strays[0][0], strays[0][1]),
                                              length_of(strays[1][0], strays[1][1])));
    piece.z[0] = (float)c[0][2];
    piece.z[1] = (float)(3 * (c[1][2] - c[0][2]));
    piece.z[2] = (float)(3 * (c[2][2] - 2 * c[1][2] + c[0][2]));
    piece.z[3] = (float)(c[3][2] - c[0][2] - 3 * (c[2][2] - c[1][2]));
    describe_section(cutter, part, &piece);
    leave(c, 0, piece.onward[0]);
    leave(c, 1, piece.onward[1]);
    g_array_append_val(cutter->pieces, piece);
}

static void cut_part(Cutter *cutter, const Part *part)
{
    TarnBox box = TARN_NO_BOX;
    for (int i = 0; i < 4; i++)
        box = tarn_box_union(box, tarn_box_around(part->controls[i][0], part->controls[i][1], 0));
    double sides[] = {side_m(part, 0, 1), side_m(part, 1, 2), side_m(part, 2, 3)};
    double polygon = sides[0] + sides[1] + sides[2];
    double chord = side_m(part, 0, 3);
    bool counts = tarn_box_touches(box, cutter->world) && polygon > 1e-6 && isfinite(polygon);
    /* It may turn by about 25°, and t must run along it evenly enough. */
    bool simple = polygon < 1.006 * chord && MIN(sides[0], MIN(sides[1], sides[2])) > polygon / 5;
    if (counts && polygon > shortest_m && (!simple || polygon > longest_m)) {
        Part halves[2];
        halve(part, halves);
        cut_part(cutter, &halves[0]);
        cut_part(cutter, &halves[1]);
        return;
    }
    if (counts)
        add_piece(cutter, part, (polygon + chord) / 2);
    cutter->along_m += isfinite(polygon) ? (polygon + chord) / 2 : 0;
}

/* Sets the direction of the path that goes on most nearly straight. True if only a bridge or a
 * tunnel does. */
static bool go_on(const End *ends, guint end, float onward[2])
{
    bool structure = false;
    float best = INFINITY;
    onward[0] = onward[1] = 0;
    for (guint i = ends[end].next; i != end; i = ends[i].next) {
        float turn =
            ends[i].inward[0] * ends[end].inward[0] + ends[i].inward[1] * ends[end].inward[1];
        structure |= ends[i].structure;
        if (ends[i].structure || turn >= best)
            continue;
        best = turn;
        onward[0] = ends[i].inward[0];
        onward[1] = ends[i].inward[1];
    }
    return structure && isinf(best);
}

static void finish_path(const Cutter *cutter, guint first, const End *ends, guint end)
{
    TarnPiece *pieces = &g_array_index(cutter->pieces, TarnPiece, first);
    guint count = cutter->pieces->len - first;
    for (guint i = 0; i + 1 < count; i++)
        for (int axis = 0; axis < 2; axis++) {
            float back = pieces[i].onward[1][axis];
            pieces[i].onward[1][axis] = pieces[i + 1].onward[0][axis];
            pieces[i + 1].onward[0][axis] = back;
        }
    bool portals[] = {go_on(ends, end, pieces[0].onward[0]),
                      go_on(ends, end + 1, pieces[count - 1].onward[1])};
    double length_m = cutter->along_m;
    double repeats_per_m = MAX(round(length_m / MAX(cutter->reach->repeat_m, 0.1)), 1) / length_m;
    for (TarnPiece *piece = pieces; piece < pieces + count; piece++) {
        /* The bed goes on a little, so that any grid that resolves it has samples past its end. */
        double apron_m = MIN(piece->widest_m, most_apron_m);
        piece->room_m[0] = portals[0] ? (float)(apron_m + piece->repeats[0]) : endless_m;
        piece->room_m[1] = portals[1] ? (float)(apron_m + length_m - piece->repeats[1]) : endless_m;
        for (int i = 0; i < 2; i++)
            piece->repeats[i] *= (float)repeats_per_m;
    }
}

/* Two for each of the features. */
static End *find_ends(const TarnShapes *paths, const GArray *features)
{
    End *ends = g_new0(End, 2 * (size_t)features->len);
    g_autoptr(GHashTable) places = g_hash_table_new(tarn_place_hash, g_int64_equal);
    for (guint i = 0; i < 2 * features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, g_array_index(features, guint, i / 2));
        int last = (int)(i % 2);
        double c[4][3];
        tarn_span_controls(tarn_path_knots(paths, path) + (last ? path->count - 2 : 0), c);
        ends[i] =
            (End){tarn_place_key(c[last ? 3 : 0]), i, .structure = path->footing != TARN_ON_GROUND};
        leave((const double(*)[3])c, last, ends[i].inward);
        End *known = g_hash_table_lookup(places, &ends[i]);
        if (known) {
            ends[i].next = known->next;
            known->next = i;
        } else {
            g_hash_table_add(places, &ends[i]);
        }
    }
    return ends;
}

static double farthest_reach_m(const TarnShapes *paths, const TarnPieceReach *reach)
{
    float width_m = 0;
    float falloff_m = (float)reach->falloff_m;
    for (guint i = 0; i < paths->knots->len; i++) {
        width_m = MAX(width_m, g_array_index(paths->knots, TarnKnot, i).width_m);
        falloff_m = MAX(falloff_m, g_array_index(paths->knots, TarnKnot, i).falloff_m);
    }
    return reach->nearest_m > 0 ? reach->nearest_m : width_m / 2 + falloff_m + reach->beyond_m;
}

static void keep_near(const Cutter *cutter, guint first, TarnBox box)
{
    guint kept = first;
    for (guint i = first; i < cutter->pieces->len; i++) {
        const TarnPiece *piece = &g_array_index(cutter->pieces, TarnPiece, i);
        double x = piece->sample[0] * cutter->step_m[0] + piece->start[0];
        double y = (cutter->last_row - piece->sample[1]) * cutter->step_m[1] + piece->start[1];
        TarnBox chord = tarn_box_union(
            tarn_box_around(x, y, 0), tarn_box_around(x + piece->chord[0], y + piece->chord[1], 0));
        if (tarn_box_touches(tarn_box_grow(chord, tarn_piece_reach_m(piece, cutter->reach)), box))
            g_array_index(cutter->pieces, TarnPiece, kept++) = *piece;
    }
    g_array_set_size(cutter->pieces, kept);
}

static bool takes_part(const TarnFeature *path, const TarnPieceReach *reach)
{
    return path->footing == TARN_ON_GROUND ||
           (path->footing == TARN_ON_BRIDGE && reach->nearest_m > 0);
}

/* Leaves out those that do not carve, unless all that is asked is how far away they are. */
static GArray *find_paths(const TarnShapes *paths, const TarnPieceReach *reach, TarnBox box)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(paths->index, box, found);
    guint kept = 0;
    GVariant *known = NULL;
    bool carves = true;
    for (guint i = 0; i < found->len; i++) {
        guint feature = g_array_index(found, guint, i);
        GVariant *attributes = tarn_shapes_feature(paths, feature)->attributes;
        if (attributes != known) {
            GVariant *value = tarn_object_get(known = attributes, "carves");
            carves = !value || tarn_value_as_number(value) != 0;
        }
        if (carves || reach->nearest_m > 0)
            g_array_index(found, guint, kept++) = feature;
    }
    return g_array_set_size(found, kept);
}

void tarn_pieces_cut(const TarnRun *run, const TarnShapes *paths, const TarnPieceReach *reach,
                     TarnRect rect, GArray *pieces)
{
    double reach_m = farthest_reach_m(paths, reach);
    TarnBox box = tarn_box_of_rect(run->world, run->grid, rect);
    Cutter cutter = {
        reach,
        {tarn_world_step_m(run->world, run->grid, 0), tarn_world_step_m(run->world, run->grid, 1)},
        run->grid.height - 1,
        tarn_box_grow((TarnBox){{0, 0}, {run->world->size_m[0], run->world->size_m[1]}}, reach_m),
        pieces};
    /* A portal changes the pieces that lie within reach of it. */
    g_autoptr(GArray) found =
        find_paths(paths, reach, tarn_box_grow(box, 2 * reach_m + most_apron_m));
    g_autofree End *ends = find_ends(paths, found);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, g_array_index(found, guint, i));
        if (!takes_part(path, reach))
            continue;
        guint first = pieces->len;
        cutter.along_m = 0;
        for (guint span = 0; span + 1 < path->count; span++) {
            Part part = {.t = {0, 1}};
            cutter.span = tarn_path_knots(paths, path) + span;
            tarn_span_controls(cutter.span, part.controls);
            cut_part(&cutter, &part);
        }
        if (pieces->len > first)
            finish_path(&cutter, first, ends, 2 * i);
        keep_near(&cutter, first, box);
    }
}
