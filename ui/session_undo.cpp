// How the runs of a Session take their actions back.

#include "engine/device/compute/failure.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/environment.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"

namespace spinodal {

WatchedRun::Step WatchedRun::present(const QString& action, Step::Way way) {
    Step step{action, way, scenario_, text_, source_};
    step.generation = generation_ + 1;
    if (way != Step::Way::run || !status_.run || is_starting()) return step;
    const std::size_t bytes = 2 * status_.run->snapshot_bytes + history_.rows().size() * sizeof(Row);
    if (bytes > spare_memory()) return step;
    step.run = keep();
    step.time = frame().caption.sample.time;
    step.bytes = static_cast<double>(bytes);
    step.is_unsaved = edited_by_hand_;
    return step;
}

/// All that a slider does in one go is one step.
void WatchedRun::remember(const QString& action, Step::Way way) {
    redos_.clear();
    const bool goes_on = way == Step::Way::settings && !undos_.empty() && undos_.back().way == way &&
                         undos_.back().action == action && undos_.back().generation == generation_ &&
                         edited_key_.starts_with("parameters.");
    if (goes_on) {
        undos_.back().generation = generation_ + 1;
    } else {
        push(undos_, present(action, way));
    }
}

/// The latest run is always kept, and earlier ones as far as the timeline's budget would hold them.
void WatchedRun::push(std::vector<Step>& steps, Step step) const {
    constexpr std::size_t most_steps = 200;
    steps.push_back(std::move(step));
    const double budget = timeline_budget(scenario_);
    double bytes = 0;
    auto first = steps.end();
    while (first != steps.begin() && steps.end() - first < static_cast<std::ptrdiff_t>(most_steps) &&
           (bytes == 0 || bytes + std::prev(first)->bytes <= budget))
        bytes += (--first)->bytes;
    steps.erase(steps.begin(), first);
}

const WatchedRun::Step* WatchedRun::next_of(const std::vector<Step>& steps) const {
    const bool has_stroke = status_.run && status_.run->undo && !is_starting();
    const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
        return step.way != Step::Way::stroke || has_stroke;
    });
    return found == steps.rend() ? nullptr : &*found;
}

QString WatchedRun::text_of(const std::vector<Step>& steps) const {
    const Step* step = next_of(steps);
    if (step == nullptr) return {};
    if (step->way == Step::Way::settings) return step->action;
    const double time = step->way == Step::Way::stroke ? status_.run->undo->time : step->time;
    return step->action + ", and go to t = " + number_text(time, 5);
}

void Session::travel(std::vector<Step>& from, std::vector<Step>& to, const char* verb) {
    WatchedRun& own = run();
    const Step* next = own.next_of(from);
    if (next == nullptr) return;
    if (run_count() > 1 && !carries_over(scenario(), next->scenario)) {
        emit failed({"That run had other fields or axes. Close the runs beside this one first."});
        return;
    }
    const Step step = *next;
    from.erase(from.begin() + (next - from.data()), from.end());
    Checkpoint kept;
    try {
        if (step.run) kept = step.run();
    } catch (const std::exception& error) {
        emit failed({"The earlier run could not be kept. " + explain(error)});
        return;
    }
    const double now = frame().caption.sample.time;
    const bool keeps_run = step.way == Step::Way::settings && carries_over(own.scenario_, step.scenario);
    own.push(to, own.present(step.action, keeps_run ? Step::Way::settings : Step::Way::run));
    double then = kept.snapshot ? kept.snapshot->time : 0;
    own.text_ = step.text;
    if (step.way == Step::Way::stroke) {
        then = own.status_.run->undo->time;
        go_to(own, own.status_.run->undo);
    } else if (keeps_run) {
        own.scenario_ = with_view_of(step.scenario, own.scenario_);
        drop_lost_views(own.scenario_);
        own.send({});
        share_end();
        announce_scenario();
        return;
    } else {
        const bool is_other = own.source_.number != step.source.number;
        own.scenario_ = step.scenario;
        if (is_other) own.source_ = step.source;
        own.opens_unsaved_ = step.is_unsaved;
        own.send({.restart = true, .from = std::move(kept.snapshot), .rows = std::move(kept.rows)});
        if (is_other) emit opened();
        announce_scenario();
    }
    emit travelled(
        verb + step.action +
        QString(". That took the run from t = %1 to t = %2.").arg(number_text(now, 5), number_text(then, 5)));
}

}  // namespace spinodal
