#include "engine/runtime/live_run.hpp"

#include <algorithm>

namespace spinodal {
namespace {

Region single_point(std::array<int, 2> point) {
    return {.start = point, .span = {1, 1}, .pixels = {1, 1}};
}

Subject subject_of(const Scenario& scenario) {
    using enum Subject::Kind;
    const auto shown = static_cast<int>(scenario.shown_index());
    if (scenario.show == "potential" || scenario.show == "composite")
        return {scenario.show == "potential" ? potential : composite, shown};
    return scenario.show == "field" ? Subject{field, shown} : Subject{output, shown, scenario.show};
}

bool is_worked_out(const Subject& subject) {
    return subject.kind == Subject::Kind::potential || subject.kind == Subject::Kind::output;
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
    Caption shown = caption({});
    const Buffer& prepared = prepare(0, shown);
    for (const Quantity quantity : {Quantity::field, Quantity::power})
        sampler_.read(quantity, input(quantity, prepared, shown), {}, single_point({0, 0}));
}

void LiveRun::publish(const Watch& watch, double lead, FrameTarget& target) {
    Caption shown = caption(watch.section);
    const Buffer& prepared = prepare(lead, shown);
    if (watch.cursor) read_cursor(*watch.cursor, prepared, shown);
    PerQuantity<const Buffer*> films;
    for (const Quantity quantity : quantities) {
        if (quantity == Quantity::power && !simulation_.is_checked()) continue;
        const Viewport& viewport = watch.viewports[quantity];
        const Region& region = shown.regions[quantity] =
            quantity == Quantity::volume
                ? viewport.volume(shown.grid, target.longest_volume_side(simulation_.pipeline().context()))
                : viewport.region(shown.section.points(shown.grid));
        if (region.pixel_count() > 0)
            films[quantity] =
                &sampler_.enqueue(quantity, input(quantity, prepared, shown), shown.section, region);
    }
    target.publish(simulation_.pipeline(), shown, films);
    simulation_.pipeline().queue().finish();  // With no view to wait for too, so that frames can be timed.
}

Capture LiveRun::capture(Quantity quantity, const Section& section, double lead) {
    Caption shown = caption(section);
    const Buffer& prepared = prepare(lead, shown);
    const std::array points = shown.section.points(shown.grid);
    shown.regions[quantity] = {.span = points, .pixels = points};
    return {shown, sampler_.read(quantity, input(quantity, prepared, shown), shown.section,
                                 shown.regions[quantity])};
}

FieldValues LiveRun::field_values() const {
    const Grid& grid = simulation_.pipeline().grid();
    return {grid,
            simulation_.fields().read(simulation_.scenario().shown_index() * grid.cells(), grid.cells()),
            simulation_.clock().time()};
}

Caption LiveRun::caption(Section section) const {
    const Scenario& scenario = simulation_.scenario();
    Caption caption;
    caption.grid = simulation_.pipeline().grid();
    if (caption.grid.axes < 3) section = {};
    section.depth = std::min(section.depth, static_cast<int>(caption.grid.size.at(section.normal)) - 1);
    caption.section = section;
    caption.fields = scenario.field_names();
    caption.inked = scenario.fields.empty() ? caption.fields.size()
                                            : std::ranges::count(scenario.run_fields(), -1, &RunField::axis);
    caption.units = scenario.units;
    caption.subject = subject_of(scenario);
    caption.sample = simulation_.sample();
    caption.sample.time = simulation_.clock().time();
    caption.sample.step = simulation_.clock().step();
    caption.peak = simulation_.structures()[caption.subject.field].peak;
    return caption;
}

const Buffer& LiveRun::prepare(double lead, Caption& caption) {
    const Buffer& fields = lead > 0 ? simulation_.look_back(lead, caption.sample) : simulation_.fields();
    const FieldFigures& figures = caption.sample.fields[caption.subject.field];
    caption.range =
        caption.subject.kind == Subject::Kind::composite ? Range{} : Range{figures.min, figures.max};
    if (!is_worked_out(caption.subject)) return fields;
    const EquationSystem& model = simulation_.model();
    const int node = caption.subject.kind == Subject::Kind::potential
                         ? model.fields[caption.subject.field].potential
                         : std::ranges::find(model.outputs, caption.subject.output, &Observable::name)->node;
    const auto [values, range] = simulation_.quantity(fields, node);
    caption.range = range;
    return values;
}

FieldSampler::Input LiveRun::input(Quantity quantity, const Buffer& prepared, const Caption& caption) const {
    if (quantity == Quantity::power) return {simulation_.spectra(), caption.subject.field};
    if (caption.subject.kind == Subject::Kind::composite)
        return {prepared, 0, std::span(caption.sample.fields).first(caption.inked)};
    return {prepared, is_worked_out(caption.subject) ? 0 : caption.subject.field};
}

void LiveRun::read_cursor(const Cursor& cursor, const Buffer& prepared, Caption& caption) {
    const std::array points = caption.section.points(caption.grid);
    if (cursor.point[0] >= points[0] || cursor.point[1] >= points[1]) return;
    caption.cursor = cursor;
    const FieldSampler::Input shown = input(cursor.quantity, prepared, caption);
    for (int field = 0; field < std::ssize(caption.fields); ++field) {
        if (shown.composite.empty() && field != shown.field) continue;
        caption.cursor_values.push_back(
            sampler_.read(cursor.quantity, {shown.source, field}, caption.section, single_point(cursor.point))
                .values[0]);
    }
}

}  // namespace spinodal
