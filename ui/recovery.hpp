#pragma once

#include <QLockFile>
#include <QObject>
#include <future>

#include "engine/support/system/stopwatch.hpp"

namespace spinodal {

class Session;

/// Keeps a checkpoint of each run with unsaved work in the user's data folder while the window is open, so
/// that one that is left there without its lock is from a crash.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Session& session, QWidget* window);
    ~Recovery() override;

    /// Asks about the latest such checkpoint, if there is one, without holding up the run.
    void offer();

    /// The seconds from the start of one checkpoint to that of the next. Writing takes a twentieth of the
    /// time, or more where a crash could otherwise lose over 30 s.
    static double interval_after(double writing_seconds);

signals:
    void failed(const QString& message);

private:
    void keep_work();
    void recover(const QString& orphan);

    Session& session_;
    QWidget* window_;
    /// For each place among the session's runs.
    std::vector<QString> paths_;
    std::vector<std::unique_ptr<QLockFile>> locks_;
    std::future<double> writing_;  ///< Gives the seconds that it took.
    Stopwatch since_kept_;
    double interval_ = 0;
    bool outdated_ = false;
    bool complained_ = false;
};

}  // namespace spinodal
