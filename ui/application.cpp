#include "ui/application.hpp"

#include <QIcon>
#include <QSurfaceFormat>
#include <array>
#include <clocale>

#include "engine/error.hpp"
#include "ui/widgets/icons.hpp"

namespace spinodal {
namespace {

/// Does what must come before QApplication, and returns its argument count.
int& prepare(Application::Screen screen) {
    static int count = 1;
    if (screen == Application::Screen::none) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");  // A desktop's theme would look for its display.
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            if (type != QtWarningMsg)
                std::fprintf(stderr, "%s\n", qPrintable(message));  // It warns of what only windows need.
        });
        return count;
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        throw InputError(
            "There is no display for the window. `spinodal run FILE --out DIR` works without one.");
    }
    // Qt aborts where it finds no way to the display.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        std::fprintf(stderr, "%s\n", qPrintable(message));
        if (type != QtFatalMsg || !message.contains("platform plugin")) return;
        std::fputs("spinodal: the display cannot be opened. Under Wayland, install qt6-wayland.\n", stderr);
        std::_Exit(1);
    });
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 2);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);  // The engine's textures serve every view.
    return count;
}

char** program_name() {
    static std::string name = "spinodal";
    static std::array<char*, 2> list{name.data(), nullptr};
    return list.data();
}

}  // namespace

Application::Application(Screen screen) : QApplication(prepare(screen), program_name()) {
    // Qt has just taken the user's locale, and a decimal comma breaks OpenCL compilers.
    std::setlocale(LC_NUMERIC, "C");
    setOrganizationName("spinodal");
    setApplicationName("spinodal");
    setApplicationDisplayName("Spinodal");
    setDesktopFileName("org.spinodal.Spinodal");
    setWindowIcon(icon("spinodal"));
}

}  // namespace spinodal
