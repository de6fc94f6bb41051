/* Vulkan compute behind a small interface. A TarnGpu and all that it makes belong to one thread.
 *
 * Commands are recorded in order, with a barrier between each two, and leave in short submissions.
 * A failure of the device is sticky: later commands do nothing, and tarn_gpu_wait reports it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TARN_GPU_ERROR (tarn_gpu_error_quark())
GQuark tarn_gpu_error_quark(void);

typedef enum {
    TARN_GPU_ERROR_NO_DEVICE,
    TARN_GPU_ERROR_MEMORY,
    TARN_GPU_ERROR_LOST,
    TARN_GPU_ERROR_FAILED,
} TarnGpuError;

enum {
    TARN_GPU_MAX_IMAGES = 16,
    TARN_GPU_MAX_BUFFERS = 8,
    TARN_GPU_MAX_PUSH_BYTES = 128,
    TARN_GPU_MAX_UNIFORM_BYTES = 4096,
};

typedef struct TarnGpu TarnGpu;
typedef struct TarnImage TarnImage;
typedef struct TarnBuffer TarnBuffer;

typedef struct {
    char name[256];
    char driver[512];
    const char *kind; /* "discrete", "integrated", "virtual" or "software" */
    bool software;
    bool usable; /* meets Tarn's needs */
    uint64_t memory_bytes;
    int max_image_side;
} TarnGpuInfo;

typedef struct {
    const char *device;    /* an index or part of a name; NULL takes TARN_DEVICE, else the best */
    uint64_t budget_bytes; /* 0 takes a share of the device's memory */
} TarnGpuOptions;

/* An array of TarnGpuInfo, best first. */
GArray *tarn_gpu_list(GError **error);

/* With TARN_VALIDATE set in the environment, the validation layer runs and its errors abort. */
TarnGpu *tarn_gpu_new(const TarnGpuOptions *options, GError **error);
void tarn_gpu_free(TarnGpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnGpu, tarn_gpu_free)

const TarnGpuInfo *tarn_gpu_info(const TarnGpu *gpu);
uint64_t tarn_gpu_budget_bytes(const TarnGpu *gpu);
uint64_t tarn_gpu_used_bytes(const TarnGpu *gpu);
uint64_t tarn_gpu_peak_bytes(const TarnGpu *gpu);

/* Images and buffers. Either may be freed as soon as its last command is recorded. */

typedef enum { TARN_IMAGE_FLOAT, TARN_IMAGE_INT } TarnImageFormat;

typedef struct {
    int x, y, width, height;
} TarnRect;

TarnImage *tarn_image_new(TarnGpu *gpu, int width, int height, TarnImageFormat format,
                          GError **error);
TarnImage *tarn_image_ref(TarnImage *image);
void tarn_image_unref(TarnImage *image);
bool tarn_image_is_shared(const TarnImage *image);

TarnBuffer *tarn_buffer_new(TarnGpu *gpu, size_t bytes, GError **error);
void tarn_buffer_free(TarnBuffer *buffer);

/* Transfers. Strides count samples. An upload has read its source when it returns; a download has
 * filled its destination once tarn_gpu_wait returns. */

void tarn_image_clear(TarnImage *image, float value);
void tarn_image_copy(TarnImage *from, TarnRect part, TarnImage *to, int to_x, int to_y);
void tarn_image_upload(TarnImage *image, TarnRect part, const void *samples, size_t stride);
void tarn_image_download(TarnImage *image, TarnRect part, void *samples, size_t stride);
void tarn_buffer_upload(TarnBuffer *buffer, const void *data, size_t bytes);

/* Kernels. */

typedef struct {
    const void *data;
    size_t size;
} TarnBytes;

typedef struct {
    const char *kernel;    /* a path below shaders/, without its ending; a static string */
    TarnBytes uniforms[2]; /* bindings 0 and 1 */
    TarnBytes push;
    TarnImage *images[TARN_GPU_MAX_IMAGES];    /* from binding 2, up to the first NULL */
    TarnBuffer *buffers[TARN_GPU_MAX_BUFFERS]; /* from binding 18, likewise */
    uint32_t groups[2];
    double work; /* in samples copied; paces the submissions */
} TarnDispatch;

void tarn_gpu_dispatch(TarnGpu *gpu, const TarnDispatch *dispatch);

/* Makes a kernel that was compiled at run time known by a name, which must stand for its code. Call
 * it before each use, since only the latest few are kept. */
void tarn_gpu_define_kernel(TarnGpu *gpu, const char *name, GBytes *spirv);

/* How much work fits one short submission, learnt from the last ones. */
double tarn_gpu_slice_work(const TarnGpu *gpu);

/* Adds the device time of later commands to *meter_ms, which must live until the next wait. */
void tarn_gpu_set_meter(TarnGpu *gpu, double *meter_ms);

/* Submits what is recorded and waits for it. */
bool tarn_gpu_wait(TarnGpu *gpu, GError **error);
bool tarn_gpu_has_failed(const TarnGpu *gpu);

/* Behaves from now on as a lost device does, so that recovery can be tested. */
void tarn_gpu_simulate_loss(TarnGpu *gpu);
