#include "engine/model/reading/compilation.hpp"

#include <list>
#include <mutex>
#include <utility>

#include "engine/model/reading/choice_of_derivatives.hpp"

namespace spinodal {
namespace {

/// A scenario that keeps none of its files alive.
struct ScenarioIdentity {
    explicit ScenarioIdentity(Scenario scenario) : keys(std::move(scenario)) {
        for (const auto& [key, source] : file_sources(keys))
            files.emplace_back(std::exchange(source->contents.bytes, {}));
    }

    bool operator==(const ScenarioIdentity& other) const {
        const auto locked = [](const std::weak_ptr<const std::string>& file) { return file.lock(); };
        return keys == other.keys && std::ranges::equal(files, other.files, {}, locked, locked);
    }

    Scenario keys;
    std::vector<std::weak_ptr<const std::string>> files;
};

/// The systems of the few scenarios that were last asked for.
class LatestSystems {
public:
    std::shared_ptr<const EquationSystem> find(const ScenarioIdentity& identity) {
        const std::scoped_lock lock(mutex_);
        const auto entry = std::ranges::find(entries_, identity, &Entry::first);
        if (entry == entries_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, entry);
        return entry->second;
    }

    void add(const ScenarioIdentity& identity, const std::shared_ptr<const EquationSystem>& system) {
        // A change in the window asks for the scenarios before and after it, each as typed and as resolved.
        constexpr std::size_t most_kept = 6;
        const std::scoped_lock lock(mutex_);
        entries_.emplace_front(identity, system);
        if (entries_.size() > most_kept) entries_.pop_back();
    }

private:
    using Entry = std::pair<ScenarioIdentity, std::shared_ptr<const EquationSystem>>;

    std::mutex mutex_;
    std::list<Entry> entries_;
};

}  // namespace

EquationSystem equations_of(const Scenario& scenario) {
    // The runs of an ensemble would push each other's out of a common list.
    static LatestSystems of_all_threads;
    thread_local LatestSystems own;
    const ScenarioIdentity identity(scenario);
    std::shared_ptr<const EquationSystem> system = own.find(identity);
    if (system) return *system;
    system = of_all_threads.find(identity);
    if (!system) {
        system = std::make_shared<const EquationSystem>(with_chosen_derivatives(scenario));
        of_all_threads.add(identity, system);
    }
    own.add(identity, system);
    return *system;
}

bool start_differs(const Scenario& before, const Scenario& after) {
    if (before == after) return false;
    if (before.seed != after.seed || !carries_over(before, after)) return true;
    const std::vector<std::string> names = before.field_names();
    const EquationSystem earlier = equations_of(before);
    const EquationSystem model = equations_of(after);
    const int shared = std::min(before.value_count(), after.value_count());
    for (int field = 0; field < model.field_count(); ++field) {
        const RunField now = after.run_fields()[field];
        const auto was = std::ranges::find(names, now.name) - names.begin();
        if (was == std::ssize(names)) continue;  // A slot that a sparse family has gained.
        const Source& source = now.table->initial;
        const Source& former = before.run_fields()[was].table->initial;
        if (source != former && !(source.file.empty() && former.file.empty())) return true;
        const std::vector<Node>& nodes = model.fields[field].initial.formula.nodes();
        // A new parameter renumbers the symbols after it.
        const auto alike = [&](const Node& a, const Node& b) {
            const int renumbered = EquationSystem::coordinates + shared;
            return a.op == b.op && a.value == b.value &&
                   std::min(a.symbol, renumbered) == std::min(b.symbol, renumbered);
        };
        if (!std::ranges::equal(nodes, earlier.fields[was].initial.formula.nodes(), alike)) return true;
        for (int i = 0; i < shared; ++i) {
            if (earlier.parameters[i] != model.parameters[i] &&
                model.fields[field].initial.formula.uses(EquationSystem::coordinates + i) &&
                model.mean_shift_per_unit(field, i) == 0) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace spinodal
