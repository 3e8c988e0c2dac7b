#include <fmt/format.h>

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/io/arrays.hpp"
#include "engine/io/files.hpp"
#include "engine/runtime/setup.hpp"
#include "ui/application.hpp"
#include "ui/publish/movie.hpp"

namespace spinodal {
namespace {

std::unique_ptr<LiveRun> open_run(const Options& options, const Start& start) {
    const Snapshot* snapshot = start.checkpoint.snapshot.get();
    if (snapshot != nullptr && needs_rebuild(snapshot->scenario, start.scenario))
        throw InputError(
            "--set: the grid, the formulas and the scheme of a checkpoint can only be changed in the "
            "window.");
    auto run = std::make_unique<LiveRun>(open_context(options), start.scenario, snapshot);
    const std::string warning = snapshot == nullptr ? run->simulation().warning() : "";
    run->simulation().retune(start.scenario);
    print_notices(run->simulation().pipeline().context());
    if (!warning.empty()) fmt::print(stderr, "Warning: {}\n", warning);
    return run;
}

Look look_of(const Options& options, const Scenario& scenario) {
    Look look{.colormap = scenario.colormap};
    if (options.range.empty()) return look;
    look.fixed_range = {options.range[0], options.range[1]};
    if (!(look.fixed_range->width() > 0))
        throw InputError("--range needs the low value and then the high one.");
    return look;
}

FigureStyle style_of(const Options& options, int default_width) {
    return {options.width.value_or(default_width), !options.bare, !options.no_scale_bar};
}

Section middle_of(const Scenario& scenario) {
    return {2, static_cast<int>(grid_of(scenario).size[2] / 2)};
}

}  // namespace

void export_command(const Options& options) {
    const bool figure = has_ending(options.out, ".png");
    if (!figure && !has_ending(options.out, ".npy") && !has_ending(options.out, ".vti"))
        throw InputError("--out must end in .png, .npy or .vti.");
    const Start start(options);
    if (!figure && start.checkpoint.snapshot &&
        !needs_rebuild(start.checkpoint.snapshot->scenario, start.scenario)) {
        start.checkpoint.snapshot->scenario = start.scenario;
        return write_array(options.out, *start.checkpoint.snapshot);
    }
    const std::unique_ptr<LiveRun> run = open_run(options, start);
    if (!figure) return write_array(options.out, run->simulation().keep(true));
    const Application application(Application::Screen::none);
    const Capture shot = run->capture(Quantity::field, middle_of(start.scenario));
    write_png(options.out, labelled(render_figure(shot, look_of(options, start.scenario),
                                                  style_of(options, FigureStyle().width)),
                                    run->simulation().resolved(), shot.caption.sample.time));
}

void movie_command(const Options& options) {
    Console console;
    const Start start(options);
    const Application application(Application::Screen::none);
    const Movie movie{{options.from, options.to, options.frames, options.log},
                      options.frames_per_second,
                      look_of(options, start.scenario),
                      style_of(options, Movie::default_width),
                      middle_of(start.scenario)};
    const bool done = movie.make(*open_run(options, start), options.out, console.observer());
    console.observer().message(done ? "Saved " + options.out : "Stopped.");
    if (!done) throw Unfinished();
}

}  // namespace spinodal
