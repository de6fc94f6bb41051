#include "app/render/programs.h"

static GLuint build(Program which, int variant, GError **error)
{
    static const char *const sources[][2] = {{"terrain.vert", "materials.glsl terrain.frag"},
                                             {"screen.vert", "sky.frag"},
                                             {"screen.vert", "slopes.frag"},
                                             {"placed.glsl instance.vert", "instance.frag"},
                                             {"placed.glsl plant.vert", "plant.frag"}};
    static const char *const samplers[] = {"heights", "fine_heights", "surface", "fine_surface",
                                           "paint",   "fine_paint",   "light",   "water",
                                           "current", "grain",        "shadows", "skin",
                                           "canopy",  "weights",      "tones",   "reliefs"};
    g_autofree char *defines = g_strconcat(variant & FINE ? "#define FINE\n" : "",
                                           variant & SHADOWED ? "#define SHADOWED\n" : "",
                                           variant & TEXTURED ? "#define TEXTURED\n" : "", NULL);
    GLuint program = gl_program_new(sources[which][0], sources[which][1], defines, error);
    glUseProgram(program);
    for (int unit = 0; program && unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    return program;
}

bool tarn_programs_init(TarnPrograms *programs, GError **error)
{
    for (Program which = TERRAIN; which <= SLOPES; which++)
        if (!(programs->built[which][0] = build(which, 0, error)))
            return false;
    return true;
}

void tarn_programs_clear(TarnPrograms *programs)
{
    for (int which = 0; which < PROGRAM_COUNT; which++)
        for (int variant = 0; variant < VARIANT_COUNT; variant++)
            glDeleteProgram(programs->built[which][variant]);
}

GLuint tarn_programs_get(TarnPrograms *programs, Program program, int variant)
{
    GLuint *built = &programs->built[program][variant];
    g_autoptr(GError) error = NULL;
    if (!*built && !(*built = build(program, variant, &error)))
        g_warning("%s", error->message);
    return *built;
}
