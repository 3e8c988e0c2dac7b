#include "engine/run/study/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/device/compute/failure.hpp"
#include "engine/device/fft/pipeline.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/study/batch_run.hpp"
#include "engine/run/study/run_folder.hpp"
#include "engine/run/study/side_by_side.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/folder_lock.hpp"
#include "engine/support/text/digest.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

/// Empty where there is no such file.
Json read_json(const fs::path& path) {
    std::ifstream file(path);
    Json read = Json::parse(file, nullptr, false);
    return read.is_object() ? read : Json::object();
}

/// Empty where it has none, as a file that was edited may not.
std::string text_in(const Json& object, const std::string& key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

/// All that the results depend on, but for the seed. A file counts by its contents, wherever it lies.
Json settings_of(Scenario scenario, const Device& device) {
    scenario.precision = name_of(precision_of(scenario, device));
    for (const auto& [key, source] : file_sources(scenario))
        source->file = digest_of(*source->contents.bytes);
    Json settings;
    for (const Key& key : keys_of(scenario)) {
        const bool counts =
            (key.effect != Effect::none || key.path == "analysis.bulk_energy") && key.path != "time.seed";
        if (counts && !key_text(key).empty()) settings[key.path] = key_text(key);
    }
    return settings;
}

std::string first_difference(const Json& noted, const Json& wanted) {
    for (const Json* side : {&noted, &wanted}) {
        for (const auto& entry : side->items()) {
            if (text_in(noted, entry.key()) != text_in(wanted, entry.key())) return entry.key();
        }
    }
    return {};
}

Json tuned(const std::shared_ptr<Context>& context, Scenario scenario, const Observer& observer) {
    try {
        const auto leaving = observer.leave_on_stop(sweep_stop_text);
        const Recipe recipe = pipeline_for(context, scenario)->recipe();
        scenario.backend = recipe.backend;
        scenario.tuning = recipe.tuning();
    } catch (const InputError&) {  // Its runs will fail, and say why.
    }
    return {{"backend", scenario.backend}, {"tuning", scenario.tuning}};
}

/// The entry of each point in plan.json, which holds its back end and tuning.
std::vector<Json> agree(const fs::path& folder, const SweepPlan& plan,
                        const std::shared_ptr<Context>& context, const Observer& observer) {
    const FolderLock lock(folder, FolderLock::Mode::wait);
    Json noted = read_json(folder / "plan.json");
    if (noted.empty() && fs::exists(folder / "energy.csv"))
        throw InputError(folder.string() + " already holds the results of a run. Choose another folder.");
    std::map<std::string, Json> choices;
    std::vector<Json> entries(plan.points().size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto& [values, name, scenario, error] = plan.points()[i];
        if (!scenario) continue;
        const std::string entry = name.empty() ? "all" : name;
        const Json settings = settings_of(*scenario, context->device());
        if (!noted.contains(entry)) {
            const Grid grid = grid_of(*scenario);
            Json& choice = choices[fmt::format("{} {} {} {} {}", grid.size_text(), fmt::join(grid.wall, ""),
                                               scenario->precision, scenario->backend, scenario->tuning)];
            if (choice.empty()) choice = tuned(context, *scenario, observer);
            choice["settings"] = settings;
            noted[entry] = choice;
        }
        Json own = noted[entry].is_object() ? noted[entry] : Json::object();
        if (const std::string key = first_difference(own["settings"], settings); !key.empty()) {
            throw InputError(fmt::format(
                "{} already holds a sweep with another {}. Choose another folder, or add --overwrite.",
                folder.string(), key));
        }
        entries[i] = own;
    }
    write_text(folder / "plan.json", json_text(noted));
    return entries;
}

/// The largest of its points decides.
SideBySide side_by_side_for(const SweepPlan& plan, const Shard& shard,
                            const std::shared_ptr<Context>& context) {
    const auto values_of = [](const SweepPlan::Point& point) {
        return point.scenario ? grid_of(*point.scenario).cells() * point.scenario->field_count() : 0;
    };
    const std::optional<Scenario>& largest = std::ranges::max_element(plan.points(), {}, values_of)->scenario;
    try {
        if (largest) return {context, *largest, plan.runs().size() / shard.count};
    } catch (const InputError&) {  // Its runs will fail, and say why.
    }
    return SideBySide(context);
}

/// Lets the threads of a sweep speak to its observer one at a time, and adds up their progress.
class SweepReporter {
public:
    SweepReporter(const Observer& observer, std::size_t runs) : observer_(observer), shares_(runs) {}

    void message(const std::string& text) {
        const std::lock_guard lock(mutex_);
        observer_.message(text);
    }

    void progress(std::size_t run, const Progress& part) {
        const std::lock_guard lock(mutex_);
        done_ += part.share - std::exchange(shares_[run], part.share);
        latest_ = std::max(latest_, run);
        if (run > 0 && reported_.seconds() < 0.1) return;
        reported_ = {};
        observer_.progress({done_ / static_cast<double>(shares_.size()),
                            fmt::format("run {} of {}, {}", latest_ + 1, shares_.size(), part.text)});
    }

private:
    const Observer& observer_;
    std::mutex mutex_;
    std::vector<double> shares_;
    double done_ = 0;
    std::size_t latest_ = 0;
    Stopwatch reported_;
};

/// Without its checkpoint and summary, a run starts afresh.
void forget(const fs::path& folder) {
    const FolderLock lock(folder, FolderLock::Mode::wait);
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (!entry.is_directory() || entry.path().filename().string().find("seed=") == std::string::npos)
            continue;
        remove_checkpoints(entry.path());
        fs::remove(entry.path() / "summary.json");
    }
    fs::remove(folder / "plan.json");
}

}  // namespace

RunStanding RunStanding::in(const fs::path& run_folder) {
    const Json summary = read_json(run_folder / "summary.json");
    return {!summary.empty() && !summary.contains("error"), text_in(summary, "error")};
}

void run_sweep(const fs::path& folder, const SweepPlan& plan, const Shard& shard,
               const std::shared_ptr<Context>& usual, bool overwrite, const Observer& observer) {
    if (overwrite && shard.count > 1)
        throw InputError(
            "--overwrite cannot go with shards, which would erase each other's runs. Remove the folder "
            "first.");
    if (overwrite) forget(folder);
    const SideBySide side_by_side = side_by_side_for(plan, shard, usual);
    const std::shared_ptr<Context>& context = side_by_side.context;
    const std::vector<Json> entries = agree(folder, plan, context, observer);
    std::vector<const SweepPlan::Run*> due;
    std::size_t own = 0;
    for (std::size_t i = 0; i < plan.runs().size(); ++i) {
        own += shard.takes(i) ? 1 : 0;
        if (shard.takes(i) && !RunStanding::in(folder / plan.runs()[i].folder).finished)
            due.push_back(&plan.runs()[i]);
    }
    observer.message(fmt::format(
        "{}{} runs on {}{}", shard.count > 1 ? fmt::format("Shard {}/{}: ", shard.index, shard.count) : "",
        own, context->device().name,
        due.size() < own ? fmt::format(", of which {} are finished and skipped", own - due.size()) : ""));

    SweepReporter reporter(observer, due.size());
    side_by_side.for_each(due.size(), [&](std::size_t i, std::size_t /*thread*/) {
        if (observer.stop.stop_requested()) return;
        const SweepPlan::Run& run = *due[i];
        const SweepPlan::Point& point = plan.points()[run.point];
        const fs::path own_folder = folder / run.folder;
        const auto progress = [&](const Progress& part) { reporter.progress(i, part); };
        const auto message = [&](const std::string& text) {
            if (text.starts_with("Warning")) reporter.message(run.folder + ": " + text);
            if (text.starts_with("Note")) reporter.message(text);
        };
        // Other runs would lose their steps since the last checkpoint.
        const auto leave = [&](const std::string&) {
            if (side_by_side.threads == 1) observer.leave(sweep_stop_text);
        };
        progress({0, run.folder});
        try {
            if (!point.scenario) throw InputError(point.error);
            Scenario scenario = *point.scenario;
            scenario.seed = run.seed;
            scenario.backend = text_in(entries[run.point], "backend");
            scenario.tuning = text_in(entries[run.point], "tuning");
            const bool stopped =
                fs::exists(own_folder / checkpoint_name) && RunStanding::in(own_folder).error.empty();
            const Observer quiet{progress, message, observer.stop, leave};
            if (stopped ? resume_in(own_folder, context, {}, quiet)
                        : run_into(own_folder, context, scenario, true, quiet))
                reporter.message(run.folder + ": finished");
        } catch (const FolderInUse& error) {
            reporter.message(error.what());
        } catch (const std::exception& error) {
            reporter.message(fmt::format("{}: failed. {}", run.folder, explain(error)));
            if (RunStanding::in(own_folder).error.empty()) {
                make_folder(own_folder);
                write_text(own_folder / "summary.json", json_text({{"error", explain(error)}}));
            }
        }
        progress({1, run.folder});
    });
}

}  // namespace spinodal
