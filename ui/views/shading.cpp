#include "ui/views/shading.hpp"

#include "resources/embedded.hpp"

namespace spinodal {

void Shading::add_colours(const Look& look, const Caption& caption, const QColor& background,
                          bool smooths_edges) {
    const Range range = look.range(caption);
    constants +=
        std::string("const bool composite = ") + (look.is_composite(caption) ? "true;\n" : "false;\n");
    constants += std::string("const bool smooths_edges = ") + (smooths_edges ? "true;\n" : "false;\n");
    uniforms["low"] = floats({range.low});
    uniforms["scale"] = floats({range.width() > std::numeric_limits<float>::min() ? 1 / range.width() : 0});
    uniforms["background"] = floats(background);
}

std::string Shading::fragment_source() const {
    return "#version 150\n" + constants + embedded("resources/shaders/colours.frag") + embedded(shader);
}

}  // namespace spinodal
