#pragma once

#include <QDialog>

class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace spinodal {

/// The pages of docs, which are compiled into the program, with a search through all of them.
class Manual : public QDialog {
public:
    explicit Manual(QWidget* parent);

    /// Such as "window.md#shortcuts". A link to the web goes to the desktop's browser.
    void open_page(const QUrl& link);

private:
    void search();

    QLineEdit* search_;
    QListWidget* pages_;
    QTextBrowser* page_;
    QString shown_;
};

}  // namespace spinodal
