# Sets OUT to the C++ files under the given folders. A suffix restricts a file to some systems: _win32, _posix (all
# but Windows), _linux, _macos, or _nonlinux.
function(gpu_doctor_sources out)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    set(foreign "posix|linux|macos")
  elseif(APPLE)
    set(foreign "win32|linux")
  else()
    set(foreign "win32|macos|nonlinux")
  endif()
  list(FILTER sources EXCLUDE REGEX "_(${foreign})(_test)?\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Sets OUT to a generated source that holds the matching files, for base/embedded.hpp.
function(gpu_doctor_embed out)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set(source ${PROJECT_BINARY_DIR}/embedded_files.cpp)
  list(JOIN files "," names)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DNAMES=${names} -DOUTPUT=${source} -P cmake/Embed.cmake
    DEPENDS ${files} cmake/Embed.cmake WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Embedding data and rules" VERBATIM)
  set(${out} ${source} PARENT_SCOPE)
endfunction()

# Compiles each folder of a target as one unit, which is several times faster than file by file. Names in unnamed
# namespaces must therefore differ within a folder.
function(gpu_doctor_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GPU_DOCTOR_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()
