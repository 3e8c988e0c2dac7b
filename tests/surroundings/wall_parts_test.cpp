// Conditions on parts of a wall, on a field that is solved for, and on the potential.

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides square{"grid.size=[32,32]", "grid.length=[1,1]", "grid.boundary=no-flux"};

/// The current is that of five-point finite volumes in SciPy, on this grid.
TEST(WallParts, ElectrodesCoverHalfOfTwoWalls) {
    const Overrides electrodes = square + Overrides{"grid.derivatives=2", "measures.current=-dy(u)"};
    const Overrides halves{"fields.u.walls.y_low={ value = 1, where = '0.5 - x' }",
                           "fields.u.walls.y_high.value=0", "fields.u.walls.y_high.where=0.5 - x"};
    Simulation solved = start(electrodes + Overrides{"fields.u.solve=lap(u) = 0"} + halves);
    EXPECT_NEAR(measure(solved, "current"), 0.6970, 1e-4);
    Simulation relaxed = start(electrodes + Overrides{"fields.u.initial=0", "fields.u.rate=lap(u)"} + halves);
    run_to(relaxed, 5);
    EXPECT_LT(largest_difference(values_of(relaxed, "u"), values_of(solved, "u")), 1e-4);
    // By default, it is nearer to the limit of 1/√2.
    Simulation usual =
        start(square + Overrides{"fields.u.solve=lap(u) = 0", "measures.current=-dy(u)"} + halves);
    EXPECT_NEAR(measure(usual, "current"), 0.7021, 0.0052);
}

TEST(WallParts, AListGivesAWallValuesAndAFluxOfWhichTheFirstHolds) {
    const std::string parts = R"toml([{ value = "exact", where = "0.25 - x" },
                                      { flux = "-exp(x) * sin(1)", where = "x < 0.75" },
                                      { value = "exact * (x > 0.7)" }])toml";
    const Overrides plate =
        square + Overrides{"definitions.exact=exp(x) * cos(y)", "fields.u.solve=lap(u) = 0",
                           "fields.u.walls.x_low.value=exact", "fields.u.walls.x_high.value=exact",
                           "fields.u.walls.y_high=" + parts};
    Simulation simulation = start(plate);
    EXPECT_LT(largest_error(simulation, "u", [](double x, double y) { return std::exp(x) * std::cos(y); }),
              1e-3);
    EXPECT_EQ(read_scenario(write_scenario(simulation.scenario()), "saved"), simulation.scenario());
}

TEST(WallParts, IonsLeaveOnlyWhereTheyHaveAValue) {
    Simulation ions =
        start(square + Overrides{"grid.derivatives=2", "fields.c.initial=1",
                                 "fields.c.rate=lap(c) + div(c * grad(phi))", "fields.phi.solve=lap(phi) = 0",
                                 "fields.phi.walls.y_low.value=0", "fields.phi.walls.y_high.value=1",
                                 "fields.c.walls.y_low={ value = 2, where = '0.5 - x' }"});
    run_to(ions, 20);
    EXPECT_LT(largest_error(ions, "c", [](double, double y) { return 2 * std::exp(-y); }), 2e-3);
}

TEST(WallParts, ASolvedFieldIsCooledByConvection) {
    for (const std::string derivatives : {"auto", "2"}) {
        Simulation slab =
            start(square + Overrides{"grid.derivatives=" + derivatives, "fields.u.solve=-lap(u) = 1",
                                     "fields.u.walls.x_high.flux=-10 * (u - 3)"});
        EXPECT_LT(largest_error(slab, "u", [](double x, double) { return 3.1 + (1 - x * x) / 2; }), 5e-4)
            << derivatives;
    }
}

TEST(WallParts, ABathFillsAMixtureUpToItsPotential) {
    const Overrides film{"grid.size=[64]", "grid.boundary=no-flux", "fields.c.initial=0"};
    // With f = c² and no gradient energy, c diffuses in at D = 2.
    Simulation early = start(
        film + Overrides{"model.free_energy=c^2", "fields.c.kappa=0", "fields.c.walls.x_low.potential=1"});
    run_to(early, 20);
    EXPECT_LT(largest_error(early, "c", [](double x, double) { return std::erfc(x / std::sqrt(160)) / 2; }),
              1e-3);
    Simulation late = start(film + Overrides{"model.free_energy=(c^2 - 1)^2 / 4", "fields.c.initial=1",
                                             "fields.c.walls.x_high.potential=0.231"});
    run_to(late, 1e4);
    EXPECT_LT(largest_error(late, "c", [](double, double) { return 1.1; }), 1e-4);
}

TEST(WallParts, BadOnesAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) {
        return complaint([&] { double_well(Overrides{"grid.boundary=no-flux"} + keys); });
    };
    EXPECT_THAT(refusal({"fields.c.walls.x_low={ where = 'y' }"}), HasSubstr("takes one of"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low={ value = 1, where = 'c' }"}),
                HasSubstr("'where' may use the place"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low=[{ value = 1 }, { flux = 1 }]"}),
                HasSubstr("but the last needs 'where'"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low={ value = 1, where = 'y - 9' }", "grid.derivatives=spectral"}),
                HasSubstr("a part of a wall"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.potential=0", "fields.c.order=0"}),
                HasSubstr("conserved gradient flow"));
    EXPECT_THAT(refusal({"fields.c.walls.x_low.potential=c"}), HasSubstr("but no field"));
    EXPECT_EQ(refusal({"fields.c.walls.x_low=[{ angle = 40, where = 'y - 9' }, { angle = 120 }]"}), "");
}

}  // namespace
}  // namespace spinodal
