#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "engine/device/compute/compiler_pool.hpp"
#include "engine/device/compute/failure.hpp"
#include "engine/io/results/image.hpp"
#include "engine/run/study/film.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {
namespace {

/// Describes the commands, each of which fills in the options.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "spinodal " SPINODAL_VERSION);
        app_.require_subcommand(0, 1);
        add_window();
        add_runs();
        add_studies();
        add_analyze();
        add_plot();
        add_pictures();
        add_figure();
        add_fft_bench();
        add_tools();
    }

    int dispatch(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : bad_input;
        }
        (app_.get_subcommands().empty() ? window_command
                                        : commands_.at(app_.get_subcommands().front()))(options_);
        return 0;
    }

private:
    using Command = void (*)(const Options&);

    CLI::App& add(const char* name, const char* help, Command command) {
        CLI::App* added = app_.add_subcommand(name, help);
        commands_[added] = command;
        return *added;
    }

    CLI::Option* add_input(CLI::App& command, const char* help, const char* name = "FILE") {
        add_set(command, "Override a scenario key, such as time.end=50; repeatable");
        add_device(command);
        return command.add_option(name, options_.file, help);
    }

    void add_set(CLI::App& command, const char* help) {
        command.add_option("--set", options_.overrides, help)
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
    }
    void add_device(CLI::App& command) {
        command.add_option("--device", options_.device, "The device's number in `spinodal devices`")
            ->type_name("N");
    }
    void add_out(CLI::App& command, const char* kind, const char* help) {
        command.add_option("--out", options_.out, help)->type_name(kind)->required();
    }
    void add_field(CLI::App& command) {
        command.add_option("--field", options_.field, "The field to take, where there are several")
            ->type_name("NAME");
    }

    void add_decimal(CLI::App& command) {
        const std::map<std::string, std::string> marks{
            {"point", "point"}, {".", "point"}, {"comma", "comma"}, {",", "comma"}};
        command
            .add_option("--decimal", options_.decimal,
                        "The decimal mark of a text file that does not show it")
            ->type_name("point|comma")
            ->transform(CLI::CheckedTransformer(marks, CLI::ignore_case).description(""));
    }

    void add_raw(CLI::App& command) {
        add_list(command, "--size", options_.raw_size, "NX,NY,NZ", "The points of a raw file");
        command.add_option("--type", options_.raw_type, "The kind of its numbers")
            ->transform(CLI::IsMember(raw_types(), CLI::ignore_case));
    }

    template <typename List>
    static CLI::Option* add_list(CLI::App& command, const char* name, List& list, const char* kind,
                                 const char* help) {
        return command.add_option(name, list, help)->type_name(kind)->delimiter(',')->allow_extra_args(false);
    }

    void add_window() {
        add_input(app_, "A scenario file, a preset's name, or a checkpoint");
        app_.add_option("--vary", options_.varied, "A key and up to four values, to run side by side")
            ->type_name("KEY=V1,V2")
            ->allow_extra_args(false);
        app_.add_flag("--copy-textures", options_.copy_textures,
                      "Copy frames through the host, even where sharing works");
        app_.add_option("--measure", options_.measure_seconds,
                        "Run for this long, print frame and step rates as JSON, and quit")
            ->type_name("SECONDS")
            ->check(CLI::Range(0.1, 86400.0));
        app_.add_option("--screenshot", options_.screenshot,
                        "Save the window after --measure, or else after 2 s, and quit")
            ->type_name("PNG");
    }

    void add_runs() {
        CLI::App& run = add("run", "Run to time.end with no display, and write the results", run_command);
        CLI::App& resume = add("resume", "Carry on from the checkpoint of a run", resume_command);
        add_input(resume, "The folder of the run", "DIR")->required();
        for (CLI::App* command : {&run, &resume}) {
            command->add_flag("--distributed", options_.distributed,
                              "Share one grid among the processes that mpirun or srun has started");
        }
        run.add_flag("--replay", options_.replay,
                     "Repeat the run of a checkpoint from t = 0, with all that was done to it")
            ->excludes("--distributed");
        CLI::App& sweep =
            add("sweep", "Run every combination of values and seeds, and gather the results", sweep_command);
        for (CLI::App* command : {&run, &sweep}) {
            add_input(*command, command == &run
                                    ? "A scenario file, a preset's name, or a checkpoint to carry on from"
                                    : "A scenario file, or a preset's name")
                ->required();
            add_out(*command, "DIR", "The folder for the results");
            command->add_flag("--overwrite", options_.overwrite,
                              "Replace results that the folder already holds");
        }
        sweep.add_option("--vary", options_.varied, "A key and its values; repeatable")
            ->type_name("KEY=V1,V2")
            ->allow_extra_args(false);
        sweep.add_option("--seeds", options_.seeds, "Runs of each combination, from time.seed on")
            ->type_name("N")
            ->check(CLI::Range(1, 100'000));
        sweep
            .add_option(
                "--shard", options_.shard,
                "Do the K-th of N parts, with K from 0; by default as mpirun, srun or a Slurm array says")
            ->type_name("K/N");
    }

    void add_studies() {
        CLI::App& verify =
            add("verify", "Repeat a run with shorter steps and on a finer grid, and say what holds",
                verify_command);
        CLI::App& fit = add("fit", "Find the parameters with which a model matches data", fit_command);
        for (CLI::App* command : {&verify, &fit}) {
            add_input(*command, "A scenario file, or a preset's name")->required();
            add_out(*command, "DIR", "The folder for the results");
            command->add_flag("--overwrite", options_.overwrite,
                              "Replace results that the folder already holds");
            command->add_flag("--json", options_.json, "Print JSON");
        }
        fit.add_option("--data", options_.data,
                       "A table of columns against time, a series of S(k), or a folder of snapshots with an "
                       "index.csv")
            ->type_name("PATH")
            ->required();
        fit.add_option("--vary", options_.varied, "The parameters, tables or coefficients to find")
            ->type_name("KEY")
            ->required();
        add_list(fit, "--columns", options_.columns, "NAME[,NAME…]",
                 "The columns of a table to match; by default the energy and the measures");
        add_decimal(fit);
    }

    void add_analyze() {
        CLI::App& analyze =
            add("analyze", "Measure a picture, an array, a checkpoint or the last field of a run",
                analyze_command);
        add_input(analyze, "A picture, an array, a checkpoint, or the folder of a run")->required();
        add_list(
            analyze, "--spacing", options_.spacing, "DX[,DY[,DZ]]|file",
            "The size of a pixel, or `file` for the one that the file gives; by default 1, or that of a run")
            ->check((CLI::Range(1e-100, 1e100) | CLI::IsMember({"file"})).description(""));
        analyze
            .add_option("--boundary", options_.boundary,
                        "Whether the edges join; by default they do, or as in a run")
            ->transform(CLI::IsMember({"periodic", "no-flux"}, CLI::ignore_case));
        add_list(analyze, "--crop", options_.crop, "X,Y,WIDTH,HEIGHT",
                 "The part to take, in pixels from the top left");
        CLI::Option* label =
            add_list(analyze, "--label", options_.labels, "N[,N…]",
                     "The values of a segmented scan that are its pores, or any other phase to measure");
        analyze
            .add_flag("--tortuosity", options_.finds_tortuosity, "Solve for conduction through that phase")
            ->needs(label);
        analyze
            .add_flag("--permeability", options_.finds_permeability,
                      "Solve for Stokes flow through that phase")
            ->needs(label);
        analyze.add_option("--along", options_.along, "The axis of those two; by default x")
            ->transform(CLI::IsMember({"x", "y", "z"}, CLI::ignore_case));
        analyze.add_option("--blur", options_.blur, "The width of a Gaussian to apply first, in pixels")
            ->check(CLI::Range(0.0, 100.0));
        analyze.add_option("--threshold", options_.threshold,
                           "The value at the edge of a droplet; grey runs from 0 to 1");
        analyze.add_option("--phase", options_.phase, "The phase whose pieces are droplets")
            ->transform(CLI::IsMember({"minority", "high", "low"}, CLI::ignore_case));
        add_field(analyze);
        add_decimal(analyze);
        add_raw(analyze);
        analyze.add_flag("--json", options_.json, "Print JSON, with the distributions too");
    }

    void add_plot() {
        CLI::App& plot = add("plot", "Draw a chart of a run", plot_command);
        add_input(plot, "A checkpoint or the folder of a run; for the energy, any CSV file too")->required();
        add_out(plot, "PNG|SVG|PDF|CSV", "The file to write");
        plot.add_option("--chart", options_.chart, "What to draw")
            ->capture_default_str()
            ->transform(CLI::IsMember({"energy", "measures", "lengths", "slope", "structure", "collapse",
                                       "histogram", "droplets", "profile", "growth"},
                                      CLI::ignore_case));
        plot.add_option("--overlay", options_.overlays,
                        "Another run or CSV file to draw beside the energy, or a scattering curve to fit to "
                        "S(k); repeatable")
            ->type_name("FILE")
            ->allow_extra_args(false);
        add_list(plot, "--columns", options_.columns, "TIME,ENERGY|Q,I[,ERROR]",
                 "The headings or numbers of a CSV file's columns")
            ->expected(2, 3);
        add_list(plot, "--times", options_.times, "T1,T2", "The times of the curves of S(k)");
        add_list(plot, "--line", options_.line, "X0,Y0,X1,Y1", "The ends of a profile");
        add_list(plot, "--x-range", options_.x_range, "LOW,HIGH", "The ends of the horizontal axis")
            ->expected(2);
        add_list(plot, "--y-range", options_.y_range, "LOW,HIGH", "The ends of the vertical axis")
            ->expected(2);
        add_field(plot);
        add_decimal(plot);
    }

    void add_pictures() {
        CLI::App& still = add(
            "export", "Write a field as a figure, an array, a stack or a surface, or a series for ParaView",
            export_command);
        CLI::App& movie = add("movie", "Film a run, or replay a recorded one", movie_command);
        add_out(still, "PNG|NPY|VTI|PVD|TIF|STL", "The file to write");
        still.add_flag("--series", options_.series,
                       "Write all snapshots of a run into a TIFF stack, as a PVD does unasked");
        add_out(movie, "MP4|DIR", "An MP4 file, which needs ffmpeg, or a folder for PNG frames");
        for (CLI::App* command : {&still, &movie}) {
            add_input(*command,
                      "A scenario file, a preset's name, a checkpoint, the folder of a run, or a snapshot or "
                      "another array")
                ->required();
            add_field(*command);
            add_raw(*command);
            command->add_option("--width", options_.width, "Of the whole picture, in pixels")
                ->check(CLI::Range(Image::least_width, Image::most_width));
            command->add_flag("--bare", options_.bare, "Leave out the axes, the colour bar and the time");
            command->add_flag("--no-scale-bar", options_.no_scale_bar, "Leave out the scale bar");
            add_list(*command, "--range", options_.range, "LOW,HIGH",
                     "The ends of the colour scale; by default the field's extremes")
                ->expected(2);
            add_list(*command, "--camera", options_.camera, "AZIMUTH,ELEVATION",
                     "Where a 3D view is seen from, in degrees; by default -55,24")
                ->expected(2);
        }
        movie.add_option("--turn", options_.turn, "How far the camera of a 3D view goes round")
            ->type_name("DEGREES")
            ->check(CLI::Range(-3600.0, 3600.0));
        movie.add_option("--from", options_.from, "The time of the first frame");
        movie.add_option("--to", options_.to, "The time of the last frame; by default time.end");
        movie.add_option("--frames", options_.frames, "How many frames")
            ->capture_default_str()
            ->check(CLI::Range(2, FrameTimes::most_frames));
        movie.add_flag("--log", options_.log,
                       "Space the frames evenly in log time, and not by how much changes");
        movie.add_flag("--even", options_.even, "Space them evenly in time")->excludes("--log");
        movie.add_flag("--replay", options_.replay,
                       "Film the run of a checkpoint from t = 0, with all that was done to it");
        movie.add_option("--fps", options_.frames_per_second, "The frames a second of an MP4")
            ->capture_default_str()
            ->check(CLI::Range(0.1, 240.0));
    }

    void add_figure() {
        CLI::App& figure =
            add("figure", "Draw the figure that a scenario's [figure] describes", figure_command);
        add_input(figure, "A checkpoint or the folder of a run; or a scenario file or a preset, to run first")
            ->required();
        add_out(figure, "PDF|SVG|PNG", "The file to write");
    }

    void add_fft_bench() {
        CLI::App& bench = add("fft-bench", "Time and check the FFT variants on a batch of 1D transforms",
                              fft_bench_command);
        bench.add_option("--size", options_.size, "The points of each transform")
            ->type_name("N")
            ->capture_default_str();
        bench
            .add_option("--batch", options_.batch,
                        "How many transforms; by default enough to outgrow the caches")
            ->type_name("N");
        bench.add_option("--type", options_.type, "Complex to complex, real to complex, or complex to real")
            ->capture_default_str()
            ->transform(CLI::IsMember({"c2c", "r2c", "c2r"}, CLI::ignore_case));
        bench.add_option("--precision", options_.precision, "Of the numbers")
            ->capture_default_str()
            ->transform(CLI::IsMember({"auto", "double", "single"}, CLI::ignore_case));
        add_set(bench, "fft.precision=single is the same as --precision single");
        add_device(bench);
        bench.add_option("--out", options_.out, "Write the table to this file too")->type_name("CSV");
        bench.add_flag("--json", options_.json, "Print JSON");
    }

    void add_tools() {
        CLI::App& explain =
            add("explain", "Print a model's equations as expanded, its stiff part, its passes and its memory",
                explain_command);
        explain.add_option("FILE", options_.file, "A scenario file, a preset's name, or a checkpoint")
            ->required();
        add_set(explain, "Override a scenario key, such as time.step=0.1; repeatable");
        explain.add_flag("--kernels", options_.kernels, "Print the assembled OpenCL too");

        CLI::App& bench = add("bench", "Time fixed steps, warm", bench_command);
        add_input(bench, "A scenario file, or a preset's name")->required();
        bench.add_option("--steps", options_.steps, "Steps in each of five batches")
            ->capture_default_str()
            ->check(CLI::Range(1, 1000000));
        bench.add_flag("--json", options_.json, "Print JSON");
        add("devices", "List the OpenCL devices", devices_command)
            .add_flag("--json", options_.json, "Print JSON");
        CLI::App& compile = *add("compile", "Compile a kernel into the cache", compile_command).group("");
        compile.add_option("KEY", options_.file)->required();
        add_device(compile);
        add("presets", "List the presets, or print one as a scenario file", presets_command)
            .add_option("NAME", options_.file, "The preset to print");
    }

    Options options_;
    CLI::App app_{"Simulates phase separation, live on any GPU. Without a command, opens the window.",
                  "spinodal"};
    std::map<const CLI::App*, Command> commands_;
};

}  // namespace
}  // namespace spinodal

int main(int argc, char** argv) {
    spinodal::os::survive_file_limit();
    spinodal::default_environment_variable(spinodal::CompilerPool::program_variable, spinodal::own_program());
    try {
        return spinodal::CommandLine().dispatch(argc, argv);
    } catch (const spinodal::Unfinished&) {
        return 1;
    } catch (const spinodal::OpenChoice& choice) {
        std::fprintf(stderr, "spinodal: %s. Choose with --%s, as in --%s '%s'.\n", choice.what(),
                     choice.key(), choice.key(), choice.options.front().c_str());
        return spinodal::bad_input;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "spinodal: %s\n", spinodal::explain(error).c_str());
        return spinodal::exit_status_of(error);
    }
}
