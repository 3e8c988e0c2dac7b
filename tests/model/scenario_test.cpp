#include <gmock/gmock.h>

#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/writer.hpp"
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
    EXPECT_EQ(scenario.precision, "auto");
    EXPECT_EQ(scenario.seed, 1);
    const FieldEquation field = equations_of(scenario).fields.front();
    EXPECT_THAT((std::array{field.kappa.value, field.mobility.value, field.order.value, field.kT.value}),
                ElementsAre(1, 1, 1, 0));
}

TEST(Scenario, EveryPresetSurvivesSaving) {
    for (const std::string& name : preset_names()) {
        const Scenario preset = load_scenario(name);
        EXPECT_EQ(read_scenario(write_scenario(preset), name), preset) << name;
        EXPECT_FALSE(preset.description.empty()) << name;
        for (const Suggestion& step : preset.suggestions)
            EXPECT_EQ(complaint([&] { overridden(preset, step.settings); }), "") << name;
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

TEST(Scenario, AnUnsupportedCombinationIsRefusedByBothNames) {
    const Overrides lattice{"elasticity.c11=2", "elasticity.c12=1", "elasticity.c44=1"};
    const std::vector<std::pair<Overrides, std::array<const char*, 2>>> cases{
        {{"fields.c.kT=0.1", "time.tolerance=1e-4"}, {"fields.c.kT", "time.tolerance"}},
        {{"fields.c.kT=0.1", "time.scheme=bdf3"}, {"fields.c.kT", "time.scheme"}},
        {{"fields.c.mobility=1 - c^2", "fields.c.order=0.5"}, {"fields.c.mobility", "fields.c.order"}},
        {{"grid.mask=x", "fields.c.order=0.5"}, {"fields.c.order", "grid.mask"}},
        {{"grid.mask=x", "fields.c.long_range=1"}, {"fields.c.long_range", "grid.mask"}},
        {{"grid.mask=x", "fft.dealias=half"}, {"fft.dealias", "grid.mask"}},
        {{"grid.mask=x - quench", "parameters.quench=t"}, {"grid.mask", "time"}},
        {{"fields.c.order=min(1, t)"}, {"fields.c.order", "time"}},
        {{"fields.c.rate=-c", "fields.c.source=1"}, {"fields.c.source", "fields.c.rate"}},
        {{"fields.c.rate=-c", "fields.c.kT=1"}, {"fields.c.kT", "fields.c.rate"}},
        {{"fields.c.rate=white()", "time.scheme=bdf3"}, {"white()", "time.scheme"}},
        {{"fields.c.mobility=[1, 2]", "fields.c.order=0"}, {"fields.c.mobility", "order 0"}}};
    for (const auto& each : cases) {
        Overrides overrides = lattice;
        overrides.insert(overrides.end(), each.first.begin(), each.first.end());
        EXPECT_THAT(complaint([&] { double_well(overrides); }),
                    AllOf(HasSubstr(each.second[0]), HasSubstr(each.second[1]), HasSubstr("not supported")));
    }
}

TEST(Scenario, TheKeysOfRealMaterialsSurviveSaving) {
    const Scenario scenario =
        double_well({"grid.boundary=['no-flux', 'Periodic']", "grid.mask=x - 3", "units.length=µm",
                     "parameters.quench={ value = 'min(1, t)', max = 3 }", "definitions.h=c * d",
                     "fields.d.initial=noise()", "model.free_energy=h^2", "view.field=d"});
    EXPECT_THAT(scenario.boundary, ElementsAre("no-flux", "periodic"));
    EXPECT_THAT(scenario.field_names(), ElementsAre("c", "d"));
    EXPECT_EQ(read_scenario(write_scenario(scenario), "saved"), scenario);
}

TEST(Scenario, DefinitionsStandInForTheirNamesInAnyOrder) {
    const EquationSystem model = equations_of(double_well(
        {"definitions.well=gap^2", "definitions.gap=c^2 - quench", "model.free_energy=well / 4"}));
    EXPECT_EQ(model.at(model.f, 3), 16);
    EXPECT_EQ(model.at(model.fields[0].derivative, 3), 24);
}

TEST(Scenario, FaultsOfRealMaterialsNameTheirCause) {
    const std::vector<std::pair<Overrides, const char*>> cases{
        {{"definitions.a=b", "definitions.b=1 + a"}, "in terms of itself"},
        {{"definitions.a=c +"}, "definitions.a: column 4"},
        {{"definitions.r=noise()", "model.free_energy=r * c"},
         "in r, column 1: noise() belongs in the initial"},
        {{"definitions.mean=1"}, "a parameter has this name"},
        {{"parameters.mean=quench", "parameters.quench=t"}, "must stand above it"},
        {{"fields.C.initial=0"}, "Did you mean fields.c?"},
        {{"fields.c.misfit=0.1"}, "elasticity.c11"},
        {{"grid.boundary=['no-flux', 'periodic', 'periodic']"}, "grid.boundary"},
        {{"grid.mask={ file = 'nowhere.png' }"}, "nowhere.png: No such file"},
        {{"view.field=d"}, "no field 'd'"}};
    for (const auto& each : cases)
        EXPECT_THAT(complaint([&] { double_well(each.first); }), HasSubstr(each.second));
}

TEST(Scenario, AParameterNamedTHidesTheTime) {
    const EquationSystem model = equations_of(double_well({"parameters.t=3", "model.free_energy=t * c"}));
    EXPECT_FALSE(model.is_driven());
    EXPECT_EQ(model.at(model.f, 2), 6);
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
