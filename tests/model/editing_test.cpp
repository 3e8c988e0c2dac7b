#include <gmock/gmock.h>

#include "engine/model/editing/document.hpp"
#include "engine/model/editing/model_lines.hpp"
#include "engine/model/editing/rate_formula.hpp"
#include "engine/model/editing/terms.hpp"
#include "engine/model/equations/small_waves.hpp"
#include "engine/model/formula/syntax.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/presets.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string after(const std::string& text, const Edits& edits) {
    const Scenario changed = edited(read_scenario(text, "before"), edits);
    std::string updated = updated_text(text, changed, {});
    EXPECT_EQ(read_scenario(updated, "after"), changed) << updated;
    return updated;
}

constexpr const char* notes = R"toml(# For Tuesday's lecture
[fields.c]
initial = 'a * noise()'   # small, "#" and all
kT = 0.1 # warm

[model]
free_energy = """c^4 -
  c^2"""

[parameters]
a   = 1e-1  # [amplitude]
[grid]
size = [
  8,  # x
  8]
# The end)toml";

TEST(Document, ChangesOnlyWhatWasEdited) {
    EXPECT_EQ(after(notes, {}), notes);
    EXPECT_EQ(after(notes, {{"parameters.a", "2"},
                            {"parameters.b", "3"},
                            {"fields.c.source", "-b * c"},
                            {"model.free_energy", "c^6"},
                            {"time.end", "5"}}),
              R"toml(# For Tuesday's lecture
[fields.c]
initial = 'a * noise()'   # small, "#" and all
kT = 0.1 # warm
source = "-b * c"

[model]
free_energy = "c^6"

[parameters]
a   = 2  # [amplitude]
b = 3
[grid]
size = [
  8,  # x
  8]
# The end

[time]
end = 5
)toml");
}

TEST(Document, StatesADefaultThatNoLongerHolds) {
    EXPECT_THAT(after(notes, {{"grid.size", "[16, 16]"}}),
                HasSubstr("size = [16, 16]\nlength = [8, 8]\n# The end"));
}

TEST(Document, KeepsCommentsInEveryWayOfWritingToml) {
    const std::string dotted =
        "\xef\xbb\xbf# one\r\ngrid = { size = [8, 8] } # two\r\nmodel.free_energy = 'k * c^4'\r\n"
        "fields.c.initial = 0\r\n\r\n[parameters.k] # three\r\nvalue = 1\r\nmax = "
        "4\r\n[flow]\r\n[measures]\r\n\"é\" = 'c' # four\r\n";
    for (const Edits& edits : std::vector<Edits>{{{"grid.length", "[4, 4]"}},
                                                 {{"parameters.k", "2"}, {"parameters.j", "2"}},
                                                 {{"fields.c.kappa", "2"}, {"title", "New"}},
                                                 {{"fields.d.initial", "1"}},
                                                 {{"flow.viscosity", ""}, {"measures.é", ""}}}) {
        const std::string updated = after(dotted, edits);
        EXPECT_THAT(updated, testing::ContainsRegex("# one.*# two.*# three.*# four"));
        EXPECT_THAT(updated, HasSubstr("'k * c^4'\r\n"));
    }
}

TEST(Terms, EachComesAndGoesInEveryPresetOrSaysWhyNot) {
    int added = 0;
    for (const char* name :
         {"spinodal", "spinodal-1d", "spinodal-3d", "gray-scott", "polymer-blend", "porous", "pfhub-5a",
          "pfhub-6a", "grain-growth", "elastic", "viscous-coarsening"}) {
        const std::string text = "# Mine\n" + preset_text(name);
        const Scenario preset = read_scenario(text, name);
        std::vector<Term> terms = missing_terms(preset);
        if (!preset.fields.empty())
            std::ranges::move(missing_terms(preset, preset.fields[0], {0.1, 0.9}), std::back_inserter(terms));
        for (const Term& term : terms) {
            SCOPED_TRACE(name + (' ' + term.name));
            if (const std::string refusal = complaint([&] { edited(preset, term.edits); });
                !refusal.empty()) {
                EXPECT_STRNE(name, "spinodal");
                EXPECT_THAT(refusal, testing::Not(HasSubstr("column")));
                continue;
            }
            EXPECT_THAT(after(text, term.edits), testing::StartsWith("# Mine\ntitle"));
            ++added;
        }
    }
    EXPECT_GT(added, 100);

    const Scenario plain = double_well();
    for (const Term& term : missing_terms(plain, plain.fields[0], {-1, 1})) {
        const Scenario with = edited(plain, term.edits);
        for (const ModelLine& line : equation_lines(with)) {
            if (line.removal.empty()) continue;
            Scenario back = without(with, line.removal);
            back.boundary = plain.boundary;
            EXPECT_EQ(back, plain) << term.name << ' ' << line.removal;
        }
    }
}

TEST(ModelLines, OfEveryPresetAreFormulas) {
    for (const std::string& name : preset_names()) {
        const Scenario preset = load_scenario(name);
        EXPECT_EQ(updated_text(preset_text(name), preset, {}), preset_text(name));
        for (const auto& lines : {equation_lines(preset), run_lines(preset)}) {
            for (const ModelLine& line : lines)
                EXPECT_TRUE(syntax_of(line.right)) << name << ": " << line.right;
        }
    }
}

TEST(RateFormula, IsTheSameEquationAsTheKeys) {
    for (const Overrides& keys :
         std::vector<Overrides>{{},
                                {"fields.c.order=0", "fields.c.source=-c + 1"},
                                {"fields.c.order=0.5", "fields.c.mobility=1 + quench"},
                                {"fields.c.mobility=2 - c^2", "fields.c.kT=0.1"},
                                {"fields.c.mobility=[2, 3]", "fields.c.kappa=3"}}) {
        const Scenario shorthand = double_well(keys);
        const Scenario typed =
            edited(shorthand, {{"fields.c.rate", rate_formula(shorthand, shorthand.fields[0])}});
        const auto growth = [](const Scenario& scenario) {
            SmallWaves waves{equations_of(scenario)};
            waves.set_state(std::array{0.3}, 0);
            waves.set_wave(0.7, {0.6, 0.8, 0});
            return waves.jacobian()[0][0].real();
        };
        EXPECT_NEAR(growth(typed), growth(shorthand), 1e-12) << typed.fields[0].rate;
        EXPECT_EQ(equations_of(typed).is_noisy(), equations_of(shorthand).is_noisy());
    }
}

TEST(Views, AreAllThatHasAValueAtEachPoint) {
    const Overrides keys{"definitions.flux=-grad(mu(c))", "definitions.seed=noise()", "fields.c.initial=seed",
                         "measures.power=dot(flux, flux)"};
    const Scenario scenario = double_well(keys);
    EXPECT_THAT(views_of(scenario).quantities,
                ElementsAre("field", "potential", "composite", "flux.x", "flux.y", "power"));
    EXPECT_THAT(views_of(scenario).vectors, ElementsAre("flux", "grad(c)"));
    for (const auto& [key, text, cause] : {std::tuple("view.show", "seed", "flux.x"),
                                           {"view.beside", "['d']", "c, field"},
                                           {"view.beside", "['c', 'c', 'c', 'c']", "at most 3"},
                                           {"view.vectors", "c", "a vector belongs here"},
                                           {"view.contours", "1.5", "whole"}}) {
        EXPECT_THAT(complaint([&, edit = Edits{{key, text}}] { edited(scenario, edit); }),
                    AllOf(HasSubstr(key), HasSubstr(cause)));
    }
    const Scenario shown = edited(
        scenario, {{"view.show", "flux.x"}, {"view.beside", "['power', 'c']"}, {"view.vectors", "flux"}});
    const Scenario lost = edited(shown, {{"measures.power", ""}, {"definitions.flux", ""}});
    EXPECT_EQ(lost.show, "field");
    EXPECT_THAT(lost.beside, ElementsAre("c"));
    EXPECT_EQ(lost.vectors, "");
}

}  // namespace
}  // namespace spinodal
