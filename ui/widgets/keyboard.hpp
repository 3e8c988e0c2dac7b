#pragma once

#include <QFrame>
#include <QPointer>

namespace spinodal {

/// Makes a window usable by keyboard alone. Tab follows the layout, whenever its parts were made. Space works
/// a control that the keyboard has reached, and stays the window's shortcut after a click. A view that it has
/// reached gets a ring.
class Keyboard : public QObject {
public:
    explicit Keyboard(QWidget* window);

    /// To the next or the previous control.
    void move(bool forward);
    /// To the first control of the next pane.
    void leap();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    /// Whether a box should leave that key to the window's shortcuts. It does so with those that Qt would
    /// take for editing, and after Return with Space and Undo too.
    bool is_for_window(QWidget* widget, const QKeyEvent& event);
    void follow_focus(QWidget* widget, Qt::FocusReason reason);

    QWidget* window_;
    QPointer<QWidget> reached_;
    QPointer<QWidget> entered_;  ///< The box in which Return was the last key.
    QPointer<QFrame> ring_;
};

}  // namespace spinodal
