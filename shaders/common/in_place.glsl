// Fields that a kernel both reads and writes. It may touch only its own sample of them.

#define IN_PLACE(slot, name) \
    layout(binding = 2 + slot, r32f) uniform image2D name##_image; \
    float name(ivec2 at) { return imageLoad(name##_image, at - pass.views[slot].xy).x; } \
    void put_##name(ivec2 at, float value) \
    { imageStore(name##_image, at - pass.views[slot].xy, vec4(value)); }
#define INT_IN_PLACE(slot, name) \
    layout(binding = 2 + slot, r32i) uniform iimage2D name##_image; \
    int name(ivec2 at) { return imageLoad(name##_image, at - pass.views[slot].xy).x; } \
    void put_##name(ivec2 at, int value) \
    { imageStore(name##_image, at - pass.views[slot].xy, ivec4(value)); }
