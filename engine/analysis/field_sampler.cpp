#include "engine/analysis/field_sampler.hpp"

#include <cmath>

namespace spinodal {
namespace {

/// Each field fills its colour over its own range, unless it is far fainter than another, as a vanished grain
/// is.
std::vector<double> inks(std::span<const FieldFigures> fields, std::size_t count) {
    double widest = smallest(Precision::fp32);
    for (const FieldFigures& field : fields) widest = std::max(widest, field.max - field.min);
    std::vector<double> values;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        values.insert(values.end(), {fields[i].min, 1 / std::max(fields[i].max - fields[i].min, widest / 2)});
        for (const int shift : {16, 8, 0}) values.push_back(field_colour(i) >> shift & 0xff);
    }
    values.resize(5 * count);
    return values;
}

}  // namespace

Program FieldSampler::build(const Pipeline& pipeline) {
    return pipeline.build("kernels/analysis/picture.cl",
                          macros({{"MOST_BY_VALUE", Uniforms::most_by_value}}));
}

FieldSampler::FieldSampler(const Pipeline& pipeline) : FieldSampler(pipeline, build(pipeline)) {}

FieldSampler::FieldSampler(const Pipeline& pipeline, const Program& program)
    : pipeline_(pipeline),
      sections_(pipeline.kernel(program, "field_picture")),
      powers_(pipeline.kernel(program, "power_picture")),
      volumes_(pipeline.kernel(program, "volume_picture")) {}

const Buffer& FieldSampler::enqueue(Quantity quantity, const Input& input, const Section& section,
                                    const Region& region) {
    std::optional<Buffer>& output = outputs_[quantity];
    if (!output || output->size() < region.pixel_count())
        output.emplace(pipeline_.queue(), Precision::fp32, region.pixel_count());
    Uniforms colours{inks(input.composite, pipeline_.fields())};
    for (std::size_t slot = 0; input.labels != nullptr && slot < input.labels->size() / pipeline_.cells();
         ++slot) {
        const std::array ink{0.0,
                             1 / std::max(input.composite[input.first_slot].max, smallest(Precision::fp32)),
                             -1.0, static_cast<double>(slot)};
        std::ranges::copy(ink, &colours.values[5 * (input.first_slot + slot)]);
    }
    if (colours.values.size() > Uniforms::most_by_value) {
        if (!inks_) inks_ = pipeline_.make_buffer(colours.values.size());
        if (!input.composite.empty()) inks_->write(colours.values);
        colours.buffer = &*inks_;
    }
    Kernel& kernel = quantity == Quantity::power    ? powers_
                     : quantity == Quantity::volume ? volumes_
                                                    : sections_;
    kernel.bind(*output, input.source, input.composite.empty() ? input.field : -1, colours,
                input.labels != nullptr ? input.labels->memory() : Memory(),
                Int4{input.mirror.sides[0], input.mirror.sides[1], input.mirror.sides[2], 0});
    if (quantity == Quantity::volume) {
        kernel.bind_last(Int4{region.pixels[0], region.pixels[1], region.layers, 1});
    } else {
        kernel.bind_last(Int4{region.start[0], region.start[1], region.span[0], region.span[1]},
                         region.pixels[0], region.pixels[1], section.normal, section.depth,
                         std::log10(pipeline_.grid().volume()));
    }
    kernel.run_items(region.pixel_count());
    return *output;
}

Picture FieldSampler::read(Quantity quantity, const Input& input, const Section& section,
                           const Region& region) {
    return {region.pixels[0], region.pixels[1],
            enqueue(quantity, input, section, region).read(0, region.pixel_count()),
            !input.composite.empty() && quantity != Quantity::power};
}

}  // namespace spinodal
