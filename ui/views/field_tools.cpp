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

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/section_view.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

/// The brush's outline or the line, over the canvas.
class FieldTools::Marks : public QWidget {
public:
    explicit Marks(FieldTools& tools) : QWidget(&tools.view_), tools_(tools) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const SectionView& view = tools_.view_;
        QPainterPath path;
        if (tools_.tools_->checkedId() == brush && tools_.mouse_) {
            const double radius = tools_.radius() * view.pixels_per_length();
            path.addEllipse(*tools_.mouse_, radius, radius);
        }
        if (const auto& ends = tools_.session_.line(); ends && tools_.tools_->checkedId() == line) {
            path.addEllipse(view.position_of(ends->front()), 3, 3);
            path.moveTo(view.position_of(ends->front()));
            path.lineTo(view.position_of(ends->back()));
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setClipRect(view.canvas().geometry());
        painter.strokePath(path, QPen(Qt::black, 3));
        painter.strokePath(path, QPen(Qt::white, 1.2));
    }

private:
    FieldTools& tools_;
};

FieldTools::FieldTools(Session& session, SectionView& view)
    : session_(session),
      view_(view),
      tools_(new QButtonGroup(this)),
      radius_(described(new QLineEdit, "brush_radius",
                        "The brush's radius, in the units of the box. In 3D it is a ball.")),
      value_(
          described(new QLineEdit, "brush_value",
                    "The value to paint. Without one, it paints the upper phase, and with Shift the lower.")),
      keeps_mean_(described(new QCheckBox("Conserve mass"), "brush_mass",
                            "Shift the whole field so that its mean stays as it is.")),
      brush_controls_(make_brush_controls()),
      marks_(new Marks(*this)) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (const auto& [name, text, key, help] :
         {std::tuple("tool_pan", "Pan", Qt::Key_P, "Drag to move the picture (P)."),
          {"tool_brush", "Brush", Qt::Key_B, "Drag to paint the field, while it runs too (B)."},
          {"tool_line", "Line", Qt::Key_L, "Drag to plot the field along a line (L)."}}) {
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
    view.installEventFilter(this);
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
    controls->setContentsMargins(8, 0, 8, 4);
    controls->setParent(this);
    return controls;
}

void FieldTools::follow_tool() {
    brush_controls_->setVisible(isEnabled() && tools_->checkedId() == brush);
    marks_->setVisible(tools_->checkedId() != pan);
    marks_->update();
}

double FieldTools::radius() const {
    const double typed = radius_->text().toDouble();
    return typed > 0 ? typed : session_.frame().caption.grid.length[0] / 25;
}

void FieldTools::drag(QPointF position, bool starts, bool shifted) {
    const Dab::Place place = view_.place_at(position);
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

bool FieldTools::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize) marks_->resize(view_.size());
    if (tools_->checkedId() == pan || !session_.status().run) return false;
    if (type == QEvent::Leave) mouse_.reset();
    if (type == QEvent::MouseButtonRelease) stroke_.reset();
    if (type == QEvent::Leave || type == QEvent::MouseMove) marks_->update();
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseButtonDblClick && type != QEvent::MouseMove)
        return false;

    const auto& mouse = static_cast<QMouseEvent&>(*event);
    mouse_ = mouse.position();
    if (!mouse.buttons().testFlag(Qt::LeftButton)) return false;
    const bool starts =
        mouse.button() == Qt::LeftButton && QRectF(view_.canvas().geometry()).contains(*mouse_);
    if (starts || stroke_) drag(*mouse_, starts, mouse.modifiers().testFlag(Qt::ShiftModifier));
    return true;
}

void FieldTools::changeEvent(QEvent* event) {
    if (event->type() == QEvent::EnabledChange) follow_tool();
}

}  // namespace spinodal
