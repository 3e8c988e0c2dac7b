#include "ui/dialogs/job_dialog.hpp"

#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

#include "engine/device/compute/failure.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

JobDialog::JobDialog(QWidget* parent, const QString& title)
    : FormDialog(parent, title), bar_(new QProgressBar), status_(plain_label()), log_(new QPlainTextEdit) {
    bar_->setRange(0, 1000);
    status_->setMinimumWidth(1);
    log_->setObjectName("job_log");
    log_->setReadOnly(true);
    log_->setMaximumBlockCount(1000);
    log_->setFixedHeight(4 * fontMetrics().height());
    for (QWidget* part : std::initializer_list<QWidget*>{bar_, status_, log_}) add_wide(part);
    log_->hide();
    buttons().button(QDialogButtonBox::Ok)->setText("Start");
    show_state();
}

void JobDialog::accept() {
    if (is_working()) return;
    Job job;
    try {
        show_error({});
        job = make_job();
    } catch (const std::exception& error) {
        show_error(qt(explain(error)));
    }
    if (!job) return;
    log_->clear();
    bar_->setValue(0);
    status_->setText("Building kernels…");
    thread_ = std::jthread([this, job](const std::stop_token& stop) {
        Stopwatch running;
        const auto progress = [&](const Progress& now) {
            if (now.share == 0) running = {};  // Building the kernels says nothing about the rest.
            const std::string left = time_left_text(running.seconds(), now.share, now.is_rough);
            QMetaObject::invokeMethod(this, [this, now, left] {
                bar_->setValue(qRound(now.share * bar_->maximum()));
                status_->setText(qt(now.text + (left.empty() ? "" : ", " + left)));
            });
        };
        const auto message = [this](const std::string& line) {
            QMetaObject::invokeMethod(this, [this, line] { say(qt(line)); });
        };
        std::function<void()> afterwards;
        try {
            afterwards = job({progress, message, stop});
        } catch (const std::exception&) {
            afterwards = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
        QMetaObject::invokeMethod(this, [this, afterwards] { conclude(afterwards); });
    });
    show_state();
}

void JobDialog::reject() {
    if (!is_working()) return FormDialog::reject();
    thread_.request_stop();
    status_->setText("Stopping…");
}

void JobDialog::add_result(QWidget* widget, int stretch) {
    add_wide(widget, stretch, bar_);
}

void JobDialog::say(const QString& line) {
    log_->show();
    log_->appendPlainText(line);
}

void JobDialog::conclude(const std::function<void()>& afterwards) {
    thread_.join();
    finish_job();
    show_state();
    try {
        afterwards();
    } catch (const std::exception& error) {
        show_error(qt(explain(error)));
    }
}

void JobDialog::show_state() {
    for (QWidget* part : std::initializer_list<QWidget*>{bar_, status_}) part->setVisible(is_working());
    buttons().button(QDialogButtonBox::Ok)->setEnabled(!is_working());
    buttons().button(QDialogButtonBox::Cancel)->setText(is_working() ? "Cancel" : "Close");
}

}  // namespace spinodal
