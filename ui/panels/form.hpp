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

protected:
    explicit Form(Session& session);

    Session& session() const { return session_; }

    /// More rows, for a part that changes.
    static QFormLayout* make_rows();
    void add_heading(const QString& text);
    void add_row(const QString& label, QWidget* control, QFormLayout* rows = nullptr);
    /// Over the whole width, and as tall as it needs to be at that width.
    void add_wide(QWidget* widget);
    /// Returns its editor.
    QWidget* add_key(const std::string& path, QFormLayout* rows = nullptr);

private:
    QFormLayout& rows();

    Session& session_;
    QVBoxLayout* column_;
    QFormLayout* rows_ = nullptr;  ///< Those since the last wide part.
};

}  // namespace spinodal
