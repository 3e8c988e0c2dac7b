#include "engine/runtime/tuner.hpp"

#include "engine/fft/tuning.hpp"

namespace spinodal {
namespace {

std::unique_ptr<LiveRun> better_run(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                    const Workload& workload, const Recipe& present) {
    try {
        if (tuned_recipe(context, workload, tuning_budget()) == present) return nullptr;
        return std::make_unique<LiveRun>(context, scenario);
    } catch (const std::exception&) {
        return nullptr;  // The device may have no room for two, and the present kernels serve.
    }
}

}  // namespace

void Tuner::restart() {
    seconds_ = 0;
    has_begun_ = false;
}

std::unique_ptr<LiveRun> Tuner::look(const std::shared_ptr<Context>& context, Simulation& simulation,
                                     double seconds) {
    if (search_.valid()) {
        if (search_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
        std::unique_ptr<LiveRun> found = search_.get();
        const bool is_wanted =
            found && has_begun_ && !needs_rebuild(found->simulation().scenario(), simulation.scenario());
        return is_wanted ? std::move(found) : nullptr;
    }
    seconds_ += seconds;
    if (has_begun_ || simulation.scenario().backend != "auto" || tuning_budget() == 0 ||
        seconds_ <= seconds_that_repay_tuning())
        return nullptr;
    has_begun_ = true;
    const Pipeline& pipeline = simulation.pipeline();
    search_ =
        std::async(std::launch::async, better_run, context, simulation.scenario(),
                   Workload{pipeline.grid(), pipeline.precision(), pipeline.fields()}, pipeline.recipe());
    return nullptr;
}

}  // namespace spinodal
