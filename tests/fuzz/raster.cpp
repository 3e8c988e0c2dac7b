// Every format of a picture or an array. Qt's own decoders are not instrumented.

#include "engine/io/raster/filters.hpp"
#include "engine/io/raster/threshold.hpp"
#include "tests/fuzz/target.hpp"

void spinodal::fuzz(const std::string& input) {
    const Raster raster = decode_raster(input, {.field = "1"});
    expect(raster.values.size() == raster.count(), "a raster has a value for each point");
    if (raster.count() > 10'000) return;
    two_phase_threshold(raster.values);
    expect(resized(blurred(raster, 1), {5, 4, 3}).values.size() == 60, "a raster takes any size");
}
