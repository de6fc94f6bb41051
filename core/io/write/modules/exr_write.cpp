// Writing OpenEXR.
#include <glib.h>
#include <gmodule.h>

extern "C" {
#include "core/io/write/encoder.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>

#include <fstream>
#include <mutex>

namespace
{

const char *const colour_names[] = {"R", "G", "B", "A"};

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
        if (layout.channels > 1)
            return colour_names[channel];
        return layout.channel ? layout.channel : "Y";
    }
};

// Each thread holds several blocks of 16 rows, so a very wide file gets few.
int threads_for(const TarnRasterLayout &layout)
{
    return CLAMP((1 << 16) / (layout.grid.width * layout.channels), 1, Imf::globalThreadCount());
}

void *create_exr(const char *path, const TarnRasterLayout *layout, GError **error)
{
    auto *writer = new Writer(path, *layout);
    try {
        static std::once_flag threads;
        std::call_once(threads,
                       [] { Imf::setGlobalThreadCount(static_cast<int>(g_get_num_processors())); });
        Imf::Header header(layout->grid.width, layout->grid.height);
        for (int c = 0; c < layout->channels; c++)
            header.channels().insert(writer->channel_name(c), Imf::Channel(Imf::FLOAT));
        writer->file = new Imf::OutputFile(writer->adapter, header, threads_for(*layout));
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

extern "C" G_MODULE_EXPORT const TarnEncoder tarn_encoder = {create_exr, write_exr, close_exr};
