#include "ui/views/field_page.hpp"

#include <QCheckBox>
#include <QStackedWidget>
#include <QToolButton>

#include "ui/session.hpp"
#include "ui/views/build_notice.hpp"
#include "ui/views/depth_controls.hpp"
#include "ui/views/field_tools.hpp"
#include "ui/views/look_controls.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/subject_controls.hpp"
#include "ui/views/timeline_bar.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/pane.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FieldPage::FieldPage(Session& session)
    : session_(session),
      grid_(new ViewGrid(session)),
      maximise_(make_maximise_action("field", this)),
      subjects_(new SubjectControls(session, *grid_)),
      depth_controls_(new DepthControls(session, *grid_->volumes().front())),
      looks_(new LookControls(session, *grid_)),
      tools_(new FieldTools(session, *grid_)) {
    subjects_->layout()->addWidget(button_for(maximise_));
    auto* options = new QStackedWidget;
    options_ = options;
    options->addWidget(looks_);
    options->addWidget(tools_->brush_controls());
    options->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    tools_->on_brush_chosen([options](bool is_brush) { options->setCurrentIndex(is_brush ? 1 : 0); });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(subjects_);
    column->addWidget(grid_, 1);
    column->addWidget(depth_controls_);
    column->addWidget(options);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 2);
    row->setSpacing(12);
    row->addWidget(tools_);
    row->addWidget(new TimelineBar(session), 1);
    column->addLayout(row);
    new BuildNotice(session, this);

    connect(&session, &Session::scenario_changed, this, &FieldPage::follow_scenario);
    connect(&session, &Session::opened, this, [this] {
        grid_->sections().front()->fit();
        grid_->volumes().front()->fit();
    });
    follow_scenario();
}

void FieldPage::set_plain(bool plain) {
    for (QWidget* part : {subjects_, options_}) part->setVisible(!plain);
}

void FieldPage::follow_scenario() {
    tools_->setEnabled(!session_.scenario().is_shown_solid());
    setFocusProxy(grid_->shown().front());
    depth_controls_->setVisible(session_.scenario().size.size() == 3);
}

}  // namespace spinodal
