/* Instance lists, in the axes, units and Euler angles that each engine's editor shows. */
#include "core/mesh/glb.h"
#include "core/mesh/prop.h"
#include "core/mesh/vector.h"

#include <string.h>

typedef struct {
    int from[3]; /* the world's axis for each of the engine's */
    int sign[3];
    double hand; /* -1 if left-handed */
    double per_metre;
    int outer_axis;   /* of the Euler angles; the middle and inner ones count down from it */
    double tilt_sign; /* of the angles about x and y */
    const char *angles;
} Convention;

#define PLAIN_ANGLES "rotation_x,rotation_y,rotation_z"

static const Convention conventions[] = {
    [TARN_AXES_WORLD] = {{0, 1, 2}, {1, 1, 1}, 1, 1, 2, 1, PLAIN_ANGLES},
    [TARN_AXES_UNREAL] = {{0, 1, 2}, {1, -1, 1}, -1, 100, 2, -1, "roll,pitch,yaw"},
    [TARN_AXES_UNITY] = {{0, 2, 1}, {1, 1, 1}, -1, 1, 1, 1, PLAIN_ANGLES},
    [TARN_AXES_GLTF] = {{0, 2, 1}, {1, 1, -1}, 1, 1, 1, 1, PLAIN_ANGLES},
};

typedef struct {
    FILE *stream;
    const Convention *engine;
    Vector origin;
} List;

static Vector convert(const Convention *engine, Vector world, double factor)
{
    Vector converted;
    for (int i = 0; i < 3; i++)
        converted.v[i] = world.v[engine->from[i]] * engine->sign[i] * factor;
    return converted;
}

static void print_numbers(const List *list, const double *numbers, int count, int decimals)
{
    for (int i = 0; i < count; i++) /* never as -0 */
        fprintf(list->stream, ",%.*f", decimals,
                fabs(numbers[i]) * pow(10, decimals) <= 0.5 ? 0 : numbers[i]);
}

static void print_length(const List *list, Vector length_m)
{
    Vector length = convert(list->engine, length_m, list->engine->per_metre);
    print_numbers(list, length.v, 3, list->engine->per_metre > 1 ? 2 : 4);
}

/* A spreadsheet would run a cell that starts like a formula. */
static void print_text(const List *list, const char *text)
{
    bool formula = *text && strchr("=+-@\t\r", *text);
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    fprintf(list->stream, strpbrk(text, ",\"\r\n") ? ",\"%s%s\"" : ",%s%s", formula ? "'" : "",
            cell->str);
}

static Vector euler_degrees(const Convention *engine, const TarnInstance *turned)
{
    double columns[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        tarn_instance_rotate(turned, columns[axis], columns[axis]);
    int i = engine->outer_axis;
    int j = (i + 2) % 3;
    int k = (i + 1) % 3;
    double level = hypot(columns[k][k], columns[k][j]);
    bool locked = level < 1e-4; /* the outer and inner axes coincide */
    Vector angles;
    angles.v[i] =
        locked ? atan2(-columns[j][k], columns[j][j]) : atan2(columns[k][j], columns[k][k]);
    angles.v[j] = atan2(-columns[k][i], level);
    angles.v[k] = locked ? 0 : atan2(columns[j][i], columns[i][i]);
    angles.x *= engine->tilt_sign;
    angles.y *= engine->tilt_sign;
    return vector_times(angles, 180 / G_PI);
}

static void print_rigid(const List *list, const Prop *prop)
{
    const TarnInstance *instance = &prop->instance;
    fprintf(list->stream, "%u", instance->id);
    print_text(list, prop->kind->name ? prop->kind->name : "");
    print_text(list, prop->model ? prop->model->name : "");
    print_length(list, vector_minus(VECTOR(instance->at), list->origin));
    Vector axis = convert(list->engine, VECTOR(instance->rotation), list->engine->hand);
    TarnInstance turned = *instance;
    vector_store(axis, turned.rotation);
    print_numbers(list, (double[]){axis.x, axis.y, axis.z, instance->rotation[3]}, 4, 6);
    Vector angles = euler_degrees(list->engine, &turned);
    print_numbers(list, angles.v, 3, 3);
    for (int i = 0; i < 3; i++)
        print_numbers(list, &(double){instance->scale[list->engine->from[i]]}, 1, 4);
    Vector tint = VECTOR(instance->tint);
    print_numbers(list, tint.v, 3, 3);
}

/* The ends and their Hermite tangents, which is what a spline mesh takes. */
static void print_spline(const List *list, const Model *model, const TarnInstance *poses)
{
    for (guint end = 0; end < 2; end++) {
        const TarnInstance *pose = &poses[end * (model->joints - 1)];
        Vector tangent =
            vector((model->mesh->high[0] - model->mesh->low[0]) * pose->scale[0], 0, 0);
        tarn_instance_rotate(pose, tangent.v, tangent.v);
        print_length(list, vector_minus(VECTOR(pose->at), list->origin));
        print_length(list, tangent);
    }
}

bool tarn_props_write_csv(const TarnProps *props, const TarnBlock *block, TarnAxes axes,
                          const double origin_m[3], const TarnNewFile *file, GError **error)
{
    static const char *const ends[] = {"start", "start_tangent", "end", "end_tangent"};
    List list = {tarn_stream_open(file, error), &conventions[axes], VECTOR(origin_m)};
    if (!list.stream)
        return false;
    bool splines = false;
    for (guint i = 0; i < tarn_props_model_count(props); i++)
        splines |= props_model(props, i)->joints > 0;
    fprintf(list.stream,
            "id,kind,model,x,y,z,qx,qy,qz,qw,%s,scale_x,scale_y,scale_z,red,green,blue",
            list.engine->angles);
    for (size_t i = 0; splines && i < 3 * G_N_ELEMENTS(ends); i++)
        fprintf(list.stream, ",%s_%c", ends[i / 3], "xyz"[i % 3]);
    fputc('\n', list.stream);
    for (guint i = 0; i < props_count(props, block); i++) {
        TarnInstance poses[TARN_MOST_JOINTS];
        Prop prop = props_get(props, block, i, poses);
        print_rigid(&list, &prop);
        if (prop_is_bent(&prop))
            print_spline(&list, prop.model, poses);
        fputs(splines && !prop_is_bent(&prop) ? ",,,,,,,,,,,,\n" : "\n", list.stream);
    }
    return tarn_stream_close(list.stream, file, error);
}
