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

} // namespace

extern "C" G_MODULE_EXPORT const TarnCodec tarn_codec = {read_exr};
