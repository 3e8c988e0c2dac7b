#include "ui/panels/explanation_panel.hpp"

#include <QScrollBar>

#include "engine/device/compute/failure.hpp"
#include "engine/run/study/explanation.hpp"
#include "ui/session.hpp"
#include "ui/widgets/code_colours.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

ExplanationPanel::ExplanationPanel(Session& session) : session_(session) {
    setObjectName("explanation");
    setFont(code_font());
    setFrameShape(NoFrame);
    soon_.setSingleShot(true);
    soon_.setInterval(200);
    connect(&soon_, &QTimer::timeout, this, &ExplanationPanel::follow_scenario);
    connect(&session, &Session::scenario_changed, &soon_, qOverload<>(&QTimer::start));
}

void ExplanationPanel::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    follow_scenario();
}

void ExplanationPanel::follow_scenario() {
    if (!isVisible()) return;
    QString text;
    try {
        text = qt(explanation(session_.scenario()));
    } catch (const std::exception& error) {
        text = qt(explain(error));
    }
    const int scrolled = verticalScrollBar()->value();
    clear();
    // Only its headings start at the margin. A line that wraps goes on further in.
    QTextCursor cursor(document());
    QTextBlockFormat hanging;
    hanging.setLeftMargin(4 * fontMetrics().averageCharWidth());
    hanging.setTextIndent(-hanging.leftMargin());
    cursor.setBlockFormat(hanging);
    for (const QString& line : text.split('\n')) {
        QTextCharFormat format;
        format.setFontWeight(line.startsWith(' ') ? QFont::Normal : QFont::Bold);
        cursor.insertText(line + '\n', format);
    }
    moveCursor(QTextCursor::Start);
    verticalScrollBar()->setValue(scrolled);
}

}  // namespace spinodal
