#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides bounded_line{"grid.size=[64]", "grid.length=[16]", "grid.boundary=no-flux"};

void step_within(Simulation& simulation, double end, double low, double high, double slack = 0) {
    simulation.pause_at(end);
    while (simulation.clock().time() < end) {
        simulation.advance(1);
        ASSERT_GE(simulation.sample().fields[0].min, low - slack);
        ASSERT_LE(simulation.sample().fields[0].max, high + slack);
    }
}

/// With f = φ(1 − φ) and κ = 2, the profile is a sine of width π, and the tension is π/4.
TEST(Bounds, ADoubleObstacleHasItsSineAndItsTensionInEveryScheme) {
    for (const Overrides& keys : std::vector<Overrides>{{},
                                                        {"time.scheme=dirk2"},
                                                        {"time.step=0.2"},
                                                        {"time.scheme=semi-implicit", "time.step=0.02"},
                                                        {"grid.derivatives=spectral"},
                                                        {"fields.p.order=1"},
                                                        {"fft.precision=single"}}) {
        SCOPED_TRACE(testing::PrintToString(keys));
        Simulation simulation =
            start(bounded_line +
                  Overrides{"model.free_energy=p * (1 - p)", "fields.p.initial=(1 + tanh(x - 8.125)) / 2",
                            "fields.p.kappa=2", "fields.p.order=0", "fields.p.bounds=[0, 1]"} +
                  keys);
        step_within(simulation, 10, 0, 1, simulation.model().graph.is_spectral() ? 1e-14 : 0);
        step_within(simulation, simulation.is_adaptive() ? 1000 : 20, 0, 1, 1e-14);
        EXPECT_NEAR(simulation.sample().energy, pi / 4, 4e-3);
        EXPECT_LT(largest_error(simulation, "p",
                                [](double x, double) {
                                    return (1 + std::sin(std::clamp(x - 8.125, -pi / 2, pi / 2))) / 2;
                                }),
                  8e-3);
        EXPECT_LE(simulation.clock().step(), simulation.is_adaptive() ? 600 : 1000);
    }
}

TEST(Bounds, AConservedFieldKeepsItsMassAndLowersItsEnergy) {
    for (const char* kind :
         {"fields.p.order=1", "fields.p.rate=lap(mu(p))", "fields.p.rate=mean(mu(p)) - mu(p)"}) {
        SCOPED_TRACE(kind);
        Simulation simulation =
            start(bounded_line + Overrides{"model.free_energy=p * (1 - p)",
                                           "fields.p.initial=0.3 + 0.2 * cos(pi * x / 16)", kind,
                                           "fields.p.kappa=2", "fields.p.bounds=[0, 1]"});
        simulation.pause_at(400);
        for (double energy = INFINITY; !simulation.at_pause(); simulation.advance(1)) {
            const FieldFigures& p = simulation.sample().fields[0];
            ASSERT_TRUE(p.min >= 0 && p.max <= 1);
            ASSERT_NEAR(p.mean, 0.3, 1e-12);
            ASSERT_LT(simulation.sample().energy, std::exchange(energy, simulation.sample().energy) + 1e-4);
        }
        EXPECT_NEAR(simulation.sample().energy, pi / 4, 4e-3);
    }
}

TEST(Bounds, AMonotoneFieldAndAnUpdateRememberTheirHighestValues) {
    Simulation simulation =
        start(bounded_line + Overrides{"fields.u.initial=0", "fields.u.rate=x / 16 * cos(t)",
                                       "fields.u.monotone=up", "fields.u.bounds=[-inf, \"1.5 + t / 100\"]",
                                       "fields.w.initial=0", "fields.w.rate=x / 16 * cos(t)",
                                       "fields.H.initial=0", "fields.H.update=max(H, w)"});
    run_to(simulation, 10);
    EXPECT_LT(largest_error(simulation, "H", [](double x, double) { return x / 16; }), 1e-3);
    EXPECT_LT(largest_error(simulation, "u",
                            [](double x, double) { return std::min(3 * x / 16, 1.5 + 2.5 * pi / 100); }),
              3e-3);
}

TEST(Bounds, MembersAddUpToTheirTotal) {
    for (const char* order : {"fields.p.order=0", "fields.p.order=1"}) {
        SCOPED_TRACE(order);
        Simulation simulation =
            start(bounded_line + Overrides{"model.free_energy=sum(j, k, (j < k) * p[j] * p[k])",
                                           "fields.p.initial=max(0, 1 - abs(x - 8 * (i - 1)) / 8)",
                                           "fields.p.count=3", order, "fields.p.mobility=i",
                                           "fields.p.bounds=[0, 1]", "fields.p.total=1",
                                           "measures.defect=abs(sum(p) - 1)"});
        step_within(simulation, 40, 0, 1);
        EXPECT_LT(measure(simulation, "defect"), 1e-13);
        EXPECT_NEAR(simulation.sample().energy, 2 * pi / 4, 1e-2);
        EXPECT_TRUE(!simulation.model().fields[1].is_conserved() ||
                    std::abs(simulation.sample().fields[1].mean - 0.5) < 1e-12);
    }
}

TEST(Bounds, FaultsNameTheirCause) {
    const auto fault = [](const Overrides& keys) {
        return complaint([&] {
            start(bounded_line + Overrides{"fields.d.initial=0", "fields.d.rate=lap(d)"} + keys);
        });
    };
    EXPECT_THAT(fault({"fields.d.min=0"}), HasSubstr("fields.d.bounds"));
    EXPECT_THAT(fault({"fields.d.bounds=[1]"}), HasSubstr("the least and the greatest"));
    EXPECT_THAT(fault({"fields.d.rate=1", "fields.d.bounds=[1, 0]"}), HasSubstr("above its greatest"));
    EXPECT_THAT(fault({"fields.d.total=1"}), HasSubstr("needs a count"));
    EXPECT_THAT(fault({"fields.d.monotone=up"}), HasSubstr("conserved"));
}

}  // namespace
}  // namespace spinodal
