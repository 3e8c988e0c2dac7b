#pragma once

#include <QDialog>
#include <QFormLayout>

class QDialogButtonBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace spinodal {

/// A dialog of labelled controls above OK and Cancel.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget* parent, const QString& title);

    template <typename Widget>
    Widget* add(const QString& label, Widget* control) {
        rows_->addRow(label, control);
        return control;
    }
    QSpinBox* add_count(const QString& label, const char* name, const char* help, int least, int value,
                        int most);
    QLineEdit* add_line(const QString& label, const char* name, const char* help,
                        const QString& placeholder = {});
    void add_note(const QString& text);
    /// Beneath the controls, over the whole width; last, or above another such widget.
    void add_wide(QWidget* widget, int stretch = 0, QWidget* above = nullptr);

protected:
    bool event(QEvent* event) override;

    QDialogButtonBox& buttons() const { return *buttons_; }
    /// Beneath all else; empty text hides it.
    void show_error(const QString& message);

    /// Nothing where the box is empty. Throws an InputError where it holds no number.
    static std::optional<double> number_in(const QLineEdit& box);

private:
    QVBoxLayout* column_;
    QFormLayout* rows_;
    QLabel* error_;
    QDialogButtonBox* buttons_;
};

}  // namespace spinodal
