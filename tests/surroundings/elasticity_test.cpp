// Eigenstrains, stiffnesses that vary, and loads.

#include "engine/model/reading/reader.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides laminate{"grid.size=[64]",
                         "grid.length=[1]",
                         "fields.c.initial=0.8 + sin(2 * pi * x)",
                         "model.free_energy=0",
                         "fields.c.kappa=0",
                         "fields.c.order=0",
                         "time.step=1",
                         "definitions.e=0.01 * c^2",
                         R"(fields.c.misfit=["e", "e", 0])",
                         "elasticity.c11=250 * exp(c)",
                         "elasticity.c12=150",
                         "elasticity.c44=100"};

TEST(Elasticity, ALaminateHasItsExactStressAndEnergy) {
    Simulation simulation = start(laminate + Overrides{"definitions.Y=250 * exp(c) - 150^2 / (250 * exp(c))",
                                                       "definitions.along=mean(Y * e) / mean(Y)",
                                                       "measures.across=abs(stress.xx)",
                                                       "measures.error=abs(stress.yy - Y * (along - e))",
                                                       "measures.density=Y * (along - e)^2 / 2"});
    EXPECT_LT(measure(simulation, "across"), 1e-7);
    EXPECT_LT(measure(simulation, "error"), 1e-7);
    EXPECT_NEAR(simulation.sample().energy, measure(simulation, "density"), 1e-12);
}

TEST(Elasticity, ALoadSetsTheMeanStressOrTheMeanStrain) {
    const Overrides means{"measures.sxx=stress.xx", "measures.sxy=stress.xy", "measures.eyy=strain.yy",
                          "measures.exy=strain.xy"};
    Simulation pulled = start(laminate + means + Overrides{"elasticity.stress=[2, 0, 1]"});
    EXPECT_NEAR(measure(pulled, "sxx"), 2, 1e-9);
    EXPECT_NEAR(measure(pulled, "exy"), 1 / 200.0, 1e-12);
    Simulation held = start(laminate + means + Overrides{"elasticity.strain={ yy = 0.02, xy = 0.01 }"});
    EXPECT_NEAR(measure(held, "eyy"), 0.02, 1e-12);
    EXPECT_NEAR(measure(held, "sxy"), 2, 1e-9);
}

TEST(Elasticity, ThePotentialIsTheDerivativeOfTheEnergy) {
    Simulation simulation =
        start(laminate + Overrides{"elasticity.stress=[2, -1, 1]", "parameters.nudge=0",
                                   "fields.c.initial=0.8 + sin(2 * pi * x) + nudge * cos(4 * pi * x)",
                                   "measures.slope=mu(c) * cos(4 * pi * x)"});
    const double slope = measure(simulation, "slope");
    const auto energy = [&](double nudge) {
        simulation.restart(overridden(simulation.scenario(), {fmt::format("parameters.nudge={}", nudge)}));
        return simulation.sample().energy;
    };
    EXPECT_NEAR((energy(1e-4) - energy(-1e-4)) / 2e-4 / slope, 1, 1e-6);
}

TEST(Elasticity, EshelbysCircleHasItsStrain) {
    // Inside, λ = μ = 10, and outside 1.
    Simulation simulation =
        start({"grid.size=[128,128]", "grid.length=[128,128]", "grid.boundary=no-flux",
               "fields.c.initial=(1 - tanh(1.5 * (sqrt(x^2 + y^2) - 14))) / 2", "fields.c.rate=0",
               "time.step=1", "definitions.e=0.01 * step(c - 0.001)", "fields.c.misfit=['e', 'e', 0]",
               "definitions.modulus=1 + 9 * step(c - 0.001)", "elasticity.c11=3 * modulus",
               "elasticity.c12=modulus", "elasticity.c44=modulus",
               "measures.inside=(strain.xx + strain.yy) / 2 * step(c - 0.999) / mean(step(c - 0.999))"});
    EXPECT_NEAR(measure(simulation, "inside") / (0.01 * 20 / 21), 1, 0.002);
}

const Overrides plate{"grid.size=[96,96]",
                      "definitions.r=sqrt((x - 48)^2 + (y - 48)^2)",
                      "fields.c.initial=0",
                      "fields.c.rate=0",
                      "elasticity.stress=[0.01, 0, 0]",
                      "output.fields=['stress.xx']"};

/// The cells along a free edge bear no stress across it, so the pore acts as one that is half a cell wider.
TEST(Elasticity, TheStressBesideASharpPoreFallsAsKirschSays) {
    const auto constants = [](const std::string& scale) {
        return Overrides{"definitions.s=" + scale, "elasticity.c11=3 * s", "elasticity.c12=s",
                         "elasticity.c44=s"};
    };
    for (const Overrides& pore : {constants("0.001 + step(r - 6)"), constants("step(r - 6)"),
                                  constants("1") + Overrides{"grid.mask=r - 6"}}) {
        Simulation simulation = start(plate + pore);
        const std::vector<double> stress = values_of(simulation, "stress.xx");
        for (int r = 9; r < 16; ++r) {
            const double ratio = 6.5 * 6.5 / (r * r);
            EXPECT_LT(stress[96 * (48 + r) + 48], stress[96 * (47 + r) + 48]);
            EXPECT_NEAR(stress[96 * (48 + r) + 48] / 0.01 / (1 + ratio / 2 + 1.5 * ratio * ratio), 1, 0.03)
                << pore[0] << " at " << r;
        }
        EXPECT_LT(simulation.solve_iterations(), 200);
    }
}

const Overrides particle{"grid.size=[48,48]",
                         "definitions.r=sqrt((x - 23.5)^2 + (y - 23.5)^2)",
                         "grid.mask=20 - r",
                         "model.free_energy=0",
                         "fields.c.initial=0",
                         "fields.c.kappa=0",
                         "fields.c.order=0",
                         "parameters.heat=0",
                         "parameters.nudge=0",
                         "fields.c.initial=0.37 + heat * (1 - (r / 20)^2) + nudge * sin(x / 5 + y / 7)",
                         "fields.c.misfit=['0.01 * c', '0.01 * c', 0]",
                         "elasticity.c11=3",
                         "elasticity.c12=1",
                         "elasticity.c44=1"};

/// In plane strain, a disc with the eigenstrain e (1 − r²/R²) has σ = −(2/3) e at its centre, for λ = μ = 1.
TEST(Elasticity, AFreeParticleSwellsWithoutStressUnlessItsCoreSwellsMore) {
    for (const std::string precision : {"double", "single"}) {
        Simulation simulation = start(particle + Overrides{"output.fields=['stress.xx']", "fields.c.source=1",
                                                           "fft.precision=" + precision});
        EXPECT_LT(largest_error(simulation, "stress.xx", [](double, double) { return 0; }), 1e-8);
        run_to(simulation, 1);
        EXPECT_NEAR(simulation.sample().fields[0].max, 1.37, 1e-5);
        simulation.restart(overridden(simulation.scenario(), {"parameters.heat=1"}));
        EXPECT_NEAR(values_of(simulation, "stress.xx")[48 * 24 + 24] / (-0.02 / 3), 1, 0.06);
    }
}

TEST(Elasticity, ALoadOnALooseParticleIsRefused) {
    EXPECT_THAT(complaint([] { start(particle + Overrides{"elasticity.stress=[0.01, 0, 0]"}); }),
                testing::AnyOf(HasSubstr("finds no solid"), HasSubstr("may have no solution")));
}

TEST(Elasticity, ThePotentialIsTheDerivativeOfTheEnergyInAMask) {
    Simulation simulation = start(particle + Overrides{"parameters.heat=1", "elasticity.c44=exp(c)",
                                                       "fields.c.misfit=['0.01 * c', 0, '0.02 * c']",
                                                       "measures.slope=mu(c) * sin(x / 5 + y / 7)"});
    const std::vector<double> cells = values_of(simulation, "c");
    const double slope = measure(simulation, "slope") * static_cast<double>(std::ranges::count_if(
                                                            cells, [](double c) { return !std::isnan(c); }));
    const auto energy = [&](double nudge) {
        simulation.restart(overridden(simulation.scenario(), {fmt::format("parameters.nudge={}", nudge)}));
        return simulation.sample().energy;
    };
    EXPECT_NEAR((energy(1e-4) - energy(-1e-4)) / 2e-4 / slope, 1, 1e-5);
}

/// A mask that leaves the whole box chooses the staggered grid.
TEST(Elasticity, TheStaggeredSolidHasTheSpectralStressInEachComponent) {
    const Overrides smooth{"grid.length=[1,1]",
                           "grid.size=[48,48]",
                           "fields.c.initial=sin(2 * pi * x) * cos(2 * pi * y + 1)",
                           "fields.c.rate=0",
                           "fields.c.misfit=['c', '2 * c', 'c^2', '-c', 'c', 'c^3']",
                           "elasticity.c11=3 + c",
                           "elasticity.c12=1",
                           "elasticity.c44=exp(c)",
                           "elasticity.stress=[1, 0, 2, 0, 1, 1]",
                           "output.fields=['stress.xx', 'stress.zz', 'stress.yz', 'stress.xz', 'stress.xy']"};
    Simulation spectral = start(smooth);
    Simulation staggered = start(smooth + Overrides{"grid.mask=1"});
    for (const std::string& name : spectral.scenario().output_fields) {
        const std::vector<double> exact = values_of(spectral, name);
        EXPECT_LT(largest_difference(values_of(staggered, name), exact), 0.02 * std::ranges::max(exact))
            << name;
    }
}

TEST(Elasticity, AListOfSixIsThePlainMisfit) {
    const Overrides cube{
        "grid.size=[12,10,8]",
        "grid.length=[24,20,16]",
        R"(grid.boundary=["periodic","no-flux","periodic"])",
        "model.free_energy=(c^2 - 1)^2 / 4",
        "fields.c.initial=0.3 * sin(pi * x / 12 + pi * z / 8) * cos(pi * y / 10) + 0.2 * cos(pi * x / 6)",
        "elasticity.c11=250",
        "elasticity.c12=150",
        "elasticity.c44=150",
        "time.step=0.1",
        "output.fields=mu(c)"};
    Simulation plain = start(cube + Overrides{"fields.c.misfit=0.03"});
    Simulation listed =
        start(cube + Overrides{R"(fields.c.misfit=["0.03 * c", "0.03 * c", "0.03 * c", 0, 0, 0])"});
    EXPECT_NEAR(listed.sample().energy / plain.sample().energy, 1, 1e-13);
    EXPECT_LT(largest_difference(values_of(plain, "mu(c)"), values_of(listed, "mu(c)")), 1e-13);
}

/// Half the sum of Khachaturyan's B(n) |ê|² over the cosines of a square, for a strain e along x and y.
double strain_energy(const std::vector<double>& e, std::size_t points) {
    const auto across = [&](const std::vector<double>& rows) {
        std::vector<double> modes(rows.size());
        for (std::size_t i = 0; i < modes.size(); ++i) {
            const std::size_t m = i / points;
            for (std::size_t x = 0; x < points; ++x)
                modes[i] +=
                    rows[i % points * points + x] *
                    std::cos(pi * static_cast<double>(m * (2 * x + 1)) / static_cast<double>(2 * points));
        }
        return modes;
    };
    const std::vector<double> modes = across(across(e));
    double sum = 0;
    for (std::size_t i = 1; i < modes.size(); ++i) {
        const std::size_t row = i / points;
        const double cc = std::pow(std::cos(std::atan2(row, i % points)), 2);
        const double ss = 1 - cc;
        const double xx = 250 * cc + 100 * ss;
        const double yy = 250 * ss + 100 * cc;
        const double modulus =
            800 - 400 * 400 * (cc * yy + ss * xx - 500 * cc * ss) / (xx * yy - 250 * 250 * cc * ss);
        sum += (row > 0 && i % points > 0 ? 4 : 2) * modulus * modes[i] * modes[i];
    }
    return sum / 2 / std::pow(points, 4);
}

TEST(Pfhub4, EachStartsWithTheStrainEnergyOfItsShapeAndRelaxes) {
    const Overrides quarter{"grid.size=[48,48]", "grid.length=[38.4,38.4]", "grid.origin=[0,0]",
                            "grid.boundary=no-flux", "output.fields=misfit * h"};
    for (const auto& [even, stiffer] : {std::pair("pfhub-4a", "pfhub-4c"), {"pfhub-4e", "pfhub-4g"}}) {
        Simulation simulation = start(even, quarter);
        const double energy = measure(simulation, "elastic_energy");
        EXPECT_NEAR(energy / strain_energy(values_of(simulation, "misfit * h"), 48), 1, 1e-6);

        // A precipitate that is a tenth stiffer stores more, but less than a tenth more.
        Simulation other = start(stiffer, quarter);
        EXPECT_THAT(measure(other, "elastic_energy") / energy,
                    testing::AllOf(testing::Gt(1.01), testing::Lt(1.1)));
        const Sample first = other.sample();
        other.advance(10);
        EXPECT_LT(other.sample().energy, first.energy);
        EXPECT_NEAR(other.sample().fields[0].mean, first.fields[0].mean, 1e-15);
    }
}

/// The terms of its energy cancel, and with a stiffer precipitate each product with the Jacobian has a solve.
TEST(Pfhub4, ComesToRestInLongSteps) {
    for (const char* name : {"pfhub-4a", "pfhub-4c"}) {
        Simulation simulation = start(name, {"grid.size=[48,48]", "grid.length=[38.4,38.4]",
                                             "grid.origin=[0,0]", "grid.boundary=no-flux"});
        simulation.advance(200);
        EXPECT_TRUE(simulation.at_end()) << name;
    }
}

TEST(Pfhub4, DISABLED_SettlesAtTheEnergyOfTheReference) {
    Simulation simulation = start("pfhub-4a", {});
    EXPECT_NEAR(simulation.sample().fields[0].mean * 400 * 400, 2288.5, 0.1);
    run_to(simulation, 3e5);
    EXPECT_NEAR(simulation.sample().energy, 12.964, 0.005);
    EXPECT_NEAR(measure(simulation, "elastic_energy") * 400 * 400, 4.391, 0.005);
}

TEST(Rafting, PlatesLieAlongAPullAndAcrossAPush) {
    Simulation simulation = start("rafting", {"grid.size=[48,48]", "grid.length=[48,48]"});
    const Scenario scenario = simulation.scenario();
    for (const int load : {3, -3}) {
        simulation.restart(overridden(scenario, {fmt::format("parameters.load={}", load)}));
        run_to(simulation, 200);
        EXPECT_GT(measure(simulation, "alignment") * load / 3, 0.03);
        EXPECT_EQ(simulation.warning(), "");
    }
}

TEST(ThreeVariants, APlateOnItsHabitPlaneCostsNoStrainEnergy) {
    // The third variant shears by (e, −e, 0), which fits along the diagonals.
    Simulation simulation =
        start("three-variants", {"grid.size=[48,48]", "grid.length=[48,48]", "parameters.tilt=1",
                                 "fields.eta.initial=(i == 3) * sin(pi * (x + tilt * y) / 24)",
                                 "measures.stressed=abs(stress.xx) + abs(stress.yy) + abs(stress.xy)"});
    EXPECT_LT(measure(simulation, "stressed"), 1e-4);
    simulation.restart(overridden(simulation.scenario(), {"parameters.tilt=0"}));
    EXPECT_GT(measure(simulation, "stressed"), 1);

    simulation.restart(overridden(simulation.scenario(), {"fields.eta.initial=0.25 + 0.4 * normal()"}));
    run_to(simulation, 100);
    for (const FieldFigures& variant : simulation.sample().fields) EXPECT_GT(variant.max, 0.8);
}

TEST(Elasticity, BadSettingsAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) {
        return complaint([&] {
            double_well(Overrides{"elasticity.c11=250", "elasticity.c12=150", "elasticity.c44=100"} + keys);
        });
    };
    EXPECT_THAT(refusal({"fields.c.misfit=[1, 2]"}), HasSubstr("fields.c.misfit: has 2 entries"));
    EXPECT_THAT(refusal({"fields.c.misfit={ yx = 1 }"}), HasSubstr("no component 'yx'"));
    EXPECT_THAT(refusal({"elasticity.stress=[1, 0, 0]", "elasticity.strain=[0, 0, 0]"}),
                HasSubstr("cannot both be given"));
    EXPECT_THAT(refusal({R"(elasticity.stress=["x", 0, 0])"}), HasSubstr("must be the same everywhere"));
    EXPECT_THAT(refusal({"elasticity.stress=[0, 0, 1]", "grid.boundary=no-flux"}),
                HasSubstr("a shear along a wall"));
    EXPECT_THAT(refusal({"fields.c.misfit=[0, 0, 1]", "elasticity.c11=100"}), HasSubstr("a stable lattice"));
    EXPECT_THAT(refusal({"measures.s=stress"}), HasSubstr("has the components .xx"));
    EXPECT_THAT(complaint([] { start(laminate + Overrides{"fields.c.initial=sin(2 * pi * x)"}); }),
                HasSubstr("elasticity.c11"));
}

}  // namespace
}  // namespace spinodal
