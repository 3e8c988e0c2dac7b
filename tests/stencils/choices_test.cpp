// What "auto" makes of the derivatives and of the scheme.

#include <gmock/gmock.h>

#include <cmath>

#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

TEST(AutomaticDerivatives, AreStencilsForLocalModelsThatATransformDoesNotSolve) {
    for (const auto& [name, order] : std::map<std::string, int>{{"spinodal", 0},
                                                                {"pfhub-1a", 0},
                                                                {"block-copolymer", 0},
                                                                {"porous", 2},
                                                                {"pfhub-3", 6},
                                                                {"surface-diffusion", 6},
                                                                {"polycrystal", 6},
                                                                {"gray-scott", 6}})
        EXPECT_EQ(equations_of(load_scenario(name)).graph.order(), order) << name;
    for (const char* key :
         {"grid.size=[32,32]", "time.scheme=bdf3", "time.step=0.1", "grid.derivatives=spectral"})
        EXPECT_TRUE(equations_of(load_scenario("surface-diffusion", {key})).graph.is_spectral()) << key;
}

TEST(AutomaticDerivatives, AMixtureFromAPictureStaysSpectral) {
    const QString picture = source_path("tests/fixtures/format-1/start.png");
    const Scenario scenario =
        load_scenario("spinodal", {"fields.c.initial={ file = '" + picture.toStdString() + "' }"});
    EXPECT_TRUE(equations_of(scenario).graph.is_spectral());
}

TEST(AutomaticDerivatives, OthersAreRefusedByKey) {
    EXPECT_THAT(complaint([] { load_scenario("porous", {"grid.derivatives=spectral"}); }),
                HasSubstr("grid.mask"));
    for (const char* key : {"grid.derivatives=3", "grid.derivatives=10", "grid.derivatives=fine"})
        EXPECT_THAT(complaint([&] { load_scenario("spinodal", {key}); }), HasSubstr("grid.derivatives"));
    EXPECT_THAT(complaint([] {
                    load_scenario("spinodal", {"grid.derivatives=4", "fft.dealias=half"});
                }),
                HasSubstr("fft.dealias"));
}

/// The front of Fisher and Kolmogorov is at 2t − 1.5 ln t, and a few widths.
TEST(AutomaticDerivatives, RoundOffIgnitesNothingAheadOfAFront) {
    Simulation simulation(test_context(),
                          typed({"grid.size=[256]", "fields.u.initial=exp(-(x - 128)^2 / 20)",
                                 "fields.u.rate=lap(u) + if(u > 0, u * (1 - u), 0)", "time.end=30"}));
    run_to(simulation, 30);
    EXPECT_NEAR(simulation.sample().fields[0].mean * 256 / 2, 2 * 30 - 1.5 * std::log(30), 7);
    EXPECT_LT(std::abs(simulation.device_field(0).read()[0]), 1e-20);
}

/// A ring from r₁ to r₂ passes 2πD/ln(r₂/r₁) times the difference across it.
TEST(AutomaticDerivatives, AnInsulatingRingLeaksNoMoreThanItConducts) {
    Simulation simulation(test_context(),
                          typed({"grid.size=[64,64]", "definitions.r=sqrt((x - 32)^2 + (y - 32)^2)",
                                 "fields.u.initial=0.5 - 0.5 * tanh((r - 6) / 2)",
                                 "fields.u.rate=div(if(abs(r - 16) < 2, 1e-6, 1) * grad(u))",
                                 "measures.outside=u * step(r - 18) / mean(u)", "time.end=1000"}));
    run_to(simulation, 1000);
    EXPECT_GT(simulation.sample().fields[0].min, -1e-9);
    EXPECT_LT(simulation.full_sample().measure("outside"), 2e-6 / std::log(18.0 / 14) * 1000 / (14 * 14));
}

const Overrides pore{"grid.size=[48,40]", "grid.length=[48,40]", "grid.mask=350 - (x - 24)^2 - (y - 20)^2",
                     "time.step=", "fields.c.initial=0.1 + 0.5 * cos(x / 3) * cos(y / 4)"};

TEST(AutomaticScheme, TurnsImplicitAsThePatternComesToRestAndStaysRight) {
    Simulation simulation = simulate(pore);
    Simulation tight = simulate(pore + Overrides{"time.scheme=bdf3", "time.tolerance=1e-7"});
    for (const double time : {30.0, 1e6}) {
        for (Simulation* each : {&simulation, &tight}) run_to(*each, time);
        EXPECT_EQ(simulation.scheme(), time < 100 ? "chebyshev" : "bdf3");
        EXPECT_NEAR(simulation.sample().energy / tight.sample().energy, 1, 1e-3);
        EXPECT_NEAR(simulation.sample().fields[0].mean, tight.sample().fields[0].mean, 1e-12);
    }
}

TEST(AutomaticScheme, ResumesBitForBitOnEitherSideOfASwitch) {
    Simulation whole = simulate(pore);
    whole.advance(10);
    const Snapshot early = whole.keep(true);
    while (whole.scheme() == "chebyshev") whole.advance(1);
    const Snapshot late = whole.keep(true);
    whole.advance(70);
    for (const Snapshot* snapshot : {&early, &late}) {
        Simulation resumed(test_context(), *snapshot);
        resumed.advance(whole.sample().step - resumed.sample().step);
        EXPECT_EQ(resumed.sample().time, whole.sample().time);
        EXPECT_EQ(resumed.sample().energy, whole.sample().energy);
    }
}

/// u = exp(−∫D dt) sin x, while the spectral radius grows a thousandfold.
TEST(Chebyshev, FollowsASpectralRadiusThatChanges) {
    Simulation simulation(test_context(),
                          typed({"grid.size=[256]", "grid.length=[6.283185307179586]", "grid.derivatives=6",
                                 "time.scheme=chebyshev", "fields.u.initial=sin(x)",
                                 "fields.u.rate=0.01 * exp(7 * t) * lap(u)"}));
    run_to(simulation, 1);
    EXPECT_NEAR(simulation.sample().fields[0].max / std::exp(-0.01 * std::expm1(7) / 7), 1, 5e-3);
    // Euler's steps would have to number 7,900.
    EXPECT_LT(simulation.evaluations(), 7900);
}

}  // namespace
}  // namespace spinodal
