/* The two tables' columns, and reading their rows. */
#include "core/network/draft.h"

#include <string.h>

enum { POSITION, Z, HEIGHT, WIDTH, BANK, FALLOFF, HANDLES, DIRECTION };
enum {
    FROM,
    TO,
    TYPE,
    TAGS,
    STRUCTURE,
    STRAIGHT,
    CARVES,
    ONE_WAY,
    FROM_HANDLE,
    TO_HANDLE,
    FROM_TURN,
    TO_TURN,
    MOST_COLUMNS /* a point has fewer */
};

static const TarnChoice heights[] = {
    {"ground", N_("Above the ground")}, {"own", N_("Its own")}, {0}};
static const TarnChoice handles[] = {
    {"auto", N_("Automatic")}, {"symmetric", N_("Symmetric")}, {"free", N_("Free")}, {0}};

const TarnParam tarn_point_columns[] = {
    [POSITION] = {"position", N_("Position"), N_("Where it lies."), TARN_PARAM_POSITION,
                  .unit = "m"},
    [Z] = {"z_m", N_("Height"), N_("Of the path's surface: its own, or above the ground."),
           .unit = "m", .range = {-1e5, 1e5}, .slider = {-50, 50}},
    [HEIGHT] = {"height", N_("Height is"),
                N_("Whether the point follows the ground when that changes or the point moves."),
                TARN_PARAM_CHOICE, .choices = heights},
    [WIDTH] = {"width_m", N_("Width"), N_("Of the bed."), .unit = "m", .initial = 6,
               .range = {0, 1e4}, .slider = {0, 40}},
    [BANK] = {"bank_deg", N_("Banking"), N_("Positive lowers the right side."), .unit = "°",
              .range = {-80, 80}, .slider = {-20, 20}},
    [FALLOFF] = {"falloff_m", N_("Falloff"),
                 N_("How far beyond the shoulder it blends into the ground. 0 takes the node's."),
                 .unit = "m", .range = {0, 1e4}, .slider = {0, 100}},
    [HANDLES] = {"handles", N_("Handles"),
                 N_("Automatic ones aim by the neighbouring points. Symmetric ones move together, "
                    "and free ones each alone."),
                 TARN_PARAM_CHOICE, .choices = handles},
    [DIRECTION] = {"direction_deg", N_("Direction"),
                   N_("The bearing of its handles, unless those are automatic."), .unit = "°",
                   .range = {-360, 360}, .slider = {0, 360}},
    {0},
};

#define HANDLE_COLUMN(key, label)                                                                  \
    {                                                                                              \
        key, label, N_("Its length. 0 is automatic."), .unit = "m", .range = {0, 1e6},             \
                                                       .slider = {0, 300}, .along_ground = true    \
    }
#define TURN_COLUMN(key, label)                                                                    \
    {                                                                                              \
        key, label, N_("Clockwise from the point's direction to the direction of travel."),        \
            .unit = "°", .range = {-360, 360},                                                     \
    }

const TarnParam tarn_segment_columns[] = {
    [FROM] = {"from", N_("From"), N_("The id of its first point."), TARN_PARAM_TEXT},
    [TO] = {"to", N_("To"), N_("The id of its last point."), TARN_PARAM_TEXT},
    [TYPE] = {"type", N_("Type"),
              N_("What it is, such as road, rail, river or fence. Meshes are assigned by type."),
              TARN_PARAM_TEXT, .initial_json = "\"road\""},
    [TAGS] = {"tags", N_("Tags"), N_("Words for the game, with commas between."), TARN_PARAM_TEXT},
    [STRUCTURE] = {"structure", N_("Structure"),
                   N_("Bridges and tunnels leave the ground as it is."), TARN_PARAM_CHOICE,
                   .choices = tarn_footings},
    [STRAIGHT] = {"straight", N_("Straight"), N_("Ignores its handles."), TARN_PARAM_TOGGLE},
    [CARVES] = {"carves", N_("Carves"), N_("Turn this off for a fence or an outline."),
                TARN_PARAM_TOGGLE, .initial = 1},
    [ONE_WAY] = {"one_way", N_("One way"), N_("Is travelled only in its own direction."),
                 TARN_PARAM_TOGGLE},
    [FROM_HANDLE] = HANDLE_COLUMN("from_handle_m", N_("First handle")),
    [TO_HANDLE] = HANDLE_COLUMN("to_handle_m", N_("Last handle")),
    [FROM_TURN] = TURN_COLUMN("from_turn_deg", N_("First turn")),
    [TO_TURN] = TURN_COLUMN("to_turn_deg", N_("Last turn")),
    {0},
};

const TarnParam *tarn_network_column(TarnNetworkTable table, const char *key)
{
    const TarnParam *column = table == TARN_POINTS ? tarn_point_columns : tarn_segment_columns;
    while (column->key && !g_str_equal(column->key, key))
        column++;
    return column->key ? column : NULL;
}

bool tarn_node_holds_network(const TarnNode *node)
{
    const TarnParam *points = node && node->type ? tarn_type_param(node->type, "points") : NULL;
    return points && points->columns == tarn_point_columns;
}

typedef struct {
    TarnNetworkTable table;
    const TarnParam *columns;
    GVariant *defaults[MOST_COLUMNS];
} Reader;

static TarnNetworkRow read_cells(const Reader *reader, GVariant *boxed, GVariant **cells)
{
    TarnNetworkRow row = {boxed, g_variant_get_variant(boxed)};
    g_variant_unref(row.cells);
    memcpy(cells, reader->defaults, sizeof reader->defaults);
    for (size_t i = tarn_value_length(row.cells); i-- > 0;) {
        const char *key = NULL;
        GVariant *cell = tarn_object_entry(row.cells, i, &key);
        const TarnParam *column = tarn_network_column(reader->table, key);
        if (column)
            cells[column - reader->columns] = cell;
        else
            row.id = g_variant_get_string(cell, NULL);
    }
    return row;
}

static const char *text_of(GVariant *cell)
{
    return g_variant_get_string(cell, NULL);
}

static float number_of(GVariant *cell)
{
    return (float)tarn_value_as_number(cell);
}

static int choice_of(const Reader *reader, GVariant **cells, int column)
{
    return tarn_param_choice_index(&reader->columns[column], text_of(cells[column]));
}

static TarnPoint read_point(const Reader *reader, GVariant *boxed)
{
    GVariant *cells[MOST_COLUMNS];
    TarnPoint point = {read_cells(reader, boxed, cells)};
    tarn_value_as_numbers(cells[POSITION], point.at, 2);
    point.z_m = tarn_value_as_number(cells[Z]);
    point.width_m = number_of(cells[WIDTH]);
    point.bank_deg = number_of(cells[BANK]);
    point.falloff_m = number_of(cells[FALLOFF]);
    point.direction_deg = number_of(cells[DIRECTION]);
    point.own_height = choice_of(reader, cells, HEIGHT) == 1;
    point.handles = (TarnHandles)choice_of(reader, cells, HANDLES);
    return point;
}

static TarnSegment read_segment(const Reader *reader, GVariant *boxed)
{
    GVariant *cells[MOST_COLUMNS];
    TarnNetworkRow row = read_cells(reader, boxed, cells);
    return (TarnSegment){row,
                         {text_of(cells[FROM]), text_of(cells[TO])},
                         g_intern_string(text_of(cells[TYPE])),
                         g_intern_string(text_of(cells[TAGS])),
                         {number_of(cells[FROM_HANDLE]), number_of(cells[TO_HANDLE])},
                         {number_of(cells[FROM_TURN]), number_of(cells[TO_TURN])},
                         (TarnFooting)choice_of(reader, cells, STRUCTURE),
                         number_of(cells[STRAIGHT]) != 0,
                         number_of(cells[CARVES]) != 0,
                         number_of(cells[ONE_WAY]) != 0};
}

static bool is_joined_alike(const TarnSegment *a, const TarnSegment *b)
{
    return g_str_equal(a->point_ids[0], b->point_ids[0]) &&
           g_str_equal(a->point_ids[1], b->point_ids[1]) && tarn_segments_are_alike(a, b);
}

/* Returns whether the rows are joined as earlier's were. */
static bool read_table(TarnNetwork *network, TarnNetworkTable table, GVariant *const *boxes,
                       const TarnNetwork *earlier)
{
    bool points = table == TARN_POINTS;
    Reader reader = {table, points ? tarn_point_columns : tarn_segment_columns};
    for (int i = 0; reader.columns[i].key; i++)
        reader.defaults[i] = tarn_param_default(&reader.columns[i]);
    guint count = tarn_network_count(network, table);
    guint known = earlier ? tarn_network_count(earlier, table) : 0;
    bool alike = earlier && known == count;
    guint old = 0; /* the row of earlier that is expected next */
    for (guint i = 0; i < count; i++, old++) {
        g_autoptr(GVariant) asked =
            boxes ? NULL : g_variant_get_child_value(network->tables[table], i);
        GVariant *boxed = boxes ? boxes[i] : asked;
        bool same = old < known && tarn_network_row(earlier, table, old)->boxed == boxed;
        if (points)
            network->points[i] = same ? earlier->points[old] : read_point(&reader, boxed);
        else
            network->segments[i] = same ? earlier->segments[old] : read_segment(&reader, boxed);
        if (same || !earlier)
            continue;
        guint found = tarn_network_find(earlier, table, tarn_network_row(network, table, i)->id);
        alike = alike && found == i &&
                (points || is_joined_alike(&earlier->segments[i], &network->segments[i]));
        old = found == TARN_NONE ? old - 1 : found;
    }
    return alike;
}

static bool is_of(const TarnNetwork *network, GVariant *const tables[2])
{
    return network && network->tables[TARN_POINTS] == tables[TARN_POINTS] &&
           network->tables[TARN_SEGMENTS] == tables[TARN_SEGMENTS];
}

static TarnNetwork *read_tables(GVariant *const tables[2], GVariant **const boxes[2],
                                const TarnNetwork *earlier)
{
    GVariant *points = tables[TARN_POINTS];
    GVariant *segments = tables[TARN_SEGMENTS];
    TarnNetwork *network = g_atomic_rc_box_new(TarnNetwork);
    *network = (TarnNetwork){{g_variant_ref_sink(points), g_variant_ref_sink(segments)},
                             (guint)tarn_value_length(points),
                             (guint)tarn_value_length(segments)};
    bool alike = true;
    if (earlier && earlier->tables[TARN_POINTS] == points) {
        network->points = g_atomic_rc_box_acquire(earlier->points);
    } else {
        network->points = g_atomic_rc_box_alloc((network->point_count + 1) * sizeof(TarnPoint));
        alike &= read_table(network, TARN_POINTS, boxes[TARN_POINTS], earlier);
    }
    if (earlier && earlier->tables[TARN_SEGMENTS] == segments) {
        network->segments = g_atomic_rc_box_acquire(earlier->segments);
    } else {
        network->segments =
            g_atomic_rc_box_alloc((network->segment_count + 1) * sizeof(TarnSegment));
        alike &= read_table(network, TARN_SEGMENTS, boxes[TARN_SEGMENTS], earlier);
    }
    network->joints =
        earlier && alike ? g_atomic_rc_box_acquire(earlier->joints) : tarn_joints_new(network);
    return network;
}

/* The latest large one is kept, so that the evaluator need not read what the editor has made. */
TarnNetwork *network_read_boxes(GVariant *const tables[2], GVariant **const boxes[2],
                                const TarnNetwork *earlier)
{
    enum { LEAST_KEPT_POINTS = 1000 };
    static GMutex lock;
    static TarnNetwork *latest;
    if (is_of(earlier, tables))
        return tarn_network_ref(earlier);
    g_mutex_lock(&lock);
    TarnNetwork *network = is_of(latest, tables) ? tarn_network_ref(latest) : NULL;
    g_mutex_unlock(&lock);
    if (network)
        return network;
    network = read_tables(tables, boxes, earlier);
    if (network->point_count < LEAST_KEPT_POINTS)
        return network;
    g_mutex_lock(&lock);
    G_GNUC_UNUSED g_autoptr(TarnNetwork) replaced = latest;
    latest = tarn_network_ref(network);
    g_mutex_unlock(&lock);
    return network;
}

TarnNetwork *tarn_network_read(GVariant *points, GVariant *segments, const TarnNetwork *earlier)
{
    return network_read_boxes((GVariant *[]){points, segments}, (GVariant * *[]){NULL, NULL},
                              earlier);
}

TarnNetwork *tarn_network_new(void)
{
    return tarn_network_read(g_variant_new_array(G_VARIANT_TYPE_VARIANT, NULL, 0),
                             g_variant_new_array(G_VARIANT_TYPE_VARIANT, NULL, 0), NULL);
}

TarnNetwork *tarn_network_of_node(const TarnNode *node, const TarnNetwork *earlier)
{
    return tarn_network_read(tarn_node_value(node, "points"), tarn_node_value(node, "segments"),
                             earlier);
}

TarnNetwork *tarn_network_ref(const TarnNetwork *network)
{
    return g_atomic_rc_box_acquire((TarnNetwork *)network);
}

static void clear(void *data)
{
    TarnNetwork *network = data;
    g_variant_unref(network->tables[TARN_POINTS]);
    g_variant_unref(network->tables[TARN_SEGMENTS]);
    g_atomic_rc_box_release(network->points);
    g_atomic_rc_box_release(network->segments);
    tarn_joints_unref(network->joints);
}

void tarn_network_unref(TarnNetwork *network)
{
    g_atomic_rc_box_release_full(network, clear);
}
