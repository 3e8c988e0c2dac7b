#include "ui/views/field_tools.hpp"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QDoubleValidator>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolButton>

#include "engine/model/scenario/writer.hpp"
#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// None where it lies in another plane.
std::optional<QPointF> position_of_probe(const SectionView& view, const std::vector<double>& point) {
    Dab::Place place{};
    std::ranges::copy(point, place.begin());
    const auto& [normal, depth] = view.caption().section;
    if (point.size() == 3 &&
        std::cmp_not_equal(view.caption().box.nearest_point(normal, point[normal]), depth))
        return std::nullopt;
    return point.size() > 1 ? view.position_of(place)
                            : QPointF(view.position_of(place).x(), view.canvas().geometry().center().y());
}

}  // namespace

/// The probes, and the brush's outline or the line, over a canvas.
class FieldTools::Marks : public QWidget {
public:
    Marks(const FieldTools& tools, SectionView& view) : QWidget(&view), tools_(tools), view_(view) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        connect(&view, &RunView::arranged, this, qOverload<>(&QWidget::update));
    }

    void follow() {
        setVisible(tools_.tools_->checkedId() != pan || !view_.run().scenario().probes.empty());
        update();
    }

    std::optional<QPointF> mouse;

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainterPath path;
        if (tools_.tools_->checkedId() == brush && mouse) {
            const double radius = tools_.radius() * view_.pixels_per_length();
            path.addEllipse(*mouse, radius, radius);
        }
        if (const auto& ends = tools_.session_.line(); ends && tools_.tools_->checkedId() == line) {
            path.addEllipse(view_.position_of(ends->front()), 3, 3);
            path.moveTo(view_.position_of(ends->front()));
            path.lineTo(view_.position_of(ends->back()));
        }
        QPainterPath numbers;
        for (int number = 1; const std::vector<double>& point : view_.run().scenario().probes) {
            if (const std::optional<QPointF> position = position_of_probe(view_, point)) {
                path.addEllipse(*position, 4, 4);
                numbers.addText(*position + QPointF(7, -5), font(), QString::number(number));
            }
            ++number;
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setClipRect(view_.canvas().geometry());
        painter.strokePath(path, QPen(Qt::black, 3));
        painter.strokePath(path, QPen(Qt::white, 1.2));
        painter.strokePath(numbers, QPen(Qt::black, 2.5));
        painter.fillPath(numbers, Qt::white);
    }

private:
    const FieldTools& tools_;
    SectionView& view_;
};

FieldTools::FieldTools(Session& session, ViewGrid& grid)
    : session_(session),
      tools_(new QButtonGroup(this)),
      radius_(described(new QLineEdit, "brush_radius",
                        "The brush's radius, in the units of the box. In 3D it is a ball.")),
      value_(
          described(new QLineEdit, "brush_value",
                    "The value to paint. Without one, it paints the upper phase, and with Shift the lower.")),
      keeps_mean_(described(new QCheckBox("Conserve mass"), "brush_mass",
                            "Shift the whole field so that its mean stays as it is.")),
      brush_controls_(make_brush_controls()) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (const auto& [name, text, key, help] :
         {std::tuple("tool_pan", "Pan", Qt::Key_P, "Drag to move the picture (P)."),
          {"tool_brush", "Brush", Qt::Key_B, "Drag to paint the field, while it runs too (B)."},
          {"tool_line", "Line", Qt::Key_L, "Drag to plot the field along a line (L)."},
          {"tool_probe", "Probe", Qt::Key_O,
           "Click to record the field at a point, and again to stop that (O)."}}) {
        auto* button = described(new QToolButton, name, help);
        button->setText(text);
        button->setShortcut(key);
        button->setCheckable(true);
        button->setChecked(row->count() == pan);
        button->setAutoRaise(true);
        tools_->addButton(button, row->count());
        row->addWidget(button);
    }
    connect(tools_, &QButtonGroup::idClicked, this, &FieldTools::follow_tool);
    connect(&session, &Session::progressed, this,
            [this] { radius_->setPlaceholderText(QString::number(radius(), 'g', 3)); });
    connect(&session, &Session::opened, this, [this] {
        radius_->clear();
        value_->clear();
    });
    connect(&session, &Session::scenario_changed, this, &FieldTools::follow_tool);
    for (SectionView* view : grid.sections()) {
        if (view->look().quantity != Quantity::field) continue;
        marks_[view] = new Marks(*this, *view);
        view->installEventFilter(this);
    }
    follow_tool();
}

QWidget* FieldTools::make_brush_controls() {
    for (QLineEdit* box : {radius_, value_}) {
        auto* numbers = new QDoubleValidator(box);
        QLocale plain = QLocale::c();
        plain.setNumberOptions(QLocale::RejectGroupSeparator);
        numbers->setLocale(plain);
        box->setValidator(numbers);
        box->setFixedWidth(fontMetrics().horizontalAdvance("upper phase") + 16);
    }
    value_->setPlaceholderText("upper phase");
    auto* undo = described(new QToolButton, "brush_undo",
                           "Take back the last stroke. The time goes back to just before it too (Ctrl+Z).");
    undo->setText("Undo");
    connect(undo, &QToolButton::clicked, &session_, &Session::undo);
    connect(&session_, &Session::progressed, undo,
            [this, undo] { undo->setEnabled(!session_.undo_text().isEmpty()); });
    QWidget* controls =
        side_by_side({plain_label("Radius"), radius_, plain_label("  Value"), value_, keeps_mean_, undo});
    controls->setContentsMargins(8, 0, 8, 0);
    controls->setParent(this);
    return controls;
}

void FieldTools::follow_tool() {
    brush_chosen_(isEnabled() && tools_->checkedId() == brush);
    for (const auto& [view, marks] : marks_) marks->follow();
}

double FieldTools::radius() const {
    const double typed = radius_->text().toDouble();
    return typed > 0 ? typed : session_.frame().caption.box.length[0] / 25;
}

void FieldTools::drag(const SectionView& view, QPointF position, bool starts, bool shifted) {
    const Dab::Place place = view.place_at(position);
    if (starts) {
        bool typed = false;
        const double value = value_->text().toDouble(&typed);
        const Range phases = session_.phases();
        stroke_ = {place,
                   place,
                   radius(),
                   typed     ? value
                   : shifted ? phases.low
                             : phases.high,
                   session_.scenario().shown_index(),
                   keeps_mean_->isChecked()};
    } else if (place == stroke_->to) {
        return;
    }
    if (tools_->checkedId() == line) {
        stroke_->to = place;
        if (!starts) session_.draw_line({stroke_->from, place});
        return;
    }
    stroke_->from = std::exchange(stroke_->to, place);
    session_.paint(*stroke_, starts);
}

void FieldTools::toggle_probe(const SectionView& view, QPointF position) {
    std::vector<std::vector<double>> probes = session_.scenario().probes;
    const auto is_here = [&](const std::vector<double>& point) {
        const std::optional<QPointF> drawn = position_of_probe(view, point);
        return drawn && (point.size() == 1 ? std::abs(drawn->x() - position.x())
                                           : QLineF(*drawn, position).length()) < 8;
    };
    if (std::erase_if(probes, is_here) == 0) {
        // A tiled view reaches beyond the box.
        const Grid& box = view.caption().box;
        std::vector<double>& point = probes.emplace_back();
        for (int axis = 0; axis < box.axes; ++axis) {
            const double turns =
                (view.place_at(position).at(axis) - box.origin.at(axis)) / box.length.at(axis);
            const double place =
                box.origin.at(axis) + (turns - std::floor(turns + 1e-12)) * box.length.at(axis);
            point.push_back(
                QString::number(box.coordinate(axis, box.nearest_point(axis, place)), 'g', 12).toDouble());
        }
    }
    try {
        session_.edit("output.probes", key_text({"", &probes}));
    } catch (const KeyError& error) {
        emit session_.failed({error.what(), true});
    }
}

bool FieldTools::eventFilter(QObject* watched, QEvent* event) {
    const auto& view = static_cast<SectionView&>(*watched);
    Marks& marks = *marks_.at(watched);
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize) marks.resize(view.size());
    if (tools_->checkedId() == pan || !view.run().status().run) return false;
    if (type == QEvent::Leave) marks.mouse.reset();
    if (type == QEvent::MouseButtonRelease) stroke_.reset();
    if (type == QEvent::Leave || type == QEvent::MouseMove) marks.update();
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseButtonDblClick && type != QEvent::MouseMove)
        return false;

    const auto& mouse = static_cast<QMouseEvent&>(*event);
    const QPointF position = marks.mouse.emplace(mouse.position());
    if (!mouse.buttons().testFlag(Qt::LeftButton)) return false;
    const bool starts =
        mouse.button() == Qt::LeftButton && QRectF(view.canvas().geometry()).contains(position);
    if (starts) session_.select(*view.place());
    if (tools_->checkedId() == probe) {
        if (starts) toggle_probe(view, position);
    } else if (starts || stroke_) {
        drag(view, position, starts, mouse.modifiers().testFlag(Qt::ShiftModifier));
    }
    return true;
}

void FieldTools::changeEvent(QEvent* event) {
    if (event->type() == QEvent::EnabledChange) follow_tool();
}

}  // namespace spinodal
