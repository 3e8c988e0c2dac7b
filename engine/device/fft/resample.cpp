#include "engine/device/fft/resample.hpp"

#include <complex>

namespace spinodal {
namespace {

/// Along one axis, mode `to` of the new grid takes this share of mode `from` of the old.
struct Link {
    std::size_t from;
    std::size_t to;
    double share;
};

std::vector<Link> links(std::size_t from_size, std::size_t to_size, bool wall) {
    const std::size_t highest = wall ? 0 : std::min(from_size, to_size) / 2;
    std::vector<Link> found{{0, 0, 1}};
    for (std::size_t m = 1; wall && m < std::min(from_size, to_size); ++m) found.push_back({m, m, 1});
    for (std::size_t m = 1; m <= highest; ++m) {
        const double share = 2 * m == from_size ? 0.5 : 1;
        found.push_back({m, m, share});
        found.push_back({from_size - m, to_size - m, share});
    }
    return found;
}

std::complex<double> coefficient(const std::vector<double>& spectrum, const Layout& layout,
                                 const std::array<bool, 3>& wall, Size3 mode) {
    const bool mirrored = mode[0] >= layout.modes_x;
    for (int axis = 0; mirrored && axis < 3; ++axis) {
        if (!wall.at(axis)) mode.at(axis) = (layout.size.at(axis) - mode.at(axis)) % layout.size.at(axis);
    }
    const std::size_t at = 2 * layout.index(mode);
    return {spectrum[at], mirrored ? -spectrum[at + 1] : spectrum[at + 1]};
}

std::vector<double> reordered(const std::vector<double>& spectrum, const Layout& from, const Layout& to) {
    std::vector<double> result(spectrum.size());
    for (std::size_t z = 0; z < to.size[2]; ++z) {
        for (std::size_t y = 0; y < to.size[1]; ++y) {
            for (std::size_t x = 0; x < to.modes_x; ++x)
                std::copy_n(&spectrum[2 * from.index({x, y, z})], 2, &result[2 * to.index({x, y, z})]);
        }
    }
    return result;
}

}  // namespace

std::vector<double> resample(const std::vector<double>& spectrum, const Layout& from, const Layout& to,
                             const std::array<bool, 3>& wall) {
    if (from.size == to.size && from.modes_x == to.modes_x) return reordered(spectrum, from, to);
    std::vector<Link> along_x = links(from.size[0], to.size[0], wall[0]);
    std::erase_if(along_x, [&](const Link& link) { return link.to >= to.modes_x; });
    const std::vector<Link> along_y = links(from.size[1], to.size[1], wall[1]);

    std::vector<double> result(2 * to.modes());
    for (const Link& z : links(from.size[2], to.size[2], wall[2])) {
        for (const Link& y : along_y) {
            for (const Link& x : along_x) {
                const auto value =
                    x.share * y.share * z.share * coefficient(spectrum, from, wall, {x.from, y.from, z.from});
                const std::size_t at = 2 * to.index({x.to, y.to, z.to});
                result[at] += value.real();
                result[at + 1] += value.imag();
            }
        }
    }
    return result;
}

std::vector<double> resample_cells(const std::vector<double>& field, const Grid& from, Grid to,
                                   double filler) {
    to.origin = from.origin;
    to.length = from.length;
    std::vector<double> result(to.cells());
    for (std::size_t cell = 0; cell < result.size(); ++cell) {
        std::size_t nearest = 0;
        for (int axis = 2; axis >= 0; --axis)
            nearest = nearest * from.size.at(axis) + from.nearest_point(axis, to.position(cell).at(axis));
        result[cell] = std::isnan(field[nearest]) ? filler : field[nearest];
    }
    return result;
}

}  // namespace spinodal
