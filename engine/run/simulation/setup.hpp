#pragma once

#include <functional>
#include <memory>

#include "engine/device/compute/device.hpp"
#include "engine/device/compute/precision.hpp"
#include "engine/device/fft/recipe.hpp"
#include "engine/model/scenario/grid.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

class Context;
class Pipeline;

/// When the back end "auto" takes the winner of a search, in place of the plain recipe.
enum class Tuning {
    if_repaid,  ///< Where the run to its end is long enough. That goes by the scenario alone, so that runs
                ///< repeat.
    if_known,   ///< Where no search is needed.
    soonest,    ///< The same, but in the shape that is quickest to compile.
    always
};

/// How a run's kernels are to be built.
struct Building {
    Tuning tuning = Tuning::if_repaid;
    /// Starts further builds, which then go on beside the run's own.
    std::function<void(const Pipeline&)> alongside = [](const Pipeline&) {};
    /// The one that the run had earlier. It keeps to that, if it can.
    std::optional<Recipe> recipe = {};
};

/// "auto" is double where the device has it.
Precision precision_of(const Scenario& scenario, const Device& device);

Workload workload_of(const Scenario& scenario, const Device& device);

/// Whether `after` has another domain, other names or formulas, or another kind of scheme.
bool is_other_run(const Scenario& before, const Scenario& after);
/// Whether a simulation built for `before` cannot take `after` through retune().
bool needs_rebuild(const Scenario& before, const Scenario& after);

/// The one to try first. It may have to search for it.
Recipe chosen_recipe(const std::shared_ptr<Context>& context, const Scenario& scenario, Tuning tuning);

/// with_pipeline() for a scenario.
void with_pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario,
                       const Building& building, const std::function<void(std::unique_ptr<Pipeline>)>& use);

/// The pipeline alone.
std::unique_ptr<Pipeline> pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario);

/// Its view.timeline_memory, or else 512 MiB, or for a large grid room for about eight states if the computer
/// has it.
double timeline_mebibytes(const Scenario& scenario);

}  // namespace spinodal
