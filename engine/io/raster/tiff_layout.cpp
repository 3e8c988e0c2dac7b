#include "engine/io/raster/tiff_layout.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/text/json.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

std::string unit_named(std::string_view name) {
    static const Pattern micrometres(R"((?i)^(um|microns?|\\u00B5m|μm|\xb5m)$)");
    return micrometres.is_in(name) ? "µm" : first_characters(name, 100);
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

TiffLayout::Image of_imagej(std::string_view description, const TiffFile& file) {
    const auto entry = [&](const std::string& key) {
        return trimmed(Pattern("(?m)^" + key + "=(.*)$").group_in(description));
    };
    const auto count = [&](const char* key) { return std::max<std::size_t>(1, count_from(entry(key))); };
    TiffLayout::Image image{{{'C', count("channels")}, {'Z', count("slices")}, {'T', count("frames")}},
                            by_resolution(file)};
    if (const std::size_t all = count_from(entry("images"));
        all > 0 && image.pages() != static_cast<double>(all))
        image.axes = {{'Z', all}};
    if (const std::string_view unit = entry("unit"); !unit.empty() && !unit.starts_with("pixel")) {
        image.calibration = {pixel_size(file), unit_named(unit)};
        if (entry("zunit").empty() || entry("zunit") == unit)
            image.calibration.spacing.push_back(std::abs(number_from<double>(entry("spacing")).value_or(0)));
    }
    return image;
}

std::vector<TiffLayout::Image> of_ome(std::string_view description, const TiffFile& file) {
    pugi::xml_document xml;
    xml.load_buffer(description.data(), description.size());
    std::vector<TiffLayout::Image> images;
    for (const pugi::xpath_node& pixels : xml.select_nodes("/*/*/*[local-name() = 'Pixels']")) {
        const auto text = [&](const std::string& name, const char* usual = "") -> std::string_view {
            return pixels.node().attribute(name.c_str()).as_string(usual);
        };
        TiffLayout::Image& image = images.emplace_back();
        const std::string_view order = Pattern("^..(.{0,3})").group_in(text("DimensionOrder"));
        for (const char letter : order) {
            // The samples of a pixel count as channels there.
            const std::size_t count = count_from(text(std::string("Size") + letter)) /
                                      (letter == 'C' ? std::max<std::size_t>(1, file.samples()) : 1);
            image.axes.push_back({letter, std::max<std::size_t>(1, count)});
        }
        for (const char letter : {'X', 'Y', 'Z'}) {
            const std::string key = std::string("PhysicalSize") + letter;
            const std::string unit = unit_named(text(key + "Unit", "µm"));
            if (letter == 'X') image.calibration.unit = unit;
            if (unit != image.calibration.unit) break;
            image.calibration.spacing.push_back(number_from<double>(text(key)).value_or(0));
        }
    }
    return images;
}

/// The shape of the NumPy array. Without names for its axes, the one before the pages is z.
TiffLayout::Image of_tifffile(const Json& description, const TiffFile& file) {
    const Json& shape = description["shape"];
    const std::string letters = description.contains("axes") && description["axes"].is_string()
                                    ? lower_case(description["axes"].get<std::string>())
                                    : "";
    TiffLayout::Image image{{}, by_resolution(file)};
    double in_page = static_cast<double>(file.width() * file.height()) * static_cast<double>(file.samples());
    for (std::size_t i = shape.size(); i-- > 0;) {
        const std::size_t count = shape[i].is_number_unsigned() ? std::max<std::size_t>(1, shape[i]) : 1;
        if (in_page > 1) {
            in_page /= static_cast<double>(count);
        } else if (count > 1) {
            const char named = letters.size() == shape.size() ? letters[i] : 'q';
            const bool is_depth =
                named == 'z' || (image.axes.empty() && letters.find('z') == std::string::npos);
            image.axes.push_back({named == 'c' ? 'C' : named == 't' ? 'T' : is_depth ? 'Z' : 'Q', count});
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
    const std::string description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    const Json json = Json::parse(description, nullptr, false);
    if (description.starts_with("ImageJ=") || description.starts_with("SCIFIO=")) {
        images = {of_imagej(description, file)};
        may_lack_directories = true;
    } else if (Pattern(R"(<(\w+:)?OME\b)").is_in(description)) {
        images = of_ome(description, file);
    } else if (json.contains("shape") && json["shape"].is_array()) {
        images = {of_tifffile(json, file)};
        may_lack_directories = json.contains("truncated") && json["truncated"] == true;
    }
    if (!images.empty()) calibration = images.front().calibration;
}

}  // namespace spinodal
