file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spinodal_commands OBJECT ${sources})
compile_by_folder(spinodal_commands)
target_compile_definitions(spinodal_commands PUBLIC SPINODAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(spinodal_commands PRIVATE spinodal_engine CLI11::CLI11)

set(headless spinodal)
if(SPINODAL_GUI)
  file(GLOB sources CONFIGURE_DEPENDS gui/*.cpp)
  add_executable(spinodal ${sources})
  compile_by_folder(spinodal)
  target_link_libraries(spinodal PRIVATE spinodal_commands spinodal_ui spinodal_with_qt)
  set(headless spinodal_headless)  # For the tests.
endif()
add_executable(${headless} headless/absent.cpp)
target_link_libraries(${headless} PRIVATE spinodal_commands spinodal_without_qt)
# Where libspinodal_mpi.so lies.
set_target_properties(spinodal ${headless} PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/../lib/spinodal)
