#include "engine/raster/tiff_layout.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

std::string unit_named(const QString& name) {
    static const QStringList micrometres{"um", "micron", "microns", "\\u00B5m", "μm", "\ufffdm"};
    return micrometres.contains(name, Qt::CaseInsensitive) ? "µm" : name.toStdString();
}

/// In the unit that the resolution counts pixels to.
std::vector<double> pixel_size(const TiffFile& file, double unit = 1) {
    const auto across = file.tag<float>(TIFFTAG_XRESOLUTION);
    return {unit / across, unit / file.tag<float>(TIFFTAG_YRESOLUTION, across)};
}

/// The resolutions that programs give every picture, for screens and printers, say nothing about a sample.
Calibration by_resolution(const TiffFile& file) {
    const int unit = file.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const double per_inch = file.tag<float>(TIFFTAG_XRESOLUTION) * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
    const std::array usual{0, 1, 72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 600, 1200};
    if (unit == RESUNIT_NONE ||
        std::ranges::any_of(usual, [&](int dpi) { return std::abs(per_inch - dpi) < 0.05; }))
        return {};
    return {pixel_size(file, unit == RESUNIT_CENTIMETER ? 10'000 : 25'400), "µm"};
}

TiffLayout::Image of_imagej(const QString& description, const TiffFile& file) {
    const auto entry = [&](const QString& key) {
        return QRegularExpression('^' + key + "=(.*)$", QRegularExpression::MultilineOption)
            .match(description)
            .captured(1)
            .trimmed();
    };
    const auto count = [&](const char* key) { return std::max<std::size_t>(1, entry(key).toUInt()); };
    TiffLayout::Image image{{{'C', count("channels")}, {'Z', count("slices")}, {'T', count("frames")}},
                            by_resolution(file)};
    if (entry("images").toUInt() > 0 && image.pages() != entry("images").toUInt())
        image.axes = {{'Z', count("images")}};
    if (const QString unit = entry("unit"); !unit.isEmpty() && !unit.startsWith("pixel")) {
        image.calibration = {pixel_size(file), unit_named(unit)};
        if (entry("zunit").isEmpty() || entry("zunit") == unit)
            image.calibration.spacing.push_back(std::abs(entry("spacing").toDouble()));
    }
    return image;
}

std::vector<TiffLayout::Image> of_ome(const QString& description, const TiffFile& file) {
    std::vector<TiffLayout::Image> images;
    for (QXmlStreamReader xml(description); !xml.atEnd();) {
        if (xml.readNext() != QXmlStreamReader::StartElement || xml.name() != u"Pixels") continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        TiffLayout::Image& image = images.emplace_back();
        for (const QChar letter : attributes.value("DimensionOrder").toString().mid(2, 3)) {
            // The samples of a pixel count as channels there.
            const std::size_t count = attributes.value(QString("Size") + letter).toUInt() /
                                      (letter == 'C' ? std::max<std::size_t>(1, file.samples()) : 1);
            image.axes.push_back({letter.toLatin1(), std::max<std::size_t>(1, count)});
        }
        for (const QChar letter : QString("XYZ")) {
            const QString key = QString("PhysicalSize") + letter;
            const std::string unit = attributes.hasAttribute(key + "Unit")
                                         ? unit_named(attributes.value(key + "Unit").toString())
                                         : "µm";
            if (letter == 'X') image.calibration.unit = unit;
            if (unit != image.calibration.unit) break;
            image.calibration.spacing.push_back(attributes.value(key).toDouble());
        }
    }
    return images;
}

/// The shape of the NumPy array. Without names for its axes, the one before the pages is z.
TiffLayout::Image of_tifffile(const QJsonObject& description, const TiffFile& file) {
    const QJsonArray shape = description["shape"].toArray();
    const QString letters = description["axes"].toString().toUpper();
    TiffLayout::Image image{{}, by_resolution(file)};
    double in_page = static_cast<double>(file.width() * file.height()) * static_cast<double>(file.samples());
    for (qsizetype i = shape.size() - 1; i >= 0; --i) {
        const int count = std::max(1, shape[i].toInt());
        if (in_page > 1) {
            in_page /= count;
        } else if (count > 1) {
            const char named = letters.size() == shape.size() ? letters[i].toLatin1() : 'Q';
            const bool is_plain = named != 'C' && named != 'T' && !letters.contains('Z');
            image.axes.push_back(
                {is_plain && image.axes.empty() ? 'Z' : named, static_cast<std::size_t>(count)});
        }
    }
    return image;
}

}  // namespace

double TiffLayout::Image::pages() const {
    double product = 1;
    for (const Axis& axis : axes) product *= static_cast<double>(axis.count);
    return product;
}

TiffLayout::TiffLayout(const TiffFile& file) : calibration(by_resolution(file)) {
    const QString description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    const QJsonObject json = QJsonDocument::fromJson(description.toUtf8()).object();
    if (description.startsWith("ImageJ=") || description.startsWith("SCIFIO=")) {
        images = {of_imagej(description, file)};
        may_lack_directories = true;
    } else if (description.contains(QRegularExpression(R"(<(\w+:)?OME\b)"))) {
        images = of_ome(description, file);
    } else if (json.contains("shape")) {
        images = {of_tifffile(json, file)};
        may_lack_directories = json["truncated"].toBool();
    }
    if (!images.empty()) calibration = images.front().calibration;
}

}  // namespace spinodal
