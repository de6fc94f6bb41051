uniform sampler2D surface, fine_surface, fine_paint, current;
uniform float contour_m;
in vec3 point;
in float wall;
out vec4 result;

#ifdef FINE
#define LOOK_UP(coarse, fine, place) \
    mix(look_up(coarse, place), look_up(fine, fine_place(place)), fineness(place))
#else
#define LOOK_UP(coarse, fine, place) look_up(coarse, place)
#endif

// Grass, rock and snow for land that has no colour of its own. Only high relief reaches the snow.
vec3 automatic_colour(float z, float slope, float hollow, float sky, vec4 patches, vec4 specks)
{
    float base = max(range_m.x, sea_level_m), relief = max(range_m.y - base, 1.0);
    float up =
        (z - base) / max(relief, 1150.0) + 0.10 * (patches.x - 0.5) + 0.05 * (specks.x - 0.5);
    vec3 grass = mix(vec3(0.068, 0.105, 0.028), vec3(0.150, 0.140, 0.052),
                     clamp(up * 1.3 + 0.6 * (patches.y - 0.5), 0.0, 1.0));
    float wooded = smoothstep(0.1, 0.3, slope) * fading(0.25, 0.5, up) *
                   smoothstep(0.3, 0.6, specks.y + 0.6 * (0.85 - sky) + hollow);
    vec3 colour = mix(grass, vec3(0.020, 0.042, 0.017), 0.85 * wooded);
    vec3 rock =
        mix(vec3(0.085, 0.078, 0.070), vec3(0.205, 0.190, 0.170), specks.z * 0.6 + patches.z * 0.4);
    float bare = slope + 0.85 * up - 0.7 * hollow + 0.25 * (specks.w - 0.5);
    colour = mix(colour, rock, smoothstep(1.1, 1.45, bare));
    float snow = smoothstep(0.64, 0.70, up + 0.3 * hollow - 0.16 * max(slope - 0.55, 0.0));
    colour = mix(colour, vec3(0.80, 0.82, 0.86), snow);
    float beach = has_sea() ? fading(0.0, 0.007 * relief + 1.0, z - sea_level_m) *
                                  fading(0.3, 0.7, slope)
                            : 0.0;
    return mix(colour, SAND_COLOUR, beach);
}

float contour(float z, float interval, float width)
{
    float pixels = abs(fract(z / interval - 0.5) - 0.5) * interval / max(fwidth(z), 1e-6);
    return clamp(width - pixels, 0.0, 1.0) * clamp(interval / fwidth(z) / 3.0 - 0.6, 0.0, 1.0);
}

// Four looks round off the steps that a slanting bank would have. Software skips a loop, where it
// would run both sides of a branch.
float water_depth_m(vec2 place)
{
    vec2 reach = vec2(0.35), cell = 1.0 / vec2(textureSize(water, 0) - 1);
    float total = 0.0;
    for (int i = 0; i < 4 * int(has.z); i++, reach = vec2(-reach.y, reach.x))
        total += between_samples(water, place + reach * cell);
    return total / 4.0;
}

#ifdef SHADOWED
// Where trees are drawn, they shade the ground. As they thin out with distance it takes their
// colour, the more so at a slant, where their sides hide the gaps.
vec2 under_canopy(vec2 lit, vec3 normal, inout vec3 colour)
{
    vec2 place = place_of(point.xy);
    vec4 over = canopy_at(place);
    float sunward = canopy_at(place_of(point.xy + sun.xy * canopy_m.x / max(sun.z, 0.25))).a;
    float far =
        look == NATURAL ? smoothstep(0.15, 0.6, distance(point, eye) / max(canopy_m.y, 1.0)) : 0.0;
    float facing = clamp(dot(normalize(eye - point), normal), 0.15, 1.0);
    float cover =
        far * (1.0 - pow(1.0 - 0.99 * over.a, 1.0 + 1.3 * sqrt(1.0 - facing * facing) / facing));
    colour *= 1.0 - 0.5 * cover * sunward; // the gaps lie in shade
    float crowns = texture(grain, point.xy / (200.0 * canopy_m.x + 1.0)).x;
    colour = mix(colour, linear(over.rgb / max(over.a, 0.004)) * (0.45 + 0.7 * crowns), cover);
    float open =
        mix(past_instances(point, 1.0 - 0.8 * sunward), 1.0 - 0.7 * sunward + 0.4 * over.a, cover);
    return lit * vec2(min(open, 1.0), (0.85 + 0.15 * open) * (1.0 - 0.3 * over.a));
}
#endif

void main()
{
    vec2 place = place_of(point.xy);
    vec3 shape = LOOK_UP(surface, fine_surface, place).xyz;
    vec2 lit = has.y > 0.0 ? look_up(light, place).xy : vec2(1.0);
    vec3 normal = normalize(vec3(-shape.xy, 1.0));
    bool exact = has_sea() || has.z > 0.0 || look == CONTOURS;
    float z = exact ? ground_m(place) : point.z;

    vec4 painted = has.x > 0.0 && (look != CLAY || has.x > 1.0) ? LOOK_UP(paint, fine_paint, place)
                                                                : vec4(0.0);
    vec3 colour = look == CLAY ? CLAY_COLOUR : vec3(0.50, 0.48, 0.42);
    if ((look == NATURAL || look == COLOUR) && painted.a < 1.0) {
        vec4 specks = texture(grain, NEXT * point.xy / (0.9 * span_m()));
        colour = automatic_colour(z, length(shape.xy), clamp(shape.z, -0.4, 0.4), lit.y,
                                  texture(grain, point.xy / (11.0 * span_m())), specks);
    }
    colour = mix(colour, linear(painted.rgb), painted.a);
    float shine = 0.0;
#ifdef TEXTURED
    vec3 dx = dFdx(point), dy = dFdy(point);
    float shown = fading(0.5 * detail_m, detail_m, sqrt(length(dx) * length(dy)));
    for (int once = 0; once < int(ceil(shown)); once++) { // a loop, which software skips
        Detail detail = blend_materials(point, normal, colour, dx, dy);
        colour = min(colour * mix(vec3(1.0), detail.tone, shown), 0.95);
        normal = normalize(normal - shown * (detail.slope - normal * dot(normal, detail.slope)));
        shine = shown * gloss(normal, normalize(eye - point), detail.roughness);
    }
#endif
    if (look == CONTOURS)
        colour = mix(colour, vec3(0.16, 0.05, 0.015),
                     max(0.6 * contour(z, contour_m, 0.9), contour(z, 5.0 * contour_m, 1.3)));

    if (wall > 1e-4) {
        float beds = texture(grain, vec2(0.5, point.z / span_m())).x;
        result = on_screen(through_air(
            vec3(0.052, 0.044, 0.038) * (0.8 + 0.4 * beds) * (1.0 - 0.6 * wall), point));
        return;
    }
    if (look == COLOUR) {
        result = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
        return;
    }
    // A heat map or a contour map must stay readable in the shade.
    bool chart = has.x > 1.0 || look == CONTOURS;
#ifdef SHADOWED
    lit = under_canopy(lit, normal, colour);
#endif
    colour *= chart ? vec3(0.35 * lit.y + 0.2 + 0.8 * max(dot(normal, sun), 0.0) * lit.x)
                    : daylight(normal, lit);
    colour += shine * lit.x * sunlight();

    float depth_m = has_sea() ? sea_level_m - z : 0.0;
    vec2 inland = min(place, 1.0 - place);
    float edge = chart ? 0.0 : fading(0.0, 0.02, min(inland.x, inland.y));
    edge *= clamp(depth_m, 0.0, 1.0);
    for (int once = 0; once < int(ceil(edge)); once++)
        colour = mix(colour, bed_at_edge(place), edge);
    vec2 velocity = has.w > 0.0 ? (look_up(current, place).xy - 128.0 / 255.0) * 8.0 : vec2(0.0);
    if (has.z > 0.0) // fresh water is murkier than the sea, or a stream would not show
        depth_m = max(depth_m, 14.0 * sqrt(max(water_depth_m(place), 0.0)) - 2.0);
    if (exact && !chart && depth_m > 0.0)
        colour = under_water(colour, depth_m, point, velocity,
                             has.z > 0.0 ? mix(lit.x, 1.0, min(depth_m / 20.0, 1.0)) : lit.x);
    result = on_screen(chart ? colour : through_air(colour, point));
}
