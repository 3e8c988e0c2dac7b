// Solves on stencils, beside Eigen's direct solution of the same finite volumes.

#include <Eigen/SparseCholesky>

#include "engine/model/reading/compilation.hpp"
#include "engine/run/study/explanation.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

/// Irregular blobs, about ten cells wide, where this is above 0.
const std::string blobs =
    "definitions.blobs=sin(0.31 * x + 2 * sin(0.13 * y + 0.2 * z)) + sin(0.29 * y + 2 * sin(0.11 * x + 0.17 "
    "* z)) + "
    "sin(0.17 * (x - y) + 0.33 * z + 1)";
const Overrides electrodes{"grid.boundary=no-flux", "fields.u.solve=lap(u) = 0",
                           "fields.u.walls.x_low.value=1", "fields.u.walls.x_high.value=0", blobs};

/// Between those electrodes, with cells of size 1. A piece that touches neither is 0.
std::vector<double> direct_solution(const Grid& grid, const std::vector<double>& conductivity) {
    const auto cells = static_cast<int>(grid.cells());
    std::vector<Eigen::Triplet<double>> entries;
    Eigen::VectorXd right = Eigen::VectorXd::Zero(cells);
    for (int cell = 0; cell < cells; ++cell) {
        const double own = conductivity[cell];
        const std::size_t x = cell % grid.size[0];
        entries.emplace_back(cell, cell,
                             std::isnan(own)                   ? 1
                             : x == 0 || x + 1 == grid.size[0] ? 2 * own
                                                               : 1e-13);
        if (x == 0 && !std::isnan(own)) right[cell] = 2 * own;
        for (int axis = 0; axis < grid.axes; ++axis) {
            const auto next = static_cast<int>(grid.neighbour(cell, axis).value_or(cell));
            const double link = 2 / (1 / own + 1 / conductivity[next]);
            if (next == cell || std::isnan(link)) continue;
            entries.insert(
                entries.end(),
                {{cell, cell, link}, {next, next, link}, {cell, next, -link}, {next, cell, -link}});
        }
    }
    Eigen::SparseMatrix<double> matrix(cells, cells);
    matrix.setFromTriplets(entries.begin(), entries.end());
    const Eigen::VectorXd solution = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(right);
    return {solution.begin(), solution.end()};
}

double error_of(Simulation& simulation) {
    std::vector<double> found = values_of(simulation, "u");
    std::ranges::replace_if(
        found, [](double value) { return std::isnan(value); }, 0);
    return largest_difference(
        found, direct_solution(simulation.model().graph.grid(), values_of(simulation, "sigma")));
}

TEST(Multigrid, TakesAboutTheSameIterationsAtAnyContrast) {
    Simulation simulation =
        start(electrodes + Overrides{"grid.size=[150,121]", "grid.derivatives=2", "parameters.contrast=3",
                                     "definitions.sigma=1 + contrast * step(blobs - 0.4)",
                                     "output.fields=['sigma']", "fields.u.solve=div(sigma * grad(u)) = 0"});
    for (const double contrast : {10.0, 1e3, 1e5, 1e7, -0.999}) {
        const std::int64_t before = simulation.solve_iterations();
        change(simulation, {fmt::format("parameters.contrast={}", contrast)});
        fmt::print("{} iterations at {}\n", simulation.solve_iterations() - before, contrast);
        EXPECT_LT(simulation.solve_iterations() - before, 45) << contrast;
        EXPECT_LT(error_of(simulation), 1e-5) << contrast;
    }
    // Its levels now have more room, and get it in any order.
    EXPECT_EQ(largest_difference(values_of(simulation, "u"),
                                 [&] {
                                     Simulation fresh(test_context(), simulation.scenario());
                                     return values_of(fresh, "u");
                                 }()),
              0);
}

TEST(Multigrid, SolvesThePoresOfARockInSinglePrecision) {
    Simulation simulation =
        start(electrodes + Overrides{"grid.size=[33,26,20]", "grid.mask=step(blobs - 0.3) - 0.5",
                                     "fft.precision=single", "definitions.sigma=1 + 0 * u",
                                     "output.fields=['sigma']"});
    fmt::print("{} iterations\n", simulation.solve_iterations());
    EXPECT_LT(simulation.solve_iterations(), 16);
    EXPECT_LT(error_of(simulation), 1e-4);
}

TEST(Multigrid, IterationsHardlyGrowWithTheGrid) {
    std::vector<std::int64_t> counts;
    for (const int points : {64, 512}) {
        counts.push_back(
            start(electrodes + Overrides{fmt::format("grid.size=[{0},{0}]", points), "grid.mask=blobs + 0.8"})
                .solve_iterations());
        fmt::print("{} iterations at {}²\n", counts.back(), points);
    }
    EXPECT_LT(counts[1], 1.6 * static_cast<double>(counts[0]));
}

TEST(Multigrid, IsChosenForAMetalInAnElectrolyte) {
    const Overrides cell{"grid.size=[128,32]",
                         "grid.length=[64,16]",
                         "grid.boundary=['no-flux', 'periodic']",
                         "parameters.S=1e7",
                         "definitions.sigma=1 + S * (0.5 - 0.5 * tanh((x - 10) / sqrt(2)))^3",
                         "fields.u.solve=div(sigma * grad(u)) = 0",
                         "fields.u.walls.x_low.value=0",
                         "fields.u.walls.x_high.value=1",
                         "measures.current=sigma * dx(u)",
                         "measures.resistance=1 / sigma"};
    EXPECT_TRUE(equations_of(typed(cell + Overrides{"parameters.S=3"})).graph.is_spectral());
    EXPECT_THAT(explanation(typed(cell)), HasSubstr("multigrid"));
    Simulation simulation = start(cell);
    EXPECT_LT(simulation.solve_iterations(), 30);
    EXPECT_NEAR(measure(simulation, "current") * 64 * measure(simulation, "resistance"), 1, 1e-3);
}

TEST(Multigrid, ASolveThatNoFieldEntersIsMadeOnceForEachSetting) {
    Simulation simulation =
        start(electrodes + Overrides{"grid.size=[64,64]", "grid.mask=blobs + 0.8", "parameters.volts=1",
                                     "fields.u.walls.x_low.value=volts", "fields.heat.initial=0",
                                     "fields.heat.rate=u", "time.step=0.1"});
    run_to(simulation, 0.1);
    const std::int64_t first = simulation.solve_iterations();
    run_to(simulation, 1);
    EXPECT_EQ(simulation.solve_iterations(), first);
    const double mean = simulation.sample().fields[0].mean;
    change(simulation, {"parameters.volts=3"});
    run_to(simulation, 2);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 3 * mean, 1e-8);
    EXPECT_NEAR(simulation.sample().fields[1].mean, 4 * mean, 1e-8);
}

}  // namespace
}  // namespace spinodal
