// One behaviour of one object. The lists follow core/objects/columns.h.

const uint BOX = 0, RAMP = 1, STEPS = 2, RIDGE = 3, PYRAMID = 4, CYLINDER = 5, CONE = 6, DOME = 7,
           MOUND = 8, RING = 9, RIPPLES = 10, MESH = 11, RELIEF = 12;
const uint MAX = 1, SMOOTH_MAX = 2, MIN = 3, SMOOTH_MIN = 4, CARVE = 5, REPLACE = 6, ADD = 7;
const uint HEIGHT = 0, RISE = 1, VALUE = 2, PATTERN = 3;

const float SNAP_M = 1.0 / 1024; // a sample this near an outline is inside it
const float FAR = 1e30;

struct Brush {
    ivec4 rect;
    vec4 east, north, up; // from the source to metres; east and north count from the anchor
    ivec2 anchor;
    uint source;
    uint flags; // a byte each: the shape, what it writes, how it combines, and "only exposed"
    float falloff_m, softness, fade, coverage;
    float value, origin_m, foot_m, top_m;
};

// The surface above a sample; or, from outside, the nearest place on its outline.
struct Hit {
    float away_m, height_m;
    float relief; // from 0 at its foot to 1 at its top
    float weight;
};

BUFFER(2, uint, words)

float number_at(uint word)
{
    return uintBitsToFloat(words[word]);
}
