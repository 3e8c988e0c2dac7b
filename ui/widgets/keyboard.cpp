#include "ui/widgets/keyboard.hpp"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLayout>
#include <QLineEdit>
#include <QOpenGLWidget>
#include <QTabBar>
#include <QTextEdit>

namespace spinodal {
namespace {

void add_laid_out(const QLayout* layout, QWidgetList& widgets) {
    for (int i = 0; layout != nullptr && i < layout->count(); ++i) {
        QLayoutItem* item = layout->itemAt(i);
        item->widget() != nullptr ? widgets.append(item->widget()) : add_laid_out(item->layout(), widgets);
    }
}

/// Those in its layout come first, in that order.
QWidgetList parts_of(const QWidget& whole) {
    QWidgetList parts;
    add_laid_out(whole.layout(), parts);
    for (QWidget* child : whole.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (!parts.contains(child) && !child->isWindow())
            parts.insert(qobject_cast<QTabBar*>(child) != nullptr && !whole.isWindow() ? 0 : parts.size(),
                         child);
    }
    return parts;
}

QWidgetList stops_in(QWidget& widget) {
    if (!widget.isVisible() || !widget.isEnabled()) return {};
    // A dock behind a tab stays visible, far off the screen.
    if (widget.inherits("QDockWidget") && !widget.isWindow() && widget.geometry().right() < 0) return {};
    QWidgetList stops;
    for (QWidget* part : parts_of(widget)) stops << stops_in(*part);
    if (stops.empty() && (widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr)
        stops << &widget;
    return stops;
}

void go_on(const QWidgetList& stops, qsizetype from, bool forward) {
    if (stops.empty()) return;
    QWidget* next =
        stops[(forward ? from + 1 : std::max<qsizetype>(from, 0) + stops.size() - 1) % stops.size()];
    next->window()->setAttribute(Qt::WA_KeyboardFocusChange);
    if (!next->isActiveWindow()) next->activateWindow();
    next->setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
}

}  // namespace

Keyboard::Keyboard(QWidget* window) : QObject(window), window_(window) {
    QCoreApplication::instance()->installEventFilter(this);
}

void Keyboard::move(bool forward) {
    const QWidgetList stops = stops_in(*window_);
    go_on(stops, stops.indexOf(QApplication::focusWidget()), forward);
}

void Keyboard::leap() {
    QWidgetList firsts;
    qsizetype current = -1;
    for (QWidget* pane : parts_of(*window_)) {
        const QWidgetList stops = stops_in(*pane);
        if (stops.contains(QApplication::focusWidget())) current = firsts.size();
        if (!stops.empty())
            firsts << stops[stops.size() > 1 && stops.front()->objectName() == "close" ? 1 : 0];
    }
    go_on(firsts, current, true);
}

bool Keyboard::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusIn && watched->isWidgetType())
        follow_focus(static_cast<QWidget*>(watched), static_cast<QFocusEvent*>(event)->reason());
    if (type == QEvent::MouseButtonPress) follow_focus(nullptr, Qt::MouseFocusReason);
    if ((type == QEvent::KeyPress || type == QEvent::ShortcutOverride) &&
        watched == QApplication::focusWidget() &&
        is_for_window(static_cast<QWidget*>(watched), *static_cast<QKeyEvent*>(event)))
        return true;
    if (watched != reached_) return false;
    if (type == QEvent::Resize && ring_) ring_->resize(reached_->size());
    if (type == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space &&
        (qobject_cast<QAbstractButton*>(watched) != nullptr ||
         qobject_cast<QComboBox*>(watched) != nullptr)) {
        event->accept();
        return true;
    }
    return false;
}

bool Keyboard::is_for_window(QWidget* widget, const QKeyEvent& event) {
    const bool is_box = qobject_cast<QLineEdit*>(widget) != nullptr ||
                        qobject_cast<QAbstractSpinBox*>(widget) != nullptr ||
                        qobject_cast<QTextEdit*>(widget) != nullptr;
    if (!is_box || widget->window() != window_) return false;
    const int key = event.key();
    const bool has_control = event.modifiers().testFlag(Qt::ControlModifier);
    if (event.type() == QEvent::KeyPress) {
        const bool is_modifier = key >= Qt::Key_Shift && key <= Qt::Key_Alt;
        if (!is_modifier) entered_ = key == Qt::Key_Return || key == Qt::Key_Enter ? widget : nullptr;
        return false;
    }
    return (has_control && (key == Qt::Key_E || key == Qt::Key_K || key == Qt::Key_D)) ||
           (widget == entered_ && key == (has_control ? Qt::Key_Z : Qt::Key_Space));
}

void Keyboard::follow_focus(QWidget* widget, Qt::FocusReason reason) {
    if (reason == Qt::PopupFocusReason || reason == Qt::ActiveWindowFocusReason ||
        reason == Qt::MenuBarFocusReason)
        return;
    delete ring_;
    entered_ = nullptr;
    reached_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason ? widget : nullptr;
    // Qt's own controls show their focus themselves.
    if (!reached_ || widget->findChild<QOpenGLWidget*>({}, Qt::FindDirectChildrenOnly) == nullptr) return;
    ring_ = new QFrame(widget);
    ring_->setAttribute(Qt::WA_TransparentForMouseEvents);
    ring_->setStyleSheet("border: 2px solid palette(highlight)");
    ring_->resize(widget->size());
    ring_->show();
}

}  // namespace spinodal
