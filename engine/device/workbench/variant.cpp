#include "engine/device/workbench/variant.hpp"

#include "engine/device/fft/plan.hpp"

namespace spinodal {

std::vector<Variant> all_variants() {
    using enum Variant::Algorithm;
    using enum Variant::Memory;
    using enum Variant::Arrays;
    std::vector<Variant> variants;
    for (const Variant::Algorithm algorithm : {cooley_tukey, stockham}) {
        const bool sorts = algorithm == stockham;
        const std::string family = sorts ? "stockham" : "cooley-tukey";
        variants.push_back({family + "-global",
                            sorts ? "Sorts as it goes, between two arrays in global memory."
                                  : "Reverses the bits, then works in place in global memory.",
                            algorithm, global});
        for (const Variant::Memory memory : {local, multi}) {
            const std::string name = family + (memory == local ? "-local" : "-multi");
            variants.insert(variants.end(),
                            {{name,
                              memory == local ? "Keeps the points in local memory between passes."
                                              : "A kernel for each pass, so work-groups share a transform.",
                              algorithm, memory},
                             {name + "-computed", "Computes each twiddle, where the table costs a load.",
                              algorithm, memory, interleaved, true},
                             {name + "-split", "Real and imaginary parts lie in separate arrays.", algorithm,
                              memory, split},
                             {name + "-image", "Reads and writes images, through the texture cache.",
                              algorithm, memory, images}});
        }
    }
    variants.insert(
        variants.end(),
        {{"high-radix", "The solver's: radix 16 in registers, a quarter of the passes.", high_radix},
         {"vkfft", Plan::library() + " writes kernels for this size and device.", vkfft},
         {"copy", "The ceiling: it only reads and writes each number once.", copy}});
    return variants;
}

}  // namespace spinodal
