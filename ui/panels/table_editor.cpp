// The KeyEditor of a table, which is a grid.

#include <QAbstractTableModel>
#include <QHeaderView>
#include <QTableView>
#include <functional>

#include "engine/model/scenario/writer.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

namespace {

/// The entries of a table. A list is one column.
class TableModel : public QAbstractTableModel {
public:
    using Commit = std::function<bool(Table edited)>;
    TableModel(QObject* parent, Commit commit) : QAbstractTableModel(parent), commit_(std::move(commit)) {}

    void show(const Table& table) {
        if (table == table_) return;
        const bool has_same_shape = table.columns == table_.columns && table.rows() == table_.rows();
        if (!has_same_shape) beginResetModel();
        table_ = table;
        has_same_shape ? emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1))
                       : endResetModel();
    }

    int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table_.rows()); }
    int columnCount(const QModelIndex& /*parent*/) const override {
        return std::max(1, static_cast<int>(table_.columns));
    }
    Qt::ItemFlags flags(const QModelIndex& cell) const override {
        return QAbstractTableModel::flags(cell) | Qt::ItemIsEditable;
    }

    QVariant data(const QModelIndex& cell, int role) const override {
        if (role != Qt::DisplayRole && role != Qt::EditRole) return {};
        return number_text(table_.entries[place_of(cell)], role == Qt::EditRole ? 15 : 4);
    }

    /// A symmetric matrix stays so.
    bool setData(const QModelIndex& cell, const QVariant& value, int /*role*/) override {
        bool is_number = false;
        Table edited = table_;
        const double number = edited.entries[place_of(cell)] = value.toString().toDouble(&is_number);
        if (is_symmetric()) edited.entries[place_of(index(cell.column(), cell.row()))] = number;
        return is_number && commit_(std::move(edited));
    }

private:
    std::size_t place_of(const QModelIndex& cell) const {
        return static_cast<std::size_t>(cell.row()) * columnCount({}) + cell.column();
    }

    bool is_symmetric() const {
        const std::size_t size = table_.columns;
        for (std::size_t i = 0; size == table_.rows() && i < table_.entries.size(); ++i) {
            if (table_.entries[i] != table_.entries[i % size * size + i / size]) return false;
        }
        return size == table_.rows();
    }

    Table table_;
    Commit commit_;
};

class TableEditor : public KeyEditor {
public:
    TableEditor(Session& session, const Key& key)
        : KeyEditor(session, key), model_(new TableModel(this, [this](Table edited) {
              return commit(qt(key_text({path(), &edited})));
          })) {
        view_->setModel(model_);
        view_->setTabKeyNavigation(false);
        view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        view_->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("-0.0000"));
        view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        add_input(view_, 1);
    }

private:
    void show_key(const Key& key) override {
        constexpr int most_rows = 10;
        model_->show(*std::get<Table*>(key.slot));
        view_->setFixedHeight((std::min(model_->rowCount({}), most_rows) + 2) *
                              view_->verticalHeader()->defaultSectionSize());
    }

    QTableView* view_ = new QTableView;
    TableModel* model_;
};

}  // namespace

KeyEditor* make_table_editor(Session& session, const Key& key) {
    return new TableEditor(session, key);
}

}  // namespace spinodal
