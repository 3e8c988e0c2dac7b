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
    void follow_focus(QWidget* widget, Qt::FocusReason reason);

    QWidget* window_;
    QPointer<QWidget> reached_;
    QPointer<QFrame> ring_;
};

}  // namespace spinodal
