#include "ui/widgets/choice_dialog.hpp"

#include <QComboBox>
#include <QSpinBox>

#include "ui/widgets/form_dialog.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

std::optional<std::string> ask_choice(QWidget* parent, const OpenChoice& choice) {
    using enum OpenChoice::Topic;
    const QString subject = choice.topic == field  ? "Field"
                            : choice.topic == type ? "Kind of numbers"
                                                   : "Decimal mark";
    FormDialog dialog(parent, "Choose the " + subject.toLower());
    dialog.setObjectName("choice_dialog");
    dialog.add_note(qt(choice.what()) + '.');
    QComboBox* box = dialog.add(subject, described(new QComboBox, "choice", "How to read the file."));
    for (const std::string& option : choice.options) box->addItem(qt(option));
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return choice.options.at(box->currentIndex());
}

std::vector<std::int64_t> ask_raw_size(QWidget* parent) {
    FormDialog dialog(parent, "The size of a raw file");
    dialog.setObjectName("raw_dialog");
    dialog.add_note("A raw file does not say how many points it has. Those along x come first in it.");
    std::vector<const QSpinBox*> boxes;
    for (const char* name : {"raw_x", "raw_y", "raw_z"})
        boxes.push_back(dialog.add_count(QString("Points along ") + name[4], name,
                                         "The points along this axis.", 1, 1, 1 << 30));
    if (dialog.exec() != QDialog::Accepted) return {};
    std::vector<std::int64_t> size;
    std::ranges::transform(boxes, std::back_inserter(size), &QSpinBox::value);
    while (size.size() > 1 && size.back() == 1) size.pop_back();
    return size;
}

}  // namespace spinodal
