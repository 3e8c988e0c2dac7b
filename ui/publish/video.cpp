#include "ui/publish/video.hpp"

#include <fmt/format.h>

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

#include "engine/io/results/exports.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/file.hpp"
#include "ui/widgets/images.hpp"

namespace spinodal {
namespace {

class PngSequence : public Video {
public:
    explicit PngSequence(std::filesystem::path folder) : folder_(std::move(folder)) { make_folder(folder_); }

    void add(const Image& frame) override {
        if (count_ == 0) {
            for (const std::filesystem::path& old : frames_in(folder_, ".png")) remove(old);
        }
        write_png(folder_ / frame_name(count_++, ".png"), frame);
    }
    void finish() override {}

private:
    std::filesystem::path folder_;
    std::size_t count_ = 0;
};

class Mp4 : public Video {
public:
    Mp4(std::filesystem::path path, double rate)
        : path_(std::move(path)), rate_(rate), draft_(absolute(path_).string() + ".part") {
        if (!can_write_mp4())
            throw InputError(
                "An MP4 needs ffmpeg (sudo apt install ffmpeg). A folder of PNG frames does not.");
        const OutputFile is_writable(draft_, "wb");
    }

    ~Mp4() override {
        ffmpeg_.kill();
        ffmpeg_.waitForFinished();
        std::error_code is_gone;
        remove(draft_, is_gone);
    }

    void add(const Image& frame) override {
        if (!std::exchange(started_, true)) start(frame);
        const QImage pixels = qt_image(frame).convertToFormat(QImage::Format_RGBX8888);
        ffmpeg_.write(reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes());
        while (ffmpeg_.bytesToWrite() > 0 && ffmpeg_.waitForBytesWritten(-1)) {
        }
        if (ffmpeg_.state() != QProcess::Running) fail();
    }

    void finish() override {
        ffmpeg_.closeWriteChannel();
        if (!ffmpeg_.waitForFinished(-1) || ffmpeg_.exitStatus() != QProcess::NormalExit ||
            ffmpeg_.exitCode() != 0)
            fail();
        std::filesystem::rename(draft_, path_);
    }

private:
    /// Players want even sides and 4:2:0 colour. Without a tag, they guess its matrix from the height.
    void start(const Image& first) {
        // In a file, since a scenario may be longer than an argument can be.
        static const QRegularExpression special(R"(([=;#\\\n]))");
        const auto scenario = first.texts.find(scenario_text_key);
        const QString comment = QString::fromStdString(scenario != first.texts.end() ? scenario->second : "");
        metadata_.emplace(
            ";FFMETADATA1\ncomment=" + comment.trimmed().replace(special, R"(\\1)").toStdString() + '\n');
        const auto words = [](const std::string& text) { return QString::fromStdString(text).split(' '); };
        ffmpeg_.start(
            "ffmpeg",
            words(fmt::format(
                "-v error -xerror -y -f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} "
                "-i pipe:0 -f ffmetadata -i",
                first.width, first.height, rate_))
                << "file:" + QString::fromStdString(metadata_->path().string())
                << words("-map_metadata 1 -vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,"
                         "scale=out_color_matrix=bt709:out_range=tv -pix_fmt yuv420p -colorspace bt709 "
                         "-color_range tv -color_primaries bt709 -color_trc iec61966-2-1 "
                         "-crf 18 -movflags +faststart -f mp4")
                << "file:" + QString::fromStdString(draft_.string()));
        if (!ffmpeg_.waitForStarted()) fail();
    }

    [[noreturn]] void fail() {
        const QByteArray said = ffmpeg_.readAllStandardError().trimmed();
        throw std::runtime_error(
            fmt::format("ffmpeg could not write {}: {}", path_.string(),
                        said.isEmpty() ? ffmpeg_.errorString().toStdString() : said.toStdString()));
    }

    std::filesystem::path path_;
    double rate_;
    std::filesystem::path draft_;
    std::optional<TemporaryFile> metadata_;
    QProcess ffmpeg_;
    bool started_ = false;
};

}  // namespace

bool can_write_mp4() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

std::unique_ptr<Video> open_video(const std::filesystem::path& path, double frames_per_second) {
    if (has_ending(path, ".mp4")) return std::make_unique<Mp4>(path, frames_per_second);
    return std::make_unique<PngSequence>(path);
}

}  // namespace spinodal
