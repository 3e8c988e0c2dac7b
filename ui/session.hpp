#pragma once

#include <QElapsedTimer>
#include <QObject>

#include "engine/runtime/engine.hpp"
#include "engine/runtime/history.hpp"
#include "ui/sharing/frame_ring.hpp"

namespace spinodal {

/// The window's side of a run: the scenario as the user has it, and all that the engine has reported.
/// Every widget reads it and acts through it, on the GUI thread.
class Session : public QObject {
    Q_OBJECT

public:
    Session(std::optional<int> device, bool allow_sharing);

    const Scenario& scenario() const { return scenario_; }
    /// The scenario's file; empty for a preset.
    const QString& path() const { return source_.path; }
    bool is_modified() const { return scenario_ != source_.scenario; }
    /// Whether a reset would start from another field than this run did.
    bool start_is_pending() const;

    const Status& status() const { return status_; }
    /// Whether the engine has carried out, or refused, all that was asked of it.
    bool is_settled() const { return status_.generation == generation_; }
    const History& history() const { return history_; }
    Frame& frame() { return frames_.shown(); }

    /// Starts a scenario from t = 0.
    void open(const Scenario& scenario, const QString& path);
    void saved_as(const QString& path);

    /// Sets a key from typed text. Throws a KeyError, with nothing changed, where the text is at fault.
    void edit(const std::string& key, const std::string& text);
    /// Likewise, where a formula still uses it.
    void remove_field(const std::string& name);
    void choose_device(int number);

    void set_running(bool running) { engine_.set_running(running); }
    void step() { engine_.step(); }
    void reset() { send(true); }

    const Watch& watch() const { return watch_; }
    void set_watch(const Watch& watch);
    std::future<Capture> capture(Quantity quantity) { return engine_.capture(quantity); }

signals:
    /// Another scenario has taken the place of the last.
    void opened();
    void scenario_changed();
    void restarted();
    void frame_arrived();
    /// The status and the history are newer; about ten times a second while a run goes on.
    void progressed();
    void reached_end();
    /// The engine cannot take the latest edit, which is about to be undone.
    void edit_refused(const std::string& key, const std::string& message);
    void failed(const spinodal::Problem& problem);

private:
    struct Source {
        Scenario scenario;
        QString path;
    };

    void replace(Scenario edited, const std::string& key);
    void send(bool restart, const std::string& edited_key = {});
    void receive();
    void take_back_request(const std::string& message);

    Scenario scenario_;
    std::optional<int> device_;
    Source source_;
    Source running_source_;  ///< Of the run that the engine holds.
    Scenario started_with_;
    std::uint64_t generation_ = 0;
    std::string edited_key_;  ///< Where the latest request was an edit.
    Status status_;
    History history_;
    Watch watch_;
    QElapsedTimer since_progress_;

    FrameRing frames_;
    std::unique_ptr<FrameTarget> courier_;
    Engine engine_;
};

}  // namespace spinodal
