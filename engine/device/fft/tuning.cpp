#include "engine/device/fft/tuning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/device/compute/failure.hpp"
#include "engine/device/compute/timing.hpp"
#include "engine/device/fft/backends.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/stopwatch.hpp"
#include "engine/support/text/words.hpp"
#include "resources/embedded.hpp"

namespace spinodal {
namespace {

/// A later candidate must be this much faster, so that noise seldom decides.
constexpr double margin = 0.97;
constexpr const char* budget_name = "SPINODAL_TUNING_SECONDS";

Recipe recipe_in(const std::string& entry) {
    const std::size_t gap = entry.find(' ');
    return Recipe{entry.substr(0, gap)}.with(entry.substr(gap));
}

}  // namespace

double time_cycle(const std::shared_ptr<Context>& context, const Workload& workload, const Recipe& recipe) {
    const auto pipeline = make_raw_pipeline(context, workload, recipe);
    const Buffer state = pipeline->make_spectrum();
    const Pass& pass = pipeline->trial(state, workload.grid.units(), 1);
    pipeline->run(pass);
    pipeline->queue().finish();
    const Context::Timing timing(*context);
    // Several at a time where they are short, as a run takes them.
    const auto cycles =
        std::clamp<std::int64_t>((1 << 22) / static_cast<std::int64_t>(workload.grid.cells()), 1, 64);
    return seconds_per_call(
        pipeline->queue(), [&] { pipeline->resume(pass, cycles); }, 0.04);
}

std::string tuning_key(const Workload& workload) {
    std::string key = fmt::format("tuning {} {} {} {} {}\n", fmt::join(workload.grid.size, ","),
                                  fmt::join(workload.grid.wall, ","), real_bytes(workload.precision),
                                  workload.fields, Vkfft::version());
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with("kernels/")) key += text;
    }
    return key;
}

double tuning_budget() {
    const std::string text = environment_variable(budget_name);
    if (const std::optional<double> seconds = text.empty() ? 2 : number_from<double>(text); seconds >= 0)
        return *seconds;
    throw InputError(
        fmt::format("{} is \"{}\", but must be a number of seconds, such as 2 or 0.", budget_name, text));
}

double seconds_that_repay_tuning() {
    return environment_variable(budget_name).empty() ? 30 * tuning_budget() : 0;
}

Recipe search_recipes(const Device& device, const Workload& workload, double budget,
                      const std::function<double(const Recipe&)>& seconds_of) {
    const std::vector<Recipe> plain = plain_recipes(device, workload);
    Recipe leader = plain.front();
    double record = INFINITY;
    std::vector<Recipe> tried;
    std::optional<Stopwatch> spent;
    const auto enter = [&](const Recipe& recipe) {
        if ((spent && spent->seconds() > budget) || std::ranges::count(tried, recipe) > 0 ||
            !recipe.suits(device, workload))
            return false;
        tried.push_back(recipe);
        try {
            if (const double seconds = seconds_of(recipe); seconds < margin * record) {
                leader = recipe;
                record = seconds;
            }
            if (!spent) spent.emplace();
            return true;
        } catch (const std::exception&) {
            return false;  // If all fail, the run's own pipeline will say why.
        }
    };
    for (const Recipe& backend : plain) {
        for (const Recipe& recipe : backend.with_fallbacks()) {
            if (enter(recipe)) break;
        }
    }
    if (!spent) return leader;
    for (const std::string& change : leader.alternatives()) enter(leader.with(change));
    return leader;
}

std::optional<Recipe> known_winner(const Context& context, const Workload& workload) {
    const std::optional<std::string> entry = context.cache().read(tuning_key(workload));
    return entry ? std::optional(recipe_in(*entry)) : std::nullopt;
}

Recipe tuned_recipe(const std::shared_ptr<Context>& context, const Workload& workload, double budget) {
    if (budget == 0) return plain_recipes(context->device(), workload).front();
    const std::string entry = context->cache().read_or_make(tuning_key(workload), [&] {
        const Recipe first = plain_recipes(context->device(), workload).front();
        std::string cause;
        const Recipe winner = search_recipes(context->device(), workload, budget, [&](const Recipe& recipe) {
            try {
                return time_cycle(context, workload, recipe);
            } catch (const std::exception& error) {
                if (recipe == first) cause = cause_of(error);
                throw;
            }
        });
        if (!cause.empty() && winner != first) notify_fallback(*context, first, winner, cause);
        return winner.backend + ' ' + winner.tuning();
    });
    return recipe_in(entry);
}

}  // namespace spinodal
