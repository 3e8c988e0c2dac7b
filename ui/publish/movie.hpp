#pragma once

#include <filesystem>

#include "engine/run/study/film.hpp"
#include "ui/views/volume_scene.hpp"

namespace spinodal {

/// The figure of a section or of a volume, whichever was captured.
QImage render_capture(const Capture& capture, const Look& look, const VolumeScene& scene,
                      const FigureStyle& style);

struct Movie {
    static constexpr int default_width = 900;

    FrameTimes times;
    double frames_per_second = 25;
    Look look;
    FigureStyle style;
    Section section;
    VolumeScene scene;
    double turn = 0;  ///< The degrees that the camera of a 3D view goes round, over the whole movie.

    /// Runs on from where the run is. The path is as for open_video(). Returns whether it got to the end.
    bool make(LiveRun& run, const std::filesystem::path& path, const Observer& observer) const;
};

}  // namespace spinodal
