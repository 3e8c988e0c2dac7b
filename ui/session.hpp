#pragma once

#include <QElapsedTimer>
#include <QObject>

#include "engine/model/editing/edits.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/run/live/engine.hpp"
#include "engine/run/simulation/history.hpp"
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
    /// The scenario as TOML for a file in that folder, with the comments and the order of the text that was
    /// last opened or typed.
    std::string text(const std::optional<std::filesystem::path>& folder = {}) const;
    const Views& views() const;
    bool is_modified() const { return scenario_ != source_.scenario || text_ != source_.text; }
    /// Whether the run was painted or recovered, or has taken that many seconds, since its last checkpoint.
    bool has_unsaved_run(double seconds) const { return edited_by_hand_ || unsaved_seconds_ > seconds; }
    /// Likewise, or whether the scenario has changed in more than its looks.
    bool has_unsaved_work(double seconds) const;
    /// Whether a reset would start from another field than this run did.
    bool start_is_pending() const;

    const Status& status() const { return status_; }
    /// Whether the engine has carried out, or refused, all that was asked of it.
    bool is_settled() const { return status_.generation == generation_; }
    /// Whether the status and the history are still those of a run that is being replaced.
    bool is_starting() const { return status_.generation < restart_generation_; }
    const History& history() const { return history_; }
    /// A copy of those up to the state that the run is in.
    std::vector<Row> rows() const;
    /// Whether the history goes on beyond that state.
    bool is_rewound() const;
    /// The device in use. Throws an InputError where there is none yet.
    const Device& device() const;
    /// The values of the two phases of the field that the view picks, as well as they are known.
    Range phases() const { return phases(scenario_.shown_index()); }
    Range phases(std::size_t field) const;
    Frame& frame() { return frames_.shown(); }

    /// Starts a scenario from t = 0.
    void open(const Scenario& scenario, const QString& path, const ScenarioText& text = {});
    /// Carries on from a checkpoint, perhaps with changes. One without a path is unsaved.
    void open(Checkpoint checkpoint, const QString& path, const std::optional<Scenario>& changed = {});
    /// Starts from t = 0 with an edit of the scenario.
    void restart_with(const Scenario& edited);
    void saved_as(const QString& path, const ScenarioText& text);
    /// After a checkpoint; or, with false, after one that could not be written.
    void set_run_saved(bool saved);

    /// Sets a key from typed text. Throws a KeyError, with nothing changed, where the text is at fault.
    void edit(const std::string& key, const std::string& text);
    /// Takes a complete scenario in place of this one. `action` is what Undo calls that, and `key` is the
    /// one to blame if the engine refuses it.
    void replace(Scenario edited, const QString& action, const std::string& key = {});
    /// Likewise from its whole text, for which the key is `whole_text`. Both throw an InputError that names
    /// the line.
    void edit_text(const std::string& toml);
    Scenario read_text(const std::string& toml) const;
    static constexpr const char* whole_text = "*";
    void choose_device(int number);

    void set_running(bool running) { engine_.set_running(running); }
    void step() { engine_.step(); }
    void reset();

    /// Pauses, and goes to one of the run's snapshots. All but the view's settings go back too.
    void rewind(const std::shared_ptr<const Snapshot>& snapshot);
    void paint(const Dab& dab, bool starts_stroke);

    /// What each would take back or do again, such as "the reset, back to t = 40"; empty where there is
    /// nothing.
    QString undo_text() const { return text_of(undos_); }
    QString redo_text() const { return text_of(redos_); }
    void undo() { travel(undos_, redos_, "Undid "); }
    void redo() { travel(redos_, undos_, "Redid "); }

    using Line = std::array<Dab::Place, 2>;
    const std::optional<Line>& line() const { return line_; }
    void draw_line(const Line& line);

    const Watch& watch() const { return watch_; }
    void set_watch(const Watch& watch);
    std::future<Capture> capture(Quantity quantity) { return engine_.capture(quantity); }
    std::future<FieldValues> field_values() { return engine_.field_values(); }
    /// The run as it is now. The function waits for the engine, so it is for another thread.
    std::function<Checkpoint()> keep();

signals:
    /// Another scenario has taken the place of the last.
    void opened();
    void scenario_changed();
    void restarted();
    /// The run has gone on from an earlier snapshot, and left those rows behind.
    void branched(const std::vector<spinodal::Row>& left);
    /// An undo or a redo has taken the run to another time, as that sentence says.
    void travelled(const QString& sentence);
    /// An edit has made the run start again.
    void run_discarded();
    void line_drawn();
    void frame_arrived();
    /// The status and the history are newer; about ten times a second while a run goes on.
    void progressed();
    void reached_end();
    /// The engine cannot take the latest edit, which is about to be undone.
    void edit_refused(const std::string& key, const std::string& message);
    /// Something had to be given up on the device.
    void noticed(const std::string& notice);
    void failed(const spinodal::Problem& problem);

private:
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

    Step present(const QString& action, Step::Way way);
    void remember(const QString& action, Step::Way way);
    void push(std::vector<Step>& steps, Step step) const;
    /// The last that can still be taken.
    const Step* next_of(const std::vector<Step>& steps) const;
    QString text_of(const std::vector<Step>& steps) const;
    void travel(std::vector<Step>& from, std::vector<Step>& to, const char* verb);

    void begin(const Scenario& scenario, Source source, Checkpoint from);
    void go_to(const std::shared_ptr<const Snapshot>& snapshot);
    void send(bool restart, const std::string& edited_key = {}, std::shared_ptr<const Snapshot> from = {},
              std::vector<Row> rows = {});
    void take_rows(Report& report);
    void receive();
    void take_back_request(const std::string& message);

    Scenario scenario_;
    ScenarioText text_;
    mutable std::optional<std::pair<Scenario, Views>> views_;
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
    double unsaved_seconds_ = 0;
    QElapsedTimer since_report_;
    std::optional<Line> line_;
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
