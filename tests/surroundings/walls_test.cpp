// Angles, energies, values and fluxes on walls and on the edge of a mask.

#include "engine/model/reading/reader.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

double degrees(double cosine) {
    return std::acos(cosine) * 180 / pi;
}

/// Half of a drop, beside a mirror.
const Overrides half_drop{"grid.size=[64,48]", "grid.length=[64,48]", "grid.origin=[0,-48]",
                          "time.tolerance=1e-3",
                          "fields.c.initial=0.01 - tanh((sqrt(x^2 + y^2) - 22) / sqrt(2))"};

double angle_on_the_floor(const Simulation& simulation, double level = 0) {
    const Circle drop =
        fitted_circle(contour(simulation, level), [](double, double y) { return std::abs(y) > 3; });
    return degrees((contour(simulation, level).front()[1] < 0 ? drop.y : -drop.y) / drop.radius);
}

TEST(SessileDrop, MeetsAFlatWallAtItsAngleAndKeepsItsMass) {
    Simulation simulation = start("sessile-drop", half_drop);
    const Scenario scenario = simulation.scenario();
    for (const int angle : {30, 60, 120, 150}) {
        simulation.restart(overridden(scenario, {fmt::format("parameters.angle={}", angle)}));
        expect_gradient_flow(simulation, 20);
        run_to(simulation, 3e5);
        EXPECT_NEAR(angle_on_the_floor(simulation), angle, 2);
        fmt::print("{}° on a flat wall: {:.2f}°\n", angle, angle_on_the_floor(simulation));
    }
}

TEST(SessileDrop, FindsThePhasesAndTheTensionOfAnyEnergy) {
    Simulation simulation =
        start("sessile-drop",
              half_drop + Overrides{"model.free_energy=c * log(c) + (1 - c) * log(1 - c) + 2.4 * c * (1 - c)",
                                    "fields.c.kappa=0.8",
                                    "fields.c.initial=0.503 - 0.33 * tanh((sqrt(x^2 + y^2) - 22) / 2)"});
    run_to(simulation, 5e5);
    EXPECT_NEAR(angle_on_the_floor(simulation, 0.5), 60, 2);
}

TEST(SurfaceDirected, ALinearEnergyHasCahnsAngleAndGathersALayer) {
    const Overrides box =
        half_drop + Overrides{"grid.boundary=no-flux", "fft.precision=double", "parameters.attraction=0.3"};
    Simulation simulation =
        start("surface-directed",
              box + Overrides{"grid.length=[48,36]", "grid.origin=[0,0]",
                              "fields.c.initial=0.01 - tanh((sqrt(x^2 + y^2) - 20) / sqrt(2))"});
    run_to(simulation, 3e5);
    EXPECT_NEAR(angle_on_the_floor(simulation), degrees(0.63145), 2);

    simulation.restart(overridden(simulation.scenario(), {"fields.c.initial=roughness * noise()"}));
    run_to(simulation, 15);
    const std::vector<double> c = values_of(simulation, "c");
    for (std::size_t x = 0; x < 64; ++x) {
        EXPECT_GT(c[x], 0.8);
        EXPECT_LT(c[x + 64 * std::size_t{6}], -0.5);
    }
}

TEST(DropInPore, MeetsACurvedEdgeAtItsAngle) {
    Simulation simulation =
        start("drop-in-pore", {"grid.size=[96,96]", "grid.length=[48,48]", "grid.origin=[-24,-24]",
                               "grid.mask=23 - sqrt(x^2 + y^2)", "time.tolerance=1e-3"});
    const Scenario scenario = simulation.scenario();
    for (const int angle : {30, 70, 150}) {
        simulation.restart(overridden(scenario, {fmt::format("parameters.angle={}", angle)}));
        run_to(simulation, 2e4);
        const Circle meniscus =
            fitted_circle(contour(simulation), [](double x, double y) { return std::hypot(x, y) < 20; });
        const double between = degrees(
            (23 * 23 + std::pow(meniscus.radius, 2) - std::pow(std::hypot(meniscus.x, meniscus.y), 2)) /
            (46 * meniscus.radius));
        EXPECT_NEAR(angle < 90 ? between : 180 - between, angle, 3);
        fmt::print("{}° on a curved edge: {:.2f}°\n", angle, angle < 90 ? between : 180 - between);
    }
}

/// ∂u/∂t = ∇²u has the solution exp(−t/4) sin(x + ½) cosh(√3 y/2).
const Overrides heat{"grid.length=[2,1]",
                     "grid.boundary=no-flux",
                     "definitions.across=exp(-t / 4) * cosh(sqrt(3) * y / 2)",
                     "fields.u.initial=across * sin(x + 0.5)",
                     "fields.u.rate=lap(u)",
                     "time.end=0.5",
                     "time.tolerance=1e-8"};
double warmth(double x, double y) {
    return std::exp(-0.125) * std::sin(x + 0.5) * std::cosh(std::sqrt(3) * y / 2);
}

TEST(Walls, ValuesAndFluxesOfEachSideConvergeAtSecondOrder) {
    // Along x there are values at both ends. Along y one end has a flux, and the other is a mirror or has a
    // value.
    const Overrides sides{"fields.u.walls.x_low.value=across * sin(x + 0.5)",
                          "fields.u.walls.x_high.value=across * sin(2.5)"};
    expect_second_order(heat + sides + Overrides{"fields.u.walls.y_high.flux=dy(across) * sin(x + 0.5)"}, "u",
                        warmth, 1e-4);
    expect_second_order(heat + Overrides{"fields.u.walls.x_low.flux=-across * cos(0.5)", sides[1],
                                         "fields.u.walls.y_high.value=across * sin(x + 0.5)"},
                        "u", warmth, 1e-4);
}

TEST(Walls, AValueOnACurvedEdgeConvergesAtSecondOrder) {
    expect_second_order(heat + Overrides{"grid.mask=1 - ((x - 1) / 0.93)^2 - (y / 0.87)^2",
                                         "fields.u.walls.mask.value=across * sin(x + 0.5)"},
                        "u", warmth, 1e-4);
}

TEST(Walls, AFluxFillsAMaskByTheTrueAreaOfItsEdge) {
    // A formula with a jump has no normal, and neither has a picture. The staircase is 27% too long.
    for (const auto& [mask, within] : {std::pair<std::string, double>("disc", 0.005), {"step(disc)", 0.01}}) {
        Simulation simulation = start({"grid.size=[64,64]", "grid.length=[2,2]", "grid.boundary=no-flux",
                                       "definitions.disc=0.9 - sqrt((x - 1)^2 + (y - 1)^2)",
                                       "grid.mask=" + mask, "fields.u.initial=0", "fields.u.rate=lap(u)",
                                       "fields.u.walls.mask.flux=0.01", "time.step=0.5"});
        run_to(simulation, 1);
        double amount = 0;
        for (const double u : values_of(simulation, "u")) amount += std::isnan(u) ? 0 : u / 1024;
        EXPECT_NEAR(amount / (0.01 * 2 * pi * 0.9), 1, within) << mask;
    }
}

TEST(Walls, AConservedFieldTakesItsValueAndKeepsItsMassAtLongFixedSteps) {
    Simulation simulation =
        start({"grid.size=[64]", "grid.length=[16]", "grid.boundary=no-flux", "fields.c.initial=0.9",
               "model.free_energy=(c^2 - 1)^2 / 4", "fields.c.walls.x_low.value=0",
               "fields.c.walls.x_high.value=0", "time.step=1", "time.stabilizer=2"});
    run_to(simulation, 500);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 0.9, 1e-14);
    const std::vector<double> c = values_of(simulation, "c");
    // The mirror image is off by Δx² c″/8, and c″ is below ½.
    EXPECT_NEAR((15 * c[0] - 10 * c[1] + 3 * c[2]) / 8, 0, 0.25 * 0.25 / 16);
}

TEST(Walls, BadSettingsAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) {
        return complaint([&] { double_well(Overrides{"grid.boundary=[\"no-flux\",\"periodic\"]"} + keys); });
    };
    EXPECT_THAT(refusal({"fields.c.walls.y_low.angle=60"}),
                HasSubstr("fields.c.walls.y_low: this axis is periodic"));
    EXPECT_THAT(refusal({"fields.c.walls.z_low.angle=60"}), HasSubstr("no such axis"));
    EXPECT_THAT(refusal({"fields.c.walls.mask.angle=60"}), HasSubstr("there is no mask"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.angle=200"}), HasSubstr("from 0 to 180"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.angel=60"}), HasSubstr("unknown key 'angel'"));
    EXPECT_THAT(refusal({"fields.c.walls.x_lo.angle=60"}), HasSubstr("Did you mean fields.c.walls.x_low?"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low={ angle = 60, flux = 1 }"}), HasSubstr("takes one of"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.value=c / 2"}), HasSubstr("but no field"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.angle=60", "model.free_energy=c^2"}),
                HasSubstr("needs two phases"));
    EXPECT_EQ(refusal({"fields.c.walls={ x_low = { angle = 60 }, x_high = { flux = \"t\" } }"}), "");
}

}  // namespace
}  // namespace spinodal
