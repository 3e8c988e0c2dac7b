#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QSyntaxHighlighter;

namespace spinodal {

class Session;

/// The scenario as the text that Save would write. It follows the controls, and they follow it.
class TextPanel : public QWidget {
public:
    explicit TextPanel(Session& session);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow_scenario();
    /// Applies the text, or only looks for a fault in it.
    void read(bool applies);
    void revert();
    void show_error(const QString& message);

    Session& session_;
    QPlainTextEdit* text_;
    QSyntaxHighlighter* highlighter_;
    QLabel* error_;
    QTimer soon_;
    bool is_refused_ = false;  ///< The error is the engine's, so reading the text would not find it.
};

}  // namespace spinodal
