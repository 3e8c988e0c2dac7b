// The commands that draw a field, and the figures of a sweep.

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/run/simulation/setup.hpp"
#include "ui/application.hpp"
#include "ui/publish/movie.hpp"
#include "ui/publish/sweep_figures.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {
namespace {

Look look_of(const Options& options, const Scenario& scenario) {
    Look look = Look().following(scenario);
    if (options.range.empty()) return look;
    look.fixed_range = {options.range[0], options.range[1]};
    if (!(look.fixed_range->width() > 0))
        throw InputError("--range needs the low value and then the high one.");
    return look;
}

FigureStyle style_of(const Options& options, int default_width) {
    return {options.width.value_or(default_width), !options.bare, !options.no_scale_bar};
}

VolumeScene scene_of(const Options& options, const Scenario& scenario) {
    if (!scenario.is_shown_solid() && (!options.camera.empty() || options.turn != 0))
        throw InputError(
            "--camera and --turn are for a 3D view. Give a 3D grid, and --set view.style=isosurface.");
    VolumeScene scene = VolumeScene().following(scenario);
    if (options.camera.empty()) return scene;
    if (!std::isfinite(options.camera[0]) || !(std::abs(options.camera[1]) <= 90))
        throw InputError("--camera needs an azimuth, and an elevation from -90 to 90.");
    scene.orbit = {options.camera[0], options.camera[1]};
    return scene;
}

Section middle_of(const Scenario& scenario) {
    return {2, static_cast<int>(grid_of(scenario).size[2] / 2)};
}

}  // namespace

void export_figure(const Options& options) {
    const Start start = Start::of_any(options);
    input_files(options, start.scenario).require_writable(options.out);
    const std::unique_ptr<LiveRun> run = open_run(options, start);
    const Application application(Application::Screen::none);
    const Capture shot = run->capture(start.scenario.is_shown_solid() ? Quantity::volume : Quantity::field,
                                      middle_of(start.scenario));
    const QImage figure =
        render_capture(shot, look_of(options, start.scenario), scene_of(options, start.scenario),
                       style_of(options, FigureStyle().width));
    write_png(options.out,
              labelled(plain_image(figure), run->simulation().resolved(), shot.caption.sample.time));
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
    const Movie movie{{options.from, options.to, options.frames, options.log},
                      options.frames_per_second,
                      look_of(options, start.scenario),
                      style_of(options, Movie::default_width),
                      middle_of(start.scenario),
                      scene_of(options, start.scenario),
                      options.turn};
    const std::unique_ptr<LiveRun> run = [&] {
        const auto leaving = console.observer().leave_on_stop("Stopped before the first frame.");
        return open_run(options, start);
    }();
    const bool done = movie.make(*run, options.out, console.observer());
    console.observer().message(done ? "Saved " + options.out : "Stopped.");
    if (!done) throw Unfinished();
}

}  // namespace spinodal
