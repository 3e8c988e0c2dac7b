#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/support/error.hpp"
#include "engine/support/system/communicator.hpp"

namespace spinodal {

/// A file that is being read. An InputError gives the cause alone, for the caller to add the name.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    /// 0 for a pipe.
    std::uintmax_t size() const { return size_; }
    /// The next so many bytes, or fewer at the end.
    std::string read(std::size_t most);
    std::string read_at(std::uint64_t place, std::size_t most);

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uintmax_t size_ = 0;
};

/// Some bytes of a file, and where they start.
struct Piece {
    std::uint64_t place = 0;
    std::span<const std::byte> bytes;
};

/// A file that is being written. An error names it and the cause, and is an InputError where it could not be
/// opened.
class OutputFile {
public:
    /// `mode` is as for os::open(). Errors name `shown` in place of any other path.
    OutputFile(const std::filesystem::path& path, const char* mode, const std::filesystem::path& shown = {});

    const std::filesystem::path& path() const { return path_; }
    void write(std::string_view bytes);
    void write_bytes(std::span<const std::byte> bytes) {
        write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    /// It seeks only where the file is at another place, so pieces in order may go to a pipe.
    void write(const Piece& piece);
    void flush();
    /// Waits until the disk has it all.
    void sync();
    /// To be called where a library that writes to its path has failed.
    [[noreturn]] void fail() const { throw std::runtime_error(advice()); }

    /// Keeps other processes out until the file is closed, however this one ends. Without waiting, it says
    /// whether that worked. A file system without locks keeps nobody out.
    bool lock(bool wait);

private:
    std::string advice() const;

    std::filesystem::path path_;
    std::filesystem::path shown_;
    std::uint64_t place_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Writes a whole file or leaves the old one as it was. It is made beside its place, as a draft.
void write_file(const std::filesystem::path& path, const std::function<void(OutputFile&)>& fill);
/// The same where each rank of a communicator has some of its pieces, and all see one file system.
void write_pieces(const std::filesystem::path& path, std::vector<Piece> own,
                  const Communicator& communicator);
void write_text(const std::filesystem::path& path, std::string_view text);
/// Whether that is such a draft, which stays behind where a process is killed.
bool is_draft(const std::filesystem::path& path);

/// A file with those contents, for a library or a program that reads only from a path.
class TemporaryFile {
public:
    explicit TemporaryFile(std::string_view contents);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Throws an InputError that names the cause.
void make_folder(const std::filesystem::path& folder);

/// In any letter case.
bool has_ending(const std::filesystem::path& path, const char* ending);

}  // namespace spinodal
