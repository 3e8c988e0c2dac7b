file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spinodal ${sources})
target_compile_definitions(spinodal PRIVATE SPINODAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(spinodal PRIVATE spinodal_ui CLI11::CLI11)
