#include "ui/panels/formula_editor.hpp"

#include <QFocusEvent>
#include <QToolButton>

#include "engine/model/editing/blame.hpp"
#include "engine/model/formula/parser.hpp"
#include "engine/model/scenario/writer.hpp"
#include "ui/panels/formula_box.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FormulaEditor::FormulaEditor(Session& session, const Key& key)
    : KeyEditor(session, key),
      box_(new FormulaBox(
          session, [this] { enter(false); },
          [this] {
              box_->document()->setModified(false);
              clear_error();
              finish(false);
          })),
      offer_(new QToolButton) {
    add_input(box_, 1);
    offer_->setObjectName(qt(path() + ".offer"));
    offer_->setToolTip(
        "Add a parameter of that name, which starts at 1, and apply the formula (Ctrl+Return).");
    offer_->hide();
    layout()->addWidget(offer_);
    pause_.setSingleShot(true);
    pause_.setInterval(450);
    connect(&pause_, &QTimer::timeout, this, [this] { box_->is_completing() ? pause_.start() : check(); });
    connect(box_, &QTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(offer_, &QToolButton::clicked, this, &FormulaEditor::add_sliders);
    connect(&session, &Session::opened, this, [this] { box_->document()->setModified(false); });
}

std::string FormulaEditor::text_of(const Key& key) const {
    return key_text(key);
}

void FormulaEditor::show_key(const Key& key) {
    shown_ = qt(text_of(key));
    if (!box_->document()->isModified() && shown_ != box_->toPlainText()) box_->setPlainText(shown_);
}

Edits FormulaEditor::typed() const {
    Edits edits = sliders_;
    edits.emplace_back(path(), box_->toPlainText().trimmed().toStdString());
    return edits;
}

void FormulaEditor::check() {
    if (!box_->document()->isModified()) return;
    try {
        edited(session().scenario(), {typed().back()});
        hide_error();
    } catch (const KeyError& error) {
        show_error(error.what());
    }
}

void FormulaEditor::enter(bool has_left) {
    box_->document()->setModified(false);
    if (box_->toPlainText() == shown_) {
        clear_error();
    } else if (!commit(box_->toPlainText())) {
        return;
    }
    finish(has_left);
}

void FormulaEditor::show_error(const std::string& message) {
    KeyEditor::show_error(message);
    sliders_.clear();
    QStringList names;
    // Each slider may uncover the next unknown name.
    for (Blame blame = blame_of(message);
         !blame.unknown_name.empty() && !names.contains(qt(blame.unknown_name));) {
        names << qt(blame.unknown_name);
        sliders_.emplace_back("parameters." + blame.unknown_name, "1");
        try {
            edited(session().scenario(), typed());
        } catch (const KeyError& error) {
            blame = blame_of(error.problem());
        }
    }
    const bool is_own = message.starts_with(path() + ": ");
    if (!is_own) sliders_.clear();
    offer_->setText(QString(names.size() == 1 ? "Make %1 a slider" : "Make sliders of %1")
                        .arg(fontMetrics().elidedText(names.join(", "), Qt::ElideRight, width() / 2)));
    offer_->setVisible(!sliders_.empty());

    // The column of a list or a table counts within one of its formulas, so there the name is looked for.
    const std::string text = box_->toPlainText().toStdString();
    const std::size_t first = std::min(text.find_first_not_of(" \t\n"), text.size());
    std::optional<int> column = is_own ? blame_of(message.substr(path().size() + 2)).column : std::nullopt;
    if (column) *column += static_cast<int>(first);
    if (text.find_first_of("[{\"'") == first) {
        column.reset();
        if (!sliders_.empty())
            column = qt(text.substr(0, first_mention(text, names[0].toStdString()))).size() + 1;
    }
    box_->mark_error(column);
}

void FormulaEditor::hide_error() {
    KeyEditor::hide_error();
    sliders_.clear();
    offer_->hide();
    box_->mark_error({});
}

void FormulaEditor::add_sliders() {
    const auto apply = [this](const Edits& edits) {
        session().replace(edited(session().scenario(), edits), "the change of " + qt(path()), path());
    };
    try {
        box_->document()->setModified(false);
        apply(typed());
        clear_error();
        finish(false);
    } catch (const KeyError& error) {
        try {
            apply(sliders_);  // The formula has another fault, which is shown next.
            enter(false);
        } catch (const KeyError&) {
            show_error(error.what());
        }
    }
}

bool FormulaEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched != box_) return KeyEditor::eventFilter(watched, event);
    if (event->type() == QEvent::KeyPress) {
        const auto& key = static_cast<QKeyEvent&>(*event);
        if (key.key() != Qt::Key_Return || key.modifiers() != Qt::ControlModifier) return false;
        check();
        if (sliders_.empty()) return false;
        add_sliders();
        return true;
    }
    if (event->type() == QEvent::FocusOut) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        const bool stays = reason == Qt::PopupFocusReason || reason == Qt::ActiveWindowFocusReason;
        if (!stays && (box_->document()->isModified() || !has_error())) enter(true);
    }
    return KeyEditor::eventFilter(watched, event);
}

}  // namespace spinodal
