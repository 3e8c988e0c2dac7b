#include "engine/run/simulation/row_schedule.hpp"

#include <cmath>

#include "engine/analysis/surfaces.hpp"

namespace spinodal {

void RowSchedule::restart(const StepClock& clock) {
    origin_ = clock;
    due_ = clock.step() + 1;
}

bool RowSchedule::advance(Simulation& simulation, std::int64_t most) {
    constexpr std::int64_t longest_batch = 4096;  // Bounds the queue, and the replay after a blow-up.
    const StepClock& clock = simulation.clock();
    const bool adaptive = simulation.is_adaptive();
    simulation.run_ahead(std::min({most, due_ - clock.step(), adaptive ? 1 : longest_batch}));
    const double elapsed = clock.time() - origin_.time();
    const bool due = clock.step() >= due_ || (adaptive && elapsed >= due_time_);
    const bool row = due || simulation.at_output_time() || simulation.at_end() || simulation.at_pause();
    if (row || simulation.unchecked_steps() >= longest_batch) simulation.check();
    if (due) {
        const std::int64_t gap =
            simulation.scenario().probes.empty() ? (clock.step() - origin_.step()) / 50 : 0;
        due_ = clock.step() + std::max<std::int64_t>(1, gap);
        due_time_ = 1.02 * elapsed;
    }
    return row;
}

std::optional<Row> RowSchedule::record(Simulation& simulation, std::string change) {
    const std::int64_t step = simulation.sample().step;
    if (std::exchange(recorded_step_, step) == step && change.empty()) return std::nullopt;
    Row row{simulation.full_sample(), std::move(change), ++latest_};
    const Scenario& scenario = simulation.scenario();
    for (const std::size_t field : scenario.shaped_fields()) {
        const DeviceField& values = simulation.device_field(field);
        const Droplets droplets = split_phases(values, scenario.droplet_threshold, scenario.droplet_phase);
        for (const std::string& figure : scenario.morphology) {
            row.sample.measures.push_back({figure + '_' + scenario.field_names()[field],
                                           shape_figure(figure, values, droplets, scenario.droplet_phase)});
        }
    }
    if (has_doubled(std::exchange(recorded_time_, row.sample.time), row.sample.time) ||
        simulation.at_output_time() || simulation.at_end())
        row.structures = std::make_shared<const std::vector<StructureFactor>>(simulation.structures());
    return row;
}

std::shared_ptr<Snapshot> RowSchedule::keep(Simulation& simulation, bool with_fields) {
    auto snapshot = std::make_shared<Snapshot>(simulation.keep(with_fields));
    snapshot->row = latest_;
    exchange(Archive::saving(snapshot->saved).part("schedule"));
    return snapshot;
}

void RowSchedule::restore(const Snapshot& snapshot) {
    latest_ = snapshot.row;
    exchange(Archive::loading(snapshot.saved).part("schedule"));
}

void RowSchedule::exchange(const Archive& archive) {
    origin_.exchange(archive.part("origin"));
    archive("due_step", due_);
    archive("due_time", due_time_);
    archive("recorded_step", recorded_step_);
    archive("recorded_time", recorded_time_);
}

}  // namespace spinodal
