/* Choosing the encoder for a file. */
#include "core/io/write/encoder.h"

struct TarnRasterWriter {
    const TarnEncoder *encoder;
    void *state;
    const TarnNewFile *file;
    int row;
};

/* A library may tell of a full disk only by what follows from it. The file is spoilt in any case,
 * so adding to it is a fair way to find out. */
static void explain(const TarnRasterWriter *writer, const GError *cause, GError **error)
{
    enum { PROBE_BYTES = 1 << 16 };
    g_autofree char *zeros = g_malloc0(PROBE_BYTES);
    g_autofree char *what_failed = g_strdup_printf(_("Cannot write %s"), writer->file->path);
    if (tarn_new_file_write((TarnNewFile *)writer->file, zeros, PROBE_BYTES, error))
        tarn_codec_explain(error, what_failed, cause);
}

TarnRasterWriter *tarn_raster_writer_new(const TarnNewFile *file, const TarnRasterLayout *layout,
                                         GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(TarnRasterWriter) writer = g_new0(TarnRasterWriter, 1);
    writer->file = file;
    if (layout->format == TARN_FORMAT_TIFF || layout->format == TARN_FORMAT_EXR)
        writer->encoder = tarn_module_symbol(layout->format == TARN_FORMAT_TIFF ? TARN_MODULE_GDAL
                                                                                : TARN_MODULE_EXR,
                                             "tarn_encoder", &cause);
    else if (layout->format == TARN_FORMAT_F32 || layout->format == TARN_FORMAT_R16)
        writer->encoder = &tarn_raw_encoder;
    else
        writer->encoder = &tarn_png_encoder;
    g_autofree char *absolute = g_canonicalize_filename(file->temporary, NULL);
    if (!writer->encoder || !(writer->state = writer->encoder->create(absolute, layout, &cause))) {
        explain(writer, cause, error);
        return NULL;
    }
    return g_steal_pointer(&writer);
}

bool tarn_raster_writer_add(TarnRasterWriter *writer, float *const *planes, int rows,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!writer->encoder->write(writer->state, planes, writer->row, rows, &cause))
        explain(writer, cause, error);
    writer->row += rows;
    return !cause;
}

bool tarn_raster_writer_finish(TarnRasterWriter *writer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!writer->encoder->close(g_steal_pointer(&writer->state), &cause))
        explain(writer, cause, error);
    return !cause;
}

void tarn_raster_writer_free(TarnRasterWriter *writer)
{
    if (writer->state)
        writer->encoder->close(writer->state, NULL);
    g_free(writer);
}
