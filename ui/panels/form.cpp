#include "ui/panels/form.hpp"

#include <QFormLayout>

#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Form::Form(Session& session) : session_(session) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(fontMetrics().averageCharWidth() * 36);
    clear();
}

QSize Form::sizeHint() const {
    return {fontMetrics().averageCharWidth() * 48, 400};
}

void Form::clear() {
    if (QWidget* old = takeWidget()) old->deleteLater();  // One of its controls may be what led here.
    auto* page = new QWidget;
    rows_ = new QFormLayout(page);
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    rows_->setVerticalSpacing(5);
    setWidget(page);
}

void Form::add_heading(const QString& text) {
    QLabel* heading = bold_label(text);
    heading->setWordWrap(true);
    heading->setContentsMargins(0, rows_->rowCount() == 0 ? 0 : 10, 0, 0);
    add_wide(heading);
}

void Form::add_row(const QString& label, QWidget* control) {
    QLabel* name =
        plain_label(fontMetrics().elidedText(label, Qt::ElideRight, fontMetrics().averageCharWidth() * 18));
    name->setToolTip(control->toolTip());
    control->setAccessibleName(label);
    rows_->addRow(name, control);
}

void Form::add_wide(QWidget* widget) {
    rows_->addRow(widget);
}

QWidget* Form::add_key(const std::string& path) {
    Scenario scenario = session_.scenario();
    QWidget* editor = make_key_editor(session_, path);
    add_row(qt(find_key(scenario, path).label), editor);
    return editor;
}

}  // namespace spinodal
