#pragma once

#include <gmock/gmock.h>

#include <QMessageBox>
#include <QTemporaryDir>
#include <QTest>

#include "tests/support/scenarios.hpp"
#include "ui/main_window.hpp"
#include "ui/plots/plot.hpp"
#include "ui/session.hpp"

namespace spinodal {

/// The pixel at those shares of the width and the height.
inline QRgb at(const QImage& image, double across, double down) {
    return image.pixel(static_cast<int>(across * image.width()), static_cast<int>(down * image.height()));
}

/// The real window, paused on the double well, and ways to use it as a person would.
class WindowFixture : public testing::Test {
protected:
    WindowFixture();

    /// The command that was built beside these tests.
    static QString program();

    void open(const Overrides& overrides = {}, bool allow_sharing = true);

    /// Runs the event loop until the engine has done all that was asked and the condition holds, and lets
    /// the widgets take their places.
    void await(const std::function<bool()>& condition = [] { return true; });

    template <typename Widget>
    Widget& find(const QString& name = {}) const {
        auto* found = window->findChild<Widget*>(name);
        if (found == nullptr) throw std::runtime_error("The window has no " + name.toStdString());
        return *found;
    }

    std::vector<double> field(std::size_t run = 0) const {
        return session->run(run).shown_field().get().read();
    }
    const Sample& sample() const { return session->status().run.value().sample; }
    QString path(const QString& name) const { return folder.filePath(name); }

    void trigger(const QString& action);
    /// Replaces a box's text, and unless told not to presses Return.
    void type(const QString& box, const QString& text, bool enter = true);
    static void drag(QWidget& widget, QPointF from, QPointF to);
    /// Towards the screen, which zooms in.
    static void turn_wheel(QWidget& widget, QPointF position);
    /// Where that grid point is drawn.
    QPointF cell(double x, double y) const;
    /// From the gallery.
    void open_preset(const QString& title);
    void run_to_end();
    /// Lets the run go on until that time or a little beyond, and pauses it.
    void run_past(double time);
    Plot& plot(const QString& pane) const { return dynamic_cast<Plot&>(find<QWidget>(pane + "_plot")); }
    const PlotData& plotted(const QString& pane) const { return plot(pane).data(); }

    /// Shows each modal dialog that opens from now on to the function, until it says that it was the one.
    void on_dialog(std::function<bool(QDialog&)> handle);
    void accept_dialog(const QString& name);
    void answer_question(QMessageBox::StandardButton button);
    void answer_file_dialog(const QString& file);

    void choose(const QString& box, const QString& choice);
    /// Triggers an action and answers its file dialog.
    void answer(const QString& action, const QString& file);
    /// Opens a button's menu, and chooses that entry.
    void pick(const QString& button, const QString& entry);
    /// Adds a field, a parameter, a definition or a measure of that name.
    void add_named(const QString& kind, const QString& name);
    /// Brings the tab of the settings with that title to the front.
    void show_tab(const QString& title);
    /// What the error beneath a control says; empty while it is hidden.
    std::string error_of(const QString& key) const;
    /// Triggers an action, answers its file dialog, and waits for the file. Returns its path.
    QString save(const QString& action, const QString& name);
    /// Opens the composer by that action, works in it, exports the figure, and returns its path.
    QString compose(
        const QString& action, const QString& name, const std::function<void()>& work = [] {});
    /// A PNG of the field's views as they are on screen, without axes, 1600 pixels wide.
    QImage bare_figure(const QString& name);
    /// What the banner says; empty while it is hidden.
    std::string banner() const;
    /// The pixels of a view's canvas, once it shows all that was asked for.
    QImage pixels(const QString& view);

    QTemporaryDir folder;
    std::unique_ptr<Session> session;
    std::unique_ptr<MainWindow> window;
};

}  // namespace spinodal
