#include "engine/device/fft/self_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/device/compute/failure.hpp"
#include "engine/device/fft/reduction.hpp"

namespace spinodal {

SelfCheck::SelfCheck(Pipeline& pipeline, Program program)
    : pipeline_(pipeline),
      program_(std::move(program)),
      field_(pipeline.make_field()),
      spectrum_(pipeline.make_spectrum()) {}

void SelfCheck::run() {
    totals();
    transforms();
    stepping();
}

void SelfCheck::totals() {
    constexpr int count = 4099;
    const double ranks = pipeline_.communicator().size();
    const std::array<double, Reduction::result_size> expected{
        ranks * count, ranks * count * (count - 1) / 2, -ranks * count, ranks, count - 1, 0, -1, -7};
    Reduction known(pipeline_, program_, "total_known", count);
    Buffer on_device = pipeline_.make_buffer(Reduction::result_size);
    known.into(on_device, 0, count);
    for (const std::vector<double>& found : {known(count), on_device.read()}) {
        for (std::size_t i = 0; i < expected.size(); ++i) {
            require_small(i < Reduction::first_maximum ? "a sum" : "a maximum",
                          std::abs(found[i] - expected.at(i)) / std::max(1.0, std::abs(expected.at(i))));
        }
    }
}

void SelfCheck::transforms() {
    load_known_signal();
    require_modes("the forward transform", {}, 0);
    field_.clear();
    pipeline_.inverse(spectrum_, field_);
    const std::vector<double> powers = Reduction(pipeline_, program_, "compare_cells", field_.size())(field_);
    require_small("the inverse transform", std::sqrt(powers[0] / powers[1]));
}

void SelfCheck::stepping() {
    constexpr int cycles = 3;
    Real4 unit{};
    for (int axis = 0; axis < 3; ++axis)
        unit.at(axis) = 1.0 / std::max(1, pipeline_.grid().highest_modes(0).at(axis));
    load_known_signal();
    pipeline_.run(pipeline_.trial(spectrum_, unit, 0), cycles);
    pipeline_.unload();
    require_modes("a time step", unit, cycles);
}

void SelfCheck::load_known_signal() {
    pipeline_.kernel(program_, "write_known").bind(field_).run_items(field_.size());
    pipeline_.forward(field_, spectrum_);
}

void SelfCheck::require_modes(const char* subject, const Real4& unit, int cycles) {
    const std::vector<double> powers =
        Reduction(pipeline_, program_, "compare_modes", pipeline_.modes())(spectrum_, unit, cycles);
    require_small(subject, std::sqrt(powers[0] / powers[1]));
}

void SelfCheck::require_small(const char* subject, double error) const {
    if (error <= (pipeline_.precision() == Precision::fp64 ? 1e-12 : 2e-5)) return;
    throw DeviceFault(
        fmt::format("The {} back end failed its self-check for a {} grid on {}: {} is off by {:.1e}",
                    pipeline_.recipe().backend, pipeline_.grid().size_text(),
                    pipeline_.context().device().name, subject, error),
        "Try another back end, grid size or device.");
}

}  // namespace spinodal
