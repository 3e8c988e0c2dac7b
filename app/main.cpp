#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "engine/compute/failure.hpp"
#include "engine/error.hpp"

namespace spinodal {
namespace {

constexpr int bad_input = 2;

CLI::Option* add_scenario_options(CLI::App& command, Options& options) {
    command
        .add_option("--set", options.overrides, "Override a scenario key, such as time.end=50; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--device", options.device, "The device's number in `spinodal devices`")
        ->type_name("N");
    return command.add_option("FILE", options.file, "A scenario file, or a preset's name");
}

int dispatch(int argc, char** argv) {
    Options options;
    CLI::App app("Simulates phase separation, live on any GPU. Without a command, opens the window.",
                 "spinodal");
    app.set_version_flag("--version", "spinodal " SPINODAL_VERSION);
    app.require_subcommand(0, 1);
    add_scenario_options(app, options);
    app.add_flag("--copy-textures", options.copy_textures,
                 "Copy frames through the host, even where sharing works");
    app.add_option("--measure", options.measure_seconds,
                   "Run for this long, print frame and step rates as JSON, and quit")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.1, 86400.0));
    app.add_option("--screenshot", options.screenshot,
                   "Save the window after --measure, or else after 2 s, and quit")
        ->type_name("PNG");

    CLI::App* run = app.add_subcommand("run", "Run to time.end with no display, and write the results");
    add_scenario_options(*run, options)->required();
    run->add_option("--out", options.out, "The folder for the results")->type_name("DIR")->required();
    run->add_flag("--overwrite", options.overwrite, "Replace results that the folder already holds");

    CLI::App* bench = app.add_subcommand("bench", "Time fixed steps, warm");
    add_scenario_options(*bench, options)->required();
    bench->add_option("--steps", options.steps, "Steps in each of five batches")
        ->capture_default_str()
        ->check(CLI::Range(1, 1000000));
    bench->add_flag("--json", options.json, "Print JSON");

    CLI::App* devices = app.add_subcommand("devices", "List the OpenCL devices");
    devices->add_flag("--json", options.json, "Print JSON");

    CLI::App* presets = app.add_subcommand("presets", "List the presets, or print one as a scenario file");
    presets->add_option("NAME", options.file, "The preset to print");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : bad_input;
    }
    if (run->parsed()) {
        run_command(options);
    } else if (bench->parsed()) {
        bench_command(options);
    } else if (devices->parsed()) {
        devices_command(options);
    } else if (presets->parsed()) {
        presets_command(options);
    } else {
        window_command(options);
    }
    return 0;
}

}  // namespace
}  // namespace spinodal

int main(int argc, char** argv) {
    try {
        return spinodal::dispatch(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "spinodal: %s\n", spinodal::explain(error).c_str());
        return dynamic_cast<const spinodal::InputError*>(&error) != nullptr ? spinodal::bad_input : 1;
    }
}
