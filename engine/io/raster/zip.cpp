// ZIP archives: NumPy's, which hold NPY files, and those of slices.

#include <zip.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "engine/io/raster/decoders.hpp"
#include "engine/io/raster/slices.hpp"

namespace spinodal {
namespace {

/// NumPy's own archives have no folders, so NPY files in this one are slices.
constexpr const char* slice_folder = "slices/";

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

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files) {
    const auto require = [](bool has_worked) {
        if (!has_worked) throw std::bad_alloc();
    };
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    require(memory != nullptr);
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
        zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr), zip_discard);
    require(archive != nullptr);
    zip_source_keep(memory.get());
    for (const auto& [name, bytes] : files) {
        const zip_int64_t index =
            zip_file_add(archive.get(), (slice_folder + name).c_str(),
                         zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
        require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
                zip_file_set_dostime(archive.get(), index, 0, 0, 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
    zip_stat_t status;
    require(zip_source_stat(memory.get(), &status) == 0 && zip_source_open(memory.get()) == 0);
    std::string bytes(status.size, '\0');
    require(std::cmp_equal(zip_source_read(memory.get(), bytes.data(), bytes.size()), bytes.size()));
    return bytes;
}

Parts zip_parts(std::string_view bytes, const Reading& reading) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_t* opened = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (opened == nullptr) {
        zip_source_free(source);
        throw InputError("it is a ZIP or NPZ archive that is damaged or cut short");
    }
    const std::shared_ptr<zip_t> archive(opened, zip_discard);
    Parts parts;
    std::vector<std::string> others;
    for (zip_int64_t i = 0; i < zip_get_num_entries(opened, 0); ++i) {
        const char* name = zip_get_name(opened, i, 0);
        if (name == nullptr) continue;
        if (!std::string_view(name).ends_with(".npy") || std::string_view(name).starts_with(slice_folder)) {
            others.emplace_back(name);
        } else if (is_npy_field(unpacked(opened, i, 1 << 16))) {
            parts.push_back({std::filesystem::path(name).replace_extension().generic_string(), [archive, i] {
                                 return decode_npy(unpacked(archive.get(), i, 9 * Raster::most_values));
                             }});
        }
    }
    const std::vector<std::string> slices = parts.empty() ? slices_among(others) : std::vector<std::string>();
    if (slices.empty()) return parts;
    const auto read = [archive, reading](const std::string& name) {
        const std::string slice =
            unpacked(archive.get(), zip_name_locate(archive.get(), name.c_str(), 0), 9 * Raster::most_values);
        try {
            if (slice.starts_with("PK")) throw InputError("it is an archive");
            return decode_raster(slice, reading);
        } catch (const OpenChoice&) {
            throw;
        } catch (const InputError& error) {
            throw InputError("in " + std::filesystem::path(name).filename().string() + ", " + error.what());
        }
    };
    // A choice of field is for each slice.
    return {{reading.field, [=] { return stacked(slices, read); }}};
}

}  // namespace spinodal
