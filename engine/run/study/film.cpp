#include "engine/run/study/film.hpp"

#include <fmt/format.h>

#include <cmath>

namespace spinodal {
namespace {

/// Between the pictures before and after a fixed step. Colours cannot be mixed as numbers.
Capture between(const Capture& before, Capture after, double time) {
    const double share =
        (time - before.caption.sample.time) / (after.caption.sample.time - before.caption.sample.time);
    const auto mix = [&](const Picture& from, Range from_range, Picture& to, Range& range) {
        for (std::size_t i = 0; i < to.values.size() && !to.is_composite; ++i)
            to.values[i] = std::lerp(from.values[i], to.values[i], share);
        range = {std::lerp(from_range.low, range.low, share), std::lerp(from_range.high, range.high, share)};
    };
    mix(before.picture, before.caption.range, after.picture, after.caption.range);
    for (std::size_t i = 0; i < after.beside.size(); ++i)
        mix(before.beside[i], before.caption.beside[i].range, after.beside[i], after.caption.beside[i].range);
    return after;
}

}  // namespace

std::vector<double> FrameTimes::list(double now, std::optional<double> end) const {
    if (!to && !end) throw InputError("The movie needs an end. Give --to, or time.end.");
    const double last = to ? *to : *end;
    const double first = from.value_or(log && now == 0 ? last / 1000 : now);
    if (!(first >= now && last > first && std::isfinite(last)))
        throw InputError(fmt::format(
            "A movie from t = {:g} to {:g} is not possible, since the run goes forwards from t = {:g}.",
            first, last, now));
    if (log && first == 0) throw InputError("A movie in log time must start after t = 0.");
    std::vector<double> times;
    for (int i = 0; i + 1 < frames; ++i) {
        const double share = static_cast<double>(i) / (frames - 1);
        times.push_back(log ? first * std::pow(last / first, share) : std::lerp(first, last, share));
    }
    times.push_back(last);
    return times;
}

bool film(LiveRun& run, const std::vector<double>& times, const Section& section,
          const std::function<void(Capture)>& take, const Observer& observer) {
    Simulation& simulation = run.simulation();
    const StepClock& clock = simulation.clock();
    const Quantity quantity = simulation.scenario().is_shown_solid() ? Quantity::volume : Quantity::field;
    WorkGauge gauge(clock.time(), times.back());
    const Stopwatch running;
    Stopwatch reported;
    Capture before;
    for (std::size_t frame = 0; frame < times.size();) {
        if (observer.stop.stop_requested()) return false;
        if (reported.seconds() >= 0.1) {
            reported = {};
            const double by_frames = static_cast<double>(frame) / static_cast<double>(times.size());
            observer.progress(
                {(by_frames + gauge.share(running.seconds(), clock.time())) / 2,
                 fmt::format("frame {} of {}, t = {:g}", frame + 1, times.size(), clock.time())});
        }
        const double ahead = clock.time_to(times[frame]);
        if (ahead > 1e-12 * times[frame]) {
            const double whole_steps =
                simulation.is_adaptive() ? 1 : std::min(std::floor(ahead / clock.dt()), 200.0);
            if (whole_steps < 1) before = run.capture(quantity, section);
            simulation.advance(std::max<std::int64_t>(1, std::llround(whole_steps)));
            continue;
        }
        Capture shot = run.capture(quantity, section, -ahead);
        if (!simulation.is_adaptive() && -ahead > 1e-12 * times[frame])
            shot = between(before, std::move(shot), times[frame]);
        shot.caption.sample.time = times[frame++];
        take(std::move(shot));
    }
    return true;
}

}  // namespace spinodal
