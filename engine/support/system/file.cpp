#include "engine/support/system/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>

#include "engine/support/system/os.hpp"
#include "engine/support/system/parallel.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_ending = ".spinodal-draft";

std::string last_error() {
    return std::generic_category().message(errno);
}

fs::path draft_in(const fs::path& folder) {
    std::random_device random;
    return folder / fmt::format(".{:08x}{:08x}{}", random(), random(), draft_ending);
}

}  // namespace

InputFile::InputFile(const fs::path& path) : file_(os::open(path, "rb"), std::fclose) {
    if (!file_) throw InputError(last_error());
    if (is_regular_file(path)) size_ = file_size(path);
}

std::string InputFile::read_at(std::uint64_t place, std::size_t most) {
    if (!os::seek(file_.get(), place)) throw InputError(last_error());
    return read(most);
}

std::string InputFile::read(std::size_t most) {
    std::string bytes;
    // One more than it holds, so that a single round finds the end.
    const std::size_t at_once = size_ > 0 ? size_ + 1 : 1 << 16;
    reserve_in_parallel(bytes, std::min(at_once, most));
    while (bytes.size() < most && std::feof(file_.get()) == 0) {
        const std::size_t start = bytes.size();
        bytes.resize(start + std::min(at_once, most - start));
        bytes.resize(start + std::fread(bytes.data() + start, 1, bytes.size() - start, file_.get()));
        if (std::ferror(file_.get()) != 0) throw InputError(last_error());
    }
    return bytes;
}

OutputFile::OutputFile(const fs::path& path, const char* mode, const fs::path& shown)
    : path_(path), shown_(shown.empty() ? path : shown), file_(os::open(path, mode), std::fclose) {
    if (!file_) throw InputError(advice());
}

void OutputFile::write(std::string_view bytes) {
    // The disk works on each part of a large file while the next is handed over.
    constexpr std::size_t part = 16 << 20;
    while (!bytes.empty()) {
        const std::size_t count = std::min<std::size_t>(bytes.size(), part - place_ % part);
        if (std::fwrite(bytes.data(), 1, count, file_.get()) != count) fail();
        bytes.remove_prefix(count);
        place_ += count;
        if (place_ % part == 0) os::start_sync(file_.get());
    }
}

void OutputFile::write(const Piece& piece) {
    if (piece.place != place_ && !os::seek(file_.get(), piece.place)) fail();
    place_ = piece.place;
    write_bytes(piece.bytes);
}

void OutputFile::flush() {
    if (std::fflush(file_.get()) != 0) fail();
}

void OutputFile::sync() {
    flush();
    if (!os::sync(file_.get())) fail();
}

bool OutputFile::lock(bool wait) {
    return os::lock(file_.get(), wait);
}

std::string OutputFile::advice() const {
    const std::string cause = last_error();
    return fmt::format("Cannot write {}: {}. Choose a folder that you may write to and that has room.",
                       shown_.string(), cause);
}

void write_file(const fs::path& path, const std::function<void(OutputFile&)>& fill) {
    std::error_code ignored;
    const fs::file_status old = status(path, ignored);
    if (exists(old) && !is_regular_file(old)) {  // A pipe or a device cannot be replaced.
        OutputFile file(path, "wb");
        fill(file);
        return file.flush();
    }
    if (exists(old)) const OutputFile is_writable(path, "ab");
    const fs::path place = exists(old) ? canonical(path) : path;
    const fs::path draft = draft_in(place.parent_path());
    std::optional<OutputFile> file(std::in_place, draft, "w+bx", path);
    try {
        if (exists(old)) permissions(draft, old.permissions(), ignored);
        fill(*file);
        file->sync();
        file.reset();  // Windows neither renames nor removes a file that is open.
        rename(draft, place);
    } catch (...) {
        file.reset();
        remove(draft, ignored);
        throw;
    }
}

void write_pieces(const fs::path& path, std::vector<Piece> own, const Communicator& communicator) {
    std::ranges::sort(own, {}, &Piece::place);
    const auto fill = [&](OutputFile& file) {
        for (const Piece& piece : own) file.write(piece);
    };
    const auto fill_shared = [&](const fs::path& draft) {
        OutputFile file(communicator.told(draft.string()), os::shared_mode, path);
        fill(file);
        file.sync();
        communicator.meet();
    };
    if (communicator.size() == 1) return write_file(path, fill);
    if (!communicator.leads()) return fill_shared({});
    write_file(path, [&](OutputFile& draft) { fill_shared(absolute(draft.path())); });
}

void write_text(const fs::path& path, std::string_view text) {
    write_file(path, [&](OutputFile& file) { file.write(text); });
}

bool is_draft(const fs::path& path) {
    return path.extension() == draft_ending;
}

TemporaryFile::TemporaryFile(std::string_view contents) : path_(draft_in(fs::temp_directory_path())) {
    write_text(path_, contents);
}

TemporaryFile::~TemporaryFile() {
    std::error_code is_gone;
    remove(path_, is_gone);
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    create_directories(folder, error);
    if (!error) return;
    throw InputError(fmt::format("Cannot make the folder {}: {}. Choose a place that you may write to.",
                                 folder.string(), error.message()));
}

bool has_ending(const fs::path& path, const char* ending) {
    return lower_case(path.extension().string()) == ending;
}

}  // namespace spinodal
