#include "engine/device/workbench/workbench.hpp"

#include <fmt/format.h>

#include "engine/device/compute/failure.hpp"
#include "engine/device/compute/timing.hpp"
#include "engine/device/workbench/problem.hpp"
#include "engine/device/workbench/trial.hpp"
#include "engine/support/error.hpp"

namespace spinodal {
namespace {

Standing time_variant(FftProblem& problem, const Variant& variant, const Trial& trial) {
    Standing standing{variant};
    try {
        const Contestant contestant = problem.prepare(variant);
        const double seconds = seconds_per_call(problem.queue(), contestant.run, 0.05);
        contestant.collect();
        const Precision precision = problem.transform().precision;
        standing.error =
            relative_error(problem.output().read(),
                           variant.algorithm == Variant::Algorithm::copy ? trial.input : trial.output);
        standing.microseconds = 1e6 * seconds;
        standing.gigabytes_per_second =
            1e-9 * static_cast<double>((trial.input.size() + trial.output.size()) * real_bytes(precision)) /
            seconds;
        if (!(standing.error < (precision == Precision::fp32 ? 1e-5 : 1e-13)))
            standing.reason = "Its result is wrong on this device.";
    } catch (const std::exception& error) {
        standing.reason = explain(error);
    }
    return standing;
}

}  // namespace

Transform Contest::transform_on(const Device& device) const {
    if (size < least_size || size > most_size)
        throw InputError(fmt::format("The size must be from {} to {}, not {}.", least_size, most_size, size));
    const std::int64_t count =
        batch.value_or(std::max<std::int64_t>(1, (device.is_gpu ? 1 << 24 : 1 << 20) / size));
    if (count < 1 || count > most_points / size)
        throw InputError(fmt::format("At a size of {}, the batch must be from 1 to {}, not {}.", size,
                                     most_points / size, count));
    if (precision == Precision::fp64 && !device.has_double)
        throw InputError(device.name + " has no double precision. Choose single, or another device.");
    const Transform transform{
        {static_cast<std::size_t>(size), 1, 1}, static_cast<std::size_t>(count), type, precision};
    const std::size_t bytes =
        std::max(transform.input().reach(), transform.output().reach()) * real_bytes(precision);
    if (const std::size_t most = std::min(device.largest_buffer, device.memory / 3); bytes > most) {
        throw InputError(fmt::format(
            "The input and the output take {} each, but {} has room for {}. Choose a smaller batch.",
            bytes_text(static_cast<double>(bytes)), device.name, bytes_text(static_cast<double>(most))));
    }
    return transform;
}

std::string Standings::title() const {
    return fmt::format("{} points, a batch of {}, {}, {} precision, on {}", transform.size[0],
                       transform.batch, type(), precision(), device);
}

const Standing* Standings::winner() const {
    const Standing* best = nullptr;
    for (const Standing& row : rows) {
        if (row.reason.empty() && row.microseconds > 0 && row.variant.algorithm != Variant::Algorithm::copy &&
            (best == nullptr || row.microseconds < best->microseconds))
            best = &row;
    }
    return best;
}

Standings run_contest(const std::shared_ptr<Context>& context, const Contest& contest,
                      const Observer& observer) {
    Standings standings{contest.transform_on(context->device()), context->device().name};
    const Trial trial(standings.transform);
    FftProblem problem(context, standings.transform, trial.input);
    const std::vector<Variant> variants = all_variants();
    for (const Variant& variant : variants) {
        if (observer.stop.stop_requested()) break;
        observer.progress({static_cast<double>(standings.rows.size()) / static_cast<double>(variants.size()),
                           variant.name});
        standings.rows.push_back(time_variant(problem, variant, trial));
    }
    return standings;
}

}  // namespace spinodal
