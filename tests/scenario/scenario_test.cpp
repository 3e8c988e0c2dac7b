#include <gmock/gmock.h>

#include "engine/scenario/model.hpp"
#include "engine/scenario/presets.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/scenario/writer.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal_of(const std::string& override) {
    return complaint([&] { double_well({override}); });
}

TEST(Scenario, DefaultsAreFilledIn) {
    const Scenario scenario = double_well({"grid.size=[96, 64]"});
    EXPECT_THAT(scenario.length, ElementsAre(96, 64));
    EXPECT_THAT(scenario.origin, ElementsAre(0, 0));
    EXPECT_EQ(scenario.precision, "double");
    EXPECT_EQ(scenario.seed, 1);
    const Model model = model_of(scenario);
    EXPECT_THAT((std::array{model.kappa, model.mobility, model.order}), ElementsAre(1, 1, 1));
}

TEST(Scenario, EveryPresetSurvivesSaving) {
    for (const std::string& name : preset_names()) {
        const Scenario preset = load_scenario(name);
        EXPECT_EQ(read_scenario(write_scenario(preset), name), preset) << name;
        EXPECT_FALSE(preset.description.empty()) << name;
    }
}

TEST(Scenario, TextAndAwkwardNumbersSurviveSaving) {
    Scenario scenario = double_well({"output.probes=[[0.1, 63]]", "output.times=[1e-7, 1e22]"});
    scenario.title = "Ångström's \"blend\" \\ # <b>\n[grid]";
    scenario.parameters.push_back({"κ", 1.0 / 3, {}, 1e19, "100%"});
    EXPECT_EQ(read_scenario(write_scenario(scenario), "saved"), scenario);
}

TEST(Scenario, ReadsAsWindowsSavesIt) {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : std::string_view(double_well_text)) text += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(read_scenario(text + "[fft]\r\nprecision = 'Single'", "saved"),
              double_well({"fft.precision=single"}));
}

TEST(Scenario, AnUnknownKeyNamesItsLineAndTheNearestKey) {
    EXPECT_THAT(complaint([] { read_scenario(std::string(double_well_text) + "stabiliser = 2", "a.toml"); }),
                AllOf(HasSubstr("a.toml, line 16"), HasSubstr("time.stabilizer")));
    EXPECT_THAT(refusal_of("parameters.qench=2"), HasSubstr("parameters.quench"));
}

TEST(Scenario, BadValuesNameTheirKey) {
    for (const std::string bad :
         {"grid.size=[0, 4]", "grid.size=[2.5]", "grid.size=[2,2,2,2]", "grid.length=[1]", "time.step=0",
          "time.step=nan", "time.end=-1", "fft.precision=half", "fields.c.order=2", "fields.c.kappa=-1",
          "model.free_energy=c^2 + d", "output.probes=[[99, 0]]", "format=2"}) {
        EXPECT_THAT(refusal_of(bad), HasSubstr(bad.substr(0, bad.find('=')))) << bad;
    }
}

TEST(Scenario, WhatIsNotBuiltIsRefusedByName) {
    for (const std::string later :
         {"grid.boundary=no-flux", "grid.mask=x", "fields.c.kT=0.1", "fields.c.mobility=1 - c^2"}) {
        EXPECT_THAT(refusal_of(later),
                    AllOf(HasSubstr(later.substr(0, later.find('='))), HasSubstr("support")))
            << later;
    }
}

TEST(Scenario, TheSemiImplicitSchemeRefusesATolerance) {
    EXPECT_THAT(complaint([] {
                    double_well({"time.scheme=semi-implicit", "time.tolerance=1e-4"});
                }),
                HasSubstr("time.tolerance"));
}

TEST(Scenario, AnOverrideKeepsAParametersRange) {
    const Parameter quench = double_well({"parameters.quench=0.5"}).parameters[1];
    EXPECT_EQ(quench.value, 0.5);
    EXPECT_EQ(quench.max, 2);
}

}  // namespace
}  // namespace spinodal
