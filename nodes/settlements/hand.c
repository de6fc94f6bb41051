#include "nodes/settlements/hand.h"

typedef struct {
    const char *id;
    int kind;
    TownOblong footprint;
    double base_m, height_m;
} Pinned;

typedef struct {
    const TownPlan *plan;
    const TownCatalogue *catalogue;
    const TarnShapes *packed;
    const TownLabel *labels;
    GArray *pinned;
    bool *dropped; /* by packed building */
    GArray *found;
    GPtrArray *warnings;
} Editor;

static const double touching_m = 0.005;

static const GArray *find_near(const Editor *editor, TarnBox box)
{
    tarn_box_index_find(editor->packed->index, box, editor->found);
    return editor->found;
}

static TownOblong packed_footprint(const Editor *editor, guint number)
{
    return town_building_footprint(editor->packed, tarn_shapes_feature(editor->packed, number));
}

static int packed_kind(const Editor *editor, guint number)
{
    return tarn_town_catalogue_find(editor->catalogue, editor->labels[number].kind);
}

static bool has_room(const Editor *editor, const TownOblong *footprint)
{
    for (guint i = 0; i < editor->pinned->len; i++)
        if (town_oblong_gap_m(footprint, &g_array_index(editor->pinned, Pinned, i).footprint,
                              NULL) < touching_m)
            return false;
    return town_plan_room(editor->plan, footprint) == ROOM_FREE;
}

/* Moves it to the nearest place that is clear of streets, water and other pinned buildings. */
static bool find_room(const Editor *editor, TownOblong *footprint)
{
    Xy wanted = footprint->centre;
    for (int ring = 0; ring < 24; ring++)
        for (int way = 0; way < (ring ? 24 : 1); way++) {
            footprint->centre = xy_step(wanted, xy_turn(xy_left(footprint->along), way * G_PI / 12),
                                        0.15 * ring * ring);
            if (has_room(editor, footprint))
                return true;
        }
    return false;
}

static double level_for(const Editor *editor, const TownOblong *footprint)
{
    const TownNetwork *network = &editor->plan->network;
    TownHit hit = town_network_nearest(
        network, xy_step(footprint->centre, xy_left(footprint->along), -footprint->depth_m / 2),
        25);
    double level_m = town_ground_at(&editor->plan->land, footprint->centre);
    if (hit.edge >= 0 && town_edge(network, hit.edge)->footing == TARN_ON_GROUND) {
        const int *ends = town_edge(network, hit.edge)->ends;
        double street_z = (town_vertex(network, ends[0])->z + town_vertex(network, ends[1])->z) / 2;
        town_plan_pad(editor->plan, footprint, street_z, hit.away_m, &level_m);
    }
    return level_m;
}

/* Whether a veto keeps these two kinds further apart than this. */
static bool keeps_apart(const TownRule *rule, int a, int b, double away_m)
{
    return rule->veto && rule->measure == MEASURE_NEAREST && away_m < rule->low &&
           ((rule->governs[a] && rule->targets[b]) || (rule->governs[b] && rule->targets[a]));
}

static void clear_the_way(const Editor *editor, Pinned *building)
{
    const TownCatalogue *catalogue = editor->catalogue;
    const GArray *near = find_near(editor, town_oblong_box(&building->footprint, 0));
    for (guint i = 0; i < near->len; i++) {
        guint number = g_array_index(near, guint, i);
        TownOblong other = packed_footprint(editor, number);
        editor->dropped[number] |=
            town_oblong_gap_m(&building->footprint, &other, NULL) < touching_m;
        if (xy_distance(other.centre, building->footprint.centre) < 0.01) /* it was only pinned */
            building->base_m = editor->labels[number].base_m;
    }
    Xy centre = building->footprint.centre;
    for (const TownRule *rule = catalogue->rules; rule < catalogue->rules + catalogue->rule_count;
         rule++) {
        if (!rule->targets || !(rule->governs[building->kind] || rule->targets[building->kind]))
            continue;
        near = find_near(editor, xy_box(centre, centre, MAX(rule->low, 0)));
        for (guint i = 0; i < near->len; i++) {
            guint number = g_array_index(near, guint, i);
            int kind = packed_kind(editor, number);
            editor->dropped[number] |=
                kind >= 0 &&
                keeps_apart(rule, building->kind, kind,
                            xy_distance(centre, packed_footprint(editor, number).centre));
        }
    }
}

static double size_of(TarnCells row, const char *key, double usual_m)
{
    return tarn_cells_number(row, key) > 0 ? MAX(tarn_cells_number(row, key), 0.5) : usual_m;
}

static void place(const Editor *editor, TarnCells row, Xy position)
{
    const char *name = tarn_cells_text(row, "kind");
    int number = tarn_town_catalogue_find(editor->catalogue, name);
    if (number < 0) {
        g_ptr_array_add(
            editor->warnings,
            g_strdup_printf(_("The building %s is left out: the catalogue has no kind “%s”."),
                            tarn_cells_id(row), name));
        return;
    }
    const TownKind *kind = &editor->catalogue->kinds[number];
    Pinned building = {tarn_cells_id(row),
                       number,
                       {position, xy_left(xy_bearing(tarn_cells_number(row, "facing_deg"))),
                        size_of(row, "width_m", kind->width_m),
                        size_of(row, "depth_m", kind->depth_m)},
                       .height_m = size_of(row, "height_m", kind->height_m)};
    if (!find_room(editor, &building.footprint)) {
        g_ptr_array_add(editor->warnings,
                        g_strdup_printf(_("The %s %s is left out: near [%.0f, %.0f] the settlement "
                                          "has no dry, free ground for it."),
                                        name, building.id, position.x, position.y));
        return;
    }
    building.base_m = level_for(editor, &building.footprint);
    clear_the_way(editor, &building);
    g_array_append_val(editor->pinned, building);
    if (xy_distance(position, building.footprint.centre) > 5)
        g_ptr_array_add(editor->warnings,
                        g_strdup_printf(_("The %s %s stands %.0f m from where it was put, to keep "
                                          "clear of a street, water or another pinned building."),
                                        name, building.id,
                                        xy_distance(position, building.footprint.centre)));
}

static void delete_at(const Editor *editor, Xy position)
{
    const GArray *near = find_near(editor, xy_box(position, position, 0));
    for (guint i = 0; i < near->len; i++) {
        TownOblong footprint = packed_footprint(editor, g_array_index(near, guint, i));
        editor->dropped[g_array_index(near, guint, i)] |=
            town_oblong_distance_m(&footprint, position) == 0;
    }
}

/* Pinned buildings count toward their kind's greatest count. */
static void keep_counts(const Editor *editor)
{
    g_autofree int *counts = g_new0(int, (size_t)editor->catalogue->kind_count);
    bool limited = false;
    for (guint i = 0; i < editor->pinned->len; i++) {
        int kind = g_array_index(editor->pinned, Pinned, i).kind;
        counts[kind]++;
        limited |= editor->catalogue->kinds[kind].most > 0;
    }
    for (guint i = 0; limited && i < editor->packed->features->len; i++) {
        int kind = editor->dropped[i] ? -1 : packed_kind(editor, i);
        if (kind >= 0 && editor->catalogue->kinds[kind].most)
            editor->dropped[i] = ++counts[kind] > editor->catalogue->kinds[kind].most;
    }
}

TarnShapes *town_apply_edits(TarnRun *run, const TownPlan *plan, const TownCatalogue *catalogue,
                             const TarnShapes *packed, GVariant *edits, GPtrArray *warnings)
{
    g_autoptr(GArray) pinned = g_array_new(FALSE, FALSE, sizeof(Pinned));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree bool *dropped = g_new0(bool, packed->features->len + 1);
    g_autoptr(GHashTable) edited = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree TownLabel *labels = town_building_labels(run, packed);
    Editor editor = {plan, catalogue, packed, labels, pinned, dropped, found, warnings};
    for (size_t i = 0; i < tarn_value_length(edits); i++) {
        TarnCells row = tarn_cells_at(tarn_town_edit_columns, edits, i);
        double at[2] = {0};
        tarn_value_as_numbers(tarn_cells_value(row, "position"), at, 2);
        g_hash_table_add(edited, (char *)tarn_cells_id(row));
        if (tarn_cells_choice(row, "action") == BUILDING_DELETE)
            delete_at(&editor, xy_of(at));
        else
            place(&editor, row, xy_of(at));
    }
    for (guint i = 0; i < packed->features->len; i++)
        dropped[i] |= g_hash_table_contains(edited, tarn_shapes_feature(packed, i)->id);
    keep_counts(&editor);

    TarnShapes *buildings = tarn_shapes_new(TARN_DATA_AREAS);
    for (guint i = 0; i < packed->features->len; i++)
        if (!dropped[i])
            tarn_shapes_copy_feature(buildings, packed, i);
    for (guint i = 0; i < pinned->len; i++) {
        const Pinned *it = &g_array_index(pinned, Pinned, i);
        town_add_building(buildings, it->id, &it->footprint,
                          &(TownLabel){catalogue->kinds[it->kind].name,
                                       town_plan_district(plan, it->footprint.centre), it->base_m,
                                       it->height_m, true});
    }
    return buildings;
}
