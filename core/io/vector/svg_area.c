#include "core/io/vector/svg_area.h"

#include "core/base/limits.h"
#include "core/geometry/bezier.h"
#include "core/io/vector/drawing.h"

/* With so many corners that no curve strays by more than 1/20,000 of the outline's size. */
static GArray *flatten(const SvgSubpath *subpath)
{
    const TarnKnot *knots = (const TarnKnot *)(void *)subpath->knots->data;
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i + 1 < subpath->knots->len; i++)
        box = tarn_box_union(box, tarn_span_bounds(&knots[i]));
    double tolerance = MAX(box.high[0] - box.low[0], box.high[1] - box.low[1]) / 20000;
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
    g_array_append_vals(corners, knots[0].at, 1);
    for (guint i = 0; i + 1 < subpath->knots->len && corners->len <= TARN_MOST_DRAWN_POINTS; i++) {
        double c[4][3];
        tarn_span_controls(&knots[i], c);
        double bend = 0;
        for (int k = 0; k < 2; k++)
            bend = MAX(bend, hypot(c[k][0] - 2 * c[k + 1][0] + c[k + 2][0],
                                   c[k][1] - 2 * c[k + 1][1] + c[k + 2][1]));
        int pieces = (int)fmin(ceil(sqrt(0.75 * bend / tolerance)), 256); /* Wang's formula */
        for (int k = 1; k < pieces; k++)
            g_array_append_vals(corners, tarn_span_at(&knots[i], (double)k / pieces).at, 1);
        g_array_append_vals(corners, knots[i + 1].at, 1);
    }
    return corners;
}

typedef struct {
    const TarnCorner *corners;
    guint count;
    double area;
    int winding;   /* just inside it */
    bool filled;   /* just inside it */
    int edge;      /* the innermost ring, from itself outward, at which the fill changes; or -1 */
    int next_hole; /* of an outline its first, and of a hole the next; or 0 */
    int last_hole;
} Ring;

static int largest_first(const void *a, const void *b)
{
    double difference = fabs(((const Ring *)b)->area) - fabs(((const Ring *)a)->area);
    return (difference > 0) - (difference < 0);
}

typedef struct {
    const TarnCorner *from, *to;
    int ring;
} Side;

static TarnBox box_of_side(const void *sides, guint number)
{
    const Side *side = &((const Side *)sides)[number];
    return tarn_box_union(tarn_box_around(side->from->x, side->from->y, 0),
                          tarn_box_around(side->to->x, side->to->y, 0));
}

/* The smallest ring round this one, or -1: of the larger ones, the last that a ray to the east
 * crosses an odd number of times. */
static int find_parent(const Ring *rings, int ring, const Side *sides, const TarnBoxIndex *index)
{
    TarnCorner point = rings[ring].corners[0];
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(index, (TarnBox){{point.x, point.y}, {INFINITY, point.y}}, near);
    int odd = -1;
    for (guint i = near->len; i-- > 0;) {
        const Side *side = &sides[g_array_index(near, guint, i)];
        TarnCorner a = *side->from;
        TarnCorner b = *side->to;
        if (odd > side->ring)
            break;
        if (side->ring < ring && (a.y > point.y) != (b.y > point.y) &&
            point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y))
            odd = odd < 0 ? side->ring : -1;
    }
    return odd;
}

static void nest(Ring *rings, int count, bool even_odd)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Side));
    for (int i = 0; i + 1 < count; i++)
        for (guint k = 0, before = rings[i].count - 1; k < rings[i].count; before = k++)
            g_array_append_vals(list, &(Side){&rings[i].corners[k], &rings[i].corners[before], i},
                                1);
    const Side *sides = (const Side *)(void *)list->data;
    g_autoptr(TarnBoxIndex) index = tarn_box_index_new_lazy(box_of_side, sides, list->len);
    for (int i = 0; i < count; i++) {
        Ring *ring = &rings[i];
        int parent = i ? find_parent(rings, i, sides, index) : -1;
        Ring around = parent < 0 ? (Ring){.edge = -1} : rings[parent];
        ring->winding = around.winding + (ring->area > 0 ? 1 : -1);
        ring->filled = even_odd ? ring->winding % 2 != 0 : ring->winding != 0;
        ring->edge = ring->filled != around.filled ? i : around.edge;
        ring->last_hole = i;
        if (around.filled && !ring->filled) {
            Ring *outline = &rings[around.edge];
            rings[outline->last_hole].next_hole = i;
            outline->last_hole = i;
        }
    }
}

bool svg_add_area(TarnShapes *areas, const GArray *subpaths, SvgFill fill, const char *id,
                  GVariant *attributes, GError **error)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree Ring *rings = g_new(Ring, subpaths->len + 1);
    int count = 0;
    size_t total = areas->corners->len;
    for (guint i = 0; i < subpaths->len; i++) {
        const SvgSubpath *subpath = &g_array_index(subpaths, SvgSubpath, i);
        if (!subpath->closed && !fill.closes)
            continue;
        GArray *list = flatten(subpath);
        g_ptr_array_add(kept, list);
        total += list->len;
        if (!tarn_check_drawn_points(total, error))
            return false;
        const TarnCorner *corners = (const TarnCorner *)(void *)list->data;
        rings[count] = (Ring){corners, list->len, tarn_ring_area_m2(corners, list->len)};
        count += rings[count].area != 0;
    }
    if (!count)
        return true;
    qsort(rings, (size_t)count, sizeof *rings, largest_first);
    nest(rings, count, fill.even_odd);
    tarn_shapes_add_area(areas, id, attributes);
    for (int i = 0; i < count; i++) {
        if (!rings[i].filled || rings[i].edge != i)
            continue;
        tarn_shapes_add_ring(areas, rings[i].corners, rings[i].count, false);
        for (int hole = rings[i].next_hole; hole; hole = rings[hole].next_hole)
            tarn_shapes_add_ring(areas, rings[hole].corners, rings[hole].count, true);
    }
    return true;
}
