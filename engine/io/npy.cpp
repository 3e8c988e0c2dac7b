#include "engine/io/npy.hpp"

#include <fmt/core.h>

#include <QIODevice>
#include <bit>

#include "engine/io/files.hpp"

namespace spinodal {
namespace {

std::string header(const Grid& grid, Precision precision) {
    std::string shape;
    for (int axis = grid.axes - 1; axis >= 0; --axis) shape += fmt::format("{}, ", grid.size.at(axis));
    const std::string description =
        fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', real_bytes(precision), shape);
    // Ten bytes of magic, version and length, then 118 of text: the data starts on a multiple of 64.
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:<117}\n", description);
}

template <typename Number>
void write_numbers(QIODevice& file, const std::vector<Number>& numbers) {
    file.write(reinterpret_cast<const char*>(numbers.data()), std::ssize(numbers) * qint64{sizeof(Number)});
}

}  // namespace

void write_npy(const std::filesystem::path& path, const Buffer& fields, std::size_t field, const Grid& grid,
               Precision precision) {
    constexpr std::size_t cells_at_once = 1 << 22;
    write_file(path, [&](QIODevice& file) {
        file.write(QByteArray::fromStdString(header(grid, precision)));
        for (std::size_t start = 0; start < grid.cells(); start += cells_at_once) {
            const std::vector<double> values =
                fields.read(field * grid.cells() + start, std::min(cells_at_once, grid.cells() - start));
            if (precision == Precision::fp64) {
                write_numbers(file, values);
            } else {
                write_numbers(file, std::vector<float>(values.begin(), values.end()));
            }
        }
    });
}

}  // namespace spinodal
