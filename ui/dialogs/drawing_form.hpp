#pragma once

#include <QWidget>
#include <functional>

#include "engine/model/scenario/drawing.hpp"

class QFormLayout;

namespace spinodal {

/// The controls of one panel of a figure: those of its keys that suit what it shows.
class DrawingForm : public QWidget {
public:
    explicit DrawingForm(std::function<void(const Drawing&)> changed);

    void show_drawing(const Drawing& drawing);

private:
    /// Reads a control into the drawing, unless it holds nonsense.
    void take(const std::string& key, const QString& text);

    std::function<void(const Drawing&)> changed_;
    Drawing drawing_;
    QFormLayout* rows_;
    std::map<std::string, QWidget*> controls_;
};

}  // namespace spinodal
