#include "ui/dialogs/manual.hpp"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QFile>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr int widest_picture = 640;
constexpr int thumbnail_width = 120;

QString text_of(const QString& page) {
    QFile file(":/docs/" + page);
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// The contents, and then the pages in the order in which those link to them.
QStringList page_names() {
    static const QRegularExpression link(R"(\]\(([\w-]+\.md)\))");
    QStringList names{"README.md"};
    for (const QRegularExpressionMatch& page : link.globalMatch(text_of(names.front())))
        names << page.captured(1);
    names.removeDuplicates();
    return names;
}

/// As GitHub names a heading.
QString anchor_of(const QTextBlock& heading) {
    static const QRegularExpression unfit(R"([^\w -])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.text().toLower().remove(unfit).replace(' ', '-');
}

class Page : public QTextBrowser {
    QVariant loadResource(int /*type*/, const QUrl& name) override {
        // It is scaled once, to the screen's own pixels.
        QImage picture = QImage(":/docs/" + name.path()).convertToFormat(QImage::Format_ARGB32_Premultiplied);
        const int widest = name.path().contains("/thumbnails/") ? thumbnail_width : widest_picture;
        const int width = qRound(std::min(picture.width(), widest) * devicePixelRatioF());
        picture = picture.scaledToWidth(width, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
        return picture;
    }
};

/// Qt's Markdown leaves tables and headings cramped.
void loosen(QTextDocument& document) {
    QTextCursor all(&document);
    all.beginEditBlock();
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr) continue;
        QTextTableFormat format = table->format();
        format.setCellPadding(5);
        format.setCellSpacing(0);
        format.setBorderCollapse(true);
        format.setBorderBrush(Qt::gray);
        // Qt squeezes a column of pictures as if it were text.
        if (table->cellAt(table->rows() - 1, 0).firstCursorPosition().block().text() ==
            QChar(QChar::ObjectReplacementCharacter))
            format.setColumnWidthConstraints({QTextLength(QTextLength::FixedLength, thumbnail_width + 14)});
        table->setFormat(format);
    }
    for (QTextBlock block = document.begin().next(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) format.setTopMargin(18);
        format.setNonBreakableLines(false);
        QTextCursor(block).setBlockFormat(format);
    }
    all.endEditBlock();
}

}  // namespace

Manual::Manual(QWidget* parent)
    : QDialog(parent),
      search_(described(new QLineEdit, "manual_search",
                        "Lists the pages that hold this text. Return finds the next place.")),
      pages_(described(new QListWidget, "manual_pages", "The pages of the manual.")),
      page_(new Page) {
    setWindowTitle("Manual");
    page_->setObjectName("manual_page");
    page_->setOpenLinks(false);
    page_->document()->setDocumentMargin(16);
    search_->setPlaceholderText("Search");
    pages_->setSpacing(2);
    pages_->setWordWrap(true);
    for (const QString& name : page_names())
        (new QListWidgetItem(text_of(name).section('\n', 0, 0).mid(2), pages_))->setData(Qt::UserRole, name);
    auto* grid = new QGridLayout(this);
    grid->addWidget(search_, 0, 0);
    grid->addWidget(pages_, 1, 0);
    grid->addWidget(page_, 0, 1, 2, 1);
    grid->setColumnStretch(1, 1);
    connect(page_, &QTextBrowser::anchorClicked, this, &Manual::open_page);
    connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item == nullptr) return;
        open_page(item->data(Qt::UserRole).toString());
        page_->find(search_->text());
    });
    connect(search_, &QLineEdit::textChanged, this, &Manual::search);
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        if (page_->find(search_->text())) return;
        page_->moveCursor(QTextCursor::Start);
        page_->find(search_->text());
    });
    resize(QSize(1060, 860).boundedTo(screen()->availableSize() * 0.9));
}

void Manual::open_page(const QUrl& link) {
    if (!link.isRelative()) {
        QDesktopServices::openUrl(link);
        return;
    }
    const QString name = link.path().isEmpty() ? shown_ : link.path();
    const qsizetype row = page_names().indexOf(name);
    if (row < 0) return;
    const QSignalBlocker quiet(pages_);
    pages_->setCurrentRow(static_cast<int>(row));
    if (std::exchange(shown_, name) != name) {
        page_->setMarkdown(text_of(name));
        loosen(*page_->document());
    }
    QTextBlock place = page_->document()->begin();
    for (QTextBlock block = place; block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchor_of(block) == link.fragment()) place = block;
    }
    page_->moveCursor(QTextCursor::End);  // So that all of it is laid out, and the heading comes to the top.
    page_->setTextCursor(QTextCursor(place));
    page_->verticalScrollBar()->setValue(
        qRound(page_->document()->documentLayout()->blockBoundingRect(place).top()) - 16);
}

void Manual::search() {
    int first = -1;
    for (int row = pages_->count(); row-- > 0;) {
        const bool holds_it = text_of(pages_->item(row)->data(Qt::UserRole).toString())
                                  .contains(search_->text(), Qt::CaseInsensitive);
        pages_->setRowHidden(row, !holds_it);
        if (holds_it) first = row;
    }
    if (first >= 0 && (pages_->currentRow() < 0 || pages_->isRowHidden(pages_->currentRow())))
        pages_->setCurrentRow(first);
    page_->moveCursor(QTextCursor::Start);
    page_->find(search_->text());
}

}  // namespace spinodal
