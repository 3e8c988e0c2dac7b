#include "ui/panels/equation_list.hpp"

#include <fmt/format.h>

#include <QToolButton>

#include "engine/model/editing/blame.hpp"
#include "engine/model/editing/rate_formula.hpp"
#include "engine/model/formula/syntax.hpp"
#include "ui/panels/formula_box.hpp"
#include "ui/panels/formula_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/discard.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/math_label.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/typeset.hpp"

namespace spinodal {
namespace {

/// One line, with its formula beneath it while that is being edited. The line follows the typing.
class EquationRow : public FormulaEditor {
public:
    EquationRow(Session& session, const Key& key)
        : FormulaEditor(session, key), math_(new MathLabel), remove_(new QToolButton) {
        math_->setObjectName(qt(path() + ".math"));
        math_->setToolTip(as_rich_text(key.label + ". " + key.help));
        math_->on_activated([this] { open(); });
        remove_->setObjectName(qt(path() + ".remove"));
        remove_->setIcon(icon("close"));
        remove_->setIconSize({11, 11});
        remove_->setAutoRaise(true);
        auto* top = new QHBoxLayout;
        top->setSpacing(0);
        top->addWidget(math_, 1);
        top->addWidget(remove_);
        static_cast<QVBoxLayout*>(layout())->insertLayout(0, top);
        box().hide();
        connect(remove_, &QToolButton::clicked, this, &EquationRow::remove);
        connect(&box(), &QTextEdit::textChanged, this, &EquationRow::preview);
        connect(&session, &Session::opened, this, [this] { finish(true); });
        connect(&session, &Session::scenario_changed, this, [this] {
            if (box().isHidden() && with_value(line_.right) != shown_right_) show_math(line_.right);
        });
    }

    void set_line(const ModelLine& line) {
        line_ = line;
        remove_->setVisible(!line.removal.empty());
        remove_->setToolTip(line.removal == path() ? "Remove this term."
                                                   : "Remove this field. The run starts again.");
        if (!box().document()->isModified() && !has_error()) show_math(line.right);
        own_rate_.reset();
        refresh();
    }

private:
    /// A gradient flow has no rate of its own, so the one that its keys stand for is there to start from.
    std::string text_of(const Key& key) const override {
        const Scenario& scenario = session().scenario();
        for (const Field& field : scenario.fields) {
            if (path() != field_key(field, "rate") || !field.is_gradient_flow()) continue;
            if (!own_rate_) own_rate_ = rate_formula(scenario, field);
            return *own_rate_;
        }
        return FormulaEditor::text_of(key);
    }

    void show_math(const std::string& right) {
        shown_right_ = with_value(right);
        math_->set_math(typeset(line_.left, shown_right_), qt(line_.remark));
    }

    /// A coefficient that is just a slider shows that slider's value.
    std::string with_value(const std::string& right) const {
        const std::vector<Parameter>& parameters = session().scenario().parameters;
        const auto own = std::ranges::find(parameters, right, &Parameter::name);
        return own == parameters.end() ? right
               : own->schedule.empty() ? fmt::format("{}", own->value)
                                       : own->schedule;
    }

    void preview() {
        const std::string text = box().toPlainText().toStdString();
        if (!box().isHidden() && box().document()->isUndoAvailable() && syntax_of(text))
            show_math(path().starts_with("measures.") ? "mean(" + text + ')' : text);
    }

    /// Typing replaces the formula, and End keeps it. A picture has its own dialog.
    void open() {
        Scenario scenario = session().scenario();
        for (const auto& [key, source] : file_sources(scenario)) {
            if (key == path()) return emit session().picture_chosen(key);
        }
        box().show();
        box().setFocus();
        box().selectAll();
    }

    void finish(bool has_left) override {
        if (!has_left && box().hasFocus()) math_->setFocus();
        box().hide();
        show_math(line_.right);
    }

    void show_error(const std::string& message) override {
        box().show();
        FormulaEditor::show_error(message);
    }

    void remove() {
        try {
            session().replace(without(session().scenario(), line_.removal),
                              "the removal of " + qt(line_.removal));
        } catch (const KeyError& error) {
            const std::string name = blame_of(error.problem()).unknown_name;
            show_error(name.empty() ? "It cannot go yet. " + std::string(error.what())
                                    : "Take " + name + " out of " + error.key() + " first.");
        }
    }

    ModelLine line_;
    std::string shown_right_;
    MathLabel* math_;
    QToolButton* remove_;
    mutable std::optional<std::string> own_rate_;
};

}  // namespace

EquationList::EquationList(Session& session, Lister lister) : session_(session), lister_(lister) {
    setFrameShape(StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins(4, 4, 4, 4);
    layout()->setSpacing(0);
    connect(&session, &Session::scenario_changed, this, &EquationList::follow_scenario);
    follow_scenario();
}

void EquationList::follow_scenario() {
    Scenario scenario = session_.scenario();
    for (Parameter& parameter : scenario.parameters) parameter.value = 0;
    if (scenario == std::exchange(listed_, scenario)) return;
    const std::vector<ModelLine> lines = lister_(session_.scenario());
    std::erase_if(rows_, [&](const auto& entry) {
        if (std::ranges::count(lines, entry.first, &ModelLine::path) > 0) return false;
        discard(entry.second);
        return true;
    });
    for (int place = 0; const ModelLine& line : lines) {
        QWidget*& row = rows_[line.path];
        if (row == nullptr) {
            row = line.is_key
                      ? static_cast<QWidget*>(new EquationRow(session_, find_key(scenario, line.path)))
                      : new MathLabel;
        }
        if (line.is_key) {
            static_cast<EquationRow*>(row)->set_line(line);
        } else {
            row->setObjectName(qt(line.path + ".math"));
            row->setToolTip(as_rich_text("This follows from the other lines. " + line.remark));
            static_cast<MathLabel*>(row)->set_math(typeset(line.left, line.right), qt(line.remark));
        }
        if (layout()->indexOf(row) != place) {
            layout()->removeWidget(row);
            static_cast<QVBoxLayout*>(layout())->insertWidget(place, row);
        }
        ++place;
    }
    setMaximumHeight(lines.empty() ? 0 : QWIDGETSIZE_MAX);
}

}  // namespace spinodal
