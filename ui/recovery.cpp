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

Recovery::Recovery(Session& session, QWidget* window) : QObject(window), session_(session), window_(window) {
    while (paths_.size() < Session::most_runs) {
        paths_.push_back(recovery_folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".h5"));
        locks_.push_back(std::make_unique<QLockFile>(paths_.back() + ".lock"));
    }
    connect(&session, &Session::progressed, this, [this] { outdated_ = true; });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Recovery::keep_work);
    timer->start(500);
}

Recovery::~Recovery() {
    if (writing_.valid()) writing_.wait();
    for (const QString& path : paths_) QFile::remove(path);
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
        locks_.front()->tryLock();
        std::filesystem::rename(orphan.toStdString(), paths_.front().toStdString());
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
        const bool is_due = outdated_ && since_kept_.seconds() >= interval_;
        std::vector<std::pair<std::function<Checkpoint()>, std::string>> runs;
        for (std::size_t place = 0; place < paths_.size(); ++place) {
            if (place >= session_.run_count() ||
                !session_.run(place).has_unsaved_work(seconds_worth_keeping)) {
                if (locks_[place]->isLocked()) QFile::remove(paths_[place]);
            } else if (is_due) {
                make_folder(recovery_folder().filesystemPath());
                if (!locks_[place]->isLocked()) locks_[place]->tryLock();
                runs.emplace_back(session_.run(place).keep(), paths_[place].toStdString());
            }
        }
        if (runs.empty()) return;
        outdated_ = false;
        since_kept_ = {};
        writing_ = std::async(std::launch::async, [runs = std::move(runs)] {
            const Stopwatch watch;
            for (const auto& [kept, path] : runs) {
                const Checkpoint checkpoint = kept();
                write_checkpoint(path, *checkpoint.snapshot, checkpoint.rows);
            }
            return watch.seconds();
        });
    } catch (const std::exception& error) {
        if (!std::exchange(complained_, true))
            emit failed("Unsaved work is not being kept against a crash. " + qt(explain(error)));
    }
}

}  // namespace spinodal
