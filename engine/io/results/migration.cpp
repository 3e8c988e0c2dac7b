#include "engine/io/results/migration.hpp"

#include <fmt/format.h>

#include "engine/model/physics/wall_conditions.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/model/reading/reader.hpp"

namespace spinodal {
namespace {

/// Format 1 did not say whose history of steps it held, and had fewer numbers in it.
void complete_steps(const Scenario& scenario, SavedValues& saved) {
    auto& numbers = saved.numbers;
    const std::string implicit = "solver/implicit/";
    saved.texts["solver/scheme"] = scenario.scheme != "auto"                  ? scenario.scheme
                                   : numbers.contains(implicit + "order")     ? "bdf3"
                                   : numbers.contains(implicit + "grid_time") ? "dirk2"
                                                                              : "semi-implicit";
    numbers[Snapshot::order] = {scenario.mask.is_set() ? 2.0 : 0.0};
    numbers["solver/evaluations"] = {0};
    numbers["solver/means"].assign(scenario.field_count(), 0);
    for (const std::string name : {"model_time", "grid_time"})
        numbers["solver/" + name] =
            numbers[numbers.contains(implicit + name) ? implicit + name : "solver/clock/dt"];
    numbers[implicit + "part"] = numbers[implicit + "dt"];
    numbers[implicit + "round_off"] = {};
    for (const char* name : {"round_off_step", "round_off_age"}) numbers[implicit + name] = {0};
    for (const char* name : {"last_error", "leeway"}) numbers.try_emplace(implicit + name, std::vector{1.0});
}

/// In a mask, the states of format 1 held the cells inside alone, where its fields are no NaN.
void spread_over_box(const Scenario& scenario, SavedValues& saved) {
    const std::vector<double> fields = widened(saved.arrays.at(Snapshot::fields));
    const std::size_t cells = fields.size() / scenario.field_count();
    for (auto& [name, array] : saved.arrays) {
        if (!name.starts_with("solver/")) continue;
        const std::vector<double> packed = widened(array);
        std::vector<double> spread(fields.size());
        std::size_t next = 0;
        for (std::size_t i = 0; i < spread.size(); ++i) {
            if (!std::isnan(fields[i % cells]) && next++ < packed.size()) spread[i] = packed[next - 1];
        }
        if (next != packed.size()) Archive::loading(saved).refuse(name);
        array = std::move(spread);
    }
}

/// "auto" may have chosen other derivatives when it was saved. Only a dilute phase cannot go on with those.
void keep_derivatives(Snapshot& snapshot) {
    int order = 0;
    Archive::loading(snapshot.saved)(Snapshot::order, order);
    if (order < 0 || order > 8 || order % 2 != 0) Archive::loading(snapshot.saved).refuse(Snapshot::order);
    const EquationSystem system = equations_of(snapshot.scenario);
    if (system.graph.order() != order && !system.is_dilute) snapshot.scenario.name_order(order);
}

}  // namespace

/// In format 1, a mask was a staircase, a wall that said nothing let nothing through, and a solve that is
/// refused today gave 0.
Migration::Migration(std::string_view toml, int format) : format(format) {
    std::map<std::string, std::string> settings;
    for (bool is_refused = format < 2; is_refused;) {
        Scenario scenario;
        try {
            scenario = read_keys(toml);
            for (const auto& [key, value] : settings) set_key(scenario, key, value);
            if (!scenario.mask.formula.empty() && !settings.contains("grid.mask"))
                settings["grid.mask"] = "step(" + scenario.mask.formula + ')';
            for (const auto& [key, source] : file_sources(scenario)) *source = {.formula = "1"};
            complete(scenario);
            is_refused = false;
        } catch (const AmbiguousWall& wall) {
            settings[wall.key()] = "{ flux = 0 }";
        } catch (const KeyError& error) {
            const auto field = std::ranges::find(scenario.fields, error.key(),
                                                 [](const Field& each) { return field_key(each, "solve"); });
            if (field == scenario.fields.end() || !settings.emplace(error.key(), field->name + " = 0").second)
                break;
            fault += fmt::format("{}This run was made with {} = 0, since its equation, {}, {}.",
                                 fault.empty() ? "" : " ", field->name, field->solve, error.problem());
        } catch (const InputError&) {
            break;  // Reading the scenario will say what is wrong.
        }
    }
    for (const auto& [key, value] : settings) overrides.push_back(fmt::format("{}={}", key, value));
}

void Migration::apply(Snapshot& snapshot) const {
    if (format < 2) {
        complete_steps(snapshot.scenario, snapshot.saved);
        if (snapshot.scenario.mask.is_set()) spread_over_box(snapshot.scenario, snapshot.saved);
        // Any other warning that still holds comes again.
        snapshot.saved.texts["solver/warning"] = snapshot.saved.texts["solver/fault"] = fault;
        snapshot.saved.numbers["solver/warned"] = {0};
    }
    keep_derivatives(snapshot);
}

}  // namespace spinodal
