#include "ui/application.hpp"

#include <QIcon>
#include <QSurfaceFormat>
#include <array>
#include <clocale>

#include "ui/views/offscreen.hpp"
#include "ui/widgets/icons.hpp"

namespace spinodal {
namespace {

/// Qt aborts where it finds no way to a display. Before that, it warns of each way that it has tried.
void tell_of_missing_display(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    static QString held_back;
    if (message.contains("platform plugin") || message.contains("connect to display")) {
        held_back += message + '\n';
    } else {
        std::fprintf(stderr, "%s\n", qPrintable(message));
    }
    if (type != QtFatalMsg || held_back.isEmpty()) return;
    if (qEnvironmentVariable("DISPLAY").isEmpty() && qEnvironmentVariable("WAYLAND_DISPLAY").isEmpty() &&
        qEnvironmentVariable("QT_QPA_PLATFORM").isEmpty()) {
        std::fputs(
            "spinodal: There is no display for the window. `spinodal run FILE --out DIR` works without "
            "one.\n",
            stderr);
        std::_Exit(2);
    }
    std::fprintf(stderr, "%sspinodal: the display cannot be opened. Under Wayland, install qt6-wayland.\n",
                 qPrintable(held_back));
    std::_Exit(1);
}

/// Does what must come before QApplication, and returns its argument count.
int& prepare(Application::Screen screen) {
    static int count = 1;
    if (screen == Application::Screen::none && has_screenless_opengl) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");  // A desktop's theme would look for its display.
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            if (type != QtWarningMsg)
                std::fprintf(stderr, "%s\n", qPrintable(message));  // It warns of what only windows need.
        });
        return count;
    }
    qInstallMessageHandler(tell_of_missing_display);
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
    if (platformName() != "offscreen") prepare_offscreen_surface();
}

}  // namespace spinodal
