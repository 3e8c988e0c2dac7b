#pragma once

#include <QElapsedTimer>
#include <QString>
#include <deque>

#include "engine/model/reading/reader.hpp"
#include "engine/run/live/engine.hpp"
#include "engine/run/simulation/history.hpp"
#include "engine/run/study/verification.hpp"
#include "ui/sharing/frame_courier.hpp"

namespace spinodal {

/// One run of a Session: the scenario as the user has it, and all that its engine has reported.
class WatchedRun {
public:
    /// A sample that was on show when the run had been going for so many seconds.
    struct Glance {
        double seconds = 0;
        Sample sample;
    };
    static constexpr double recent_seconds = 15;

    /// It shares the thread and the clock of any run `beside` it.
    WatchedRun(bool allow_sharing, const WatchedRun* beside, std::function<void()> notify)
        : courier_(make_frame_courier(frames_, allow_sharing,
                                      beside != nullptr ? beside->courier_.get() : nullptr)),
          engine_(*courier_, std::move(notify), beside != nullptr ? &beside->engine_ : nullptr) {
        since_report_.start();
    }

    const Scenario& scenario() const { return scenario_; }
    /// What sets it apart from the other runs, such as "mean = 0.4".
    const QString& label() const { return label_; }
    const Status& status() const { return status_; }
    /// Whether the engine has carried out, or refused, all that was asked of it.
    bool is_settled() const { return status_.generation == generation_; }
    /// Whether the status and the history are still those of a run that is being replaced.
    bool is_starting() const { return status_.generation < restart_generation_; }
    const History& history() const { return history_; }
    /// Whether the history goes on beyond the state that the run is in.
    bool is_rewound() const {
        return status_.run && !history_.rows().empty() && status_.run->row < history_.rows().back().number;
    }
    /// Null unless the latest one is of this very run, which has not been changed on its way.
    const Verification* verification() const;
    /// Those of the recent_seconds.
    const std::deque<Glance>& recent() const { return recent_; }
    /// Whether it was painted or recovered, or has taken that many seconds, since its last checkpoint.
    bool has_unsaved_run(double seconds) const { return edited_by_hand_ || unsaved_seconds_ > seconds; }
    /// The same, or whether the scenario has changed in more than its looks.
    bool has_unsaved_work(double seconds) const;

    Frame& frame() { return frames_.shown(); }
    const Watch& watch() const { return watch_; }
    void set_watch(const Watch& watch);

    /// Any thread may ask for these three.
    std::future<Capture> capture(const Shot& shot) { return engine_.capture(shot); }
    std::future<DeviceField> shown_field() { return engine_.shown_field(); }
    std::future<Recording> recording() { return engine_.recording(); }
    /// The run as it is now. The function waits for the engine, so it is for another thread.
    std::function<Checkpoint()> keep();

private:
    friend class Session;

    struct Source {
        Scenario scenario;
        QString path;
        ScenarioText text;
        std::uint64_t number = 0;  ///< Of the opening. Saving keeps it.
    };

    /// The way back from one action (session_undo.cpp).
    struct Step {
        enum class Way {
            settings,  ///< The run goes on, with the earlier scenario.
            stroke,    ///< The engine's timeline has the state.
            run        ///< The whole run is kept here.
        };

        QString action;
        Way way = Way::settings;
        Scenario scenario;
        ScenarioText text;
        Source source;
        std::function<Checkpoint()> run = {};  ///< Empty where it had not begun, or is too large.
        double time = 0;
        double bytes = 0;
        bool is_unsaved = false;
        std::uint64_t generation = 0;  ///< Of the request that it undoes.
    };

    /// With its scenario, its device and the next generation filled in.
    void send(Request request, const std::string& edited_key = {});
    /// Takes in the rows and the status. Returns any rows that it has left behind on another branch.
    std::vector<Row> absorb(Report& report);

    Step present(const QString& action, Step::Way way);
    void remember(const QString& action, Step::Way way);
    void push(std::vector<Step>& steps, Step step) const;
    /// The last that can still be taken.
    const Step* next_of(const std::vector<Step>& steps) const;
    QString text_of(const std::vector<Step>& steps) const;

    Scenario scenario_;
    ScenarioText text_;
    QString label_;
    std::vector<Step> undos_;
    std::vector<Step> redos_;
    std::optional<int> device_;
    Source source_;
    Source running_source_;  ///< Of the run that the engine holds.
    Scenario started_with_;
    std::uint64_t generation_ = 0;
    std::uint64_t restart_generation_ = 0;
    bool edited_by_hand_ = false;
    bool opens_unsaved_ = false;
    bool was_replayed_ = false;  ///< The engine has a newer scenario than this.
    double unsaved_seconds_ = 0;
    double running_seconds_ = 0;
    QElapsedTimer since_report_;
    std::string edited_key_;  ///< Where the latest request was an edit.
    Status status_;
    History history_;
    std::deque<Glance> recent_;
    std::optional<std::pair<Scenario, Verification>> verified_;
    Watch watch_;

    FrameRing frames_;
    std::unique_ptr<FrameTarget> courier_;
    Engine engine_;
};

}  // namespace spinodal
