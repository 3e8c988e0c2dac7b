#include "engine/run/live/tuner.hpp"

#include "engine/device/fft/tuning.hpp"

namespace spinodal {
namespace {

std::unique_ptr<LiveRun> better_run(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                    Tuning tuning, const Recipe& present) {
    try {
        if (chosen_recipe(context, scenario, tuning) == present) return nullptr;
        return std::make_unique<LiveRun>(context, scenario, nullptr, Tuning::if_known);
    } catch (const std::exception&) {
        return nullptr;  // The device may have no room for two, and the present kernels serve.
    }
}

}  // namespace

void Tuner::restart() {
    seconds_ = 0;
    rounds_ = 0;
}

std::unique_ptr<LiveRun> Tuner::look(const std::shared_ptr<Context>& context, Simulation& simulation,
                                     double seconds) {
    if (search_.valid()) {
        if (search_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
        std::unique_ptr<LiveRun> found = search_.get();
        const bool is_wanted =
            found && rounds_ > 0 && !needs_rebuild(found->simulation().scenario(), simulation.scenario());
        return is_wanted ? std::move(found) : nullptr;
    }
    seconds_ += seconds;
    const double due = rounds_ == 0 ? 2 : seconds_that_repay_tuning();
    if (rounds_ == 2 || simulation.scenario().backend != "auto" || seconds_ <= due) return nullptr;
    search_ = std::async(std::launch::async, better_run, context, simulation.scenario(),
                         rounds_++ == 0 ? Tuning::if_known : Tuning::always, simulation.pipeline().recipe());
    return nullptr;
}

}  // namespace spinodal
