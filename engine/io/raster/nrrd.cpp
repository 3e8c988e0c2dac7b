// NRRD: lines of "field: value", an empty line, and the values. Teem, the format's own library, reads the
// lines.

#include "engine/io/raster/decoders.hpp"

#if SPINODAL_TEEM
#include <fmt/format.h>
#include <teem/nrrd.h>

#include <memory>
#include <mutex>

#include "engine/io/raster/vtk.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

struct NrrdHeader {
    explicit NrrdHeader(const std::string& text) {
        static std::mutex teem_errors;  // It has one list for all threads.
        const std::lock_guard lock(teem_errors);
        io->skipData = 1;
        if (nrrdStringRead(array.get(), text.c_str(), io.get()) == 0) return;
        const std::unique_ptr<char, decltype(&std::free)> errors(biffGetDone(NRRD), std::free);
        const std::string_view cause = Pattern(R"(\w: (.*)\s*$)").group_in(errors.get());
        throw InputError("its header is damaged: " + first_characters(cause, 200));
    }

    NumberType type() const {
        if (array->type == nrrdTypeBlock)
            throw InputError("it holds blocks, and only real numbers can be read");
        return {nrrdTypeIsIntegral[array->type] == 0   ? 'f'
                : nrrdTypeIsUnsigned[array->type] != 0 ? 'u'
                                                       : 'i',
                nrrdElementSize(array.get()), io->endian != airMyEndian()};
    }

    /// All of them, in the file's order.
    Raster values(std::string_view data) const {
        Raster all{.size = {nrrdElementNumber(array.get()), 1, 1}, .values = {}};
        require_sound_size(all.size);
        for (unsigned line = 0; line < io->lineSkip && !data.empty(); ++line)
            data.remove_prefix(std::min(data.size() - 1, data.find('\n')) + 1);
        if (io->encoding == nrrdEncodingAscii) {
            all.values = take_ascii_numbers(data, all.count());
            if (all.values.size() < all.count()) throw InputError("it is damaged or cut short");
            return all;
        }
        if (io->encoding != nrrdEncodingRaw && io->encoding != nrrdEncodingGzip)
            throw InputError(
                fmt::format("its encoding is {}. Save it as raw, gzip or text", io->encoding->name));
        const std::string unpacked = io->encoding == nrrdEncodingGzip ? gunzipped(data) : "";
        if (io->encoding == nrrdEncodingGzip) data = unpacked;
        // A skip of -1 says that the values end the file.
        const std::size_t skip =
            io->byteSkip < 0 ? data.size() - std::min(data.size(), all.count() * type().bytes) : io->byteSkip;
        return filled(std::move(all), data.substr(std::min(skip, data.size())), type());
    }

    std::shared_ptr<Nrrd> array{nrrdNew(), nrrdNuke};
    std::shared_ptr<NrrdIoState> io{nrrdIoStateNew(), nrrdIoStateNix};
};

}  // namespace

Parts nrrd_parts(std::string_view bytes) {
    const std::vector<std::string_view> gap = Pattern(R"(\n\r?\n)").find(bytes);
    const std::size_t end = gap.empty() ? bytes.size() : gap[0].data() + gap[0].size() - bytes.data();
    // Teem would open that file.
    if (Pattern(R"((?im)^data ?file:)").is_in(bytes.substr(0, end)))
        throw InputError("its values lie in other files. Save it as one .nrrd");
    const NrrdHeader header(Pattern("\r").replace(bytes.substr(0, end), ""));
    const Nrrd& array = *header.array;

    // One axis may list components or segments, and the others are those of space.
    std::array<unsigned, NRRD_DIM_MAX> lists{};
    const unsigned list_count = nrrdRangeAxesGet(&array, lists.data());
    if (list_count > 1)
        throw InputError("it has several axes of components, and a field has one number at each point");
    std::vector<std::size_t> shape;
    std::vector<std::ptrdiff_t> strides;
    Calibration calibration;
    std::ptrdiff_t list_stride = 0;
    for (std::size_t axis = 0, stride = 1; axis < array.dim; stride *= array.axis[axis++].size) {
        if (list_count == 1 && axis == lists[0]) {
            list_stride = static_cast<std::ptrdiff_t>(stride);
            continue;
        }
        if (array.axis[axis].size == 1 && array.dim - list_count > 3) continue;
        shape.insert(shape.begin(), array.axis[axis].size);
        strides.push_back(static_cast<std::ptrdiff_t>(stride));
        std::array<double, NRRD_SPACE_DIM_MAX> direction{};
        nrrdSpacingCalculate(&array, axis, &calibration.spacing.emplace_back(), direction.data());
        if (const char* unit = array.spaceDim > 0 ? array.spaceUnits[0] : array.axis[axis].units)
            calibration.unit = first_characters(unit, 20);
    }
    Raster empty = shaped(shape);
    empty.calibration = calibration;
    strides.resize(3);
    const std::size_t members = list_count == 1 ? array.axis[lists[0]].size : 1;
    if (members > 10'000) throw InputError("it has over 10,000 components");
    Parts parts;
    for (std::size_t i = 0; i < members; ++i) {
        parts.push_back({members > 1 ? fmt::format("component {}", i + 1) : "", [=] {
                             Raster raster = empty;
                             raster.values = header.values(bytes.substr(end)).values;
                             if (members > 1)
                                 gather(raster, raster.values, {strides[0], strides[1], strides[2]},
                                        static_cast<std::ptrdiff_t>(i) * list_stride);
                             return raster;
                         }});
    }
    return parts;
}

}  // namespace spinodal
#else
spinodal::Parts spinodal::nrrd_parts(std::string_view /*bytes*/) {
    throw InputError("this program was built without Teem, which reads NRRD");
}
#endif
