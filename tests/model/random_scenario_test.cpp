#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/model/reading/completion.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/writer.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

/// Gives a key a random value of its type, without going through any text.
class Scrambler {
public:
    Scrambler(Dice& dice, const Key& key) : dice_(dice), key_(key) {}

    void operator()(double& slot) const {
        const double size =
            dice_.any({dice_.between(0, 1), dice_.magnitude(1e-300, 1e300), 0.1 + 0.2, 1e16, 0x1p63, 7.0});
        slot = std::clamp(key_.bounds.least < 0 && dice_.chance() ? -size : size, key_.bounds.least,
                          key_.bounds.most);
    }
    void operator()(std::optional<double>& slot) const {
        dice_.chance(0.2) ? slot.reset() : (*this)(slot.emplace());
        if (slot && key_.path.ends_with(".count")) slot = 1 + dice_.below(3);  // Many take long to read.
    }
    void operator()(std::int64_t& slot) const {
        if (key_.path != "format")
            slot = key_.path == "time.seed" ? INT64_MAX - dice_.below(1000) : 1 + dice_.below(1000);
    }
    void operator()(std::string& slot) const {
        slot = !key_.choices.empty() ? key_.choices[dice_.below(key_.choices.size())]
               : key_.formula        ? dice_.any({"1", "1.0", "0", "1e-3", "0.25", " 1 /\n2", "cos(pi)^2"})
                                     : text();
        if (key_.path == "view.vectors") slot = "vector(" + slot + ", 1)";
    }
    void operator()(Formulas& slot) const {
        if (slot.list.empty() && slot.table.empty()) (*this)(slot.formula);
        (*this)(slot.list);
        for (Definition& entry : slot.table) (*this)(entry.formula);
    }
    void operator()(Wall& slot) const {
        slot.parts.resize(1 + dice_.below(2));
        for (Wall::Part& part : slot.parts) {
            part.kind = static_cast<Wall::Kind>(dice_.below(Wall::kinds.size()));
            (*this)(part.formula);
            if (slot.parts.size() > 1) (*this)(part.where);
        }
    }
    void operator()(bool& slot) const { slot = dice_.chance(); }
    void operator()(std::vector<Drawing>& slot) const {
        const bool is_panel = key_.path == "figure.panels";
        slot = {{.show = "c", .colormap = "magma", .range = {-dice_.magnitude(1e-9, 1e9), 0.1 + 0.2}}};
        if (is_panel)
            slot.insert(slot.end(), {{.show = "field"},
                                     {.show = "energy", .x = {1, 7}, .y_scale = "log"},
                                     {.show = "c", .times = {0, 0.5}, .blocky = true}});
    }
    void operator()(std::vector<Suggestion>& slot) const {
        slot = {{"Try " + text(), {"time.end=2"}, dice_.chance()}};
    }
    void operator()(Table& slot) const { (*this)(slot.entries); }
    void operator()(Source& slot) const { (*this)(slot.formula); }
    void operator()(Parameter& slot) const {
        (*this)(slot.min);
        (*this)(slot.max);
        slot.help = text();
        if (slot.schedule.empty()) (*this)(slot.value);
    }
    void operator()(std::vector<std::string>& slot) const {
        if (key_.path == "presentation.sliders")
            slot = {"mean"};
        else
            for (std::string& item : slot) (*this)(item);
    }
    template <typename Item>
    void operator()(std::vector<Item>& slot) const {
        for (Item& item : slot) (*this)(item);
    }

private:
    std::string text() const {
        std::string all;
        for (int i = dice_.below(6); i > 0; --i) {
            all += dice_.any<std::string>({"\"",     "'''",    "\\",     "\n",     "\r\n", "\t",   {'\0'},
                                           "\x7f",   "\u0085", "\u2028", "\ufeff", "é",    "🙂", "# ",
                                           "[grid]", "=",      "1",      "true",   "{}",   " "});
        }
        return all;
    }

    Dice& dice_;
    const Key& key_;
};

TEST(RandomScenarios, AreTheSameOnceSavedAndLoaded) {
    Dice dice;
    std::set<std::string> changed;
    // No preset has walls along z.
    std::vector<Scenario> starts(
        8, double_well({"grid.size=[8,8,8]", "grid.length=[8,8,8]", "grid.boundary=no-flux"}));
    starts.push_back(double_well(
        {"fields.c.count=200", "fields.c.order=0", "fields.c.bounds=[0, 1]", "model.free_energy=sum(c^2)"}));
    starts.push_back(double_well({"fields.c.count=2", "model.free_energy=sum(c^2)"}));
    starts.push_back(double_well({"fields.c.rate=1", "fields.c.bounds=[0, 1]"}));
    starts.push_back(double_well({"grid.mask=x - 3", "elasticity.c11=3", "elasticity.c12=1",
                                  "elasticity.c44=1", "elasticity.pressure=1"}));
    // Few have a load.
    for (const char* load : {"elasticity.strain=[0, 0, 0]", "elasticity.stress=[0, 0, 0]"})
        starts.push_back(double_well(
            {"fields.c.misfit=0.01", "elasticity.c11=3", "elasticity.c12=1", "elasticity.c44=1", load}));
    for (const std::string& preset : preset_names()) starts.push_back(load_scenario(preset));
    for (const Scenario& start : starts) {
        const bool takes_each_key = start.title.empty();
        // Saves and loads that scenario with one key changed, unless the change is refused.
        const auto scrambled = [&](Scenario next, int round) -> std::optional<Scenario> {
            const std::vector<Key> keys = keys_of(next);
            const Key& key = keys[takes_each_key ? round % keys.size() : dice.below(keys.size())];
            std::visit([&](auto* slot) { Scrambler{dice, key}(*slot); }, key.slot);
            if (!complaint([&] { complete(next); }).empty()) return std::nullopt;
            changed.insert(key.path);
            EXPECT_EQ(read_scenario(write_scenario(next), "saved.toml"), next) << write_scenario(next);
            return next;
        };
        Scenario scenario = start;
        for (int round = takes_each_key ? 140 : 25; round > 0 && !HasFailure(); --round) {
            if (std::optional<Scenario> next = scrambled(scenario, round)) {
                scenario = std::move(*next);
            } else if (takes_each_key) {
                scrambled(start, round);  // Earlier changes may stand in its way.
            }
        }
    }
    Scenario plain = double_well();  // A random text is never an equation to solve, nor the name of a table.
    for (const Key& key : keys_of(plain))
        EXPECT_TRUE(changed.contains(key.path) || key.path.starts_with("parameters.") ||
                    key.path.ends_with(".solve") || key.path == "elasticity.stiffness")
            << key.path;
}

}  // namespace
}  // namespace spinodal
