#include "engine/io/hdf5/seal.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "engine/support/error.hpp"
#include "engine/support/system/parallel.hpp"
#include "engine/support/system/stretch.hpp"

namespace spinodal {
namespace {

constexpr std::string_view first_line = "Spinodal checkpoint\n";

}  // namespace

/// A CRC is linear, so that of a file is the exclusive or of those of its pieces, each moved on to the end.
unsigned long Seal::share_of(const Piece& piece) const {
    uLong own = crc32_z(0, reinterpret_cast<const Bytef*>(piece.bytes.data()), piece.bytes.size());
    for (std::uint64_t rest = end_ - piece.place - piece.bytes.size(), step = 0; rest > 0; rest -= step) {
        step = std::min<std::uint64_t>(rest, std::numeric_limits<z_off_t>::max());  // 32 bits on Windows.
        own = crc32_combine(own, 0, static_cast<z_off_t>(step));
    }
    return own;
}

void Seal::add(const Piece& piece) {
    std::atomic checksum = checksum_;
    in_parallel(piece.bytes.size(), 1 << 22, [&](std::size_t first, std::size_t end) {
        checksum ^= share_of({piece.place + first, piece.bytes.subspan(first, end - first)});
    });
    checksum_ = checksum;
}

std::string Seal::text(const Communicator& communicator) const {
    unsigned long checksum = 0;
    for (const double each : communicator.gathered({static_cast<double>(checksum_)}))
        checksum ^= static_cast<unsigned long>(each);
    std::string text = fmt::format("{}bytes {}\ncrc32 {:08x}\n", first_line, end_ - size, checksum);
    text.resize(size);
    return text;
}

bool Seal::opens(std::string_view start) {
    return start.starts_with(first_line);
}

void Seal::verify(std::uint64_t file_size, const std::function<std::string(std::uint64_t, std::size_t)>& read,
                  const Communicator& communicator) {
    constexpr std::size_t at_once = 1 << 20;

    const std::string promised = read(0, size);
    Seal found(file_size);
    const Stretch own =
        Stretch::part((file_size + at_once - 1) / at_once, communicator.rank(), communicator.size());
    std::atomic<unsigned long> checksum = 0;
    in_parallel(own.count, 16, [&](std::size_t first, std::size_t end) {
        for (std::size_t part = first; part < end; ++part) {
            const std::uint64_t place = size + (own.first + part) * at_once;
            const std::string bytes = place < file_size ? read(place, at_once) : "";
            if (!bytes.empty()) checksum ^= found.share_of({place, std::as_bytes(std::span(bytes))});
        }
    });
    found.checksum_ = checksum;
    if (found.text(communicator) != promised)
        throw InputError(
            "it is damaged or cut short, or was edited: its contents do not match their checksum");
}

}  // namespace spinodal
