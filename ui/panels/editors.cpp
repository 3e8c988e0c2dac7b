// The kinds of KeyEditor that take typing.

#include <QEvent>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSlider>
#include <QToolButton>
#include <cmath>

#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/writer.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/panels/formula_box.hpp"
#include "ui/panels/formula_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

const QMap<QString, QString> hints{{"output.fields", R"hint(such as ["mu(c)"])hint"},
                                   {"output.times", "such as [1, 10, 100]"},
                                   {"output.probes", "such as [[50, 25]]"},
                                   {"analysis.fit", "the last decade"},
                                   {"units.length", "such as nm"},
                                   {"units.time", "such as s"},
                                   {"units.energy", "such as kT"}};

/// A line of text. Left empty, an optional key shows what was chosen for it.
class LineEditor : public KeyEditor {
public:
    LineEditor(Session& session, const Key& key, QWidget* before = nullptr) : KeyEditor(session, key) {
        if (before != nullptr) add_part(before, 1);
        add_input(line_, before != nullptr ? 0 : 1);
        line_->setPlaceholderText(hints.value(qt(key.path)));
        connect(line_, &QLineEdit::editingFinished, this, [this] { commit(typed()); });
        if (std::holds_alternative<std::optional<double>*>(key.slot)) {
            if (key.path != "view.level")
                connect(&session, &Session::progressed, this, &LineEditor::show_automatic_value);
        }
    }

protected:
    QLineEdit& line() const { return *line_; }
    virtual QString typed() const { return line_->text(); }

    void show_key(const Key& key) override { show_text(qt(key_text(key))); }
    void show_text(const QString& text) {
        if (text == line_->text()) return;
        line_->setText(text);
        line_->setCursorPosition(0);
    }

private:
    void show_automatic_value() {
        if (!session().status().run || !line_->text().isEmpty()) return;
        Scenario resolved = session().status().run->resolved;
        std::optional<double> value;  // The run may not have the key's field yet, or no longer.
        for (const Key& key : keys_of(resolved)) {
            if (key.path == path()) value = *std::get<std::optional<double>*>(key.slot);
        }
        line_->setPlaceholderText(value                             ? "auto: " + number_text(*value, 4)
                                  : path() == "time.step"           ? "adaptive"
                                  : path().starts_with("analysis.") ? "auto"
                                                                    : "none");
    }

    QLineEdit* line_ = new QLineEdit;
};

/// One number per axis, as "256 × 128", or one for all. The grid's size can also be halved and doubled.
class AxesEditor : public LineEditor {
public:
    AxesEditor(Session& session, const Key& key) : LineEditor(session, key) {
        if (key.path != "grid.size") return;
        add_button("÷2", "Half as many points along each axis.", 0.5);
        add_button("×2", "Twice as many points along each axis.", 2);
    }

private:
    void add_button(const QString& label, const QString& help, double factor) {
        auto* button = new QToolButton;
        button->setObjectName(qt(path()) + label);
        button->setText(label);
        button->setToolTip(help);
        add_part(button, 0);
        connect(button, &QToolButton::clicked, this, [this, factor] {
            QStringList points;
            for (const std::int64_t n : session().scenario().size)
                points << QString::number(qRound64(static_cast<double>(n) * factor));
            commit('[' + points.join(',') + ']');
        });
    }

    QString typed() const override {
        QStringList numbers =
            line().text().split(QRegularExpression(R"((,\s|[][\s×xX*;])+)"), Qt::SkipEmptyParts);
        // A list of one, as in a file, asks for one axis.
        if (numbers.size() == 1 && !line().text().contains(QRegularExpression("[[,]")))
            numbers.fill(QString(numbers[0]), std::ssize(session().scenario().size));
        return '[' + numbers.join(',') + ']';
    }
    void show_key(const Key& key) override {
        show_text(qt(key_text(key))
                      .remove('[')
                      .remove(']')
                      .replace(", ", key.path == "grid.origin" ? ", " : " × "));
    }
};

/// A slider beside a number box.
class SliderEditor : public LineEditor {
protected:
    SliderEditor(Session& session, const Key& key, QSlider* slider = new QSlider(Qt::Horizontal))
        : LineEditor(session, key, slider), slider_(slider) {
        slider->setObjectName(qt(key.path + ".slider"));
        line().setFixedWidth(number_box_width(fontMetrics()));
        connect(slider, &QSlider::valueChanged, this, [this](int notch) { commit(text_at(notch)); });
    }

    virtual QString text_at(int notch) const = 0;

    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::FontChange) line().setFixedWidth(number_box_width(fontMetrics()));
    }

    void show_notch(int notch, int least, int most) {
        const QSignalBlocker quiet(slider_);
        slider_->setRange(least, most);
        slider_->setPageStep(std::max(1, (most - least) / 10));
        slider_->setValue(notch);
    }

private:
    QSlider* slider_;
};

/// The slider spans the parameter's min and max, or else 0 to twice its value, and widens to take a typed
/// value. Its notches are round numbers.
class ParameterEditor : public SliderEditor {
public:
    ParameterEditor(Session& session, const Key& key) : SliderEditor(session, key) {
        connect(&session, &Session::opened, this, [this] { ends_.reset(); });
    }

private:
    QString text_at(int notch) const override {
        return QString::number(std::clamp(first_ + notch * step_, ends_->low, ends_->high), 'g', 12);
    }

    void show_key(const Key& key) override {
        SliderEditor::show_key(key);
        const Parameter& parameter = *std::get<Parameter*>(key.slot);
        const double value = parameter.value;
        const auto [low, high] = slider_ends(parameter);
        if (std::pair limits(parameter.min, parameter.max); limits != std::exchange(limits_, limits))
            ends_.reset();
        if (!ends_) ends_ = {low, high};
        ends_ = {std::min(ends_->low, value), std::max(ends_->high, value)};
        step_ = tick_step(*ends_, 400);
        // Counted from 0 where that is near, so that 0 itself is exact.
        first_ = ends_->low <= 0 && ends_->high >= 0 ? 0 : std::floor(ends_->low / step_) * step_;
        const auto notch = [&](double at) { return (at - first_) / step_; };
        show_notch(qRound(notch(value)), qFloor(notch(ends_->low) + 1e-6), qCeil(notch(ends_->high) - 1e-6));
    }

    std::pair<std::optional<double>, std::optional<double>> limits_;
    std::optional<Range> ends_;
    double first_ = 0;
    double step_ = 1;
};

/// Ten notches to a decade, and no limit at the right end. Its seven decades move to where the scenario's
/// times are.
class SpeedEditor : public SliderEditor {
public:
    SpeedEditor(Session& session, const Key& key) : SliderEditor(session, key) {}

private:
    static constexpr int slowest = -20;
    static constexpr int unlimited = 51;

    QString text_at(int notch) const override {
        return notch == unlimited
                   ? ""
                   : QString::number(
                         QString::number(std::pow(10, notch / 10.0 + decades_), 'g', 2).toDouble());
    }

    void show_key(const Key& key) override {
        SliderEditor::show_key(key);
        const std::optional<double> speed = *std::get<std::optional<double>*>(key.slot);
        const double typical = speed.value_or(session().scenario().end.value_or(0) / 100);
        const auto notch = [&] { return qRound(10 * (std::log10(typical) - decades_)); };
        if (typical > 0 && (notch() < slowest || notch() >= unlimited))
            decades_ = qRound(std::log10(typical)) - 1;
        show_notch(speed ? notch() : unlimited, slowest, unlimited);
    }

    int decades_ = 0;
};

/// A parameter that follows a formula of the time, and its value now.
class ScheduleEditor : public FormulaEditor {
public:
    ScheduleEditor(Session& session, const Key& key) : FormulaEditor(session, key) {
        QLabel* now =
            described(plain_label(), "now", "Its value at the current time. Type a number to get a slider.");
        now->setFixedWidth(fontMetrics().horizontalAdvance("= -0.000"));
        add_part(now, 0);
        now->setFocusPolicy(Qt::NoFocus);
        connect(&session, &Session::progressed, this, [&session, now, name = key.label] {
            const std::optional<RunStatus>& run = session.status().run;
            if (!run) return;
            const std::vector<Parameter>& parameters = run->scenario.parameters;
            const auto own = std::ranges::find(parameters, name, &Parameter::name);
            if (own == parameters.end()) return;
            const EquationSystem system = equations_of(run->scenario);
            const auto place = static_cast<int>(own - parameters.begin());
            const double value = system.parameters_at(run->sample.time)[place];
            now->setText(!system.is_scheduled(place) ? "varies" : "= " + number_text(value, 3));
        });
    }
};

/// A formula, or an image that a button chooses.
class MaskEditor : public FormulaEditor {
public:
    MaskEditor(Session& session, const Key& key) : FormulaEditor(session, key) {
        auto* button =
            described(new QToolButton, "grid.mask.image", "Take the domain from an image: light is inside.");
        button->setText("Image…");
        box().setPlaceholderText("the whole box");
        add_part(button, 0);
        connect(button, &QToolButton::clicked, this, [this] {
            Source image{.file = ask_file_to_open(this, "Choose a mask", picture_filter).toStdString()};
            if (image.is_set()) commit(qt(key_text({path(), &image})));
        });
    }
};

KeyEditor* editor_for(Session& session, const Key& key) {
    if (key.path == "flow.walls" && !session.scenario().flow.has_plain_walls())
        return new LineEditor(session, key);
    if (!key.choices.empty() || key.path == "view.field" || key.path == "view.vectors")
        return make_choice_editor(session, key);
    if (const auto* parameter = std::get_if<Parameter*>(&key.slot)) {
        if ((*parameter)->schedule.empty()) return new ParameterEditor(session, key);
        return new ScheduleEditor(session, key);
    }
    if (key.path == "grid.mask") return new MaskEditor(session, key);
    if (key.path == "view.speed") return new SpeedEditor(session, key);
    if (std::holds_alternative<Table*>(key.slot)) return make_table_editor(session, key);
    if (key.path.starts_with("grid.") && !key.formula) return new AxesEditor(session, key);
    return new LineEditor(session, key);
}

}  // namespace

KeyEditor* make_key_editor(Session& session, const std::string& path) {
    Scenario scenario = session.scenario();
    KeyEditor* editor = editor_for(session, find_key(scenario, path));
    editor->refresh();
    return editor;
}

}  // namespace spinodal
