#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spinodal {

/// What the command line says. Each command reads the part that concerns it.
struct Options {
    std::string file;
    std::vector<std::string> overrides;
    std::optional<int> device;
    bool json = false;

    std::string out;
    bool overwrite = false;

    std::int64_t steps = 200;

    bool copy_textures = false;
    std::optional<double> measure_seconds;
    std::string screenshot;
};

/// Each throws an InputError for bad input.
void run_command(const Options& options);
void bench_command(const Options& options);
void devices_command(const Options& options);
void presets_command(const Options& options);
void window_command(const Options& options);

}  // namespace spinodal
