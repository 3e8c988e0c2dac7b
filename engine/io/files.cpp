#include "engine/io/files.hpp"

#include <fmt/format.h>

#include <QBuffer>
#include <QImage>
#include <QImageWriter>
#include <QSaveFile>

#include "engine/formula/spelling.hpp"
#include "engine/io/thorough_file.hpp"
#include "engine/scenario/writer.hpp"

namespace spinodal {

void write_file(const std::filesystem::path& path, const std::function<void(QIODevice&)>& fill) {
    Thorough<QSaveFile> file(QString::fromStdString(path));
    // Qt's buffer would lose the cause of a short write.
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) throw_write_error(file);
    fill(file);
    if (file.error() != QFileDevice::NoError || !file.flush() || !file.commit()) throw_write_error(file);
}

void write_text(const std::filesystem::path& path, const std::string& text) {
    write_file(path, [&](QIODevice& file) { file.write(text.data(), std::ssize(text)); });
}

void write_png(const std::filesystem::path& path, const QImage& image) {
    QBuffer bytes;
    if (QImageWriter writer(&bytes, "png"); !writer.write(image))
        throw std::runtime_error(
            fmt::format("Cannot write {}: {}.", path.string(), writer.errorString().toStdString()));
    write_file(path, [&](QIODevice& file) { file.write(bytes.data()); });
}

void throw_write_error(const QFileDevice& file) {
    const std::string message =
        fmt::format("Cannot write {}: {}. Choose a folder that you may write to and that has room.",
                    file.fileName().toStdString(), file.errorString().toStdString());
    if (file.error() == QFileDevice::OpenError) throw InputError(message);
    throw std::runtime_error(message);
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!error) return;
    throw InputError(fmt::format("Cannot make the folder {}: {}. Choose a place that you may write to.",
                                 folder.string(), error.message()));
}

bool has_ending(const std::filesystem::path& path, const char* ending) {
    return lower_case(path.extension().string()) == ending;
}

QImage labelled(QImage image, const Scenario& scenario, std::optional<double> time) {
    if (time) image.setText("Time", QString::fromStdString(fmt::format("{}", *time)));
    image.setText(scenario_text_key, QString::fromStdString(write_scenario(scenario)));
    return image;
}

}  // namespace spinodal
