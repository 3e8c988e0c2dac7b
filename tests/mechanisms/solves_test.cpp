#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides solved_line{"grid.size=[64]", "grid.length=[16]", "grid.boundary=no-flux"};

TEST(NonlinearSolves, APointwiseRootFollowsItsFieldInEveryScheme) {
    for (const Overrides& keys : std::vector<Overrides>{{},
                                                        {"time.scheme=chebyshev", "grid.derivatives=4"},
                                                        {"time.scheme=semi-implicit", "time.step=0.001"}}) {
        // With u = w³, the equation is 3w ẇ = −1.
        Simulation simulation =
            start(solved_line +
                  Overrides{"fields.u.initial=(2 + x / 16)^3", "fields.u.rate=-w", "fields.w.solve=w^3 = u"} +
                  keys);
        EXPECT_LT(largest_error(simulation, "w", [](double x, double) { return 2 + x / 16; }), 1e-12);
        run_to(simulation, 3);
        EXPECT_LT(largest_error(simulation, "w",
                                [](double x, double) { return std::sqrt(std::pow(2 + x / 16, 2) - 2); }),
                  3e-4);
    }
}

TEST(NonlinearSolves, ASolutionJumpsWithItsSource) {
    Simulation simulation = start(solved_line + Overrides{"fields.u.initial=0", "fields.u.rate=w",
                                                          "fields.w.solve=exp(w) = if(t < 1, 1, 1e4)"});
    run_to(simulation, 2);
    EXPECT_NEAR(simulation.sample().fields[0].mean, std::log(1e4), 1e-5);
}

TEST(NonlinearSolves, GouyAndChapmansLayer) {
    Simulation simulation =
        start({"grid.size=[512]", "grid.length=[16]", "grid.boundary=no-flux",
               "fields.psi.solve=lap(psi) = sinh(psi)", "fields.psi.walls.x_low.value=4"});
    EXPECT_LT(largest_error(simulation, "psi",
                            [](double x, double) { return 4 * std::atanh(std::tanh(1) * std::exp(-x)); }),
              5e-3);
}

TEST(NonlinearSolves, EquationsThatNeedEachOtherAreSolvedTogether) {
    for (const char* derivatives : {"grid.derivatives=spectral", "grid.derivatives=6"}) {
        // With k = π/8, a = cos(kx) and b = 2 cos(kx), and the last two are its cube and its square.
        Simulation simulation = start(
            solved_line + Overrides{derivatives, "definitions.wave=cos(pi * x / 8)",
                                    "fields.a.solve=lap(a) - a + b = (1 - pi^2 / 64) * wave",
                                    "fields.b.solve=lap(b) - b - a^3 = -(2 + pi^2 / 32) * wave - wave^3",
                                    "fields.p.solve=q = a^2", "fields.q.solve=p + q = a^3 + a^2"});
        EXPECT_LT(largest_error(simulation, "b", [](double x, double) { return 2 * std::cos(pi * x / 8); }),
                  1e-6);
    }
}

TEST(NonlinearSolves, AUniformVoltageKeepsTheCurrentUntilTheRunStops) {
    for (const Overrides& keys :
         std::vector<Overrides>{{}, {"time.scheme=semi-implicit", "time.step=0.03"}}) {
        Simulation simulation = start(solved_line +
                                      Overrides{"fields.c.initial=x / 100", "fields.c.rate=sinh(V - c)",
                                                "fields.V.solve=integral(rate(c)) = 1.6",
                                                "fields.V.uniform=true", "time.stop=mean(c) - 0.5"} +
                                      keys);
        while (!simulation.at_end()) simulation.advance(10);
        EXPECT_NEAR(simulation.clock().time(), 4.2, 1e-6);
        EXPECT_NEAR(simulation.sample().fields[1].max, 0.5 + std::asinh(0.1), 2e-3);
        EXPECT_NEAR(simulation.sample().fields[1].min, simulation.sample().fields[1].max, 1e-14);
    }
}

TEST(NonlinearSolves, ARunStopsWhereAMaximumCrossesALevel) {
    Simulation simulation =
        start(solved_line + Overrides{"fields.u.initial=-1 - abs(x - 8.125)", "fields.u.rate=-u",
                                      "time.stop=maximum(u) + 0.1", "measures.least=minimum(u)"});
    EXPECT_NEAR(measure(simulation, "least"), -9, 1e-12);
    while (!simulation.at_end()) simulation.advance(10);
    EXPECT_NEAR(simulation.clock().time(), std::log(10), 5e-4);
    EXPECT_NEAR(simulation.sample().fields[0].max, -0.1, 1e-8);
}

TEST(NonlinearSolves, FaultsNameTheirCause) {
    EXPECT_THAT(complaint([] { start(solved_line + Overrides{"fields.w.solve=w^2 = -1"}); }),
                HasSubstr("fields.w.solve: Newton's method finds no solution"));
    EXPECT_THAT(complaint([] {
                    start(solved_line + Overrides{"fields.w.solve=w = x", "fields.w.uniform=true"});
                }),
                HasSubstr("mean()"));
}

}  // namespace
}  // namespace spinodal
