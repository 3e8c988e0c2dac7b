// MRC2014, the format of electron tomography: a header of 256 words of four bytes, an extension, and the
// values.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

class MrcHeader {
public:
    static constexpr std::size_t bytes = 1024;
    /// The places of its words. The first four are each the first of three.
    enum Word {
        points = 0,
        intervals = 7,
        sides = 10,
        axes = 16,
        mode = 3,
        extension = 23,
        imod_stamp = 38,
        imod_flags = 39
    };

    /// Many programs leave the stamp of the byte order wrong, but no count of rows fills the upper half of
    /// its word.
    explicit MrcHeader(std::string_view file) : file_(file) {
        if (file.size() < bytes) throw InputError("it is cut short");
        swapped = word(points + 1, 'u') > 0xffff;
    }

    double word(std::size_t place, char kind = 'i') const {
        std::vector<double> value;
        append_numbers(value, file_.substr(4 * place, 4), {kind, 4, swapped});
        return value.front();
    }
    std::size_t count(std::size_t place) const { return static_cast<std::size_t>(word(place, 'u')); }

    NumberType type() const {
        static const std::map<std::size_t, NumberType> types{
            {0, {'i', 1}}, {1, {'i', 2}}, {2, {'f', 4}}, {6, {'u', 2}}, {12, {'f', 2}}};
        const auto found = types.find(count(mode));
        if (found == types.end())
            throw InputError(fmt::format(
                "its mode is {}, and only the real modes 0, 1, 2, 6 and 12 can be read", word(mode)));
        // IMOD's bytes have no sign, unless its lowest flag is set.
        const bool is_unsigned =
            count(mode) == 0 && count(imod_stamp) == 1146047817 && count(imod_flags) % 2 == 0;
        return {is_unsigned ? 'u' : found->second.kind, found->second.bytes, swapped};
    }

    bool swapped = false;

private:
    std::string_view file_;
};

}  // namespace

Raster decode_mrc(std::string_view bytes) {
    using enum MrcHeader::Word;
    const MrcHeader header(bytes);
    Raster raster = filled(shaped({header.count(points + 2), header.count(points + 1), header.count(points)}),
                           bytes.substr(std::min(bytes.size(), MrcHeader::bytes + header.count(extension))),
                           header.type());
    // Columns, rows and sections may each run along any axis.
    const std::array along{header.count(axes) - 1, header.count(axes + 1) - 1, header.count(axes + 2) - 1};
    if (std::ranges::is_permutation(along, std::array<std::size_t, 3>{0, 1, 2}) &&
        !std::ranges::is_sorted(along)) {
        const Raster::Size stored = raster.size;
        std::array<std::ptrdiff_t, 3> strides{};
        for (std::size_t i = 0, stride = 1; i < 3; stride *= stored.at(i++)) {
            raster.size.at(along.at(i)) = stored.at(i);
            strides.at(along.at(i)) = static_cast<std::ptrdiff_t>(stride);
        }
        gather(raster, raster.values, strides);
    }
    if (raster.size[2] == 1) raster.axes = 2;
    raster.calibration.unit = "Å";
    for (int axis = 0; axis < 3 && header.count(intervals + axis) > 0; ++axis)
        raster.calibration.spacing.push_back(header.word(sides + axis, 'f') / header.word(intervals + axis));
    return raster;
}

}  // namespace spinodal
