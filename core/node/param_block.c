/* Parameters as kernels read them: a std140 block and its GLSL declaration, side by side. */
#include "core/node/param.h"

#include <math.h>
#include <string.h>

static float secant(float points[][4], int i)
{
    return (points[i + 1][1] - points[i][1]) / MAX(points[i + 1][0] - points[i][0], 1e-6f);
}

int tarn_curve_points(GVariant *curve, float points[TARN_MAX_STOPS][4])
{
    int count = (int)tarn_value_length(curve);
    for (int i = 0; i < count; i++) {
        double xy[2] = {0};
        tarn_value_as_numbers(tarn_list_get(curve, (size_t)i), xy, 2);
        points[i][0] = (float)xy[0];
        points[i][1] = (float)xy[1];
    }
    /* The harmonic mean of the secants never overshoots (Fritsch and Butland 1984). */
    for (int i = 0; i < count; i++) {
        float before = secant(points, MAX(i - 1, 0));
        float after = secant(points, MIN(i, count - 2));
        points[i][2] = before * after > 0 ? 2 * before * after / (before + after) : 0;
        points[i][3] = 0;
    }
    return count;
}

float tarn_curve_at(float points[][4], int count, float x)
{
    int i = 0;
    while (i < count - 2 && x > points[i + 1][0])
        i++;
    const float *a = points[i];
    const float *b = points[i + 1];
    float width = MAX(b[0] - a[0], 1e-6f);
    float t = CLAMP((x - a[0]) / width, 0, 1);
    return a[1] + (b[1] - a[1]) * t * t * (3 - 2 * t) +
           width * t * (1 - t) * (a[2] * (1 - t) - b[2] * t);
}

int tarn_gradient_stops(GVariant *gradient, float stops[TARN_MAX_STOPS][4])
{
    int count = (int)tarn_value_length(gradient);
    for (int i = 0; i < count; i++) {
        GVariant *stop = tarn_list_get(gradient, (size_t)i);
        tarn_colour_parse(g_variant_get_string(tarn_list_get(stop, 1), NULL), stops[i]);
        stops[i][3] = (float)tarn_value_as_number(tarn_list_get(stop, 0));
    }
    return count;
}

static void append(GByteArray *block, const void *data, guint size, guint alignment)
{
    static const guint8 zeros[16];
    g_byte_array_append(block, zeros, (alignment - block->len % alignment) % alignment);
    g_byte_array_append(block, data, size);
}

static void append_integer(GByteArray *block, int64_t number)
{
    uint32_t word = (uint32_t)number;
    append(block, &word, sizeof word, sizeof word);
}

void tarn_param_pack(const TarnParam *param, GVariant *value, GByteArray *block)
{
    float floats[TARN_MAX_STOPS][4] = {{0}};
    double xy[2] = {0};
    switch (param->type) {
    case TARN_PARAM_NUMBER:
        floats[0][0] = (float)tarn_value_as_number(value);
        append(block, floats, 4, 4);
        break;
    case TARN_PARAM_INTEGER:
    case TARN_PARAM_SEED:
    case TARN_PARAM_TOGGLE:
        append_integer(block, (int64_t)tarn_value_as_number(value));
        break;
    case TARN_PARAM_CHOICE:
        append_integer(block, tarn_param_choice_index(param, g_variant_get_string(value, NULL)));
        break;
    case TARN_PARAM_POSITION:
        tarn_value_as_numbers(value, xy, 2);
        append(block, (float[]){(float)xy[0], (float)xy[1]}, 8, 8);
        break;
    case TARN_PARAM_COLOUR:
        tarn_colour_parse(g_variant_get_string(value, NULL), floats[0]);
        floats[0][3] = 1;
        append(block, floats, 16, 16);
        break;
    case TARN_PARAM_CURVE:
    case TARN_PARAM_GRADIENT:
        append_integer(block, param->type == TARN_PARAM_CURVE ? tarn_curve_points(value, floats)
                                                              : tarn_gradient_stops(value, floats));
        append(block, floats, sizeof floats, 16);
        break;
    default:
        break;
    }
}

void tarn_param_declare(const TarnParam *param, GString *glsl)
{
    static const char *const scalars[TARN_PARAM_TABLE + 1] = {
        [TARN_PARAM_NUMBER] = "float", [TARN_PARAM_INTEGER] = "int", [TARN_PARAM_SEED] = "uint",
        [TARN_PARAM_TOGGLE] = "bool",  [TARN_PARAM_CHOICE] = "int",  [TARN_PARAM_POSITION] = "vec2",
        [TARN_PARAM_COLOUR] = "vec4"};
    if (scalars[param->type])
        g_string_append_printf(glsl, "    %s %s;\n", scalars[param->type], param->key);
    else if (param->type == TARN_PARAM_CURVE || param->type == TARN_PARAM_GRADIENT)
        g_string_append_printf(glsl, "    int %s_count;\n    vec4 %s[%d];\n", param->key,
                               param->key, TARN_MAX_STOPS);
}
