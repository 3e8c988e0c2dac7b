#include "ui/dialogs/import_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <cmath>

#include "engine/io/raster/filters.hpp"
#include "engine/io/raster/labels.hpp"
#include "engine/io/results/colormap.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/text/words.hpp"
#include "ui/dialogs/crop_view.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr double preview_side = 512;

QSize size_of(const Raster& raster) {
    return {static_cast<int>(raster.size[0]), static_cast<int>(raster.size[1])};
}

Raster shrunk(Raster plane, double factor) {
    const auto side = [&](int axis) {
        return static_cast<std::size_t>(std::ceil(static_cast<double>(plane.size.at(axis)) * factor));
    };
    const Raster::Size size{side(0), side(1), 1};
    return resized(std::move(plane), size);
}

double preview_factor(const Raster& plane) {
    return std::min(1.0, preview_side / static_cast<double>(std::max(plane.size[0], plane.size[1])));
}

std::size_t nearest_fast_size(std::size_t points) {
    for (std::size_t distance = 0;; ++distance) {
        if (transforms_fast(points + distance)) return points + distance;
        if (transforms_fast(points - distance)) return points - distance;
    }
}

/// How many of the second unit make one of the first, where both are known or the first has no name.
std::optional<double> conversion(const std::string& from, const std::string& to) {
    static const std::map<std::string, int> exponents{{"m", 0},   {"cm", -2}, {"mm", -3},
                                                      {"µm", -6}, {"μm", -6}, {"um", -6},
                                                      {"nm", -9}, {"Å", -10}, {"pm", -12}};
    if (from.empty() || from == to) return 1;
    if (!exponents.contains(from) || !exponents.contains(to)) return std::nullopt;
    return std::pow(10, exponents.at(from) - exponents.at(to));
}

QImage coloured(const Raster& plane, const std::string& colormap) {
    const auto [low, high] = plane.extremes();
    return qt_image(colour({size_of(plane).width(), size_of(plane).height(), plane.values}, palette(colormap),
                           {low, high}));
}

}  // namespace

ImportDialog::ImportDialog(Source file, Raster raster, Scenario scenario, Range phases, QWidget* parent)
    : FormDialog(parent, "Start from " + QFileInfo(qt(file.file)).fileName()),
      base_(std::move(scenario)),
      file_(std::move(file)),
      raster_(std::move(raster)),
      extremes_{raster_.extremes()[0], raster_.extremes()[1]},
      original_(described(new CropView, "import_original", "The file. Drag a rectangle to crop it.")),
      preview_(described(new CropView, "import_preview", "The initial field.")),
      outcome_(plain_label()) {
    setObjectName("import_dialog");
    add_crop_row();
    add_value_rows(phases);
    add_grid_rows();
    add_wide(side_by_side({original_, preview_}, false), 1);
    outcome_->setObjectName("import_outcome");
    outcome_->setWordWrap(true);
    add_wide(outcome_);
    for (const QLineEdit* box : {blur_, threshold_, labels_, dark_, light_, pixel_})
        connect(box, &QLineEdit::textChanged, this, &ImportDialog::follow_controls);
    for (const QSpinBox* box : findChildren<QSpinBox*>())
        connect(box, &QSpinBox::valueChanged, this, &ImportDialog::follow_controls);
    connect(mapping_, &QComboBox::currentIndexChanged, this, &ImportDialog::follow_controls);
    follow_controls();
}

void ImportDialog::add_crop_row() {
    const int axes = std::max(2, raster_.axes);
    QWidget* row = add("Crop", side_by_side({}, false));
    for (int i = 0; i < 2 * axes; ++i) {
        const int all = static_cast<int>(raster_.size.at(i % axes));
        auto* box = crop_.emplace_back(
            described(new QSpinBox, "", "The part to take, in the file's pixels from its top left corner."));
        box->setPrefix((i < axes ? QStringList{"x ", "y ", "z "}
                                 : QStringList{"width ", "height ", "depth "})[i % axes]);
        box->setObjectName("crop_" + box->prefix().trimmed());
        box->setRange(i < axes ? 0 : 1, i < axes ? all - 1 : all);
        box->setValue(i < axes ? 0 : all);
        row->layout()->addWidget(box);
    }
    original_->on_chosen([this, axes](QRect chosen) {
        for (const auto& [place, value] : {std::pair(0, chosen.x()),
                                           {1, chosen.y()},
                                           {axes, chosen.width()},
                                           {axes + 1, chosen.height()}}) {
            const QSignalBlocker quiet(crop_[place]);
            crop_[place]->setValue(value);
        }
        follow_controls();
    });
    if (raster_.axes < 3) return;
    page_ = add("Preview at z",
                described(new QSlider(Qt::Horizontal), "import_page", "The plane of the stack to look at."));
    page_->setMaximum(static_cast<int>(raster_.size[2]) - 1);
    page_->setValue(page_->maximum() / 2);
    connect(page_, &QSlider::valueChanged, this, &ImportDialog::follow_controls);
}

void ImportDialog::add_value_rows(Range phases) {
    blur_ = add_line("Blur", "import_blur",
                     "The width of a Gaussian, in pixels, which calms the noise of a micrograph.", "none");
    mapping_ = described(new QComboBox, "import_mapping", "How the file's values become those of the field.");
    mapping_->addItems({"Stretch darkest to lightest", "Threshold", "Map black to white", "Keep the values",
                        "One phase, by its label"});
    mapping_->setCurrentIndex(raster_.is_grey ? stretch : unchanged);
    threshold_ = described(
        new QLineEdit, "import_threshold",
        "Between dark and light. Grey runs from 0 to 1. Without one, it lies midway between the phases.");
    threshold_->setAccessibleName("Threshold");
    threshold_->setPlaceholderText("automatic threshold");
    labels_ = described(new QLineEdit, "import_labels",
                        "The values of a segmented scan that become light. All others become dark.");
    labels_->setAccessibleName("Labels");
    labels_->setPlaceholderText("of " + qt(labels_text(raster_)));
    add("Values", side_by_side({mapping_, threshold_, labels_}));
    dark_ = add_line("Dark becomes", "import_dark", "The field's value where the file is dark.", "0");
    light_ = add_line("Light becomes", "import_light", "The field's value where the file is light.", "1");
    dark_->setText(QString::number(phases.low, 'g', 4));
    light_->setText(QString::number(phases.high, 'g', 4));
}

void ImportDialog::add_grid_rows() {
    points_ =
        add_count("Points along x", "import_points",
                  "The picture is scaled to this. The other axes get the nearest sizes that transform fast.",
                  0, 0, 1 << 20);
    points_->setSpecialValueText("one for each pixel");
    pixel_ = add_line(with_unit("Size of a pixel", base_.units.length), "import_pixel",
                      "The length of one of the file's pixels, which sets the box.",
                      "so that the grid keeps its spacing");
    const Calibration& own = raster_.calibration;
    if (!own.spacing.empty()) {
        own_pixel_ = add(
            "",
            described(
                new QCheckBox("As the file says: " + qt(own.text()).replace('&', "&&")), "import_own_pixel",
                "Take the size of a pixel from the file. The model's κ must then be in the same units."));
        own_pixel_->setChecked(true);
        connect(own_pixel_, &QCheckBox::toggled, this, &ImportDialog::follow_controls);
    }
    walls_ = add("", described(new QCheckBox("No-flux walls"), "import_walls",
                               "A picture seldom repeats at its edges, as a periodic box does."));
    walls_->setChecked(own.is_of_grid ? own.wall != std::array<bool, 3>{}
                                      : raster_.is_grey || base_.has_wall(0));
}

void ImportDialog::start_from(const Source& earlier) {
    const auto text = [](double value) { return QString::number(value, 'g', 12); };
    const std::size_t axes = crop_.size() / 2;
    const std::size_t given = earlier.crop.size() / 2;
    for (std::size_t axis = 0; axis < std::min(given, axes); ++axis) {
        crop_[axis]->setValue(static_cast<int>(earlier.crop[axis]));
        crop_[axes + axis]->setValue(static_cast<int>(earlier.crop[given + axis]));
    }
    if (earlier.blur > 0) blur_->setText(text(earlier.blur));
    if (earlier.threshold) threshold_->setText(text(*earlier.threshold));
    const bool is_full_scale =
        raster_.is_grey ? earlier.levels.empty() : earlier.levels == std::vector<double>{0, 1};
    QStringList labels;
    std::ranges::transform(earlier.labels, std::back_inserter(labels), text);
    labels_->setText(labels.join(", "));
    mapping_->setCurrentIndex(!labels.empty()                                   ? by_label
                              : earlier.has_threshold()                         ? threshold
                              : earlier.range.empty() && earlier.levels.empty() ? unchanged
                              : is_full_scale                                   ? full_scale
                                                                                : stretch);
    if (mapping_->currentIndex() != unchanged) {
        dark_->setText(text(earlier.range.empty() ? 0 : earlier.range[0]));
        light_->setText(text(earlier.range.empty() ? 1 : earlier.range[1]));
    }
    if (base_.size[0] != crop_[axes]->value()) points_->setValue(static_cast<int>(base_.size[0]));
    const double pixel = base_.length[0] / crop_[axes]->value();
    if (own_pixel_ != nullptr) own_pixel_->setChecked(std::abs(pixel_along(0, 1) / pixel - 1) < 1e-9);
    pixel_->setText(text(pixel));
    walls_->setChecked(grid_of(base_).has_walls());
    follow_controls();
}

Source ImportDialog::chosen_source() const {
    Source source = file_;
    const std::size_t axes = crop_.size() / 2;
    for (const QSpinBox* box : crop_) source.crop.push_back(box->value());
    bool whole = true;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto all = static_cast<std::int64_t>(raster_.size.at(axis));
        source.crop[axes + axis] = std::min(source.crop[axes + axis], all - source.crop[axis]);
        whole &= source.crop[axes + axis] == all;
    }
    if (whole) source.crop.clear();
    source.blur = std::clamp(number_in(*blur_).value_or(0), 0.0, 100.0);
    const int mapping = mapping_->currentIndex();
    if (mapping != unchanged) source.range = {number_in(*dark_).value_or(0), number_in(*light_).value_or(1)};
    if (mapping == threshold) source.threshold = number_in(*threshold_);
    source.finds_threshold = mapping == threshold && !source.threshold;
    if (mapping == full_scale && !raster_.is_grey) source.levels = {0, 1};
    if (mapping == by_label) {
        for (const QString& word : labels_->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
            const std::optional<double> label = number_from<double>(word.toStdString());
            if (!label) throw InputError("A label is a number, such as 2.");
            source.labels.push_back(*label);
        }
        if (source.labels.empty())
            throw InputError("Type the label of the phase. The file has " + labels_text(raster_) + '.');
        require_labels(raster_, source.labels);
    }
    if (mapping == stretch) {
        const std::array levels =
            whole ? std::array{extremes_.low, extremes_.high} : cropped(raster_, source.crop).extremes();
        source.levels.assign(levels.begin(), levels.end());
    }
    return source;
}

Scenario ImportDialog::chosen_scenario() const {
    Scenario scenario = base_;
    const Source& source = scenario.table_for(scenario.field_names()[scenario.shown_index()]).initial =
        chosen_source();
    const auto pixels = [&](int axis) {
        return source.crop.empty() ? static_cast<double>(raster_.size.at(axis))
                                   : static_cast<double>(source.crop[crop_.size() / 2 + axis]);
    };
    const double scale = points_->value() == 0 ? 1 : points_->value() / pixels(0);
    if (!pixel_->isEnabled() && !conversion(raster_.calibration.unit, base_.units.length))
        scenario.units.length = raster_.calibration.unit;
    scenario.size.clear();
    scenario.length.clear();
    for (int axis = 0; axis < raster_.axes; ++axis) {
        const std::size_t points = std::max<std::int64_t>(1, std::llround(scale * pixels(axis)));
        scenario.size.push_back(
            static_cast<std::int64_t>(axis > 0 && scale != 1 ? nearest_fast_size(points) : points));
        scenario.length.push_back(pixel_along(axis, scale) * pixels(axis));
    }
    if (scenario.length != base_.length) scenario.probes.clear();
    scenario.origin.resize(raster_.axes);
    scenario.boundary = {walls_->isChecked() ? "no-flux" : "periodic"};
    if (const std::array wall = raster_.calibration.wall;
        walls_->isChecked() && wall != std::array<bool, 3>{}) {
        scenario.boundary.clear();
        for (int axis = 0; axis < raster_.axes; ++axis)
            scenario.boundary.emplace_back(wall.at(axis) ? "no-flux" : "periodic");
    }
    complete(scenario);
    return scenario;
}

double ImportDialog::pixel_along(int axis, double scale) const {
    if (const Calibration& own = raster_.calibration; !pixel_->isEnabled()) {
        return own.spacing[axis < std::ssize(own.spacing) ? axis : 0] *
               conversion(own.unit, base_.units.length).value_or(1);
    }
    const double pixel = number_in(*pixel_).value_or(scale * grid_of(base_).spacing(0));
    if (pixel <= 0) throw InputError("The size of a pixel must be more than 0.");
    return pixel;
}

void ImportDialog::follow_controls() {
    pixel_->setEnabled(own_pixel_ == nullptr || !own_pixel_->isChecked());
    threshold_->setEnabled(mapping_->currentIndex() == threshold);
    threshold_->setVisible(mapping_->currentIndex() != by_label);
    labels_->setVisible(mapping_->currentIndex() == by_label);
    for (QLineEdit* end : {dark_, light_}) end->setEnabled(mapping_->currentIndex() != unchanged);
    try {
        result_ = chosen_scenario();
        show_previews(result_.run_fields()[result_.shown_index()].table->initial);
        show_error({});
    } catch (const InputError& error) {
        show_error(error.what());
    }
}

/// Of one plane, at no more than the screen's resolution.
void ImportDialog::show_previews(Source source) {
    const std::int64_t z = page_ != nullptr ? page_->value() : 0;
    const QSize whole = size_of(raster_);
    const std::size_t axes = crop_.size() / 2;
    const std::vector<std::int64_t> crop = std::exchange(source.crop, {});
    const QRect chosen = crop.empty() ? QRect({}, whole)
                                      : QRect(static_cast<int>(crop[0]), static_cast<int>(crop[1]),
                                              static_cast<int>(crop[axes]), static_cast<int>(crop[axes + 1]));
    const auto plane = [&](QRect part) {
        return cropped(raster_,
                       std::array<std::int64_t, 6>{part.x(), part.y(), z, part.width(), part.height(), 1});
    };

    original_->show_picture(coloured(shrunk(plane({{}, whole}), preview_factor(raster_)), "grey"), whole,
                            chosen);
    Raster part = plane(chosen);
    if (!source.labels.empty()) part = phase_of(std::move(part), std::exchange(source.labels, {}));
    const double factor = preview_factor(part);
    source.blur *= factor;
    part = source.prepare(shrunk(std::move(part), factor));
    const double mean =
        std::accumulate(part.values.begin(), part.values.end(), 0.0) / static_cast<double>(part.count());
    const QString warning = part.warning.empty() ? "" : " The file " + qt(part.warning);
    const double coarser = static_cast<double>(result_.size[0]) / static_cast<double>(part.size[0]);
    preview_->show_picture(coloured(shrunk(std::move(part), std::min(1.0, coarser)), base_.colormap),
                           chosen.size());
    const Grid grid = grid_of(result_);
    outcome_->setText(QString("%1 points, %2 apart. The mean of the preview is %3.")
                          .arg(qt(grid.size_text()),
                               number_text(grid.spacing(0), 4) + after_number(result_.units.length),
                               number_text(mean, 3)) +
                      warning);
}

void ImportDialog::accept() {
    try {
        result_ = chosen_scenario();
        FormDialog::accept();
    } catch (const InputError& error) {
        show_error(error.what());
    }
}

}  // namespace spinodal
