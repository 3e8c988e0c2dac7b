#include "tests/gui/window_fixture.hpp"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMouseEvent>
#include <QOpenGLWidget>
#include <QSettings>
#include <QTabWidget>
#include <QTimer>
#include <QToolButton>

#include "engine/support/system/environment.hpp"
#include "ui/application.hpp"

namespace spinodal {

WindowFixture::WindowFixture() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
    qputenv("XDG_DATA_HOME", path("data").toUtf8());
}

QString WindowFixture::program() {
    return QFileInfo(QString::fromStdString(own_program())).path() + "/spinodal";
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
    // A banner may just have come or gone, as that for a slow build does. Each level of layouts takes a
    // round.
    for (int level = 0; level < 4; ++level)
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

void WindowFixture::trigger(const QString& action) {
    find<QAction>(action).trigger();
}

void WindowFixture::type(const QString& box, const QString& text, bool enter) {
    auto* widget = &find<QWidget>(box);
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(widget, Qt::Key_Backspace);
    QTest::keyClicks(widget, text);
    if (enter) QTest::keyClick(widget, Qt::Key_Return);
}

void WindowFixture::drag(QWidget& widget, QPointF from, QPointF to) {
    QMouseEvent press(QEvent::MouseButtonPress, from, from, Qt::LeftButton, Qt::LeftButton, {});
    QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, {});
    QMouseEvent release(QEvent::MouseButtonRelease, to, to, Qt::LeftButton, Qt::NoButton, {});
    for (QMouseEvent* event : {&press, &move, &release}) QCoreApplication::sendEvent(&widget, event);
}

void WindowFixture::turn_wheel(QWidget& widget, QPointF position) {
    QWheelEvent wheel(position, position, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&widget, &wheel);
}

QPointF WindowFixture::cell(double x, double y) const {
    const QRectF canvas = find<QWidget>("field_view").findChild<QOpenGLWidget*>()->geometry();
    const Size3& size = session->frame().caption.grid.size;
    return canvas.topLeft() + QPointF((x + 0.5) / static_cast<double>(size[0]) * canvas.width(),
                                      (y + 0.5) / static_cast<double>(size[1]) * canvas.height());
}

void WindowFixture::open_preset(const QString& title) {
    on_dialog([title](QDialog& dialog) {
        auto* list = dialog.findChild<QListWidget*>("presets");
        if (list == nullptr) return false;
        while (list->currentItem()->text() != title && list->currentRow() + 1 < list->count())
            list->setCurrentRow(list->currentRow() + 1);
        QTest::keyClick(list, Qt::Key_Return);
        return true;
    });
    trigger("open_gallery");
}

void WindowFixture::run_to_end() {
    await();
    session->set_running(true);
    await([&] { return sample().time == session->scenario().end && !session->status().running; });
}

void WindowFixture::run_past(double time) {
    await();
    session->set_running(true);
    await([&] { return sample().time >= time; });
    session->pause_and_wait();
    await();
}

void WindowFixture::on_dialog(std::function<bool(QDialog&)> handle) {
    auto* timer = new QTimer(window.get());
    QObject::connect(timer, &QTimer::timeout, [timer, handle = std::move(handle)] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr && handle(*dialog)) timer->stop();
    });
    timer->start(5);
}

void WindowFixture::accept_dialog(const QString& name) {
    on_dialog([name](QDialog& dialog) {
        if (dialog.objectName() == name) dialog.accept();
        return dialog.objectName() == name;
    });
}

void WindowFixture::answer_question(QMessageBox::StandardButton button) {
    on_dialog([button](QDialog& dialog) {
        const auto* box = qobject_cast<QMessageBox*>(&dialog);
        if (box != nullptr) box->button(button)->click();
        return box != nullptr;
    });
}

void WindowFixture::answer_file_dialog(const QString& file) {
    on_dialog([file](QDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        if (name == nullptr) return false;
        name->setText(file);
        dialog.accept();
        return true;
    });
}

void WindowFixture::choose(const QString& box, const QString& choice) {
    auto& combo = find<QComboBox>(box);
    ASSERT_GE(combo.findText(choice), 0);
    while (combo.currentText() != choice)
        QTest::keyClick(&combo, combo.currentIndex() < combo.findText(choice) ? Qt::Key_Down : Qt::Key_Up);
}

void WindowFixture::answer(const QString& action, const QString& file) {
    answer_file_dialog(file);
    trigger(action);
}

void WindowFixture::pick(const QString& button, const QString& entry) {
    auto& opener = find<QWidget>(button);
    const auto* tool = qobject_cast<QToolButton*>(&opener);
    emit(tool != nullptr ? tool->menu() : opener.findChild<QMenu*>())->aboutToShow();
    ASSERT_TRUE(find<QAction>(entry).isEnabled());
    trigger(entry);
    await();
}

void WindowFixture::add_named(const QString& kind, const QString& name) {
    on_dialog([name](QDialog& dialog) {
        dynamic_cast<QInputDialog&>(dialog).setTextValue(name);
        dialog.accept();
        return true;
    });
    pick("add_term", "add_" + kind);
}

void WindowFixture::show_tab(const QString& title) {
    auto& tabs = *find<QWidget>("settings").findChild<QTabWidget*>();
    for (int i = 0; i < tabs.count(); ++i) {
        if (tabs.tabText(i) == title) tabs.setCurrentIndex(i);
    }
}

std::string WindowFixture::error_of(const QString& key) const {
    const auto& label = find<QLabel>(key + ".error");
    return label.isHidden() ? "" : label.text().toStdString();
}

QString WindowFixture::save(const QString& action, const QString& name) {
    answer(action, path(name));
    await([&] { return QFile::exists(path(name)); });
    return path(name);
}

QString WindowFixture::compose(const QString& action, const QString& name,
                               const std::function<void()>& work) {
    on_dialog([this, name, work](QDialog& dialog) {
        if (dialog.objectName() != "composer") return false;
        work();
        answer_file_dialog(path(name));
        dialog.accept();
        EXPECT_EQ(dialog.findChild<QLabel*>("dialog_error")->text().toStdString(), "");
        dialog.close();
        return true;
    });
    trigger(action);
    await([&] { return QFile::exists(path(name)); });
    return path(name);
}

QImage WindowFixture::bare_figure(const QString& name) {
    return QImage(compose("export_figure", name, [this] {
        auto& panels = find<QListWidget>("figure_panels");
        panels.setCurrentRow(panels.count() - 1);  // The energy.
        find<QAbstractButton>("figure_remove").click();
        for (const char* trimming : {"figure.bare", "figure.no_scale_bar"})
            find<QAbstractButton>(trimming).click();
        choose("figure.letters", "no letters");
        find<QDoubleSpinBox>("figure.width").setValue(160);
        find<QDoubleSpinBox>("figure.dpi").setValue(254);
    }));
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
