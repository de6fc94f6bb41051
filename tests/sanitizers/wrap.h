/* scripts/sanitize has the linker send Tarn's calls of a function to its wrapper. A program that
 * makes none need not link the function, so each module keeps to its own copy of the wrapper. */
#pragma once

#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name) __attribute__((weak));                  \
    type wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name)                                         \
        __attribute__((visibility("protected")));                                                  \
    type wrap_##name(__VA_ARGS__)
