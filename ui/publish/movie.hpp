#pragma once

#include <filesystem>

#include "engine/run/study/film.hpp"
#include "ui/views/printing.hpp"

namespace spinodal {

struct Movie {
    static constexpr int default_width = 900;

    FrameTimes times;
    double frames_per_second = 25;
    FigureStyle style;
    /// The zoom, the plane, the camera and the colours. What it shows is up to the scenario's [view].
    Drawing drawing;
    double turn = 0;  ///< The degrees that the camera of a 3D view goes round, over the whole movie.

    /// `open` gives the run at its first moment. It is called twice where the frames are spaced by change.
    /// The path is as for open_video(). Returns whether it got to the end.
    bool make(const std::function<Playback()>& open, const std::filesystem::path& path,
              const Observer& observer) const;
};

}  // namespace spinodal
