#include "ui/publish/movie.hpp"

#include "ui/publish/video.hpp"
#include "ui/views/orbit.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {

bool Movie::make(const std::function<Playback()>& open, const std::filesystem::path& path,
                 const Observer& observer) const {
    std::optional<Playback> playback = open();
    times.span(playback->clock().time(), playback->end());
    const std::unique_ptr<Video> video = open_video(path, frames_per_second);
    // Finding the times is about a third of the work.
    const double first_part = times.spacing == FrameTimes::Spacing::change ? 0.3 : 0;
    const auto for_part = [&](Range part) {
        Observer own = observer;
        own.progress = [&observer, part](Progress now) {
            now.share = std::lerp(part.low, part.high, now.share);
            observer.progress(now);
        };
        return own;
    };
    const std::vector<double> moments = times.list(*playback, for_part({0, first_part}));
    if (moments.empty()) return false;
    if (first_part > 0) {
        playback.reset();
        playback = open();
    }
    Drawing turning = drawing;
    turning.show.clear();
    if (turning.camera.empty()) turning.camera = Orbit().numbers();
    QSize size;
    const auto take = [&](const Capture& shot) {
        const Scenario scenario = playback->run().simulation().resolved();
        QImage frame = render_capture(shot, scenario, turning, style);
        // An event may change the shape of the box.
        if (size.isEmpty()) size = frame.size();
        if (frame.size() != size) frame = fitted_on_white(frame, size);
        video->add(labelled(plain_image(frame), scenario, shot.caption.sample.time));
        turning.camera[0] += turn / static_cast<double>(moments.size());
    };
    if (!film(*playback, moments, shot_for(turning, playback->run().simulation().scenario()), take,
              for_part({first_part, 1})))
        return false;
    video->finish();
    return true;
}

}  // namespace spinodal
