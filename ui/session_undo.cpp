// How a Session takes its actions back.

#include "engine/device/compute/failure.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/environment.hpp"
#include "ui/session.hpp"

namespace spinodal {

Session::Step Session::present(const QString& action, Step::Way way) {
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
void Session::remember(const QString& action, Step::Way way) {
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
void Session::push(std::vector<Step>& steps, Step step) const {
    constexpr std::size_t most_steps = 200;
    steps.push_back(std::move(step));
    const double budget = scenario_.timeline_memory.value_or(Scenario::default_timeline_memory) * (1 << 20);
    double bytes = 0;
    auto first = steps.end();
    while (first != steps.begin() && steps.end() - first < static_cast<std::ptrdiff_t>(most_steps) &&
           (bytes == 0 || bytes + std::prev(first)->bytes <= budget))
        bytes += (--first)->bytes;
    steps.erase(steps.begin(), first);
}

const Session::Step* Session::next_of(const std::vector<Step>& steps) const {
    const bool has_stroke = status_.run && status_.run->undo && !is_starting();
    const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
        return step.way != Step::Way::stroke || has_stroke;
    });
    return found == steps.rend() ? nullptr : &*found;
}

QString Session::text_of(const std::vector<Step>& steps) const {
    const Step* step = next_of(steps);
    if (step == nullptr) return {};
    if (step->way == Step::Way::settings) return step->action;
    const double time = step->way == Step::Way::stroke ? status_.run->undo->time : step->time;
    return step->action + QString(", and go to t = %1").arg(time, 0, 'g', 5);
}

void Session::travel(std::vector<Step>& from, std::vector<Step>& to, const char* verb) {
    const Step* next = next_of(from);
    if (next == nullptr) return;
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
    const bool keeps_run = step.way == Step::Way::settings && carries_over(scenario_, step.scenario);
    push(to, present(step.action, keeps_run ? Step::Way::settings : Step::Way::run));
    double then = kept.snapshot ? kept.snapshot->time : 0;
    text_ = step.text;
    if (step.way == Step::Way::stroke) {
        then = status_.run->undo->time;
        go_to(status_.run->undo);
    } else if (keeps_run) {
        scenario_ = with_view_of(step.scenario, scenario_);
        drop_lost_views(scenario_);
        send(false);
        emit scenario_changed();
        return;
    } else {
        const bool is_other = source_.number != step.source.number;
        scenario_ = step.scenario;
        if (is_other) source_ = step.source;
        opens_unsaved_ = step.is_unsaved;
        send(true, {}, std::move(kept.snapshot), std::move(kept.rows));
        if (is_other) emit opened();
        emit scenario_changed();
    }
    emit travelled(
        verb + step.action +
        QString(". That took the run from t = %1 to t = %2.").arg(now, 0, 'g', 5).arg(then, 0, 'g', 5));
}

}  // namespace spinodal
