// What the shallow-water kernels share; nodes/water/shallow.c runs them.

ARGS { int step, steps; bool settled; float step_s, roughness, counts_per_m3_s; } args;

const float UNITS_PER_M = 1048576; // of depth; a step of light rain is a few
const int MOST_UNITS = 1 << 29;    // so that a sample's 8 inflows cannot overflow it

float cell_m2()
{
    return pass.step_m.x * pass.step_m.y;
}

// Water leaves at the world's edge and in the sea.
bool is_sink(ivec2 at, float bed_m)
{
    return is_on_edge(at) || bed_m < pass.sea_level_m;
}

// A sample owns the pipes to its neighbours 0 to 3: east, south-east, south and south-west. Each
// holds the depth that it moved in the last step. This declares them in slots 0 to 3, to be read.
#define PIPES \
    INT_INPUT(0, pipe_0) INT_INPUT(1, pipe_1) INT_INPUT(2, pipe_2) INT_INPUT(3, pipe_3) \
    ivec4 own_pipes(ivec2 at) { return ivec4(pipe_0(at), pipe_1(at), pipe_2(at), pipe_3(at)); } \
    ivec4 arriving_pipes(ivec2 at) \
    { \
        return ivec4(pipe_0(at - ivec2(1, 0)), pipe_1(at - ivec2(1, 1)), pipe_2(at - ivec2(0, 1)), \
                     pipe_3(at - ivec2(-1, 1))) * \
               ivec4(at.x > 0, at.x > 0 && at.y > 0, at.y > 0, \
                     at.x < pass.grid.x - 1 && at.y > 0); \
    }

// The volume per metre of width that a step carried east and north through a sample.
vec2 carried_m2(ivec4 own, ivec4 arriving)
{
    vec4 through = vec4(own + arriving) / (2 * UNITS_PER_M);
    return vec2(through.x + through.y - through.w, -through.y - through.z - through.w) *
           pass.step_m;
}
