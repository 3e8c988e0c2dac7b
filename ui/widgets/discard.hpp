#pragma once

#include <QWidget>

namespace spinodal {

/// Takes a widget out of its parent at once. It is deleted later, since one of its controls may be what led
/// here, but no later than that parent.
inline void discard(QWidget* widget) {
    QObject::connect(widget->parent(), &QObject::destroyed, widget, [widget] { delete widget; });
    widget->hide();  // A layout may be about to show it, which would now make it a window.
    widget->setParent(nullptr);
    widget->deleteLater();
}

}  // namespace spinodal
