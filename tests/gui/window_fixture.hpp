#pragma once

#include <gmock/gmock.h>

#include <QTemporaryDir>
#include <QTest>

#include "tests/support/scenarios.hpp"
#include "ui/main_window.hpp"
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

    void open(const Overrides& overrides = {}, bool allow_sharing = true);

    /// Runs the event loop until the engine has done all that was asked and the condition holds.
    void await(const std::function<bool()>& condition = [] { return true; });

    template <typename Widget>
    Widget& find(const QString& name = {}) const {
        auto* found = window->findChild<Widget*>(name);
        if (found == nullptr) throw std::runtime_error("The window has no " + name.toStdString());
        return *found;
    }

    const Sample& sample() const { return session->status().run.value().sample; }
    QString path(const QString& name) const { return folder_.filePath(name); }

    void trigger(const QString& action);
    /// Replaces a box's text, and presses Return.
    void type(const QString& box, const QString& text);
    void choose(const QString& box, const QString& choice);
    /// Triggers an action and answers its file dialog.
    void answer(const QString& action, const QString& file);
    /// Clicks a button and answers the question that it asks.
    void reply(const QString& button, const QString& text);
    /// Triggers an action, answers its file dialog, and waits for the file. Returns its path.
    QString save(const QString& action, const QString& name);
    /// What the banner says; empty while it is hidden.
    std::string banner() const;
    /// The pixels of a view's canvas, once it shows all that was asked for.
    QImage pixels(const QString& view);

    std::unique_ptr<Session> session;
    std::unique_ptr<MainWindow> window;

private:
    QTemporaryDir folder_;
};

}  // namespace spinodal
