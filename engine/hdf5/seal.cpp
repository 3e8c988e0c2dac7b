#include "engine/hdf5/seal.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "engine/error.hpp"

namespace spinodal {
namespace {

constexpr std::string_view first_line = "Spinodal checkpoint\n";

}  // namespace

void Seal::add(std::string_view bytes) {
    if (bytes.empty()) return;
    length_ += bytes.size();
    checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Seal::text() const {
    std::string text = fmt::format("{}bytes {}\ncrc32 {:08x}\n", first_line, length_, checksum_);
    text.resize(size);
    return text;
}

bool Seal::opens(std::string_view start) {
    return start.starts_with(first_line);
}

void Seal::verify(const std::function<std::string(std::size_t)>& read) {
    const std::string promised = read(size);
    Seal found;
    for (std::string piece; !(piece = read(1 << 20)).empty();) found.add(piece);
    if (found.text() != promised)
        throw InputError(
            "it is damaged or cut short, or was edited: its contents do not match their checksum");
}

}  // namespace spinodal
