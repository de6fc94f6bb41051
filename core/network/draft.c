#include "core/network/draft.h"

/* The network's own rows are only borrowed, so that an edit touches none but those it changes. */
static GPtrArray *rows_of(Draft *draft, TarnNetworkTable table)
{
    if (!draft->rows[table]) {
        guint count = tarn_network_count(*draft->network, table);
        draft->rows[table] = g_ptr_array_sized_new(count + 1);
        g_ptr_array_set_size(draft->rows[table], (int)count);
        for (guint i = 0; i < count; i++)
            draft->rows[table]->pdata[i] = tarn_network_row(*draft->network, table, i)->boxed;
    }
    return draft->rows[table];
}

void draft_finish(Draft *draft)
{
    TarnNetwork *old = *draft->network;
    GVariant *tables[2];
    GVariant **boxes[2] = {NULL};
    for (TarnNetworkTable table = TARN_POINTS; table <= TARN_SEGMENTS; table++) {
        GPtrArray *rows = g_steal_pointer(&draft->rows[table]);
        guint count = 0;
        for (guint i = 0; rows && i < rows->len; i++)
            if (rows->pdata[i])
                rows->pdata[count++] = rows->pdata[i];
        boxes[table] = rows ? (GVariant **)g_ptr_array_free(rows, FALSE) : NULL;
        tables[table] =
            rows ? tarn_table_new(boxes[table], count) : g_variant_ref(old->tables[table]);
    }
    *draft->network = network_read_boxes(tables, boxes, old);
    for (int table = 0; table < 2; table++) {
        g_variant_unref(tables[table]);
        g_free(boxes[table]);
    }
    g_clear_pointer(&draft->made, g_hash_table_unref);
    tarn_network_unref(old);
}

static GVariant *box(Draft *draft, GVariant *cells)
{
    if (!draft->made)
        draft->made = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_variant_unref, NULL);
    GVariant *boxed = g_variant_ref_sink(g_variant_new_variant(cells));
    g_hash_table_add(draft->made, boxed);
    return boxed;
}

/* Long enough that two people's hundreds of thousands will not collide. */
static GVariant *new_id(void)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    char id[12] = "";
    for (size_t i = 0; i + 1 < sizeof id; i++)
        id[i] = letters[g_random_int_range(0, sizeof letters - 1)];
    return g_variant_new_string(id);
}

guint draft_add(Draft *draft, TarnNetworkTable table, GVariant *cells)
{
    GPtrArray *rows = rows_of(draft, table);
    g_ptr_array_add(rows, box(draft, tarn_object_with(cells, "id", new_id())));
    return rows->len - 1;
}

void draft_remove(Draft *draft, TarnNetworkTable table, guint row)
{
    GVariant *boxed = g_steal_pointer(&rows_of(draft, table)->pdata[row]);
    if (draft->made)
        g_hash_table_remove(draft->made, boxed);
}

static GVariant *cells_of(Draft *draft, TarnNetworkTable table, guint row)
{
    if (!draft->rows[table])
        return tarn_network_row(*draft->network, table, row)->cells;
    GVariant *boxed = draft->rows[table]->pdata[row];
    GVariant *cells = boxed ? g_variant_get_variant(boxed) : NULL;
    if (cells)
        g_variant_unref(cells); /* its box holds it */
    return cells;
}

void draft_set(Draft *draft, TarnNetworkTable table, guint row, const char *key, GVariant *value)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    const TarnParam *column = tarn_network_column(table, key);
    GVariant *usual = tarn_param_default(column);
    GVariant *cells = cells_of(draft, table, row);
    if (!cells || tarn_value_equal(held ? held : usual, tarn_table_cell(column, cells)))
        return;
    GVariant *boxed = box(
        draft, tarn_object_with(cells, key, held && !tarn_value_equal(held, usual) ? held : NULL));
    draft_remove(draft, table, row);
    draft->rows[table]->pdata[row] = boxed;
}

static double rounded(double number)
{
    return round(number * 1000) / 1000;
}

void draft_set_number(Draft *draft, TarnNetworkTable table, guint row, const char *key,
                      double number)
{
    const double *range = tarn_network_column(table, key)->range;
    draft_set(draft, table, row, key,
              tarn_value_number(fmin(fmax(rounded(number), range[0]), range[1])));
}

void draft_set_text(Draft *draft, TarnNetworkTable table, guint row, const char *key,
                    const char *text)
{
    draft_set(draft, table, row, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

void draft_place(Draft *draft, guint point, double x, double y)
{
    double at[] = {rounded(CLAMP(x, -1e9, 1e9)), rounded(CLAMP(y, -1e9, 1e9))};
    draft_set(draft, TARN_POINTS, point, "position", tarn_value_numbers(at, 2));
}

void draft_set_height(Draft *draft, guint point, bool own, double z_m)
{
    draft_set_text(draft, TARN_POINTS, point, "height", own ? "own" : "ground");
    draft_set_number(draft, TARN_POINTS, point, "z_m", z_m);
}

void draft_attach(Draft *draft, guint end, guint point)
{
    draft_set_text(draft, TARN_SEGMENTS, end / 2, end % 2 ? "to" : "from",
                   tarn_object_text(cells_of(draft, TARN_POINTS, point), "id"));
}

void draft_set_length(Draft *draft, guint end, double length_m)
{
    draft_set_number(draft, TARN_SEGMENTS, end / 2, end % 2 ? "to_handle_m" : "from_handle_m",
                     length_m);
}

static void set_turn(Draft *draft, guint end, double degrees)
{
    degrees = round(remainder(degrees, 360) * 100) / 100;
    draft_set_number(draft, TARN_SEGMENTS, end / 2, end % 2 ? "to_turn_deg" : "from_turn_deg",
                     degrees == -180 ? 180 : degrees);
}

void draft_aim(Draft *draft, guint end, double outward_deg, double point_deg)
{
    set_turn(draft, end, outward_deg + (end % 2 ? 180 : 0) - point_deg);
}

void draft_reset_handle(Draft *draft, guint end)
{
    set_turn(draft, end, 0);
    draft_set_length(draft, end, 0);
}

double end_bearing_deg(const TarnNetwork *network, guint end)
{
    double outward[2];
    tarn_end_direction(network, end, outward);
    return tarn_bearing_deg(outward);
}

double draft_pin(Draft *draft, guint point)
{
    const TarnNetwork *network = *draft->network;
    double direction_deg = tarn_point_direction_deg(network, point);
    if (network->points[point].handles != TARN_HANDLES_AUTO)
        return direction_deg;
    draft_set_text(draft, TARN_POINTS, point, "handles", "symmetric");
    draft_set_number(draft, TARN_POINTS, point, "direction_deg", direction_deg);
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint end = tarn_point_end(network, point, i);
        draft_aim(draft, end, end_bearing_deg(network, end), direction_deg);
    }
    return direction_deg;
}
