#undef _FILE_OFFSET_BITS /* which would rename the functions that this file defines */
#undef _FORTIFY_SOURCE

#include "tests/safety/mishaps.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static Mishaps none;
Mishaps *mishaps = &none;

void mishaps_attach(const char *path)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || ftruncate(descriptor, sizeof *mishaps) != 0)
        abort();
    mishaps = mmap(NULL, sizeof *mishaps, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
}

__attribute__((constructor)) static void attach_at_start(void)
{
    const char *path = getenv(MISHAPS_VARIABLE);
    if (path)
        mishaps_attach(path);
}

/* Files. */

static bool is_watched(const char *path)
{
    size_t length = strlen(mishaps->folder);
    char here[PATH_MAX] = "";
    char whole[2 * PATH_MAX];
    if (!length || (*path != '/' && !getcwd(here, sizeof here)))
        return false;
    snprintf(whole, sizeof whole, "%s%s%s", here, *here ? "/" : "", path);
    return strncmp(whole, mishaps->folder, length) == 0 && (!whole[length] || whole[length] == '/');
}

static bool is_watched_descriptor(int descriptor)
{
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return *mishaps->folder && readlink(link, path, sizeof path - 1) > 0 && *path == '/' &&
           is_watched(path);
}

static bool is_fatal_moment(void)
{
    return ++mishaps->moments == mishaps->kill_at;
}

static void pass_moment(bool watched)
{
    if (watched && is_fatal_moment())
        raise(SIGKILL);
}

static bool is_full(void)
{
    return mishaps->full_from && mishaps->moments >= mishaps->full_from;
}

static ssize_t put(int descriptor, const void *data, size_t size, off64_t offset)
{
    return offset < 0 ? REAL(write)(descriptor, data, size)
                      : REAL(pwrite64)(descriptor, data, size, offset);
}

static ssize_t put_or_fail(int descriptor, const void *data, size_t size, off64_t offset)
{
    if (!is_watched_descriptor(descriptor))
        return put(descriptor, data, size, offset);
    if (is_fatal_moment()) {
        put(descriptor, data, size / 2, offset);
        raise(SIGKILL);
    }
    if (is_full()) {
        errno = ENOSPC;
        return -1;
    }
    ssize_t written = put(descriptor, data, size, offset);
    pass_moment(true);
    return written;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t write(int descriptor, const void *data, size_t size)
{
    return put_or_fail(descriptor, data, size, -1);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset)
{
    return put_or_fail(descriptor, data, size, offset);
}

/* The C library's own writes cannot be seen. Turning the stream to /dev/full makes them fail just
 * when they would have, which may be as late as fclose. One that is also read fails at once. */
size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    bool watched = is_watched_descriptor(fileno(stream));
    if (watched && is_fatal_moment()) {
        REAL(fwrite)(data, 1, size * count / 2, stream);
        fflush(stream);
        raise(SIGKILL);
    }
    if (watched && is_full() && (fcntl(fileno(stream), F_GETFL) & O_ACCMODE) != O_WRONLY) {
        errno = ENOSPC;
        return 0;
    }
    if (watched && is_full()) {
        int full = open("/dev/full", O_RDWR | O_CLOEXEC);
        dup2(full, fileno(stream));
        close(full);
    }
    return REAL(fwrite)(data, size, count, stream);
}

int fsync(int descriptor)
{
    pass_moment(is_watched_descriptor(descriptor));
    return REAL(fsync)(descriptor);
}

int rename(const char *from, const char *to)
{
    pass_moment(is_watched(to));
    int result = REAL(rename)(from, to);
    pass_moment(result == 0 && is_watched(to));
    return result;
}

int unlink(const char *path)
{
    int result = REAL(unlink)(path);
    pass_moment(result == 0 && is_watched(path));
    return result;
}

/* The GPU. One thread uses it at a time. */

static struct {
    VkDeviceMemory memory;
    uint64_t bytes;
} held[4096];

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                          const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    uint64_t bytes = info->allocationSize;
    size_t free_place = 0;
    for (size_t i = 0; i < sizeof held / sizeof *held; i++) {
        bytes += held[i].bytes;
        free_place = held[i].bytes ? free_place : i;
    }
    if (mishaps->gpu_bytes && bytes > mishaps->gpu_bytes) {
        mishaps->gpu_refusals++;
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    VkResult result = REAL(vkAllocateMemory)(device, info, callbacks, memory);
    held[free_place].memory = *memory;
    held[free_place].bytes = result == VK_SUCCESS ? info->allocationSize : 0;
    return result;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks)
{
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        held[i].bytes = held[i].memory == memory ? 0 : held[i].bytes;
    REAL(vkFreeMemory)(device, memory, callbacks);
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features)
{
    REAL(vkGetPhysicalDeviceFeatures)(physical, features);
    features->shaderFloat64 &= !mishaps->lacks_doubles;
}

static VkFence doomed; /* of the submission that lost the device */

/* A lost device's work is never done, so whoever trusts the wait reads wrong samples. */
VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    long number = ++mishaps->submissions;
    while (mishaps->holds_gpu)
        usleep(1000);
    bool lost = number >= mishaps->lose_at && number <= mishaps->lose_until;
    doomed = lost ? fence : doomed == fence ? VK_NULL_HANDLE : doomed;
    return REAL(vkQueueSubmit)(queue, lost ? 0 : count, work, fence);
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                         uint64_t timeout)
{
    VkResult result = REAL(vkWaitForFences)(device, count, fences, all, timeout);
    return *fences == doomed && !mishaps->loses_quietly ? VK_ERROR_DEVICE_LOST : result;
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence)
{
    return fence == doomed ? VK_ERROR_DEVICE_LOST : REAL(vkGetFenceStatus)(device, fence);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
