#pragma once

#include <thread>

#include "engine/run/study/progress.hpp"
#include "ui/widgets/form_dialog.hpp"

class QPlainTextEdit;
class QProgressBar;

namespace spinodal {

/// A form that starts a long job on another thread, shows its progress, and can stop it. The window and its
/// run go on meanwhile.
class JobDialog : public FormDialog {
public:
    bool is_working() const { return thread_.joinable(); }

    /// Starts the job.
    void accept() override;
    /// Stops it, or closes the dialog where there is none.
    void reject() override;

protected:
    /// It shares nothing with the dialog, and returns what the GUI thread is to do afterwards.
    using Job = std::function<std::function<void()>(const Observer&)>;

    JobDialog(QWidget* parent, const QString& title);

    /// From the form. It may throw, or give nothing where the user has thought better of it.
    virtual Job make_job() = 0;
    /// On the GUI thread, however the job ended.
    virtual void finish_job() {}
    /// Above the progress bar.
    void add_result(QWidget* widget, int stretch = 0);
    void say(const QString& line);

private:
    void conclude(const std::function<void()>& afterwards);
    void show_state();

    QProgressBar* bar_;
    QLabel* status_;
    QPlainTextEdit* log_;
    std::jthread thread_;
};

/// Shows the window's dialog of that name, which is made at the first call and then keeps its settings.
template <typename Dialog, typename... Arguments>
Dialog& show_dialog(QWidget* window, const char* name, Arguments&&... arguments) {
    QDialog* dialog = window->findChild<QDialog*>(name);
    if (dialog == nullptr) dialog = new Dialog(std::forward<Arguments>(arguments)..., window);
    dialog->setObjectName(name);
    dialog->show();
    dialog->raise();
    return static_cast<Dialog&>(*dialog);
}

}  // namespace spinodal
