#pragma once

#include <QTextEdit>
#include <functional>

class QCompleter;
class QSyntaxHighlighter;

namespace spinodal {

class Session;

/// A box that grows to show all of a formula. It colours the names by their kind, and offers to complete
/// them.
class FormulaBox : public QTextEdit {
public:
    /// `enter` is called for Return, and `escape` for Escape, unless they concern the list of completions.
    FormulaBox(const Session& session, std::function<void()> enter, std::function<void()> escape);

    /// Marks the word at that column, which counts characters from 1; or nothing.
    void mark_error(std::optional<int> column);

    /// Whether it is listing the ways to finish a name.
    bool is_completing() const;

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The part of a name that ends at the cursor.
    QTextCursor typed_name() const;
    void offer_completions(bool for_any_name);
    void complete(const QString& word);

    const Session& session_;
    std::function<void()> enter_;
    std::function<void()> escape_;
    QSyntaxHighlighter* highlighter_;
    QCompleter* completer_ = nullptr;
};

}  // namespace spinodal
