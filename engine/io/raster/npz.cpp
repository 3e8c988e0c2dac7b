// NumPy's archives: a ZIP file of NPY files.

#include <zip.h>

#include <filesystem>
#include <memory>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

/// No more than about `most` bytes of it. Reading it to its end verifies its checksum.
std::string unpacked(zip_t* archive, zip_int64_t index, std::size_t most) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0),
                                                                  zip_fclose);
    if (!file) throw InputError(std::string("an array cannot be unpacked: ") + zip_strerror(archive));
    std::string bytes;
    for (std::string piece(1 << 16, '\0'); bytes.size() < most;) {
        const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size());
        if (count < 0) throw InputError(std::string("it is damaged: ") + zip_file_strerror(file.get()));
        if (count == 0) break;
        bytes.append(piece, 0, count);
    }
    return bytes;
}

}  // namespace

Parts npz_parts(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_t* opened = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (opened == nullptr) {
        zip_source_free(source);
        throw InputError("it is a ZIP or NPZ archive that is damaged or cut short");
    }
    const std::shared_ptr<zip_t> archive(opened, zip_discard);
    Parts parts;
    for (zip_int64_t i = 0; i < zip_get_num_entries(opened, 0); ++i) {
        const char* name = zip_get_name(opened, i, 0);
        if (name == nullptr || !is_npy_field(unpacked(opened, i, 1 << 16))) continue;
        parts.push_back({std::filesystem::path(name).replace_extension().generic_string(), [archive, i] {
                             return decode_npy(unpacked(archive.get(), i, 9 * Raster::most_values));
                         }});
    }
    return parts;
}

}  // namespace spinodal
