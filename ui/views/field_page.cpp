#include "ui/views/field_page.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <cmath>

#include "engine/run/simulation/setup.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/views/build_notice.hpp"
#include "ui/views/depth_controls.hpp"
#include "ui/views/field_tools.hpp"
#include "ui/views/section_grid.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/subject_controls.hpp"
#include "ui/views/timeline_bar.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FieldPage::FieldPage(Session& session)
    : session_(session),
      sections_(new SectionGrid(session)),
      view_(&sections_->first()),
      volume_(new VolumeView(session)),
      depth_controls_(new DepthControls(session, *volume_)),
      tools_(new FieldTools(session, *view_)),
      fixed_range_(described(new QCheckBox("Fixed range"), "fixed_range",
                             "Keep the colour scale, rather than follow the field's extremes.")),
      low_(described(new QLineEdit, "range_low", "The value of the first colour.")),
      high_(described(new QLineEdit, "range_high", "The value of the last colour.")),
      smooth_(described(new QCheckBox("Smooth"), "smooth", "Blend between grid points.")),
      tile_(described(new QCheckBox("Tile"), "tile", "Repeat the box, where it is periodic.")) {
    volume_->setObjectName("volume_view");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(new SubjectControls(session));
    column->addWidget(sections_, 1);
    column->addWidget(volume_, 1);
    column->addWidget(depth_controls_);
    column->addWidget(make_look_controls());
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 4);
    row->setSpacing(12);
    row->addWidget(tools_);
    row->addWidget(new TimelineBar(session), 1);
    column->addLayout(row);
    column->addWidget(tools_->brush_controls());
    new BuildNotice(session, this);

    connect(&session, &Session::scenario_changed, this, &FieldPage::follow_scenario);
    connect(&session, &Session::progressed, this, &FieldPage::follow_range);
    connect(&session, &Session::opened, this, [this] {
        fixed_range_->setChecked(false);
        view_->fit();
        volume_->fit();
    });
    follow_scenario();
}

const Canvas& FieldPage::canvas() const {
    return volume_->isHidden() ? view_->canvas() : volume_->canvas();
}

void FieldPage::zoom_by(double factor) {
    volume_->isHidden() ? view_->zoom_by(factor) : volume_->zoom_by(factor);
}

void FieldPage::fit() {
    volume_->isHidden() ? view_->fit() : volume_->fit();
}

QWidget* FieldPage::make_look_controls() {
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(8, 4, 8, 4);
    row->addWidget(make_key_editor(session_, "view.colormap"));
    smooth_->setChecked(true);
    row->addWidget(smooth_);
    row->addWidget(tile_);
    row->addStretch(1);
    row->addWidget(fixed_range_);
    for (QLineEdit* end : {low_, high_}) {
        end->setFixedWidth(number_box_width(fontMetrics()));
        row->addWidget(end);
        connect(end, &QLineEdit::textEdited, this, [this] {
            fixed_range_->setChecked(true);
            apply_look();
        });
    }
    connect(tile_, &QCheckBox::toggled, view_, &SectionView::set_tiled);
    for (const QCheckBox* box : {smooth_, fixed_range_})
        connect(box, &QCheckBox::toggled, this, &FieldPage::apply_look);
    connect(fixed_range_, &QCheckBox::toggled, this, &FieldPage::follow_range);
    return controls;
}

void FieldPage::apply_look() {
    Look look = view_->look().following(session_.scenario());
    look.smooth = smooth_->isChecked();
    bool low_read = false;
    bool high_read = false;
    const Range typed{low_->text().toDouble(&low_read), high_->text().toDouble(&high_read)};
    const bool usable = low_read && high_read && typed.width() > 0 && std::isfinite(typed.width());
    if (usable) look.fixed_range = typed;
    if (!fixed_range_->isChecked()) look.fixed_range.reset();
    for (QLineEdit* end : {low_, high_})
        end->setStyleSheet(fixed_range_->isChecked() && !usable ? "color: #dc3c32" : "");
    sections_->set_look(look);
    volume_->set_look(look);
}

void FieldPage::follow_scenario() {
    const Scenario& scenario = session_.scenario();
    const Grid grid = grid_of(scenario);
    const bool solid = scenario.is_shown_solid();
    for (QWidget* flat : std::initializer_list<QWidget*>{sections_, smooth_, tile_}) flat->setVisible(!solid);
    volume_->setVisible(solid);
    tools_->setEnabled(!solid);
    setFocusProxy(solid ? static_cast<QWidget*>(volume_) : view_);
    depth_controls_->setVisible(grid.axes == 3);
    tile_->setEnabled(!grid.has_walls());
    if (grid.has_walls()) tile_->setChecked(false);
    for (QWidget* of_range : std::initializer_list<QWidget*>{fixed_range_, low_, high_})
        of_range->setEnabled(scenario.show != "composite");
    // Another quantity has another scale.
    if (const std::pair subject{scenario.show, scenario.shown_field};
        subject != std::exchange(subject_, subject))
        fixed_range_->setChecked(false);
    apply_look();
}

void FieldPage::follow_range() {
    if (fixed_range_->isChecked() || low_->hasFocus() || high_->hasFocus()) return;
    const Range range = view_->look().range(session_.frame().caption);
    low_->setText(QString::number(range.low, 'g', 4));
    high_->setText(QString::number(range.high, 'g', 4));
    for (QLineEdit* end : {low_, high_}) end->setCursorPosition(0);
}

}  // namespace spinodal
