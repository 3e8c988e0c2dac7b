#include "engine/analysis/meter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

std::vector<std::size_t> nearest_cells(const Grid& grid, const std::vector<std::vector<double>>& points) {
    std::vector<std::size_t> cells;
    for (const auto& point : points) {
        std::size_t cell = 0;
        for (int axis = grid.axes - 1; axis >= 0; --axis) {
            const std::size_t i = std::llround((point[axis] - grid.origin.at(axis)) / grid.spacing(axis));
            cell = cell * grid.size.at(axis) + i % grid.size.at(axis);
        }
        cells.push_back(cell);
    }
    return cells;
}

double shell_width(const Grid& grid) {
    return 2 * std::numbers::pi / *std::max_element(grid.length.begin(), grid.length.begin() + grid.axes);
}

/// Shells go up to the Nyquist mode of the finest axis. Only a very thin box meets the cap.
std::size_t shell_count(const Grid& grid) {
    double count = 1;
    for (int axis = 0; axis < grid.axes; ++axis) {
        const std::size_t highest = grid.size.at(axis) / 2;
        count =
            std::max(count, std::round(static_cast<double>(highest) * grid.unit(axis) / shell_width(grid)));
    }
    const std::size_t cap =
        std::max<std::size_t>(1 << 16, *std::max_element(grid.size.begin(), grid.size.end()));
    return static_cast<std::size_t>(std::min(count, static_cast<double>(cap)));
}

std::optional<double> first_moment_length(const StructureFactor& structure) {
    const double total = std::accumulate(structure.s.begin(), structure.s.end(), 0.0);
    const double moment =
        std::inner_product(structure.s.begin(), structure.s.end(), structure.k.begin(), 0.0);
    const double length = 2 * std::numbers::pi * total / moment;
    return std::isfinite(length) ? std::optional(length) : std::nullopt;
}

}  // namespace

bool Measurement::is_finite() const {
    return std::isfinite(sample.energy) && std::isfinite(sample.mean);
}

Meter::Meter(const Pipeline& pipeline, const DeviceModel& model,
             const std::vector<std::vector<double>>& probes)
    : pipeline_(pipeline),
      model_(model),
      probe_cells_(nearest_cells(pipeline.grid(), probes)),
      shell_width_(shell_width(pipeline.grid())),
      shell_count_(shell_count(pipeline.grid())),
      program_(Reduction::build(pipeline, model.source() + embedded("kernels/measure.cl"))),
      cells_(pipeline, program_, "total_cells", pipeline.grid().cells()),
      modes_(pipeline, program_, "total_modes", pipeline.layout().modes()),
      shells_(pipeline.kernel(program_, "total_shells")),
      totals_place_(static_cast<int>(2 * shell_count_ / Reduction::result_size + 1)),
      results_(pipeline.make_buffer((totals_place_ + 2) * Reduction::result_size + probes.size())) {}

Measurement Meter::measure(const Buffer& spectrum, const Buffer& field) {
    const Grid& grid = pipeline_.grid();
    const std::size_t cells_at = totals_place_ * Reduction::result_size;
    const std::size_t modes_at = cells_at + Reduction::result_size;
    const std::size_t probes_at = modes_at + Reduction::result_size;

    Real4 spacing = grid.units();
    for (double& unit : spacing) unit /= shell_width_;
    shells_.bind(results_, spectrum, spacing)
        .run_groups(shell_count_, Reduction::group_size(pipeline_.context().device()));
    cells_.into(results_, totals_place_, field, model_.parameters());
    modes_.into(results_, totals_place_ + 1, spectrum, grid.units());
    for (std::size_t i = 0; i < probe_cells_.size(); ++i)
        results_.copy_from(field, probe_cells_[i], 1, probes_at + i);
    const std::vector<double> results = results_.read();
    const auto of_cells = std::span(results).subspan(cells_at);
    const auto of_modes = std::span(results).subspan(modes_at);
    const auto probes = std::span(results).subspan(probes_at);

    const auto cells = static_cast<double>(grid.cells());
    const double gradient = model_.host().kappa / 2 * of_modes[0];
    const double round_off = 100 * epsilon(pipeline_.precision());
    Measurement measured;
    measured.structure = structure(std::span(results).first(cells_at));
    measured.structure.peak = grid.volume() * of_modes[Reduction::first_maximum];
    measured.energy_round_off = round_off * grid.volume() * (of_cells[1] / cells + gradient);

    Sample& sample = measured.sample;
    sample.energy = grid.volume() * (of_cells[0] / cells + gradient);
    sample.mean = of_cells[2] / cells;
    sample.max = of_cells[Reduction::first_maximum];
    sample.min = -of_cells[Reduction::first_maximum + 1];
    sample.probes.assign(probes.begin(), probes.end());
    const bool uniform = sample.max - sample.min <= round_off * std::abs(sample.mean);
    if (!uniform) sample.length = first_moment_length(measured.structure);
    return measured;
}

StructureFactor Meter::structure(std::span<const double> shell_totals) const {
    StructureFactor structure;
    for (std::size_t shell = 0; shell < shell_count_; ++shell) {
        const double modes = shell_totals[2 * shell + 1];
        if (modes == 0) continue;
        structure.k.push_back(static_cast<double>(shell + 1) * shell_width_);
        structure.s.push_back(pipeline_.grid().volume() * shell_totals[2 * shell] / modes);
    }
    return structure;
}

}  // namespace spinodal
