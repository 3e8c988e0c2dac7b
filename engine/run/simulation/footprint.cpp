#include "engine/run/simulation/footprint.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "engine/compiler/lowering/multigrid_stencil.hpp"
#include "engine/device/fft/backends.hpp"
#include "engine/device/fft/vkfft_pipeline.hpp"
#include "engine/device/multigrid/multigrid.hpp"
#include "engine/device/shapes/labelling.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/starts/outline.hpp"
#include "engine/solver/problem/device_model.hpp"
#include "engine/solver/stepping/chebyshev.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {
namespace {

/// In floating point, since a mistyped grid can overflow any integer.
double cells_of(const Grid& grid) {
    return std::accumulate(grid.size.begin(), grid.size.end(), 1.0, std::multiplies<double>());
}

/// That of the largest slab.
double share_of(const Grid& grid, std::size_t ranks) {
    const auto share = [&](std::size_t total) {
        return std::ceil(static_cast<double>(total) / static_cast<double>(ranks)) /
               static_cast<double>(total);
    };
    return std::max(share(grid.size.at(grid.axes - 1)), share(grid.size[0] / 2 + 1));
}

}  // namespace

Footprint::Footprint(const Scenario& scenario, Precision precision, const Device* device)
    : scenario_(scenario), precision_(precision), device_(device), channels_(scenario.field_count()) {
    const DeviceModel model{equations_of(scenario)};
    const EquationSystem& system = model.host();
    OperatorGraph graph = system.graph;
    // Implicit steps need more than explicit ones, whose memory they take over.
    const Scheme* later = later_scheme_of(scenario);
    const Scheme& scheme = later != nullptr ? *later : scheme_of(scenario);
    const Stepping stepping =
        scheme.kind == Scheme::Kind::semi_implicit ? Stepping::semi_implicit : Stepping::implicit;
    const bool is_explicit = scheme.kind == Scheme::Kind::stabilised_explicit;
    has_stencils_ = !graph.is_spectral();
    const bool is_diagonal = model.diagonal(stepping) != nullptr;
    const Arrays fields{.cells = static_cast<double>(scenario.field_count())};
    const Arrays spectra{.spectra = fields.cells};
    const Arrays state = has_stencils_ ? fields : spectra;

    // The state, its last good copy, and the fields.
    add(state, 2);
    add(fields);
    if (is_explicit) {
        add(state, Chebyshev::states + (has_stencils_ ? 0 : 1));
        add(graph, rate_targets(system, graph));
        table_bytes_ = static_cast<double>(Chebyshev::table_size(precision) * real_bytes(precision));
    } else if (stepping == Stepping::implicit) {
        // A stage's guess, lag and correction, and the state before; then the Method's, and CG's or
        // BiCGStab's.
        add(state, 4 + static_cast<double>(scheme.states) + (is_diagonal ? 3 : 5));
        add(fields);
        if (system.log_argument >= 0) add(Arrays{.cells = 1}, 2);
    } else if (!is_diagonal && system.has_stiff_walls) {
        add(state, 6);
    }
    if (!is_diagonal && !is_explicit) {
        const Schedule::Targets targets = stepping_targets(system, graph, stepping);
        add(graph, targets, stepping == Stepping::semi_implicit ? 2 : 1);
        if (const Schedule::Targets unscaling = unscaling_targets(system, graph);
            !unscaling.products.empty()) {
            add(graph, unscaling);
            add(state);
        }
        if (has_stencils_ && targets.box_symbols.empty()) add(spectra);  // The preconditioner's.
    }
    add(graph, energy_targets(system, graph));
    bool has_derived = false;
    for (int FieldEquation::*replacement : {&FieldEquation::shown, &FieldEquation::settled}) {
        const Schedule::Targets targets = replacing_targets(system, graph, replacement);
        has_derived |= !targets.results.empty();
        add(graph, targets);
    }
    if (has_derived) add(state);
    for (int FieldEquation::*replacement :
         {&FieldEquation::bounded, &FieldEquation::updated, &FieldEquation::improved})
        add(graph, replacing_targets(system, graph, replacement));
    if (system.changes_after_steps()) add(state);
    add(Arrays{.cells = static_cast<double>(graph.sparse.count)}, 2);
    if (!scenario.grain_columns().empty()) bytes_per_cell_ += sizeof(int) + Labelling::bytes_per_cell(true);
    bytes_per_cell_ +=
        static_cast<double>(scenario.shaped_fields().size()) * Labelling::bytes_per_cell(false);
    add(graph, measure_targets(system, graph));
    for (const Observable& output : system.outputs) add(graph, quantity_targets(graph[output.node]));
    if (!system.outputs.empty()) {
        add(state);
        add(fields);
    }
    const std::optional<FusedShape> shape =
        device != nullptr && scenario.backend != "vkfft"
            ? choose_fused_shape(*device, {graph.grid(), precision, scenario.field_count()})
            : std::nullopt;
    const bool is_packed = shape && shape->lanes == 0 && FusedShape::packs(graph.grid());
    add(Arrays{.spectra = static_cast<double>(channels_) / (is_packed ? 2 : 1)});
    if (has_stencils_) add(spectra);  // The meter's.
    add(Arrays{.cells = static_cast<double>(scenario.maps.size() + (graph.is_weighted() ? 1 : 0))});
    if (!graph.is_masked()) return;

    // The meter has a centred state. The rest is the mesh.
    add(fields);
    bytes_per_cell_ +=
        (graph.has_cut_cells ? 4 : 1) +
        (needs_true_edge(system) ? static_cast<double>(2 * scenario.size.size() * sizeof(int)) : 0);
}

void Footprint::add(Arrays arrays, double buffers) {
    total_ = {total_.cells + buffers * arrays.cells, total_.spectra + buffers * arrays.spectra};
    largest_ = {std::max(largest_.cells, arrays.cells), std::max(largest_.spectra, arrays.spectra)};
}

void Footprint::add(OperatorGraph& graph, const Schedule::Targets& targets, double solutions) {
    const Schedule schedule(graph, targets,
                            limits_of(device_, graph.grid(), Slab(graph.grid()), precision_,
                                      Pipeline::usual_channels(scenario_.field_count())));
    add(Arrays{static_cast<double>(schedule.cell_slot_count), static_cast<double>(schedule.mode_slot_count)});
    channels_ = std::max(channels_, schedule.channels());
    const auto vectors = [&](std::size_t count) {
        return has_stencils_ ? Arrays{.cells = static_cast<double>(count)}
                             : Arrays{.spectra = static_cast<double>(count)};
    };
    add(vectors(schedule.solution_slot_count), solutions);
    // Solves of one size and kind share the solver's arrays, and one for the solution.
    std::set<std::pair<std::size_t, LinearProblem::Matrix>> kinds;
    std::set<int> multigrids;
    for (const Schedule::Solve& solve : schedule.solves) {
        const std::size_t count = solve.problem.trials.size();
        if (kinds.emplace(count, solve.problem.matrix).second)
            add(vectors(count), std::array{4, 7, 6}.at(static_cast<int>(solve.problem.matrix)));
        if (!solve.has_multigrid || !multigrids.insert(solve.preconditioner).second) continue;
        const auto [reals, bytes] = Multigrid::memory_for_cell(graph.grid().axes);
        add(vectors(count * multigrid_rows(graph.grid().axes, false)));
        add(vectors(count), reals);
        bytes_per_cell_ += static_cast<double>(count) * bytes;
    }
}

double Footprint::bytes_of(Arrays arrays, const Grid& grid) const {
    const std::size_t modes_x = grid.wall[0] ? grid.size[0] : grid.size[0] / 2 + 1;
    const double numbers_per_cell =
        arrays.cells + arrays.spectra * 2 * static_cast<double>(modes_x) / static_cast<double>(grid.size[0]);
    return numbers_per_cell * cells_of(grid) * static_cast<double>(real_bytes(precision_));
}

double Footprint::bytes(const Grid& grid, std::size_t ranks) const {
    const double whole =
        bytes_of(total_, grid) + bytes_per_cell_ * cells_of(grid) + table_bytes_ + vkfft_bytes(grid);
    if (ranks == 0) return whole;
    // The messages, and where the device's memory is the host's, their copy there.
    Grid periodic = grid;
    periodic.wall = {};
    const double messages = bytes_of({.spectra = static_cast<double>(channels_)}, periodic);
    return share_of(grid, ranks) * (whole + (device_->shares_host_memory ? 2 : 1) * messages);
}

bool Footprint::fits(const Grid& grid, std::size_t ranks) const {
    const bool numbered =
        !has_stencils_ ||
        (ranks == 0 || scenario_.has_outside() ? 1 : share_of(grid, ranks)) * cells_of(grid) <
            std::numeric_limits<int>::max();
    const double largest =
        std::max(bytes_of({.cells = largest_.cells}, grid), bytes_of({.spectra = largest_.spectra}, grid));
    return numbered &&
           (ranks == 0 ? 1 : share_of(grid, ranks)) * largest <=
               static_cast<double>(device_->largest_buffer) &&
           bytes(grid, ranks) <= 0.9 * static_cast<double>(device_->memory);
}

/// What VkFFT needs beyond the fused kernels: its work area, and between walls a second array.
double Footprint::vkfft_bytes(Grid grid) const {
    if (device_ == nullptr || cells_of(grid) > 1e14) return 0;  // Too many to plan, or to matter.
    if (scenario_.backend != "vkfft" &&
        plain_recipes(*device_, {grid, precision_, scenario_.field_count()}).front().is_fused())
        return 0;
    const Workload workload{grid, precision_, channels_};
    grid.wall = {};
    return static_cast<double>(VkfftPipeline::estimate_work_bytes(*device_, workload, {})) +
           (workload.grid.has_walls() ? bytes_of({.spectra = static_cast<double>(channels_)}, grid) : 0);
}

}  // namespace spinodal
