#include <QTemporaryFile>
#include <cmath>

#include "engine/io/results/overlay.hpp"
#include "tests/fuzz/target.hpp"

void spinodal::fuzz(const std::string& input) {
    QTemporaryFile file;
    expect(file.open() && file.write(input.data(), std::ssize(input)) >= 0 && file.flush(),
           "there is a file");
    for (const Overlay& overlay : read_overlays(file.filesystemFileName(), {})) {
        expect(!overlay.energy.times.empty() && std::ranges::is_sorted(overlay.energy.times),
               "a curve goes forward");
        for (const auto& numbers : {overlay.energy.times, overlay.energy.values})
            expect(std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }),
                   "a curve is finite");
    }
}
