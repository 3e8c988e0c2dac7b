#include "engine/runtime/live_run.hpp"

#include <algorithm>

namespace spinodal {
namespace {

Region single_point(std::array<int, 2> point) {
    return {.start = point, .span = {1, 1}, .pixels = {1, 1}};
}

}  // namespace

LiveRun::LiveRun(const std::shared_ptr<Context>& context, const Scenario& scenario)
    : simulation_(context, scenario), camera_(simulation_.pipeline()) {
    // Some drivers finish compiling at the first launch.
    for (const Quantity quantity : quantities)
        camera_.develop(quantity, source(quantity, simulation_.field()), {}, single_point({0, 0}));
}

void LiveRun::publish(const Watch& watch, double lead, FrameTarget& target) {
    Caption shown = caption(watch.section);
    const Buffer& field = lead > 0 ? simulation_.look_back(lead, shown.sample) : simulation_.field();
    const std::array points = shown.section.points(shown.grid);
    if (const auto& cursor = watch.cursor;
        cursor && cursor->point[0] < points[0] && cursor->point[1] < points[1]) {
        shown.cursor = cursor;
        shown.cursor_value = camera_
                                 .develop(cursor->quantity, source(cursor->quantity, field), shown.section,
                                          single_point(cursor->point))
                                 .values[0];
    }
    PerQuantity<const Buffer*> films;
    for (const Quantity quantity : quantities) {
        if (quantity == Quantity::power && !simulation_.is_checked()) continue;
        const Region& region = shown.regions[quantity] = watch.viewports[quantity].region(points);
        if (region.pixel_count() > 0)
            films[quantity] = &camera_.shoot(quantity, source(quantity, field), shown.section, region);
    }
    target.publish(simulation_.pipeline(), shown, films);
    simulation_.pipeline().queue().finish();  // With no view to wait for too, so that frames can be timed.
}

Capture LiveRun::capture(Quantity quantity, const Section& section) {
    Caption shown = caption(section);
    const std::array points = shown.section.points(shown.grid);
    shown.regions[quantity] = {.span = points, .pixels = points};
    return {shown, camera_.develop(quantity, source(quantity, simulation_.field()), shown.section,
                                   shown.regions[quantity])};
}

Caption LiveRun::caption(Section section) const {
    Caption caption;
    caption.grid = simulation_.pipeline().grid();
    if (caption.grid.axes < 3) section = {};
    section.depth = std::min(section.depth, static_cast<int>(caption.grid.size.at(section.normal)) - 1);
    caption.section = section;
    caption.field = simulation_.scenario().fields.front().name;
    caption.sample = simulation_.sample();
    caption.sample.time = simulation_.clock().time();
    caption.sample.step = simulation_.clock().step();
    caption.peak = simulation_.structure().peak;
    return caption;
}

const Buffer& LiveRun::source(Quantity quantity, const Buffer& field) const {
    return quantity == Quantity::field ? field : simulation_.spectrum();
}

}  // namespace spinodal
