#pragma once

#include "engine/model/scenario/scenario.hpp"
#include "ui/panels/form.hpp"

class QComboBox;
class QLabel;

namespace spinodal {

/// The grid, the transforms and the device that runs them.
class FftPanel : public Form {
public:
    explicit FftPanel(Session& session);

private:
    void follow_status();

    QComboBox* devices_;
    QLabel* backend_;
    QLabel* memory_;
    QLabel* textures_;
    std::pair<Scenario, int> estimated_;
    double needed_ = 0;  ///< By that scenario, in bytes.
};

}  // namespace spinodal
