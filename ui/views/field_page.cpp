#include "ui/views/field_page.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <cmath>

#include "engine/runtime/setup.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/views/section_view.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

template <typename Widget>
Widget* described(Widget* widget, const char* name, const char* help) {
    widget->setObjectName(name);
    widget->setToolTip(help);
    return widget;
}

}  // namespace

FieldPage::FieldPage(Session& session)
    : session_(session),
      view_(new SectionView(session, {})),
      fixed_range_(described(new QCheckBox("Fixed range"), "fixed_range",
                             "Keep the colour scale, rather than follow the field's extremes.")),
      low_(described(new QLineEdit, "range_low", "The value of the first colour.")),
      high_(described(new QLineEdit, "range_high", "The value of the last colour.")),
      smooth_(described(new QCheckBox("Smooth"), "smooth", "Blend between grid points.")),
      normal_(described(new QComboBox, "slice_axis", "The axis that the slice cuts.")),
      depth_(described(new QSlider(Qt::Horizontal), "slice_depth", "Where the slice lies.")),
      depth_text_(plain_label()) {
    view_->setObjectName("field_view");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(view_, 1);
    column->addWidget(slice_controls_ = make_slice_controls());
    column->addWidget(make_look_controls());

    connect(&session, &Session::scenario_changed, this, &FieldPage::apply_look);
    connect(&session, &Session::scenario_changed, this, &FieldPage::follow_grid);
    connect(&session, &Session::progressed, this, &FieldPage::follow_range);
    connect(&session, &Session::opened, this, [this] {
        fixed_range_->setChecked(false);
        view_->fit();
    });
    apply_look();
    follow_grid();
}

QWidget* FieldPage::make_look_controls() {
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(8, 4, 8, 4);
    row->addWidget(make_key_editor(session_, "view.colormap"));
    smooth_->setChecked(true);
    row->addWidget(smooth_);
    auto* tile = described(new QCheckBox("Tile"), "tile", "Repeat the periodic box.");
    row->addWidget(tile);
    row->addStretch(1);
    row->addWidget(fixed_range_);
    for (QLineEdit* end : {low_, high_}) {
        end->setMaximumWidth(fontMetrics().horizontalAdvance("-0.000000"));
        row->addWidget(end);
        connect(end, &QLineEdit::textEdited, this, [this] {
            fixed_range_->setChecked(true);
            apply_look();
        });
    }
    connect(tile, &QCheckBox::toggled, view_, &SectionView::set_tiled);
    for (const QCheckBox* box : {smooth_, fixed_range_})
        connect(box, &QCheckBox::toggled, this, &FieldPage::apply_look);
    connect(fixed_range_, &QCheckBox::toggled, this, &FieldPage::follow_range);
    return controls;
}

QWidget* FieldPage::make_slice_controls() {
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(8, 4, 8, 0);
    normal_->addItems({"Slice at x", "Slice at y", "Slice at z"});
    normal_->setCurrentIndex(2);
    depth_text_->setMinimumWidth(fontMetrics().horizontalAdvance("-000.000"));
    row->addWidget(normal_);
    row->addWidget(depth_, 1);
    row->addWidget(depth_text_);
    connect(normal_, &QComboBox::currentIndexChanged, this, &FieldPage::follow_grid);
    connect(depth_, &QSlider::valueChanged, this, &FieldPage::apply_slice);
    return controls;
}

void FieldPage::apply_look() {
    Look look = view_->look();
    look.colormap = session_.scenario().colormap;
    look.smooth = smooth_->isChecked();
    bool low_read = false;
    bool high_read = false;
    const Range typed{low_->text().toDouble(&low_read), high_->text().toDouble(&high_read)};
    const bool usable = low_read && high_read && typed.width() > 0 && std::isfinite(typed.width());
    if (usable) look.fixed_range = typed;
    if (!fixed_range_->isChecked()) look.fixed_range.reset();
    for (QLineEdit* end : {low_, high_})
        end->setStyleSheet(fixed_range_->isChecked() && !usable ? "color: #dc3c32" : "");
    view_->set_look(look);
}

void FieldPage::apply_slice() {
    Watch watch = session_.watch();
    watch.section = {normal_->currentIndex(), depth_->value()};
    session_.set_watch(watch);
    depth_text_->setNum(grid_of(session_.scenario()).coordinate(watch.section.normal, watch.section.depth));
}

void FieldPage::follow_grid() {
    const Grid grid = grid_of(session_.scenario());
    slice_controls_->setVisible(grid.axes == 3);
    const int points = static_cast<int>(grid.size.at(normal_->currentIndex()));
    if (depth_->maximum() != points - 1) {
        depth_->setMaximum(points - 1);
        depth_->setValue(points / 2);
    }
    apply_slice();
}

void FieldPage::follow_range() {
    if (fixed_range_->isChecked() || low_->hasFocus() || high_->hasFocus()) return;
    const Range range = view_->look().range(session_.frame().caption);
    low_->setText(QString::number(range.low, 'g', 4));
    high_->setText(QString::number(range.high, 'g', 4));
    for (QLineEdit* end : {low_, high_}) end->setCursorPosition(0);
}

}  // namespace spinodal
