#pragma once

#include <QDockWidget>

class QHBoxLayout;
class QToolButton;

namespace spinodal {

/// A dock whose title bar has room for a few switches, so that they take none from its contents.
class Pane : public QDockWidget {
public:
    /// `name` identifies it in the saved layout.
    Pane(const QString& name, const QString& title);

    /// It is checked while the pane should fill the window.
    QAction* maximise_action() const { return maximise_; }

protected:
    QToolButton* add_switch(const QString& name, const QString& label, const QString& help, bool on);
    /// A button with a menu of its own, which is still empty.
    QToolButton* add_menu(const QString& name, const QString& label, const char* help);
    void add_control(QWidget* control);

private:
    QHBoxLayout* bar_;
    QAction* maximise_;
};

/// An action like that of a pane, and a button for it.
QAction* make_maximise_action(const QString& name, QObject* parent);
QToolButton* button_for(QAction* action);

}  // namespace spinodal
