#include "ui/panels/key_editor.hpp"

#include <QBoxLayout>
#include <QKeyEvent>

#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

KeyEditor::KeyEditor(Session& session, const Key& key)
    : session_(session), path_(key.path), row_(new QHBoxLayout), error_(error_label()) {
    setToolTip(as_rich_text(key.help.empty() ? "A parameter of this scenario's formulas." : key.help));
    error_->setObjectName(qt(path_ + ".error"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(row_);
    column->addWidget(error_);
    row_->setSpacing(4);

    connect(&session, &Session::scenario_changed, this, &KeyEditor::refresh);
    connect(&session, &Session::opened, this, [this] { hide_error(); });
    if (!key.choices.empty()) return;  // There is no typing to keep.
    connect(&session, &Session::edit_refused, this,
            [this](const std::string& path, const std::string& message) {
                if (path == path_) show_error(message);
            });
}

void KeyEditor::refresh() {
    if (has_error()) return;
    Scenario scenario = session_.scenario();
    for (const Key& key : keys_of(scenario)) {
        if (key.path == path_) show_key(key);
    }
}

void KeyEditor::add_input(QWidget* input, int stretch) {
    input->setObjectName(qt(path_));
    setFocusProxy(input);
    add_part(input, stretch);
}

void KeyEditor::add_part(QWidget* part, int stretch) {
    part->setFocusPolicy(Qt::StrongFocus);
    part->installEventFilter(this);
    row_->addWidget(part, stretch);
}

bool KeyEditor::commit(const QString& text) {
    try {
        session_.edit(path_, text.trimmed().toStdString());
        clear_error();
    } catch (const KeyError& error) {
        show_error(error.what());
    }
    return !has_error();
}

bool KeyEditor::has_error() const {
    return !error_->isHidden();
}

void KeyEditor::hide_error() {
    error_->hide();
}

void KeyEditor::clear_error() {
    hide_error();
    refresh();
}

void KeyEditor::show_error(const std::string& message) {
    QString sentence = qt(message);
    if (message.starts_with(path_ + ": ")) {
        sentence = qt(message.substr(path_.size() + 2));
        sentence[0] = sentence[0].toUpper();
    }
    error_->setText(sentence);
    error_->show();
}

bool KeyEditor::eventFilter(QObject* watched, QEvent* event) {
    // Scrolling the panel must not change the values that pass under the mouse.
    if (event->type() == QEvent::Wheel && !static_cast<QWidget*>(watched)->hasFocus()) {
        event->ignore();
        return true;
    }
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        clear_error();
    return false;
}

}  // namespace spinodal
