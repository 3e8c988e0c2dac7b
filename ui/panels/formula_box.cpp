#include "ui/panels/formula_box.hpp"

#include <QAbstractItemView>
#include <QAbstractTextDocumentLayout>
#include <QCompleter>
#include <QKeyEvent>
#include <QStringListModel>
#include <QSyntaxHighlighter>

#include "engine/model/editing/glossary.hpp"
#include "engine/model/formula/syntax.hpp"
#include "ui/session.hpp"
#include "ui/widgets/code_colours.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

std::map<std::string, Word> names_of(const Scenario& scenario) {
    std::map<std::string, Word> names;
    for (const Parameter& parameter : scenario.parameters) names[parameter.name] = Word::parameter;
    for (const Definition& definition : scenario.definitions) names[definition.stem()] = Word::parameter;
    for (const Table& table : scenario.tables) names[table.name] = Word::parameter;
    for (const Map& map : scenario.maps) names[map.name] = Word::parameter;
    for (const Field& field : scenario.fields) names[field.name] = Word::field;
    for (const std::string& field : scenario.field_names()) names[field] = Word::field;
    if (scenario.flow.is_set()) names["v"] = Word::field;
    return names;
}

/// The start and the length of a token, as Qt counts them.
std::pair<int, int> span_of(const Token& token, const std::string& text) {
    return {qt(text.substr(0, token.start)).size(), qt(token.text).size()};
}

class Highlighter : public QSyntaxHighlighter {
public:
    Highlighter(const Session& session, QTextEdit& box)
        : QSyntaxHighlighter(box.document()), session_(session), box_(box) {}

protected:
    void highlightBlock(const QString& line) override {
        const std::map<std::string, Word> names = names_of(session_.scenario());
        const std::string text = line.toStdString();
        for (const Token& token : tokens_of(text)) {
            if (token.kind == Token::Kind::sign ||
                (token.kind == Token::Kind::name && !names.contains(token.text)))
                continue;
            const auto [start, length] = span_of(token, text);
            setFormat(start, length,
                      colour_of(token.kind == Token::Kind::number     ? Word::number
                                : token.kind == Token::Kind::function ? Word::function
                                                                      : names.at(token.text),
                                box_));
        }
    }

private:
    const Session& session_;
    QTextEdit& box_;
};

}  // namespace

FormulaBox::FormulaBox(const Session& session, std::function<void()> enter, std::function<void()> escape)
    : session_(session),
      enter_(std::move(enter)),
      escape_(std::move(escape)),
      highlighter_(new Highlighter(session, *this)) {
    setFont(code_font());
    setAcceptRichText(false);
    setAcceptDrops(false);
    setTabChangesFocus(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto fit = [this](QSizeF size) {
        const int line = fontMetrics().height();
        setFixedHeight(std::clamp(qCeil(size.height()), line + 8, 8 * line) + 2 * frameWidth());
    };
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, fit);
    fit({});
}

void FormulaBox::mark_error(std::optional<int> column) {
    const std::u32string characters = toPlainText().toStdU32String();
    if (!column || characters.empty()) return setExtraSelections({});
    const qsizetype place = QString::fromStdU32String(characters.substr(0, *column - 1)).size();
    const std::string text = toPlainText().toStdString();
    // Where the formula ends too soon, that is its last word.
    QTextCursor word(document());
    for (const Token& token : tokens_of(text)) {
        const auto [start, length] = span_of(token, text);
        word.setPosition(start);
        word.setPosition(start + length, QTextCursor::KeepAnchor);
        if (start + length > place) break;
    }
    setExtraSelections({error_mark(word)});
}

bool FormulaBox::is_completing() const {
    return completer_ != nullptr && completer_->popup()->isVisible();
}

bool FormulaBox::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Show) {
        const QSignalBlocker quiet(this);
        highlighter_->rehighlight();
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool is_return = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (is_completing() && (is_return || key == Qt::Key_Tab || key == Qt::Key_Escape)) {
        const QModelIndex chosen = completer_->popup()->currentIndex();
        const QString word = chosen.isValid() ? chosen.data().toString() : completer_->currentCompletion();
        completer_->popup()->hide();
        if (key == Qt::Key_Tab || (is_return && chosen.isValid())) complete(word);
        event->accept();
        if (!is_return || chosen.isValid()) return true;
    }
    if (!is_return && key != Qt::Key_Escape) return QTextEdit::event(event);
    event->accept();
    is_return ? enter_() : escape_();
    return true;
}

void FormulaBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        return offer_completions(true);
    QTextEdit::keyPressEvent(event);
    if (hasFocus() && (is_completing() || (!event->text().isEmpty() && event->text()[0].isLetter())))
        offer_completions(false);
}

QTextCursor FormulaBox::typed_name() const {
    QTextCursor name = textCursor();
    const std::string before = toPlainText().left(name.position()).toStdString();
    const std::vector<Token> tokens = tokens_of(before);
    name.clearSelection();
    if (!tokens.empty() && tokens.back().kind == Token::Kind::name && before.ends_with(tokens.back().text))
        name.setPosition(span_of(tokens.back(), before).first, QTextCursor::KeepAnchor);
    return name;
}

void FormulaBox::offer_completions(bool for_any_name) {
    if (completer_ == nullptr) {
        completer_ = new QCompleter(new QStringListModel(this), this);
        completer_->setWidget(this);
        completer_->popup()->setFont(font());
        connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, &FormulaBox::complete);
    }
    QStringList words;
    for (const auto& name : names_of(session_.scenario())) words << qt(name.first);
    words << QStringList{"x", "y", "z", "t", "pi"};
    for (const GlossaryEntry& function : glossary()) words << qt(std::string(function.name())) + '(';
    const QString start = typed_name().selectedText();
    static_cast<QStringListModel*>(completer_->model())->setStringList(words);
    completer_->setCompletionPrefix(start);
    // A name that is whole needs no list in its way.
    if (!for_any_name && (start.isEmpty() || words.contains(start))) return completer_->popup()->hide();
    QRect place = cursorRect();
    place.setWidth(22 * fontMetrics().averageCharWidth());
    completer_->complete(place);
    completer_->popup()->setCurrentIndex({});
}

void FormulaBox::complete(const QString& word) {
    QTextCursor name = typed_name();
    name.insertText(word);
    setTextCursor(name);
}

}  // namespace spinodal
