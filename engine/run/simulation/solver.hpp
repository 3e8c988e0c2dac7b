#pragma once

#include "engine/analysis/grains.hpp"
#include "engine/analysis/meter.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/problem/after_step.hpp"
#include "engine/solver/problem/derived_fields.hpp"
#include "engine/solver/problem/slot_labels.hpp"
#include "engine/solver/stepping/stepper.hpp"

namespace spinodal {

/// The kernels that step and measure one scenario on one pipeline. Its parts refer to each other, so it stays
/// where it was made.
struct Solver {
    /// Builds them and launches those that step, which throws where the driver refuses one.
    Solver(std::unique_ptr<Pipeline> transforms, const Scenario& scenario);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;

    /// On the first recipe that can run the model's own passes too.
    static std::unique_ptr<Solver> build(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                         const Building& building);

    /// All fields of a state, the derived ones too.
    void to_fields(const Buffer& state, Buffer& fields) {
        space.to_fields(derived->completed(state), fields);
    }

    std::unique_ptr<Pipeline> pipeline;
    DeviceModel model;
    Space space;
    std::unique_ptr<Stepper> stepper;
    std::optional<DerivedFields> derived;
    std::optional<AfterStep> after_step;
    std::optional<SlotLabels> slot_labels;
    std::optional<DeviceSchedule> stop;  ///< Its one mean is the value of time.stop.
    std::optional<Meter> meter;
    std::optional<GrainCounter> grains;
};

}  // namespace spinodal
