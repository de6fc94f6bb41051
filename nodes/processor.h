/* On a software device, plain C beats some kernels by far, and stands in for them. */
#pragma once

#include "core/eval/stage.h"

bool tarn_run_prefers_processor(const TarnRun *run);

/* For the tests that hold the two ways equal. */
void tarn_force_kernels(bool forced);
