#include "engine/fft/tuning.hpp"

#include <fmt/format.h>

#include <QString>
#include <cmath>

#include "engine/compute/stopwatch.hpp"
#include "engine/compute/timing.hpp"
#include "engine/error.hpp"
#include "engine/fft/backends.hpp"
#include "resources/embedded.hpp"

namespace spinodal {
namespace {

/// A later candidate must be this much faster, so that noise seldom decides.
constexpr double margin = 0.97;

double time_trip(const std::shared_ptr<Context>& context, const Workload& workload, const Recipe& recipe) {
    const auto pipeline = make_raw_pipeline(context, workload, recipe);
    const Buffer state = pipeline->make_spectrum();
    Pass pass = pipeline->build_pass(Stages::both, embedded("kernels/trial_pass.cl"));
    pass.bind_modes(state, workload.grid.units()).bind_cells(1.0);
    // Several at a time where they are short, as a run takes them.
    const auto trips =
        std::clamp<std::int64_t>((1 << 22) / static_cast<std::int64_t>(workload.grid.cells()), 1, 64);
    return seconds_per_call(
        pipeline->queue(), [&] { pipeline->resume(pass, trips); }, 0.04);
}

/// With the kernels themselves, so that new ones are timed anew.
std::string cache_key(const Workload& workload) {
    return fmt::format("tuning {} {} {} {} {}\n", fmt::join(workload.grid.size, ","),
                       fmt::join(workload.grid.wall, ","), real_bytes(workload.precision), workload.fields,
                       Vkfft::version()) +
           embedded("kernels/stockham.cl") + embedded("kernels/fused_rows.cl") +
           embedded("kernels/fused_columns.cl") + embedded("kernels/lane_fft.cl");
}

}  // namespace

double tuning_budget() {
    constexpr const char* name = "SPINODAL_TUNING_SECONDS";
    if (qEnvironmentVariableIsEmpty(name)) return 2;
    bool read = false;
    const double seconds = qEnvironmentVariable(name).toDouble(&read);
    if (read && seconds >= 0) return seconds;
    throw InputError(fmt::format("{} is \"{}\", but must be a number of seconds, such as 2 or 0.", name,
                                 qgetenv(name).toStdString()));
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
            return;
        tried.push_back(recipe);
        try {
            if (const double seconds = seconds_of(recipe); seconds < margin * record) {
                leader = recipe;
                record = seconds;
            }
            if (!spent) spent.emplace();
        } catch (const std::exception&) {
            return;  // If all fail, the run's own pipeline will say why.
        }
    };
    for (const Recipe& recipe : plain) {
        if (!recipe.options.through_complex) enter(recipe);
    }
    if (!spent) return leader;
    for (const std::string& change : leader.alternatives()) enter(leader.with(change));
    return leader;
}

Recipe tuned_recipe(const std::shared_ptr<Context>& context, const Workload& workload, double budget) {
    if (budget == 0) return plain_recipes(context->device(), workload).front();
    const std::string entry = context->cache().read_or_make(cache_key(workload), [&] {
        const Context::Timing timing(*context);
        const Recipe winner = search_recipes(context->device(), workload, budget, [&](const Recipe& recipe) {
            return time_trip(context, workload, recipe);
        });
        return winner.backend + ' ' + winner.tuning();
    });
    const std::size_t gap = entry.find(' ');
    return Recipe{entry.substr(0, gap)}.with(entry.substr(gap));
}

}  // namespace spinodal
