#include "tests/compiler/host_calculus.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace spinodal {

HostCalculus::HostCalculus(const Grid& grid, const std::vector<double>& field) : grid_(grid), whole_(grid) {
    std::ranges::transform(field, std::back_inserter(inside_), [](double u) { return !std::isnan(u); });
    if (std::ranges::count(inside_, false) > 0) return;
    inside_.clear();
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::exchange(whole_.wall.at(axis), false)) continue;
        whole_.size.at(axis) *= 2;
        whole_.length.at(axis) *= 2;
    }
}

HostCalculus::Array HostCalculus::at_points(const Array& a) {
    return a.apply([](std::complex<double> value) -> std::complex<double> { return value.real(); });
}

HostCalculus::Array HostCalculus::extended(const std::vector<double>& cells) const {
    Array values(whole_.cells());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Size3 place{i % whole_.size[0], i / whole_.size[0] % whole_.size[1],
                          i / whole_.size[0] / whole_.size[1]};
        std::size_t cell = 0;
        for (int axis = 2; axis >= 0; --axis)
            cell = cell * grid_.size.at(axis) +
                   std::min(place.at(axis), 2 * grid_.size.at(axis) - 1 - place.at(axis));
        values[i] = std::isnan(cells[cell]) ? 0 : cells[cell];
    }
    return values;
}

std::vector<double> HostCalculus::cells(const Array& values) const {
    std::vector<double> found(grid_.cells());
    for (std::size_t i = 0; i < found.size(); ++i) {
        const std::size_t row = i / grid_.size[0];
        if (inside_.empty() || inside_[i])
            found[i] = values[(row / grid_.size[1] * whole_.size[1] + row % grid_.size[1]) * whole_.size[0] +
                              i % grid_.size[0]]
                           .real();
    }
    return found;
}

HostCalculus::Array HostCalculus::along(const Array& a, int axis, int order, double blur) const {
    const std::size_t n = whole_.size.at(axis);
    Array weights(order == 0 ? 1.0 / static_cast<double>(n) : 0, n);
    for (std::size_t m = 1; 2 * m <= n; ++m) {
        const double k = whole_.unit(axis) * static_cast<double>(m);
        for (std::size_t gap = 0; gap < n; ++gap) {
            const double phase =
                k * whole_.spacing(axis) * static_cast<double>(gap) + order * std::numbers::pi / 2;
            // The finest mode has no partner of the opposite k.
            weights[gap] += (2 * m < n ? 2 * std::cos(phase) : std::polar(1.0, phase)) * std::pow(k, order) *
                            std::exp(-blur * k * k) / static_cast<double>(n);
        }
    }
    const std::size_t stride = axis == 0 ? 1 : whole_.size[0] * (axis == 1 ? 1 : whole_.size[1]);
    Array result(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::size_t own = i / stride % n;
        for (std::size_t j = 0; j < n; ++j)
            result[i] += weights[(own + n - j) % n] * a[i + j * stride - own * stride];
    }
    return result;
}

HostCalculus::Array HostCalculus::derivative(const Array& a, int axis) const {
    return along(a, axis, 1, 0);
}

HostCalculus::Array HostCalculus::laplacian(const Array& a) const {
    if (!inside_.empty()) return diffusion(Array(1, a.size()), a);
    Array sum(a.size());
    for (int axis = 0; axis < grid_.axes; ++axis) sum += along(a, axis, 2, 0);
    return sum;
}

HostCalculus::Array HostCalculus::diffusion(const Array& m, const Array& a) const {
    if (!inside_.empty())
        return diffusion_in_mask(
            [&](std::size_t cell, std::size_t next) { return (m[cell] + m[next]) / 2.0; }, a);
    Array sum(a.size());
    for (int axis = 0; axis < grid_.axes; ++axis) sum += derivative(m * at_points(derivative(a, axis)), axis);
    return sum;
}

HostCalculus::Array HostCalculus::diffusion_in_mask(const OnFace& m, const Array& a) const {
    Array sum(a.size());
    for (int axis = 0; axis < grid_.axes; ++axis) {
        for (std::size_t cell = 0; cell < inside_.size(); ++cell) {
            const std::optional<std::size_t> next = grid_.neighbour(cell, axis);
            if (!next || !inside_[cell] || !inside_[*next]) continue;
            const std::complex<double> flux =
                m(cell, *next) * (a[*next] - a[cell]) / std::pow(grid_.spacing(axis), 2);
            sum[cell] += flux;
            sum[*next] -= flux;
        }
    }
    return sum;
}

HostCalculus::Array HostCalculus::blurred(Array a) const {
    for (int axis = 0; axis < grid_.axes; ++axis) a = along(a, axis, 0, 0.25);
    return a;
}

double HostCalculus::mean(const Array& a) const {
    const std::vector<double> own = cells(a);
    return std::accumulate(own.begin(), own.end(), 0.0) /
           static_cast<double>(inside_.empty() ? own.size() : std::ranges::count(inside_, true));
}

}  // namespace spinodal
