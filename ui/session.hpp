#pragma once

#include <QObject>
#include <QThreadPool>

#include "engine/model/editing/edits.hpp"
#include "engine/model/reading/subjects.hpp"
#include "ui/watched_run.hpp"

namespace spinodal {

struct Recipe;

/// The window's side of the engine: one run, or up to four that are compared. Every widget reads it and acts
/// through it, on the GUI thread. What does not name a run concerns the selected one. The runs share their
/// clock, the keys of their display, their fields' names and their number of axes.
class Session : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t most_runs = 4;

    Session(std::optional<int> device, bool allow_sharing);

    std::size_t run_count() const { return runs_.size(); }
    WatchedRun& run(std::size_t place) const { return *runs_.at(place); }
    WatchedRun& run() const { return run(selected_); }
    std::size_t selected() const { return selected_; }
    void select(std::size_t place);
    /// Adds a run that goes on from the state of this one, and selects it.
    void duplicate();
    /// Adds one that starts from t = 0. Throws an InputError where it has other fields or axes.
    void add_run(const Scenario& scenario);
    /// Not the last one.
    void close_run(std::size_t place);

    const Scenario& scenario() const { return run().scenario(); }
    /// The scenario's file; empty for a preset.
    const QString& path() const { return run().source_.path; }
    /// The scenario as TOML for a file in that folder, with the comments and the order of the text that was
    /// last opened or typed.
    std::string text(const std::optional<std::filesystem::path>& folder = {}) const;
    const Views& views() const;
    bool is_modified() const;
    /// Whether a reset would start from another field than this run did.
    bool start_is_pending() const;

    const Status& status() const { return run().status(); }
    /// Of all runs.
    bool is_settled() const;
    bool is_starting() const { return run().is_starting(); }
    const History& history() const { return run().history(); }
    /// The device in use. Throws an InputError where there is none yet.
    const Device& device() const;
    /// The values of the two phases of the field that the view picks, as well as they are known.
    Range phases() const { return phases(scenario().shown_index()); }
    Range phases(std::size_t field) const;
    Frame& frame() const { return run().frame(); }

    /// Starts a scenario from t = 0. This and the next two close all other runs.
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
    /// one to blame if the engine refuses it. Throws a KeyError where the other runs cannot follow.
    void replace(Scenario edited, const QString& action, const std::string& key = {});
    /// The same from its whole text, for which the key is `whole_text`. Both throw an InputError that names
    /// the line.
    void edit_text(const std::string& toml);
    Scenario read_text(const std::string& toml) const;
    static constexpr const char* whole_text = "*";
    void choose_device(int number);
    /// Names that back end and its tuning in the scenario.
    void choose_recipe(const Recipe& recipe);

    /// These concern all runs.
    void set_running(bool running) { run().engine_.set_running(running); }
    /// Returns once the status and the history are those of the state that the runs have paused in.
    void pause_and_wait();
    void step() { run().engine_.step(); }
    void reset();
    /// Runs through the recorded events: on from where the runs were taken back to, or else from t = 0.
    void replay();
    /// The first run, whose timeline and time the others follow.
    const WatchedRun& leader() const { return run(0); }
    /// Pauses, and goes to one of the leader's snapshots. All but the view's settings go back too.
    void rewind(const std::shared_ptr<const Snapshot>& snapshot);
    /// To the nearest one, if there is any.
    void rewind_to(double time);
    void set_section(const Section& section);

    void paint(const Dab& dab, bool starts_stroke);

    /// What each would take back or do again, such as "the reset, back to t = 40"; empty where there is
    /// nothing.
    QString undo_text() const { return run().text_of(run().undos_); }
    QString redo_text() const { return run().text_of(run().redos_); }
    void undo() { travel(run().undos_, run().redos_, "Undid "); }
    void redo() { travel(run().redos_, run().undos_, "Redid "); }

    /// Each run of that scenario then has bands of error on its charts.
    void set_verification(const Scenario& scenario, const Verification& found);

    using Line = std::array<Dab::Place, 2>;
    const std::optional<Line>& line() const { return line_; }
    void draw_line(const Line& line);

    /// Does the work on another thread, and then what that returns on this one, if the owner is still there.
    /// Closing a window does not wait for it. It must not throw.
    void work_aside(QObject* owner, std::function<std::function<void()>()> work);

signals:
    /// Another scenario has taken the place of the last.
    void opened();
    /// A run has come or gone, or another one is selected.
    void runs_changed();
    void scenario_changed();
    void restarted();
    /// The run has gone on from an earlier snapshot, and left those rows behind.
    void branched(const std::vector<spinodal::Row>& left);
    /// An undo or a redo has taken the run to another time, as that sentence says.
    void travelled(const QString& sentence);
    /// An edit has made the run start again.
    void run_discarded();
    void verified();
    void line_drawn();
    void frame_arrived();
    /// The status and the history are newer; about ten times a second while a run goes on.
    void progressed();
    void reached_end();
    /// The engine cannot take the latest edit, which is about to be undone.
    void edit_refused(const std::string& key, const std::string& message);
    /// The user wants to change how the picture behind that key is read.
    void picture_chosen(const std::string& key);
    /// Something had to be given up on the device.
    void noticed(const std::string& notice);
    void failed(const spinodal::Problem& problem);

private:
    using Step = WatchedRun::Step;
    struct News;

    WatchedRun& make_run();
    /// One with the text, the device and the views of the selected run.
    WatchedRun& add_sibling(const Scenario& scenario);
    /// Passes the display's keys on to the other runs, labels all, and emits scenario_changed().
    void announce_scenario();
    /// Gives the other runs the end time of the selected one.
    void share_end();
    void label_runs();

    void travel(std::vector<Step>& from, std::vector<Step>& to, const char* verb);
    void begin(const Scenario& scenario, WatchedRun::Source source, Checkpoint from);
    void go_to(WatchedRun& run, const std::shared_ptr<const Snapshot>& snapshot);
    void receive();
    void receive(WatchedRun& run, News& news);
    void take_back_request(WatchedRun& run, const std::string& message);

    bool allow_sharing_;
    std::vector<std::unique_ptr<WatchedRun>> runs_;
    std::size_t selected_ = 0;
    mutable std::optional<std::pair<Scenario, Views>> views_;
    std::optional<Line> line_;
    QElapsedTimer since_progress_;
    QThreadPool workers_;
};

}  // namespace spinodal
