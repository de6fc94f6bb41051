#include "core/objects/columns.h"

#include "core/mesh/mesh.h"

/* clang-format off */
#define SHAPES \
    {"box", N_("Box")}, {"ramp", N_("Ramp")}, {"steps", N_("Steps")}, {"ridge", N_("Ridge")}, \
    {"pyramid", N_("Pyramid")}, {"cylinder", N_("Cylinder")}, {"cone", N_("Cone")}, \
    {"dome", N_("Dome")}, {"mound", N_("Mound")}, {"ring", N_("Ring")}, {"ripples", N_("Ripples")}

#define STRETCH .initial = 1, .range = {1e-4, 1e6}, .slider = {0.05, 20}, .logarithmic = true
#define ANGLE .unit = "°", .range = {-360, 360}, .slider = {-180, 180}

/* Only what stands in the world itself grows with it. */
#define PLACEMENT(in_world) \
    {"position", N_("Position"), \
     (in_world) ? N_("East, north and up.") : N_("East, north and up from the asset's origin."), \
     TARN_PARAM_POSITION, .unit = "m", .initial_json = "[0, 0, 0]", .along_ground = (in_world), \
     .slider = {-200, (in_world) ? 2000 : 200}}, \
    {"scale", N_("Scale"), N_("Multiplies its size. A shape or a picture is 1 m wide and high."), \
     .initial = 1, .range = {1e-4, 1e6}, .slider = {0.1, 2000}, .logarithmic = true}, \
    {"stretch_x", N_("Width"), N_("Stretches it from side to side."), STRETCH, \
     .along_ground = (in_world)}, \
    {"stretch_y", N_("Length"), N_("Stretches it from front to back."), STRETCH, \
     .along_ground = (in_world)}, \
    {"stretch_z", N_("Height"), N_("Stretches it upward."), STRETCH}, \
    {"turn_deg", N_("Turn"), N_("Clockwise, as seen from above."), ANGLE}, \
    {"pitch_deg", N_("Pitch"), N_("Lifts its front, which at first faces north."), ANGLE}, \
    {"roll_deg", N_("Roll"), N_("Lowers its right side."), ANGLE}

#define COMBINE_COLUMN \
    {"combine", N_("Combine"), N_("How it meets the ground and the objects before it."), \
     TARN_PARAM_CHOICE, .choices = tarn_combinations}
#define FALLOFF_COLUMN(help) \
    {"falloff_m", N_("Falloff"), help, .unit = "m", .range = {0, 1e5}, .slider = {0, 200}}

#define OBJECT_COLUMNS(in_world) \
    {"shape", N_("Shape"), N_("What it is, unless it has a file or a prefab."), TARN_PARAM_CHOICE, \
     .choices = tarn_shapes}, \
    {"asset", N_("File"), N_("A glTF, GLB, OBJ or FBX mesh with Y up, or a heightmap."), \
     TARN_PARAM_FILE}, \
    {"prefab", N_("Prefab"), N_("The id of an asset node. It counts if there is no file."), \
     TARN_PARAM_TEXT}, \
    PLACEMENT(in_world), COMBINE_COLUMN, \
    FALLOFF_COLUMN(N_("How far beyond its outline it fades into the ground."))
/* clang-format on */

const TarnChoice tarn_shapes[] = {SHAPES, {0}};

const TarnChoice tarn_combinations[] = {{"usual", N_("As usual")},
                                        {"max", N_("Max")},
                                        {"smooth_max", N_("Smooth max")},
                                        {"min", N_("Min")},
                                        {"smooth_min", N_("Smooth min")},
                                        {"carve", N_("Carve")},
                                        {"replace", N_("Replace")},
                                        {"add", N_("Add")},
                                        {0}};

const TarnParam tarn_object_columns[] = {OBJECT_COLUMNS(true), {0}};
const TarnParam tarn_part_columns[] = {OBJECT_COLUMNS(false), {0}};

const TarnParam tarn_behaviour_columns[] = {
    {"name", N_("Name"), N_("The stamp layers whose Behaviour is this name draw it."),
     TARN_PARAM_TEXT, .initial_json = "\"height\""},
    {"shape", N_("Shape"), N_("What is drawn, as seen from above."), TARN_PARAM_CHOICE,
     .choices = (const TarnChoice[]){SHAPES,
                                     {"file", N_("A file")},
                                     {"captured", N_("Captured ground")},
                                     {"own", N_("Its own mesh")},
                                     {0}},
     .initial = TARN_SHAPE_OWN},
    {"file", N_("File"), N_("A mesh or a picture."), TARN_PARAM_FILE, .shown_if = "shape=file"},
    {"writes", N_("Writes"),
     N_("Its surface's height; that height above the ground beneath it; the value; or the value "
        "times its relief, from 0 at its foot to 1 at its top."),
     TARN_PARAM_CHOICE,
     .choices = (const TarnChoice[]){{"height", N_("Its height")},
                                     {"rise", N_("A rise")},
                                     {"value", N_("A value")},
                                     {"pattern", N_("A pattern")},
                                     {0}}},
    {"value", N_("Value"), N_("What it writes."), .initial = 1, .range = {-1e7, 1e7},
     .slider = {0, 1}, .shown_if = "writes=value|pattern"},
    PLACEMENT(false),
    COMBINE_COLUMN,
    {"coverage", N_("Coverage"), N_("How much it counts."), .initial = 1, .range = {0, 1}},
    FALLOFF_COLUMN(N_("How far beyond its outline it fades. It grows with the object.")),
    {"fade", N_("Fade"),
     N_("Over what share of a shape or a picture, from its outline inward, it fades in."),
     .range = {0, 1}},
    {"exposed", N_("Only exposed"), N_("Discards what lies buried beneath the layer's Terrain."),
     TARN_PARAM_TOGGLE},
    {"fits", N_("Fit the mesh"),
     N_("Its position and size count in widths, lengths and heights of the object's mesh."),
     TARN_PARAM_TOGGLE},
    {0}};

static bool has_objects(const TarnNodeType *type, const TarnParam *columns)
{
    /* By place, since every edit asks this of every node. */
    return type && type->own_param_count && type->params[0].columns == columns;
}

bool tarn_node_is_stamp(const TarnNode *node)
{
    return node && has_objects(node->type, tarn_object_columns);
}

bool tarn_node_is_asset(const TarnNode *node)
{
    return node && has_objects(node->type, tarn_part_columns);
}

const char *tarn_type_with_objects(const TarnParam *columns)
{
    const TarnNodeType *const *type = (const TarnNodeType *const *)tarn_registry_list()->pdata;
    while (!has_objects(*type, columns))
        type++;
    return (*type)->key;
}

/* In one pass over the cells that are there: a level has tens of thousands of rows. */
TarnInstance tarn_cells_placement(TarnCells row)
{
    enum { SCALE = 3, TURN, PITCH, ROLL, NUMBERS };
    static const char *const keys[NUMBERS] = {"stretch_x", "stretch_y", "stretch_z", "scale",
                                              "turn_deg",  "pitch_deg", "roll_deg"};
    double numbers[NUMBERS] = {1, 1, 1, 1};
    TarnInstance placed = TARN_PLAIN_INSTANCE;
    for (size_t i = 0, count = tarn_value_length(row.cells); i < count; i++) {
        const char *key = NULL;
        GVariant *cell = tarn_object_entry(row.cells, i, &key);
        if (g_str_equal(key, "position"))
            tarn_value_as_numbers(cell, placed.at, 3);
        for (int k = 0; k < NUMBERS; k++)
            if (g_str_equal(key, keys[k]))
                numbers[k] = tarn_value_as_number(cell);
    }
    double cosines[3];
    double sines[3];
    for (int i = 0; i < 3; i++) {
        placed.scale[i] = (float)(numbers[i] * numbers[SCALE]);
        cosines[i] = cos(numbers[TURN + i] * G_PI / 360);
        sines[i] = sin(numbers[TURN + i] * G_PI / 360);
    }
    /* Rolled about y, then pitched about x, then turned about -z. */
    double tilt[] = {sines[1] * cosines[2], cosines[1] * sines[2], sines[1] * sines[2],
                     cosines[1] * cosines[2]};
    placed.rotation[0] = (float)(cosines[0] * tilt[0] + sines[0] * tilt[1]);
    placed.rotation[1] = (float)(cosines[0] * tilt[1] - sines[0] * tilt[0]);
    placed.rotation[2] = (float)(cosines[0] * tilt[2] - sines[0] * tilt[3]);
    placed.rotation[3] = (float)(cosines[0] * tilt[3] + sines[0] * tilt[2]);
    return placed;
}

void tarn_cells_put(GVariant **cells, const TarnParam *column, GVariant *value)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    g_autoptr(GVariant) old = *cells;
    bool usual = !held || tarn_value_equal(held, tarn_param_default(column));
    *cells = g_variant_ref_sink(tarn_object_with(old, column->key, usual ? NULL : held));
}
