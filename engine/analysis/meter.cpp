#include "engine/analysis/meter.hpp"

#include <algorithm>
#include <cmath>

#include "engine/analysis/lengths.hpp"
#include "engine/device/compute/plain_buffers.hpp"

namespace spinodal {
namespace {

/// Four moments of the power, and then the number of modes.
constexpr std::size_t per_shell = Reduction::result_size;
constexpr std::size_t count_at = Reduction::first_maximum;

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

bool measures_jumps(const EquationSystem& system) {
    return system.graph.is_masked() || system.graph.order() == 2;
}

Meter::Meter(Space& space, const DeviceModel& model, const std::vector<std::vector<double>>& probes)
    : space_(space),
      model_(model),
      probe_count_(probes.size()),
      shell_width_(shell_width(space.grid())),
      shell_count_(shell_count(space.grid(), true)),
      whole_shells_(shell_count(space.grid(), false)),
      slices_(std::clamp<std::size_t>(space.grid().size[1] * space.grid().size[2] / 4096, 1, 16)),
      shares_(Reduction::groups_for(space.grid().cells() * space.pipeline().fields()) /
                  space.pipeline().fields() +
              1),
      code_(meter_code(model.host())),
      uniforms_(space.pipeline(), model, code_.uniforms),
      program_(space.pipeline().build(
          "kernels/analysis/measure.cl",
          macros(
              {{"SLICES", slices_}, {"SHARES", shares_}, {"JUMPS", measures_jumps(model.host()) ? 1 : 0}}) +
              space.macros() + code_.source)),
      measure_(space.pipeline().kernel(program_, "measure")),
      probes_(space.pipeline().kernel(program_, "read_probes")),
      results_(space.pipeline().make_buffer(place(Part::probes) * Reduction::result_size +
                                            space.pipeline().fields() * probe_count_)),
      other_energy_(make_schedule(space, model, energy_targets)),
      measures_(make_schedule(space, model, measure_targets)) {
    const Pipeline& pipeline = space.pipeline();
    std::vector<cl_ulong> nearest = nearest_cells(space, probes);
    for (const Stretch own = pipeline.slab().cells(); cl_ulong & cell : nearest)
        cell = own.holds(cell) ? cell - own.first : own.count;
    if (!nearest.empty()) probe_cells_ = uploaded(pipeline.queue(), nearest);
    if (!space.is_spectral()) spectra_ = pipeline.make_spectrum();
    if (space.is_masked()) masked_ = {space.make_state(), pipeline.kernel(program_, "centre_field")};
}

std::size_t Meter::place(Part part, std::size_t field) const {
    const std::size_t fields = space_.pipeline().fields();
    return part == shells ? field * shell_count_ * slices_
                          : fields * shell_count_ * slices_ + ((part - modes) * fields + field) * shares_;
}

void Meter::run(Part from, Part to, const Buffer& state, const Buffer& values) {
    const Real4 units = space_.grid().units();
    Real4 spacing = units;
    for (double& unit : spacing) unit /= shell_width_;
    measure_
        .bind(results_, static_cast<int>(place(from)), values, space_.mesh(), spectra_of(state), units,
              spacing, static_cast<int>(shell_count_), uniforms_.latest())
        .run_groups(place(to) - place(from), Reduction::group_size(space_.pipeline().context().device()));
    const std::size_t start = place(from) * Reduction::result_size;
    readback_.start(results_, start,
                    (to == probes ? results_.size() : place(to) * Reduction::result_size) - start);
}

std::vector<double> Meter::totals(std::span<const double> results, Part first, Part part,
                                  std::size_t field) const {
    return Reduction::combined(results.subspan((place(part, field) - place(first)) * Reduction::result_size,
                                               shares_ * Reduction::result_size),
                               space_.pipeline().communicator());
}

std::vector<double> Meter::shell_totals(std::span<const double> results, std::size_t field) const {
    std::vector<double> sums(shell_count_ * per_shell);
    const auto own = results.subspan(place(shells, field) * per_shell);
    for (std::size_t slice = 0; slice < shell_count_ * slices_; ++slice) {
        double* sum = &sums[slice / slices_ * per_shell];
        for (std::size_t i = 0; i <= count_at; ++i) sum[i] += own[slice * per_shell + i];
    }
    return space_.pipeline().communicator().summed(std::move(sums));
}

bool Meter::is_uniform(const FieldFigures& figures) const {
    return figures.max - figures.min <= 100 * epsilon(space_.pipeline().precision()) * std::abs(figures.mean);
}

void Meter::start(const Buffer& state, const Buffer& fields) {
    uniforms_.update();
    if (probe_count_ > 0) {
        probes_
            .bind(results_, static_cast<int>(place(probes) * Reduction::result_size), fields, probe_cells_,
                  static_cast<int>(probe_count_))
            .run_items(probe_count_ * space_.pipeline().fields());
    }
    // For stencils, no part of the energy has a symbol.
    run(spectra_ ? cells : modes, probes, state, spectra_ ? state : fields);
    other_energy_.start_means(state);
}

Measurement Meter::finish() {
    const Part first = spectra_ ? cells : modes;
    const std::vector<double> results = readback_.finish();
    const Grid& grid = space_.grid();
    const double points = space_.domain_weight();
    const double cell_volume = space_.cell_volume();
    const double round_off = 100 * epsilon(space_.pipeline().precision());

    std::vector<double> probed(
        results.end() - static_cast<std::ptrdiff_t>(probe_count_ * space_.pipeline().fields()),
        results.end());
    if (probe_count_ > 0) probed = space_.pipeline().communicator().summed(std::move(probed));

    Measurement measured;
    for (int field = 0; field < model_.host().field_count(); ++field) {
        const std::vector<double> of_cells = totals(results, first, cells, field);
        const auto maxima = std::span(of_cells).subspan(Reduction::first_maximum);
        const double beyond_f = spectra_ ? 0 : grid.volume() / 2 * totals(results, first, modes, field)[0];
        measured.sample.energy += cell_volume * of_cells[0] + beyond_f;
        measured.energy_round_off += round_off * (cell_volume * of_cells[1] + beyond_f);
        const int source = model_.host().curvature_source(field);
        measured.curvatures.push_back(source == field ? of_cells[3] / points : measured.curvatures[source]);
        measured.jumps.push_back(maxima[3]);
        if (field == 0 && model_.host().log_argument >= 0) measured.least_log_argument = -maxima[2];

        const auto own = std::span(probed).subspan(field * probe_count_, probe_count_);
        FieldFigures figures{of_cells[2] / points, -maxima[1], maxima[0], {}, {own.begin(), own.end()}};
        measured.has_pattern |= !is_uniform(figures);
        measured.is_finite &= std::isfinite(figures.mean);
        measured.sample.fields.push_back(std::move(figures));
    }
    if (const std::vector<double> other = other_energy_.finish_means(); !other.empty()) {
        measured.sample.energy += cell_volume * points * other[0];
        measured.energy_round_off += round_off * cell_volume * points * other[1];
    }
    measured.is_finite &= std::isfinite(measured.sample.energy);
    if (!model_.host().has_energy()) measured.sample.energy = NAN;
    return measured;
}

void Meter::survey(const Buffer& state, Measurement& measured) {
    std::vector<FieldFigures>& fields = measured.sample.fields;
    if (masked_) {
        for (int field = 0; const FieldFigures& figures : fields)
            masked_->centre.bind(masked_->centred, state, space_.mesh(), field++, figures.mean)
                .run_items(space_.pipeline().cells());
    }
    if (spectra_) space_.pipeline().forward(masked_ ? masked_->centred : state, *spectra_);
    run(shells, cells, state, state);
    const std::vector<double> results = readback_.finish();
    for (std::size_t field = 0; field < fields.size(); ++field) {
        const std::vector<double> of_shells = shell_totals(results, field);
        StructureFactor& averaged = measured.structures.emplace_back(structure(of_shells));
        measured.rings.push_back(rings(of_shells));
        averaged.peak =
            space_.grid().volume() * totals(results, shells, modes, field)[Reduction::first_maximum];
        if (!is_uniform(fields[field])) fields[field].length = first_moment_length(averaged);
    }
}

Observations Meter::observe(const Buffer& state) {
    const std::vector<double> means = measures_.means(state);
    Observations found;
    std::size_t next = 0;
    for (const Observable& measure : model_.host().measures)
        found.measures.push_back({measure.name, means[next++]});
    for (; found.requirements.size() < model_.host().requirements.size(); next += 2)
        found.requirements.emplace_back(means[next], means[next + 1]);
    found.figures.assign(means.begin() + static_cast<std::ptrdiff_t>(next), means.end());
    return found;
}

StructureFactor Meter::structure(std::span<const double> by_shell) const {
    StructureFactor structure;
    for (std::size_t shell = 0; shell < whole_shells_; ++shell) {
        const double modes = by_shell[per_shell * shell + count_at];
        if (modes == 0) continue;
        structure.k.push_back(static_cast<double>(shell + 1) * shell_width_);
        structure.modes.push_back(modes);
        structure.s.push_back(space_.grid().volume() * by_shell[per_shell * shell] / modes);
    }
    return structure;
}

/// Gauss's rule of two points, for the power within each shell.
std::vector<Ring> Meter::rings(std::span<const double> by_shell) const {
    const double round_off = 100 * epsilon(space_.pipeline().precision());
    std::vector<Ring> all;
    for (std::size_t shell = 0; shell < shell_count_; ++shell) {
        const auto sums = by_shell.subspan(per_shell * shell);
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
