#include "core/network/meeting.h"

typedef struct Level {
    gint64 place;
    struct Level *next; /* at the same place */
    bool draped;
} Level;

guint *tarn_paths_meetings(const TarnShapes *paths)
{
    guint *meetings = g_new(guint, paths->knots->len + 1);
    g_autofree Level *levels = g_new(Level, paths->knots->len + 1);
    g_autoptr(GHashTable) places = g_hash_table_new(tarn_place_hash, g_int64_equal);
    const TarnKnot *knots = &g_array_index(paths->knots, TarnKnot, 0);
    for (guint f = 0; f < paths->features->len; f++) {
        const TarnFeature *path = tarn_shapes_feature(paths, f);
        for (guint i = path->first; i < path->first + path->count; i++) {
            meetings[i] = i == path->first || i + 1 == path->first + path->count ? i : G_MAXUINT;
            levels[i] = (Level){tarn_place_key(knots[i].at), .draped = path->draped};
            Level *first = g_hash_table_lookup(places, &levels[i]);
            Level *met = first;
            while (met && !met->draped && !path->draped &&
                   fabs(knots[met - levels].at[2] - knots[i].at[2]) >= TARN_MEETING_HEADROOM_M)
                met = met->next;
            if (met) {
                meetings[i] = meetings[met - levels] = (guint)(met - levels);
                continue;
            }
            levels[i].next = first;
            g_hash_table_add(places, &levels[i]);
        }
    }
    return meetings;
}
