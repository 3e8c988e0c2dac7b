#include "engine/run/study/batch_run.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/replay.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/study/batches.hpp"
#include "engine/run/study/coarsening.hpp"
#include "engine/run/study/input_files.hpp"
#include "engine/run/study/run_folder.hpp"
#include "engine/run/study/run_summary.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

constexpr const char* seconds_entry = "folder/seconds";
constexpr const char* exchanges_entry = "folder/exchange_seconds";
/// Whether the run is a replay. A checkpoint from the window may hold a recording too, and just goes on.
constexpr const char* replay_entry = "folder/is_replay";
constexpr const char* stopped_before_start =
    "Stopped before the start. Any earlier results are as they were.";

void require_end(const Scenario& scenario, double now) {
    if ((scenario.end || scenario.stop.empty()) && end_of(scenario) < now)
        throw InputError(
            fmt::format("time.end is {}, but the checkpoint is at t = {} already.", end_of(scenario), now));
}

std::string energy_text(const char* before, const Sample& sample, int digits) {
    return std::isnan(sample.energy) ? "" : fmt::format("{}F = {:.{}g}", before, sample.energy, digits);
}

class BatchRun {
public:
    BatchRun(const fs::path& path, const Communicator& communicator, const Observer& observer)
        : path_(path), communicator_(communicator), observer_(observer), folder_(path, communicator) {}

    bool start(const std::shared_ptr<Context>& context, const Scenario& scenario, bool overwrite) {
        const std::vector<fs::path> earlier = earlier_results(scenario, overwrite);
        // So that a kill during the build can be resumed. A communicator could not take it back where another
        // rank fails.
        const bool is_noted = earlier.empty() && !communicator_.is_distributed();
        if (is_noted) folder_.write_scenario(scenario);
        try {
            const auto leaving = observer_.leave_on_stop(is_noted ? stop_text(0) : stopped_before_start);
            simulation_ = std::make_unique<Simulation>(context, scenario);
        } catch (const std::exception&) {
            if (is_noted) fs::remove(path_ / "scenario.toml");
            throw;
        }
        return run_from_start(context);
    }

    bool replay(const std::shared_ptr<Context>& context, const fs::path& file,
                const std::vector<std::string>& overrides, bool overwrite) {
        Scenario last;
        {
            const Checkpoint checkpoint = read_checkpoint(file);
            last = overridden(checkpoint.snapshot->scenario, overrides);
            replay_.emplace(checkpoint.snapshot->recording(), Journal(), overrides);
        }
        earlier_results(last, overwrite);
        {
            const auto leaving = observer_.leave_on_stop(stopped_before_start);
            simulation_ = replay_->start(context, last);
        }
        return run_from_start(context);
    }

    /// `overwrite` is only for a checkpoint from elsewhere.
    bool resume(const std::shared_ptr<Context>& context, const fs::path& file,
                const std::vector<std::string>& overrides, std::optional<bool> overwrite = {}) {
        Checkpoint checkpoint = read_checkpoint(file, communicator_);
        Snapshot& snapshot = *checkpoint.snapshot;
        const Scenario before = snapshot.scenario;
        const Scenario wanted = overridden(before, overrides);
        if (snapshot.saved.numbers.erase(replay_entry) > 0 && snapshot.replayed) {
            replay_.emplace(*snapshot.replayed, snapshot.events, overrides);
        } else {
            require_end(wanted, snapshot.time);
        }
        if (overwrite) earlier_results(wanted, *overwrite);
        snapshot.scenario.backend = wanted.backend;
        snapshot.scenario.precision = wanted.precision;
        refuse_other_run(snapshot.scenario, wanted);
        if (const auto seconds = snapshot.saved.numbers[seconds_entry]; seconds.size() == 2)
            std::tie(stepping_, earlier_wall_) = std::pair(seconds[0], seconds[1]);
        if (const auto seconds = snapshot.saved.numbers.extract(exchanges_entry);
            seconds && seconds.mapped().size() == 2)
            exchanging_ = {seconds.mapped()[0], seconds.mapped()[1]};
        if (const std::string& device = snapshot.saved.texts["solver/device"];
            device != context->device().name)
            observer_.message(
                fmt::format("The checkpoint is from {}, so the round-off differs from here on.", device));

        build_from(context, snapshot, wanted, overwrite ? stopped_before_start : stop_text(snapshot.time));
        rows_.restore(snapshot);
        const bool altered = std::ranges::any_of(differences(before, wanted), [](const Difference& change) {
            return change.effect >= Effect::live;
        });
        if (overwrite) folder_.clear(wanted);
        if (!overwrite && communicator_.leads() && file.filename() != checkpoint_name)
            fs::rename(file, path_ / checkpoint_name);
        folder_.start(simulation_->resolved(), checkpoint);
        checkpoint = {};
        if (altered) {
            rows_.restart(simulation_->clock());
            folder_.add_row(*rows_.record(*simulation_, change_text(before, wanted)));
        }
        if (overwrite || altered || (!overrides.empty() && !is_large())) folder_.add_checkpoint(keep());
        return run(context);
    }

private:
    bool run_from_start(const std::shared_ptr<Context>& context) {
        folder_.start(simulation_->resolved());
        record();
        Scenario scenario = simulation_->scenario();
        // Without files or events, its scenario.toml is as good as a checkpoint at the start.
        const bool is_cheap = !is_large() && context->shared_launches() == nullptr;
        if (is_cheap || replay_ || communicator_.is_distributed() || !file_sources(scenario).empty())
            folder_.add_checkpoint(keep());
        return run(context);
    }

    /// Whether a checkpoint takes a noticeable time.
    bool is_large() const { return simulation_->bytes_to_keep() > 32 << 20; }

    double end() const {
        return replay_ ? replay_->recording().time : simulation_->scenario().end.value_or(INFINITY);
    }
    bool is_done() const { return replay_ ? replay_->is_over(simulation_->clock()) : simulation_->at_end(); }

    void apply_event(const std::shared_ptr<Context>& context) {
        simulation_->check();
        record();
        Replay::Outcome outcome =
            replay_->apply_next(*simulation_, context, Scenario(simulation_->scenario()));
        if (outcome.successor) simulation_ = std::move(outcome.successor);
        if (outcome.change.empty()) return;
        rows_.restart(simulation_->clock());
        Row row = *rows_.record(*simulation_, outcome.change);
        folder_.follow(simulation_->resolved());
        folder_.add_row(std::move(row));
    }

    std::vector<fs::path> earlier_results(const Scenario& scenario, bool overwrite) const {
        std::vector<fs::path> earlier = folder_.results(scenario);
        InputFiles().add_named_by(scenario).require_none_of(earlier);
        if (overwrite || earlier.empty()) return earlier;
        throw InputError(
            fmt::format("{} already holds results ({}). Choose another folder, add --overwrite, or carry "
                        "on with `spinodal resume`.",
                        path_.string(), earlier.front().filename().string()));
    }

    std::string stop_text(double time) const {
        return fmt::format("Stopped at t = {:g}. `spinodal resume {}{}` carries on.", time, path_.string(),
                           communicator_.is_distributed() ? " --distributed" : "");
    }

    void build_from(const std::shared_ptr<Context>& context, const Snapshot& snapshot, const Scenario& wanted,
                    const std::string& if_stopped) {
        const auto leaving = observer_.leave_on_stop(if_stopped);
        simulation_ = std::make_unique<Simulation>(context, snapshot);
        carry_over(simulation_, context, wanted);
    }

    static void refuse_other_run(const Scenario& before, const Scenario& after) {
        const std::vector<Difference> changes = differences(before, after);
        const auto culprit = std::ranges::max_element(changes, {}, &Difference::effect);
        if (culprit == changes.end() || (culprit->effect < Effect::rebuild && !is_other_run(before, after)))
            return;
        throw InputError(
            fmt::format("--set {}: resume cannot change this. Start a new run from the last field, with "
                        "initial = {{ file = ... }}, or open the checkpoint in the window.",
                        culprit->path));
    }

    bool run(const std::shared_ptr<Context>& context) {
        const Scenario resolved = simulation_->resolved();
        announce(resolved);
        tell_warning();
        WorkGauge gauge(simulation_->clock().time(), end());
        const Stopwatch running;
        Stopwatch reported;
        Stopwatch kept;
        std::string blow_up;
        while (!is_done() && blow_up.empty()) {
            const auto [stops, keeps, reports] =
                on_any_rank({observer_.stop.stop_requested(),
                             kept.seconds() >= *resolved.checkpoint_seconds && !folder_.is_behind(),
                             reported.seconds() >= 0.1});
            if (stops) break;
            const bool has_event = replay_ && replay_->is_due(simulation_->clock());
            blow_up = has_event ? guarded([&] { apply_event(context); }) : advance(keeps);
            if (keeps && blow_up.empty()) {
                folder_.add_checkpoint(keep());
                kept = {};
            }
            if (!reports) continue;
            reported = {};
            const double time = simulation_->clock().time();
            observer_.progress(
                {gauge.share(running.seconds(), time),
                 fmt::format("t = {:g}{}{}", time, std::isinf(end()) ? "" : fmt::format(" of {:g}", end()),
                             energy_text(", ", simulation_->sample(), 6)),
                 simulation_->is_adaptive()});
        }
        if (blow_up.empty()) blow_up = guarded([&] { simulation_->check(); });
        return finish(blow_up);
    }

    /// What depends on a clock or a signal must be agreed, or the ranks would fall out of step.
    std::array<bool, 3> on_any_rank(const std::array<bool, 3>& own) const {
        const std::vector<double> counts = communicator_.summed({own.begin(), own.end()});
        return {counts[0] > 0, counts[1] > 0, counts[2] > 0};
    }

    /// One batch. Returns the message of a blow-up.
    std::string advance(bool checked) {
        const Stopwatch watch;
        const Communicator::Seconds before = communicator_.seconds();
        bool row_due = false;
        std::string blow_up = guarded([&] {
            row_due = batches_.advance(rows_, *simulation_,
                                       replay_ ? replay_->steps_allowed(*simulation_) : Batches::longest);
            if (checked) simulation_->check();
        });
        stepping_ += watch.seconds();
        exchanging_.mpi += communicator_.seconds().mpi - before.mpi;
        exchanging_.copies += communicator_.seconds().copies - before.copies;
        if (row_due) record();
        tell_warning();
        return blow_up.empty() ? guarded([&] { add_slots_if_short(); }) : blow_up;
    }

    void add_slots_if_short() {
        std::unique_ptr<Simulation> roomier = simulation_->with_more_slots();
        if (!roomier) return;
        simulation_ = std::move(roomier);
        folder_.follow(simulation_->resolved());
    }

    void tell_warning() {
        for (const std::string& warning : new_warnings(*simulation_, told_warning_))
            observer_.message("Warning: " + warning);
    }

    static std::string guarded(const std::function<void()>& work) {
        try {
            work();
            return {};
        } catch (const BlowUp& error) {
            return error.what();
        }
    }

    void record() {
        std::optional<Row> row = rows_.record(*simulation_);
        if (!row) return;
        folder_.add_row(std::move(*row));
        if (simulation_->at_output_time())
            folder_.add_output(simulation_->fields().read_exactly(), simulation_->read_outputs());
    }

    std::shared_ptr<Snapshot> keep() {
        std::shared_ptr<Snapshot> snapshot = rows_.keep(*simulation_, true);
        snapshot->saved.numbers[seconds_entry] = {stepping_, earlier_wall_ + wall_.seconds()};
        snapshot->saved.numbers[exchanges_entry] = {exchanging_.mpi, exchanging_.copies};
        if (replay_ && !is_done()) {
            snapshot->replayed = replay_->recording();
            snapshot->saved.numbers[replay_entry] = {1};
        }
        return snapshot;
    }

    void announce(const Scenario& resolved) const {
        tell_notices(simulation_->pipeline().context(), observer_);
        observer_.message(methods_text(*simulation_));
        if (!resolved.output_times.empty() && resolved.output_times.back() > end())
            observer_.message(fmt::format("Output times after the end, t = {:g}, are not reached.", end()));
    }

    bool finish(const std::string& blow_up) {
        const Sample& sample = simulation_->sample();
        const bool is_stopped = blow_up.empty() && !is_done();
        if (!is_stopped) record();
        folder_.leave_fields(keep(), sample.fields);
        if (is_stopped) {
            observer_.message(stop_text(sample.time));
            return false;
        }
        folder_.finish(
            summary_of(*simulation_, {earlier_wall_ + wall_.seconds(), stepping_, exchanging_}, blow_up));
        if (!blow_up.empty())
            throw BlowUp(fmt::format("{} The results up to there are in {}.", blow_up, path_.string()));
        if (!simulation_->scenario().fit.empty()) {
            for (const std::string& line : Coarsening(simulation_->scenario(), folder_.rows()).lines())
                observer_.message(line);
        }
        observer_.message(fmt::format("Reached t = {:g} in {} steps and {:.3g} s{}. The results are in {}.",
                                      sample.time, sample.step, stepping_, energy_text("; ", sample, 10),
                                      path_.string()));
        return true;
    }

    Stopwatch wall_;
    fs::path path_;
    Communicator communicator_;
    const Observer& observer_;
    RunFolder folder_;
    std::unique_ptr<Simulation> simulation_;
    RowSchedule rows_;
    std::optional<Replay> replay_;
    Batches batches_;
    double stepping_ = 0;
    Communicator::Seconds exchanging_;  ///< A part of that.
    double earlier_wall_ = 0;
    std::string told_warning_;
};

void require_other_folder(const fs::path& folder, const fs::path& checkpoint) {
    std::error_code is_new;
    if (equivalent(run_folder_of(weakly_canonical(checkpoint)).value_or(checkpoint), folder, is_new))
        throw InputError(fmt::format("{0} is this run's own folder. `spinodal resume {0}` carries on in it.",
                                     folder.string()));
}

}  // namespace

double end_of(const Scenario& scenario) {
    if (!scenario.end && !equations_of(scenario).is_steady())
        throw InputError("time.end is missing. Give it in [time], or add --set time.end=100");
    return scenario.end.value_or(0);
}

bool run_into(const fs::path& folder, const std::shared_ptr<Context>& context, const Scenario& scenario,
              bool overwrite, const Observer& observer) {
    Scenario ending = scenario;
    if (scenario.stop.empty()) ending.end = end_of(scenario);
    return BatchRun(folder, context->communicator(), observer).start(context, ending, overwrite);
}

bool continue_into(const fs::path& folder, const std::shared_ptr<Context>& context,
                   const fs::path& checkpoint, const std::vector<std::string>& overrides, bool overwrite,
                   const Observer& observer) {
    require_other_folder(folder, checkpoint);
    return BatchRun(folder, context->communicator(), observer)
        .resume(context, checkpoint, overrides, overwrite);
}

bool replay_into(const fs::path& folder, const std::shared_ptr<Context>& context, const fs::path& checkpoint,
                 const std::vector<std::string>& overrides, bool overwrite, const Observer& observer) {
    require_other_folder(folder, checkpoint);
    return BatchRun(folder, context->communicator(), observer)
        .replay(context, checkpoint, overrides, overwrite);
}

bool resume_in(const fs::path& place, const std::shared_ptr<Context>& context,
               const std::vector<std::string>& overrides, const Observer& observer) {
    if (const std::optional<fs::path> own = run_folder_of(place))
        return BatchRun(*own, context->communicator(), observer)
            .resume(context, is_directory(place) ? place / checkpoint_name : place, overrides);
    if (is_checkpoint(place) && exists(place))
        throw InputError(fmt::format(
            "{0} has no folder of its own. `spinodal run {0} --out DIR` carries on in one.", place.string()));
    // A scenario that no run has left there is the user's own, which a run would replace.
    if (fs::exists(place / "summary.json") || !fs::exists(place / "scenario.toml") ||
        !fs::exists(place / FolderLock::file_name)) {
        throw InputError(fmt::format(
            "{} is no folder with a {}, so there is nothing to resume. Start with `spinodal run`.",
            place.string(), checkpoint_name));
    }
    return run_into(place, context,
                    load_scenario((place / "scenario.toml").string(), overrides, {}, context->communicator()),
                    true, observer);
}

}  // namespace spinodal
