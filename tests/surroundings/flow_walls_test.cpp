// Walls that move or let fluid pass, drag, a density that varies, and the pressure.

#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides slit{"grid.size=[32,32]", "grid.length=[1,1]", "grid.boundary=['periodic', 'no-flux']"};
const Overrides pipe{"grid.size=[64,16]", "grid.length=[4,1]", "grid.boundary=no-flux",
                     "flow.walls.x_high=open"};

TEST(FlowWalls, ASlidingPlateShearsTwoLayers) {
    Simulation even = start(slit + Overrides{"flow.walls={ y_high = 'vector(1, 0)' }"});
    EXPECT_LT(largest_error(even, "vx", [](double, double y) { return y; }), 1e-8);
    Simulation layered =
        start(slit + Overrides{"flow.viscosity=1 + y", "flow.walls={ y_high = 'vector(1, 0)' }"});
    EXPECT_LT(largest_error(layered, "vx", [](double, double y) { return std::log2(1 + y); }), 3e-4);
}

TEST(FlowWalls, AFilmSticksBelowAndSlipsAboveAndDragScreensIt) {
    Simulation film =
        start(slit + Overrides{"flow.walls.y_high=slip", "flow.force=vector(1, 0)", "flow.drag=0"});
    EXPECT_LT(largest_error(film, "vx", [](double, double y) { return y - y * y / 2; }), 2e-4);
    change(film, {"flow.drag=4"});
    EXPECT_LT(largest_error(film, "vx",
                            [](double, double y) { return (1 - std::cosh(2 * (1 - y)) / std::cosh(2)) / 4; }),
              2e-4);
}

TEST(FlowWalls, DragHoldsAUniformForceInAPeriodicBox) {
    for (const std::string derivatives : {"spectral", "6"}) {
        Simulation gap = start({"grid.size=[32,32]", "grid.derivatives=" + derivatives, "flow.drag=0.5",
                                "flow.force=vector(1 + sin(pi * y / 16), 0)"});
        const auto exact = [](double, double y) { return 2 + std::sin(pi * y / 16) / (0.5 + pi * pi / 256); };
        EXPECT_LT(largest_error(gap, "vx", exact), derivatives == "6" ? 1e-3 : 1e-12);
    }
}

TEST(FlowWalls, DragBrakesAFluidWithInertia) {
    Simulation gap = start({"grid.size=[32,32]", "flow.drag=0.5", "flow.density=2",
                            "flow.initial=vector(1 + sin(pi * y / 16), 0)"});
    run_to(gap, 4);
    const auto exact = [](double, double y) {
        return std::exp(-1) * (1 + std::exp(-pi * pi / 128) * std::sin(pi * y / 16));
    };
    EXPECT_LT(largest_error(gap, "vx", exact), 1e-4);
}

TEST(FlowWalls, LayersOfAHighContrastShearInAPeriodicBoxThatStandsStill) {
    Simulation layers = start({"grid.size=[64,64]", "flow.viscosity=exp(4 * sin(pi * y / 32))",
                               "flow.force=vector(1 + pi / 32 * sin(pi * y / 32), 0)"});
    EXPECT_FALSE(layers.model().graph.is_spectral());
    const auto exact = [](double, double y) {
        return 32 / (4 * pi) * (std::cyl_bessel_i(0, 4) - std::exp(-4 * std::sin(pi * y / 32)));
    };
    EXPECT_LT(largest_error(layers, "vx", exact), 0.01 * -exact(0, 48));
}

TEST(FlowWalls, PoiseuillesFlowPassesFromAnInletToAnOutlet) {
    for (const std::string viscosity : {"2", "2 + 1e-9 * x"}) {
        Simulation channel = start(pipe + Overrides{"flow.viscosity=" + viscosity,
                                                    "flow.walls.x_low=vector(4 * y * (1 - y), 0)",
                                                    "output.fields=['pressure']"});
        const std::vector<double> vx = values_of(channel, "vx");
        const std::vector<double> pressure = values_of(channel, "pressure");
        for (int i = 0; i < 64; ++i) {
            double section = 0;
            for (int j = 0; j < 16; ++j) section += vx[64 * j + i] / 16;
            EXPECT_NEAR(section, 2.0 / 3 + 1.0 / 768, 1e-8) << i;  // The sum of the inlet's faces.
        }
        EXPECT_NEAR(pressure[64 * 8 + 16] - pressure[64 * 8 + 32], 16, 0.15);
        EXPECT_EQ(pressure[64 * 8 + 63], 0);
        // Where the viscosity varies, an open wall is free of shear too, which bends the flow near it.
        const auto exact = [&](double x, double y) {
            return x > 3 && viscosity != "2" ? NAN : 4 * y * (1 - y);
        };
        EXPECT_LT(largest_error(channel, "vx", exact), 6e-3) << viscosity;
    }
}

TEST(FlowWalls, ATurningCylinderDragsTheFluidWithinAFixedOne) {
    Simulation rings = start({"grid.size=[96,96]", "grid.length=[4.2,4.2]", "grid.origin=[-2.1,-2.1]",
                              "definitions.r=sqrt(x^2 + y^2)", "grid.mask=(r - 1) * (2 - r)",
                              "flow.walls.mask=step(1.5 - r) * vector(-y, x)"});
    const auto exact = [](double x, double y) { return -y * (4 / (x * x + y * y) - 1) / 3; };
    EXPECT_LT(largest_error(rings, "vx", exact), 0.03);
}

/// Each form of the equation takes the inlet's value in, and lets the front out again.
TEST(FlowWalls, TheFluidCarriesFieldsThroughThem) {
    const Overrides plug =
        pipe +
        Overrides{"flow.walls={ x_low = 'vector(1, 0)', x_high = 'open', y_low = 'slip', y_high = 'slip' }",
                  "fields.c.initial=0", "fields.c.walls.x_low.value=1"};
    for (const Overrides& form : {Overrides{"fields.c.rate=0.05 * lap(c) - div(c * v)"},
                                  Overrides{"fields.c.rate=0.05 * lap(c) - dot(v, grad(c))"},
                                  Overrides{"fields.c.rate=div(0.05 * grad(c) - c * v)"}}) {
        Simulation simulation = start(plug + form);
        run_to(simulation, 1.5);
        const auto front = [](double x, double) {  // Ogata and Banks, USGS Professional Paper 411-A, 1961.
            return (std::erfc((x - 1.5) / std::sqrt(0.3)) +
                    std::exp(x / 0.05) * std::erfc((x + 1.5) / std::sqrt(0.3))) /
                   2;
        };
        EXPECT_LT(largest_error(simulation, "c", front), 0.01) << form[0];
        run_to(simulation, 10);
        EXPECT_LT(largest_error(simulation, "c", [](double, double) { return 1; }), 1e-3) << form[0];
    }
}

TEST(FlowWalls, AnInletThatSpeedsUpPushesAgainstInertia) {
    Simulation piston = start(
        pipe +
        Overrides{"flow.density=3",
                  "flow.walls={ x_low = 'vector(t^2, 0)', x_high = 'open', y_low = 'slip', y_high = 'slip' }",
                  "output.fields=['pressure']"});
    run_to(piston, 0.5);
    EXPECT_LT(largest_error(piston, "vx", [](double, double) { return 0.25; }), 1e-5);
    EXPECT_LT(largest_error(piston, "pressure", [](double x, double) { return 3 * (4 - 1.0 / 32 - x); }),
              1e-3);
}

TEST(FlowWalls, ADensityThatVariesBearsItsWeightAndAcceleratesByIt) {
    Simulation layers =
        start(slit + Overrides{"flow.density=1 + 99 * y", "flow.viscosity=1e-4", "flow.walls=slip",
                               "flow.force=vector(1, 2 * (1 + 99 * y))", "output.fields=['pressure']"});
    run_to(layers, 0.1);
    EXPECT_LT(largest_error(layers, "vy", [](double, double) { return 0; }), 1e-8);
    EXPECT_LT(largest_error(layers, "vx", [](double, double y) { return 0.1 / (1 + 99 * y); }), 1e-4);
    EXPECT_LT(largest_error(layers, "pressure", [](double, double y) { return 2 * y + 99 * y * y - 34; }),
              0.01);
}

TEST(FlowWalls, ThePressureInADropFollowsLaplacesLaw) {
    for (const Overrides& kind :
         {Overrides{"flow.density=0"}, Overrides{"flow.density=1"}, Overrides{"grid.derivatives=6"}}) {
        Simulation drop = start(
            Overrides{"grid.size=[48,48]", "model.free_energy=(c^2 - 1)^2 / 4", "flow.viscosity=1",
                      "output.fields=['pressure']",
                      "fields.c.initial=0.0168 - tanh((sqrt((x - 24)^2 + (y - 24)^2) - 14) / sqrt(2))"} +
            kind);
        run_to(drop, 20);
        const std::vector<double> pressure = values_of(drop, "pressure");
        const double radius = fitted_circle(contour(drop), [](double, double) { return true; }).radius;
        EXPECT_NEAR((pressure[48 * 24 + 24] - pressure[0]) * radius / (std::sqrt(8) / 3), 1, 0.02) << kind[0];
    }
}

TEST(FlowWalls, BadOnesAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) { return complaint([&] { start(slit + keys); }); };
    EXPECT_THAT(refusal({"flow.walls.x_low=slip"}), HasSubstr("x_low: this axis is periodic"));
    EXPECT_THAT(refusal({"flow.walls.top=slip"}), HasSubstr("there is no wall 'top'"));
    EXPECT_THAT(refusal({"flow.walls=noslip"}), HasSubstr("\"noslip\" is not a choice"));
    EXPECT_THAT(refusal({"flow.walls.y_low=sin(x)"}), HasSubstr("a vector belongs here"));
    EXPECT_THAT(refusal({"flow.walls.y_low=vector(0, 1)"}), HasSubstr("more fluid in than out"));
    EXPECT_THAT(refusal({"flow.walls.y_low=open", "grid.derivatives=spectral"}),
                HasSubstr("flow.walls: spectral derivatives cannot"));
    EXPECT_THAT(refusal({"flow.walls={ y_low = 'vector(0, t > 1)', y_high = 'open' }", "flow.density=1"}),
                HasSubstr("jumps in time"));
    EXPECT_THAT(refusal({"flow.drag=-1"}), HasSubstr("flow.drag: comes to -1"));
}

}  // namespace
}  // namespace spinodal
