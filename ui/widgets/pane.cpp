#include "ui/widgets/pane.hpp"

#include <QHBoxLayout>
#include <QToolButton>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Pane::Pane(const QString& name, const QString& title) : QDockWidget(title), bar_(new QHBoxLayout) {
    setObjectName(name);
    QLabel* heading = plain_label(title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("close"));
    dismiss->setAutoRaise(true);
    dismiss->setToolTip("Close. The View menu brings it back.");
    connect(dismiss, &QToolButton::clicked, this, &QWidget::close);

    bar_->setContentsMargins(8, 2, 2, 2);
    bar_->setSpacing(2);
    bar_->addWidget(heading, 1);
    bar_->addWidget(dismiss);
    setTitleBarWidget(new QWidget);
    titleBarWidget()->setLayout(bar_);
}

QToolButton* Pane::add_switch(const QString& name, const QString& label, const QString& help, bool on) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(label);
    button->setToolTip(help);
    button->setCheckable(true);
    button->setChecked(on);
    button->setAutoRaise(true);
    add_control(button);
    return button;
}

void Pane::add_control(QWidget* control) {
    bar_->insertWidget(bar_->count() - 1, control);
}

}  // namespace spinodal
