#include <fmt/format.h>

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <thread>

#include "app/inputs.hpp"
#include "engine/model/scenario/presets.hpp"
#include "ui/application.hpp"
#include "ui/main_window.hpp"
#include "ui/measurement.hpp"
#include "ui/session.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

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
    show_window(session, options, launched);
    // The window has saved all that it must. The engine may still be waiting for a compiler, and we need not.
    std::fflush(nullptr);
    std::thread([] {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        std::_Exit(0);
    }).detach();
}

}  // namespace spinodal
