#pragma once

#include "core/eval/stage.h"

/* The slope node's stage: from a terrain, the mask and the degrees. */
void tarn_run_steepness(TarnRun *run);
