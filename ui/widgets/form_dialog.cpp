#include "ui/widgets/form_dialog.hpp"

#include <QDialogButtonBox>
#include <QEvent>
#include <QLineEdit>
#include <QSpinBox>
#include <cmath>

#include "engine/support/error.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FormDialog::FormDialog(QWidget* parent, const QString& title)
    : QDialog(parent),
      column_(new QVBoxLayout(this)),
      rows_(new QFormLayout),
      error_(error_label()),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)) {
    setWindowTitle(title);
    setMinimumWidth(fontMetrics().averageCharWidth() * 56);
    error_->setObjectName("dialog_error");
    column_->addLayout(rows_);
    column_->addWidget(error_);
    column_->addWidget(buttons_);
    connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QSpinBox* FormDialog::add_count(const QString& label, const char* name, const char* help, int least,
                                int value, int most) {
    QSpinBox* box = add(label, described(new QSpinBox, name, help));
    box->setRange(least, most);
    box->setValue(value);
    return box;
}

QLineEdit* FormDialog::add_line(const QString& label, const char* name, const char* help,
                                const QString& placeholder) {
    QLineEdit* box = add(label, described(new QLineEdit, name, help));
    box->setAccessibleName(label);
    box->setPlaceholderText(placeholder);
    return box;
}

void FormDialog::add_note(const QString& text) {
    QLabel* note = plain_label(text);
    note->setWordWrap(true);
    rows_->addRow(note);
}

void FormDialog::add_wide(QWidget* widget, int stretch, QWidget* above) {
    column_->insertWidget(column_->indexOf(above != nullptr ? above : error_), widget, stretch);
}

/// A window grows for new contents, but makes no room for the lines of wrapped text.
bool FormDialog::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest && isVisible())
        resize(width(), std::max(height(), heightForWidth(width())));
    return QDialog::event(event);
}

void FormDialog::show_error(const QString& message) {
    error_->setText(message);
    error_->setVisible(!message.isEmpty());
}

std::optional<double> FormDialog::number_in(const QLineEdit& box) {
    if (box.text().trimmed().isEmpty()) return std::nullopt;
    bool read = false;
    const double number = box.text().toDouble(&read);
    if (read && std::isfinite(number)) return number;
    throw InputError((box.accessibleName() + ": \"" + box.text() + "\" is not a number such as 0.5 or 1e3.")
                         .toStdString());
}

}  // namespace spinodal
