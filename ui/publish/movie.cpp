#include "ui/publish/movie.hpp"

#include "ui/publish/video.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {

bool Movie::make(LiveRun& run, const std::filesystem::path& path, const Observer& observer) const {
    const Scenario scenario = run.simulation().resolved();
    const std::vector<double> snapshots = times.list(run.simulation().clock().time(), scenario.end);
    const std::unique_ptr<Video> video = open_video(path, frames_per_second);
    const auto take = [&](const Capture& shot) {
        video->add(
            labelled(plain_image(render_figure(shot, look, style)), scenario, shot.caption.sample.time));
    };
    if (!film(run, snapshots, section, take, observer)) return false;
    video->finish();
    return true;
}

}  // namespace spinodal
