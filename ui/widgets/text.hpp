#pragma once

#include <QHBoxLayout>
#include <QLabel>
#include <string>

namespace spinodal {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

/// " nm", or nothing without a unit.
inline QString after_number(const std::string& unit) {
    return unit.empty() ? "" : ' ' + qt(unit);
}

/// "x (nm)", or just the name.
inline QString with_unit(const QString& name, const std::string& unit) {
    return unit.empty() ? name : name + " (" + qt(unit) + ')';
}

/// "1/nm", or nothing without a unit.
inline std::string inverse_of(const std::string& unit) {
    return unit.empty() ? unit : "1/" + unit;
}

/// For the places where Qt looks for markup, such as tooltips. Long text wraps there too.
inline QString as_rich_text(const std::string& text) {
    return "<span>" + qt(text).toHtmlEscaped() + "</span>";
}

/// A label that never takes its text for markup.
inline QLabel* plain_label(const QString& text = {}) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

inline QLabel* bold_label(const QString& text) {
    QLabel* label = plain_label(text);
    QFont bold = label->font();
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

/// Of a line edit that shows all of a number of four digits, with its sign and exponent.
inline int number_box_width(const QFontMetrics& font) {
    return font.horizontalAdvance("-8.888e-08") + 14;
}

/// Gives a control its name and its tooltip.
template <typename Widget>
Widget* described(Widget* widget, const char* name, const char* help) {
    widget->setObjectName(name);
    widget->setToolTip(help);
    return widget;
}

/// In a red that can be read on the colours of the moment. Hidden to begin with.
inline QLabel* error_label() {
    struct Red : QLabel {
        void paintEvent(QPaintEvent* event) override {
            const QColor red = palette().window().color().lightness() < 128 ? 0xff8a80 : 0xc62828;
            if (palette().windowText().color() != red) {
                QPalette own;
                own.setColor(QPalette::WindowText, red);
                setPalette(own);
            }
            QLabel::paintEvent(event);
        }
    };
    QLabel* label = new Red;
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(QPalette::WindowText);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->hide();
    return label;
}

/// `packed` keeps them to the left, unless one of them expands.
inline QWidget* side_by_side(std::initializer_list<QWidget*> parts, bool packed = true) {
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QWidget* part : parts)
        row->addWidget(part, (part->sizePolicy().expandingDirections() & Qt::Horizontal) != 0 ? 1 : 0);
    if (packed) row->addStretch();
    return holder;
}

}  // namespace spinodal
