#include "ui/notices.hpp"

#include <QAction>

#include "ui/session.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// Says each thing once, as it becomes true.
class Announcer : public QObject {
public:
    Announcer(Session& session, Banner& banner, QAction& reset)
        : QObject(&banner), session_(session), banner_(banner), reset_(reset) {
        connect(&session, &Session::failed, this, [this](const Problem& problem) {
            follow_status();
            banner_.show_error(qt(problem.message) +
                               (problem.refusal && session_.status().run ? "\nThe run is as it was." : ""));
        });
        connect(&session, &Session::reached_end, this, [this] {
            follow_status();
            banner_.show_notice(QString("The run has reached its end time, t = %1. ")
                                        .arg(number_text(session_.leader().status().run->sample.time)) +
                                    qt(warning_),
                                "Run on", [this] { session_.set_running(true); });
        });
        connect(&session, &Session::noticed, this, [this](const std::string& notice) {
            banner_.show_notice(qt(notice + ' ' + warning_).trimmed());
        });
        connect(&session, &Session::progressed, this, &Announcer::follow_status);
        connect(&session, &Session::restarted, this, [this] { hide_unless_held(); });
        connect(&session, &Session::scenario_changed, this, [this] {
            if (!start_pending_) banner_.hide();
        });
        connect(&session, &Session::travelled, this, [this](const QString& sentence) {
            const bool can_redo = sentence.startsWith("Undid");
            hold(sentence, can_redo ? "Redo" : "Undo", can_redo ? &Session::redo : &Session::undo);
        });
        connect(&session, &Session::run_discarded, this, [this] {
            hold("The fields or the axes have changed, so the run starts again.", "Undo", &Session::undo);
        });
    }

private:
    /// A notice that outlasts the restart that it tells of.
    void hold(const QString& message, const QString& action, void (Session::*act)()) {
        banner_.show_notice(message, action, [this, act] { (session_.*act)(); });
        held_ = session_.is_starting();
    }

    void hide_unless_held() {
        if (!std::exchange(held_, false)) banner_.hide();
    }

    void follow_status() {
        const Status& status = session_.status();
        if (!status.run) return;
        if (!std::exchange(running_, status.running) && status.running) banner_.hide();
        if (const bool pending = session_.start_is_pending();
            pending != std::exchange(start_pending_, pending)) {
            banner_.hide();
            if (pending)
                banner_.show_notice("The initial field has changed. It takes effect at the next reset.",
                                    "Reset now", [this] { reset_.trigger(); });
        }
        const std::string& warning = status.run->warning;
        if (warning != std::exchange(warning_, warning) && !warning.empty()) banner_.show_notice(qt(warning));
    }

    Session& session_;
    Banner& banner_;
    QAction& reset_;
    bool running_ = true;
    bool start_pending_ = false;
    bool held_ = false;
    std::string warning_;
};

}  // namespace

void announce_run(Session& session, Banner& banner, QAction& reset) {
    new Announcer(session, banner, reset);
}

}  // namespace spinodal
