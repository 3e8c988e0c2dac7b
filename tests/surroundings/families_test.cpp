// Fields with a count, sum() and voronoi().

#include <set>

#include "engine/analysis/section.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/study/explanation.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

TEST(Families, AFamilyIsItsMembersWrittenOut) {
    const Overrides line{"grid.size=[64]", "time.step=0.1"};
    Simulation family = start(
        line + Overrides{"fields.g.initial=0.1 * i + 0.1 * noise()", "fields.g.count=2", "fields.g.kappa=i",
                         "fields.g.source=-0.1 * i * g + sum(g) / 20", "definitions.well=(g^2 - 1)^2 / 4",
                         "model.free_energy=sum(well + g^2 * (sum(g^2) - g^2))"});
    Simulation written = start(
        line + Overrides{"fields.g1.initial=0.1 + 0.1 * noise()", "fields.g2.initial=0.2 + 0.1 * noise()",
                         "fields.g2.kappa=2", "fields.g1.source=-0.1 * g1 + (g1 + g2) / 20",
                         "fields.g2.source=-0.2 * g2 + (g1 + g2) / 20",
                         "model.free_energy=(g1^2 - 1)^2 / 4 + (g2^2 - 1)^2 / 4 + 2 * g1^2 * g2^2"});
    for (Simulation* each : {&family, &written}) each->advance(50);
    EXPECT_LT(largest_difference(family.fields().read(), written.fields().read()), 1e-12);
}

TEST(Families, AMemberMayHaveKeysOfItsOwn) {
    const Scenario scenario = load_scenario("grain-growth", {"fields.g3.kappa=3 * i", "view.field=g5"});
    EXPECT_EQ(scenario.field_count(), 8);
    EXPECT_EQ(scenario.shown_index(), 4);
    const EquationSystem system = equations_of(scenario);
    EXPECT_EQ(system.fields[2].kappa.value, 9);
    EXPECT_EQ(system.fields[2].order.value, 0);
    EXPECT_EQ(system.fields[3].kappa.value, 2);
    EXPECT_EQ(read_scenario(write_scenario(scenario), "saved"), scenario);
}

TEST(Polycrystal, StartsWithItsGrainsApartAndCoarsensAsItShould) {
    Simulation simulation = start("polycrystal", {"grid.size=[192,192]", "grid.length=[256,256]",
                                                  "fields.g.count=12", "time.step=0.25"});
    EXPECT_EQ(measure(simulation, "grains_g"), 200);
    std::vector<double> sum(std::size_t{192} * 192);
    for (std::size_t i = 0; const double g : simulation.fields().read()) sum[i++ % sum.size()] += g;
    EXPECT_THAT(sum, testing::Each(testing::DoubleNear(1, 1e-5)));
    const auto area = [&] {
        return pi * (std::pow(measure(simulation, "grain_radius_g"), 2) +
                     std::pow(measure(simulation, "grain_spread_g"), 2));
    };
    EXPECT_NEAR(200 * area(), 256 * 256, 1e-6);
    run_to(simulation, 100);
    EXPECT_LT(measure(simulation, "grains_g"), 150);
    EXPECT_NEAR(measure(simulation, "grains_g") * area() / (256 * 256), 1, 0.01);
}

TEST(Polycrystal, ARoundGrainAmongSixtyFourShrinksByItsCurvature) {
    for (const std::string step : {"0.05", ""}) {
        Simulation simulation =
            start("polycrystal",
                  {"grid.size=[32,32]", "grid.length=[32,32]", "grid.boundary=no-flux", "fields.g.count=64",
                   "time.step=" + step, "definitions.inside=(1 - tanh(sqrt(x^2 + y^2) / 2 - 12)) / 2",
                   "fields.g.initial=(i == 40) * inside + (i == 64) * (1 - inside)"});
        run_to(simulation, 10);
        const double earlier = simulation.sample().fields[39].mean;
        run_to(simulation, 40);
        // dA/dt = −2πMκ, of which this is a quarter.
        EXPECT_NEAR((earlier - simulation.sample().fields[39].mean) * 32 * 32 / 30 / pi, 1, 0.02);
        EXPECT_EQ(measure(simulation, "grains_g"), 2);
    }
}

TEST(Families, MemoryAndKernelsGrowInProportionAndEachHasAColour) {
    const auto with_count = [](int count) {
        return load_scenario("polycrystal", {fmt::format("fields.g.count={}", count)});
    };
    const Device& device = test_context()->device();
    EXPECT_NEAR(memory_needed(device, with_count(128)) / memory_needed(device, with_count(32)), 4, 0.1);
    EXPECT_LT(assembled_kernels(with_count(128)).size(), 4.2 * assembled_kernels(with_count(32)).size());
    std::set<unsigned> colours;
    for (std::size_t field = 0; field < Scenario::most_fields; ++field) colours.insert(field_colour(field));
    EXPECT_EQ(colours.size(), Scenario::most_fields);
}

TEST(Families, BadSettingsAreRefusedByName) {
    const auto refusal = [](const Overrides& keys) {
        return complaint([&] { load_scenario("grain-growth", keys); });
    };
    EXPECT_THAT(refusal({"fields.g.count=2.5"}), HasSubstr("whole number"));
    EXPECT_THAT(refusal({"fields.g.count=1e9"}), HasSubstr("fields.g.count"));

    EXPECT_THAT(refusal({"model.free_energy=g^2"}), HasSubstr("Write sum(g), or name one"));
    EXPECT_THAT(refusal({"parameters.g2=1", "fields.g.kappa=g2"}), HasSubstr("a field has this name"));
    EXPECT_THAT(refusal({"measures.grains_g=1"}), HasSubstr("a column of this name"));
    EXPECT_THAT(complaint([] { double_well({"model.free_energy=sum(c^2)"}); }),
                HasSubstr("a field with a count, and there is none"));
    EXPECT_THAT(complaint([] { double_well({"fields.c.initial=voronoi(5)"}); }),
                HasSubstr("a field with a count"));
}

}  // namespace
}  // namespace spinodal
