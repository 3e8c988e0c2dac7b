find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_library(MUPARSER_LIBRARY muparser REQUIRED)

# Tests are slow to compile and spend their time in kernels.
add_compile_options(${unoptimised})

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${sources})
compile_by_folder(test_support)
target_link_libraries(test_support PUBLIC spinodal_with_qt GTest::gmock)
target_compile_definitions(test_support PRIVATE SPINODAL_SOURCE="${PROJECT_SOURCE_DIR}")

# These are left to `./dev validate`.
set(long_physics
    PaperModels.* TrueEdge.ADropOnASlope* TrueEdge.DiscsHave* Coordinates.AThread*
    FlowWalls.TheFluidCarries* FlowWalls.ThePressureInADrop* FlowWalls.ATurningCylinder* Pfhub5b.* ThreeVariants.*
    Elasticity.AFreeParticle* Elasticity.TheStressBesideASharpPore* TrueEdge.APoreUnderPressure*
    DropInPore.* Flow.AVortexBetweenWalls* Flow.ASquareArrayOfCylinders* Mask.ARectangleConverges* Pfhub2a.* Pfhub3.*
    Pfhub4.EachStarts* Pfhub4.ComesToRest* Elasticity.TheStaggeredSolidHas* Pfhub2c.* Pfhub6a.* Pfhub6b.* Pfhub7.* RisingBubble.* FloodedRock.* Polycrystal.ARoundGrain* Rafting.* RayleighTaylor.*
    DefaultScheme.ADeepQuench* Stencils.HaveTheirOrderOnALine* PresetSteps.* Spectrum.*/varying_mobility ShearedDrop.* ViscousCoarsening.* *.ValuesAndFluxes*ConvergeAtSecondOrder Memory.TheEstimateIsWithinATenth)
list(JOIN long_physics : long_physics)

# One program per group, since the tests of a group share their compiled kernels.
function(add_test_program name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  compile_by_folder(${name})
  target_link_libraries(${name} PRIVATE test_support spinodal_with_qt)
  add_test(NAME ${name} COMMAND ${name} --gtest_filter=-${long_physics})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500)
endfunction()

add_test_program(engine_tests model device analysis io)
target_link_libraries(engine_tests PRIVATE GTest::gtest_main ${FFTW_LIBRARY} ${MUPARSER_LIBRARY} Eigen3::Eigen)

add_test_program(solver_tests solver run validation)
target_link_libraries(solver_tests PRIVATE GTest::gtest_main)

add_test_program(material_tests materials)
target_link_libraries(material_tests PRIVATE GTest::gtest_main)

add_test_program(equation_tests compiler)
target_link_libraries(equation_tests PRIVATE GTest::gtest_main)
add_test_program(surrounding_tests surroundings)
target_link_libraries(surrounding_tests PRIVATE GTest::gtest_main Eigen3::Eigen)
add_test_program(mechanism_tests mechanisms)
target_sources(mechanism_tests PRIVATE surroundings/probing.cpp)
target_link_libraries(mechanism_tests PRIVATE GTest::gtest_main Eigen3::Eigen)
add_test_program(stencil_tests stencils)
target_link_libraries(stencil_tests PRIVATE GTest::gtest_main)
add_test_program(default_tests defaults)
target_link_libraries(default_tests PRIVATE GTest::gtest_main)
foreach(name solver material equation surrounding mechanism stencil default)
  add_test(NAME long_${name}_tests CONFIGURATIONS long COMMAND ${name}_tests --gtest_filter=${long_physics})
endforeach()
add_test_program(release_tests released)
target_link_libraries(release_tests PRIVATE GTest::gtest_main)

# These two are preloaded in front of the OpenCL driver.
add_library(mock_driver MODULE drivers/mock_driver.cpp)
add_library(profiler MODULE benchmarks/profiler.cpp)
foreach(library mock_driver profiler)
  target_compile_definitions(${library} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  # The linker that PoCL starts gets them too, and has no sanitizer's symbols.
  target_compile_options(${library} PRIVATE -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all)
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              CXX_VISIBILITY_PRESET default)
endforeach()

add_test_program(command_tests commands)
target_link_libraries(command_tests PRIVATE GTest::gtest_main Qt6::Svg)
add_dependencies(command_tests spinodal spinodal_headless spinodal_mpi mock_driver)

add_test_program(gui_tests gui)
target_link_libraries(gui_tests PRIVATE spinodal_ui Qt6::Test)
add_dependencies(gui_tests spinodal)
foreach(scale 1.5 2)
  add_test(NAME gui_tests_at_scale_${scale} COMMAND gui_tests --gtest_filter=Pointer*)
  set_tests_properties(gui_tests_at_scale_${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
endforeach()
if(SPINODAL_PYTHON)
  add_test(NAME python_tests COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python_tests PROPERTIES TIMEOUT 1500 COST 2 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
# The longest start first.
set_tests_properties(solver_tests material_tests equation_tests surrounding_tests stencil_tests PROPERTIES COST 3)
set_tests_properties(gui_tests command_tests PROPERTIES COST 2)
set_tests_properties(gui_tests gui_tests_at_scale_1.5 gui_tests_at_scale_2 PROPERTIES RESOURCE_LOCK display)

add_subdirectory(fuzz)

add_executable(manual_tables manual/tables.cpp)
target_link_libraries(manual_tables PRIVATE spinodal_without_qt)

add_executable(manual_screenshots EXCLUDE_FROM_ALL manual/screenshots.cpp gui/window_fixture.cpp)
target_link_libraries(manual_screenshots PRIVATE test_support spinodal_with_qt spinodal_ui Qt6::Test)

foreach(benchmark cg_rate sparse_rate)
  add_executable(${benchmark} benchmarks/${benchmark}.cpp)
  target_link_libraries(${benchmark} PRIVATE spinodal_without_qt)
endforeach()
