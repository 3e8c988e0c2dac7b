#include "ui/panels/presenter.hpp"

#include <QToolButton>

#include "engine/model/editing/model_lines.hpp"
#include "ui/panels/equation_list.hpp"
#include "ui/panels/parameter_rows.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Presenter::Presenter(Session& session)
    : Form(session), title_(bold_label({})), description_(plain_label()), steps_(new QLabel) {
    for (QLabel* label : {title_, description_, steps_}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
    }
    steps_->setObjectName("presentation_steps");
    steps_->setTextFormat(Qt::RichText);
    steps_->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    auto* sliders = described(new QToolButton, "presentation_sliders",
                              "Choose the sliders to show. The scenario keeps them.");
    sliders->setText("Sliders  ");
    sliders->setAutoRaise(true);
    sliders->setPopupMode(QToolButton::InstantPopup);
    sliders->setMenu(new QMenu(sliders));
    title_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    add_wide(side_by_side({title_, sliders}, false));
    add_wide(new EquationList(session, leading_lines));
    add_wide(new ParameterRows(session, true));
    add_wide(steps_);
    add_wide(description_);
    connect(sliders->menu(), &QMenu::aboutToShow, this, [this, sliders] { list_sliders(*sliders->menu()); });
    connect(steps_, &QLabel::linkActivated, this, [this](const QString& number) {
        carry_out(Suggestion(Form::session().scenario().suggestions.at(number.toInt())));
    });
    connect(&session, &Session::scenario_changed, this, &Presenter::follow_scenario);
    follow_scenario();
}

void Presenter::follow_scenario() {
    const Scenario& scenario = session().scenario();
    title_->setText(qt(scenario.title));
    description_->setText(qt(scenario.description));
    description_->setVisible(scenario.suggestions.empty());
    steps_->setVisible(!scenario.suggestions.empty());
    QString text = "<b>Try this</b>";
    for (int number = 0; const Suggestion& step : scenario.suggestions) {
        text += QString(
                    "<p style='margin-top: 6px; margin-bottom: 0'>%1. <a href='%2' style='color: #2a86d0; "
                    "text-decoration: none'>%3</a></p>")
                    .arg(QString::number(number + 1), QString::number(number), qt(step.text).toHtmlEscaped());
        ++number;
    }
    steps_->setText(text);
}

void Presenter::list_sliders(QMenu& menu) {
    menu.clear();
    const Scenario& scenario = session().scenario();
    std::vector<std::string> shown = scenario.presented_sliders;
    if (shown.empty())
        std::ranges::transform(scenario.parameters, std::back_inserter(shown), &Parameter::name);
    for (const Parameter& parameter : scenario.parameters) {
        std::vector<std::string> toggled = shown;
        const bool is_shown = std::erase(toggled, parameter.name) > 0;
        if (!is_shown) toggled.push_back(parameter.name);
        QAction* action =
            add_command(&menu, "present_" + qt(parameter.name), with_symbols(qt(parameter.name)),
                        "Show this slider.", {}, [this, toggled] {
                            Scenario changed = session().scenario();
                            changed.presented_sliders = toggled;
                            session().replace(std::move(changed), {});
                        });
        action->setCheckable(true);
        action->setChecked(is_shown);
        action->setEnabled(!toggled.empty());
    }
}

void Presenter::carry_out(const Suggestion& step) {
    try {
        const Scenario wanted = overridden(session().scenario(), step.settings);
        const bool restarts = !carries_over(session().scenario(), wanted);
        session().replace(wanted, "the step “" + qt(step.text) + "”");
        if (step.reset && !restarts) session().reset();
        session().set_running(true);
    } catch (const InputError& error) {
        emit session().failed({std::string("presentation.steps: ") + error.what(), true});
    }
}

}  // namespace spinodal
