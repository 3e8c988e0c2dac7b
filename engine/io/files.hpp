#pragma once

#include <filesystem>
#include <functional>
#include <string>

class QFileDevice;
class QIODevice;
class QImage;

namespace spinodal {

/// Writes a whole file or leaves the old one as it was. An error names the path and the cause.
void write_file(const std::filesystem::path& path, const std::function<void(QIODevice&)>& fill);
void write_text(const std::filesystem::path& path, const std::string& text);
void write_png(const std::filesystem::path& path, const QImage& image);

/// Reports the file's error: as an InputError where it could not be opened.
[[noreturn]] void throw_write_error(const QFileDevice& file);

}  // namespace spinodal
