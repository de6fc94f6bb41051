#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"
#include "erosion/gully.glsl"

// Cuts one octave: a V around each line from site to site. Where two meet they leave a sharp rib.

const float HALF_WIDTH = 0.65; // in cells; as wide as 4 × 4 sites allow
const float MEAN_CUT = 0.34;    // as a share of the most that gullies could cut around a place

ARGS { Octave octave; bool at_sites; uint site_seed; float crease; } args;
INPUT(0, height)
INPUT(1, creases)
INPUT(2, gullies)
OUTPUT(3, result)
OUTPUT(4, creased)

void compute(ivec2 at)
{
    ivec2 lattice = args.octave.lattice;
    uint seed = args.octave.seed;
    uvec2 steps = uvec2(pass.grid - 1), scaled = uvec2(at) * uvec2(lattice - 1);
    ivec2 base = ivec2(scaled / steps);
    vec2 place = (vec2(scaled % steps) +
                  (args.at_sites ? site_offset(at, args.site_seed) * vec2(lattice - 1) : vec2(0))) /
                 vec2(steps);
    vec2 winding = NEXT_OCTAVE * (vec2(base) + place) * 1.2;
    place += 0.2 * vec2(value_noise(winding, vec2(0), seed + 1u).x,
                        value_noise(winding + 0.5, vec2(0), seed + 2u).x);
    base += ivec2(floor(place));
    place = fract(place);

    float cut = 0;
    vec2 usual = vec2(0, 1e-9);
    for (int i = 0; i < 16; i++) {
        ivec2 cell = ivec2(i % 4, i / 4) - 1, site = base + cell;
        int gully = int(gullies(site));
        ivec2 onward = gully_way(gully) < PIT ? toward(gully_way(gully)) : ivec2(0);
        vec3 shares = gully_shares(gully);
        vec2 offset = site_offset(site, seed);
        vec2 from = place - vec2(cell);
        vec2 run = vec2(onward) + site_offset(site + onward, seed) - offset;
        float nearness = max(1 - dot(from, from) / 4, 0);
        usual += nearness * nearness * vec2(shares.z, 1);
        from -= offset;
        float t = saturate(dot(from, run) / max(dot(run, run), 1e-9));
        cut = max(cut, mix(shares.x, shares.y, t) * (1 - length(from - t * run) / HALF_WIDTH));
    }
    // Ribs and crests rise as the gullies sink, so that a preview stands as high as a build.
    float rise = MEAN_CUT * usual.x / usual.y - cut;
    put_result(at, height(at) + args.octave.depth_m * rise);
    put_creased(at, creases(at) - args.crease * rise);
}
