#pragma once

#include <QScrollArea>

class QFormLayout;
class QVBoxLayout;

namespace spinodal {

class Session;

/// A scrolling column of headings and labelled controls.
class Form : public QScrollArea {
public:
    QSize sizeHint() const override;

    /// Rows like its own, for a part that changes.
    static QFormLayout* make_rows();
    static void add_row(QFormLayout& rows, const QString& label, QWidget* control);

protected:
    explicit Form(Session& session);

    Session& session() const { return session_; }

    void add_heading(const QString& text);
    void add_row(const QString& label, QWidget* control) { add_row(rows(), label, control); }
    /// Over the whole width, and as tall as it needs to be at that width.
    void add_wide(QWidget* widget);
    /// Returns its editor.
    QWidget* add_key(const std::string& path);

private:
    QFormLayout& rows();

    Session& session_;
    QVBoxLayout* column_;
    QFormLayout* rows_ = nullptr;  ///< Those since the last wide part.
};

}  // namespace spinodal
