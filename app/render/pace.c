#include "app/render/pace.h"

#include "app/render/renderer.h"

static const double most_ms = 6.8; /* of 8; the rest is the processor's, and the last copy */
enum { SPARE_FRAMES = 30 };        /* with half the time left, before it tries a level more */

static const TarnEffort efforts[] = {{4, 3, 4, 0.6f, 3e7},     {0, 4, 3, 0.4f, 4e6},
                                     {0, 5, 1.5f, 0.24f, 1e6}, {0, 6, 0.6f, 0.14f, 5e5},
                                     {0, 8, 0.2f, 0.08f, 3e5}, {0, 10, 0.05f, 0.04f, 2e5}};
static const TarnEffort software_efforts[] = {{0, 3.5f, 4, 0.3f, 1.5e6},
                                              {0, 3.5f, 0.4f, 0.3f, 1e5}};

void tarn_pace_init(TarnPace *pace)
{
    *pace = (TarnPace){0};
    bool has_clock = epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_EXT_disjoint_timer_query");
    if (has_clock && !tarn_gl_is_software())
        glGenQueries(1, &pace->query);
}

void tarn_pace_clear(TarnPace *pace)
{
    glDeleteQueries(1, &pace->query);
}

static void learn(TarnPace *pace, double ms)
{
    int level = pace->level;
    pace->spare_frames = ms < most_ms / 2 ? pace->spare_frames + 1 : 0;
    if (ms > most_ms)
        level = MIN(level + (ms > 2.5 * most_ms ? 2 : 1), (int)G_N_ELEMENTS(efforts) - 1);
    if (pace->spare_frames >= SPARE_FRAMES && level > 0)
        level--;
    if (level == pace->level)
        return;
    g_debug("A frame took %.1f ms, so a moving view is now drawn at level %d.", ms, level);
    pace->level = level;
    pace->spare_frames = 0;
}

const TarnEffort *tarn_pace_choose(TarnPace *pace, bool hurried)
{
    GLuint ready = 0;
    if (pace->waiting)
        glGetQueryObjectuiv(pace->query, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready) {
        GLuint nanoseconds = 0;
        glGetQueryObjectuiv(pace->query, GL_QUERY_RESULT, &nanoseconds);
        learn(pace, (double)nanoseconds / 1e6);
        pace->waiting = false;
    }
    return tarn_gl_is_software() ? &software_efforts[hurried] : &efforts[hurried ? pace->level : 0];
}

void tarn_pace_begin(TarnPace *pace, bool hurried)
{
    pace->timing = pace->query && hurried && !pace->waiting;
    if (pace->timing)
        glBeginQuery(GL_TIME_ELAPSED, pace->query);
}

void tarn_pace_end(TarnPace *pace)
{
    if (pace->timing)
        glEndQuery(GL_TIME_ELAPSED);
    pace->waiting |= pace->timing;
}
