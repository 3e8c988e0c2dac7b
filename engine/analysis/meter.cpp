#include "engine/analysis/meter.hpp"

#include <algorithm>
#include <cmath>

#include "engine/analysis/lengths.hpp"

namespace spinodal {
namespace {

constexpr std::size_t per_shell = 5;

std::vector<cl_ulong> nearest_cells(const Space& space, const std::vector<std::vector<double>>& points) {
    const Grid& grid = space.grid();
    std::vector<cl_ulong> cells;
    for (const auto& point : points) {
        std::size_t cell = 0;
        for (int axis = grid.axes - 1; axis >= 0; --axis)
            cell = cell * grid.size.at(axis) + grid.nearest_point(axis, point[axis]);
        if (!space.is_inside(cell))
            throw KeyError("output.probes",
                           "point " + std::to_string(cells.size() + 1) + " lies outside grid.mask");
        cells.push_back(cell);
    }
    return cells;
}

double shell_width(const Grid& grid) {
    return 2 * std::numbers::pi / *std::max_element(grid.length.begin(), grid.length.begin() + grid.axes);
}

/// Up to the Nyquist mode of the finest axis, or else to the corner of the spectrum. Only a very thin box
/// meets the cap.
std::size_t shell_count(const Grid& grid, bool to_corner) {
    double radius = 0;
    for (int axis = 0; axis < grid.axes; ++axis) {
        const double highest = grid.highest_modes(0).at(axis) * grid.unit(axis) / shell_width(grid);
        radius = to_corner ? std::hypot(radius, highest) : std::max(radius, highest);
    }
    const std::size_t cap =
        std::max<std::size_t>(1 << 16, *std::max_element(grid.size.begin(), grid.size.end()));
    return static_cast<std::size_t>(std::clamp(std::round(radius), 1.0, static_cast<double>(cap)));
}

}  // namespace

Meter::Meter(Space& space, const DeviceModel& model, const std::vector<std::vector<double>>& probes)
    : space_(space),
      model_(model),
      probe_count_(probes.size()),
      shell_width_(shell_width(space.grid())),
      shell_count_(shell_count(space.grid(), true)),
      places_per_field_(
          shells + static_cast<int>((per_shell * shell_count_ + probes.size()) / Reduction::result_size + 1)),
      code_(meter_code(model.host())),
      uniforms_(space.pipeline(), model, code_.uniforms),
      program_(space.pipeline().build("kernels/analysis/measure.cl", space.macros() + code_.source)),
      cells_(space.pipeline(), program_, "total_cells", space.points()),
      modes_(space.pipeline(), program_, "total_modes", space.pipeline().layout().modes()),
      shells_(space.pipeline().kernel(program_, "total_shells")),
      probes_(space.pipeline().kernel(program_, "read_probes")),
      results_(space.pipeline().make_buffer(space.pipeline().fields() * places_per_field_ *
                                            Reduction::result_size)),
      other_energy_(make_schedule(space, model, energy_goals)),
      measures_(make_schedule(space, model, measure_goals)) {
    if (std::vector<cl_ulong> nearest = nearest_cells(space, probes); !nearest.empty())
        probe_cells_ = cl::Buffer(space.pipeline().queue(), nearest.begin(), nearest.end(), true);
    const Pipeline& pipeline = space.pipeline();
    if (space.is_masked())
        masked_ = {pipeline.make_field(), pipeline.make_spectrum(),
                   pipeline.kernel(program_, "centre_field")};
}

void Meter::enqueue(const Buffer& state, const Buffer& fields) {
    Pipeline& pipeline = space_.pipeline();
    const Grid& grid = pipeline.grid();
    const int count = model_.host().field_count();
    const Uniforms& uniforms = uniforms_.update();
    for (int field = 0; field < count; ++field) {
        cells_.into(results_, place(field, cells), masked_ ? state : fields, space_.mesh(), uniforms, field);
        const std::size_t probes_at =
            place(field, shells) * Reduction::result_size + per_shell * shell_count_;
        if (probe_count_ > 0)
            probes_
                .bind(results_, static_cast<int>(probes_at), fields, field, probe_cells_,
                      static_cast<int>(probe_count_))
                .run_items(probe_count_);
        if (!masked_) continue;

        masked_->centre.bind(masked_->centred, fields, field, results_, place(field, cells))
            .run_items(grid.cells());
    }
    if (masked_) pipeline.forward(masked_->centred, masked_->spectra);

    Real4 spacing = grid.units();
    for (double& unit : spacing) unit /= shell_width_;
    for (int field = 0; field < count; ++field) {
        modes_.into(results_, place(field, modes), spectra_of(state), field, grid.units(), uniforms);
        shells_
            .bind(results_, place(field, shells) * int{Reduction::result_size}, spectra_of(state), field,
                  spacing)
            .run_groups(shell_count_, Reduction::group_size(pipeline.context().device()));
    }
}

Measurement Meter::measure(const Buffer& state, const Buffer& fields) {
    enqueue(state, fields);
    const std::vector<double> results = results_.read();
    const Grid& grid = space_.grid();
    const auto points = static_cast<double>(space_.points());
    const double cell_volume = grid.volume() / static_cast<double>(grid.cells());
    const double round_off = 100 * epsilon(space_.pipeline().precision());

    Measurement measured;
    for (int field = 0; field < model_.host().field_count(); ++field) {
        const auto totals = [&](Part part) {
            return std::span(results).subspan(place(field, part) * Reduction::result_size);
        };
        const auto maxima = totals(cells).subspan(Reduction::first_maximum);
        const double beyond_f = grid.volume() / 2 * totals(modes)[0];
        measured.sample.energy += cell_volume * totals(cells)[0] + beyond_f;
        measured.energy_round_off += round_off * (cell_volume * totals(cells)[1] + beyond_f);
        const int source = model_.host().curvature_source(field);
        measured.curvatures.push_back(source == field ? totals(cells)[3] / points
                                                      : measured.curvatures[source]);
        if (field == 0) measured.least_log_argument = -maxima[2];

        StructureFactor& averaged = measured.structures.emplace_back(structure(totals(shells)));
        measured.rings.push_back(rings(totals(shells)));
        averaged.peak = grid.volume() * totals(modes)[Reduction::first_maximum];
        const auto probes = totals(shells).subspan(per_shell * shell_count_, probe_count_);
        FieldFigures figures{
            totals(cells)[2] / points, -maxima[1], maxima[0], {}, {probes.begin(), probes.end()}};
        const bool uniform = figures.max - figures.min <= round_off * std::abs(figures.mean);
        if (!uniform) figures.length = first_moment_length(averaged);
        measured.is_finite &= std::isfinite(figures.mean);
        measured.sample.fields.push_back(std::move(figures));
    }
    if (const std::vector<double> other = other_energy_.means(state); !other.empty()) {
        measured.sample.energy += cell_volume * points * other[0];
        measured.energy_round_off += round_off * cell_volume * points * other[1];
    }
    measured.is_finite &= std::isfinite(measured.sample.energy);
    if (!model_.host().has_energy()) measured.sample.energy = NAN;
    return measured;
}

Observations Meter::observe(const Buffer& state) {
    const std::vector<double> means = measures_.means(state);
    Observations found;
    std::size_t next = 0;
    for (const Observable& measure : model_.host().measures)
        found.measures.push_back({measure.name, means[next++]});
    for (; next < means.size(); next += 2) found.requirements.emplace_back(means[next], means[next + 1]);
    return found;
}

StructureFactor Meter::structure(std::span<const double> shell_totals) const {
    StructureFactor structure;
    for (std::size_t shell = 0, count = shell_count(space_.grid(), false); shell < count; ++shell) {
        const double modes = shell_totals[per_shell * shell];
        if (modes == 0) continue;
        structure.k.push_back(static_cast<double>(shell + 1) * shell_width_);
        structure.modes.push_back(modes);
        structure.s.push_back(space_.grid().volume() * shell_totals[per_shell * shell + 1] / modes);
    }
    return structure;
}

/// Gauss's rule of two points, for the power within each shell.
std::vector<Ring> Meter::rings(std::span<const double> shell_totals) const {
    const double round_off = 100 * epsilon(space_.pipeline().precision());
    std::vector<Ring> all;
    for (std::size_t shell = 0; shell < shell_count_; ++shell) {
        const auto sums = shell_totals.subspan(per_shell * shell + 1);
        if (!(sums[0] > 0)) continue;
        const double mean = sums[1] / sums[0];
        const double variance = sums[2] / sums[0] - mean * mean;
        const auto add = [&](double offset, double share) {
            all.push_back({(static_cast<double>(shell + 1) + mean + offset) * shell_width_, share * sums[0]});
        };
        if (variance <= round_off) {
            add(0, 1);
            continue;
        }
        const double skew = (sums[3] / sums[0] - mean * (3 * variance + mean * mean)) / (2 * variance);
        const double spread = std::sqrt(variance + skew * skew);
        for (const double side : {-1, 1}) add(skew + side * spread, (1 - side * skew / spread) / 2);
    }
    return all;
}

}  // namespace spinodal
