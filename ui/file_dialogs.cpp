#include "ui/file_dialogs.hpp"

#include <QFileDialog>
#include <QSettings>

namespace spinodal {
namespace {

QString chosen_file(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted) return {};
    QString path = dialog.selectedFiles().front();
    QSettings().setValue("folder", QFileInfo(path).absolutePath());
    return path;
}

}  // namespace

bool matches(const QString& filter, const QString& path) {
    return QDir::match(filter.section('(', 1).chopped(1), QFileInfo(path).fileName());
}

QString ask_file_to_open(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title, QSettings().value("folder").toString(), filter + ";;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFile);
    return chosen_file(dialog);
}

QString ask_file_to_write(QWidget* parent, const QString& title, const QString& suggestion,
                          const QStringList& filters) {
    QFileDialog dialog(parent, title, QSettings().value("folder").toString());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto use_ending = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, use_ending);
    use_ending(filters.front());
    dialog.selectFile(suggestion + '.' + dialog.defaultSuffix());
    return chosen_file(dialog);
}

QString ask_folder(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title, QSettings().value("folder").toString());
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return chosen_file(dialog);
}

}  // namespace spinodal
