// What the compiler says about a scenario, with no device.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "engine/model/editing/glossary.hpp"
#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/study/explanation.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "engine/support/text/spelling.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;
using testing::Not;

Scenario pair(const Overrides& keys) {
    return typed(Overrides{"grid.size=[16,16]", "parameters.q=2", "fields.c.initial=0", "fields.c.rate=0",
                           "fields.d.initial=0", "fields.d.rate=q"} +
                 keys);
}

TEST(Language, ErrorsNameThePlaceAndTheCause) {
    const std::vector<std::pair<Overrides, const char*>> cases{
        {{"fields.c.rate=grad(c)"}, "fields.c.rate: is a vector"},
        {{"fields.c.rate=c + grad(c)"}, "column 3: a vector and a number"},
        {{"fields.c.rate=1 + div(c)"}, "column 5: div() needs a vector"},
        {{"fields.c.rate=sin(grad(c))"}, "sin() needs a number"},
        {{"fields.c.rate=grad(c) * grad(d)"}, "dot(a, b)"},
        {{"fields.c.rate=c.x"}, "no component"},
        {{"fields.c.rate=rate(d)", "fields.d.rate=rate(c)"}, "rate(c) → rate(d) → rate(c)"},
        {{"model.free_energy=mu(c)"}, "depends on itself"},
        {{"fields.c.rate=mu(c)"}, "needs model.free_energy"},
        {{"fields.c.rate=rate(2 * d)"}, "the name of a field"},
        {{"fields.c.rate=filter(c, c)"}, "may use only k"},
        {{"fields.c.rate=k * c"}, "only in the second value of filter()"},
        {{"fields.c.rate=white()^2"}, "not linear in white()"},
        {{"fields.c.rate=noise()"}, "use white()"},
        {{"fields.c.initial=lap(x)"}, "belongs in the equations"},
        {{"fields.c.rate=filter(c, k)", "grid.mask=x"}, "grid.mask"},
        {{"fields.c.rate=temperature"}, "The fields are c"},
        {{"measures.time=c"}, "has a column of this name"},
        {{"measures.m=grad(c)"}, "measures.m: is a vector"},
        {{"view.show=potential"}, "without model.free_energy"}};
    for (const auto& each : cases) EXPECT_THAT(complaint([&] { pair(each.first); }), HasSubstr(each.second));
}

TEST(Language, AHintAppearsOnlyWhenItIsClose) {
    EXPECT_THAT(complaint([] { pair({"fields.c.rate=lapl(c)"}); }), HasSubstr("Did you mean 'lap'"));
    for (const char* far : {"fields.c.rate=w", "fields.c.rate=bessel(c)"})
        EXPECT_THAT(complaint([&] { pair({far}); }), Not(HasSubstr("Did you mean")));
}

TEST(Language, ParametersMayBeCalledLikeFunctions) {
    const EquationSystem system = equations_of(
        double_well({"parameters.mu=2", "parameters.dx=3", "parameters.k=5", "parameters.v=7",
                     "parameters.mean=0.5", "model.free_energy=mu * dx * k * v * mean * mean(c)"}));
    EXPECT_EQ(system.at(system.f, 2), 210);
}

TEST(Language, ConservationIsReadFromTheEquation) {
    const auto conserved = [](const std::string& rate, const Overrides& more = {}) {
        return equations_of(pair(Overrides{"fields.c.rate=" + rate} + more)).fields[0].is_conserved();
    };
    for (const char* rate : {"lap(c^3)", "q * div(c * grad(d)) - dx(c * d)", "c^3 - mean(c^3)",
                             "filter(c^2, k^1.5)", "(q - 2) * c + lap(d)", "div(vector(white(), white()))"})
        EXPECT_TRUE(conserved(rate)) << rate;
    for (const char* rate : {"lap(c) + 1", "c * lap(c)", "filter(c, 1 + k)", "x * dx(c)", "white()"})
        EXPECT_FALSE(conserved(rate)) << rate;
    EXPECT_FALSE(conserved("dx(c)", {"grid.boundary=no-flux"}));
    EXPECT_TRUE(conserved("div(vector(c, 0))", {"grid.boundary=no-flux"}));
}

TEST(Language, TheEnergyMustFallOnlyWhereNothingDoesWork) {
    for (const char* key : {"model.free_energy=c^4 + x * c + lap(c)^2", "fields.c.mobility=[1, 'c^2']",
                            "fields.c.kappa=1 + c^2"})
        EXPECT_TRUE(equations_of(double_well({key})).is_dissipative()) << key;
    for (const char* key :
         {"fields.c.source=1", "fields.c.rate=lap(mu(c)) + c", "model.free_energy=t * c^2", "fields.c.kT=1"})
        EXPECT_FALSE(equations_of(double_well({key})).is_dissipative()) << key;
}

TEST(Language, AMobilityMatrixMustBePassiveForTheEnergyToFall) {
    for (const int cross : {-1, -3}) {
        const EquationSystem system =
            equations_of(double_well({"model.free_energy=c^2 + d^2", "fields.d.initial=0",
                                      "fields.d.mobility={ d = 1, c = " + std::to_string(cross) + " }"}));
        EXPECT_EQ(system.is_dissipative(), cross == -1);
    }
}

TEST(Language, WavesAndDriftsGetASchemeThatIsStableForThem) {
    const auto scheme = [](const std::string& c, const std::string& d) {
        return scheme_of(pair({"fields.c.rate=q * (" + c + ")", "fields.d.rate=" + d})).name;
    };
    EXPECT_EQ(scheme("d", "lap(c)"), "dirk4");
    EXPECT_EQ(scheme("-lap(d) - (c^2 + d^2) * d", "lap(c) + (c^2 + d^2) * c"), "dirk4");
    EXPECT_EQ(scheme("-dot(curl(filter(c, 1 / k^2)), grad(c)) + lap(c) / 1000", "0"), "dirk4");
    EXPECT_EQ(scheme("-c * dx(c) - lap(c) - lap(lap(c))", "0"), "dirk4");
    EXPECT_EQ(scheme("lap(c) + d", "lap(d) - c"), "dirk4");
    EXPECT_EQ(scheme("d", "-c"), "dirk4");
}

TEST(Language, KappaDefaultsByTheKindOfField) {
    const EquationSystem system = equations_of(double_well({"fields.d.initial=0", "fields.d.rate=c"}));
    EXPECT_EQ(system.fields[0].kappa.value, 1);
    EXPECT_EQ(system.fields[1].kappa.value, 0);
}

TEST(Language, TheNewKeysSurviveSaving) {
    const Scenario scenario =
        double_well({"fields.d.initial=normal()", "fields.d.mobility={ c = -0.5, d = '1 + c^2' }",
                     "fields.c.mobility=[1, 'quench']", "fields.c.source=-c", "measures.é=c * d",
                     "output.fields=['mu(c)', 'grad(d)']", "view.show=grad(d).y"});
    EXPECT_EQ(read_scenario(write_scenario(scenario), "saved"), scenario);
}

TEST(Language, NoSliderOfAnyPresetRecompiles) {
    for (const std::string& name : preset_names()) {
        const Scenario before = load_scenario(name);
        for (std::size_t i = 0; i < before.parameters.size(); ++i) {
            const Parameter& parameter = before.parameters[i];
            const bool switches_noise = std::ranges::count(before.fields, parameter.name, &Field::kT) > 0;
            if (switches_noise || mentions(before.mask.formula, parameter.name) ||
                !parameter.schedule.empty())
                continue;
            for (const std::optional<double> end : {parameter.min, parameter.max}) {
                Scenario after = before;
                after.parameters[i].value = end.value_or(parameter.value);
                EXPECT_FALSE(needs_rebuild(before, after)) << name << ": " << parameter.name;
            }
        }
    }
}

TEST(Explanation, CahnHilliardIsOnePassHoweverItIsTyped) {
    for (const char* rate :
         {"", "lap(c^3 - c - lap(c))", "lap(mu(c))", "div(grad(c^3 - c)) - lap(dx(dx(c)) + dy(dy(c)))"}) {
        EXPECT_THAT(explanation(double_well({"fields.c.kappa=1", std::string("fields.c.rate=") + rate})),
                    AllOf(HasSubstr("One for each step: 1 inverse"), HasSubstr("c is conserved")))
            << rate;
    }
}

TEST(Language, TheGlossaryHasEveryFunctionAndEachOfItsCallsIsSound) {
    std::set<std::string> of_equations;
    for (const GlossaryEntry& entry : glossary()) {
        const std::string call(entry.call);
        const bool is_of_start = entry.meaning.starts_with("For ");
        if (!is_of_start) of_equations.emplace(entry.name());
        const bool is_vector = entry.name() == "grad" || entry.name() == "vector";
        EXPECT_NO_THROW(read_scenario(
            fmt::format(R"toml(grid.size = [8, 8]
definitions = {{ a = "c", b = "2 * c", w = "grad(c)" }}
model.free_energy = "c^2"
fields.c.initial = "0"
fields.g = {{ count = 2, rate = "{}", initial = "{}" }})toml",
                        is_of_start ? "0" : call + (is_vector ? ".x" : ""), is_of_start ? call : "0"),
            "glossary"))
            << call;
    }
    EXPECT_THAT([] { pair({"fields.c.rate=qqqqqqqq(c)"}); },
                testing::ThrowsMessage<InputError>(testing::EndsWith(
                    "The functions are " + listed({of_equations.begin(), of_equations.end()}))));
}

TEST(Explanation, ListsThePassesOfAVaryingMobility) {
    EXPECT_THAT(explanation(double_well({"fields.c.mobility=1 - c^2", "time.scheme=semi-implicit"})),
                AllOf(HasSubstr("∂c/∂t = dx("), HasSubstr("largest("),
                      HasSubstr("inverse FFT of dx(mu(c)); dy(mu(c))"), HasSubstr("Memory")));
}

}  // namespace
}  // namespace spinodal
