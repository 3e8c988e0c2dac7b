#pragma once

#include <filesystem>
#include <memory>

#include "engine/io/results/image.hpp"

namespace spinodal {

/// Takes the frames of a movie, all of one size, on one thread.
class Video {
public:
    virtual ~Video() = default;
    virtual void add(const Image& frame) = 0;
    virtual void finish() = 0;
};

bool can_write_mp4();

/// For a path that ends in .mp4, a file that ffmpeg encodes, and that appears only at finish(). Else a folder
/// of frame_0000.png and so on, which replace any that it holds. Throws an InputError.
std::unique_ptr<Video> open_video(const std::filesystem::path& path, double frames_per_second);

}  // namespace spinodal
