#include "ui/recovery.hpp"

#include <QDir>
#include <QLocale>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>
#include <QTimer>
#include <QUuid>

#include "engine/device/compute/failure.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/support/system/file.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr double seconds_worth_keeping = 20;

QDir recovery_folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

}  // namespace

Recovery::Recovery(Session& session, QWidget* window)
    : QObject(window),
      session_(session),
      window_(window),
      path_(recovery_folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".h5")),
      lock_(path_ + ".lock") {
    connect(&session, &Session::progressed, this, [this] { outdated_ = true; });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Recovery::keep_work);
    timer->start(500);
}

Recovery::~Recovery() {
    if (writing_.valid()) writing_.wait();
    QFile::remove(path_);
}

void Recovery::offer() {
    for (const QFileInfo& file : recovery_folder().entryInfoList({"*.h5"}, QDir::Files, QDir::Time)) {
        const auto claim = std::make_shared<QLockFile>(file.filePath() + ".lock");
        claim->setStaleLockTime(0);
        if (!claim->tryLock()) continue;
        auto* box = new QMessageBox(QMessageBox::Question, "Recover unsaved work",
                                    "Spinodal did not close properly. It had kept your run as it was on " +
                                        QLocale().toString(file.lastModified(), QLocale::ShortFormat) + '.',
                                    QMessageBox::Discard, window_);
        box->setObjectName("recovery_question");
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setDefaultButton(box->addButton("Recover", QMessageBox::AcceptRole));
        box->addButton("Not now", QMessageBox::RejectRole);
        connect(box, &QMessageBox::buttonClicked, this,
                [this, box, claim, orphan = file.filePath()](QAbstractButton* button) {
                    if (box->buttonRole(button) == QMessageBox::AcceptRole) recover(orphan);
                    if (box->buttonRole(button) == QMessageBox::DestructiveRole) QFile::remove(orphan);
                });
        return box->open();
    }
}

void Recovery::recover(const QString& orphan) {
    try {
        session_.open(read_checkpoint(orphan.toStdString()), {});
        if (writing_.valid()) writing_.wait();
        lock_.tryLock();
        std::filesystem::rename(orphan.toStdString(), path_.toStdString());
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
}

double Recovery::interval_after(double writing_seconds) {
    // A crash just before a checkpoint is whole loses the interval and the writing. Five seconds of the 30
    // are left for the timer, and for a write that is slower than the last.
    return std::max(2.0, std::min(20 * writing_seconds, 25 - writing_seconds));
}

void Recovery::keep_work() {
    try {
        if (writing_.valid()) {
            if (writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
            interval_ = interval_after(writing_.get());
        }
        if (!session_.is_settled() || !session_.status().run) return;
        if (!session_.has_unsaved_work(seconds_worth_keeping)) {
            if (lock_.isLocked()) QFile::remove(path_);
            return;
        }
        if (!outdated_ || since_kept_.seconds() < interval_) return;
        outdated_ = false;
        since_kept_ = {};
        make_folder(recovery_folder().filesystemPath());
        if (!lock_.isLocked()) lock_.tryLock();
        writing_ = std::async(std::launch::async, [kept = session_.keep(), path = path_.toStdString()] {
            const Stopwatch watch;
            const Checkpoint checkpoint = kept();
            write_checkpoint(path, *checkpoint.snapshot, checkpoint.rows);
            return watch.seconds();
        });
    } catch (const std::exception& error) {
        if (!std::exchange(complained_, true))
            emit failed("Unsaved work is not being kept against a crash. " + qt(explain(error)));
    }
}

}  // namespace spinodal
