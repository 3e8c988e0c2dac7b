// The commands that draw a field, and the figures of a sweep.

#include <fmt/format.h>

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/analysis/lengths.hpp"
#include "engine/run/study/batches.hpp"
#include "engine/support/system/file.hpp"
#include "ui/application.hpp"
#include "ui/publish/figure_maker.hpp"
#include "ui/publish/movie.hpp"
#include "ui/publish/sweep_figures.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {
namespace {

Drawing drawing_of(const Options& options, const Scenario& scenario) {
    if (!options.range.empty() && !(options.range[1] > options.range[0]))
        throw InputError("--range needs the low value and then the high one.");
    if (!scenario.is_shown_solid() && (!options.camera.empty() || options.turn != 0))
        throw InputError(
            "--camera and --turn are for a 3D view. Give a 3D grid, and --set view.style=isosurface.");
    if (!options.camera.empty() &&
        (!std::isfinite(options.camera[0]) || !(std::abs(options.camera[1]) <= 90)))
        throw InputError("--camera needs an azimuth, and an elevation from -90 to 90.");
    return {.range = options.range, .camera = options.camera};
}

FigureStyle style_of(const Options& options, int default_width) {
    return {options.width.value_or(default_width), !options.bare, !options.no_scale_bar};
}

/// To its end time, if it has one. Returns its rows.
History run_to_end(std::unique_ptr<LiveRun>& run, const Observer& observer) {
    const auto simulation = [&]() -> Simulation& { return run->simulation(); };
    History history;
    RowSchedule rows;
    Batches batches;
    history.add(*rows.record(simulation()));
    const double end = simulation().scenario().end.value_or(0);
    WorkGauge gauge(0, end);
    const Stopwatch running;
    for (Stopwatch reported; simulation().clock().time() < end;) {
        if (observer.stop.stop_requested()) throw Unfinished();
        if (batches.advance(rows, simulation())) history.add(*rows.record(simulation()));
        if (LiveRun::add_slots_if_short(run)) history.match_slots(simulation().scenario());
        if (reported.seconds() < 0.1) continue;
        reported = {};
        const double time = simulation().clock().time();
        observer.progress(
            {gauge.share(running.seconds(), time), fmt::format("t = {:g} of {:g}", time, end), true});
    }
    return history;
}

}  // namespace

void export_figure(const Options& options) {
    const Start start = Start::of_any(options);
    input_files(options, start.scenario).require_writable(options.out);
    const Drawing drawing = drawing_of(options, start.scenario);
    const std::unique_ptr<LiveRun> run = open_run(options, start);
    const Application application(Application::Screen::none);
    const Capture shot = run->capture(shot_for(drawing, start.scenario));
    const QImage figure =
        render_capture(shot, start.scenario, drawing, style_of(options, FigureStyle().width));
    write_png(options.out,
              labelled(plain_image(figure), run->simulation().resolved(), shot.caption.sample.time));
}

void figure_command(const Options& options) {
    if (!has_ending(options.out, ".pdf") && !has_ending(options.out, ".svg") &&
        !has_ending(options.out, ".png"))
        throw InputError("--out must end in .pdf, .svg or .png.");
    Console console;
    const Start start(options);
    input_files(options, start.scenario).require_writable(options.out);
    const Application application(Application::Screen::none);
    std::unique_ptr<LiveRun> run = [&] {
        const auto leaving = console.observer().leave_on_stop("Stopped.");
        return open_run(options, start);
    }();
    const std::shared_ptr<const Snapshot> stored = start.checkpoint.snapshot;
    History history = stored ? History::of(start.checkpoint.rows) : run_to_end(run, console.observer());
    Simulation& simulation = run->simulation();
    const Recording recording =
        stored ? stored->recording()
               : Recording{simulation.events(), simulation.clock().time(), simulation.clock().step()};
    FigureMaker maker({{{},
                        {simulation.scenario(), std::move(history), simulation.full_sample(),
                         shown_structure(simulation.scenario(), simulation.structures()),
                         [&] { return run->shown_field(); }},
                        [&](const Shot& shot) { return run->capture(shot); },
                        [&] { return Recording(recording); },
                        stored ? std::vector{stored} : std::vector<std::shared_ptr<const Snapshot>>(),
                        [&] { return open_context(options); }}});
    maker.sheet(simulation.resolved(), console.observer()).write(options.out);
}

void draw_sweep(const Options& options, const SweepPlan& plan, const SweepResults& results) {
    const Application application(Application::Screen::none);
    write_contact_sheet(options.out, plan, results);
    write_sweep_chart(options.out, plan.scenario(), results);
}

void movie_command(const Options& options) {
    Console console;
    const Start start = Start::of_any(options);
    input_files(options, start.scenario).require_writable(options.out);
    const Application application(Application::Screen::none);
    using Spacing = FrameTimes::Spacing;
    const Movie movie{{options.from, options.to, options.frames,
                       options.log    ? Spacing::log
                       : options.even ? Spacing::even
                                      : Spacing::change},
                      options.frames_per_second,
                      style_of(options, Movie::default_width),
                      drawing_of(options, start.scenario),
                      options.turn};
    const Snapshot* stored = start.checkpoint.snapshot.get();
    if (options.replay && stored == nullptr)
        throw InputError("--replay needs a checkpoint, or the folder of a run.");
    // A run with nothing ahead of it can only be filmed as it was.
    const bool replays =
        stored != nullptr &&
        (options.replay || options.to.value_or(start.scenario.end.value_or(0)) <= stored->time ||
         options.from.value_or(INFINITY) < stored->time);
    const auto open = [&] {
        const auto leaving = console.observer().leave_on_stop("Stopped before the first frame.");
        return replays ? Playback(open_context(options), stored->recording(), start.scenario, nullptr,
                                  options.overrides)
                       : Playback(open_run(options, start));
    };
    const bool done = movie.make(open, options.out, console.observer());
    console.observer().message(done ? "Saved " + options.out : "Stopped.");
    if (!done) throw Unfinished();
}

}  // namespace spinodal
