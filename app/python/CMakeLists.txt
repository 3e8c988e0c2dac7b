# The Python package, in the build folder's python/ as in a wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_engine STABLE_ABI NB_SUPPRESS_WARNINGS engine.cpp)
target_compile_definitions(_engine PRIVATE SPINODAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(_engine PRIVATE spinodal_without_qt)
install(TARGETS _engine LIBRARY DESTINATION spinodal COMPONENT python EXCLUDE_FROM_ALL)

set(package ${PROJECT_BINARY_DIR}/python/spinodal)
set_target_properties(_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS spinodal/*.py spinodal/*.pyi spinodal/py.typed)
foreach(source ${sources})
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
