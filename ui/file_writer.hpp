#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <future>

namespace spinodal {

/// Writes files one after another, off the GUI thread. It finishes them all before it goes.
class FileWriter : public QObject {
    Q_OBJECT

public:
    explicit FileWriter(QObject* parent);

    /// Does nothing for an empty path. The future says whether it worked, and need not be kept.
    std::future<bool> write(const QString& path, std::function<void(const std::string&)> writing);

signals:
    void written(const QString& path);
    void failed(const QString& message);

private:
    QThreadPool thread_;
};

}  // namespace spinodal
