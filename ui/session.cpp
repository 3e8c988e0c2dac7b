#include "ui/session.hpp"

#include <fmt/ranges.h>

#include <QCoreApplication>
#include <QPointer>

#include "engine/analysis/landscape.hpp"
#include "engine/model/editing/document.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/setup.hpp"

namespace spinodal {

/// What the latest reports of all runs have to tell.
struct Session::News {
    bool has_scenario = false;
    bool has_moved = false;
    bool is_steady = true;
    bool restarted = false;
    bool reached_end = false;
    std::vector<Problem> problems;
    std::vector<std::string> notices;
};

Session::Session(std::optional<int> device, bool allow_sharing) : allow_sharing_(allow_sharing) {
    make_run().device_ = device;
    since_progress_.start();
}

WatchedRun& Session::make_run() {
    const auto notify = [this] {
        QMetaObject::invokeMethod(
            this, [this] { receive(); }, Qt::QueuedConnection);
    };
    return *runs_.emplace_back(
        std::make_unique<WatchedRun>(allow_sharing_, runs_.empty() ? nullptr : &run(0), notify));
}

std::string Session::text(const std::optional<std::filesystem::path>& folder) const {
    return updated_text(run().text_.toml, scenario(), folder.value_or(run().text_.folder));
}

const Views& Session::views() const {
    if (!views_ || is_other_run(views_->first, scenario()) ||
        views_->first.definitions != scenario().definitions ||
        views_->first.flow.is_set() != scenario().flow.is_set())
        views_ = {scenario(), views_of(scenario())};
    return views_->second;
}

bool Session::is_modified() const {
    return scenario() != run().source_.scenario || run().text_ != run().source_.text;
}

bool Session::start_is_pending() const {
    return status().run && start_differs(run().started_with_, status().run->scenario);
}

bool Session::is_settled() const {
    return std::ranges::all_of(runs_, [](const auto& each) { return each->is_settled(); });
}

const Device& Session::device() const {
    if (!status().run) throw InputError("There is no run yet.");
    return status().run->device;
}

Range Session::phases(std::size_t field) const {
    if (!status().run || is_starting() || field >= status().run->sample.fields.size()) return {};
    const RunStatus& now = *status().run;
    EquationSystem model = equations_of(now.resolved);
    model.set_time(now.sample.time);
    return phase_values(model, now.sample.fields[field]);
}

void Session::open(const Scenario& scenario, const QString& path, const ScenarioText& text) {
    begin(scenario, {scenario, path, text, run().generation_}, {});
}

void Session::open(Checkpoint checkpoint, const QString& path, const std::optional<Scenario>& changed) {
    const Scenario scenario = checkpoint.snapshot->scenario;
    begin(changed.value_or(scenario), {scenario, path, {}, run().generation_}, std::move(checkpoint));
}

void Session::restart_with(const Scenario& edited) {
    const ScenarioText text = run().text_;
    begin(edited, run().source_, {});
    run().text_ = text;
}

void Session::begin(const Scenario& scenario, WatchedRun::Source source, Checkpoint from) {
    while (run_count() > 1) close_run(selected_ == 0 ? 1 : 0);
    WatchedRun& own = run();
    if (own.generation_ > 0) own.remember("the opening", Step::Way::run);
    own.scenario_ = scenario;
    own.text_ = source.text;
    own.source_ = std::move(source);
    line_.reset();
    // A checkpoint without a file is work recovered from a crash, which waits until the user has seen it.
    own.opens_unsaved_ = from.snapshot && own.source_.path.isEmpty();
    if (own.opens_unsaved_) set_running(false);
    own.send({.restart = true, .from = std::move(from.snapshot), .rows = std::move(from.rows)});
    if (!own.opens_unsaved_) set_running(true);
    emit opened();
    announce_scenario();
}

void Session::set_run_saved(bool saved) {
    run().edited_by_hand_ = !saved;
    run().unsaved_seconds_ = 0;
    if (saved) saved_as(path(), run().text_);
}

void Session::saved_as(const QString& path, const ScenarioText& text) {
    WatchedRun& own = run();
    own.text_ = text;
    own.source_ = {scenario(), path, text, own.source_.number};
    if (own.is_settled()) own.running_source_ = own.source_;
    emit scenario_changed();
}

void Session::edit(const std::string& key, const std::string& text) {
    replace(edited(scenario(), {{key, text}}), "the change of " + QString::fromStdString(key), key);
}

void Session::replace(Scenario edited, const QString& action, const std::string& key) {
    const Scenario& before = scenario();
    if (edited == before) return;
    const bool restarts = !carries_over(before, edited);
    if (restarts && run_count() > 1)
        throw KeyError(key.empty() ? "fields" : key,
                       "runs that are compared have the same fields and axes. Close the others first");
    const bool loses_detail =
        edited.size != before.size || edited.mask != before.mask || edited.boundary != before.boundary;
    const bool is_view_only = !restarts && with_view_of(edited, before) == before;
    if (!is_view_only)
        run().remember(action, restarts || loses_detail ? Step::Way::run : Step::Way::settings);
    const bool moves_end = edited.end != before.end;
    run().scenario_ = std::move(edited);
    run().send({.restart = restarts, .is_view_only = is_view_only}, key);
    if (moves_end) share_end();
    announce_scenario();
    if (restarts) emit run_discarded();
}

void Session::edit_text(const std::string& toml) {
    replace(read_text(toml), "the change of the text", whole_text);
    run().text_.toml = toml;
    emit scenario_changed();
}

Scenario Session::read_text(const std::string& toml) const {
    return read_edit({toml, run().text_.folder}, scenario());
}

void Session::pause_and_wait() {
    set_running(false);
    const auto is_busy = [](const auto& each) { return each->status().running && each->status().run; };
    while (std::ranges::any_of(runs_, is_busy))
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
}

void Session::reset() {
    for (const auto& each : runs_) each->remember("the reset", Step::Way::run);
    for (const auto& each : runs_) each->send({.restart = true});
}

void Session::replay() {
    const bool from_start = !leader().status().has_future;
    for (const auto& each : runs_) {
        if (from_start) each->remember("the replay", Step::Way::run);
    }
    run().engine_.replay(from_start);
}

void Session::choose_device(int number) {
    run().device_ = number;
    run().send({.is_view_only = true});
}

void Session::choose_recipe(const Recipe& recipe) {
    replace(
        edited(scenario(), {{"fft.backend", recipe.backend}, {"fft.tuning", '"' + recipe.tuning() + '"'}}),
        "the change of the FFT");
}

void Session::rewind(const std::shared_ptr<const Snapshot>& snapshot) {
    set_running(false);
    WatchedRun& first = run(0);
    if (first.is_settled() && !first.is_rewound()) first.remember("the step back in time", Step::Way::run);
    go_to(first, snapshot);
}

void Session::rewind_to(double time) {
    const std::optional<RunStatus>& first = leader().status().run;
    if (!first || first->timeline.empty()) return;
    rewind(
        std::ranges::min(first->timeline, {}, [&](const auto& each) { return std::abs(each->time - time); }));
}

void Session::set_section(const Section& section) {
    for (const auto& each : runs_) {
        Watch watch = each->watch();
        watch.section = section;
        each->set_watch(watch);
    }
}

void Session::paint(const Dab& dab, bool starts_stroke) {
    if (starts_stroke) run().remember("the stroke", Step::Way::stroke);
    run().edited_by_hand_ = true;
    run().engine_.paint(dab, starts_stroke);
}

void Session::go_to(WatchedRun& run, const std::shared_ptr<const Snapshot>& snapshot) {
    if (run.is_starting()) return;  // It belongs to a run that is being replaced.
    run.scenario_ = with_view_of(snapshot->scenario, run.scenario_);
    drop_lost_views(run.scenario_);
    run.send({.from = snapshot});
    announce_scenario();
}

void Session::set_verification(const Scenario& scenario, const Verification& found) {
    for (const std::unique_ptr<WatchedRun>& each : runs_) {
        if (!each->verification() || each->scenario() == scenario) each->verified_ = {scenario, found};
    }
    emit verified();
}

void Session::draw_line(const Line& line) {
    line_ = line;
    emit line_drawn();
}

void Session::work_aside(QObject* owner, std::function<std::function<void()>()> work) {
    workers_.start([this, owner = QPointer(owner), work = std::move(work)] {
        QMetaObject::invokeMethod(this, [owner, afterwards = work()] {
            if (owner) afterwards();
        });
    });
}

void Session::receive() {
    News news;
    for (const auto& each : runs_) receive(*each, news);
    // A further run that could not be built is no run at all.
    for (std::size_t place = run_count() - 1; place > 0; --place) {
        if (run(place).is_settled() && !run(place).status().run) close_run(place);
    }
    if (news.has_scenario) announce_scenario();
    if (std::ranges::count_if(runs_, [](const auto& each) { return each->frames_.show_newest(); }) > 0)
        emit frame_arrived();
    if (news.restarted) emit restarted();
    if (news.reached_end) emit reached_end();
    for (const Problem& problem : news.problems) emit failed(problem);
    // Along with a frame, so that the window is redrawn once for both.
    if (!news.is_steady || (news.has_moved && since_progress_.hasExpired(85))) {
        since_progress_.start();
        emit progressed();
    }
    if (!news.notices.empty()) emit noticed(fmt::format("{}", fmt::join(news.notices, " ")));
}

void Session::receive(WatchedRun& run, News& news) {
    std::optional<Report> report = run.engine_.take_report();
    if (!report) return;
    const Status& before = run.status();
    const Status& after = report->status;
    news.is_steady &= after.running && before.running && after.building == before.building &&
                      !report->restarted && after.is_replaying == before.is_replaying &&
                      !(run.is_starting() && after.generation >= run.restart_generation_);
    news.has_moved |= before.run && after.run && before.run->sample != after.run->sample;
    const bool is_selected = &run == &Session::run();
    if (const std::vector<Row> left = run.absorb(*report); is_selected && !left.empty()) emit branched(left);
    if (run.is_settled() && run.status().run) {
        const bool is_refused = report->problem && report->problem->refusal;
        if (is_refused) take_back_request(run, report->problem->message);
        if (std::exchange(run.was_replayed_, false)) {
            run.scenario_ = with_view_of(run.status().run->scenario, run.scenario_);
            drop_lost_views(run.scenario_);
            news.has_scenario = true;
        }
        run.running_source_ = run.source_;
    }
    news.restarted |= report->restarted && is_selected;
    news.reached_end |= report->reached_end;
    if (report->problem && run_count() > 1)
        report->problem->message = run.label().toStdString() + ": " + report->problem->message;
    if (report->problem) news.problems.push_back(*report->problem);
    std::ranges::move(report->notices, std::back_inserter(news.notices));
}

void Session::take_back_request(WatchedRun& run, const std::string& message) {
    if (&run == &Session::run()) emit edit_refused(run.edited_key_, message);
    const RunStatus& held = *run.status().run;
    if (!run.undos_.empty() && run.undos_.back().generation == run.generation_) {
        run.text_ = run.undos_.back().text;
        if (run.undos_.back().scenario == held.scenario) run.undos_.pop_back();
    }
    run.scenario_ = held.scenario;
    run.device_ = held.device.number;
    run.source_ = run.running_source_;
    announce_scenario();
}

}  // namespace spinodal
