#include "tests/surroundings/probing.hpp"

#include <Eigen/Cholesky>

#include "engine/io/results/arrays.hpp"
#include "engine/model/reading/reader.hpp"

namespace spinodal {
namespace {

Overrides backend() {
    return {test_context()->device().is_gpu ? "fft.backend=auto" : "fft.backend=vkfft"};
}

}  // namespace

Simulation start(const Overrides& keys) {
    return {test_context(), typed(backend() + keys)};
}
Simulation start(const std::string& name, const Overrides& keys) {
    return preset(name, backend() + keys);
}
void change(Simulation& simulation, const Overrides& keys) {
    simulation.retune(overridden(simulation.scenario(), keys));
}

double measure(Simulation& simulation, const std::string& name) {
    return simulation.full_sample().measure(name);
}

std::vector<double> values_of(Simulation& simulation, const std::string& name) {
    const std::vector<std::string> names = array_names(simulation.scenario());
    Numbers all = simulation.fields().read_exactly();
    append(all, simulation.read_outputs());
    return widened(part_of(all, std::ranges::find(names, name) - names.begin(), names.size()));
}

double largest_error(Simulation& simulation, const std::string& name, const Exact& exact) {
    double largest = -1;
    for (std::size_t cell = 0; const double value : values_of(simulation, name)) {
        const auto [x, y, z] = simulation.pipeline().grid().position(cell++);
        largest = std::fmax(largest, std::abs(value - exact(x, y)));
    }
    return largest < 0 ? NAN : largest;
}

void expect_second_order(const Overrides& keys, const std::string& name, const Exact& exact, double bound) {
    std::vector<double> errors;
    for (const int points : {20, 80}) {
        Simulation simulation = start(keys + Overrides{fmt::format("grid.size=[{0},{0}]", points)});
        run_to(simulation, simulation.scenario().end.value_or(0));
        errors.push_back(largest_error(simulation, name, exact));
    }
    const double order = std::log2(errors[0] / errors[1]) / 2;
    fmt::print("Errors of {:.2e} and {:.2e}: order {:.2f}\n", errors[0], errors[1], order);
    EXPECT_GT(order, 1.8) << keys.back();
    EXPECT_LT(errors[1], bound) << keys.back();
}

std::vector<std::array<double, 2>> contour(const Simulation& simulation, double level) {
    const Grid& grid = simulation.pipeline().grid();
    const std::vector<double> u = simulation.fields().read(0, grid.cells());
    std::vector<std::array<double, 2>> points;
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        for (const int axis : {0, 1}) {
            const std::size_t next = grid.neighbour(cell, axis).value_or(cell);
            if (!((u[cell] - level) * (u[next] - level) < 0)) continue;
            std::array place = grid.position(cell);
            place.at(axis) += grid.spacing(axis) * (level - u[cell]) / (u[next] - u[cell]);
            points.push_back({place[0], place[1]});
        }
    }
    return points;
}

Circle fitted_circle(const std::vector<std::array<double, 2>>& points,
                     const std::function<bool(double, double)>& counts) {
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d right = Eigen::Vector3d::Zero();
    for (const auto& [x, y] : points) {
        const Eigen::Vector3d row(2 * x, 2 * y, 1);
        if (!counts(x, y)) continue;
        normal += row * row.transpose();
        right += row * (x * x + y * y);
    }
    const Eigen::Vector3d fit = normal.ldlt().solve(right);
    return {fit[0], fit[1], std::sqrt(fit[2] + fit[0] * fit[0] + fit[1] * fit[1])};
}

}  // namespace spinodal
