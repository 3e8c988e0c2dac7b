#include "ui/widgets/pane.hpp"

#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>

#include "ui/widgets/close_button.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Pane::Pane(const QString& name, const QString& title)
    : QDockWidget(title), bar_(new QHBoxLayout), maximise_(make_maximise_action(name, this)) {
    setObjectName(name);
    bar_->setContentsMargins(8, 2, 2, 2);
    bar_->setSpacing(0);
    bar_->addWidget(bold_label(title), 1);
    bar_->addWidget(button_for(maximise_));
    bar_->addWidget(close_button(*this, "Close. The View menu brings it back."));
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

QToolButton* Pane::add_menu(const QString& name, const QString& label, const char* help) {
    auto* button = described(new QToolButton, "", help);
    button->setObjectName(name);
    button->setText(label + "  ");
    button->setMenu(new QMenu(this));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setAutoRaise(true);
    add_control(button);
    return button;
}

void Pane::add_control(QWidget* control) {
    bar_->insertWidget(bar_->count() - 2, control);
}

QAction* make_maximise_action(const QString& name, QObject* parent) {
    auto* action = new QAction(icon("maximise"), "Maximise", parent);
    action->setObjectName(name + "_maximise");
    action->setToolTip("Give this the whole window, or go back.");
    action->setCheckable(true);
    return action;
}

QToolButton* button_for(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    return button;
}

}  // namespace spinodal
