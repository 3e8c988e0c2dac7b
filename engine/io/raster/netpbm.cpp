// PBM, PGM, PPM and PAM. Qt would cut them down to 8 bits.

#include <csetjmp>
#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/os.hpp"

extern "C" {
#include <netpbm/pam.h>
}

namespace spinodal {
namespace {

/// The library reports an error by a jump, through globals. So the call must own nothing.
void guarded(const std::function<void()>& call) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::jmp_buf way_out;
    pm_setusererrormsgfn([](const char*) {});
    pm_setjmpbuf(&way_out);
    if (setjmp(way_out) != 0) throw InputError("it is damaged or cut short");
    call();
}

}  // namespace

Raster decode_netpbm(std::string_view bytes) {
    // The library wants a blank after the last number of the three kinds that are text.
    const TemporaryFile copy(std::string(bytes) + (bytes[1] <= '3' ? "\n" : ""));
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(os::open(copy.path(), "rb"), std::fclose);
    if (!file) throw std::system_error(errno, std::generic_category());
    pam header{};
    guarded(
        [&] { pnm_readpaminit(file.get(), &header, offsetof(pam, tuple_type) + sizeof(pam::tuple_type)); });
    Raster raster = shaped({static_cast<std::size_t>(header.height), static_cast<std::size_t>(header.width)});
    const std::size_t depth = header.depth;
    if (depth > 4) throw InputError("its pixels have more than four samples");
    if (raster.count() / 8 > bytes.size()) throw InputError("it is damaged or cut short");

    std::vector<sample> samples(raster.count() * depth);
    std::vector<tuple> row(raster.size[0]);
    for (std::size_t y = 0; y < raster.size[1]; ++y) {
        for (std::size_t x = 0; x < row.size(); ++x) row[x] = &samples[(y * row.size() + x) * depth];
        guarded([&] { pnm_readpamrow(&header, row.data()); });
    }
    const auto white = static_cast<double>(header.maxval);
    append_grey(raster.values, raster.count(), white, [&](std::size_t i) {
        const auto at = [&](std::size_t place) { return static_cast<double>(samples[i * depth + place]); };
        const double opacity = depth % 2 == 0 ? at(depth - 1) : white;
        const auto colour = [&](std::size_t place) { return at(depth < 3 ? 0 : place) * (opacity / white); };
        return std::array{colour(0), colour(1), colour(2), opacity};
    });
    raster.is_grey = true;
    raster.grey_levels = {0, white};
    return raster;
}

}  // namespace spinodal
