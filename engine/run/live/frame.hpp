#pragma once

#include <memory>

#include "engine/analysis/sample.hpp"
#include "engine/analysis/section.hpp"
#include "engine/model/scenario/grid.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

class Buffer;
class Context;
class Pipeline;
struct Device;

/// What a view shows of a section, in fractions of its sides: point i of n covers [i/n, (i + 1)/n).
/// It may reach beyond 0 and 1, where the section repeats.
struct Viewport {
    std::array<double, 2> start{0, 0};
    std::array<double, 2> extent{1, 1};
    std::array<int, 2> pixels{0, 0};  ///< On the screen; none while the view is hidden.

    /// The grid points behind it, at no more than the screen's resolution.
    Region region(std::array<int, 2> points) const;
    /// The whole of a 3D grid, with no side longer than `most` or than the screen needs.
    Region volume(const Grid& grid, int most) const;
    bool operator==(const Viewport&) const = default;
};

/// A grid point of a section under the mouse.
struct Cursor {
    Quantity quantity = Quantity::field;
    std::array<int, 2> point{0, 0};

    bool operator==(const Cursor&) const = default;
};

/// What the window wants to see. It need not know the grid: whatever lies outside is brought in.
struct Watch {
    Section section;
    PerQuantity<Viewport> viewports;
    std::optional<Cursor> cursor;

    bool operator==(const Watch&) const = default;
};

/// A subject with its extremes.
struct Panel {
    Subject subject;
    Range range;
};

/// The components of view.vectors along the two sides of a section, coarsely.
struct VectorPicture {
    Region region;
    std::array<std::vector<double>, 2> components;
    std::string name;
};

/// What a frame's pictures show.
struct Caption {
    Grid box;  ///< The run's own grid.
    Mirror mirror;
    Grid grid;        ///< With its mirror images, as the pictures of fields have it.
    Section section;  ///< Its depth is that in the box.
    PerQuantity<Region> regions;
    std::vector<std::string> fields;
    bool inks_grains = false;  ///< A composite gives each grain of a sparse family a colour of its own.
    std::size_t inked = 0;     ///< The first so many make up a composite, which leaves out the velocity.
    Units units;
    Subject subject;
    Range range;       ///< The subject's extremes.
    Range difference;  ///< Even about 0.
    Sample sample;
    double peak = 0;  ///< The largest S of a mode.
    std::optional<Cursor> cursor;
    std::vector<double> cursor_values;  ///< Of each field for a composite, and else one.
    std::vector<Panel> beside;
    std::shared_ptr<const VectorPicture> vectors;  ///< From the last state that was checked; or null.
    bool is_preview = false;                       ///< Of a run that has no kernels yet.

    Panel panel(Quantity quantity) const;
    /// What view.looks and a figure's panels call it.
    std::string name_of(Quantity quantity) const;
    const Grid& grid_for(Quantity quantity) const { return quantity == Quantity::power ? box : grid; }
    std::array<int, 2> points(Quantity quantity) const { return section.points(grid_for(quantity)); }
};

/// With all that the scenario alone decides.
Caption caption_of(const Scenario& scenario, Section section);
/// What view.show, or one of view.beside, stands for.
Subject subject_named(const Scenario& scenario, const std::string& name);

/// What to capture.
struct Shot {
    Quantity quantity = Quantity::field;
    Section section = {};
    /// A name as for view.beside, to take alone. Without one it takes the view, with all that lies beside it.
    std::string show = {};
};

/// A whole section at the grid's resolution, or the volume, for an export.
struct Capture {
    Caption caption;
    Picture picture;  ///< The layers of a volume follow one another.
    std::vector<Picture> beside = {};
};

/// Where the engine's pictures go. Only the engine's thread calls it.
class FrameTarget {
public:
    virtual ~FrameTarget() = default;

    /// A context whose pictures it can take.
    virtual std::shared_ptr<Context> open(const Device& device) = 0;

    /// The longest side of a volume that it can take from that context at every frame.
    virtual int longest_volume_side(const Context& /*context*/) const { return 128; }

    /// Each film holds the floats of its region, or is null for a hidden view.
    virtual void publish(const Pipeline& pipeline, const Caption& caption,
                         const PerQuantity<const Buffer*>& films) = 0;

    /// The same for pictures that the host has made.
    virtual void preview(const Caption& /*caption*/, const PerQuantity<std::vector<double>>& /*pictures*/) {}

    /// Its engine is about to end.
    virtual void close() = 0;
};

}  // namespace spinodal
