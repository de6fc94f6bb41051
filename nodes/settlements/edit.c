#include "nodes/settlements/edit.h"

#include "core/base/new_file.h"
#include "core/geometry/bezier.h"
#include "nodes/settlements/buildings.h"

#include <string.h>

/* In a graph that is not sealed, a changed node has no values yet. */
static GVariant *value_of(const TarnNode *node, const char *key)
{
    GVariant *set = tarn_object_get(node->params, key);
    if (set && !(node->sealed && node->problem))
        return set;
    return node->sealed ? tarn_node_value(node, key)
                        : tarn_param_default(tarn_type_param(node->type, key));
}

/* Past the last row, if there is none. */
static size_t row_index(GVariant *table, const char *row)
{
    size_t i = 0;
    while (i < tarn_value_length(table) &&
           g_strcmp0(tarn_object_text(tarn_list_get(table, i), "id"), row) != 0)
        i++;
    return i;
}

bool tarn_town_is_pinned(const TarnNode *node, const char *building)
{
    GVariant *edits = value_of(node, "edits");
    return row_index(edits, building) < tarn_value_length(edits);
}

bool tarn_town_find_building(const TarnNode *node, const TarnShapes *buildings, const char *id,
                             TownBuilding *building)
{
    const TarnFeature *feature = tarn_town_find_feature(buildings, id);
    if (!feature)
        return false;
    TownLabel label = town_building_label(feature);
    *building =
        (TownBuilding){g_intern_string(id), g_intern_string(label.kind),
                       town_building_footprint(buildings, feature), label.base_m, label.height_m};
    if (!tarn_town_is_pinned(node, id))
        return true;
    GVariant *edits = value_of(node, "edits");
    TarnCells row = tarn_cells_at(tarn_town_edit_columns, edits, row_index(edits, id));
    building->kind = g_intern_string(tarn_cells_text(row, "kind"));
    building->footprint.along = xy_left(xy_bearing(tarn_cells_number(row, "facing_deg")));
    return tarn_cells_choice(row, "action") == BUILDING_PLACE;
}

void tarn_town_face_street(const TarnShapes *streets, TownOblong *footprint)
{
    TarnNearest nearest;
    if (!tarn_paths_nearest(streets, footprint->centre.x, footprint->centre.y,
                            footprint->depth_m / 2 + 22, &nearest))
        return;
    Xy on = xy_of(nearest.station.at);
    footprint->along = xy_of(nearest.station.tangent);
    double aside_m = xy_cross(footprint->along, xy_sub(footprint->centre, on));
    footprint->along = xy_scale(footprint->along, aside_m < 0 ? -1 : 1);
    double least_m = (nearest.station.width_m + footprint->depth_m) / 2 + 0.4;
    footprint->centre =
        xy_step(footprint->centre, xy_left(footprint->along), MAX(least_m - fabs(aside_m), 0));
}

void tarn_town_swap_kind(TownBuilding *building, const TownKind *kind)
{
    TownOblong *footprint = &building->footprint;
    footprint->centre = xy_step(footprint->centre, xy_left(footprint->along),
                                (kind->depth_m - footprint->depth_m) / 2);
    footprint->width_m = kind->width_m;
    footprint->depth_m = kind->depth_m;
    building->height_m = kind->height_m;
    building->kind = g_intern_string(kind->name);
}

static GVariant *position_value(Xy place)
{
    return tarn_value_numbers((double[]){town_to_mm(place.x), town_to_mm(place.y)}, 2);
}

/* Replaces or appends the row with this id; NULL cells remove it. */
static bool put_row(TarnGraph *graph, const char *id, const char *table, const char *row,
                    GVariant *cells, GError **error)
{
    GVariant *rows = value_of(tarn_graph_find(graph, id), table);
    g_autoptr(GVariant) held = cells ? g_variant_ref_sink(cells) : NULL;
    GVariantBuilder whole = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&whole, "id", row);
    for (size_t i = 0; i < tarn_value_length(held); i++) {
        const char *key = NULL;
        GVariant *cell = tarn_object_entry(held, i, &key);
        if (!g_str_equal(key, "id"))
            tarn_object_add(&whole, key, cell);
    }
    g_autoptr(GVariant) named = g_variant_ref_sink(g_variant_builder_end(&whole));
    return tarn_edit_set_param(
        graph, id, table, tarn_list_with(rows, row_index(rows, row), held ? named : NULL), error);
}

/* Sinks cells, and returns the new row's id, interned; or NULL. */
static const char *add_row(TarnGraph *graph, const char *id, const char *table, GVariant *cells,
                           GError **error)
{
    g_autofree char *stem = g_strndup(table, strcspn(table, "_"));
    const char *row = tarn_edit_new_id(graph, stem);
    return put_row(graph, id, table, row, cells, error) ? row : NULL;
}

bool tarn_town_edit_remove_row(TarnGraph *graph, const char *id, const char *table, const char *row,
                               GError **error)
{
    return put_row(graph, id, table, row, NULL, error);
}

bool tarn_town_edit_place(TarnGraph *graph, const char *id, TownBuilding *building, GError **error)
{
    const TownOblong *footprint = &building->footprint;
    if (!building->id)
        building->id = tarn_edit_new_id(graph, "placed");
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&cells, "kind", building->kind);
    tarn_object_add(&cells, "position", position_value(footprint->centre));
    tarn_object_add_number(&cells, "facing_deg", town_to_mm(town_oblong_facing_deg(footprint)));
    tarn_object_add_number(&cells, "width_m", town_to_mm(footprint->width_m));
    tarn_object_add_number(&cells, "depth_m", town_to_mm(footprint->depth_m));
    tarn_object_add_number(&cells, "height_m", town_to_mm(building->height_m));
    return put_row(graph, id, "edits", building->id, g_variant_builder_end(&cells), error);
}

bool tarn_town_edit_delete(TarnGraph *graph, const char *id, const TownBuilding *building,
                           GError **error)
{
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&cells, "action", "delete");
    tarn_object_add(&cells, "position", position_value(building->footprint.centre));
    return put_row(graph, id, "edits", building->id, g_variant_builder_end(&cells), error);
}

static GVariant *positions_value(const GArray *line)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (guint i = 0; i < line->len; i++)
        tarn_list_add(&list, position_value(town_points(line)[i]));
    return g_variant_builder_end(&list);
}

const char *tarn_town_edit_street(TarnGraph *graph, const char *id, TownStreetAction action,
                                  const char *class, const GArray *points, GError **error)
{
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&cells, "action", town_street_edit_columns[0].choices[action].key);
    tarn_object_add_text(&cells, "class", class);
    tarn_object_add(&cells, "points", positions_value(points));
    return add_row(graph, id, "street_edits", g_variant_builder_end(&cells), error);
}

const char *tarn_town_edit_area(TarnGraph *graph, const char *id, const char *pattern,
                                const GArray *outline, GError **error)
{
    if (outline->len < 3) {
        tarn_fail(error, _("An area needs at least three corners."));
        return NULL;
    }
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&cells, "pattern", pattern);
    if (pattern) /* a grid runs along the first side */
        tarn_object_add_number(
            &cells, "grid_deg",
            round(xy_bearing_deg(xy_toward(town_points(outline)[0], town_points(outline)[1]))));
    tarn_object_add(&cells, "outline", positions_value(outline));
    return add_row(graph, id, pattern ? "districts" : "keep_out", g_variant_builder_end(&cells),
                   error);
}

static const char *points_column(const char *table)
{
    return g_str_equal(table, "street_edits") ? "points" : "outline";
}

GArray *tarn_town_grips(const TarnNode *node)
{
    static const char *const tables[] = {"districts", "keep_out", "street_edits"};
    GArray *grips = g_array_new(FALSE, FALSE, sizeof(TownGrip));
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        GVariant *rows = value_of(node, tables[t]);
        for (size_t i = 0; i < tarn_value_length(rows); i++) {
            TarnCells row = tarn_cells_at(tarn_type_param(node->type, tables[t])->columns, rows, i);
            bool closed = !g_str_equal(tables[t], "street_edits");
            g_autoptr(GArray) line =
                town_line_of_value(tarn_cells_value(row, points_column(tables[t])));
            for (guint k = 0;
                 k < line->len && (closed || tarn_cells_choice(row, "action") == STREET_DRAW);
                 k++) {
                TownGrip grip = {g_intern_string(tables[t]), g_intern_string(tarn_cells_id(row)), k,
                                 town_points(line)[k], closed};
                g_array_append_val(grips, grip);
            }
        }
    }
    return grips;
}

bool tarn_town_edit_move_grip(TarnGraph *graph, const char *id, const TownGrip *grip,
                              GError **error)
{
    GVariant *rows = value_of(tarn_graph_find(graph, id), grip->table);
    size_t index = row_index(rows, grip->row);
    GVariant *row = index < tarn_value_length(rows) ? tarn_list_get(rows, index) : NULL;
    const char *column = points_column(grip->table);
    if (grip->number >= tarn_value_length(tarn_object_get(row, column)))
        return tarn_fail(error, _("That point is no longer there."));
    GVariant *points =
        tarn_list_with(tarn_object_get(row, column), grip->number, position_value(grip->at));
    return put_row(graph, id, grip->table, grip->row, tarn_object_with(row, column, points), error);
}

/* The same kinds, with their meshes' relative paths starting from another folder. */
static GVariant *rebased(GVariant *kinds, const char *from, const char *to)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (size_t i = 0; i < tarn_value_length(kinds); i++) {
        GVariant *row = tarn_list_get(kinds, i);
        const char *mesh = tarn_object_text(row, "mesh");
        if (mesh && *mesh && !g_path_is_absolute(mesh)) {
            g_autofree char *whole = g_canonicalize_filename(mesh, from);
            row = tarn_object_with(row, "mesh",
                                   g_variant_new_take_string(tarn_path_relative_to(whole, to)));
        }
        tarn_list_add(&list, row);
    }
    return g_variant_builder_end(&list);
}

bool tarn_town_edit_share_catalogue(TarnGraph *graph, const char *id, const char *path,
                                    GError **error)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    g_autofree char *folder = tarn_path_folder(path);
    GVariantBuilder builder = TARN_OBJECT_BUILDER;
    tarn_object_add(&builder, "catalogue",
                    rebased(value_of(node, "catalogue"), graph->folder, folder));
    tarn_object_add(&builder, "rules", value_of(node, "rules"));
    g_autoptr(GVariant) both = g_variant_ref_sink(g_variant_builder_end(&builder));
    g_autofree char *text = tarn_json_print_lines(both, 2);
    return tarn_file_replace(path, text, strlen(text), error) &&
           tarn_edit_set_file(graph, id, "catalogue_file", path, error);
}

bool tarn_town_edit_own_catalogue(TarnGraph *graph, const char *id, GError **error)
{
    g_autofree char *path = tarn_graph_resolve_path(
        graph, g_variant_get_string(value_of(tarn_graph_find(graph, id), "catalogue_file"), NULL));
    g_autofree char *folder = tarn_path_folder(path);
    g_autoptr(GVariant) both = town_catalogue_read(path, error);
    return both &&
           tarn_edit_set_param(graph, id, "catalogue",
                               rebased(tarn_object_get(both, "catalogue"), folder, graph->folder),
                               error) &&
           tarn_edit_set_param(graph, id, "rules", tarn_object_get(both, "rules"), error) &&
           tarn_edit_set_param(graph, id, "catalogue_file", NULL, error);
}
