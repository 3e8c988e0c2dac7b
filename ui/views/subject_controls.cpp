#include "ui/views/subject_controls.hpp"

#include <QCheckBox>
#include <QSpinBox>
#include <QToolButton>

#include "engine/model/scenario/writer.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SubjectControls::SubjectControls(Session& session, ViewGrid& grid)
    : session_(session),
      field_(make_key_editor(session, "view.field")),
      style_(make_key_editor(session, "view.style")),
      beside_(
          described(new QToolButton, "beside", "Show up to three more fields or quantities side by side.")),
      difference_(
          described(new QCheckBox("Difference"), "difference", "Show each further run less the first.")),
      vectors_(make_key_editor(session, "view.vectors")),
      vector_style_(make_key_editor(session, "view.vector_style")),
      contours_(described(new QSpinBox, "contours",
                          "Lines of equal value, which cut the colour bar into equal parts.")) {
    beside_->setText("Beside  ");
    beside_->setPopupMode(QToolButton::InstantPopup);
    beside_->setMenu(new QMenu(beside_));
    contours_->setRange(0, 50);
    contours_->setPrefix("contours: ");
    contours_->setSpecialValueText("no contours");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 2, 4);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);  // So that a new control never moves the panes.
    for (QWidget* part : std::initializer_list<QWidget*>{make_key_editor(session, "view.show"), field_,
                                                         style_, beside_, difference_})
        row->addWidget(part);
    row->addStretch(1);
    for (QWidget* part : std::initializer_list<QWidget*>{vectors_, vector_style_, contours_})
        row->addWidget(part);
    connect(beside_->menu(), &QMenu::aboutToShow, this, &SubjectControls::list_beside);
    connect(difference_, &QCheckBox::toggled, &grid, &ViewGrid::show_differences);
    connect(contours_, &QSpinBox::valueChanged, this,
            [this](int count) { session_.edit("view.contours", count == 0 ? "" : std::to_string(count)); });
    connect(&session, &Session::scenario_changed, this, &SubjectControls::follow_scenario);
    follow_scenario();
}

void SubjectControls::follow_scenario() {
    const Scenario& scenario = session_.scenario();
    const bool is_plane = scenario.size.size() > 1 && !scenario.is_shown_solid();
    field_->setVisible(scenario.field_count() > 1);
    style_->setVisible(scenario.size.size() == 3);
    beside_->setVisible(!scenario.is_shown_solid());
    difference_->setVisible(!scenario.is_shown_solid() && session_.run_count() > 1);
    vectors_->setVisible(is_plane);
    vector_style_->setVisible(is_plane && !scenario.vectors.empty());
    contours_->setVisible(is_plane);
    const QSignalBlocker quiet(contours_);
    contours_->setValue(static_cast<int>(scenario.contours.value_or(0)));
}

void SubjectControls::list_beside() {
    const Scenario& scenario = session_.scenario();
    std::vector<std::string> names = scenario.field_names();
    std::ranges::remove_copy(session_.views().quantities, std::back_inserter(names), "field");
    beside_->menu()->clear();
    for (const std::string& name : names) {
        QAction* action = add_command(
            beside_->menu(), "beside_" + qt(name), with_symbols(qt(name)).replace('&', "&&"),
            "Show this in a view of its own.", {}, [this, name] {
                std::vector<std::string> shown = session_.scenario().beside;
                if (std::erase(shown, name) == 0) shown.push_back(name);
                session_.edit("view.beside", key_text({.path = {}, .slot = &shown, .formula = true}));
            });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(scenario.beside, name) > 0);
        action->setEnabled(action->isChecked() || scenario.beside.size() < Scenario::most_beside);
    }
}

}  // namespace spinodal
