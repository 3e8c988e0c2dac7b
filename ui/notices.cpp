#include "ui/notices.hpp"

#include <QTimer>

#include <QAction>
#include "ui/session.hpp"
#include "ui/widgets/banner.hpp"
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
                                        .arg(session_.status().run->sample.time) +
                                    qt(warning_),
                                "Run on", [this] { session_.set_running(true); });
        });
        connect(&session, &Session::noticed, this, [this](const std::string& notice) {
            banner_.show_notice(qt(notice + ' ' + warning_).trimmed());
        });
        connect(&session, &Session::progressed, this, &Announcer::follow_status);
        connect(&session, &Session::restarted, &banner, &QWidget::hide);
        connect(&session, &Session::scenario_changed, this, [this] {
            if (!start_pending_) banner_.hide();
        });
        QTimer::singleShot(1500, this, [this] {
            if (session_.status().generation != 0) return;
            banner_.show_notice(
                "Building kernels for this device. They are kept, so the next launch is quick.");
        });
    }

private:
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
    std::string warning_;
};

}  // namespace

void announce_run(Session& session, Banner& banner, QAction& reset) {
    new Announcer(session, banner, reset);
}

}  // namespace spinodal
