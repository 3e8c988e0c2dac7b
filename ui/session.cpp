#include "ui/session.hpp"

#include "engine/scenario/model.hpp"
#include "engine/scenario/reader.hpp"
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
}

bool Session::start_is_pending() const {
    return status_.run && start_differs(started_with_, status_.run->scenario);
}

void Session::open(const Scenario& scenario, const QString& path) {
    scenario_ = scenario;
    source_ = {scenario, path};
    send(true);
    set_running(true);
    emit opened();
    emit scenario_changed();
}

void Session::saved_as(const QString& path) {
    source_ = {scenario_, path};
    if (is_settled()) running_source_ = source_;
    emit scenario_changed();
}

void Session::edit(const std::string& key, const std::string& text) {
    Scenario edited = scenario_;
    set_key(edited, key, text);
    fit_box_to_axes(edited, scenario_);
    replace(std::move(edited), key);
}

void Session::remove_field(const std::string& name) {
    Scenario edited = scenario_;
    std::erase_if(edited.fields, [&](const Field& field) { return field.name == name; });
    if (edited.shown_field == name) edited.shown_field.clear();
    replace(std::move(edited), {});
}

void Session::replace(Scenario edited, const std::string& key) {
    complete(edited);
    if (edited == scenario_) return;
    scenario_ = std::move(edited);
    send(false, key);
    emit scenario_changed();
}

void Session::choose_device(int number) {
    device_ = number;
    send(false);
}

void Session::set_watch(const Watch& watch) {
    if (watch == watch_) return;
    watch_ = watch;
    engine_.watch(watch);
}

void Session::send(bool restart, const std::string& edited_key) {
    edited_key_ = edited_key;
    engine_.request({++generation_, scenario_, device_, restart});
}

void Session::receive() {
    std::optional<Report> report = engine_.take_report();
    if (!report) return;
    const bool steady =
        report->status.running && status_.running && report->status.building == status_.building;
    const bool moved = status_.run && report->status.run && status_.run->sample != report->status.run->sample;
    status_ = std::move(report->status);
    if (report->restarted) {
        history_.clear();
        started_with_ = status_.run->scenario;
    }
    for (Row& row : report->rows) history_.add(std::move(row));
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
}

void Session::take_back_request(const std::string& message) {
    emit edit_refused(edited_key_, message);
    scenario_ = status_.run->scenario;
    device_ = status_.run->device.number;
    source_ = running_source_;
    emit scenario_changed();
}

}  // namespace spinodal
