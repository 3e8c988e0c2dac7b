#include "engine/analysis/camera.hpp"

#include "resources/embedded.hpp"

namespace spinodal {

Camera::Camera(const Pipeline& pipeline) : Camera(pipeline, pipeline.build(embedded("kernels/picture.cl"))) {}

Camera::Camera(const Pipeline& pipeline, const cl::Program& program)
    : pipeline_(pipeline),
      kernels_{{pipeline.kernel(program, "field_picture"), pipeline.kernel(program, "power_picture")}} {}

const Buffer& Camera::shoot(Quantity quantity, const Buffer& source, const Section& section,
                            const Region& region) {
    std::optional<Buffer>& film = films_[quantity];
    if (!film || film->size() < region.pixel_count())
        film.emplace(pipeline_.queue(), Precision::fp32, region.pixel_count());
    kernels_[quantity]
        .bind(*film, source, Int4{region.start[0], region.start[1], region.span[0], region.span[1]},
              region.pixels[0], region.pixels[1], section.normal, section.depth, pipeline_.grid().volume())
        .run_items(region.pixel_count());
    return *film;
}

Picture Camera::develop(Quantity quantity, const Buffer& source, const Section& section,
                        const Region& region) {
    return {region.pixels[0], region.pixels[1],
            shoot(quantity, source, section, region).read(0, region.pixel_count())};
}

}  // namespace spinodal
