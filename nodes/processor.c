#include "nodes/processor.h"

static bool kernels_forced;

bool tarn_run_prefers_processor(const TarnRun *run)
{
    return tarn_gpu_info(run->gpu)->software && !kernels_forced;
}

void tarn_force_kernels(bool forced)
{
    kernels_forced = forced;
}
