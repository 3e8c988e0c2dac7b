#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spinodal {

struct Scenario;

/// 0xAARRGGBB.
using Rgb = std::uint32_t;

/// A picture that is ready to be saved.
struct Image {
    /// Of the figures that can be asked for.
    static constexpr int least_width = 100;
    static constexpr int most_width = 10'000;

    int width = 0;
    int height = 0;
    std::vector<Rgb> pixels;  ///< By rows, from the top.
    std::map<std::string, std::string> texts = {};
    double dots_per_inch = 0;  ///< 0 where it has no size on paper.
};

/// The picture with the scenario as its text of this name, which a PNG or an MP4 keeps; and with any time as
/// "Time".
inline constexpr const char* scenario_text_key = "Scenario";
Image labelled(Image image, const Scenario& scenario, std::optional<double> time = {});

/// With an alpha channel only where some pixel is not opaque.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace spinodal
