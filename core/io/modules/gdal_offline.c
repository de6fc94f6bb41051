/* A project is data, and must not make us reach the network. But many formats can name other files,
 * and GDAL takes a URL wherever it takes a name. So its remote file systems and its HTTP client are
 * replaced by ones that refuse. Some of its drivers' libraries have clients of their own, and some
 * drivers write caches wherever a file tells them to. So files are also read on a thread that the
 * kernel lets do nothing else. */
#include "core/io/modules/gdal_module.h"

#include "core/base/confine.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <string.h>

static _Thread_local bool refused; /* during this job */
static _Thread_local bool on_the_thread;

static void *refuse_to_open(void *unused, const char *name, const char *access)
{
    refused = true;
    return NULL;
}

static int refuse_to_stat(void *unused, const char *name, VSIStatBufL *status, int flags)
{
    refused = true;
    return -1;
}

static CPLHTTPResult *refuse_to_fetch(const char *url, CSLConstList options,
                                      GDALProgressFunc progress, void *progress_data,
                                      CPLHTTPFetchWriteFunc write, void *write_data, void *unused)
{
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    if (CSLFetchNameValue(options, "CLOSE_PERSISTENT"))
        return result;
    refused = true;
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("refused");
    return result;
}

void gdal_refuse_the_network(void)
{
    static const char *const local[] = {"/vsimem/",     "/vsizip/",    "/vsigzip/", "/vsitar/",
                                        "/vsisubfile/", "/vsisparse/", NULL};
    VSIFilesystemPluginCallbacksStruct *refusal = VSIAllocFilesystemPluginCallbacksStruct();
    refusal->open = refuse_to_open;
    refusal->stat = refuse_to_stat;
    char **prefixes = VSIGetFileSystemsPrefixes();
    for (char **prefix = prefixes; *prefix; prefix++)
        if (!g_strv_contains(local, *prefix))
            VSIInstallPluginHandler(g_intern_string(*prefix), refusal);
    VSIInstallPluginHandler("/vsicurl?", refusal); /* which the list leaves out */
    CSLDestroy(prefixes);
    VSIFreeFilesystemPluginCallbacksStruct(refusal);
    CPLHTTPSetFetchCallback(refuse_to_fetch, NULL);
    OSRSetPROJEnableNetwork(FALSE);
}

typedef struct {
    GdalJob run;
    void *data;
    GError *error;
    bool succeeded;
    GAsyncQueue *done;
} Request;

static void *serve(void *requests)
{
    on_the_thread = true;
    tarn_confine_to_reading(); /* a kernel without seccomp leaves the other guards */
    for (;;) {
        Request *request = g_async_queue_pop(requests);
        refused = false;
        CPLErrorReset();
        request->succeeded = request->run(request->data, &request->error);
        if (refused) {
            g_clear_error(&request->error);
            request->succeeded = gdal_fail_as_remote(&request->error);
        }
        g_autoptr(GAsyncQueue) done = g_async_queue_ref(request->done);
        g_async_queue_push(done, request);
    }
    return NULL;
}

static void *start_thread(void *unused)
{
    GAsyncQueue *requests = g_async_queue_new();
    g_thread_unref(g_thread_new("tarn-gdal", serve, requests));
    return requests;
}

bool gdal_offline(GdalJob run, void *data, GError **error)
{
    static GOnce once = G_ONCE_INIT;
    gdal_begin();
    if (on_the_thread)
        return run(data, error);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Request request = {run, data, .done = done};
    g_async_queue_push(g_once(&once, start_thread, NULL), &request);
    g_async_queue_pop(done);
    if (request.error)
        g_propagate_error(error, request.error);
    return request.succeeded;
}

bool gdal_fail_as_remote(GError **error)
{
    return tarn_codec_fail(error, _("it refers to data on the network, which Tarn never fetches. "
                                    "Download the data, and import that"));
}
