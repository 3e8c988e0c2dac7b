#include <fmt/format.h>

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <thread>

#include "app/inputs.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/run/study/sweep_plan.hpp"
#include "ui/application.hpp"
#include "ui/main_window.hpp"
#include "ui/measurement.hpp"
#include "ui/session.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// One for each value of --vary.
std::vector<Scenario> compared_scenarios(const Options& options, const Start& start) {
    if (options.varied.empty()) return {};
    if (start.checkpoint.snapshot)
        throw InputError("--vary needs a scenario. Duplicate a checkpoint's run in the window.");
    Scenario base = start.scenario;
    const bool has_end = base.end.has_value();
    if (!has_end) base.end = 1;  // A sweep needs one.
    const SweepPlan plan([&](const std::vector<std::string>& keys) { return overridden(base, keys); },
                         options.varied, 1);
    if (plan.runs().size() > Session::most_runs)
        throw InputError("--vary: the window compares at most four runs. `spinodal sweep` takes more.");
    std::vector<Scenario> all;
    for (const SweepPlan::Run& run : plan.runs()) {
        const SweepPlan::Point& point = plan.points().at(run.point);
        if (!point.scenario) throw InputError(point.error);
        if (!carries_over(start.scenario, *point.scenario))
            throw InputError("--vary: runs that are compared have the same fields and axes.");
        all.push_back(*point.scenario);
        all.back().seed = run.seed;
        if (!has_end) all.back().end.reset();
    }
    return all;
}

void show_window(Session& session, const Options& options, const QElapsedTimer& launched) {
    MainWindow window(session);
    window.show();
    if (!options.measure_seconds && options.screenshot.empty()) {
        window.offer_recovery();
        QApplication::exec();
        return;
    }

    const QJsonObject rates =
        measure_window(session, window.field_canvas(), launched, options.measure_seconds.value_or(1));
    if (options.measure_seconds) fmt::print("{}", QJsonDocument(rates).toJson().toStdString());
    if (!options.screenshot.empty()) write_png(options.screenshot, plain_image(window.grab().toImage()));
}

}  // namespace

void window_command(const Options& options) {
    QElapsedTimer launched;
    launched.start();
    Options chosen = options;
    if (chosen.file.empty()) chosen.file = default_preset;
    Start start(chosen);
    if (!options.screenshot.empty()) input_files(chosen, start.scenario).require_writable(options.screenshot);
    if (options.device) choose_device(list_devices(), options.device);

    const std::vector<Scenario> compared = compared_scenarios(options, start);
    if (!compared.empty()) start.scenario = compared.front();

    const Application application;
    QCoreApplication::setApplicationVersion(SPINODAL_VERSION);
    Session session(options.device, !options.copy_textures);
    const QFileInfo file(qt(options.file));
    if (start.checkpoint.snapshot) {
        session.open(std::move(start.checkpoint), file.absoluteFilePath(), start.scenario);
    } else {
        session.open(start.scenario, file.isFile() ? file.absoluteFilePath() : QString(),
                     load_text(chosen.file));
    }
    for (std::size_t place = 1; place < compared.size(); ++place) session.add_run(compared[place]);
    show_window(session, options, launched);
    // The window has saved all that it must. The engine may still be waiting for a compiler, and we need not.
    std::fflush(nullptr);
    std::thread([] {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        std::_Exit(0);
    }).detach();
}

}  // namespace spinodal
