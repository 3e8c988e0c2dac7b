// Stokes and Navier-Stokes flow, alone and with the capillary force.

#include "engine/model/reading/reader.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

TEST(Pfhub5a, AChannelHasItsParabola) {
    Simulation simulation = start("pfhub-5a", {"grid.size=[64,64]"});
    // The walls shift it by Δy² v″/12 or so.
    EXPECT_LT(largest_error(simulation, "vx", [](double, double y) { return 0.001 * y * (6 - y); }),
              0.002 * std::pow(6.0 / 64, 2) / 8);
}

TEST(Flow, LayersWhoseViscositiesDifferAHundredfoldHaveTheirExactProfile) {
    // With η = 100^(y/6), η v′ = −0.002 (y − y₀).
    const double a = std::log(100) / 6;
    const auto part = [&](double y, double y0) { return 0.002 * std::exp(-a * y) * (y - y0 + 1 / a) / a; };
    const double y0 = 1 / a - 6.0 / 99;
    Simulation simulation = start("pfhub-5a", {"grid.size=[64,64]", "flow.viscosity=100^(y / 6)"});
    EXPECT_LT(largest_error(simulation, "vx", [&](double, double y) { return part(y, y0) - part(0, y0); }),
              0.005 * (part(y0, y0) - part(0, y0)));
}

/// A vortex in the unit box that sticks to all four walls, and the force that keeps it up in a viscosity that
/// varies.
const Overrides vortex{"grid.length=[1,1]",
                       "grid.boundary=no-flux",
                       "definitions.eta=exp(4.6 * x * y)",
                       "definitions.w=curl(sin(pi * x)^2 * sin(pi * y)^2)",
                       "definitions.shear=eta * (dy(w.x) + dx(w.y))",
                       "flow.viscosity=eta",
                       "definitions.pull=vector(dx(2 * eta * dx(w.x)), dy(2 * eta * dy(w.y)))",
                       "flow.force=grad(x^2 * y) - pull - vector(dy(shear), dx(shear))",
                       "time.step=1"};

TEST(Flow, AVortexBetweenWallsAndInAMaskConvergesAtSecondOrder) {
    const auto exact = [](double x, double y) {
        return pi * std::pow(std::sin(pi * x), 2) * std::sin(2 * pi * y);
    };
    for (const std::string mask : {"", "1"})
        expect_second_order(vortex + Overrides{"grid.mask=" + mask}, "vx", exact, 3e-3);
}

TEST(Flow, ASquareArrayOfCylindersHasHasimotosDrag) {
    Simulation simulation = start({"grid.size=[96,96]", "measures.leak=abs(div(v))", "grid.length=[1,1]",
                                   "grid.mask=(x - 0.5)^2 + (y - 0.5)^2 - 0.1 / pi",
                                   "flow.force=vector(1, 0)", "measures.speed=v.x", "time.step=1"});
    const double solid = 0.1;
    const double permeability =
        (-std::log(solid) - 1.476 + 2 * solid - 1.774 * solid * solid + 4.076 * std::pow(solid, 3)) /
        (8 * pi);
    fmt::print("Permeability {:.5f} for {:.5f}\n", measure(simulation, "speed") * (1 - solid), permeability);
    EXPECT_NEAR(measure(simulation, "speed") * (1 - solid) / permeability, 1, 0.03);
    EXPECT_LT(measure(simulation, "leak"), 1e-8);
}

TEST(Flow, TaylorGreenVorticesDecayAndDriftExactly) {
    Simulation simulation =
        start({"grid.size=[16,16]", fmt::format("grid.length=[{0},{0}]", 2 * pi), "flow.viscosity=0.2",
               "flow.density=2", "time.tolerance=1e-9",
               "flow.initial=vector(1 + sin(x) * cos(y) + cos(x), 0.5 - cos(x) * sin(y))"});
    run_to(simulation, 2);
    EXPECT_LT(largest_error(
                  simulation, "vx",
                  [](double x, double y) { return 1 + std::sin(x - 2) * std::cos(y - 1) * std::exp(-0.4); }),
              1e-6);
}

TEST(Flow, AFluidWithInertiaStartsUpBetweenWallsAndInAMask) {
    const auto exact = [](double, double y) {
        double v = 0.001 * y * (6 - y);
        for (int n = 1; n < 40; n += 2)
            v -= 0.288 / std::pow(n * pi, 3) * std::sin(n * pi * y / 6) *
                 std::exp(-3 * std::pow(n * pi / 6, 2));
        return v;
    };
    for (const Overrides& domain :
         {Overrides{"time.step=0.02"},
          Overrides{"grid.mask=y * (6 - y)", "grid.length=[30,7.3]", "grid.origin=[0,-0.6]",
                    "grid.boundary=periodic", "time.step="}}) {
        Simulation simulation = start("pfhub-5a", domain + Overrides{"grid.size=[64,64]", "flow.density=1"});
        run_to(simulation, 3);
        EXPECT_LT(largest_error(simulation, "vx", exact), 2e-5) << domain[0];
    }
}

TEST(ViscousCoarsening, BentInterfacesRelaxAtTheirRate) {
    Simulation simulation =
        start("viscous-coarsening", {"grid.size=[16,256]", "grid.length=[128,128]", "fft.precision=double",
                                     "parameters.viscosity=1", "fields.c.mobility=0.1", "time.tolerance=1e-7",
                                     "definitions.bend=0.1 * cos(pi * x / 64)",
                                     "fields.c.initial=tanh((32 - abs(y - 64 - bend)) / sqrt(2))",
                                     "measures.bent=c * bend * sin(pi * y / 64)"});
    run_to(simulation, 50);
    const double earlier = measure(simulation, "bent");
    run_to(simulation, 100);
    EXPECT_NEAR(std::log(earlier / measure(simulation, "bent")) / 50, 0.01600, 0.0001);
}

TEST(Flow, ADropAtRestStaysAtRest) {
    Simulation simulation =
        start("viscous-coarsening",
              {"grid.size=[80,80]", "grid.length=[40,40]", "fft.precision=double", "time.tolerance=1e-3",
               "fields.c.initial=0.02 - tanh((sqrt((x - 19.9)^2 + (y - 20.2)^2) - 11) / sqrt(2))"});
    expect_gradient_flow(simulation, 8);
    ASSERT_LT(simulation.sample().time, 2000);
    run_to(simulation, 2000);
    EXPECT_LT(std::sqrt(measure(simulation, "speed_squared")), 1e-7);
    const Circle drop = fitted_circle(contour(simulation), [](double, double) { return true; });
    EXPECT_LT(std::hypot(drop.x - 19.9, drop.y - 20.2), 2e-3);
}

TEST(RayleighTaylor, ARippleGrowsAtTheRateOfItsDispersionRelation) {
    Simulation simulation =
        start("rayleigh-taylor",
              {"grid.size=[16,256]", "grid.length=[64,128]", "time.tolerance=1e-8", "fields.c.mobility=0.1",
               "fft.precision=double", "fields.c.initial=tanh((64 - 0.01 * cos(pi * x / 32) - y) / sqrt(2))",
               "measures.ripple=c * cos(pi * x / 32)"});
    const double mass = simulation.sample().fields[0].mean;
    run_to(simulation, 200);
    const double earlier = measure(simulation, "ripple");
    run_to(simulation, 250);
    // Two deep fluids with ρ = η = 1 have s² = (2g − γk²) (k/2) (1 − k/√(k² + s)).
    const double k = pi / 32;
    double rate = 0.01;
    for (int i = 0; i < 100; ++i)
        rate = std::sqrt((0.016 - std::sqrt(8) / 3 * k * k) * k / 2 * (1 - k / std::sqrt(k * k + rate)));
    fmt::print("Rate {:.5f} for {:.5f}\n", std::log(measure(simulation, "ripple") / earlier) / 50, rate);
    EXPECT_NEAR(std::log(measure(simulation, "ripple") / earlier) / 50 / rate, 1, 0.05);
    EXPECT_NEAR(simulation.sample().fields[0].mean, mass, 1e-14);
}

TEST(ShearedDrop, DeformsInProportionToTheCapillaryNumber) {
    Simulation simulation =
        start("sheared-drop", {"grid.size=[128,128]", "grid.length=[128,128]", "grid.origin=[-64,-64]",
                               "parameters.capillary=0.05", "time.step=1"});
    run_to(simulation, 400);
    double nearest = INFINITY;
    double furthest = 0;
    for (const auto& [x, y] : contour(simulation))
        std::tie(nearest, furthest) =
            std::pair(std::min(nearest, std::hypot(x, y)), std::max(furthest, std::hypot(x, y)));
    // In 2D, Taylor's deformation is the capillary number.
    fmt::print("Deformation {:.4f}\n", (furthest - nearest) / (furthest + nearest));
    EXPECT_NEAR((furthest - nearest) / (furthest + nearest) / 0.05, 1, 0.1);
}

TEST(Pfhub5b, EverySectionCarriesTheInflow) {
    Simulation simulation =
        start("pfhub-5b",
              {"grid.size=[160,32]", "parameters.column=0",
               "measures.section=integral(vx * step(0.5 - abs(x * 160 / 30 - 0.5 - column))) * 160 / 30"});

    for (int i = 0; i < 160; ++i) {
        change(simulation, {fmt::format("parameters.column={}", i)});
        EXPECT_NEAR(measure(simulation, "section"), 0.036, 2e-5) << i;
    }
    const auto parabola = [](double x, double y) { return x > 20 ? 0.001 * y * (6 - y) : NAN; };
    EXPECT_LT(largest_error(simulation, "vx", parabola), 2e-5);
}

TEST(RisingBubble, RisesAsInHysingsBenchmark) {
    Simulation simulation = preset("rising-bubble");
    run_to(simulation, 0.92);
    EXPECT_NEAR(measure(simulation, "rise") / 0.2417, 1, 0.03);
    run_to(simulation, 3);
    fmt::print("Height {:.4f}\n", measure(simulation, "height"));
    EXPECT_NEAR(measure(simulation, "height") / 1.081, 1, 0.02);
}

TEST(FloodedRock, HoldsAllTheWaterThatHasComeIn) {
    Simulation simulation = preset("flooded-rock");
    const std::vector<double> cells = values_of(simulation, "c");
    const auto pores =
        static_cast<double>(std::ranges::count_if(cells, [](double c) { return !std::isnan(c); }));
    const double before = measure(simulation, "water");
    run_to(simulation, 1000);
    fmt::print("Water {:.1f}\n", (measure(simulation, "water") - before) * pores);
    EXPECT_NEAR((measure(simulation, "water") - before) * pores / (0.02 * 96 * 1000), 1, 0.03);
}

TEST(Flow, ADropIsCarriedRoundAnObstacleThatItWetsAndKeepsItsMass) {
    Simulation simulation = start({"grid.size=[48,48]", "grid.mask=(x - 30)^2 + (y - 24)^2 - 36",
                                   "fields.c.initial=-tanh((sqrt((x - 12)^2 + (y - 24)^2) - 9) / sqrt(2))",
                                   "model.free_energy=(c^2 - 1)^2 / 4", "fields.c.walls.mask.angle=120",
                                   "flow.viscosity=10", "flow.force=vector(0.01, 0)",
                                   "measures.place=(c + 1) * x", "time.step=1", "time.stabilizer=1"});
    const Sample first = simulation.full_sample();
    run_to(simulation, 20);
    EXPECT_NEAR(simulation.sample().fields[0].mean, first.fields[0].mean, 1e-14);
    EXPECT_GT(measure(simulation, "place"), 1.05 * first.measure("place"));
}

TEST(Flow, BadSettingsAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) { return complaint([&] { double_well(keys); }); };
    EXPECT_THAT(refusal({"flow.viscosity=0"}),
                HasSubstr("flow.viscosity: comes to 0, but must be more than 0"));
    EXPECT_THAT(refusal({"flow.density=2 + c", "grid.derivatives=spectral"}),
                HasSubstr("cannot do a density that varies"));
    EXPECT_THAT(refusal({"flow.force=-c"}), HasSubstr("a vector belongs here"));
    EXPECT_THAT(refusal({"flow.force=-v"}), HasSubstr("depends on itself"));
    EXPECT_THAT(refusal({"flow.initial=vector(1, 0)"}), HasSubstr("has no effect on Stokes flow"));
    EXPECT_THAT(refusal({"flow.viscosity=1", "parameters.v=1", "fields.c.kappa=v"}),
                HasSubstr("the velocity of [flow] has this name"));
    EXPECT_THAT(refusal({"measures.speed=v.x"}), HasSubstr("unknown name 'v'"));
}

}  // namespace
}  // namespace spinodal
