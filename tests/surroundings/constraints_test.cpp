// Fields that are solved for.

#include "engine/model/reading/reader.hpp"
#include "engine/run/study/explanation.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides ring{"grid.size=[48,48]", fmt::format("grid.length=[{0},{0}]", 2 * pi), "time.step=0.1"};

bool iterates(const Simulation& simulation) {
    return !simulation.model().graph.problems.empty();
}

TEST(Constraints, ConstantCoefficientsAreOneDivision) {
    Simulation simulation = start(
        ring +
        Overrides{
            "fields.phi.solve=lap(phi) + 2 * dx(phi) - phi = -6 * sin(x + 2 * y) + 2 * cos(x + 2 * y) - 3"});
    EXPECT_FALSE(iterates(simulation));
    EXPECT_LT(largest_error(simulation, "phi", [](double x, double y) { return 3 + std::sin(x + 2 * y); }),
              1e-13);
}

TEST(Constraints, VaryingCoefficientsAreIteratedAndAFreeConstantMakesTheMeanZero) {
    for (const std::string drift : {"0", "sin(y)"}) {
        Simulation simulation =
            start(ring + Overrides{"definitions.eps=exp(2 * cos(x))", "definitions.exact=sin(x + y)",
                                   fmt::format("fields.phi.solve=div(eps * grad(phi)) + {0} * dx(phi) = "
                                               "dx(eps * dx(exact)) + eps * dy(dy(exact)) + {0} * dx(exact)",
                                               drift)});
        ASSERT_TRUE(iterates(simulation));
        EXPECT_EQ(simulation.model().graph.problems[0].matrix == LinearProblem::Matrix::definite,
                  drift == "0");
        EXPECT_LT(largest_error(simulation, "phi", [](double x, double y) { return std::sin(x + y); }), 1e-7);
    }
}

TEST(Constraints, ValuesAndFluxesConvergeAtSecondOrder) {
    const Overrides plate{
        "grid.length=[2,1]",
        "grid.boundary=no-flux",
        "definitions.exact=exp(x / 2) * cos(y)",
        "definitions.eps=1 + x + y^2",
        "time.step=1",
        "fields.phi.solve=-div(eps * grad(phi)) = -dx(eps * dx(exact)) - dy(eps * dy(exact))"};
    for (const Overrides& walls :
         {Overrides{"fields.phi.walls.x_low.value=exact", "fields.phi.walls.x_high.value=exact",
                    "fields.phi.walls.y_high.flux=eps * dy(exact)"},
          Overrides{"grid.mask=1 - ((x - 1) / 0.93)^2 - (y / 0.87)^2",
                    "fields.phi.walls.mask.value=exact"}}) {
        expect_second_order(
            plate + walls, "phi", [](double x, double y) { return std::exp(x / 2) * std::cos(y); }, 2e-4);
    }
}

TEST(Constraints, APotentialIsTheLongRangeTerm) {
    const Overrides copolymer{"grid.size=[64]",
                              "fields.c.initial=0.3 * cos(pi * x / 8) + 0.1 * sin(pi * x / 32)",
                              "model.free_energy=(c^2 - 1)^2 / 4", "time.tolerance=1e-8"};
    Simulation reference = start(copolymer + Overrides{"fields.c.long_range=0.05"});
    run_to(reference, 30);
    // The second has a coefficient that only looks as if it varied, so its Jacobian has a solve.
    for (const std::string eps : {"1", "(sin(c)^2 + cos(c)^2)"}) {
        Simulation charged = start(
            copolymer + Overrides{"fields.phi.solve=div(" + eps + " * grad(phi)) = -c",
                                  "model.free_energy=(c^2 - 1)^2 / 4 + 0.05 * (c * phi - dx(phi)^2 / 2)"});
        EXPECT_EQ(iterates(charged), eps != "1");
        run_to(charged, 30);
        EXPECT_LT(largest_difference(values_of(charged, "c"), values_of(reference, "c")), 1e-5);
        EXPECT_NEAR(charged.sample().energy, reference.sample().energy, 1e-5);
    }
}

TEST(Constraints, AProblemWithNoSolutionIsRefusedWithTheReason) {
    const Overrides charge{"grid.size=[64]",
                           "parameters.level=0",
                           "parameters.made=0",
                           "fields.c.initial=level + sin(pi * x / 32)",
                           "fields.c.rate=made",
                           "time.step=1",
                           "fields.phi.solve=lap(phi) = -c"};
    EXPECT_THAT(complaint([&] { start(charge + Overrides{"parameters.level=0.25"}); }),
                HasSubstr("fields.phi.solve: has no solution: its two sides differ by 0.25 on average"));
    Simulation charging = start(charge + Overrides{"parameters.made=0.1"});
    charging.advance(2);
    charging.full_sample();
    EXPECT_THAT(complaint([&] { charging.advance(1); }), HasSubstr("has no solution"));
    EXPECT_EQ(complaint([&] { start(charge + Overrides{"fields.c.initial=level + noise()"}); }), "");
}

TEST(Constraints, BadEquationsAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) { return complaint([&] { double_well(keys); }); };

    EXPECT_THAT(refusal({"fields.phi.solve=lap(c) = c"}), HasSubstr("does not depend on phi"));
    EXPECT_THAT(refusal({"fields.phi.solve=lap(phi) + c"}), HasSubstr("needs one equals sign"));
    EXPECT_THAT(refusal({"fields.phi.solve=lap(phi) = q"}), HasSubstr("column 12: unknown name 'q'"));

    EXPECT_THAT(refusal({"fields.phi.solve=lap(phi) = c", "fields.c.source=rate(phi)"}),
                HasSubstr("has no rate"));
}

TEST(Pfhub6a, HasTheEnergiesOfTheReference) {
    Simulation simulation = start("pfhub-6a", {});
    EXPECT_FALSE(iterates(simulation));
    EXPECT_THAT(explanation(simulation.scenario()), HasSubstr("phi is solved for"));
    EXPECT_NEAR(simulation.sample().energy, 183.066, 0.01);
    const double mass = simulation.sample().fields[0].mean;
    run_to(simulation, 10);
    EXPECT_NEAR(simulation.sample().energy, 154.980, 0.05);
    EXPECT_NEAR(simulation.sample().fields[0].mean, mass, 1e-14);
}

/// What is left comes from the area of the staircase, and has no order.
TEST(Pfhub6b, HasOneEnergyOnThreeGrids) {
    std::vector<double> energies;
    for (const int points : {80, 160, 320}) {
        Simulation simulation = start("pfhub-6b", {fmt::format("grid.size=[{0},{0}]", points)});
        run_to(simulation, 5);
        fmt::print("F = {:.3f} at {}²\n", energies.emplace_back(simulation.sample().energy), points);
    }
    for (const double energy : energies) EXPECT_NEAR(energy / energies.back(), 1, 5e-4);
}

}  // namespace
}  // namespace spinodal
