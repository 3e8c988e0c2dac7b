// The true edges of masks, curved coordinates, and surfaces.

#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

/// Perrins, McKenzie and McPhedran, Proc. R. Soc. A 369 (1979).
TEST(TrueEdge, DiscsConductAsTheirSeriesSays) {
    for (const auto& [solid, conductivity] : {std::pair(0.1, 0.8182), {0.3, 0.5376}, {0.5, 0.3247}}) {
        Simulation simulation = start({"grid.size=[48,48]", "grid.length=[1,1]", "grid.boundary=no-flux",
                                       fmt::format("grid.mask=(x - 0.5)^2 + (y - 0.5)^2 - {} / pi", solid),
                                       "fields.u.solve=lap(u) = 0", "fields.u.walls.x_low={value=1}",
                                       "fields.u.walls.x_high={value=0}", "measures.current=-dx(u)",
                                       "measures.loss=dot(grad(u), grad(u))"});
        const double volume = simulation.space().cell_volume() * simulation.space().domain_weight();
        EXPECT_NEAR(volume, 1 - solid, 1e-3);
        EXPECT_NEAR(volume * measure(simulation, "current") / conductivity, 1, 0.005) << solid;
    }
}

/// Sangani and Acrivos, Int. J. Multiph. Flow 8 (1982).
TEST(TrueEdge, DiscsHaveThePublishedDrag) {
    // The gaps of the densest array need 20 cells.
    for (const auto& [solid, drag, points] :
         {std::tuple(0.1, 24.83, 48), {0.3, 102.90, 48}, {0.5, 532.55, 96}}) {
        Simulation simulation = start({fmt::format("grid.size=[{0},{0}]", points), "grid.length=[1,1]",
                                       fmt::format("grid.mask=(x - 0.5)^2 + (y - 0.5)^2 - {} / pi", solid),
                                       "flow.force=vector(1, 0)", "measures.speed=v.x"});
        EXPECT_NEAR(measure(simulation, "speed") * (1 - solid) * drag, 1, 0.005) << solid;
    }
}

TEST(TrueEdge, ADropOnASlopeTakesItsAngle) {
    for (const auto& [tilt, angle] : {std::pair(0.2, 60), {0.2, 120}, {0.5, 60}, {0.05, 135}}) {
        Simulation simulation = start(
            {"grid.size=[72,56]", "grid.boundary=no-flux", fmt::format("parameters.tilt={}", tilt),
             fmt::format("parameters.theta={}", angle),
             "grid.mask=(y - 18) * cos(tilt) - (x - 36) * sin(tilt)", "model.free_energy=(c^2 - 1)^2 / 4",
             "fields.c.initial=tanh((17 - sqrt((x - 36)^2 + (y - 18)^2)) / sqrt(2))",
             "fields.c.walls.mask={angle='theta'}"});
        run_to(simulation, 30000);
        const auto height = [slope = tilt](double x, double y) {
            return (y - 18) * std::cos(slope) - (x - 36) * std::sin(slope);
        };
        const Circle drop =
            fitted_circle(contour(simulation), [&](double x, double y) { return height(x, y) > 3; });
        EXPECT_NEAR(std::acos(-height(drop.x, drop.y) / drop.radius) * 180 / pi, angle, 2) << tilt;
    }
}

TEST(TrueEdge, AGradientFlowKeepsItsMassAndLowersItsEnergy) {
    Simulation simulation =
        start({"grid.size=[32,32]", "grid.mask=13.3 - sqrt((x - 16)^2 + (y - 15.6)^2)",
               "model.free_energy=(c^2 - 1)^2 / 4", "fields.c.initial=0.1 + 0.2 * noise()"});
    const Sample first = simulation.sample();
    run_to(simulation, 100);
    EXPECT_NEAR(simulation.sample().fields[0].mean, first.fields[0].mean, 1e-13);
    EXPECT_LT(simulation.sample().energy, 0.7 * first.energy);
}

TEST(Coordinates, AGaussianSpreadsAsInThePlaneAndInSpace) {
    for (const auto& [name, axes] : {std::pair("polar", 2), {"spherical", 3}}) {
        Simulation simulation =
            start({"grid.size=[200]", "grid.length=[12]", std::string("grid.coordinates=") + name,
                   "fields.u.initial=exp(-x^2 / 2)", "fields.u.rate=lap(u)", "time.tolerance=1e-7"});
        const double ball = axes == 2 ? pi * 144 : 4 * pi * 576;
        EXPECT_NEAR(simulation.sample().fields[0].mean * ball / std::pow(2 * pi, axes / 2.0), 1, 1e-3);
        const double mean = simulation.sample().fields[0].mean;
        run_to(simulation, 1);
        EXPECT_LT(largest_error(simulation, "u",
                                [power = axes / 2.0](double x, double) {
                                    return std::exp(-x * x / 6) / std::pow(3, power);
                                }),
                  2e-4);
        EXPECT_NEAR(simulation.sample().fields[0].mean / mean, 1, 1e-12);
    }
}

TEST(Coordinates, APipeHasPoiseuillesFlow) {
    Simulation simulation = start({"grid.size=[32,8]", "grid.length=[1,1]", "grid.coordinates=axisymmetric",
                                   "flow.force=vector(0, 4)", "measures.speed=v.y"});
    EXPECT_LT(largest_error(simulation, "vy", [](double x, double) { return 1 - x * x; }), 5e-4);
    EXPECT_NEAR(measure(simulation, "speed"), 0.5, 1e-3);
}

TEST(Coordinates, AThreadIsUnstableToWavesLongerThanItsCircumference) {
    for (const auto& [length, grows] : {std::pair(66, false), {86, true}}) {
        Simulation simulation =
            start("thread",
                  {"grid.size=[80,64]", fmt::format("grid.length=[40,{}]", length),
                   fmt::format("definitions.wave=cos(2 * pi * y / {})", length), "measures.bulge=c * wave",
                   "fields.c.initial=0.02 + tanh((12 + 0.3 * wave - x) / sqrt(2))"});
        run_to(simulation, 40);
        const double early = measure(simulation, "bulge");
        run_to(simulation, 120);
        EXPECT_EQ(measure(simulation, "bulge") > early, grows) << length;
    }
}

TEST(Surface, AHarmonicDecaysAtItsRateOnASphere) {
    Simulation simulation =
        start({"grid.size=[32,32,32]", "grid.origin=[-16,-16,-16]", "grid.surface=12 - sqrt(x^2 + y^2 + z^2)",
               "fields.u.initial=1 + x * z / 144", "fields.u.rate=lap(u)", "measures.wave=(u - 1) * x * z"});
    EXPECT_NEAR(simulation.space().cell_volume() * simulation.space().domain_weight() / (4 * pi * 144), 1,
                0.005);
    const double first = measure(simulation, "wave");
    const double mean = simulation.sample().fields[0].mean;
    run_to(simulation, 24);
    EXPECT_NEAR(std::log(first / measure(simulation, "wave")), 24 * 6.0 / 144, 0.015);
    EXPECT_NEAR(simulation.sample().fields[0].mean, mean, 1e-12);
}

/// Lamé's cylinder: the hoop stress is p a²/r², and the radial stress its opposite.
TEST(TrueEdge, APoreUnderPressureHasLamesStress) {
    Simulation simulation =
        start({"grid.size=[192,192]", "grid.length=[96,96]", "grid.origin=[-48,-48]",
               "grid.mask=sqrt(x^2 + y^2) - 8.2", "elasticity.c11=3", "elasticity.c12=1", "elasticity.c44=1",
               "elasticity.pressure=2", "model.free_energy=c^2", "fields.c.initial=0", "fields.c.mobility=0",
               "definitions.ring=step(x^2 + y^2 - 144) * step(256 - x^2 - y^2)",
               "definitions.hoop=(stress.yy - stress.xx) * (x^2 - y^2) - 4 * stress.xy * x * y",
               "measures.shear=ring * hoop / 2 / mean(ring)"});
    // The other pores of the array add to the pressure, and the edge of a solid is a staircase.
    const double porosity = pi * 8.2 * 8.2 / 96 / 96;
    EXPECT_NEAR(measure(simulation, "shear") / (2 * 8.2 * 8.2) * (1 - porosity), 1, 0.06);
}

}  // namespace
}  // namespace spinodal
