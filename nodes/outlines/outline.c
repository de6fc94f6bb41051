/* A quadtree hands each block of samples the few edges that can be nearest to one of them, and
 * says whether a place in the block is inside. The kernel does the rest. Chunks and blocks are
 * fixed to the whole grid, so that a tile sees the same numbers. */
#include "nodes/outlines/outline.h"

#include "nodes/outlines/edges.h"
#include "nodes/outlines/geos.h"

enum {
    BLOCK = 16, /* samples a side, as in the kernel */
    CHUNK = 1024,
    BLOCKS = CHUNK / BLOCK,
    EDGES_PER_PASS = 8192, /* software devices cut long loops */
};

/* Off the middle by odd fractions of a sample, so that no drawn line runs through an anchor. */
static const double anchor_shift[] = {0.0123456789, 0.0271828183};
static const uint32_t flag_bit = 1U << 31;

typedef struct {
    double reach_m, width_m;
} Settings;

typedef struct {
    TarnRun *run;
    Settings settings;
    bool areas;
    double step_m[2];
    TarnRect chunk, wanted;
    GArray *edges;
    GArray *lists; /* two words a block, and then the lists that they point to */
    guint longest;
    double work;
} Binning;

typedef struct {
    int x, y, side;
    TarnCorner anchor;
    bool inside; /* at the anchor */
} Square;

static TarnCorner place_of(const Binning *self, double column, double row)
{
    return (TarnCorner){column * self->step_m[0],
                        (self->run->grid.height - 1 - row) * self->step_m[1]};
}

static Square square_at(const Binning *self, int x, int y, int side)
{
    double middle = (side - 1) / 2.0;
    return (Square){x, y, side,
                    place_of(self, x + middle + anchor_shift[0], y + middle + anchor_shift[1])};
}

/* From its anchor, past all of its samples. */
static double radius_of(const Binning *self, int side)
{
    return side / 2.0 * hypot(self->step_m[0], self->step_m[1]);
}

static bool is_left_of(TarnCorner from, TarnCorner to, TarnCorner place)
{
    return (to.x - from.x) * (place.y - from.y) > (to.y - from.y) * (place.x - from.x);
}

static bool crosses(const TarnEdge *edge, TarnCorner a, TarnCorner b)
{
    return is_left_of(a, b, edge->from) != is_left_of(a, b, edge->to) &&
           is_left_of(edge->from, edge->to, a) != is_left_of(edge->from, edge->to, b);
}

static const TarnEdge *edge_at(const Binning *self, const GArray *numbers, guint index)
{
    return &g_array_index(self->edges, TarnEdge, g_array_index(numbers, guint, index));
}

static GArray *narrow(const Binning *self, const GArray *numbers, Square square)
{
    g_autofree double *away_m = g_new(double, numbers->len + 1);
    double nearest_m = INFINITY;
    for (guint i = 0; i < numbers->len; i++) {
        away_m[i] = tarn_edge_distance_m(edge_at(self, numbers, i), square.anchor);
        nearest_m = MIN(nearest_m, away_m[i]);
    }
    double radius_m = radius_of(self, square.side);
    double most_m = MIN(nearest_m + radius_m, self->settings.reach_m) + radius_m;
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < numbers->len; i++)
        if (away_m[i] <= most_m)
            g_array_append_val(kept, g_array_index(numbers, guint, i));
    return kept;
}

/* The kernel's floats could put the anchor on the other side of an edge, so it is told the side. */
static void list_block(Binning *self, const GArray *numbers, Square square)
{
    guint block =
        (guint)((square.y - self->chunk.y) / BLOCK * BLOCKS + (square.x - self->chunk.x) / BLOCK);
    g_array_index(self->lists, guint, 2 * (size_t)block) = self->lists->len;
    g_array_index(self->lists, guint, 2 * (size_t)block + 1) =
        numbers->len | (square.inside ? flag_bit : 0);
    for (guint i = 0; i < numbers->len; i++) {
        const TarnEdge *edge = edge_at(self, numbers, i);
        guint entry = g_array_index(numbers, guint, i) |
                      (is_left_of(edge->from, edge->to, square.anchor) ? flag_bit : 0);
        g_array_append_val(self->lists, entry);
    }
    self->longest = MAX(self->longest, numbers->len);
    self->work += (double)numbers->len * BLOCK * BLOCK;
}

// NOLINTNEXTLINE(misc-no-recursion): six levels deep
static void divide(Binning *self, const GArray *candidates, Square square)
{
    g_autoptr(GArray) numbers = narrow(self, candidates, square);
    if (square.side == BLOCK) {
        list_block(self, numbers, square);
        return;
    }
    int half = square.side / 2;
    for (int i = 0; i < 4; i++) {
        Square part = square_at(self, square.x + i % 2 * half, square.y + i / 2 * half, half);
        if (tarn_rect_is_empty(
                tarn_rect_intersect((TarnRect){part.x, part.y, half, half}, self->wanted)))
            continue;
        part.inside = square.inside;
        for (guint k = 0; self->areas && k < numbers->len; k++)
            part.inside ^= crosses(edge_at(self, numbers, k), square.anchor, part.anchor);
        divide(self, numbers, part);
    }
}

static void bin_chunk(Binning *self, const TarnShapes *shapes)
{
    Square whole = square_at(self, self->chunk.x, self->chunk.y, CHUNK);
    TarnBox near =
        tarn_box_grow(tarn_box_of_rect(self->run->world, self->run->grid, self->wanted),
                      self->settings.reach_m + self->settings.width_m + 2 * radius_of(self, BLOCK));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    /* Areas that are left out change neither the distance nor the side of any wanted sample. */
    tarn_box_index_find(shapes->index, near, found);
    for (guint i = 0; i < found->len; i++) {
        guint index = g_array_index(found, guint, i);
        tarn_edges_append(self->edges, shapes, index, self->settings.width_m);
        whole.inside ^=
            self->areas && tarn_area_contains(shapes, tarn_shapes_feature(shapes, index),
                                              whole.anchor.x, whole.anchor.y);
    }
    g_array_set_size(found, self->edges->len);
    for (guint i = 0; i < found->len; i++)
        g_array_index(found, guint, i) = i;
    divide(self, found, whole);
}

/* Only those that the lists name, renumbered, in metres from the chunk's first sample. */
static TarnBuffer *upload_edges(const Binning *self)
{
    TarnCorner origin = place_of(self, self->chunk.x, self->chunk.y);
    g_autofree guint *renumbered = g_new0(guint, self->edges->len + 1);
    g_autoptr(GArray) floats = g_array_new(FALSE, TRUE, 5 * sizeof(float));
    g_array_set_size(floats, 1); /* so that 0 can mean none yet */
    for (guint i = 2 * BLOCKS * BLOCKS; i < self->lists->len; i++) {
        guint *entry = &g_array_index(self->lists, guint, i);
        guint number = *entry & ~flag_bit;
        const TarnEdge *edge = &g_array_index(self->edges, TarnEdge, number);
        if (!renumbered[number]) {
            renumbered[number] = floats->len;
            g_array_append_vals(floats,
                                (float[]){(float)(edge->from.x - origin.x),
                                          (float)(edge->from.y - origin.y),
                                          (float)(edge->to.x - origin.x),
                                          (float)(edge->to.y - origin.y), (float)edge->radius_m},
                                1);
        }
        *entry = (*entry & flag_bit) | renumbered[number];
    }
    return tarn_run_upload(self->run, floats->data, (size_t)floats->len * 5 * sizeof(float));
}

static void draw_chunk(const Binning *self)
{
    TarnRun *run = self->run;
    struct {
        int32_t origin[2];
        float anchor[2], reach_m;
        int32_t areas;
        uint32_t first, end;
    } args = {{self->chunk.x, self->chunk.y},
              {(float)((BLOCK - 1) / 2.0 + anchor_shift[0]),
               (float)((BLOCK - 1) / 2.0 + anchor_shift[1])},
              (float)self->settings.reach_m,
              self->areas};
    TarnPass pass = {
        "outlines/distance",
        self->wanted,
        {run->outputs[0], run->outputs[1]},
        {upload_edges(self)},
        TARN_ARGS(args),
        (float)(2 + MIN(self->work / (double)tarn_rect_count(self->wanted), EDGES_PER_PASS))};
    pass.buffers[1] = tarn_run_upload(run, self->lists->data, self->lists->len * sizeof(guint));
    do {
        args.end += EDGES_PER_PASS;
        tarn_run_pass(run, &pass);
        args.first = args.end;
    } while (args.first < self->longest);
}

static void measure(TarnRun *run)
{
    const TarnShapes *shapes = tarn_run_shapes(run, 0);
    TarnRect rect = run->rect;
    for (int y = rect.y / CHUNK * CHUNK; y < rect.y + rect.height; y += CHUNK) {
        for (int x = rect.x / CHUNK * CHUNK; x < rect.x + rect.width && tarn_run_goes_on(run);
             x += CHUNK) {
            g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(TarnEdge));
            g_autoptr(GArray) lists = g_array_new(FALSE, TRUE, sizeof(guint));
            TarnRect chunk = {x, y, CHUNK, CHUNK};
            Binning binning = {run,
                               *(const Settings *)run->args,
                               shapes->type == TARN_DATA_AREAS,
                               {tarn_world_step_m(run->world, run->grid, 0),
                                tarn_world_step_m(run->world, run->grid, 1)},
                               chunk,
                               tarn_rect_intersect(chunk, rect),
                               edges,
                               g_array_set_size(lists, 2 * BLOCKS * BLOCKS)};
            bin_chunk(&binning, shapes);
            draw_chunk(&binning);
        }
    }
}

/* The areas whose boxes touch the first one's, directly or through others. */
static GArray *find_cluster(const TarnShapes *areas, guint first, bool *taken)
{
    GArray *cluster = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), first);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    taken[first] = true;
    for (guint next = 0; next < cluster->len; next++) {
        tarn_box_index_find(areas->index,
                            tarn_shapes_feature(areas, g_array_index(cluster, guint, next))->bounds,
                            found);
        for (guint i = 0; i < found->len; i++) {
            guint other = g_array_index(found, guint, i);
            if (!taken[other])
                g_array_append_val(cluster, other);
            taken[other] = true;
        }
    }
    return cluster;
}

/* A border that two areas share, or that lies within a third, is no part of the outline. */
static void dissolve(TarnRun *run)
{
    const TarnShapes *areas = tarn_run_shapes(run, 0);
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(TarnShapes) whole = tarn_shapes_new(TARN_DATA_AREAS);
    g_autofree bool *taken = g_new0(bool, areas->features->len + 1);
    for (guint i = 0; i < areas->features->len && tarn_run_goes_on(run); i++) {
        g_autoptr(GArray) cluster = taken[i] ? NULL : find_cluster(areas, i, taken);
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        for (guint k = 0; cluster && k < cluster->len; k++)
            g_ptr_array_add(
                parts,
                (void *)tarn_geos_area(
                    geos, areas, tarn_shapes_feature(areas, g_array_index(cluster, guint, k))));
        tarn_geos_add_area(geos, whole, tarn_shapes_feature(areas, i)->id, NULL,
                           tarn_geos_union(geos, parts));
        tarn_geos_forget(geos);
    }
    if (geos->fault)
        tarn_run_fail(run, _("Its areas cannot be joined: %s"), geos->fault);
    else
        tarn_run_yield_shapes(run, 0, g_steal_pointer(&whole));
}

TarnPlane tarn_expand_outline_distance(TarnExpansion *expansion, double reach_m)
{
    TarnPlane shapes = tarn_expand_input(expansion, "shapes", expansion->grid);
    Settings settings = {reach_m, tarn_expand_param(expansion, "width_m")};
    if (tarn_expand_type(expansion, "shapes") == TARN_DATA_AREAS)
        shapes = tarn_expand_stage(expansion, &(TarnStageSpec){"outlines/dissolve", dissolve,
                                                               .inputs = {{shapes}},
                                                               .generic = true, .products = true});
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"outlines/distance", measure, expansion->grid,
                         .inputs = {{shapes, .reach_m = reach_m + settings.width_m / 2}},
                         .outputs = 2, .args = TARN_ARGS(settings), .cost = 20, .generic = true});
}

void tarn_expand_from_shapes(TarnExpansion *expansion, void (*run)(TarnRun *))
{
    const TarnNodeType *type = expansion->node->type;
    TarnStageSpec spec = {
        type->key, run,
        .inputs = {{tarn_expand_input(expansion, type->inputs[0].key, expansion->grid)}},
        .outputs = type->output_count, .products = true};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}
