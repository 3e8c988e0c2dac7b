#pragma once

#include <filesystem>

#include "engine/study/film.hpp"
#include "ui/views/figure.hpp"

namespace spinodal {

struct Movie {
    static constexpr int default_width = 900;

    FrameTimes times;
    double frames_per_second = 25;
    Look look;
    FigureStyle style;
    Section section;

    /// Runs on from where the run is. The path is as for open_video(). Returns whether it got to the end.
    bool make(LiveRun& run, const std::filesystem::path& path, const Observer& observer) const;
};

}  // namespace spinodal
