#include "ui/dialogs/workbench_dialog.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QSpinBox>
#include <QSplitter>
#include <QTableWidget>

#include "engine/device/compute/context.hpp"
#include "engine/device/compute/failure.hpp"
#include "engine/device/workbench/tables.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/system/file.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plots/bar_chart.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// In the order of Variant::Algorithm.
constexpr std::array<QRgb, 5> colours{0x2a7ab9, 0x2f9e6e, 0xe0701a, 0x9467bd, 0x7f7f7f};

QComboBox* choice(const char* name, const char* help, const QStringList& items) {
    QComboBox* box = described(new QComboBox, name, help);
    box->addItems(items);
    return box;
}

}  // namespace

WorkbenchDialog::WorkbenchDialog(Session& session, QWidget* parent)
    : JobDialog(parent, "FFT workbench"),
      session_(session),
      size_(choice("workbench_size",
                   "The points of each transform. Only VkFFT takes sizes that are no power of two.", {})),
      batch_(described(new QSpinBox, "workbench_batch",
                       "How many transforms run at once. \"auto\" is enough to outgrow the caches.")),
      type_(choice("workbench_type", "Real data take half the memory.",
                   {"complex to complex", "real to complex", "complex to real"})),
      precision_(choice("workbench_precision", "32 or 64 bits to a number.", {"single", "double"})),
      figure_(
          choice("workbench_figure",
                 "Bandwidth counts the input and the output once each. The error is relative, against FFTW.",
                 {"time", "bandwidth", "error"})),
      title_(bold_label("Press Start to time each variant on this device.")),
      chart_(new BarChart),
      table_(new QTableWidget(0, 5)),
      export_(buttons().addButton("Export CSV…", QDialogButtonBox::ActionRole)),
      use_(described(buttons().addButton("Use the winner", QDialogButtonBox::ActionRole), "workbench_use",
                     "Give the run the back end and the radix of the fastest variant. Its kernels have no "
                     "other of these choices.")) {
    use_->setEnabled(false);
    connect(use_, &QPushButton::clicked, this, [this] {
        const std::optional<Recipe> recipe = recipe_of_winner();
        if (recipe) session_.choose_recipe(*recipe);
        say(!recipe
                ? "The fused kernels cannot take this run's grid with that radix, so the run is as it was."
            : recipe->is_fused()
                ? QString("The run now has the fused kernels, with radix %1.").arg(recipe->shape.values)
                : "The run now has VkFFT.");
    });
    add_choices();
    add_results();
    export_->setObjectName("workbench_export");
    export_->setEnabled(false);
    connect(export_, &QPushButton::clicked, this, &WorkbenchDialog::export_table);
    connect(figure_, &QComboBox::currentIndexChanged, this, &WorkbenchDialog::show_chart);
    for (const Variant& variant : all_variants()) standings_.rows.push_back({variant});
    show_table();
    show_chart();
    resize(QSize(210 * fontMetrics().averageCharWidth(), 40 * fontMetrics().height())
               .boundedTo(0.95 * screen()->availableSize()));
}

void WorkbenchDialog::add_choices() {
    for (std::int64_t size = Contest::least_size; size <= Contest::most_size; size *= 2)
        size_->addItem(QString::number(size));
    size_->setEditable(true);
    size_->setInsertPolicy(QComboBox::NoInsert);
    size_->setCompleter(nullptr);
    size_->setCurrentIndex(size_->findText("1024"));
    batch_->setRange(0, Contest::most_points / Contest::least_size);
    batch_->setSpecialValueText("auto");
    figure_->setCurrentIndex(1);
    add("Size",
        side_by_side({size_, plain_label("   Batch "), batch_, plain_label("   Type "), type_,
                      plain_label("   Precision "), precision_, plain_label("      Chart of "), figure_}));
}

void WorkbenchDialog::add_results() {
    title_->setObjectName("workbench_title");
    title_->setMinimumWidth(1);
    chart_->setObjectName("workbench_chart");
    table_->setObjectName("workbench_table");
    table_->setHorizontalHeaderLabels(
        {"Variant", "µs", "GB/s", "Error", "What it changes, or why it is out"});
    for (int i = 0; i < 3; ++i) table_->horizontalHeaderItem(i + 1)->setToolTip(figure_names.at(i));
    table_->horizontalHeaderItem(4)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(fontMetrics().height() + 2);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setTabKeyNavigation(false);
    table_->setWordWrap(false);
    auto* both = new QSplitter;
    both->addWidget(chart_);
    both->addWidget(table_);
    both->setSizes({4200, 5800});
    both->setChildrenCollapsible(false);
    add_result(title_);
    add_result(both, 1);
}

JobDialog::Job WorkbenchDialog::make_job() {
    bool read = false;
    const Contest contest{size_->currentText().toLongLong(&read),
                          batch_->value() > 0 ? std::optional(batch_->value()) : std::nullopt,
                          static_cast<Transform::Type>(type_->currentIndex()),
                          precision_->currentIndex() == 0 ? Precision::fp32 : Precision::fp64};
    if (!read)
        throw InputError("Size: \"" + size_->currentText().toStdString() + "\" is not a whole number.");
    const Device device =
        session_.status().run ? session_.status().run->device : choose_device(list_devices());
    contest.transform_on(device);
    paused_run_ = session_.status().running;
    session_.set_running(false);
    return [this, device, contest](const Observer& observer) {
        return [this, standings = run_contest(std::make_shared<Context>(device), contest, observer)] {
            if (standings.rows.empty()) return;
            standings_ = standings;
            const Standing* winner = standings_.winner();
            title_->setText(
                qt(standings_.title() + (standings_.rows.size() < all_variants().size() ? ". Stopped early."
                                         : winner != nullptr ? ". Fastest: " + winner->variant.name
                                                             : "")));
            export_->setEnabled(true);
            use_->setEnabled(winner != nullptr);
            show_table();
            show_chart();
        };
    };
}

std::optional<Recipe> WorkbenchDialog::recipe_of_winner() const {
    const std::optional<RunStatus>& run = session_.status().run;
    if (!run || standings_.winner() == nullptr) return std::nullopt;
    const Variant::Algorithm algorithm = standings_.winner()->variant.algorithm;
    if (algorithm == Variant::Algorithm::vkfft) return Recipe{"vkfft"};
    const Workload workload = workload_of(run->resolved, run->device);
    const std::optional<FusedShape> shape = choose_fused_shape(run->device, workload);
    if (!shape) return std::nullopt;
    const Recipe recipe =
        Recipe{"fused", *shape}.with(algorithm == Variant::Algorithm::high_radix ? "radix=16" : "radix=2");
    return recipe.suits(run->device, workload) ? std::optional(recipe) : std::nullopt;
}

void WorkbenchDialog::finish_job() {
    if (paused_run_) session_.set_running(true);
}

void WorkbenchDialog::show_table() {
    table_->setRowCount(static_cast<int>(standings_.rows.size()));
    for (int i = 0; i < table_->rowCount(); ++i) {
        const Standing& row = standings_.rows[i];
        const auto [time, bandwidth, error] = figure_texts(row);
        int column = 0;
        for (const std::string& text : {row.variant.name, time, bandwidth, error, remark_on(row)}) {
            auto* item = new QTableWidgetItem(qt(text));
            item->setTextAlignment(Qt::AlignVCenter | (column % 4 == 0 ? Qt::AlignLeft : Qt::AlignRight));
            item->setToolTip(as_rich_text(row.variant.change));
            if (!row.reason.empty()) item->setForeground(palette().placeholderText());
            if (&row == standings_.winner()) item->setBackground(QColor(127, 127, 127, 50));
            table_->setItem(i, column++, item);
        }
    }
}

void WorkbenchDialog::show_chart() {
    const int figure = figure_->currentIndex();
    std::vector<BarChart::Bar> bars;
    for (const Standing& row : standings_.rows) {
        const std::string text = figure_texts(row).at(figure);
        bars.push_back({qt(row.variant.name),
                        std::array{row.microseconds, row.gigabytes_per_second, row.error}.at(figure),
                        text.empty() && !row.reason.empty() ? "cannot run" : qt(text),
                        colours.at(static_cast<std::size_t>(row.variant.algorithm)),
                        as_rich_text(remark_on(row))});
    }
    chart_->show_bars(std::move(bars), {figure_names.at(figure), figure == 0});
}

void WorkbenchDialog::export_table() {
    const QString path = ask_file_to_write(this, "Export the table", "fft.csv", {"Table (*.csv)"});
    try {
        show_error({});
        if (!path.isEmpty()) write_text(path.toStdString(), standings_csv(standings_));
    } catch (const std::exception& error) {
        show_error(qt(explain(error)));
    }
}

}  // namespace spinodal
