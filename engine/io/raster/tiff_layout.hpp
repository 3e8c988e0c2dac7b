#pragma once

#include "engine/io/raster/raster.hpp"
#include "engine/io/raster/tiff_file.hpp"

namespace spinodal {

/// What the pages of a TIFF file stand for, as ImageJ, OME or tifffile describe it on the first.
struct TiffLayout {
    struct Axis {
        char letter;  ///< Z, C for channels, T for times, or any other.
        std::size_t count;
    };
    struct Image {
        std::vector<Axis> axes;  ///< The fastest first.
        Calibration calibration;

        double pages() const;
    };

    /// From the page that the file is at.
    explicit TiffLayout(const TiffFile& file);

    std::vector<Image> images;  ///< None where there is no description.
    Calibration calibration;    ///< By the tags for the resolution.
    /// Whether a single directory may stand for all pages, as in ImageJ's stacks of over 4 GB.
    bool may_lack_directories = false;
};

}  // namespace spinodal
