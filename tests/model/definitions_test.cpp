// What a name stands for does not depend on where it is used, and the default κ follows the energy.

#include <gmock/gmock.h>

#include <numeric>

#include "engine/model/editing/edits.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/starts/initial.hpp"

namespace spinodal {
namespace {

Scenario of_keys(const std::string& keys) {
    return read_scenario("grid.size = [40]\n" + keys, "test");
}

std::vector<double> start_of(const Scenario& scenario, std::size_t field) {
    std::vector<std::size_t> cells(40);
    std::iota(cells.begin(), cells.end(), 0);
    return sample_initial_field(scenario, field, cells);
}

TEST(RandomDefinitions, HaveOneValueForAllFieldsAndTheNumbersOfTheirFirstUse) {
    const Scenario named = of_keys(R"toml(
        definitions = { r = "normal() + noise()", twice = "2 * r" }
        fields.a = { rate = "0", initial = "r" }
        fields.b = { rate = "0", initial = "0 * noise() + twice / 2" }
        fields.c = { rate = "0", initial = "normal() + noise()" }
        fields.g = { rate = "0", initial = "r", count = 2 })toml");
    const Scenario spelled = of_keys(R"toml(fields.a = { rate = "0", initial = "normal() + noise()" })toml");
    for (const std::size_t field : {0, 1, 3, 4})
        EXPECT_EQ(start_of(named, field), start_of(spelled, 0)) << field;
    EXPECT_NE(start_of(named, 2), start_of(named, 0));
}

TEST(RandomDefinitions, AreSharedWithTheMask) {
    const Scenario scenario = of_keys(R"toml(
        grid.mask = "r"
        definitions.r = "noise()"
        fields.a = { rate = "0", initial = "r" })toml");
    EXPECT_THAT(start_of(scenario, 0), testing::Each(testing::AnyOf(testing::IsNan(), testing::Gt(0))));
}

TEST(RandomDefinitions, ThatSpeakOfAMemberAreEachMembersOwn) {
    const Scenario scenario = of_keys(R"toml(
        definitions = { own = "noise() + 0 * i", kick = "white()", push = "white() + 0 * g" }
        fields.g = { rate = "push", initial = "own", count = 2 }
        fields.h = { rate = "kick", initial = "0", count = 2 }
        fields.u = { rate = "kick", initial = "0" })toml");
    EXPECT_NE(start_of(scenario, 0), start_of(scenario, 1));
    const EquationSystem system = equations_of(scenario);
    EXPECT_NE(system.fields[0].rate, system.fields[1].rate);
    EXPECT_EQ(system.fields[2].rate, system.fields[3].rate);
    EXPECT_EQ(system.fields[2].rate, system.fields[4].rate);
}

std::vector<std::string> kappas_of(const Scenario& scenario) {
    std::vector<std::string> kappas;
    std::ranges::transform(scenario.fields, std::back_inserter(kappas), &Field::kappa);
    return kappas;
}

TEST(DefaultKappa, IsZeroForAFieldWhoseDerivativesAreInTheEnergy) {
    const Scenario scenario = of_keys(R"toml(
        definitions.bend = "lap(b^2)^2"
        model.free_energy = "a * dx(c) + bend + sum(dot(grad(g), grad(g))) + dx(d)^2"
        fields.a.initial = 0
        fields.b.initial = 0
        fields.c.initial = 0
        fields.d = { initial = 0, kappa = 3 }
        fields.g = { initial = 0, count = 2 })toml");
    EXPECT_THAT(kappas_of(scenario), testing::ElementsAre("1", "0", "0", "3", "0"));
    EXPECT_THAT(kappas_of(edited(scenario, {{"model.free_energy", "dx(a)^2 + bend"}})),
                testing::ElementsAre("0", "0", "1", "3", "1"));
}

}  // namespace
}  // namespace spinodal
