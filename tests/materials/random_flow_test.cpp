#include <fmt/format.h>

#include "tests/support/dice.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// Each costs seconds of compiling, so it serves for several scenarios.
Overrides random_structure(Dice& dice, int number) {
    const int axes = 1 + number % 3;
    std::string size;
    std::string length;
    std::string walls;
    for (int axis = 0; axis < axes; ++axis) {
        const int points = 5 + dice.below(axes == 3 ? 8 : 30);
        size += fmt::format("{},", points);
        length += fmt::format("{},", points * dice.between(0.5, 1.2));
        walls += dice.any({"'periodic',", "'no-flux',"});
    }
    Overrides structure{"grid.size=[" + size + "]", "grid.length=[" + length + "]",
                        "grid.boundary=[" + walls + "]"};
    const std::string well = dice.any({"(c^2 - quench)^2 / 4", "c^6 / 6 - quench * c^2 / 2 + c^3 / 9",
                                       "c^4 / 8 + quench * cos(2 * c) / 4"});
    structure.push_back("model.free_energy=" + well + (number % 2 == 0 ? "" : " + (d - c)^2 / 8"));
    if (number % 2 == 1)
        structure.insert(structure.end(), {"fields.d.initial=0.2 * noise()", "fields.d.order=0"});
    return structure;
}

class RandomFlows : public testing::TestWithParam<int> {};

TEST_P(RandomFlows, KeepTheirMassAndLoseEnergy) {
    Dice dice(GetParam());
    const Overrides structure = random_structure(dice, GetParam());
    for (int i = 0; i < 12; ++i) {
        const Overrides values{
            "time.step=",
            fmt::format("time.scheme={}", dice.any({"bdf3", "dirk2", "backward-euler", "semi-implicit"})),
            fmt::format("time.seed={}", dice.below(1000)),
            fmt::format("parameters.mean={}", dice.between(-0.6, 0.6)),
            fmt::format("parameters.quench={}", dice.between(0.2, 2)),
            fmt::format("fields.c.initial=mean + {} * noise()", dice.magnitude(0.01, 1)),
            fmt::format("fields.c.kappa={}", dice.magnitude(0.5, 3)),
            fmt::format("fields.c.mobility={}", dice.magnitude(1e-3, 1e3)),
            fmt::format("fields.c.order={}", dice.any({1.0, 1.0, dice.between(0.1, 1)}))};
        SCOPED_TRACE(testing::PrintToString(structure + values));
        Simulation simulation = simulate(structure + values);
        expect_gradient_flow(simulation, 25);
    }
}

INSTANTIATE_TEST_SUITE_P(Few, RandomFlows, testing::Range(0, 3));
INSTANTIATE_TEST_SUITE_P(DISABLED_Many, RandomFlows, testing::Range(3, 27));

}  // namespace
}  // namespace spinodal
