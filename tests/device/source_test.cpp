#include "engine/device/compute/source.hpp"

#include <gmock/gmock.h>

#include "engine/device/compute/failure.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

/// What the compiler says about that main file. It may include inner.cl, whose third line is wrong.
std::string complaint_about(const std::string& main) {
    const Generated files{
        .files = {{"main.cl", main},
                  {"good.cl", "#include \"kernels/core/precision.cl\"\nconstant real one = 1;\n"},
                  {"inner.cl", "#include \"good.cl\"\n\nconstant real two = nonsense;\n"}}};
    try {
        test_context()->build(program_text("main.cl", files + precision_macros(Precision::fp32))).get();
    } catch (const DeviceFault& fault) {
        return fault.what();
    }
    return {};
}

TEST(Source, AFileThatIsIncludedTwiceCountsOnce) {
    EXPECT_EQ(complaint_about("#include \"good.cl\"\n#include \"good.cl\"\nkernel void run() {}\n"), "");
}

TEST(Source, AnErrorNamesTheLineOfItsOwnFile) {
    EXPECT_THAT(complaint_about("#include \"inner.cl\"\n"), testing::ContainsRegex(R"(inner\.cl[:(]3)"));
    EXPECT_THAT(complaint_about("#if 0\n#include \"inner.cl\"\n#endif\nconstant int three = nonsense;\n"),
                testing::ContainsRegex(R"(main\.cl[:(]4)"));
    EXPECT_THAT(complaint_about("#include \"absent.cl\"\n"), HasSubstr("absent.cl is missing"));
}

}  // namespace
}  // namespace spinodal
