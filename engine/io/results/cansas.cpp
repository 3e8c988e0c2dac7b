#include "engine/io/results/cansas.hpp"

#include <fmt/format.h>

#include <cmath>
#include <pugixml.hpp>

#include "engine/io/hdf5/library.hpp"
#include "engine/io/table/cells.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

/// Without the prefix of its namespace.
bool has_name(pugi::xml_node node, std::string_view name) {
    const std::string_view whole = node.name();
    return whole.substr(whole.find(':') + 1) == name;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return has_name(child, name); });
}

double number_in(pugi::xml_node element) {
    const std::string_view text = trimmed(element.child_value());
    if (is_blank(text)) return NAN;
    if (const std::optional<double> number = number_from<double>(text)) return *number;
    throw InputError(
        fmt::format("its {} \"{}\" is not a number", element.name(), first_characters(text, 100)));
}

std::vector<StoredCurve> curves_of_xml(std::string_view contents) {
    const std::string text = decoded_text(contents);
    pugi::xml_document xml;
    if (const pugi::xml_parse_result result =
            xml.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        !result)
        throw InputError(fmt::format("its XML is damaged or cut short ({})", result.description()));
    std::vector<StoredCurve> curves;
    for (const pugi::xpath_node& data : xml.select_nodes("/*/*/*[local-name() = 'SASdata']")) {
        StoredCurve curve;
        for (const pugi::xml_node point : data.node().children()) {
            if (!has_name(point, "Idata")) continue;
            if (!child_named(point, "Qx").empty())
                throw InputError("it holds a 2D pattern. Average it to I(q)");
            const pugi::xml_node q = child_named(point, "Q");
            const std::string unit = q.attribute("unit").value();
            if (curve.q_label.empty()) curve.q_label = unit;
            if (!unit.empty() && unit != curve.q_label) throw InputError("its Q has several units");
            curve.q.push_back(number_in(q));
            curve.intensities.push_back(number_in(child_named(point, "I")));
            curve.errors.push_back(number_in(child_named(point, "Idev")));
        }
        if (!curve.q.empty()) curves.push_back(std::move(curve));
    }
    return curves;
}

/// The first of those attributes that is one text, or else `usual`.
std::string text_attribute(const H5::H5Object& object, std::initializer_list<const char*> names,
                           std::string usual) {
    for (const char* name : names) {
        if (!object.attrExists(name)) continue;
        const H5::Attribute attribute = object.openAttribute(name);
        if (attribute.getTypeClass() != H5T_STRING || attribute.getSpace().getSimpleExtentNpoints() != 1)
            continue;
        attribute.read(attribute.getStrType(), usual);
        return std::string(trimmed(usual));
    }
    return usual;
}

/// A dataset that runs along one axis.
std::vector<double> line_of(const H5::DataSet& set) {
    const H5::DataSpace space = set.getSpace();
    std::vector<hsize_t> shape(space.getSimpleExtentNdims());
    space.getSimpleExtentDims(shape.data());
    std::erase(shape, 1);
    if (shape.size() > 1)
        throw InputError(set.getObjName() + " holds a 2D pattern or a series. Save one curve I(q)");
    constexpr hssize_t most_points = 10'000'000;
    if (space.getSimpleExtentNpoints() > most_points)
        throw InputError(fmt::format("{} has over {} points", set.getObjName(), most_points));
    std::vector<double> values(space.getSimpleExtentNpoints());
    if (!values.empty()) set.read(values.data(), H5::PredType::NATIVE_DOUBLE);
    return values;
}

StoredCurve curve_of_group(const H5::Group& group) {
    const H5::DataSet intensity = group.openDataSet("I");
    StoredCurve curve;
    curve.intensities = line_of(intensity);
    // It is empty where the group has no such dataset.
    const auto beside = [&](const std::string& name) {
        if (name.empty() || !group.nameExists(name)) return std::vector<double>();
        std::vector<double> values = line_of(group.openDataSet(name));
        if (values.size() != curve.intensities.size())
            throw InputError(fmt::format("its {} has {} values, but its I has {}", name, values.size(),
                                         curve.intensities.size()));
        return values;
    };
    curve.q = beside("Q");
    if (curve.q.empty()) return {};
    curve.q_label = text_attribute(group.openDataSet("Q"), {"units", "unit"}, "");
    curve.errors =
        beside(text_attribute(intensity, {"uncertainties", "uncertainty"},
                              text_attribute(group, {"I_uncertainties", "I_uncertainty"}, "Idev")));
    const std::vector<double> mask = beside(text_attribute(group, {"mask"}, "Mask"));
    for (std::size_t i = 0; i < mask.size(); ++i) {
        if (mask[i] != 0) curve.intensities[i] = NAN;
    }
    return curve;
}

/// The standard fixes the names I and Q, while the attributes that mark their group differ between its
/// versions.
std::vector<StoredCurve> curves_of_hdf5(std::string_view contents) {
    std::vector<StoredCurve> curves;
    with_hdf5_image(contents, [&](const H5::H5File& file) {
        for_each_dataset(file, [&](const std::string& name, const H5::DataSet&) {
            if (name != "I" && !name.ends_with("/I")) return;
            StoredCurve curve = curve_of_group(file.openGroup('/' + name.substr(0, name.size() - 1)));
            if (!curve.q.empty()) curves.push_back(std::move(curve));
        });
    });
    return curves;
}

}  // namespace

bool is_cansas(std::string_view contents) {
    static const Pattern root(R"((?s)^\s*(?=<).*<(\w+:)?SASroot\b)");
    return has_hdf5_signature(contents) || root.is_in(decoded_text(contents.substr(0, 1 << 16)));
}

std::vector<StoredCurve> cansas_curves(const std::filesystem::path& path, std::string_view contents) {
    try {
        std::vector<StoredCurve> curves =
            has_hdf5_signature(contents) ? curves_of_hdf5(contents) : curves_of_xml(contents);
        if (curves.empty()) throw InputError("it holds no SASdata with Q and I, as a canSAS file does");
        return curves;
    } catch (const InputError& error) {
        throw InputError(fmt::format("Cannot read {}: {}.", path.string(), error.what()));
    }
}

}  // namespace spinodal
