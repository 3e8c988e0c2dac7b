#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/support/error.hpp"

namespace spinodal {

class SweepPlan;
struct SweepResults;

/// What the command line says. Each command reads the part that concerns it.
struct Options {
    std::string file;
    std::vector<std::string> overrides;
    std::optional<int> device;
    bool json = false;
    bool kernels = false;

    std::string out;
    bool overwrite = false;
    bool series = false;
    bool distributed = false;
    bool replay = false;

    std::vector<std::string> varied;
    std::int64_t seeds = 1;
    std::string shard;
    std::string data;

    std::vector<std::string> spacing;  ///< Numbers, or "file".
    std::string boundary;
    std::vector<std::int64_t> crop;
    std::vector<double> labels;
    bool finds_tortuosity = false;
    bool finds_permeability = false;
    std::string along = "x";
    std::vector<std::int64_t> raw_size;
    std::string raw_type;
    double blur = 0;
    std::optional<double> threshold;
    std::string phase;
    std::string field;
    std::string decimal;

    std::string chart = "energy";
    std::vector<std::string> overlays;
    std::vector<std::string> columns;
    std::vector<double> times;
    std::vector<double> line;
    std::vector<double> x_range;
    std::vector<double> y_range;

    std::optional<int> width;
    bool bare = false;
    bool no_scale_bar = false;
    std::vector<double> range;
    std::vector<double> camera;
    double turn = 0;
    std::optional<double> from;
    std::optional<double> to;
    int frames = 200;
    bool log = false;
    bool even = false;
    double frames_per_second = 25;

    std::int64_t steps = 200;

    std::int64_t size = 1024;
    std::optional<std::int64_t> batch;
    std::string type = "c2c";
    std::string precision = "auto";

    bool copy_textures = false;
    std::optional<double> measure_seconds;
    std::string screenshot;
};

/// The command has said why it is not done. Its exit status is 1.
class Unfinished : public std::exception {};

inline constexpr int bad_input = 2;
inline int exit_status_of(const std::exception& error) {
    return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : 1;
}

/// Each throws an InputError for bad input.
void run_command(const Options& options);
void resume_command(const Options& options);
void sweep_command(const Options& options);
void verify_command(const Options& options);
void fit_command(const Options& options);
void analyze_command(const Options& options);
void export_command(const Options& options);
void explain_command(const Options& options);
void bench_command(const Options& options);
void fft_bench_command(const Options& options);
void devices_command(const Options& options);
void presets_command(const Options& options);
/// The helper of a CompilerPool.
void compile_command(const Options& options);

/// These need Qt. A program links either those of app/gui, or app/headless, which says that it has none.
void window_command(const Options& options);
void plot_command(const Options& options);
void movie_command(const Options& options);
void figure_command(const Options& options);
void export_figure(const Options& options);
void draw_sweep(const Options& options, const SweepPlan& plan, const SweepResults& results);

}  // namespace spinodal
