// The settings of one level of erosion; nodes/erosion/fluvial.c explains them.

struct Level {
    uint seed;
    int step, steps, rain_unit;
    float cut, exponent, saturation, talus, failing, creep, settling, grade, fan_m2, restoring,
        breaching, warp, roughness;
};

#ifndef MORE_ARGS
#define MORE_ARGS
#endif
ARGS { Level level; MORE_ARGS };

float cell_m2()
{
    return pass.step_m.x * pass.step_m.y;
}

// How many samples upstream one step carries the slope of a river with this catchment.
float retreat(float flow_m2, float hardness)
{
    float samples = flow_m2 / cell_m2();
    samples /= 1 + samples / level.saturation;
    return level.cut * pow(max(samples, 1e-6), level.exponent) * (1 - 0.95 * saturate(hardness));
}

// The slope at which a river can just carry its load.
float graded_slope(float flow_m2, float relief)
{
    // A trickle has no load and a large river carries it with ease; the streams between build fans.
    float size = flow_m2 / level.fan_m2;
    return relief * (1e-4 + level.grade * (0.25 + 11 * size * pow(1 + size, -1.75)));
}
