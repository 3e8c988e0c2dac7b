// The schemes, on systems that are no gradient flows.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/solver/stepping/schemes.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

constexpr std::array schemes{"semi-implicit", "backward-euler", "midpoint", "dirk2", "bdf3", "dirk4"};

const Overrides circle{"grid.size=[32]", "grid.length=[6.283185307179586]"};

Simulation start(const Overrides& keys) {
    return {test_context(), typed(keys)};
}

/// It oscillates, drifts and is driven. Only a is conserved.
const Overrides swirl{
    "fields.a.initial=1 + 0.5 * cos(x)", "fields.a.rate=div(0.2 * (1 + b^2) * grad(a) - a * vector(b, 0.3))",
    "fields.b.initial=0.3 * cos(2 * x)", "fields.b.rate=0.1 * lap(b) + 1 - a^2 + sin(x - 2 * t)"};

TEST(TypedSystems, EachSchemeHasItsOrder) {
    for (const char* scheme : schemes) {
        const auto at = [&](double dt) {
            return typed(circle + swirl +
                         Overrides{fmt::format("time.scheme={}", scheme), fmt::format("time.step={}", dt),
                                   "time.newton_tolerance=1e-12", "time.cg_tolerance=1e-8"});
        };
        std::vector<std::vector<double>> fields;
        for (const double dt : {1.0 / 64, 1.0 / 128, 1.0 / 256}) {
            Simulation simulation(test_context(), at(dt));
            run_to(simulation, 1);
            fields.push_back(simulation.fields().read());
        }
        const double order =
            std::log2(largest_difference(fields[0], fields[1]) / largest_difference(fields[1], fields[2]));
        fmt::print("{}: order {:.2f}\n", scheme, order);
        EXPECT_NEAR(order, scheme_of(at(1)).order, 0.15) << scheme;
    }
}

class AnyDomain : public testing::TestWithParam<Overrides> {};

TEST_P(AnyDomain, EverySchemeAgreesAndKeepsTheMass) {
    std::vector<double> peaks;
    for (const char* scheme : schemes) {
        Simulation simulation = start(GetParam() + swirl + Overrides{fmt::format("time.scheme={}", scheme)});
        const double mass = simulation.sample().fields[0].mean;
        run_to(simulation, 0.5);
        EXPECT_NEAR(simulation.sample().fields[0].mean, mass, 8 * epsilon(simulation.pipeline().precision()))
            << scheme;
        EXPECT_TRUE(std::isnan(simulation.sample().energy));
        peaks.push_back(simulation.sample().fields[1].max);
    }
    EXPECT_THAT(peaks, testing::Each(testing::DoubleNear(peaks.back(), 0.03 * peaks.back())));
}

INSTANTIATE_TEST_SUITE_P(Few, AnyDomain,
                         testing::Values(Overrides{"grid.size=[12,6,5]", "grid.length=[4,3,3]",
                                                   "grid.boundary=no-flux", "fft.precision=single"}));
INSTANTIATE_TEST_SUITE_P(
    DISABLED_Many, AnyDomain,
    testing::Values(
        Overrides{"grid.size=[24,18]", "grid.length=[8,6]", "grid.mask=sin(x) + cos(y) + 0.5"},
        Overrides{"grid.size=[24]", "grid.length=[8]", "grid.mask=sin(x) + 0.5", "fft.precision=single"},
        Overrides{"grid.size=[12,8,8]", "grid.length=[6,4,4]", "grid.mask=sin(x) + cos(y) * cos(z) + 0.5"},
        Overrides{"grid.size=[32,16,16]", "grid.length=[6.283185307179586,4,4]"},
        Overrides{"grid.size=[32,16]", "grid.length=[6,4]", "grid.boundary=no-flux"}));

TEST(TypedSystems, TheDefaultCarriesWavesThatNothingDamps) {
    Simulation drift = start(circle + Overrides{"fields.u.initial=exp(cos(x))", "fields.u.rate=-dx(u)",
                                                "measures.error=abs(u - exp(cos(x - t)))"});
    run_to(drift, 10);
    EXPECT_LT(drift.full_sample().measure("error"), 0.005);

    // With bdf3 this soliton is lost in noise, after 19,000 steps.
    Simulation soliton =
        start({"grid.size=[256]", "grid.length=[60]", "definitions.exact=2 / cosh(x - 15 - 4 * t)^2",
               "fields.u.initial=exact", "fields.u.rate=-6 * u * dx(u) - dx(lap(u))",
               "measures.error=abs(u - exact)"});
    run_to(soliton, 5);
    EXPECT_LT(soliton.full_sample().measure("error"), 1e-3);
    EXPECT_LT(soliton.sample().step, 500);
}

TEST(TypedSystems, TheDefaultStridesOverAStiffReaction) {
    Simulation simulation =
        start(circle + Overrides{"fields.u.initial=2 + cos(x)", "fields.u.rate=1e8 * (v - u) + lap(u)",
                                 "fields.v.initial=0", "fields.v.rate=1e8 * (u - v)"});
    run_to(simulation, 2);
    EXPECT_NEAR(simulation.sample().fields[1].max, 1 + 0.5 * std::exp(-1), 1e-3);
    EXPECT_LT(simulation.sample().step, 300);
}

TEST(TypedSystems, AShortPulseIsNotLeaptOver) {
    Simulation simulation =
        start(circle + Overrides{"fields.u.initial=1", "fields.u.rate=lap(u) + exp(-(t - 500)^2 / 4)"});
    run_to(simulation, 5000);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 1 + 2 * std::sqrt(std::numbers::pi), 0.005);
}

TEST(TypedSystems, AnIllPosedEquationIsRefused) {
    EXPECT_THAT(complaint([] {
                    start(circle + Overrides{"fields.u.initial=0", "fields.u.rate=lap(u^3 - u)"});
                }),
                AllOf(HasSubstr("fields.u.rate"), HasSubstr("ill-posed")));
}

TEST(TypedSystems, TypedCahnHilliardIsTheBuiltInOne) {
    Simulation built_in = simulate({});
    Simulation own = simulate({"model.free_energy=", "fields.c.rate=lap(c^3 - c - lap(c))"});
    for (Simulation* simulation : {&built_in, &own}) simulation->advance(500);
    EXPECT_LT(largest_difference(own.fields().read(), built_in.fields().read()), 1e-13);
}

TEST(TypedSystems, AGlobalConstraintHoldsAcrossThePiecesOfAMask) {
    Simulation simulation = start({"grid.size=[24]", "grid.mask=sin(x / 2)", "fields.u.initial=x / 24",
                                   "fields.u.rate=lap(u) - u^3 + mean(u^3)"});
    const double mean = simulation.sample().fields[0].mean;
    run_to(simulation, 100);
    EXPECT_NEAR(simulation.sample().fields[0].mean, mean, 1e-14);
    EXPECT_NEAR(simulation.sample().fields[0].max, mean, 1e-4);
}

/// The mean of each measure over so many looks, one unit of time apart.
std::vector<double> long_means(Simulation& simulation, int looks) {
    std::vector<double> means(simulation.model().measures.size());
    for (int look = 0; look < looks; ++look) {
        run_to(simulation, 20 + look);
        for (std::size_t i = 0; i < means.size(); ++i)
            means[i] += simulation.full_sample().measures[i].value / looks;
    }
    return means;
}

TEST(TypedNoise, WhiteIsNormalisedAndEachCallIsIndependent) {
    // Each point is an Ornstein-Uhlenbeck process, whose variance is the noise's over 2 Δx.
    Simulation simulation =
        start({"grid.size=[1024]", "grid.length=[256]", "fields.u.initial=0",
               "fields.u.rate=-u + white() - 2 * white()", "measures.power=u^2", "time.step=0.1"});
    EXPECT_NEAR(long_means(simulation, 30)[0], 5 / (2 * 0.25), 0.3);
}

TEST(TypedNoise, AMobilityMatrixLeavesTheEquilibriumAsItIs) {
    // Whatever the mobility, the covariance at each point is kT/Δx times the inverse of the Hessian of f.
    const Overrides pair{"grid.size=[1024]",
                         "grid.length=[2048]",
                         "model.free_energy=a^2 + a * b + b^2",
                         "time.step=0.1",
                         "fields.a.initial=0",
                         "fields.a.kappa=0",
                         "fields.a.kT=0.06",
                         "fields.a.mobility={ a = 2, b = -1.2 }",
                         "fields.b.initial=0",
                         "fields.b.kappa=0",
                         "fields.b.kT=0.06",
                         "fields.b.mobility={ a = -1.2, b = 1.5 }",
                         "measures.aa=a^2",
                         "measures.ab=a * b",
                         "measures.bb=b^2"};
    Simulation simulation = start(pair);
    EXPECT_THAT(long_means(simulation, 40),
                testing::Pointwise(testing::DoubleNear(0.001), {0.02, -0.01, 0.02}));
    EXPECT_NEAR(simulation.sample().fields[1].mean, 0, 1e-16);
}

TEST(TypedNoise, AMobilityThatDependsOnTheFieldBringsNoDrift) {
    Simulation simulation =
        start({"grid.size=[1024]", "model.free_energy=c^2 / 2", "fields.c.initial=0", "fields.c.kappa=0",
               "fields.c.order=0", "fields.c.kT=0.5", "fields.c.mobility=1.5 + sin(c)", "time.step=0.01",
               "measures.first=c", "measures.second=c^2"});
    EXPECT_THAT(long_means(simulation, 40), testing::Pointwise(testing::DoubleNear(0.02), {0.0, 0.5}));
}

TEST(TypedNoise, NormalStartsAreGaussian) {
    Simulation simulation = start({"grid.size=[65536]", "fields.u.initial=normal()", "fields.u.rate=0",
                                   "measures.second=u^2", "measures.fourth=u^4"});
    EXPECT_NEAR(simulation.full_sample().measure("second"), 1, 0.02);
    EXPECT_NEAR(simulation.full_sample().measure("fourth"), 3, 0.15);
}

}  // namespace
}  // namespace spinodal
