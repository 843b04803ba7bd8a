# cpack runs this to find what the Debian package depends on. Only the program counts. CPack's own
# search would include settle_mpi.so, and so require Open MPI, which the package only suggests.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(folder ${CPACK_SETTLE_BUILD_FOLDER}/package-depends)
file(WRITE ${folder}/debian/control "")  # dpkg-shlibdeps needs this file
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_SETTLE_BUILD_FOLDER}/settle
  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
# The program loads Z3 only when a proof needs it, so dpkg-shlibdeps does not see that.
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libz3-4")
