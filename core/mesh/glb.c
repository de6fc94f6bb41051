#include "core/mesh/glb.h"

#include "core/base/value.h"

#include <errno.h>
#include <glib/gstdio.h>

struct Glb {
    const TarnNewFile *file;
    FILE *spool;
    size_t bytes, view_start;
    int failure; /* an errno value */
    struct {
        GString *text;
        guint count;
        GHashTable *shared; /* each text's index, plus one */
    } lists[GLB_LIST_COUNT];
};

FILE *tarn_stream_open(const TarnNewFile *file, GError **error)
{
    FILE *stream = g_fopen(file->temporary, "w+b");
    if (!stream)
        tarn_fail_to_write(error, file->path, errno);
    return stream;
}

bool tarn_stream_close(FILE *stream, const TarnNewFile *file, GError **error)
{
    bool failed = ferror(stream);
    failed |= fclose(stream) != 0;
    return !failed || tarn_fail_to_write(error, file->path, errno ? errno : EIO);
}

FILE *tarn_spool_new(const TarnNewFile *file, GError **error)
{
    g_autoptr(TarnNewFile) sibling = tarn_new_file_begin(file->path, error);
    return sibling ? tarn_stream_open(sibling, error) : NULL;
}

Glb *glb_new(const TarnNewFile *file, GError **error)
{
    FILE *spool = tarn_spool_new(file, error);
    if (!spool)
        return NULL;
    Glb *glb = g_new(Glb, 1);
    *glb = (Glb){file, spool};
    for (int i = 0; i < GLB_LIST_COUNT; i++) {
        glb->lists[i].text = g_string_new(NULL);
        glb->lists[i].shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    return glb;
}

void glb_free(Glb *glb)
{
    for (int i = 0; i < GLB_LIST_COUNT; i++) {
        g_string_free(glb->lists[i].text, TRUE);
        g_hash_table_unref(glb->lists[i].shared);
    }
    fclose(glb->spool);
    g_free(glb);
}

guint glb_add(Glb *glb, GlbList list, const char *format, ...)
{
    if (glb->lists[list].count)
        g_string_append_c(glb->lists[list].text, ',');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(glb->lists[list].text, format, arguments);
    va_end(arguments);
    return glb->lists[list].count++;
}

guint glb_share(Glb *glb, GlbList list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(glb->lists[list].shared, text));
    if (!known) {
        known = glb_add(glb, list, "%s", text) + 1;
        g_hash_table_insert(glb->lists[list].shared, g_steal_pointer(&text),
                            GUINT_TO_POINTER(known));
    }
    return known - 1;
}

void glb_write(Glb *glb, const void *data, size_t bytes)
{
    if (fwrite(data, 1, bytes, glb->spool) != bytes && !glb->failure)
        glb->failure = errno;
    glb->bytes += bytes;
}

/* Returns an errno value. */
static int copy_spool(FILE *spool, FILE *to)
{
    char buffer[1 << 16];
    if (fseek(spool, 0, SEEK_SET) != 0)
        return errno;
    for (size_t count = 0; (count = fread(buffer, 1, sizeof buffer, spool));)
        if (fwrite(buffer, 1, count, to) != count)
            return errno;
    return ferror(spool) ? ENOSPC : 0;
}

void glb_write_spool(Glb *glb, FILE *spool)
{
    glb->bytes += (size_t)ftell(spool);
    if (!glb->failure)
        glb->failure = copy_spool(spool, glb->spool);
}

guint glb_end_view(Glb *glb, size_t stride, int target)
{
    g_autoptr(GString) more = g_string_new(NULL);
    if (stride)
        g_string_append_printf(more, ",\"byteStride\":%zu", stride);
    if (target)
        g_string_append_printf(more, ",\"target\":%d", target);
    guint view = glb_add(glb, GLB_VIEWS, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu%s}",
                         glb->view_start, glb->bytes - glb->view_start, more->str);
    glb_write(glb, "\0\0\0", -glb->bytes % 4);
    glb->view_start = glb->bytes;
    return view;
}

guint glb_add_accessor(Glb *glb, const GlbAccessor *accessor)
{
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    const float *low = accessor->low;
    const float *high = accessor->high;
    g_autofree char *bounds =
        low ? g_strdup_printf(",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", low[0],
                              low[1], low[2], high[0], high[1], high[2])
            : NULL;
    return glb_add(glb, GLB_ACCESSORS,
                   "{\"bufferView\":%u,\"byteOffset\":%zu,\"count\":%zu,\"componentType\":%d,"
                   "\"type\":\"%s\"%s%s}",
                   accessor->view, accessor->offset, accessor->count, accessor->component,
                   types[accessor->width % 16], accessor->normalised ? ",\"normalized\":true" : "",
                   bounds ? bounds : "");
}

guint glb_add_array(Glb *glb, const void *data, GlbAccessor accessor, int target)
{
    size_t size = accessor.component == GLB_BYTE ? 1 : accessor.component == GLB_SHORT ? 2 : 4;
    glb_write(glb, data, accessor.count * (size_t)accessor.width * size);
    accessor.view = glb_end_view(glb, 0, target);
    return glb_add_accessor(glb, &accessor);
}

char *glb_quote(const char *text)
{
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_take_string(g_utf8_make_valid(text ? text : "", -1)));
    return tarn_json_print(value);
}

static GString *describe(const Glb *glb)
{
    static const char *const keys[] = {[GLB_EXTENSIONS] = "extensionsUsed",
                                       [GLB_NODES] = "nodes",
                                       [GLB_MESHES] = "meshes",
                                       [GLB_SKINS] = "skins",
                                       [GLB_MATERIALS] = "materials",
                                       [GLB_TEXTURES] = "textures",
                                       [GLB_SAMPLERS] = "samplers",
                                       [GLB_IMAGES] = "images",
                                       [GLB_ACCESSORS] = "accessors",
                                       [GLB_VIEWS] = "bufferViews"};
    GString *json = g_string_new("{\"asset\":{\"version\":\"2.0\",\"generator\":\"Tarn\"}");
    g_string_append(json, ",\"scene\":0,\"scenes\":[{");
    if (glb->lists[GLB_ROOTS].count)
        g_string_append_printf(json, "\"nodes\":[%s]", glb->lists[GLB_ROOTS].text->str);
    g_string_append(json, "}]");
    if (glb->lists[GLB_EXTENSIONS].count)
        g_string_append_printf(json, ",\"extensionsRequired\":[%s]",
                               glb->lists[GLB_EXTENSIONS].text->str);
    for (int i = GLB_EXTENSIONS; i < GLB_LIST_COUNT; i++)
        if (glb->lists[i].count)
            g_string_append_printf(json, ",\"%s\":[%s]", keys[i], glb->lists[i].text->str);
    if (glb->bytes)
        g_string_append_printf(json, ",\"buffers\":[{\"byteLength\":%zu}]", glb->bytes);
    g_string_append_c(json, '}');
    return g_string_append_len(json, "   ", (gssize)(-json->len % 4));
}

bool glb_finish(Glb *glb, GError **error)
{
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, DATA_CHUNK = 0x004e4942 };
    g_autoptr(GString) json = describe(glb);
    size_t total = 20 + json->len + (glb->bytes ? 8 + glb->bytes : 0);
    if (glb->failure)
        return tarn_fail_to_write(error, glb->file->path, glb->failure);
    if (total > UINT32_MAX)
        return tarn_fail(error,
                         _("Cannot write %s: it would take %.1f GiB, and a GLB file holds 4. Split "
                           "it into tiles or blocks, or allow a larger error."),
                         glb->file->path, (double)total / (1 << 30));
    FILE *stream = tarn_stream_open(glb->file, error);
    if (!stream)
        return false;
    fwrite((uint32_t[]){MAGIC, 2, (uint32_t)total, (uint32_t)json->len, JSON_CHUNK}, 4, 5, stream);
    fwrite(json->str, 1, json->len, stream);
    if (glb->bytes)
        fwrite((uint32_t[]){(uint32_t)glb->bytes, DATA_CHUNK}, 4, 2, stream);
    int code = copy_spool(glb->spool, stream);
    return tarn_stream_close(stream, glb->file, error) &&
           (!code || tarn_fail_to_write(error, glb->file->path, code));
}
