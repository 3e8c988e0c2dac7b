#include "ui/views/depth_controls.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

#include "engine/runtime/setup.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

DepthControls::DepthControls(Session& session, VolumeView& volume)
    : session_(session),
      volume_(volume),
      normal_(described(new QComboBox, "slice_axis", "The axis whose plane the slider moves.")),
      depth_(described(new QSlider(Qt::Horizontal), "slice_depth", "Where the plane lies.")),
      depth_text_(plain_label()),
      clip_(described(new QCheckBox("Clip"), "clip", "Cut away what lies in front of the plane.")),
      surface_controls_(new QWidget),
      level_(described(new QSlider(Qt::Horizontal), "level",
                       "The value at which matter starts, along the colour bar.")),
      low_side_(
          described(new QCheckBox("Invert"), "low_side", "Show what lies below the level, not above it.")) {
    normal_->addItems({"Plane at x", "Plane at y", "Plane at z"});
    normal_->setCurrentIndex(2);
    depth_text_->setMinimumWidth(fontMetrics().horizontalAdvance("-00.00"));
    level_->setRange(1, 99);
    level_->setValue(50);

    auto* surface = new QHBoxLayout(surface_controls_);
    surface->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{clip_, plain_label("Level"), level_, low_side_})
        surface->addWidget(part);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 0);
    row->addWidget(make_key_editor(session, "view.style"));
    row->addWidget(normal_);
    row->addWidget(depth_, 1);
    row->addWidget(depth_text_);
    row->addWidget(surface_controls_, 2);

    connect(&session, &Session::scenario_changed, this, &DepthControls::follow_scenario);
    connect(normal_, &QComboBox::currentIndexChanged, this, &DepthControls::follow_scenario);
    connect(depth_, &QSlider::valueChanged, this, [this](int depth) {
        planes_.at(normal_->currentIndex()) = (depth + 0.5) / (depth_->maximum() + 1);
        apply();
    });
    connect(level_, &QSlider::valueChanged, this, &DepthControls::apply);
    for (const QCheckBox* box : {clip_, low_side_})
        connect(box, &QCheckBox::toggled, this, &DepthControls::apply);
    follow_scenario();
}

void DepthControls::follow_scenario() {
    const Scenario& scenario = session_.scenario();
    const int axis = normal_->currentIndex();
    const int points = static_cast<int>(grid_of(scenario).size.at(axis));
    const QSignalBlocker quiet(depth_);
    depth_->setMaximum(points - 1);
    depth_->setValue(static_cast<int>(planes_.at(axis) * points));
    surface_controls_->setVisible(scenario.style == "volume" || scenario.style == "isosurface");
    apply();
}

void DepthControls::apply() {
    using enum VolumeView::Settings::Style;
    const Scenario& scenario = session_.scenario();
    Watch watch = session_.watch();
    watch.section = {normal_->currentIndex(), depth_->value()};
    session_.set_watch(watch);
    depth_text_->setNum(grid_of(scenario).coordinate(watch.section.normal, watch.section.depth));
    const auto style = scenario.style == "volume" ? volume : scenario.style == "planes" ? planes : isosurface;
    volume_.set_settings(
        {style, level_->value() / 100.0, low_side_->isChecked(), planes_,
         clip_->isChecked() && style != planes ? std::optional(normal_->currentIndex()) : std::nullopt});
}

}  // namespace spinodal
