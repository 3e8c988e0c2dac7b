#pragma once

#include <filesystem>

#include "ui/plots/plot_data.hpp"
#include "ui/views/printing.hpp"

namespace spinodal {

/// One panel of a figure, with all that it takes to draw it: a chart, or else pictures.
struct SheetPanel {
    struct Tile {
        Capture capture;
        QString label;  ///< Of its run, where there are several.
    };

    Drawing drawing;
    PlotData chart = {};
    /// Run by run, and for each run its times.
    std::shared_ptr<const std::vector<Tile>> tiles = {};
};

/// A figure for a paper or a slide, laid out as a [figure] says. Any thread may draw it.
class Sheet {
public:
    /// Throws an InputError where the panels have no room.
    Sheet(Scenario scenario, std::vector<SheetPanel> panels, FigureLayout layout);

    QSizeF millimetres() const { return size_ * millimetres_per_unit_; }
    double dots_per_inch() const { return layout_.dpi.value_or(FigureLayout::default_dpi); }
    QImage image(double dots_per_inch) const;
    /// As PDF or SVG where the path ends so, and else as PNG. Each holds the scenario, if it has a grid.
    void write(const std::filesystem::path& path) const;

private:
    /// How the pictures of a panel lie in its cell.
    struct Tiling {
        int across = 1;
        int down = 1;
        QMargins margins;  ///< Around all of them.
        QSize gaps;
        QSizeF shape;  ///< Of each.
    };

    bool is_lettered() const;
    Look look_of(const SheetPanel& panel) const;
    Tiling tiling_of(const SheetPanel& panel) const;
    /// The height that a panel of pictures would like at that width.
    double height_of(const SheetPanel& panel, double width) const;
    void arrange();
    QSize pixels(double dots_per_inch) const;
    void paint(QPaintDevice& paper, double dots_per_inch) const;
    void paint_tiles(QPainter& painter, const SheetPanel& panel, const QRectF& cell) const;
    std::string pdf() const;
    std::string svg() const;

    Scenario scenario_;
    std::vector<SheetPanel> panels_;
    FigureLayout layout_;
    double millimetres_per_unit_;
    QSizeF size_;  ///< This and the cells are in the units of print_font().
    std::vector<QRectF> cells_;
};

/// One chart at the usual size.
Sheet sheet_of_chart(const PlotData& chart, const Scenario& scenario);
/// Writes that, or its points where the path ends in .csv.
void write_chart(const std::filesystem::path& path, const PlotData& chart, const Scenario& scenario);

}  // namespace spinodal
