// Times one CG iteration at 4096² on the default device, beside its floor: the time to copy what it moves.

#include <fmt/format.h>

#include "engine/device/compute/timing.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/simulation/simulation.hpp"
#include "engine/solver/stepping/cg_stage_solver.hpp"

namespace spinodal {
namespace {

/// Of one field each. The columns read and write x, r, p, s and the work array. The rows read and write that,
/// and read f″.
constexpr int transfers = 10 + 3;

void time_iteration(const std::shared_ptr<Context>& context, const std::string& precision) {
    const Scenario scenario = load_scenario(
        "spinodal", {"grid.size=[4096,4096]", "grid.length=[4096,4096]", "fft.precision=" + precision,
                     "fields.c.initial=2 + noise()^9", "time.step=1e-3"});
    const Simulation source(context, scenario);
    const auto pipeline = pipeline_for(context, scenario);
    DeviceModel model(source.model());
    Space space(*pipeline, true);
    CgStageSolver solver(space, model, *model.diagonal(Stepping::implicit));
    source.pipeline().queue().finish();
    solver.guess().copy_from(source.spectra());

    // With no tolerance a solve runs to its cap, so the difference of two caps is iterations alone.
    const auto seconds_for = [&](int cap) {
        StageSolver::Settings settings;
        settings.cg_cap = cap;
        settings.cg_tolerance = 0;
        solver.configure(settings);
        return seconds_per_call(
            pipeline->queue(),
            [&] {
                solver.start_correction(0, 10);
                if (solver.finish_correction() != Failure::cg_cap)
                    throw std::runtime_error("The solve ended early.");
            },
            0.2);
    };
    const double iteration = (seconds_for(18) - seconds_for(2)) / 16;
    Buffer from = pipeline->make_buffer(8 * pipeline->grid().cells());
    Buffer to = pipeline->make_buffer(from.size());
    const double transfer = seconds_per_call(
                                pipeline->queue(), [&] { to.copy_from(from); }, 0.1) /
                            16;
    fmt::print("| {} | {:.0f} | {} | {:.0f} | {:.0f}% |\n", precision, 1e6 * iteration, transfers,
               1e6 * transfers * transfer, 100 * transfers * transfer / iteration);
}

}  // namespace

}  // namespace spinodal

int main() {
    const auto context =
        std::make_shared<spinodal::Context>(spinodal::choose_device(spinodal::list_devices()));
    fmt::print("{}\n\n| precision | µs | transfers | floor | share |\n| --- | --- | --- | --- | --- |\n",
               context->device().name);
    for (const char* precision : {"single", "double"}) spinodal::time_iteration(context, precision);
}
