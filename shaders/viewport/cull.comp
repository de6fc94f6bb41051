// A group for each cluster in view, and an invocation for each of its instances. See cull.c.

layout(local_size_x = 256) in;

struct Row { vec4 at, rotation, scale, tint; }; // the tint's w is its rank
struct Job { uint first, count, batch, levels; float least_pixels, spread, shrink, unused; };

layout(binding = 0, std430) readonly buffer Rows { Row rows[]; };
layout(binding = 1, std430) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2, std430) readonly buffer Jobs { Job jobs[]; };
// A batch is its first row, its first command and how many commands it has. A command is five
// words, of which the second counts instances.
layout(binding = 3, std430) readonly buffer Batches { uvec4 batches[]; };
layout(binding = 4, std430) buffer Commands { uint commands[]; };
layout(binding = 5, std430) writeonly buffer Kept { Row kept[]; };

uniform vec4 planes[6];
uniform vec3 origin;
uniform vec2 lens; // pixels a metre, and 1 if it is parallel
uniform uint first_job;
uniform vec2 world_m; // 0 if the terrain hides nothing
layout(binding = 0) uniform highp sampler2D heights;

const float FIRST_LEVEL_PIXELS = 96.0; // as in levels.c

// Whether the ground rises well above the line of sight to a sphere's top. The margin covers its
// sides, and the terrain's mesh, which is coarser than its samples.
bool is_behind_hill(vec4 sphere)
{
    vec2 last = vec2(textureSize(heights, 0) - 1);
    vec3 top = sphere.xyz + vec3(0.0, 0.0, sphere.w);
    for (float i = 0.5; i < 16.0 && world_m.x > 0.0; i++) {
        float along = smoothstep(0.0, 16.0, i);
        vec3 point = origin + along * top;
        vec2 place = point.xy / world_m;
        float margin = along * (sphere.w + 0.01 * length(top)) + 1.5 * world_m.x / last.x;
        if (place == clamp(place, 0.0, 1.0) &&
            texelFetch(heights, ivec2(vec2(place.x, 1.0 - place.y) * last + 0.5), 0).x >
                point.z + margin)
            return true;
    }
    return false;
}

void main()
{
    Job job = jobs[first_job + gl_WorkGroupID.x];
    if (gl_LocalInvocationIndex >= job.count)
        return;
    uint index = job.first + gl_LocalInvocationIndex;
    vec4 sphere = spheres[index] - vec4(origin, 0.0);
    for (int i = 0; i < 6; i++)
        if (dot(planes[i].xyz, sphere.xyz) + planes[i].w < -sphere.w)
            return;
    float pixels =
        sphere.w * lens.x / (lens.y > 0.0 ? 1.0 : max(length(sphere.xyz) - sphere.w, 0.01));
    float above = pixels / (job.least_pixels * (1.0 + job.spread * rows[index].tint.w)) - 1.0;
    if (above < 0.0 || is_behind_hill(sphere))
        return;

    Row row = rows[index];
    row.at.xyz -= origin;
    if (job.spread > 0.0)
        row.scale.xyz *= min(0.3 + 6.0 * above, 1.0);
    float level = floor(log2(FIRST_LEVEL_PIXELS * job.shrink / pixels)) + 1.0;
    uvec4 batch =
        batches[job.batch + uint(clamp(level, float(job.levels & 255u), float(job.levels >> 8)))];
    kept[batch.x + atomicAdd(commands[5u * batch.y + 1u], 1u)] = row;
    for (uint part = 1u; part < batch.z; part++)
        atomicAdd(commands[5u * (batch.y + part) + 1u], 1u);
}
