#include "engine/run/live/live_run.hpp"

#include <algorithm>

#include "engine/analysis/lengths.hpp"
#include "engine/model/reading/subjects.hpp"

namespace spinodal {
namespace {

Region single_point(std::array<int, 2> point) {
    return {.start = point, .span = {1, 1}, .pixels = {1, 1}};
}

std::unique_ptr<Simulation> simulation_for(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                           const Snapshot* snapshot, Tuning tuning) {
    const Building building{tuning, FieldSampler::build};
    return snapshot != nullptr ? std::make_unique<Simulation>(context, *snapshot, building)
                               : std::make_unique<Simulation>(context, scenario, building);
}

/// From a picture that the host holds.
void read_cursor_in(const Picture& picture, const Cursor& cursor, Caption& caption) {
    const Region& region = caption.regions[cursor.quantity];
    std::array<std::int64_t, 2> pixel{};
    for (const int side : {0, 1}) {
        const std::int64_t points = caption.points(cursor.quantity).at(side);
        pixel.at(side) = (cursor.point.at(side) - region.start.at(side) + points) % points *
                         region.pixels.at(side) / region.span.at(side);
        if (pixel.at(side) >= region.pixels.at(side)) return;
    }
    caption.cursor = cursor;
    caption.cursor_values = {picture.values[pixel[1] * picture.width + pixel[0]]};
}

/// The scenario whose view shows that alone. The vectors belong to what the view itself shows.
Scenario showing(Scenario scenario, const std::string& name) {
    const Subject subject = subject_named(scenario, name);
    if (subject != subject_named(scenario, scenario.show)) scenario.vectors.clear();
    scenario.beside.clear();
    scenario.show = subject.kind == Subject::Kind::field ? "field" : name;
    if (subject.kind == Subject::Kind::field) scenario.shown_field = scenario.field_names()[subject.field];
    check_views(scenario);
    return scenario;
}

}  // namespace

LiveRun::LiveRun(const std::shared_ptr<Context>& context, const Scenario& scenario, const Snapshot* snapshot,
                 Tuning tuning)
    : LiveRun(simulation_for(context, scenario, snapshot, tuning)) {}

LiveRun::LiveRun(std::unique_ptr<Simulation> simulation)
    : simulation_(std::move(simulation)), sampler_(simulation_->pipeline()) {
    // Some drivers finish compiling at the first launch.
    auto [shown, fields] = look({}, 0);
    for (const Quantity quantity : {Quantity::field, Quantity::power})
        sampler_.read(quantity, input(quantity, fields, shown), {}, single_point({0, 0}));
}

bool LiveRun::add_slots_if_short(std::unique_ptr<LiveRun>& run) {
    std::unique_ptr<Simulation> roomier = run->simulation().with_more_slots();
    if (!roomier) return false;
    run = std::make_unique<LiveRun>(std::move(roomier));
    return true;
}

void LiveRun::publish(const Watch& watch, double lead, Moment reference, FrameTarget& target) {
    const Pipeline& pipeline = simulation_->pipeline();
    auto [shown, fields] = look(watch.section, lead);
    if (simulation_->is_checked()) vectors_ = read_vectors(watch.viewports[Quantity::field], fields, shown);
    shown.vectors = vectors_;
    PerQuantity<const Buffer*> films;
    if (const Viewport& viewport = watch.viewports[Quantity::difference];
        reference.run != nullptr && viewport.pixels[0] > 0) {
        const Picture picture = difference(viewport, fields, shown, reference);
        if (!difference_ || difference_->size() < picture.values.size())
            difference_.emplace(pipeline.queue(), Precision::fp32, picture.values.size());
        difference_->write(picture.values);
        films[Quantity::difference] = &*difference_;
        if (watch.cursor && watch.cursor->quantity == Quantity::difference)
            read_cursor_in(picture, *watch.cursor, shown);
    }
    for (const Quantity quantity : quantities) {
        if (quantity == Quantity::difference || (quantity == Quantity::power && !simulation_->is_checked()))
            continue;
        if (quantity > panels.at(shown.beside.size()) && quantity >= Quantity::first_beside) break;
        const Viewport& viewport = watch.viewports[quantity];
        const Region& region = shown.regions[quantity] =
            quantity == Quantity::volume
                ? viewport.volume(shown.grid, target.longest_volume_side(pipeline.context()))
                : viewport.region(shown.points(quantity));
        if (region.pixel_count() == 0) continue;
        const FieldSampler::Input source = input(quantity, fields, shown);
        if (watch.cursor && watch.cursor->quantity == quantity) read_cursor(*watch.cursor, source, shown);
        films[quantity] = &sampler_.enqueue(quantity, source, shown.section, region);
    }
    target.publish(pipeline, shown, films);
    pipeline.queue().finish();  // With no view to wait for too, so that frames can be timed.
}

Capture LiveRun::capture(const Shot& shot, double lead, Moment reference) {
    if (shot.show.empty()) return capture_view(shot, lead, reference);
    const Scenario own = simulation_->scenario();
    simulation_->retune(showing(own, shot.show));
    try {
        Capture taken = capture_view(shot, lead, reference);
        simulation_->retune(own);
        return taken;
    } catch (const std::exception&) {
        simulation_->retune(own);
        throw;
    }
}

Capture LiveRun::capture_view(const Shot& shot, double lead, Moment reference) {
    constexpr int longest_volume_side = 256;
    const Viewport whole{.pixels = {1024, 1024}};
    const Quantity quantity = shot.quantity;
    auto [shown, fields] = look(shot.section, lead);
    const std::array points = shown.points(quantity);
    const Region region = shown.regions[quantity] = quantity == Quantity::volume
                                                        ? whole.volume(shown.grid, longest_volume_side)
                                                        : Region{.span = points, .pixels = points};
    if (quantity == Quantity::difference && reference.run == nullptr)
        throw InputError("A difference needs two runs, side by side in the window.");
    Capture taken{{},
                  quantity == Quantity::difference
                      ? difference({.pixels = points}, fields, shown, reference)
                      : sampler_.read(quantity, input(quantity, fields, shown), shown.section, region)};
    if (quantity == Quantity::field) {
        for (const Quantity beside : std::span(panels).subspan(1, shown.beside.size()))
            taken.beside.push_back(
                sampler_.read(quantity, input(beside, fields, shown), shown.section, region));
        shown.vectors = read_vectors(whole, fields, shown);
    }
    taken.caption = std::move(shown);
    return taken;
}

Picture LiveRun::glimpse(int pixels) {
    auto [shown, fields] = look({2, static_cast<int>(simulation_->pipeline().grid().size[2] / 2)}, 0);
    return sampler_.read(Quantity::field, input(Quantity::field, fields, shown), shown.section,
                         Viewport{.pixels = {pixels, pixels}}.region(shown.points(Quantity::field)));
}

/// Grids that differ are compared whole, at the resolution of the coarser one.
Picture LiveRun::difference(const Viewport& viewport, const Buffer& fields, Caption& caption,
                            Moment reference) {
    constexpr Quantity own = Quantity::difference;
    Section section = caption.section;
    section.depth = static_cast<int>(
        (section.depth + 0.5) / static_cast<double>(caption.box.size.at(section.normal)) *
        static_cast<double>(reference.run->simulation().pipeline().grid().size.at(section.normal)));
    auto [other, other_fields] = reference.run->look(section, reference.lead);
    Region& region = caption.regions[own] = viewport.region(caption.points(own));
    Region other_region = region;
    if (other.points(own) != caption.points(own)) {
        for (const int side : {0, 1})
            region.pixels.at(side) = std::min(
                {viewport.pixels.at(side), caption.points(own).at(side), other.points(own).at(side)});
        region = {.span = caption.points(own), .pixels = region.pixels};
        other_region = {.span = other.points(own), .pixels = region.pixels};
    }
    Range unused;
    Picture picture = sampler_.read(own, input(caption.panel(own).subject, unused, fields, caption),
                                    caption.section, region);
    const Picture taken_away = reference.run->sampler_.read(
        own, reference.run->input(other.panel(own).subject, unused, other_fields, other), other.section,
        other_region);
    double largest = 0;
    for (std::size_t i = 0; i < picture.values.size(); ++i)
        largest = std::fmax(largest, std::abs(picture.values[i] -= taken_away.values[i]));
    caption.difference = {-largest, largest};
    return picture;
}

std::pair<Caption, const Buffer&> LiveRun::look(const Section& section, double lead) {
    Caption caption = caption_of(simulation_->scenario(), section);
    caption.sample = simulation_->sample();
    caption.sample.time = simulation_->clock().time();
    caption.sample.step = simulation_->clock().step();
    caption.peak = shown_structure(simulation_->scenario(), simulation_->structures()).peak;
    const Buffer& fields = lead > 0 ? simulation_->look_back(lead, caption.sample) : simulation_->fields();
    if (caption.subject.kind == Subject::Kind::field) input(caption.subject, caption.range, fields, caption);
    return {std::move(caption), fields};
}

FieldSampler::Input LiveRun::input(const Subject& subject, Range& range, const Buffer& fields,
                                   const Caption& caption) {
    const std::span figures(caption.sample.fields);
    if (subject.kind == Subject::Kind::composite)
        return {fields,
                0,
                figures.first(caption.inked),
                caption.mirror,
                simulation_->labels(),
                static_cast<std::size_t>(simulation_->model().graph.sparse.first)};
    if (subject.kind == Subject::Kind::field) {
        range = {figures[subject.field].min, figures[subject.field].max};
        return {fields, subject.field, {}, caption.mirror};
    }
    const auto [values, extremes] = quantities_.work_out(*simulation_, fields, subject);
    range = extremes;
    return {values, 0, {}, caption.mirror};
}

FieldSampler::Input LiveRun::input(Quantity quantity, const Buffer& fields, Caption& caption) {
    if (quantity == Quantity::power) {
        const Scenario& scenario = simulation_->scenario();
        return {simulation_->spectra(), caption.subject.field,
                std::span(caption.sample.fields)
                    .first(scenario.is_shown_family() ? scenario.fields[0].stored() : 0)};
    }
    if (quantity < Quantity::first_beside) return input(caption.subject, caption.range, fields, caption);
    Panel& panel = caption.beside.at(std::ranges::find(panels, quantity) - panels.begin() - 1);
    return input(panel.subject, panel.range, fields, caption);
}

std::shared_ptr<const VectorPicture> LiveRun::read_vectors(Viewport viewport, const Buffer& fields,
                                                           const Caption& caption) {
    constexpr int most_values = 160;  // Along a side of the view.
    const Scenario& scenario = simulation_->scenario();
    if (scenario.vectors.empty() || viewport.pixels[0] <= 0) return nullptr;
    for (int& pixels : viewport.pixels) pixels = std::min(pixels, most_values);
    VectorPicture picture{viewport.region(caption.points(Quantity::field)), {}, scenario.vectors};
    for (const int side : {0, 1}) {
        const std::string name = component_name(scenario, scenario.vectors, caption.section.axes().at(side));
        Range unused;
        const FieldSampler::Input source = input(subject_named(scenario, name), unused, fields, caption);
        std::vector<double>& values = picture.components.at(side) =
            sampler_.read(Quantity::field, source, caption.section, picture.region).values;
        // A mirror reverses the component that points at it.
        const Region& region = picture.region;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t pixel = side == 0 ? i % region.pixels[0] : i / region.pixels[0];
            const std::size_t point =
                (region.start.at(side) + pixel * region.span.at(side) / region.pixels.at(side)) %
                caption.points(Quantity::field).at(side);
            if (caption.mirror.is_image(caption.box, caption.section.axes().at(side), point))
                values[i] = -values[i];
        }
    }
    return std::make_shared<const VectorPicture>(std::move(picture));
}

void LiveRun::read_cursor(const Cursor& cursor, const FieldSampler::Input& shown, Caption& caption) {
    const std::array points = caption.points(cursor.quantity);
    if (cursor.point[0] >= points[0] || cursor.point[1] >= points[1]) return;
    caption.cursor = cursor;
    const auto read = [&](const FieldSampler::Input& source) {
        caption.cursor_values.push_back(
            sampler_.read(cursor.quantity, source, caption.section, single_point(cursor.point)).values[0]);
    };
    if (shown.composite.empty() || cursor.quantity == Quantity::power) return read(shown);
    for (int field = 0; field < std::ssize(caption.fields); ++field)
        read({shown.source, field, {}, shown.mirror});
}

}  // namespace spinodal
