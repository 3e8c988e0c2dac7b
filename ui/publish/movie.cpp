#include "ui/publish/movie.hpp"

#include "ui/publish/video.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {

QImage render_capture(const Capture& capture, const Look& look, const VolumeScene& scene,
                      const FigureStyle& style) {
    return capture.caption.regions[Quantity::volume].pixel_count() > 0
               ? render_volume(capture, look, scene, style)
               : render_figure(capture, look, style);
}

bool Movie::make(LiveRun& run, const std::filesystem::path& path, const Observer& observer) const {
    const Scenario scenario = run.simulation().resolved();
    const std::vector<double> snapshots = times.list(run.simulation().clock().time(), scenario.end);
    const std::unique_ptr<Video> video = open_video(path, frames_per_second);
    VolumeScene turning = scene;
    const auto take = [&](const Capture& shot) {
        video->add(labelled(plain_image(render_capture(shot, look, turning, style)), scenario,
                            shot.caption.sample.time));
        turning.orbit.turn({-turn / static_cast<double>(snapshots.size()), 0});
    };
    if (!film(run, snapshots, section, take, observer)) return false;
    video->finish();
    return true;
}

}  // namespace spinodal
