#include "engine/analysis/landscape.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "engine/runtime/setup.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

Landscape survey(const Overrides& overrides, double mean, double spread = 1e-3) {
    const Scenario scenario = double_well(overrides);
    return survey_landscape(
        EquationSystem(scenario), grid_of(scenario),
        {mean, mean - spread, mean + spread, spread > 0 ? std::optional(1.0) : std::nullopt, {}});
}

TEST(Landscape, ATiltedDoubleWellKeepsItsPhasesFromAnyMean) {
    for (const double mean : {-3.0, -0.8, 0.0, 0.3, 1.2}) {
        const Landscape found = survey({"model.free_energy=(c^2 - 1)^2 / 4 + 5 * c"}, mean);
        EXPECT_NEAR(found.phases.value().low, -1, 1e-9);
        EXPECT_NEAR(found.phases.value().high, 1, 1e-9);
        EXPECT_NEAR(found.spinodal.value().high, 1 / std::sqrt(3), 1e-9);
        EXPECT_LT(found.window.low, std::min(mean, -1.0));
    }
}

TEST(Landscape, FloryHugginsIsDrawnWhereItIsDefined) {
    const Landscape found =
        survey({"model.free_energy=c * ln(c) + (1 - c) * ln(1 - c) + 3 * c * (1 - c)"}, 0.1);
    EXPECT_NEAR(found.phases.value().low, 0.07072, 1e-5);
    EXPECT_NEAR(found.spinodal.value().low, 0.5 - std::sqrt(1 / 12.0), 1e-9);
    EXPECT_NEAR(found.window.low, 0, 1e-9);
    EXPECT_NEAR(found.window.high, 1, 1e-9);
}

TEST(Landscape, ItSaysWhyNothingIsSeparating) {
    EXPECT_THAT(survey({}, 0.2).verdict, HasSubstr("small waves grow"));
    EXPECT_THAT(survey({}, 0, 1).verdict, HasSubstr("50% of the second"));
    EXPECT_THAT(survey({}, 0.7).verdict, HasSubstr("Metastable"));
    EXPECT_THAT(survey({}, 1.1).verdict, HasSubstr("outside the two phases"));
    EXPECT_THAT(survey({}, 0, 0).verdict, HasSubstr("exactly uniform"));
    EXPECT_THAT(survey({"parameters.quench=-0.2"}, 0).verdict, HasSubstr("curves upwards"));
    EXPECT_THAT(survey({"grid.length=[6,6]"}, 0).verdict, HasSubstr("box is too small"));
    EXPECT_THAT(survey({"fields.c.long_range=0.3"}, 0).verdict, HasSubstr("long-range"));
    EXPECT_THAT(
        survey({"fields.c.misfit=1", "elasticity.c11=2", "elasticity.c12=1", "elasticity.c44=1"}, 0).verdict,
        HasSubstr("misfit"));
    EXPECT_THAT(survey({"fields.c.mobility=0"}, 0).verdict, HasSubstr("Frozen"));
    EXPECT_THAT(survey({"model.free_energy=-c^2"}, 0).verdict, HasSubstr("no pair of wells"));
}

}  // namespace
}  // namespace spinodal
