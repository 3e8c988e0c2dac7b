#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "tests/support/simulations.hpp"

namespace spinodal {

using std::numbers::pi;
using testing::HasSubstr;

/// A scenario of those keys alone. VkFFT's passes compile in a third of the time of the fused ones, so the
/// CPU tests use those.
Simulation start(const Overrides& keys);
Simulation start(const std::string& name, const Overrides& keys);
/// Sets keys that need no new kernels.
void change(Simulation& simulation, const Overrides& keys);

double measure(Simulation& simulation, const std::string& name);
/// A field or an output, by its name.
std::vector<double> values_of(Simulation& simulation, const std::string& name);
using Exact = std::function<double(double x, double y)>;
/// Over the domain.
double largest_error(Simulation& simulation, const std::string& name, const Exact& exact);

/// Expects that largest error to fall at second order from 20² to 80² points, to below `bound`. Each run goes
/// to its end.
void expect_second_order(const Overrides& keys, const std::string& name, const Exact& exact, double bound);

struct Circle {
    double x = 0;
    double y = 0;
    double radius = 0;
};

/// Where the first field of a 2D run crosses that level.
std::vector<std::array<double, 2>> contour(const Simulation& simulation, double level = 0);
/// The best circle through those of its points that pass a test.
Circle fitted_circle(const std::vector<std::array<double, 2>>& points,
                     const std::function<bool(double x, double y)>& counts);

}  // namespace spinodal
