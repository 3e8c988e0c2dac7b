#include "ui/session.hpp"

#include <fmt/ranges.h>

#include "engine/analysis/landscape.hpp"
#include "engine/model/editing/document.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/setup.hpp"
#include "ui/sharing/frame_courier.hpp"

namespace spinodal {

Session::Session(std::optional<int> device, bool allow_sharing)
    : device_(device), courier_(make_frame_courier(frames_, allow_sharing)), engine_(*courier_, [this] {
          QMetaObject::invokeMethod(this, &Session::receive, Qt::QueuedConnection);
      }) {
    since_progress_.start();
    since_report_.start();
}

std::string Session::text(const std::optional<std::filesystem::path>& folder) const {
    return updated_text(text_.toml, scenario_, folder.value_or(text_.folder));
}

const Views& Session::views() const {
    if (!views_ || is_other_run(views_->first, scenario_) ||
        views_->first.definitions != scenario_.definitions ||
        views_->first.flow.is_set() != scenario_.flow.is_set())
        views_ = {scenario_, views_of(scenario_)};
    return views_->second;
}

bool Session::start_is_pending() const {
    return status_.run && start_differs(started_with_, status_.run->scenario);
}

bool Session::has_unsaved_work(double seconds) const {
    const auto matters = [](const Difference& change) { return !change.path.starts_with("view."); };
    return has_unsaved_run(seconds) || text_ != source_.text ||
           (is_modified() && (std::ranges::any_of(differences(source_.scenario, scenario_), matters) ||
                              std::ranges::any_of(differences(scenario_, source_.scenario), matters)));
}

std::vector<Row> Session::rows() const {
    if (!status_.run) return {};
    const std::span all = history_.rows();
    const std::span own = all.first(history_.place_of(status_.run->row + 1));
    return {own.begin(), own.end()};
}

bool Session::is_rewound() const {
    return status_.run && !history_.rows().empty() && status_.run->row < history_.rows().back().number;
}

const Device& Session::device() const {
    if (!status_.run) throw InputError("There is no run yet.");
    return status_.run->device;
}

Range Session::phases(std::size_t field) const {
    if (!status_.run || is_starting() || field >= status_.run->sample.fields.size()) return {};
    const RunStatus& run = *status_.run;
    EquationSystem model = equations_of(run.resolved);
    model.set_time(run.sample.time);
    return phase_values(model, run.sample.fields[field]);
}

void Session::open(const Scenario& scenario, const QString& path, const ScenarioText& text) {
    begin(scenario, {scenario, path, text, generation_}, {});
}

void Session::open(Checkpoint checkpoint, const QString& path, const std::optional<Scenario>& changed) {
    const Scenario scenario = checkpoint.snapshot->scenario;
    begin(changed.value_or(scenario), {scenario, path, {}, generation_}, std::move(checkpoint));
}

void Session::restart_with(const Scenario& edited) {
    const ScenarioText text = text_;
    begin(edited, source_, {});
    text_ = text;
}

void Session::begin(const Scenario& scenario, Source source, Checkpoint from) {
    if (generation_ > 0) remember("the opening", Step::Way::run);
    scenario_ = scenario;
    text_ = source.text;
    source_ = std::move(source);
    line_.reset();
    // A checkpoint without a file is work recovered from a crash, which waits until the user has seen it.
    opens_unsaved_ = from.snapshot && source_.path.isEmpty();
    if (opens_unsaved_) set_running(false);
    send(true, {}, std::move(from.snapshot), std::move(from.rows));
    if (!opens_unsaved_) set_running(true);
    emit opened();
    emit scenario_changed();
}

void Session::set_run_saved(bool saved) {
    edited_by_hand_ = !saved;
    unsaved_seconds_ = 0;
    if (saved) saved_as(path(), text_);
}

void Session::saved_as(const QString& path, const ScenarioText& text) {
    text_ = text;
    source_ = {scenario_, path, text, source_.number};
    if (is_settled()) running_source_ = source_;
    emit scenario_changed();
}

void Session::edit(const std::string& key, const std::string& text) {
    replace(edited(scenario_, {{key, text}}), "the change of " + QString::fromStdString(key), key);
}

void Session::replace(Scenario edited, const QString& action, const std::string& key) {
    if (edited == scenario_) return;
    // "auto" would take no notice of the tuning.
    if (edited.tuning != scenario_.tuning && !edited.tuning.empty() && edited.backend == "auto" &&
        status_.run)
        edited.backend = status_.run->resolved.backend;
    const bool restarts = !carries_over(scenario_, edited);
    const bool loses_detail = edited.size != scenario_.size || edited.mask != scenario_.mask ||
                              edited.boundary != scenario_.boundary;
    if (with_view_of(edited, scenario_) != scenario_)
        remember(action, restarts || loses_detail ? Step::Way::run : Step::Way::settings);
    scenario_ = std::move(edited);
    send(restarts, key);
    emit scenario_changed();
    if (restarts) emit run_discarded();
}

void Session::edit_text(const std::string& toml) {
    replace(read_text(toml), "the change of the text", whole_text);
    text_.toml = toml;
    emit scenario_changed();
}

Scenario Session::read_text(const std::string& toml) const {
    return read_edit({toml, text_.folder}, scenario_);
}

void Session::reset() {
    remember("the reset", Step::Way::run);
    send(true);
}

void Session::choose_device(int number) {
    device_ = number;
    send(false);
}

void Session::rewind(const std::shared_ptr<const Snapshot>& snapshot) {
    set_running(false);
    if (is_settled() && !is_rewound()) remember("the step back in time", Step::Way::run);
    go_to(snapshot);
}

void Session::paint(const Dab& dab, bool starts_stroke) {
    if (starts_stroke) remember("the stroke", Step::Way::stroke);
    edited_by_hand_ = true;
    engine_.paint(dab, starts_stroke);
}

void Session::go_to(const std::shared_ptr<const Snapshot>& snapshot) {
    if (is_starting()) return;  // It belongs to a run that is being replaced.
    scenario_ = with_view_of(snapshot->scenario, scenario_);
    drop_lost_views(scenario_);
    send(false, {}, snapshot);
    emit scenario_changed();
}

void Session::draw_line(const Line& line) {
    line_ = line;
    emit line_drawn();
}

std::function<Checkpoint()> Session::keep() {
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

void Session::set_watch(const Watch& watch) {
    if (watch == watch_) return;
    watch_ = watch;
    engine_.watch(watch);
}

void Session::send(bool restart, const std::string& edited_key, std::shared_ptr<const Snapshot> from,
                   std::vector<Row> rows) {
    edited_key_ = edited_key;
    engine_.request({++generation_, scenario_, device_, restart, std::move(from), std::move(rows)});
    if (restart) restart_generation_ = generation_;
}

void Session::take_rows(Report& report) {
    if (const qint64 milliseconds = since_report_.restart(); status_.running)
        unsaved_seconds_ += static_cast<double>(milliseconds) / 1000;
    if (report.restarted) {
        history_.clear();
        started_with_ = report.status.run->scenario;
        edited_by_hand_ = std::exchange(opens_unsaved_, false);
        unsaved_seconds_ = 0;
    }
    for (Row& row : report.rows) {
        if (const std::vector<Row> left = history_.cut(row.number); !left.empty()) emit branched(left);
        history_.add(std::move(row));
    }
}

void Session::receive() {
    std::optional<Report> report = engine_.take_report();
    if (!report) return;
    const bool steady = report->status.running && status_.running &&
                        report->status.building == status_.building &&
                        !(is_starting() && report->status.generation >= restart_generation_);
    const bool moved = status_.run && report->status.run && status_.run->sample != report->status.run->sample;
    take_rows(*report);
    status_ = std::move(report->status);
    if (is_settled() && status_.run) {
        const bool refused = report->problem && report->problem->refusal;
        if (refused) take_back_request(report->problem->message);
        running_source_ = source_;
    }

    if (frames_.show_newest()) emit frame_arrived();
    if (report->restarted) emit restarted();
    if (report->reached_end) emit reached_end();
    if (report->problem) emit failed(*report->problem);
    // Along with a frame, so that the window is redrawn once for both.
    if (!steady || report->restarted || (moved && since_progress_.hasExpired(85))) {
        since_progress_.start();
        emit progressed();
    }
    if (!report->notices.empty()) emit noticed(fmt::format("{}", fmt::join(report->notices, " ")));
}

void Session::take_back_request(const std::string& message) {
    emit edit_refused(edited_key_, message);
    if (!undos_.empty() && undos_.back().generation == generation_) {
        text_ = undos_.back().text;
        if (undos_.back().scenario == status_.run->scenario) undos_.pop_back();
    }
    scenario_ = status_.run->scenario;
    device_ = status_.run->device.number;
    source_ = running_source_;
    emit scenario_changed();
}

}  // namespace spinodal
