#include "ui/views/depth_controls.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

#include "engine/run/simulation/setup.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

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
    KeyEditor* number = make_key_editor(session, "view.level");
    number->setFixedWidth(number_box_width(fontMetrics()));
    level_box_ = number->findChild<QLineEdit*>();
    for (QWidget* part :
         std::initializer_list<QWidget*>{clip_, plain_label("Level"), level_, number, low_side_})
        surface->addWidget(part, part == level_ ? 1 : 0);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 0);
    row->addWidget(normal_);
    row->addWidget(depth_, 1);
    row->addWidget(depth_text_);
    row->addWidget(surface_controls_, 3);

    connect(&session, &Session::scenario_changed, this, &DepthControls::follow_scenario);
    connect(normal_, &QComboBox::currentIndexChanged, this, &DepthControls::follow_scenario);
    connect(depth_, &QSlider::valueChanged, this, [this](int depth) {
        planes_.at(normal_->currentIndex()) = (depth + 0.5) / (depth_->maximum() + 1);
        apply();
    });
    connect(level_, &QSlider::valueChanged, this, [this](int percent) {
        const double step = range().width() > 0 ? tick_step(range(), 1000) : 1;
        const double level = std::round(std::lerp(range().low, range().high, percent / 100.0) / step) * step;
        session_.edit("view.level", QString::number(level, 'g', 12).toStdString());
    });
    connect(&session, &Session::progressed, this, &DepthControls::follow_level);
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

Range DepthControls::range() const {
    return volume_.look().range(volume_.caption());
}

void DepthControls::follow_level() {
    if (level_->isSliderDown()) return;
    const QSignalBlocker quiet(level_);
    level_->setValue(
        qRound(100 * std::clamp(range().fraction_at(volume_.scene().level_in(range())), 0.0, 1.0)));
    level_box_->setPlaceholderText(QString::number(VolumeScene().level_in(range()), 'g', 3));
}

void DepthControls::apply() {
    const Scenario& scenario = session_.scenario();
    const Section section{normal_->currentIndex(), depth_->value()};
    session_.set_section(section);
    depth_text_->setText(number_text(grid_of(scenario).coordinate(section.normal, section.depth), 4));
    VolumeScene scene = volume_.scene().following(scenario);
    scene.low_side = low_side_->isChecked();
    scene.planes = planes_;
    scene.clipped_axis = clip_->isChecked() ? std::optional(normal_->currentIndex()) : std::nullopt;
    volume_.set_scene(scene);
    follow_level();
}

}  // namespace spinodal
