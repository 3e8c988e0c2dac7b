// Stencils against calculus, and against spectral derivatives.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// The waves of v are those of u at half their length, so its relative errors are 2^order times as large.
void expect_order(int order, const Overrides& box, const std::string& wave, int axes) {
    Overrides keys = box + Overrides{fmt::format("grid.derivatives={}", order)};
    for (const auto& [name, k] : {std::pair{'u', 1}, {'v', 2}}) {
        const auto text = [&, name = name, k = k](const std::string& pattern) {
            return fmt::format(fmt::runtime(pattern), fmt::arg("u", name), fmt::arg("k", k),
                               fmt::arg("axes", axes));
        };
        keys = keys + Overrides{text("definitions.w{u}=" + wave),
                                text("fields.{u}.initial=w{u}"),
                                text("fields.{u}.rate=0"),
                                text("definitions.slope{u}=dot(grad(w{u}), grad(w{u})) / {k}^2"),
                                text("measures.plain_{u}=(lap({u}) / {k}^2 + {axes} * {u})^2"),
                                text("measures.slope_{u}=(dot(grad({u}), grad({u})) / {k}^2 - slope{u})^2"),
                                text("measures.flux_{u}=(div((2 + {u}) * grad({u})) / {k}^2 - slope{u} + "
                                     "{axes} * (2 + {u}) * {u})^2"),
                                text("measures.skew_{u}=(div(dx({u})^2 * grad({u})) - div(dx(w{u})^2 * "
                                     "grad(w{u})))^2 / {k}^8")};
    }
    Simulation simulation(test_context(), typed(keys));
    for (const std::string term : {"plain", "slope", "flux", "skew"}) {
        const Sample& sample = simulation.full_sample();
        EXPECT_NEAR(std::log2(sample.measure(term + "_v") / sample.measure(term + "_u")) / 2, order, 0.2)
            << term << " at order " << order;
    }
}

TEST(Stencils, HaveTheirOrderUpToTheWalls) {
    const Overrides box{"grid.size=[64,32]", "grid.length=[6.283185307179586,3.141592653589793]",
                        "grid.boundary=['periodic','no-flux']"};
    for (const int order : {2, 4, 6, 8}) expect_order(order, box, "sin({k} * x) * cos({k} * y)", 2);
}

TEST(Stencils, HaveTheirOrderOnALineAndInThreeDimensions) {
    expect_order(6, {"grid.size=[37]", "grid.length=[3.141592653589793]", "grid.boundary=no-flux"},
                 "cos({k} * x)", 1);
    expect_order(
        4,
        {"grid.size=[21,40,20]", "grid.length=[3.141592653589793,6.283185307179586,3.141592653589793]",
         "grid.boundary=['no-flux','periodic','no-flux']"},
        "cos({k} * x) * sin({k} * y) * cos({k} * z)", 3);
}

const Overrides waves{
    "grid.size=[48,40]", "grid.length=[24,20]",
    "time.step=", "fields.c.initial=0.1 + 0.5 * cos(pi * x / 6) * cos(pi * y / 10) + 0.2 * cos(pi * x / 12)"};

struct Variant {
    const char* name;
    Overrides keys;
    /// A wall with an angle is of second order. Beside a finer grid, spectral derivatives are off by 0.02
    /// there.
    double tolerance;
};

class BothKinds : public testing::TestWithParam<Variant> {};

TEST_P(BothKinds, GiveTheSameField) {
    std::vector<std::vector<double>> fields;
    std::vector<double> start;
    for (const char* derivatives : {"grid.derivatives=spectral", "grid.derivatives=6"}) {
        Simulation simulation = simulate(waves + GetParam().keys + Overrides{derivatives});
        start = simulation.device_field(0).read();
        run_to(simulation, 3);
        fields.push_back(simulation.device_field(0).read());
    }
    EXPECT_GT(largest_difference(fields[0], start), 0.1);
    EXPECT_LT(largest_difference(fields[0], fields[1]), GetParam().tolerance);
}

INSTANTIATE_TEST_SUITE_P(Models, BothKinds,
                         testing::Values(Variant{"long_range_and_misfit",
                                                 {"fields.c.long_range=0.05", "fields.c.misfit=0.2 * c",
                                                  "elasticity.c11=2", "elasticity.c12=1", "elasticity.c44=1"},
                                                 3e-4},
                                         Variant{"solve",
                                                 {"fields.p.solve=div((2 + c) * grad(p)) = mean(c) - c",
                                                  "fields.c.source=lap(p) / 4"},
                                                 3e-4},
                                         Variant{
                                             "walls",
                                             {"grid.boundary=no-flux", "fields.c.walls.x_low={ angle = 70 }",
                                              "fields.c.walls.y_high={ flux = 0.02 }"},
                                             0.02}),
                         [](const auto& info) { return info.param.name; });

TEST(Stencils, KeepTheMassAndLowerTheEnergyInABoxAndInAMask) {
    for (const char* place :
         {"grid.boundary=['no-flux','periodic']", "grid.mask=81 - (x - 12)^2 - (y - 10)^2"}) {
        Simulation simulation =
            simulate(waves + Overrides{place, "grid.derivatives=6", "fields.c.mobility=1.5 - c^2",
                                       "fields.c.initial=0.5 * noise()"});
        expect_gradient_flow(simulation, 30);
        EXPECT_EQ(simulation.scheme(), "chebyshev");
        // The stepper would retry a step that raised the energy.
        EXPECT_LE(simulation.rejected_steps(), 3);
    }
}

/// At rest, each mode of a quadratic energy holds kT/2.
TEST(Stencils, ShareOutTheEnergyOfNoiseEqually) {
    Simulation simulation(
        test_context(),
        typed({"grid.size=[48,40]", "grid.derivatives=4", "model.free_energy=c^2 / 2", "fields.c.initial=0",
               "fields.c.kT=0.01", "fields.c.mobility=1 + c^2", "time.step=0.1", "time.scheme=midpoint"}));
    simulation.advance(200);
    double energy = 0;
    constexpr int looks = 100;
    for (int look = 0; look < looks; ++look) {
        simulation.advance(5);
        energy += simulation.sample().energy / looks;
    }
    EXPECT_NEAR(energy / (48 * 40 - 1), 0.01 / 2, 0.02 * 0.01 / 2);
}

}  // namespace
}  // namespace spinodal
