#include "engine/analysis/landscape.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "engine/analysis/dispersion.hpp"
#include "engine/analysis/phase_diagram.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/setup.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

Landscape survey(const Overrides& overrides, double mean, double spread = 1e-3) {
    const Scenario scenario = double_well(overrides);
    return survey_landscape(
        equations_of(scenario), grid_of(scenario),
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
    EXPECT_THAT(survey({}, 0.02, 0.62).verdict,
                testing::StartsWith("Separating: the field spans -0.6 to 0.64"));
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

TEST(PhaseDiagram, OfFloryHugginsEndsAtItsCriticalPoint) {
    const Scenario blend =
        double_well({"model.free_energy=c * ln(c) + (1 - c) * ln(1 - c) + quench * c * (1 - c)"});
    EXPECT_THAT(diagram_parameters(blend), testing::ElementsAre("quench"));
    const PhaseDiagram diagram = phase_diagram(blend, "quench", {1.1, 4}, 0, {0.2, 0.19, 0.21, {}, {}});
    ASSERT_EQ(diagram.regions.size(), 1);
    EXPECT_NEAR(diagram.regions[0].front().parameter, 2, 1e-3);
    EXPECT_EQ(diagram.regions[0].back().parameter, 4);
    for (const auto& [chi, spinodal, binodal] : diagram.regions[0]) {
        const double c = binodal.value().low;
        EXPECT_NEAR(2 * chi * spinodal.low * (1 - spinodal.low), 1, 1e-9);
        EXPECT_NEAR(std::log((1 - c) / c) / (1 - 2 * c), chi, 1e-4);
    }
}

TEST(Dispersion, HasTheGrowthAndTheFrequencyOfLinearTheory) {
    const auto of = [](const Overrides& keys, const std::vector<double>& means) {
        return dispersion_of(equations_of(double_well(keys)), means);
    };
    const Dispersion mixture = of({}, {0.3});
    ASSERT_EQ(mixture.branches.size(), 1);
    EXPECT_NEAR(mixture.fastest.value().k, std::sqrt(0.73 / 2), 1e-6);
    EXPECT_NEAR(mixture.fastest->growth, 0.73 * 0.73 / 4, 1e-12);
    EXPECT_FALSE(of({}, {0.7}).fastest);

    const Dispersion waves =
        of({"fields.c.rate=c + lap(c) - 2 * d", "fields.d.initial=0", "fields.d.rate=d + lap(d) + 2 * c"},
           {0, 0});
    for (std::size_t i = 0; i < waves.k.size(); ++i) {
        EXPECT_NEAR(waves.branches.at(0).growth[i], 1 - waves.k[i] * waves.k[i], 1e-8);
        EXPECT_NEAR(waves.branches.at(0).frequency[i], 2, 1e-12);
    }

    // The potential takes 1 off every rate, and has none of its own.
    const Dispersion charged =
        of({"fields.c.rate=lap(c) + lap(p)", "fields.p.solve=lap(p) = mean(c) - c"}, {0, 0});
    EXPECT_NEAR(charged.branches.at(0).growth.back(), -1 - charged.k.back() * charged.k.back(), 1e-12);
    EXPECT_THAT(of({"fields.c.rate=-c * x / 32"}, {0}).verdict, HasSubstr("middle of the box"));
    EXPECT_EQ(of({"fields.c.mobility=[1, 2]"}, {0}).branches.size(), 3);
}

}  // namespace
}  // namespace spinodal
