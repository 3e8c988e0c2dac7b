#pragma once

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
};

}  // namespace spinodal
