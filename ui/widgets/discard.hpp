#pragma once

#include <QFormLayout>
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

/// The same for all rows of a form.
inline void discard_rows(QFormLayout& rows) {
    while (rows.rowCount() > 0) {
        const QFormLayout::TakeRowResult row = rows.takeRow(0);
        for (const QLayoutItem* item : {row.labelItem, row.fieldItem}) {
            discard(item->widget());
            delete item;
        }
    }
}

}  // namespace spinodal
