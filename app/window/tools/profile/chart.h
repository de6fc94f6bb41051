/* The chart of a way's heights, earthworks and grade. */
#pragma once

#include "core/network/height_profile.h"

#include <cairo.h>

static inline const TarnProfileStep *step_at(const TarnHeightProfile *profile, guint index)
{
    return &g_array_index(profile->steps, TarnProfileStep, index);
}

/* profile and cursor may be NULL. */
void profile_draw_chart(cairo_t *cr, const TarnHeightProfile *profile,
                        const TarnProfileStep *cursor, int width, int height);

/* How far along the way a pixel of the chart lies, from 0 to 1. */
double profile_share_at(double x, int width);
