#include "tests/gui/window_fixture.hpp"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QOpenGLWidget>
#include <QSettings>
#include <QTimer>

#include "ui/application.hpp"

namespace spinodal {

WindowFixture::WindowFixture() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
}

void WindowFixture::open(const Overrides& overrides, bool allow_sharing) {
    window.reset();
    session = std::make_unique<Session>(std::nullopt, allow_sharing);
    session->open(double_well(overrides), {});
    session->set_running(false);
    window = std::make_unique<MainWindow>(*session);
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    await();
}

void WindowFixture::await(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor([&] { return session->is_settled() && condition(); }, 60'000)) {
        throw std::runtime_error("Waited in vain. The banner says: " + banner());
    }
}

void WindowFixture::trigger(const QString& action) {
    find<QAction>(action).trigger();
}

void WindowFixture::type(const QString& box, const QString& text) {
    auto* widget = &find<QWidget>(box);
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(widget, Qt::Key_Backspace);
    QTest::keyClicks(widget, text);
    QTest::keyClick(widget, Qt::Key_Return);
}

void WindowFixture::choose(const QString& box, const QString& choice) {
    auto& combo = find<QComboBox>(box);
    ASSERT_GE(combo.findText(choice), 0);
    while (combo.currentText() != choice)
        QTest::keyClick(&combo, combo.currentIndex() < combo.findText(choice) ? Qt::Key_Down : Qt::Key_Up);
}

void WindowFixture::answer(const QString& action, const QString& file) {
    QTimer::singleShot(0, [&] {
        QDialog& dialog = find<QFileDialog>();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(file);
        dialog.accept();
    });
    trigger(action);
}

void WindowFixture::reply(const QString& button, const QString& text) {
    QTimer::singleShot(0, [&] {
        auto& dialog = find<QInputDialog>();
        dialog.setTextValue(text);
        dialog.accept();
    });
    find<QAbstractButton>(button).click();
    await();
}

QString WindowFixture::save(const QString& action, const QString& name) {
    answer(action, path(name));
    await([&] { return QFile::exists(path(name)); });
    return path(name);
}

std::string WindowFixture::banner() const {
    const auto& strip = find<QFrame>("banner");
    return strip.isHidden() ? "" : strip.findChild<QLabel*>()->text().toStdString();
}

QImage WindowFixture::pixels(const QString& view) {
    QCoreApplication::processEvents();
    // The engine takes commands in order, so the frame that settles one more request shows them all.
    session->choose_device(session->status().run.value().device.number);
    await();
    return find<QWidget>(view).findChild<QOpenGLWidget*>()->grabFramebuffer();
}

}  // namespace spinodal

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const spinodal::Application application;
    return RUN_ALL_TESTS();
}
