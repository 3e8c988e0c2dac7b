#include "ui/plots/table_questions.hpp"

#include <QComboBox>

#include "engine/io/table/roles.hpp"
#include "ui/widgets/choice_dialog.hpp"
#include "ui/widgets/form_dialog.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// Empty where the user cancels.
std::vector<std::string> ask_for_columns(QWidget* parent, const AmbiguousColumns& doubt) {
    FormDialog dialog(parent, "Choose the columns");
    dialog.add_note(doubt.what());
    std::vector<QComboBox*> boxes;
    for (const Role& role : doubt.roles.all) {
        const QString name = qt(role.name);
        QComboBox* box =
            dialog.add(name.left(1).toUpper() + name.mid(1),
                       described(new QComboBox, (role.name + "_column").c_str(), "A column of the file."));
        const bool is_optional = boxes.size() >= 2;
        if (is_optional) box->addItem("none");
        for (int number = 0; const std::string& heading : doubt.names) box->addItem(qt(heading), ++number);
        box->setCurrentIndex(is_optional ? 0 : static_cast<int>(boxes.size()));
        boxes.push_back(box);
    }
    std::vector<std::string> columns;
    if (dialog.exec() != QDialog::Accepted) return columns;
    for (const QComboBox* box : boxes) {
        if (box->currentData().isValid()) columns.push_back(box->currentData().toString().toStdString());
    }
    return columns;
}

}  // namespace

void read_with_questions(QWidget* parent, const TableReader& read) {
    std::vector<std::string> columns;
    std::string decimal;
    for (bool is_answered = true; std::exchange(is_answered, false);) {
        try {
            read(columns, decimal);
        } catch (const AmbiguousColumns& doubt) {
            columns = ask_for_columns(parent, doubt);
            is_answered = !columns.empty();
        } catch (const OpenChoice& choice) {
            decimal = ask_choice(parent, choice).value_or("");
            is_answered = !decimal.empty();
        }
    }
}

}  // namespace spinodal
