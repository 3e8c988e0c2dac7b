#pragma once

#include <QScrollArea>

class QFormLayout;

namespace spinodal {

class Session;

/// A scrolling column of headings and labelled controls.
class Form : public QScrollArea {
public:
    QSize sizeHint() const override;

protected:
    explicit Form(Session& session);

    Session& session() const { return session_; }

    /// Starts again, empty.
    void clear();
    void add_heading(const QString& text);
    void add_row(const QString& label, QWidget* control);
    void add_wide(QWidget* widget);
    /// Returns its editor.
    QWidget* add_key(const std::string& path);

private:
    Session& session_;
    QFormLayout* rows_ = nullptr;
};

}  // namespace spinodal
