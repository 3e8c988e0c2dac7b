#include "engine/run/live/live_run.hpp"

#include <algorithm>

#include "engine/model/reading/subjects.hpp"

namespace spinodal {
namespace {

Region single_point(std::array<int, 2> point) {
    return {.start = point, .span = {1, 1}, .pixels = {1, 1}};
}

Simulation simulation_for(const std::shared_ptr<Context>& context, const Scenario& scenario,
                          const Snapshot* snapshot, Tuning tuning) {
    const Building building{tuning, FieldSampler::build};
    return snapshot != nullptr ? Simulation(context, *snapshot, building)
                               : Simulation(context, scenario, building);
}

}  // namespace

LiveRun::LiveRun(const std::shared_ptr<Context>& context, const Scenario& scenario, const Snapshot* snapshot,
                 Tuning tuning)
    : simulation_(simulation_for(context, scenario, snapshot, tuning)), sampler_(simulation_.pipeline()) {
    // Some drivers finish compiling at the first launch.
    auto [shown, fields] = look({}, 0);
    for (const Quantity quantity : {Quantity::field, Quantity::power})
        sampler_.read(quantity, input(quantity, fields, shown), {}, single_point({0, 0}));
}

void LiveRun::publish(const Watch& watch, double lead, FrameTarget& target) {
    auto [shown, fields] = look(watch.section, lead);
    if (simulation_.is_checked()) vectors_ = read_vectors(watch.viewports[Quantity::field], fields, shown);
    shown.vectors = vectors_;
    PerQuantity<const Buffer*> films;
    for (const Quantity quantity : quantities) {
        if (quantity == Quantity::power && !simulation_.is_checked()) continue;
        if (quantity > panels.at(shown.beside.size()) && quantity >= Quantity::first_beside) break;
        const Viewport& viewport = watch.viewports[quantity];
        const Region& region = shown.regions[quantity] =
            quantity == Quantity::volume
                ? viewport.volume(shown.grid, target.longest_volume_side(simulation_.pipeline().context()))
                : viewport.region(shown.section.points(shown.grid));
        if (region.pixel_count() == 0) continue;
        const FieldSampler::Input source = input(quantity, fields, shown);
        if (watch.cursor && watch.cursor->quantity == quantity) read_cursor(*watch.cursor, source, shown);
        films[quantity] = &sampler_.enqueue(quantity, source, shown.section, region);
    }
    target.publish(simulation_.pipeline(), shown, films);
    simulation_.pipeline().queue().finish();  // With no view to wait for too, so that frames can be timed.
}

Capture LiveRun::capture(Quantity quantity, const Section& section, double lead) {
    constexpr int longest_volume_side = 256;
    const Viewport whole{.pixels = {1024, 1024}};
    auto [shown, fields] = look(section, lead);
    const std::array points = shown.section.points(shown.grid);
    const Region region = shown.regions[quantity] = quantity == Quantity::volume
                                                        ? whole.volume(shown.grid, longest_volume_side)
                                                        : Region{.span = points, .pixels = points};
    Capture taken{{}, sampler_.read(quantity, input(quantity, fields, shown), shown.section, region)};
    if (quantity == Quantity::field) {
        for (const Quantity beside : std::span(panels).subspan(1, shown.beside.size()))
            taken.beside.push_back(
                sampler_.read(quantity, input(beside, fields, shown), shown.section, region));
        shown.vectors = read_vectors(whole, fields, shown);
    }
    taken.caption = std::move(shown);
    return taken;
}

std::pair<Caption, const Buffer&> LiveRun::look(const Section& section, double lead) {
    Caption caption = caption_of(simulation_.scenario(), section);
    caption.sample = simulation_.sample();
    caption.sample.time = simulation_.clock().time();
    caption.sample.step = simulation_.clock().step();
    caption.peak = simulation_.structures()[caption.subject.field].peak;
    const Buffer& fields = lead > 0 ? simulation_.look_back(lead, caption.sample) : simulation_.fields();
    if (caption.subject.kind == Subject::Kind::field) input(caption.subject, caption.range, fields, caption);
    return {std::move(caption), fields};
}

FieldSampler::Input LiveRun::input(const Subject& subject, Range& range, const Buffer& fields,
                                   const Caption& caption) {
    const std::span figures(caption.sample.fields);
    if (subject.kind == Subject::Kind::composite) return {fields, 0, figures.first(caption.inked)};
    if (subject.kind == Subject::Kind::field) {
        range = {figures[subject.field].min, figures[subject.field].max};
        return {fields, subject.field};
    }
    const auto [values, extremes] = quantities_.work_out(simulation_, fields, subject);
    range = extremes;
    return {values};
}

FieldSampler::Input LiveRun::input(Quantity quantity, const Buffer& fields, Caption& caption) {
    if (quantity == Quantity::power) return {simulation_.spectra(), caption.subject.field};
    if (quantity < Quantity::first_beside) return input(caption.subject, caption.range, fields, caption);
    Panel& panel = caption.beside.at(std::ranges::find(panels, quantity) - panels.begin() - 1);
    return input(panel.subject, panel.range, fields, caption);
}

std::shared_ptr<const VectorPicture> LiveRun::read_vectors(Viewport viewport, const Buffer& fields,
                                                           const Caption& caption) {
    constexpr int most_values = 160;  // Along a side of the view.
    const Scenario& scenario = simulation_.scenario();
    if (scenario.vectors.empty() || viewport.pixels[0] <= 0) return nullptr;
    for (int& pixels : viewport.pixels) pixels = std::min(pixels, most_values);
    VectorPicture picture{viewport.region(caption.section.points(caption.grid)), {}};
    for (const int side : {0, 1}) {
        const std::string name = component_name(scenario, scenario.vectors, caption.section.axes().at(side));
        Range unused;
        const FieldSampler::Input source = input(subject_named(scenario, name), unused, fields, caption);
        picture.components.at(side) =
            sampler_.read(Quantity::field, source, caption.section, picture.region).values;
    }
    return std::make_shared<const VectorPicture>(std::move(picture));
}

void LiveRun::read_cursor(const Cursor& cursor, const FieldSampler::Input& shown, Caption& caption) {
    const std::array points = caption.section.points(caption.grid);
    if (cursor.point[0] >= points[0] || cursor.point[1] >= points[1]) return;
    caption.cursor = cursor;
    for (int field = 0; field < std::ssize(caption.fields); ++field) {
        if (shown.composite.empty() && field != shown.field) continue;
        caption.cursor_values.push_back(
            sampler_.read(cursor.quantity, {shown.source, field}, caption.section, single_point(cursor.point))
                .values[0]);
    }
}

}  // namespace spinodal
