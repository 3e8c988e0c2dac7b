// What takes the place of app/gui in a program without Qt.

#include <fmt/format.h>

#include "app/commands.hpp"
#include "engine/support/error.hpp"

namespace spinodal {
namespace {

[[noreturn]] void refuse(const char* what, const char* instead) {
    throw InputError(
        fmt::format("This Spinodal was built with SPINODAL_GUI=OFF, so it cannot {}. {}", what, instead));
}

constexpr const char* elsewhere = "A full build can do that from the folder of a run.";

}  // namespace

void window_command(const Options& /*options*/) {
    refuse("open a window", "Give a command, such as `spinodal run FILE --out DIR`.");
}

void plot_command(const Options& /*options*/) {
    refuse("draw charts", elsewhere);
}

void movie_command(const Options& /*options*/) {
    refuse("make movies", elsewhere);
}

void figure_command(const Options& /*options*/) {
    refuse("draw figures", elsewhere);
}

void export_figure(const Options& /*options*/) {
    refuse("draw figures", "It can export .npy and .vti.");
}

void draw_sweep(const Options& /*options*/, const SweepPlan& /*plan*/, const SweepResults& /*results*/) {
    fmt::print(stderr, "Note: this build draws no figures. The same command in a full build adds them.\n");
}

}  // namespace spinodal
