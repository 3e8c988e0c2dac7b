#pragma once

#include <QToolButton>

#include "ui/widgets/icons.hpp"

namespace spinodal {

inline QToolButton* close_button(QWidget& target, const QString& help) {
    auto* button = new QToolButton;
    button->setIcon(icon("close"));
    button->setObjectName("close");
    button->setAutoRaise(true);
    button->setToolTip(help);
    QObject::connect(button, &QToolButton::clicked, &target, &QWidget::close);
    return button;
}

}  // namespace spinodal
