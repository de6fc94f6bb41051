// The OpenEXR module. It is C++ because OpenEXR's C core misreads some compressions.
#include <glib.h>
#include <gmodule.h>

extern "C" {
#include "core/io/codec.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <fstream>

namespace
{

const char *const colour_names[] = {"R", "G", "B", "A"};

bool read_exr(const char *path, const TarnWorld *, TarnAllocate allocate, TarnRaster *raster,
              GError **error)
try {
    Imf::InputFile file(path);
    const Imf::ChannelList &channels = file.header().channels();
    bool colour =
        channels.findChannel("R") && channels.findChannel("G") && channels.findChannel("B");
    const char *grey = channels.findChannel("Y")   ? "Y"
                       : channels.findChannel("R") ? "R"
                                                   : channels.begin().name();
    Imath::Box2i window = file.header().dataWindow();
    if (!allocate(raster, int64_t{window.max.x} - window.min.x + 1,
                  int64_t{window.max.y} - window.min.y + 1, colour ? 3 : 1, error))
        return false;
    Imf::FrameBuffer frame;
    for (int c = 0; c < raster->channels; c++)
        frame.insert(colour ? colour_names[c] : grey,
                     Imf::Slice::Make(Imf::FLOAT, raster->planes[c], window));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    return true;
} catch (const std::exception &problem) {
    g_autofree char *cause = g_strdup_printf(
        _("the EXR is damaged or cut short (%s). Save or copy it again"), problem.what());
    return tarn_codec_fail(error, cause);
}

// OpenEXR writes its last bytes in a destructor and hides any failure, so we keep the stream.
struct Writer {
    std::ofstream stream;
    Imf::StdOFStream adapter;
    Imf::OutputFile *file = nullptr;
    TarnRasterLayout layout;

    Writer(const char *path, const TarnRasterLayout &wanted)
        : stream(path, std::ios::binary), adapter(stream, path), layout(wanted)
    {
    }

    const char *channel_name(int channel) const
    {
        return layout.channels == 1 ? "Y" : colour_names[channel];
    }
};

void *create_exr(const char *path, const TarnRasterLayout *layout, GError **error)
{
    auto *writer = new Writer(path, *layout);
    try {
        Imf::Header header(layout->grid.width, layout->grid.height);
        for (int c = 0; c < layout->channels; c++)
            header.channels().insert(writer->channel_name(c), Imf::Channel(Imf::FLOAT));
        writer->file = new Imf::OutputFile(writer->adapter, header);
        return writer;
    } catch (const std::exception &problem) {
        delete writer;
        tarn_codec_fail(error, problem.what());
        return nullptr;
    }
}

bool write_exr(void *state, float *const *planes, int first_row, int rows, GError **error)
try {
    auto *writer = static_cast<Writer *>(state);
    Imf::FrameBuffer frame;
    for (int c = 0; c < writer->layout.channels; c++)
        frame.insert(writer->channel_name(c),
                     Imf::Slice::Make(Imf::FLOAT, planes[c], Imath::V2i(0, first_row),
                                      writer->layout.grid.width, rows));
    writer->file->setFrameBuffer(frame);
    writer->file->writePixels(rows);
    return true;
} catch (const std::exception &problem) {
    return tarn_codec_fail(error, problem.what());
}

bool close_exr(void *state, GError **error)
{
    auto *writer = static_cast<Writer *>(state);
    delete writer->file;
    writer->stream.close();
    bool written = !writer->stream.fail() || tarn_codec_fail(error, g_strerror(errno));
    delete writer;
    return written;
}

} // namespace

extern "C" G_MODULE_EXPORT const TarnCodec tarn_codec = {read_exr, create_exr, write_exr,
                                                         close_exr};
