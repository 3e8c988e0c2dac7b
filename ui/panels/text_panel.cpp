#include "ui/panels/text_panel.hpp"

#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>

#include "ui/session.hpp"
#include "ui/widgets/code_colours.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

class TomlHighlighter : public QSyntaxHighlighter {
public:
    explicit TomlHighlighter(QPlainTextEdit& box) : QSyntaxHighlighter(box.document()), box_(box) {}

protected:
    void highlightBlock(const QString& line) override {
        static const QRegularExpression words(
            R"(("(?:\\.|[^"\\])*"|'[^']*')|(#.*)|(^\s*\[[^\],]*\])|([\w.-]+(?=\s*=))|([-+]?\d[\w.+-]*))");
        const std::array colours{colour_of(Word::text, box_), box_.palette().placeholderText().color(),
                                 colour_of(Word::function, box_), colour_of(Word::field, box_),
                                 colour_of(Word::number, box_)};
        for (const QRegularExpressionMatch& word : words.globalMatch(line)) {
            setFormat(static_cast<int>(word.capturedStart()), static_cast<int>(word.capturedLength()),
                      colours.at(word.lastCapturedIndex() - 1));
        }
    }

private:
    QPlainTextEdit& box_;
};

}  // namespace

TextPanel::TextPanel(Session& session)
    : session_(session),
      text_(described(new QPlainTextEdit, "scenario_text", "The whole scenario, with your comments.")),
      highlighter_(new TomlHighlighter(*text_)),
      error_(error_label()) {
    text_->setFont(code_font());
    text_->setTabChangesFocus(true);
    text_->setAcceptDrops(false);
    text_->installEventFilter(this);
    error_->setObjectName("scenario_text.error");
    auto* apply = described(new QPushButton("Apply"), "apply_text",
                            "Run with this text (Ctrl+Return). So does leaving it.");
    auto* back =
        described(new QPushButton("Revert"), "revert_text", "Show the scenario that is running (Escape).");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 4);
    column->addWidget(text_, 1);
    column->addWidget(error_);
    column->addWidget(side_by_side({apply, back}));
    for (QPushButton* button : {apply, back}) {
        button->setFocusPolicy(Qt::NoFocus);
        button->setEnabled(false);
        connect(text_, &QPlainTextEdit::modificationChanged, button, &QWidget::setEnabled);
    }
    connect(apply, &QPushButton::clicked, this, [this] { read(true); });
    connect(back, &QPushButton::clicked, this, &TextPanel::revert);

    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this,
            [this] { text_->document()->isModified() ? read(false) : follow_scenario(); });
    connect(text_, &QPlainTextEdit::textChanged, this, [this] {
        if (text_->document()->isModified()) soon_.start(600);
    });
    connect(&session, &Session::scenario_changed, this, [this] {
        if (!soon_.isActive() && isVisible()) soon_.start(50);
    });
    connect(&session, &Session::opened, this, &TextPanel::revert);
    connect(&session, &Session::edit_refused, this,
            [this](const std::string& key, const std::string& message) {
                if (key != Session::whole_text) return;
                text_->document()->setModified(true);
                show_error(qt(message));
                is_refused_ = true;
            });
}

void TextPanel::follow_scenario() {
    if (!isVisible() || text_->document()->isModified()) return;
    const QString wanted = qt(session_.text()).remove('\r');
    if (wanted == text_->toPlainText()) return;
    const int scrolled = text_->verticalScrollBar()->value();
    const int position = text_->textCursor().position();
    text_->setPlainText(wanted);
    QTextCursor cursor = text_->textCursor();
    cursor.setPosition(std::min(position, static_cast<int>(wanted.size())));
    text_->setTextCursor(cursor);
    text_->verticalScrollBar()->setValue(scrolled);
}

void TextPanel::read(bool applies) {
    if (!text_->document()->isModified()) return;
    try {
        const std::string toml = text_->toPlainText().toStdString();
        if (applies) {
            session_.edit_text(toml);
            text_->document()->setModified(false);
        } else {
            session_.read_text(toml);
        }
        if (applies || !is_refused_) show_error({});
    } catch (const InputError& error) {
        show_error(error.what());
    }
}

void TextPanel::revert() {
    text_->document()->setModified(false);
    show_error({});
    follow_scenario();
}

void TextPanel::show_error(const QString& message) {
    static const QRegularExpression place(R"(^The text, line (\d+): )");
    is_refused_ = false;
    error_->setText(QString(message).replace(place, R"(Line \1: )"));
    error_->setVisible(!message.isEmpty());
    const int number = place.match(message).captured(1).toInt();
    if (number == 0) return text_->setExtraSelections({});
    QTextCursor line(text_->document()->findBlockByNumber(std::min(number, text_->blockCount()) - 1));
    line.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    text_->setExtraSelections({error_mark(line)});
}

bool TextPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Show) follow_scenario();
    if (type == QEvent::PaletteChange) highlighter_->rehighlight();
    if (type == QEvent::FocusOut && !is_refused_ &&
        static_cast<QFocusEvent*>(event)->reason() != Qt::ActiveWindowFocusReason)
        read(true);
    if (type != QEvent::KeyPress && type != QEvent::ShortcutOverride) return false;
    const auto& key = static_cast<QKeyEvent&>(*event);
    const bool is_command = key.modifiers().testFlag(Qt::ControlModifier);
    if (type == QEvent::ShortcutOverride) {
        // What is saved, or asked about before quitting, is what is on the screen.
        if (is_command && (key.key() == Qt::Key_S || key.key() == Qt::Key_Q)) read(true);
        return false;
    }
    const bool applies = is_command && key.key() == Qt::Key_Return;
    if (applies) read(true);
    if (key.key() == Qt::Key_Escape) revert();
    return applies;
}

}  // namespace spinodal
