#include "ui/dialogs/composer.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>
#include <QTimer>
#include <QToolButton>

#include "engine/device/compute/failure.hpp"
#include "engine/model/scenario/writer.hpp"
#include "ui/dialogs/drawing_form.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// Four round times up to the present, each four times the last.
std::vector<double> strip_times(double now) {
    std::vector<double> times;
    for (const double share : {1.0 / 64, 1.0 / 16, 1.0 / 4, 1.0}) {
        const double unit =
            now > 0 ? std::pow(10, std::floor(std::log10(now * share)) - (share < 1 ? 0 : 1)) : 1;
        times.push_back(QString::number(std::floor(now * share / unit + 1e-9) * unit, 'g', 6).toDouble());
    }
    return times;
}

std::vector<FigureSource> figure_sources(Session& session) {
    std::vector<FigureSource> sources;
    for (std::size_t place = 0; place < session.run_count(); ++place) {
        WatchedRun& run = session.run(place);
        if (!run.status().run) continue;
        const RunStatus& now = *run.status().run;
        sources.push_back({run.label(),
                           {with_view_of(now.scenario, run.scenario()), run.history(), now.sample,
                            now.structure, [&run] { return run.shown_field().get(); }},
                           [&run](const Shot& shot) { return run.capture(shot).get(); },
                           [&run] { return run.recording().get(); },
                           now.timeline,
                           [device = now.device] { return std::make_shared<Context>(device); }});
    }
    return sources;
}

}  // namespace

Composer::Composer(Session& session, Screen screen, const std::optional<Drawing>& added, QWidget* parent)
    : FormDialog(parent, "Figure"),
      session_(session),
      screen_(std::move(screen)),
      layout_(session.scenario().figure),
      maker_(figure_sources(session)),
      list_(described(new QListWidget, "figure_panels", "The panels, row by row.")),
      form_(new DrawingForm([this](const Drawing& changed) {
          layout_.panels.at(list_->currentRow()) = changed;
          store(list_->currentRow());
      })),
      preview_(described(new QLabel, "figure_preview", "The figure, as it will be written.")),
      size_(plain_label()) {
    setObjectName("composer");
    for (const auto& [name, chart] : screen_.with_overlays) maker_.prefer(name, chart);
    if (added) layout_.panels.push_back(*added);
    if (layout_.panels.empty()) {
        layout_.panels = screen_.views;
        layout_.panels.push_back(
            as_on_screen(session.scenario().free_energy.empty() ? "measures" : "energy"));
    }
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    preview_->setStyleSheet("background: #8a8d91");
    size_->setObjectName("figure_size");
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->addWidget(make_panel_list());
    auto* page = new QVBoxLayout;
    page->addWidget(preview_, 1);
    page->addWidget(size_, 0, Qt::AlignHCenter);
    row->addLayout(page, 1);
    add_wide(both, 1);
    add_wide(make_page_controls());
    buttons().button(QDialogButtonBox::Ok)->setText("Export…");
    buttons().button(QDialogButtonBox::Cancel)->setText("Close");
    QPushButton* copy = described(buttons().addButton("Copy", QDialogButtonBox::ActionRole), "figure_copy",
                                  "Copy the figure as a picture.");
    connect(copy, &QPushButton::clicked, this, [this] {
        finish_preview();
        try {
            if (sheet_) QGuiApplication::clipboard()->setImage(sheet_->image(sheet_->dots_per_inch()));
        } catch (const std::exception& error) {
            show_error(qt(explain(error)));
        }
    });

    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Composer::follow_preview);
    timer->start(30);
    added ? store(static_cast<int>(layout_.panels.size()) - 1) : show_panels(0);
    resize(QSize(200 * fontMetrics().averageCharWidth(), 50 * fontMetrics().height())
               .boundedTo(0.92 * QWidget::screen()->availableSize()));
}

Composer::~Composer() {
    stop_.request_stop();
    if (working_.valid()) working_.wait();
}

QWidget* Composer::make_panel_list() {
    auto* add = described(new QPushButton("Add"), "figure_add", "A picture, a strip of times, or a chart.");
    add->setMenu(new QMenu(add));
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { list_additions(*add->menu()); });
    const auto button = [&](const char* text, const char* name, const char* help,
                            const std::function<void()>& act) {
        auto* made = described(new QToolButton, name, help);
        made->setText(text);
        connect(made, &QToolButton::clicked, this, act);
        return made;
    };
    QWidget* actions = side_by_side(
        {add, button("↑", "figure_up", "Move this panel forwards.", [this] { move_panel(-1); }),
         button("↓", "figure_down", "Move this panel backwards.", [this] { move_panel(1); }),
         button("Remove", "figure_remove", "Take this panel out.",
                [this] {
                    if (layout_.panels.size() == 1) return;
                    layout_.panels.erase(layout_.panels.begin() + list_->currentRow());
                    store(list_->currentRow());
                }),
         button("As on screen", "figure_as_on_screen",
                "Give this panel the zoom, the plane and the camera that the window has.", [this] {
                    Drawing& panel = layout_.panels.at(list_->currentRow());
                    Drawing seen = as_on_screen(panel.show);
                    if (!is_chart(panel.show))
                        std::tie(seen.times, seen.colormap, seen.range) =
                            std::tie(panel.times, panel.colormap, panel.range);
                    panel = seen;
                    store(list_->currentRow());
                })});
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) form_->show_drawing(layout_.panels.at(row));
    });
    auto* whole = new QWidget;
    auto* column = new QVBoxLayout(whole);
    column->setContentsMargins({});
    column->addWidget(list_, 1);
    column->addWidget(actions);
    column->addWidget(form_);
    whole->setFixedWidth(std::max(actions->sizeHint().width(), 42 * fontMetrics().averageCharWidth()));
    return whole;
}

QWidget* Composer::make_page_controls() {
    QWidget* row = side_by_side({}, false);
    Scenario described_by;
    const auto add = [&](const std::string& path, QWidget* control) {
        const Key key = find_key(described_by, path);
        control->setObjectName(qt(path));
        control->setToolTip(as_rich_text(key.help));
        if (!key.label.empty() && !control->inherits("QCheckBox"))
            row->layout()->addWidget(plain_label(' ' + qt(key.label)));
        row->layout()->addWidget(control);
        return key.bounds;
    };
    for (const auto& [path, value, usual, unit] :
         {std::tuple("figure.width", &layout_.width, FigureLayout::default_width, " mm"),
          {"figure.height", &layout_.height, 0.0, " mm"},
          {"figure.columns", &layout_.columns, 0.0, ""},
          {"figure.dpi", &layout_.dpi, FigureLayout::default_dpi, " dpi"},
          {"figure.font_size", &layout_.font_size, FigureLayout::default_font_size, " pt"}}) {
        auto* box = new QDoubleSpinBox;
        const Bounds bounds = add(path, box);
        box->setLocale(QLocale::c());
        box->setDecimals(value == &layout_.columns || value == &layout_.dpi ? 0 : 1);
        box->setRange(bounds.least - (usual > 0 ? 0 : 1), bounds.most);
        if (usual == 0) box->setSpecialValueText("auto");
        box->setSuffix(unit);
        box->setKeyboardTracking(false);
        box->setValue(value->value_or(usual));
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, slot = value, bounds](double number) {
            *slot = number < bounds.least ? std::nullopt : std::optional(number);
            store(list_->currentRow());
        });
    }
    auto* letters = new QComboBox;
    add("figure.letters", letters);
    for (const auto& [text, value] :
         {std::pair("a, b, c", "small"), {"A, B, C", "capital"}, {"no letters", "none"}})
        letters->addItem(text, value);
    letters->setCurrentIndex(std::max(0, letters->findData(qt(layout_.letters))));
    connect(letters, &QComboBox::activated, this, [this, letters] {
        layout_.letters = letters->currentData().toString().toStdString();
        store(list_->currentRow());
    });
    for (const auto& [path, text, flag] : {std::tuple("figure.bare", "Axes", &layout_.bare),
                                           {"figure.no_scale_bar", "Scale bar", &layout_.no_scale_bar}}) {
        auto* tick = new QCheckBox(text);
        add(path, tick);
        tick->setToolTip("Whether the pictures have this.");
        tick->setChecked(!*flag);
        connect(tick, &QCheckBox::toggled, this, [this, omitted = flag](bool on) {
            *omitted = !on;
            store(list_->currentRow());
        });
    }
    static_cast<QHBoxLayout*>(row->layout())->addStretch(1);

    return row;
}

Drawing Composer::as_on_screen(const std::string& name) const {
    for (const auto* list : {&screen_.views, &screen_.others}) {
        if (const auto found = std::ranges::find(*list, name, &Drawing::show); found != list->end())
            return *found;
    }
    // All views of the field have one zoom.
    Drawing other = is_chart(name) ? Drawing() : screen_.views.front();
    other.show = name;
    // Without a line on the screen, a profile runs along x, through the middle.
    const Scenario& scenario = session_.scenario();
    for (std::size_t i = 0; name == "profile" && i < 2 * scenario.size.size(); ++i) {
        const std::size_t axis = i % scenario.size.size();
        const double share = axis > 0 ? 0.5 : i == 0 ? 0 : 1 - 1 / static_cast<double>(scenario.size[0]);
        other.line.push_back(scenario.origin.at(axis) + share * scenario.length.at(axis));
    }
    return other;
}

void Composer::list_additions(QMenu& menu) {
    menu.clear();
    const auto offer = [&](const QString& name, const QString& title, const Drawing& panel) {
        add_command(&menu, "figure_add_" + name, QString(title).replace('&', "&&"),
                    "Add this panel at the end.", {}, [this, panel] { add_panel(panel); });
    };
    const Scenario& scenario = session_.scenario();
    Drawing strip = screen_.views.front();
    strip.times = strip_times(session_.status().run->sample.time);
    offer("strip", "A strip of times", strip);
    std::vector<std::string> names = scenario.field_names();
    names.resize(std::min<std::size_t>(names.size(), 12));
    std::ranges::remove_copy(session_.views().quantities, std::back_inserter(names), "field");
    std::ranges::transform(names, names.begin(), panel_name);
    names.emplace_back("spectrum");
    if (session_.run_count() > 1) names.emplace_back("difference");
    for (const std::string& name : names) offer(qt(name), with_symbols(qt(name)), as_on_screen(name));
    menu.addSeparator();
    for (const auto& [name, title] : chart_names(scenario)) offer(qt(name), title, as_on_screen(name));
}

void Composer::add_panel(const Drawing& panel) {
    layout_.panels.push_back(panel);
    store(static_cast<int>(layout_.panels.size()) - 1);
}

void Composer::move_panel(int by) {
    const int to = list_->currentRow() + by;
    if (to < 0 || to >= list_->count()) return;
    std::swap(layout_.panels.at(to), layout_.panels.at(to - by));
    store(to);
}

void Composer::store(int selected) {
    Scenario scenario = session_.scenario();
    scenario.figure = layout_;
    try {
        check_views(scenario);
    } catch (const KeyError& error) {
        show_error(qt(error.problem()));
        if (!session_.scenario().figure.panels.empty()) layout_ = session_.scenario().figure;
        return;
    }
    session_.replace(std::move(scenario), {});
    show_panels(selected);
    is_outdated_ = true;
    stop_.request_stop();
}

void Composer::show_panels(int selected) {
    list_->clear();
    for (int number = 0; const Drawing& panel : layout_.panels) {
        list_->addItem(QString("%1   %2%3")
                           .arg(QString(QChar('a' + number++ % 26)), with_symbols(qt(panel.show)),
                                panel.times.empty() || is_chart(panel.show)
                                    ? ""
                                    : QString(", at %1 times").arg(panel.times.size())));
    }
    list_->setCurrentRow(std::min(selected, list_->count() - 1));
}

void Composer::follow_preview() {
    if (working_.valid()) {
        if (working_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        Preview done = working_.get();
        if (!stop_.stop_requested()) {
            sheet_ = std::move(done.sheet);
            show_error(done.error);
            done.image.setDevicePixelRatio(devicePixelRatioF());
            preview_->setPixmap(QPixmap::fromImage(done.image));
            size_->setText(sheet_ ? QString("%1 × %2 mm")
                                        .arg(number_text(sheet_->millimetres().width(), 4),
                                             number_text(sheet_->millimetres().height(), 3))
                                  : "");
        }
    }
    if (!std::exchange(is_outdated_, false)) return;
    Scenario scenario = with_view_of(session_.status().run->resolved, session_.scenario());
    scenario.figure = layout_;
    stop_ = {};
    size_->setText("Drawing…");
    const QSizeF room = QSizeF(preview_->size() - QSize(24, 24)).expandedTo({50, 50}) * devicePixelRatioF();
    working_ = std::async(std::launch::async, [this, scenario, room, stop = stop_.get_token()] {
        const auto progress = [this](const Progress& now) {
            QMetaObject::invokeMethod(size_, [this, text = qt(now.text).section(", ", -1)] {
                size_->setText("Replaying, " + text);
            });
        };
        try {
            Preview made{maker_.sheet(scenario, {.progress = progress, .stop = stop}), {}, {}};
            const QSizeF inches = made.sheet->millimetres() / 25.4;
            made.image =
                made.sheet->image(std::min(room.width() / inches.width(), room.height() / inches.height()));
            return made;
        } catch (const std::exception& error) {
            return Preview{{}, {}, qt(explain(error))};
        }
    });
}

void Composer::finish_preview() {
    while (!is_up_to_date()) {
        if (working_.valid()) working_.wait();
        follow_preview();
    }
}

void Composer::accept() {
    if (layout_ != session_.scenario().figure) store(list_->currentRow());
    finish_preview();
    if (sheet_) on_export(*sheet_);
}

/// Return in a box applies its value, and no more.
void Composer::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) FormDialog::keyPressEvent(event);
}

void Composer::resizeEvent(QResizeEvent* event) {
    FormDialog::resizeEvent(event);
    is_outdated_ = true;
}

}  // namespace spinodal
