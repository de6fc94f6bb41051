/* Turning and placing things by an instance. */
#include "core/mesh/mesh.h"

#include "core/mesh/vector.h"

#include <string.h>

void tarn_instance_turn(TarnInstance *instance, double angle_rad)
{
    float rotation[] = {0, 0, (float)sin(angle_rad / 2), (float)cos(angle_rad / 2)};
    memcpy(instance->rotation, rotation, sizeof rotation);
}

/* Shepperd 1978: divides by the largest of the four components. */
void tarn_instance_orient(TarnInstance *instance, const double axes[3][3])
{
    const double *x = axes[0];
    const double *y = axes[1];
    const double *z = axes[2];
    double rows[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                         {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                         {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                         {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[largest][largest])
            largest = i;
    const double *row = rows[largest];
    double length = hypot(vector_length(VECTOR(row)), row[3]);
    for (int i = 0; i < 4; i++)
        instance->rotation[i] = (float)(row[i] / length);
}

void tarn_instance_rotate(const TarnInstance *instance, const double offset[3], double turned[3])
{
    Vector axis = VECTOR(instance->rotation);
    Vector twice = vector_times(vector_cross(axis, VECTOR(offset)), 2);
    Vector result = vector_step(vector_step(VECTOR(offset), twice, instance->rotation[3]),
                                vector_cross(axis, twice), 1);
    memcpy(turned, result.v, sizeof result.v);
}

void tarn_instance_apply(const TarnInstance *instance, const float point[3], double placed[3])
{
    for (int i = 0; i < 3; i++)
        placed[i] = (double)point[i] * instance->scale[i];
    tarn_instance_rotate(instance, placed, placed);
    for (int i = 0; i < 3; i++)
        placed[i] += instance->at[i];
}
