// The keys of figures and presentations, and of the tables in their lists.

#include <set>

#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

Key display_key(const char* path, Key::Slot slot, const char* label, const char* help, Bounds bounds = {}) {
    return {path, slot, Effect::none, label, help, bounds};
}

Key choice_key(const char* path, std::string& slot, const char* help, std::vector<std::string> choices) {
    return {.path = path, .slot = &slot, .effect = Effect::none, .help = help, .choices = std::move(choices)};
}

/// Its texts are always written as a list.
Key list_key(const char* path, std::vector<std::string>& slot, const char* help) {
    return {.path = path, .slot = &slot, .effect = Effect::none, .help = help, .formula = true};
}

}  // namespace

bool is_chart(const std::string& name) {
    static const std::set<std::string> names{"energy", "measures",  "steps",     "iterations", "probes",
                                             "length", "structure", "growth",    "phases",     "lengths",
                                             "slope",  "collapse",  "histogram", "droplets",   "profile"};
    return names.contains(name) || name.starts_with(diagram_prefix);
}

std::string panel_name(const std::string& quantity) {
    return is_chart(quantity) || quantity == "spectrum" || quantity == "difference" ? '(' + quantity + ')'
                                                                                    : quantity;
}

std::vector<std::string> colormap_names() {
    return {"viridis", "magma", "cividis", "blue-red", "grey"};
}

std::vector<Key> keys_of(Drawing& drawing) {
    return {
        display_key("show", &drawing.show, "Show",
                    "The field, the quantity or the chart. A quantity that has the name of a chart goes in "
                    "brackets, as in (slope)."),
        choice_key("colormap", drawing.colormap, "The colour map.", colormap_names()),
        display_key("range", &drawing.range, "Colours", "The values of the first and the last colour."),
        display_key("x", &drawing.x, "Across", "The ends of the horizontal axis."),
        display_key("y", &drawing.y, "Upright", "The ends of the vertical axis."),
        choice_key("x_scale", drawing.x_scale, "The horizontal scale of a chart.", {"linear", "log"}),
        choice_key("y_scale", drawing.y_scale, "Its vertical scale.", {"linear", "log"}),
        display_key("times", &drawing.times, "Times",
                    "Makes a picture into a strip of these times, and gives S(k) a curve for each.",
                    {.least = 0}),
        display_key("line", &drawing.line, "Line",
                    "The start and the end of a profile, as [x0, y0, x1, y1]."),
        display_key("blocky", &drawing.blocky, "Blocky",
                    "With true, each grid point is a block of one colour."),
        choice_key("plane", drawing.plane, "The axis that a slice of a 3D grid cuts.", {"x", "y", "z"}),
        display_key("through", &drawing.through, "Through",
                    "A point on that plane, as shares of the box's three sides.", {.least = 0, .most = 1}),
        display_key("camera", &drawing.camera, "Camera",
                    "The azimuth and the elevation of a 3D view in degrees, and perhaps its zoom."),
        display_key("clip", &drawing.clip, "Clip", "With true, what lies in front of the plane is cut away."),
        display_key("invert", &drawing.invert, "Invert", "With true, the matter lies below view.level.")};
}

std::vector<Key> keys_of(Suggestion& suggestion) {
    return {display_key("text", &suggestion.text, "Text", "What the step says."),
            list_key("set", suggestion.settings, "The keys that it sets, each as for --set."),
            display_key("reset", &suggestion.reset, "Reset", "With true, the run then starts again.")};
}

std::vector<Key> publishing_keys(Scenario& s) {
    FigureLayout& figure = s.figure;
    return {
        display_key(
            "figure.panels", &figure.panels, "Panels",
            R"(What the figure shows, in order, such as ["field", { show = "energy", x = [1, 100] }].)"),
        display_key("figure.columns", &figure.columns, "Columns",
                    "The panels in a row. Without it, they are about 60 mm wide.", {.least = 1, .most = 12}),
        display_key("figure.width", &figure.width, "Width", "The figure's width in mm. The default is 170.",
                    {.least = 20, .most = 2000}),
        display_key("figure.height", &figure.height, "Height",
                    "Its height in mm. Without one, it follows from the panels.",
                    {.least = 20, .most = 2000}),
        display_key("figure.dpi", &figure.dpi, "Resolution",
                    "The dots per inch of a PNG, and of the pictures in a PDF or an SVG. The default is 300.",
                    {.least = 30, .most = 2400}),
        display_key("figure.font_size", &figure.font_size, "Type size",
                    "The size of all text in points. The default is 8.", {.least = 3, .most = 72}),
        choice_key("figure.letters", figure.letters,
                   "How the panels are lettered. Without it, several panels get small letters.",
                   {"small", "capital", "none"}),
        display_key("figure.bare", &figure.bare, "Bare",
                    "With true, pictures have no axes, colour bar or time."),
        display_key("figure.no_scale_bar", &figure.no_scale_bar, "No scale bar",
                    "With true, pictures have no scale bar."),
        list_key("presentation.sliders", s.presented_sliders,
                 "The parameters whose sliders a presentation shows. Without a list, it shows all."),
        display_key(
            "presentation.steps", &s.suggestions, "Steps",
            R"(Things to try with a click, each as { text = "Make droplets", set = ["parameters.mean=0.4"], reset = true }.)")};
}

}  // namespace spinodal
