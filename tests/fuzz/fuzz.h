/* Targets for libFuzzer, which scripts/fuzz runs. One program holds them all. */
#pragma once

#include "core/graph/graph.h"

typedef enum {
    FUZZ_BYTES,
    FUZZ_JSON,    /* most mutations keep it well formed */
    FUZZ_OFFSETS, /* it points into itself, so most mutations keep its length */
} FuzzInput;

typedef struct {
    const char *name;
    FuzzInput input;
    void (*make_seeds)(void);
    void (*run)(const char *data, size_t size); /* a zero follows the data */
} FuzzTarget;

/* Each list ends with a zeroed one. */
extern const FuzzTarget fuzz_project_targets[], fuzz_part_targets[], fuzz_raster_targets[],
    fuzz_shape_targets[];

void fuzz_seed(const void *data, size_t size);
void fuzz_seed_text(const char *text);
void fuzz_seed_file(const char *path);

/* A file in the run's own folder. The path is interned. */
const char *fuzz_path(const char *name);
const char *fuzz_write(const char *name, const void *data, size_t size);

/* Does to a sealed graph all that opening it does, short of the device. */
void fuzz_open(const TarnGraph *graph);

/* Makes a project of a file, as a drop on the window does, and opens that. */
void fuzz_import(const char *path);

/* Changes one value somewhere in JSON text. Returns the new size, or 0 if it cannot. */
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t room, GRand *random);
