#include "engine/run/simulation/run_state.hpp"

#include "engine/device/compute/archive.hpp"
#include "engine/device/fft/resample.hpp"

namespace spinodal {

std::vector<FieldRange> ranges(const Sample& sample) {
    std::vector<FieldRange> found;
    found.reserve(sample.fields.size());
    for (const FieldFigures& field : sample.fields) found.push_back({field.min, field.mean, field.max});
    return found;
}

RunState::RunState(Solver& solver)
    : state(solver.space.make_state()),
      fields(solver.pipeline->make_field()),
      solver_(solver),
      good_state_(solver.space.make_state()) {}

Measurement RunState::measure() {
    if (solver_.derived->exist()) solver_.to_fields(state, fields);
    const Buffer& whole = solver_.derived->latest(state);
    Measurement measured = solver_.meter->measure(whole, fields);
    if (solver_.model.set_extents(ranges(measured.sample))) {
        solver_.derived->completed(state);
        measured = solver_.meter->measure(whole, fields);
    }
    solver_.meter->survey(whole, measured);
    return measured;
}

bool RunState::is_outside_domain(const Measurement& measured) const {
    return measured.least_log_argument < -log_slack(solver_.pipeline->precision());
}

Measurement RunState::move_inside_domain(Measurement measured) {
    if (!is_outside_domain(measured)) return measured;
    DomainProjection project(solver_.space, solver_.model);
    for (int round = 0; round < 200 && is_outside_domain(measured); ++round) {
        for (int i = 0; i < 20; ++i) project(state);
        solver_.space.to_fields(state, fields);
        measured = measure();
    }
    return measured;
}

const Measurement& RunState::surveyed() const {
    if (good_.structures.empty()) solver_.meter->survey(solver_.derived->latest(good_state_), good_);
    return good_;
}

void RunState::accept(Measurement measured) {
    earlier_ = std::exchange(good_, std::move(measured)).sample;
    good_.sample.time = clock.time();
    good_.sample.step = clock.step();
    good_.sample.dt = clock.last_dt();
    solver_.stepper->set_state_figures({ranges(good_.sample), good_.curvatures, good_.least_log_argument});
    solver_.model.set_extents(ranges(good_.sample));
    good_state_.copy_from(state);
    good_clock_ = clock;
}

Observations RunState::observe_good() {
    if (solver_.model.host().measures.empty() && solver_.model.host().requirements.empty()) return {};
    const double present = solver_.model.host().time();
    solver_.model.set_time(good_clock_.time());
    Observations observed = solver_.meter->observe(solver_.derived->completed(good_state_));
    solver_.model.set_time(present);
    return observed;
}

void RunState::roll_back() {
    state.copy_from(good_state_);
    clock = good_clock_;
    solver_.model.set_time(clock.time());
    if (!good_.sample.fields.empty()) solver_.to_fields(state, fields);
}

double RunState::regroup() {
    const double scale = good_.sample.fields[solver_.model.host().graph.sparse.first].max;
    const double lost = solver_.slot_labels.value().regroup(
        good_state_, state, std::max(std::abs(scale), negligible(state.precision())));
    good_state_.copy_from(state);
    return lost;
}

void RunState::resample_from(const RunState& other) {
    const Pipeline& from = *other.solver_.pipeline;
    const Pipeline& to = *solver_.pipeline;
    // The nearest point suits an edge, and the corner of a dilute phase.
    const bool keeps_cells = from.grid().size == to.grid().size && !solver_.space.is_spectral();
    const OperatorGraph::Slots slots = solver_.model.host().graph.sparse;
    const int other_slots = other.solver_.model.host().graph.sparse.count;
    const int shared_slots = std::min(slots.count, other_slots);
    if (solver_.slot_labels && other.solver_.slot_labels) {
        const std::size_t cells = from.grid().cells();
        Buffer& labels = solver_.slot_labels->labels();
        labels.clear();
        for (int slot = 0; slot < shared_slots; ++slot)
            labels.write(resample_cells(other.solver_.slot_labels->labels().read(slot * cells, cells),
                                        from.grid(), to.grid(), 0),
                         slot * to.cells());
        solver_.slot_labels->publish();
    }
    const bool is_smooth = !keeps_cells && !solver_.slot_labels && from.grid().wall == to.grid().wall &&
                           !measures_jumps(solver_.model.host()) &&
                           !measures_jumps(other.solver_.model.host());
    if (is_smooth) other.surveyed();
    const Buffer& source = is_smooth ? other.solver_.meter->spectra_of(other.state) : other.fields;
    Buffer spectra = is_smooth ? to.make_spectrum() : to.make_buffer(0);
    const std::size_t each = source.size() / from.fields();
    fields.clear();
    for (int field = 0; std::cmp_less(field, to.fields()); ++field) {
        const bool is_beyond = field >= slots.first + shared_slots;
        if (is_beyond && slots.holds(field)) continue;  // A new slot is empty.
        const int own = is_beyond ? field + other_slots - slots.count : field;
        const std::vector<double> old = source.read(own * each, each);
        const std::vector<double> carried =
            is_smooth ? resample(old, from.layout(), to.layout(), to.grid().wall)
                      : resample_cells(old, from.grid(), to.grid(), other.good_.sample.fields[own].mean);
        (is_smooth ? spectra : fields).write(carried, field * carried.size());
    }
    if (is_smooth && solver_.space.is_spectral()) return state.copy_from(spectra);
    if (is_smooth) solver_.pipeline->inverse(spectra, fields);
    solver_.space.to_state(fields, state);
}

void RunState::paint(std::span<const Dab> dabs) {
    Space& space = solver_.space;
    std::vector<double> owed(solver_.pipeline->fields());
    for (const Dab& dab : dabs) {
        if (dab.field >= owed.size()) continue;  // It was meant for a run that has been replaced.
        const double added = apply_dab(dab, space.grid(), fields, space.weights());
        if (dab.keeps_mean) owed[dab.field] += added / space.domain_weight();
    }
    space.to_state(fields, state);
    for (std::size_t field = 0; field < owed.size(); ++field) space.shift_mean(state, field, -owed[field]);
}

void RunState::exchange(const Archive& archive) {
    archive("state", state);
    if (solver_.slot_labels) archive("labels", solver_.slot_labels->labels());
    if (solver_.slot_labels && archive.is_loading()) solver_.slot_labels->publish();
    clock.exchange(archive.part("clock"));
    archive("newton_iterations", good_.sample.newton_iterations);
    archive("cg_iterations", good_.sample.cg_iterations);
    if (archive.is_loading()) good_.sample.step = clock.step();  // So that no step seems to lead to it.
}

}  // namespace spinodal
