#include "nodes/objects/furnish.h"

#include "core/mesh/bend.h"
#include "nodes/objects/crossings.h"
#include "nodes/objects/lane.h"
#include "nodes/objects/pattern.h"

#include <string.h>

static const double least_step_m = 0.1;
static const double usual_spacing_m = 30;
static const double stretch_m = 96; /* of bent copies in one mesh, which is culled as a whole */
static const size_t most_bytes = (size_t)1 << 30;

typedef struct {
    const TarnShapes *paths;
    const TarnGround *ground; /* or NULL */
    const GArray *rules;
    TarnCrossings *crossings;
    GHashTable *patterns; /* by rule and class */
    GHashTable *kinds;    /* by pattern, plus one */
    TarnShapes *points;
    size_t bytes;
} Furnisher;

/* One slot along one side of one path. */
typedef struct {
    Furnisher *all;
    const Slot *slot;
    const GArray *rivals; /* the numbers of its rules */
    guint path;
    TarnLane lane;
    TarnKey key;
    double yield_m[2];
    GPtrArray *stretches;
} Row;

/* Bent copies of a pattern that wait to become a mesh. */
typedef struct {
    const Pattern *pattern;
    TarnInstance origin;
    GArray *poses;
} Stretch;

static bool has_word(const TarnFeature *path, const char *word)
{
    GVariant *tags = tarn_object_get(path->attributes, "tags");
    for (size_t i = 0; tarn_value_is_list(tags) && i < tarn_value_length(tags); i++)
        if (tarn_value_is_text(tarn_list_get(tags, i)) &&
            g_str_equal(g_variant_get_string(tarn_list_get(tags, i), NULL), word))
            return true;
    return g_strcmp0(tarn_object_text(path->attributes, "type"), word) == 0;
}

bool tarn_slot_suits(const Slot *slot, const TarnFeature *path)
{
    if (slot->where == WHERE_OPEN
            ? path->footing == TARN_IN_TUNNEL
            : slot->where != WHERE_ANY && (int)slot->where != (int)path->footing)
        return false;
    g_auto(GStrv) words = g_strsplit(slot->types, ",", -1);
    for (char **word = words; *word; word++)
        if (has_word(path, g_strstrip(*word)))
            return true;
    return !*slot->types;
}

static TarnKey slot_key(const Slot *slot)
{
    double facts[] = {slot->where,    slot->placement, slot->side,  slot->stand,
                      slot->offset_m, slot->spacing_m, slot->drop_m};
    TarnKey key = tarn_key_add((TarnKey){0}, facts, sizeof facts);
    return tarn_key_add_text(tarn_key_add_text(key, slot->types), slot->group);
}

static const Rule *rival(const Row *row, guint index)
{
    return &g_array_index(row->all->rules, Rule, g_array_index(row->rivals, guint, index));
}

static const Pattern *pattern_of(const Row *row, guint index, double width_m)
{
    const Rule *rule = rival(row, index);
    int width_class = tarn_pattern_class(rule, width_m);
    void *key =
        GUINT_TO_POINTER(g_array_index(row->rivals, guint, index) * 512 + (guint)width_class);
    Pattern *pattern = g_hash_table_lookup(row->all->patterns, key);
    if (!pattern)
        g_hash_table_insert(row->all->patterns, key, pattern = tarn_pattern_new(rule, width_class));
    return pattern;
}

/* It depends on nothing but the path's id and the place's number, so other edits leave it be. */
static TarnKey dice(const Row *row, guint place)
{
    return tarn_key_add(row->key, &place, sizeof place);
}

/* A path has one width class, from its middle, so that lanes do not come and go. */
static const Pattern *choose(const Row *row, guint place)
{
    double total = 0;
    for (guint i = 0; i < row->rivals->len; i++)
        total += rival(row, i)->ratio;
    double lot = ldexp((double)(dice(row, place).high >> 11), -53) * total;
    guint index = 0;
    for (; index + 1 < row->rivals->len && lot >= rival(row, index)->ratio; index++)
        lot -= rival(row, index)->ratio;
    guint knots = tarn_shapes_feature(row->all->paths, row->path)->count;
    return pattern_of(row, index, row->lane.knots[knots / 2].width_m);
}

static double step_of(const Row *row, const Pattern *pattern)
{
    double step_m = row->slot->spacing_m > 0 ? row->slot->spacing_m : pattern->length_m;
    for (guint i = 0; step_m == 0 && i < row->rivals->len; i++) /* a gap is as long as a rival */
        step_m = pattern_of(row, i, row->lane.knots->width_m)->length_m;
    return MAX(step_m, least_step_m);
}

/* Judged over some tens of metres, so that a guard rail comes in runs. */
static bool falls_away(const Row *row, double distance_m)
{
    enum { RUN_M = 24, OUT_M = 8 };
    TarnLanePlace place = tarn_lane_at(&row->lane, (floor(distance_m / RUN_M) + 0.5) * RUN_M);
    Vector beside = vector_step(place.at, place.axes[1], OUT_M);
    return row->all->ground &&
           place.at.z - tarn_ground_at(row->all->ground, beside.x, beside.y) >= row->slot->drop_m;
}

static bool is_wanted(const Row *row, double distance_m)
{
    if (row->slot->drop_m > 0 && !falls_away(row, distance_m))
        return false;
    if (!row->lane.side)
        return true;
    TarnLanePlace place = tarn_lane_at(&row->lane, distance_m);
    return !tarn_crossings_block(row->all->crossings, row->path, place.at, place.from_middle_m);
}

/* A surface stops just inside the road that it joins, and dips under it. */
static double trim_m(const Row *row, int end)
{
    return CLAMP(row->yield_m[end] / 2 - 0.6, 0, row->lane.length_m / 3);
}

static double dip_m(const Row *row, double distance_m)
{
    double share = 0;
    for (int end = 0; end < 2; end++)
        if (row->yield_m[end] > 0)
            share = MAX(share, 3 - (end ? row->lane.length_m - distance_m : distance_m) /
                                       row->yield_m[end]);
    return 0.08 * MIN(share, 1);
}

static TarnInstance pose_at(const Row *row, const Pattern *pattern, double distance_m, guint place)
{
    TarnLanePlace here = tarn_lane_at(&row->lane, distance_m);
    TarnInstance pose = TARN_PLAIN_INSTANCE;
    here.at.z += pattern->rule->raise_m - dip_m(row, distance_m);
    memcpy(pose.at, here.at.v, sizeof pose.at);
    if (row->slot->placement <= PLACE_RIGID)
        tarn_instance_orient(&pose, VECTOR_AXES(here.axes[0], here.axes[1], here.axes[2]));
    else
        tarn_instance_turn(&pose, atan2(here.axes[0].y, here.axes[0].x));
    if (pattern->width_m > 0)
        pose.scale[1] = (float)(MAX(here.width_m, 0.5) / pattern->width_m);
    pose.id = (uint32_t)dice(row, place).low;
    return pose;
}

static void add_rigid(const Row *row, const Pattern *pattern, TarnInstance instance)
{
    Furnisher *all = row->all;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(all->kinds, pattern));
    if (!known) {
        known = tarn_shapes_add_kind(all->points, pattern->rule->name, pattern->mesh, NULL) + 1;
        g_hash_table_insert(all->kinds, (void *)pattern, GUINT_TO_POINTER(known));
    }
    instance.kind = known - 1;
    tarn_shapes_add_instance(all->points, &instance);
    all->bytes += 2 * sizeof instance;
}

static void finish_stretch(Furnisher *all, Stretch *stretch)
{
    const Pattern *pattern = stretch->pattern;
    g_autoptr(TarnResource) mesh =
        tarn_mesh_bend_all(pattern->mesh, pattern->joints, stretch->poses);
    stretch->origin.kind = tarn_shapes_add_kind(all->points, pattern->rule->name, mesh, NULL);
    tarn_shapes_add_instance(all->points, &stretch->origin);
    all->bytes += mesh->bytes;
    g_array_set_size(stretch->poses, 0);
}

static void free_stretch(void *stretch)
{
    g_array_unref(((Stretch *)stretch)->poses);
    g_free(stretch);
}

static void add_bent(Row *row, const Pattern *pattern, TarnInstance *poses)
{
    Stretch *stretch = NULL;
    for (guint i = 0; i < row->stretches->len; i++)
        if (((Stretch *)row->stretches->pdata[i])->pattern == pattern)
            stretch = row->stretches->pdata[i];
    if (!stretch) {
        stretch = g_new(Stretch, 1);
        *stretch =
            (Stretch){pattern, TARN_PLAIN_INSTANCE, g_array_new(FALSE, FALSE, sizeof *poses)};
        g_ptr_array_add(row->stretches, stretch);
    } else if (vector_length(vector_minus(VECTOR(poses->at), VECTOR(stretch->origin.at))) >
               stretch_m) {
        finish_stretch(row->all, stretch);
    }
    if (!stretch->poses->len) {
        memcpy(stretch->origin.at, poses->at, sizeof poses->at);
        stretch->origin.id = poses->id;
    }
    for (guint i = 0; i < pattern->joints; i++)
        for (int axis = 0; axis < 3; axis++)
            poses[i].at[axis] -= stretch->origin.at[axis];
    g_array_append_vals(stretch->poses, poses, pattern->joints);
}

static bool has_room(const Row *row)
{
    return row->all->bytes < most_bytes;
}

/* Whole pieces, all stretched alike so that they fill the lane. */
static void lay_end_to_end(Row *row)
{
    double room_m = row->lane.length_m - trim_m(row, 0) - trim_m(row, 1);
    guint count = 0;
    double total_m = 0;
    for (; count < most_bytes / sizeof(TarnInstance); count++) {
        double step_m = step_of(row, choose(row, count));
        if (count && total_m + step_m / 2 > room_m)
            break;
        total_m += step_m;
    }
    double from_m = trim_m(row, 0);
    for (guint place = 0; place < count && has_room(row); place++) {
        const Pattern *pattern = choose(row, place);
        double length_m = step_of(row, pattern) * room_m / total_m;
        double start_m = from_m;
        from_m += length_m;
        if (!pattern->mesh || !is_wanted(row, start_m + length_m / 2))
            continue;
        TarnInstance poses[TARN_MOST_JOINTS] = {0};
        for (guint i = 0; i < pattern->joints; i++) {
            poses[i] = pose_at(row, pattern, start_m + length_m * i / (pattern->joints - 1), place);
            poses[i].scale[0] = (float)(length_m / MAX(pattern->length_m, 1e-3));
        }
        if (row->slot->placement == PLACE_BENT)
            add_bent(row, pattern, poses);
        else
            add_rigid(row, pattern, tarn_bend_chord(pattern->mesh->data, poses, pattern->joints));
    }
    for (guint i = 0; i < row->stretches->len; i++)
        finish_stretch(row->all, row->stretches->pdata[i]);
}

/* Stretches it from its top to well under the ground, which is known only coarsely. */
static bool reach_down(const Row *row, const TarnMesh *mesh, TarnInstance *instance)
{
    const TarnGround *ground = row->all->ground;
    const double *at = instance->at;
    if (tarn_crossings_pass_under(row->all->crossings, row->path, VECTOR(at)))
        return false;
    double reach_m = MAX(mesh->high[1] - mesh->low[1], 4);
    double foot_m = ground ? tarn_ground_at(ground, at[0], at[1]) : 0;
    for (int i = 0; ground && i < 4; i++)
        foot_m = MIN(foot_m, tarn_ground_at(ground, at[0] + (i % 2 ? reach_m : -reach_m),
                                            at[1] + (i / 2 ? reach_m : -reach_m)));
    double height_m = at[2] - foot_m + 2;
    instance->scale[2] = (float)(height_m / MAX(mesh->high[2] - mesh->low[2], 1e-3));
    instance->at[2] -= mesh->high[2] * instance->scale[2];
    return height_m > 0.1;
}

static void stand(const Row *row, guint place, double distance_m, bool turned)
{
    const Pattern *pattern = choose(row, place);
    if (!pattern->mesh || !is_wanted(row, distance_m))
        return;
    TarnInstance instance = pose_at(row, pattern, distance_m, place);
    if (turned)
        tarn_instance_turn(&instance,
                           2 * atan2f(instance.rotation[2], instance.rotation[3]) + G_PI);
    if (row->slot->stand != STAND_REACHING || reach_down(row, pattern->mesh->data, &instance))
        add_rigid(row, pattern, instance);
}

/* Piers stand where pieces of the same spacing meet. All else stands between, so that two paths
 * never put one each where they join. */
static void stand_in_line(const Row *row)
{
    double spacing_m = row->slot->spacing_m > 0 ? row->slot->spacing_m : usual_spacing_m;
    guint count = (guint)CLAMP(round(row->lane.length_m / MAX(spacing_m, least_step_m)), 1, 1e9);
    bool piers = row->slot->stand == STAND_REACHING;
    for (guint place = 0; place < count + piers && has_room(row); place++)
        stand(row, place, row->lane.length_m * (place + (piers ? 0 : 0.5)) / count, false);
}

static void furnish_side(Row row, int side)
{
    const TarnFeature *path = tarn_shapes_feature(row.all->paths, row.path);
    const Slot *slot = row.slot;
    g_auto(TarnLane) lane = {tarn_path_knots(row.all->paths, path), side, slot->offset_m,
                             path->draped || slot->stand == STAND_ON_TERRAIN ? row.all->ground
                                                                             : NULL};
    tarn_lane_measure(&lane, path->count);
    if (lane.length_m < 0.01)
        return;
    g_autoptr(GPtrArray) stretches = g_ptr_array_new_with_free_func(free_stretch);
    row.lane = lane;
    row.key = tarn_key_add(tarn_key_add_text(row.key, path->id), &side, sizeof side);
    row.stretches = stretches;
    const Rule *first = rival(&row, 0);
    bool surface = slot->placement == PLACE_BENT && !side &&
                   (first->fit_width || tarn_kit_follows_width(first->piece));
    for (guint end = 0; end < 2; end++)
        if (surface)
            row.yield_m[end] = tarn_crossings_end(row.all->crossings, row.path, end).yield_m;
        else if (slot->placement == PLACE_AT_ENDS &&
                 !tarn_crossings_end(row.all->crossings, row.path, end != (side < 0)).goes_on)
            stand(&row, end, end * lane.length_m, end);
    if (slot->placement == PLACE_UPRIGHT)
        stand_in_line(&row);
    else if (slot->placement != PLACE_AT_ENDS)
        lay_end_to_end(&row);
}

/* The rules that share this one's slot, if it is the first of them; else none. */
static GArray *find_rivals(const GArray *rules, guint first)
{
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(guint));
    TarnKey key = slot_key(&g_array_index(rules, Rule, first).slot);
    for (guint i = 0; i < rules->len; i++) {
        TarnKey other = slot_key(&g_array_index(rules, Rule, i).slot);
        if (g_array_index(rules, Rule, i).ratio > 0 && tarn_key_equal(&key, &other))
            g_array_append_val(rivals, i);
    }
    return rivals->len && g_array_index(rivals, guint, 0) != first ? g_array_set_size(rivals, 0)
                                                                   : rivals;
}

static void furnish_slot(Furnisher *self, TarnRun *run, guint rule, uint32_t seed)
{
    g_autoptr(GArray) rivals = find_rivals(self->rules, rule);
    const Slot *slot = &g_array_index(self->rules, Rule, rule).slot;
    Row row = {self, slot, rivals, .key = tarn_key_add(slot_key(slot), &seed, sizeof seed)};
    for (; rivals->len && row.path < self->paths->features->len && has_room(&row); row.path++) {
        if (!tarn_slot_suits(slot, tarn_shapes_feature(self->paths, row.path)))
            continue;
        if (!tarn_run_goes_on(run))
            return;
        if (slot->side != SIDE_RIGHT)
            furnish_side(row, slot->side != SIDE_MIDDLE);
        if (slot->side >= SIDE_RIGHT)
            furnish_side(row, -1);
    }
}

TarnResource *tarn_furnish(TarnRun *run, const GArray *rules, uint32_t seed)
{
    const TarnShapes *paths = tarn_run_shapes(run, 0);
    g_autoptr(TarnShapes) points = tarn_shapes_new(TARN_DATA_POINTS);
    g_autoptr(TarnCrossings) crossings = tarn_crossings_new(paths);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) patterns =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tarn_pattern_free);
    Furnisher self = {paths,    run->inputs[1].product ? run->inputs[1].product->data : NULL,
                      rules,    crossings,
                      patterns, kinds,
                      points};
    for (guint i = 0; i < rules->len; i++)
        furnish_slot(&self, run, i, seed);
    if (self.bytes >= most_bytes)
        tarn_run_fail(run,
                      _("The meshes along these paths would take over a gibibyte. Use fewer or "
                        "lighter ones, or place them rigidly, so that they share a mesh."));
    return tarn_run_goes_on(run) ? tarn_run_yield_shapes(run, 0, g_steal_pointer(&points)) : NULL;
}
