#pragma once

#include <qopengl.h>

#include <atomic>
#include <mutex>

#include "engine/run/live/frame.hpp"

namespace spinodal {

/// One picture of a frame: in the corner of a texture that the device wrote, or else as a copy on the host.
struct Layer {
    GLuint texture = 0;
    std::vector<float> values;
    GLsync drawn = nullptr;  ///< A fence after the latest drawing from the texture.
};

struct Frame {
    std::uint64_t serial = 0;  ///< 0 before the first frame. No two frames of any rings share one.
    bool shared = false;
    Caption caption;
    PerQuantity<Layer> layers;
};

/// Three frames: one that the engine fills, one that the window draws, and the newest finished one between
/// them. Neither side waits for the other.
class FrameRing {
public:
    /// For the engine's thread.
    Frame& filling() { return frames_.at(filling_); }
    void finish_filling() {
        const std::lock_guard lock(mutex_);
        filling().serial = ++serial_;
        std::swap(filling_, waiting_);
    }

    /// For the window's thread.
    Frame& shown() { return frames_.at(shown_); }
    bool show_newest() {
        const std::lock_guard lock(mutex_);
        if (frames_.at(waiting_).serial <= shown().serial) return false;
        std::swap(shown_, waiting_);
        return true;
    }

private:
    std::mutex mutex_;
    std::array<Frame, 3> frames_;
    std::size_t filling_ = 0;
    std::size_t waiting_ = 1;
    std::size_t shown_ = 2;
    static inline std::atomic<std::uint64_t> serial_ = 0;
};

}  // namespace spinodal
