// The kinds of KeyEditor that offer a list.

#include <QCheckBox>
#include <QComboBox>
#include <QVBoxLayout>

#include "engine/model/scenario/writer.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

class ChoiceEditor : public KeyEditor {
public:
    ChoiceEditor(Session& session, const Key& key) : KeyEditor(session, key) {
        for (const std::string& choice : key.choices) box_->addItem(qt(choice));
        add_input(box_, 1);
        connect(box_, &QComboBox::textActivated, this, &ChoiceEditor::commit);
    }

private:
    void show_key(const Key& key) override { box_->setCurrentText(qt(key_text(key))); }

    QComboBox* box_ = new QComboBox;
};

/// One of some names that depend on the scenario.
class NameEditor : public KeyEditor {
public:
    using Lister = std::vector<std::string> (*)(const Session&);

    NameEditor(Session& session, const Key& key, Lister lister) : KeyEditor(session, key), lister_(lister) {
        box_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box_->setMaximumWidth(18 * fontMetrics().averageCharWidth());
        add_input(box_, 1);
        connect(box_, &QComboBox::textActivated, this,
                [this] { commit('"' + box_->currentData().toString() + '"'); });
    }

private:
    void show_key(const Key& key) override {
        if (const std::vector<std::string> names = lister_(session());
            names != std::exchange(names_, names)) {
            box_->clear();
            for (const std::string& name : names)
                box_->addItem(!name.empty()            ? with_symbols(qt(name))
                              : path() == "view.field" ? "all"
                                                       : "no vectors",
                              qt(name));
        }
        box_->setCurrentIndex(std::max(0, box_->findData(qt(*std::get<std::string*>(key.slot)))));
    }

    Lister lister_;
    QComboBox* box_ = new QComboBox;
    std::vector<std::string> names_;
};

/// The composite of a family may also stand for all its members.
std::vector<std::string> fields_of(const Session& session) {
    Scenario scenario = session.scenario();
    std::vector<std::string> names = scenario.field_names();
    scenario.shown_field.clear();
    if (scenario.is_shown_family()) names.insert(names.begin(), "");
    return names;
}

/// None, the usual ones, and any other that the scenario names.
std::vector<std::string> vectors_of(const Session& session) {
    std::vector<std::string> names = session.views().vectors;
    names.insert(names.begin(), "");
    if (std::ranges::count(names, session.scenario().vectors) == 0)
        names.push_back(session.scenario().vectors);
    return names;
}

/// A tick for each axis that ends at walls.
class BoundaryEditor : public KeyEditor {
public:
    BoundaryEditor(Session& session, const Key& key) : KeyEditor(session, key) {
        for (std::size_t axis = 0; axis < walls_.size(); ++axis) {
            QCheckBox* wall = walls_.at(axis) = new QCheckBox(QString("xyz").mid(static_cast<int>(axis), 1));
            wall->setObjectName(qt(key.path) + '.' + wall->text());
            add_part(wall, 1);
            connect(wall, &QCheckBox::clicked, this, &BoundaryEditor::commit_walls);
        }
    }

private:
    void show_key(const Key& /*key*/) override {
        const Scenario& scenario = session().scenario();
        for (std::size_t axis = 0; axis < walls_.size(); ++axis) {
            walls_.at(axis)->setEnabled(axis < scenario.size.size());
            walls_.at(axis)->setChecked(axis < scenario.size.size() && scenario.has_wall(axis));
        }
    }

    void commit_walls() {
        QStringList choices;
        for (const QCheckBox* wall : walls_) {
            if (wall->isEnabled()) choices << (wall->isChecked() ? "'no-flux'" : "'periodic'");
        }
        commit('[' + choices.join(',') + ']');
    }

    std::array<QCheckBox*, 3> walls_{};
};

/// A tick for each of the choices, of which a list may hold any.
class TicksEditor : public KeyEditor {
public:
    TicksEditor(Session& session, const Key& key) : KeyEditor(session, key) {
        auto* holder = new QWidget;
        auto* column = new QVBoxLayout(holder);
        column->setContentsMargins({});
        column->setSpacing(0);
        for (const std::string& choice : key.choices) {
            QCheckBox* tick = ticks_.emplace_back(choice, new QCheckBox(qt(choice).replace('_', ' '))).second;
            tick->setObjectName(qt(key.path + '.' + choice));
            tick->setToolTip(toolTip());
            column->addWidget(tick);
            connect(tick, &QCheckBox::clicked, this, &TicksEditor::commit_ticks);
        }
        add_part(holder, 1);
        holder->setFocusPolicy(Qt::NoFocus);
    }

private:
    void show_key(const Key& key) override {
        for (const auto& [choice, tick] : ticks_)
            tick->setChecked(std::ranges::count(*std::get<std::vector<std::string>*>(key.slot), choice) > 0);
    }

    void commit_ticks() {
        QStringList chosen;
        for (const auto& [choice, tick] : ticks_) {
            if (tick->isChecked()) chosen << qt('"' + choice + '"');
        }
        commit('[' + chosen.join(',') + ']');
    }

    std::vector<std::pair<std::string, QCheckBox*>> ticks_;
};

}  // namespace

KeyEditor* make_choice_editor(Session& session, const Key& key) {
    if (key.path == "view.field") return new NameEditor(session, key, fields_of);
    if (key.path == "view.show")
        return new NameEditor(session, key, [](const Session& of) { return of.views().quantities; });
    if (key.path == "view.vectors") return new NameEditor(session, key, vectors_of);
    if (key.path == "grid.boundary") return new BoundaryEditor(session, key);
    if (std::holds_alternative<std::vector<std::string>*>(key.slot)) return new TicksEditor(session, key);
    return new ChoiceEditor(session, key);
}

}  // namespace spinodal
