#include "ui/watched_run.hpp"

#include "engine/model/scenario/writer.hpp"

namespace spinodal {

const Verification* WatchedRun::verification() const {
    const auto is_alike = [&](const Scenario& other) {
        return std::ranges::all_of(differences(verified_->first, other),
                                   [](const Difference& each) { return each.effect <= Effect::stops; });
    };
    const auto is_of_the_end = [&](std::size_t row) {
        return history_.rows()[row].change.starts_with("time.end ");
    };
    return verified_ && !edited_by_hand_ && is_alike(scenario_) && is_alike(started_with_) &&
                   std::ranges::all_of(history_.changes(), is_of_the_end)
               ? &verified_->second
               : nullptr;
}

bool WatchedRun::has_unsaved_work(double seconds) const {
    const auto matters = [](const Difference& change) { return !change.path.starts_with("view."); };
    return has_unsaved_run(seconds) || text_ != source_.text ||
           (scenario_ != source_.scenario &&
            (std::ranges::any_of(differences(source_.scenario, scenario_), matters) ||
             std::ranges::any_of(differences(scenario_, source_.scenario), matters)));
}

void WatchedRun::set_watch(const Watch& watch) {
    if (watch == watch_) return;
    watch_ = watch;
    engine_.watch(watch);
}

std::function<Checkpoint()> WatchedRun::keep() {
    return
        [known = std::make_shared<const std::vector<Row>>(history_.rows()), answer = engine_.keep().share()] {
            const Checkpoint& latest = answer.get();
            const std::int64_t first =
                latest.rows.empty() ? latest.snapshot->row + 1 : latest.rows.front().number;
            Checkpoint whole{latest.snapshot,
                             {known->begin(), std::ranges::lower_bound(*known, first, {}, &Row::number)}};
            whole.rows.insert(whole.rows.end(), latest.rows.begin(), latest.rows.end());
            return whole;
        };
}

void WatchedRun::send(Request request, const std::string& edited_key) {
    edited_key_ = edited_key;
    request.generation = ++generation_;
    request.scenario = scenario_;
    request.device = device_;
    if (request.restart) restart_generation_ = generation_;
    engine_.request(std::move(request));
}

std::vector<Row> WatchedRun::absorb(Report& report) {
    if (const double seconds = static_cast<double>(since_report_.restart()) / 1000; status_.running) {
        unsaved_seconds_ += seconds;
        running_seconds_ += seconds;
    }
    if (report.restarted) {
        history_.clear();
        recent_.clear();
        started_with_ = report.status.run->scenario;
        if (!report.replayed) {
            edited_by_hand_ = std::exchange(opens_unsaved_, false);
            unsaved_seconds_ = 0;
        }
    }
    std::vector<Row> left;
    if (report.status.run) history_.match_slots(report.status.run->scenario);
    for (Row& row : report.rows) {
        match_slots(row, report.status.run->scenario);
        if (std::vector<Row> cut = history_.cut(row.number); !cut.empty()) left = std::move(cut);
        history_.add(std::move(row));
    }
    was_replayed_ |= report.replayed;
    status_ = std::move(report.status);
    if (!status_.run) return left;

    const Sample& now = status_.run->sample;
    if (!recent_.empty() && recent_.back().sample.fields.size() != now.fields.size()) recent_.clear();
    while (!recent_.empty() && recent_.back().sample.step > now.step) recent_.pop_back();
    while (!recent_.empty() && recent_.front().seconds < running_seconds_ - recent_seconds)
        recent_.pop_front();
    if (recent_.empty() ||
        (now.step > recent_.back().sample.step && running_seconds_ > recent_.back().seconds + 0.05))
        recent_.push_back({running_seconds_, now});
    return left;
}

}  // namespace spinodal
