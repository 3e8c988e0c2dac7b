#include "ui/file_writer.hpp"

#include "engine/device/compute/failure.hpp"
#include "engine/run/study/input_files.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FileWriter::FileWriter(QObject* parent) : QObject(parent) {
    thread_.setMaxThreadCount(1);
}

std::future<bool> FileWriter::write(const QString& path, std::function<void(const std::string&)> writing) {
    const auto task =
        std::make_shared<std::packaged_task<bool()>>([this, path, writing = std::move(writing)] {
            if (path.isEmpty()) return false;
            try {
                InputFiles().require_writable(path.toStdString());
                writing(path.toStdString());
            } catch (const std::exception& error) {
                emit failed(qt(explain(error)));
                return false;
            }
            emit written(path);
            return true;
        });
    std::future<bool> result = task->get_future();
    thread_.start([task] { (*task)(); });
    return result;
}

}  // namespace spinodal
