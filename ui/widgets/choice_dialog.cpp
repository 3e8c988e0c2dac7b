#include "ui/widgets/choice_dialog.hpp"

#include <QComboBox>

#include "ui/widgets/form_dialog.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

std::optional<std::string> ask_choice(QWidget* parent, const OpenChoice& choice) {
    const bool of_field = choice.topic == OpenChoice::Topic::field;
    FormDialog dialog(parent, of_field ? "Choose a field" : "Choose the decimal mark");
    dialog.setObjectName("choice_dialog");
    dialog.add_note(qt(choice.what()) + '.');
    QComboBox* box = dialog.add(of_field ? "Field" : "Decimal mark",
                                described(new QComboBox, "choice", "How to read the file."));
    for (const std::string& option : choice.options) box->addItem(qt(option));
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return choice.options.at(box->currentIndex());
}

}  // namespace spinodal
