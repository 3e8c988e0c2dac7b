// NPY and grey TIFF. Qt decodes the other pictures.

#include "engine/raster/decoders.hpp"
#include "engine/raster/filters.hpp"
#include "tests/fuzz/target.hpp"

void spinodal::fuzz(const std::string& input) {
    const std::optional<Raster> raster =
        input.starts_with("\x93NUMPY") ? decode_npy(input) : decode_grey_tiff(input);
    if (!raster) return;
    expect(raster->values.size() == raster->count(), "a raster has a value for each point");
    if (raster->count() > 10'000) return;
    two_phase_threshold(raster->values);
    expect(resized(blurred(*raster, 1), {5, 4, 3}).values.size() == 60, "a raster takes any size");
}
