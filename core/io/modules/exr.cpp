// Reading OpenEXR. It is C++ because OpenEXR's C core misreads some compressions.
#include <glib.h>
#include <gmodule.h>

extern "C" {
#include "core/io/codec.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include <algorithm>
#include <string>
#include <vector>

namespace
{

const int most_tile_side = 8192;

// The usual ones come first, so that the first holds the heights.
std::vector<std::string> band_names(const Imf::ChannelList &channels)
{
    std::vector<std::string> names;
    auto add = [&](const char *name) {
        const Imf::Channel *channel = channels.findChannel(name);
        if (channel && channel->xSampling == 1 && channel->ySampling == 1 &&
            std::find(names.begin(), names.end(), name) == names.end())
            names.emplace_back(name);
    };
    if (!channels.findChannel("G") || !channels.findChannel("B"))
        add("Y");
    for (const char *name : {"R", "G", "B", "Y"})
        add(name);
    if (!names.empty())
        add("A");
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        if (channel.name() != std::string("A"))
            add(channel.name());
    add("A");
    return names;
}

bool fail_as_damaged(const std::exception &problem, GError **error)
{
    g_autofree char *cause = g_strdup_printf(
        _("the EXR is damaged or cut short (%s). Save or copy it again"), problem.what());
    return tarn_codec_fail(error, cause);
}

bool describe_exr(const char *path, const TarnReadOptions *, TarnRasterInfo *info, GError **error)
try {
    // Opening a file allocates for the sizes in its header.
    Imf::Header::setMaxImageSize(TARN_MOST_ROW_SAMPLES, TARN_MOST_ROW_SAMPLES);
    Imf::Header::setMaxTileSize(most_tile_side, most_tile_side);
    Imf::InputFile file(path);
    std::vector<std::string> names = band_names(file.header().channels());
    Imath::V2i size = file.header().dataWindow().size();
    *info = TarnRasterInfo();
    info->format = "EXR";
    info->grid = {size.x + 1, size.y + 1};
    info->bands = static_cast<int>(names.size());
    info->linear = true;
    bool colour = names.size() >= 3 && names[0] == "R" && names[1] == "G" && names[2] == "B";
    for (int c = 0; colour && c < 3; c++)
        info->colours[c] = c + 1;
    for (size_t i = 1; i < names.size(); i++)
        if (names[i] == "A")
            info->alpha = static_cast<int>(i) + 1;
    return true;
} catch (const std::exception &problem) {
    return fail_as_damaged(problem, error);
}

bool read_exr(const char *path, const TarnReadOptions *, const TarnRasterInfo *, TarnSink *sink,
              GError **error)
try {
    const int band_samples = 1 << 19;
    Imf::InputFile file(path);
    std::vector<std::string> names = band_names(file.header().channels());
    Imath::Box2i window = file.header().dataWindow();
    int width = window.size().x + 1;
    int end = sink->window.y + sink->window.height;
    std::vector<float> planes[4];
    for (int y = sink->window.y, rows = 0; y < end; y += rows) {
        rows = std::min(std::max(band_samples / width, 1), end - y);
        Imath::V2i corner = window.min + Imath::V2i(0, y);
        Imf::FrameBuffer frame;
        for (int slot = 0; slot < 4; slot++) {
            if (!tarn_sink_wants(sink, slot))
                continue;
            planes[slot].resize(static_cast<size_t>(width) * rows);
            frame.insert(names.at(sink->bands[slot] - 1),
                         Imf::Slice::Make(Imf::FLOAT, planes[slot].data(), corner, width, rows));
        }
        file.setFrameBuffer(frame);
        file.readPixels(corner.y, corner.y + rows - 1);
        for (int slot = 0; slot < 4; slot++)
            if (tarn_sink_wants(sink, slot))
                sink->put(sink, sink->bands[slot], {0, y, width, rows}, planes[slot].data());
    }
    return true;
} catch (const std::exception &problem) {
    return fail_as_damaged(problem, error);
}

} // namespace

extern "C" G_MODULE_EXPORT const TarnCodec tarn_codec = {describe_exr, read_exr};
