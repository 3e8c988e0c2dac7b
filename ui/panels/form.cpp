#include "ui/panels/form.hpp"

#include <QFormLayout>

#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Form::Form(Session& session) : session_(session), column_(new QVBoxLayout) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setMinimumWidth(fontMetrics().averageCharWidth() * 36);
    auto* page = new QWidget;
    page->setLayout(column_);
    column_->addStretch(1);
    setWidget(page);
}

QSize Form::sizeHint() const {
    return {fontMetrics().averageCharWidth() * 54, 400};
}

QFormLayout* Form::make_rows() {
    auto* rows = new QFormLayout;
    rows->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    rows->setRowWrapPolicy(QFormLayout::WrapLongRows);  // So that a narrow panel cuts nothing off.
    rows->setVerticalSpacing(5);
    return rows;
}

QFormLayout& Form::rows() {
    if (rows_ == nullptr) column_->insertLayout(column_->count() - 1, rows_ = make_rows());
    return *rows_;
}

void Form::add_heading(const QString& text) {
    QLabel* heading = bold_label(text);
    heading->setWordWrap(true);
    heading->setContentsMargins(0, rows().rowCount() == 0 ? 0 : 10, 0, 0);
    rows().addRow(heading);
}

void Form::add_row(QFormLayout& rows, const QString& label, QWidget* control) {
    const QFontMetrics font = control->fontMetrics();
    QLabel* name = plain_label(font.elidedText(label, Qt::ElideRight, font.averageCharWidth() * 18));
    name->setToolTip(control->toolTip());
    control->setAccessibleName(label);
    rows.addRow(name, control);
}

void Form::add_wide(QWidget* widget) {
    column_->insertWidget(column_->count() - 1, widget);
    rows_ = nullptr;
}

QWidget* Form::add_key(const std::string& path) {
    Scenario scenario = session_.scenario();
    QWidget* editor = make_key_editor(session_, path);
    add_row(qt(find_key(scenario, path).label), editor);
    return editor;
}

}  // namespace spinodal
