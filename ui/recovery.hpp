#pragma once

#include <QElapsedTimer>
#include <QLockFile>
#include <QObject>
#include <future>

namespace spinodal {

class Session;

/// Keeps a checkpoint of unsaved work in the user's data folder while the window is open, so that one that
/// is left there without its lock is from a crash.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Session& session, QWidget* window);
    ~Recovery() override;

    /// Asks about the latest such checkpoint, if there is one, without holding up the run.
    void offer();

signals:
    void failed(const QString& message);

private:
    void keep_work();
    void recover(const QString& orphan);

    Session& session_;
    QWidget* window_;
    QString path_;
    QLockFile lock_;
    std::future<void> writing_;
    QElapsedTimer since_kept_;
    qint64 rest_ = 0;  ///< Milliseconds from one checkpoint to the next.
    bool outdated_ = false;
    bool complained_ = false;
};

}  // namespace spinodal
