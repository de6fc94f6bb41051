/* The viewport's programs, each built when it is first wanted, and their texture units. */
#pragma once

#include "app/render/gl.h"

/* Named as the samplers are. Each of a detail's follows the whole scene's. */
enum {
    HEIGHTS,
    FINE_HEIGHTS,
    SURFACE,
    FINE_SURFACE,
    PAINT,
    FINE_PAINT,
    LIGHT,
    WATER,
    CURRENT,
    GRAIN,
    SHADOWS,
    SKIN,
    CANOPY,
    WEIGHTS,
    TONES,
    RELIEFS,
    UNIT_COUNT /* no more than the 16 that OpenGL must have */
};

typedef enum { TERRAIN, SKY, SLOPES, INSTANCE, PLANT, PROGRAM_COUNT } Program;

/* Software runs both sides of a branch, so what is often absent has programs of its own. */
enum { FINE = 1, SHADOWED = 2, TEXTURED = 4, VARIANT_COUNT = 8 };

typedef struct {
    GLuint built[PROGRAM_COUNT][VARIANT_COUNT];
} TarnPrograms;

/* Builds those that any scene needs, which shows whether the driver will do. */
bool tarn_programs_init(TarnPrograms *programs, GError **error);
void tarn_programs_clear(TarnPrograms *programs);
GLuint tarn_programs_get(TarnPrograms *programs, Program program, int variant);

/* Of the variable `program`, which is in use. */
#define SET(name, ...)                                                                             \
    gl_set_floats(program, name, sizeof((float[]){__VA_ARGS__}) / sizeof(float),                   \
                  (float[]){__VA_ARGS__})
