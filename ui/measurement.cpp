#include "ui/measurement.hpp"

#include <QEventLoop>
#include <QTimer>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

QJsonObject measure_window(Session& session, const Canvas& canvas, const QElapsedTimer& launched,
                           double seconds) {
    QEventLoop loop;
    std::optional<Problem> problem;
    QObject::connect(&session, &Session::failed, &loop, [&](const Problem& reported) {
        problem = reported;
        loop.quit();
    });
    const auto wait = [&] {
        loop.exec();
        if (problem) throw InputError(problem->message);
    };
    const auto now = [&] { return static_cast<double>(launched.nsecsElapsed()) * 1e-9; };

    const auto first_frame = QObject::connect(&session, &Session::progressed, &loop, [&] {
        if (session.is_settled()) loop.quit();
    });
    wait();
    QObject::disconnect(first_frame);
    if (!session.status().run) throw std::runtime_error("The window was closed before its first frame.");
    const double first_frame_time = now();
    const auto wait_for = [&](double duration) {
        QTimer::singleShot(qRound(duration * 1000), Qt::PreciseTimer, &loop, &QEventLoop::quit);
        wait();
    };
    wait_for(1);
    const double start = now();
    const std::int64_t frames = canvas.frames_drawn();
    const std::int64_t steps = session.frame().caption.sample.step;

    wait_for(seconds);
    const double elapsed = now() - start;
    const RunStatus& run = *session.status().run;
    return {{"seconds_to_first_frame", first_frame_time},
            {"seconds", elapsed},
            {"frames_per_second", static_cast<double>(canvas.frames_drawn() - frames) / elapsed},
            {"steps_per_second", static_cast<double>(session.frame().caption.sample.step - steps) / elapsed},
            {"textures", session.frame().shared ? "shared" : "copied"},
            {"device", qt(run.device.name)},
            {"backend", qt(run.resolved.backend)}};
}

}  // namespace spinodal
