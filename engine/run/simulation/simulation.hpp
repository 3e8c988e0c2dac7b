#pragma once

#include "engine/analysis/grains.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/analysis/quantity_map.hpp"
#include "engine/run/simulation/health_check.hpp"
#include "engine/run/simulation/snapshot.hpp"

namespace spinodal {

/// The field left the range of numbers, or was about to. The simulation is back on its last good state.
class BlowUp : public InputError {
public:
    using InputError::InputError;
};

/// One run, synchronous. After every call but run_ahead(), the state is good and measured.
class Simulation {
public:
    /// Builds the kernels, which can take seconds, and starts from the initial condition.
    Simulation(const std::shared_ptr<Context>& context, const Scenario& scenario,
               const Building& building = {});

    /// The same, but it carries on from a snapshot, with the recipe that it had where the device allows.
    Simulation(const std::shared_ptr<Context>& context, const Snapshot& snapshot,
               const Building& building = {});

    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// Goes back to t = 0 with a scenario that needs no rebuild. Where that throws, nothing has changed.
    void restart(const Scenario& scenario);

    /// Carries on with a scenario that needs no rebuild. A parameter that only offsets the initial
    /// condition shifts the field. Where that throws, nothing has changed.
    void retune(const Scenario& scenario, Change change = Change::sharp);

    /// Takes over the clock and the fields of another simulation, which has the same ones.
    void continue_from(const Simulation& other);

    /// Nothing unless more members of a sparse family have met than a point has slots for.
    std::optional<Scenario> scenario_with_more_slots() const;
    /// Null likewise, and else this run under that scenario, to take its place. Throws BlowUp where the
    /// device has no room for that.
    std::unique_ptr<Simulation> with_more_slots();

    /// Where these throw, nothing has changed. The values are those of whole fields, from the `first` on.
    void paint(std::span<const Dab> dabs);
    void set_fields(std::span<const double> values, std::size_t first, const StepClock& clock);

    /// Copies all that later steps depend on to the host. Without the fields, that is about bytes_to_keep().
    Snapshot keep(bool with_fields);
    std::size_t bytes_to_keep() const;
    /// Goes to a snapshot whose scenario needs no rebuild, other than for its back end or precision.
    void restore(const Snapshot& snapshot);

    /// Takes that many steps, or fewer to land on an output time, the end or the pause. Throws BlowUp.
    void advance(std::int64_t steps);
    /// One more time to land on, which is no part of the scenario.
    void pause_at(std::optional<double> time);

    /// The two halves of advance(). run_ahead() moves the clock and fields() on, without waiting for the
    /// device; check() then measures and vets all such steps, and must come before any other change.
    /// An implicit scheme checks each step as it goes.
    void run_ahead(std::int64_t steps);
    void check();
    std::int64_t unchecked_steps() const { return run_.unchecked_steps(); }
    bool is_checked() const { return unchecked_steps() == 0; }
    const StepClock& clock() const { return run_.clock; }

    /// All that was done to it but steps, for a Replay.
    const Journal& events() const { return events_; }

    const Scenario& scenario() const { return scenario_; }
    /// The scenario with every automatic choice filled in.
    Scenario resolved() const;
    const EquationSystem& model() const { return solver_->model.host(); }
    const Pipeline& pipeline() const { return *solver_->pipeline; }
    Space& space() { return solver_->space; }

    const Sample& sample() const { return run_.surveyed().sample; }
    /// With the measures and the two lengths that steps do not need, and which take longer to work out.
    const Sample& full_sample();
    const std::vector<StructureFactor>& structures() const { return run_.surveyed().structures; }
    /// [field][z][y][x], with NaN outside a mask.
    const Buffer& fields() const { return run_.fields; }
    /// A view of one of those, which keeps the memory for measuring its shapes.
    const DeviceField& device_field(std::size_t field) {
        return device_fields_.try_emplace(field, pipeline(), run_.fields, field).first->second;
    }
    /// Of the slots of a sparse family, [slot][z][y][x]; null without one.
    const Buffer* labels() const { return solver_->slot_labels ? &solver_->slot_labels->labels() : nullptr; }
    const Buffer& spectra() const;
    /// A node of the model's graph in every cell, from any such fields. The first call for it builds its
    /// kernels.
    std::pair<const Buffer&, Range> quantity(const Buffer& fields, int node);
    /// All of output.fields, one after the other.
    Numbers read_outputs();

    /// The one that takes the steps now.
    std::string scheme() const { return solver_->stepper->scheme(); }
    bool is_adaptive() const { return solver_->stepper->is_adaptive(); }
    /// The fields that much time ago, interpolated within the last adaptive step, which hold until the next.
    /// `shown` gets its time and extremes.
    const Buffer& look_back(double time, Sample& shown);

    /// Whether the time is exactly an output time, the end, or the pause.
    bool at_output_time() const;
    bool at_end() const { return scenario_.end == clock().time() || has_stopped(); }
    /// Whether time.stop has risen above 0 just now, and whether it is above 0 at all.
    bool has_stopped() const { return stopped_at_ == clock().time(); }
    bool is_past_stop() const { return stop_value_ > 0; }
    bool at_pause() const { return pause_ == clock().time(); }

    /// Single FFTs since t = 0.
    std::int64_t transforms() const { return solver_->pipeline->transforms() - transforms_at_start_; }

    /// Of the rates, or of a product with their Jacobian, since then.
    std::int64_t evaluations() const { return solver_->space.evaluations; }
    /// Of the solves within its equations, since it was built.
    std::int64_t solve_iterations() const { return solver_->space.solve_iterations; }
    std::int64_t rejected_steps() const { return rejected_steps_; }

    /// The signs of trouble since the last change, on a line each.
    const std::string& warning() const { return health_.warning(); }

private:
    Simulation(std::unique_ptr<Solver> solver, Scenario scenario, const Snapshot* snapshot);

    /// Adds one to the journal, at the present time.
    void note(Event event);
    /// The same for one that holds the present scenario.
    void note_scenario(Event::Kind kind);
    double next_stop() const;

    // simulation_steps.cpp
    /// A step that a scheme has vetted, and that is yet to be accepted.
    struct VettedStep {
        Measurement measured;
        Effort effort;
    };
    /// Without a result, it has enqueued up to that many steps, and nobody has checked them.
    std::optional<VettedStep> take_steps(std::int64_t steps, double stop);
    void regroup_slots();
    std::optional<VettedStep> try_steps(std::int64_t steps, double stop);
    void accept(VettedStep step);
    /// One step, or those that it takes to land on the time when time.stop rises above 0.
    void step_watching_stop(double stop);
    /// Of the present state, once it has been measured.
    double find_stop_value();
    void settle(const Scenario& scenario);

    void begin(const Scenario& scenario, StepClock clock, Change change = Change::sharp);
    void set_model(const Scenario& scenario, double time);
    static Recipe recipe_of(const Snapshot& snapshot);
    static Building keeping_recipe(Building building, const Snapshot& snapshot);
    void exchange(const Archive& archive);
    std::optional<double> find_bulk_energy() const;
    void shift_mean(const Scenario& from, const Scenario& to);
    void accept(Measurement next, Failure verdict);
    [[noreturn]] void stop_before_blow_up(std::int64_t steps);
    [[noreturn]] void give_up(const char* what, const std::string& cure) const;

    Scenario scenario_;
    std::unique_ptr<Solver> solver_;
    std::optional<QuantityMap> quantities_;
    std::map<std::size_t, DeviceField> device_fields_;
    RunState run_;
    HealthCheck health_;

    /// These two are from the latest start or change.
    SafeStep safe_;
    std::optional<double> bulk_energy_;

    Journal events_;
    std::optional<double> pause_;
    std::optional<double> stopped_at_;
    double stop_value_ = -1;  ///< Of the good state.
    bool is_short_of_slots_ = false;
    std::optional<Buffer> before_step_;  ///< For unchecked steps that have bounds.
    std::int64_t transforms_at_start_ = 0;
    std::int64_t rejected_steps_ = 0;
    std::optional<Sample> full_sample_;
};

/// The lines of its warning that are not in `told`, which then holds them too.
std::vector<std::string> new_warnings(const Simulation& simulation, std::string& told);

/// Carries a run on with another scenario of the same fields, on new kernels if it needs them. Where that
/// throws, nothing has changed.
void carry_over(std::unique_ptr<Simulation>& simulation, const std::shared_ptr<Context>& context,
                const Scenario& wanted);

}  // namespace spinodal
