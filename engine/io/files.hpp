#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

class QFileDevice;
class QIODevice;
class QImage;

namespace spinodal {

struct Scenario;

/// Writes a whole file or leaves the old one as it was. An error names the path and the cause.
void write_file(const std::filesystem::path& path, const std::function<void(QIODevice&)>& fill);
void write_text(const std::filesystem::path& path, const std::string& text);
void write_png(const std::filesystem::path& path, const QImage& image);

/// Reports the file's error: as an InputError where it could not be opened.
[[noreturn]] void throw_write_error(const QFileDevice& file);

/// Throws an InputError that names the cause.
void make_folder(const std::filesystem::path& folder);

/// In any letter case.
bool has_ending(const std::filesystem::path& path, const char* ending);

/// The picture with the scenario as its text of this name, which a PNG or an MP4 keeps; and with any time as
/// "Time".
inline constexpr const char* scenario_text_key = "Scenario";
QImage labelled(QImage image, const Scenario& scenario, std::optional<double> time = {});

}  // namespace spinodal
