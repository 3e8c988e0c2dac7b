#include "ui/session.hpp"

#include <fmt/ranges.h>

#include "engine/analysis/landscape.hpp"
#include "engine/equations/equation_system.hpp"
#include "engine/scenario/completion.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/scenario/writer.hpp"
#include "ui/sharing/frame_courier.hpp"

namespace spinodal {
namespace {

/// Where axes were added or removed, the box follows: a new axis gets the spacing of x.
void fit_box_to_axes(Scenario& scenario, const Scenario& before) {
    const std::size_t axes = scenario.size.size();
    if (axes == before.size.size()) return;
    scenario.length.resize(axes);
    scenario.origin.resize(axes);
    if (scenario.boundary.size() > 1) scenario.boundary.resize(axes, "periodic");
    for (std::size_t axis = before.size.size(); axis < axes; ++axis) {
        scenario.length[axis] = scenario.length[0] * static_cast<double>(scenario.size[axis]) /
                                static_cast<double>(scenario.size[0]);
    }
    for (auto& probe : scenario.probes) probe.resize(axes);
}

}  // namespace

Session::Session(std::optional<int> device, bool allow_sharing)
    : device_(device), courier_(make_frame_courier(frames_, allow_sharing)), engine_(*courier_, [this] {
          QMetaObject::invokeMethod(this, &Session::receive, Qt::QueuedConnection);
      }) {
    since_progress_.start();
    since_report_.start();
}

bool Session::start_is_pending() const {
    return status_.run && start_differs(started_with_, status_.run->scenario);
}

bool Session::has_unsaved_work(double seconds) const {
    const auto matters = [](const Difference& change) { return !change.path.starts_with("view."); };
    return has_unsaved_run(seconds) ||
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

Range Session::phases() const {
    if (!status_.run) return {};
    const RunStatus& run = *status_.run;
    EquationSystem model(run.resolved);
    model.set_time(run.sample.time);
    return phase_values(model, run.sample.fields[run.scenario.shown_index()]);
}

void Session::open(const Scenario& scenario, const QString& path) {
    begin(scenario, {scenario, path}, {});
}

void Session::open(Checkpoint checkpoint, const QString& path, const std::optional<Scenario>& changed) {
    const Scenario scenario = checkpoint.snapshot->scenario;
    begin(changed.value_or(scenario), {scenario, path}, std::move(checkpoint));
    opens_unsaved_ = path.isEmpty();
}

void Session::restart_with(const Scenario& edited) {
    begin(edited, source_, {});
}

void Session::begin(const Scenario& scenario, Source source, Checkpoint from) {
    scenario_ = scenario;
    source_ = std::move(source);
    line_.reset();
    opens_unsaved_ = false;
    send(true, {}, std::move(from.snapshot), std::move(from.rows));
    set_running(true);
    emit opened();
    emit scenario_changed();
}

void Session::set_run_saved(bool saved) {
    edited_by_hand_ = !saved;
    unsaved_seconds_ = 0;
    if (saved) saved_as(path());
}

void Session::saved_as(const QString& path) {
    source_ = {scenario_, path};
    if (is_settled()) running_source_ = source_;
    emit scenario_changed();
}

void Session::edit(const std::string& key, const std::string& text) {
    Scenario edited = scenario_;
    set_key(edited, key, text);
    // A field that gains or loses a rate takes the default κ of its new kind. One that is added to a model
    // without an energy needs a rate.
    for (std::size_t i = 0; i < edited.fields.size(); ++i) {
        Field& field = edited.fields[i];
        if (i >= scenario_.fields.size() && edited.free_energy.empty() && field.is_gradient_flow())
            field.rate = "0";
        if (key == field_key(field, "solve")) {
            // One that is solved for has no rate and no start.
            if (!field.solve.empty()) field.rate.clear();
            if (!field.solve.empty() || !field.initial.is_set())
                field.initial = {field.solve.empty() ? "0" : ""};
        }
        if (i < scenario_.fields.size() &&
            field.is_gradient_flow() != scenario_.fields[i].is_gradient_flow() &&
            field.kappa == scenario_.fields[i].default_kappa())
            field.kappa.clear();
    }
    fit_box_to_axes(edited, scenario_);
    // A wall that the domain has lost takes its settings with it, and so does a field that is no more.
    for (Field& field : edited.fields) {
        for (std::size_t wall = 0; wall < field.walls.size() && key.starts_with("grid."); ++wall) {
            if (!edited.touches(wall)) field.walls.at(wall) = {};
        }
    }
    if (key != "view.field" && std::ranges::count(edited.field_names(), edited.shown_field) == 0)
        edited.shown_field.clear();
    replace(std::move(edited), key);
}

void Session::remove_field(const std::string& name) {
    Scenario edited = scenario_;
    std::erase_if(edited.fields, [&](const Field& field) { return field.name == name; });
    if (std::ranges::count(edited.field_names(), edited.shown_field) == 0) edited.shown_field.clear();
    replace(std::move(edited), {});
}

void Session::replace(Scenario edited, const std::string& key) {
    const std::string show = std::exchange(edited.show, Scenario().show);  // What was shown may be gone.
    complete(edited);
    if (std::ranges::count(views_of(edited), show) > 0) edited.show = show;
    if (edited == scenario_) return;
    scenario_ = std::move(edited);
    send(false, key);
    emit scenario_changed();
}

void Session::choose_device(int number) {
    device_ = number;
    send(false);
}

void Session::rewind(const std::shared_ptr<const Snapshot>& snapshot) {
    set_running(false);
    go_to(snapshot);
}

void Session::paint(const Dab& dab, bool starts_stroke) {
    edited_by_hand_ = true;
    engine_.paint(dab, starts_stroke);
}

void Session::undo() {
    if (can_undo()) go_to(status_.run->undo);
}

void Session::go_to(const std::shared_ptr<const Snapshot>& snapshot) {
    if (status_.generation < restart_generation_) return;  // It belongs to a run that is being replaced.
    scenario_ = with_view_of(snapshot->scenario, scenario_);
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
    const bool steady =
        report->status.running && status_.running && report->status.building == status_.building;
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
    scenario_ = status_.run->scenario;
    device_ = status_.run->device.number;
    source_ = running_source_;
    emit scenario_changed();
}

}  // namespace spinodal
