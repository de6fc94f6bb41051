/* What a layer draws, and where two versions of that differ. */
#include "nodes/stamps/stamps.h"

static void clear_brush(void *data)
{
    g_clear_pointer(&((StampBrush *)data)->behaviour.source, tarn_resource_unref);
}

static void free_stamps(void *data)
{
    Stamps *stamps = data;
    g_array_unref(stamps->brushes);
    g_array_unref(stamps->kits);
    g_ptr_array_unref(stamps->points);
    g_free(stamps->members);
    g_free(stamps);
}

bool stamp_mark(const StampBrush *brush, const Affine *object, StampMark *mark)
{
    mark->to = affine_within(object, &brush->behaviour.to);
    mark->falloff_m = brush->behaviour.falloff_m * affine_spread(object) + brush->falloff_m;
    Extent extent = mark->extent = extent_placed(brush->extent, &mark->to);
    mark->box =
        tarn_box_grow((TarnBox){{extent.low.x, extent.low.y}, {extent.high.x, extent.high.y}},
                      MAX(mark->falloff_m, brush->softness) + 2 * STAMP_SNAP_M);
    return vector_length(extent.low) + vector_length(extent.high) + mark->falloff_m < 1e10;
}

static TarnKey add_to_digest(TarnKey digest, const StampBrush *brush)
{
    const TarnBehaviour *own = &brush->behaviour;
    double numbers[] = {own->shape,       own->writes,    own->combine,   own->value,
                        own->coverage,    own->fade,      own->falloff_m, own->exposed,
                        brush->falloff_m, brush->softness};
    digest = tarn_key_add(tarn_key_add(digest, numbers, sizeof numbers), &own->to, sizeof own->to);
    return own->source ? tarn_key_add(digest, &own->source->digest, sizeof(TarnKey)) : digest;
}

static void add_brush(TarnRun *run, Stamps *stamps, StampKit *kit, const TarnBehaviour *behaviour,
                      double falloff_m)
{
    StampBrush brush = {*behaviour, tarn_behaviour_extent(behaviour),
                        falloff_m + tarn_node_number(run->node, "falloff_m")};
    brush.behaviour.source = stamp_source_of(run, behaviour);
    if (behaviour->source && !brush.behaviour.source)
        return;
    TarnCombine *combine = &brush.behaviour.combine;
    *combine = *combine ? *combine : (TarnCombine)(tarn_node_choice(run->node, "combine") + 1);
    if (*combine == TARN_COMBINE_SMOOTH_MAX || *combine == TARN_COMBINE_SMOOTH_MIN)
        brush.softness = tarn_node_number(run->node, "softness");
    g_array_append_val(stamps->brushes, brush);

    Extent extent = extent_placed(brush.extent, &behaviour->to);
    Vector far = vector(MAX(-extent.low.x, extent.high.x), MAX(-extent.low.y, extent.high.y),
                        MAX(-extent.low.z, extent.high.z));
    /* A turned box's corners stand out further than what is in it. */
    kit->radius_m = MAX(kit->radius_m, 2 * vector_length(far) + behaviour->falloff_m);
    kit->margin_m = MAX(kit->margin_m, brush.falloff_m + brush.softness + 4 * STAMP_SNAP_M);
    kit->digest = add_to_digest(kit->digest, &brush);
    kit->count++;
}

/* What is kept beside the points, since dozens of layers ask about the same ones. */
typedef struct {
    TarnResource *points; /* that the members point into */
    TarnUse *uses;        /* by kind */
    guint *counts;        /* likewise */
    guint *kinds;         /* by instance */
    StampMember *members; /* likewise, without their kits */
} Roll;

static void free_roll(void *data)
{
    Roll *roll = data;
    tarn_resource_unref(roll->points);
    g_free(roll->uses);
    g_free(roll->counts);
    g_free(roll->kinds);
    g_free(roll->members);
    g_free(roll);
}

static StampMember member_of(const TarnInstance *instance)
{
    const float *scale = instance->scale;
    return (StampMember){instance,
                         tarn_key_add((TarnKey){0}, instance, offsetof(TarnInstance, tint)).low,
                         {(float)instance->at[0], (float)instance->at[1]},
                         MAX(MAX(fabsf(scale[0]), fabsf(scale[1])), fabsf(scale[2]))};
}

static TarnResource *call_roll(TarnRun *run, int input)
{
    TarnKey digest = tarn_key_add_text(tarn_run_input_key(run, input), "roll");
    TarnResource *known = tarn_run_recall(run, digest);
    if (known)
        return known;
    const TarnShapes *points = tarn_run_shapes(run, input);
    guint kinds = points->kinds->len;
    guint count = points->instances->len;
    Roll roll = {tarn_resource_ref(run->inputs[input].product), g_new(TarnUse, kinds),
                 g_new0(guint, kinds), g_new(guint, count), g_new(StampMember, count)};
    for (guint i = 0; i < kinds; i++)
        roll.uses[i] = tarn_use_of_attributes(tarn_shapes_kind(points, i)->attributes);
    for (guint i = 0; i < count; i++) {
        roll.members[i] = member_of(tarn_shapes_instance(points, i));
        roll.kinds[i] = tarn_shapes_instance(points, i)->kind;
        roll.counts[roll.kinds[i]]++;
    }
    known = tarn_resource_new(digest, g_memdup2(&roll, sizeof roll),
                              count * (sizeof(StampMember) + sizeof(TarnInstance)), free_roll);
    tarn_run_remember(run, known);
    return known;
}

static void add_kits(TarnRun *run, Stamps *stamps, const Roll *roll)
{
    const TarnShapes *points = roll->points->data;
    const char *name = g_intern_string(tarn_node_text(run->node, "behaviour"));
    g_autoptr(GArray) behaviours = g_array_new(FALSE, FALSE, sizeof(TarnBehaviour));
    for (guint i = 0; i < points->kinds->len; i++) {
        StampKit kit = {stamps->brushes->len};
        tarn_assets_subscribe(tarn_assets_of(run->resource), tarn_shapes_kind(points, i),
                              roll->uses[i], name, g_array_set_size(behaviours, 0));
        for (guint k = 0; k < behaviours->len; k++)
            add_brush(run, stamps, &kit, &g_array_index(behaviours, TarnBehaviour, k),
                      roll->uses[i].falloff_m);
        g_array_append_val(stamps->kits, kit);
    }
}

static void add_points(TarnRun *run, Stamps *stamps, int input)
{
    guint first = stamps->kits->len;
    guint kinds = tarn_run_shapes(run, input)->kinds->len;
    if (!kinds)
        return;
    g_autoptr(TarnResource) called = call_roll(run, input);
    const Roll *roll = called->data;
    add_kits(run, stamps, roll);
    const StampKit *kits = &g_array_index(stamps->kits, StampKit, first);
    g_autofree bool *drawn = g_new(bool, kinds);
    guint count = 0;
    for (guint i = 0; i < kinds; i++) {
        drawn[i] = kits[i].count > 0;
        count += drawn[i] ? roll->counts[i] : 0;
    }
    /* Without a branch, which the processor could not foresee. */
    g_autofree guint *chosen = g_new0(guint, count + 1);
    for (guint i = 0, found = 0; found < count; found += drawn[roll->kinds[i++]])
        chosen[found] = i;
    g_ptr_array_add(stamps->points, tarn_resource_ref(roll->points));
    stamps->members = g_renew(StampMember, stamps->members, stamps->count + count + 1);
    for (guint i = 0; i < count; i++) {
        StampMember *member = &stamps->members[stamps->count++];
        *member = roll->members[chosen[i]];
        member->kit = first + roll->kinds[chosen[i]];
    }
}

static const StampKit *kit_of(const Stamps *stamps, guint index)
{
    return &g_array_index(stamps->kits, StampKit, stamps->members[index].kit);
}

static void add_boxes(const Stamps *stamps, guint index, GArray *boxes)
{
    const StampKit *kit = kit_of(stamps, index);
    Affine object = affine_of_instance(stamps->members[index].instance);
    StampMark mark;
    for (guint i = kit->first; i < kit->first + kit->count; i++)
        if (stamp_mark(&g_array_index(stamps->brushes, StampBrush, i), &object, &mark))
            g_array_append_val(boxes, mark.box);
}

static GHashTable *ids_from(const Stamps *stamps, guint first)
{
    GHashTable *ids = g_hash_table_new(NULL, NULL);
    for (guint i = first; i < stamps->count; i++)
        g_hash_table_add(ids, GUINT_TO_POINTER(stamps->members[i].instance->id));
    return ids;
}

/* What is not reported is the same in both, and in the same order. */
static bool compare(const void *before, const void *after, GArray *boxes)
{
    const Stamps *old = before;
    const Stamps *now = after;
    g_autoptr(GHashTable) old_ids = NULL; /* made only if the order slips */
    g_autoptr(GHashTable) new_ids = NULL;
    guint a = 0;
    guint b = 0;
    while (a < old->count && b < now->count) {
        if (old->members[a].placement == now->members[b].placement &&
            tarn_key_equal(&kit_of(old, a)->digest, &kit_of(now, b)->digest)) {
            a++;
            b++;
            continue;
        }
        const TarnInstance *was = old->members[a].instance;
        const TarnInstance *is = now->members[b].instance;
        if (was->id != is->id && !old_ids) {
            old_ids = ids_from(old, a);
            new_ids = ids_from(now, b);
        }
        bool gone = was->id != is->id && !g_hash_table_contains(new_ids, GUINT_TO_POINTER(was->id));
        bool come = was->id != is->id && !g_hash_table_contains(old_ids, GUINT_TO_POINTER(is->id));
        if (gone || !come)
            add_boxes(old, a++, boxes);
        if (come || !gone)
            add_boxes(now, b++, boxes);
    }
    while (a < old->count)
        add_boxes(old, a++, boxes);
    while (b < now->count)
        add_boxes(now, b++, boxes);
    return true;
}

void stamp_gather_brushes(TarnRun *run)
{
    Stamps *stamps = g_new(Stamps, 1);
    *stamps = (Stamps){g_array_new(FALSE, FALSE, sizeof(StampBrush)),
                       g_array_new(FALSE, FALSE, sizeof(StampKit)),
                       g_ptr_array_new_with_free_func((GDestroyNotify)tarn_resource_unref)};
    g_array_set_clear_func(stamps->brushes, clear_brush);
    for (int i = 0; i < TARN_MAX_STAGE_INPUTS && run->inputs[i].product; i++)
        add_points(run, stamps, i);
    if (!tarn_run_goes_on(run)) {
        free_stamps(stamps);
        return;
    }
    /* It keeps its instances alive, so they count. */
    size_t bytes = stamps->count * (sizeof(StampMember) + sizeof(TarnInstance)) +
                   stamps->kits->len * sizeof(StampKit) + stamps->brushes->len * sizeof(StampBrush);
    TarnResource *product = tarn_run_yield(run, 0, stamps, bytes, free_stamps);
    product->compare = compare;
    bool offered = false;
    for (int i = 0; i < TARN_MAX_STAGE_INPUTS && run->inputs[i].product; i++)
        offered |= tarn_run_shapes(run, i)->instances->len > 0;
    if (offered && !stamps->count)
        tarn_resource_note(product, false, _("None of its objects has the behaviour “%s”."),
                           tarn_node_text(run->node, "behaviour"));
}
