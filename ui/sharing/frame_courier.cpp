#include "ui/sharing/frame_courier.hpp"

#include <QOffscreenSurface>
#include <map>
#include <set>

#include "engine/device/fft/pipeline.hpp"
#include "ui/sharing/gl_handles.hpp"
#include "ui/sharing/shared_texture.hpp"
#include "ui/sharing/textures.hpp"

namespace spinodal {
namespace {

using Films = PerQuantity<const Buffer*>;

/// What the couriers of one engine's thread have in common.
struct Sharing {
    QOffscreenSurface surface;
    std::unique_ptr<QOpenGLContext> gl;  ///< Current on that thread.
    /// The contexts that can write textures of each kind.
    std::set<cl_context> of_sections;
    std::set<cl_context> of_volumes;
    std::atomic<int> couriers = 0;
};

class FrameCourier : public FrameTarget {
public:
    FrameCourier(FrameRing& ring, bool allow_sharing, const FrameCourier* beside)
        : ring_(ring), sharing_(beside != nullptr ? beside->sharing_ : std::make_shared<Sharing>()) {
        if (++sharing_->couriers == 1 && allow_sharing && QOpenGLContext::supportsThreadedOpenGL())
            sharing_->surface.create();
    }

    std::shared_ptr<Context> open(const Device& device) override {
        // Asked to share, a CPU driver may end the process.
        if (device.is_gpu && make_gl_current()) {
            try {
                auto context = std::make_shared<Context>(device, current_gl_properties());
                if (SharedTexture::works(*context, GL_TEXTURE_2D)) {
                    sharing_->of_sections.insert(context->handle()());
                    if (shares_volumes(*context)) sharing_->of_volumes.insert(context->handle()());
                    return context;
                }
            } catch (const cl::Error&) {
                // The usual cause is that another device drives the screen.
            }
        }
        return std::make_shared<Context>(device);
    }

    /// Three textures and a film of 512³ take 2 GiB.
    int longest_volume_side(const Context& context) const override {
        constexpr std::uint64_t ample = std::uint64_t{20} << 30;
        if (!sharing_->of_volumes.contains(context.handle()()))
            return FrameTarget::longest_volume_side(context);
        return context.device().memory >= ample ? 512 : 256;
    }

    void publish(const Pipeline& pipeline, const Caption& caption, const Films& films) override {
        Frame& frame = ring_.filling();
        frame.caption = caption;
        frame.shared = (films[Quantity::volume] != nullptr ? sharing_->of_volumes : sharing_->of_sections)
                           .contains(pipeline.context().handle()());
        if (frame.shared) {
            try {
                share(pipeline, films, frame);
            } catch (const cl::Error&) {
                for (auto* able : {&sharing_->of_sections, &sharing_->of_volumes})
                    able->erase(pipeline.context().handle()());
                frame.shared = false;
            }
        }
        if (!frame.shared) copy(pipeline, films, frame);
        ring_.finish_filling();
    }

    void preview(const Caption& caption, const PerQuantity<std::vector<double>>& pictures) override {
        Frame& frame = ring_.filling();
        frame.caption = caption;
        frame.shared = false;
        for (const Quantity quantity : quantities)
            frame.layers[quantity].values.assign(pictures[quantity].begin(), pictures[quantity].end());
        ring_.finish_filling();
    }

    void close() override {
        textures_.clear();
        if (--sharing_->couriers == 0) sharing_->gl.reset();
    }

private:
    static bool shares_volumes(const Context& context) {
        try {
            return SharedTexture::works(context, GL_TEXTURE_3D);
        } catch (const cl::Error&) {
            return false;
        }
    }

    bool make_gl_current() {
        std::unique_ptr<QOpenGLContext>& own = sharing_->gl;
        if (!own && sharing_->surface.isValid()) {
            own = std::make_unique<QOpenGLContext>();
            own->setShareContext(QOpenGLContext::globalShareContext());
            if (!own->create() || !own->makeCurrent(&sharing_->surface)) own.reset();
        }
        return own != nullptr;
    }

    void share(const Pipeline& pipeline, const Films& films, Frame& frame) {
        std::vector<cl::Memory> images;
        for (const Quantity quantity : quantities) {
            if (films[quantity] == nullptr) continue;
            images.push_back(claim(frame.layers[quantity], pipeline.context(), quantity,
                                   frame.caption.regions[quantity].shape()));
        }
        if (images.empty()) return;
        const cl::CommandQueue& queue = pipeline.queue().handle();
        queue.enqueueAcquireGLObjects(&images);
        for (const Quantity quantity : quantities) {
            if (films[quantity] == nullptr) continue;
            textures_[&frame.layers[quantity]]->fill(queue, films[quantity]->handle(),
                                                     frame.caption.regions[quantity].shape());
        }
        queue.enqueueReleaseGLObjects(&images);
        queue.finish();
    }

    /// The layer's image, large enough, once OpenGL has finished with it.
    const cl::Memory& claim(Layer& layer, const Context& context, Quantity quantity,
                            SharedTexture::Shape size) {
        if (layer.drawn != nullptr) {
            constexpr GLuint64 one_second = 1'000'000'000;
            gl().glClientWaitSync(layer.drawn, 0, one_second);
            gl().glDeleteSync(std::exchange(layer.drawn, nullptr));
        }
        std::optional<SharedTexture>& texture = textures_[&layer];
        // A section changes size as its view zooms. A volume fills its texture, so that filtering stops at
        // its sides.
        for (int axis = 0; quantity != Quantity::volume && axis < 2; ++axis)
            size.at(axis) = (size.at(axis) + 255) / 256 * 256;
        if (!texture || !texture->is(context.handle(), size))
            texture.emplace(context.handle(), texture_target(quantity), size);
        layer.texture = texture->name();
        return texture->image();
    }

    static void copy(const Pipeline& pipeline, const Films& films, Frame& frame) {
        for (const Quantity quantity : quantities) {
            if (films[quantity] == nullptr) continue;
            std::vector<float>& values = frame.layers[quantity].values;
            values.resize(frame.caption.regions[quantity].pixel_count());
            pipeline.queue().handle().enqueueReadBuffer(films[quantity]->handle(), CL_TRUE, 0,
                                                        values.size() * sizeof(float), values.data());
        }
    }

    FrameRing& ring_;
    std::shared_ptr<Sharing> sharing_;
    std::map<const Layer*, std::optional<SharedTexture>> textures_;
};

}  // namespace

std::unique_ptr<FrameTarget> make_frame_courier(FrameRing& ring, bool allow_sharing,
                                                const FrameTarget* beside) {
    return std::make_unique<FrameCourier>(ring, allow_sharing, dynamic_cast<const FrameCourier*>(beside));
}

}  // namespace spinodal
