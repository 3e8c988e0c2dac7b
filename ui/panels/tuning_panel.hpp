#pragma once

#include <QWidget>
#include <stop_token>

#include "engine/device/fft/recipe.hpp"

class QFormLayout;
class QLabel;
class QPushButton;

namespace spinodal {

class Session;

/// The settings of the FFT's back end, each with only the values that suit the device and the grid. While it
/// is on show, it times a step after each change. It can also search for the fastest.
class TuningPanel : public QWidget {
public:
    explicit TuningPanel(Session& session);
    ~TuningPanel() override { stop_.request_stop(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// What a time belongs to.
    struct Subject {
        Recipe recipe;
        Grid grid;
        std::string precision;
        std::size_t fields = 0;
        int device = 0;

        bool operator==(const Subject&) const = default;
    };

    void follow_status();
    void list_settings(const Device& device, const Workload& workload);
    /// Times the present recipe, or else searches.
    void measure(bool searches);

    Session& session_;
    QFormLayout* settings_;
    QLabel* time_;
    QPushButton* search_;
    std::optional<Subject> shown_;
    std::optional<std::pair<Subject, double>> timed_;  ///< With its seconds.
    bool is_working_ = false;
    std::stop_source stop_;
};

}  // namespace spinodal
