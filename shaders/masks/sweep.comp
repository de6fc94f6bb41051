// Walks one line. Each step records its height, and the earlier step that forms its horizon. Those
// links are the convex hull of the ground passed, so no separate stack is needed.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// A line is a long chain of dependent reads, and one direction has too few lines to keep a GPU
// busy. So each row of the pass sweeps a direction of its own.
ARGS {
    ivec4 axis, backward, shear, first_line, lines, end;
    ivec2 grid;
    int first_step, end_step;
} args;
#include "masks/sweep.glsl"

INPUT(0, terrain)
layout(binding = 3, r32f) uniform image2D heights;
layout(binding = 4, r32i) uniform iimage2D hull;

void compute(ivec2 at)
{
    int end_step = min(args.end_step, args.end[at.y]);
    if (at.x >= args.lines[at.y] || args.first_step >= end_step)
        return;
    course = Course(args.axis[at.y], args.backward[at.y] != 0, args.shear[at.y], at.y);
    int line = wrap_line(args.first_line[at.y] + at.x), before = max(args.first_step - 1, 0);
    float fraction;
    int last_drift = drift(before, fraction), last_row = wrap_line(line + last_drift) - 1;
    // The hull's top two points stay in registers; most steps need no more.
    int top = NO_HORIZON, next = NO_HORIZON;
    float top_m = 0, next_m = 0;
    if (args.first_step > 0) {
        top = before;
        top_m = imageLoad(heights, record_of(top, line)).x;
        next = imageLoad(hull, record_of(top, line)).x;
        next_m = imageLoad(heights, record_of(max(next, 0), line)).x;
    }

    for (int step = args.first_step; step < end_step; step++) {
        int drifted = drift(step, fraction), row = last_row + drifted - last_drift;
        if (row < -1 || row > line_count() - 2) {
            row += row < 0 ? line_count() : -line_count();
            top = next = NO_HORIZON;
        }
        int along = course.backward ? step_count() - 1 - step : step;
        float height_m = terrain(texel_of(along, row));
        height_m += fraction * (terrain(texel_of(along, row + 1)) - height_m);

        while (next != NO_HORIZON &&
               (next_m - height_m) * (step - top) >= (top_m - height_m) * (step - next)) {
            top = next;
            top_m = next_m;
            next = imageLoad(hull, record_of(top, line)).x;
            next_m = imageLoad(heights, record_of(max(next, 0), line)).x;
        }
        imageStore(heights, record_of(step, line), vec4(height_m));
        imageStore(hull, record_of(step, line), ivec4(top));
        next = top;
        next_m = top_m;
        top = step;
        top_m = height_m;
        last_row = row;
        last_drift = drifted;
    }
}
