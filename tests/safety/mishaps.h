/* What goes wrong on purpose. mishaps.c stands between a program and the C and Vulkan libraries:
 * a suite links it in, and has it preloaded into the programs that it starts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It lies in a file that MISHAPS_VARIABLE names, which a suite and its programs all map. */
typedef struct {
    /* A moment is the start, the middle or the end of a call that changes a file below folder. */
    char folder[1024];
    _Atomic long moments;
    _Atomic long kill_at;   /* the moment, counted from 1; 0 is never */
    _Atomic long full_from; /* from this moment on, writes there find no space */

    _Atomic uint64_t gpu_bytes; /* all that the driver will give; 0 is no limit */
    _Atomic long gpu_refusals;
    _Atomic bool lacks_doubles;

    _Atomic long submissions;
    _Atomic bool holds_gpu;           /* they wait while this is set */
    _Atomic long lose_at, lose_until; /* the device is lost in each submission between these */
    _Atomic bool loses_quietly;       /* its waits succeed, as Vulkan allows */
} Mishaps;

#define MISHAPS_VARIABLE "TARN_TEST_MISHAPS"

void mishaps_attach(const char *path);
extern Mishaps *mishaps;
