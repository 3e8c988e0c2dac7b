file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spinodal_commands OBJECT ${sources})
target_compile_definitions(spinodal_commands PUBLIC SPINODAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(spinodal_commands PRIVATE spinodal_engine CLI11::CLI11)

set(headless spinodal)
if(SPINODAL_GUI)
  file(GLOB sources CONFIGURE_DEPENDS gui/*.cpp)
  add_executable(spinodal ${sources})
  target_link_libraries(spinodal PRIVATE spinodal_commands spinodal_ui spinodal_with_qt)
  set(headless spinodal_headless)  # For the tests.
endif()
add_executable(${headless} headless/absent.cpp)
target_link_libraries(${headless} PRIVATE spinodal_commands spinodal_without_qt)
