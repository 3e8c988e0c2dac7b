file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(spinodal_ui STATIC ${sources})
compile_by_folder(spinodal_ui)
# It takes OpenGL's functions from their own header, which Qt's would shut out.
set_source_files_properties(views/volume_export.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC takes the sources of a shared translation unit for headers.
target_compile_options(spinodal_ui PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_target_properties(spinodal_ui PROPERTIES AUTOMOC ON)
target_link_libraries(spinodal_ui PUBLIC spinodal_engine Qt6::Widgets Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Charts Qt6::Svg
                      PRIVATE OpenGL::OpenGL OpenGL::EGL)

file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/thumbnails/*.png)
qt_add_resources(spinodal_ui thumbnails BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${thumbnails})

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(spinodal_ui manual BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES ${manual})
