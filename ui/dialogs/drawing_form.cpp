#include "ui/dialogs/drawing_form.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>

#include "engine/model/scenario/writer.hpp"
#include "ui/plots/named_charts.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

std::vector<std::string> keys_for(const Drawing& drawing) {
    if (!is_chart(drawing.show))
        return drawing.camera.empty() ? std::vector<std::string>{"colormap", "range", "x", "y", "times"}
                                      : std::vector<std::string>{"colormap", "range", "camera", "times"};
    std::vector<std::string> keys{"x", "y", "x_scale", "y_scale"};
    if (drawing.show == "structure") keys.emplace_back("times");
    if (drawing.show == "profile") keys.emplace_back("line");
    return keys;
}

}  // namespace

DrawingForm::DrawingForm(std::function<void(const Drawing&)> changed)
    : changed_(std::move(changed)), rows_(new QFormLayout(this)) {
    rows_->setContentsMargins({});
    const std::map<std::string, QString> labels{
        {"colormap", "Colour map"}, {"x_scale", "Scale across"}, {"y_scale", "Scale upright"}};
    for (const Key& key : keys_of(drawing_)) {
        QWidget* control = nullptr;
        if (labels.contains(key.path)) {
            auto* box = new QComboBox;
            box->addItem("auto");
            for (const std::string& choice : key.choices) box->addItem(qt(choice));
            connect(box, &QComboBox::textActivated, this,
                    [this, path = key.path](const QString& text) { take(path, text); });
            control = box;
        } else if (std::holds_alternative<std::vector<double>*>(key.slot)) {
            auto* box = new QLineEdit;
            box->setPlaceholderText(key.path == "times" ? "now" : "auto");
            connect(box, &QLineEdit::editingFinished, this,
                    [this, box, path = key.path] { take(path, box->text()); });
            control = box;
        } else {
            continue;
        }
        control->setObjectName("panel_" + qt(key.path));
        control->setToolTip(as_rich_text(key.help));
        rows_->addRow(labels.contains(key.path) ? labels.at(key.path) : qt(key.label),
                      controls_[key.path] = control);
    }
}

void DrawingForm::show_drawing(const Drawing& drawing) {
    drawing_ = drawing;
    for (const Key& key : keys_of(drawing_)) {
        if (!controls_.contains(key.path)) continue;
        QWidget* control = controls_[key.path];
        rows_->setRowVisible(control, std::ranges::count(keys_for(drawing), key.path) > 0);
        const QString text = qt(key_text(key)).remove('[').remove(']');
        control->setStyleSheet({});
        if (auto* line = qobject_cast<QLineEdit*>(control)) line->setText(text);
        if (auto* box = qobject_cast<QComboBox*>(control))
            box->setCurrentIndex(std::max(0, box->findText(text)));
    }
}

void DrawingForm::take(const std::string& key, const QString& text) {
    Drawing changed = drawing_;
    const std::vector<Key> keys = keys_of(changed);
    const Key& own = *std::ranges::find(keys, key, &Key::path);
    if (const auto* choice = std::get_if<std::string*>(&own.slot)) {
        **choice = text == "auto" ? "" : text.toStdString();
    } else {
        std::vector<double>& numbers = *std::get<std::vector<double>*>(own.slot);
        numbers.clear();
        for (const QString& part : text.split(QRegularExpression("[][ ,;]+"), Qt::SkipEmptyParts)) {
            bool is_number = false;
            numbers.push_back(part.toDouble(&is_number));
            if (!is_number || !std::isfinite(numbers.back()) || numbers.back() < own.bounds.least)
                return controls_[key]->setStyleSheet("color: #dc3c32");
        }
        if (key == "times") std::ranges::sort(numbers);
    }
    if (changed != drawing_) changed_(changed);
}

}  // namespace spinodal
