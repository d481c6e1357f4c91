# Most of a small file's compile time goes to the standard headers, so the sources of each folder are compiled as
# one: about five times quicker. Two files of a folder therefore cannot give the same name to different private
# things. Turn this off to get a compile command for each file, as editors like.
option(BERTH_UNITY "Compile the sources of each folder as one" ON)

# Replaces the list of sources, named from src/, with one generated source for each folder.
# CMake's own unity files hold absolute paths, which would keep checkouts from sharing ccache's results.
function(berth_unite sources_variable)
  set(folders ${${sources_variable}})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    set(lines ${${sources_variable}})
    list(FILTER lines INCLUDE REGEX "^${folder}/[^/]*$")
    list(TRANSFORM lines REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN lines "" content)
    file(CONFIGURE OUTPUT unity/${folder}.cxx CONTENT "${content}")
    list(APPEND united ${PROJECT_BINARY_DIR}/unity/${folder}.cxx)
  endforeach()
  set(${sources_variable} ${united} PARENT_SCOPE)
endfunction()

# berth_room(NAME [ROOMS ...] [LIBRARIES ...] [ALONE ...] [HOT]) makes the library berth_NAME from src/NAME.
# ALONE names the sources that hold a heavy library, so that other edits do not compile it again.
# A HOT room holds loops over all nodes, which g++ vectorises only at -O3, and only if comparisons cannot trap.
function(berth_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "ROOMS;LIBRARIES;ALONE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/${name}/*.cpp)
  list(TRANSFORM arg_ROOMS PREPEND berth_)
  list(TRANSFORM arg_ALONE PREPEND ${name}/)
  if(NOT sources)
    add_library(berth_${name} INTERFACE)
    target_link_libraries(berth_${name} INTERFACE ${arg_ROOMS})
    return()
  endif()
  list(REMOVE_ITEM sources ${name}/main.cpp ${arg_ALONE})
  list(TRANSFORM arg_ALONE PREPEND src/)
  if(BERTH_UNITY)
    berth_unite(sources)
  else()
    list(TRANSFORM sources PREPEND src/)
  endif()
  add_library(berth_${name} STATIC ${sources} ${arg_ALONE})
  target_include_directories(berth_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(berth_${name} PUBLIC ${arg_ROOMS} ${arg_LIBRARIES})
  if(arg_HOT)
    target_compile_options(berth_${name} PRIVATE "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")
  endif()
endfunction()
