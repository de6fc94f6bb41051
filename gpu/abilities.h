/* What Vulkan leaves to each device. Tarn's own kernels need none of it, but a user's may. */
#pragma once

#include "gpu/gpu.h"

/* Whether the code computes with doubles and the device cannot. A driver may crash on such code. */
bool tarn_gpu_lacks_doubles_for(const TarnGpu *gpu, GBytes *spirv);
