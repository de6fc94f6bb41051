// One step: the slope drives more rock across a sample's east and south faces, and friction takes
// back a fixed amount. They balance at the talus angle, or with nothing carried at all. What has
// crossed a face is held as the height that it makes on one sample. Returns what is added to start.
vec2 slump_step(vec2 fall, vec2 start, vec2 ahead, float tangent, float reach_m)
{
    float pace_m2 = 0.25 / dot(1 / pass.step_m, 1 / pass.step_m); // the most that is stable
    vec2 driven = ahead + pace_m2 * fall / pass.step_m;
    float viscous = pace_m2 / (reach_m * reach_m);
    float held = (pace_m2 * tangent / max(length((start + driven) * pass.step_m), 1e-20) + viscous) / (1 + viscous);
    return held < 1 ? driven - held * (start + driven) : -start;
}
