/* Making do with less memory than the budget, when other programs hold the rest. */
#pragma once

#include "gpu/gpu.h"

/* Lowers the budget to below what the driver last refused. False once it can go no lower. */
bool tarn_gpu_lower_budget(TarnGpu *gpu);

/* Puts it back to what was asked for. False if it was not lowered. */
bool tarn_gpu_restore_budget(TarnGpu *gpu);

/* Gives the driver back the memory that no image or buffer holds, even after a failure. */
void tarn_gpu_trim(TarnGpu *gpu);
