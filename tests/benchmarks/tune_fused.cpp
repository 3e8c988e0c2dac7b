// Times shapes of the fused kernels on the default device, to choose those in engine/fft/fused_shape.cpp.
//
//     tune_fused SCENARIO SIZE PRECISION STEPS SHAPE...
//
// A shape lists FusedShape's members in order: 16,1,1,2,2,0,0,1.

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <sstream>

#include "engine/compute/failure.hpp"
#include "engine/fft/fused_pipeline.hpp"
#include "engine/runtime/benchmark.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/reader.hpp"

namespace spinodal {
namespace {

FusedShape read_shape(std::string text) {
    std::replace(text.begin(), text.end(), ',', ' ');
    FusedShape shape;
    std::istringstream(text) >> shape.values >> shape.row_lines >> shape.column_lines >> shape.tile_x >>
        shape.tile_y >> shape.tiles_by_row >> shape.split >> shape.fetch_early;
    return shape;
}

std::unique_ptr<Simulation> build(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                  const FusedShape& shape) {
    if (!shape.fits(context->device(), grid_of(scenario).size, precision_of(scenario))) {
        throw std::runtime_error("does not fit");
    }
    auto pipeline =
        std::make_unique<FusedPipeline>(context, grid_of(scenario), precision_of(scenario), shape);
    pipeline->prepare();
    return std::make_unique<Simulation>(std::move(pipeline), scenario);
}

void tune(const std::vector<std::string>& arguments) {
    const Scenario scenario = load_scenario(
        arguments.at(1),
        {fmt::format("grid.size=[{0},{0}]", arguments.at(2)), "fft.precision=" + arguments.at(3)});
    const int steps = std::stoi(arguments.at(4));
    const std::vector<std::string> shapes(arguments.begin() + 5, arguments.end());
    const auto context = std::make_shared<Context>(choose_device(list_devices()));
    fmt::print("{}², {}, on {}\n", arguments[2], arguments[3], context->device().name);

    // All are built before any is timed.
    std::vector<std::future<std::unique_ptr<Simulation>>> builds;
    builds.reserve(shapes.size());
    for (const std::string& shape : shapes)
        builds.push_back(std::async(std::launch::async, build, context, scenario, read_shape(shape)));
    for (const auto& pending : builds) pending.wait();
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        try {
            fmt::print("{:<22}{:8.1f} µs\n", shapes[i], time_steps(*builds[i].get(), steps)[2]);
        } catch (const std::exception& error) {
            fmt::print("{:<22}{}\n", shapes[i], explain(error));
        }
    }
}

}  // namespace
}  // namespace spinodal

int main(int argc, char** argv) {
    try {
        spinodal::tune({argv, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\nUsage: tune_fused SCENARIO SIZE PRECISION STEPS SHAPE...\n", error.what());
        return 1;
    }
}
