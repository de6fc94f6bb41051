/* Where paths meet: at knots that lie in one place. */
#pragma once

#include "core/geometry/bezier.h"

#define TARN_MEETING_HEADROOM_M 2.0 /* paths this far above each other do not meet */

/* The same for places that round to one centimetre on the map. */
static inline gint64 tarn_place_key(const double at[2])
{
    return (gint64)((guint64)llround(at[0] * 100) << 32 ^ (guint64)llround(at[1] * 100));
}

/* For hash tables whose keys point to one. */
static inline guint tarn_place_hash(const void *key)
{
    return (guint)(*(const guint64 *)key * 0x9e3779b97f4a7c15u >> 32);
}

/* By knot: a number that it shares with those that it meets, which is the first one's; or G_MAXUINT
 * if it meets none and is no path's end. */
guint *tarn_paths_meetings(const TarnShapes *paths);
