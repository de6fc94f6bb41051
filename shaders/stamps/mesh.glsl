// A mesh is a tree of boxes. Each has a middle, a half size, the words to skip in order to pass it,
// and a count of triangles, which follow it.

// Of two places on an outline that are about as near, the higher wins: a wall's top, not its foot.
const float FAVOUR = 0.02;

vec3 vector_at(uint word)
{
    return vec3(number_at(word), number_at(word + 1), number_at(word + 2));
}

// x is the distance in plan from the origin, and y the height there.
vec2 nearest_on_edge(vec3 a, vec3 b)
{
    vec2 along = b.xy - a.xy;
    float squared = dot(along, along);
    float t = squared > 1e-10 ? saturate(-dot(a.xy, along) / squared) : float(b.z > a.z);
    return vec2(length(a.xy + along * t), lerp(a.z, b.z, t));
}

vec2 better(vec2 best, vec2 other, float reach_m)
{
    other.x = other.x <= SNAP_M ? 0 : other.x;
    bool wins = (best.x == 0) != (other.x == 0)
                    ? other.x == 0
                    : other.x - FAVOUR * other.y < best.x - FAVOUR * best.y;
    return wins && other.x <= reach_m ? other : best;
}

float cross_in_plan(vec3 a, vec3 b)
{
    return a.x * b.y - a.y * b.x;
}

vec2 try_triangle(vec2 best, vec3 a, vec3 b, vec3 c, float reach_m)
{
    vec3 shares = vec3(cross_in_plan(b, c - b), cross_in_plan(c, a - c), cross_in_plan(a, b - a));
    float area = shares.x + shares.y + shares.z;
    if (abs(area) > 1e-8 && all(greaterThanEqual(shares * area, vec3(0)))) {
        float height = a.z + (shares.y * (b.z - a.z) + shares.z * (c.z - a.z)) / area;
        return better(best, vec2(0, height), reach_m);
    }
    best = better(best, nearest_on_edge(a, b), reach_m);
    best = better(best, nearest_on_edge(b, c), reach_m);
    return better(best, nearest_on_edge(c, a), reach_m);
}

// With side -1 it finds the underside.
Hit hit_mesh(Brush brush, vec2 place, float reach_m, float side)
{
    mat3 to = transpose(mat3(brush.east.xyz, brush.north.xyz, side * brush.up.xyz));
    mat3 spread = mat3(abs(to[0]), abs(to[1]), abs(to[2]));
    vec3 origin = vec3(brush.east.w - place.x, brush.north.w - place.y, 0);
    vec2 best = vec2(FAR, 0);
    uint word = brush.source, end = word + words[word + 6];
    while (word < end) {
        // Down to the next leaf that may hold something better.
        uint first = 0, triangles = 0;
        while (word < end && triangles == 0) {
            vec3 middle = to * vector_at(word) + origin, half_size = spread * vector_at(word + 3);
            vec2 hope = vec2(length(max(abs(middle.xy) - half_size.xy - SNAP_M, 0)),
                             middle.z + half_size.z + SNAP_M);
            bool enters = better(best, hope, reach_m) != best;
            first = word + 8;
            triangles = enters ? words[word + 7] : 0;
            word += enters && triangles == 0 ? 8 : words[word + 6];
        }
        for (; triangles > 0; triangles--, first += 9)
            best = try_triangle(best, to * vector_at(first) + origin,
                                to * vector_at(first + 3) + origin,
                                to * vector_at(first + 6) + origin, reach_m);
    }
    float height_m = brush.up.w + side * best.y;
    float relief = (height_m - brush.foot_m) / max(brush.top_m - brush.foot_m, 1e-6);
    return Hit(best.x, height_m, saturate(relief), 1);
}
