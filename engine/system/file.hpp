#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "engine/error.hpp"

namespace spinodal {

/// A file that is being read. An InputError gives the cause alone, for the caller to add the name.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    /// 0 for a pipe.
    std::uintmax_t size() const { return size_; }
    /// The next so many bytes, or fewer at the end.
    std::string read(std::size_t most);

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uintmax_t size_ = 0;
};

/// A file that is being written. An error names it and the cause, and is an InputError where it could not be
/// opened.
class OutputFile {
public:
    /// `mode` is as for fopen. Errors name `shown` in place of any other path.
    OutputFile(const std::filesystem::path& path, const char* mode, const std::filesystem::path& shown = {});

    void write(std::string_view bytes);
    void write_bytes(std::span<const std::byte> bytes) {
        write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    void flush();
    /// Waits until the disk has it all.
    void sync();
    /// For a library that writes by itself, and what to call when that has failed.
    int descriptor() const { return fileno(file_.get()); }
    [[noreturn]] void fail() const { throw std::runtime_error(advice()); }

    /// Keeps other processes out until the file is closed, however this one ends. Without waiting, it says
    /// whether that worked. A file system without locks keeps nobody out.
    bool lock(bool wait);

private:
    std::string advice() const;

    std::filesystem::path shown_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Writes a whole file or leaves the old one as it was. It is made beside its place, as a draft.
void write_file(const std::filesystem::path& path, const std::function<void(OutputFile&)>& fill);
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
