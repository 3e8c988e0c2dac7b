#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spinodal {

/// How one quantity or chart is drawn: an entry of view.looks, or a panel of a figure. What is empty is
/// chosen automatically.
struct Drawing {
    std::string show = {};
    std::string colormap = {};
    std::vector<double> range = {};
    /// The ends of the axes, across and upright.
    std::vector<double> x = {};
    std::vector<double> y = {};
    std::string x_scale = {};
    std::string y_scale = {};
    std::vector<double> times = {};
    std::vector<double> line = {};
    bool blocky = false;

    /// For a 3D grid.
    std::string plane = {};
    std::vector<double> through = {};
    std::vector<double> camera = {};
    bool clip = false;
    bool invert = false;

    bool operator==(const Drawing&) const = default;
};

/// With a parameter's name, this names its phase diagram.
inline constexpr std::string_view diagram_prefix = "diagram of ";
/// Whether a panel of that name is a chart.
bool is_chart(const std::string& name);
/// What a panel calls a field or a quantity: its name, in brackets where a chart or another picture has that.
std::string panel_name(const std::string& quantity);

/// The [figure] table.
struct FigureLayout {
    static constexpr double default_width = 170;
    static constexpr double default_dpi = 300;
    static constexpr double default_font_size = 8;

    std::vector<Drawing> panels = {};
    std::optional<double> columns = {};
    std::optional<double> width = {};  ///< In mm, as the height is.
    std::optional<double> height = {};
    std::optional<double> dpi = {};
    std::optional<double> font_size = {};  ///< In points.
    std::string letters = {};
    bool bare = false;
    bool no_scale_bar = false;

    bool operator==(const FigureLayout&) const = default;
};

/// A step of a presentation, which a click carries out.
struct Suggestion {
    std::string text;
    std::vector<std::string> settings;  ///< Each reads KEY=VALUE.
    bool reset = false;

    bool operator==(const Suggestion&) const = default;
};

}  // namespace spinodal
