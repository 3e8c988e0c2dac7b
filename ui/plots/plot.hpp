#pragma once

#include <QImage>
#include <QWidget>
#include <filesystem>
#include <functional>
#include <memory>

#include "ui/plots/plot_data.hpp"

namespace spinodal {

struct Scenario;

/// A line chart. This is the only class that knows Qt Charts.
class Plot : public QWidget {
public:
    Plot();
    ~Plot() override;

    const PlotData& data() const { return data_; }
    void show_data(PlotData data);

    /// Lets the user drag the span or one of its ends, or draw a new one.
    void on_span_dragged(std::function<void(Range)> dragged);
    void on_handle_dragged(std::function<void(QPointF)> dragged);
    /// Where a point lies in the widget.
    QPointF position_of(QPointF point) const;

    /// Draws it for print, black on white, as SVG or CSV where the path ends so and else as PNG. Returns the
    /// writing itself, which any thread may do.
    static std::function<void()> prepare_file(const PlotData& data, const Scenario& scenario,
                                              const std::filesystem::path& path);

    QSize sizeHint() const override { return {380, 220}; }
    QSize minimumSizeHint() const override { return {220, 100}; }

protected:
    void changeEvent(QEvent* event) override;

private:
    class Chart;

    static constexpr QSize print_size{720, 450};
    static void print(const PlotData& data, QPaintDevice& paper);

    PlotData data_;
    std::unique_ptr<Chart> chart_;
};

}  // namespace spinodal
