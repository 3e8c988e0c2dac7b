#include "engine/run/study/film.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/analysis/power_law.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/writer.hpp"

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

/// The root mean square of their difference, by value or for a composite by colour. 0 for other grids.
double distance_between(const Picture& a, const Picture& b) {
    if (a.values.size() != b.values.size()) return 0;
    double sum = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        if (std::isnan(a.values[i] - b.values[i])) continue;
        if (!a.is_composite) sum += std::pow(a.values[i] - b.values[i], 2);
        for (int shift = 0; a.is_composite && shift < 24; shift += 8)
            sum += std::pow(
                (std::lround(a.values[i]) >> shift & 0xff) - (std::lround(b.values[i]) >> shift & 0xff), 2);
    }
    return std::sqrt(sum / static_cast<double>(a.values.size()));
}

/// Times within the span, each with how far the picture has moved by then. The jumps of events do not count,
/// since they take no time.
std::optional<Series> path_of_picture(Playback& playback, Range span, const Observer& observer) {
    constexpr int side = 384;
    Series path;
    path.add(span.low, 0);
    WorkGauge gauge(playback.clock().time(), span.high);
    const Stopwatch running;
    Stopwatch reported;
    try {
        Picture before = playback.run().glimpse(side);
        for (std::int64_t stride = 1; playback.clock().time() < span.high; stride += 1 + stride / 20) {
            if (observer.stop.stop_requested()) return std::nullopt;
            if (playback.apply_events()) {
                before = playback.run().glimpse(side);
                stride = 1;
            }
            stride = std::min<std::int64_t>(stride, 200);
            playback.advance(playback.clock().time() < span.low ? span.low : span.high, stride);
            const double time = playback.clock().time();
            const Picture earlier = std::exchange(before, playback.run().glimpse(side));
            if (time > span.low) path.add(time, path.values.back() + distance_between(earlier, before));
            if (reported.seconds() < 0.1) continue;
            reported = {};
            observer.progress({gauge.share(running.seconds(), time),
                               fmt::format("finding where the picture changes, t = {:g}", time)});
        }
    } catch (const BlowUp&) {
        path.add(span.high, path.values.back());  // The film itself will tell of it.
    }
    return path;
}

/// A tenth of the frames go by the time, so that a calm stretch is not skipped.
std::vector<double> spaced_along(const Series& path, Range span, int frames) {
    const double whole = path.values.back();
    const double by_change = whole > 0 ? 0.9 : 0;
    const auto share_at = [&](std::size_t i) {
        return (1 - by_change) * span.fraction_at(path.times[i]) +
               (whole > 0 ? by_change * path.values[i] / whole : 0);
    };
    // The last step may pass the end.
    const std::size_t last = path.times.size() - 1;
    const double total = std::lerp(share_at(last - 1), share_at(last),
                                   Range{path.times[last - 1], path.times[last]}.fraction_at(span.high));
    std::vector<double> times;
    for (std::size_t i = 1; std::ssize(times) + 1 < frames;) {
        const double share = total * static_cast<double>(times.size()) / (frames - 1);
        if (share > share_at(i) && i < last) {
            ++i;
        } else {
            times.push_back(std::lerp(path.times[i - 1], path.times[i],
                                      Range{share_at(i - 1), share_at(i)}.fraction_at(share)));
        }
    }
    times.push_back(span.high);
    return times;
}

}  // namespace

Playback::Playback(std::shared_ptr<Context> context, Recording recording, Scenario view,
                   const Snapshot* start, std::vector<std::string> overrides)
    : context_(std::move(context)),
      replay_(
          Replay(std::move(recording), start != nullptr ? start->events : Journal(), std::move(overrides))),
      view_(std::move(view)),
      run_(start != nullptr ? std::make_unique<LiveRun>(context_, start->scenario, start)
                            : std::make_unique<LiveRun>(replay_->start(context_, view_))) {
    Scenario shown = with_view_of(run_->simulation().scenario(), view_);
    drop_lost_views(shown);
    run_->simulation().retune(shown);
}

std::optional<double> Playback::end() const {
    return replay_ ? replay_->recording().time : run_->simulation().scenario().end;
}

bool Playback::apply_events() {
    bool any = false;
    for (; replay_ && replay_->is_due(clock()); any = true) {
        if (auto successor = replay_->apply_next(run_->simulation(), context_, view_).successor)
            run_ = std::make_unique<LiveRun>(std::move(successor));
    }
    return any;
}

void Playback::advance(double time, std::int64_t most) {
    Simulation& simulation = run_->simulation();
    if (replay_ && !replay_->is_over(clock())) most = std::min(most, replay_->steps_allowed(simulation));
    const double whole_steps =
        simulation.is_adaptive() ? 1 : std::floor(clock().time_to(time) / clock().dt());
    simulation.advance(std::llround(std::clamp(whole_steps, 1.0, static_cast<double>(most))));
    LiveRun::add_slots_if_short(run_);
}

Range FrameTimes::span(double now, std::optional<double> end) const {
    if (!to && !end) throw InputError("The movie needs an end. Give --to, or time.end.");
    const double last = to ? *to : *end;
    const double first = from.value_or(spacing == Spacing::log && now == 0 ? last / 1000 : now);
    if (!(first >= now && last > first && std::isfinite(last)))
        throw InputError(fmt::format(
            "A movie from t = {:g} to {:g} is not possible, since the run goes forwards from t = {:g}.",
            first, last, now));
    if (spacing == Spacing::log && first == 0)
        throw InputError("A movie in log time must start after t = 0.");
    return {first, last};
}

std::vector<double> FrameTimes::list(Playback& playback, const Observer& observer) const {
    const Range ends = span(playback.clock().time(), playback.end());
    if (spacing == Spacing::change) {
        const std::optional<Series> path = path_of_picture(playback, ends, observer);
        return path ? spaced_along(*path, ends, frames) : std::vector<double>();
    }
    std::vector<double> times;
    for (int i = 0; i + 1 < frames; ++i) {
        const double share = static_cast<double>(i) / (frames - 1);
        times.push_back(spacing == Spacing::log ? ends.low * std::pow(ends.high / ends.low, share)
                                                : std::lerp(ends.low, ends.high, share));
    }
    times.push_back(ends.high);
    return times;
}

bool film(Playback& playback, const std::vector<double>& times, const Shot& shot,
          const std::function<void(Capture)>& take, const Observer& observer) {
    WorkGauge gauge(playback.clock().time(), times.back());
    const Stopwatch running;
    Stopwatch reported;
    Capture before;
    for (std::size_t frame = 0; frame < times.size();) {
        if (observer.stop.stop_requested()) return false;
        const double time = playback.clock().time();
        if (reported.seconds() >= 0.1) {
            reported = {};
            const double by_frames = static_cast<double>(frame) / static_cast<double>(times.size());
            observer.progress({(by_frames + gauge.share(running.seconds(), time)) / 2,
                               fmt::format("frame {} of {}, t = {:g}", frame + 1, times.size(), time)});
        }
        const double ahead = playback.clock().time_to(times[frame]);
        const bool has_passed = -ahead > 1e-12 * times[frame];
        if (!has_passed) playback.apply_events();
        LiveRun& run = playback.run();
        const bool is_adaptive = run.simulation().is_adaptive();
        if (ahead > 1e-12 * times[frame]) {
            if (!is_adaptive && ahead < playback.clock().dt()) before = run.capture(shot);
            playback.advance(times[frame], 200);
            continue;
        }
        Capture taken = run.capture(shot, -ahead);
        if (!is_adaptive && has_passed) taken = between(before, std::move(taken), times[frame]);
        taken.caption.sample.time = times[frame++];
        take(std::move(taken));
    }
    return true;
}

}  // namespace spinodal
