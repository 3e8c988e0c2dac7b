#include "ui/views/look_controls.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

#include "engine/model/scenario/keys.hpp"
#include "ui/session.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/views/volume_view.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

std::string name_of(const RunView& view) {
    return view.caption().name_of(view.look().quantity);
}

}  // namespace

LookControls::LookControls(Session& session, ViewGrid& grid)
    : session_(session),
      grid_(grid),
      views_(described(new QComboBox, "look_view",
                       "The view whose colours this row sets. A click on a view chooses it too.")),
      colormap_(described(new QComboBox, "view.colormap", "The colour map of that view.")),
      smooth_(described(new QCheckBox("Smooth"), "smooth", "Blend between grid points.")),
      tile_(described(new QCheckBox("Tile"), "tile", "Repeat the periodic box.")),
      mirror_(described(new QToolButton, "mirror",
                        "Show the mirror images beyond walls, so that a part of a shape shows the whole.")),
      fixed_range_(described(new QCheckBox("Fixed range"), "fixed_range",
                             "Keep the colour scale of that view, rather than follow its extremes.")),
      low_(described(new QLineEdit, "range_low", "The value of the first colour.")),
      high_(described(new QLineEdit, "range_high", "The value of the last colour.")) {
    for (const std::string& name : colormap_names()) colormap_->addItem(qt(name));
    views_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    views_->setMinimumContentsLength(5);
    smooth_->setChecked(true);
    mirror_->setText("Mirror  ");
    mirror_->setPopupMode(QToolButton::InstantPopup);
    mirror_->setMenu(new QMenu(mirror_));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 4);
    for (QWidget* part : std::initializer_list<QWidget*>{smooth_, tile_, mirror_}) row->addWidget(part);
    row->addStretch(1);
    for (QWidget* part : std::initializer_list<QWidget*>{views_, colormap_, fixed_range_, low_, high_})
        row->addWidget(part);
    for (QLineEdit* end : {low_, high_}) {
        end->setFixedWidth(number_box_width(fontMetrics()));
        connect(end, &QLineEdit::textEdited, this, [this] {
            fixed_range_->setChecked(true);
            fix_range();
        });
    }
    connect(fixed_range_, &QCheckBox::clicked, this, &LookControls::fix_range);
    connect(colormap_, &QComboBox::textActivated, this,
            [this](const QString& name) { choose_colormap(name.toStdString()); });
    connect(views_, &QComboBox::activated, this, &LookControls::follow_view);
    connect(mirror_->menu(), &QMenu::aboutToShow, this, &LookControls::list_walls);
    for (SectionView* view : grid.sections()) {
        connect(tile_, &QCheckBox::toggled, view, &SectionView::set_tiled);
        connect(smooth_, &QCheckBox::toggled, view, &RunView::set_smooth);
    }
    for (RunView* view : grid.findChildren<RunView*>()) add_view(*view);
    others_.clear();
    connect(&session, &Session::scenario_changed, this, &LookControls::follow_scenario);
    connect(&session, &Session::progressed, this, &LookControls::list_views);
    connect(&grid, &ViewGrid::changed, this, &LookControls::list_views);
    follow_scenario();
}

void LookControls::add_view(RunView& view) {
    others_.push_back(&view);
    connect(&view, &RunView::pressed, this, [this, &view] {
        views_->setCurrentIndex(std::max(0, views_->findData(qt(name_of(view)))));
        follow_view();
    });
}

const RunView& LookControls::chosen() const {
    return *offered_.at(std::max(0, views_->currentIndex()));
}

void LookControls::follow_scenario() {
    const Scenario& scenario = session_.scenario();
    const bool has_walls = grid_of(scenario).has_walls();
    smooth_->setVisible(!scenario.is_shown_solid());
    tile_->setVisible(!scenario.is_shown_solid() && !has_walls);
    mirror_->setVisible(has_walls);
    if (has_walls) tile_->setChecked(false);
    list_views();
}

/// One for each quantity.
void LookControls::list_views() {
    std::vector<RunView*> views = grid_.shown();
    std::ranges::copy(others_, std::back_inserter(views));
    QStringList names;
    offered_.clear();
    for (RunView* view : views) {
        if (names.contains(qt(name_of(*view)))) continue;
        names << qt(name_of(*view));
        offered_.push_back(view);
    }
    if (views_->property("names") != names) {
        const QVariant before = views_->currentData();
        views_->setProperty("names", names);
        views_->clear();
        for (const QString& name : names) views_->addItem(with_symbols(name), name);
        views_->setCurrentIndex(std::max(0, views_->findData(before)));
    }
    follow_view();
}

void LookControls::follow_view() {
    const RunView& view = chosen();
    const Look own = Look::of(session_.scenario(), view.caption(), view.look().quantity);
    colormap_->setCurrentText(qt(own.colormap));
    for (QWidget* part : std::initializer_list<QWidget*>{colormap_, fixed_range_, low_, high_})
        part->setEnabled(!own.is_composite(view.caption()));
    if (low_->hasFocus() || high_->hasFocus() || low_->isModified() || high_->isModified()) return;
    fixed_range_->setChecked(own.fixed_range.has_value());
    const Range range = own.fixed_range.value_or(view.look().range(view.caption()));
    for (const auto& [box, value] : {std::pair(low_, range.low), {high_, range.high}}) {
        if (own.fixed_range && box->text().toDouble() == value) continue;  // As it was typed.
        const int digits = own.fixed_range ? 12 : 4;
        const double rounded = QString::number(value, 'g', digits).toDouble();
        box->setText(QString::number(rounded, 'g', std::abs(rounded) < 1e8 ? 12 : digits));
        box->setCursorPosition(0);
        box->setStyleSheet({});
    }
}

void LookControls::choose_colormap(const std::string& name) {
    const Quantity quantity = chosen().look().quantity;
    const bool is_alone =
        session_.scenario().beside.empty() && (quantity == Quantity::field || quantity == Quantity::volume);
    edit_look([&](Drawing& look) { look.colormap = is_alone ? "" : name; });
    if (is_alone) session_.edit("view.colormap", name);
}

void LookControls::fix_range() {
    bool low_read = false;
    bool high_read = false;
    const Range typed{low_->text().toDouble(&low_read), high_->text().toDouble(&high_read)};
    const bool is_usable = low_read && high_read && typed.width() > 0 && std::isfinite(typed.width());
    const bool is_faulty = fixed_range_->isChecked() && !is_usable;
    for (QLineEdit* end : {low_, high_}) {
        end->setStyleSheet(is_faulty ? "color: #dc3c32" : "");
        end->setModified(is_faulty);
    }
    if (is_faulty) return;
    edit_look([&](Drawing& look) {
        look.range = fixed_range_->isChecked() ? std::vector{typed.low, typed.high} : std::vector<double>();
    });
}

void LookControls::edit_look(const std::function<void(Drawing&)>& change) {
    Scenario scenario = session_.scenario();
    const std::string name = name_of(chosen());
    auto look = std::ranges::find(scenario.looks, name, &Drawing::show);
    if (look == scenario.looks.end()) look = scenario.looks.insert(look, {name});
    change(*look);
    std::erase(scenario.looks, Drawing{name});
    session_.replace(std::move(scenario), {});
}

void LookControls::list_walls() {
    QMenu* menu = mirror_->menu();
    menu->clear();
    const auto set = [this](std::vector<std::string> walls) {
        Scenario scenario = session_.scenario();
        scenario.mirror = std::move(walls);
        session_.replace(std::move(scenario), {});
    };
    const Scenario& scenario = session_.scenario();
    std::vector<std::string> low_walls;
    for (std::size_t wall = 0; wall < Wall::mask; wall += 2) {
        if (scenario.touches(wall)) low_walls.emplace_back(Wall::names.at(wall));
    }
    add_command(menu, "mirror_all", "In the first wall of each axis",
                "A quarter or an eighth of a shape shows the whole.", {}, [=] { set(low_walls); });
    add_command(menu, "mirror_none", "Not at all", "Show the box alone.", {}, [=] { set({}); });
    menu->addSeparator();
    for (std::size_t wall = 0; wall < Wall::mask; ++wall) {
        if (!scenario.touches(wall)) continue;
        const std::string name = Wall::names.at(wall);
        const bool is_used = std::ranges::count(scenario.mirror, name) > 0;
        std::vector<std::string> walls = scenario.mirror;
        std::erase_if(walls, [&](const std::string& other) { return other[0] == name[0]; });
        if (!is_used) walls.push_back(name);
        QAction* action = add_command(menu, "mirror_" + qt(name),
                                      QString("At %1 %2").arg(wall % 2 == 0 ? "low" : "high").arg(name[0]),
                                      "Show the image beyond this wall.", {}, [=] { set(walls); });
        action->setCheckable(true);
        action->setChecked(is_used);
    }
}

}  // namespace spinodal
